//! The names of players and rooms.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One short line of text. One that arrives is held to the same rules as one that is typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

/// Whether a character would break a line, or hide or turn round what is beside it.
pub(crate) fn is_unruly(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl Name {
    /// In characters.
    pub const LONGEST: usize = 32;

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Rooms that differ only in case are one room.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.0.to_lowercase() == other.0.to_lowercase()
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "" => Err("a name cannot be empty".to_owned()),
            name if name.chars().count() > Self::LONGEST => {
                Err(format!("a name has at most {} characters", Self::LONGEST))
            }
            name if name.contains(is_unruly) => {
                Err("a name is one line of visible text".to_owned())
            }
            name => Ok(Self(name.to_owned())),
        }
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
