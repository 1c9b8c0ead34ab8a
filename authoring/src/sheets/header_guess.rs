//! Finds the header of a sheet whose columns are not known.

use playbench_core::delimited::{DELIMITERS, Dialect};

use super::cell::loose_form;
use super::delimited::rows;
use super::header::{FIRST_ROWS, HeaderSearch};
use super::rows::SheetRow;

pub(super) struct HeaderGuess<'a> {
    pub(super) collection: &'a str,
    /// The columns that are said to hold the id, if any are.
    pub(super) ids: &'a [String],
}

fn has_name(row: &SheetRow, name: &str) -> bool {
    let mut cells = row.filled().filter_map(|(_, cell)| cell.text().ok());
    cells.any(|text| loose_form(text) == loose_form(name))
}

impl HeaderSearch for HeaderGuess<'_> {
    fn collection(&self) -> &str {
        self.collection
    }

    fn sign(&self) -> String {
        "a header".to_owned()
    }

    /// That whose header has no other delimiter left in it, and covers the most rows.
    fn dialect(&self, text: &str) -> Dialect {
        let header = |delimiter: u8| {
            let sample = rows(text, Dialect::new(delimiter), |text| text).take(FIRST_ROWS);
            let sample = Vec::from_iter(sample);
            let body = &sample[self.position(&sample)?..];
            let names = body[0].filled().filter_map(|(_, cell)| cell.text().ok());
            let names = Vec::from_iter(names.map(str::to_owned));
            let mut bytes = names.iter().flat_map(|name| name.bytes());
            let is_clean = !bytes.any(|byte| byte != delimiter && DELIMITERS.contains(&byte));
            let covered = body
                .iter()
                .filter(|row| (2..=body[0].width).contains(&row.width));
            Some((
                (names.len() > 1, is_clean, covered.count(), names.len()),
                names,
            ))
        };
        let best = DELIMITERS.into_iter().filter_map(header).max();
        let (_, names) = best.unwrap_or_default();
        Dialect::of(text, |cell| names.iter().any(|name| name == cell))
    }

    /// The first row that names the id's columns, or else that is too wide for a title.
    fn position(&self, rows: &[SheetRow]) -> Option<usize> {
        let rows = &rows[..rows.len().min(FIRST_ROWS)];
        let width = |row: &SheetRow| row.filled().count();
        let widest = rows.iter().map(width).max()?;
        let is_wide = |row: &SheetRow| {
            2 * width(row) > widest && (width(row) == widest || !row.starts_with_number_sign())
        };
        let mut wide = rows.iter().enumerate().filter(|(_, row)| is_wide(row));
        let names_ids = |row: &SheetRow| self.ids.iter().all(|name| has_name(row, name));
        let named = wide.clone().find(|(_, row)| names_ids(row));
        if !self.ids.is_empty()
            && let Some((position, _)) = named
        {
            return Some(position);
        }
        let (position, first) = wide.next()?;
        match wide.next() {
            Some((next, row)) if width(row) > width(first) && has_name(row, "id") => Some(next),
            _ => Some(position),
        }
    }

    /// A sheet of one column may be only a note about the others.
    fn rank(&self, rows: &[SheetRow]) -> Option<usize> {
        Some(rows[self.position(rows)?].filled().count().min(2))
    }
}
