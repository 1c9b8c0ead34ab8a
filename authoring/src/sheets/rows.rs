//! A sheet as it was read, before anything is known of what its cells mean.

use playbench_core::delimited::cell_name;
use playbench_core::schema::Form;
use playbench_core::wording::quoted;

use super::cell::{CellChange, loose_form};
use super::cell_value::CellValue;
use super::columns::{Column, Table};
use super::error::CellError;
use super::numbers::DecimalMark;

/// From here on, a workbook's number may not be the whole number that was typed.
const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// What a cell that is not empty holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum RawCell {
    Text(String),
    /// A workbook's number.
    Number {
        /// It is written with a point.
        text: String,
        /// Its number format, if that shows it as other text.
        format: Option<String>,
    },
    /// Something that is no value of any column, and why.
    Invalid(String),
}

impl RawCell {
    pub(super) fn text(&self) -> Result<&str, &str> {
        match self {
            Self::Text(text) | Self::Number { text, .. } => Ok(text),
            Self::Invalid(reason) => Err(reason),
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text().is_ok_and(|text| text.trim().is_empty())
    }
}

/// A row that is not empty.
#[derive(Clone, Debug)]
pub(super) struct SheetRow {
    /// Its position, from 0.
    pub(super) index: usize,
    /// The cells that are not empty, each with its column, from the left.
    pub(super) cells: Vec<(usize, RawCell)>,
    /// How many cells it has, empty ones too. A row that ends early says nothing of the rest.
    pub(super) width: usize,
}

impl SheetRow {
    pub(super) fn get(&self, column: usize) -> Option<&RawCell> {
        let found = self
            .cells
            .binary_search_by_key(&column, |(own, _)| *own)
            .ok()?;
        Some(&self.cells[found].1)
    }

    /// The text of a cell, or why it has none that can be used.
    pub(super) fn text(&self, column: usize) -> Result<&str, &str> {
        self.get(column).map_or(Ok(""), RawCell::text)
    }

    /// The cells that hold more than spaces, each with its column.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &RawCell)> {
        let cells = self.cells.iter().map(|(column, cell)| (*column, cell));
        cells.filter(|(_, cell)| !cell.is_blank())
    }

    /// A long sheet may repeat its header.
    pub(super) fn repeats(&self, header: &Self) -> bool {
        let loose = |(index, cell): (usize, &RawCell)| (index, cell.text().map(loose_form).ok());
        self.filled().map(loose).eq(header.filled().map(loose))
    }

    /// A sheet that was copied from a page may still have the fence of its code block.
    pub(super) fn is_fence(&self) -> bool {
        matches!(&self.cells[..], [(0, RawCell::Text(text))] if text.trim() == "```")
    }

    pub(super) fn starts_with_number_sign(&self) -> bool {
        let first = self.filled().next().and_then(|(_, cell)| cell.text().ok());
        first.is_some_and(|text| text.trim_start().starts_with('#'))
    }

    /// Like [`Self::text`], unless the cell is a number that is shown as another value of this form.
    pub(super) fn text_for(&self, column: usize, form: &Form) -> Result<&str, CellError> {
        let Some(RawCell::Number { text, format }) = self.get(column) else {
            return self
                .text(column)
                .map_err(|reason| CellError::Corrupted(reason.to_owned()));
        };
        let is_inexact = text
            .parse()
            .is_ok_and(|number: f64| number.abs() >= INEXACT);
        let cause = match (form, format) {
            (Form::Float(_), _) => return Ok(text),
            _ if is_inexact => "has lost its last digits".to_owned(),
            (Form::Integer(_), Some(format)) if !format.contains('%') => return Ok(text),
            (Form::Bool, _) | (_, None) => return Ok(text),
            (_, Some(format)) => format!("is shown otherwise, by the format {}", quoted(format)),
        };
        Err(CellError::Corrupted(format!(
            "the spreadsheet has made the number {} of it, which {cause}: format the column as \
             text, and type it again",
            quoted(text)
        )))
    }

    /// The decimal mark of a cell, in a sheet whose text has `mark`.
    pub(super) fn mark(&self, column: usize, mark: DecimalMark) -> DecimalMark {
        match self.get(column) {
            Some(RawCell::Number { .. }) => DecimalMark::Known('.'),
            _ => mark,
        }
    }

    /// What the cell at `index` does to a value that is `old`.
    pub(super) fn read(
        &self,
        table: &Table,
        index: usize,
        column: &Column,
        old: &CellValue,
        mark: DecimalMark,
    ) -> Result<CellChange, CellError> {
        let text = self.text_for(index, table.form(column))?;
        table.read_imported(column, old, text, self.mark(index, mark))
    }

    pub(super) fn cell_name(&self, column: usize) -> String {
        format!("cell {}", cell_name([column, self.index]))
    }
}

/// The rows of a CSV file or of one sheet of a workbook.
#[derive(Clone, Debug)]
pub(super) struct SheetRows {
    pub(super) rows: Vec<SheetRow>,
    /// The decimal mark that goes with the file's delimiter.
    pub(super) default_mark: char,
}
