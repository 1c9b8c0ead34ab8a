//! Lets one writer at a time into a project.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{SaveError, failed};
use crate::path::ProjectPath;

const TIMEOUT: Duration = Duration::from_secs(10);
const RETRY_DELAY: Duration = Duration::from_millis(5);

/// The project's lock. The system lets go of it when the file is closed, in a crash too.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock.
    pub fn acquire(root: &Path) -> Result<Self, SaveError> {
        Self::acquire_while(root, || true)
    }

    /// Waits for the lock, but only as long as it `is_wanted`.
    pub(super) fn acquire_while(
        root: &Path,
        is_wanted: impl Fn() -> bool,
    ) -> Result<Self, SaveError> {
        let wait_for = |file| wait_for(file, &is_wanted);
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
}

fn wait_for(file: File, is_wanted: impl Fn() -> bool) -> io::Result<Option<Lock>> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) if start.elapsed() < TIMEOUT && is_wanted() => {
                std::thread::sleep(RETRY_DELAY);
            }
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}
