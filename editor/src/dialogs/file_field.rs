//! The field in which a dialog asks for a file.

use std::path::PathBuf;

use egui::{Align, Layout, Ui};
use playbench_core::{Project, ProjectPath};
use playbench_ui::Icon;
use playbench_ui::widgets::labelled_button;

use super::{bare_field, row};
use crate::job::Job;

/// What is asked for: its name, its usual extensions, and the hint in an empty field.
pub(super) type FileKind = (&'static str, &'static [&'static str], &'static str);

pub(super) const CONTENT: FileKind = (
    "Sheets, JSON and Tiled maps",
    &["xlsx", "csv", "json", "tmx"],
    "the path of an .xlsx, .csv, .json or .tmx file",
);
pub(super) const PICTURES: FileKind = ("Pictures", &["png"], "the path of a .png file");
pub(super) const FOLDER: FileKind = ("Folders", &[], "the path of a folder");

/// A path that can be typed as well as browsed for, since some desktops have no dialog to offer.
pub(super) struct FileField {
    text: String,
    kind: FileKind,
    browsing: Option<Job<Option<PathBuf>>>,
}

impl FileField {
    pub(super) fn new(text: String, kind: FileKind) -> Self {
        Self {
            text,
            kind,
            browsing: None,
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, browse: fn(rfd::FileDialog) -> Option<PathBuf>) {
        if let Some(Some(file)) = Job::finish(&mut self.browsing) {
            self.text = file.display().to_string();
        }
        let (name, extensions, hint) = self.kind;
        let label = if extensions.is_empty() {
            "Folder"
        } else {
            "File"
        };
        row(ui, label, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if labelled_button(ui, Icon::FolderSearch, "Browse…").clicked() {
                    self.browsing = Some(Job::start(ui.ctx(), move || {
                        browse(
                            rfd::FileDialog::new()
                                .add_filter(name, extensions)
                                .add_filter("Any file", &["*"]),
                        )
                    }));
                }
                bare_field(ui, label, &mut self.text, hint);
            })
        });
    }

    /// Like [`Self::path`], unless the text names a file of the project.
    pub(super) fn path_in_or_beside(&self, project: &Project) -> PathBuf {
        let own = ProjectPath::new(self.text.trim())
            .ok()
            .filter(|own| project.files().contains(own));
        own.map_or_else(|| self.path(project), |own| own.under(project.root()))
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
