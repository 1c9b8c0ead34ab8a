//! A collection as a table: its columns, the text of its cells, and the files that it goes to and comes from.

mod base;
mod cell;
mod columns;
mod delimited;
mod error;
mod export;
mod fields;
mod garbled;
mod header;
mod import;
mod json;
mod mangled;
mod merge;
mod numbers;
mod rows;
mod sheet;
mod workbook;

use std::path::Path;

pub use cell::{CellChange, cell_text, read_cell};
pub use columns::{Column, Table};
pub use delimited::{block_from_text, text_from_block};
pub use error::CellError;
pub use export::{FileExportError, export_collection, write_export};
pub use import::{ImportError, ImportOptions, ImportPlan, is_table, plan_import};
pub use merge::{ImportConflict, Prefer};
pub use numbers::{DecimalMark, typed_number};

/// A kind of file that holds a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Json,
    /// Cells, which are written between this delimiter.
    Delimited(u8),
    Workbook,
}

impl Format {
    fn of(file: &Path) -> Result<Self, String> {
        match &*file
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
        {
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Delimited(b',')),
            "tsv" | "txt" => Ok(Self::Delimited(b'\t')),
            "xlsx" | "xlsm" => Ok(Self::Workbook),
            _ => Err("its name must end in .csv, .tsv, .txt, .xlsx or .json".to_owned()),
        }
    }
}
