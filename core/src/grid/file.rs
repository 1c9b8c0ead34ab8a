//! Finds the grid in a CSV file.

use std::sync::Arc;

use super::cells::{self, CellContent};
use super::text::GridText;
use super::tiles::{Cell, Grid};
use crate::delimited::{CsvField, Dialect, cell_name};
use crate::files::Contents;
use crate::finding::RawFinding;
use crate::text::{Encoding, Span};
use crate::wording::quoted;
use crate::{codes, limits};

/// How a collection's CSV files are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GridFormat {
    /// The code of a blank cell.
    pub(crate) empty: i32,
    /// Whether blank rows and columns around the tiles are no part of the grid.
    pub(crate) drops_margins: bool,
    pub(crate) encoding: Encoding,
}

/// The format of a file whose collection is not known.
impl Default for GridFormat {
    fn default() -> Self {
        Self {
            empty: Grid::BLANK,
            drops_margins: false,
            encoding: Encoding::default(),
        }
    }
}

/// A CSV file as its text plus the place of each tile in that text.
#[derive(Debug)]
pub struct GridFile {
    pub(super) source: GridText,
    pub(crate) text: Arc<String>,
    pub(super) format: GridFormat,
    pub(super) delimiter: u8,
    pub(super) has_title: bool,
    /// The rows of the grid.
    pub(super) rows: Vec<GridRow>,
    /// How many columns stand left of the grid.
    pub(super) margin: usize,
    /// The tiles. It is empty if the file holds no grid, or one past the limit.
    pub(crate) grid: Grid,
    /// The syntax errors. Whether the codes are tiles is for [`Self::check`] to say.
    pub(crate) findings: Vec<RawFinding>,
}

#[derive(Debug, Default)]
pub(super) struct GridRow {
    /// Its text, without the line break.
    pub(super) span: Span,
    pub(super) number: usize,
    /// How many cells it has, blank ones too.
    pub(super) width: usize,
    /// Its cells that are not blank.
    pub(super) filled: Vec<(CsvField, CellContent)>,
}

impl GridRow {
    fn is_words(&self) -> bool {
        let is_words = |(_, reading): &(CsvField, CellContent)| *reading == CellContent::Words;
        !self.filled.is_empty() && self.filled.iter().all(is_words)
    }

    fn is_blank_line(&self) -> bool {
        self.filled.is_empty() && self.width == 1
    }

    /// Words as wide as the grid are a row in the wrong symbols, or a header. They must not vanish as a title.
    fn is_like_tiles(&self, grid_width: usize) -> bool {
        let mut texts = self.filled.iter().map(|(field, _)| field.text.trim());
        let is_symbols = texts.clone().all(|text| text.chars().count() == 1);
        // A whole row in one cell was written with another delimiter than the rest.
        let is_unsplit = texts.any(|text| {
            text.split([' ', ',', ';', '\t', '|', '"']).all(|part| {
                part.trim_start_matches('-')
                    .bytes()
                    .all(|byte| byte.is_ascii_digit())
                    && !part.ends_with('-')
            })
        });
        is_unsplit || self.filled.len() > 1 && (self.filled.len() >= grid_width || is_symbols)
    }
}

impl GridFile {
    /// Reads any bytes.
    pub(crate) fn parse(contents: &Contents, format: GridFormat) -> Self {
        let source = GridText::of(contents, format.encoding);
        let dialect = Dialect::of(&source.text, cells::is_code);
        let mut sheet = Self {
            text: source.text.clone(),
            source,
            format,
            delimiter: dialect.delimiter,
            has_title: false,
            rows: Vec::new(),
            margin: 0,
            grid: Grid::default(),
            findings: Vec::new(),
        };
        if let Err(finding) = sheet
            .refuse_other_files(contents.bytes())
            .and_then(|()| sheet.find_rows(dialect))
            .and_then(|()| sheet.fill())
        {
            (sheet.rows, sheet.findings) = (Vec::new(), vec![finding]);
        }
        sheet
    }

    fn refuse_other_files(&self, bytes: &[u8]) -> Result<(), RawFinding> {
        let malformed = |message| RawFinding::new(codes::MALFORMED_GRID, Span::at(0), message);
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(malformed("this is a workbook with the name of a CSV file")
                .with_help("open it in a spreadsheet program and save it as CSV"));
        }
        if self.text.contains('\0') {
            let order = if bytes.ends_with(&[0]) { "le" } else { "be" };
            return Err(
                malformed("this file has NUL bytes: it is UTF-16 with no byte-order mark, or damaged").with_help(format!(
                    "save it as CSV UTF-8, or if it is UTF-16, add `encoding: \"utf-16{order}\",` to playbench.ron"
                )),
            );
        }
        match self
            .text
            .find("<<<<<<<")
            .filter(|&marker| crate::text::starts_line(&self.text, marker))
        {
            Some(marker) => Err(crate::ron::conflict_markers(Span::new(
                marker,
                crate::text::line_end(&self.text, marker),
            ))),
            None => Ok(()),
        }
    }

    /// Gathers the rows under any title. It stops at the first cell past the limit.
    fn find_rows(&mut self, dialect: Dialect) -> Result<(), RawFinding> {
        let text = self.text.clone();
        let (mut row, mut titles, mut blank) = (GridRow::default(), Vec::new(), Vec::new());
        for field in dialect.fields(&text) {
            let start = if field.place[0] == 0 {
                field.span
            } else {
                row.span
            }
            .start();
            row.span = Span::new(start, field.span.end());
            (row.number, row.width) = (field.place[1], field.place[0] + 1);
            let (span, ends_row) = (field.span, field.ends_row);
            let reading = cells::read(&field.text, &text[span.range()]);
            if reading != CellContent::Empty {
                row.filled.push((field, reading));
            }
            if row.filled.len() > limits::MAX_GRID_SIDE {
                return Err(too_large(span, "columns"));
            }
            if !ends_row {
                continue;
            }
            let row = std::mem::take(&mut row);
            if row.filled.is_empty() {
                // Past twice the limit, more of them change nothing: they are a margin, or too many.
                if blank.len() <= 2 * limits::MAX_GRID_SIDE {
                    blank.push(row);
                }
            } else if self.rows.is_empty() && row.is_words() {
                if titles.len() == limits::MAX_GRID_SIDE {
                    return Err(too_large(row.span, "rows"));
                }
                titles.push(row);
                blank.clear();
            } else {
                // A blank line is only spacing, unless it is the one cell of a row.
                blank.retain(|above| {
                    !above.is_blank_line() || row.width == 1 && !self.format.drops_margins
                });
                if !(self.format.drops_margins && self.rows.is_empty()) {
                    self.rows.append(&mut blank);
                }
                blank.clear();
                self.rows.push(row);
                self.refuse_many_rows()?;
            }
        }
        if !self.format.drops_margins && (titles.is_empty() || !self.rows.is_empty()) {
            self.rows
                .extend(blank.into_iter().filter(|row| !row.is_blank_line()));
        }
        let Some(width) = self.rows.iter().map(|row| row.filled.len()).max() else {
            return Err(no_tiles(titles.first()));
        };
        while let Some(row) = titles.pop_if(|row| row.is_like_tiles(width)) {
            self.rows.insert(0, row);
        }
        self.has_title = !titles.is_empty();
        self.refuse_many_rows()
    }

    fn refuse_many_rows(&self) -> Result<(), RawFinding> {
        match self.rows.get(limits::MAX_GRID_SIDE) {
            Some(row) => Err(too_large(row.span, "rows")),
            None => Ok(()),
        }
    }

    fn fill(&mut self) -> Result<(), RawFinding> {
        let drops_margins = self.format.drops_margins;
        let first_column = |row: &GridRow| Some(row.filled.first()?.0.place[0]);
        if drops_margins {
            self.margin = self.rows.iter().filter_map(first_column).min().unwrap_or(0);
        }
        let mut width = 0;
        for row in &self.rows {
            let last = row.filled.last().map(|(field, _)| field);
            let own = match last {
                _ if !drops_margins => row.width,
                Some(field) => field.place[0] + 1 - self.margin,
                None => 0,
            };
            if own > limits::MAX_GRID_SIDE {
                return Err(too_large(
                    last.map_or(row.span, |field| field.span),
                    "columns",
                ));
            }
            width = width.max(own);
        }
        self.grid = Grid::from_fn(width, self.rows.len(), |_| self.format.empty);
        for (y, row) in self.rows.iter().enumerate() {
            for (field, reading) in &row.filled {
                let code = match *reading {
                    CellContent::Code(code, _) if code != Grid::BLANK => code,
                    _ => Grid::UNREADABLE,
                };
                self.grid.set([field.place[0] - self.margin, y], code);
            }
        }
        Ok(())
    }

    /// Whether nothing suggests that the file was cut off. Any start of a grid is a grid too.
    #[cfg(feature = "watch")]
    pub(crate) fn looks_complete(&self, before: Option<&Self>) -> bool {
        let ends_well = self
            .grid
            .cells()
            .last()
            .is_some_and(|(_, code)| code != Grid::BLANK || self.text.ends_with(['\r', '\n']));
        ends_well && before.is_none_or(|before| before.rows.len() <= self.rows.len())
    }

    /// A cell of the grid, unless it is blank.
    pub(super) fn field(&self, [x, y]: Cell) -> Option<&CsvField> {
        let filled = &self.rows.get(y)?.filled;
        let found = filled.binary_search_by_key(&(x + self.margin), |(field, _)| field.place[0]);
        Some(&filled[found.ok()?].0)
    }

    /// The text of a cell. For one that is blank, it is the start of the row.
    pub(crate) fn span_of(&self, cell: Cell) -> Span {
        let Some(&CsvField { span, .. }) = self.field(cell) else {
            return Span::at(self.rows.get(cell[1]).map_or(0, |row| row.span.start()));
        };
        let text = &self.text[span.range()];
        Span::new(
            span.end() - text.trim_start().len(),
            span.start() + text.trim_end().len(),
        )
    }

    /// The text of the first cell that holds a code, and where its digits are in it.
    pub(super) fn first_code(&self) -> Option<(&str, Span)> {
        self.rows
            .iter()
            .flat_map(|row| &row.filled)
            .find_map(|(cell, reading)| match reading {
                CellContent::Code(_, digits) => Some((&self.text[cell.span.range()], *digits)),
                _ => None,
            })
    }

    /// A cell as a spreadsheet that has opened the file names it.
    pub(crate) fn name_of(&self, [x, y]: Cell) -> String {
        cell_name([
            x + self.margin,
            self.rows.get(y).map_or(y, |row| row.number),
        ])
    }
}

fn no_tiles(first_row: Option<&GridRow>) -> RawFinding {
    let first = first_row
        .and_then(|row| row.filled.first())
        .map(|(field, _)| field);
    let found = first.map_or_else(String::new, |field| {
        format!(
            ": cell {} holds {}",
            cell_name(field.place),
            quoted(field.text.trim())
        )
    });
    RawFinding::new(
        codes::MALFORMED_GRID,
        first.map_or(Span::at(0), |field| field.span),
        format!("this file holds no tile codes{found}"),
    )
    .with_help("a grid is rows of numbers, separated by commas, semicolons or tabs")
}

fn too_large(span: Span, what: &str) -> RawFinding {
    let message = format!(
        "the grid has more than {0} {what}: the limit is {0} × {0}",
        limits::MAX_GRID_SIDE
    );
    RawFinding::new(codes::TOO_LARGE, Span::at(span.start()), message)
}
