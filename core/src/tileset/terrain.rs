//! Auto-tiling: chooses the tile of each cell that holds a terrain, by the cells around it.
//!
//! Two cells always agree on the side and the corners that they share. Those get the earlier of the
//! terrains around them, so that a terrain's border lies within its cells. A set that has only corners
//! could not show a single cell that way. There they get the later terrain, and the border lies around the cells.

use std::collections::HashMap;
use std::ops::Range;

use super::orientation::Orientation;
use super::record::{TerrainSet, Wang};
use super::{LoadedTileset, Tilesets};
use crate::grid::{Cell, Grid};

/// Where each place of a [`Wang`] is in a square of 3 by 3.
pub const WANG_PLACES: [[u32; 2]; 8] = [
    [1, 0],
    [2, 0],
    [2, 1],
    [2, 2],
    [1, 2],
    [0, 2],
    [0, 1],
    [0, 0],
];

/// A terrain set, ready to choose tiles.
#[derive(Debug)]
pub(super) struct TerrainRules {
    /// The code of each of its terrains.
    codes: Vec<i32>,
    candidates: Vec<Candidate>,
    /// The position among the candidates of each tile that is not flipped or turned.
    by_code: HashMap<i32, usize>,
    /// Whether any tile has a terrain on a side, and whether any has one in a corner.
    uses: [bool; 2],
    /// What a cell that has none of its terrains counts as: 0, or the first terrain if no tile has a gap.
    background: u8,
}

#[derive(Debug)]
struct Candidate {
    code: i32,
    wang: Wang,
    probability: f64,
}

fn oriented(wang: Wang, orientation: Orientation) -> Wang {
    WANG_PLACES.map(|place| {
        let source = orientation.source(place, [2, 2]);
        WANG_PLACES
            .iter()
            .position(|own| *own == source)
            .map_or(0, |own| wang[own])
    })
}

impl TerrainRules {
    pub(super) fn new(tileset: &LoadedTileset, set: &TerrainSet) -> Self {
        let mut orientations = vec![Orientation::default()];
        for next in 0.. {
            let Some(&known) = orientations.get(next) else {
                break;
            };
            for &transform in &set.transforms {
                if !orientations.contains(&known.then(transform)) {
                    orientations.push(known.then(transform));
                }
            }
        }
        let (tiles, mut candidates) = (set.all_tiles(tileset.columns), Vec::new());
        for orientation in orientations {
            candidates.extend(tiles.iter().map(|tile| Candidate {
                code: orientation.code_of(tileset.code_of(tile.id)),
                wang: oriented(tile.wang, orientation),
                probability: tileset.probability(tile.id),
            }));
        }
        let places = || {
            tiles
                .iter()
                .flat_map(|tile| tile.wang.into_iter().enumerate())
        };
        let uses =
            [0, 1].map(|kind| places().any(|(place, terrain)| place % 2 == kind && terrain > 0));
        Self {
            codes: set.terrains.iter().map(|terrain| terrain.code).collect(),
            by_code: (0..tiles.len())
                .map(|index| (candidates[index].code, index))
                .collect(),
            candidates,
            background: u8::from(!places().any(|(place, terrain)| uses[place % 2] && terrain == 0)),
            uses,
        }
    }

    pub(super) fn has_terrain(&self, code: i32) -> bool {
        self.codes.contains(&code)
    }

    fn has_only_corners(&self) -> bool {
        self.uses == [false, true]
    }

    /// The terrains that a cell with this code has at its sides and corners.
    fn wang_of(&self, code: i32) -> Wang {
        if let Some(index) = self.codes.iter().position(|own| *own == code) {
            return [index as u8 + 1; 8];
        }
        let (tile, orientation) = Orientation::split(code);
        match self
            .by_code
            .get(&tile)
            .map(|&index| self.candidates[index].wang)
        {
            Some(wang) if self.has_only_corners() => oriented(wang, orientation),
            Some(wang) => [wang.into_iter().fold(1, u8::max); 8],
            None => [self.background; 8],
        }
    }

    /// The terrains that the middle of these cells should have. They are given row by row.
    fn wanted(&self, cells: [i32; 9]) -> Wang {
        let wangs = cells.map(|code| self.wang_of(code));
        WANG_PLACES.map(|[x, y]| {
            // Each cell that touches the place, and the place as that cell has it.
            let touching = [[1, 1], [x, 1], [1, y], [x, y]].map(|[column, row]| {
                let seen = [
                    if column == 1 { x } else { 2 - x },
                    if row == 1 { y } else { 2 - y },
                ];
                let place = WANG_PLACES.iter().position(|own| *own == seen);
                wangs[(row * 3 + column) as usize][place.unwrap_or(0)]
            });
            let combine = if self.has_only_corners() {
                u8::max
            } else {
                u8::min
            };
            touching.into_iter().reduce(combine).unwrap_or(0)
        })
    }

    /// The candidates that come nearest to `wanted`, for a cell of the terrain `own`.
    fn nearest(&self, wanted: Wang, own: u8) -> Vec<&Candidate> {
        let distance = |candidate: &Candidate| {
            let mut distance = 0;
            for place in (0..8).filter(|place| self.uses[place % 2]) {
                let (has, wants) = (candidate.wang[place], wanted[place]);
                let is_wrong_about_own = (has == own) != (wants == own);
                // A wrong side shows more than a wrong corner.
                distance += (u32::from(has != wants) + u32::from(is_wrong_about_own))
                    * (2 - place as u32 % 2);
            }
            let is_of_another = candidate.wang != [0; 8] && !candidate.wang.contains(&own);
            let is_transformed = candidate.code >= Orientation::STEP;
            (
                is_of_another && !self.has_only_corners(),
                distance,
                is_transformed,
            )
        };
        let least = self.candidates.iter().map(distance).min();
        let nearest = self.candidates.iter();
        nearest
            .filter(|candidate| Some(distance(candidate)) == least)
            .collect()
    }
}

/// Chooses among weighted items, always the same for one cell and `seed`.
pub fn choose_variant(
    items: impl Iterator<Item = (i32, f64)> + Clone,
    [x, y]: Cell,
    seed: u64,
) -> Option<i32> {
    let place = (x as u64) << 32 | y as u64;
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&place.to_le_bytes(), seed);
    let total: f64 = items.clone().map(|(_, weight)| weight).sum();
    let mut left = (hash >> 11) as f64 / (1_u64 << 53) as f64 * total;
    let chosen = items.clone().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    chosen.or(items.clone().next()).map(|(code, _)| code)
}

impl Tilesets {
    /// Whether the terrain with this code has no tile to be shown as.
    pub(crate) fn lacks_tiles(&self, code: i32) -> bool {
        self.rules_of(code)
            .is_some_and(|rules| rules.candidates.is_empty())
    }

    /// The tiles that a layer shows, with a tile in place of each terrain.
    pub fn final_tiles(&self, stored: &Grid) -> Grid {
        let mut tiles = stored.clone();
        if stored.rows().flatten().any(|code| *code < 0) {
            self.update_final_tiles(stored, &mut tiles, [0..stored.width(), 0..stored.height()]);
        }
        tiles
    }

    /// Works the final `tiles` out again in these columns and rows. A change to a cell reaches the eight around it.
    pub fn update_final_tiles(
        &self,
        stored: &Grid,
        tiles: &mut Grid,
        [columns, rows]: [Range<usize>; 2],
    ) {
        let ([width, height], lines) = (stored.size(), Vec::from_iter(stored.rows()));
        let (mut known, mut last) = (HashMap::new(), None);
        let mut variants = Vec::new();
        for y in rows.start..rows.end.min(height) {
            // Past its edge a level goes on as it is there.
            let near = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| lines[y]);
            for x in columns.start..columns.end.min(width) {
                let across = [x.saturating_sub(1), x, (x + 1).min(width - 1)];
                let cells: [i32; 9] =
                    std::array::from_fn(|index| near[index / 3][across[index % 3]]);
                if cells[4] > 0 || cells.iter().all(|code| *code >= 0) {
                    tiles.set([x, y], cells[4]);
                    continue;
                }
                if last.replace(cells) != Some(cells) {
                    variants.clone_from(known.entry(cells).or_insert_with(|| self.variants(cells)));
                }
                let tile = match variants[..] {
                    [(only, _)] => Some(only),
                    _ => choose_variant(variants.iter().copied(), [x, y], 0),
                };
                tiles.set([x, y], tile.unwrap_or(cells[4]));
            }
        }
    }

    /// The tiles that suit the middle of these cells, each with its probability.
    fn variants(&self, cells: [i32; 9]) -> Vec<(i32, f64)> {
        let rules = match cells[4] {
            0 => (cells.iter().filter_map(|code| self.rules_of(*code)))
                .find(|rules| rules.has_only_corners()),
            code => self.rules_of(code),
        };
        let Some(rules) = rules else {
            return Vec::new();
        };
        let wanted = rules.wanted(cells);
        if cells[4] == 0 && wanted == [rules.background; 8] {
            return Vec::new();
        }
        let own = rules.wang_of(cells[4])[0];
        let nearest = rules.nearest(wanted, wanted.into_iter().fold(own, u8::max));
        nearest
            .iter()
            .map(|tile| (tile.code, tile.probability))
            .collect()
    }

    /// What to store for a layer that is to show `tiles`: the terrains of `stored`, wherever they give those tiles.
    pub fn keeping_terrains(&self, stored: &Grid, tiles: &Grid) -> Grid {
        /// Each round gives up the terrains beside those that the last gave up.
        const MAX_ROUNDS: usize = 8;
        let mut kept = stored.resized(tiles.size(), [0, 0], 0);
        for _ in 0..MAX_ROUNDS {
            let shown = self.final_tiles(&kept);
            if shown == *tiles {
                return kept;
            }
            for ((cell, tile), (_, own)) in tiles.cells().zip(shown.cells()) {
                if own != tile {
                    kept.set(cell, tile);
                }
            }
        }
        tiles.clone()
    }
}
