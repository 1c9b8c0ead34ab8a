//! The undo history: named steps, each a splice in some files.

use std::collections::BTreeMap;

use crate::contents::Contents;
use crate::files::{File, Files};
use crate::path::ProjectPath;

/// What turns one version of a file into another. Only the bytes that differ are kept.
#[derive(Debug)]
struct Splice {
    /// How many bytes the versions share at the start and at the end.
    shared: [usize; 2],
    /// What the other version has between, unless it has no such file.
    middle: Option<Vec<u8>>,
}

impl Splice {
    fn between(from: Option<&Contents>, to: Option<&Contents>) -> Self {
        let (old, new) = (
            from.map_or(&[][..], Contents::bytes),
            to.map_or(&[][..], Contents::bytes),
        );
        let head = old
            .iter()
            .zip(new)
            .take_while(|(old, new)| old == new)
            .count();
        let tail = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(|(old, new)| old == new)
            .count();
        Self {
            shared: [head, tail],
            middle: to.map(|_| new[head..new.len() - tail].to_vec()),
        }
    }

    fn applied_to(&self, from: Option<&Contents>) -> Option<Contents> {
        let ([head, tail], old) = (self.shared, from.map_or(&[][..], Contents::bytes));
        Some(
            [
                &old[..head],
                self.middle.as_ref()?,
                &old[old.len() - tail..],
            ]
            .concat()
            .into(),
        )
    }
}

#[derive(Debug)]
struct Step {
    name: String,
    splices: BTreeMap<ProjectPath, Splice>,
}

impl Step {
    fn between(name: String, from: &Files, to: &Files) -> Self {
        let splice = |path: ProjectPath| {
            (
                path.clone(),
                Splice::between(from.contents(&path), to.contents(&path)),
            )
        };
        Self {
            name,
            splices: from.differences(to).into_iter().map(splice).collect(),
        }
    }

    fn applied_to(&self, from: &Files) -> Files {
        let mut files = from.clone();
        for (path, splice) in &self.splices {
            files.put(path, splice.applied_to(from.contents(path)).map(File::Read));
        }
        files
    }
}

/// Which way through the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Back.
    Undo,
    /// Forward again.
    Redo,
}

/// Two stacks of steps. The top of each applies to the files as they are now.
#[derive(Debug, Default)]
pub(super) struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The gesture that the last step belongs to, while more may be added to it.
    gesture: Option<u64>,
}

impl History {
    /// Records a change. One of the same `gesture` as the last joins that step.
    pub(super) fn record(
        &mut self,
        name: String,
        before: &Files,
        after: &Files,
        gesture: Option<u64>,
    ) {
        let joined = self
            .undo
            .pop_if(|_| gesture.is_some() && gesture == self.gesture);
        let step = Step::between(
            name,
            after,
            &joined.map_or_else(|| before.clone(), |last| last.applied_to(before)),
        );
        self.redo.clear();
        self.gesture = gesture.filter(|_| !step.splices.is_empty());
        self.undo.extend((!step.splices.is_empty()).then_some(step));
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// The files as they were before `gesture`, if it is still going on.
    pub(super) fn cancel(&mut self, gesture: u64, files: &Files) -> Option<Files> {
        self.gesture.take_if(|own| *own == gesture)?;
        Some(self.undo.pop()?.applied_to(files))
    }

    pub(super) fn next(&self, direction: Direction) -> Option<&str> {
        if direction == Direction::Undo {
            &self.undo
        } else {
            &self.redo
        }
        .last()
        .map(|step| step.name.as_str())
    }

    /// The files one step away from `files`.
    pub(super) fn travel(&mut self, direction: Direction, files: &Files) -> Option<Files> {
        let (from, to) = if direction == Direction::Undo {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let step = from.pop()?;
        let reached = step.applied_to(files);
        to.push(Step::between(step.name, &reached, files));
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
                let Some(splice) = step.splices.remove(path) else {
                    continue;
                };
                old = splice.applied_to(old.as_ref());
                let further = rebased(old.as_ref());
                if further != new {
                    step.splices.insert(
                        path.clone(),
                        Splice::between(new.as_ref(), further.as_ref()),
                    );
                }
                new = further;
            }
            stack.retain(|step| !step.splices.is_empty());
        }
        self.gesture = None;
    }
}
