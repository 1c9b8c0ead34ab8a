//! Turns byte offsets into the client's lines and columns, and back.

use std::cell::Cell;
use std::sync::Arc;

use lsp_types::{Position, PositionEncodingKind, Range};

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub(crate) enum Columns {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Columns {
    pub(crate) fn named(kind: &PositionEncodingKind) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32]
            .into_iter()
            .find(|own| own.kind() == *kind)
    }

    pub(crate) fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn of(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// A text, and where its lines start.
pub(crate) struct Lines {
    pub(crate) text: Arc<String>,
    starts: Vec<usize>,
    columns: Columns,
    /// The offset and the column that were last asked for, so that a long line is not counted from its start each time.
    last: Cell<(usize, usize)>,
}

impl Lines {
    /// The first line begins at `start`.
    pub(crate) fn new(text: Arc<String>, start: usize, columns: Columns) -> Self {
        let breaks = text
            .match_indices(['\r', '\n'])
            .filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self {
            starts: [start]
                .into_iter()
                .chain(breaks.map(|(at, _)| at + 1))
                .collect(),
            text,
            columns,
            last: Cell::new((start, 0)),
        }
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset).max(self.starts[0]);
        let line_of = |offset| self.starts.partition_point(|start| *start <= offset) - 1;
        let line = line_of(offset);
        let (known, column) = Some(self.last.get())
            .filter(|(known, _)| line_of(*known) == line)
            .unwrap_or((self.starts[line], 0));
        let between: usize = self.text[known.min(offset)..known.max(offset)]
            .chars()
            .map(|own| self.columns.of(own))
            .sum();
        let column = if known <= offset {
            column + between
        } else {
            column - between
        };
        self.last.set((offset, column));
        Position::new(line as u32, column as u32)
    }

    pub(crate) fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line, or of the text, is that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else {
            return self.text.len();
        };
        let mut column = 0;
        for (at, character) in self.text[start..].char_indices() {
            column += self.columns.of(character);
            if column > position.character as usize || matches!(character, '\r' | '\n') {
                return start + at;
            }
        }
        self.text.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_counted_in_the_encoding_of_the_client() {
        let text = Arc::new("\u{feff}a\r\n가🐱x\ry".to_owned());
        let [a, x, y] = ['a', 'x', 'y'].map(|letter| text.find(letter).unwrap());
        for (columns, column) in [(Columns::Utf8, 7), (Columns::Utf16, 3), (Columns::Utf32, 2)] {
            let lines = Lines::new(text.clone(), 3, columns);
            for (offset, line, column) in
                [(x + 1, 1, column + 1), (x, 1, column), (a, 0, 0), (y, 2, 0)]
            {
                assert_eq!(lines.position(offset), Position::new(line, column));
                assert_eq!(lines.offset(Position::new(line, column)), offset);
            }
            assert_eq!(lines.offset(Position::new(0, 99)), a + 1);
            assert_eq!(lines.offset(Position::new(99, 0)), text.len());
        }
    }
}
