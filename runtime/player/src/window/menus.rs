//! The parts of a screen that every game has: the title, the top bar, the pause menu and the card that ends a play.

use egui::emath::easing;
use egui::{Align2, Color32, Key, Rect, Sense, Vec2};
use lucide_icons::Icon;
use playbench_core::Art;

use super::canvas::{Canvas, Look};

/// The keys that press a screen's main button.
pub(crate) const CONFIRM: [Key; 2] = [Key::Enter, Key::Space];

/// The top of a screen.
pub(crate) struct TopBar {
    pub(crate) bar: Rect,
    /// What is left under it.
    pub(crate) room: Rect,
    /// Whether its button, or Escape, was pressed.
    pub(crate) is_leaving: bool,
}

impl Canvas<'_> {
    /// A title, with a way back at its left.
    pub(crate) fn top_bar(&self, title: &str) -> TopBar {
        self.bar_with(title, Icon::ChevronLeft, self.say("Back", "뒤로"))
    }

    /// Like [`Self::top_bar`], over a play that is paused before it is left.
    pub(crate) fn play_bar(&self, title: &str) -> TopBar {
        self.bar_with(title, Icon::Menu, self.say("Menu", "메뉴"))
    }

    fn bar_with(&self, title: &str, icon: Icon, name: &str) -> TopBar {
        let (bar, room) = self
            .rect
            .split_top_bottom_at_y(self.rect.top() + 54.0 * self.unit);
        let is_clicked = self.icon_button(
            self.place(bar, Align2::LEFT_CENTER, [10.0, 0.0], [38.0, 32.0]),
            icon,
            name,
            Look::Plain,
        );
        if !title.is_empty() {
            self.label(
                bar.shrink2([96.0 * self.unit, 0.0].into()),
                Align2::CENTER_CENTER,
                title,
                21.0,
                self.palette.text,
            );
        }
        TopBar {
            bar,
            room,
            is_leaving: is_clicked || self.is_pressed(&[Key::Escape]),
        }
    }

    /// A rectangle of `size` units whose middle is `offset` units from that of the screen.
    pub(crate) fn centred(&self, offset: [f32; 2], size: [f32; 2]) -> Rect {
        self.place(self.rect, Align2::CENTER_CENTER, offset, size)
    }

    /// A game's name and motto, under a row of its pictures.
    pub(crate) fn title(&self, pictures: &[&Art], name: &str, motto: &str) {
        let side = 92_f32.min(330.0 / pictures.len().max(1) as f32);
        for (index, art) in pictures.iter().enumerate() {
            let right = (index as f32 - (pictures.len() - 1) as f32 / 2.0) * side * 1.05;
            self.art(
                art,
                self.centred([right, -138.0], [side; 2]),
                Color32::WHITE,
            );
        }
        self.label(
            self.centred([0.0, -50.0], [390.0, 56.0]),
            Align2::CENTER_CENTER,
            name,
            46.0,
            self.palette.text,
        );
        self.text(
            self.centred([0.0, -10.0], [390.0, 20.0]),
            Align2::CENTER_CENTER,
            motto,
            14.0,
            self.palette.faint(),
        );
    }

    /// Buttons under each other, from `down` units below the middle. The arrow keys choose among them, from the first.
    /// Returns what goes with the one that was pressed.
    pub(crate) fn menu<T: Copy>(&self, down: f32, entries: &[(&str, T)]) -> Option<T> {
        let (id, pass) = (
            self.ui.scope_id().with(("menu", entries.first()?.0)),
            self.ui.ctx().cumulative_pass_nr(),
        );
        // A menu that was not there a moment ago starts at its top.
        let kept = self
            .ui
            .data(|data| data.get_temp::<(u64, usize)>(id))
            .filter(|(seen, _)| seen + 1 >= pass);
        let steps = usize::from(self.is_pressed(&[Key::ArrowDown]))
            + usize::from(self.is_pressed(&[Key::ArrowUp])) * (entries.len() - 1);
        let current = (kept.map_or(0, |(_, current)| current) + steps) % entries.len();
        self.ui
            .data_mut(|data| data.insert_temp(id, (pass, current)));
        let mut chosen = self.is_pressed(&CONFIRM).then_some(entries[current].1);
        for (index, (name, value)) in entries.iter().enumerate() {
            let (look, height) = (
                if index == current {
                    Look::Main
                } else {
                    Look::Plain
                },
                if index == 0 { 42.0 } else { 35.0 },
            );
            let rect = self.centred(
                [
                    0.0,
                    down + index as f32 * 44.0 + if index == 0 { 0.0 } else { 4.0 },
                ],
                [240.0, height],
            );
            chosen = chosen.or(self.button(rect, name, look).then_some(*value));
        }
        chosen
    }

    /// Fades the screen by `share`, and keeps clicks from what is on it.
    pub(crate) fn veil(&self, share: f32) {
        self.ui
            .interact(self.rect, self.ui.scope_id().with("veil"), Sense::CLICK);
        self.fill(
            self.rect,
            0.0,
            self.palette.background.gamma_multiply(share),
        );
    }

    /// The pause menu, whose first entry is to go on. Returns what goes with the one that was pressed.
    pub(crate) fn pause_menu<T: Copy>(&self, resume: T, others: &[(&str, T)]) -> Option<T> {
        self.veil(0.9);
        self.label(
            self.centred([0.0, -122.0], [240.0, 40.0]),
            Align2::CENTER_CENTER,
            self.say("Paused", "일시 정지"),
            30.0,
            self.palette.text,
        );
        self.menu(
            -60.0,
            &[&[(self.say("Resume", "계속하기"), resume)], others].concat(),
        )
    }

    /// A card with a heading, which springs into the middle as `share` goes from 0 to 1. Returns where it is.
    pub(crate) fn end_card(&self, share: f32, heading: &str, height: f32) -> Rect {
        let card = self.centred(
            [0.0, (1.0 - easing::back_out(share.clamp(0.0, 1.0))) * 60.0],
            [250.0, height],
        );
        self.fill(card.expand(2.0 * self.unit), 16.0, self.palette.accent);
        self.fill(card, 14.0, self.palette.background);
        self.label(
            self.place(card, Align2::CENTER_TOP, [0.0, 12.0], [230.0, 34.0]),
            Align2::CENTER_CENTER,
            heading,
            27.0,
            self.palette.text,
        );
        card
    }

    /// The two buttons at the foot of an [`Self::end_card`]. Returns whether the main one was pressed, if either was.
    pub(crate) fn end_buttons(&self, card: Rect, other: &str, main: &str) -> Option<bool> {
        let place = |right| self.place(card, Align2::CENTER_BOTTOM, [right, -18.0], [106.0, 36.0]);
        let (is_other, is_main) = (
            self.button(place(-57.0), other, Look::Plain),
            self.button(place(57.0), main, Look::Main) || self.is_pressed(&CONFIRM),
        );
        (is_other || is_main).then_some(is_main)
    }

    /// Three stars across `rect`, of which `earned` are lit.
    pub(crate) fn stars(&self, rect: Rect, earned: u8) {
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
    pub(crate) fn counter(&self, rect: Rect, caption: &str, figure: &str) {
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
