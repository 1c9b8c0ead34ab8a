//! Where a form's labels go: in a column as wide as they need, or above a value that needs the room.

use egui::{Align, Label, Layout, Response, Sense, Ui, vec2};
use playbench_core::Address;
use serde_json::Value as Json;

use crate::widgets::text_width;

/// The narrowest and the widest column. A longer label takes several lines.
const WIDTHS: [f32; 2] = [56.0, 190.0];
/// What a number with its buttons, or a picker, needs.
const SCALAR_WIDTH: f32 = 150.0;
/// What a list adds to an item: its grip, and the button that removes it.
const ITEM_WIDTH: f32 = 60.0;
/// What a group adds to a field: its frame, and a short label.
const GROUP_WIDTH: f32 = 100.0;
/// How far a value is set in when it is under its label.
const INDENT: f32 = 8.0;

/// The column of labels that the rows of a group share.
#[derive(Clone, Copy)]
pub(super) struct Labels {
    width: f32,
}

impl Labels {
    pub(super) fn fitting(ui: &Ui, labels: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let widest = labels
            .map(|label| text_width(ui, label.as_ref()))
            .fold(0.0, f32::max);
        let room = ui.available_width() - SCALAR_WIDTH - ui.spacing().item_spacing.x;
        Self {
            width: (widest + 8.0).min(room).clamp(WIDTHS[0], WIDTHS[1]),
        }
    }

    /// A label, and what `add_value` shows of `value`. Returns the label.
    pub(super) fn row(
        self,
        ui: &mut Ui,
        address: &Address,
        label: &str,
        value: &Json,
        add_value: impl FnOnce(&mut Ui),
    ) -> Response {
        let wanted = width_for(value);
        let is_under = wanted > SCALAR_WIDTH && wanted > ui.available_width() - self.width;
        let label = Label::new(label).wrap().sense(Sense::CLICK);
        let size = vec2(self.width, ui.spacing().interact_size.y);
        let row = |ui: &mut Ui| {
            if is_under {
                let label = ui.add(label);
                ui.horizontal_top(|ui| {
                    ui.add_space(INDENT);
                    ui.vertical(add_value);
                });
                return label;
            }
            let beside = |ui: &mut Ui| {
                let label =
                    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                        ui.set_min_size(size);
                        ui.add(label)
                    });
                ui.vertical(add_value);
                label.inner
            };
            ui.horizontal_top(beside).inner
        };
        ui.push_id(address, row).inner
    }
}

/// About how wide a value is with every label in it beside its field.
fn width_for(value: &Json) -> f32 {
    let widest = |parts: &mut dyn Iterator<Item = &Json>| {
        parts
            .take(super::groups::MAX_SHOWN_ITEMS)
            .map(width_for)
            .fold(SCALAR_WIDTH, f32::max)
    };
    match value {
        // A list of groups is a table, where that fits.
        Json::Array(items)
            if let Some(Json::Object(fields)) = items.first()
                && fields.len() > 1 =>
        {
            ITEM_WIDTH + SCALAR_WIDTH * fields.len() as f32
        }
        Json::Array(items) if !items.is_empty() => ITEM_WIDTH + widest(&mut items.iter()),
        // What a variant holds stands under its name.
        Json::Object(fields)
            if fields
                .keys()
                .all(|name| name.starts_with(char::is_uppercase)) =>
        {
            widest(&mut fields.values())
        }
        Json::Object(fields) => GROUP_WIDTH + widest(&mut fields.values()),
        _ => SCALAR_WIDTH,
    }
}
