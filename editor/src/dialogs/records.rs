//! The dialogs about one record: its id, its deletion, and a picture for it.

use egui::Ui;
use playbench_authoring::search::unlinked_mentions;
use playbench_authoring::sheets::Table;
use playbench_authoring::{file_for_new, new_id_error, rename_error};
use playbench_core::project::{ID_SEPARATOR, IdSource, Usage};
use playbench_core::schema::{Form, Role, ShapeId};
use playbench_core::wording::listed;
use playbench_core::{Address, Project, ProjectPath, counted};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::{LIST_HEIGHT, choice, field, list, row, validation_note};
use crate::context::{Dialog, EditorContext, Request};
use crate::form::KeyControls;
use crate::new_ids::{id_for_copy, id_shape, lone_record, suggested_id};
use crate::tab::Tab;
use crate::used_by;
use crate::widgets::combo_box;

/// It has room for a variant in a variant.
const ID_DIALOG_WIDTH: f32 = 480.0;

/// The field for an id, under the controls that build one if it is a variant or a record.
/// Returns whether it has changed.
fn id_field(
    ui: &mut Ui,
    label: &str,
    project: &Project,
    collection: &str,
    id: &mut String,
) -> bool {
    let Ok(own) = project.collection(collection) else {
        return false;
    };
    let (schema, old) = (&own.schema, id.clone());
    let is_built = |shape: &ShapeId| match (&schema[*shape].form, schema[*shape].role()) {
        (Form::Enum(_) | Form::Tuple(_) | Form::Struct { .. }, _) => true,
        (_, role) => matches!(role, Role::Reference(target) if target != collection),
    };
    if let Some(shape) = id_shape(own).filter(is_built) {
        let typed = schema.key_value(shape, id.trim());
        let start = typed.unwrap_or_else(|_| project.initial_value(schema, shape));
        let (controls, mut key) = (KeyControls { project, schema }, start.clone());
        row(ui, "Choose", |ui| {
            ui.horizontal_wrapped(|ui| controls.show(ui, "Choose the id", shape, &mut key));
        });
        if key != start {
            *id = schema.key_name(shape, &key);
        }
    }
    let example = project.records(collection).next();
    let hint = match (&own.ids, example) {
        (IdSource::Fields(names), _) if names.len() > 1 => names.join(ID_SEPARATOR),
        (IdSource::Field, _) | (_, None) => "a short name, such as big_desk".to_owned(),
        (_, Some(example)) => format!("such as {}", example.id()),
    };
    field(ui, label, id, &hint);
    *id != old
}

/// Why `id` is no key of the collection's map, if it is none.
fn key_error(project: &Project, collection: &str, id: &str) -> Option<String> {
    let schema = &project.collection(collection).ok()?.schema;
    match schema.key_value(schema.key, id) {
        Ok(key) => {
            let plain = schema.key_name(schema.key, &key);
            (plain != id).then(|| format!("write it as `{plain}`"))
        }
        Err(error) => Some(error.to_string()),
    }
}

/// Asks for the id of a new record, which may be a copy of `original`.
pub(crate) struct NewRecord {
    collection: String,
    id: String,
    original: Option<Address>,
    edit_error: Option<String>,
}

impl NewRecord {
    pub(crate) fn of(project: &Project, collection: String) -> Self {
        let own = project.collection(&collection).ok();
        Self {
            id: own
                .and_then(|own| suggested_id(project, own))
                .unwrap_or_default(),
            collection,
            original: None,
            edit_error: None,
        }
    }

    pub(crate) fn copy_of(project: &Project, original: Address) -> Self {
        let id = (project.record(&original))
            .and_then(|record| id_for_copy(project, record))
            .unwrap_or_default();
        Self {
            collection: original.collection().to_owned(),
            id,
            original: Some(original),
            edit_error: None,
        }
    }
}

impl Dialog for NewRecord {
    fn width(&self) -> f32 {
        ID_DIALOG_WIDTH
    }

    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let project = context.project();
        let Self {
            collection,
            id,
            original,
            edit_error,
        } = self;
        ui.heading(original.as_ref().map_or_else(
            || "New record".to_owned(),
            |original| format!("Duplicate {}", original.id()),
        ));
        if original.is_none() {
            let chosen = collection.clone();
            let choices = |ui: &mut Ui| {
                for choice in project.collections() {
                    if lone_record(&project, &choice.name).is_none()
                        && ui
                            .selectable_value(collection, choice.name.clone(), &choice.name)
                            .changed()
                        && let Some(suggested) = suggested_id(&project, choice)
                    {
                        *id = suggested;
                    }
                }
            };
            row(ui, "In", |ui| {
                combo_box("collection", chosen)
                    .show_ui(ui, choices)
                    .response
                    .accessible_name("In")
            });
        }
        let is_changed = id_field(ui, "Id", &project, collection, id);
        if is_changed {
            *edit_error = None;
        }
        let address = Address::new(&*collection, id.trim());
        let error = new_id_error(&project, collection, address.id())
            .or_else(|| key_error(&project, collection, address.id()));
        match (
            edit_error.as_ref().or(error.as_ref()),
            file_for_new(&project, collection, address.id()),
        ) {
            _ if id.is_empty() => validation_note(ui, Ok("Other content will know it by this id.")),
            (Some(error), _) => validation_note(ui, Err(error)),
            (None, Ok(file)) if original.is_none() => {
                validation_note(ui, Ok(&format!("It goes in {file}")));
            }
            (None, _) => validation_note(ui, Ok("")),
        }
        if choice(ui, error.is_none(), &["Create", "Cancel"])? == 1 {
            return Some(());
        }
        let is_made = match original {
            Some(original) => context.edit(&format!("Duplicate {}", original.id()), None, |edit| {
                edit.duplicate(original, address.id())
            }),
            None => context.edit(&format!("New {}", address.id()), None, |edit| {
                edit.create(&address)
            }),
        };
        if !is_made {
            *edit_error = Some(context.status.text.clone());
            return None;
        }
        context.requests.push(Request::Pin(Tab::Record(address)));
        Some(())
    }
}

pub(crate) struct Rename {
    address: Address,
    uses: Vec<Usage>,
    /// The addresses of values that spell its id, and are no references.
    mentions: Vec<String>,
    id: String,
    error: Option<String>,
}

impl Rename {
    pub(crate) fn of(project: &Project, address: Address) -> Self {
        Self {
            uses: project.uses_of(&address),
            mentions: unlinked_mentions(project, &address)
                .iter()
                .map(Address::to_string)
                .collect(),
            id: address.id().to_owned(),
            address,
            error: None,
        }
    }
}

impl Dialog for Rename {
    fn width(&self) -> f32 {
        ID_DIALOG_WIDTH
    }

    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let old = self.address.id();
        ui.heading(format!("Rename {old}"));
        let (project, collection) = (context.project(), self.address.collection());
        let is_changed = id_field(ui, "New id", &project, collection, &mut self.id);
        let id = self.id.trim();
        let is_new = self.id.trim() != old;
        if is_changed {
            self.error = rename_error(&project, &self.address, id)
                .or_else(|| key_error(&project, collection, id))
                .filter(|_| is_new);
        }
        let uses = if self.uses.is_empty() {
            "Nothing refers to it.".to_owned()
        } else {
            format!("{} will follow:", counted(self.uses.len(), "use"))
        };
        validation_note(ui, self.error.as_deref().map_or(Ok(&uses), Err));
        if !self.mentions.is_empty() {
            let places = listed(self.mentions.iter().map(String::as_str).collect());
            let words =
                format!("The old id will stay in {places}, which no schema makes a reference.");
            ui.colored_label(colors(ui).warning, words);
        }
        if used_by::list(ui, context, &self.address, &self.uses, LIST_HEIGHT)
            || choice(ui, is_new && self.error.is_none(), &["Rename", "Cancel"])? == 1
        {
            return Some(());
        }
        let is_made = context.edit(&format!("Rename {old} to {id}"), None, |edit| {
            edit.rename(&self.address, id)
        });
        if !is_made {
            self.error = Some(context.status.text.clone());
            return None;
        }
        context.requests.push(Request::Renamed(
            self.address.clone(),
            Address::new(self.address.collection(), id),
        ));
        Some(())
    }
}

pub(crate) struct Delete {
    address: Address,
    uses: Vec<Usage>,
}

impl Delete {
    pub(crate) fn of(project: &Project, address: Address) -> Self {
        let mut uses = project.uses_of(&address);
        uses.retain(|used| {
            used.address
                .as_ref()
                .is_none_or(|user| !user.is_within(&address))
        });
        Self { address, uses }
    }
}

impl Dialog for Delete {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        let Self { address, uses } = self;
        ui.heading(format!("Delete {}?", address.id()));
        if !uses.is_empty() {
            ui.colored_label(
                colors(ui).warning,
                format!("That leaves {} to mend:", counted(uses.len(), "use")),
            );
        }
        if used_by::list(ui, context, address, uses, LIST_HEIGHT) {
            return Some(());
        }
        ui.weak("Undo brings it back.");
        if choice(ui, true, &["Delete", "Cancel"])? == 0
            && context.edit(&format!("Delete {}", address.id()), None, |edit| {
                edit.delete(address)
            })
        {
            context
                .requests
                .push(Request::Close(Tab::Record(address.clone())));
        }
        Some(())
    }
}

/// Offers to put a picture or sound that was just copied in to use in the open record.
pub(crate) struct UseAsset {
    path: ProjectPath,
    /// Each with what it would hold.
    fields: Vec<(Address, String)>,
    chosen: usize,
}

impl UseAsset {
    /// There is no offer if the record has no field for it.
    pub(crate) fn offer(project: &Project, record: &Address, path: &ProjectPath) -> Option<Self> {
        let table = Table::of(project, record.collection()).ok()?;
        let fitting = |column| match table.form(column) {
            Form::String { role, .. } if role.admits(path) => {
                Some((column.address(record), role.text_of(path)))
            }
            _ => None,
        };
        let fields = Vec::from_iter(table.columns.iter().filter_map(fitting));
        (!fields.is_empty()).then(|| Self {
            path: path.clone(),
            fields,
            chosen: 0,
        })
    }
}

impl Dialog for UseAsset {
    fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) -> Option<()> {
        ui.horizontal(|ui| {
            if Role::Art.admits(&self.path) {
                ui.add(
                    Picture::of(ui.ctx(), &context.project(), self.path.as_str(), 48.0)
                        .image(48.0)
                        .alt_text(self.path.name()),
                );
            }
            ui.heading(format!("Use {} here?", self.path.name()));
        });
        list(ui, |ui| {
            for (index, (field, _)) in self.fields.iter().enumerate() {
                ui.radio_value(&mut self.chosen, index, field.short());
            }
        });
        if choice(ui, true, &["Use it", "Only copy it"])? == 0 {
            let (field, text) = &self.fields[self.chosen];
            context.edit(&format!("Set {}", field.short()), None, |edit| {
                edit.set(field, &text.as_str().into())
            });
        }
        Some(())
    }
}
