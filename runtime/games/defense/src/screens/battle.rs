//! The screen on which a battle is fought, and what the player does there.

use egui::{Align2, Key, vec2};
use playbench_player::window::cells::point_of;
use playbench_player::window::sliding::Swipe;
use playbench_player::window::{Canvas, PauseChoice};
use playbench_sim::{Cell, TICKS_PER_SECOND};

use super::field::FieldView;
use super::scene::Scene;
use super::{PlayContext, Screen, hud, overlays};
use crate::rules::{Event, Fight, Input};

/// How long an offer or the result takes to come in. It takes no input until then, since a player may be pressing keys.
const OVERLAY_TICKS: u8 = 30;
const SHAKE_TICKS: u8 = 14;

#[derive(Default)]
pub(super) struct BattleScreen {
    pub(super) is_paused: bool,
    /// Whether the battle stands still until it is clicked.
    pub(super) is_waiting: bool,
    pub(super) shows_ranges: bool,
    scene: Scene,
    swipe: Swipe,
    /// The unit whose range and numbers are shown.
    chosen: Option<Cell>,
    overlay_ticks_left: u8,
    shake_ticks_left: u8,
}

impl BattleScreen {
    pub(super) fn on_event(&mut self, event: &Event, context: &PlayContext<'_>) {
        self.scene
            .on_event(event, &context.state().fight, context.content);
        match event {
            Event::Started => {
                self.chosen = None;
                self.is_paused = false;
            }
            Event::Slid(slide) => {
                self.chosen = slide
                    .moves
                    .iter()
                    .find(|(from, ..)| Some(*from) == self.chosen)
                    .map(|(_, to, _)| *to);
            }
            Event::Offered | Event::Ended(_) => self.overlay_ticks_left = OVERLAY_TICKS,
            Event::Breached(_) => self.shake_ticks_left = SHAKE_TICKS,
            _ => {}
        }
    }

    pub(super) fn tick(&mut self, context: &PlayContext<'_>) {
        self.scene.tick();
        self.overlay_ticks_left = self.overlay_ticks_left.saturating_sub(1);
        self.shake_ticks_left = self.shake_ticks_left.saturating_sub(1);
        self.chosen = self
            .chosen
            .filter(|cell| context.state().fight.board.get(*cell) != 0);
    }

    pub(super) fn is_animated(&self) -> bool {
        self.scene.is_moving() || self.overlay_ticks_left > 0 || self.shake_ticks_left > 0
    }

    pub(super) fn show(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let (top, content, fight) = (canvas.play_bar(""), context.content, &context.state().fight);
        hud::header(canvas, top.bar, fight, content, self.shake_ticks_left);
        let (area, footer) = top
            .body
            .split_top_bottom_at_y(top.body.bottom() - 92.0 * canvas.unit);
        let (battle, route) = content.battle_and_route(&fight.battle(content).id);
        let field = FieldView::fit(
            area.shrink2(vec2(8.0 * canvas.unit, 0.0)),
            fight.board.size(),
            route,
            0.0,
        );
        field.paint(canvas.ui, canvas.project, content, battle, route);
        let range_cells: Vec<Cell> = fight
            .board
            .tiles()
            .map(|(cell, _)| cell)
            .filter(|cell| self.shows_ranges || self.chosen == Some(*cell))
            .collect();
        self.scene
            .paint(canvas, &field, fight, content, &range_cells);

        let (moves, click) = self.swipe.read(canvas, area);
        if let Some(click) = click {
            let clicked = fight
                .board
                .tiles()
                .map(|(cell, _)| cell)
                .find(|cell| field.square(point_of(*cell), 1.0).contains(click));
            self.chosen = clicked.filter(|cell| self.chosen != Some(*cell));
        }
        let is_summoned = hud::footer(canvas, footer, fight, content, self.chosen)
            || canvas.is_pressed(&[Key::Space]);
        self.is_waiting &=
            click.is_none() && moves.is_empty() && !is_summoned && canvas.keys.is_empty();
        self.banner(canvas, &field, fight);
        self.is_paused ^= top.is_leaving;
        if self.is_paused {
            return self.pause_menu(canvas, context);
        }
        if !fight.is_running() {
            let fraction = 1.0 - f32::from(self.overlay_ticks_left) / f32::from(OVERLAY_TICKS);
            return overlays::show(canvas, context, fraction);
        }
        let slides = moves.into_iter().map(Input::Slide);
        context.apply_all(slides.chain(is_summoned.then_some(Input::Summon)));
        None
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, context: &mut PlayContext<'_>) -> Option<Screen> {
        let restart = canvas.word("common-restart");
        let leave = canvas.word("defense-leave-the-battle");
        match canvas.pause_menu(&mut self.is_paused, Some(restart), leave)? {
            PauseChoice::Restart => {
                context.apply(&Input::Restart);
                None
            }
            PauseChoice::Options => Some(Screen::Options),
            PauseChoice::Leave => Some(Screen::Lobby),
        }
    }

    fn banner(&self, canvas: &Canvas<'_>, field: &FieldView, fight: &Fight) {
        let wave = fight.wave.number();
        let seconds = fight.wave.pause.div_ceil(TICKS_PER_SECOND);
        let text = match seconds {
            _ if self.is_waiting => canvas
                .word_or_touch("defense-click-to-start", "defense-click-to-start-touch")
                .to_owned(),
            1.. if fight.is_running() => canvas.format_word(
                "defense-wave-countdown",
                &[("wave", &wave), ("seconds", &seconds)],
            ),
            _ => return,
        };
        let rect = canvas.row(field.rect, 4.0, [150.0, 24.0]);
        canvas.fill(rect, 12.0, canvas.palette.background.gamma_multiply(0.9));
        canvas.label(
            rect,
            Align2::CENTER_CENTER,
            &text,
            14.0,
            canvas.palette.accent,
        );
    }
}
