//! Follows a project's files as they are saved, by whatever program and in whatever way.

mod debounce;
mod events;
mod live;
mod worker;

use std::sync::mpsc::{self, Sender};

pub use live::ProjectWatcher;
use worker::{Worker, WorkerMessage};

use crate::files::Files;
use crate::path::ProjectPath;
use crate::project::{Folder, Project};

/// How changes are noticed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watching {
    /// By the system's events, or by polling if it has no watches left to give.
    #[default]
    Events,
    /// By reading the files again and again, for drives that give no events.
    Polling,
}

type Handler = Box<dyn FnMut(&Files, &[ProjectPath]) + Send>;

/// Watches a project's folder on a thread of its own, until it is dropped.
#[derive(Debug)]
pub struct Watcher {
    sender: Sender<WorkerMessage>,
}

impl Watcher {
    /// Calls `handler` after each save, with all the files and the paths that have changed.
    /// A path may be that of an unlisted file, which is for [`Project::with_rescanned_assets`].
    /// The first changes are those since `project` was read.
    pub fn start(
        project: &Project,
        watching: Watching,
        handler: impl FnMut(&Files, &[ProjectPath]) + Send + 'static,
    ) -> Self {
        let (sender, messages) = mpsc::channel();
        let worker = Worker::new(
            Folder::of(project),
            watching,
            sender.clone(),
            Box::new(handler),
        );
        std::thread::spawn(move || worker.run(&messages));
        Self { sender }
    }

    /// Reads all the files now, and returns once any change has been handled.
    pub fn sync(&self) {
        let (done, wait) = mpsc::channel();
        if self.sender.send(WorkerMessage::Sync(done)).is_ok() {
            // Nothing is sent: the wait ends when the worker drops its end.
            let _ = wait.recv();
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // Sending fails only if the worker has stopped already.
        let _ = self.sender.send(WorkerMessage::Stop);
    }
}
