//! The cells in which two versions of a layer differ, and the part of it that shows them.

use std::ops::Range;

use playbench_core::Project;
use playbench_core::grid::{Cell, Grid, shifted};
use playbench_core::project::{Change, Layer, Record};

use super::{Difference, Subject};

/// The cells that are shown on each side of those that have changed, where a layer is too large to show whole.
const MARGIN: usize = 3;

/// A layer before and after. A level that has come or gone has one version.
pub struct LayerDifference<'a> {
    /// The old version, then the new one.
    pub versions: [Option<LayerVersion<'a>>; 2],
    /// How far the cells have moved to the right and down, in a resizing.
    shift: [isize; 2],
}

/// One version of a layer.
pub struct LayerVersion<'a> {
    /// The version of the project.
    pub project: &'a Project,
    /// Its level.
    pub record: Record<'a>,
    /// Its position among that level's layers.
    pub index: usize,
    /// Its tiles.
    pub grid: &'a Grid,
    /// The cells that the other version lacks, or has another tile in, row by row.
    pub changed: Vec<Cell>,
}

fn changed_cells(own: &Grid, other: &Grid, shift: [isize; 2]) -> Vec<Cell> {
    let cells = own
        .cells()
        .filter(|&(cell, code)| other.get(shifted(cell, shift)) != Some(code));
    cells.map(|(cell, _)| cell).collect()
}

impl<'a> LayerDifference<'a> {
    /// The layers that a difference is in: none unless it is of tiles, or of a whole level.
    pub fn all_of(old: &'a Project, new: &'a Project, difference: &'a Difference) -> Vec<Self> {
        let Subject::Record(
            change @ (Change::Added(address) | Change::Removed(address) | Change::Grid(address, _)),
        ) = &difference.subject
        else {
            return Vec::new();
        };
        let renamed = || {
            new.renamed_since(old, address.collection())
                .remove(address.id())
        };
        let earlier = old
            .record(address)
            .or_else(|| matches!(change, Change::Grid(..)).then(renamed)?);
        let records = [(old, earlier), (new, new.record(address))];
        let layers = new
            .record(address)
            .or(earlier)
            .into_iter()
            .flat_map(|record| &record.collection().layers);
        let of_layer = |layer: &Layer| {
            Self::new(records.map(|(project, record)| {
                let (record, index) = (record?, record?.collection().layer_index(&layer.field)?);
                Some(LayerVersion {
                    project,
                    record,
                    index,
                    grid: record.layer(index)?,
                    changed: Vec::new(),
                })
            }))
        };
        let layers = layers.filter(|layer| address.record().field(&layer.field).is_within(address));
        layers
            .map(of_layer)
            .filter(|own| own.versions.iter().any(Option::is_some))
            .collect()
    }

    fn new(mut versions: [Option<LayerVersion<'a>>; 2]) -> Self {
        let mut shift = [0, 0];
        if let [Some(old), Some(new)] = &mut versions {
            let shifts = old.grid.shifts_to(new.grid.size()).into_iter();
            shift = shifts
                .min_by_key(|&shift| changed_cells(old.grid, new.grid, shift).len())
                .unwrap_or_default();
            old.changed = changed_cells(old.grid, new.grid, shift);
            new.changed = changed_cells(new.grid, old.grid, shift.map(|cells| -cells));
        }
        Self { versions, shift }
    }

    /// Each cell that both versions have and that has another tile, in words: `C2: floor → box`.
    pub fn repainted(&self) -> impl Iterator<Item = String> {
        let both = self.versions[0].iter().zip(&self.versions[1]);
        both.flat_map(move |(old, new)| {
            old.changed.iter().filter_map(move |&cell| {
                let now = shifted(cell, self.shift);
                let [before, after] = [
                    old.name_of(old.grid.get(cell)?),
                    new.name_of(new.grid.get(now)?),
                ];
                Some(format!(
                    "{}: {before} → {after}",
                    new.record.cell_name(new.index, now)
                ))
            })
        })
    }
}

impl<'a> LayerVersion<'a> {
    /// What kind of layer it is.
    pub fn layer(&self) -> &'a Layer {
        &self.record.collection().layers[self.index]
    }

    /// The columns and the rows to show, at most `max_side` of each: all, or else those around the first changed cells.
    pub fn window(&self, max_side: usize) -> [Range<usize>; 2] {
        [0, 1].map(|axis| {
            let (side, along) = (
                self.grid.size()[axis],
                self.changed.iter().map(|cell| cell[axis]),
            );
            let (Some(first), Some(least), Some(most)) =
                (along.clone().next(), along.clone().min(), along.max())
            else {
                return 0..side.min(max_side);
            };
            if side <= max_side {
                return 0..side;
            }
            let start = least
                .saturating_sub(MARGIN)
                .max((first + MARGIN + 1).saturating_sub(max_side));
            start..side.min(most + MARGIN + 1).min(start + max_side)
        })
    }

    /// Whether the other version lacks the cell, or has another tile in it.
    pub fn is_changed(&self, [x, y]: Cell) -> bool {
        self.changed
            .binary_search_by_key(&(y, x), |&[x, y]| (y, x))
            .is_ok()
    }

    /// What designers call a tile or a terrain.
    pub fn name_of(&self, code: i32) -> String {
        let (palette, tilesets) = (&self.layer().palette, self.project.tilesets());
        if let Some(tile) = palette.tile(code) {
            tile.name.clone()
        } else if code == Grid::UNREADABLE {
            "no tile code".to_owned()
        } else if code == palette.empty {
            "empty".to_owned()
        } else if let Some(terrain) = tilesets
            .terrains()
            .find(|own| own.code == code && palette.uses_tilesets())
        {
            terrain.name.clone()
        } else {
            format!("tile {code}")
        }
    }

    /// Whether it is a wall to look at: a solid tile, or a terrain.
    pub fn is_solid(&self, code: i32) -> bool {
        let palette = &self.layer().palette;
        match (palette.tile(code), self.project.tilesets().tile(code)) {
            (Some(tile), _) => tile.solid,
            _ if !palette.uses_tilesets() => false,
            (None, Some(tile)) => tile.tileset.is_solid(tile.id),
            (None, None) => code < 0,
        }
    }
}
