//! Merge Defense: units on a sliding board hold off waves of monsters.

mod augments;
mod bonuses;
mod bot;
mod checks;
mod combat;
mod commands;
mod content;
mod fight;
mod playtest;
mod progress;
pub mod route;
#[cfg(test)]
mod tests;
mod unlocks;
mod waves;

pub use augments::Stats;
pub use bot::{Bot, Skill};
pub use combat::Enemy;
pub use content::Content;
use fight::{Cooldowns, scale_hp};
pub use fight::{Ending, Fight};
use playbench_core::{Code, Finding, GameDefinition, Project};
use playbench_sim::board::{Board, Slide};
use playbench_sim::{BotSeats, Cell, Direction, Game, Memo, Random, RuleError, Start};
pub use progress::Progress;
use route::Coords;
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::schema::Battle;

/// What a player, a bot or a command does to the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Slide(Direction),
    Summon,
    /// Takes one of the offers, counted from 1.
    Pick(usize),
    /// Begins a battle, locked or not.
    Battle(String),
    Restart,
    /// This and the rest set up a situation to try.
    Board(Vec<Vec<u8>>),
    Gold(u32),
    /// Counted from 1.
    Wave(usize),
    Augment(String),
}

/// What has happened, for the screens to show and play sounds for.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Started,
    Summoned(Cell),
    NotSummoned,
    Slid(Slide),
    /// The unit in a cell has shot, at this monster or along a line to here.
    Shot(Cell, Coords),
    Splashed {
        at: Coords,
        radius: f64,
    },
    Hit {
        serial: u32,
        at: Coords,
        damage: u32,
        is_critical: bool,
    },
    Killed {
        at: Coords,
        gold: u32,
    },
    /// A monster has reached the gate with these hit points.
    Breached(u32),
    /// Counted from 1.
    WaveBegan(usize),
    Offered,
    Picked(String),
    Raised(Cell),
    Ended(Ending),
}

/// One random stream for each purpose, so that more shots do not change what is summoned or offered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct RandomStreams {
    summons: Random,
    shots: Random,
    offers: Random,
}

/// The state of the game: the current battle, and the player's progress.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Defense {
    tick: u64,
    #[serde(rename = "dice")]
    random: RandomStreams,
    pub fight: Fight,
    pub progress: Progress,
}

impl Defense {
    fn begin(&mut self, content: &Content, battle: &Battle) -> Vec<Event> {
        self.fight = Fight::new(content, battle);
        vec![Event::Started]
    }

    fn pick(&mut self, content: &Content, number: usize) -> Result<Vec<Event>, RuleError> {
        let Some(id) = number
            .checked_sub(1)
            .and_then(|index| self.fight.offer.get(index))
        else {
            return Ok(Vec::new());
        };
        let events = self.fight.take(content, content.augment(id)?);
        self.fight.next_wave(content);
        Ok(events)
    }
}

impl Game for Defense {
    type Content = Content;
    type Input = Input;
    type Event = Event;
    type Saved = Progress;
    type Bot = Bot;

    const CODES: &'static [Code] = checks::CODES;
    const COMMANDS: &'static [&'static str] = commands::USAGES;

    fn definition() -> GameDefinition {
        crate::schema::definition()
    }

    fn load(project: &Project) -> Result<Content, Vec<Finding>> {
        Content::load(project)
    }

    fn check(project: &Project, _: &Memo) -> Vec<Finding> {
        checks::check(project)
    }

    fn start(content: &Content, start: &Start, saved: Option<Progress>) -> Result<Self, RuleError> {
        let progress = saved.unwrap_or_default();
        let [summons, shots, offers] = [0, 1, 2].map(|stream| Random::new(start.seed, stream));
        let battle = start.at.as_ref().map_or_else(
            || Ok(progress.up_next(content).unwrap_or(&content.battles[0])),
            |id| content.battle(id),
        )?;
        Ok(Self {
            tick: 0,
            random: RandomStreams {
                summons,
                shots,
                offers,
            },
            fight: Fight::new(content, battle),
            progress,
        })
    }

    fn apply(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        let fight = &mut self.fight;
        Ok(match input {
            Input::Slide(direction) => {
                Vec::from_iter(fight.slide(content, *direction).map(Event::Slid))
            }
            Input::Summon => vec![
                fight
                    .summon(content, &mut self.random.summons)
                    .map_or(Event::NotSummoned, Event::Summoned),
            ],
            Input::Pick(number) => self.pick(content, *number)?,
            Input::Battle(id) => self.begin(content, content.battle(id)?),
            Input::Restart => self.begin(content, self.fight.battle(content)),
            Input::Board(rows) => {
                let highest = content
                    .units
                    .iter()
                    .map(|unit| unit.rank)
                    .max()
                    .unwrap_or(0);
                if let Some(rank) = rows.iter().flatten().find(|rank| **rank > highest) {
                    return Err(RuleError::Invalid(format!(
                        "there is no rank {rank}: they go up to {highest}, and 0 is an empty cell"
                    )));
                }
                fight.board = Board::from_rows(fight.board.size(), rows)?;
                fight.cooldowns = Cooldowns::default();
                Vec::new()
            }
            Input::Gold(gold) => {
                fight.gold = *gold;
                Vec::new()
            }
            Input::Wave(number) => {
                fight.jump_to_wave(content, *number)?;
                Vec::new()
            }
            Input::Augment(id) => fight.take(content, content.augment(id)?),
        })
    }

    fn tick(&mut self, content: &Content) -> Vec<Event> {
        self.tick += 1;
        let fight = &mut self.fight;
        let mut events = Vec::new();
        if fight.is_running() {
            let (battle, route) = content.battle_and_route(&fight.battle);
            fight.spawn(content, battle, route, &mut events);
            fight.move_enemies(content, route, &mut events);
            fight.shoot(content, route, &mut self.random.shots, &mut events);
            fight.end_wave_if_over(content, battle, &mut self.random.offers, &mut events);
            if fight.ending == Some(Ending::Won) {
                self.progress.win(content, battle, fight.score(content));
            }
        }
        events
    }

    fn bot_inputs(&self, content: &Content, bot: &mut Bot, seats: BotSeats) -> Vec<Input> {
        if seats != BotSeats::All {
            return Vec::new();
        }
        Vec::from_iter(bot.input(self, content))
    }

    fn has_ended(&self, _: &Content) -> bool {
        self.fight.ending.is_some()
    }

    fn outcome(&self, content: &Content) -> Json {
        json!({"result": self.fight.ending, "wave": self.fight.wave.number(), "score": self.fight.score(content)})
    }

    fn reload(&mut self, old: &Content, new: &Content) -> Vec<String> {
        let Ok(battle) = new.battle(&self.fight.battle) else {
            let note = format!(
                "The battle {} is gone, so {} starts",
                self.fight.battle, new.battles[0].id
            );
            self.begin(new, &new.battles[0]);
            return vec![note];
        };
        let (old_battle, old_route) = old.battle_and_route(&self.fight.battle);
        let fight = &mut self.fight;
        fight.battle.clone_from(&battle.id);
        fight.gate = scale_hp(fight.gate, old.settings.gate, new.settings.gate);
        fight.reload_augments(new, &mut self.random.offers);
        let is_resized =
            new.settings.board != old.settings.board && new.settings.board != fight.board.size();
        let mut notes = Vec::from_iter(fight.reload_enemies(old, (old_battle, old_route), new));
        notes.extend(fight.reload_wave(old_battle, new));
        if is_resized {
            notes.push("The new size of the board waits for the next battle".to_owned());
        }
        if battle.gold != old_battle.gold {
            notes.push("The starting gold waits for the next battle".to_owned());
        }
        notes
    }

    fn saved(&self, _: &Content) -> Progress {
        self.progress.clone()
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
