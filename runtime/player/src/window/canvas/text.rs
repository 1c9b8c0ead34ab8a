//! Text on a canvas: single lines that are made to fit, and paragraphs.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect};
use playbench_ui::Icon;

use super::Canvas;

/// A line that is too long shrinks to this fraction of its size before it is cut short.
const MIN_TEXT_SCALE: f32 = 0.75;

impl Canvas<'_> {
    pub(super) fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.unit).round().max(1.0))
    }

    /// How many units wide a line is at its full size.
    pub(super) fn width_of(&self, text: &str, size: f32) -> f32 {
        let job =
            LayoutJob::simple_singleline(text.to_owned(), self.font(size), Color32::PLACEHOLDER);
        self.ui.painter().layout_job(job).size().x / self.unit
    }

    /// One line of text in `rect`, `size` units high if they fit.
    pub fn text(&self, rect: Rect, align: Align2, text: &str, size: f32, color: Color32) {
        let fraction = rect.width() / self.unit / self.width_of(text, size);
        let mut font = self.font(size);
        if fraction < 1.0 {
            // Letters lie on whole pixels, so a line is a little wider than was worked out.
            font.size = (font.size * (0.97 * fraction).max(MIN_TEXT_SCALE))
                .floor()
                .max(1.0);
        }
        let mut job = LayoutJob::simple_singleline(text.to_owned(), font, Color32::PLACEHOLDER);
        if fraction < 1.0 {
            job.wrap = TextWrapping::truncate_at_width(rect.width());
        }
        let galley = self.ui.painter().layout_job(job);
        let place = align.align_size_within_rect(galley.size(), rect);
        self.ui.painter().galley(place.min, galley, color);
    }

    /// Like [`Self::text`], for text that a screen reader should find.
    pub fn label(&self, rect: Rect, align: Align2, text: &str, size: f32, color: Color32) {
        self.text(rect, align, text, size, color);
        self.name(rect, text);
    }

    /// A [`Self::label`] in the middle of `rect`, in the colour of text.
    pub fn heading(&self, rect: Rect, text: &str, size: f32) {
        self.label(rect, Align2::CENTER_CENTER, text, size, self.palette.text);
    }

    /// Small, faint text in the middle of `rect`, such as the keys to press.
    pub fn hint(&self, rect: Rect, text: &str) {
        self.text(
            rect,
            Align2::CENTER_CENTER,
            text,
            12.0,
            self.palette.faint(),
        );
    }

    /// A [`Self::hint`] about keys, which a touch screen does without.
    pub fn key_hint(&self, rect: Rect, text: &str) {
        if !self.uses_touch {
            self.hint(rect, text);
        }
    }

    /// An icon in the middle of `rect`.
    pub fn icon(&self, rect: Rect, icon: Icon, size: f32, color: Color32) {
        self.text(
            rect,
            Align2::CENTER_CENTER,
            &icon.unicode().to_string(),
            size,
            color,
        );
    }

    /// Text that wraps, in as many lines as `rect` has room for.
    pub fn paragraph(&self, rect: Rect, align: Align2, text: &str, size: f32, color: Color32) {
        let mut job = LayoutJob::simple(text.to_owned(), self.font(size), color, rect.width());
        job.halign = align.x();
        job.wrap.max_rows = (rect.height() / (1.2 * size * self.unit)) as usize;
        let galley = self.ui.painter().layout_job(job);
        let top = align.align_size_within_rect(galley.size(), rect).top();
        self.ui
            .painter()
            .galley([align.pos_in_rect(&rect).x, top].into(), galley, color);
        self.name(rect, text);
    }
}
