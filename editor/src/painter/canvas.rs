//! Draws the grid, with the stroke that is under way, its findings and the selection.

use std::collections::HashSet;

use egui::{Rect, StrokeKind, Ui};
use playbench_core::grid::Cell;
use playbench_ui::theme::colors;
use playbench_ui::widgets::severity_style;

use super::camera::MIN_RULED_CELL;
use super::shapes::Area;
use super::tiles::{GridPlacement, TileSet};
use super::{PaintTarget, Painter};
use crate::context::Overlay;

impl Painter {
    pub(super) fn paint(
        &self,
        ui: &Ui,
        target: &PaintTarget<'_>,
        overlay: &Overlay,
        placement: GridPlacement,
        bounds: Rect,
    ) {
        let painter = ui.painter();
        let colors = colors(ui);
        let view = ui.clip_rect();
        let preview = self
            .stroke
            .as_ref()
            .map(|stroke| target.stroked(stroke, ui.input(|input| input.modifiers.shift)));
        let grid = preview
            .as_ref()
            .or(overlay.shown.as_ref())
            .unwrap_or(target.grid);
        painter.rect_filled(view, 0, colors.deep);
        let tiles = TileSet::new(
            ui,
            &target.context.project(),
            target.palette,
            placement.side,
        );
        let visible = Area::between(
            placement.cell_from_screen(view.min, grid),
            placement.cell_from_screen(view.max, grid),
        );
        let shaded = HashSet::<&Cell>::from_iter(&overlay.shaded);
        for cell in visible.cells() {
            let code = grid.get(cell);
            let is_shaded = shaded.contains(&cell) && code == target.grid.get(cell);
            tiles.paint(
                ui,
                code.unwrap_or_default(),
                placement.screen_from_cell(cell),
                is_shaded,
            );
        }
        if placement.side >= MIN_RULED_CELL {
            let rule = (1.0, egui::Color32::from_gray(60).gamma_multiply(0.45));
            for x in visible.first[0]..=visible.last[0] {
                painter.vline(
                    placement.screen_from_cell([x, 0]).left(),
                    bounds.y_range(),
                    rule,
                );
            }
            for y in visible.first[1]..=visible.last[1] {
                painter.hline(
                    bounds.x_range(),
                    placement.screen_from_cell([0, y]).top(),
                    rule,
                );
            }
        }
        let outline = |area: Area, width: f32, color| {
            painter.rect_stroke(
                placement.screen_from_area(area),
                2,
                (width, color),
                StrokeKind::Middle,
            )
        };
        painter.rect_stroke(bounds, 0, (1.0, colors.line), StrokeKind::Outside);
        let address = target.record.address();
        for finding in target.context.findings_in(&address) {
            let cell = finding
                .address
                .as_ref()
                .filter(|address| address.steps().len() > 1)
                .and_then(|address| target.record.cell_at(address.steps()));
            if let Some(cell) = cell {
                outline(
                    Area::between(cell, cell),
                    3.0,
                    severity_style(ui, finding.severity).1,
                );
            }
        }
        if let Some(cell) = self.hovered {
            outline(Area::between(cell, cell), 2.0, colors.accent);
        }
        if let Some(area) = self
            .stroke
            .as_ref()
            .map_or(self.selection, |stroke| stroke.selection(grid))
        {
            painter.rect_filled(
                placement.screen_from_area(area),
                0,
                colors.accent.gamma_multiply(0.25),
            );
            outline(area, 2.0, colors.accent);
        }
    }
}
