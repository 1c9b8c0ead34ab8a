//! The widgets for values that have parts: structs, tuples, lists, maps and text by language.

use egui::{Align, Frame, Key, Layout, RichText, Sense, TextEdit, Ui, vec2};
use playbench_core::schema::{Form, Length, Role, ShapeId};
use playbench_core::{Address, Step};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, with_icon};
use serde_json::{Map, Value as Json};

use super::labels::Labels;
use super::{FormValue, RecordForm, pick_record};
use crate::widgets::FIELD_MARGIN;

/// A form shows this many items of a list or map. The source view has the rest.
pub(super) const MAX_SHOWN_ITEMS: usize = 300;

/// The width of a number with its buttons, and a gap.
const NUMBER_ROOM: f32 = 160.0;

/// An item that is being dragged to another place in its list.
struct DraggedItem {
    list: Address,
    index: usize,
}

fn boxed(ui: &mut Ui, add_rows: impl FnOnce(&mut Ui)) {
    Frame::new()
        .stroke((1.0, colors(ui).line))
        .corner_radius(6)
        .inner_margin(6)
        .show(ui, add_rows);
}

/// Runs `add_value` in the room that `buttons` icon buttons leave at the right.
fn beside_buttons(ui: &mut Ui, buttons: u8, add_value: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(
            (ui.available_width() - 32.0 * f32::from(buttons)).max(120.0),
            0.0,
        ),
        Layout::top_down(Align::Min),
        add_value,
    );
}

impl RecordForm<'_> {
    /// Shows a value's parts, and returns whether it is the kind of group that its shape says.
    pub(super) fn group(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        match (&self.schema[slot.shape].form, slot.value) {
            (Form::Struct { fields, .. }, Json::Object(_))
                if self
                    .record
                    .source(slot.address.steps())
                    .is_none_or(|source| !source.starts_with('{')) =>
            {
                boxed(ui, |ui| {
                    self.fields(ui, slot.address, &Vec::from_iter(fields), slot.value);
                    self.other_fields(ui, slot, None);
                });
            }
            (Form::Tuple(shapes), Json::Array(items)) if shapes.len() == items.len() => {
                let is_one_line = items.iter().all(Json::is_number)
                    && ui.available_width() > NUMBER_ROOM * items.len() as f32;
                let layout = if is_one_line {
                    Layout::left_to_right(Align::Min)
                } else {
                    Layout::top_down(Align::Min)
                };
                ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), layout, |ui| {
                    for (index, (&shape, value)) in shapes.iter().zip(items).enumerate() {
                        ui.push_id(index, |ui| {
                            self.value(
                                ui,
                                FormValue {
                                    address: &slot.address.item(index),
                                    shape,
                                    value,
                                },
                            );
                        });
                    }
                });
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
            (Form::Map { key, .. }, Json::Object(entries)) => {
                self.entries(ui, slot, entries.iter());
                self.new_key(ui, slot, *key, entries);
            }
            _ => return false,
        }
        true
    }

    /// The fields that the schema welcomes without naming them, but for the one that is a grid.
    pub(super) fn other_fields(&mut self, ui: &mut Ui, whole: FormValue<'_>, grid: Option<&str>) {
        let Form::Struct { fields, .. } = &self.schema[whole.shape].form else {
            return;
        };
        let others = whole
            .value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, _)| {
                Some(name.as_str()) != grid && fields.iter().all(|field| field.name != **name)
            });
        self.entries(ui, whole, others);
    }

    fn entries<'a>(
        &mut self,
        ui: &mut Ui,
        whole: FormValue<'_>,
        entries: impl Iterator<Item = (&'a String, &'a Json)>,
    ) {
        let entries = Vec::from_iter(entries.take(MAX_SHOWN_ITEMS));
        let labels = Labels::fitting(ui, entries.iter().map(|(name, _)| name));
        for (name, value) in entries {
            self.keyed(ui, labels, whole, name, value);
        }
    }

    /// An entry that can be removed.
    fn keyed(
        &mut self,
        ui: &mut Ui,
        labels: Labels,
        whole: FormValue<'_>,
        name: &str,
        value: &Json,
    ) {
        let Some(shape) = self.schema.part(whole.shape, &Step::Name(name.to_owned())) else {
            return;
        };
        let address = whole.address.field(name);
        let slot = FormValue {
            address: &address,
            shape,
            value,
        };
        labels.row(ui, &address, name, value, |ui| {
            ui.horizontal_top(|ui| {
                beside_buttons(ui, 1, |ui| self.value(ui, slot));
                if icon_button(ui, Icon::X, &format!("Remove {}", slot.name())).clicked() {
                    self.edit("Remove", &address, |edit| edit.remove(&address));
                }
            });
        });
    }

    fn new_key(
        &mut self,
        ui: &mut Ui,
        map: FormValue<'_>,
        key: ShapeId,
        entries: &Map<String, Json>,
    ) {
        let add = |ui: &mut Ui, is_enabled| {
            ui.add_enabled(is_enabled, egui::Button::new(with_icon(Icon::Plus, "Add")))
                .accessible_name(format!("Add to {}", map.name()))
        };
        let typed = |ui: &mut Ui| {
            let id = ui.scope_id().with("new key");
            let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            let field = ui
                .add(
                    TextEdit::singleline(&mut name)
                        .hint_text("key")
                        .desired_width(120.0)
                        .margin(FIELD_MARGIN),
                )
                .accessible_name(format!("New key of {}", map.name()));
            let is_added = add(ui, !name.is_empty()).clicked()
                || (field.lost_focus()
                    && !name.is_empty()
                    && ui.input(|input| input.key_pressed(Key::Enter)));
            let added = is_added.then(|| std::mem::take(&mut name));
            ui.data_mut(|data| data.insert_temp(id, name));
            added
        };
        let name = match &self.schema[key].form {
            Form::String {
                role: Role::Reference(collection),
                ..
            } => pick_record(self.project, &add(ui, true), collection),
            _ => ui.horizontal(typed).inner,
        };
        if let Some(name) = name.filter(|name| !entries.contains_key(name))
            && let Some(shape) = self.schema.part(map.shape, &Step::Name(name.clone()))
        {
            self.set(
                FormValue {
                    address: &map.address.field(name),
                    shape,
                    value: &Json::Null,
                },
                &self.initial_value(shape),
                None,
            );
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

    fn list(
        &mut self,
        ui: &mut Ui,
        list: FormValue<'_>,
        shape: ShapeId,
        length: &Length,
        items: &[Json],
    ) {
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
                            index,
                            items.len() > *length.start(),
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
        let added = match &self.schema[shape].form {
            Form::String {
                role: Role::Reference(collection),
                ..
            } => pick_record(self.project, &add, collection).map(Json::from),
            _ => add.clicked().then(|| self.initial_value(shape)),
        };
        if let Some(value) = &added {
            self.edit("Add to", list.address, |edit| {
                edit.insert(list.address, items.len(), value)
            });
        }
    }

    fn item(
        &mut self,
        ui: &mut Ui,
        list: FormValue<'_>,
        item: FormValue<'_>,
        index: usize,
        is_removable: bool,
    ) {
        let grip = egui::Button::new(RichText::new(Icon::GripVertical.unicode()).weak())
            .frame(false)
            .min_size(vec2(14.0, ui.spacing().interact_size.y))
            .sense(Sense::click_and_drag());
        let grip = ui
            .add(grip)
            .accessible_name(format!("Move {}", item.name()))
            .on_hover_text("Drag to reorder")
            .on_hover_cursor(egui::CursorIcon::Grab);
        // Groups of the same fields look alike, so they are counted.
        if matches!(self.schema[item.shape].form, Form::Struct { .. }) {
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
        beside_buttons(ui, 1, |ui| self.value(ui, item));
        if is_removable && icon_button(ui, Icon::X, &format!("Remove {}", item.name())).clicked() {
            self.edit("Remove", item.address, |edit| edit.remove(item.address));
        }
    }
}
