//! The widgets for values that are typed: numbers, text and colours.

use std::fmt::Display;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Key, Modifiers, Response, RichText, TextEdit, Ui};
use playbench_authoring::sheets::{DecimalMark, read_cell};
use playbench_core::Color;
use playbench_core::schema::{Bounds, parse_color};
use playbench_ui::Icon;
use playbench_ui::theme::colors;
use playbench_ui::widgets::icon_button;
use serde_json::{Number, Value as Json};

use super::notes::MARK_WIDTH;
use super::{FormValue, RecordForm};
use crate::widgets::{FIELD_MARGIN, pointer_button};

pub(super) const NUMBER_WIDTH: f32 = 84.0;
/// Longer lines are hard to read.
pub(super) const TEXT_WIDTH: f32 = 760.0;

/// As much of `width` as there is room for. A field that has none is scrolled to, rather than squeezed out of sight.
fn fitted(ui: &Ui, width: f32) -> f32 {
    width
        .min(ui.available_width() - MARK_WIDTH)
        .max(NUMBER_WIDTH.min(width))
}

#[derive(Debug, thiserror::Error)]
#[error("a colour looks like #ff8800")]
struct NotAColor;

/// What is in a field that is being typed in, which may not be a value yet.
#[derive(Clone, Default)]
struct TypedText {
    text: String,
    /// The value that the field last read or wrote. If the value is another, someone else has changed it.
    value: Json,
    /// Whether the click that gave the field the keyboard is over.
    is_entered: bool,
}

impl RecordForm<'_> {
    fn typing_in(&mut self, field: &Response, slot: FormValue<'_>) {
        if self
            .context
            .wants_keyboard
            .take_if(|new| slot.address.is_within(new))
            .is_some()
        {
            field.request_focus();
        }
        self.context.typing_in(field);
    }

    /// A field that writes each time its text is a value. While it is not, it says why, and the value
    /// is what it was before the typing began.
    /// Returns whether it has the keyboard.
    pub(super) fn entry<E: Display>(
        &mut self,
        ui: &mut Ui,
        slot: FormValue<'_>,
        shown: &str,
        width: f32,
        parse: impl Fn(&str) -> Result<Json, E>,
    ) -> bool {
        let id = ui.scope_id().with("entry");
        let draft = ui
            .data(|data| data.get_temp::<TypedText>(id))
            .filter(|draft| draft.value == *slot.value && ui.memory(|memory| memory.has_focus(id)));
        let mut draft = draft.unwrap_or_else(|| TypedText {
            text: shown.to_owned(),
            value: slot.value.clone(),
            is_entered: false,
        });
        let field = ui
            .add(
                TextEdit::singleline(&mut draft.text)
                    .id(id)
                    .desired_width(fitted(ui, width))
                    .margin(FIELD_MARGIN),
            )
            .accessible_name(slot.name());
        self.typing_in(&field, slot);
        // As in a spreadsheet, what is typed after Tab, or after a first click on a number, replaces the value.
        let was_entered = draft.is_entered;
        draft.is_entered = field.has_focus() && !field.is_pointer_button_down_on() || was_entered;
        if field.gained_focus() && !field.hovered()
            || field.clicked() && !was_entered && slot.value.is_number()
        {
            let mut state = TextEditState::default();
            let [start, end] = [0, draft.text.chars().count()].map(CCursor::new);
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(start, end)));
            state.store(ui.ctx(), id);
        }
        match parse(&draft.text) {
            Ok(value) if field.changed() => {
                self.set(slot, &value, Some(id));
                draft.value = value;
            }
            Err(error) if field.has_focus() && draft.text != shown => {
                // What was typed so far may have been a value, but not the one that is meant.
                if field.changed() {
                    self.context.cancel_typing(id);
                    self.context
                        .show_error(format!("{} is not changed: {error}", slot.address.short()));
                    let project = self.context.project();
                    draft.value = project
                        .record(slot.address)
                        .and_then(|record| record.locate(slot.address.steps()).ok()?.value)
                        .unwrap_or_default();
                }
                egui::Tooltip::for_widget(&field)
                    .show(|ui| ui.colored_label(colors(ui).error, error.to_string()));
            }
            _ => {}
        }
        ui.data_mut(|data| data.insert_temp(id, draft));
        field.has_focus()
    }

    /// A field for a number, with buttons and arrow keys that make it `stepped` up or down.
    fn number(&mut self, ui: &mut Ui, slot: FormValue<'_>, stepped: impl Fn(i8) -> Json) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let schema = self.schema;
            let has_focus =
                self.entry(
                    ui,
                    slot,
                    &slot.value.to_string(),
                    NUMBER_WIDTH,
                    |text| match schema.parse(slot.shape, text) {
                        Ok(number @ Json::Number(_)) => Ok(number),
                        _ => read_cell(schema, slot.shape, text, DecimalMark::Usual('.')),
                    },
                );
            for (sign, icon, verb, key) in [
                (-1, Icon::Minus, "Decrease", Key::ArrowDown),
                (1, Icon::Plus, "Increase", Key::ArrowUp),
            ] {
                let by_key =
                    has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
                let name = format!("{verb} {}", slot.name());
                if !self.is_compact && pointer_button(ui, icon, &name) || by_key {
                    self.set(slot, &stepped(sign), Some(ui.scope_id()));
                }
            }
        });
    }

    pub(super) fn integer(
        &mut self,
        ui: &mut Ui,
        slot: FormValue<'_>,
        Bounds { low, high, step }: Bounds<i128>,
    ) {
        let now = slot
            .value
            .as_number()
            .and_then(Number::as_i128)
            .unwrap_or(0);
        let step = step.map_or(1, |step| (step as i128).clamp(1, i64::MAX.into()));
        self.number(ui, slot, |sign| {
            Number::from_i128((now + i128::from(sign) * step).clamp(low, high)).into()
        });
    }

    pub(super) fn float(
        &mut self,
        ui: &mut Ui,
        slot: FormValue<'_>,
        Bounds { low, high, step }: Bounds<f64>,
    ) {
        let now = slot.value.as_f64().unwrap_or(0.0);
        let step = step.unwrap_or(if now.abs() < 10.0 { 0.1 } else { 1.0 });
        // Rounding keeps 0.1 + 0.2 from being written with seventeen digits.
        let rounded = |sum: f64| format!("{sum:.9}").parse().unwrap_or(sum);
        self.number(ui, slot, |sign| {
            rounded(now + f64::from(sign) * step)
                .clamp(low, high)
                .into()
        });
    }

    pub(super) fn switch(&mut self, ui: &mut Ui, slot: FormValue<'_>, mut is_on: bool) {
        if ui
            .add(egui::Checkbox::without_text(&mut is_on))
            .accessible_name(slot.name())
            .changed()
        {
            self.set(slot, &is_on.into(), None);
        }
    }

    pub(super) fn text(&mut self, ui: &mut Ui, slot: FormValue<'_>, text: &str) {
        let mut text = text.to_owned();
        let new_line = egui::KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter);
        let field = TextEdit::multiline(&mut text)
            .desired_rows(1)
            .return_key(new_line)
            .desired_width(fitted(ui, TEXT_WIDTH))
            .margin(FIELD_MARGIN);
        let field = ui.add(field).accessible_name(slot.name());
        self.typing_in(&field, slot);
        if field.changed() {
            self.set(slot, &text.into(), Some(field.id));
        }
    }

    pub(super) fn character(&mut self, ui: &mut Ui, slot: FormValue<'_>, text: &str) {
        self.entry(ui, slot, text, 32.0, |text| {
            text.parse::<char>()
                .map(|_| text.into())
                .or(Err("it is one character"))
        });
    }

    pub(super) fn color(&mut self, ui: &mut Ui, slot: FormValue<'_>, text: &str) {
        ui.horizontal(|ui| {
            let mut channels = parse_color(text).unwrap_or([0, 0, 0, u8::MAX]);
            let button = ui
                .color_edit_button_srgba_unmultiplied(&mut channels)
                .accessible_name(format!("Pick {}", slot.name()));
            if button.changed() {
                self.set(slot, &String::from(Color(channels)).into(), Some(button.id));
            }
            self.entry(ui, slot, text, NUMBER_WIDTH, |text| {
                parse_color(text.trim())
                    .map(|_| text.trim().into())
                    .ok_or(NotAColor)
            });
        });
    }

    /// A value that has no widget of its own, or does not fit its type, is edited as its text.
    pub(super) fn as_ron(&mut self, ui: &mut Ui, slot: FormValue<'_>) {
        let schema = self.schema;
        let source = self
            .record
            .source(slot.address.steps())
            .map_or_else(|| schema.print(slot.shape, slot.value), str::to_owned);
        ui.horizontal(|ui| {
            if source.contains('\n') {
                ui.label(
                    RichText::new(format!("{} …", source.lines().next().unwrap_or_default()))
                        .monospace(),
                );
            } else {
                self.entry(
                    ui,
                    slot,
                    &source,
                    TEXT_WIDTH.min(ui.available_width() - 60.0),
                    |text| schema.parse(slot.shape, text),
                );
            }
            if schema.parse(slot.shape, &source).is_err()
                && icon_button(
                    ui,
                    Icon::RotateCcw,
                    &format!("Replace {} with a valid value", slot.name()),
                )
                .clicked()
            {
                self.set(slot, &self.initial_value(slot.shape), None);
            }
        });
    }
}
