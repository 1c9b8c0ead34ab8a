//! What a string may stand for besides itself.

use unicode_properties::UnicodeEmoji;

use crate::path::ProjectPath;

/// What a string stands for, as `x-ref` or `x-kind` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Itself.
    #[default]
    Plain,
    /// The id of a record of this collection.
    Reference(String),
    /// A colour.
    Color,
    /// An emoji, or the path of a picture.
    Art,
    /// The path of a sound.
    Sound,
}

impl Role {
    /// The extensions of the files that a string in this role may name.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Art => &["svg", "png"],
            Self::Sound => &["wav", "ogg", "mp3", "flac"],
            _ => &[],
        }
    }

    /// The role of a string that names the file at `path`, if that is a picture or a sound.
    pub fn of_asset(path: &ProjectPath) -> Option<Self> {
        [Self::Art, Self::Sound]
            .into_iter()
            .find(|role| role.admits(path))
    }

    /// Whether a string in this role may name the file at `path`.
    pub fn admits(&self, path: &ProjectPath) -> bool {
        self.extensions()
            .iter()
            .any(|extension| path.has_extension(extension))
    }
}

/// Red, green, blue and opacity, from `#rgb`, `#rrggbb` or `#rrggbbaa`.
pub fn parse_color(text: &str) -> Option<[u8; 4]> {
    let digits: Vec<u8> = text
        .strip_prefix('#')?
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect::<Option<_>>()?;
    let pair = |index: usize| {
        digits
            .get(index..index + 2)
            .map_or(255, |pair| pair[0] * 16 + pair[1])
    };
    match digits[..] {
        [red, green, blue] => Some([red * 17, green * 17, blue * 17, 255]),
        _ if matches!(digits.len(), 6 | 8) => Some([0, 2, 4, 6].map(pair)),
        _ => None,
    }
}

/// Whether `text` is an emoji, perhaps one of several characters.
pub fn is_emoji(text: &str) -> bool {
    // Digits count as emoji characters, since they start keycaps.
    !text.is_ascii()
        && text
            .chars()
            .all(UnicodeEmoji::is_emoji_char_or_emoji_component)
}
