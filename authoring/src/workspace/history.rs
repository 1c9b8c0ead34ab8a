//! The undo history: named steps, each a splice in some files.

use playbench_core::files::{Contents, Files};
use playbench_core::{Project, ProjectPath};

use crate::delta::{Delta, Splice};
use crate::edit::Transaction;

#[derive(Debug)]
struct HistoryStep {
    name: String,
    delta: Delta,
}

/// Which way through the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UndoDirection {
    /// Back.
    Undo,
    /// Forward again.
    Redo,
}

/// Two stacks of steps. The top of each applies to the files as they are now.
#[derive(Debug, Default)]
pub(super) struct History {
    undo: Vec<HistoryStep>,
    redo: Vec<HistoryStep>,
    /// The gesture that the last step belongs to, while more may be added to it, and the project before it.
    gesture: Option<(u64, Project)>,
}

impl History {
    /// Records a change. One of the same `gesture` as the last joins that step.
    pub(super) fn record(&mut self, transaction: Transaction, gesture: Option<u64>) {
        let Transaction {
            name,
            before,
            after,
            inverse,
        } = transaction;
        let joined = self.gesture.take().filter(|(own, _)| Some(*own) == gesture);
        let (start, delta) = match self.undo.pop_if(|_| joined.is_some()).zip(joined) {
            Some((last, (_, start))) => {
                let delta = inverse.then(&last.delta, after.files(), start.files());
                (start, delta)
            }
            None => (before, inverse),
        };
        self.redo.clear();
        if !delta.is_empty() {
            self.gesture = gesture.zip(Some(start));
            self.undo.push(HistoryStep { name, delta });
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The project as it was before `gesture`, if that is still going on.
    pub(super) fn cancel(&mut self, gesture: u64) -> Option<Project> {
        let (_, start) = self.gesture.take_if(|(own, _)| *own == gesture)?;
        self.undo.pop().map(|_| start)
    }

    pub(super) fn next(&self, direction: UndoDirection) -> Option<&str> {
        if direction == UndoDirection::Undo {
            &self.undo
        } else {
            &self.redo
        }
        .last()
        .map(|step| step.name.as_str())
    }

    /// The files one step away from `files`.
    pub(super) fn undo_or_redo(
        &mut self,
        direction: UndoDirection,
        files: &Files,
    ) -> Option<Files> {
        let (from, to) = if direction == UndoDirection::Undo {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let step = from.pop()?;
        let reached = step.delta.applied_to(files);
        to.push(HistoryStep {
            name: step.name,
            delta: Delta::between(&reached, files),
        });
        self.gesture = None;
        Some(reached)
    }

    /// Makes the history one in which an outside change to a file had always been there, so that no
    /// step reverts it. The file goes from `old` to `new` now, and `rebased` adds the change to any other version.
    pub(super) fn rebase(
        &mut self,
        path: &ProjectPath,
        old: Option<&Contents>,
        new: Option<&Contents>,
        rebased: impl Fn(Option<&Contents>) -> Option<Contents>,
    ) {
        for stack in [&mut self.undo, &mut self.redo] {
            let (mut old, mut new) = (old.cloned(), new.cloned());
            for step in stack.iter_mut().rev() {
                let Some(splice) = step.delta.0.remove(path) else {
                    continue;
                };
                old = splice.applied_to(old.as_ref());
                let further = rebased(old.as_ref());
                if further != new {
                    step.delta.0.insert(
                        path.clone(),
                        Splice::between(new.as_ref(), further.as_ref()),
                    );
                }
                new = further;
            }
            stack.retain(|step| !step.delta.is_empty());
        }
        self.gesture = None;
    }
}
