//! The kinds of file that a collection is exported to and imported from.

use std::path::Path;

/// A kind of file that holds a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileFormat {
    Json,
    /// Cells, which are written between this delimiter.
    Delimited(u8),
    Workbook,
}

#[derive(Debug, thiserror::Error)]
#[error("its name must end in .csv, .tsv, .txt, .xlsx or .json")]
pub(super) struct UnknownFormat;

impl FileFormat {
    pub(super) fn of(file: &Path) -> Result<Self, UnknownFormat> {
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
            _ => Err(UnknownFormat),
        }
    }
}
