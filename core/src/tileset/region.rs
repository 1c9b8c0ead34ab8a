//! A rectangle of a picture's pixels.

use std::fmt;

/// A rectangle of a picture's pixels. Art names one as a media fragment: `sheet.png#xywh=32,0,16,16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// Its top left pixel.
    pub origin: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

const FRAGMENT: &str = "#xywh=";

impl Region {
    /// The path and the region that art names, if it names a part of a PNG.
    pub fn in_art(art: &str) -> Option<(&str, Self)> {
        let (path, numbers) = art.rsplit_once(FRAGMENT)?;
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
        let numbers: Option<Vec<u32>> = numbers.split(',').map(number).collect();
        let [x, y, width, height] = numbers?.try_into().ok()?;
        let region = Self {
            origin: [x, y],
            size: [width, height],
        };
        let is_png = path.to_ascii_lowercase().ends_with(".png");
        is_png.then_some((path, region))
    }

    /// Whether it has pixels, all within a picture of this size.
    pub fn fits(self, picture: [u32; 2]) -> bool {
        (0..2).all(|axis| {
            (1..=picture[axis].saturating_sub(self.origin[axis])).contains(&self.size[axis])
        })
    }
}

/// The fragment that follows the picture's path.
impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y], [width, height]) = (self.origin, self.size);
        write!(formatter, "{FRAGMENT}{x},{y},{width},{height}")
    }
}
