//! Replaces one file in one step: write beside it, sync, rename over it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{SaveError, Write, failed};
use crate::files::{Contents, read_file, require_ordinary_file};

/// How often, and how far apart, a file that another program holds is tried.
const MAX_ATTEMPTS: u32 = 10;
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// What the temporary file of a deletion holds.
const DELETION: &[u8] = b"Playbench is deleting the file that this one is named for.\n";

/// A write whose bytes are safely on the disk, under a temporary name.
pub(super) struct Staged<'a> {
    write: &'a Write,
    target: PathBuf,
}

pub(super) fn write(root: &Path, write: &Write) -> Result<(), SaveError> {
    Staged::new(root, write)?.commit()?;
    sync_folders(root, std::slice::from_ref(write));
    Ok(())
}

/// Makes the renames of `writes` outlast a power cut.
pub(super) fn sync_folders(root: &Path, writes: &[Write]) {
    let folder = |write: &Write| Some(write.target(root).parent()?.to_owned());
    for folder in HashSet::<_>::from_iter(writes.iter().filter_map(folder)) {
        // The renames have happened. Some systems cannot sync a folder, which is no reason to report a failure.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
}

/// What a file holds, if it exists.
pub(super) fn current(place: &Path) -> io::Result<Option<Contents>> {
    match read_file(place) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(|bytes| Some(bytes.into())),
    }
}

/// The temporary name for a file. It is always the same, so a crash leaves at most one behind.
pub(super) fn temporary(target: &Path) -> PathBuf {
    let name =
        xxhash_rust::xxh3::xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
    target.with_file_name(format!(".playbench-{name:016x}.tmp"))
}

pub(crate) fn is_temporary(name: &str) -> bool {
    let hash = name
        .strip_prefix(".playbench-")
        .and_then(|rest| rest.strip_suffix(".tmp"));
    hash.is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

/// Puts `bytes` safely on the disk under the name `temporary`, in the folder of `target`.
fn write_beside(
    target: &Path,
    temporary: &Path,
    bytes: &[u8],
    permissions: Option<fs::Permissions>,
) -> io::Result<()> {
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    remove_if_there(temporary)?;
    let mut file = File::create_new(temporary)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes a file that is no content hold `bytes`, or else leaves it as it was.
pub fn write_atomically(place: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = dunce::canonicalize(place).or_else(|_| std::path::absolute(place))?;
    let metadata = fs::metadata(&target).ok();
    if let Some(metadata) = &metadata {
        require_ordinary_file(metadata)?;
    }
    let permissions = metadata.map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "it is read-only",
        ));
    }
    // No lock keeps other writers of such a file out, so each has a temporary name of its own.
    let temporary = temporary(&target).with_added_extension(std::process::id().to_string());
    let written = write_beside(&target, &temporary, bytes, permissions)
        .and_then(|()| with_retries(|| fs::rename(&temporary, &target)));
    if written.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    written
}

impl Write {
    /// The file that is written: past any link if it is replaced, and the name itself if it comes or goes.
    fn target(&self, root: &Path) -> PathBuf {
        let place = self.path.under(root);
        match (&self.old, &self.new) {
            (Some(_), Some(_)) => dunce::canonicalize(&place).unwrap_or(place),
            _ => place,
        }
    }

    fn staged_bytes(&self) -> &[u8] {
        self.new.as_ref().map_or(DELETION, Contents::bytes)
    }
}

impl<'a> Staged<'a> {
    pub(super) fn new(root: &Path, write: &'a Write) -> Result<Self, SaveError> {
        let target = write.target(root);
        let staged = Self { write, target };
        // On a disk that ignores case, a new name may be free only once another write has deleted the old.
        if write.old.is_some() {
            staged.refuse_changed()?;
        }
        // Root may write any file, and a rename ignores the mode for everyone, so it is read here.
        let permissions = fs::metadata(&staged.target)
            .ok()
            .map(|metadata| metadata.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(SaveError::ReadOnly(write.path.clone()));
        }
        write_beside(
            &staged.target,
            &temporary(&staged.target),
            write.staged_bytes(),
            permissions,
        )
        .map_err(failed(&write.path))?;
        Ok(staged)
    }

    /// Whether a save that was cut off had staged `write`, and had not made it.
    pub(super) fn is_left(root: &Path, write: &Write) -> bool {
        read_file(&temporary(&write.target(root))).is_ok_and(|bytes| bytes == write.staged_bytes())
    }

    /// Takes over the temporary file that is left, or else writes one.
    pub(super) fn resume(root: &Path, write: &'a Write) -> Result<Self, SaveError> {
        if Self::is_left(root, write) {
            let target = write.target(root);
            Ok(Self { write, target })
        } else {
            Self::new(root, write)
        }
    }

    /// Removes the temporary file of `write`. One that stays is swept when the project is next read.
    pub(super) fn discard(root: &Path, write: &Write) {
        let _ = fs::remove_file(temporary(&write.target(root)));
    }

    fn refuse_changed(&self) -> Result<(), SaveError> {
        let current = with_retries(|| current(&self.target)).map_err(failed(&self.write.path))?;
        if current == self.write.old {
            Ok(())
        } else {
            Err(SaveError::ChangedOnDisk(self.write.path.clone()))
        }
    }

    /// Puts the new file in place, unless the old one has changed meanwhile.
    pub(super) fn commit(self) -> Result<(), SaveError> {
        self.refuse_changed()?;
        let replace = || {
            if self.write.new.is_some() {
                fs::rename(temporary(&self.target), &self.target)
            } else {
                // This deletes the file and uses up the temporary one in one step. Dropping removes what is left.
                fs::rename(&self.target, temporary(&self.target))
            }
        };
        with_retries(replace).map_err(failed(&self.write.path))
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        // A panic is a crash like any other, after which recovery needs the file.
        if !std::thread::panicking() {
            // One that stays is swept when the project is next read.
            let _ = fs::remove_file(temporary(&self.target));
        }
    }
}

pub(super) fn remove_if_there(place: &Path) -> io::Result<()> {
    fs::remove_file(place).or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}

/// Tries again for a moment while another program holds the file, as Excel does on Windows.
pub(super) fn with_retries<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    /// Windows' codes for a denied access, a sharing violation and a lock violation.
    const HELD_ON_WINDOWS: [i32; 3] = [5, 32, 33];
    let is_held = |error: &io::Error| {
        error.kind() == io::ErrorKind::ResourceBusy
            || (cfg!(windows)
                && error
                    .raw_os_error()
                    .is_some_and(|code| HELD_ON_WINDOWS.contains(&code)))
    };
    for _ in 1..MAX_ATTEMPTS {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(RETRY_DELAY),
            other => return other,
        }
    }
    attempt().map_err(|error| {
        if is_held(&error) {
            io::Error::new(
                error.kind(),
                format!("another program has it open; close it there and save again ({error})"),
            )
        } else {
            error
        }
    })
}
