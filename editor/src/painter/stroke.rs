//! The tools, and one use of a tool from press to release.

use egui::Key;
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_ui::Icon;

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
            "Click a cell to paint with its tile.",
        ),
        (
            Self::Select,
            Icon::SquareDashed,
            Key::M,
            "Drag to select, then drag the selection to move it.",
        ),
    ];
}

/// A use of a tool that is under way. It changes nothing until it ends, and is then one step.
pub(super) struct Stroke {
    pub(super) tool: Tool,
    /// The tile that it paints. With none, it erases.
    pub(super) code: Option<i32>,
    /// The cells that the pointer has been over, from the press on.
    path: Vec<Cell>,
    /// The selection that it moves.
    moved: Option<Area>,
}

impl Stroke {
    pub(super) fn new(tool: Tool, code: Option<i32>, start: Cell, selection: Option<Area>) -> Self {
        Self {
            tool,
            code,
            path: vec![start],
            moved: selection.filter(|area| tool == Tool::Select && area.contains(start)),
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match (self.moved, self.code) {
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

    /// The selection that it leaves. A mere click leaves none.
    pub(super) fn selection(&self, grid: &Grid) -> Option<Area> {
        let (start, end) = self.ends();
        (self.tool == Tool::Select && self.path.len() > 1).then(|| {
            self.moved.map_or(Area::between(start, end), |area| {
                area.dragged(start, end, grid.size())
            })
        })
    }

    /// What it makes of `grid`.
    pub(super) fn applied(&self, grid: &Grid, palette: &Palette, is_filled: bool) -> Grid {
        let (start, end) = self.ends();
        let mut result = grid.clone();
        let mut cells: Vec<Cell> = match self.tool {
            Tool::Brush => self.path.clone(),
            Tool::Line => shapes::line(start, end).collect(),
            Tool::Rectangle if is_filled => Area::between(start, end).cells().collect(),
            Tool::Rectangle => Area::between(start, end).outline().collect(),
            Tool::Fill => shapes::flood_fill(grid, end),
            Tool::Pick | Tool::Select => Vec::new(),
        };
        if self
            .code
            .and_then(|code| palette.tile(code))
            .is_some_and(|tile| tile.exactly_one.is_some())
            && !cells.is_empty()
        {
            cells = vec![end];
        }
        for cell in cells {
            palette.paint(
                &mut result,
                cell,
                self.code
                    .unwrap_or_else(|| palette.under(grid.get(cell).unwrap_or(palette.empty))),
            );
        }
        if let Some((from, to)) = self.moved.zip(self.selection(grid)) {
            shapes::erase(&mut result, from, palette);
            shapes::paste(
                &mut result,
                &shapes::copy(grid, from, palette),
                to.first,
                palette,
            );
        }
        result
    }
}
