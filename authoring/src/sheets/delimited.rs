//! Tables as text: CSV files in any dialect, and the blocks that spreadsheets put on the clipboard.

use std::borrow::Cow;

use playbench_core::delimited::{DELIMITERS, Dialect, Quotes, write_row};
use playbench_core::text::BYTE_ORDER_MARK;

use super::base::{BASE_COLUMN, Base};
use super::cell_value::Row;
use super::columns::Table;
use super::header::{FIRST_ROWS, HeaderSearch};
use super::rows::{RawCell, SheetRow, SheetRows};

pub(super) const UNPAIRED_QUOTES: &str =
    "its quotes do not pair up: a quote inside a quoted cell is written twice";

/// Whether a spreadsheet would take `text` for a formula, once any `'` before it is gone.
fn is_like_formula(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace())
        .starts_with(['=', '+', '-', '@'])
}

/// Text with a `'` before it if it would be taken for a formula.
pub(super) fn escape_formula(text: &str) -> Cow<'_, str> {
    if is_like_formula(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Text as it was before it was [`escape_formula`].
pub(super) fn unescape_formula(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| is_like_formula(rest))
        .unwrap_or(text)
}

/// A CSV file as Excel wants it: without the byte-order mark it would not know the text for UTF-8.
pub(super) fn write(table: &Table, records: &[Row<'_>], delimiter: u8) -> String {
    let line = |cells: Vec<String>| {
        // A spreadsheet may be set to cut at any of the usual delimiters, or to trim what is not quoted.
        let is_fragile = |text: &String| {
            text.trim() != text
                || text
                    .bytes()
                    .any(|byte| byte != delimiter && DELIMITERS.contains(&byte))
        };
        write_row(&cells, delimiter, cells.iter().any(is_fragile))
    };
    let names = table
        .all_columns()
        .map(|column| escape_formula(&column.name).into());
    let mut text =
        BYTE_ORDER_MARK.to_owned() + &line(names.chain([BASE_COLUMN.to_owned()]).collect());
    for record in records {
        let cells = table.all_columns().map(|column| {
            let value = &record.cell(column);
            let text = table.text(column, value);
            if value.is_number() {
                text
            } else {
                escape_formula(&text).into()
            }
        });
        text += &line(cells.chain([Base::cell(table, record)]).collect());
    }
    text
}

/// Cells as a spreadsheet takes them from the clipboard.
pub fn text_from_block(rows: &[Vec<String>]) -> String {
    let cell = |text: &String| match text.parse::<f64>() {
        Ok(_) => text.clone(),
        Err(_) => escape_formula(text).into(),
    };
    let line = |row: &Vec<String>| match &row[..] {
        [only] if only.is_empty() => String::new(),
        _ => write_row(&Vec::from_iter(row.iter().map(cell)), b'\t', false)
            .trim_end_matches("\r\n")
            .to_owned(),
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The cells that a spreadsheet has put on the clipboard. There is always at least one.
pub fn block_from_text(text: &str) -> Vec<Vec<String>> {
    let mut block = vec![Vec::new()];
    for field in Dialect::new(b'\t').fields(text) {
        block.resize_with(field.place[1] + 1, Vec::new);
        block[field.place[1]].push(unescape_cell(&field.text, field.quotes).to_owned());
    }
    if block[0].is_empty() {
        block[0].push(String::new());
    }
    block
}

/// The text of a cell without what was put around it to keep it text.
fn unescape_cell(text: &str, quotes: Quotes) -> &str {
    // This is how some programs keep `007` from becoming a number.
    let literal = text
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    literal
        .filter(|_| quotes == Quotes::None)
        .unwrap_or_else(|| unescape_formula(text))
}

/// The rows that are not empty. `trim` takes the padding off a cell that is not in quotes.
pub(super) fn rows(
    text: &str,
    dialect: Dialect,
    trim: fn(&str) -> &str,
) -> impl Iterator<Item = SheetRow> {
    let mut fields = dialect.fields(text);
    let next_row = move || {
        let mut cells = Vec::new();
        loop {
            let field = fields.next()?;
            let text = match field.quotes {
                Quotes::Paired => &field.text,
                _ => trim(&field.text),
            };
            let content = match field.quotes {
                Quotes::Unpaired => RawCell::Invalid(UNPAIRED_QUOTES.to_owned()),
                quotes => RawCell::Text(unescape_cell(text, quotes).to_owned()),
            };
            if content.text() != Ok("") {
                cells.push((field.place[0], content));
            }
            if field.ends_row {
                let [last, index] = field.place;
                return Some(SheetRow {
                    index,
                    cells,
                    width: last + 1,
                });
            }
        }
    };
    std::iter::from_fn(next_row).filter(|row| !row.cells.is_empty())
}

/// Reads a CSV file. Spaces around text are part of it, unless the header is padded with them too.
pub(super) fn read(search: &impl HeaderSearch, text: &str) -> SheetRows {
    // DOS marked the end of a file, and some programs still do.
    let text = text.trim_end_matches('\u{1a}');
    let dialect = search.dialect(text);
    let first = Vec::from_iter(rows(text, dialect, |text| text).take(FIRST_ROWS));
    let header = search.position(&first).map(|position| &first[position]);
    let names = header
        .iter()
        .flat_map(|row| &row.cells)
        .filter_map(|(_, cell)| cell.text().ok());
    let names: Vec<&str> = names.collect();
    let trim: fn(&str) -> &str = match &names[..] {
        [] | [_] => |text| text,
        [_, rest @ ..] if !rest.iter().all(|name| name.starts_with(' ')) => |text| text,
        _ if names.iter().any(|name| name.ends_with(' ')) => |text| text.trim_matches(' '),
        _ => |text| text.trim_start_matches(' '),
    };
    SheetRows {
        rows: rows(text, dialect, trim).collect(),
        default_mark: if dialect.delimiter == b';' { ',' } else { '.' },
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
