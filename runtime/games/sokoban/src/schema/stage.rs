//! A stage, and the tiles that its grid is made of.

use playbench_core::{Color, GridDefinition, Text};
use playbench_schemas::{Allow, Draft, Targets, Was, record_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_COINS, SokobanMetric};

/// One puzzle: push every parcel onto a spot.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    /// The name of the stage's files.
    pub id: String,
    /// The tile codes, row by row from the top.
    pub grid: Vec<Vec<Tile>>,
    /// What players see it called. Without one, they see the id.
    #[serde(default)]
    pub title: Text,
    /// Who made it.
    pub author: Option<String>,
    /// Its place among the stages. Those with none come last, in the order of their ids.
    #[schemars(range(max = 1_000_000))]
    pub order: Option<u32>,
    /// The coins that the first clear pays. Without one, it pays the reward in the settings.
    #[schemars(range(max = MAX_COINS))]
    pub reward: Option<u32>,
    /// The most pushes that still earn three stars. Without one, every clear does.
    #[schemars(range(max = 1_000_000))]
    pub par: Option<u32>,
    /// Moves that clear it: l, u, r and d for left, up, right and down, in capitals for a push.
    #[schemars(regex(pattern = "^[lurdLURD]*$"))]
    pub solution: Option<String>,
    #[serde(default)]
    pub targets: Targets<SokobanMetric>,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub was: Was,
    #[serde(default)]
    pub allow: Allow,
}

record_type!(Stage, "stages");

/// What a cell of a stage starts as. Its number is its code in the CSV file.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "u8", into = "u8")]
#[schemars(inline)]
pub enum Tile {
    Wall,
    Floor,
    Goal,
    Box,
    Outside,
    Player,
    BoxOnGoal,
    PlayerOnGoal,
}

impl Tile {
    /// Every tile, in the order of their codes.
    pub const ALL: [Self; 8] = [
        Self::Wall,
        Self::Floor,
        Self::Goal,
        Self::Box,
        Self::Outside,
        Self::Player,
        Self::BoxOnGoal,
        Self::PlayerOnGoal,
    ];

    /// The tiles of rows of codes. What is no code counts as outside.
    pub fn rows_of<'a>(codes: impl Iterator<Item = &'a [i32]>) -> Vec<Vec<Self>> {
        let tile = |&code: &i32| {
            Self::ALL
                .get(code as usize)
                .copied()
                .unwrap_or(Self::Outside)
        };
        codes.map(|row| row.iter().map(tile).collect()).collect()
    }

    pub fn codes_of(tiles: &[Vec<Self>]) -> Vec<Vec<i32>> {
        tiles
            .iter()
            .map(|row| row.iter().map(|&tile| tile as i32).collect())
            .collect()
    }

    /// What is left when the player or the box is taken away.
    pub fn ground(self) -> Self {
        match self {
            Self::Box | Self::Player => Self::Floor,
            Self::BoxOnGoal | Self::PlayerOnGoal => Self::Goal,
            bare => bare,
        }
    }

    /// This tile's ground with a box on it.
    pub(crate) fn with_box(self) -> Self {
        if self.ground() == Self::Goal {
            Self::BoxOnGoal
        } else {
            Self::Box
        }
    }

    /// This tile's ground with the player on it.
    pub(crate) fn with_player(self) -> Self {
        if self.ground() == Self::Goal {
            Self::PlayerOnGoal
        } else {
            Self::Player
        }
    }

    /// What stands on this tile, if anything, on other ground: floor or a goal.
    pub(crate) fn on(self, ground: Self) -> Self {
        if self.has_box() {
            ground.with_box()
        } else if self.has_player() {
            ground.with_player()
        } else {
            ground
        }
    }

    pub fn has_box(self) -> bool {
        matches!(self, Self::Box | Self::BoxOnGoal)
    }

    pub fn has_player(self) -> bool {
        matches!(self, Self::Player | Self::PlayerOnGoal)
    }

    /// How the painter shows it.
    fn in_palette(self) -> playbench_core::Tile {
        let (name, art) = match self {
            Self::Wall => ("wall", None),
            Self::Floor => ("floor", None),
            Self::Goal => ("goal", Some("🎯")),
            Self::Box => ("box", Some("📦")),
            Self::Outside => ("outside", None),
            Self::Player => ("player", Some("🐱")),
            Self::BoxOnGoal => ("box on goal", Some("📦")),
            Self::PlayerOnGoal => ("player on goal", Some("🐱")),
        };
        let color = match self.ground() {
            Self::Wall => Some([0xa8, 0x62, 0x5a, 0xff]),
            Self::Goal => Some([0x9f, 0xd8, 0xa8, 0xff]),
            Self::Outside => None,
            _ => Some([0xf3, 0xe3, 0xc3, 0xff]),
        };
        playbench_core::Tile {
            code: self as i32,
            name: name.to_owned(),
            art: art.map(Into::into),
            color: color.map(Color),
            over: (self.ground() != self).then_some(self.ground() as i32),
            exactly_one: self.has_player().then(|| "player".to_owned()),
            solid: self == Self::Wall,
        }
    }
}

/// A number that stands for no [`Tile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is no tile code")]
pub struct UnknownTileCode(u8);

impl TryFrom<u8> for Tile {
    type Error = UnknownTileCode;

    fn try_from(code: u8) -> Result<Self, UnknownTileCode> {
        Self::ALL
            .get(usize::from(code))
            .copied()
            .ok_or(UnknownTileCode(code))
    }
}

impl From<Tile> for u8 {
    fn from(tile: Tile) -> Self {
        tile as Self
    }
}

/// The most rows, and the most columns, of a stage.
pub const MAX_STAGE_SIDE: usize = 256;

pub(super) fn grid(files: &str) -> GridDefinition {
    let room = [
        [0, 0, 0, 0, 0, 0, 0],
        [0, 1, 1, 1, 1, 1, 0],
        [0, 1, 1, 1, 1, 1, 0],
        [0, 5, 1, 3, 1, 2, 0],
        [0, 1, 1, 1, 1, 1, 0],
        [0, 1, 1, 1, 1, 1, 0],
        [0, 0, 0, 0, 0, 0, 0],
    ];
    GridDefinition {
        files: Some(files.to_owned()),
        field: "grid".to_owned(),
        palette: Tile::ALL.map(Tile::in_palette).into(),
        empty: Some(Tile::Outside as i32),
        drops_margins: true,
        max_side: Some(MAX_STAGE_SIDE),
        starter: room.map(Vec::from).into(),
        ..GridDefinition::default()
    }
}
