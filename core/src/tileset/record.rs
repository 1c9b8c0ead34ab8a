//! A tileset as it is stored. The doc comments are the editor's help.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layouts::TerrainLayout;
use super::orientation::{Orientation, Transform};
use super::region::Region;
use crate::limits::MAX_TILE_SIDE;
use crate::values::{Art, Color};

/// A sprite sheet, cut into tiles. They are numbered from 0, row by row.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Tileset {
    /// Its name.
    pub id: String,
    /// The sheet, a PNG file.
    pub image: Art,
    /// The pixels of a tile, across.
    #[schemars(range(min = 1, max = MAX_TILE_SIDE))]
    pub tile_width: u32,
    /// The pixels of a tile, down.
    #[schemars(range(min = 1, max = MAX_TILE_SIDE))]
    pub tile_height: u32,
    /// The pixels above and left of the first tile.
    #[serde(default)]
    pub margin: u16,
    /// The pixels between two tiles.
    #[serde(default)]
    pub spacing: u16,
    /// The tiles in a row. It is stated so that a wider sheet changes no tile's number.
    #[schemars(range(min = 1))]
    pub columns: u16,
    /// The code of tile 0 in a layer. The other tiles have the codes after it.
    #[schemars(range(min = 1, max = Orientation::STEP - 1))]
    pub first_code: i32,
    /// A colour of the sheet that stands for no colour.
    pub transparent: Option<Color>,
    /// The pixels by which each tile is drawn further right and down.
    #[serde(default)]
    pub offset: (i16, i16),
    /// The tiles about which there is something to say.
    #[serde(default)]
    pub tiles: Vec<TileFields>,
    /// The terrains, whose edges and corners choose their own tiles.
    #[serde(default)]
    pub terrain_sets: Vec<TerrainSet>,
}

/// What is known of one tile.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct TileFields {
    /// Its number in the sheet.
    pub id: u32,
    /// Whether nothing can stand in it, or walk through it.
    #[serde(default)]
    pub solid: bool,
    /// How often it is chosen among variants, beside those that have 1.
    #[serde(default = "one")]
    #[schemars(range(min = 0))]
    pub probability: f64,
}

fn one() -> f64 {
    1.0
}

/// Terrains that can border each other, and their tiles. Tiled calls this a Wang set.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct TerrainSet {
    /// What designers call it.
    pub name: String,
    /// What can be painted.
    #[schemars(length(max = 254))]
    pub terrains: Vec<Terrain>,
    /// How the first terrain's tiles are laid out in the sheet, if they are in a usual way.
    pub layout: Option<TerrainLayout>,
    /// The tile at the top left of that layout.
    #[serde(default)]
    pub first_tile: u32,
    /// Further tiles, and those of the layout that are to be read otherwise. Tiles that are alike are variants.
    #[serde(default)]
    pub tiles: Vec<WangTile>,
    /// What may be done to a tile where none fits as it is.
    #[serde(default)]
    pub transforms: Vec<Transform>,
}

/// Something to paint with, such as a wall.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Terrain {
    /// What designers call it.
    pub name: String,
    /// What stands for it in a layer: a negative number that no other terrain has.
    #[schemars(range(max = -1))]
    pub code: i32,
}

/// For the top of a tile, its top right corner and so on clockwise: the terrain that is there, from 1, or else 0.
pub type Wang = [u8; 8];

/// A tile of a terrain set.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct WangTile {
    /// Its number in the sheet.
    pub id: u32,
    /// For its top, its top right corner and so on clockwise: the terrain that is there, from 1, or else 0.
    pub wang: Wang,
}

impl Tileset {
    /// The pixels of a tile, across and down.
    pub fn tile_size(&self) -> [u32; 2] {
        [self.tile_width, self.tile_height]
    }

    /// How many whole tiles a sheet of this size has room for, across and down.
    pub fn room_in(&self, sheet: [u32; 2]) -> [u32; 2] {
        Self::room(sheet, self.tile_size(), self.margin, self.spacing)
    }

    /// Like [`Self::room_in`], for a tileset that is yet to be made.
    pub fn room(sheet: [u32; 2], tile_size: [u32; 2], margin: u16, spacing: u16) -> [u32; 2] {
        let (margin, spacing) = (u32::from(margin), u32::from(spacing));
        [0, 1].map(|axis| {
            (sheet[axis] + spacing).saturating_sub(margin)
                / tile_size[axis].saturating_add(spacing).max(1)
        })
    }

    /// Where a tile is in the sheet.
    pub fn region(&self, tile: u32) -> Region {
        let (size, columns) = (self.tile_size(), u32::from(self.columns).max(1));
        let start = |count: u32, side: u32| {
            let pitch = side + u32::from(self.spacing);
            count
                .saturating_mul(pitch)
                .saturating_add(self.margin.into())
        };
        Region {
            origin: [
                start(tile % columns, size[0]),
                start(tile / columns, size[1]),
            ],
            size,
        }
    }

    /// The code of a tile in a layer.
    pub fn code_of(&self, tile: u32) -> i32 {
        self.first_code.saturating_add_unsigned(tile)
    }
}

impl TerrainSet {
    /// All of its tiles, in a sheet of so many columns: those of its layout, and those that it lists.
    pub fn all_tiles(&self, columns: u16) -> Vec<WangTile> {
        let layout = self
            .layout
            .map(|layout| layout.tiles(self.first_tile, columns));
        let mut tiles = layout.unwrap_or_default();
        tiles.retain(|tile| self.tiles.iter().all(|listed| listed.id != tile.id));
        tiles.extend(&self.tiles);
        tiles
    }
}
