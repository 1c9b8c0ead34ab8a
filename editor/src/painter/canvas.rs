//! Draws the layers, with the stroke that is under way, the findings and the selection.

use std::borrow::Cow;
use std::collections::HashSet;

use egui::{Color32, Rect, StrokeKind, Ui, vec2};
use playbench_core::LayerStyle;
use playbench_core::grid::Cell;
use playbench_ui::theme::colors;
use playbench_ui::widgets::severity_style;

use super::layer_view::LayerView;
use super::level::Level;
use super::placement::{GridPlacement, MIN_RULED_CELL};
use super::shapes::Area;
use super::stroke::Tool;
use super::tiles::{PaletteTiles, color32, paint_unknown};
use super::{PaintTarget, Painter};
use crate::context::Overlay;
use crate::sprite_sheets::TileMeshes;

/// With more tiles than this in view, each is only its colour.
const MAX_DRAWN_TILES: usize = 40_000;
/// So many cells that hold no tile's code are marked.
const MAX_MARKED: usize = 500;

fn tint_of(style: LayerStyle) -> Color32 {
    style
        .tint
        .map_or(Color32::WHITE, color32)
        .gamma_multiply(style.opacity as f32)
}

impl Painter {
    /// `level` is the target's, as it would be if the stroke ended now.
    pub(super) fn paint_layers(
        &mut self,
        ui: &Ui,
        target: &PaintTarget<'_>,
        level: &Level<'_>,
        overlay: &Overlay,
        placement: GridPlacement,
    ) {
        let (collection, view) = (level.record.collection(), ui.clip_rect());
        ui.painter().rect_filled(view, 0, colors(ui).deep);
        if collection.uses_tilesets() {
            ui.painter()
                .rect_filled(placement.bounds(), 0, colors(ui).panel);
        }
        self.views
            .resize_with(level.layers.len(), LayerView::default);
        let is_shown = |index: &usize| {
            !target
                .choices
                .is_hidden(collection, &collection.layers[*index].field)
        };
        let shown = Vec::from_iter((0..level.layers.len()).filter(is_shown));
        let [columns, rows] = placement.area_from_screen(view).size();
        for &index in &shown {
            let (style, palette) = (collection.layers[index].style, target.palette(index));
            let grid = overlay
                .shown
                .as_ref()
                .filter(|_| index == 0 && self.stroke.is_none());
            let is_stored = grid.is_none() && matches!(level.layers[index], Cow::Borrowed(_));
            self.views[index].update(
                grid.unwrap_or(&level.layers[index]),
                is_stored.then_some(target.context.version),
                palette,
                &target.sheets.tilesets,
            );
            let offset = vec2(style.offset.0.into(), style.offset.1.into()) * placement.cell.x
                / level.cell_size[0] as f32;
            let placement = GridPlacement {
                origin: placement.origin + offset,
                size: self.views[index].tiles.size(),
                ..placement
            };
            if columns * rows * shown.len() > MAX_DRAWN_TILES {
                let texture =
                    self.views[index].overview(ui.ctx(), &target.sheets, colors(ui).error);
                let whole = Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
                ui.painter()
                    .image(texture.id(), placement.bounds(), whole, tint_of(style));
            } else if palette.uses_tilesets() {
                self.paint_sheet_tiles(ui, target, index, placement);
            } else {
                let tiles =
                    PaletteTiles::new(ui, &target.context.project(), palette, placement.cell.x);
                let shaded = HashSet::<&Cell>::from_iter(&overlay.shaded);
                for cell in placement.area_from_screen(view).cells() {
                    let code = self.views[index].tiles.get(cell);
                    let is_shaded =
                        shaded.contains(&cell) && code == target.level.layers[index].get(cell);
                    tiles.paint(
                        ui,
                        code.unwrap_or_default(),
                        placement.screen_from_cell(cell),
                        tint_of(style),
                        is_shaded,
                    );
                }
            }
        }
        paint_rules(
            ui,
            placement,
            if collection.uses_tilesets() {
                0.2
            } else {
                0.45
            },
        );
    }

    fn paint_sheet_tiles(
        &self,
        ui: &Ui,
        target: &PaintTarget<'_>,
        layer: usize,
        placement: GridPlacement,
    ) {
        let (cell_size, style) = (
            target.level.cell_size,
            target.level.record.collection().layers[layer].style,
        );
        // A tile that is larger than its cell, or is moved, shows in others.
        let reaches = target.sheets.tilesets.all().iter().map(|own| {
            own.tile_width.max(own.tile_height)
                + u32::from(own.offset.0.unsigned_abs().max(own.offset.1.unsigned_abs()))
        });
        let overhang = reaches
            .max()
            .unwrap_or(0)
            .saturating_sub(cell_size[0].min(cell_size[1]));
        let visible = placement.area_from_screen(
            ui.clip_rect()
                .expand(overhang as f32 * placement.cell.x / cell_size[0] as f32),
        );
        let (mut meshes, mut unknown) =
            (TileMeshes::new(&target.sheets, tint_of(style)), Vec::new());
        for cell in visible.cells() {
            if let Some(code) = self.views[layer].tiles.get(cell).filter(|code| *code != 0)
                && !meshes.add_in_cell(code, placement.screen_from_cell(cell), cell_size)
            {
                unknown.push(cell);
            }
        }
        meshes.paint(ui);
        for cell in unknown.into_iter().take(MAX_MARKED) {
            paint_unknown(ui, placement.screen_from_cell(cell));
        }
    }

    /// Draws what lies over the tiles: findings, the brush under the pointer, and the selection.
    pub(super) fn paint_marks(&self, ui: &Ui, target: &PaintTarget<'_>, placement: GridPlacement) {
        let (record, accent) = (target.level.record, colors(ui).accent);
        let outline = |area: Area, width: f32, color| {
            ui.painter().rect_stroke(
                placement.screen_from_area(area),
                2,
                (width, color),
                StrokeKind::Middle,
            )
        };
        for finding in target.context.findings_in(&record.address()) {
            let address = finding
                .address
                .as_ref()
                .filter(|address| address.steps().len() > 1);
            if let Some((_, cell)) = address.and_then(|address| record.cell_at(address.steps())) {
                outline(
                    Area::between(cell, cell),
                    3.0,
                    severity_style(ui, finding.severity).1,
                );
            }
        }
        if let Some(cell) = self.hovered.filter(|_| target.choices.entities.is_none()) {
            let (layer, choices) = (target.layer(), &target.choices);
            let is_dabbing =
                matches!(choices.tool, Tool::Brush | Tool::Line) && self.stroke.is_none();
            let brush = choices
                .brush(layer)
                .filter(|_| is_dabbing && layer.palette.uses_tilesets());
            let area = Area::at(cell, brush.as_ref().map_or([1, 1], |brush| brush.size()));
            let mut meshes = TileMeshes::new(&target.sheets, Color32::from_white_alpha(170));
            for [x, y] in Area::at([0, 0], area.size()).cells().take(MAX_DRAWN_TILES) {
                if let Some(code) = brush.as_ref().and_then(|brush| brush.stamp.get([x, y])) {
                    let rect = placement.screen_from_cell([cell[0] + x, cell[1] + y]);
                    meshes.add_in_cell(target.sheets.sample(code), rect, target.level.cell_size);
                }
            }
            meshes.paint(ui);
            outline(area, 2.0, accent);
        }
        if let Some(area) = self
            .stroke
            .as_ref()
            .map_or(self.selection, |stroke| stroke.selection(placement.size))
        {
            ui.painter().rect_filled(
                placement.screen_from_area(area),
                0,
                accent.gamma_multiply(0.25),
            );
            outline(area, 2.0, accent);
        }
    }
}

fn paint_rules(ui: &Ui, placement: GridPlacement, strength: f32) {
    let (bounds, visible) = (
        placement.bounds(),
        placement.area_from_screen(ui.clip_rect()),
    );
    if placement.cell.min_elem() >= MIN_RULED_CELL {
        let rule = (1.0, Color32::from_gray(60).gamma_multiply(strength));
        for x in visible.first[0]..=visible.last[0] {
            ui.painter().vline(
                placement.screen_from_cell([x, 0]).left(),
                bounds.y_range(),
                rule,
            );
        }
        for y in visible.first[1]..=visible.last[1] {
            ui.painter().hline(
                bounds.x_range(),
                placement.screen_from_cell([0, y]).top(),
                rule,
            );
        }
    }
    ui.painter()
        .rect_stroke(bounds, 0, (1.0, colors(ui).line), StrokeKind::Outside);
}
