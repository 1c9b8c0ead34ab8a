//! What is drawn of one layer: its final tiles, and a picture of it for when cells are tiny.
//! Both follow the layer by the rows that change, so a stroke on a large level costs little.

use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};
use playbench_core::grid::{Grid, Palette};
use playbench_core::tileset::Tilesets;

use super::tiles::color32;
use crate::sprite_sheets::SheetTextures;

const OVERVIEW: TextureOptions = TextureOptions {
    minification: egui::TextureFilter::Linear,
    ..TextureOptions::NEAREST
};

#[derive(Default)]
pub(super) struct LayerView {
    stored: Grid,
    /// The project's version, and the address of the grid in it that `stored` is a copy of.
    source: Option<(u64, usize)>,
    /// Those of `stored`, with a tile in place of each terrain.
    pub(super) tiles: Grid,
    /// Those that it was made with.
    tilesets: Arc<Tilesets>,
    /// The colour of each code of its palette.
    colors: Vec<(i32, Color32)>,
    /// It has a pixel for each cell.
    overview: Option<TextureHandle>,
    /// The columns and the rows that have changed since that was made.
    stale: Option<[Range<usize>; 2]>,
}

fn union(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl LayerView {
    /// With a `version`, the grid is that project's own, and so is compared only once.
    pub(super) fn update(
        &mut self,
        grid: &Grid,
        version: Option<u64>,
        palette: &Palette,
        tilesets: &Arc<Tilesets>,
    ) {
        let colors = Vec::from_iter(
            palette
                .tiles
                .iter()
                .map(|tile| (tile.code, color32(palette.color_of(tile)))),
        );
        if !Arc::ptr_eq(&self.tilesets, tilesets)
            || colors != self.colors
            || grid.size() != self.stored.size()
        {
            let tiles = if palette.uses_tilesets() {
                tilesets.final_tiles(grid)
            } else {
                grid.clone()
            };
            *self = Self {
                stored: grid.clone(),
                tiles,
                tilesets: tilesets.clone(),
                colors,
                ..Self::default()
            };
            return;
        }
        let source = version.map(|version| (version, std::ptr::from_ref(grid).addr()));
        if std::mem::replace(&mut self.source, source) == source && source.is_some() {
            return;
        }
        let mut changed: Option<[Range<usize>; 2]> = None;
        for (y, (old, new)) in self
            .stored
            .rows()
            .zip(grid.rows())
            .enumerate()
            .filter(|(_, (old, new))| old != new)
        {
            let differs = |x: &usize| old[*x] != new[*x];
            let [first, last] = [(0..old.len()).find(differs), (0..old.len()).rfind(differs)]
                .map(Option::unwrap_or_default);
            let near = [
                first.saturating_sub(1)..old.len().min(last + 2),
                y.saturating_sub(1)..grid.height().min(y + 2),
            ];
            changed = Some(changed.map_or(near.clone(), |known| {
                [0, 1].map(|axis| union(&known[axis], &near[axis]))
            }));
        }
        let Some(changed) = changed else {
            return;
        };
        for (y, row) in grid
            .rows()
            .enumerate()
            .take(changed[1].end)
            .skip(changed[1].start)
        {
            for x in changed[0].clone() {
                self.stored.set([x, y], row[x]);
            }
        }
        if palette.uses_tilesets() {
            tilesets.update_final_tiles(grid, &mut self.tiles, changed.clone());
        } else {
            self.tiles.clone_from(grid);
        }
        self.stale = Some(self.stale.take().map_or(changed.clone(), |known| {
            [0, 1].map(|axis| union(&known[axis], &changed[axis]))
        }));
    }

    /// The layer with a pixel for each cell, in which a code that is no tile's has the colour `unknown`.
    pub(super) fn overview(
        &mut self,
        ctx: &Context,
        sheets: &SheetTextures,
        unknown: Color32,
    ) -> &TextureHandle {
        let palette = &self.colors;
        let color = |code: i32| match palette.iter().find(|(own, _)| *own == code) {
            Some((_, color)) => *color,
            None if palette.is_empty() && code == 0 => Color32::TRANSPARENT,
            None => sheets
                .color(code)
                .filter(|_| palette.is_empty())
                .unwrap_or(unknown),
        };
        let image = |[columns, rows]: [Range<usize>; 2]| {
            // Most tiles are found in this table of recent ones.
            let (mut recent, mut pixels) =
                ([None; 256], Vec::with_capacity(columns.len() * rows.len()));
            for row in self.tiles.rows().skip(rows.start).take(rows.len()) {
                pixels.extend(row[columns.clone()].iter().map(|&code| {
                    match &mut recent[code as usize % 256] {
                        Some((own, color)) if *own == code => *color,
                        slot => slot.insert((code, color(code))).1,
                    }
                }));
            }
            ColorImage::new([columns.len(), rows.len()], pixels)
        };
        if let Some((texture, stale)) = self.overview.as_mut().zip(self.stale.take()) {
            texture.set_partial([stale[0].start, stale[1].start], image(stale), OVERVIEW);
        }
        let whole = self.tiles.size().map(|side| 0..side);
        self.overview
            .get_or_insert_with(|| ctx.load_texture("layer", image(whole), OVERVIEW))
    }
}
