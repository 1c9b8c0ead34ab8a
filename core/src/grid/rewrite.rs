//! Writes a changed grid into its CSV file, in the file's own dialect.

use std::fmt::Write;

use super::cells::{self, CellContent};
use super::error::GridError;
use super::file::{GridFile, GridRow};
use super::tiles::Grid;
use crate::delimited::{Dialect, break_length};
use crate::files::Contents;
use crate::text::Span;

impl GridFile {
    /// The text of a new file that holds `grid`.
    pub fn fresh(grid: &Grid) -> Contents {
        let mut text = String::new();
        for row in grid.rows() {
            push_plain_row(&mut text, row, b',');
            text.push('\n');
        }
        text.into()
    }

    /// The file with `grid` in place of its own, or why that cannot be written.
    ///
    /// At the same size only the changed cells are touched. At another the rows are written anew,
    /// and what stands above and below them stays.
    pub fn with_grid(&self, grid: &Grid) -> Result<Contents, GridError> {
        if !grid
            .size()
            .iter()
            .all(|side| (1..=self.format.max_side).contains(side))
        {
            return Err(GridError::Size(self.format.max_side));
        }
        let (Some(first), Some(last)) = (self.rows.first(), self.rows.last()) else {
            return Err(GridError::Malformed(
                self.findings
                    .first()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
            ));
        };
        let is_same_size = grid.size() == self.grid.size();
        let loses_text = |(cell, code)| {
            code == Grid::UNREADABLE && !(is_same_size && self.grid.get(cell) == Some(code))
        };
        if grid.has(Grid::UNREADABLE) && grid.cells().any(loses_text) {
            return Err(GridError::UnreadableCell);
        }
        let mut text = self.title().to_owned();
        if is_same_size {
            let mut at = first.span.start();
            for ((row, old), new) in self.rows.iter().zip(self.grid.rows()).zip(grid.rows()) {
                text += &self.text[at..row.span.start()];
                if old == new {
                    text += &self.text[row.span.range()];
                } else if row.is_plain && row.width == new.len() && !new.contains(&Grid::BLANK) {
                    push_plain_row(&mut text, new, self.delimiter);
                } else {
                    text += &self.changed_row(row, old, new);
                }
                at = row.span.end();
            }
        } else {
            let model = self.first_code();
            let rows = Vec::from_iter(grid.rows().map(|codes| self.new_row(model, codes)));
            text += &rows.join(self.line_break(first));
        }
        text += &self.text[last.span.end()..];
        let contents = self.source.encode(&text)?;
        // The delimiter and the title are told from the bytes, and other bytes may tell otherwise.
        let stays_plain = is_same_size
            && self.delimiter == b','
            && first.span.start() == 0
            && self
                .rows
                .iter()
                .all(|row| row.is_plain && row.width == grid.width())
            && !grid.has(Grid::BLANK);
        if !stays_plain && Self::parse(&contents, self.format).grid != *grid {
            return Err(GridError::Ambiguous);
        }
        Ok(contents)
    }

    /// What stands above the grid.
    pub(crate) fn title(&self) -> &str {
        &self.text[..self.rows.first().map_or(0, |row| row.span.start())]
    }

    fn line_break(&self, row: &GridRow) -> &str {
        let after = &self.text[row.span.end()..];
        Some(&after[..break_length(after.as_bytes())])
            .filter(|own| !own.is_empty())
            .unwrap_or("\n")
    }

    fn joined(&self, cells: &[String]) -> String {
        cells.join(char::from(self.delimiter).encode_utf8(&mut [0; 4]))
    }

    fn changed_row(&self, row: &GridRow, old: &[i32], new: &[i32]) -> String {
        let (line, model) = (&self.text[row.span.range()], self.first_code());
        let fields: Vec<_> = Dialect::new(self.delimiter).fields(line).collect();
        let mut cells: Vec<String> = fields
            .iter()
            .map(|field| line[field.span.range()].to_owned())
            .collect();
        for (x, (_, &code)) in old
            .iter()
            .zip(new)
            .enumerate()
            .filter(|(_, (old, new))| old != new)
        {
            cells.resize(cells.len().max(self.margin + x + 1), String::new());
            let cell = &mut cells[self.margin + x];
            let text = fields.get(self.margin + x).map_or("", |field| &field.text);
            match cells::read(text, cell) {
                CellContent::Code(_, digits) if code != Grid::BLANK => {
                    cell.replace_range(digits.range(), &code.to_string());
                }
                _ => *cell = new_cell(model, code),
            }
        }
        self.joined(&cells)
    }

    fn new_row(&self, model: Option<(&str, Span)>, codes: &[i32]) -> String {
        let cells: Vec<String> = std::iter::repeat_n(String::new(), self.margin)
            .chain(codes.iter().map(|&code| new_cell(model, code)))
            .collect();
        self.joined(&cells)
    }
}

/// A cell that is quoted, padded and spelled like `model`, whose digits are at the span.
fn new_cell(model: Option<(&str, Span)>, code: i32) -> String {
    match model {
        _ if code == Grid::BLANK => String::new(),
        // An indent in every cell would be taken for the delimiter.
        Some((model, digits)) => format!(
            "{}{code}{}",
            &model[..digits.start()],
            &model[digits.end()..]
        )
        .replace('\t', ""),
        None => code.to_string(),
    }
}

fn push_plain_row(text: &mut String, codes: &[i32], delimiter: u8) {
    for (column, code) in codes.iter().enumerate() {
        if column > 0 {
            text.push(delimiter.into());
        }
        write!(text, "{code}").expect("writing to a string cannot fail");
    }
}
