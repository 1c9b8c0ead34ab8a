//! Turn-based games, known only by their rules: a search of their positions, and two bots.

mod bots;
mod json_hash;
mod search;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use bots::{play_at_random, play_by_search};
pub(crate) use json_hash::hash_json;
pub use search::{DEFAULT_STATES, MAX_STATES, Proof, Solvability, prove};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

/// One level of a turn-based game, on one seed.
pub trait TurnBased {
    /// Why it has not answered.
    type Error;

    /// Its first position.
    fn start(&mut self) -> Result<Turn, Self::Error>;

    /// For each state and action, the position that follows.
    fn act(&mut self, moves: &[(&RawValue, &Action)]) -> Result<Vec<Turn>, Self::Error>;

    /// The error for actions that have led to two different ends.
    fn not_deterministic(&mut self) -> Self::Error;

    /// The position that follows one action.
    fn after(&mut self, turn: &Turn, action: &Action) -> Result<Turn, Self::Error> {
        Ok(self.act(&[(&turn.state, action)])?.remove(0))
    }

    /// The first position, and that after each of `actions`, until one of them is not on offer.
    fn replay(&mut self, actions: &[Action]) -> Result<Vec<Turn>, Self::Error> {
        let mut turns = vec![self.start()?];
        for action in actions {
            let Some(last) = turns.last().filter(|last| last.actions.contains(action)) else {
                break;
            };
            turns.push(self.after(last, action)?);
        }
        Ok(turns)
    }
}

/// A position, as the game describes it.
#[derive(Clone, Debug)]
pub struct Turn {
    /// All that the game needs to go on. It is handed back byte for byte.
    pub state: Box<RawValue>,
    /// What can be done. With none and no result, the play is lost.
    pub actions: Vec<Action>,
    /// How the play has ended, if it has.
    pub result: Option<Outcome>,
    /// Higher is nearer to winning.
    pub score: Option<f64>,
    /// The game's own measurements so far.
    pub samples: Map<String, Json>,
    /// Rows of text that show it.
    pub view: Vec<String>,
}

impl Turn {
    /// Whether the play has been won.
    pub fn is_won(&self) -> bool {
        self.result == Some(Outcome::Won)
    }
}

/// How a play has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The player has won.
    Won,
    /// The player has lost.
    Lost,
}

/// Something that a player can do: any JSON, and most often a string.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Action(Box<RawValue>);

impl Action {
    /// It as the game wrote it.
    pub fn json(&self) -> &RawValue {
        &self.0
    }
}

impl PartialEq for Action {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get() || hash_json(&self.0) == hash_json(&other.0)
    }
}

/// A string without its quotes, and anything else as JSON.
impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = serde_json::from_str::<String>(self.0.get());
        formatter.write_str(text.as_deref().unwrap_or(self.0.get()))
    }
}
