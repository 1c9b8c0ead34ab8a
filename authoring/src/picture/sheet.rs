//! The pixels of a tileset's sheet, and PNG files.

use std::io::{Cursor, Write};

use playbench_core::grid::Palette;
use playbench_core::tileset::Tileset;
use playbench_core::{Color, Project, limits};

/// Red, green, blue and opacity. The colours are not multiplied by the opacity.
pub type Pixel = [u8; 4];

/// A decoded picture.
pub struct Sheet {
    /// Its width and height.
    pub size: [u32; 2],
    /// Its pixels, row by row.
    pub pixels: Vec<Pixel>,
}

impl Sheet {
    /// The sheet of a tileset, or why it cannot be read.
    pub fn of(project: &Project, tileset: &Tileset) -> Result<Self, String> {
        let path = tileset.image.as_str();
        let unreadable =
            |reason: &dyn std::fmt::Display| format!("`{path}` cannot be read: {reason}");
        let bytes = project.asset(path).map_err(|error| unreadable(&error))?;
        let mut sheet = Self::decode(&bytes).map_err(|error| unreadable(&error))?;
        if let Some(Color([red, green, blue, _])) = tileset.transparent {
            for pixel in sheet
                .pixels
                .iter_mut()
                .filter(|own| own[..3] == [red, green, blue])
            {
                *pixel = [0; 4];
            }
        }
        Ok(sheet)
    }

    /// Reads a PNG file.
    pub fn decode(bytes: &[u8]) -> Result<Self, png::DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        let is_allowed =
            |_: &usize| u64::from(width) * u64::from(height) <= limits::MAX_SHEET_PIXELS;
        let length = reader.output_buffer_size().filter(is_allowed);
        let mut samples = vec![0; length.ok_or(png::DecodingError::LimitsExceeded)?];
        let mut pixels = match reader.next_frame(&mut samples)?.color_type {
            png::ColorType::GrayscaleAlpha => {
                let (pairs, _) = samples.as_chunks();
                Vec::from_iter(
                    pairs
                        .iter()
                        .map(|&[gray, opacity]| [gray, gray, gray, opacity]),
                )
            }
            _ => samples.as_chunks().0.to_vec(),
        };
        pixels.resize(width as usize * height as usize, [0; 4]);
        Ok(Self {
            size: [width, height],
            pixels,
        })
    }

    /// A row with a tile for each of a palette's, in its colour. One that has art gets a mark.
    pub(crate) fn of_palette(palette: &Palette, [width, height]: [u32; 2]) -> Self {
        let mut pixels = Vec::new();
        for y in 0..height {
            for tile in &palette.tiles {
                let mark = match (&tile.exactly_one, tile.over) {
                    (Some(_), _) => [0xff, 0xa5, 0, 0xff],
                    (None, Some(_)) => [0x8a, 0x5a, 0x2b, 0xff],
                    (None, None) => [0x46, 0x46, 0x46, 0xff],
                };
                let is_inner = |at: u32, side: u32| (side / 4..side - side / 4).contains(&at);
                let is_marked = |x| tile.art.is_some() && is_inner(x, width) && is_inner(y, height);
                pixels.extend((0..width).map(|x| {
                    if is_marked(x) {
                        mark
                    } else {
                        palette.color_of(tile).0
                    }
                }));
            }
        }
        Self {
            size: [width * palette.tiles.len() as u32, height],
            pixels,
        }
    }

    /// The pixel at a place. Outside the picture it is clear.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> Pixel {
        let is_inside = x < self.size[0] && y < self.size[1];
        if is_inside {
            self.pixels[y as usize * self.size[0] as usize + x as usize]
        } else {
            [0; 4]
        }
    }
}

/// A PNG file of this size, whose pixels come in bands of whole rows.
pub(crate) fn encode(
    [width, height]: [u32; 2],
    bands: impl Iterator<Item = Vec<Pixel>>,
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer()?;
    for band in bands {
        stream.write_all(band.as_flattened())?;
    }
    stream.finish()?;
    writer.finish()?;
    Ok(bytes)
}
