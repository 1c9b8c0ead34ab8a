//! Parcel Cat: a cat pushes parcels onto their spots, and spends the coins on furniture.

mod bot;
mod checks;
mod commands;
mod content;
mod playtest;
mod progress;
mod quests;
pub mod room;
#[cfg(test)]
mod tests;
mod totals;

pub use checks::Reachability;
pub use content::{Content, QuestKind, sort_stages};
use playbench_core::{Code, Finding, GameDefinition, Project};
use playbench_schemas::Identified;
use playbench_sim::{BotSeats, Game, Memo, RuleError, Start};
pub use progress::{Best, Offer, Progress};
use quests::CountedAction;
pub use quests::{QuestProgress, QuestState, coins_of};
use room::{Placed, PlacementError};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::attempt::GridChange;
pub use crate::attempt::{Attempt, PlayerMove};
pub use crate::level::{Cell, Direction, Level};
use crate::schema::Stage;

/// What a player can do.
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

/// What an input led to, for the screens to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Started(String),
    Moved(PlayerMove),
    Blocked(Direction),
    Undid(PlayerMove),
    Cleared { paid: u32, stars: u8 },
    Bought(String),
    NotBought(Offer),
    Accepted(String),
    Cancelled(String),
    ReadyToClaim(QuestKind, String),
    Completed(QuestKind, String),
    Placed(String),
    NotPlaced(PlacementError),
    Stored(String),
}

/// The state of the game: the try at one stage, and the progress.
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
        self.stage.clone_from(&stage.id);
        self.attempt = Attempt::new(Level(&stage.grid));
        Event::Started(stage.id.clone())
    }

    /// Something that happened in the stage, and all that follows from it. Quests count only
    /// what `is_new`, not what is redone, and nothing in a draft.
    fn stage_events(
        &mut self,
        content: &Content,
        event: Option<Event>,
        is_new: bool,
    ) -> Vec<Event> {
        let is_push = matches!(event, Some(Event::Moved(PlayerMove { is_push: true, .. })));
        let (stage, mut events) = (self.stage(content), Vec::from_iter(event));
        let clear = Best {
            pushes: self.attempt.pushes,
            moves: self.attempt.moves,
        };
        let is_counted = is_new && !stage.draft.0;
        let mut quest_events = Vec::new();
        if is_counted && is_push {
            let push = CountedAction::Push { stage: &stage.id };
            quest_events.extend(self.progress.count_action(content, push));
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
                let clear = CountedAction::Clear { stage: &stage.id };
                quest_events.extend(self.progress.count_action(content, clear));
            }
        }
        events.extend(quest_events);
        events
    }

    fn handle_input(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        let level = self.level(content);
        Ok(match input {
            Input::Move(direction) => match self.attempt.step(level, *direction) {
                Some(made) => self.stage_events(content, Some(Event::Moved(made)), true),
                None => vec![Event::Blocked(*direction)],
            },
            Input::Undo => match self.attempt.undo(level) {
                Some(undone) => self.stage_events(content, Some(Event::Undid(undone)), false),
                None => Vec::new(),
            },
            Input::Redo => match self.attempt.redo(level) {
                Some(made) => self.stage_events(content, Some(Event::Moved(made)), false),
                None => Vec::new(),
            },
            Input::Restart => {
                let started = self.enter(self.stage(content));
                self.stage_events(content, Some(started), true)
            }
            Input::Stage(id) => {
                let started = self.enter(content.stage(id)?);
                self.stage_events(content, Some(started), true)
            }
            Input::Buy(id) => self.buy(content, id)?,
            Input::Coins(coins) => {
                self.progress.coins = *coins;
                Vec::new()
            }
            Input::Accept(id) => {
                let (quest_kind, quest) = content.quest(id)?;
                Vec::from_iter(self.progress.accept(content, quest_kind, quest))
            }
            Input::Cancel(id) => {
                let (quest_kind, quest) = content.quest(id)?;
                Vec::from_iter(self.progress.cancel(content, quest_kind, quest))
            }
            Input::Claim(Some(id)) => {
                // A quest and an achievement may share an id, and then it means both.
                content.quest(id)?;
                content
                    .playable_quests()
                    .filter(|(_, quest)| quest.ids().any(|own| own == id))
                    .filter_map(|(quest_kind, quest)| {
                        self.progress.claim(content, quest_kind, quest)
                    })
                    .collect()
            }
            Input::Claim(None) => self.claim_all(content),
            Input::Place(id, at) => Vec::from_iter(self.arrange(content, id, Some(*at))?),
            Input::Store(id) => Vec::from_iter(self.arrange(content, id, None)?),
        })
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
            for (quest_kind, quest) in content.playable_quests() {
                events.extend(self.progress.claim(content, quest_kind, quest));
            }
            events.extend(self.progress.advance_quests(content));
            if events.len() == events_before {
                return events;
            }
        }
    }

    /// Puts an item in the room, or takes it out. Nothing happens to one that is not owned.
    fn arrange(
        &mut self,
        content: &Content,
        id: &str,
        at: Option<Cell>,
    ) -> Result<Option<Event>, RuleError> {
        let item = content.item(id)?;
        if !self.progress.owns(content, item) {
            return Ok(None);
        }
        let Some(at) = at else {
            self.progress.store(content, item);
            return Ok(Some(Event::Stored(item.id.clone())));
        };
        Ok(Some(
            match self.progress.place(content, Placed { item, at }) {
                Ok(()) => Event::Placed(item.id.clone()),
                Err(error) => Event::NotPlaced(error),
            },
        ))
    }
}

impl Game for Sokoban {
    type Content = Content;
    type Input = Input;
    type Event = Event;
    type Saved = Progress;
    type Bot = bot::SolverBot;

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
        let default = || Ok(progress.up_next(content).unwrap_or(&content.stages[0]));
        let stage = start
            .at
            .as_ref()
            .map_or_else(default, |id| content.stage(id))?;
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
            self.clone().handle_input(content, input)?;
        }
        let pending_events = if std::mem::take(&mut self.is_clear_owed) {
            self.stage_events(content, None, true)
        } else {
            Vec::new()
        };
        let events = self.handle_input(content, input)?;
        Ok([
            pending_events,
            events,
            self.progress.advance_quests(content),
        ]
        .concat())
    }

    fn tick(&mut self, _: &Content) -> Vec<Event> {
        self.tick += 1;
        Vec::new()
    }

    fn bot_inputs(
        &self,
        content: &Content,
        bot: &mut bot::SolverBot,
        seats: BotSeats,
    ) -> Vec<Input> {
        if seats == BotSeats::All {
            Vec::from_iter(bot.input(self, content))
        } else {
            Vec::new()
        }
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
        let note = match self.attempt.change_grid(before, Level(&stage.grid)) {
            GridChange::PositionsKept => "The cat and the parcels stay where they were",
            GridChange::StartMoved => "The cat goes to its new start",
            GridChange::BoxesReset => "The cat stays, and the parcels go back to the start",
            GridChange::Restarted => "The cat's cell is taken, so the stage restarts",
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
