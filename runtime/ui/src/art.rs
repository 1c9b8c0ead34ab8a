//! Turns content's art into textures, again whenever its file changes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use egui::emath::Rot2;
use egui::{
    Color32, ColorImage, Context, Id, Image, Mesh, Pos2, Rect, Shape, SizeHint, TextureHandle,
    TextureOptions, Ui, Vec2,
};
use playbench_core::schema::is_emoji;
use playbench_core::tileset::Region;
use playbench_core::{Project, ProjectPath};

use crate::twemoji;

/// What stands in for art that cannot be shown.
const PLACEHOLDER: &str = "❓";

/// The sides of a texture, in pixels. Each is a power of two, so resizing a window seldom makes a new one.
const SIDES: std::ops::RangeInclusive<u32> = 16..=1024;

/// A PNG up to this size is taken for pixel art, and is not blurred when enlarged.
const PIXEL_ART_SIDE: usize = 64;

/// Each texture by its art and its side, with the version of the file that it was made from.
type Cache = Arc<Mutex<HashMap<(String, u32), (Option<u64>, TextureHandle)>>>;

/// Art that is ready to be drawn at about one size.
#[derive(Clone)]
pub struct Picture(TextureHandle);

impl Picture {
    /// The picture of `art`, an emoji or a path with any region, to be drawn `side` points large.
    pub fn of(context: &Context, project: &Project, art: &str, side: f32) -> Self {
        let side = ((side * context.pixels_per_point()) as u32)
            .clamp(*SIDES.start(), *SIDES.end())
            .next_power_of_two();
        let version = ProjectPath::new(Region::in_art(art).map_or(art, |(path, _)| path))
            .ok()
            .and_then(|path| project.version_of(&path));
        let cache =
            context.data_mut(|data| data.get_temp_mut_or_default::<Cache>(Id::NULL).clone());
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (art.to_owned(), side);
        if let Some((_, texture)) = cache.get(&key).filter(|(known, _)| *known == version) {
            return Self(texture.clone());
        }
        let image = load(project, art, side)
            .or_else(|| emoji(PLACEHOLDER, side))
            .unwrap_or_else(|| ColorImage::filled([1, 1], Color32::TRANSPARENT));
        let is_pixel_art = image.width().max(image.height()) < PIXEL_ART_SIDE.min(side as usize);
        let texture = context.load_texture(
            art,
            image,
            if is_pixel_art {
                TextureOptions::NEAREST
            } else {
                TextureOptions::LINEAR
            },
        );
        cache.insert(key, (version, texture.clone()));
        Self(texture)
    }

    /// The picture as a widget that fits in a square.
    pub fn image(&self, side: f32) -> Image<'static> {
        Image::new(&self.0).fit_to_exact_size(Vec2::splat(side))
    }

    /// Draws the picture as large as fits in `rect`, in its own proportions.
    pub fn paint(&self, ui: &Ui, rect: Rect, tint: Color32) {
        let size = self.0.size_vec2() * (rect.size() / self.0.size_vec2()).min_elem();
        ui.painter().image(
            self.0.id(),
            Rect::from_center_size(rect.center(), size),
            Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
            tint,
        );
    }

    /// The picture as large as fits in `size`, turned clockwise about `centre`. A side under 0 mirrors it.
    pub fn shape(&self, centre: Pos2, size: Vec2, radians: f32, tint: Color32) -> Shape {
        let own = self.0.size_vec2() / self.0.size_vec2().max_elem();
        let mut mesh = Mesh::with_texture(self.0.id());
        mesh.add_rect_with_uv(
            Rect::from_min_max(centre - own * size / 2.0, centre + own * size / 2.0),
            Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
            tint,
        );
        mesh.rotate(Rot2::from_angle(radians), centre);
        mesh.into()
    }
}

/// Whether `bytes` are a PNG or an SVG that can be drawn.
pub fn is_picture(bytes: &[u8]) -> bool {
    image::load_from_memory(bytes).is_ok() || svg(bytes, *SIDES.start()).is_some()
}

fn load(project: &Project, art: &str, side: u32) -> Option<ColorImage> {
    if is_emoji(art) {
        return emoji(art, side);
    }
    let (path, region) = Region::in_art(art).unzip();
    let bytes = project.asset(path.unwrap_or(art)).ok()?;
    let Ok(mut image) = image::load_from_memory(&bytes) else {
        return svg(&bytes, side);
    };
    if let Some(region) = region {
        let fitting = Some(region).filter(|region| region.fits([image.width(), image.height()]));
        let Region {
            origin: [x, y],
            size: [width, height],
        } = fitting?;
        image = image.crop_imm(x, y, width, height);
    }
    let image = if image.width().max(image.height()) > side {
        image.thumbnail(side, side)
    } else {
        image
    }
    .into_rgba8();
    Some(ColorImage::from_rgba_unmultiplied(
        [image.width() as usize, image.height() as usize],
        &image,
    ))
}

pub(super) fn emoji(emoji: &str, side: u32) -> Option<ColorImage> {
    svg(twemoji::svg_of(emoji)?.as_bytes(), side)
}

fn svg(bytes: &[u8], side: u32) -> Option<ColorImage> {
    let size = SizeHint::Size {
        width: side,
        height: side,
        maintain_aspect_ratio: true,
    };
    egui_extras::image::load_svg_bytes_with_size(bytes, size, &Default::default())
        .ok()
        .filter(|image| !image.pixels.is_empty())
}
