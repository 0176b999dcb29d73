//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// A file that replaces another whole or not at all. Every save of this library goes through one.
///
/// It is written under a temporary name, and [`commit`](Self::commit) renames it. If it is dropped
/// instead, any old file stays as it was. A symbolic link stays, and its target is replaced. A pipe
/// or a device is written directly.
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
    /// If `path` or its folder cannot be written.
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

    /// Where the bytes are until the commit, or `None` for a pipe or a device. A program that ends
    /// without unwinding, as on a signal, should remove this.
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
        let synced = self.file.sync_all();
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

/// Opens a temporary file beside `path`, or `path` itself if it is a pipe or a device.
fn open(path: &Path) -> io::Result<(File, Option<Temporary>)> {
    // Opening the old file for writing fails if it is read-only. A rename alone would replace it.
    let permissions = match File::options().write(true).open(path) {
        Ok(special) if !special.metadata()?.is_file() => return Ok((special, None)),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let (file, temporary) = Temporary::beside(follow_links(path))?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions, so a failure is ignored.
        let _ = file.set_permissions(permissions);
    }
    Ok((file, Some(temporary)))
}

/// Unlike `fs::canonicalize`, this follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    /// More links than any system follows. A longer chain, or a loop, has already failed to open.
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match (path.parent(), fs::read_link(&path)) {
            (Some(folder), Ok(target)) => path = folder.join(target),
            _ => break,
        }
    }
    path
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
            let name = format!(".sparse-life-{}-{serial}.tmp", std::process::id());
            let path = target.with_file_name(name);
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => break (created?, path),
            }
        };
        let temporary = Temporary {
            path,
            target,
            is_renamed: false,
        };
        Ok((file, temporary))
    }

    /// Renames the file and syncs its folder. Until the folder is synced, a power cut could undo
    /// the rename.
    fn rename(mut self) -> io::Result<()> {
        fs::rename(&self.path, &self.target)?;
        self.is_renamed = true;
        // Windows cannot open a folder, nor can a user who may only write to it.
        let Ok(folder) = File::open(self.path.with_file_name(".")) else {
            return Ok(());
        };
        folder.sync_all().or_else(|error| match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
            _ => Err(error),
        })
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
