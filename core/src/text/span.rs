//! Places in a text: byte spans, and the lines and columns that people use for them.

use std::borrow::Cow;
use std::ops::Range;

/// The byte-order mark, which takes up no column.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The bytes after any UTF-8 byte-order mark, which a JSON parser refuses.
pub fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes
        .strip_prefix(BYTE_ORDER_MARK.as_bytes())
        .unwrap_or(bytes)
}

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub(crate) fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The offset of the first byte.
    pub fn start(self) -> usize {
        self.start as usize
    }

    /// The offset after the last byte.
    pub fn end(self) -> usize {
        self.end as usize
    }

    /// The span as a range, to slice with.
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub(crate) fn holds(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

/// Turns offsets into lines and columns. Asked in rising order, it reads the text only once.
#[derive(Clone)]
pub struct Positions<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl<'a> Positions<'a> {
    /// Starts at the beginning of `text`.
    pub fn new(text: &'a str) -> Self {
        let offset = if text.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        Self {
            text,
            offset,
            line: 1,
            column: 1,
        }
    }

    /// The line and column of `offset`, both from 1, the column in characters.
    pub fn of(&mut self, offset: usize) -> (u32, u32) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let bytes = self.text.as_bytes();
        while self.offset < offset.min(bytes.len()) {
            match bytes[self.offset] {
                b'\r' if bytes.get(self.offset + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => (self.line, self.column) = (self.line + 1, 1),
                0x80..=0xBF => {}
                _ => self.column += 1,
            }
            self.offset += 1;
        }
        (self.line, self.column)
    }
}

/// Turns offsets into lines and columns in any order, reading only a short stretch for each.
#[derive(Debug)]
pub(crate) struct PositionIndex(Vec<(u32, u32)>);

impl PositionIndex {
    /// The bytes between two positions that are kept.
    const STRIDE: usize = 256;

    pub(crate) fn new(text: &str) -> Self {
        let mut positions = Positions::new(text);
        let offsets = (0..=text.len()).step_by(Self::STRIDE);
        Self(offsets.map(|offset| positions.of(offset)).collect())
    }

    /// Like [`Positions::of`], in the text that it was made from.
    pub(crate) fn of(&self, text: &str, offset: usize) -> (u32, u32) {
        let mut positions = Positions::new(text);
        let stride = offset.min(text.len()) / Self::STRIDE;
        if stride > 0 {
            positions.offset = stride * Self::STRIDE;
            (positions.line, positions.column) = self.0[stride];
        }
        positions.of(offset)
    }
}

/// The offset at which the line that holds `offset` starts.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The offset of the line break that ends the line of `offset`, or the end of the text.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    match text[offset..].find('\n') {
        Some(length) if text[offset..offset + length].ends_with('\r') => offset + length - 1,
        Some(length) => offset + length,
        None => text.len(),
    }
}

/// The blanks that the line of `offset` starts with.
pub fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether only blanks stand before `offset` on its line.
pub(crate) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n') || before == BYTE_ORDER_MARK
}

/// The line break that `text` uses.
pub fn line_break(text: &str) -> &'static str {
    match text.find('\n') {
        Some(newline) if text[..newline].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The text with `ending` for every line break, unless that is the one it uses.
pub fn with_line_break<'a>(text: &'a str, ending: &str) -> Cow<'a, str> {
    if line_break(text) == ending {
        text.into()
    } else {
        text.replace("\r\n", "\n").replace('\n', ending).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_gives_the_same_positions() {
        let text = format!("\u{feff}{}", "가나 x\r\n다 y\rz\n!!".repeat(300));
        let (index, mut positions) = (PositionIndex::new(&text), Positions::new(&text));
        for offset in 0..=text.len() {
            assert_eq!(index.of(&text, offset), positions.of(offset));
        }
    }

    #[test]
    fn columns_count_characters_and_skip_the_byte_order_mark() {
        let text = "\u{feff}가나 x\r\n다 y\rz";
        let mut positions = Positions::new(text);
        let mut of = |letter| positions.of(text.find(letter).unwrap());
        assert_eq!(
            [of('x'), of('y'), of('z'), of('가')],
            [(1, 4), (2, 3), (3, 1), (1, 1)]
        );
    }
}
