//! What stands on the board and shoots.

use playbench_core::{Art, Color, Text};
use playbench_schemas::{Allow, Draft, MAX_RANK, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MAX_HIT_POINTS;

fn twice() -> f64 {
    2.0
}

/// The unit of one rank. Two of a rank merge into one of the next.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// Its name in files. The board knows it by its rank.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub art: Art,
    /// The colour of its tile and of its shots.
    pub color: Color,
    /// Its rank, from 1.
    #[schemars(range(min = 1, max = MAX_RANK))]
    pub rank: u8,
    /// The hit points that a shot takes.
    #[schemars(range(min = 1, max = MAX_HIT_POINTS))]
    pub damage: u32,
    /// How many cells it reaches, from the middle of its own.
    #[schemars(range(min = 0.1, max = 100))]
    pub range: f64,
    /// The seconds between two shots.
    #[schemars(range(min = 0.05, max = 60))]
    pub cooldown: f64,
    /// The chance that a shot is critical, from 0 to 1.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    pub critical_chance: f64,
    /// How many times its damage a critical shot deals.
    #[serde(default = "twice")]
    #[schemars(range(min = 1, max = 100))]
    pub critical_damage: f64,
    /// What it shoots at, of the monsters in range.
    #[serde(default)]
    pub targeting: Targeting,
    /// What else its shots do.
    #[serde(default)]
    #[schemars(length(max = 8))]
    pub effects: Vec<ShotEffect>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Unit, "units");

/// How a unit chooses. Of two monsters that are equal by that, it takes the one that came first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Targeting {
    /// The one that is nearest to the unit.
    Nearest,
    /// The one that is furthest along the path.
    #[default]
    Furthest,
    /// The one with the most hit points left.
    Strongest,
    /// The one with the fewest.
    Weakest,
    /// Every one.
    All,
    /// Every one on a line through the one that is furthest along the path.
    Line {
        /// How many cells wide the line is.
        #[schemars(range(min = 0.1, max = 10))]
        width: f64,
    },
}

/// Something that a shot does to the monster that it hits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum ShotEffect {
    /// Hurts the other monsters around it.
    Splash {
        /// How many cells around.
        #[schemars(range(min = 0.1, max = 20))]
        radius: f64,
        /// How much of the shot's damage each takes.
        #[schemars(range(min = 1, max = 100))]
        percent: u8,
    },
    /// Slows it. Slows do not add up: the strongest holds.
    Slow {
        /// How much of its speed it loses.
        #[schemars(range(min = 1, max = 90))]
        percent: u8,
        /// For how long.
        #[schemars(range(min = 0.05, max = 60))]
        seconds: f64,
    },
    /// Pushes it this many cells back along the path.
    KnockBack(#[schemars(range(min = 0.01, max = 20))] f64),
}
