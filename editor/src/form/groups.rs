//! The widgets for values that have parts: structs, tuples, lists and text by language.

use egui::{Align, Frame, Layout, RichText, Sense, Ui, vec2};
use playbench_core::schema::{Form, Length, Notation, Role, ShapeId};
use playbench_core::{Address, Step};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, with_icon};
use serde_json::{Map, Value as Json};

use super::list_table::TableColumns;
use super::scalars::NUMBER_WIDTH;
use super::{FormValue, RecordForm};

/// A form shows this many items of a list or map. The source view has the rest.
pub(super) const MAX_SHOWN_ITEMS: usize = 300;

/// The width of a number with its buttons, and a gap.
const NUMBER_ROOM: f32 = 160.0;

/// An item that is being dragged to another place in its list.
struct DraggedItem {
    list: Address,
    index: usize,
}

pub(super) fn boxed(ui: &mut Ui, add_rows: impl FnOnce(&mut Ui)) {
    Frame::new()
        .stroke((1.0, colors(ui).line))
        .corner_radius(6)
        .inner_margin(6)
        .show(ui, add_rows);
}

/// Runs `add_value` in the room that `buttons` icon buttons leave at the right.
pub(super) fn beside_buttons<T>(
    ui: &mut Ui,
    buttons: u8,
    add_value: impl FnOnce(&mut Ui) -> T,
) -> T {
    ui.allocate_ui_with_layout(
        vec2(
            (ui.available_width() - 32.0 * f32::from(buttons)).max(120.0),
            0.0,
        ),
        Layout::top_down(Align::Min),
        add_value,
    )
    .inner
}

impl RecordForm<'_> {
    /// Shows a value's parts, and returns whether it is the kind of group that its shape says.
    pub(super) fn group(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        let shape = &self.schema[slot.shape];
        match (&shape.form, slot.value) {
            (Form::Struct { fields, .. }, Json::Object(values))
                if (self.written(slot.address))
                    .is_none_or(|place| place.required().has_parts()) =>
            {
                match &fields[..] {
                    [start, end]
                        if [&start.name, &end.name] == ["start", "end"]
                            && values.len() == 2
                            && values.values().all(Json::is_number) =>
                    {
                        let steps = fields.iter().map(|field| Step::Name(field.name.clone()));
                        self.line(ui, slot, steps.zip(values.values()).collect(), "to");
                    }
                    _ => self.structure(ui, slot, None),
                }
            }
            (Form::Tuple(shapes), Json::Array(items)) if shapes.len() == items.len() => {
                self.tuple(ui, slot, items);
            }
            (Form::List { length, .. }, Json::Array(items))
                if shape.spelling.notation == Notation::Array
                    && *length == (items.len()..=items.len()) =>
            {
                self.tuple(ui, slot, items);
            }
            (Form::List { item, length, .. }, Json::Array(items)) => {
                self.list(ui, slot, *item, length, items);
            }
            (
                Form::Map {
                    value,
                    is_text: true,
                    ..
                },
                Json::Object(entries),
            ) => self.translations(ui, slot, *value, entries),
            (Form::Map { key, .. }, Json::Object(entries)) => self.map(ui, slot, *key, entries),
            _ => return false,
        }
        true
    }

    /// The fields of a struct, but for its `tag` and the record's id.
    pub(super) fn structure(&mut self, ui: &mut Ui, slot: FormValue<'_>, tag: Option<&str>) {
        let Form::Struct { fields, others, .. } = &self.schema[slot.shape].form else {
            return;
        };
        let shown =
            Vec::from_iter(fields.iter().filter(|field| {
                Some(field.name.as_str()) != tag && !self.is_id(slot.address, field)
            }));
        if !shown.is_empty() || others.is_some() {
            boxed(ui, |ui| {
                self.fields(ui, slot.address, &shown, slot.value);
                self.other_fields(ui, slot);
            });
        }
    }

    /// Items whose number is fixed.
    pub(super) fn tuple(&mut self, ui: &mut Ui, slot: FormValue<'_>, items: &[Json]) {
        let parts = (0..MAX_SHOWN_ITEMS).map(Step::Index).zip(items);
        self.line(ui, slot, parts.collect(), "");
    }

    /// Parts that have no labels, with a word `between` them. Numbers share a line if they fit on one.
    fn line(
        &mut self,
        ui: &mut Ui,
        whole: FormValue<'_>,
        parts: Vec<(Step, &Json)>,
        between: &str,
    ) {
        let words = if between.is_empty() { 0.0 } else { 24.0 };
        let room = (ui.available_width() - words) / parts.len().max(1) as f32;
        let is_one_line =
            room > NUMBER_WIDTH + 20.0 && parts.iter().all(|(_, value)| value.is_number());
        let layout = if is_one_line {
            Layout::left_to_right(Align::Min)
        } else {
            Layout::top_down(Align::Min)
        };
        let was_compact =
            std::mem::replace(&mut self.is_compact, is_one_line && room < NUMBER_ROOM);
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), layout, |ui| {
            for (index, (step, value)) in parts.into_iter().enumerate() {
                let Some(shape) = self.schema.part(whole.shape, &step) else {
                    continue;
                };
                if index > 0 && !between.is_empty() {
                    ui.horizontal(|ui| ui.weak(between));
                }
                let address = &whole.address.then([step]);
                ui.push_id(index, |ui| {
                    self.value(
                        ui,
                        FormValue {
                            address,
                            shape,
                            value,
                        },
                    );
                });
            }
        });
        self.is_compact = was_compact;
    }

    /// The fields that the schema welcomes without naming them.
    pub(super) fn other_fields(&mut self, ui: &mut Ui, whole: FormValue<'_>) {
        let shape = &self.schema[whole.shape];
        let Form::Struct {
            fields,
            others: Some(_),
            ..
        } = &shape.form
        else {
            return;
        };
        let others = whole
            .value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| fields.iter().all(|field| field.name != **name));
        let key = (shape.spelling.notation == Notation::Braces).then_some(ShapeId::ANY);
        self.entries(ui, whole, key, others);
        if let Some(key) = key {
            self.new_entry(ui, whole, key);
        }
    }

    /// A field for each of the project's languages, and for any other that the text has.
    fn translations(
        &mut self,
        ui: &mut Ui,
        text: FormValue<'_>,
        shape: ShapeId,
        entries: &Map<String, Json>,
    ) {
        let languages = self.project.languages();
        let nothing = Json::from("");
        let others = entries
            .keys()
            .map(String::as_str)
            .filter(|language| !languages.contains(language));
        for language in languages
            .iter()
            .copied()
            .chain(others)
            .take(MAX_SHOWN_ITEMS)
        {
            let row = |ui: &mut Ui| {
                ui.add_sized(
                    [22.0, 24.0],
                    egui::Label::new(RichText::new(language).monospace().weak()).extend(),
                );
                self.value(
                    ui,
                    FormValue {
                        address: &text.address.field(language),
                        shape,
                        value: entries.get(language).unwrap_or(&nothing),
                    },
                );
            };
            ui.push_id(language, |ui| ui.horizontal_top(row));
        }
    }

    pub(super) fn list(
        &mut self,
        ui: &mut Ui,
        list: FormValue<'_>,
        shape: ShapeId,
        length: &Length,
        items: &[Json],
    ) {
        let columns = self.table_columns(ui, shape, items);
        if let Some(columns) = &columns {
            columns.header(ui);
        }
        for (index, value) in items.iter().enumerate().take(MAX_SHOWN_ITEMS) {
            let address = list.address.item(index);
            let row = ui
                .push_id(index, |ui| {
                    ui.horizontal_top(|ui| {
                        self.item(
                            ui,
                            list,
                            FormValue {
                                address: &address,
                                shape,
                                value,
                            },
                            (index, items.len() > *length.start()),
                            columns.as_ref(),
                        );
                    })
                })
                .response;
            if let Some(dragged) = row
                .dnd_hover_payload::<DraggedItem>()
                .filter(|dragged| dragged.list == *list.address && dragged.index != index)
            {
                ui.painter().hline(
                    row.rect.x_range(),
                    if dragged.index < index {
                        row.rect.bottom() + 3.0
                    } else {
                        row.rect.top() - 3.0
                    },
                    (2.0, colors(ui).accent),
                );
                if row.dnd_release_payload::<DraggedItem>().is_some() {
                    self.edit("Reorder", list.address, |edit| {
                        edit.move_item(list.address, dragged.index, index)
                    });
                }
            }
        }
        if items.len() > MAX_SHOWN_ITEMS {
            ui.weak(format!(
                "and {} more, in the source",
                items.len() - MAX_SHOWN_ITEMS
            ));
        }
        let add = ui
            .add_enabled(
                items.len() < *length.end(),
                egui::Button::new(with_icon(Icon::Plus, "Add")),
            )
            .accessible_name(format!("Add to {}", list.name()));
        if let Role::Reference(collection) = self.schema[shape].role() {
            self.pick_or_create(
                &add,
                "Add to",
                list.address,
                collection,
                |edit, schema, id| {
                    edit.insert(list.address, items.len(), &schema.key_value(shape, id)?)
                },
            );
        } else if let Form::Struct { fields, .. } = &self.schema[shape].form
            && let Some(first) = fields.first()
            && let Form::String {
                role: Role::Reference(collection),
                ..
            } = &self.schema[first.shape].form
        {
            let (mut value, mut is_added) = (self.initial_value(shape), false);
            self.pick_or_create(&add, "Add to", list.address, collection, |edit, _, id| {
                (value[&first.name], is_added) = (id.into(), true);
                edit.insert(list.address, items.len(), &value)
            });
            if is_added {
                self.context.wants_keyboard = Some(list.address.item(items.len()));
            }
        } else if add.clicked() {
            let value = self.starting_part(shape, items.last());
            self.edit("Add to", list.address, |edit| {
                edit.insert(list.address, items.len(), &value)
            });
        }
    }

    fn item(
        &mut self,
        ui: &mut Ui,
        list: FormValue<'_>,
        item: FormValue<'_>,
        (index, is_removable): (usize, bool),
        columns: Option<&TableColumns<'_>>,
    ) {
        let grip = egui::Button::new(RichText::new(Icon::GripVertical.unicode()).weak())
            .frame(false)
            .min_size(vec2(14.0, ui.spacing().interact_size.y))
            .sense(Sense::CLICK | Sense::DRAG);
        let grip = ui
            .add(grip)
            .accessible_name(format!("Move {}", item.name()))
            .on_hover_text("Drag to reorder")
            .on_hover_cursor(egui::CursorIcon::Grab);
        // Groups of the same fields look alike, so they are counted.
        if columns.is_none() && matches!(self.schema[item.shape].form, Form::Struct { .. }) {
            ui.painter().text(
                grip.rect.center_bottom(),
                egui::Align2::CENTER_TOP,
                index + 1,
                egui::FontId::proportional(11.0),
                colors(ui).faint,
            );
        }
        grip.dnd_set_drag_payload(DraggedItem {
            list: list.address.clone(),
            index,
        });
        egui::Popup::menu(&grip).show(|ui| {
            let count = list.value.as_array().map_or(0, Vec::len);
            for (name, to) in [
                ("Move up", index.checked_sub(1)),
                ("Move down", Some(index + 1).filter(|&to| to < count)),
            ] {
                if ui
                    .add_enabled(to.is_some(), egui::Button::new(name))
                    .clicked()
                    && let Some(to) = to
                {
                    self.edit("Reorder", list.address, |edit| {
                        edit.move_item(list.address, index, to)
                    });
                }
            }
        });
        match columns {
            Some(columns) => self.table_row(ui, columns, item),
            None => beside_buttons(ui, 1, |ui| self.value(ui, item)),
        }
        if is_removable && icon_button(ui, Icon::X, &format!("Remove {}", item.name())).clicked() {
            self.edit("Remove", item.address, |edit| edit.remove(item.address));
        }
    }
}
