//! Draws a level's tile layers, at the tiles' own size and as Tiled draws them.

mod sheet;

use std::collections::HashMap;
use std::ops::Range;

use playbench_core::grid::Grid;
use playbench_core::project::Record;
use playbench_core::tileset::{Orientation, Region};
use playbench_core::{Color, LayerStyle, Project};
pub(crate) use sheet::encode;
pub use sheet::{Pixel, Sheet};

use crate::tiled::has_tile_layer;

/// The most pixels of a picture, which are those of the largest level in tiles of 32.
const MAX_PIXELS: u64 = 1 << 30;
/// The most pixels that are drawn at once.
const BAND_PIXELS: i64 = 1 << 22;

/// What a code is drawn as.
struct Sprite {
    sheet: usize,
    region: Region,
    orientation: Orientation,
    /// Where its top left is, from that of its cell.
    offset: [i32; 2],
}

struct DrawnLayer {
    tiles: Grid,
    style: LayerStyle,
    sprites: HashMap<i32, Sprite>,
}

/// A level, ready to be drawn.
struct Scene {
    sheets: Vec<Sheet>,
    layers: Vec<DrawnLayer>,
    cell_size: [i64; 2],
    /// Where the first cell is in the picture. Layers that are moved left or up make room for themselves.
    origin: [i64; 2],
    size: [i64; 2],
}

/// The PNG file of a level that has no errors, or why there is none.
pub fn level_png(project: &Project, record: Record<'_>) -> Result<Vec<u8>, String> {
    Scene::of(project, record)?.png()
}

/// The PNG file of these columns and rows of a level.
pub fn part_png(
    project: &Project,
    record: Record<'_>,
    cells: &[Range<usize>; 2],
) -> Result<Vec<u8>, String> {
    let mut scene = Scene::of(project, record)?;
    scene.origin = [0, 1].map(|axis| -(cells[axis].start as i64) * scene.cell_size[axis]);
    scene.size = [0, 1].map(|axis| cells[axis].len() as i64 * scene.cell_size[axis]);
    scene.png()
}

/// The size and the pixels of a whole level, unless it is wider or higher than `max_side` pixels.
pub fn level_pixels(
    project: &Project,
    record: Record<'_>,
    max_side: i64,
) -> Option<([usize; 2], Vec<Pixel>)> {
    let scene = Scene::of(project, record)
        .ok()
        .filter(|scene| scene.size.iter().all(|side| *side <= max_side))?;
    Some((
        scene.size.map(|side| side as usize),
        scene.band(0..scene.size[1]),
    ))
}

impl Scene {
    fn of(project: &Project, record: Record<'_>) -> Result<Self, String> {
        let (collection, tilesets) = (record.collection(), project.tilesets());
        let cells = record.size().ok_or("it has no tiles")?;
        let cell_size = project.cell_size(collection);
        let (mut sheets, mut layers, mut loaded) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, layer) in collection.layers.iter().enumerate() {
            let Some(tiles) = record
                .final_tiles(index, tilesets)
                .filter(|_| !layer.style.hidden)
            else {
                continue;
            };
            let mut sprites = HashMap::new();
            if layer.palette.uses_tilesets() {
                for (code, tile) in (tiles.distinct_codes().into_iter())
                    .filter_map(|code| Some((code, tilesets.tile(code)?)))
                {
                    let sheet = *loaded.entry(tile.tileset_index).or_insert(sheets.len());
                    if sheet == sheets.len() {
                        sheets.push(Sheet::of(project, tile.tileset)?);
                    }
                    let (region, offset) =
                        (tile.tileset.region(tile.id), tile.offset_in(cell_size));
                    sprites.insert(
                        code,
                        Sprite {
                            sheet,
                            region,
                            orientation: tile.orientation,
                            offset,
                        },
                    );
                }
            } else {
                for (position, tile) in (0..).zip(&layer.palette.tiles) {
                    let region = Region {
                        origin: [position * cell_size[0], 0],
                        size: cell_size,
                    };
                    let sprite = Sprite {
                        sheet: sheets.len(),
                        region,
                        orientation: Orientation::default(),
                        offset: [0, 0],
                    };
                    sprites.insert(tile.code, sprite);
                }
                sheets.push(Sheet::of_palette(&layer.palette, cell_size));
            }
            layers.push(DrawnLayer {
                tiles,
                style: layer.style,
                sprites,
            });
        }
        let exported = (0..collection.layers.len()).filter(|index| has_tile_layer(record, *index));
        let offsets = Vec::from_iter(
            exported.map(|index| <[i16; 2]>::from(collection.layers[index].style.offset)),
        );
        let offsets = |axis: usize| offsets.iter().map(move |offset| i64::from(offset[axis]));
        let origin = [0, 1].map(|axis| -offsets(axis).fold(0, i64::min));
        let cell_size = cell_size.map(i64::from);
        let size = [0, 1].map(|axis| {
            origin[axis] + cells[axis] as i64 * cell_size[axis] + offsets(axis).fold(0, i64::max)
        });
        Ok(Self {
            sheets,
            layers,
            cell_size,
            origin,
            size,
        })
    }

    fn png(&self) -> Result<Vec<u8>, String> {
        let [width, height] = self.size;
        if width.unsigned_abs() * height.unsigned_abs() > MAX_PIXELS {
            let side = MAX_PIXELS.isqrt();
            return Err(format!(
                "it would be {width} × {height} pixels, and the limit is as many as {side} × {side}"
            ));
        }
        let rows = (BAND_PIXELS / width).max(1);
        let bands = (0..height)
            .step_by(rows as usize)
            .map(|top| self.band(top..height.min(top + rows)));
        encode(self.size.map(|side| side as u32), bands).map_err(|error| error.to_string())
    }

    /// The pixels of these rows.
    fn band(&self, rows: Range<i64>) -> Vec<Pixel> {
        let width = self.size[0];
        let mut band = vec![[0; 4]; (width * (rows.end - rows.start)) as usize];
        for layer in &self.layers {
            let heights = layer.sprites.values().map(|sprite| {
                i64::from(sprite.offset[1]).abs()
                    + i64::from(sprite.orientation.shown_size(sprite.region.size)[1])
            });
            let reach = heights.max().unwrap_or(0);
            let tint = layer.style.tint.unwrap_or(Color([u8::MAX; 4]));
            let opacity = layer.style.opacity * f64::from(tint.0[3]) / 255.0;
            let start = [
                self.origin[0] + i64::from(layer.style.offset.0),
                self.origin[1] + i64::from(layer.style.offset.1),
            ];
            for (top, codes) in (0..)
                .map(|y| start[1] + y * self.cell_size[1])
                .zip(layer.tiles.rows())
            {
                if !(rows.start - reach..rows.end + reach).contains(&top) {
                    continue;
                }
                for (left, code) in (0..).map(|x| start[0] + x * self.cell_size[0]).zip(codes) {
                    let Some(sprite) = layer.sprites.get(code) else {
                        continue;
                    };
                    let (sheet, shown) = (
                        &self.sheets[sprite.sheet],
                        sprite.orientation.shown_size(sprite.region.size),
                    );
                    let [left, top] = [
                        left + i64::from(sprite.offset[0]),
                        top + i64::from(sprite.offset[1]),
                    ];
                    for y in top.max(rows.start)..rows.end.min(top + i64::from(shown[1])) {
                        for x in left.max(0)..width.min(left + i64::from(shown[0])) {
                            let within = sprite.orientation.source(
                                [(x - left) as u32, (y - top) as u32],
                                shown.map(|side| side - 1),
                            );
                            let pixel = sheet.pixel(
                                [0, 1].map(|axis| sprite.region.origin[axis] + within[axis]),
                            );
                            let under = &mut band[((y - rows.start) * width + x) as usize];
                            *under = blended(pixel, tint, opacity, *under);
                        }
                    }
                }
            }
        }
        band
    }
}

/// `top`, tinted and at this `opacity`, over `under`.
fn blended(top: Pixel, Color(tint): Color, opacity: f64, under: Pixel) -> Pixel {
    if top[3] == 0 {
        return under;
    }
    if top[3] == u8::MAX && opacity >= 1.0 && tint == [u8::MAX; 4] {
        return top;
    }
    // Tiled multiplies in the opacity at 8 bits. Doing likewise comes nearest to its pixels.
    let scaled = |value: u8, by: u8| (f64::from(value) * f64::from(by) / 255.0).round() as u8;
    let opacity = f64::from(((opacity * 256.0) as u32 * 255) >> 8) / 255.0;
    let top_share = f64::from(top[3]) / 255.0 * opacity;
    let under_share = f64::from(under[3]) / 255.0 * (1.0 - top_share);
    let total = top_share + under_share;
    if total == 0.0 {
        return under;
    }
    std::array::from_fn(|channel| {
        let value = match channel {
            3 => total * 255.0,
            _ => {
                let own = f64::from(scaled(scaled(top[channel], tint[channel]), top[3])) * opacity;
                (own + f64::from(under[channel]) * under_share) / total
            }
        };
        value.round() as u8
    })
}
