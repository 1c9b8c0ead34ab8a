//! The numbers and the look of the game as a whole.

use playbench_core::{Art, RecordType, Sound};
use playbench_schemas::{BoardSize, Colors, MAX_RANK, Targets};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DefenseMetric, MAX_GOLD, MAX_HIT_POINTS};

/// The settings of Merge Defense.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The game reads the first record, whatever its id.
    pub id: String,
    #[serde(default)]
    pub board: BoardSize,
    /// The gold that a summon costs.
    #[schemars(range(min = 1, max = MAX_GOLD))]
    pub summon_cost: u32,
    /// How likely a summon is to be of each rank, from rank 1. They need not add up to 100.
    #[schemars(length(min = 1, max = MAX_RANK), inner(range(min = 0, max = 1_000_000)))]
    pub summon_odds: Vec<f64>,
    /// The gate's hit points.
    #[schemars(range(min = 1, max = MAX_HIT_POINTS))]
    pub gate: u32,
    /// The percent of the gate that must be left for one star, for two and for three.
    #[schemars(length(equal = 3), inner(range(max = 100)))]
    pub stars: Vec<u8>,
    /// How many augments are offered after a wave.
    #[schemars(range(min = 1, max = 4))]
    pub offers: u8,
    /// The seconds before each wave begins.
    #[schemars(range(min = 0, max = 60))]
    pub wave_pause: f64,
    /// What is heard. Where there is no sound, there is silence.
    #[serde(default)]
    pub sounds: Sounds,
    #[serde(default)]
    pub pictures: Pictures,
    #[serde(default)]
    pub colors: Colors,
    #[serde(default)]
    pub targets: Targets<DefenseMetric>,
}

impl RecordType for Settings {
    const COLLECTION: &'static str = "defense_settings";
}

/// What is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played round and round.
    pub music: Option<Sound>,
    /// A unit is summoned.
    pub summon: Option<Sound>,
    /// Units slide, or the player walks in the lobby.
    pub slide: Option<Sound>,
    /// Units merge, or an augment is chosen.
    pub merge: Option<Sound>,
    /// A monster is killed.
    pub kill: Option<Sound>,
    /// A monster reaches the gate.
    pub gate: Option<Sound>,
    /// The battle is won.
    pub won: Option<Sound>,
    /// The battle is lost.
    pub lost: Option<Sound>,
}

/// The pictures that belong to no unit, monster or battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pictures {
    /// The player, in the lobby.
    pub hero: Art,
    /// The end of the path.
    pub gate: Art,
    /// The money.
    pub gold: Art,
}

impl Default for Pictures {
    fn default() -> Self {
        Self {
            hero: "🧙".into(),
            gate: "🏰".into(),
            gold: "🪙".into(),
        }
    }
}
