//! The card that ends a play, in every game.

use egui::emath::easing;
use egui::{Align2, Color32, Rect};

use super::{ButtonStyle, Canvas};
use crate::window::CONFIRM;

const SPRING_TICKS: u32 = 18;

/// When an [`EndCard`] comes: the end of the play is seen for so many ticks, and then it springs in.
#[derive(Clone, Copy)]
pub struct FadeIn {
    /// In ticks.
    pub delay: u32,
}

impl FadeIn {
    /// The ticks from the end of the play until the card is at rest.
    pub const fn ticks(self) -> u32 {
        self.delay + SPRING_TICKS
    }

    /// How far the card has come, from 0 to 1, so many ticks after the end. There is none during the delay.
    pub fn fraction(self, ticks: u32) -> Option<f32> {
        Some((ticks.checked_sub(self.delay)? as f32 / SPRING_TICKS as f32).min(1.0))
    }
}

/// How a match of two has ended for the player.
#[derive(Clone, Copy)]
pub enum MatchResult {
    /// The player has won.
    Won,
    /// The opponent has won.
    Lost,
    /// It is a draw.
    Drawn,
    /// It has no result.
    Void,
}

/// The card that ends a play, once it is drawn. The game adds its lines and buttons.
pub struct EndCard<'a> {
    canvas: &'a Canvas<'a>,
    rect: Rect,
    has_arrived: bool,
}

impl Canvas<'_> {
    /// A card with a heading, which springs over the faded screen as `fraction` goes from 0 to 1.
    pub fn end_card(&self, fraction: f32, heading: &str, height: f32) -> EndCard<'_> {
        self.dim_screen(0.7 * fraction);
        self.bare_end_card(fraction, heading, height)
    }

    /// Like [`Self::end_card`], leaving the screen around it in use.
    pub fn bare_end_card(&self, fraction: f32, heading: &str, height: f32) -> EndCard<'_> {
        let rect = self.centred(
            [0.0, (1.0 - easing::back_out(fraction)) * 60.0],
            [250.0, height],
        );
        self.fill(rect.expand(2.0 * self.unit), 16.0, self.palette.accent);
        self.fill(rect, 14.0, self.palette.background);
        self.heading(self.row(rect, 12.0, [230.0, 34.0]), heading, 27.0);
        EndCard {
            canvas: self,
            rect,
            has_arrived: fraction >= 1.0,
        }
    }

    /// The [`Self::end_card`] of a match, with each side's name and score, the player's first, and why it has ended.
    pub fn match_card(
        &self,
        fraction: f32,
        result: MatchResult,
        sides: [(&str, u64); 2],
        why: Option<&str>,
    ) -> EndCard<'_> {
        let heading = match result {
            MatchResult::Won => self.word("common-you-win"),
            MatchResult::Lost => self.word("common-you-lose"),
            MatchResult::Drawn => self.word("common-draw"),
            MatchResult::Void => self.word("common-no-result"),
        };
        let card = self.end_card(fraction, heading, if why.is_some() { 222.0 } else { 180.0 });
        for (right, (name, score)) in [-57.0, 57.0].into_iter().zip(sides) {
            let rect = self.place(card.rect, Align2::CENTER_TOP, [right, 58.0], [106.0, 52.0]);
            self.counter(rect, name, &score.to_string());
        }
        if let Some(why) = why {
            let rect = card.row(114.0, [226.0, 50.0]);
            self.paragraph(rect, Align2::CENTER_CENTER, why, 13.0, self.palette.faint());
        }
        card
    }
}

impl EndCard<'_> {
    /// A rectangle of `size` units, `down` units under the card's top.
    pub fn row(&self, down: f32, size: [f32; 2]) -> Rect {
        self.canvas.row(self.rect, down, size)
    }

    /// Text across the card, whose middle is `down` units under its top.
    pub fn line(&self, down: f32, text: &str, size: f32, color: Color32) {
        let rect = self.row(down - 0.6 * size, [230.0, 1.2 * size]);
        self.canvas
            .label(rect, Align2::CENTER_CENTER, text, size, color);
    }

    /// The two buttons at its foot. Returns what goes with the one that was pressed.
    /// They wait until the card is at rest, since the keys that confirm also play the games.
    pub fn buttons<T>(&self, other: (&str, T), main: (&str, T)) -> Option<T> {
        let canvas = self.canvas;
        let place = |right| {
            canvas.place(
                self.rect,
                Align2::CENTER_BOTTOM,
                [right, -18.0],
                [106.0, 36.0],
            )
        };
        let is_other = canvas.button(place(-57.0), other.0, ButtonStyle::Plain);
        let is_main =
            canvas.button(place(57.0), main.0, ButtonStyle::Main) || canvas.is_pressed(&CONFIRM);
        is_main
            .then_some(main.1)
            .or(is_other.then_some(other.1))
            .filter(|_| self.has_arrived)
    }
}
