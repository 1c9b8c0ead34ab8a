//! A rectangle of tile codes.

/// A place in a grid: column, then row, both from 0 at the top left.
pub type Cell = [usize; 2];

/// A rectangle of tile codes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    height: usize,
    codes: Vec<i32>,
}

impl Grid {
    /// The code of a cell whose text is not a whole number.
    pub const UNREADABLE: i32 = i32::MAX;

    /// The code of an empty cell where no palette says which tile that is.
    pub const BLANK: i32 = i32::MAX - 1;

    /// A grid whose codes `code_at` gives.
    pub fn from_fn(width: usize, height: usize, code_at: impl FnMut(Cell) -> i32) -> Self {
        Self {
            width,
            height,
            codes: all_cells(width, height).map(code_at).collect(),
        }
    }

    /// A grid of these rows. Short ones are filled up with `empty`.
    pub fn from_rows(rows: &[Vec<i32>], empty: i32) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        Self::from_fn(width, rows.len(), |[x, y]| {
            rows[y].get(x).copied().unwrap_or(empty)
        })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and the height.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The code in a cell, if the grid has that cell.
    pub fn get(&self, [x, y]: Cell) -> Option<i32> {
        (x < self.width && y < self.height).then(|| self.codes[y * self.width + x])
    }

    /// Changes a cell, if the grid has that cell.
    pub fn set(&mut self, [x, y]: Cell, code: i32) {
        if x < self.width && y < self.height {
            self.codes[y * self.width + x] = code;
        }
    }

    /// Every cell with its code, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, i32)> {
        all_cells(self.width, self.height).zip(self.codes.iter().copied())
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[i32]> {
        self.codes.chunks(self.width.max(1))
    }
}

fn all_cells(width: usize, height: usize) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
