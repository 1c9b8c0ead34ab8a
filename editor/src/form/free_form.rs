//! The widgets for values that have no type. Their own text says which to show.

use egui::{Popup, Ui};
use playbench_core::ron::NodeKind;
use playbench_core::schema::{Bounds, ShapeId, is_variant_name};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;
use serde_json::Value as Json;

use super::groups::{beside_buttons, boxed};
use super::pickers::PICKER_WIDTH;
use super::variants::{NAME_RULE, with_payload};
use super::{FormValue, RecordForm};

/// What a value can be made, and the RON that it then starts as.
const KINDS: [(&str, &str); 8] = [
    ("Text", "\"\""),
    ("Whole number", "0"),
    ("Number", "0.0"),
    ("Yes or no", "false"),
    ("Name", "Name"),
    ("List", "[]"),
    ("Fields", "(name: \"\")"),
    ("Entries", "{}"),
];

impl RecordForm<'_> {
    /// Returns whether parts were shown.
    pub(super) fn free_form(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        let row = |ui: &mut Ui| {
            let has_parts = beside_buttons(ui, 1, |ui| self.as_written(ui, slot));
            if !has_parts {
                self.choose_kind(ui, slot, None);
            }
            has_parts
        };
        ui.horizontal_top(row).inner
    }

    fn as_written(&mut self, ui: &mut Ui, slot: FormValue<'_>) -> bool {
        let place = self.written(slot.address).map(|place| place.required());
        if let Some((name, _)) = place.and_then(|place| place.named_payload())
            && let Some(value) = slot.value.get(name)
        {
            with_payload(ui, Some(value), |ui| {
                self.name(ui, slot, name, |name| {
                    Json::from_iter([(name, value.clone())])
                });
                let (address, shape) = (&slot.address.field(name), ShapeId::ANY);
                ui.push_id("payload", |ui| {
                    self.value(
                        ui,
                        FormValue {
                            address,
                            shape,
                            value,
                        },
                    );
                });
            });
            return true;
        }
        match (place.map(|place| place.node.kind()), slot.value) {
            (Some(NodeKind::Range | NodeKind::Bytes | NodeKind::Error), _) => self.as_ron(ui, slot),
            (Some(NodeKind::Name), Json::String(name)) => {
                self.name(ui, slot, name, |name| name.into());
            }
            (Some(NodeKind::Char), Json::String(text)) => self.character(ui, slot, text),
            (_, Json::String(text)) => self.text(ui, slot, text),
            (_, Json::Null) => {
                ui.colored_label(colors(ui).faint, "Nothing");
            }
            (_, &Json::Bool(is_on)) => self.switch(ui, slot, is_on),
            (_, Json::Number(number)) if number.is_f64() => {
                let (low, high, step) = (f64::MIN, f64::MAX, None);
                self.float(ui, slot, Bounds { low, high, step });
            }
            (_, Json::Number(_)) => {
                let (low, high, step) = (i64::MIN.into(), u64::MAX.into(), None);
                self.integer(ui, slot, Bounds { low, high, step });
            }
            (Some(NodeKind::Tuple), Json::Array(items)) if !items.is_empty() => {
                self.tuple(ui, slot, items);
                return true;
            }
            (_, Json::Array(items)) => {
                self.list(ui, slot, ShapeId::ANY, &(0..=usize::MAX), items);
                return true;
            }
            (_, Json::Object(entries)) => {
                boxed(ui, |ui| self.map(ui, slot, ShapeId::ANY, entries));
                return true;
            }
        }
        false
    }

    /// The field for the name of a variant. `value_of` gives the value that has another name.
    fn name(
        &mut self,
        ui: &mut Ui,
        slot: FormValue<'_>,
        name: &str,
        value_of: impl Fn(&str) -> Json,
    ) {
        self.entry(ui, slot, name, PICKER_WIDTH, |text| {
            let is_name = is_variant_name(text.trim())
                && !matches!(text.trim(), "None" | "Some" | "true" | "false");
            is_name.then(|| value_of(text.trim())).ok_or(NAME_RULE)
        });
    }

    /// The menu that makes a value one of another kind, or with `variant` gives that variant one to hold.
    pub(super) fn choose_kind(&mut self, ui: &mut Ui, slot: FormValue<'_>, variant: Option<&str>) {
        let button = match variant {
            Some(_) => icon_button(ui, Icon::Plus, &format!("Give {} a value", slot.name())),
            None => icon_button(ui, Icon::Shapes, &format!("Kind of {}", slot.name())),
        };
        Popup::menu(&button).show(|ui| {
            for (kind, ron) in KINDS {
                if ui.button(kind).clicked() {
                    let ron = variant.map_or(ron.to_owned(), |name| format!("{name}({ron})"));
                    self.set_within(slot, 0, &ron);
                }
            }
        });
    }
}
