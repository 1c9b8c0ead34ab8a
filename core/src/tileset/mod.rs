//! Tilesets: sprite sheets that are cut into tiles, and the codes by which layers name those.
//!
//! In a layer, 0 is an empty cell, a positive code is a tile with its [`Orientation`], and a negative one is a terrain.

mod layouts;
mod orientation;
mod record;
mod region;
mod terrain;

use std::collections::HashMap;
use std::ops::Deref;

pub use layouts::TerrainLayout;
pub use orientation::{Orientation, Transform};
pub use record::{Terrain, TerrainSet, TileFields, Tileset, Wang, WangTile};
pub use region::Region;
use terrain::TerrainRules;
pub use terrain::{WANG_PLACES, choose_variant};

use crate::finding::Finding;

/// A tileset, with what its sheet tells.
#[derive(Debug)]
pub struct LoadedTileset {
    record: Tileset,
    /// The pixels of its sheet, if that can be used.
    pub sheet_size: Option<[u32; 2]>,
    /// The position of each tile that the record lists.
    listed: HashMap<u32, usize>,
}

impl Deref for LoadedTileset {
    type Target = Tileset;

    fn deref(&self) -> &Tileset {
        &self.record
    }
}

impl LoadedTileset {
    pub(crate) fn new(record: Tileset, sheet_size: Option<[u32; 2]>) -> Self {
        let listed = record.tiles.iter().enumerate().rev();
        Self {
            listed: listed.map(|(position, tile)| (tile.id, position)).collect(),
            record,
            sheet_size,
        }
    }

    /// How many tiles it has. With no usable sheet it has none.
    pub fn tile_count(&self) -> u32 {
        let rows = self.sheet_size.map_or(0, |size| self.room_in(size)[1]);
        rows.saturating_mul(self.columns.into())
    }

    /// The position in `tiles` of a tile, if it is listed there.
    pub fn position_of(&self, tile: u32) -> Option<usize> {
        self.listed.get(&tile).copied()
    }

    /// Whether nothing can stand in a tile.
    pub fn is_solid(&self, tile: u32) -> bool {
        self.position_of(tile)
            .is_some_and(|own| self.tiles[own].solid)
    }

    /// How often a tile is chosen among variants.
    pub fn probability(&self, tile: u32) -> f64 {
        self.position_of(tile)
            .map_or(1.0, |own| self.tiles[own].probability)
    }
}

/// A tile that a code stands for.
#[derive(Clone, Copy)]
pub struct SheetTile<'a> {
    /// Its tileset.
    pub tileset: &'a LoadedTileset,
    /// The position of that among all.
    pub tileset_index: usize,
    /// Its number in the sheet.
    pub id: u32,
    /// How it lies.
    pub orientation: Orientation,
}

impl SheetTile<'_> {
    /// Where its top left is drawn, from that of its cell. A tile stands on the bottom left of a cell of another size.
    pub fn offset_in(self, cell_size: [u32; 2]) -> [i32; 2] {
        let (right, down) = self.tileset.offset;
        let height = self.orientation.shown_size(self.tileset.tile_size())[1];
        [
            right.into(),
            cell_size[1] as i32 - height as i32 + i32::from(down),
        ]
    }
}

/// The tilesets of a project.
#[derive(Debug, Default)]
pub struct Tilesets {
    all: Vec<LoadedTileset>,
    rules: Vec<TerrainRules>,
    /// Whether one cannot be read, so that any code may be one of its own.
    pub(crate) is_incomplete: bool,
    pub(crate) findings: Vec<Finding>,
}

impl Tilesets {
    pub(crate) fn new(mut all: Vec<LoadedTileset>) -> Self {
        all.sort_by_key(|tileset| tileset.first_code);
        let mut rules = Vec::new();
        for tileset in &all {
            rules.extend(
                tileset
                    .terrain_sets
                    .iter()
                    .map(|set| TerrainRules::new(tileset, set)),
            );
        }
        Self {
            all,
            rules,
            ..Self::default()
        }
    }

    /// All of them, in the order of their codes.
    pub fn all(&self) -> &[LoadedTileset] {
        &self.all
    }

    /// The one that has this id.
    pub fn get(&self, id: &str) -> Option<&LoadedTileset> {
        self.all.iter().find(|tileset| tileset.id == id)
    }

    /// The tile that a code would stand for, if the sheet before it went on far enough.
    pub fn nearest_tile(&self, code: i32) -> Option<SheetTile<'_>> {
        let (code, orientation) = Orientation::split(code);
        let after = self
            .all
            .partition_point(|tileset| tileset.first_code <= code);
        let tileset_index = after.checked_sub(1)?;
        let tileset = &self.all[tileset_index];
        let id = code.abs_diff(tileset.first_code);
        Some(SheetTile {
            tileset,
            tileset_index,
            id,
            orientation,
        })
    }

    /// The tile that a code stands for.
    pub fn tile(&self, code: i32) -> Option<SheetTile<'_>> {
        self.nearest_tile(code)
            .filter(|tile| tile.id < tile.tileset.tile_count())
    }

    /// Every terrain.
    pub fn terrains(&self) -> impl Iterator<Item = &Terrain> {
        let sets = self.all.iter().flat_map(|tileset| &tileset.terrain_sets);
        sets.flat_map(|set| &set.terrains)
    }

    fn rules_of(&self, code: i32) -> Option<&TerrainRules> {
        self.rules.iter().find(|rules| rules.has_terrain(code))
    }

    /// The first code for a new tileset: a round number, which leaves the last one room to double.
    pub fn free_first_code(&self) -> i32 {
        let end = |tileset: &LoadedTileset| tileset.code_of(tileset.tile_count().saturating_mul(2));
        let last = self
            .all
            .iter()
            .map(end)
            .max()
            .unwrap_or(0)
            .min(Orientation::STEP);
        (last + 999) / 1000 * 1000 + 1
    }

    /// A code that no terrain has. Those for further terrains lie below it.
    pub fn free_terrain_code(&self) -> i32 {
        self.terrains()
            .map(|terrain| terrain.code)
            .fold(0, i32::min)
            .saturating_sub(1)
    }
}
