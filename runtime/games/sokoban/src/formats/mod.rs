//! Reads and writes the level collections that sokoban players exchange.

mod board;
mod hashes;
mod lines;
mod notes;
mod raw_level;
mod run_length;
mod slc;
#[cfg(test)]
mod tests;
mod text;
mod titles;

pub use board::BoardError;
pub use hashes::Hashes;
use raw_level::ExpansionBudget;
pub use run_length::RunLengthError;
pub use slc::{XmlError, declared_encoding};

use crate::schema::Tile;

/// One level of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Rows of one width, with exactly one player.
    pub grid: Vec<Vec<Tile>>,
    /// The id of the stage that it was exported from.
    pub id: Option<String>,
    pub title: Option<String>,
    pub author: Option<String>,
    /// LURD that the game's rules have replayed, with capitals for pushes.
    pub solution: Option<String>,
    /// What it was when it was exported.
    pub exported: Option<Hashes>,
    /// Where its board starts in the file, from 1.
    pub line: usize,
}

/// A level that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("level {level}, line {line}: {reason}")]
pub struct BadLevel {
    /// Its place in the file, from 1.
    pub level: usize,
    /// The line of the error, from 1.
    pub line: usize,
    pub reason: String,
}

/// Why no level of a file can be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("the file holds no level")]
    NoLevel,
    #[error("the XML is broken at line {line}: {error}")]
    BrokenXml { line: usize, error: XmlError },
}

/// Reads XSB, `.sok`, Boxoban text or `.slc` XML, told apart by content.
///
/// There is an item for each level, in file order, so a bad level does not affect the others.
pub fn read(text: &str) -> Result<Vec<Result<Entry, BadLevel>>, ReadError> {
    let text = (text.trim_start_matches('\u{feff}'))
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let raw_levels = if slc::is_xml(&text) {
        slc::raw_levels(&text)?
    } else {
        text::raw_levels(&text)
    };
    if raw_levels.is_empty() {
        return Err(ReadError::NoLevel);
    }
    let mut budget = ExpansionBudget::default();
    let mut levels: Vec<Result<Entry, BadLevel>> = Vec::with_capacity(raw_levels.len());
    for mut raw_level in raw_levels {
        if let Some(Ok(previous)) = levels.last() {
            raw_level.drop_title_if_solution_of(previous);
        }
        levels.push(raw_level.finish(levels.len() + 1, &mut budget));
    }
    Ok(levels)
}

/// A collection as XSB, from which [`read`] gives the same grids, ids, titles, authors and solutions.
///
/// A line break in a title or an author becomes a space.
pub fn write_xsb(entries: &[Entry]) -> String {
    let write = |entry: &Entry| {
        let mut text = board_to_xsb(&entry.grid);
        let notes = [
            ("Title", &entry.title),
            ("Stage-Id", &entry.id),
            ("Author", &entry.author),
            ("Solution", &entry.solution),
            (
                "Stage-Hash",
                &entry.exported.map(|hashes| hashes.to_string()),
            ),
        ];
        for (key, value) in notes {
            if let Some(value) = value.as_deref().and_then(one_line) {
                text += &format!("{key}: {value}\n");
            }
        }
        text
    };
    entries.iter().map(write).collect::<Vec<_>>().join("\n")
}

/// One board as XSB, for the clipboard.
///
/// XSB leaves it to the walls to say what is outside. Where they do not, floor is written `-`, the
/// outside `_`, and a line `Outside: _` follows, which [`read`] honours.
pub fn board_to_xsb(grid: &[Vec<Tile>]) -> String {
    let plain = board::write(grid, board::Notation::Standard);
    let round_trips = matches!(
        read(&plain).as_deref(),
        Ok([Ok(entry)]) if entry.grid == board::padded(grid.to_vec())
    );
    // Part of a board has no player and cannot be read at all, so nothing is gained by marking it.
    if round_trips || !grid.iter().flatten().any(|tile| tile.has_player()) {
        plain
    } else {
        board::write(grid, board::Notation::Explicit) + "Outside: _\n"
    }
}

/// Any block of tiles as XSB: a board if it has a player, and else cell by cell.
pub fn block_to_xsb(grid: &[Vec<Tile>]) -> String {
    if grid.iter().flatten().any(|tile| tile.has_player()) {
        board_to_xsb(grid)
    } else {
        board::write(grid, board::Notation::Explicit)
    }
}

/// The first level in a text, or else the block of tiles that the text is.
pub fn read_block(text: &str) -> Result<Vec<Vec<Tile>>, BoardError> {
    if let Some(Ok(entry)) = read(text).ok().and_then(|levels| levels.into_iter().next()) {
        return Ok(entry.grid);
    }
    let mut reader = board::BoardReader::default();
    for line in text.trim_matches(['\r', '\n']).lines() {
        reader.add_line(line, board::Notation::Explicit)?;
    }
    let block = reader.into_block();
    if block.iter().all(Vec::is_empty) {
        return Err(BoardError::Empty);
    }
    Ok(block)
}

/// A text trimmed and on one line, unless nothing is left of it.
fn one_line(text: &str) -> Option<String> {
    let lines = text.split(['\r', '\n']).map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    (!lines.is_empty()).then(|| lines.join(" "))
}
