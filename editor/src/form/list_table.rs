//! Shows a list of groups, such as a loot table, with a row for each item and a column for each field.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId};
use serde_json::Value as Json;

use super::{FormValue, RecordForm, humanize};
use crate::widgets::text_width;

/// What the grip before a row takes.
const GRIP_WIDTH: f32 = 20.0;
/// What the button after a row takes.
const BUTTON_WIDTH: f32 = 34.0;
/// No column grows past this.
const MAX_WIDTH: f32 = 520.0;

/// The fields of a list's items, each with its width.
pub(super) struct TableColumns<'a>(Vec<(&'a Field, f32)>);

/// The least width of a value's widget and whether it can use more, if that is one line.
fn width_of(schema: &Schema, shape: ShapeId) -> Option<(f32, bool)> {
    let own = &schema[shape];
    Some(match (&own.form, own.role()) {
        (Form::Optional(inner), _) => {
            width_of(schema, *inner).map(|(width, grows)| (width + BUTTON_WIDTH, grows))?
        }
        (_, Role::Reference(_)) => (150.0, true),
        _ if !own.choices.is_empty() => (110.0, false),
        (Form::Bool, _) => (40.0, false),
        (Form::Integer(_) | Form::Float(_), _) => (92.0, false),
        (Form::String { .. }, Role::Plain) => (120.0, true),
        (Form::Map { is_text: true, .. }, _) => (170.0, true),
        (Form::String { .. }, _) => (190.0, true),
        (Form::Enum(variants), _) if variants.iter().all(|variant| variant.payload.is_none()) => {
            (120.0, false)
        }
        _ => return None,
    })
}

impl TableColumns<'_> {
    pub(super) fn header(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.add_space(GRIP_WIDTH);
            for (field, width) in &self.0 {
                let size = vec2(*width, ui.spacing().interact_size.y);
                ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                    ui.set_min_size(size);
                    let label =
                        ui.add(Label::new(RichText::new(humanize(&field.name)).weak()).truncate());
                    if let Some(help) = &field.help {
                        label.on_hover_text(help);
                    }
                });
            }
        });
    }
}

impl<'a> RecordForm<'a> {
    /// The columns for `items` of this shape, if they are groups whose fields fit on one line.
    pub(super) fn table_columns(
        &self,
        ui: &Ui,
        shape: ShapeId,
        items: &[Json],
    ) -> Option<TableColumns<'a>> {
        let Form::Struct {
            fields,
            others: None,
            ..
        } = &self.schema[shape].form
        else {
            return None;
        };
        let is_omitted = |field: &Field| self.omitted.contains(&field.name.as_str());
        if items.is_empty() || !items.iter().all(Json::is_object) || fields.iter().any(is_omitted) {
            return None;
        }
        let mut columns = Vec::new();
        for field in fields {
            let (width, grows) = width_of(self.schema, field.shape)?;
            columns.push((
                field,
                width.max(text_width(ui, &humanize(&field.name)) + 4.0),
                grows,
            ));
        }
        let used: f32 = columns
            .iter()
            .map(|(_, width, _)| width + ui.spacing().item_spacing.x)
            .sum();
        let spare = ui.available_width() - GRIP_WIDTH - BUTTON_WIDTH - used;
        let share = spare / columns.iter().filter(|(.., grows)| *grows).count().max(1) as f32;
        let grown = |(field, width, grows): (&'a Field, f32, bool)| {
            let is_reference = matches!(
                self.schema[self.schema.required(field.shape)].role(),
                Role::Reference(_)
            );
            let most = if is_reference {
                MAX_WIDTH / 2.0
            } else {
                MAX_WIDTH
            };
            (
                field,
                if grows {
                    (width + share).min(most).max(width)
                } else {
                    width
                },
            )
        };
        (spare >= 0.0 && !columns.is_empty())
            .then(|| TableColumns(columns.into_iter().map(grown).collect()))
    }

    pub(super) fn table_row(
        &mut self,
        ui: &mut Ui,
        columns: &TableColumns<'_>,
        item: FormValue<'_>,
    ) {
        let (was_compact, start) = (
            std::mem::replace(&mut self.is_compact, true),
            ui.cursor().min,
        );
        for &(field, width) in &columns.0 {
            let address = &item.address.field(&field.name);
            let cell = |ui: &mut Ui| {
                ui.set_width(width);
                let value = item.value.get(&field.name);
                let slot = FormValue {
                    address,
                    shape: field.shape,
                    value: value.unwrap_or(&Json::Null),
                };
                if value.is_some() {
                    self.value(ui, slot);
                } else {
                    self.left_out(ui, slot, field);
                    self.mark(ui, ui.min_rect(), address, true);
                }
            };
            ui.push_id(&field.name, |ui| {
                ui.allocate_ui_with_layout(vec2(width, 0.0), Layout::top_down(Align::Min), cell)
            });
        }
        self.is_compact = was_compact;
        self.mark(ui, ui.min_rect().with_min_x(start.x), item.address, false);
    }
}
