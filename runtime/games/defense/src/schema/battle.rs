//! A battle: its path and its waves.

use playbench_core::{Art, Color, Ref, Text};
use playbench_schemas::{Allow, Draft, Targets, Was, record_type};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{DefenseMetric, MAX_GOLD, Monster};

/// How many cells from the board's first a point of a path may be, each way.
pub const MAX_COORDINATE: f64 = 30.0;
pub const MAX_POINTS: usize = 64;
pub const MAX_GROUPS: usize = 32;
pub const MAX_IN_GROUP: u32 = 1000;
/// The longest delay or interval, in seconds.
pub const MAX_WAIT_SECONDS: f64 = 300.0;

/// A place in cells. The middle of the board's top left cell is 0, 0.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// To the right.
    #[schemars(range(min = -MAX_COORDINATE, max = MAX_COORDINATE))]
    pub x: f64,
    /// Down.
    #[schemars(range(min = -MAX_COORDINATE, max = MAX_COORDINATE))]
    pub y: f64,
}

/// Waves of monsters on one path.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Battle {
    /// What other battles and players' saves know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// The picture on its block in the lobby.
    pub art: Art,
    /// The colour of its ground. Without one, it is the palette's floor.
    pub ground: Option<Color>,
    /// The battle that must be won to unlock it.
    pub after: Option<Ref<Battle>>,
    /// What the hit points of its monsters are multiplied by.
    #[serde(default = "default_difficulty")]
    #[schemars(range(min = 0.01, max = 40))]
    pub difficulty: f64,
    /// The gold that the player starts with.
    #[schemars(range(max = MAX_GOLD))]
    pub gold: u32,
    /// The points that the path curves through, from where monsters appear to the gate.
    #[schemars(length(min = 2, max = MAX_POINTS), extend("default" = [{"x": -1.2, "y": 4.0}, {"x": -1.0, "y": -1.0}, {"x": 4.0, "y": -1.0}, {"x": 4.2, "y": 4.0}]))]
    pub path: Vec<Point>,
    /// Its waves, in order.
    #[schemars(length(min = 1, max = 100))]
    pub waves: Vec<Wave>,
    #[serde(default)]
    pub targets: Targets<DefenseMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Battle, "battles");

fn default_difficulty() -> f64 {
    1.0
}

impl Battle {
    /// The hit points that a monster comes with here.
    pub fn hp_of(&self, monster: &Monster) -> u32 {
        ((f64::from(monster.hp) * self.difficulty).round() as u32).max(1)
    }
}

/// It ends when all of its monsters have come, and none is left.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wave {
    /// They run side by side, each from its own delay.
    #[schemars(length(max = MAX_GROUPS))]
    pub groups: Vec<Group>,
}

/// Monsters of one kind, one after another.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// Their kind.
    pub monster: Ref<Monster>,
    /// How many come.
    #[schemars(range(min = 1, max = MAX_IN_GROUP))]
    pub count: u32,
    /// The seconds between two of them.
    #[schemars(range(min = 0, max = MAX_WAIT_SECONDS))]
    pub interval: f64,
    /// The seconds from the start of the wave to the first.
    #[serde(default)]
    #[schemars(range(min = 0, max = MAX_WAIT_SECONDS))]
    pub delay: f64,
}
