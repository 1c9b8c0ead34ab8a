//! The toast that slides over any screen when a quest is done.

use std::collections::VecDeque;

use egui::{Align2, Color32};
use playbench_player::window::Canvas;

use crate::rules::{Content, Event};

/// How long each is shown.
const TICKS: u32 = 150;

#[derive(Default)]
pub(super) struct Toasts {
    /// The quests that were just done or paid.
    waiting: VecDeque<Event>,
    /// For how long the first has been shown.
    ticks: u32,
}

impl Toasts {
    pub(super) fn on_event(&mut self, event: &Event) {
        if matches!(event, Event::ReadyToClaim(..) | Event::Completed(..)) {
            self.waiting.push_back(event.clone());
        }
    }

    pub(super) fn tick(&mut self) {
        self.ticks += u32::from(self.is_moving());
        if self.ticks == TICKS {
            self.waiting.pop_front();
            self.ticks = 0;
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn paint(&self, canvas: &Canvas<'_>, content: &Content) {
        let (quest_kind, id, text) = match self.waiting.front() {
            Some(Event::ReadyToClaim(quest_kind, id)) => {
                (quest_kind, id, canvas.word("sokoban-ready-to-claim"))
            }
            Some(Event::Completed(quest_kind, id)) => {
                (quest_kind, id, canvas.word("sokoban-complete"))
            }
            _ => return,
        };
        let Some(quest) = content
            .quests_of(*quest_kind)
            .iter()
            .find(|quest| quest.id == *id)
        else {
            return;
        };
        let shown = egui::emath::easing::cubic_out(
            (self.ticks.min(TICKS - self.ticks) as f32 / 12.0).min(1.0),
        );
        let card = canvas.place(
            canvas.rect,
            Align2::CENTER_TOP,
            [0.0, shown * 54.0 - 50.0],
            [210.0, 46.0],
        );
        canvas.fill(card, 12.0, canvas.palette.accent);
        canvas.art(
            &quest.icon,
            canvas.place(card, Align2::LEFT_CENTER, [9.0, 0.0], [30.0, 30.0]),
            Color32::WHITE,
        );
        let line = |down, text, size| {
            canvas.text(
                canvas.place(card, Align2::LEFT_CENTER, [48.0, down], [156.0, 18.0]),
                Align2::LEFT_CENTER,
                text,
                size,
                canvas.palette.background,
            );
        };
        line(-8.0, canvas.text_of(&quest.name, &quest.id), 15.0);
        line(10.0, text, 12.0);
    }
}
