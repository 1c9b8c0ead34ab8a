//! Tables as text: CSV files in any dialect, and the blocks that spreadsheets put on the clipboard.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::columns::Table;
use super::header::Header;
use super::rows::{Content, Row, Rows};
use crate::grid::{cells, declared_delimiter};
use crate::span::BYTE_ORDER_MARK;

/// Whether a spreadsheet would take `text` for a formula, once any `'` before it is gone.
fn is_like_formula(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace())
        .starts_with(['=', '+', '-', '@'])
}

/// Text with a `'` before it if it would be taken for a formula.
pub(super) fn guarded(text: &str) -> Cow<'_, str> {
    if is_like_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Text as it was before it was [`guarded`].
pub(super) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| is_like_formula(rest))
        .unwrap_or(text)
}

/// One row of cells. Each is its text, and whether that is a number.
fn line<'a>(cells: impl Iterator<Item = (Cow<'a, str>, bool)>, delimiter: u8) -> String {
    let written = |(text, is_number): (Cow<'a, str>, bool)| {
        let text = if is_number {
            text.as_ref().into()
        } else {
            guarded(&text)
        };
        // A spreadsheet may be set to cut at any of the usual delimiters.
        if text.contains([delimiter.into(), ';', '\t', '"', '\r', '\n']) || text.trim() != text {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.into_owned()
        }
    };
    cells
        .map(written)
        .collect::<Vec<_>>()
        .join(&char::from(delimiter).to_string())
}

/// A CSV file as Excel wants it: without the byte-order mark it would not know the text for UTF-8.
pub(super) fn write(table: &Table, records: &[Json], delimiter: u8) -> String {
    let header = line(
        table
            .columns
            .iter()
            .map(|column| (column.name.as_str().into(), false)),
        delimiter,
    );
    let row = |record: &Json| {
        let cell = |column| {
            (
                table
                    .text(column, super::Column::value(column, record))
                    .into(),
                column.value(record).is_number(),
            )
        };
        line(table.columns.iter().map(cell), delimiter)
    };
    std::iter::once(header)
        .chain(records.iter().map(row))
        .fold(BYTE_ORDER_MARK.to_owned(), |text, line| {
            text + &line + "\r\n"
        })
}

/// Cells as a spreadsheet takes them from the clipboard.
pub fn text_from_block(rows: &[Vec<String>]) -> String {
    let row = |row: &Vec<String>| {
        line(
            row.iter()
                .map(|text| (text.as_str().into(), text.parse::<f64>().is_ok())),
            b'\t',
        )
    };
    rows.iter().map(row).collect::<Vec<_>>().join("\n")
}

/// The cells that a spreadsheet has put on the clipboard. There is always at least one.
pub fn block_from_text(text: &str) -> Vec<Vec<String>> {
    let mut block = vec![Vec::new()];
    for cell in cells(text, b'\t', 0) {
        // Text that only starts with a quote is not quoted on the clipboard.
        let raw = &text[cell.span.range()];
        block.resize_with(cell.place[1] + 1, Vec::new);
        block[cell.place[1]].push(unguarded(&unquoted(raw).unwrap_or(raw.into())).to_owned());
    }
    if block[0].is_empty() {
        block[0].push(String::new());
    }
    block
}

/// What a cell says, unless its quotes do not pair up.
fn unquoted(cell: &str) -> Option<Cow<'_, str>> {
    let cell = cell.trim();
    let Some(rest) = cell.strip_prefix('"') else {
        // This is how some programs keep `007` from becoming a number.
        return Some(
            cell.strip_prefix("=\"")
                .and_then(|rest| rest.strip_suffix('"'))
                .unwrap_or(cell)
                .into(),
        );
    };
    let inside = rest
        .strip_suffix('"')
        .filter(|inside| !inside.replace("\"\"", "").contains('"'))?;
    Some(inside.replace("\"\"", "\"").into())
}

fn rows(text: &str, delimiter: u8, start: usize) -> impl Iterator<Item = Row> {
    let mut cells = cells(text, delimiter, start);
    let next_row = move || {
        let mut row = Row {
            index: 0,
            cells: Vec::new(),
            width: 0,
        };
        loop {
            let cell = cells.next()?;
            (row.index, row.width) = (cell.place[1], cell.place[0] + 1);
            let content = match unquoted(&text[cell.span.range()]) {
                Some(text) if text.is_empty() => None,
                Some(text) => Some(Content::Text(unguarded(&text).to_owned())),
                None => Some(Content::Fault(
                    "its quotes do not pair up: a quote inside a quoted cell is written twice"
                        .to_owned(),
                )),
            };
            row.cells
                .extend(content.map(|content| (cell.place[0], content)));
            if cell.ends_row {
                return Some(row);
            }
        }
    };
    std::iter::from_fn(next_row).filter(|row| !row.cells.is_empty())
}

/// Reads a CSV file with the delimiter that gives it the best header for `table`.
pub(super) fn read(table: &Table, text: &str, usual: u8) -> Rows {
    // DOS marked the end of a file, and some programs still do.
    let text = text.trim_end_matches('\u{1a}');
    let (declared, start) = declared_delimiter(text);
    let fit =
        |delimiter: &u8| Header::best_fit(table, rows(text, *delimiter, start)).map(|(_, fit)| fit);
    let delimiter = declared
        .or_else(|| [b'|', b'\t', b';', b',', usual].into_iter().max_by_key(fit))
        .unwrap_or(usual);
    Rows {
        rows: rows(text, delimiter, start).collect(),
        usual_mark: if delimiter == b';' { ',' } else { '.' },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_comes_back_from_the_clipboard_as_it_was() {
        let block = [["=1+1", "-3", "say \"hi\""], ["", "two\nlines", "'-x"]]
            .map(|row| row.map(String::from).to_vec());
        let text = text_from_block(&block);
        assert!(text.starts_with("'=1+1\t-3\t"));
        assert_eq!(block_from_text(&text), block);
        assert_eq!(block_from_text("1\r\n\r\n3\r\n"), [["1"], [""], ["3"]]);
        assert_eq!(block_from_text(""), [[""]]);
    }
}
