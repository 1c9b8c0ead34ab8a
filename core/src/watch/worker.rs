//! The thread that turns hints into settled changes of a project's files.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::debounce::{Completeness, Debouncer, Hint};
use super::events::{Watches, save_begun};
use super::{Handler, Watching};
use crate::files::Files;
use crate::grid::{GridFile, GridFormat};
use crate::path::ProjectPath;
use crate::project::Folder;
use crate::ron::Document;
use crate::save;

/// How often it is made sure that the project's folder is still the one that is watched. No event
/// says that a folder further up was replaced.
const ROOT_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The least time between two polls. A large project waits longer, so that polling stays cheap.
const MIN_POLL_INTERVAL: Duration = Duration::from_millis(100);
const POLL_IDLE_RATIO: u32 = 10;

pub(super) enum WorkerMessage {
    Event(notify::Result<notify::Event>),
    /// Read everything now, and say when that is done.
    Sync(Sender<()>),
    Stop,
}

/// Where hints come from.
enum EventSource {
    Events(Watches),
    /// Comparing the disk with how it was at the last poll.
    Polls {
        seen: Folder,
        next: Instant,
    },
}

pub(super) struct Worker {
    /// The files as they were last published.
    folder: Folder,
    watching: Watching,
    source: EventSource,
    debouncer: Debouncer,
    /// Whether events of a save of several files are still to come. They may lag behind the disk.
    is_amid_save: bool,
    sender: Sender<WorkerMessage>,
    handler: Handler,
}

impl Worker {
    /// Starts watching before it returns, so that no later change is missed.
    pub(super) fn new(
        folder: Folder,
        watching: Watching,
        sender: Sender<WorkerMessage>,
        handler: Handler,
    ) -> Self {
        let source = EventSource::Polls {
            seen: folder.clone(),
            next: Instant::now(),
        };
        let mut worker = Self {
            folder,
            watching,
            source,
            debouncer: Debouncer::default(),
            is_amid_save: false,
            sender,
            handler,
        };
        worker.watch_again();
        worker
    }

    /// Sets the watches anew, and has everything read, since anything may have happened meanwhile.
    fn watch_again(&mut self) {
        let sender = self.sender.clone();
        // Sending fails only once this worker has stopped.
        let handler = move |event| {
            let _ = sender.send(WorkerMessage::Event(event));
        };
        self.source = if self.watching == Watching::Events
            && let Ok(watches) = Watches::start(&self.folder, handler)
        {
            EventSource::Events(watches)
        } else {
            // With no watches left to give, the system can still be polled.
            EventSource::Polls {
                seen: self.folder.clone(),
                next: Instant::now() + MIN_POLL_INTERVAL,
            }
        };
        self.debouncer
            .record(ProjectPath::root(), Hint::Touched, Instant::now());
    }

    pub(super) fn run(mut self, messages: &Receiver<WorkerMessage>) {
        let mut root_check = Instant::now() + ROOT_CHECK_INTERVAL;
        loop {
            let poll = if let EventSource::Polls { next, .. } = self.source {
                next
            } else {
                root_check
            };
            let deadline = self
                .debouncer
                .deadline()
                .map_or(poll, |deadline| deadline.min(poll));
            match messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(WorkerMessage::Event(event)) => self.handle_event(event),
                Ok(WorkerMessage::Sync(done)) => {
                    self.sync();
                    drop(done);
                }
                Ok(WorkerMessage::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    root_check = Instant::now() + ROOT_CHECK_INTERVAL;
                    self.poll();
                    self.read_due();
                }
            }
        }
    }

    fn handle_event(&mut self, event: notify::Result<notify::Event>) {
        let EventSource::Events(watches) = &self.source else {
            return;
        };
        match event {
            Ok(event) if !watches.is_invalidated_by(&event) => {
                self.is_amid_save = save_begun(&event).unwrap_or(self.is_amid_save);
                for (path, hint) in watches.hints(&event) {
                    self.debouncer.record(path, hint, Instant::now());
                }
            }
            _ => self.watch_again(),
        }
    }

    fn poll(&mut self) {
        if matches!(&self.source, EventSource::Events(watches) if !watches.are_current(&self.folder))
        {
            self.watch_again();
        }
        let start = Instant::now();
        if let EventSource::Polls { seen, next } = &mut self.source
            && *next <= start
        {
            // It may have seen only a part of a save, so all is read again.
            if !seen.rescan(&[ProjectPath::root()]).is_empty() {
                self.debouncer
                    .record(ProjectPath::root(), Hint::Touched, Instant::now());
            }
            *next = start + MIN_POLL_INTERVAL.max(start.elapsed() * POLL_IDLE_RATIO);
        }
    }

    /// Reads what is due, and publishes it unless it looks half saved.
    fn read_due(&mut self) {
        let now = Instant::now();
        if self
            .debouncer
            .deadline()
            .is_none_or(|deadline| deadline > now)
            || self.waits_for_save(now)
        {
            return;
        }
        let mut fresh = self.folder.clone();
        let (open, changed): (Vec<_>, Vec<_>) = fresh
            .rescan(&self.debouncer.due(now))
            .into_iter()
            .partition(|path| {
                let is_listed = fresh.files.contains(path) || self.folder.files.contains(path);
                is_listed && self.debouncer.is_being_written(path, now)
            });
        // A save of several files may have begun while they were read.
        if self.waits_for_save(now) {
            return;
        }
        for path in open {
            fresh
                .files
                .put(&path, self.folder.files.get(&path).cloned());
        }
        let states: Vec<_> = changed
            .iter()
            .map(|path| {
                (
                    path.clone(),
                    completeness_of(path, &self.folder.files, &fresh),
                )
            })
            .collect();
        if self.debouncer.accept(&states, now) {
            self.publish(fresh, &changed);
        }
    }

    fn waits_for_save(&mut self, now: Instant) -> bool {
        let waits = (self.is_amid_save || save::is_saving(&self.folder.root))
            && self.debouncer.postpone(now);
        self.is_amid_save &= waits;
        waits
    }

    fn sync(&mut self) {
        // A failure is reported by the next command that opens the project. Until then it is read as it is.
        let _ = save::recover(&self.folder.root);
        let mut fresh = self.folder.clone();
        let changed = fresh.rescan(&[ProjectPath::root()]);
        self.publish(fresh, &changed);
    }

    fn publish(&mut self, fresh: Folder, changed: &[ProjectPath]) {
        self.folder = fresh;
        if matches!(&self.source, EventSource::Events(watches) if !watches.are_current(&self.folder))
        {
            self.watch_again();
        }
        if !changed.is_empty() {
            (self.handler)(&self.folder.files, changed);
        }
    }
}

fn completeness_of(path: &ProjectPath, before: &Files, folder: &Folder) -> Completeness {
    let is_whole = match folder.files.contents(path) {
        None if folder.has_file(path) => true,
        None => return Completeness::EmptyOrMissing,
        Some(contents) if contents.bytes().is_empty() => return Completeness::EmptyOrMissing,
        Some(contents) if path.has_extension("csv") => {
            GridFile::parse(contents, GridFormat::default()).looks_complete(
                before
                    .contents(path)
                    .map(|old| GridFile::parse(old, GridFormat::default()))
                    .as_ref(),
            )
        }
        Some(contents) if path.has_extension("json") => {
            serde_json::from_slice::<serde::de::IgnoredAny>(contents.bytes()).is_ok()
        }
        Some(contents) => contents
            .text()
            .is_some_and(|text| !Document::parse(text.clone()).has_syntax_error()),
    };
    if is_whole {
        Completeness::Whole
    } else {
        Completeness::Broken
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use notify::event::{CreateKind, ModifyKind, RemoveKind, RenameMode};
    use notify::{Event, EventKind};

    use super::*;
    use crate::project::Project;

    #[test]
    fn a_save_of_several_files_is_published_whole_although_its_events_are_late() {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        std::fs::write(root.join("playbench.ron"), "(format: 1)").unwrap();
        let project = Project::open(&root, Vec::new()).unwrap();
        let (sender, published) = channel();
        let handler = move |_: &Files, changed: &[ProjectPath]| sender.send(changed.len()).unwrap();
        let mut worker = Worker::new(
            Folder::of(&project),
            Watching::Events,
            channel().0,
            Box::new(handler),
        );
        worker.debouncer = Debouncer::default();
        for name in ["a.ron", "b.ron"] {
            std::fs::write(root.join(name), "()").unwrap();
        }
        let renamed = EventKind::Modify(ModifyKind::Name(RenameMode::To));
        for (kind, name) in [
            (EventKind::Create(CreateKind::File), save::JOURNAL),
            (renamed, "a.ron"),
            (renamed, "b.ron"),
            (EventKind::Remove(RemoveKind::File), save::JOURNAL),
        ] {
            worker.handle_event(Ok(Event::new(kind).add_path(root.join(name))));
            if let Some(deadline) = worker.debouncer.deadline() {
                std::thread::sleep(deadline.saturating_duration_since(Instant::now()));
            }
            worker.read_due();
        }
        assert_eq!(Vec::from_iter(published.try_iter()), [2]);
    }
}
