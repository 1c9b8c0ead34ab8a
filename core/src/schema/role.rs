//! What a string may stand for besides itself.

use unicode_properties::UnicodeEmoji;

use crate::path::{OutsideProject, ProjectPath};
use crate::tileset::Region;

/// What a string stands for, as `x-ref` or `x-kind` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Itself.
    #[default]
    Plain,
    /// The id of a record of this collection.
    Reference(String),
    /// The id of an entity of the same level, or nothing if it is empty.
    Link,
    /// A colour.
    Color,
    /// An emoji, the path of a picture, or that of a PNG with a [`Region`] of it.
    Art,
    /// The path of a sound.
    Sound,
    /// The path of any file, which starts in this folder of the project.
    File(ProjectPath),
}

impl Role {
    /// Whether a string in this role may name a file.
    pub fn names_files(&self) -> bool {
        matches!(self, Self::Art | Self::Sound | Self::File(_))
    }

    /// The extensions of the files that a string in this role may name, if not any will do.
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

    /// Whether the file at `path` is one to offer for a string in this role.
    pub fn admits(&self, path: &ProjectPath) -> bool {
        match self {
            Self::File(folder) => path.is_within(folder),
            _ => self
                .extensions()
                .iter()
                .any(|extension| path.has_extension(extension)),
        }
    }

    /// The file that `text` names in this role, if it names one, with its label such as `#Scene0`.
    /// A `#` starts no label if a file `exists` at the whole path.
    pub fn path_of<'a>(
        &self,
        text: &'a str,
        exists: impl Fn(&ProjectPath) -> bool,
    ) -> Result<Option<(ProjectPath, &'a str)>, OutsideProject> {
        let folder = match self {
            Self::File(folder) => folder,
            Self::Art | Self::Sound => {
                let written = Region::in_art(text).map_or(text, |(path, _)| path);
                let path = ProjectPath::new(written)?;
                return Ok(self.admits(&path).then_some((path, &text[written.len()..])));
            }
            _ => return Ok(None),
        };
        let is_whole = || folder.resolve(text).is_ok_and(|whole| exists(&whole));
        let (written, label) = match text.rfind('#') {
            Some(start) if !is_whole() => text.split_at(start),
            _ => (text, ""),
        };
        let path = folder.resolve(written)?;
        Ok((!folder.is_within(&path)).then_some((path, label)))
    }

    /// The string that names the file at `path` in this role.
    pub fn text_of(&self, path: &ProjectPath) -> String {
        match self {
            Self::File(folder) => path.relative_to(folder),
            _ => path.to_string(),
        }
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
