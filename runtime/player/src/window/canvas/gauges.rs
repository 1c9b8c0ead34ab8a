//! Figures on a canvas: meters, stars, counters and amounts of money.

use egui::{Align2, Color32, Rect, Vec2};
use playbench_core::Art;

use super::Canvas;

impl Canvas<'_> {
    /// A bar that is filled up to `fraction`, from 0 to 1.
    pub fn meter(&self, rect: Rect, fraction: f32) {
        self.fill(rect, 6.0, Color32::from_black_alpha(70));
        if fraction > 0.0 {
            self.fill(
                rect.with_max_x(
                    rect.left() + (rect.width() * fraction.min(1.0)).max(rect.height()),
                ),
                6.0,
                self.palette.accent,
            );
        }
    }

    /// A coin and a number, in the middle of `rect`.
    pub fn amount(&self, coin: &Art, rect: Rect, number: u32, color: Color32) {
        let digits = number.to_string();
        let size = 16_f32.min(90.0 / digits.len() as f32);
        let whole = self.place(
            rect,
            Align2::CENTER_CENTER,
            [0.0; 2],
            [22.0 + self.width_of(&digits, size), 18.0],
        );
        self.art(
            coin,
            self.place(whole, Align2::LEFT_CENTER, [0.0; 2], [17.0; 2]),
            Color32::WHITE,
        );
        self.text(whole, Align2::RIGHT_CENTER, &digits, size, color);
    }

    /// Three stars across `rect`, of which `earned` are lit.
    pub fn stars(&self, rect: Rect, earned: u8) {
        for (index, align) in (0..).zip([
            Align2::LEFT_CENTER,
            Align2::CENTER_CENTER,
            Align2::RIGHT_CENTER,
        ]) {
            let tint = if index < earned {
                Color32::WHITE
            } else {
                Color32::from_black_alpha(90)
            };
            self.art(
                &"⭐".into(),
                align.align_size_within_rect(Vec2::splat(rect.height()), rect),
                tint,
            );
        }
    }

    /// A small box with a caption over a figure, such as a score.
    pub fn counter(&self, rect: Rect, caption: &str, figure: &str) {
        self.fill(rect, 8.0, self.palette.card);
        let (top, rest) = rect.split_top_bottom_at_fraction(0.42);
        self.text(
            top,
            Align2::CENTER_BOTTOM,
            caption,
            10.0,
            self.palette.faint(),
        );
        self.text(
            rest,
            Align2::CENTER_CENTER,
            figure,
            17_f32.min(1.6 * rect.width() / self.unit / figure.chars().count().max(1) as f32),
            self.palette.text,
        );
        self.name(rect, &format!("{caption} {figure}"));
    }
}
