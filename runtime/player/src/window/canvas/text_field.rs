//! Fields to type in on a canvas. Text grows and shrinks at its end.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Rect, Role, Sense, Stroke, WidgetInfo};

use super::Canvas;
use crate::window::TextInput;

/// What a field is for.
pub struct TextField<'a> {
    /// Its accessible name, which tells it from the screen's other fields.
    pub name: &'a str,
    /// It is shown while the field is empty.
    pub hint: &'a str,
    /// In characters.
    pub max_chars: usize,
}

impl TextField<'_> {
    /// Makes an edit to `text`, within the field's length.
    pub fn apply(&self, edit: &TextInput, text: &mut String) {
        if matches!(edit, TextInput::Replace(_)) {
            text.clear();
        }
        match edit {
            TextInput::Add(more) | TextInput::Replace(more) => {
                let more = if text.is_empty() {
                    more.trim_start()
                } else {
                    more
                };
                let chars_left = self.max_chars.saturating_sub(text.chars().count());
                text.extend(
                    more.chars()
                        .filter(|character| !character.is_control())
                        .take(chars_left),
                );
            }
            TextInput::Erase => {
                text.pop();
            }
            TextInput::Compose(_) => {}
        }
    }
}

impl Canvas<'_> {
    /// Makes this frame's edits. Returns what an input method is still putting together.
    fn type_into(&self, field: &TextField<'_>, text: &mut String) -> String {
        self.frame_state(field.name, |composed: &mut String| {
            for edit in self.edits {
                match edit {
                    TextInput::Compose(so_far) => composed.clone_from(so_far),
                    // The input method takes that one back itself.
                    TextInput::Erase if !composed.is_empty() => {}
                    edit => {
                        composed.clear();
                        field.apply(edit, text);
                    }
                }
            }
        })
    }

    /// Shows `text`, and gives it the keys while it `is_active`. Returns whether it was clicked.
    pub fn field(
        &self,
        rect: Rect,
        field: &TextField<'_>,
        text: &mut String,
        is_active: bool,
    ) -> bool {
        let composed = if is_active {
            self.type_into(field, text)
        } else {
            String::new()
        };
        let response = self
            .ui
            .interact(rect, self.ui.scope_id().with(field.name), Sense::CLICK);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("{text}{composed}")),
            ..WidgetInfo::labeled(Role::TextInput, true, field.name)
        });
        self.fill(rect, 8.0, self.palette.floor);
        let inside = rect.shrink2([10.0 * self.unit, 0.0].into());
        let text_color = self.palette.background;
        let mut job = LayoutJob::default();
        let plain = TextFormat::simple(self.font(16.0), text_color);
        let is_empty = text.is_empty() && composed.is_empty();
        if is_empty {
            job.append(
                field.hint,
                0.0,
                TextFormat {
                    color: text_color.gamma_multiply(0.5),
                    ..plain
                },
            );
        } else {
            job.append(text, 0.0, plain.clone());
            job.append(
                &composed,
                0.0,
                TextFormat {
                    underline: Stroke::new(self.unit, text_color),
                    ..plain
                },
            );
        }
        let galley = self.ui.painter().layout_job(job);
        // The end of a long text stays in view, since that is where it grows.
        let align = if galley.size().x > inside.width() && !is_empty {
            Align2::RIGHT_CENTER
        } else {
            Align2::LEFT_CENTER
        };
        let place = align.anchor_size(align.pos_in_rect(&inside), galley.size());
        self.ui
            .painter_at(inside)
            .galley(place.min, galley, text_color);
        if is_active {
            let x = if is_empty {
                place.left() - 2.0 * self.unit
            } else {
                place.right() + self.unit
            };
            let caret = Rect::from_x_y_ranges(x..=x + 1.5 * self.unit, place.y_range());
            self.fill(caret, 0.0, text_color);
            self.outline(rect.expand(2.0 * self.unit), 10.0, 2.0, self.palette.accent);
            // An input method, which Korean needs, is switched on only while something asks for it.
            let ime = egui::output::IMEOutput {
                purpose: egui::IMEPurpose::Normal,
                rect,
                cursor_rect: caret,
                should_interrupt_composition: false,
            };
            self.ui.output_mut(|output| {
                output.ime.get_or_insert(ime);
            });
        }
        response.clicked()
    }
}
