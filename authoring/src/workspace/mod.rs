//! A project that is being edited: unsaved work over what is on disk, with one undo history.

mod history;
mod saving;
mod unsaved;

use std::collections::BTreeMap;
use std::path::Path;

use history::History;
pub use history::UndoDirection;
use playbench_core::files::{Contents, File, Files};
use playbench_core::merge::{MergeConflict, MergeSide, Versions, merge};
use playbench_core::project::{self, Folder};
use playbench_core::{Finding, GameDefinition, OpenError, Project, ProjectPath, save};
pub use saving::{PendingSave, SaveOutcome};
pub use unsaved::UnsavedWork;

use crate::edit::{EditError, Transaction};

/// A file whose unsaved edits did not start from what is on disk now.
#[derive(Debug)]
struct Divergence {
    /// What they started from.
    base: Option<Contents>,
    /// Where they conflict with the change on disk. There are none if the file is merely gone or unreadable.
    conflicts: Vec<MergeConflict>,
}

/// A project that is being edited.
#[derive(Debug)]
pub struct Workspace {
    disk: Folder,
    /// The project with its unsaved edits.
    project: Project,
    history: History,
    divergences: BTreeMap<ProjectPath, Divergence>,
    /// The errors that came of merging unsaved edits with changes on disk, until a save has told of them.
    merge_errors: Vec<Finding>,
    /// What was done about a save that was cut off, until it is taken.
    recovery: Option<String>,
    /// How often the save that is under way has had to begin again.
    save_attempts: usize,
}

impl Workspace {
    /// Opens the project in the folder `root`. `games` are those that it may name.
    pub fn open(root: &Path, games: Vec<GameDefinition>) -> Result<Self, OpenError> {
        let recovery = save::recover(root)?;
        let disk = project::read_folder(root)?;
        let project = Project::from_files(&disk.root, games, disk.files.clone());
        Ok(Self {
            disk,
            project,
            history: History::default(),
            divergences: BTreeMap::new(),
            merge_errors: Vec::new(),
            recovery,
            save_attempts: 0,
        })
    }

    /// What opening or saving has done about a save that was cut off, in words.
    pub fn take_recovery(&mut self) -> Option<String> {
        self.recovery.take()
    }

    /// The project with its unsaved edits.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The files as they are on disk.
    pub fn saved_files(&self) -> &Files {
        &self.disk.files
    }

    /// The project as it is on disk.
    pub fn saved_project(&self) -> Project {
        self.project.with_files(self.disk.files.clone())
    }

    /// Makes a transaction's edits, as one step of the history.
    ///
    /// Transactions of one `gesture`, such as a drag or a run of typing, share a step.
    pub fn apply(
        &mut self,
        transaction: Transaction,
        gesture: Option<u64>,
    ) -> Result<(), EditError> {
        if transaction.before.files() != self.project.files() {
            let name = transaction.name;
            return Err(format!("the project changed while \"{name}\" was being prepared").into());
        }
        if !transaction.inverse.is_empty() {
            self.commit(transaction, gesture);
        }
        Ok(())
    }

    fn commit(&mut self, transaction: Transaction, gesture: Option<u64>) {
        let after = transaction.after.clone();
        self.history.record(transaction, gesture);
        self.show(after);
    }

    /// Goes to these files, as one step of the history.
    fn commit_files(&mut self, name: String, files: Files) {
        let mut transaction = Transaction::new(&self.project, name);
        transaction.reach(self.project.with_files(files));
        self.commit(transaction, None);
    }

    /// Builds a transaction and applies it, or else changes nothing.
    pub fn edit(
        &mut self,
        name: &str,
        build: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let mut transaction = Transaction::new(&self.project, name);
        build(&mut transaction)?;
        self.apply(transaction, None)
    }

    /// Lets nothing more join the last step.
    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    /// Takes back the last step without a trace, if it is of this gesture and that has not ended. Returns whether it was.
    pub fn cancel_gesture(&mut self, gesture: u64) -> bool {
        let Some(project) = self.history.cancel(gesture) else {
            return false;
        };
        self.show(project);
        true
    }

    /// The name of the step that [`Self::undo_or_redo`] would undo or redo.
    pub fn next_step(&self, direction: UndoDirection) -> Option<&str> {
        self.history.next(direction)
    }

    /// Undoes or redoes one step. Returns whether there was one.
    pub fn undo_or_redo(&mut self, direction: UndoDirection) -> bool {
        let Some(files) = self.history.undo_or_redo(direction, self.project.files()) else {
            return false;
        };
        self.show(self.project.with_files(files));
        true
    }

    /// Makes `project` the current one, and sees which conflicts it still has.
    fn show(&mut self, project: Project) {
        self.project = project;
        self.divergences.retain(|path, divergence| {
            let Some(theirs) = self.disk.files.contents(path) else {
                return true;
            };
            divergence.conflicts = merge(
                path,
                self.project.collection_of(path),
                Versions {
                    base: divergence.base.as_ref(),
                    ours: self.project.files().contents(path),
                    theirs: Some(theirs),
                },
                MergeSide::Ours,
            )
            .1;
            !divergence.conflicts.is_empty()
        });
    }

    /// The files that differ from the disk.
    pub fn unsaved(&self) -> Vec<ProjectPath> {
        self.disk.files.differences(self.project.files())
    }

    /// The files in which an unsaved edit and a change on disk conflict, and where.
    pub fn conflicts(&self) -> impl Iterator<Item = (&ProjectPath, &[MergeConflict])> {
        self.divergences
            .iter()
            .filter(|(_, divergence)| !divergence.conflicts.is_empty())
            .map(|(path, divergence)| (path, divergence.conflicts.as_slice()))
    }

    /// Settles the conflicts of a file for one side. Giving up our side is a step that can be undone.
    pub fn resolve(&mut self, path: &ProjectPath, side: MergeSide) {
        let Some(Divergence { base, .. }) = self.divergences.remove(path) else {
            return;
        };
        let before = self.project.files().clone();
        let (merged, _) = merge(
            path,
            self.project.collection_of(path),
            Versions {
                base: base.as_ref(),
                ours: before.contents(path),
                theirs: self.disk.files.contents(path),
            },
            side,
        );
        let mut after = before.clone();
        // A level's files are one record, so if one is not deleted after all, nor are the others.
        if merged.is_some() && !before.contains(path) {
            let owner = self.project.collection_of(path);
            let record_of = |path: &ProjectPath| {
                let stem = owner.map_or(path.stem(), |owner| owner.stem_of(path));
                path.folder().join(stem)
            };
            let is_twin = |other: &&ProjectPath| {
                record_of(other) == record_of(path) && !before.contains(other)
            };
            for twin in self.disk.files.paths().filter(is_twin) {
                after.put(twin, self.disk.files.get(twin).cloned());
            }
        }
        after.put(path, merged.map(File::Read));
        if after != before {
            let project = self.project.clone();
            self.commit_files(format!("Take {} from disk", path.name()), after);
            self.note_merge_errors(&project);
        }
    }

    /// Merges in what has changed on disk at or under `hints`. Returns the files that had changed.
    pub fn refresh(&mut self, hints: &[ProjectPath]) -> Vec<ProjectPath> {
        let old_disk = self.disk.files.clone();
        let mut changed = self.disk.rescan(hints);
        let mut files = self.project.files().clone();
        for path in &changed {
            self.merge_disk_change(path, &old_disk, &mut files);
        }
        let before = self.project.clone();
        let merged = before.with_files(files);
        self.show(merged.with_rescanned_assets(hints));
        if !self.project.is_same(&merged) {
            changed.extend(merged.changed_files(&self.project));
        }
        self.note_merge_errors(&before);
        changed
    }

    fn merge_disk_change(&mut self, path: &ProjectPath, old_disk: &Files, files: &mut Files) {
        let (ours, theirs) = (
            files.contents(path).cloned(),
            self.disk.files.contents(path),
        );
        let is_edited = files.get(path) != old_disk.get(path);
        let earlier = self.divergences.remove(path).filter(|_| is_edited);
        let mut divergence = earlier.unwrap_or_else(|| Divergence {
            base: old_disk.contents(path).cloned(),
            conflicts: Vec::new(),
        });
        // A file that is deleted under unsaved edits keeps them.
        if is_edited && theirs.is_none() && ours.is_some() {
            self.divergences.insert(
                path.clone(),
                Divergence {
                    conflicts: Vec::new(),
                    ..divergence
                },
            );
            return;
        }
        // Our text includes all that the disk had so far, so only what is new since is merged.
        let last_seen = old_disk.contents(path).or(divergence.base.as_ref());
        let with_change = |ours: Option<&Contents>, side| {
            merge(
                path,
                self.project.collection_of(path),
                Versions {
                    base: last_seen,
                    ours,
                    theirs,
                },
                side,
            )
        };
        let (merged, conflicts) = with_change(ours.as_ref(), MergeSide::Ours);
        self.history
            .rebase(path, ours.as_ref(), merged.as_ref(), |version| {
                with_change(version, MergeSide::Theirs).0
            });
        files.put(
            path,
            if merged.as_ref() == theirs {
                self.disk.files.get(path).cloned()
            } else {
                merged.map(File::Read)
            },
        );
        divergence.conflicts.extend(conflicts);
        if !divergence.conflicts.is_empty() {
            self.divergences.insert(path.clone(), divergence);
        }
    }
}
