//! The field in which a dialog asks for a sheet.

use std::path::PathBuf;

use egui::{Align, Layout, Ui};
use playbench_core::Project;
use playbench_ui::Icon;
use playbench_ui::widgets::labelled_button;

use super::{bare_field, row};
use crate::job::Job;

const EXTENSIONS: [&str; 3] = ["xlsx", "csv", "json"];

/// A path that can be typed as well as browsed for, since some desktops have no dialog to offer.
pub(super) struct FileField {
    text: String,
    browsing: Option<Job<Option<PathBuf>>>,
}

impl FileField {
    pub(super) fn new(text: String) -> Self {
        Self {
            text,
            browsing: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, browse: fn(rfd::FileDialog) -> Option<PathBuf>) {
        if let Some(Some(file)) = Job::finish(&mut self.browsing) {
            self.text = file.display().to_string();
        }
        row(ui, "File", |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if labelled_button(ui, Icon::FolderSearch, "Browse…").clicked() {
                    self.browsing = Some(Job::start(ui.ctx(), move || {
                        browse(
                            rfd::FileDialog::new()
                                .add_filter("Sheets and JSON", &EXTENSIONS)
                                .add_filter("Level files, or any other", &["*"]),
                        )
                    }));
                }
                bare_field(
                    ui,
                    "File",
                    &mut self.text,
                    "the path of an .xlsx, .csv or .json file",
                );
            })
        });
    }

    /// A path that is not a full one starts beside the project's folder, where no sheet is taken for content.
    pub(super) fn path(&self, project: &Project) -> PathBuf {
        project
            .root()
            .parent()
            .unwrap_or(project.root())
            .join(self.text.trim().trim_matches('"'))
    }
}
