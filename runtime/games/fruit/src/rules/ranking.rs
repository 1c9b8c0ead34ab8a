//! The best scores of single play, which are what the save holds.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// A player's name: one short line, with no space at either end. It may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl Name {
    /// The most characters that a row of the table has room for.
    pub const MAX_CHARS: usize = 12;

    pub fn new(text: &str) -> Self {
        let printable: String = text
            .chars()
            .filter(|character| !character.is_control() && *character != '\u{feff}')
            .collect();
        let kept: String = printable
            .trim_start()
            .chars()
            .take(Self::MAX_CHARS)
            .collect();
        Self(kept.trim_end().to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

/// One row of the ranking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: Name,
    pub score: u64,
}

/// The high-score table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ranking {
    /// The best first.
    ranking: Vec<Entry>,
}

impl Ranking {
    /// A save may have been edited into any order.
    pub(super) fn sorted(mut self) -> Self {
        self.ranking.sort_by_key(|entry| Reverse(entry.score));
        self
    }

    pub fn best(&self, places: u8) -> &[Entry] {
        &self.ranking[..self.ranking.len().min(places.into())]
    }

    /// Enters a score with no name yet, under any that equal it. Returns its place from 0, if it gets in.
    pub(super) fn enter(&mut self, score: u64, places: u8) -> Option<usize> {
        let place = self.ranking.partition_point(|entry| entry.score >= score);
        if score == 0 || place >= places.into() {
            return None;
        }
        // Entries that a smaller table hides are kept, in case it grows again.
        let name = Name::default();
        let kept = self.ranking.len().max(places.into());
        self.ranking.insert(place, Entry { name, score });
        self.ranking.truncate(kept);
        Some(place)
    }

    pub(super) fn sign(&mut self, place: usize, name: &Name) {
        if let Some(entry) = self.ranking.get_mut(place) {
            entry.name.clone_from(name);
        }
    }
}
