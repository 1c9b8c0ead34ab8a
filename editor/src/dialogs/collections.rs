//! The dialogs about a collection of the project's own as a whole.

use egui::Ui;
use playbench_authoring::design::{CollectionKind, collection_name_error};
use playbench_authoring::{EditError, Transaction};

use super::{ChangePreview, WIDE, choice, field, row, validation_note};
use crate::context::{Dialog, EditorContext, Request};
use crate::tab::Tab;

/// Asks for the name of a new collection, or another name for `old`.
#[derive(Default)]
pub(crate) struct NameCollection {
    old: Option<String>,
    name: String,
    kind: CollectionKind,
    edit_error: Option<String>,
}

impl NameCollection {
    pub(crate) fn renaming(old: &str) -> Self {
        Self {
            old: Some(old.to_owned()),
            name: old.to_owned(),
            ..Self::default()
        }
    }
}

impl Dialog for NameCollection {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading(self.old.as_ref().map_or_else(
            || "New collection".to_owned(),
            |old| format!("Rename {old}"),
        ));
        let is_changed = field(ui, "Name", &mut self.name, "items, recipes, levels").changed();
        if is_changed {
            self.edit_error = None;
        }
        if self.old.is_none() {
            row(ui, "Each is", |ui| {
                ui.vertical(|ui| {
                    ui.radio_value(&mut self.kind, CollectionKind::Fields, "A set of fields");
                    ui.radio_value(
                        &mut self.kind,
                        CollectionKind::Grid,
                        "A grid of tiles, with fields",
                    );
                    ui.radio_value(
                        &mut self.kind,
                        CollectionKind::Level,
                        "A level, with tilesets, layers and entities",
                    );
                })
            });
        }
        let name = self.name.trim();
        let error = collection_name_error(context.workspace.project(), name);
        let hint = if self.old.is_some() {
            "References to it follow. Its files stay where they are."
        } else {
            "You give it its fields next, or paste rows from a spreadsheet."
        };
        let is_begun = !name.is_empty() && self.old.as_deref() != Some(name);
        validation_note(
            ui,
            self.edit_error
                .as_deref()
                .or(error.as_deref())
                .filter(|_| is_begun)
                .map_or(Ok(hint), Err),
        );
        if choice(
            ui,
            error.is_none(),
            &[
                if self.old.is_some() {
                    "Rename"
                } else {
                    "Create"
                },
                "Cancel",
            ],
        )? == 1
        {
            return Some(());
        }
        let is_made = match &self.old {
            Some(old) => context.edit(&format!("Rename {old} to {name}"), None, |edit| {
                edit.rename_collection(old, name)
            }),
            None => context.edit(&format!("New collection {name}"), None, |edit| {
                edit.create_collection(name, self.kind)
            }),
        };
        if !is_made {
            self.edit_error = Some(context.status.text.clone());
            return None;
        }
        context.requests.push(match &self.old {
            Some(old) => Request::RenamedCollection(old.clone(), name.to_owned()),
            None => Request::Pin(Tab::Type(name.to_owned())),
        });
        Some(())
    }
}

/// Shows an edit that takes something away, and asks whether to make it.
pub(crate) struct Confirm {
    name: String,
    /// What it does in a sentence, and record by record.
    outcome: Result<(String, ChangePreview), EditError>,
}

impl Confirm {
    /// `name` starts with the verb for its button. `build` says what it has done.
    pub(crate) fn of(
        context: &EditorContext,
        name: String,
        build: impl FnOnce(&mut Transaction) -> Result<String, EditError>,
    ) -> Self {
        let mut transaction = Transaction::new(context.workspace.project(), &name);
        Self {
            outcome: build(&mut transaction).map(|words| (words, ChangePreview::of(transaction))),
            name,
        }
    }
}

impl Dialog for Confirm {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading(format!("{}?", self.name));
        match &self.outcome {
            Ok((words, preview)) => {
                validation_note(ui, Ok(words));
                preview.show(ui);
            }
            Err(error) => validation_note(ui, Err(&error.to_string())),
        }
        let verb = self.name.split(' ').next().unwrap_or_default();
        if let (0, Ok((_, preview))) = (
            choice(ui, self.outcome.is_ok(), &[verb, "Cancel"])?,
            &self.outcome,
        ) {
            context.apply(preview.transaction.clone(), None);
        }
        Some(())
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
