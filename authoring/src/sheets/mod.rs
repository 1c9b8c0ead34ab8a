//! A collection as a table: its columns, the text of its cells, and the files that it goes to and comes from.

mod autoconversion;
mod base;
mod cell;
mod columns;
mod delimited;
mod error;
mod export;
mod fields;
mod format;
mod header;
mod header_guess;
mod id_errors;
mod import;
mod inference;
mod json;
mod languages;
mod merge;
mod mojibake;
mod new_collection;
mod new_fields;
mod numbers;
mod parsed;
mod row_id;
mod rows;
mod sheet;
mod workbook;

pub use cell::{CellChange, cell_text, read_cell};
pub use columns::{Column, Table};
pub use delimited::{block_from_text, text_from_block};
pub use error::CellError;
pub use export::{FileExportError, export_collection, write_export};
pub use import::{ImportError, ImportPlan, is_table, plan_import};
pub use merge::{ImportConflict, ImportOptions, Prefer};
pub use new_collection::plan_new_collection;
pub use numbers::{DecimalMark, typed_number};
