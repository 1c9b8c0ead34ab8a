//! The thread that turns hints into settled changes of a project's files.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::events::Watches;
use super::settle::{Hint, Look, Settle};
use super::{Handler, Watching};
use crate::files::Files;
use crate::grid::{GridFile, GridFormat};
use crate::path::ProjectPath;
use crate::project::Folder;
use crate::ron::Document;
use crate::save;

/// How often it is made sure that the project's folder is still the one that is watched. No event
/// says that a folder further up was replaced.
const ROLL_CALL: Duration = Duration::from_secs(1);

/// The least time between two polls. A large project waits longer, so that polling stays cheap.
const POLL: Duration = Duration::from_millis(100);
const POLL_IDLE_RATIO: u32 = 10;

pub(super) enum Message {
    Event(notify::Result<notify::Event>),
    /// Read everything now, and say when that is done.
    Sync(Sender<()>),
    Stop,
}

/// Where hints come from.
enum Source {
    Events(Watches),
    /// Comparing the disk with how it was at the last poll.
    Polls {
        seen: Folder,
        next: Instant,
    },
}

pub(super) struct Worker {
    /// The files as they were last handed on.
    folder: Folder,
    watching: Watching,
    source: Source,
    settle: Settle,
    sender: Sender<Message>,
    handler: Handler,
}

impl Worker {
    /// Starts watching before it returns, so that no later change is missed.
    pub(super) fn new(
        folder: Folder,
        watching: Watching,
        sender: Sender<Message>,
        handler: Handler,
    ) -> Self {
        let source = Source::Polls {
            seen: folder.clone(),
            next: Instant::now(),
        };
        let mut worker = Self {
            folder,
            watching,
            source,
            settle: Settle::default(),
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
            let _ = sender.send(Message::Event(event));
        };
        self.source = if self.watching == Watching::Events
            && let Ok(watches) = Watches::start(&self.folder, handler)
        {
            Source::Events(watches)
        } else {
            // With no watches left to give, the system can still be polled.
            Source::Polls {
                seen: self.folder.clone(),
                next: Instant::now() + POLL,
            }
        };
        self.settle
            .hear(ProjectPath::root(), Hint::Touched, Instant::now());
    }

    pub(super) fn run(mut self, messages: &Receiver<Message>) {
        let mut roll_call = Instant::now() + ROLL_CALL;
        loop {
            let poll = if let Source::Polls { next, .. } = self.source {
                next
            } else {
                roll_call
            };
            let deadline = self
                .settle
                .deadline()
                .map_or(poll, |deadline| deadline.min(poll));
            match messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Event(event)) => self.hear(event),
                Ok(Message::Sync(done)) => {
                    self.sync();
                    drop(done);
                }
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    roll_call = Instant::now() + ROLL_CALL;
                    self.poll();
                    self.look();
                }
            }
        }
    }

    fn hear(&mut self, event: notify::Result<notify::Event>) {
        let Source::Events(watches) = &self.source else {
            return;
        };
        match event {
            Ok(event) if !watches.is_deafened_by(&event) => {
                for (path, hint) in watches.hints(&event) {
                    self.settle.hear(path, hint, Instant::now());
                }
            }
            _ => self.watch_again(),
        }
    }

    fn poll(&mut self) {
        if matches!(&self.source, Source::Events(watches) if !watches.are_current(&self.folder)) {
            self.watch_again();
        }
        let start = Instant::now();
        if let Source::Polls { seen, next } = &mut self.source
            && *next <= start
        {
            for path in seen.rescan(&[ProjectPath::root()]) {
                self.settle.hear(path, Hint::Touched, Instant::now());
            }
            *next = start + POLL.max(start.elapsed() * POLL_IDLE_RATIO);
        }
    }

    /// Reads what is due, and hands it on unless it looks half saved.
    fn look(&mut self) {
        let now = Instant::now();
        if self.settle.deadline().is_none_or(|deadline| deadline > now) || self.waits_for_save(now)
        {
            return;
        }
        let mut fresh = self.folder.clone();
        let (open, changed): (Vec<_>, Vec<_>) = fresh
            .rescan(&self.settle.due(now))
            .into_iter()
            .partition(|path| self.settle.is_being_written(path, now));
        // A save of several files may have begun while they were read.
        if self.waits_for_save(now) {
            return;
        }
        for path in open {
            fresh
                .files
                .put(&path, self.folder.files.get(&path).cloned());
        }
        let looks: Vec<_> = changed
            .iter()
            .map(|path| {
                (
                    path.clone(),
                    look_of(path, &self.folder.files, &fresh.files),
                )
            })
            .collect();
        if self.settle.accept(&looks, now) {
            self.hand_on(fresh, &changed);
        }
    }

    fn waits_for_save(&mut self, now: Instant) -> bool {
        save::is_saving(&self.folder.root) && self.settle.postpone(now)
    }

    fn sync(&mut self) {
        // A failure is reported by the next command that opens the project. Until then it is read as it is.
        let _ = save::recover(&self.folder.root);
        let mut fresh = self.folder.clone();
        let changed = fresh.rescan(&[ProjectPath::root()]);
        self.hand_on(fresh, &changed);
    }

    fn hand_on(&mut self, fresh: Folder, changed: &[ProjectPath]) {
        self.folder = fresh;
        if matches!(&self.source, Source::Events(watches) if !watches.are_current(&self.folder)) {
            self.watch_again();
        }
        if !changed.is_empty() {
            (self.handler)(&self.folder.files, changed);
        }
    }
}

fn look_of(path: &ProjectPath, before: &Files, files: &Files) -> Look {
    let is_whole = match files.contents(path) {
        None if files.contains(path) => true,
        None => return Look::EmptyOrMissing,
        Some(contents) if contents.bytes().is_empty() => return Look::EmptyOrMissing,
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
            .is_some_and(|text| !Document::parse(text.clone()).is_damaged()),
    };
    if is_whole { Look::Whole } else { Look::Broken }
}
