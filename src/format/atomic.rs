//! Replacing a file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Result;

/// Has `fill` write a temporary file, and then renames that over `path`.
///
/// A symbolic link stays, and its target is replaced. A pipe or a device is written directly.
pub(crate) fn replace(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    // Opening it also refuses a read-only file, which a rename would replace.
    let permissions = match File::options().write(true).open(path) {
        Ok(mut special) if !special.metadata()?.is_file() => return fill(&mut special),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let target = follow_links(path);
    let (temporary, file) = create_beside(&target)?;
    let outcome =
        complete(file, permissions, fill).and_then(|()| Ok(fs::rename(&temporary, target)?));
    if outcome.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    outcome
}

fn complete(
    mut file: File,
    permissions: Option<Permissions>,
    fill: impl FnOnce(&mut File) -> Result<()>,
) -> Result<()> {
    if let Some(permissions) = permissions {
        // Some file systems have none to set.
        let _ = file.set_permissions(permissions);
    }
    fill(&mut file)?;
    Ok(file.sync_all()?)
}

/// Unlike `fs::canonicalize`, this follows a link whose target does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

fn create_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    loop {
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let path =
            target.with_file_name(format!(".sparse-life-{}-{serial}.tmp", std::process::id()));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((path, created?)),
        }
    }
}
