//! Finds the grid in a CSV file.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cells::{self, CellContent};
use super::text::GridText;
use super::tiles::{Cell, Grid};
use crate::delimited::{CsvField, Dialect, break_length, cell_name};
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
    pub(crate) max_side: usize,
    pub(crate) encoding: Encoding,
}

/// The format of a file whose collection is not known.
impl Default for GridFormat {
    fn default() -> Self {
        Self {
            empty: Grid::BLANK,
            drops_margins: false,
            max_side: limits::MAX_GRID_SIDE,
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
    codes: OnceLock<Vec<i32>>,
}

#[derive(Debug, Default)]
pub(super) struct GridRow {
    /// Its text, without the line break.
    pub(super) span: Span,
    pub(super) number: usize,
    /// How many cells it has, blank ones too.
    pub(super) width: usize,
    /// The column and the code of each cell that is not blank.
    pub(super) filled: Vec<(u32, i32)>,
    /// Whether a cell of it is a number.
    has_number: bool,
    /// Whether it is nothing but codes as a program writes them.
    pub(super) is_plain: bool,
}

impl GridRow {
    fn is_words(&self) -> bool {
        !self.filled.is_empty() && !self.has_number
    }

    fn is_blank_line(&self) -> bool {
        self.filled.is_empty() && self.width == 1
    }

    /// The columns from its first cell that is not blank to its last.
    pub(super) fn filled_columns(&self) -> Option<Range<usize>> {
        Some(self.filled.first()?.0 as usize..self.filled.last()?.0 as usize + 1)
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
            codes: OnceLock::new(),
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

    /// The row that starts at `start`, if it is nothing but codes as a program writes them.
    fn plain_row(&self, start: usize) -> Option<GridRow> {
        let rest = &self.text.as_bytes()[start..];
        let (length, filled) = cells::read_plain_row(rest, self.delimiter, self.format.max_side)?;
        Some(GridRow {
            span: Span::new(start, start + length),
            number: 0,
            width: filled.len(),
            filled,
            has_number: true,
            is_plain: true,
        })
    }

    /// Takes the cells of any row, which starts at `start`. It stops at the first past the limit.
    fn read_row(
        &self,
        start: usize,
        fields: impl Iterator<Item = CsvField>,
    ) -> Result<GridRow, RawFinding> {
        let mut row = GridRow::default();
        for field in fields {
            (row.span, row.width) = (Span::new(start, field.span.end()), field.place[0] + 1);
            let content = cells::read(&field.text, &self.text[field.span.range()]);
            row.has_number |= !matches!(content, CellContent::Empty | CellContent::Words);
            match content {
                CellContent::Empty => {}
                CellContent::Code(code, _) if code != Grid::BLANK => {
                    row.filled.push((field.place[0] as u32, code));
                }
                _ => row.filled.push((field.place[0] as u32, Grid::UNREADABLE)),
            }
            if row.filled.len() > self.format.max_side {
                return Err(self.too_large(field.span, "columns"));
            }
            if field.ends_row {
                break;
            }
        }
        Ok(row)
    }

    /// Gathers the rows under any title.
    fn find_rows(&mut self, mut dialect: Dialect) -> Result<(), RawFinding> {
        let (mut titles, mut blank, mut start) = (Vec::new(), Vec::new(), dialect.start);
        let (text, mut fields) = (self.text.clone(), None);
        for number in 0.. {
            if start >= text.len() {
                break;
            }
            dialect.start = start;
            let mut row = match self.plain_row(start) {
                Some(row) => {
                    fields = None;
                    row
                }
                None => {
                    self.read_row(start, fields.get_or_insert_with(|| dialect.fields(&text)))?
                }
            };
            row.number = number;
            start = row.span.end() + break_length(&self.text.as_bytes()[row.span.end()..]);
            if row.filled.is_empty() {
                // Past twice the limit, more of them change nothing: they are a margin, or too many.
                if blank.len() <= 2 * self.format.max_side {
                    blank.push(row);
                }
            } else if self.rows.is_empty() && row.is_words() {
                if titles.len() == self.format.max_side {
                    return Err(self.too_large(row.span, "rows"));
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
            return Err(self.no_tiles(titles.first()));
        };
        while let Some(row) = titles.pop_if(|row| self.is_like_tiles(row, width)) {
            self.rows.insert(0, row);
        }
        self.has_title = !titles.is_empty();
        self.refuse_many_rows()
    }

    /// Words as wide as the grid are a row in the wrong symbols, or a header. They must not vanish as a title.
    fn is_like_tiles(&self, row: &GridRow, grid_width: usize) -> bool {
        let fields = Vec::from_iter(self.filled_fields(row));
        let mut texts = fields.iter().map(|field| field.text.trim());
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
        is_unsplit || fields.len() > 1 && (fields.len() >= grid_width || is_symbols)
    }

    fn refuse_many_rows(&self) -> Result<(), RawFinding> {
        match self.rows.get(self.format.max_side) {
            Some(row) => Err(self.too_large(row.span, "rows")),
            None => Ok(()),
        }
    }

    fn fill(&mut self) -> Result<(), RawFinding> {
        let drops_margins = self.format.drops_margins;
        if drops_margins {
            let columns = self.rows.iter().filter_map(GridRow::filled_columns);
            self.margin = columns.map(|columns| columns.start).min().unwrap_or(0);
        }
        let mut width = 0;
        for row in &self.rows {
            let own = match row.filled_columns() {
                _ if !drops_margins => row.width,
                Some(columns) => columns.end - self.margin,
                None => 0,
            };
            if own > self.format.max_side {
                let last = self.filled_fields(row).last();
                return Err(self.too_large(last.map_or(row.span, |field| field.span), "columns"));
            }
            width = width.max(own);
        }
        self.grid = Grid::filled([width, self.rows.len()], self.format.empty);
        for (y, row) in self.rows.iter().enumerate() {
            for &(column, code) in &row.filled {
                self.grid.set([column as usize - self.margin, y], code);
            }
        }
        Ok(())
    }

    /// The codes that the grid has, each once and in order.
    pub(crate) fn codes(&self) -> &[i32] {
        self.codes.get_or_init(|| self.grid.distinct_codes())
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

    /// The cells of a row that are not blank.
    fn filled_fields(&self, row: &GridRow) -> impl Iterator<Item = CsvField> {
        let mut dialect = Dialect::new(self.delimiter);
        dialect.start = row.span.start();
        let fields = dialect.fields(&self.text[..row.span.end()]);
        fields.filter(|field| !field.text.trim().is_empty())
    }

    /// A cell of the grid, unless it is blank.
    pub(super) fn field(&self, [x, y]: Cell) -> Option<CsvField> {
        self.filled_fields(self.rows.get(y)?)
            .find(|field| field.place[0] == x + self.margin)
    }

    /// The text of a cell. For one that is blank, it is the start of the row.
    pub(crate) fn span_of(&self, cell: Cell) -> Span {
        let Some(CsvField { span, .. }) = self.field(cell) else {
            return Span::at(self.rows.get(cell[1]).map_or(0, |row| row.span.start()));
        };
        let text = &self.text[span.range()];
        Span::new(
            span.end() - text.trim_start().len(),
            span.start() + text.trim_end().len(),
        )
    }

    /// The text of a row of the grid, without its line break.
    pub(crate) fn span_of_row(&self, y: usize) -> Span {
        self.rows[y].span
    }

    /// The text of the first cell that holds a code, and where its digits are in it.
    pub(super) fn first_code(&self) -> Option<(&str, Span)> {
        let mut fields = self.rows.iter().flat_map(|row| self.filled_fields(row));
        fields.find_map(|field| {
            let written = &self.text[field.span.range()];
            match cells::read(&field.text, written) {
                CellContent::Code(_, digits) => Some((written, digits)),
                _ => None,
            }
        })
    }

    /// A cell as a spreadsheet that has opened the file names it.
    pub(crate) fn name_of(&self, [x, y]: Cell) -> String {
        cell_name([
            x + self.margin,
            self.rows.get(y).map_or(y, |row| row.number),
        ])
    }

    fn no_tiles(&self, first_row: Option<&GridRow>) -> RawFinding {
        let first = first_row.and_then(|row| Some((row.number, self.filled_fields(row).next()?)));
        let found = first.as_ref().map_or_else(String::new, |(row, field)| {
            let name = cell_name([field.place[0], *row]);
            format!(": cell {name} holds {}", quoted(field.text.trim()))
        });
        RawFinding::new(
            codes::MALFORMED_GRID,
            first.map_or(Span::at(0), |(_, field)| field.span),
            format!("this file holds no tile codes{found}"),
        )
        .with_help("a grid is rows of numbers, separated by commas, semicolons or tabs")
    }

    fn too_large(&self, span: Span, what: &str) -> RawFinding {
        let message = format!(
            "the grid has more than {0} {what}: the limit is {0} × {0}",
            self.format.max_side
        );
        RawFinding::new(codes::TOO_LARGE, Span::at(span.start()), message)
    }
}
