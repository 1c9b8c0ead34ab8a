//! Finds a sheet's header under whatever title it has, and matches its names with a table's columns.

use std::collections::HashMap;

use playbench_core::delimited::Dialect;
use playbench_core::suggestion;
use playbench_core::wording::quoted;

use super::base::BASE_COLUMN;
use super::cell::{loose_form, only};
use super::columns::{Column, Table};
use super::languages::is_language;
use super::rows::{RawCell, SheetRow};

/// The header is among this many rows that are not empty.
pub(super) const FIRST_ROWS: usize = 30;
/// What a translation sheet calls its ids.
pub(super) const KEY_NAMES: [&str; 2] = ["keys", "key"];

pub(super) struct Header<'a> {
    /// Its position among the rows that are not empty.
    pub(super) position: usize,
    /// The sheet's columns of the id, in the order of its parts. There is at least one.
    pub(super) ids: Vec<(usize, &'a Column)>,
    /// Each other column of the sheet that is read, with what it is.
    pub(super) columns: Vec<(usize, &'a Column)>,
    /// The column that an export has added for merging.
    pub(super) base: Option<usize>,
    /// In an exported sheet, the columns that the collection may have had then.
    pub(super) unknown: Vec<UnknownColumn>,
}

/// A message for each error in a header.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub(super) struct InvalidHeader(pub(super) Vec<String>);

/// A column that the collection does not have.
pub(super) struct UnknownColumn {
    pub(super) index: usize,
    pub(super) name: String,
    pub(super) error: String,
}

/// What tells a reader of files where a sheet's header is.
pub(super) trait HeaderSearch {
    /// The name of the collection that the sheet is for.
    fn collection(&self) -> &str;

    /// What a sheet with a header has, for a message.
    fn sign(&self) -> String;

    /// How a CSV file is cut into cells.
    fn dialect(&self, text: &str) -> Dialect;

    /// The position of the header among the rows that are not empty.
    fn position(&self, rows: &[SheetRow]) -> Option<usize>;

    /// Of the sheets of a workbook, the one of the highest rank is read.
    fn rank(&self, rows: &[SheetRow]) -> Option<usize> {
        self.position(rows).map(|_| 0)
    }
}

impl HeaderSearch for Table {
    fn collection(&self) -> &str {
        &self.collection.name
    }

    fn sign(&self) -> String {
        format!("a column {}", self.id_names())
    }

    fn dialect(&self, text: &str) -> Dialect {
        let names = ColumnNames::of(self);
        Dialect::of(text, |cell| names.find(cell).is_some())
    }

    fn position(&self, rows: &[SheetRow]) -> Option<usize> {
        Some(Header::best_fit(self, rows)?.0)
    }
}

impl Table {
    /// Whether these cells are a header: several of them, and at least half, name a column.
    pub fn is_header(&self, cells: &[String]) -> bool {
        let names = ColumnNames::of(self);
        let named = Vec::from_iter(cells.iter().filter_map(|cell| names.find(cell)));
        named.len() > 1 && 2 * named.len() >= cells.len()
    }

    /// Whether a header's name is that of a computed field.
    pub(super) fn is_computed(&self, name: &str) -> bool {
        (self.computed.iter()).any(|column| loose_form(&column.name) == loose_form(name))
    }
}

/// The names of a table's columns, as a header may spell them.
struct ColumnNames<'a>(HashMap<String, Vec<&'a Column>>);

impl<'a> ColumnNames<'a> {
    fn of(table: &'a Table) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        for column in table.columns.iter() {
            names
                .entry(loose_form(&column.name))
                .or_default()
                .push(column);
        }
        // A translation sheet names only its languages, and calls its ids keys.
        let languages = Vec::from_iter(table.columns.iter().filter(|column| column.is_language));
        let text = |column: &'a Column| &column.path[..column.path.len() - 1];
        if let Some(first) = languages.first()
            && languages.iter().all(|column| text(column) == text(first))
        {
            let by_language = languages
                .iter()
                .map(|column| (column.path[column.path.len() - 1].as_str(), *column));
            let keys = only(table.id_columns())
                .into_iter()
                .flat_map(|id| KEY_NAMES.map(|name| (name, id)));
            for (name, column) in by_language.chain(keys) {
                names
                    .entry(loose_form(name))
                    .or_insert_with(|| vec![column]);
            }
        }
        Self(names)
    }

    fn find(&self, name: &str) -> Option<&'a Column> {
        let alike = self
            .0
            .get(&loose_form(name))
            .filter(|_| !is_left_out(name))?;
        alike
            .iter()
            .copied()
            .find(|column| column.name == name.trim())
            .or_else(|| only(alike.iter().copied()))
    }
}

/// A column whose name starts with `#` is for people alone.
pub(super) fn is_left_out(name: &str) -> bool {
    name.trim_start().starts_with('#')
}

impl<'a> Header<'a> {
    /// The position of the row that names the id and the most other columns, with how many it names.
    pub(super) fn best_fit(table: &Table, rows: &[SheetRow]) -> Option<(usize, usize)> {
        let names = ColumnNames::of(table);
        let fit = |row: &SheetRow| {
            let named: Vec<&Column> = row
                .cells
                .iter()
                .filter_map(|(_, cell)| names.find(cell.text().ok()?))
                .collect();
            table
                .id_columns()
                .all(|id| named.contains(&id))
                .then_some(named.len())
        };
        let fits = rows
            .iter()
            .take(FIRST_ROWS)
            .enumerate()
            .filter_map(|(position, row)| Some((position, fit(row)?)));
        fits.min_by_key(|&(position, fit)| (std::cmp::Reverse(fit), position))
    }

    /// The header among `rows`, or all that is wrong with it.
    pub(super) fn find(table: &'a Table, rows: &[SheetRow]) -> Result<Self, InvalidHeader> {
        let all = || table.columns.iter().map(|column| column.name.as_str());
        let names = ColumnNames::of(table);
        let Some((position, _)) = Self::best_fit(table, rows) else {
            let some: Vec<&str> = all().take(4).collect();
            let is_known =
                |cell: &RawCell| cell.text().is_ok_and(|name| names.find(name).is_some());
            let partial = rows.iter().take(FIRST_ROWS).find(|row| {
                2 * row.filled().filter(|(_, cell)| is_known(cell)).count()
                    >= row.filled().count().max(1)
            });
            let cause = match partial {
                Some(row) => format!("its header, row {}, lacks the id: it", row.index + 1),
                None => "it has no header: a row".to_owned(),
            };
            return Err(InvalidHeader(vec![format!(
                "{cause} must name the columns, {} among them, as in `{}`",
                table.id_names(),
                some.join(",")
            )]));
        };
        let row = &rows[position];
        let is_base = |cell: &RawCell| {
            cell.text()
                .is_ok_and(|name| name.trim().eq_ignore_ascii_case(BASE_COLUMN))
        };
        let mut header = Self {
            position,
            ids: Vec::new(),
            columns: Vec::new(),
            base: row
                .filled()
                .find(|(_, cell)| is_base(cell))
                .map(|(index, _)| index),
            unknown: Vec::new(),
        };
        let (mut seen, mut errors) = (HashMap::new(), Vec::new());
        for (index, cell) in row.filled() {
            let (name, place) = (cell.text().unwrap_or_default().trim(), row.cell_name(index));
            let error = match names.find(name) {
                Some(column) => {
                    match seen.insert(&column.name, index) {
                        Some(first) => errors.push(format!(
                            "{place}: the column `{}` is in {} too",
                            column.name,
                            row.cell_name(first)
                        )),
                        None if column.is_id() => {}
                        None => header.columns.push((index, column)),
                    }
                    continue;
                }
                None if is_left_out(name) || table.is_computed(name) => continue,
                None if let Some(language) = other_language(table, name) => format!(
                    "{place}: {} is not one of the project's languages: add it to `languages` in \
                     playbench.ron first",
                    quoted(language)
                ),
                None => format!(
                    "{place}: `{}` has no column {}: {} (to leave a column out, start its name \
                     with #)",
                    table.collection.name,
                    quoted(name),
                    suggestion(name, all())
                ),
            };
            match header.base {
                Some(_) => header.unknown.push(UnknownColumn {
                    index,
                    name: name.to_owned(),
                    error,
                }),
                None => errors.push(error),
            }
        }
        header.ids.extend(
            table
                .id_columns()
                .filter_map(|id| Some((*seen.get(&id.name)?, id))),
        );
        if errors.is_empty() {
            Ok(header)
        } else {
            Err(InvalidHeader(errors))
        }
    }

    /// The columns that a row reaches.
    pub(super) fn columns_of(&self, row: &SheetRow) -> std::slice::Iter<'_, (usize, &'a Column)> {
        self.columns[..self
            .columns
            .partition_point(|(index, _)| *index < row.width)]
            .iter()
    }

    pub(super) fn is_id(&self, index: usize) -> bool {
        self.ids.iter().any(|(own, _)| *own == index)
    }

    /// The sheet's column of the id's first part.
    pub(super) fn first_id(&self) -> usize {
        self.ids[0].0
    }

    /// The column at `index`, if it holds values.
    pub(super) fn column(&self, index: usize) -> Option<&'a Column> {
        let found = self.columns.binary_search_by_key(&index, |(own, _)| *own);
        Some(self.columns[found.ok()?].1)
    }

    /// Whether the column at `index` is meant for the import, and not for people or for merging.
    pub(super) fn reads(&self, index: usize) -> bool {
        self.is_id(index)
            || self.column(index).is_some()
            || self
                .unknown
                .binary_search_by_key(&index, |unknown| unknown.index)
                .is_ok()
    }
}

/// The language of a name such as `name.fr` or `fr`, where the table has that text in other languages.
fn other_language<'a>(table: &Table, name: &'a str) -> Option<&'a str> {
    let Some((text, language)) = name.trim().rsplit_once('.') else {
        let has_text = table.columns.iter().any(|column| column.is_language);
        let is_known = |column: &Column| {
            column.is_language && column.path.last().is_some_and(|own| own == name)
        };
        return (has_text && is_language(name) && !table.columns.iter().any(is_known))
            .then_some(name);
    };
    let is_of_text = |column: &Column| {
        column.is_language
            && column
                .name
                .rsplit_once('.')
                .is_some_and(|(own, _)| own == text)
    };
    (language.len() <= 5 && table.columns.iter().any(is_of_text)).then_some(language)
}
