//! The textures of a project's tilesets, and meshes of their tiles.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use egui::epaint::Vertex;
use egui::{
    Color32, ColorImage, Context, Id, Mesh, Pos2, Rect, TextureHandle, TextureOptions, Ui, Vec2,
    vec2,
};
use playbench_authoring::design::TileCut;
use playbench_authoring::picture::Sheet;
use playbench_core::grid::Grid;
use playbench_core::tileset::{LoadedTileset, SheetTile, Tilesets};
use playbench_core::{Color, Project, ProjectPath};

/// The part of a texel by which a tile's edges stay inside it, so that none shows a pixel of its neighbour.
const INSET: f32 = 0.02;

struct SheetTexture {
    texture: TextureHandle,
    size: Vec2,
    /// The average colour of each tile.
    colors: Vec<Color32>,
}

/// All that a texture is made from, besides the path of its sheet.
type Source = (Option<u64>, TileCut, u16, Option<Color>);
/// The texture of each tileset, by its id and the path of its sheet.
type Cache = Arc<Mutex<HashMap<(String, String), (Source, Option<Arc<SheetTexture>>)>>>;

impl SheetTexture {
    fn of(ctx: &Context, project: &Project, tileset: &LoadedTileset) -> Option<Arc<Self>> {
        let path = tileset.image.as_str();
        let version = project.version_of(&ProjectPath::new(path).ok()?);
        let source = (
            version,
            TileCut::of(tileset),
            tileset.columns,
            tileset.transparent,
        );
        let cache = ctx.data_mut(|data| data.get_temp_mut_or_default::<Cache>(Id::NULL).clone());
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (tileset.id.clone(), path.to_owned());
        if let Some((_, texture)) = cache.get(&key).filter(|(known, _)| *known == source) {
            return texture.clone();
        }
        let texture = Sheet::of(project, tileset)
            .ok()
            .map(|sheet| Arc::new(Self::new(ctx, tileset, &sheet)));
        cache.insert(key, (source, texture.clone()));
        texture
    }

    fn new(ctx: &Context, tileset: &LoadedTileset, sheet: &Sheet) -> Self {
        let color = |place| {
            let [red, green, blue, opacity] = sheet.pixel(place);
            Color32::from_rgba_unmultiplied(red, green, blue, opacity)
        };
        let average = |tile| {
            let (region, mut sums) = (tileset.region(tile), [0_u64; 4]);
            for y in 0..region.size[1] {
                for x in 0..region.size[0] {
                    let own = color([region.origin[0] + x, region.origin[1] + y]).to_array();
                    sums = std::array::from_fn(|channel| sums[channel] + u64::from(own[channel]));
                }
            }
            let [red, green, blue, opacity] =
                sums.map(|sum| (sum / u64::from(region.size[0] * region.size[1])) as u8);
            Color32::from_rgba_premultiplied(red, green, blue, opacity)
        };
        // A sheet that the graphics card cannot take is shown with fewer pixels.
        let max_side = ctx.input(|input| input.max_texture_side) as u32;
        let [width, height] = sheet.size.map(|side| side.min(max_side));
        let source = |at: u32, shown: u32, side: u32| {
            (u64::from(at) * u64::from(side) / u64::from(shown)) as u32
        };
        let places = (0..height).flat_map(|y| {
            (0..width).map(move |x| {
                [
                    source(x, width, sheet.size[0]),
                    source(y, height, sheet.size[1]),
                ]
            })
        });
        let image = ColorImage::new(
            [width as usize, height as usize],
            places.map(color).collect(),
        );
        Self {
            texture: ctx.load_texture(tileset.image.as_str(), image, TextureOptions::NEAREST),
            size: Vec2::from(sheet.size.map(|side| side as f32)),
            colors: (0..tileset.tile_count()).map(average).collect(),
        }
    }
}

/// A project's tilesets, ready to be drawn.
#[derive(Clone)]
pub(crate) struct SheetTextures {
    pub(crate) tilesets: Arc<Tilesets>,
    /// That of each tileset whose sheet can be read.
    textures: Vec<Option<Arc<SheetTexture>>>,
}

impl SheetTextures {
    pub(crate) fn of(ctx: &Context, project: &Project) -> Self {
        let tilesets = project.tilesets().clone();
        let texture = |tileset: &LoadedTileset| {
            tileset
                .sheet_size
                .and_then(|_| SheetTexture::of(ctx, project, tileset))
        };
        Self {
            textures: tilesets.all().iter().map(texture).collect(),
            tilesets,
        }
    }

    fn tile(&self, code: i32) -> Option<(SheetTile<'_>, &SheetTexture)> {
        let tile = self.tilesets.tile(code)?;
        Some((tile, self.textures[tile.tileset_index].as_deref()?))
    }

    /// The average colour of a tile.
    pub(crate) fn color(&self, code: i32) -> Option<Color32> {
        let (tile, texture) = self.tile(code)?;
        texture.colors.get(tile.id as usize).copied()
    }

    /// The tile that stands for a code: itself, or what a terrain shows in a cell by itself.
    pub(crate) fn sample(&self, code: i32) -> i32 {
        if code >= 0 {
            return code;
        }
        let alone = Grid::from_fn(3, 3, |cell| if cell == [1, 1] { code } else { 0 });
        self.tilesets
            .final_tiles(&alone)
            .get([1, 1])
            .unwrap_or(code)
    }

    /// Draws one tile to fill `rect`. Returns whether there is such a tile.
    pub(crate) fn paint(&self, ui: &Ui, code: i32, rect: Rect, tint: Color32) -> bool {
        let mut meshes = TileMeshes::new(self, tint);
        let is_known = meshes.add(code, |_| rect);
        meshes.paint(ui);
        is_known
    }
}

/// Tiles that are drawn together, in a mesh for each sheet.
pub(crate) struct TileMeshes<'a> {
    sheets: &'a SheetTextures,
    meshes: Vec<Mesh>,
    tint: Color32,
}

impl<'a> TileMeshes<'a> {
    pub(crate) fn new(sheets: &'a SheetTextures, tint: Color32) -> Self {
        let mesh = |own: &Option<Arc<SheetTexture>>| {
            own.as_ref()
                .map_or_else(Mesh::default, |own| Mesh::with_texture(own.texture.id()))
        };
        Self {
            meshes: sheets.textures.iter().map(mesh).collect(),
            sheets,
            tint,
        }
    }

    /// Adds the tile with this code, where `place` puts it. Returns whether there is such a tile.
    pub(crate) fn add(&mut self, code: i32, place: impl FnOnce(SheetTile<'_>) -> Rect) -> bool {
        let Some((tile, texture)) = self.sheets.tile(code) else {
            return false;
        };
        let (rect, region) = (place(tile), tile.tileset.region(tile.id));
        let vector = |[x, y]: [u32; 2]| vec2(x as f32, y as f32);
        let (start, size) = (
            vector(region.origin) + Vec2::splat(INSET),
            vector(region.size) - Vec2::splat(2.0 * INSET),
        );
        let mesh = &mut self.meshes[tile.tileset_index];
        let first = mesh.vertices.len() as u32;
        mesh.indices
            .extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        mesh.vertices
            .extend([[0, 0], [1, 0], [0, 1], [1, 1]].map(|corner| {
                Vertex {
                    pos: Pos2::new(
                        [rect.min, rect.max][corner[0] as usize].x,
                        [rect.min, rect.max][corner[1] as usize].y,
                    ),
                    uv: ((start + size * vector(tile.orientation.source(corner, [1, 1])))
                        / texture.size)
                        .to_pos2(),
                    color: self.tint,
                }
            }));
        true
    }

    /// Adds a tile in a cell of so many pixels, at its own size.
    pub(crate) fn add_in_cell(&mut self, code: i32, cell: Rect, cell_size: [u32; 2]) -> bool {
        self.add(code, |tile| {
            let scale = cell.size() / vec2(cell_size[0] as f32, cell_size[1] as f32);
            let (offset, size) = (
                tile.offset_in(cell_size),
                tile.orientation.shown_size(tile.tileset.tile_size()),
            );
            Rect::from_min_size(
                cell.min + vec2(offset[0] as f32, offset[1] as f32) * scale,
                vec2(size[0] as f32, size[1] as f32) * scale,
            )
        })
    }

    pub(crate) fn paint(self, ui: &Ui) {
        for mesh in self.meshes.into_iter().filter(|mesh| !mesh.is_empty()) {
            ui.painter().add(mesh);
        }
    }
}
