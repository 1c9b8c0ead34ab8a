//! The names of players and rooms.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One short line of text. One that arrives is held to the same rules as one that is typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Whether a character would break a line, or hide or reverse what is beside it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl Name {
    /// The most characters that it can have.
    pub const MAX_LENGTH: usize = 32;

    /// Its text, with no white space around it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Rooms that differ only in case are one room.
    pub(crate) fn eq_ignore_case(&self, other: &Self) -> bool {
        self.0.to_lowercase() == other.0.to_lowercase()
    }
}

/// Why a text is no [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// It is empty, or only white space.
    #[error("a name cannot be empty")]
    Empty,
    /// It has too many characters.
    #[error("a name has at most {} characters", Name::MAX_LENGTH)]
    TooLong,
    /// It has a control character, or an invisible one.
    #[error("a name is one line of visible text")]
    NotPrintable,
}

impl FromStr for Name {
    type Err = NameError;

    fn from_str(text: &str) -> Result<Self, NameError> {
        match text.trim() {
            "" => Err(NameError::Empty),
            name if name.chars().count() > Self::MAX_LENGTH => Err(NameError::TooLong),
            name if name.contains(is_unprintable) => Err(NameError::NotPrintable),
            name => Ok(Self(name.to_owned())),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = NameError;

    fn try_from(text: String) -> Result<Self, NameError> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
