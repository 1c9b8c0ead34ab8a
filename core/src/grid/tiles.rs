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

/// The cell that is so far to the right of `cell` and below it. One left of a grid or above it is in no grid.
pub fn shifted([x, y]: Cell, [right, down]: [isize; 2]) -> Cell {
    [x.wrapping_add_signed(right), y.wrapping_add_signed(down)]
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

    /// A grid with one code in every cell.
    pub fn filled([width, height]: [usize; 2], code: i32) -> Self {
        Self {
            width,
            height,
            codes: vec![code; width * height],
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

    /// Whether a cell has this code.
    pub fn has(&self, code: i32) -> bool {
        self.codes.contains(&code)
    }

    /// The codes that it has, each once and in order.
    pub fn distinct_codes(&self) -> Vec<i32> {
        // Most repeats are dropped by this table of recent codes, which is quicker than a set.
        let (mut recent, mut codes) = ([None; 1024], Vec::new());
        for &code in &self.codes {
            let slot = &mut recent[code as usize % 1024];
            if slot.replace(code) != Some(code) {
                codes.push(code);
            }
        }
        codes.sort_unstable();
        codes.dedup();
        codes
    }

    /// The grid at another size, with its tiles moved by `shift` and `empty` in the new cells.
    pub fn resized(&self, size: [usize; 2], shift: [isize; 2], empty: i32) -> Self {
        if size == self.size() && shift == [0, 0] {
            return self.clone();
        }
        Self::from_fn(size[0], size[1], |cell| {
            self.get([0, 1].map(|axis| cell[axis].wrapping_add_signed(-shift[axis])))
                .unwrap_or(empty)
        })
    }

    /// How far its cells may move to the right and down in a resizing to `size`, which holds an edge or the middle in place.
    pub fn shifts_to(&self, size: [usize; 2]) -> Vec<[isize; 2]> {
        let [across, down] = [0, 1].map(|axis| size[axis] as isize - self.size()[axis] as isize);
        let mut shifts = Vec::from_iter(
            [0, across / 2, across]
                .into_iter()
                .flat_map(|x| [0, down / 2, down].map(|y| [x, y])),
        );
        shifts.sort_unstable_by_key(|shift| shift.map(isize::abs));
        shifts.dedup();
        shifts
    }

    /// The grid with each code replaced.
    pub fn map(&self, convert: impl FnMut(i32) -> i32) -> Self {
        Self {
            codes: self.codes.iter().copied().map(convert).collect(),
            ..*self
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
