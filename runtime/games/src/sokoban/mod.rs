//! Parcel Cat: a cat pushes parcels onto their spots, and spends the coins on furniture.

mod attempt;
mod checks;
mod content;
pub mod formats;
mod level;
mod progress;
pub mod solver;
#[cfg(test)]
mod tests;

use attempt::Refit;
pub use attempt::{Attempt, Move};
pub use checks::CODES;
pub use content::Content;
pub use level::{Cell, Direction, Level};
use playbench_core::{Finding, GameDefinition, Project};
use playbench_schemas::sokoban::Stage;
pub use progress::{Best, Offer, Progress};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::{Game, Start};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Move(Direction),
    Undo,
    Redo,
    Restart,
    /// Goes to a stage, locked or not.
    Stage(String),
    Buy(String),
    /// Sets the coins, to try something out.
    Coins(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Started(String),
    Moved(Move),
    Blocked(Direction),
    Undid(Move),
    Cleared { paid: u32, stars: u8 },
    Bought(String),
    NotBought(Offer),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sokoban {
    tick: u64,
    stage: String,
    pub attempt: Attempt,
    pub progress: Progress,
}

impl Sokoban {
    /// The stage that is being played.
    pub fn stage<'a>(&self, content: &'a Content) -> &'a Stage {
        content.stage(&self.stage).unwrap_or(&content.stages[0])
    }

    pub fn level<'a>(&self, content: &'a Content) -> Level<'a> {
        Level(&self.stage(content).grid)
    }

    pub fn is_solved(&self, content: &Content) -> bool {
        self.attempt.is_solved(self.level(content))
    }

    fn enter(&mut self, stage: &Stage) -> Event {
        (self.stage, self.attempt) = (stage.id.clone(), Attempt::new(Level(&stage.grid)));
        Event::Started(stage.id.clone())
    }

    /// `event`, and the clear that it has brought about, if any.
    fn with_clear(&mut self, content: &Content, event: Event) -> Vec<Event> {
        let (stage, Attempt { pushes, moves, .. }) = (self.stage(content), &self.attempt);
        let clear = self.is_solved(content).then_some(Best {
            pushes: *pushes,
            moves: *moves,
        });
        let cleared = clear.map(|clear| Event::Cleared {
            paid: self.progress.clear(content, stage, clear),
            stars: content.stars(stage, clear.pushes),
        });
        std::iter::once(event).chain(cleared).collect()
    }
}

impl Game for Sokoban {
    type Content = Content;
    type Input = Input;
    type Event = Event;

    const COMMANDS: &'static [&'static str] = &[
        "left", "right", "up", "down", "undo", "redo", "restart", "stage ID", "buy ID", "coins N",
    ];

    fn definition() -> GameDefinition {
        playbench_schemas::sokoban::definition()
    }

    fn load(project: &Project) -> Result<Content, Vec<Finding>> {
        Content::load(project)
    }

    fn check(project: &Project) -> Vec<Finding> {
        checks::check(project)
    }

    fn start(content: &Content, start: &Start) -> Result<Self, String> {
        let stage = start
            .at
            .as_ref()
            .map_or(Ok(&content.stages[0]), |id| content.stage(id))?;
        let mut game = Self {
            tick: 0,
            stage: stage.id.clone(),
            attempt: Attempt::new(Level(&stage.grid)),
            progress: Progress::default(),
        };
        game.progress.coins = content.settings.starting_coins;
        game.apply(content, &Input::Restart)?;
        Ok(game)
    }

    fn apply(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, String> {
        let level = self.level(content);
        let may_have_solved = match input {
            Input::Move(direction) => match self.attempt.step(level, *direction) {
                Some(made) => Some(Event::Moved(made)),
                None => return Ok(vec![Event::Blocked(*direction)]),
            },
            Input::Undo => self.attempt.undo(level).map(Event::Undid),
            Input::Redo => self.attempt.redo(level).map(Event::Moved),
            Input::Restart => Some(self.enter(self.stage(content))),
            Input::Stage(id) => Some(self.enter(content.stage(id)?)),
            Input::Buy(id) => {
                let item = content.item(id)?;
                let offer = self.progress.buy(content, item);
                return Ok(vec![if offer == Offer::ForSale {
                    Event::Bought(item.id.clone())
                } else {
                    Event::NotBought(offer)
                }]);
            }
            Input::Coins(coins) => {
                self.progress.coins = *coins;
                None
            }
        };
        Ok(may_have_solved.map_or_else(Vec::new, |event| self.with_clear(content, event)))
    }

    fn tick(&mut self, _: &Content) -> Vec<Event> {
        self.tick += 1;
        Vec::new()
    }

    fn reload(&mut self, old: &Content, new: &Content) -> Vec<String> {
        let before = self.level(old);
        let Ok(stage) = new.stage(&self.stage) else {
            let note = format!(
                "The stage {} is gone, so {} starts",
                self.stage, new.stages[0].id
            );
            self.enter(&new.stages[0]);
            return vec![note];
        };
        self.stage.clone_from(&stage.id);
        if before == Level(&stage.grid) {
            return Vec::new();
        }
        let note = match self.attempt.refit(before, Level(&stage.grid)) {
            Refit::AllStayed => "The cat and the parcels stay where they were",
            Refit::BoxesReset => "The cat stays, and the parcels go back to the start",
            Refit::Restarted => "The cat's cell is taken, so the stage restarts",
        };
        vec![note.to_owned()]
    }

    fn parse(command: &str, argument: &str) -> Option<Input> {
        Some(match (command, argument) {
            ("left", "") => Input::Move(Direction::Left),
            ("right", "") => Input::Move(Direction::Right),
            ("up", "") => Input::Move(Direction::Up),
            ("down", "") => Input::Move(Direction::Down),
            ("undo", "") => Input::Undo,
            ("redo", "") => Input::Redo,
            ("restart", "") => Input::Restart,
            (_, "") => return None,
            ("stage", id) => Input::Stage(id.to_owned()),
            ("buy", id) => Input::Buy(id.to_owned()),
            ("coins", coins) => Input::Coins(coins.parse().ok()?),
            _ => return None,
        })
    }

    fn report(&self, content: &Content) -> Map<String, Json> {
        let Attempt {
            player,
            boxes,
            moves,
            pushes,
            ..
        } = &self.attempt;
        let mut boxes = boxes.clone();
        boxes.sort_unstable();
        let keys = [
            ("tick", json!(self.tick)),
            ("stage", json!(self.stage)),
            ("player", json!(player)),
            ("boxes", json!(boxes)),
            ("moves", json!(moves)),
            ("pushes", json!(pushes)),
            ("solved", json!(self.is_solved(content))),
            ("coins", json!(self.progress.coins)),
            ("owned", json!(self.progress.owned(content))),
            (
                "shop",
                content.shop().map(|item| (&item.id, item.price)).collect(),
            ),
        ];
        keys.into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}
