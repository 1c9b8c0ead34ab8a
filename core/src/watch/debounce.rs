//! Decides when a file that events have named is done being saved. It reads no clock and no disk.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::path::ProjectPath;

/// How long events are gathered after a complete write, so that one save gives one reload.
const BATCH_DELAY: Duration = Duration::from_millis(4);
/// The quiet that stands in for a close, where the system reports none.
const QUIET_PERIOD: Duration = Duration::from_millis(25);
/// How long a file that is being written may pause before it is read anyway.
const WRITE_PAUSE: Duration = Duration::from_secs(2);
/// How long a file that looks half saved is given to become whole.
const INCOMPLETE_DELAY: Duration = Duration::from_millis(500);
/// How long a stream of events can put a reload off.
const MAX_DELAY: Duration = Duration::from_millis(100);

/// What an event says about a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    /// It is being written, and a close will be reported.
    Writing,
    /// It was closed after a write, or renamed into place.
    Complete,
    /// Something happened, and no more may be heard of it.
    Touched,
}

/// How a changed file looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Completeness {
    Whole,
    Broken,
    EmptyOrMissing,
}

#[derive(Clone, Copy, Debug)]
struct PendingPath {
    hint: Hint,
    last: Instant,
}

#[derive(Debug, Default)]
pub(super) struct Debouncer {
    pending: BTreeMap<ProjectPath, PendingPath>,
    /// When the first event came that is still to be looked into.
    since: Option<Instant>,
    /// Until when a change that looked half saved is left alone, if no event comes.
    held_until: Option<Instant>,
}

impl Debouncer {
    pub(super) fn record(&mut self, path: ProjectPath, hint: Hint, now: Instant) {
        // A change of mode or time says nothing about a write that is under way, or just ended.
        let hint = self
            .pending
            .get(&path)
            .filter(|_| hint == Hint::Touched)
            .map_or(hint, |pending| pending.hint);
        self.pending.insert(path, PendingPath { hint, last: now });
        self.since.get_or_insert(now);
        self.held_until = None;
    }

    /// When to look at the disk next.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let due = |hint, wait| {
            self.pending
                .values()
                .filter(move |pending| pending.hint == hint)
                .map(move |pending| pending.last + wait)
        };
        let quiet = due(Hint::Complete, BATCH_DELAY)
            .chain(due(Hint::Touched, QUIET_PERIOD))
            .max();
        let ready = self.held_until.or(quiet.map(|quiet| {
            self.since
                .map_or(quiet, |since| quiet.min(since + MAX_DELAY))
        }));
        ready.or(due(Hint::Writing, WRITE_PAUSE).min())
    }

    pub(super) fn is_being_written(&self, path: &ProjectPath, now: Instant) -> bool {
        self.pending.get(path).is_some_and(|pending| {
            pending.hint == Hint::Writing && now < pending.last + WRITE_PAUSE
        })
    }

    /// The paths to read now.
    pub(super) fn due(&self, now: Instant) -> Vec<ProjectPath> {
        self.pending
            .keys()
            .filter(|path| !self.is_being_written(path, now))
            .cloned()
            .collect()
    }

    /// Whether changes that were just read may be published. If not, it sets a time to read them again.
    pub(super) fn accept(&mut self, changes: &[(ProjectPath, Completeness)], now: Instant) -> bool {
        let hold = |(path, completeness): &(ProjectPath, Completeness)| {
            let is_closed = self
                .pending
                .get(path)
                .is_some_and(|pending| pending.hint == Hint::Complete);
            let last = self
                .pending
                .iter()
                .filter(|(hinted, _)| path.is_within(hinted))
                .map(|(_, pending)| pending.last)
                .max()?;
            (*completeness == Completeness::EmptyOrMissing
                || (*completeness == Completeness::Broken && !is_closed))
                .then_some(last + INCOMPLETE_DELAY)
        };
        self.since = None;
        self.held_until = changes
            .iter()
            .filter_map(hold)
            .filter(|&until| until > now)
            .max();
        if self.held_until.is_none() {
            self.pending.retain(|_, pending| {
                pending.hint == Hint::Writing && now < pending.last + WRITE_PAUSE
            });
        }
        self.held_until.is_none()
    }

    /// Has the disk read again shortly, unless the wait has gone on too long. Returns whether it will be.
    pub(super) fn postpone(&mut self, now: Instant) -> bool {
        let can_wait = self.since.is_some_and(|since| now < since + WRITE_PAUSE);
        self.held_until = can_wait.then_some(now + BATCH_DELAY);
        can_wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Records hints at these milliseconds, and returns when a file that then looks so is published.
    fn published_at(hints: &[(u64, Hint)], completeness: Completeness) -> u128 {
        let (start, path, mut debouncer) = (
            Instant::now(),
            ProjectPath::manifest(),
            Debouncer::default(),
        );
        for &(milliseconds, hint) in hints {
            debouncer.record(
                path.clone(),
                hint,
                start + Duration::from_millis(milliseconds),
            );
        }
        loop {
            let now = debouncer.deadline().unwrap();
            assert_eq!(debouncer.due(now), std::slice::from_ref(&path));
            if debouncer.accept(&[(path.clone(), completeness)], now) {
                assert_eq!(debouncer.deadline(), None);
                return (now - start).as_millis();
            }
        }
    }

    #[test]
    fn a_closed_file_is_read_at_once_even_if_broken() {
        assert_eq!(
            published_at(
                &[(0, Hint::Writing), (1, Hint::Complete)],
                Completeness::Whole
            ),
            5
        );
        assert_eq!(
            published_at(&[(0, Hint::Complete)], Completeness::Broken),
            4
        );
    }

    #[test]
    fn an_open_file_is_given_two_seconds() {
        assert_eq!(
            published_at(
                &[(0, Hint::Writing), (10, Hint::Touched)],
                Completeness::Broken
            ),
            2010
        );
    }

    #[test]
    fn without_a_close_quiet_is_enough_for_a_whole_file() {
        assert_eq!(
            published_at(
                &[(0, Hint::Touched), (20, Hint::Touched)],
                Completeness::Whole
            ),
            45
        );
    }

    #[test]
    fn what_looks_half_saved_is_held() {
        assert_eq!(
            published_at(&[(0, Hint::Touched)], Completeness::Broken),
            500
        );
        assert_eq!(
            published_at(&[(0, Hint::Touched)], Completeness::EmptyOrMissing),
            500
        );
        assert_eq!(
            published_at(&[(0, Hint::Complete)], Completeness::EmptyOrMissing),
            500
        );
    }

    #[test]
    fn a_stream_of_saves_cannot_put_a_reload_off_for_ever() {
        let stream: Vec<_> = (0..100).map(|index| (index * 2, Hint::Complete)).collect();
        assert_eq!(published_at(&stream, Completeness::Whole), 100);
    }
}
