//! What a player chooses between waves.

use playbench_core::{Art, Text};
use playbench_schemas::{Allow, Draft, MAX_RANK, Targets, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DefenseMetric, MAX_GOLD, MAX_HIT_POINTS};

/// A lasting help, offered once in a battle. The game words its effects itself.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Augment {
    /// Its name in files and in commands.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its picture.
    pub icon: Art,
    /// What it does.
    #[schemars(length(min = 1, max = 3))]
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub targets: Targets<DefenseMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Augment, "augments");

/// One thing that an augment does.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
pub enum Effect {
    /// Pays this much gold at once.
    Gold(#[schemars(range(min = 1, max = MAX_GOLD))] u32),
    /// Pays this much gold after each later wave.
    Income(#[schemars(range(min = 1, max = MAX_GOLD))] u32),
    /// Kills pay this many percent more.
    Bounty(#[schemars(range(min = 1, max = 10_000))] u32),
    /// A summon costs this much less, and at least 1.
    Discount(#[schemars(range(min = 1, max = MAX_GOLD))] u32),
    /// Each merge pays this much gold back.
    Refund(#[schemars(range(min = 1, max = MAX_GOLD))] u32),
    /// Gives the gate a shield that takes this much damage first.
    Shield(#[schemars(range(min = 1, max = MAX_HIT_POINTS))] u32),
    /// Changes a number of some ranks' units, later ones too. Boosts add up.
    Boost(Boost),
    /// Raises units on the board by one rank, at once.
    Raise(Raised),
}

fn lowest() -> u8 {
    1
}

/// A change to a number of some units.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Boost {
    /// The number that it changes.
    pub stat: Stat,
    /// By how much. Less than 0 makes it worse.
    #[schemars(range(min = -90, max = 1000))]
    pub percent: i32,
    /// The lowest rank that it applies to.
    #[serde(default = "lowest")]
    #[schemars(range(min = 1, max = MAX_RANK))]
    pub from_rank: u8,
    /// The highest. Without one, it applies to all above.
    #[schemars(range(min = 1, max = MAX_RANK))]
    pub to_rank: Option<u8>,
    /// With this, the percent counts once for each so much of something.
    pub per: Option<Scaling>,
}

/// A number of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Stat {
    /// The damage of a shot.
    Damage,
    /// How far it reaches.
    Range,
    /// How often it shoots.
    Rate,
}

/// What a boost grows with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Scaling {
    /// Each so much gold that the player holds.
    Gold(#[schemars(range(min = 1, max = MAX_GOLD))] u32),
    /// Each so many hit points that the gate has lost.
    GateDamage(#[schemars(range(min = 1, max = MAX_HIT_POINTS))] u32),
}

/// Which units are raised. Those of the top rank never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Raised {
    /// Every unit.
    All,
    /// Those of the lowest rank on the board.
    Lowest,
    /// Those of the highest that can still rise.
    Highest,
    /// Those of this rank.
    Rank(#[schemars(range(min = 1, max = MAX_RANK))] u8),
}
