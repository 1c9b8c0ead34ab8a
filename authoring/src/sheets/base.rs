//! The column in which an exported sheet keeps what each row was, as the base of a three-way merge.
//!
//! A cell of it names its own record and columns, so rows and columns may be sorted, copied and deleted.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::cell::normalized;
use super::cell_value::{CellValue, Row};
use super::columns::{Column, Table};
use super::numbers::to_spreadsheets_digits;

pub(super) const BASE_COLUMN: &str = "#base";

/// Its letter keeps a spreadsheet from making a number or a formula of the cell.
const PREFIX: &str = "v2:";
/// That of a sheet whose cells have free-form values as JSON.
const JSON_PREFIX: &str = "v1:";

/// A hash of an id, or two bytes for the name of a column and four for its value.
pub(super) type Digest = [u8; 6];

/// What a record was when it was exported.
#[derive(Clone, Debug)]
pub(super) struct Base {
    pub(super) id: Digest,
    /// Whether its free-form values were exported as JSON, and not as their own RON.
    pub(super) is_json: bool,
    /// In order.
    cells: Vec<Digest>,
}

pub(super) fn id_digest(id: &str) -> Digest {
    let [digest @ .., _, _] = xxh3_64(normalized(id).as_bytes()).to_le_bytes();
    digest
}

fn cell_digest(column: &str, text: &str) -> Digest {
    let name = xxh3_64(column.as_bytes());
    let [a, b, ..] = name.to_le_bytes();
    let [c, d, e, f, ..] = xxh3_64_with_seed(normalized(text).as_bytes(), name).to_le_bytes();
    [a, b, c, d, e, f]
}

/// The text of a value, with a number as it is after any spreadsheet has had it.
pub(super) fn comparable(table: &Table, column: &Column, value: &CellValue) -> String {
    let is_float = value.is_number() && value.json.is_f64();
    match value.json.as_f64().filter(|_| is_float) {
        Some(number) => to_spreadsheets_digits(number).to_string(),
        None => table.text(column, value),
    }
}

impl Base {
    /// The cell for a row that is being exported.
    pub(super) fn cell(table: &Table, row: &Row<'_>) -> String {
        let mut digests = vec![id_digest(
            &table.collection.id_in_row(&row.json).unwrap_or_default(),
        )];
        for column in table.columns.iter().filter(|column| !column.is_id()) {
            let text = comparable(table, column, &row.cell(column));
            digests.push(cell_digest(&column.name, &text));
        }
        PREFIX.to_owned() + &BASE64.encode(digests.as_flattened())
    }

    /// Reads what [`Self::cell`] gives.
    pub(super) fn parse(cell: &str) -> Option<Self> {
        let older = cell.trim().strip_prefix(JSON_PREFIX);
        let bytes = BASE64
            .decode(older.or(cell.trim().strip_prefix(PREFIX))?)
            .ok()?;
        let ([id, cells @ ..], []) = bytes.as_chunks() else {
            return None;
        };
        let mut cells = cells.to_vec();
        cells.sort_unstable();
        Some(Self {
            id: *id,
            is_json: older.is_some(),
            cells,
        })
    }

    /// Whether the export had a column of this name.
    pub(super) fn has_column(&self, column: &str) -> bool {
        let digest = cell_digest(column, "");
        let found = self
            .cells
            .binary_search_by(|own| own[..2].cmp(&digest[..2]));
        found.is_ok()
    }

    /// Whether the column had this value.
    pub(super) fn had_value(&self, table: &Table, column: &Column, value: &CellValue) -> bool {
        let text = if self.is_json {
            comparable(table, column, &value.json.clone().into())
        } else {
            comparable(table, column, value)
        };
        self.had(&column.name, &text)
    }

    /// Whether the column's value was the one that is [`comparable`] as `text`.
    pub(super) fn had(&self, column: &str, text: &str) -> bool {
        self.cells.binary_search(&cell_digest(column, text)).is_ok()
    }
}
