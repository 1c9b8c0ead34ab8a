//! Draws the tiles of a palette, and a record's thumbnail.

use std::collections::HashMap;

use egui::emath::{GuiRounding, RectTransform};
use egui::{Align2, Color32, FontId, Rect, Ui, Vec2};
use playbench_core::grid::{Grid, Palette};
use playbench_core::project::Record;
use playbench_core::{Color, Project, Tile};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::placement::GridPlacement;
use crate::sprite_sheets::SheetTextures;

/// Below this many points a cell is only its colour.
const MIN_PICTURE_CELL: f32 = 7.0;

pub(super) fn color32(Color([red, green, blue, opacity]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

/// Marks a cell whose code is no tile's.
pub(super) fn paint_unknown(ui: &Ui, rect: Rect) {
    let font = FontId::proportional((rect.height() * 0.6).round().clamp(1.0, 64.0));
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        "?",
        font,
        colors(ui).error,
    );
}

/// A palette's tiles, ready to be drawn at one size.
pub(super) struct PaletteTiles(HashMap<i32, TileLook>);

struct TileLook {
    color: Color32,
    picture: Option<Picture>,
    /// Whether it stands on another tile, and so does not fill its cell.
    is_inset: bool,
}

impl PaletteTiles {
    pub(super) fn new(ui: &Ui, project: &Project, palette: &Palette, side: f32) -> Self {
        let picture = |tile: &Tile| {
            tile.art
                .as_ref()
                .filter(|_| side >= MIN_PICTURE_CELL)
                .map(|art| Picture::of(ui.ctx(), project, art.as_str(), side))
        };
        Self(
            palette
                .tiles
                .iter()
                .map(|tile| {
                    (
                        tile.code,
                        TileLook {
                            color: color32(palette.color_of(tile)),
                            picture: picture(tile),
                            is_inset: tile.over.is_some(),
                        },
                    )
                })
                .collect(),
        )
    }

    /// A shade darkens the ground, and not what stands on it.
    pub(super) fn paint(&self, ui: &Ui, code: i32, rect: Rect, tint: Color32, is_shaded: bool) {
        match self.0.get(&code) {
            Some(TileLook {
                color,
                picture,
                is_inset,
            }) => {
                ui.painter().rect_filled(rect, 0, *color * tint);
                if is_shaded {
                    ui.painter()
                        .rect_filled(rect, 0, Color32::from_black_alpha(55));
                }
                if let Some(picture) = picture {
                    picture.paint(
                        ui,
                        rect.shrink(if *is_inset { rect.width() * 0.1 } else { 0.0 }),
                        tint,
                    );
                }
            }
            None => paint_unknown(ui, rect),
        }
    }
}

/// A grid of a palette's tiles, as large as fits in `rect`. Gives the transform from its cells to the screen.
pub fn paint_grid(
    ui: &Ui,
    project: &Project,
    palette: &Palette,
    grid: &Grid,
    rect: Rect,
) -> RectTransform {
    let extent = Vec2::from(grid.size().map(|cells| cells.max(1) as f32));
    let fitted = (rect.size() / extent).min_elem();
    let side = if fitted < 2.0 { fitted } else { fitted.floor() };
    let placement = GridPlacement {
        origin: (rect.center() - extent * side / 2.0).round_to_pixels(ui.pixels_per_point()),
        cell: Vec2::splat(side),
        size: grid.size(),
    };
    let tiles = PaletteTiles::new(ui, project, palette, side);
    for (cell, code) in grid.cells() {
        tiles.paint(
            ui,
            code,
            placement.screen_from_cell(cell),
            Color32::WHITE,
            false,
        );
    }
    placement.to_screen()
}

/// A record's layers in their colours, as large as fits in `rect`.
pub fn thumbnail(ui: &Ui, project: &Project, record: Record<'_>, rect: Rect) {
    /// A thumbnail samples at most this many cells a side.
    const SAMPLES: usize = 16;
    let Some(cells) = record.size() else {
        return;
    };
    let stride = cells[0].max(cells[1]).div_ceil(SAMPLES).max(1);
    let size = cells.map(|cells| cells.div_ceil(stride));
    let extent = Vec2::from(size.map(|cells| cells as f32));
    let side = (rect.size() / extent).min_elem();
    let placement = GridPlacement {
        origin: rect.center() - extent * side / 2.0,
        cell: Vec2::splat(side),
        size,
    };
    let sheets = record
        .collection()
        .uses_tilesets()
        .then(|| SheetTextures::of(ui.ctx(), project));
    let (mut mesh, mut samples) = (egui::Mesh::default(), HashMap::new());
    if sheets.is_some() {
        mesh.add_colored_rect(placement.bounds(), colors(ui).raised);
    }
    for (layer, grid) in record
        .collection()
        .layers
        .iter()
        .zip(record.layers())
        .filter(|(layer, _)| !layer.style.hidden)
    {
        for [x, y] in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y])) {
            let Some(code) = grid.and_then(|grid| grid.get([x * stride, y * stride])) else {
                continue;
            };
            let (cell, tile) = (placement.screen_from_cell([x, y]), layer.palette.tile(code));
            let color = match (tile, &sheets) {
                (Some(tile), _) => Some(color32(layer.palette.color_of(tile))),
                (None, Some(_)) if code == 0 => continue,
                (None, Some(sheets)) => *samples
                    .entry(code)
                    .or_insert_with(|| sheets.color(sheets.sample(code))),
                (None, None) => None,
            };
            mesh.add_colored_rect(cell, color.unwrap_or(colors(ui).error));
            // What stands on a tile is a mark on it, and the one of its kind stands out.
            if let Some(tile) = tile.filter(|tile| tile.over.is_some()) {
                let color = if tile.exactly_one.is_some() {
                    Color32::ORANGE
                } else {
                    Color32::from_gray(70)
                };
                mesh.add_colored_rect(cell.shrink(side * 0.2), color);
            }
        }
    }
    ui.painter().add(mesh);
}
