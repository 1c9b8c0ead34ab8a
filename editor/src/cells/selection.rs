//! A rectangle of cells.

use std::ops::RangeInclusive;

use playbench_core::grid::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Selection {
    /// The cell that it was begun at, which typing goes into.
    pub(crate) anchor: Cell,
    /// The opposite corner, which moves when it is extended.
    pub(super) head: Cell,
}

impl Selection {
    pub(super) fn of(cell: Cell) -> Self {
        Self {
            anchor: cell,
            head: cell,
        }
    }

    fn along(self, axis: usize) -> RangeInclusive<usize> {
        self.anchor[axis].min(self.head[axis])..=self.anchor[axis].max(self.head[axis])
    }

    pub(super) fn columns(self) -> RangeInclusive<usize> {
        self.along(0)
    }

    pub(super) fn rows(self) -> RangeInclusive<usize> {
        self.along(1)
    }

    pub(super) fn first(self) -> Cell {
        [0, 1].map(|axis| *self.along(axis).start())
    }

    pub(super) fn size(self) -> [usize; 2] {
        [0, 1].map(|axis| self.anchor[axis].abs_diff(self.head[axis]) + 1)
    }

    /// Whether it has a cell past the first column, in one of so many rows.
    pub(crate) fn has_editable_cell(self, rows: usize) -> bool {
        *self.columns().end() > 0 && self.first()[1] < rows
    }

    pub(super) fn resized(self, size: [usize; 2]) -> Self {
        Self {
            anchor: self.first(),
            head: [0, 1].map(|axis| self.first()[axis] + size[axis] - 1),
        }
    }

    pub(crate) fn contains(self, [column, row]: Cell) -> bool {
        self.columns().contains(&column) && self.rows().contains(&row)
    }

    pub(super) fn fits(self, size: [usize; 2]) -> bool {
        (0..2).all(|axis| *self.along(axis).end() < size[axis])
    }

    /// Row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows()
            .flat_map(move |row| self.columns().map(move |column| [column, row]))
    }
}
