//! The content of 2048.

use playbench_core::{CollectionDefinition, Color, GameDefinition, RecordType, Sound};
use playbench_schemas::{BoardSize, Colors, MAX_RANK, Targets};
use playbench_sim::playtest::MetricName;
use playbench_sim::playtest::scores::ScoreMetrics;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const NAME: &str = "2048";

pub fn definition() -> GameDefinition {
    GameDefinition {
        name: NAME,
        title: NAME,
        words: crate::WORDS,
        collections: vec![CollectionDefinition::of::<Settings>("2048/settings.ron")],
    }
}

/// The numbers and the look of 2048.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The game reads the first record, whatever its id.
    pub id: String,
    #[serde(default)]
    pub board: BoardSize,
    /// How many tiles a game starts with.
    #[schemars(range(min = 1, max = 64))]
    pub starting_tiles: u8,
    /// How likely a new tile is to be a 4, not a 2.
    pub fours: Fours,
    /// The colour of each kind of tile: 2, 4, 8 and so on. Two of the last kind do not merge.
    #[schemars(length(min = 2, max = MAX_RANK))]
    pub tiles: Vec<Color>,
    /// What is heard. Where there is no sound, there is silence.
    #[serde(default)]
    pub sounds: Sounds,
    #[serde(default)]
    pub colors: Colors,
    #[serde(default)]
    pub targets: Targets<MetricName<ScoreMetrics<Settings>>>,
}

impl RecordType for Settings {
    const COLLECTION: &'static str = "2048_settings";
}

/// The chance of a 4, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fours {
    /// While the score before the move is at most `early_until`.
    #[schemars(range(min = 0, max = 1))]
    pub early: f64,
    /// The last score that counts as early.
    pub early_until: u32,
    /// From then on.
    #[schemars(range(min = 0, max = 1))]
    pub late: f64,
}

/// What is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played round and round.
    pub music: Option<Sound>,
    /// Tiles slide.
    pub slide: Option<Sound>,
    /// Tiles merge.
    pub merge: Option<Sound>,
    /// No move is left.
    pub over: Option<Sound>,
}
