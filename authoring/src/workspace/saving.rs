//! Saves a workspace. Under the project's lock every file is read again, so that what is written is
//! valid against all that it was made from, and not only against the files that it replaces.

use std::collections::HashSet;

use playbench_core::files::Files;
use playbench_core::project::Folder;
use playbench_core::save::{self, Lock, SaveError, Write};
use playbench_core::{Finding, Project, ProjectPath};

use super::Workspace;
use crate::edit::{EditError, Transaction};

/// How often a save begins again because the disk has changed.
const MAX_ATTEMPTS: usize = 20;

/// The part of a save that waits for the disk. Any thread can run it, while the workspace is edited further.
#[derive(Debug)]
pub struct PendingSave {
    disk: Folder,
    files: Files,
    schemas: Vec<ProjectPath>,
}

/// What came of a [`PendingSave`].
#[derive(Debug)]
pub struct SaveOutcome {
    recovery: Option<String>,
    result: Result<Attempt, SaveError>,
}

#[derive(Debug)]
enum Attempt {
    /// The disk now has these files.
    Written(Files),
    /// Nothing is written, since these paths have changed on disk.
    Outdated(Vec<ProjectPath>),
}

impl PendingSave {
    /// Writes every file, or none.
    pub fn run(mut self) -> SaveOutcome {
        let mut recovery = None;
        let attempt = || {
            let lock = Lock::acquire(&self.disk.root)?;
            recovery = save::recover_locked(&self.disk.root, &lock)?;
            let known = self.disk.files.clone();
            self.disk.rescan(&[ProjectPath::root()]);
            // JSON that is not about to be replaced may be an export or a recording under way.
            let mut changed = known.differences(&self.disk.files);
            changed.retain(|path| {
                !path.has_extension("json")
                    || self.schemas.contains(path)
                    || known.get(path) != self.files.get(path)
            });
            if !changed.is_empty() {
                return Ok(Attempt::Outdated(changed));
            }
            save::save(&self.disk.root, &lock, writes(&known, &self.files))?;
            Ok(Attempt::Written(self.files))
        };
        let result = attempt();
        SaveOutcome { recovery, result }
    }
}

impl Workspace {
    /// Writes every unsaved file, or none. Returns their paths.
    ///
    /// Changes on disk are merged in first. After a failure the edits are still here.
    pub fn save(&mut self) -> Result<Vec<ProjectPath>, SaveError> {
        while let Some(pending) = self.begin_save()? {
            if let Some(paths) = self.finish_save(pending.run())? {
                return Ok(paths);
            }
        }
        Ok(Vec::new())
    }

    /// The first step of [`Self::save`]. There is no other if nothing is unsaved.
    /// [`Self::refresh`] must not be called until [`Self::finish_save`] has been.
    pub fn begin_save(&mut self) -> Result<Option<PendingSave>, SaveError> {
        // The disk may have been put right since.
        if self.conflicts().next().is_some()
            || !self.merge_errors.is_empty()
            || self.project.newer_format().is_some()
        {
            self.refresh(&[ProjectPath::root()]);
        }
        let unsaved = self.unsaved();
        if unsaved.is_empty() {
            return Ok(None);
        }
        if let Some((path, _)) = self.conflicts().next() {
            return Err(SaveError::Conflict(path.clone()));
        }
        let merge_errors = std::mem::take(&mut self.merge_errors);
        let merge_errors: HashSet<_> = merge_errors.iter().map(Finding::identity).collect();
        let mut findings = self.project.findings().iter();
        if let Some(error) = findings.find(|finding| merge_errors.contains(&finding.identity())) {
            return Err(SaveError::InvalidMerge(error.to_string()));
        }
        // Unsaved text in the manifest may claim any format. It is the one on disk that counts.
        if let Some(newer) = self
            .project
            .newer_format()
            .filter(|newer| !unsaved.contains(&newer.file))
        {
            return Err(SaveError::NewerFormat(newer.to_string()));
        }
        self.history.end_gesture();
        Ok(Some(PendingSave {
            disk: self.disk.clone(),
            files: self.project.files().clone(),
            schemas: self.project.layout_files().cloned().collect(),
        }))
    }

    /// The last step of [`Self::save`]. Returns the paths that were written, or nothing if changes
    /// on disk have been merged in instead, and the save must begin again.
    pub fn finish_save(
        &mut self,
        outcome: SaveOutcome,
    ) -> Result<Option<Vec<ProjectPath>>, SaveError> {
        self.recovery = outcome.recovery.or(self.recovery.take());
        let attempts = std::mem::take(&mut self.save_attempts) + 1;
        match outcome.result? {
            Attempt::Written(files) => {
                let paths = self.disk.files.differences(&files);
                self.disk.files = files;
                self.divergences.clear();
                Ok(Some(paths))
            }
            Attempt::Outdated(mut paths) if attempts == MAX_ATTEMPTS => {
                Err(SaveError::ChangedOnDisk(paths.swap_remove(0)))
            }
            Attempt::Outdated(paths) => {
                self.refresh(&paths);
                self.save_attempts = attempts;
                Ok(None)
            }
        }
    }

    /// Makes an edit and writes it, as if no other writer ran meanwhile.
    ///
    /// The first try holds no lock, so a long edit keeps nobody waiting. If the project has changed by
    /// the time that it has the lock, the edit is made anew, or refused anew, without letting go.
    pub fn edit_and_save<T>(
        mut self,
        edit: impl Fn(&mut Transaction) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let attempt = |project: &Project| {
            let mut transaction = Transaction::new(project, "");
            edit(&mut transaction).map(|outcome| (outcome, transaction))
        };
        let refused = |error: SaveError| EditError::from(Finding::escape(&error.to_string()));
        let read = self.project.clone();
        let mut edited = attempt(&read);
        let lock = self.wait_for_lock().map_err(refused)?;
        let mut changed = self.catch_up(&lock).map_err(refused)?;
        changed = changed.or_else(|| first_change(&read, &self.project));
        for _ in 0..MAX_ATTEMPTS {
            if changed.is_some() {
                edited = attempt(&self.project);
                changed = self.catch_up(&lock).map_err(refused)?;
            }
        }
        if let Some(path) = changed {
            return Err(refused(SaveError::ChangedOnDisk(path)));
        }
        let (outcome, Transaction { before, after, .. }) = edited?;
        let writes = writes(before.files(), after.files());
        save::save(&self.disk.root, &lock, writes).map_err(refused)?;
        Ok(outcome)
    }

    /// Waits for as long as other writers make progress, however many are ahead.
    fn wait_for_lock(&mut self) -> Result<Lock, SaveError> {
        loop {
            let before = self.project.clone();
            match Lock::acquire(&self.disk.root) {
                Err(SaveError::Locked) => self.refresh(&[ProjectPath::root()]),
                other => return other,
            };
            first_change(&before, &self.project).ok_or(SaveError::Locked)?;
        }
    }

    /// Merges in all that has changed on disk. Returns a file that has, of those that the project reads.
    fn catch_up(&mut self, lock: &Lock) -> Result<Option<ProjectPath>, SaveError> {
        if let Some(report) = save::recover_locked(&self.disk.root, lock)? {
            self.recovery = Some(report);
        }
        let before = self.project.clone();
        self.refresh(&[ProjectPath::root()]);
        Ok(first_change(&before, &self.project))
    }

    /// Notes the errors that a merge has given: those that neither the project `before` it nor the disk has.
    pub(super) fn note_merge_errors(&mut self, before: &Project) {
        if self.project.is_same(before) {
            return;
        }
        let new = Finding::new_errors(self.project.findings(), before.findings());
        if !new.is_empty() {
            let saved = self.saved_project();
            let errors = Finding::new_errors(new, saved.findings());
            self.merge_errors.extend(errors.into_iter().cloned());
        }
    }
}

fn writes(old: &Files, new: &Files) -> Vec<Write> {
    let write = |path: ProjectPath| Write {
        old: old.contents(&path).cloned(),
        new: new.contents(&path).cloned(),
        path,
    };
    old.differences(new).into_iter().map(write).collect()
}

/// The first file that differs, but for JSON that is no schema, such as an export or a recording under way.
fn first_change(old: &Project, new: &Project) -> Option<ProjectPath> {
    let is_read = |path: &ProjectPath| {
        let mut schemas = old.layout_files().chain(new.layout_files());
        !path.has_extension("json") || schemas.any(|schema| schema == path)
    };
    let changed = old.files().differences(new.files());
    changed.into_iter().find(is_read)
}
