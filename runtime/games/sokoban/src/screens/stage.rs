//! The screen on which a stage is played, and the card that says it is cleared.

use std::collections::VecDeque;

use egui::{Vec2, vec2};
use playbench_player::window::cells::{step_of, vec_of};
use playbench_player::window::sliding::Swipe;
use playbench_player::window::{Canvas, FadeIn};

use super::board::BoardView;
use super::header::coins_button;
use super::menus::side_screens;
use super::{PlayContext, Screen, controls};
use crate::rules::{Cell, Direction, Event, Input, Sokoban};

/// The part of the way to its cell that a thing covers in a tick.
const EASING: f32 = 0.35;
const TICKS_PER_WALKED_CELL: u32 = 4;
const CLEARED: FadeIn = FadeIn { delay: 18 };

#[derive(Default)]
pub(super) struct StageScreen {
    /// Where the cat, then each parcel, is drawn. They trail the state.
    positions: Vec<Vec2>,
    /// The rest of a walk that a click asked for.
    swipe: Swipe,
    walk: VecDeque<Direction>,
    ticks: u32,
    pub(super) is_paused: bool,
    /// What the last clear paid, and for how many ticks it has been shown.
    cleared: Option<(u32, u32)>,
}

fn targets(state: &Sokoban) -> Vec<Vec2> {
    std::iter::once(&state.attempt.player)
        .chain(&state.attempt.boxes)
        .copied()
        .map(vec_of)
        .collect()
}

impl StageScreen {
    /// Gives the rules an input of the player's, which ends any walk.
    pub(super) fn apply(&mut self, context: &mut PlayContext<'_>, input: &Input) {
        self.walk.clear();
        self.is_paused = false;
        context.apply(input);
    }

    pub(super) fn on_event(&mut self, event: &Event, state: &Sokoban) {
        match *event {
            Event::Started(_) => {
                self.positions = targets(state);
                self.cleared = None;
            }
            Event::Blocked(direction) => {
                if let Some(cat) = self.positions.first_mut() {
                    *cat = vec_of(state.attempt.player) + step_of(direction) * 0.18;
                }
                self.walk.clear();
            }
            Event::Cleared { paid, .. } => self.cleared = Some((paid, 0)),
            Event::Moved(_) | Event::Undid(_) => self.cleared = None,
            _ => {}
        }
    }

    pub(super) fn tick(&mut self, context: &mut PlayContext<'_>) {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_PER_WALKED_CELL)
            && let Some(direction) = self.walk.pop_front()
        {
            // A parcel may have been put in the way since the walk was planned.
            if context
                .state()
                .attempt
                .boxes
                .contains(&direction.from(context.state().attempt.player))
            {
                self.walk.clear();
            } else {
                context.apply(&Input::Move(direction));
            }
        }
        for (at, target) in self.positions.iter_mut().zip(targets(context.state())) {
            *at = if (target - *at).length() < 0.01 {
                target
            } else {
                *at + (target - *at) * EASING
            };
        }
        self.cleared = self
            .cleared
            .map(|(paid, ticks)| (paid, CLEARED.ticks().min(ticks + 1)));
    }

    pub(super) fn is_moving(&self, state: &Sokoban) -> bool {
        !self.walk.is_empty()
            || self.positions != targets(state)
            || self
                .cleared
                .is_some_and(|(_, ticks)| ticks < CLEARED.ticks())
    }

    pub(super) fn show(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let keys = if self.is_paused { &[] } else { canvas.keys };
        for input in keys.iter().filter_map(|&key| controls::input_of(key)) {
            self.apply(context, &input);
        }
        let (content, stage) = (context.content, context.state().stage(context.content));
        let top = canvas.play_bar(canvas.text_of(&stage.title, &stage.id));
        let shop = coins_button(canvas, context, top.bar);
        if top.is_leaving {
            self.is_paused = !self.is_paused;
            self.walk.clear();
        }
        let (area, footer) = top
            .body
            .split_top_bottom_at_y(top.body.bottom() - 92.0 * canvas.unit);
        let board = BoardView::fit(
            canvas,
            context.state().level(content),
            &content.settings,
            area.shrink2(vec2(10.0, 2.0) * canvas.unit),
        );
        let (swiped, click) = self.swipe.read_pointer(canvas, board.rect);
        if let Some(direction) = swiped.filter(|_| !self.is_paused) {
            self.apply(context, &Input::Move(direction));
        }
        if let Some(position) = click {
            self.go_towards(context, board.cell_from_screen(position));
        }
        if let Some(input) = controls::show(canvas, context, footer) {
            self.apply(context, &input);
        }
        if self.positions.len() != 1 + context.state().attempt.boxes.len() {
            self.positions = targets(context.state());
        }
        board.paint(canvas, self.positions[0], &self.positions[1..]);
        if self.is_paused {
            return self.pause_menu(canvas, context);
        }
        if context.state().is_solved(content) {
            return self.cleared_card(canvas, context).or(shop);
        }
        shop
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, context: &PlayContext<'_>) -> Option<Screen> {
        let stages = (canvas.word("sokoban-stages"), Screen::StageSelect);
        let chosen = canvas.pause_with(&mut self.is_paused, &[stages]);
        side_screens(canvas, context, canvas.centred([0.0, 59.0], [240.0, 84.0])).or(chosen)
    }

    /// A click next to the cat moves or pushes. One further off walks there.
    fn go_towards(&mut self, context: &mut PlayContext<'_>, cell: Cell) {
        let attempt = &context.state().attempt;
        match Direction::ALL
            .into_iter()
            .find(|direction| direction.from(attempt.player) == cell)
        {
            Some(direction) => self.apply(context, &Input::Move(direction)),
            None => {
                self.walk = attempt
                    .walk_to(context.state().level(context.content), cell)
                    .unwrap_or_default()
                    .into();
            }
        }
    }

    fn cleared_card(
        &mut self,
        canvas: &Canvas<'_>,
        context: &mut PlayContext<'_>,
    ) -> Option<Screen> {
        let (content, stage) = (context.content, context.state().stage(context.content));
        // A clear that was made in this frame has not been handled yet.
        let (paid, ticks) = self.cleared.unwrap_or((
            0,
            if context.has_pending_events() {
                0
            } else {
                CLEARED.ticks()
            },
        ));
        // The last push can still be undone.
        let card = canvas.bare_end_card(
            CLEARED.fraction(ticks)?,
            canvas.word("sokoban-cleared"),
            196.0,
        );
        canvas.stars(
            card.row(54.0, [132.0, 38.0]),
            content.stars(stage, context.state().attempt.pushes),
        );
        if paid > 0 {
            let line = card.row(104.0, [230.0, 22.0]);
            canvas.amount(
                &content.settings.pictures.coin,
                line,
                paid,
                canvas.palette.accent,
            );
            canvas.name(
                line,
                &canvas.format_word("sokoban-coins-earned", &[("paid", &paid)]),
            );
        }
        let next = content.stage_after(&stage.id);
        let onward = match next {
            Some(_) => (canvas.word("sokoban-next"), Screen::Stage),
            None => (canvas.word("sokoban-stages"), Screen::StageSelect),
        };
        let chosen = card.buttons((canvas.word("sokoban-shop"), Screen::Shop), onward)?;
        if let Some(next) = next.filter(|_| chosen == Screen::Stage) {
            self.apply(context, &Input::Stage(next.id.clone()));
        }
        Some(chosen)
    }
}
