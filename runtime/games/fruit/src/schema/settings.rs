//! The box, the timing and the look of the game as a whole.

use playbench_core::{Color, RecordType, Sound};
use playbench_schemas::{Colors, Targets};
use playbench_sim::playtest::MetricName;
use playbench_sim::playtest::scores::ScoreMetrics;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BOX_SIDES, MAX_LEVEL};

/// The settings of Fruit Merge.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The game reads the first record, whatever its id.
    pub id: String,
    /// From wall to wall, in the units that a fruit's radius is in.
    #[schemars(range(min = *BOX_SIDES.start(), max = *BOX_SIDES.end()))]
    pub box_width: f64,
    /// From the floor to the line that fruit must stay under.
    #[schemars(range(min = *BOX_SIDES.start(), max = *BOX_SIDES.end()))]
    pub line_height: f64,
    /// The game ends when fruit has touched the line this long without a break. With 0, a touch ends it.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub line_seconds: f64,
    /// The line warns once fruit is this near to it.
    #[schemars(range(min = 0.0, max = *BOX_SIDES.end()))]
    pub warning_distance: f64,
    /// The highest level that is ever given to drop.
    #[schemars(range(min = 1, max = MAX_LEVEL))]
    pub drop_cap: u8,
    /// The time from a drop until the next fruit appears.
    #[schemars(range(min = 0.1, max = 10.0))]
    pub drop_seconds: f64,
    /// How long one fruit takes to be drawn into another, in sixtieths of a second.
    #[schemars(range(min = 1, max = 300))]
    pub merge_ticks: u16,
    /// How many of the best scores are kept.
    #[schemars(range(min = 1, max = 10))]
    pub ranking_places: u8,
    /// How fruit falls, slides and bounces.
    pub physics: Physics,
    /// The opponent in versus.
    pub bot: Bot,
    /// What is heard. Where there is no sound, there is silence.
    #[serde(default)]
    pub sounds: Sounds,
    /// The colour of the box's walls and floor.
    pub wall_color: Color,
    /// The colour of the line while it warns.
    pub warning_color: Color,
    /// The game's palette.
    #[serde(default)]
    pub colors: Colors,
    #[serde(default)]
    pub targets: Targets<MetricName<ScoreMetrics<Settings>>>,
}

impl RecordType for Settings {
    const COLLECTION: &'static str = "fruit_settings";
}

/// How fruit falls, slides and bounces.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Physics {
    /// The speed that falling fruit gains each second.
    #[schemars(range(min = 1.0, max = 50.0))]
    pub gravity: f64,
    /// How fruit grips other fruit and the box. 0 is ice.
    #[schemars(range(min = 0.0, max = 2.0))]
    pub friction: f64,
    /// The share of its speed with which fruit comes back from a hit.
    #[schemars(range(min = 0.0, max = 0.9))]
    pub bounce: f64,
    /// How soon fruit stops rolling. With 0 it rolls until it hits something.
    #[schemars(range(min = 0.0, max = 20.0))]
    pub rolling_drag: f64,
}

/// The opponent in versus. It aims for a fruit that matches its own.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bot {
    /// How long it holds a fruit before it lets go.
    #[schemars(range(min = 0.0, max = 10.0))]
    pub think_seconds: f64,
    /// How far to either side of its aim a drop may go. More makes it easier to beat.
    #[schemars(range(min = 0.0, max = *BOX_SIDES.end()))]
    pub aim_error: f64,
}

/// What is heard.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// Played round and round.
    pub music: Option<Sound>,
    /// A fruit is let go.
    pub drop: Option<Sound>,
    /// It lands.
    pub land: Option<Sound>,
    /// Two fruits become one.
    pub merge: Option<Sound>,
    /// Fruit has reached the line.
    pub warning: Option<Sound>,
    /// A game ends with a win, or with a score that gets into the ranking.
    pub win: Option<Sound>,
    /// A game ends in any other way.
    pub lose: Option<Sound>,
    /// The curtain closes between two screens.
    pub curtain: Option<Sound>,
}
