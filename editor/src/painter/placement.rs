//! Where a level lies on the screen.

use egui::emath::{GuiRounding, RectTransform};
use egui::{Pos2, Rect, Ui, Vec2, vec2};
use playbench_core::grid::Cell;

use super::level::Level;
use super::shapes::Area;
use crate::canvas::Camera;

/// A cell is at most this large when the level is fitted into view.
const MAX_FITTED_CELL: f32 = 56.0;
/// Below this many points a cell gets no lines around it.
pub(super) const MIN_RULED_CELL: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct GridPlacement {
    pub(super) origin: Pos2,
    /// The points of a cell.
    pub(super) cell: Vec2,
    /// The columns and the rows.
    pub(super) size: [usize; 2],
}

impl GridPlacement {
    /// A pixel of a tile is a whole number of the screen's, once it is at least one.
    pub(super) fn new(ui: &Ui, camera: &mut Camera, view: Rect, level: &Level<'_>) -> Self {
        let (cells, pixels) = (
            Vec2::from(level.size.map(|cells| cells as f32)),
            Vec2::from(level.cell_size.map(|side| side as f32)),
        );
        let (proportions, density) = (pixels / pixels.x, ui.pixels_per_point());
        let fitted = ((view.size() - Vec2::splat(16.0)) / cells / proportions)
            .min_elem()
            .clamp(0.25, MAX_FITTED_CELL);
        let step = if level.record.collection().uses_tilesets() {
            pixels.x / density
        } else {
            1.0
        };
        let width = camera.zoom_rounded(fitted, |width| match width {
            _ if width >= step.max(MIN_RULED_CELL) => (width / step).floor() * step,
            _ if width > MIN_RULED_CELL => width.floor(),
            _ => width,
        });
        let cell = proportions * width;
        Self {
            origin: (camera.frame(view).center() - cells * cell / 2.0).round_to_pixels(density),
            cell,
            size: level.size,
        }
    }

    /// From cells to the screen.
    pub(super) fn to_screen(self) -> RectTransform {
        RectTransform::from_to(
            Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0)),
            Rect::from_min_size(self.origin, self.cell),
        )
    }

    pub(super) fn screen_from_point(self, [x, y]: [f64; 2]) -> Pos2 {
        self.origin + vec2(x as f32, y as f32) * self.cell
    }

    pub(super) fn screen_from_area(self, area: Area) -> Rect {
        let length = |[x, y]: Cell| vec2(x as f32, y as f32) * self.cell;
        Rect::from_min_size(self.origin + length(area.first), length(area.size()))
    }

    pub(super) fn screen_from_cell(self, cell: Cell) -> Rect {
        self.screen_from_area(Area::between(cell, cell))
    }

    pub(super) fn bounds(self) -> Rect {
        self.screen_from_area(Area::at([0, 0], self.size))
    }

    /// A position in cells, from the level's top left.
    pub(super) fn point_from_screen(self, position: Pos2) -> [f64; 2] {
        <[f32; 2]>::from((position - self.origin) / self.cell).map(f64::from)
    }

    /// The cell that is nearest to a position.
    pub(super) fn cell_from_screen(self, position: Pos2) -> Cell {
        let point = self.point_from_screen(position);
        [0, 1].map(|axis| (point[axis] as usize).min(self.size[axis].saturating_sub(1)))
    }

    /// The cells that are nearest to a part of the screen.
    pub(super) fn area_from_screen(self, rect: Rect) -> Area {
        Area::between(
            self.cell_from_screen(rect.min),
            self.cell_from_screen(rect.max),
        )
    }
}
