//! Lets one writer at a time into a project.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{SaveError, failed};
use crate::path::ProjectPath;

const PATIENCE: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(5);

/// Waits for the project's lock. The system lets go of it when the file is closed, in a crash too.
pub(super) fn acquire(root: &Path) -> Result<File, SaveError> {
    acquire_within(root, PATIENCE)
}

pub(super) fn acquire_within(root: &Path, patience: Duration) -> Result<File, SaveError> {
    let wait_for = |file| wait_for(file, patience);
    // Locking the folder itself leaves nothing behind, but Windows and some network drives cannot.
    let path = ProjectPath::root().join(".playbench-lock");
    let in_file = |_| {
        wait_for(
            File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(path.under(root))?,
        )
    };
    File::open(root)
        .and_then(wait_for)
        .or_else(in_file)
        .map_err(failed(&path))?
        .ok_or(SaveError::Locked)
}

fn wait_for(file: File, patience: Duration) -> io::Result<Option<File>> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::WouldBlock) if start.elapsed() >= patience => return Ok(None),
            Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}
