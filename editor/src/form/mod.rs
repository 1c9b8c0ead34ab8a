//! The form of a record, made from its schema. Showing a value never changes it.

mod free_form;
mod groups;
mod keys;
mod labels;
mod level_pickers;
mod list_table;
mod maps;
mod notes;
mod optional;
mod pickers;
mod scalars;
mod variants;

use egui::{Align, RichText, Ui};
pub(crate) use keys::KeyControls;
use labels::Labels;
pub(crate) use level_pickers::pick_tile;
pub use pickers::pick_record;
pub(crate) use pickers::{pick_among, pick_asset};
use playbench_authoring::comparison::value_in_words;
use playbench_authoring::tiled::KEPT_FIELD;
use playbench_authoring::{EditError, Transaction};
use playbench_core::project::{LocatedValue, Record, VALUE_COLUMN};
use playbench_core::schema::{Field, Form, Notation, Role, Schema, ShapeId, TypedNode};
use playbench_core::{Address, Project};
use playbench_ui::theme::colors;
use serde_json::Value as Json;

use crate::context::{BalanceRequest, EditorContext, Request};
use crate::widgets::prose;

/// The fields that Playbench itself reads and that few records need. They are folded away at the end.
pub(crate) const ADVANCED_FIELDS: [&str; 3] = ["was", "allow", KEPT_FIELD];

/// One value of the record, with all that is needed to show it.
#[derive(Clone, Copy)]
struct FormValue<'a> {
    address: &'a Address,
    shape: ShapeId,
    value: &'a Json,
}

impl FormValue<'_> {
    /// What the value is called where its label does not say: `footprint.width`.
    fn name(self) -> String {
        if self.address.steps().is_empty() {
            VALUE_COLUMN.to_owned()
        } else {
            self.address.path()
        }
    }
}

/// The form of a record, or of a part of one, made from its schema. It is built anew for each frame.
pub struct RecordForm<'a> {
    context: &'a mut EditorContext,
    project: &'a Project,
    record: Record<'a>,
    schema: &'a Schema,
    reveal: Option<Address>,
    /// The names of fields that something else shows.
    omitted: &'a [&'a str],
    /// Whether numbers go without their buttons, so that several fit on a line.
    is_compact: bool,
}

impl<'a> RecordForm<'a> {
    /// `record` must be of `project`, which is what [`EditorContext::project`] gave in this frame.
    pub fn new(context: &'a mut EditorContext, project: &'a Project, record: Record<'a>) -> Self {
        Self {
            context,
            project,
            record,
            schema: &record.collection().schema,
            reveal: None,
            omitted: &[],
            is_compact: false,
        }
    }

    /// The same form, which scrolls to the value at `reveal`.
    pub(crate) fn revealing(self, reveal: Option<Address>) -> Self {
        Self { reveal, ..self }
    }

    /// The same form with no fields of these names, at any depth. What is wrong with such a field as a
    /// whole is still said.
    pub fn without(self, omitted: &'a [&'a str]) -> Self {
        Self { omitted, ..self }
    }

    /// Shows one value of the record, if it is there.
    pub fn show_part(mut self, ui: &mut Ui, address: &Address) {
        if let Ok(LocatedValue {
            address,
            shape: Some(shape),
            value: Some(value),
        }) = self.record.locate(address.steps())
        {
            ui.push_id(&address, |ui| {
                self.value(
                    ui,
                    FormValue {
                        address: &address,
                        shape,
                        value: &value,
                    },
                );
            });
        }
    }

    /// Shows the whole record, but for its id and its layers.
    pub fn show(mut self, ui: &mut Ui) {
        let (address, value) = (self.record.address(), self.record.json_without_layers());
        if let Some(help) = &self.schema[self.schema.root()].help {
            ui.label(prose(help, 14.0, colors(ui).faint));
        }
        let whole = FormValue {
            address: &address,
            shape: self.schema.root(),
            value: &value,
        };
        if !self.record.collection().has_struct_records() {
            ui.add_space(4.0);
            return self.value(ui, whole);
        }
        ui.add_space(4.0);
        let collection = self.record.collection();
        let fields = self
            .schema
            .fields()
            .iter()
            .filter(|field| !self.is_id(&address, field) && !collection.is_layer(&field.name));
        let (advanced, basic): (Vec<&Field>, Vec<&Field>) =
            fields.partition(|field| ADVANCED_FIELDS.contains(&field.name.as_str()));
        self.fields(ui, &address, &basic, &value);
        self.other_fields(ui, whole);
        self.computed_fields(ui);
        self.notes(ui, &address, false);
        if !advanced.is_empty() {
            let is_wanted = self.reveal.as_ref().is_some_and(|wanted| {
                advanced
                    .iter()
                    .any(|field| wanted.is_within(&address.field(&field.name)))
            });
            let has_kept = advanced.iter().any(|field| field.name == KEPT_FIELD);
            let title = if has_kept {
                "Former ids, and what is kept for Tiled"
            } else {
                "Former ids and waived warnings"
            };
            let header = egui::CollapsingHeader::new(RichText::new(title).weak())
                .open(is_wanted.then_some(true));
            header.show_unindented(ui, |ui| self.fields(ui, &address, &advanced, &value));
        }
    }

    fn computed_fields(&mut self, ui: &mut Ui) {
        let (project, evaluation) = (self.project, self.context.evaluation());
        let collection = &self.record.collection().name;
        let stored = self.schema.fields().iter().map(|field| field.name.as_str());
        let names = stored
            .filter(|name| !ADVANCED_FIELDS.contains(name))
            .chain(project.formulas().computed_names(collection));
        let labels = Labels::fitting(ui, names.map(humanize));
        for (name, formula) in project
            .formulas()
            .computed
            .get(collection)
            .into_iter()
            .flatten()
        {
            let value = evaluation
                .as_ref()
                .and_then(|own| own.value(self.record, name))
                .unwrap_or_default();
            let address = self.record.address().field(name);
            labels.row(ui, &address, &humanize(name), &Json::Null, |ui| {
                let line = ui.horizontal(|ui| {
                    ui.colored_label(colors(ui).accent, value_in_words(None, &value));
                    ui.add(
                        egui::Label::new(RichText::new(format!("= {formula}")).weak()).truncate(),
                    );
                });
                self.mark(ui, line.response.rect, &address, true);
            });
        }
    }

    /// Whether a field of the value at `parent` is part of the id, which the header shows.
    fn is_id(&self, parent: &Address, field: &Field) -> bool {
        let ids = &self.record.collection().ids;
        parent.steps().is_empty() && ids.fields().contains(&field.name.as_str())
    }

    /// The text of the value at `address`, if it is written.
    fn written(&self, address: &Address) -> Option<TypedNode<'a>> {
        let (place, rest) = self.record.typed_node()?.follow(address.steps());
        rest.is_empty().then_some(place)
    }

    /// A row for each of these fields of the value `whole`, which is at `parent`.
    fn fields(&mut self, ui: &mut Ui, parent: &Address, fields: &[&Field], whole: &Json) {
        let is_shown = |field: &&&Field| !self.omitted.contains(&field.name.as_str());
        let labels = Labels::fitting(
            ui,
            fields
                .iter()
                .filter(is_shown)
                .map(|field| humanize(&field.name)),
        );
        for field in fields {
            if self.omitted.contains(&field.name.as_str()) {
                self.notes(ui, &parent.field(&field.name), false);
            } else {
                self.field(ui, labels, parent, field, whole);
            }
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        labels: Labels,
        parent: &Address,
        field: &Field,
        fields: &Json,
    ) {
        let address = parent.field(&field.name);
        let label = labels.row(
            ui,
            &address,
            &humanize(&field.name),
            &fields[&field.name],
            |ui| match fields.get(&field.name) {
                Some(value) => self.value(
                    ui,
                    FormValue {
                        address: &address,
                        shape: field.shape,
                        value,
                    },
                ),
                None => {
                    self.left_out(
                        ui,
                        FormValue {
                            address: &address,
                            shape: field.shape,
                            value: &Json::Null,
                        },
                        field,
                    );
                    self.mark(ui, ui.min_rect(), &address, true);
                }
            },
        );
        let label = label.on_hover_ui(|ui| {
            if let Some(help) = &field.help {
                ui.label(prose(help, 14.0, colors(ui).text));
            }
            ui.label(RichText::new(&field.name).monospace().weak());
        });
        let can_reset = !field.is_required && self.record.source(address.steps()).is_some();
        let external = self
            .project
            .external_games()
            .first()
            .map(|game| &*game.name);
        let built_in = self.record.collection().game;
        let game = (built_in.filter(|game| self.context.plugins.games.has_playtest(game)))
            .or(external)
            .filter(|_| fields[&field.name].is_number());
        if can_reset || game.is_some() {
            label.context_menu(|ui| {
                if can_reset && ui.button("Reset to default").clicked() {
                    self.edit("Reset", &address, |edit| edit.remove(&address));
                }
                if let Some(game) = game.filter(|_| ui.button("Sweep over a range…").clicked()) {
                    self.context.requests.push(Request::Balance(
                        game.to_owned(),
                        BalanceRequest::Sweep(address.clone()),
                    ));
                }
            });
        }
    }

    /// Shows a value with its findings, and brings it into view if that was asked for.
    fn value(&mut self, ui: &mut Ui, slot: FormValue<'_>) {
        let shown = ui.vertical(|ui| self.widget(ui, slot));
        self.mark(ui, shown.response.rect, slot.address, !shown.inner);
        // Parts are drawn first, so the innermost value that holds the wanted one takes it.
        if self
            .reveal
            .take_if(|wanted| wanted.is_within(slot.address))
            .is_some()
        {
            shown.response.scroll_to_me(Some(Align::Center));
        }
    }

    /// Returns whether the value's parts were shown too, each with its own findings.
    fn widget(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        let shape = &self.schema[slot.shape];
        match (&shape.form, shape.role(), slot.value) {
            _ if !shape.choices.is_empty() => self.choice(ui, slot),
            (&Form::Optional(shape), ..) => {
                return self.optional(ui, FormValue { shape, ..slot }, 0);
            }
            (Form::String { .. }, Role::Reference(collection), Json::String(_))
            | (Form::Integer(_), Role::Reference(collection), Json::Number(_))
            | (Form::Enum(_), Role::Reference(collection), _) => {
                self.reference(ui, slot, collection);
            }
            (Form::Unit, _, Json::Null) => {}
            (Form::Bool, _, &Json::Bool(is_on)) => self.switch(ui, slot, is_on),
            (Form::Integer(bounds), _, Json::Number(_)) => self.integer(ui, slot, *bounds),
            (Form::Float(bounds), _, Json::Number(_)) => self.float(ui, slot, *bounds),
            (Form::String { .. }, role, Json::String(text)) => match role {
                _ if shape.spelling.notation == Notation::Char => self.character(ui, slot, text),
                Role::Plain => self.text(ui, slot, text),
                Role::Link => self.link(ui, slot, text),
                Role::Color => self.color(ui, slot, text),
                _ => self.asset(ui, slot, role, text),
            },
            (Form::Enum(_), ..) => return self.variant(ui, slot),
            (Form::Union { tag, .. }, ..) => return self.union(ui, slot, tag.as_deref()),
            (Form::Any, ..) => return self.free_form(ui, slot),
            _ if self.group(ui, slot) => return true,
            _ => self.as_ron(ui, slot),
        }
        false
    }

    fn initial_value(&self, shape: ShapeId) -> Json {
        self.project.initial_value(self.schema, shape)
    }

    fn set(&mut self, slot: FormValue<'_>, value: &Json, gesture: Option<egui::Id>) {
        self.context
            .edit(&format!("Set {}", slot.address.short()), gesture, |edit| {
                edit.set(slot.address, value)
            });
    }

    fn edit(
        &mut self,
        verb: &str,
        address: &Address,
        build: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) {
        self.context
            .edit(&format!("{verb} {}", address.short()), None, build);
    }
}

/// A name from a schema as a designer would write it: `two_stars` and `TwoStars` are "Two stars".
pub fn humanize(name: &str) -> String {
    // `DPS` and `Choice_A` are as someone has headed a column.
    if name.starts_with(char::is_uppercase)
        && (name.contains('_') || !name.contains(char::is_lowercase))
    {
        return name.replace('_', " ");
    }
    let words = capitalised(heck::ToSnakeCase::to_snake_case(name).replace('_', " "));
    if words.is_empty() {
        name.to_owned()
    } else {
        words
    }
}

pub(crate) fn capitalised(mut words: String) -> String {
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
