//! A collection as a table: its columns, the text of its cells, and the files that it goes to and comes from.

mod cell;
mod columns;
mod delimited;
mod header;
mod import;
mod json;
mod mangled;
mod numbers;
mod rows;
mod sheet;
#[cfg(feature = "workbooks")]
mod workbook;

use std::path::Path;

pub use cell::Reading;
pub use columns::{Column, Table};
pub use delimited::{block_from_text, text_from_block};
pub use import::{Import, ImportError, is_table};
pub use numbers::{DecimalMark, typed_number};
use serde_json::Value as Json;

use crate::project::Project;

/// A kind of file that holds a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Json,
    /// Cells between this delimiter, unless the file shows another.
    Delimited(u8),
    #[cfg(feature = "workbooks")]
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
            #[cfg(feature = "workbooks")]
            "xlsx" | "xlsm" => Ok(Self::Workbook),
            _ => Err("its name must end in .csv, .tsv, .txt, .xlsx or .json".to_owned()),
        }
    }
}

#[doc(hidden)]
impl Project {
    /// Writes a collection, drafts too, in the format that the name of `file` says. Returns how many records it has.
    pub fn export(&self, collection: &str, file: &Path) -> Result<usize, String> {
        let table = Table::of(self, collection)?;
        let refused = |reason| format!("`{}` is not written: {reason}", file.display());
        let format = Format::of(file).map_err(refused)?;
        if let Some(error) = self.errors_in(collection).first() {
            return Err(refused(format!(
                "`{collection}` must be mended first: {error}"
            )));
        }
        let records: Vec<Json> = self
            .records(collection)
            .map(|record| record.json())
            .collect();
        let count = records.len();
        let bytes = match format {
            Format::Json => format!("{:#}\n", Json::from(records)).into_bytes(),
            Format::Delimited(delimiter) => {
                delimited::write(&table, &records, delimiter).into_bytes()
            }
            #[cfg(feature = "workbooks")]
            Format::Workbook => workbook::write(&table, &records).map_err(refused)?,
        };
        self.write_outside_content(file, &bytes).map(|()| count)
    }

    /// Whether `file` is part of the project's content, or would become so.
    pub fn keeps_content_at(&self, file: &Path) -> bool {
        let within = crate::folder::real_path(file)
            .zip(dunce::canonicalize(self.root()).ok())
            .and_then(|(place, root)| {
                crate::path::ProjectPath::new(place.strip_prefix(root).ok()?.to_str()?).ok()
            });
        let collections = Vec::from_iter(self.collections().map(|own| &*own.name));
        within.is_some_and(|path| {
            self.layout_files().any(|own| *own == path) || self.reads(&collections, &path)
        })
    }

    /// Writes a file, unless it is or would become part of the project's content.
    pub fn write_outside_content(&self, file: &Path, bytes: &[u8]) -> Result<(), String> {
        if self.keeps_content_at(file) {
            return Err(format!(
                "`{}` is not written: the project keeps its own content there",
                file.display()
            ));
        }
        crate::save::write_atomically(file, bytes)
            .map_err(|error| format!("`{}` cannot be written: {error}", file.display()))
    }
}
