//! Writes a changed grid into its CSV file, in the file's own dialect.

use super::cells::{self, CellContent};
use super::error::GridError;
use super::file::{GridFile, GridRow};
use super::tiles::Grid;
use crate::delimited::{Dialect, break_length};
use crate::files::Contents;
use crate::limits;

impl GridFile {
    /// The text of a new file that holds `grid`.
    pub fn fresh(grid: &Grid) -> Contents {
        let line =
            |row: &[i32]| row.iter().map(i32::to_string).collect::<Vec<_>>().join(",") + "\n";
        grid.rows().map(line).collect::<String>().into()
    }

    /// The file with `grid` in place of its own, or why that cannot be written.
    ///
    /// At the same size only the changed cells are touched. At another the rows are written anew,
    /// and what stands above and below them stays.
    pub fn with_grid(&self, grid: &Grid) -> Result<Contents, GridError> {
        if !grid
            .size()
            .iter()
            .all(|side| (1..=limits::MAX_GRID_SIDE).contains(side))
        {
            return Err(GridError::Size);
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
        if grid.cells().any(loses_text) {
            return Err(GridError::UnreadableCell);
        }
        let mut text = self.title().to_owned();
        if is_same_size {
            let mut at = first.span.start();
            for ((row, old), new) in self.rows.iter().zip(self.grid.rows()).zip(grid.rows()) {
                text += &self.text[at..row.span.start()];
                text += &self.changed_row(row, old, new);
                at = row.span.end();
            }
        } else {
            let rows: Vec<String> = grid.rows().map(|codes| self.new_row(codes)).collect();
            text += &rows.join(self.line_break(first));
        }
        text += &self.text[last.span.end()..];
        let contents = self.source.encode(&text)?;
        // The delimiter and the title are told from the bytes, and other bytes may tell otherwise.
        if Self::parse(&contents, self.format).grid != *grid {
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
        let line = &self.text[row.span.range()];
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
                _ => *cell = self.new_cell(code),
            }
        }
        self.joined(&cells)
    }

    fn new_row(&self, codes: &[i32]) -> String {
        let cells: Vec<String> = std::iter::repeat_n(String::new(), self.margin)
            .chain(codes.iter().map(|&code| self.new_cell(code)))
            .collect();
        self.joined(&cells)
    }

    /// A cell that is quoted, padded and spelled like the file's first.
    fn new_cell(&self, code: i32) -> String {
        if code == Grid::BLANK {
            return String::new();
        }
        self.first_code().map_or_else(
            || code.to_string(),
            |(model, digits)| {
                format!(
                    "{}{code}{}",
                    &model[..digits.start()],
                    &model[digits.end()..]
                )
                // An indent in every cell would be taken for the delimiter.
                .replace('\t', "")
            },
        )
    }
}
