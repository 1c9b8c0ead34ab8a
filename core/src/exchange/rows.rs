//! A sheet as it was read, before anything is known of what its cells mean.

use crate::delimited::cell_name;

/// What a cell that is not empty holds.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    Text(String),
    /// A workbook's number, written with a point.
    #[cfg(feature = "workbooks")]
    Number(String),
    /// Something that is no value of any column, and why.
    Fault(String),
}

impl Content {
    pub(super) fn text(&self) -> Result<&str, &str> {
        match self {
            Self::Text(text) => Ok(text),
            #[cfg(feature = "workbooks")]
            Self::Number(text) => Ok(text),
            Self::Fault(reason) => Err(reason),
        }
    }
}

/// A row that is not empty.
#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Its position, from 0.
    pub(super) index: usize,
    /// The cells that are not empty, each with its column, from the left.
    pub(super) cells: Vec<(usize, Content)>,
    /// How many cells it has, empty ones too. A row that ends early says nothing of the rest.
    pub(super) width: usize,
}

impl Row {
    pub(super) fn get(&self, column: usize) -> Option<&Content> {
        let found = self
            .cells
            .binary_search_by_key(&column, |(own, _)| *own)
            .ok()?;
        Some(&self.cells[found].1)
    }

    /// The text of a cell, or why it has none that can be used.
    pub(super) fn text(&self, column: usize) -> Result<&str, &str> {
        self.get(column).map_or(Ok(""), Content::text)
    }

    pub(super) fn cell_name(&self, column: usize) -> String {
        format!("cell {}", cell_name([column, self.index]))
    }
}

/// The rows of a CSV file or of one sheet of a workbook.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub(super) rows: Vec<Row>,
    /// The decimal mark that goes with the file's delimiter.
    pub(super) usual_mark: char,
}
