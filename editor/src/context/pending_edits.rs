//! Writes what is typed into cells: a moment later, in order, and on another thread where the file is large.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::Id;
use playbench_authoring::sheets::CellValue;
use playbench_authoring::{EditError, Transaction};
use playbench_core::{Address, Project, Step};
use serde_json::Value as Json;

use super::{EditorContext, Edits};
use crate::job::Job;

/// Even a small file is not edited on every key, since half a value would be checked and played.
const TYPING_DELAY: Duration = Duration::from_millis(700);
/// A file of up to this size is parsed again well within a frame.
const SMALL_FILE_BYTES: usize = 256 * 1024;
/// How often the window looks whether the other thread is done.
const POLL_INTERVAL: Duration = Duration::from_millis(15);

#[derive(Clone)]
struct TypedEdit {
    name: String,
    field: Id,
    edits: Edits,
}

impl TypedEdit {
    fn transaction(self, project: &Project) -> Result<Transaction, EditError> {
        let mut transaction = Transaction::new(project, self.name);
        transaction.set_cells(self.edits).map(|()| transaction)
    }

    /// Removing a value is never deferred, since [`PendingValues`] could not tell what comes in its place.
    fn can_be_deferred(&self, project: &Project) -> bool {
        let is_in_large_file = |address: &Address| {
            let text = project
                .record(address)
                .and_then(|record| project.text(record.source_location().0));
            text.is_some_and(|text| text.len() > SMALL_FILE_BYTES)
        };
        self.edits.iter().all(|(_, value)| value.is_some())
            && self
                .edits
                .iter()
                .any(|(address, _)| is_in_large_file(address))
    }

    /// The edits that would bring back what these replace.
    fn reversed(&self, project: &Project) -> Edits {
        let old = |(address, _): &(Address, _)| {
            let record = project.record(address)?;
            record.locate(address.steps()).ok()?;
            Some((address.clone(), CellValue::written(record, address.steps())))
        };
        self.edits.iter().filter_map(old).collect()
    }
}

enum PendingStep {
    Write(TypedEdit),
    /// The cell is left, so that what follows is another step of the history.
    Finish,
}

/// What has been typed into cells and is not yet in the project.
#[derive(Default)]
pub(super) struct PendingEdits {
    /// What the cell holds now, and when the first key came that is not in the queue yet.
    typed: Option<(TypedEdit, Instant)>,
    queue: VecDeque<PendingStep>,
    /// It works on the first step of the queue.
    worker: Option<Job<Result<Transaction, EditError>>>,
    /// The edits that would bring back what the typing in this cell has replaced.
    undo_edits: Option<Edits>,
}

/// Values that are on their way into the project. Cells show them as if they had arrived.
#[derive(Default)]
pub(crate) struct PendingValues(Vec<(Address, Json)>);

impl PendingValues {
    /// `value`, which the project has at `address`, as it is about to be.
    pub(crate) fn over(&self, address: &Address, mut value: Json) -> Json {
        for (inner, new) in self.0.iter().filter(|(inner, _)| inner.is_within(address)) {
            let mut steps = inner.steps()[address.steps().len()..].iter();
            let part = steps.try_fold(&mut value, |part, step| match step {
                Step::Name(name) => (part.is_object() || part.is_null()).then(|| &mut part[name]),
                Step::Index(index) => part.get_mut(index),
            });
            if let Some(part) = part {
                *part = new.clone();
            }
        }
        value
    }
}

impl EditorContext {
    /// Has `edits` made in a moment, or before anything else is done, in place of what `field` gave before.
    pub(crate) fn typed(&mut self, name: String, field: Id, edits: Edits) {
        let since = self
            .pending
            .typed
            .take()
            .map_or_else(Instant::now, |(_, since)| since);
        self.pending.typed = Some((TypedEdit { name, field, edits }, since));
    }

    pub(crate) fn pending_values(&self) -> PendingValues {
        let edits = self.pending.queue.iter().flat_map(|step| match step {
            PendingStep::Write(typed) => &typed.edits[..],
            PendingStep::Finish => &[],
        });
        PendingValues(
            edits
                .filter_map(|(address, value)| Some((address.clone(), value.clone()?.json)))
                .collect(),
        )
    }

    /// How long until there is more to be done about what has been typed.
    pub(crate) fn typing_wait(&self) -> Option<Duration> {
        let until_due = |(_, since): &(_, Instant)| TYPING_DELAY.saturating_sub(since.elapsed());
        (self.pending.worker.as_ref().map(|_| POLL_INTERVAL)).or(self
            .pending
            .typed
            .as_ref()
            .map(until_due))
    }

    /// Does what is due, without waiting.
    pub(super) fn poll_pending(&mut self) {
        if self.typing_wait() == Some(Duration::ZERO) {
            self.send_typed();
        }
        self.run_queue(false);
    }

    /// Returns once all that has been typed is in the project.
    pub(crate) fn write_typed(&mut self) {
        self.send_typed();
        self.run_queue(true);
    }

    pub(crate) fn finish_typing(&mut self) {
        self.send_typed();
        self.pending.queue.push_back(PendingStep::Finish);
        self.run_queue(false);
    }

    /// Takes back all that `field` has written since it got the keyboard.
    pub(crate) fn cancel_typing(&mut self, field: Id) {
        self.pending.typed = None;
        // It has written nothing, so there is no need to wait for the cells before it.
        if matches!(self.pending.queue.back(), Some(PendingStep::Finish)) {
            return;
        }
        let is_cancelled = self.with_workspace(|workspace| workspace.cancel_gesture(field.value()));
        // A save, or a change on disk, has ended the gesture, so it takes an edit to go back.
        if let Some(edits) = self.pending.undo_edits.take().filter(|_| !is_cancelled) {
            self.edit("Take back the typing", None, |edit| edit.set_cells(edits));
        }
    }

    fn send_typed(&mut self) {
        if let Some((typed, _)) = self.pending.typed.take() {
            self.pending.queue.push_back(PendingStep::Write(typed));
        }
    }

    fn run_queue(&mut self, may_wait: bool) {
        while let Some(step) = self.pending.queue.front() {
            match step {
                PendingStep::Write(typed) => {
                    if !self.write(typed.clone(), may_wait) {
                        return;
                    }
                }
                PendingStep::Finish => {
                    self.pending.undo_edits = None;
                    self.workspace.end_gesture();
                }
            }
            self.pending.queue.pop_front();
        }
    }

    /// Returns whether it is done.
    fn write(&mut self, typed: TypedEdit, may_wait: bool) -> bool {
        let project = self.project();
        let pending = &mut self.pending;
        let built = match pending
            .worker
            .take_if(|worker| may_wait || worker.is_finished())
        {
            Some(worker) => worker
                .wait()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            None if pending.worker.is_some() => return false,
            None if may_wait || !typed.can_be_deferred(&project) => {
                typed.clone().transaction(&project)
            }
            None => {
                pending.worker = Some(Job::start(&self.egui, move || typed.transaction(&project)));
                return false;
            }
        };
        if pending.undo_edits.as_ref().is_none_or(Vec::is_empty) {
            pending.undo_edits = Some(typed.reversed(&project));
        }
        match built {
            Ok(transaction) => {
                self.apply_at_once(transaction, Some(typed.field));
            }
            Err(error) => self.show_error(format!("{}: {error}", typed.name)),
        }
        true
    }
}
