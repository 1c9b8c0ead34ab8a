//! The numbers and the look of the game as a whole.

use playbench_core::{Art, RecordType, Sound};
use playbench_schemas::{Colors, Targets};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_COINS, SokobanMetric};

/// The settings of Parcel Cat. The defaults are there so that a bare folder of stages can be played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The game reads the first record, whatever its id.
    pub id: String,
    /// The coins that a new player has.
    #[schemars(range(max = MAX_COINS))]
    pub starting_coins: u32,
    /// The coins that the first clear of a stage pays, unless the stage has its own reward.
    #[schemars(range(max = MAX_COINS))]
    pub reward: u32,
    /// The most pushes that still earn two stars, in percent of the stage's par.
    #[schemars(range(min = 100, max = 1000))]
    pub two_stars_percent: u32,
    /// The size of the cat's room.
    pub room: Room,
    /// What is heard. Where there is no sound, there is silence.
    pub sounds: Sounds,
    /// What a stage is drawn with.
    pub pictures: Pictures,
    /// The game's palette.
    pub colors: Colors,
    pub targets: Targets<SokobanMetric>,
}

impl RecordType for Settings {
    const COLLECTION: &'static str = "sokoban_settings";
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            id: "settings".to_owned(),
            starting_coins: 0,
            reward: 10,
            two_stars_percent: 150,
            room: Room::default(),
            sounds: Sounds::default(),
            pictures: Pictures::default(),
            colors: Colors::default(),
            targets: Targets::default(),
        }
    }
}

/// The cat's room, seen from the front: a wall above a floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// Cells from left to right.
    #[schemars(range(min = 1, max = 32))]
    pub width: u8,
    /// The wall's rows of cells.
    #[schemars(range(min = 1, max = 32))]
    pub wall_height: u8,
    /// The floor's rows of cells.
    #[schemars(range(min = 1, max = 32))]
    pub floor_height: u8,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            width: 8,
            wall_height: 3,
            floor_height: 4,
        }
    }
}

/// What is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played round and round.
    pub music: Option<Sound>,
    /// The cat takes a step.
    pub step: Option<Sound>,
    /// The cat pushes a parcel, or puts down furniture.
    pub push: Option<Sound>,
    /// Something cannot be done.
    pub blocked: Option<Sound>,
    /// A stage is cleared.
    pub clear: Option<Sound>,
    /// An item is bought.
    pub buy: Option<Sound>,
    /// A quest is accepted, done or paid.
    pub quest: Option<Sound>,
    /// The curtain closes between two screens.
    pub curtain: Option<Sound>,
}

/// What a stage is drawn with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pictures {
    /// The player.
    pub cat: Art,
    /// A box.
    pub parcel: Art,
    /// A goal.
    pub spot: Art,
    /// A wall.
    pub wall: Art,
    /// The money.
    pub coin: Art,
}

impl Default for Pictures {
    fn default() -> Self {
        Self {
            cat: "🐱".into(),
            parcel: "📦".into(),
            spot: "🎯".into(),
            wall: "🧱".into(),
            coin: "🪙".into(),
        }
    }
}
