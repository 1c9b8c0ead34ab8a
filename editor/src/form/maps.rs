//! The widgets for values under keys: maps, and the fields that a schema does not name.

use egui::{Button, Id, Key, Modifiers, Response, Ui};
use playbench_core::Step;
use playbench_core::schema::{Form, Role, ShapeId};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::{icon_button, with_icon};
use serde_json::{Map, Value as Json};

use super::groups::{MAX_SHOWN_ITEMS, beside_buttons};
use super::labels::Labels;
use super::{FormValue, KeyControls, RecordForm, pick_record};
use crate::new_ids::free_key;
use crate::widgets::prose;

fn label(key: &str) -> &str {
    if key.is_empty() { "(empty)" } else { key }
}

impl RecordForm<'_> {
    pub(super) fn map(
        &mut self,
        ui: &mut Ui,
        map: FormValue<'_>,
        key: ShapeId,
        entries: &Map<String, Json>,
    ) {
        self.entries(ui, map, Some(key), entries.iter());
        if entries.len() > MAX_SHOWN_ITEMS {
            let more = entries.len() - MAX_SHOWN_ITEMS;
            ui.weak(format!("and {more} more, in the source"));
        }
        self.new_entry(ui, map, key);
    }

    /// Rows that can be removed, and given another key if that has a shape.
    pub(super) fn entries<'a>(
        &mut self,
        ui: &mut Ui,
        whole: FormValue<'_>,
        key: Option<ShapeId>,
        entries: impl Iterator<Item = (&'a String, &'a Json)>,
    ) {
        let entries = Vec::from_iter(entries.take(MAX_SHOWN_ITEMS));
        let labels = Labels::fitting(ui, entries.iter().map(|(name, _)| label(name)));
        for (name, value) in entries {
            let Some(shape) = self.schema.part(whole.shape, &Step::Name(name.clone())) else {
                continue;
            };
            let address = &whole.address.field(name);
            let slot = FormValue {
                address,
                shape,
                value,
            };
            let draft = ui.scope_id().with((address, "key"));
            let mut renamed = key.and_then(|key| self.key_row(ui, draft, whole, key, Some(name)));
            let row = |ui: &mut Ui| {
                beside_buttons(ui, 1 + u8::from(key.is_some()), |ui| self.value(ui, slot));
                if let Some(key) = key {
                    let words = format!("Change the key of {}", slot.name());
                    let button = icon_button(ui, Icon::Pencil, &words);
                    let picked = self.ask_for_key(&button, draft, whole, key, Some(name));
                    renamed = renamed.take().or(picked);
                }
                if icon_button(ui, Icon::X, &format!("Remove {}", slot.name())).clicked() {
                    self.edit("Remove", address, |edit| edit.remove(address));
                }
            };
            labels.row(ui, address, label(name), value, |ui| {
                ui.horizontal_top(row);
            });
            if let Some(new) = renamed.filter(|new| new != name) {
                let all = whole.value.as_object().into_iter().flatten();
                let map = Json::from_iter(
                    all.map(|(own, value)| (if own == name { &new } else { own }, value.clone())),
                );
                self.edit("Change the key of", address, |edit| {
                    edit.set(whole.address, &map)
                });
            }
        }
    }

    pub(super) fn new_entry(&mut self, ui: &mut Ui, map: FormValue<'_>, key: ShapeId) {
        let draft = ui.scope_id().with((map.address, "new key"));
        let name = if ui.data(|data| data.get_temp::<Json>(draft).is_some()) {
            self.key_row(ui, draft, map, key, None)
        } else {
            let button = ui
                .button(with_icon(Icon::Plus, "Add"))
                .accessible_name(format!("Add to {}", map.name()));
            self.ask_for_key(&button, draft, map, key, None)
        };
        if let Some(name) = name
            && let Some(shape) = self.schema.part(map.shape, &Step::Name(name.clone()))
        {
            let last = map
                .value
                .as_object()
                .and_then(|all| all.values().next_back());
            let (address, value) = (&map.address.field(name), &self.starting_part(shape, last));
            self.set(
                FormValue {
                    address,
                    shape,
                    value,
                },
                value,
                None,
            );
        }
    }

    /// Has `button` ask for a key, in place of `old` if there is one. A record is picked at once, and
    /// returned. Any other key is built in a [row](Self::key_row).
    fn ask_for_key(
        &mut self,
        button: &Response,
        draft: Id,
        map: FormValue<'_>,
        key: ShapeId,
        old: Option<&str>,
    ) -> Option<String> {
        let (project, schema) = (self.project, self.schema);
        if let Role::Reference(collection) = schema[key].role() {
            let id = pick_record(project, button, collection)?;
            if let Some(error) = self.key_error(map, key, &id, old) {
                self.context
                    .show_error(format!("Nothing is changed: {error}"));
                return None;
            }
            return Some(id);
        }
        if button.clicked() {
            let start = match old {
                Some(old) => schema.key_value(key, old).ok(),
                None => free_key(project, schema, key, |name| map.value.get(name).is_none()),
            };
            let start = start.unwrap_or_else(|| self.starting_part(key, None));
            button.ctx.data_mut(|data| data.insert_temp(draft, start));
        }
        None
    }

    fn key_error(
        &self,
        map: FormValue<'_>,
        key: ShapeId,
        name: &str,
        old: Option<&str>,
    ) -> Option<String> {
        if map.value.get(name).is_some() && old != Some(name) {
            return Some(format!("there is an entry for `{}` already", label(name)));
        }
        self.schema
            .key_value(key, name)
            .err()
            .map(|error| error.to_string())
    }

    /// The controls of the key that is being built under `draft`, if one is. Returns it once it is confirmed.
    fn key_row(
        &mut self,
        ui: &mut Ui,
        draft: Id,
        map: FormValue<'_>,
        key: ShapeId,
        old: Option<&str>,
    ) -> Option<String> {
        let (project, schema) = (self.project, self.schema);
        let mut value = ui.data_mut(|data| data.remove_temp::<Json>(draft))?;
        let row = |ui: &mut Ui| {
            ui.weak(old.map_or("New key".to_owned(), |old| {
                format!("{} becomes", label(old))
            }));
            let controls = KeyControls { project, schema };
            controls.show(ui, &format!("New key of {}", map.name()), key, &mut value);
            let name = match schema[key].form {
                Form::Optional(_) | Form::Union { .. } => schema.print(key, &value),
                _ => schema.key_name(key, &value),
            };
            let error = self.key_error(map, key, &name, old);
            let verb = if old.is_some() {
                "Change key"
            } else {
                "Add entry"
            };
            let is_confirmed = ui
                .add_enabled(error.is_none(), Button::new(verb).selected(true))
                .clicked();
            let is_cancelled = ui.button("Cancel").clicked();
            // A field that has just been left by one of these keys has given up the keyboard.
            let is_pressed = |key| {
                ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
                    && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
            };
            if is_confirmed || error.is_none() && is_pressed(Key::Enter) {
                return Some(name);
            }
            if !is_cancelled && !is_pressed(Key::Escape) {
                ui.data_mut(|data| data.insert_temp(draft, value));
            }
            if let Some(error) = error.filter(|_| !name.is_empty()) {
                ui.label(prose(&error, 13.0, colors(ui).error));
            }
            None
        };
        ui.push_id(draft, |ui| ui.horizontal_wrapped(row).inner)
            .inner
    }
}
