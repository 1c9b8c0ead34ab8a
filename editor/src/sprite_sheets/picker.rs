//! A tileset's tiles side by side, from which a block is chosen by dragging.

use egui::{
    Color32, PointerButton, Pos2, Rect, Response, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};
use playbench_core::grid::Grid;
use playbench_core::tileset::{LoadedTileset, Region};
use playbench_ui::theme::colors;

use super::{SheetTextures, TileMeshes};

/// The points across a tile.
const TILE_WIDTHS: std::ops::RangeInclusive<f32> = 16.0..=64.0;

/// A rectangle of a sheet's tiles, by column and row. Both corners are in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileBlock {
    pub(crate) first: [u32; 2],
    pub(crate) last: [u32; 2],
}

impl TileBlock {
    pub(crate) fn of_tile(tileset: &LoadedTileset, tile: u32) -> Self {
        let place = [
            tile % u32::from(tileset.columns),
            tile / u32::from(tileset.columns),
        ];
        Self {
            first: place,
            last: place,
        }
    }

    pub(crate) fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| self.last[axis] - self.first[axis] + 1)
    }

    /// The numbers of its tiles, row by row.
    pub(crate) fn tiles(self, tileset: &LoadedTileset) -> Vec<u32> {
        let row =
            |y| (self.first[0]..=self.last[0]).map(move |x| y * u32::from(tileset.columns) + x);
        (self.first[1]..=self.last[1]).flat_map(row).collect()
    }

    /// The codes of its tiles.
    pub(crate) fn stamp(self, tileset: &LoadedTileset) -> Grid {
        let ([width, height], tiles) = (self.size().map(|side| side as usize), self.tiles(tileset));
        Grid::from_fn(width, height, |[x, y]| {
            tileset.code_of(tiles[y * width + x])
        })
    }

    /// Its pixels in the sheet.
    pub(crate) fn region(self, tileset: &LoadedTileset) -> Region {
        let [first, last] = [self.first, self.last]
            .map(|[x, y]| tileset.region(y * u32::from(tileset.columns) + x));
        Region {
            origin: first.origin,
            size: [0, 1].map(|axis| last.origin[axis] + last.size[axis] - first.origin[axis]),
        }
    }
}

/// A tileset as it has been drawn.
pub(crate) struct SheetPicker {
    pub(crate) response: Response,
    tile: Vec2,
    /// Its columns and rows.
    counts: [u32; 2],
}

impl SheetPicker {
    /// Draws the tiles as large as fit in `width`. It belongs in a scroll area.
    pub(crate) fn show(
        ui: &mut Ui,
        sheets: &SheetTextures,
        tileset: &LoadedTileset,
        width: f32,
    ) -> Self {
        let (columns, pixels) = (
            u32::from(tileset.columns),
            vec2(tileset.tile_width as f32, tileset.tile_height as f32),
        );
        let counts = [columns, (tileset.tile_count() / columns).max(1)];
        let scale = (width / columns as f32)
            .floor()
            .clamp(*TILE_WIDTHS.start(), *TILE_WIDTHS.end())
            / pixels.x;
        let tile = (pixels * if scale > 2.0 { scale.floor() } else { scale })
            .round()
            .max(Vec2::splat(1.0));
        let (rect, response) = ui.allocate_exact_size(
            tile * vec2(counts[0] as f32, counts[1] as f32),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Image, true, format!("Tiles of {}", tileset.id))
        });
        let picker = Self {
            response,
            tile,
            counts,
        };
        ui.painter().rect_filled(rect, 0, colors(ui).deep);
        let mut meshes = TileMeshes::new(sheets, Color32::WHITE);
        for id in picker.visible(ui).tiles(tileset) {
            meshes.add(tileset.code_of(id), |_| {
                picker.rect_of(TileBlock::of_tile(tileset, id))
            });
        }
        meshes.paint(ui);
        if let Some(pointer) = picker.response.hover_pos() {
            let rect = picker.rect_of(picker.block_between(pointer, pointer));
            ui.painter()
                .rect_stroke(rect, 0, (1.0, colors(ui).text), StrokeKind::Inside);
        }
        picker
    }

    pub(crate) fn visible(&self, ui: &Ui) -> TileBlock {
        self.block_between(ui.clip_rect().min, ui.clip_rect().max)
    }

    pub(crate) fn block_between(&self, a: Pos2, b: Pos2) -> TileBlock {
        let place = |point: Pos2| {
            let tiles = (point - self.response.rect.min) / self.tile;
            [0, 1].map(|axis| (tiles[axis] as u32).min(self.counts[axis] - 1))
        };
        TileBlock {
            first: place(a.min(b)),
            last: place(a.max(b)),
        }
    }

    pub(crate) fn rect_of(&self, block: TileBlock) -> Rect {
        let length = |[x, y]: [u32; 2]| vec2(x as f32, y as f32) * self.tile;
        Rect::from_min_size(
            self.response.rect.min + length(block.first),
            length(block.size()),
        )
    }

    /// The block that is clicked or dragged over, up to the frame in which the button is let go.
    pub(crate) fn chosen(&self, ui: &Ui) -> Option<TileBlock> {
        let (response, primary) = (&self.response, PointerButton::Primary);
        if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
            ui.data_mut(|data| data.insert_temp(response.id, origin));
        }
        let pointer = response.interact_pointer_pos()?;
        if response.clicked() {
            return Some(self.block_between(pointer, pointer));
        }
        let origin = ui.data(|data| data.get_temp(response.id))?;
        (response.dragged_by(primary) || response.drag_stopped_by(primary))
            .then(|| self.block_between(origin, pointer))
    }

    pub(crate) fn outline(&self, ui: &Ui, block: TileBlock) {
        let accent = colors(ui).accent;
        ui.painter().rect(
            self.rect_of(block),
            0,
            accent.gamma_multiply(0.2),
            (2.0, accent),
            StrokeKind::Inside,
        );
    }
}
