//! Asks for the name under which a type is shared.

use egui::Ui;
use heck::ToUpperCamelCase;

use crate::context::{Dialog, EditorContext};
use crate::dialogs::{choice, field, validation_note};

pub(super) struct ShareTypeDialog {
    collection: String,
    definition: String,
    name: String,
    edit_error: Option<String>,
}

impl ShareTypeDialog {
    /// `field` has the type that is defined at `definition`.
    pub(super) fn new(collection: &str, definition: &str, field: &str) -> Self {
        Self {
            collection: collection.to_owned(),
            definition: definition.to_owned(),
            name: field.to_upper_camel_case(),
            edit_error: None,
        }
    }
}

impl Dialog for ShareTypeDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.heading("Share a type");
        if field(ui, "Name", &mut self.name, "such as Loot").changed() {
            self.edit_error = None;
        }
        let note = "Any field can then have it as its kind, and a change to it applies to them all. No record changes now.";
        validation_note(ui, self.edit_error.as_deref().map_or(Ok(note), Err));
        let name = self.name.trim();
        if choice(ui, !name.is_empty(), &["Share", "Cancel"])? == 0
            && !context.edit(&format!("Share {name}"), None, |edit| {
                edit.share_type(&self.collection, &self.definition, name)
            })
        {
            self.edit_error = Some(context.status.text.clone());
            return None;
        }
        Some(())
    }
}
