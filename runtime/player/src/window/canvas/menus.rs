//! The navigation that every game has: the top bar, the title, menus and the pause.

use egui::{Align2, Color32, Key, Rect, Sense};
use playbench_core::Art;
use playbench_ui::Icon;

use super::{ButtonStyle, Canvas};
use crate::window::{CONFIRM, TitleCard};

/// What a player can ask for in a pause, besides going on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PauseChoice {
    /// Begin the play again.
    Restart,
    /// Open the options.
    Options,
    /// Leave the play.
    Leave,
}

/// The top of a screen.
pub struct TopBar {
    /// The bar itself.
    pub bar: Rect,
    /// What is left under it.
    pub body: Rect,
    /// Whether its button, or Escape, was pressed.
    pub is_leaving: bool,
}

impl Canvas<'_> {
    /// A title, with a way back at its left.
    pub fn top_bar(&self, title: &str) -> TopBar {
        self.bar_with(title, Icon::ChevronLeft, self.word("common-back"))
    }

    /// Like [`Self::top_bar`], over a play that is paused before it is left.
    pub fn play_bar(&self, title: &str) -> TopBar {
        self.bar_with(title, Icon::Menu, self.word("common-menu"))
    }

    fn bar_with(&self, title: &str, icon: Icon, name: &str) -> TopBar {
        let (bar, body) = self
            .rect
            .split_top_bottom_at_y(self.rect.top() + 54.0 * self.unit);
        let is_clicked = self.icon_button(
            self.place(bar, Align2::LEFT_CENTER, [10.0, 0.0], [38.0, 32.0]),
            icon,
            name,
            ButtonStyle::Plain,
        );
        if !title.is_empty() {
            self.heading(bar.shrink2([96.0 * self.unit, 0.0].into()), title, 21.0);
        }
        TopBar {
            bar,
            body,
            is_leaving: is_clicked || self.is_pressed(&[Key::Escape]),
        }
    }

    /// A game's name and motto, under a row of its pictures.
    pub fn title(&self, pictures: &[&Art], title_card: &TitleCard) {
        let side = 92_f32.min(330.0 / pictures.len().max(1) as f32);
        for (index, art) in pictures.iter().enumerate() {
            let right = (index as f32 - (pictures.len() - 1) as f32 / 2.0) * side * 1.05;
            self.art(
                art,
                self.centred([right, -138.0], [side; 2]),
                Color32::WHITE,
            );
        }
        let [name, motto] = [title_card.name, title_card.motto].map(|key| self.word(key));
        self.heading(self.centred([0.0, -50.0], [390.0, 56.0]), name, 46.0);
        self.text(
            self.centred([0.0, -10.0], [390.0, 20.0]),
            Align2::CENTER_CENTER,
            motto,
            14.0,
            self.palette.faint(),
        );
    }

    /// The position that the up and down keys are on, in the list known as `name`. A list that was not there a moment ago starts at its top.
    pub fn cursor(&self, name: &str, count: usize) -> usize {
        let count = count.max(1);
        self.frame_state(name, |current: &mut usize| {
            let steps = self.keys.iter().map(|key| match key {
                Key::ArrowDown => 1,
                Key::ArrowUp => count - 1,
                _ => 0,
            });
            *current = (*current + steps.sum::<usize>()) % count;
        })
    }

    /// Buttons under each other, from `down` units below the middle. Returns what goes with the one that was pressed.
    pub fn menu<T: Clone>(&self, down: f32, entries: &[(&str, T)]) -> Option<T> {
        let current = self.cursor(entries.first()?.0, entries.len());
        let mut chosen = self
            .is_pressed(&CONFIRM)
            .then(|| entries[current].1.clone());
        for (index, (name, value)) in entries.iter().enumerate() {
            let (lower, height) = if index == 0 { (0.0, 42.0) } else { (4.0, 35.0) };
            let rect = self.centred([0.0, down + index as f32 * 44.0 + lower], [240.0, height]);
            let is_clicked = self.button(rect, name, ButtonStyle::main_if(index == current));
            chosen = chosen.or(is_clicked.then(|| value.clone()));
        }
        chosen
    }

    /// Fades the screen by `fraction`, and keeps clicks from what is on it.
    pub fn dim_screen(&self, fraction: f32) {
        self.ui
            .interact(self.rect, self.ui.scope_id().with("veil"), Sense::CLICK);
        self.fill(
            self.rect,
            0.0,
            self.palette.background.gamma_multiply(fraction),
        );
    }

    /// Dims the play for a menu, under a heading that is `down` units below the middle.
    pub fn menu_overlay(&self, heading: &str, down: f32) {
        self.dim_screen(0.92);
        self.heading(self.centred([0.0, down], [240.0, 40.0]), heading, 30.0);
    }

    /// A pause whose first entry is to go on, which ends it. Returns what goes with any other that was pressed.
    pub fn pause_with<T: Copy>(&self, is_paused: &mut bool, others: &[(&str, T)]) -> Option<T> {
        self.menu_overlay(self.word("common-paused"), -122.0);
        let others = others.iter().map(|&(name, value)| (name, Some(value)));
        let entries = Vec::from_iter(
            [(self.word("common-resume"), None)]
                .into_iter()
                .chain(others),
        );
        let chosen = self.menu(-60.0, &entries)?;
        *is_paused = chosen.is_some();
        self.ui.request_repaint();
        chosen
    }

    /// The standard pause, with the game's own words for restarting and leaving. Only the options come back to it.
    pub fn pause_menu(
        &self,
        is_paused: &mut bool,
        restart: Option<&str>,
        leave: &str,
    ) -> Option<PauseChoice> {
        let others = Vec::from_iter(
            restart
                .map(|restart| (restart, PauseChoice::Restart))
                .into_iter()
                .chain([
                    (self.word("common-options"), PauseChoice::Options),
                    (leave, PauseChoice::Leave),
                ]),
        );
        let choice = self.pause_with(is_paused, &others)?;
        *is_paused = choice == PauseChoice::Options;
        Some(choice)
    }
}
