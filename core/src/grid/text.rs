//! A grid's file as text that gives the same bytes again.

use std::sync::Arc;

use super::error::GridError;
use crate::delimited::{CsvField, Dialect};
use crate::files::Contents;
use crate::text::Encoding;

/// It has a character for every byte, so bytes of any encoding pass through it unchanged.
const BYTES: Encoding = Encoding::WINDOWS_1252;

/// The cells of a grid are ASCII, so its file needs no decoding unless it is UTF-16.
#[derive(Debug)]
pub struct GridText {
    /// A byte-order mark stays in it.
    pub(crate) text: Arc<String>,
    pub(crate) encoding: Encoding,
}

impl GridText {
    /// A title is legible if it is in UTF-8 or in the `declared` encoding, and is kept in any case.
    pub fn of(contents: &Contents, declared: Encoding) -> Self {
        let bytes = contents.bytes();
        if let Some(text) = contents.text().filter(|_| !bytes.contains(&0)) {
            return Self {
                text: text.clone(),
                encoding: Encoding::default(),
            };
        }
        let read = |encoding: Encoding| Self {
            text: Arc::new(encoding.0.decode_without_bom_handling(bytes).0.into_owned()),
            encoding,
        };
        let marked = encoding_rs::Encoding::for_bom(bytes);
        let encoding = marked.map_or(declared, |(marked, _)| Encoding(marked));
        let decoded = read(encoding);
        let is_wide = encoding.is_utf16();
        if is_wide == bytes.contains(&0) && encoding.encode(&decoded.text).as_deref() == Some(bytes)
        {
            decoded
        } else {
            read(BYTES)
        }
    }

    /// The file with another text.
    pub fn encode(&self, text: &str) -> Result<Contents, GridError> {
        let bytes = self.encoding.encode(text).ok_or(GridError::Unencodable)?;
        Ok(bytes.into())
    }
}

/// The first cells of a CSV file whose cells are ASCII like a grid's, row by row.
pub fn read_cells(contents: &Contents, declared: Encoding) -> Vec<Vec<String>> {
    const MAX_CELLS: usize = 10_000;
    let text = GridText::of(contents, declared).text;
    let fields: Vec<CsvField> = Dialect::of(&text, super::cells::is_code)
        .fields(&text)
        .take(MAX_CELLS)
        .collect();
    fields
        .chunk_by(|field, _| !field.ends_row)
        .map(|row| {
            row.iter()
                .map(|field| field.text.trim().to_owned())
                .collect()
        })
        .collect()
}
