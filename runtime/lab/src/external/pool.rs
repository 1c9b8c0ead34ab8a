//! What all versions of the content share of one game: its idle processes, and folders to export to.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use playbench_authoring::export::{ExportError, ExportFolder};
use playbench_core::Project;
use playbench_core::project::ExternalGame;
use tempfile::TempDir;

use super::connection::{Connection, LoggedFault};
use crate::ShouldStop;

/// An export, in a temporary folder of its own.
pub(super) struct Export {
    pub(super) folder: ExportFolder,
    parent: TempDir,
    /// It removes the folder if Playbench is killed.
    #[cfg(unix)]
    _watchdog: Option<super::process::Watchdog>,
}

pub(crate) struct Pool {
    pub(super) game: ExternalGame,
    root: PathBuf,
    idle: Mutex<Vec<Connection>>,
    /// Those of content that is no longer played. Reusing one saves copying its assets again.
    spare_exports: Mutex<Vec<Export>>,
    contents: AtomicU64,
    /// How many times it has been asked something.
    pub(super) exchanges: AtomicU64,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub(crate) fn new(game: ExternalGame, root: &Path) -> Self {
        Self {
            game,
            root: root.to_owned(),
            idle: Mutex::default(),
            spare_exports: Mutex::default(),
            contents: AtomicU64::new(0),
            exchanges: AtomicU64::new(0),
        }
    }

    /// An idle process, or else a new one.
    pub(super) fn take(&self, should_stop: ShouldStop<'_>) -> Result<Connection, LoggedFault> {
        let idle = lock(&self.idle).pop();
        idle.map_or_else(|| self.start(should_stop), Ok)
    }

    pub(super) fn start(&self, should_stop: ShouldStop<'_>) -> Result<Connection, LoggedFault> {
        Connection::open(&self.game, &self.root, should_stop)
    }

    pub(super) fn put_back(&self, connection: Connection) {
        lock(&self.idle).push(connection);
    }

    /// The number of a new version of the content, and a folder for it whose path no other version has had.
    pub(super) fn take_export(&self, project: &Project) -> Result<(u64, Export), ExportError> {
        let number = self.contents.fetch_add(1, Ordering::Relaxed);
        let name = format!("content-{number}");
        let spare = lock(&self.spare_exports).pop();
        if let Some(mut export) = spare
            && export
                .folder
                .move_to(&export.parent.path().join(&name))
                .is_ok()
        {
            return Ok((number, export));
        }
        let parent = TempDir::with_prefix("playbench-")
            .map_err(|error| ExportError::Unwritable(std::env::temp_dir(), error))?;
        let folder = ExportFolder::new(&parent.path().join(name), project, true)?.with_drafts();
        let export = Export {
            #[cfg(unix)]
            _watchdog: super::process::Watchdog::start(r#"rm -rf -- "$1""#, Some(parent.path()))
                .ok(),
            folder,
            parent,
        };
        Ok((number, export))
    }

    pub(super) fn put_back_export(&self, export: Export) {
        lock(&self.spare_exports).push(export);
    }
}

impl Drop for Pool {
    /// All are told to end before any is waited for.
    fn drop(&mut self) {
        for connection in lock(&self.idle).iter_mut() {
            connection.close();
        }
    }
}
