//! Takes a collection, or one level, to a file.

use egui::Ui;
use playbench_authoring::sheets::{FileExportError, export_collection, export_level};
use playbench_core::{Address, counted};

use super::file_field::{CONTENT, FileField};
use super::{WIDE, choice, validation_note};
use crate::context::{Dialog, EditorContext};
use crate::job::Job;

pub(crate) struct ExportDialog {
    collection: String,
    /// The level that is open, which a map or a picture is of.
    level: Option<Address>,
    file: FileField,
    job: Option<Job<Result<usize, FileExportError>>>,
    error: Option<FileExportError>,
}

impl ExportDialog {
    pub(crate) fn new(collection: String, level: Option<Address>, is_tiled: bool) -> Self {
        let map = level
            .as_ref()
            .filter(|_| is_tiled)
            .map(|level| format!("{}.tmx", level.id()));
        Self {
            file: FileField::new(map.unwrap_or_else(|| format!("{collection}.xlsx")), CONTENT),
            collection,
            level,
            job: None,
            error: None,
        }
    }
}

impl Dialog for ExportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let project = context.project();
        let extension = self
            .file
            .path(&project)
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let level = self
            .level
            .clone()
            .filter(|_| extension == "tmx" || extension == "png");
        ui.heading(format!(
            "Export {}",
            level.as_ref().map_or(&*self.collection, Address::id)
        ));
        self.file.show(ui, rfd::FileDialog::save_file);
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
            _ if self.job.is_some() => validation_note(ui, Ok("Exporting…")),
            _ if level.is_some() => {
                let words = "A .tmx is a Tiled map of this level, and a .png a picture of its tiles. It goes to";
                validation_note(ui, Ok(&format!("{words} {}", file.display())));
            }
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
        self.job = Some(Job::start(ui.ctx(), move || match level {
            Some(level) => export_level(&project, &level, &file, force).map(|()| 1),
            None => export_collection(&project, &collection, &file, force),
        }));
        self.error = None;
        None
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
