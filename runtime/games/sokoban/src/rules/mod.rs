//! Parcel Cat: a cat pushes parcels onto their spots, and spends the coins on furniture.

mod attempt;
mod bot;
mod checks;
mod commands;
mod content;
pub mod formats;
mod lab;
mod level;
mod novice;
mod progress;
mod quests;
pub mod room;
pub mod solver;
#[cfg(test)]
mod tests;
mod totals;

use attempt::Refit;
pub use attempt::{Attempt, Move};
pub use checks::Reachability;
pub use content::{Book, Content, sort_stages};
pub use level::{Cell, Direction, Level};
use playbench_core::{Code, Finding, GameDefinition, Project};
use playbench_schemas::Identified;
use playbench_sim::{BotSeats, Game, Memo, RuleError, Start};
pub use progress::{Best, Offer, Progress};
use quests::Report;
pub use quests::{QuestProgress, QuestState, coins_of};
use room::{Misfit, Placed};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::schema::Stage;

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
    Accept(String),
    Cancel(String),
    /// Takes the reward of one quest or achievement, or of all that are waiting.
    Claim(Option<String>),
    Place(String, Cell),
    Store(String),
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
    Accepted(String),
    Cancelled(String),
    ReadyToClaim(Book, String),
    Completed(Book, String),
    Placed(String),
    NotPlaced(Misfit),
    Stored(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sokoban {
    tick: u64,
    stage: String,
    /// Whether a change of the grid has solved the stage. A reload must not touch the save, so the
    /// clear is counted with the next input.
    is_clear_owed: bool,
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

    /// Something that happened in the stage, and all that follows from it. Quests count only
    /// what `is_new`, not what is redone, and nothing in a draft.
    fn in_stage(&mut self, content: &Content, event: Option<Event>, is_new: bool) -> Vec<Event> {
        let is_push = matches!(event, Some(Event::Moved(Move { is_push: true, .. })));
        let (stage, mut events) = (self.stage(content), Vec::from_iter(event));
        let clear = Best {
            pushes: self.attempt.pushes,
            moves: self.attempt.moves,
        };
        let is_counted = is_new && !stage.draft.0;
        let mut quest_events = Vec::new();
        if is_counted && is_push {
            let push = Report::Push { stage: &stage.id };
            quest_events.extend(self.progress.report(content, push));
        }
        if self.is_solved(content) {
            let paid = if stage.draft.0 {
                0
            } else {
                self.progress.clear(content, stage, clear)
            };
            events.push(Event::Cleared {
                paid,
                stars: content.stars(stage, clear.pushes),
            });
            if is_counted {
                let clear = Report::Clear { stage: &stage.id };
                quest_events.extend(self.progress.report(content, clear));
            }
        }
        events.extend(quest_events);
        events
    }

    fn obey(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        let level = self.level(content);
        let in_stage = match input {
            Input::Move(direction) => match self.attempt.step(level, *direction) {
                Some(made) => {
                    return Ok(self.in_stage(content, Some(Event::Moved(made)), true));
                }
                None => return Ok(vec![Event::Blocked(*direction)]),
            },
            Input::Undo => self.attempt.undo(level).map(Event::Undid),
            Input::Redo => self.attempt.redo(level).map(Event::Moved),
            Input::Restart => Some(self.enter(self.stage(content))),
            Input::Stage(id) => Some(self.enter(content.stage(id)?)),
            Input::Buy(id) => return self.buy(content, id),
            Input::Coins(coins) => {
                self.progress.coins = *coins;
                None
            }
            Input::Accept(id) => {
                return content.quest(id).map(|(book, quest)| {
                    Vec::from_iter(self.progress.accept(content, book, quest))
                });
            }
            Input::Cancel(id) => {
                return content.quest(id).map(|(book, quest)| {
                    Vec::from_iter(self.progress.cancel(content, book, quest))
                });
            }
            Input::Claim(Some(id)) => {
                // A quest and an achievement may share an id, and then it means both.
                content.quest(id)?;
                let named = content
                    .open_quests()
                    .filter(|(_, quest)| quest.ids().any(|own| own == id));
                return Ok(named
                    .filter_map(|(book, quest)| self.progress.claim(content, book, quest))
                    .collect());
            }
            Input::Claim(None) => return Ok(self.claim_all(content)),
            Input::Place(id, at) => {
                return self.arrange(content, id, Some(*at)).map(Vec::from_iter);
            }
            Input::Store(id) => return self.arrange(content, id, None).map(Vec::from_iter),
        };
        Ok(in_stage.map_or_else(Vec::new, |event| {
            self.in_stage(
                content,
                Some(event),
                !matches!(input, Input::Undo | Input::Redo),
            )
        }))
    }

    fn buy(&mut self, content: &Content, id: &str) -> Result<Vec<Event>, RuleError> {
        let item = content.item(id)?;
        Ok(vec![match self.progress.buy(content, item) {
            Offer::ForSale => Event::Bought(item.id.clone()),
            refused => Event::NotBought(refused),
        }])
    }

    /// Claiming one may leave another waiting, which is claimed too.
    fn claim_all(&mut self, content: &Content) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            let events_before = events.len();
            for (book, quest) in content.open_quests() {
                events.extend(self.progress.claim(content, book, quest));
            }
            events.extend(self.progress.advance_quests(content));
            if events.len() == events_before {
                return events;
            }
        }
    }

    /// Puts an item in the room, or takes it out. One that is not owned stays where it is not.
    fn arrange(
        &mut self,
        content: &Content,
        id: &str,
        at: Option<Cell>,
    ) -> Result<Option<Event>, RuleError> {
        let item = content.item(id)?;
        Ok(self.progress.owns(content, item).then(|| match at {
            Some(at) => self
                .progress
                .place(content, Placed { item, at })
                .map_or_else(Event::NotPlaced, |()| Event::Placed(item.id.clone())),
            None => {
                self.progress.store(content, item);
                Event::Stored(item.id.clone())
            }
        }))
    }
}

impl Game for Sokoban {
    type Content = Content;
    type Input = Input;
    type Event = Event;
    type Saved = Progress;
    type Bot = bot::Bot;

    const IS_TURN_BASED: bool = true;
    const CODES: &'static [Code] = checks::CODES;

    const COMMANDS: &'static [&'static str] = commands::USAGES;

    fn definition() -> GameDefinition {
        crate::schema::definition()
    }

    fn load(project: &Project) -> Result<Content, Vec<Finding>> {
        Content::load(project)
    }

    fn check(project: &Project, memo: &Memo) -> Vec<Finding> {
        checks::check(project, memo)
    }

    fn start(content: &Content, start: &Start, saved: Option<Progress>) -> Result<Self, RuleError> {
        let progress = saved.unwrap_or_else(|| Progress::new(content));
        let usual = || Ok(progress.up_next(content).unwrap_or(&content.stages[0]));
        let stage = start
            .at
            .as_ref()
            .map_or_else(usual, |id| content.stage(id))?;
        let mut game = Self {
            tick: 0,
            is_clear_owed: false,
            stage: stage.id.clone(),
            attempt: Attempt::new(Level(&stage.grid)),
            progress,
        };
        game.apply(content, &Input::Restart)?;
        Ok(game)
    }

    fn apply(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        // An input that is refused is not recorded, so it must leave no trace.
        if self.is_clear_owed {
            self.clone().obey(content, input)?;
        }
        let owed = if std::mem::take(&mut self.is_clear_owed) {
            self.in_stage(content, None, true)
        } else {
            Vec::new()
        };
        let events = self.obey(content, input)?;
        Ok([owed, events, self.progress.advance_quests(content)].concat())
    }

    fn tick(&mut self, _: &Content) -> Vec<Event> {
        self.tick += 1;
        Vec::new()
    }

    fn bot_inputs(&self, content: &Content, bot: &mut bot::Bot, seats: BotSeats) -> Vec<Input> {
        Vec::from_iter(
            (seats == BotSeats::All)
                .then(|| bot.input(self, content))
                .flatten(),
        )
    }

    fn has_ended(&self, content: &Content) -> bool {
        self.is_solved(content)
    }

    fn outcome(&self, content: &Content) -> Json {
        json!({"solved": self.is_solved(content), "pushes": self.attempt.pushes})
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
        self.is_clear_owed = self.is_solved(new);
        vec![note.to_owned()]
    }

    fn saved(&self, content: &Content) -> Progress {
        self.progress.to_save(content)
    }

    fn unknown_ids(&self, content: &Content) -> Vec<String> {
        self.progress.unknown_ids(content)
    }

    fn parse(command: &str, argument: &str) -> Option<Input> {
        commands::parse(command, argument)
    }

    fn report(&self, content: &Content) -> Map<String, Json> {
        commands::report(self, content)
    }
}
