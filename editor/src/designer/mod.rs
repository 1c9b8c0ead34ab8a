//! The type designer: the fields of one of the project's own collections, each a way to change it.

mod kinds;
mod levels;
mod plan;
mod share;
mod tiles;

use std::collections::HashSet;

use egui::{Align, Button, Frame, Layout, Margin, RichText, ScrollArea, Ui};
use kinds::{kind_in_words, presence_in_words};
use plan::Plan;
use playbench_authoring::design::{SchemaChange, SharedType, is_blank_collection, plan_migration};
use playbench_core::counted;
use playbench_core::project::Collection;
use playbench_core::schema::{Field, Form, ShapeId, Variant};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, labelled_button, with_icon};

use crate::context::{Dialog, EditorContext, Request};
use crate::dialogs::{Confirm, ImportDialog, NameCollection};
use crate::formulas;
use crate::tab::Tab;
use crate::widgets::{finding_note, placeholder};

/// The widths of a row's name, kind and presence.
const NAME_WIDTH: f32 = 150.0;
const PRESENCE_WIDTH: f32 = 104.0;
const BUTTON_PITCH: f32 = 28.0;
const BUTTONS_WIDTH: f32 = 4.0 * BUTTON_PITCH;
const INDENT: f32 = 18.0;
/// Types that lie deeper than this are edited in the schema's text.
const MAX_DEPTH: u8 = 6;

/// The dialog that adds a field to a collection's records, if their type can be changed.
pub(crate) fn add_field_dialog(collection: &Collection) -> Option<impl Dialog + use<>> {
    let definition = collection.schema[collection.schema.root()]
        .definition
        .as_ref();
    let is_changeable = collection.schema_file.is_some() && collection.has_struct_records();
    Some(Plan::add_field(definition.filter(|_| is_changeable)?).dialog(&collection.name))
}

pub(crate) fn show(ui: &mut Ui, context: &mut EditorContext, name: &str) {
    let project = context.project();
    let collection = match project.collection(name) {
        Ok(collection) => collection,
        Err(error) => return placeholder(ui, error.to_string()),
    };
    Frame::new()
        .inner_margin(Margin::symmetric(10, 6))
        .show(ui, |ui| ui.horizontal(|ui| header(ui, context, collection)));
    if is_blank_collection(&project, name) {
        ImportDialog::take_paste(ui, context, Some(name));
    }
    let body = |ui: &mut Ui| {
        let own = context
            .findings
            .iter()
            .filter(|finding| Some(&finding.file) == collection.schema_file.as_ref());
        for finding in own.take(20) {
            finding_note(ui, finding);
        }
        if project.is_written_from_rust(collection) {
            ui.colored_label(
                colors(ui).warning,
                "The game writes this schema from its Rust type, and will overwrite what is \
                 changed here. Change the type in the same way.",
            );
        }
        let has_layers = collection.has_layers() && collection.game.is_none();
        if has_layers && collection.uses_tilesets() {
            levels::show(ui, context, collection);
            levels::section(ui, "Fields", "Those of a level, and those of its entities.");
        }
        if let Some(game) = collection.game {
            ui.weak(format!("Its fields come with the game {game}."));
        } else if collection.schema[collection.schema.root()]
            .definition
            .is_some()
        {
            TypeOutline {
                context,
                collection,
                shown: HashSet::new(),
            }
            .parts(ui, collection.schema.root(), name, 0);
        } else {
            ui.weak(
                "Its fields can be edited here once playbench.ron gives it a sound schema with \
                 `properties`.",
            );
        }
        if has_layers && !collection.uses_tilesets() {
            levels::show(ui, context, collection);
        }
        formulas::list(ui, context, name);
    };
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        Frame::new()
            .inner_margin(Margin::symmetric(10, 4))
            .show(ui, body)
    });
}

fn header(ui: &mut Ui, context: &mut EditorContext, collection: &Collection) {
    let name = &collection.name;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if labelled_button(ui, Icon::Table, "Table").clicked() {
            context
                .requests
                .push(Request::Open(Tab::Table(name.clone())));
        }
        let is_own = collection.game.is_none();
        if is_own && icon_button(ui, Icon::Trash2, "Delete collection").clicked() {
            let records = counted(context.workspace.project().records(name).count(), "record");
            context.open_dialog(Confirm::of(context, format!("Delete {name}"), |edit| {
                edit.delete_collection(name)
                    .map(|()| format!("Its type and its {records} go. Undo brings them back."))
            }));
        }
        if is_own && icon_button(ui, Icon::Pencil, "Rename collection").clicked() {
            context.open_dialog(NameCollection::renaming(name));
        }
        if let Some(file) = &collection.schema_file
            && icon_button(ui, Icon::Code, "Show the schema").clicked()
        {
            context
                .requests
                .push(Request::ShowSource(file.clone(), None));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(
                egui::Label::new(RichText::new(format!("Fields of {name}")).heading()).truncate(),
            )
        });
    });
}

/// A part of a row that asks for another value when it is clicked.
fn cell(ui: &mut Ui, width: f32, words: RichText, action: &str) -> bool {
    let button = Button::selectable(false, words).right_text("").truncate();
    ui.add_sized([width, 26.0], button)
        .accessible_name(action)
        .on_hover_text(action)
        .clicked()
}

struct TypeOutline<'a> {
    context: &'a mut EditorContext,
    collection: &'a Collection,
    /// The definitions of the types that are expanded above. One that is used twice, or holds itself, is expanded once.
    shown: HashSet<&'a str>,
}

impl<'a> TypeOutline<'a> {
    fn ask(&mut self, is_clicked: bool, plan: impl FnOnce(&EditorContext) -> Plan) {
        if is_clicked {
            self.context
                .open_dialog(plan(self.context).dialog(&self.collection.name));
        }
    }

    /// The fields or the options of a value, or of each item of it.
    fn parts(&mut self, ui: &mut Ui, shape: ShapeId, name: &str, depth: u8) {
        let schema = &self.collection.schema;
        let inner = |shape: &ShapeId| match schema[*shape].form {
            Form::Optional(inner)
            | Form::List { item: inner, .. }
            | Form::Map { value: inner, .. } => Some(inner),
            _ => None,
        };
        let innermost = std::iter::successors(Some(shape), inner)
            .take(8)
            .last()
            .unwrap_or(shape);
        let (shape, shared) = (&schema[innermost], SharedType::of(schema, innermost));
        let Some(definition) = shape.definition.as_deref().filter(|_| {
            depth < MAX_DEPTH && matches!(shape.form, Form::Struct { .. } | Form::Enum(_))
        }) else {
            return;
        };
        let indented = |ui: &mut Ui, add: &mut dyn FnMut(&mut Ui) -> bool| {
            ui.horizontal(|ui| {
                ui.add_space(INDENT * f32::from(depth) + 4.0);
                add(ui)
            })
            .inner
        };
        if !self.shown.insert(definition) {
            indented(ui, &mut |ui| {
                ui.weak(format!(
                    "{}, as above",
                    shape.name.as_deref().unwrap_or("The same type")
                ))
                .clicked()
            });
            return;
        }
        let add = |ui: &mut Ui, noun: &str| {
            let button = || {
                let words = if depth == 0 {
                    format!("Add {noun}")
                } else {
                    format!("Add {noun} to {name}")
                };
                Button::new(with_icon(Icon::Plus, &words)).frame_when_inactive(depth == 0)
            };
            let mut shares = false;
            let adds = indented(ui, &mut |ui| {
                let adds = ui
                    .add(button())
                    .accessible_name(format!("Add {noun} to {name}"))
                    .clicked();
                if depth > 0 && shared.is_none() {
                    let button =
                        Button::new(with_icon(Icon::Share2, "Share")).frame_when_inactive(false);
                    let button = ui
                        .add(button)
                        .accessible_name(format!("Share the type of {name}"));
                    shares = button
                        .on_hover_text("Lets other collections have this type too")
                        .clicked();
                }
                adds
            });
            (adds, shares)
        };
        ui.spacing_mut().item_spacing = [2.0, 2.0].into();
        if let Some(shared) = &shared {
            let users = shared.users(self.context.workspace.project()).join(", ");
            indented(ui, &mut |ui| {
                ui.weak(format!(
                    "{} is shared. A change applies to {users}",
                    shared.name
                ))
                .clicked()
            });
        }
        let shares = match &shape.form {
            Form::Struct { fields, .. } => {
                let collection = self.collection;
                for field in fields
                    .iter()
                    .filter(|field| depth > 0 || !collection.is_layer(&field.name))
                {
                    self.field(ui, field, depth);
                }
                let (adds, shares) = add(ui, "field");
                self.ask(adds, |_| Plan::add_field(definition));
                shares
            }
            Form::Enum(variants) => {
                for variant in variants {
                    self.variant(ui, definition, variant, depth);
                }
                let (adds, shares) = add(ui, "option");
                self.ask(adds, |_| Plan::add_variant(definition));
                shares
            }
            _ => false,
        };
        if shares {
            self.context.open_dialog(share::ShareTypeDialog::new(
                &self.collection.name,
                definition,
                name,
            ));
        }
    }

    /// Draws a row's background, and gives `add` the widths of its name and its kind.
    fn row(ui: &mut Ui, depth: u8, add: impl FnOnce(&mut Ui, [f32; 2])) {
        let indent = INDENT * f32::from(depth);
        let kind = (ui.available_width() - NAME_WIDTH - PRESENCE_WIDTH - BUTTONS_WIDTH - 8.0)
            .clamp(120.0, 320.0);
        ui.horizontal(|ui| {
            ui.add_space(indent);
            Frame::new()
                .fill(colors(ui).raised.gamma_multiply(0.45))
                .corner_radius(5)
                .show(ui, |ui| add(ui, [(NAME_WIDTH - indent).max(60.0), kind]));
        });
    }

    fn field(&mut self, ui: &mut Ui, field: &'a Field, depth: u8) {
        let schema = &self.collection.schema;
        let name = &field.name;
        let pointer = schema[field.shape]
            .pointer
            .as_deref()
            .filter(|_| depth > 0 || !self.collection.ids.fields().contains(&name.as_str()));
        Self::row(ui, depth, |ui, [name_width, kind_width]| {
            if pointer.is_none() {
                ui.disable();
            }
            let pointer = pointer.unwrap_or_default();
            self.ask(
                cell(
                    ui,
                    name_width,
                    RichText::new(name),
                    &format!("Rename {name}"),
                ),
                |_| Plan::rename_field(pointer, name),
            );
            self.ask(
                cell(
                    ui,
                    kind_width,
                    RichText::new(kind_in_words(schema, field.shape)).color(colors(ui).accent),
                    &format!("Change the kind of {name}"),
                ),
                |_| Plan::retype(schema, field.shape, name),
            );
            self.ask(
                cell(
                    ui,
                    PRESENCE_WIDTH,
                    RichText::new(presence_in_words(schema, field)).weak(),
                    &format!("Change whether {name} is needed"),
                ),
                |_| Plan::presence(schema, field),
            );
            let collection = self.collection;
            self.ask(
                icon_button(
                    ui,
                    Icon::SlidersHorizontal,
                    &format!("Help and limits of {name}"),
                )
                .clicked(),
                |context| Plan::details(context.workspace.project(), collection, field),
            );
            for (icon, way, is_up) in [
                (Icon::ArrowUp, "up", true),
                (Icon::ArrowDown, "down", false),
            ] {
                if icon_button(ui, icon, &format!("Move {name} {way}")).clicked() {
                    match plan_migration(
                        &self.context.project(),
                        &collection.name,
                        &SchemaChange::MoveField {
                            field: pointer.to_owned(),
                            is_up,
                        },
                        &format!("Move {name} {way}"),
                    ) {
                        Ok(migration) => {
                            self.context.apply(migration.transaction, None);
                        }
                        Err(error) => self.context.show_error(error.to_string()),
                    }
                }
            }
            self.ask(
                icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked(),
                |_| Plan::remove_field(pointer, name),
            );
        });
        if let Some(help) = &field.help {
            ui.horizontal(|ui| {
                ui.add_space(INDENT * f32::from(depth) + 8.0);
                ui.add(
                    egui::Label::new(
                        RichText::new(help.lines().next().unwrap_or_default())
                            .small()
                            .weak(),
                    )
                    .truncate(),
                );
            });
        }
        self.parts(ui, field.shape, name, depth + 1);
    }

    fn variant(&mut self, ui: &mut Ui, owner: &str, variant: &'a Variant, depth: u8) {
        let schema = &self.collection.schema;
        let name = &variant.name;
        Self::row(ui, depth, |ui, [name_width, kind_width]| {
            self.ask(
                cell(
                    ui,
                    name_width,
                    RichText::new(name).color(colors(ui).warning),
                    &format!("Rename {name}"),
                ),
                |_| Plan::rename_variant(owner, name),
            );
            if let Some(payload) = variant.payload {
                let words = RichText::new(kind_in_words(schema, payload)).color(colors(ui).accent);
                self.ask(
                    cell(ui, kind_width, words, &format!("Change the kind of {name}")),
                    |_| Plan::retype(schema, payload, name),
                );
            } else {
                ui.allocate_space([kind_width, 0.0].into());
            }
            // Its button stands in line with those that remove fields.
            ui.allocate_space([PRESENCE_WIDTH + 3.0 * BUTTON_PITCH, 0.0].into());
            self.ask(
                icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked(),
                |_| Plan::remove_variant(owner, name),
            );
        });
        if let Some(payload) = variant.payload {
            self.parts(ui, payload, name, depth + 1);
        }
    }
}
