//! Where rounds are fought.

use playbench_core::{Art, Color, Ref, Text};
use playbench_schemas::{Allow, Draft, Targets, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DuelMetric, MAX_SECONDS, number};

/// The longest length, and the furthest place.
pub const MAX_LENGTH: f32 = 100.0;
/// The least width or height of a platform.
pub const MIN_THICKNESS: f32 = 0.25;
pub const MAX_PLATFORMS: usize = 64;

/// A place. The middle of the arena's lower edge is 0, 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    /// To the right.
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub x: f32,
    /// Up.
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub y: f32,
}

/// Platforms to fight on. Fighters cannot pass its sides or its top, and falling out below loses the round.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    /// Its name in files and in commands.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// Its look, and the part of a match in which it is drawn.
    pub theme: Ref<Theme>,
    /// From side to side. A fighter is about 1 wide.
    #[serde(default = "number::<2400>")]
    #[schemars(range(min = 8, max = MAX_LENGTH))]
    pub width: f32,
    /// From bottom to top.
    #[serde(default = "number::<1350>")]
    #[schemars(range(min = 8, max = MAX_LENGTH))]
    pub height: f32,
    /// Where the middle of the first player starts, and that of the second.
    #[schemars(length(equal = 2), extend("default" = [{"x": -6.0, "y": 2.0}, {"x": 6.0, "y": 2.0}]))]
    pub spawns: Vec<Point>,
    /// Its platforms and kill zones.
    #[schemars(length(max = MAX_PLATFORMS), extend("default" = [{"x": 0.0, "y": 0.75, "width": 18.0, "height": 1.5}]))]
    pub platforms: Vec<Platform>,
    #[serde(default)]
    pub targets: Targets<DuelMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Arena, "arenas");

/// A rectangle in an arena.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    /// What it is to a fighter.
    #[serde(default)]
    pub kind: PlatformKind,
    /// Its middle, to the right of the arena's.
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub x: f32,
    /// Its middle, above the arena's lower edge.
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub y: f32,
    /// From end to end.
    #[schemars(range(min = MIN_THICKNESS, max = MAX_LENGTH), extend("default" = 4.0))]
    pub width: f32,
    /// Its thickness.
    #[serde(default = "number::<50>")]
    #[schemars(range(min = MIN_THICKNESS, max = MAX_LENGTH))]
    pub height: f32,
    /// The degrees that it is turned by.
    #[serde(default)]
    #[schemars(range(min = -180, max = 180))]
    pub angle: f32,
    /// The degrees that it turns in a second.
    #[serde(default)]
    #[schemars(range(min = -360, max = 360))]
    pub spin: f32,
    /// With this it goes to and fro.
    pub travel: Option<Travel>,
}

/// What a platform is to a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum PlatformKind {
    /// It stops fighters, projectiles and beams.
    #[default]
    Solid,
    /// It only carries a fighter that comes from above, until that holds down.
    OneWay,
    /// Getting into it loses the round.
    KillZone,
}

/// A way there and back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Travel {
    /// How far to the right it goes.
    #[serde(default)]
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub x: f32,
    /// How far up it goes.
    #[serde(default)]
    #[schemars(range(min = -MAX_LENGTH, max = MAX_LENGTH))]
    pub y: f32,
    /// The seconds until it is back.
    #[schemars(range(min = 1, max = MAX_SECONDS), extend("default" = 6.0))]
    pub seconds: f32,
}

/// The look of the arenas in one part of a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// What arenas know it by.
    pub id: String,
    /// What players see it called.
    pub name: Text,
    /// The sum of the scores from which its arenas are drawn, until the next theme's.
    #[schemars(range(max = 200))]
    pub from_points: u8,
    /// The top of the sky.
    pub sky: Color,
    /// The bottom of the sky.
    pub horizon: Color,
    /// Platforms.
    pub ground: Color,
    /// Their upper side.
    pub surface: Color,
    /// Kill zones.
    pub hazard: Color,
    /// The picture high in the sky.
    pub sun: Art,
    /// The pictures along the horizon.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub scenery: Vec<Art>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Theme, "duel_themes");
