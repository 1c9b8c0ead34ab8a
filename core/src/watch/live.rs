//! A project that stays up to date while its files are saved.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Watcher, Watching};
use crate::project::Project;

/// Reloads a project on a thread of its own whenever its files are saved.
#[derive(Debug)]
pub struct ProjectWatcher {
    watcher: Watcher,
    /// The newest version that has not been taken. Older ones are dropped, so the last write wins.
    newest: Arc<Mutex<Option<Project>>>,
}

impl ProjectWatcher {
    /// Follows the folder of `project`. `wake` is called, on another thread, when there is something to poll.
    pub fn start(project: &Project, watching: Watching, wake: impl Fn() + Send + 'static) -> Self {
        let newest = Arc::new(Mutex::new(None));
        let (mut current, slot) = (project.clone(), newest.clone());
        let watcher = Watcher::start(project, watching, move |files, changed| {
            let before = current.clone();
            current = before
                .with_files(files.clone())
                .with_rescanned_assets(changed);
            if !current.is_same(&before) {
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(current.clone());
                wake();
            }
        });
        Self { watcher, newest }
    }

    /// The project as it is now, if it has changed since the last call. It never waits.
    pub fn poll(&self) -> Option<Project> {
        self.newest
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
    }

    /// Like [`Self::poll`], but reads all the files first.
    pub fn sync(&self) -> Option<Project> {
        self.watcher.sync();
        self.poll()
    }
}
