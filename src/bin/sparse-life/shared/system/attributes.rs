//! A label that is stored with a file but outside its contents, as an extended attribute. Only Linux
//! has them here, and not on every file system.

pub use system::{label_of, set_label};

#[cfg(target_os = "linux")]
mod system {
    use std::ffi::CStr;
    use std::fs::File;
    use std::os::fd::AsRawFd;

    const NAME: &CStr = c"user.sparse-life.job";

    /// Stores `label` if the file system can.
    pub fn set_label(file: &File, label: &[u8; 32]) {
        let (value, length) = (label.as_ptr().cast(), label.len());
        // SAFETY: the name is a C string, and the pointer and the length are those of an array.
        unsafe { libc::fsetxattr(file.as_raw_fd(), NAME.as_ptr(), value, length, 0) };
    }

    pub fn label_of(file: &File) -> Option<[u8; 32]> {
        let mut label = [0; 32];
        let (value, length) = (label.as_mut_ptr().cast(), label.len());
        // SAFETY: the name is a C string, and the pointer and the length are those of an array.
        let found = unsafe { libc::fgetxattr(file.as_raw_fd(), NAME.as_ptr(), value, length) };
        (usize::try_from(found) == Ok(length)).then_some(label)
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::fs::File;

    pub fn set_label(_: &File, _: &[u8; 32]) {}

    pub fn label_of(_: &File) -> Option<[u8; 32]> {
        None
    }
}
