//! Replacing a file whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// A file that replaces another whole or not at all. Every save of this library goes through one.
///
/// It is written under a temporary name, and [`commit`](Self::commit) renames it. If it is dropped
/// instead, any old file stays as it was. The new file keeps the old one's permissions, and its owner
/// and group where the user may set them. A symbolic link stays, and its target is replaced. A pipe,
/// a device or an open descriptor such as `/dev/stdout` is written directly.
///
/// ```
/// use std::io::Write;
/// use sparse_life::format::AtomicFile;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("blinker.rle");
/// let mut file = AtomicFile::create(&path)?;
/// file.write_all(b"3o!")?;
/// assert!(file.temporary_path().is_some_and(|temporary| temporary.exists()));
/// assert!(!path.exists());
///
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"3o!");
/// # Ok::<(), sparse_life::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    // Fields drop in order, so the file is closed before `temporary` removes it.
    file: File,
    temporary: Option<Temporary>,
    path: PathBuf,
}

impl AtomicFile {
    /// Starts a file that is to be `path`. [`AtomicFile`] has an example.
    ///
    /// # Errors
    /// If `path` or its folder cannot be written, or a sticky folder will not let this user replace it.
    pub fn create(path: impl AsRef<Path>) -> Result<AtomicFile> {
        AtomicFile::create_at(path.as_ref())
    }

    fn create_at(path: &Path) -> Result<AtomicFile> {
        let (file, temporary) = open(path).map_err(|error| Error::from(error).in_file(path))?;
        Ok(AtomicFile {
            file,
            temporary,
            path: path.to_owned(),
        })
    }

    /// Whether a save to `path` uses no temporary file, as for a pipe, a device or an open descriptor.
    /// This opens nothing, so it does not wait for a pipe's reader or tell whether the save will succeed.
    ///
    /// ```
    /// use sparse_life::format::AtomicFile;
    ///
    /// assert!(!AtomicFile::is_written_directly("new.rle"));
    /// # #[cfg(unix)]
    /// assert!(AtomicFile::is_written_directly("/dev/stdout"));
    /// ```
    pub fn is_written_directly(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        path.metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
            || is_descriptor(&follow_links(path))
    }

    /// Removes the temporary files that killed programs left while they saved to `path`. A file that
    /// is still being written stays, if the file system has locks. Failures are ignored.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("result.rle");
    /// sparse_life::format::AtomicFile::remove_leftovers(&path);
    /// # Ok::<(), sparse_life::Error>(())
    /// ```
    pub fn remove_leftovers(path: impl AsRef<Path>) {
        Temporary::remove_leftovers(&follow_links(path.as_ref()));
    }

    /// Where the bytes are until the commit, or `None` if they are written directly. A program that
    /// ends without unwinding, as on a signal, should remove this.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_ref().map(|temporary| &*temporary.path)
    }

    /// Puts the file in its place, and waits until it and its folder are on the disk.
    /// [`AtomicFile`] has an example.
    ///
    /// # Errors
    /// If the system cannot store or rename it.
    pub fn commit(self) -> Result<()> {
        let Some(temporary) = self.temporary else {
            return Ok(());
        };
        let synced = sync(&self.file);
        drop(self.file);
        (synced.and_then(|()| temporary.rename()))
            .map_err(|error| Error::from(error).in_file(&self.path))
    }
}

/// Writes are not buffered.
impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Creates an [`AtomicFile`], calls `fill` to write it, and commits it.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut AtomicFile) -> Result<()>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    fill(&mut file)?;
    file.commit()
}

/// Opens a temporary file beside `path`, or `path` itself if it cannot be replaced.
fn open(path: &Path) -> io::Result<(File, Option<Temporary>)> {
    let target = follow_links(path);
    if is_descriptor(&target) {
        return Ok((open_descriptor(&target)?, None));
    }
    // Opening the old file for writing fails if it is read-only. A rename alone would replace it.
    let old = match File::options().write(true).open(path) {
        Ok(special) if !special.metadata()?.is_file() => return Ok((special, None)),
        Ok(old) => Some(old.metadata()?),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let (file, temporary) = Temporary::beside(target)?;
    if let Some(old) = old {
        #[cfg(unix)]
        take_over_ownership(&file, &old, folder_of(&temporary.target))?;
        // Some file systems have no permissions, so a failure is ignored.
        let _ = file.set_permissions(old.permissions());
    }
    Ok((file, Some(temporary)))
}

/// Gives `file` the owner and the group of the `old` one, as far as this user may. Fails if `folder`
/// will refuse to replace the old file.
#[cfg(unix)]
fn take_over_ownership(file: &File, old: &fs::Metadata, folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    const STICKY: u32 = 0o1000;

    if fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(file, None, Some(old.gid()));
    }
    // A sticky folder lets only its owner, the file's owner or a privileged user replace a file. A
    // privileged user has just given the new file to the old one's owner.
    let (owner, folder) = (file.metadata()?.uid(), folder.metadata()?);
    if folder.mode() & STICKY != 0 && owner != old.uid() && owner != folder.uid() {
        let cause = "another user's file in a sticky folder cannot be replaced";
        return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
    }
    Ok(())
}

/// Whether `path` itself, and not a link to it, names an open descriptor, as `/dev/fd/1` does.
fn is_descriptor(path: &Path) -> bool {
    let is_number = |name: &str| name.parse::<u32>().is_ok();
    (path.file_name()).is_some_and(|name| name.to_str().is_some_and(is_number))
        && folder_of(path).canonicalize().is_ok_and(|folder| {
            folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
        })
}

/// Opens a descriptor so that writes go after what it has written.
fn open_descriptor(path: &Path) -> io::Result<File> {
    // On Linux, opening it by name gives a new position in the file, and later writes to the
    // descriptor would overwrite the save. A duplicate shares its position.
    #[cfg(unix)]
    if let Some(number) = own_descriptor(path) {
        #[expect(
            unsafe_code,
            reason = "the standard library cannot safely duplicate a descriptor by number"
        )]
        // SAFETY: the descriptor was just seen to be open, and is borrowed only to be duplicated.
        let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
        return Ok(descriptor.try_clone_to_owned()?.into());
    }
    File::options().append(true).open(path)
}

/// The number of the descriptor at `path`, if it is open and belongs to this process.
#[cfg(unix)]
fn own_descriptor(path: &Path) -> Option<std::os::fd::RawFd> {
    let folder = folder_of(path).canonicalize().ok()?;
    let is_within = |own| fs::canonicalize(own).is_ok_and(|own| folder.starts_with(own));
    let number = path.file_name()?.to_str()?.parse().ok()?;
    ((is_within("/dev/fd") || is_within("/proc/self")) && path.exists()).then_some(number)
}

/// Unlike `fs::canonicalize`, this follows a link whose target does not exist yet, and stops at a
/// descriptor.
fn follow_links(path: &Path) -> PathBuf {
    /// More links than any system follows. A longer chain, or a loop, fails to open.
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match (path.parent(), fs::read_link(&path)) {
            (Some(folder), Ok(target)) if !is_descriptor(&path) => path = folder.join(target),
            _ => break,
        }
    }
    path
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent();
    (folder.filter(|folder| !folder.as_os_str().is_empty())).unwrap_or(Path::new("."))
}

/// Waits until a file or a folder is on the disk, if its file system can tell.
fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        outcome => outcome,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    /// ENOTTY and ENOTSUP, which macOS gives for a full sync on SMB and other shares. The standard
    /// library has no `ErrorKind` for them there.
    const APPLE_CODES: [Option<i32>; 2] = [Some(25), Some(45)];
    matches!(
        error.kind(),
        ErrorKind::InvalidInput | ErrorKind::Unsupported
    ) || cfg!(target_vendor = "apple") && APPLE_CODES.contains(&error.raw_os_error())
}

/// A file that is removed unless it is renamed to its target.
#[derive(Debug)]
struct Temporary {
    path: PathBuf,
    target: PathBuf,
    is_renamed: bool,
}

impl Temporary {
    fn beside(target: PathBuf) -> io::Result<(File, Temporary)> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (file, path) = loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let name = format!(
                "{}{}-{serial}.tmp",
                Temporary::prefix(&target),
                std::process::id()
            );
            let path = target.with_file_name(name);
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => break (created?, path),
            }
        };
        // The lock shows `remove_leftovers` that the file is in use. Not every file system has locks.
        let _ = file.try_lock();
        let temporary = Temporary {
            path,
            target,
            is_renamed: false,
        };
        Ok((file, temporary))
    }

    /// How the names of the temporary files for `target` start. They hold the FNV-1a hash of its
    /// name, since the name itself may already be as long as the file system allows.
    fn prefix(target: &Path) -> String {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for &byte in target.file_name().unwrap_or_default().as_encoded_bytes() {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        format!(".sparse-life-{hash:016x}-")
    }

    fn remove_leftovers(target: &Path) {
        let Ok(entries) = fs::read_dir(folder_of(target)) else {
            return;
        };
        let prefix = Temporary::prefix(target);
        let is_in_use = |file: File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        for entry in entries.flatten() {
            if entry
                .file_name()
                .as_encoded_bytes()
                .starts_with(prefix.as_bytes())
                && !File::options()
                    .append(true)
                    .open(entry.path())
                    .is_ok_and(is_in_use)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Renames the file and syncs its folder. Until the folder is synced, a power cut could undo
    /// the rename.
    fn rename(mut self) -> io::Result<()> {
        fs::rename(&self.path, &self.target)?;
        self.is_renamed = true;
        // Windows cannot open a folder, nor can a user who may only write to it.
        File::open(folder_of(&self.path)).map_or(Ok(()), |folder| sync(&folder))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_renamed {
            // A failure is ignored, so as not to hide the error that abandoned the file.
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[test]
fn only_an_unsupported_sync_is_forgiven() {
    let is_forgiven = |code| is_unsupported(&io::Error::from_raw_os_error(code));
    // ENOTSUP, EIO and ENOSPC.
    if cfg!(target_vendor = "apple") {
        assert!(is_forgiven(45) && !is_forgiven(5) && !is_forgiven(28));
    } else if cfg!(target_os = "linux") {
        assert!(is_forgiven(95) && !is_forgiven(5) && !is_forgiven(28));
    }
}
