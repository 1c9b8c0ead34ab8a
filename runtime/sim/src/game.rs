//! What every game is: `state + content + input → state + events`.

use std::io::{self, Write};

use playbench_core::{Code, Finding, GameDefinition, Project};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::ser::{CompactFormatter, Formatter};
use serde_json::{Map, Value as Json};

use crate::{Memo, RuleError};

/// Every game runs on this fixed tick.
pub const TICKS_PER_SECOND: u32 = 60;
/// One `step`, and one recording, cover at most a day of play, so that nothing runs without end.
pub const MAX_TICKS: u32 = 24 * 60 * 60 * TICKS_PER_SECOND;
/// A game holds at most this many moving things, such as enemies. Further ones are dropped.
pub const MAX_ENTITIES: usize = 10_000;

/// The nearest number of ticks.
pub fn ticks_of(seconds: f64) -> u32 {
    (seconds * f64::from(TICKS_PER_SECOND)).round() as u32
}

/// The nearest multiple of 1 / `parts`, which prints short and never as `-0`.
pub fn round_to(number: f64, parts: f64) -> f64 {
    (number * parts).round() / parts + 0.0
}

/// The seats that bots have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BotSeats {
    /// Only those that the game itself gives to a bot, to play against.
    #[default]
    Opponents,
    /// Every seat, so that no person plays.
    All,
}

/// How a play begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// The id of the level to go straight to.
    pub at: Option<String>,
    /// All chance in the play comes from it.
    pub seed: u64,
}

impl Default for Start {
    fn default() -> Self {
        Self { at: None, seed: 1 }
    }
}

/// The state of a game. It refers to content only by id, so the content can change under it.
pub trait Game: Clone + Serialize + 'static {
    /// The game's records, loaded into their types.
    type Content: Clone + Send + Sync;
    /// It is shown as the command of headless play that [`Self::parse`] reads back, which is how it is recorded.
    type Input: Clone + std::fmt::Display;
    /// What has happened, for a player to turn into sound and movement.
    type Event: Clone + std::fmt::Debug;
    /// The part of the state that outlasts quitting.
    type Saved: Clone + Serialize + DeserializeOwned;

    /// What the game's bots remember between ticks.
    type Bot: Clone + Default;

    /// Whether nothing happens between inputs. Its timeline then counts those, and not the time.
    const IS_TURN_BASED: bool = false;

    /// Every kind of play finding of this game.
    const CODES: &'static [Code] = &[];

    /// Its name, and the collections that it brings to a project.
    fn definition() -> GameDefinition;

    /// The content, or the findings that keep it from being played.
    fn load(project: &Project) -> Result<Self::Content, Vec<Finding>>;

    /// The play findings on whatever of the game's content loads.
    fn check(_: &Project, _: &Memo) -> Vec<Finding> {
        Vec::new()
    }

    /// Fails if `start` names what the content does not have.
    fn start(
        content: &Self::Content,
        start: &Start,
        saved: Option<Self::Saved>,
    ) -> Result<Self, RuleError>;

    /// Fails if the input names what the content does not have. What the rules refuse is no error.
    fn apply(
        &mut self,
        content: &Self::Content,
        input: &Self::Input,
    ) -> Result<Vec<Self::Event>, RuleError>;

    /// Lets one tick pass.
    fn tick(&mut self, _: &Self::Content) -> Vec<Self::Event> {
        Vec::new()
    }

    /// What the bots in these seats do before the next tick. They act through inputs, as a person does.
    fn bot_inputs(&self, _: &Self::Content, _: &mut Self::Bot, _: BotSeats) -> Vec<Self::Input> {
        Vec::new()
    }

    /// Whether the game under way has come to its result. Another may follow in the same play.
    fn has_ended(&self, content: &Self::Content) -> bool;

    /// How the play stands, as far as a recording of it should end the same. It names no record, so a rename changes nothing.
    fn outcome(&self, content: &Self::Content) -> Json;

    /// Fits the state to new content. Returns what a designer should be told about that.
    fn reload(&mut self, _old: &Self::Content, _new: &Self::Content) -> Vec<String> {
        Vec::new()
    }

    /// What the player's save is to hold now.
    fn saved(&self, content: &Self::Content) -> Self::Saved;

    /// The addresses of the records that the save names and the content does not have.
    fn unknown_ids(&self, _: &Self::Content) -> Vec<String> {
        Vec::new()
    }

    /// The commands of headless play, each as its usage: `buy ID`.
    const COMMANDS: &'static [&'static str];

    /// Reads a command of headless play. There is none if it does not fit its usage.
    fn parse(command: &str, argument: &str) -> Option<Self::Input>;

    /// Reads back what an input shows as.
    fn parse_line(line: &str) -> Option<Self::Input> {
        let (command, argument) = line.split_once(' ').unwrap_or((line, ""));
        Self::parse(command, argument)
    }

    /// The state as headless play prints it. Unless the game says otherwise, that is its fields.
    fn report(&self, _: &Self::Content) -> Map<String, Json> {
        match serde_json::to_value(self) {
            Ok(Json::Object(fields)) => fields,
            _ => Map::new(),
        }
    }

    /// [`Self::report`] with the `hash`.
    fn full_report(&self, content: &Self::Content) -> Json {
        let mut report = self.report(content);
        report.insert("hash".to_owned(), format!("{:016x}", self.hash()).into());
        report.into()
    }

    /// XXH3 of the state as JSON, which is the same on every platform.
    fn hash(&self) -> u64 {
        let mut json = serde_json::Serializer::with_formatter(Vec::new(), UnsignedZeros);
        self.serialize(&mut json)
            .expect("a state has only string keys");
        xxhash_rust::xxh3::xxh3_64(&json.into_inner())
    }
}

/// Writes -0.0 as 0.0. Which of the two `min` and `max` return depends on the processor.
struct UnsignedZeros;

impl Formatter for UnsignedZeros {
    fn write_f32<W: Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        CompactFormatter.write_f32(writer, value + 0.0)
    }

    fn write_f64<W: Write + ?Sized>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        CompactFormatter.write_f64(writer, value + 0.0)
    }
}
