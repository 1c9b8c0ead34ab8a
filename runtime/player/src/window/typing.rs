//! Text on a game's screen that is more than a line of its own words: fields to type in, and paragraphs.

use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, FontId, Key, Rect, Role, Sense, StrokeKind, WidgetInfo};

use super::canvas::Canvas;

impl Canvas<'_> {
    /// Adds what was typed in this frame to `text`, up to `longest` characters, and takes away what was erased.
    /// Delete empties it, and what is pasted takes its place.
    pub(crate) fn type_into(&self, text: &mut String, longest: usize) {
        if self.is_pressed(&[Key::Delete, Key::Paste]) {
            text.clear();
        }
        let typed = if text.is_empty() {
            self.typed.trim_start()
        } else {
            self.typed
        };
        self.keys
            .iter()
            .filter(|key| **key == Key::Backspace)
            .for_each(|_| _ = text.pop());
        let room = longest.saturating_sub(text.chars().count());
        text.extend(
            typed
                .chars()
                .filter(|character| !character.is_control())
                .take(room),
        );
    }

    /// A field known as `name`, which shows `hint` while it is empty. Returns whether it was clicked.
    pub(crate) fn field(
        &self,
        rect: Rect,
        name: &str,
        text: &str,
        hint: &str,
        is_active: bool,
    ) -> bool {
        let response = self
            .ui
            .interact(rect, self.ui.scope_id().with(name), Sense::CLICK);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(text.to_owned()),
            ..WidgetInfo::labeled(Role::TextInput, true, name)
        });
        self.fill(rect, 8.0, self.palette.floor);
        let (inside, ink) = (
            rect.shrink2([10.0 * self.unit, 0.0].into()),
            self.palette.background,
        );
        let (words, color) = if text.is_empty() {
            (hint, ink.gamma_multiply(0.5))
        } else {
            (text, ink)
        };
        let galley = self.ui.painter().layout_no_wrap(
            words.to_owned(),
            FontId::proportional((16.0 * self.unit).round()),
            color,
        );
        // The end of a long text stays in view, since that is where it grows.
        let align = if galley.size().x > inside.width() && !text.is_empty() {
            Align2::RIGHT_CENTER
        } else {
            Align2::LEFT_CENTER
        };
        let place = align.anchor_size(align.pos_in_rect(&inside), galley.size());
        self.ui.painter_at(inside).galley(place.min, galley, color);
        if is_active {
            let caret = if text.is_empty() {
                place.left() - self.unit
            } else {
                place.right() + self.unit
            };
            self.ui
                .painter()
                .vline(caret, place.y_range(), (1.5 * self.unit, ink));
            self.ui.painter().rect_stroke(
                rect,
                8.0 * self.unit,
                (2.0 * self.unit, self.palette.accent),
                StrokeKind::Outside,
            );
            // An input method, which Korean needs, is switched on only while something asks for it.
            let asked = egui::output::IMEOutput {
                purpose: egui::IMEPurpose::Normal,
                rect,
                cursor_rect: rect,
                should_interrupt_composition: false,
            };
            self.ui
                .output_mut(|output| _ = output.ime.get_or_insert(asked));
        }
        response.clicked()
    }

    /// Words that wrap, centred from the top of `rect`.
    pub(crate) fn paragraph(&self, rect: Rect, words: &str, size: f32, color: Color32) {
        let mut job = LayoutJob::simple(
            words.to_owned(),
            FontId::proportional((size * self.unit).round()),
            color,
            rect.width(),
        );
        (job.halign, job.wrap.max_rows) = (
            Align::Center,
            (rect.height() / (1.2 * size * self.unit)) as usize,
        );
        self.ui
            .painter()
            .galley(rect.center_top(), self.ui.painter().layout_job(job), color);
        self.name(rect, words);
    }
}
