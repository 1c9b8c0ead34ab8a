//! The screen on which a stage is played, and the card that says it is cleared.

use std::collections::VecDeque;

use egui::{Align2, Key, Rect, Sense, Vec2, vec2};
use playbench_games::sokoban::{Cell, Direction, Event, Input, Sokoban};

use super::board::{Board, spot_of};
use super::header::{amount, header};
use super::menus::side_screens;
use super::{Screen, Table};
use crate::window::{Canvas, Icon, Look, keys_of};

/// The part of the way to its cell that a thing covers in a tick.
const EASING: f32 = 0.35;
const TICKS_PER_WALKED_CELL: u32 = 4;
/// How long the cleared card takes to come in, after a pause to see the last push.
const CLEARED_TICKS: u32 = 36;

/// Each direction's icon and name.
const ARROWS: [(Direction, Icon, [&str; 2]); 4] = [
    (Direction::Left, Icon::ArrowLeft, ["Left", "왼쪽"]),
    (Direction::Up, Icon::ArrowUp, ["Up", "위"]),
    (Direction::Right, Icon::ArrowRight, ["Right", "오른쪽"]),
    (Direction::Down, Icon::ArrowDown, ["Down", "아래"]),
];

#[derive(Default)]
pub(super) struct StageScreen {
    /// Where the cat, then each parcel, is drawn. They trail the state.
    spots: Vec<Vec2>,
    /// The rest of a walk that a click asked for.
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
        .map(spot_of)
        .collect()
}

fn step_of(direction: Direction) -> Vec2 {
    spot_of(direction.from([1, 1])) - vec2(1.0, 1.0)
}

fn input_of(key: Key) -> Option<Input> {
    match key {
        Key::Z | Key::Backspace => Some(Input::Undo),
        Key::Y => Some(Input::Redo),
        Key::R => Some(Input::Restart),
        _ => Direction::ALL
            .into_iter()
            .find(|direction| keys_of(*direction).contains(&key))
            .map(Input::Move),
    }
}

impl StageScreen {
    /// Gives the rules an input of the player's, which ends any walk.
    pub(super) fn give(&mut self, table: &mut Table<'_>, input: &Input) {
        self.walk.clear();
        self.is_paused = false;
        table.give(input);
    }

    pub(super) fn hear(&mut self, event: &Event, state: &Sokoban) {
        match *event {
            Event::Started(_) => (self.spots, self.cleared) = (targets(state), None),
            Event::Blocked(direction) => {
                self.spots.first_mut().into_iter().for_each(|cat| {
                    *cat = spot_of(state.attempt.player) + step_of(direction) * 0.18
                });
                self.walk.clear();
            }
            Event::Cleared { paid, .. } => self.cleared = Some((paid, 0)),
            Event::Moved(_) | Event::Undid(_) => self.cleared = None,
            _ => {}
        }
    }

    pub(super) fn tick(&mut self, table: &mut Table<'_>) {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_PER_WALKED_CELL)
            && let Some(direction) = self.walk.pop_front()
        {
            // A parcel may have been put in the way since the walk was planned.
            if table
                .state()
                .attempt
                .boxes
                .contains(&direction.from(table.state().attempt.player))
            {
                self.walk.clear();
            } else {
                table.give(&Input::Move(direction));
            }
        }
        for (spot, target) in self.spots.iter_mut().zip(targets(table.state())) {
            *spot = if (target - *spot).length() < 0.01 {
                target
            } else {
                *spot + (target - *spot) * EASING
            };
        }
        self.cleared = self
            .cleared
            .map(|(paid, ticks)| (paid, CLEARED_TICKS.min(ticks + 1)));
    }

    pub(super) fn is_moving(&self, state: &Sokoban) -> bool {
        !self.walk.is_empty()
            || self.spots != targets(state)
            || self.cleared.is_some_and(|(_, ticks)| ticks < CLEARED_TICKS)
    }

    pub(super) fn show(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let keys = if self.is_paused { &[] } else { canvas.keys };
        keys.iter()
            .filter_map(|&key| input_of(key))
            .for_each(|input| self.give(table, &input));
        let (content, stage) = (table.content, table.state().stage(table.content));
        let (room, next) = header(
            canvas,
            table,
            canvas.text_of(&stage.title, &stage.id),
            Screen::Stage,
        );
        // The way back from a stage is its pause menu.
        if next == Some(Screen::Stage) {
            self.is_paused = !self.is_paused;
            self.walk.clear();
        }
        let (room, controls) = room.split_top_bottom_at_y(room.bottom() - 92.0 * canvas.unit);
        let board = Board::fit(
            canvas,
            table.state().level(content),
            &content.settings,
            room.shrink2(vec2(10.0, 2.0) * canvas.unit),
        );
        let clicks =
            canvas
                .ui
                .interact(board.rect, canvas.ui.scope_id().with("board"), Sense::CLICK);
        if let Some(position) = clicks.interact_pointer_pos().filter(|_| clicks.clicked()) {
            self.go_towards(table, board.cell_from_screen(position));
        }
        self.controls(canvas, table, controls);
        if self.spots.len() != 1 + table.state().attempt.boxes.len() {
            self.spots = targets(table.state());
        }
        board.paint(canvas, self.spots[0], &self.spots[1..]);
        if self.is_paused {
            return self.pause_menu(canvas, table);
        }
        let after_clear = table
            .state()
            .is_solved(content)
            .then(|| self.cleared_card(canvas, table));
        after_clear.flatten().or(next)
    }

    fn pause_menu(&mut self, canvas: &Canvas<'_>, table: &Table<'_>) -> Option<Screen> {
        let chosen = canvas.pause_menu(
            Screen::Stage,
            &[(canvas.say("Stages", "스테이지"), Screen::StageSelect)],
        );
        self.is_paused &= chosen != Some(Screen::Stage);
        side_screens(canvas, table, canvas.centred([0.0, 59.0], [240.0, 84.0])).or(chosen)
    }

    /// A click next to the cat moves or pushes. One further off walks there.
    fn go_towards(&mut self, table: &mut Table<'_>, cell: Cell) {
        let attempt = &table.state().attempt;
        match Direction::ALL
            .into_iter()
            .find(|direction| direction.from(attempt.player) == cell)
        {
            Some(direction) => self.give(table, &Input::Move(direction)),
            None => {
                self.walk = attempt
                    .walk_to(table.state().level(table.content), cell)
                    .unwrap_or_default()
                    .into()
            }
        }
    }

    fn controls(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>, rect: Rect) {
        let rect = canvas.place(rect, Align2::CENTER_CENTER, [0.0, 0.0], [380.0, 76.0]);
        let attempt = &table.state().attempt;
        let par = table
            .state()
            .stage(table.content)
            .par
            .map_or_else(String::new, |par| {
                format!("   {} {par}", canvas.say("Par", "기준"))
            });
        let counts = format!(
            "{} {}   {} {}{par}",
            canvas.say("Moves", "이동"),
            attempt.moves,
            canvas.say("Pushes", "밀기"),
            attempt.pushes
        );
        canvas.label(
            canvas.place(rect, Align2::LEFT_TOP, [2.0, 0.0], [270.0, 22.0]),
            Align2::LEFT_CENTER,
            &counts,
            14.0,
            canvas.palette.text,
        );
        let history = [
            (
                Input::Undo,
                Icon::Undo2,
                canvas.say("Undo move", "되돌리기"),
                "Z",
                attempt.can_undo(),
            ),
            (
                Input::Redo,
                Icon::Redo2,
                canvas.say("Redo move", "다시 하기"),
                "Y",
                attempt.can_redo(),
            ),
            (
                Input::Restart,
                Icon::RotateCcw,
                canvas.say("Restart", "처음부터"),
                "R",
                true,
            ),
        ];
        for (index, (input, icon, name, key, is_enabled)) in history.into_iter().enumerate() {
            let button = canvas.place(
                rect,
                Align2::LEFT_TOP,
                [index as f32 * 50.0, 27.0],
                [44.0, 32.0],
            );
            canvas.text(
                canvas.place(button, Align2::CENTER_BOTTOM, [0.0, 18.0], [44.0, 14.0]),
                Align2::CENTER_CENTER,
                key,
                11.0,
                canvas.palette.faint(),
            );
            if canvas.icon_button(button, icon, name, Look::Plain.only_if(is_enabled)) {
                self.give(table, &input);
            }
        }
        for (direction, icon, [english, korean]) in ARROWS {
            let name = canvas.say(english, korean);
            let [right, down] = step_of(direction).min(vec2(1.0, 0.0)).into();
            if canvas.icon_button(
                canvas.place(
                    rect,
                    Align2::RIGHT_BOTTOM,
                    [(right - 1.0) * 44.0, down * 38.0 - 3.0],
                    [39.0, 32.0],
                ),
                icon,
                name,
                Look::Plain,
            ) {
                self.give(table, &Input::Move(direction));
            }
        }
    }

    fn cleared_card(&mut self, canvas: &Canvas<'_>, table: &mut Table<'_>) -> Option<Screen> {
        let (content, stage) = (table.content, table.state().stage(table.content));
        // A clear that was made in this frame has yet to be heard.
        let (paid, ticks) = self
            .cleared
            .unwrap_or((0, if table.has_news() { 0 } else { CLEARED_TICKS }));
        let share =
            Some(2.0 * ticks as f32 / CLEARED_TICKS as f32 - 1.0).filter(|share| *share > 0.0)?;
        let card = canvas.end_card(share, canvas.say("Cleared!", "성공!"), 196.0);
        let row = |down, size| canvas.place(card, Align2::CENTER_TOP, [0.0, down], size);
        canvas.stars(
            row(54.0, [132.0, 38.0]),
            content.stars(stage, table.state().attempt.pushes),
        );
        if paid > 0 {
            let line = row(104.0, [230.0, 22.0]);
            amount(canvas, content, line, paid, canvas.palette.accent);
            canvas.name(
                line,
                &canvas.say(
                    format!("{paid} coins earned"),
                    format!("코인 {paid}개 획득"),
                ),
            );
        }
        let next = content.stage_after(&stage.id);
        let onward = if next.is_some() {
            canvas.say("Next", "다음")
        } else {
            canvas.say("Stages", "스테이지")
        };
        match next {
            _ if !canvas.end_buttons(card, canvas.say("Shop", "상점"), onward)? => {
                return Some(Screen::Shop);
            }
            Some(next) => self.give(table, &Input::Stage(next.id.clone())),
            None => return Some(Screen::StageSelect),
        }
        Some(Screen::Stage)
    }
}
