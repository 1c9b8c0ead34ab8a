//! Takes a collection to a file, and brings one back after showing what it changes.

use std::path::{Path, PathBuf};

use egui::{Align, Label, Layout, RichText, Ui};
use playbench_core::tooling::{FileExportError, Import, read_file};
use playbench_core::{Project, counted};
use playbench_player::window::Icon;
use playbench_player::window::theme::colors;
use playbench_player::window::widgets::labelled_button;

use super::{Dialog, LISTED, WIDE, bare_field, choice, list, row, verdict};
use crate::derived::Version;
use crate::desk::Desk;
use crate::job::Job;

const EXTENSIONS: [&str; 3] = ["xlsx", "csv", "json"];

/// A path that can be typed as well as browsed for, since some desktops have no dialog to offer.
#[derive(Default)]
struct FileField {
    text: String,
    browsing: Option<Job<Option<PathBuf>>>,
}

impl FileField {
    fn show(&mut self, ui: &mut Ui, browse: fn(rfd::FileDialog) -> Option<PathBuf>) {
        if let Some(Some(file)) = Job::finish(&mut self.browsing) {
            self.text = file.display().to_string();
        }
        row(ui, "File", |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if labelled_button(ui, Icon::FolderSearch, "Browse…").clicked() {
                    self.browsing = Some(Job::start(ui.ctx(), move || {
                        browse(rfd::FileDialog::new().add_filter("Sheets and JSON", &EXTENSIONS))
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
    fn path(&self, project: &Project) -> PathBuf {
        project
            .root()
            .parent()
            .unwrap_or(project.root())
            .join(self.text.trim().trim_matches('"'))
    }
}

pub(crate) struct ExportDialog {
    collection: String,
    file: FileField,
    job: Option<Job<Result<usize, FileExportError>>>,
    refusal: Option<FileExportError>,
}

impl ExportDialog {
    pub(crate) fn new(collection: String) -> Self {
        Self {
            file: FileField {
                text: format!("{collection}.xlsx"),
                browsing: None,
            },
            collection,
            job: None,
            refusal: None,
        }
    }
}

impl Dialog for ExportDialog {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<()> {
        ui.heading(format!("Export {}", self.collection));
        self.file.show(ui, rfd::FileDialog::save_file);
        let (project, collection) = (desk.project(), self.collection.clone());
        let file = self.file.path(&project);
        match Job::finish(&mut self.job) {
            Some(Ok(count)) => {
                desk.say(format!(
                    "Exported {} to {}",
                    counted(count, "record"),
                    file.display()
                ));
                return Some(());
            }
            Some(Err(reason)) => self.refusal = Some(reason),
            None => {}
        }
        let force = self.refusal == Some(FileExportError::HoldsWork(file.clone()));
        match &self.refusal {
            Some(FileExportError::Refused(reason)) => verdict(ui, Err(reason)),
            _ if force => verdict(
                ui,
                Err(
                    "That file may hold someone's work: it is no earlier export, or has been changed since. Choose another name to keep it.",
                ),
            ),
            _ => verdict(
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
        (self.job, self.refusal) = (
            Some(Job::start(ui.ctx(), move || {
                project.export(&collection, &file, force)
            })),
            None,
        );
        None
    }

    fn width(&self) -> f32 {
        WIDE
    }
}

pub(crate) struct ImportDialog {
    collection: String,
    file: FileField,
    /// The file, when it was last changed, and the project that the outcome is for.
    read: Option<(PathBuf, Option<std::time::SystemTime>, Version)>,
    job: Option<Job<Result<Import, Vec<String>>>>,
    outcome: Option<Result<Import, Vec<String>>>,
}

impl ImportDialog {
    pub(crate) fn new(collection: String, file: Option<&Path>) -> Self {
        let text = file.map_or_else(
            || format!("{collection}.xlsx"),
            |file| file.display().to_string(),
        );
        Self {
            collection,
            file: FileField {
                text,
                browsing: None,
            },
            read: None,
            job: None,
            outcome: None,
        }
    }

    /// Reads the file again whenever it has changed, as it does while its faults are mended in a spreadsheet.
    fn follow(&mut self, ui: &Ui, project: Project) {
        let file = self.file.path(&project);
        let wanted = Some((
            file.clone(),
            file.metadata().and_then(|file| file.modified()).ok(),
            Version(project.clone()),
        ));
        if self.read != wanted {
            let collection = self.collection.clone();
            let work = move || {
                let bytes = read_file(&file)
                    .map_err(|error| vec![format!("{} cannot be read: {error}", file.display())])?;
                project
                    .import(&collection, &file, &bytes.into(), &Default::default())
                    .map_err(|error| error.lines().collect())
            };
            (self.read, self.job, self.outcome) = (wanted, Some(Job::start(ui.ctx(), work)), None);
        }
        self.outcome = Job::finish(&mut self.job).or(self.outcome.take());
    }
}

impl Dialog for ImportDialog {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<()> {
        ui.heading(format!("Import into {}", self.collection));
        self.file.show(ui, rfd::FileDialog::pick_file);
        self.follow(ui, desk.project());
        match &self.outcome {
            _ if !self.file.path(desk.workspace.project()).is_file() => verdict(
                ui,
                Ok("No file is there. Type its path, browse for it, or drop it on the window."),
            ),
            None => verdict(ui, Ok("Reading…")),
            Some(Err(faults)) => list(ui, |ui| {
                faults.iter().for_each(|fault| verdict(ui, Err(fault)))
            }),
            Some(Ok(Import {
                records,
                changes,
                notes,
                ..
            })) => {
                verdict(
                    ui,
                    Ok(&format!(
                        "Its {} make {}. Nothing is deleted.",
                        counted(*records, "record"),
                        counted(changes.len(), "change")
                    )),
                );
                notes
                    .iter()
                    .for_each(|caution| drop(ui.colored_label(colors(ui).warning, caution)));
                let line = |change: &_| {
                    Label::new(RichText::new(ToString::to_string(change)).color(colors(ui).good))
                        .truncate()
                };
                let lines: Vec<Label> = changes.iter().take(LISTED).map(line).collect();
                list(ui, |ui| {
                    lines.into_iter().for_each(|line| drop(ui.add(line)))
                });
            }
        }
        let ready = self
            .outcome
            .as_ref()
            .and_then(|outcome| outcome.as_ref().ok())
            .filter(|import| !import.changes.is_empty());
        if let (0, Some(import)) = (choice(ui, ready.is_some(), &["Import", "Cancel"])?, ready)
            && desk.apply(import.transaction.clone(), None)
        {
            desk.say(format!(
                "Imported {}",
                counted(import.changes.len(), "change")
            ));
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
