//! What the painter's tools do to a grid. Nothing here draws.

use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::tileset::Transform;

/// A rectangle of cells, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) first: Cell,
    pub(super) last: Cell,
}

impl Area {
    pub(super) fn between(a: Cell, b: Cell) -> Self {
        Self {
            first: [0, 1].map(|axis| a[axis].min(b[axis])),
            last: [0, 1].map(|axis| a[axis].max(b[axis])),
        }
    }

    /// The area of `size` cells, of which there is at least one, from `first` on.
    pub(super) fn at(first: Cell, size: [usize; 2]) -> Self {
        Self {
            first,
            last: [0, 1].map(|axis| first[axis] + size[axis].max(1) - 1),
        }
    }

    pub(super) fn size(self) -> [usize; 2] {
        [0, 1].map(|axis| self.last[axis] - self.first[axis] + 1)
    }

    pub(super) fn contains(self, cell: Cell) -> bool {
        [0, 1]
            .iter()
            .all(|&axis| (self.first[axis]..=self.last[axis]).contains(&cell[axis]))
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        (self.first[1]..=self.last[1])
            .flat_map(move |y| (self.first[0]..=self.last[0]).map(move |x| [x, y]))
    }

    pub(super) fn outline(self) -> impl Iterator<Item = Cell> {
        self.cells().filter(move |cell| {
            [0, 1]
                .iter()
                .any(|&axis| cell[axis] == self.first[axis] || cell[axis] == self.last[axis])
        })
    }

    /// The area moved as the pointer was, from `from` to `to`, but no further than `size` allows.
    pub(super) fn dragged(self, from: Cell, to: Cell, size: [usize; 2]) -> Self {
        Self::at(
            [0, 1].map(|axis| {
                (self.first[axis] + to[axis])
                    .saturating_sub(from[axis])
                    .min(size[axis].saturating_sub(self.size()[axis]))
            }),
            self.size(),
        )
    }
}

/// The cells of a straight line, in order.
pub(super) fn line(from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
    let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]));
    (0..=steps).map(move |step| {
        [0, 1].map(|axis| {
            (from[axis] * (steps - step) + to[axis] * step + steps / 2)
                .checked_div(steps)
                .unwrap_or(from[axis])
        })
    })
}

/// The cells that hold the same tile as `start` and are joined to it.
pub(super) fn flood_fill(grid: &Grid, start: Cell) -> Vec<Cell> {
    let (mut rest, mut cells, mut frontier) = (grid.clone(), Vec::new(), vec![start]);
    let Some(code) = grid.get(start) else {
        return cells;
    };
    while let Some([x, y]) = frontier.pop() {
        let is_open = |x: &usize| rest.get([*x, y]) == Some(code);
        let Some(left) = (0..=x).rev().take_while(is_open).last() else {
            continue;
        };
        let run = left..(x..).take_while(is_open).count() + x;
        for x in run.clone() {
            rest.set([x, y], !code);
            cells.push([x, y]);
        }
        for y in [y.wrapping_sub(1), y + 1] {
            let is_open = |x: usize| rest.get([x, y]) == Some(code);
            let starts = run
                .clone()
                .filter(|&x| is_open(x) && (x == left || !is_open(x - 1)));
            frontier.extend(starts.map(|x| [x, y]));
        }
    }
    cells
}

pub(super) fn copy(grid: &Grid, area: Area, palette: &Palette) -> Grid {
    let [width, height] = area.size();
    Grid::from_fn(width, height, |[x, y]| {
        grid.get([area.first[0] + x, area.first[1] + y])
            .unwrap_or(palette.empty)
    })
}

/// Takes away what is in `area`. What stands on a tile leaves that tile behind.
pub(super) fn erase(grid: &mut Grid, area: Area, palette: &Palette) {
    for cell in area.cells() {
        grid.set(cell, palette.under(grid.get(cell).unwrap_or(palette.empty)));
    }
}

/// Puts `block` with its top left at `at`, as far as it fits.
/// Among a tileset's tiles, an empty cell of the block leaves what is there.
pub(super) fn paste(grid: &mut Grid, block: &Grid, at: Cell, palette: &Palette) {
    for ([x, y], code) in block.cells() {
        if code != 0 || !palette.uses_tilesets() {
            palette.paint(grid, [at[0] + x, at[1] + y], code);
        }
    }
}

/// The grid flipped or turned. The tiles of a tileset turn with it.
pub(super) fn turned(grid: &Grid, transform: Transform, palette: &Palette) -> Grid {
    let [width, height] = grid.size();
    let code = |cell| match grid.get(cell).unwrap_or_default() {
        code if palette.uses_tilesets() => transform.of_code(code),
        code => code,
    };
    match transform {
        Transform::FlipAcross => Grid::from_fn(width, height, |[x, y]| code([width - 1 - x, y])),
        Transform::FlipDown => Grid::from_fn(width, height, |[x, y]| code([x, height - 1 - y])),
        Transform::Turn => Grid::from_fn(height, width, |[x, y]| code([y, height - 1 - x])),
    }
}

/// A block as a spreadsheet puts it on the clipboard.
pub(super) fn to_text(block: &Grid) -> String {
    block
        .rows()
        .map(|row| {
            row.iter()
                .map(i32::to_string)
                .collect::<Vec<_>>()
                .join("\t")
                + "\n"
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(grid: &Grid) -> Vec<&[i32]> {
        grid.rows().collect()
    }

    fn sample() -> Grid {
        Grid::from_rows(&[vec![1, 2, 3], vec![1, 1, 2]], 0)
    }

    #[test]
    fn a_line_has_no_gaps() {
        assert_eq!(
            line([3, 0], [0, 1]).collect::<Vec<_>>(),
            [[3, 0], [2, 0], [1, 1], [0, 1]]
        );
        assert_eq!(line([2, 2], [2, 2]).collect::<Vec<_>>(), [[2, 2]]);
    }

    #[test]
    fn a_region_does_not_leak_through_corners() {
        assert_eq!(
            [[0, 0], [1, 0], [9, 9]].map(|start| flood_fill(&sample(), start).len()),
            [3, 1, 0]
        );
    }

    #[test]
    fn tiles_turn_with_their_grid() {
        let palette = Palette {
            drops_margins: false,
            tiles: Vec::new(),
            empty: 0,
            max_side: 9,
        };
        let grid = Grid::from_rows(&[vec![1, 0, -1]], 0);
        let after = |transform| turned(&grid, transform, &palette);
        assert_eq!(rows(&after(Transform::Turn)), [[50_000_001], [0], [-1]]);
        assert_eq!(rows(&after(Transform::FlipAcross)), [[-1, 0, 10_000_001]]);
        assert_eq!(rows(&after(Transform::FlipDown)), [[20_000_001, 0, -1]]);
    }

    #[test]
    fn a_dragged_area_stops_at_the_edges() {
        let area = Area::between([2, 2], [1, 1]);
        assert_eq!(
            [[0, 9], [3, 0]].map(|to| area.dragged([2, 2], to, [5, 5]).first),
            [[0, 3], [2, 0]]
        );
    }
}
