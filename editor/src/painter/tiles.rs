//! Draws tiles: in the painter, in its palette, and as a record's thumbnail.

use std::collections::HashMap;

use egui::{Align2, Color32, FontId, Pos2, Rect, Ui, Vec2, vec2};
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::project::Record;
use playbench_core::{Color, Project, Tile};
use playbench_ui::art::Picture;
use playbench_ui::theme::colors;

use super::shapes::Area;

/// Below this many points a cell is only its colour.
const MIN_PICTURE_CELL: f32 = 7.0;

/// Where a grid lies on the screen.
#[derive(Clone, Copy)]
pub(super) struct GridPlacement {
    pub(super) origin: Pos2,
    pub(super) side: f32,
}

impl GridPlacement {
    pub(super) fn screen_from_area(self, area: Area) -> Rect {
        let point = |[x, y]: Cell| vec2(x as f32, y as f32) * self.side;
        Rect::from_min_size(self.origin + point(area.first), point(area.size()))
    }

    pub(super) fn screen_from_cell(self, cell: Cell) -> Rect {
        self.screen_from_area(Area::between(cell, cell))
    }

    /// The cell of `grid` that is nearest to a position.
    pub(super) fn cell_from_screen(self, position: Pos2, grid: &Grid) -> Cell {
        let cell = (position - self.origin) / self.side;
        [
            (cell.x as usize).min(grid.width().saturating_sub(1)),
            (cell.y as usize).min(grid.height().saturating_sub(1)),
        ]
    }
}

/// The colour under a tile. One that names none gets its own, unless it is the empty one.
pub(crate) fn color_of(tile: &Tile, palette: &Palette) -> Color32 {
    match tile.color {
        Some(Color([red, green, blue, opacity])) => {
            Color32::from_rgba_unmultiplied(red, green, blue, opacity)
        }
        None if tile.code == palette.empty => Color32::TRANSPARENT,
        // Steps of the golden ratio keep the hues of neighbouring codes apart.
        None => {
            egui::ecolor::Hsva::new((tile.code as f32 * 0.618).rem_euclid(1.0), 0.55, 0.45, 1.0)
                .into()
        }
    }
}

/// A palette's tiles, ready to be drawn at one size.
pub(super) struct TileSet(HashMap<i32, TileLook>);

struct TileLook {
    color: Color32,
    picture: Option<Picture>,
    /// Whether it stands on another tile, and so does not fill its cell.
    is_inset: bool,
}

impl TileSet {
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
                            color: color_of(tile, palette),
                            picture: picture(tile),
                            is_inset: tile.over.is_some(),
                        },
                    )
                })
                .collect(),
        )
    }

    /// A shade darkens the ground, and not what stands on it.
    pub(super) fn paint(&self, ui: &Ui, code: i32, rect: Rect, is_shaded: bool) {
        match self.0.get(&code) {
            Some(TileLook {
                color,
                picture,
                is_inset,
            }) => {
                ui.painter().rect_filled(rect, 0, *color);
                if is_shaded {
                    ui.painter()
                        .rect_filled(rect, 0, Color32::from_black_alpha(55));
                }
                if let Some(picture) = picture {
                    picture.paint(
                        ui,
                        rect.shrink(if *is_inset { rect.width() * 0.1 } else { 0.0 }),
                        Color32::WHITE,
                    );
                }
            }
            None => {
                ui.painter().text(
                    rect.center(),
                    Align2::CENTER_CENTER,
                    "?",
                    FontId::proportional((rect.height() * 0.6).round().max(1.0)),
                    colors(ui).error,
                );
            }
        }
    }
}

/// A record's grid in its colours, as large as fits in `rect`.
pub fn thumbnail(ui: &Ui, record: Record<'_>, rect: Rect) {
    /// A thumbnail samples at most this many cells a side.
    const SAMPLES: usize = 16;
    let Some((grid, palette)) = record
        .grid()
        .zip(record.collection().grid.as_ref().map(|grid| &grid.palette))
    else {
        return;
    };
    let stride = grid.width().max(grid.height()).div_ceil(SAMPLES).max(1);
    let size = Vec2::from(
        grid.size()
            .map(|cells| cells.div_ceil(stride).max(1) as f32),
    );
    let side = (rect.size() / size).min_elem();
    let placement = GridPlacement {
        origin: rect.center() - size * side / 2.0,
        side,
    };
    let mut mesh = egui::Mesh::default();
    for ([x, y], code) in grid
        .cells()
        .filter(|([x, y], _)| x % stride == 0 && y % stride == 0)
    {
        let cell = placement.screen_from_cell([x / stride, y / stride]);
        let tile = palette.tile(code);
        mesh.add_colored_rect(
            cell,
            tile.map_or(colors(ui).error, |tile| color_of(tile, palette)),
        );
        // What stands on a tile is a mark on it, and the one of its kind stands out.
        if let Some(tile) = tile.filter(|tile| tile.over.is_some()) {
            mesh.add_colored_rect(
                cell.shrink(side * 0.2),
                if tile.exactly_one.is_some() {
                    Color32::ORANGE
                } else {
                    Color32::from_gray(70)
                },
            );
        }
    }
    ui.painter().add(mesh);
}
