//! The curtain that closes on one screen and opens on the next.

use egui::{Color32, Rect, Sense};

use super::canvas::Canvas;

/// How long it takes to close, and again to open.
const TICKS: u8 = 10;
const FOLDS: u8 = 6;

/// The current screen of a game, and the curtain before it.
#[derive(Default)]
pub struct ScreenTransition<S> {
    /// The screen that is shown.
    pub screen: S,
    /// The screen that it last closed on.
    pub previous: S,
    /// The screen that it is closing for.
    next: Option<S>,
    /// How far it is closed, in ticks.
    closed: u8,
}

impl<S> ScreenTransition<S> {
    /// Keeps the keys from a screen that is being left. Call it before the screen is shown.
    pub fn begin(&self, canvas: &mut Canvas<'_>) {
        if self.is_closing() {
            canvas.drop_keys();
        }
    }

    /// Paints it over the screen, and closes it if that asks for another. Returns whether it has.
    pub fn finish(&mut self, canvas: &Canvas<'_>, next: Option<S>) -> bool
    where
        S: PartialEq,
    {
        self.paint(canvas);
        let is_leaving = next.as_ref().is_some_and(|next| *next != self.screen);
        if is_leaving {
            self.next = next;
        }
        is_leaving
    }

    /// Changes the screen at once, as a designer wants.
    pub fn cut_to(&mut self, screen: S) {
        self.screen = screen;
        self.next = None;
        self.closed = 0;
    }

    /// Whether the current screen is being left, and so takes no more input.
    pub fn is_closing(&self) -> bool {
        self.next.is_some()
    }

    /// Whether it is closing or opening.
    pub fn is_moving(&self) -> bool {
        self.is_closing() || self.closed > 0
    }

    /// Moves on by one tick, and changes the screen once it is closed.
    pub fn tick(&mut self) {
        self.closed = if self.is_closing() {
            TICKS.min(self.closed + 1)
        } else {
            self.closed.saturating_sub(1)
        };
        if let Some(next) = self.next.take_if(|_| self.closed == TICKS) {
            self.previous = std::mem::replace(&mut self.screen, next);
        }
    }

    fn paint(&self, canvas: &Canvas<'_>) {
        if self.is_closing() {
            canvas.ui.interact(
                canvas.rect,
                canvas.ui.scope_id().with("curtain"),
                Sense::CLICK,
            );
        }
        let fold = egui::emath::easing::sin_in_out(f32::from(self.closed) / f32::from(TICKS))
            * canvas.rect.width()
            / 2.0
            / f32::from(FOLDS);
        for index in (0..FOLDS).filter(|_| self.closed > 0) {
            let color = canvas
                .palette
                .card
                .lerp_to_gamma(Color32::BLACK, if index % 2 == 0 { 0.2 } else { 0.0 });
            for left in [
                canvas.rect.left() + f32::from(index) * fold,
                canvas.rect.right() - f32::from(index + 1) * fold,
            ] {
                canvas.fill(
                    Rect::from_x_y_ranges(left - 0.5..=left + fold + 0.5, canvas.rect.y_range()),
                    0.0,
                    color,
                );
            }
        }
    }
}
