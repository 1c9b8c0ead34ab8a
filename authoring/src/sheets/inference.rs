//! Infers the type of a column from its cells. What may be a code, and not a number, stays text.

use std::collections::{HashMap, HashSet};

use super::numbers::{DecimalMark, plain};
use super::rows::{RawCell, SheetRow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellType {
    Whole,
    Number,
    Bool,
    Text,
}

impl CellType {
    /// Its name in JSON Schema, and in a message.
    pub(super) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Whole => ("integer", "whole number"),
            Self::Number => ("number", "number"),
            Self::Bool => ("boolean", "yes/no"),
            Self::Text => ("string", "text"),
        }
    }

    fn is_numeric(self) -> bool {
        matches!(self, Self::Whole | Self::Number)
    }

    /// The type that has the values of both.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            _ if self.is_numeric() && other.is_numeric() => Self::Number,
            _ => Self::Text,
        }
    }
}

pub(super) struct ColumnType {
    pub(super) cells: CellType,
    pub(super) has_blanks: bool,
    /// In a column of text that looks like one of numbers, the name and the text of the cell that makes it text.
    pub(super) odd_cell: Option<(String, String)>,
}

/// The rows of a sheet that are records.
pub(super) struct Records<'a> {
    pub(super) rows: Vec<&'a SheetRow>,
    default_mark: char,
    mark: DecimalMark,
}

impl<'a> Records<'a> {
    pub(super) fn new(rows: Vec<&'a SheetRow>, columns: &[usize], default_mark: char) -> Self {
        let mut records = Self {
            rows,
            default_mark,
            mark: DecimalMark::Known('.'),
        };
        let numeric = columns
            .iter()
            .filter(|column| records.column_type(**column).cells.is_numeric());
        let cells = numeric.flat_map(|column| records.cells(*column));
        let typed = cells.filter_map(|(_, cell)| match cell {
            RawCell::Text(text) => Some(text.as_str()),
            _ => None,
        });
        records.mark = DecimalMark::shown_by(typed, default_mark);
        records
    }

    /// The cells of a column that are not blank.
    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = (&'a SheetRow, &'a RawCell)> {
        let cells = self
            .rows
            .iter()
            .filter_map(move |row| Some((*row, row.get(column)?)));
        cells.filter(|(_, cell)| !cell.is_blank())
    }

    pub(super) fn column_type(&self, column: usize) -> ColumnType {
        let types = Vec::from_iter(self.cells(column).map(|(_, cell)| self.cell_type(cell)));
        let mut cells = types
            .iter()
            .copied()
            .reduce(CellType::with)
            .unwrap_or(CellType::Text);
        let is_rounded = |cell: &RawCell| match cell {
            RawCell::Text(text) if cells == CellType::Number => !self.fits_a_float(text),
            _ => false,
        };
        let odd = (self.cells(column).zip(&types))
            .find(|((_, cell), own)| **own == CellType::Text || is_rounded(cell))
            .map(|(odd, _)| odd)
            .or_else(|| {
                self.same_number_twice(column)
                    .filter(|_| cells == CellType::Number)
            });
        if odd.is_some() {
            cells = CellType::Text;
        }
        let is_like_number = |cell: &RawCell| {
            let starts_number = |c: char| c.is_ascii_digit() || "+-−".contains(c);
            cell.text()
                .is_ok_and(|text| text.trim().starts_with(starts_number))
        };
        let like_numbers = || {
            self.cells(column)
                .filter(|(_, cell)| is_like_number(cell))
                .count()
        };
        ColumnType {
            cells,
            has_blanks: types.len() < self.rows.len(),
            odd_cell: odd
                .filter(|_| 2 * like_numbers() >= types.len())
                .map(|(row, cell)| {
                    (
                        row.cell_name(column),
                        cell.text().unwrap_or_default().to_owned(),
                    )
                }),
        }
    }

    /// A cell that is the same number as another with fewer digits, as the versions `1.10` and `1.1` are.
    ///
    /// It does not count where the other numbers are all padded to one length, as prices are.
    fn same_number_twice(&self, column: usize) -> Option<(&'a SheetRow, &'a RawCell)> {
        let mut by_number = HashMap::<_, Vec<_>>::new();
        for (row, cell) in self.cells(column) {
            let (number, mark) = match (cell, self.mark) {
                (RawCell::Text(text), DecimalMark::Known(mark) | DecimalMark::Usual(mark)) => {
                    (self.number(text.trim())?, mark)
                }
                _ => (cell.text().ok()?.to_owned(), '.'),
            };
            let (_, decimals) = cell
                .text()
                .ok()?
                .trim()
                .rsplit_once(mark)
                .unwrap_or_default();
            let bits = number.parse::<f64>().ok()?.to_bits();
            by_number
                .entry(bits)
                .or_default()
                .push((decimals, row, cell));
        }
        let (twice, others): (Vec<_>, Vec<_>) = by_number
            .values()
            .partition(|cells| cells.iter().any(|(own, ..)| own.len() != cells[0].0.len()));
        let lengths: HashSet<_> = others.iter().map(|cells| cells[0].0.len()).collect();
        let is_padded = lengths.len() == 1 && others.iter().any(|cells| cells[0].0.ends_with('0'));
        let longest = twice
            .iter()
            .filter_map(|cells| cells.iter().max_by_key(|(decimals, ..)| decimals.len()));
        let &(_, row, cell) = longest.min_by_key(|(_, row, _)| row.index)?;
        (!is_padded).then_some((row, cell))
    }

    fn cell_type(&self, cell: &RawCell) -> CellType {
        match cell {
            RawCell::Number {
                format: Some(format),
                ..
            } if format.starts_with("00") => CellType::Text,
            RawCell::Number {
                format: Some(format),
                ..
            } if format.contains('%') => CellType::Number,
            RawCell::Number { text, .. } if text.parse::<i64>().is_ok() => CellType::Whole,
            RawCell::Number { .. } => CellType::Number,
            RawCell::Text(text) => self.text_type(text.trim()),
            RawCell::Invalid(_) => CellType::Text,
        }
    }

    fn text_type(&self, text: &str) -> CellType {
        if ["true", "false"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
        {
            return CellType::Bool;
        }
        let Some(number) = self.number(text).filter(|_| !self.may_be_a_code(text)) else {
            return CellType::Text;
        };
        // The plain form of `1.0` is `1`.
        let digits = |text: &str| text.chars().filter(|c| c.is_numeric()).count();
        if number.contains(['.', 'e']) || digits(&number) != digits(text) || number == "-0" {
            CellType::Number
        } else if number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok() {
            CellType::Whole
        } else {
            CellType::Text
        }
    }

    fn number(&self, text: &str) -> Option<String> {
        let as_whole = |_| plain(text, self.mark, true);
        plain(text, self.mark, false).or_else(as_whole).ok()
    }

    /// Whether text that reads as a number may as well be meant letter for letter: `007`, `1e5`, `+44`, `10.100.200`.
    fn may_be_a_code(&self, text: &str) -> bool {
        let has_doubtful_mark = match self.mark {
            DecimalMark::Usual(mark) => text.contains(['.', ',']) && !text.contains(mark),
            DecimalMark::Known(_) => false,
        };
        let unsigned = text.trim_start_matches(['-', '−']);
        has_doubtful_mark
            || text.starts_with('+')
            || text.contains('_')
            || text.matches(self.default_mark).count() > 1
            || unsigned
                .strip_prefix(['0', '０'])
                .is_some_and(|rest| rest.starts_with(char::is_numeric))
            || unsigned.contains(['e', 'E']) && unsigned.chars().all(char::is_alphanumeric)
    }

    /// Whether a number with a fraction keeps all the digits of `text`.
    fn fits_a_float(&self, text: &str) -> bool {
        let digits = |number: &str| {
            let mantissa = number.split('e').next().unwrap_or_default();
            mantissa
                .replace(['-', '.'], "")
                .trim_matches('0')
                .to_owned()
        };
        self.number(text.trim()).is_some_and(|number| {
            number
                .parse::<f64>()
                .is_ok_and(|float| digits(&format!("{float:e}")) == digits(&number))
        })
    }
}
