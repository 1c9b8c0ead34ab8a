//! The panel that chooses the kind of new entities, and has the form of the selected one.

use egui::{ScrollArea, Ui};
use playbench_core::entities::{Entity, EntityField};
use playbench_core::schema::{Field, Form, Role, Schema};
use playbench_core::{Address, Project};
use playbench_ui::Icon;
use playbench_ui::widgets::icon_button;

use super::entity_shapes::{art_of, destination, paint_symbol};
use super::level::Level;
use super::toolbar::swatch;
use super::{PaintTarget, Painter, thumbnail};
use crate::context::PartCommand;
use crate::form::{RecordForm, pick_record};

/// With more kinds than this, they are searched for.
const MAX_SWATCHES: usize = 24;

/// The first field of an entity that refers to a record, with the collection of that.
fn kind_field<'a>(schema: &'a Schema, holder: EntityField<'_>) -> Option<(&'a Field, &'a str)> {
    let Form::Struct { fields, .. } = &schema[holder.item].form else {
        return None;
    };
    fields
        .iter()
        .find_map(|field| match schema[schema.required(field.shape)].role() {
            Role::Reference(collection) => Some((field, collection.as_str())),
            _ => None,
        })
}

/// A new entity of a `kind`, which is a variant or the id of a record. With none, it has its starting values.
pub(super) fn new_entity<'a>(
    project: &Project,
    level: &Level<'a>,
    holder: EntityField<'a>,
    kind: Option<&str>,
) -> Option<Entity<'a>> {
    let schema = &level.record.collection().schema;
    let mut value = project.initial_value(schema, holder.item);
    match (&schema[holder.item].form, kind_field(schema, holder), kind) {
        (Form::Enum(variants), _, Some(kind)) => {
            value = project.initial_variant(schema, variants.iter().find(|own| own.name == kind)?);
        }
        (_, Some((field, _)), Some(kind)) => {
            value[&field.name] = schema.key_value(schema.required(field.shape), kind).ok()?;
        }
        _ => {}
    }
    Entity::new(
        schema,
        holder,
        level.record.address().field(&holder.field.name),
        value,
    )
}

/// What new entities of a field can be: its variants, or the records that it refers to.
fn kinds(project: &Project, level: &Level<'_>, holder: EntityField<'_>) -> Vec<String> {
    let schema = &level.record.collection().schema;
    match (&schema[holder.item].form, kind_field(schema, holder)) {
        (Form::Enum(variants), _) => variants.iter().map(|own| own.name.clone()).collect(),
        (_, Some((_, collection))) => {
            let others = project
                .records(collection)
                .filter(|own| own.address() != level.record.address());
            others
                .take(MAX_SWATCHES + 1)
                .map(|own| own.id().to_owned())
                .collect()
        }
        _ => Vec::new(),
    }
}

impl PaintTarget<'_> {
    /// The kind that a new entity of a field gets.
    pub(super) fn kind_for(&self, holder: EntityField<'_>) -> Option<String> {
        let project = self.context.project();
        let all = kinds(&project, &self.level, holder);
        let Some(chosen) = self.choices.kinds.get(&holder.field.name) else {
            return all.first().cloned();
        };
        let record = kind_field(&self.level.record.collection().schema, holder).and_then(
            |(_, collection)| {
                (project.record(&Address::new(collection, chosen)))
                    .or_else(|| project.record_by_former_id(collection, chosen))
            },
        );
        match record {
            Some(record) if record.address() != self.level.record.address() => {
                Some(record.id().to_owned())
            }
            _ => all
                .iter()
                .find(|own| *own == chosen)
                .or(all.first())
                .cloned(),
        }
    }
}

impl Painter {
    /// What new entities are, and the form of the one that is selected.
    pub(super) fn entity_panel<'a>(
        &mut self,
        ui: &mut Ui,
        target: &mut PaintTarget<'a>,
        holder: EntityField<'a>,
    ) {
        let (project, record) = (target.context.project(), target.level.record);
        let (schema, name) = (&record.collection().schema, &holder.field.name);
        let (all, chosen) = (
            kinds(&project, &target.level, holder),
            target.kind_for(holder),
        );
        let position = record
            .collection()
            .entity_fields()
            .iter()
            .position(|own| own.field.name == *name)
            .unwrap_or(0);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if let Some((_, collection)) =
                kind_field(schema, holder).filter(|_| all.len() > MAX_SWATCHES)
            {
                let button = ui
                    .button(chosen.as_deref().unwrap_or_default())
                    .accessible_name("What to place");
                target.choices.kinds.extend(
                    pick_record(&project, &button, collection).map(|id| (name.clone(), id)),
                );
                return;
            }
            for kind in &all {
                let (rect, is_clicked) =
                    swatch(ui, &format!("Place {kind}"), chosen.as_ref() == Some(kind));
                let entity = new_entity(&project, &target.level, holder, Some(kind));
                match entity
                    .as_ref()
                    .and_then(|own| project.record(&destination(&project, schema, own)?))
                {
                    Some(level) => thumbnail(ui, &project, level, rect),
                    None => paint_symbol(
                        ui,
                        &project,
                        entity
                            .and_then(|own| art_of(&project, schema, &own))
                            .as_deref(),
                        (position, kind),
                        rect,
                    ),
                }
                target
                    .choices
                    .kinds
                    .extend(is_clicked.then(|| (name.clone(), kind.clone())));
            }
            if let Some(kind) = &chosen {
                ui.label(kind);
            }
        });
        let selected = self.handles.selected.clone();
        if selected.is_empty() {
            ui.weak("Click an empty place to put one there. Click or drag over entities to select them.");
            return;
        }
        ui.horizontal(|ui| {
            ui.strong(match &selected[..] {
                [only] => only.path(),
                several => format!("{} selected", several.len()),
            });
            for (icon, name, command) in [
                (
                    Icon::Copy,
                    "Duplicate the selected entities",
                    PartCommand::Duplicate,
                ),
                (
                    Icon::Trash2,
                    "Delete the selected entities",
                    PartCommand::Remove,
                ),
            ] {
                if icon_button(ui, icon, name).clicked() {
                    self.command = Some(command);
                }
            }
        });
        if let [only] = &selected[..] {
            ScrollArea::both()
                .id_salt("entity")
                .auto_shrink(false)
                .show(ui, |ui| {
                    RecordForm::new(target.context, &project, record).show_part(ui, only);
                });
        }
    }
}
