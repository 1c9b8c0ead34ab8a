//! Saves on another thread, since the disk may be slow and another program may hold the project's lock.

use playbench_authoring::{SaveOutcome, Workspace};
use playbench_core::counted;
use playbench_core::save::SaveError;

use super::{EditorContext, Exit, Request};
use crate::job::Job;

/// The save that is under way, and what follows it.
#[derive(Default)]
pub(super) struct Saving {
    job: Option<Job<SaveOutcome>>,
    /// Whether another save has been asked for meanwhile.
    is_wanted_again: bool,
    /// Where to go once all is saved.
    exit: Option<Exit>,
}

impl EditorContext {
    pub(crate) fn is_saving(&self) -> bool {
        self.saving.job.is_some()
    }

    /// Starts to save. With an `exit`, the project is left once that has succeeded.
    pub(crate) fn save(&mut self, exit: Option<Exit>) {
        self.saving.exit = exit.or(self.saving.exit);
        if self.is_saving() {
            self.saving.is_wanted_again = true;
            return;
        }
        match self.with_workspace(Workspace::begin_save) {
            Ok(Some(pending)) => {
                self.saving.job = Some(Job::start(&self.egui, move || pending.run()));
            }
            Ok(None) => self.end_save(Ok(0)),
            Err(error) => self.end_save(Err(error)),
        }
    }

    pub(super) fn poll_save(&mut self) {
        let Some(outcome) = Job::finish(&mut self.saving.job) else {
            return;
        };
        let result = self.change_workspace(|workspace| workspace.finish_save(outcome));
        let is_wanted_again =
            std::mem::take(&mut self.saving.is_wanted_again) || self.saving.exit.is_some();
        self.report_recovery();
        match result {
            Ok(Some(saved)) if !is_wanted_again || self.unsaved.is_empty() => {
                self.end_save(Ok(saved.len()));
            }
            Ok(_) => self.save(None),
            Err(error) => self.end_save(Err(error)),
        }
    }

    /// Says how many files were saved, or why none was.
    fn end_save(&mut self, result: Result<usize, SaveError>) {
        let exit = self.saving.exit.take().filter(|_| result.is_ok());
        self.requests.extend(exit.map(Request::Leave));
        match result {
            Ok(0) => self.show_status("Nothing to save".to_owned()),
            Ok(files) => self.show_status(format!("Saved {}", counted(files, "file"))),
            // A conflict has a dialog of its own.
            Err(error @ SaveError::Conflict(_)) => self.show_error(format!("Not saved: {error}")),
            Err(error) => self.requests.push(Request::ReportFailedSave(error)),
        }
    }
}
