//! What a level was when it was exported, so that an import can tell what has been edited since.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use super::{Entry, board, one_line};

/// A short hash of each part of a level, as XSB holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hashes {
    pub id: u32,
    pub grid: u32,
    pub title: u32,
    pub author: u32,
    pub solution: u32,
}

impl Hashes {
    pub fn of(entry: &Entry) -> Self {
        let hash = |text: Option<&str>| {
            xxh3_64(text.and_then(one_line).unwrap_or_default().as_bytes()) as u32
        };
        Self {
            id: hash(entry.id.as_deref()),
            grid: hash(Some(&board::write(&entry.grid, board::Notation::Explicit))),
            title: hash(entry.title.as_deref()),
            author: hash(entry.author.as_deref()),
            solution: hash(entry.solution.as_deref()),
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let hashes = text
            .split('-')
            .map(|hash| u32::from_str_radix(hash, 16).ok());
        let [id, grid, title, author, solution] = hashes.collect::<Option<Vec<_>>>()?[..] else {
            return None;
        };
        Some(Self {
            id,
            grid,
            title,
            author,
            solution,
        })
    }
}

impl fmt::Display for Hashes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            id,
            grid,
            title,
            author,
            solution,
        } = self;
        write!(
            formatter,
            "{id:08x}-{grid:08x}-{title:08x}-{author:08x}-{solution:08x}"
        )
    }
}
