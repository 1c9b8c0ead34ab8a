//! 2048: tiles slide, two of a kind merge, and each move brings a new one.

mod bot;
mod checks;
mod commands;
mod playtest;
#[cfg(test)]
mod session_tests;
#[cfg(test)]
mod tests;

use playbench_core::{Code, Finding, GameDefinition, Project};
use playbench_sim::board::{Board, Merging, Slide};
use playbench_sim::records::Loader;
use playbench_sim::{BotSeats, Cell, Direction, Game, Memo, Random, RuleError, Start};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::schema::Settings;

/// The bot moves this often, so that a person can follow it.
const TICKS_PER_BOT_MOVE: u64 = 8;

/// What a player can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Slide(Direction),
    Restart,
    /// Sets the tiles, by their values, to try something out.
    Board(Vec<Vec<u64>>),
}

/// What an input led to, for the screens to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Started,
    Slid { slide: Slide, points: u64 },
    Spawned(Cell),
    Over,
}

/// What a save holds: the best score.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    pub best: u64,
}

/// The state of a game of 2048.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Twenty48 {
    tick: u64,
    random: Random,
    pub board: Board,
    pub score: u64,
    pub progress: Progress,
}

/// What a tile of this rank shows, and scores when it is made.
pub fn value_of(rank: u8) -> u64 {
    if rank == 0 { 0 } else { 1 << rank }
}

fn max_rank(settings: &Settings) -> u8 {
    settings.tiles.len() as u8
}

fn chance_of_four(settings: &Settings, score: u64) -> f64 {
    if score <= settings.fours.early_until.into() {
        settings.fours.early
    } else {
        settings.fours.late
    }
}

impl Twenty48 {
    pub fn is_over(&self, settings: &Settings) -> bool {
        self.board.empty_cells().next().is_none()
            && Direction::ALL.into_iter().all(|way| {
                self.board
                    .slid(way, Merging::Once, max_rank(settings))
                    .is_none()
            })
    }

    fn spawn(&mut self, settings: &Settings) -> Option<Event> {
        let cell = self.board.random_empty_cell(&mut self.random)?;
        self.board.set(
            cell,
            1 + u8::from(self.random.chance(chance_of_four(settings, self.score))),
        );
        Some(Event::Spawned(cell))
    }

    fn slide(&mut self, settings: &Settings, direction: Direction) -> Vec<Event> {
        let Some(slide) = self
            .board
            .slide(direction, Merging::Once, max_rank(settings))
        else {
            return Vec::new();
        };
        // The new tile goes by the score before the move.
        let spawned = self.spawn(settings);
        let points = slide.merges.iter().map(|(_, rank)| value_of(*rank)).sum();
        self.score = self.score.saturating_add(points);
        self.progress.best = self.progress.best.max(self.score);
        let mut events = vec![Event::Slid { slide, points }];
        events.extend(spawned);
        if self.is_over(settings) {
            events.push(Event::Over);
        }
        events
    }
}

impl Game for Twenty48 {
    type Content = Settings;
    type Input = Input;
    type Event = Event;
    type Saved = Progress;
    type Bot = ();

    const IS_TURN_BASED: bool = true;
    const CODES: &'static [Code] = checks::CODES;
    const COMMANDS: &'static [&'static str] = commands::USAGES;

    fn definition() -> GameDefinition {
        crate::schema::definition()
    }

    fn load(project: &Project) -> Result<Settings, Vec<Finding>> {
        Loader::default().finish_with_settings(project)
    }

    fn check(project: &Project, _: &Memo) -> Vec<Finding> {
        checks::check(project)
    }

    fn start(
        settings: &Settings,
        start: &Start,
        saved: Option<Progress>,
    ) -> Result<Self, RuleError> {
        if let Some(id) = &start.at {
            return Err(RuleError::Invalid(format!(
                "2048 has no `{id}` to start at: it has only one board"
            )));
        }
        let mut game = Self {
            tick: 0,
            random: Random::new(start.seed, 0),
            board: Board::empty(settings.board),
            score: 0,
            progress: saved.unwrap_or_default(),
        };
        game.apply(settings, &Input::Restart)?;
        Ok(game)
    }

    fn apply(&mut self, settings: &Settings, input: &Input) -> Result<Vec<Event>, RuleError> {
        Ok(match input {
            Input::Slide(direction) => self.slide(settings, *direction),
            Input::Restart => {
                self.board = Board::empty(settings.board);
                self.score = 0;
                let mut events = vec![Event::Started];
                for _ in 0..settings.starting_tiles {
                    events.extend(self.spawn(settings));
                }
                events
            }
            Input::Board(rows) => {
                let max_rank = max_rank(settings);
                let rank = |value: &u64| {
                    (0..=max_rank)
                        .find(|rank| value_of(*rank) == *value)
                        .ok_or_else(|| {
                            RuleError::Invalid(format!(
                                "{value} is no tile: they are 2, 4, 8 and so on up to {}, and 0 \
                                 for none",
                                value_of(max_rank)
                            ))
                        })
                };
                let rows: Vec<Vec<u8>> = rows
                    .iter()
                    .map(|row| row.iter().map(rank).collect())
                    .collect::<Result<_, _>>()?;
                self.board = Board::from_rows(self.board.size(), &rows)?;
                vec![Event::Started]
            }
        })
    }

    fn tick(&mut self, _: &Settings) -> Vec<Event> {
        self.tick += 1;
        Vec::new()
    }

    fn bot_inputs(&self, settings: &Settings, (): &mut (), seats: BotSeats) -> Vec<Input> {
        if seats != BotSeats::All || !self.tick.is_multiple_of(TICKS_PER_BOT_MOVE) {
            return Vec::new();
        }
        let chance_of_four = chance_of_four(settings, self.score);
        let best = bot::best_move(&self.board, max_rank(settings), chance_of_four);
        Vec::from_iter(best.map(Input::Slide))
    }

    fn has_ended(&self, settings: &Settings) -> bool {
        self.is_over(settings)
    }

    fn outcome(&self, settings: &Settings) -> Json {
        json!({"score": self.score, "over": self.is_over(settings)})
    }

    fn reload(&mut self, old: &Settings, new: &Settings) -> Vec<String> {
        if new.board != old.board && new.board != self.board.size() {
            vec!["The new size of the board waits for the next game".to_owned()]
        } else {
            Vec::new()
        }
    }

    fn saved(&self, _: &Settings) -> Progress {
        self.progress.clone()
    }

    fn parse(command: &str, argument: &str) -> Option<Input> {
        commands::parse(command, argument)
    }

    fn report(&self, settings: &Settings) -> Map<String, Json> {
        commands::report(self, settings)
    }
}
