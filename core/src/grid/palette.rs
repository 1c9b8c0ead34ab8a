//! The tiles that a collection's grids are made of.

use schemars::JsonSchema;
use serde::Deserialize;

use super::error::GridError;
use super::file::{GridFile, GridFormat};
use super::tiles::{Cell, Grid};
use crate::files::Contents;
use crate::text::Encoding;
use crate::values::{Art, Color};

/// One kind of tile.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tile {
    /// The number that stands for it in a CSV file.
    #[schemars(range(min = -65535, max = 65535))]
    pub code: i32,
    /// What designers call it.
    pub name: String,
    /// The picture on it in the painter.
    pub art: Option<Art>,
    /// The colour under that picture.
    pub color: Option<Color>,
    /// The code of the tile that it stands on, which is left behind when it moves.
    pub over: Option<i32>,
    /// What it is one of, if a grid must have exactly one of those: `"player"`.
    pub exactly_one: Option<String>,
    /// Whether nothing can stand in it, or walk through it.
    #[serde(default)]
    pub solid: bool,
}

/// The tiles of a layer. With none, they are those of the project's tilesets.
#[derive(Clone, Debug)]
pub struct Palette {
    /// The tiles, in the order in which the painter shows them.
    pub tiles: Vec<Tile>,
    /// The code of an empty cell.
    pub empty: i32,
    /// Whether an empty cell is outside the level, so that blank rows and columns around it are dropped.
    pub drops_margins: bool,
    /// The most rows, and the most columns, of a grid.
    pub max_side: usize,
}

impl Palette {
    /// Whether its codes are those of the project's tilesets.
    pub fn uses_tilesets(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Whether a cell may hold `code`, as far as can be told without the tilesets.
    pub(super) fn admits(&self, code: i32) -> bool {
        self.tile(code).is_some() || self.uses_tilesets() && code != Grid::UNREADABLE
    }

    /// The tile that has this code.
    pub fn tile(&self, code: i32) -> Option<&Tile> {
        self.tiles.iter().find(|tile| tile.code == code)
    }

    /// The colour under a tile. One that names none gets its own, unless it is the empty one.
    pub fn color_of(&self, tile: &Tile) -> Color {
        const COLORS: [u32; 8] = [
            0xb37d7d, 0x7d8fb3, 0x9fb37d, 0xb37daf, 0x7db3a8, 0xb39a7d, 0x887db3, 0x7db381,
        ];
        let own = COLORS[tile.code.rem_euclid(COLORS.len() as i32) as usize] << 8 | 0xff;
        let own = if tile.code == self.empty { 0 } else { own };
        tile.color.unwrap_or(Color(own.to_be_bytes()))
    }

    /// The legal codes, for a message.
    pub fn legend(&self) -> String {
        if self.uses_tilesets() {
            return "a cell is 0, or the code of a tile or a terrain of a tileset".to_owned();
        }
        let tiles: Vec<String> = self
            .tiles
            .iter()
            .map(|tile| format!("{} {}", tile.code, tile.name))
            .collect();
        format!("the codes are {}", tiles.join(", "))
    }

    /// The things of which a grid has exactly one.
    pub fn unique_kinds(&self) -> Vec<&str> {
        let mut unique_kinds: Vec<&str> = self
            .tiles
            .iter()
            .filter_map(|tile| tile.exactly_one.as_deref())
            .collect();
        unique_kinds.sort_unstable();
        unique_kinds.dedup();
        unique_kinds
    }

    /// The cells that hold a `single`.
    pub(crate) fn cells_of(&self, grid: &Grid, single: &str) -> Vec<Cell> {
        let codes: Vec<i32> = self
            .tiles
            .iter()
            .filter(|tile| tile.exactly_one.as_deref() == Some(single))
            .map(|tile| tile.code)
            .collect();
        grid.cells()
            .filter(|(_, code)| codes.contains(code))
            .map(|(cell, _)| cell)
            .collect()
    }

    /// Puts a tile in a cell. A tile of which there is exactly one moves there from where it was.
    pub fn paint(&self, grid: &mut Grid, cell: Cell, code: i32) {
        if let (Some(single), Some(_)) = (
            self.tile(code).and_then(|tile| tile.exactly_one.as_deref()),
            grid.get(cell),
        ) {
            for old in self.cells_of(grid, single) {
                grid.set(old, self.under(grid.get(old).unwrap_or(self.empty)));
            }
        }
        grid.set(cell, code);
    }

    pub(crate) fn format(&self, encoding: Encoding) -> GridFormat {
        GridFormat {
            empty: self.empty,
            drops_margins: self.drops_margins,
            max_side: self.max_side,
            encoding,
        }
    }

    /// Reads tiles as a spreadsheet copies them, or says why the text is none.
    pub fn read(&self, text: &str) -> Result<Grid, GridError> {
        let (grid, _) = self.read_file(&text.into(), Encoding::default())?;
        Ok(grid)
    }

    /// The tiles of a file that is no part of the project, with its warnings.
    pub fn read_file(
        &self,
        contents: &Contents,
        encoding: Encoding,
    ) -> Result<(Grid, Vec<String>), GridError> {
        let (sheet, mut warnings) = (GridFile::parse(contents, self.format(encoding)), Vec::new());
        for (finding, _) in sheet.check(self) {
            if !finding.is_error() {
                warnings.push(finding.to_string());
            } else if finding.code != crate::codes::TILE_COUNT {
                return Err(GridError::Malformed(finding.to_string()));
            }
        }
        Ok((sheet.grid, warnings))
    }

    /// What is left of a tile when that which stands on it is taken away.
    pub fn under(&self, code: i32) -> i32 {
        self.tile(code)
            .and_then(|tile| tile.over)
            .unwrap_or(self.empty)
    }
}
