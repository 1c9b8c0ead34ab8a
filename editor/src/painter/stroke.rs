//! The tools, and one use of a tool from press to release.

use egui::Key;
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::tileset::Tilesets;
use playbench_ui::Icon;

use super::choices::Brush;
use super::shapes::{self, Area};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Brush,
    Line,
    Rectangle,
    Fill,
    Pick,
    Select,
}

impl Tool {
    /// Each tool with its icon, its key and what to do with it.
    pub(super) const ALL: [(Self, Icon, Key, &str); 6] = [
        (
            Self::Brush,
            Icon::Brush,
            Key::B,
            "Drag to paint. The right button erases.",
        ),
        (Self::Line, Icon::Slash, Key::L, "Drag to draw a line."),
        (
            Self::Rectangle,
            Icon::Square,
            Key::R,
            "Drag to draw a rectangle. Shift fills it.",
        ),
        (
            Self::Fill,
            Icon::PaintBucket,
            Key::F,
            "Click to fill an area.",
        ),
        (
            Self::Pick,
            Icon::Pipette,
            Key::I,
            "Click a cell to paint with its tile, or drag over a tileset's tiles to make a stamp.",
        ),
        (
            Self::Select,
            Icon::SquareDashed,
            Key::M,
            "Drag to select, then drag the selection to move all that is shown and not locked.",
        ),
    ];
}

/// A use of a tool that is under way. It changes nothing until it ends, and is then one step.
pub(super) struct Stroke {
    pub(super) tool: Tool,
    /// With none, it erases.
    pub(super) brush: Option<Brush>,
    /// Whether a rectangle is filled.
    pub(super) is_filled: bool,
    /// The cells that the pointer has been over, from the press on.
    path: Vec<Cell>,
    /// The selection that it moves.
    moved: Option<Area>,
}

impl Stroke {
    pub(super) fn new(
        tool: Tool,
        brush: Option<Brush>,
        start: Cell,
        selection: Option<Area>,
    ) -> Self {
        Self {
            tool,
            brush,
            is_filled: false,
            path: vec![start],
            moved: selection.filter(|area| tool == Tool::Select && area.contains(start)),
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match (self.moved, &self.brush) {
            (Some(_), _) => "Move tiles in",
            (None, Some(_)) => "Paint",
            (None, None) => "Erase in",
        }
    }

    fn ends(&self) -> (Cell, Cell) {
        (self.path[0], self.path[self.path.len() - 1])
    }

    pub(super) fn extend_to(&mut self, cell: Cell) {
        self.path.extend(shapes::line(self.ends().1, cell).skip(1));
    }

    /// The cells between its two ends.
    pub(super) fn area(&self) -> Area {
        let (start, end) = self.ends();
        Area::between(start, end)
    }

    /// The selection that it moves, and where to.
    pub(super) fn movement(&self, size: [usize; 2]) -> Option<(Area, Area)> {
        self.moved.zip(self.selection(size))
    }

    /// All that decides what it does, besides its tool and its brush.
    pub(super) fn progress(&self) -> (usize, bool) {
        (self.path.len(), self.is_filled)
    }

    /// The selection that it leaves. A mere click leaves none.
    pub(super) fn selection(&self, size: [usize; 2]) -> Option<Area> {
        let (start, end) = self.ends();
        (matches!(self.tool, Tool::Select | Tool::Pick) && self.path.len() > 1).then(|| {
            self.moved.map_or(Area::between(start, end), |area| {
                area.dragged(start, end, size)
            })
        })
    }

    /// The cells that it paints or erases.
    fn cells(&self, grid: &Grid) -> Vec<Cell> {
        let (start, end) = self.ends();
        let size = self.brush.as_ref().map_or([1, 1], Brush::size);
        // The dabs of a stamp lie side by side from the first on, so that they make one pattern.
        let dab = |cell: Cell| {
            let within = [0, 1]
                .map(|axis| (cell[axis] + size[axis] - start[axis] % size[axis]) % size[axis]);
            let places = Area::at([0, 0], size).cells();
            places.map(move |place| {
                [0, 1].map(|axis| (cell[axis] + place[axis]).wrapping_sub(within[axis]))
            })
        };
        match self.tool {
            Tool::Brush => self.path.iter().copied().flat_map(dab).collect(),
            Tool::Line => shapes::line(start, end).flat_map(dab).collect(),
            Tool::Rectangle if self.is_filled => self.area().cells().collect(),
            Tool::Rectangle => self.area().outline().collect(),
            Tool::Fill => shapes::flood_fill(grid, end),
            Tool::Pick | Tool::Select => Vec::new(),
        }
    }

    /// What it makes of a layer's `grid`, unless it only selects or moves.
    pub(super) fn painted(
        &self,
        grid: &Grid,
        palette: &Palette,
        tilesets: &Tilesets,
        seed: u64,
    ) -> Grid {
        let (mut result, mut cells, (start, end)) = (grid.clone(), self.cells(grid), self.ends());
        let Some(brush) = &self.brush else {
            for cell in cells {
                result.set(cell, palette.under(grid.get(cell).unwrap_or(palette.empty)));
            }
            return result;
        };
        let tile = brush.only().and_then(|code| palette.tile(code));
        if let Some(tile) = tile.filter(|tile| tile.exactly_one.is_some() && !cells.is_empty()) {
            palette.paint(&mut result, end, tile.code);
            cells.clear();
        }
        let pattern = brush.pattern(tilesets, start, seed);
        for cell in cells.into_iter().filter(|cell| grid.get(*cell).is_some()) {
            if let Some(code) = pattern(cell) {
                result.set(cell, code);
            }
        }
        result
    }
}
