//! The usual ways in which a sheet lays out the tiles of a terrain.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::WangTile;

/// A usual way to lay out the tiles of a terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum TerrainLayout {
    /// 16 tiles that join by their sides, 4 by 4: a column, and beside it a block, over a lone tile and a row.
    Sides16,
    /// 16 tiles that join by their corners, 4 by 4, as Godot's 2×2 template has them.
    Corners16,
    /// 47 tiles that join by sides and corners, 12 by 4, as Godot's 3×3 minimal template has them.
    Blob47,
    /// The same 47 tiles, 7 by 7, as cr31's blob template has them.
    Blob47Square,
}

/// A place in a layout that has no tile.
const GAP: i16 = -1;

impl TerrainLayout {
    /// Every layout.
    pub const ALL: [Self; 4] = [
        Self::Blob47,
        Self::Blob47Square,
        Self::Sides16,
        Self::Corners16,
    ];

    /// Each number has a bit for each place of a [`super::Wang`] that has the terrain: 1 for the top, 2 for the top right.
    fn masks(self) -> &'static [&'static [i16]] {
        match self {
            Self::Sides16 => &[
                &[16, 20, 84, 80],
                &[17, 21, 85, 81],
                &[1, 5, 69, 65],
                &[0, 4, 68, 64],
            ],
            Self::Corners16 => &[
                &[32, 10, 168, 40],
                &[136, 42, 170, 162],
                &[2, 130, 138, 160],
                &[GAP, 8, 34, 128],
            ],
            Self::Blob47 => &[
                &[16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
                &[17, 21, 85, 81, 29, 127, 253, 113, 31, 119, GAP, 245],
                &[1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
                &[0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
            ],
            Self::Blob47Square => &[
                &[0, 4, 92, 124, 116, 80, GAP],
                &[16, 20, 87, 223, 241, 21, 64],
                &[29, 117, 85, 71, 221, 125, 112],
                &[31, 253, 113, 28, 127, 247, 209],
                &[23, 199, 213, 95, 255, 245, 81],
                &[5, 84, 93, 119, 215, 193, 17],
                &[GAP, 1, 7, 197, 69, 68, 65],
            ],
        }
    }

    /// Its tiles across and down.
    pub fn size(self) -> [u32; 2] {
        [self.masks()[0].len() as u32, self.masks().len() as u32]
    }

    /// Its tiles in a sheet of so many columns, with `first` at its top left.
    pub fn tiles(self, first: u32, columns: u16) -> Vec<WangTile> {
        let mut tiles = Vec::new();
        for (y, row) in (0..).zip(self.masks()) {
            for (x, &mask) in (0..).zip(*row).filter(|(_, mask)| **mask != GAP) {
                tiles.push(WangTile {
                    id: first.saturating_add(y * u32::from(columns) + x),
                    wang: std::array::from_fn(|place| (mask >> place & 1) as u8),
                });
            }
        }
        tiles
    }
}
