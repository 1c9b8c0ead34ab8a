//! Zooming and panning.

use egui::{Key, PointerButton, Rect, Response, Ui, Vec2};
use playbench_core::grid::Grid;

use super::tiles::GridPlacement;

/// A cell is at most this large when the grid is fitted into view.
const MAX_FITTED_CELL: f32 = 56.0;
/// Below this many points a cell gets no lines around it.
pub(super) const MIN_RULED_CELL: f32 = 8.0;

/// How the view differs from the grid being fitted into it.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    zoom: f32,
    pan: Vec2,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            pan: Vec2::ZERO,
        }
    }
}

impl Camera {
    /// `fixed` is the point that stays where it is, from the middle of the view.
    pub(super) fn zoom_by(&mut self, factor: f32, fixed: Vec2) {
        let zoom = (self.zoom * factor).clamp(0.25, 40.0);
        *self = Self {
            zoom,
            pan: fixed + (self.pan - fixed) * zoom / self.zoom,
        };
    }

    pub(super) fn placement(self, view: Rect, grid: &Grid) -> GridPlacement {
        let size = Vec2::from(grid.size().map(|cells| cells as f32));
        let side = ((view.size() - Vec2::splat(24.0)) / size)
            .min_elem()
            .clamp(0.5, MAX_FITTED_CELL)
            * self.zoom;
        let side = if side > MIN_RULED_CELL {
            side.floor()
        } else {
            side
        };
        GridPlacement {
            origin: (view.center() + self.pan - size * side / 2.0).round(),
            side,
        }
    }

    /// The wheel zooms. The middle button, or Space with the left one, pans.
    pub(super) fn handle_pointer(&mut self, ui: &Ui, response: &Response) {
        if let Some(pointer) = response.hover_pos() {
            let factor =
                ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
            self.zoom_by(factor, pointer - response.rect.center());
        }
        if response.dragged_by(PointerButton::Middle)
            || (response.dragged() && ui.input(|input| input.key_down(Key::Space)))
        {
            self.pan += response.drag_delta();
        }
    }
}
