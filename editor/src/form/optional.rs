//! The widgets for values that may be absent: options, however nested, and fields that are left out.

use egui::{Checkbox, Ui};
use playbench_core::schema::{Field, Form, Role, ShapeId};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;
use serde_json::Value as Json;

use super::groups::beside_buttons;
use super::{FormValue, RecordForm};
use crate::widgets::pointer_button;

impl RecordForm<'_> {
    /// How many `Some`s stand around a value, be they written or implied.
    fn somes(&self, slot: FormValue<'_>) -> usize {
        let layers = std::iter::successors(self.written(slot.address), |place| place.inner());
        let somes = layers.filter(|place| match place.form() {
            Form::Optional(inner) => place.inner().is_some_and(|own| own.shape == *inner),
            Form::Any => place.is_explicit_some() && place.inner().is_some(),
            _ => false,
        });
        somes.count()
    }

    /// Sets a value that JSON cannot spell: `ron`, inside so many `Some`s.
    pub(super) fn set_within(&mut self, slot: FormValue<'_>, somes: usize, ron: &str) {
        let ron = format!("{}{ron}{}", "Some(".repeat(somes), ")".repeat(somes));
        self.edit("Set", slot.address, |edit| edit.set_ron(slot.address, &ron));
    }

    /// An option that stands inside `depth` others. `slot` has the shape of the value that may be there.
    pub(super) fn optional(&mut self, ui: &mut Ui, slot: FormValue<'_>, depth: usize) -> bool {
        let form = &self.schema[slot.shape].form;
        let mut is_set = !slot.value.is_null() || self.somes(slot) > depth;
        if matches!(form, Form::Unit) && slot.value.is_null() {
            let switch = ui.add(Checkbox::without_text(&mut is_set));
            match (switch.accessible_name(slot.name()).changed(), is_set) {
                (true, true) => self.fill(slot, depth + 1),
                (true, false) => self.clear(slot, depth),
                (false, _) => {}
            }
            return false;
        }
        // A reference is set by picking its record, which no starting value could stand for.
        if !is_set
            && depth == 0
            && let Role::Reference(collection) = self.schema[slot.shape].role()
        {
            self.reference(ui, slot, collection);
            return false;
        }
        if !is_set {
            let words = if depth == 0 {
                "Not set"
            } else {
                "Set to nothing"
            };
            self.absent(ui, slot, words, depth + 1);
            return false;
        }
        let row = |ui: &mut Ui| {
            let has_parts = beside_buttons(ui, 1, |ui| match *form {
                Form::Optional(shape) => self.optional(ui, FormValue { shape, ..slot }, depth + 1),
                _ => self.widget(ui, slot),
            });
            let verb = if depth == 0 { "Clear" } else { "Empty" };
            // In a row of a list, the × is that of the row.
            let icon = if self.is_compact {
                Icon::Eraser
            } else {
                Icon::X
            };
            if pointer_button(ui, icon, &format!("{verb} {}", slot.name())) {
                self.clear(slot, depth);
            }
            has_parts
        };
        ui.horizontal_top(row).inner
    }

    /// A field that is not written, and has no default that the schema knows.
    pub(super) fn left_out(&mut self, ui: &mut Ui, slot: FormValue<'_>, field: &Field) {
        let words = if field.is_required {
            "Missing"
        } else if self.schema[field.shape].has_unknown_default {
            "The game's default"
        } else {
            "Not set"
        };
        match self.schema[slot.shape].form {
            Form::Optional(shape) => self.absent(ui, FormValue { shape, ..slot }, words, 1),
            _ => self.absent(ui, slot, words, 0),
        }
    }

    fn absent(&mut self, ui: &mut Ui, slot: FormValue<'_>, words: &str, somes: usize) {
        ui.horizontal(|ui| {
            ui.colored_label(colors(ui).faint, words);
            if icon_button(ui, Icon::Plus, &format!("Set {}", slot.name())).clicked() {
                self.fill(slot, somes);
            }
        });
    }

    /// Gives a value that stands inside so many `Some`s its starting value.
    fn fill(&mut self, slot: FormValue<'_>, somes: usize) {
        match self.starting_part(slot.shape, None) {
            Json::Null if somes > 0 => {
                self.set_within(slot, somes, &self.schema.print(slot.shape, &Json::Null));
            }
            value => self.set(slot, &value, None),
        }
    }

    fn clear(&mut self, slot: FormValue<'_>, depth: usize) {
        if depth > 0 {
            return self.set_within(slot, depth, "None");
        }
        self.edit("Clear", slot.address, |edit| {
            edit.set(slot.address, &Json::Null)
        });
    }

    /// The value of a new part. One that has no type starts as its `neighbour`, or else as text.
    pub(super) fn starting_part(&self, shape: ShapeId, neighbour: Option<&Json>) -> Json {
        match (self.initial_value(shape), &self.schema[shape].form) {
            (Json::Null, Form::Any) => neighbour.cloned().unwrap_or_else(|| "".into()),
            (value, _) => value,
        }
    }
}
