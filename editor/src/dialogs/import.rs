//! Brings a file into a collection, or makes one of it, after showing what it changes and asking what only a person can say.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Label, Ui};
use heck::ToSnakeCase;
use playbench_authoring::comparison::Difference;
use playbench_authoring::design::is_blank_collection;
use playbench_authoring::sheets::{ImportConflict, ImportError, ImportOptions, ImportPlan, Prefer};
use playbench_authoring::tiled::is_map;
use playbench_core::text::Encoding;
use playbench_core::{Project, counted};

use super::file_field::{CONTENT, FileField};
use super::import_preview::{Destination, ImportPreview, shortened};
use super::{MAX_LISTED, WIDE, choice, difference_line, field, list, row, validation_note};
use crate::cache::{ChangeTracker, ProjectVersion};
use crate::context::{Dialog, EditorContext, Request};
use crate::job::Job;
use crate::tab::Tab;
use crate::widgets::{combo_box, prose};

/// The name under which pasted cells are read, which says that tabs part them.
const CLIPBOARD: &str = "clipboard.tsv";

pub(crate) struct ImportDialog {
    /// The collection that it was opened for.
    collection: Option<String>,
    makes_new: bool,
    new_name: String,
    /// Their names, with commas between.
    id_columns: String,
    file: FileField,
    /// Cells from the clipboard, which are read in place of a file.
    pasted: Option<String>,
    options: ImportOptions,
    path_tracker: ChangeTracker<PathBuf>,
    /// When the file was last modified, and the project.
    contents_tracker: ChangeTracker<(Option<SystemTime>, ProjectVersion)>,
    options_tracker: ChangeTracker<(Destination, ImportOptions)>,
    job: Option<Job<ImportPreview>>,
    /// It stays on show while the next is computed.
    outcome: Option<ImportPreview>,
}

impl ImportDialog {
    pub(crate) fn new(collection: Option<String>, file: Option<&Path>) -> Self {
        let text = file.map_or_else(
            || String::from_iter(collection.as_ref().map(|name| format!("{name}.xlsx"))),
            |file| file.display().to_string(),
        );
        Self {
            makes_new: collection.is_none(),
            collection,
            new_name: String::new(),
            id_columns: String::new(),
            file: FileField::new(text, CONTENT),
            pasted: None,
            options: ImportOptions::default(),
            path_tracker: ChangeTracker::default(),
            contents_tracker: ChangeTracker::default(),
            options_tracker: ChangeTracker::default(),
            job: None,
            outcome: None,
        }
    }

    /// For rows that are pasted with their header.
    pub(crate) fn pasted(collection: Option<String>, text: String) -> Self {
        Self {
            pasted: Some(text),
            ..Self::new(collection, Some(Path::new(CLIPBOARD)))
        }
    }

    /// Opens the dialog for what is pasted while the view is in front and nothing has the keyboard.
    pub(crate) fn take_paste(ui: &Ui, context: &mut EditorContext, collection: Option<&str>) {
        let is_free =
            ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        for event in ui.input(|input| input.events.clone()) {
            if let egui::Event::Paste(text) = event
                && is_free
                && (context.is_in_front || collection.is_none())
            {
                context.open_dialog(Self::pasted(collection.map(str::to_owned), text));
            }
        }
    }

    /// Asks where the records go. A new collection is named for its file, unless a name is typed.
    fn destination(&mut self, ui: &mut Ui, project: &Project) -> Destination {
        if let Some(collection) = self.outcome.as_ref().and_then(|outcome| outcome.levels_of) {
            row(ui, "Into", |ui| ui.label(collection));
            return Destination::Existing(collection.to_owned());
        }
        if let Some(name) = self
            .collection
            .clone()
            .filter(|name| is_blank_collection(project, name))
        {
            let id_columns = self.id_columns(ui);
            return Destination::New { name, id_columns };
        }
        if let Some(collection) = &self.collection {
            row(ui, "Into", |ui| {
                ui.radio_value(&mut self.makes_new, false, collection);
                ui.radio_value(&mut self.makes_new, true, "A new collection");
            });
            if !self.makes_new {
                return Destination::Existing(collection.clone());
            }
        }
        let file = self.file.path(project);
        let stem = file
            .file_stem()
            .filter(|_| file.is_file())
            .unwrap_or_default();
        let stem = stem.to_string_lossy().to_snake_case();
        field(
            ui,
            "Name",
            &mut self.new_name,
            if stem.is_empty() {
                "such as items"
            } else {
                &stem
            },
        );
        Destination::New {
            name: match self.new_name.trim() {
                "" => stem,
                name => name.to_owned(),
            },
            id_columns: if is_map(&file) {
                Vec::new()
            } else {
                self.id_columns(ui)
            },
        }
    }

    fn id_columns(&mut self, ui: &mut Ui) -> Vec<String> {
        field(
            ui,
            "Id columns",
            &mut self.id_columns,
            "the column that names each row; usually the first",
        );
        let columns = self.id_columns.split(',').map(str::trim);
        columns
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// Reads the file again whenever it has changed, as it does while its errors are fixed in a spreadsheet.
    fn update(&mut self, ui: &Ui, context: &EditorContext, destination: Destination) {
        let project = context.project();
        let file = self.file.path(&project);
        let modified = file.metadata().and_then(|file| file.modified()).ok();
        let version = ProjectVersion::from(&project);
        let path_has_changed = self.path_tracker.has_changed(file.clone());
        let contents_have_changed = self.contents_tracker.has_changed((modified, version));
        if path_has_changed {
            self.options = ImportOptions::default();
            self.outcome = None;
        } else if contents_have_changed {
            // A choice was between two values, and either may be another now.
            self.options = ImportOptions {
                encoding: self.options.encoding,
                ..ImportOptions::default()
            };
        }
        let options_have_changed = self
            .options_tracker
            .has_changed((destination.clone(), self.options.clone()));
        if path_has_changed || contents_have_changed || options_have_changed {
            let options = self.options.clone();
            let (pasted, read_levels) = (self.pasted.clone(), context.plugins.read_levels.clone());
            let work = move || {
                ImportPreview::of(
                    &project,
                    &destination,
                    (&file, pasted),
                    &options,
                    &read_levels,
                )
            };
            self.job = Some(Job::start(ui.ctx(), work));
        }
        if let Some(outcome) = Job::finish(&mut self.job) {
            self.outcome = Some(outcome);
        }
    }
}

fn encodings(ui: &mut Ui, chosen: &mut Option<Encoding>, declared: Encoding, preview: &[String]) {
    let current = chosen.unwrap_or(declared);
    row(ui, "Encoding", |ui| {
        let entries = |ui: &mut Ui| {
            for (encoding, languages) in Encoding::COMMON {
                if ui
                    .selectable_label(encoding == current, format!("{languages} ({encoding})"))
                    .clicked()
                {
                    *chosen = Some(encoding);
                }
            }
        };
        let menu = combo_box("encoding", current.to_string())
            .width(200.0)
            .height(420.0);
        menu.show_ui(ui, entries)
            .response
            .accessible_name("Encoding");
    });
    row(ui, "Reads as", |ui| {
        ui.vertical(|ui| {
            for line in preview {
                ui.add(Label::new(line).truncate());
            }
        })
    });
}

fn conflicts(ui: &mut Ui, options: &mut ImportOptions, conflicts: &[ImportConflict]) {
    ui.label("These were changed both in the file and in the project. Choose which to keep.");
    let rows = |ui: &mut Ui| {
        ui.weak("Where");
        for (side, heading) in [
            (Prefer::File, "All from the file"),
            (Prefer::Project, "All from the project"),
        ] {
            if ui.button(heading).clicked() {
                options.choices.clear();
                options.prefer = Some(side);
            }
        }
        ui.end_row();
        for conflict in conflicts.iter().take(MAX_LISTED) {
            ui.label(&conflict.place);
            let chosen = options
                .choices
                .get(&conflict.address)
                .copied()
                .or(options.prefer);
            for (side, text) in [
                (Prefer::File, Some(&conflict.in_file)),
                (Prefer::Project, conflict.in_project.as_ref()),
            ] {
                let text = match text {
                    None => "(record deleted)".to_owned(),
                    Some(text) if text.is_empty() => "(empty)".to_owned(),
                    Some(text) => shortened(text),
                };
                if ui.radio(chosen == Some(side), text).clicked() {
                    options.choices.insert(conflict.address.clone(), side);
                }
            }
            ui.end_row();
        }
    };
    ui.push_id("conflicts", |ui| {
        list(ui, |ui| {
            let grid = egui::Grid::new("conflicts")
                .striped(true)
                .spacing([16.0, 6.0]);
            grid.min_col_width(150.0)
                .max_col_width(ui.available_width() * 0.32)
                .show(ui, rows);
        });
    });
    ui.separator();
}

fn changes(ui: &mut Ui, import: &ImportPlan) {
    let summary = format!(
        "{} from {}. No record is deleted.",
        counted(import.changes.len(), "change"),
        counted(import.records, "record")
    );
    validation_note(ui, Ok(&summary));
    list(ui, |ui| {
        for change in import.changes.iter().take(MAX_LISTED) {
            let change = Difference::of_change(
                import.transaction.before(),
                import.transaction.project(),
                change.clone(),
            );
            ui.add(
                Label::new(difference_line(
                    ui,
                    &change.owner,
                    &change.part,
                    &change.words,
                ))
                .truncate(),
            );
        }
    });
    for note in &import.notes {
        ui.label(prose(
            &format!("Note: {note}"),
            13.0,
            ui.visuals().weak_text_color(),
        ));
    }
}

impl Dialog for ImportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let verb = if self.pasted.is_some() {
            "Paste"
        } else {
            "Import"
        };
        let levels_of = self.outcome.as_ref().and_then(|outcome| outcome.levels_of);
        ui.heading(
            match levels_of.or(self.collection.as_deref().filter(|_| !self.makes_new)) {
                Some(collection) => format!("{verb} into {collection}"),
                None => format!("{verb} as a new collection"),
            },
        );
        if self.pasted.is_none() {
            self.file.show(ui, rfd::FileDialog::pick_file);
        }
        let project = context.project();
        let destination = self.destination(ui, &project);
        self.update(ui, context, destination.clone());
        // The widgets below may change the options, and the outcome is then out of date.
        let previewed_options = self.options.clone();
        match &self.outcome {
            _ if self.pasted.is_none() && !self.file.path(&project).is_file() => validation_note(
                ui,
                Ok("No file is there. Type its path, browse for it, or drop it on the window."),
            ),
            _ if matches!(&destination, Destination::New { name, .. } if name.is_empty()) => {
                validation_note(ui, Ok("Give the collection a name."));
            }
            None => validation_note(ui, Ok("Reading…")),
            Some(outcome) => {
                if !outcome.preview.is_empty() {
                    encodings(
                        ui,
                        &mut self.options.encoding,
                        project.encoding(),
                        &outcome.preview,
                    );
                }
                if !outcome.conflicts.is_empty() {
                    conflicts(ui, &mut self.options, &outcome.conflicts);
                }
                match &outcome.import {
                    Ok(import) => changes(ui, import),
                    Err(ImportError::Conflicts(left)) => validation_note(
                        ui,
                        Ok(&format!("{} left to make.", counted(left.len(), "choice"))),
                    ),
                    Err(ImportError::Malformed(malformed)) if !outcome.preview.is_empty() => {
                        validation_note(
                            ui,
                            Err(&format!(
                                "It is not read: {malformed}. Choose the encoding in which it reads rightly."
                            )),
                        );
                    }
                    Err(error) => list(ui, |ui| {
                        for line in error.lines() {
                            validation_note(ui, Err(&line));
                        }
                    }),
                }
            }
        }
        let is_current = self.job.is_none() && self.options == previewed_options;
        let ready = (self.outcome.as_ref())
            .and_then(|outcome| outcome.import.as_ref().ok())
            .filter(|import| is_current && !import.changes.is_empty());
        if let (0, Some(import)) = (choice(ui, ready.is_some(), &[verb, "Cancel"])?, ready)
            && context.apply(import.transaction.clone(), None)
        {
            context.show_status(format!(
                "Imported {}",
                counted(import.changes.len(), "change")
            ));
            let level = import
                .changes
                .last()
                .filter(|_| is_map(&self.file.path(&project)));
            match destination {
                _ if let Some(change) = level => context.pin_record(change.address().record()),
                Destination::New { name, .. } => {
                    context.requests.push(Request::Pin(Tab::Table(name)));
                }
                Destination::Existing(name) if levels_of.is_some() => {
                    context.requests.push(Request::Pin(Tab::Table(name)));
                }
                Destination::Existing(_) => {}
            }
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
