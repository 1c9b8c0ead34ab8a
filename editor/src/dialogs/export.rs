//! Takes a collection to a file.

use egui::Ui;
use playbench_authoring::sheets::FileExportError;
use playbench_core::counted;

use super::file_field::FileField;
use super::{WIDE, choice, validation_note};
use crate::context::{Dialog, EditorContext};
use crate::job::Job;

pub(crate) struct ExportDialog {
    collection: String,
    file: FileField,
    job: Option<Job<Result<usize, FileExportError>>>,
    error: Option<FileExportError>,
}

impl ExportDialog {
    pub(crate) fn new(collection: String) -> Self {
        Self {
            file: FileField::new(format!("{collection}.xlsx")),
            collection,
            job: None,
            error: None,
        }
    }
}

impl Dialog for ExportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading(format!("Export {}", self.collection));
        self.file.show(ui, rfd::FileDialog::save_file);
        let project = context.project();
        let collection = self.collection.clone();
        let file = self.file.path(&project);
        match Job::finish(&mut self.job) {
            Some(Ok(count)) => {
                context.show_status(format!(
                    "Exported {} to {}",
                    counted(count, "record"),
                    file.display()
                ));
                return Some(());
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        let force = self.error == Some(FileExportError::WouldOverwrite(file.clone()));
        match &self.error {
            Some(FileExportError::Refused(error)) => validation_note(ui, Err(error)),
            _ if force => validation_note(
                ui,
                Err(
                    "That file may hold someone's work: it is no earlier export, or has been changed since. Choose another name to keep it.",
                ),
            ),
            _ => validation_note(
                ui,
                Ok(&format!(
                    "All records, with your unsaved edits, go to {}",
                    file.display()
                )),
            ),
        }
        // Enter presses the first button, and must not replace anything.
        let buttons: &[&str] = if force {
            &["Export", "Replace it", "Cancel"]
        } else {
            &["Export", "Cancel"]
        };
        if buttons[choice(ui, self.job.is_none() && !force, buttons)?] == "Cancel" {
            return Some(());
        }
        self.job = Some(Job::start(ui.ctx(), move || {
            playbench_authoring::sheets::export_collection(&project, &collection, &file, force)
        }));
        self.error = None;
        None
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
