//! Merges an exported sheet three ways with a project that has moved on, cell by cell.

use std::collections::{HashMap, HashSet};
use std::fmt;

use playbench_core::text::Encoding;
use playbench_core::wording::{listed, quoted};
use playbench_core::{Address, counted};

use super::base::{BASE_COLUMN, Base, Digest, id_digest};
use super::cell::CellChange;
use super::cell_value::{CellValue, Row};
use super::columns::{Column, Table};
use super::header::Header;
use super::numbers::{DecimalMark, to_spreadsheets_digits};
use super::row_id;
use super::rows::{RawCell, SheetRow};

/// Whose value is kept where a file and the project have both changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefer {
    /// The one in the file that is imported.
    File,
    /// The project's.
    Project,
}

/// What a person may say about an import.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportOptions {
    /// The file's encoding, where it is not the project's.
    pub encoding: Option<Encoding>,
    /// How the conflicts at these addresses are decided.
    pub choices: HashMap<Address, Prefer>,
    /// How any other conflict is decided. With none, it stops the import.
    pub prefer: Option<Prefer>,
}

/// A value that has been changed in the sheet, and otherwise in the project.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportConflict {
    /// The value, or the record if the project has deleted that.
    pub address: Address,
    /// Its cell in the sheet, with its column.
    pub place: String,
    /// The text of that cell.
    pub in_file: String,
    /// The project's value as the text of a cell, unless the record is deleted.
    pub in_project: Option<String>,
}

impl fmt::Display for ImportConflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(in_project) = &self.in_project else {
            let in_file = quoted(&self.in_file);
            return write!(
                formatter,
                "{}: it was changed to {in_file} here, and the record was deleted in the project",
                self.place
            );
        };
        // Long texts may differ only past the part that a message quotes.
        let shared = (self.in_file.chars().zip(in_project.chars())).take_while(|(a, b)| a == b);
        let skipped = shared.count().saturating_sub(20);
        let [in_file, in_project] = [&self.in_file, in_project].map(|text| match skipped {
            0 => quoted(text),
            _ => quoted(&format!(
                "…{}",
                String::from_iter(text.chars().skip(skipped))
            )),
        });
        write!(
            formatter,
            "{}: it was changed to {in_file} here, and to {in_project} in the project",
            self.place
        )
    }
}

pub(super) struct SheetMerge<'a> {
    table: &'a Table,
    header: &'a Header<'a>,
    mark: DecimalMark,
    options: &'a ImportOptions,
    bases: HashMap<Digest, Base>,
    /// Those of the rows as they are now.
    ids: HashSet<Digest>,
    /// The values that only the project has changed, and the records that it has deleted.
    kept: Vec<String>,
    deleted: Vec<String>,
    pub(super) conflicts: Vec<ImportConflict>,
}

impl<'a> SheetMerge<'a> {
    /// There is none for a sheet that was not exported. Damaged bases are added to `errors`.
    pub(super) fn of(
        table: &'a Table,
        header: &'a Header<'a>,
        rows: &[SheetRow],
        mark: DecimalMark,
        options: &'a ImportOptions,
        errors: &mut Vec<String>,
    ) -> Option<Self> {
        let (column, mut bases, mut ids) = (header.base?, HashMap::new(), HashSet::new());
        for row in rows {
            let text = row.text(column).unwrap_or_default().trim();
            let base = Base::parse(text);
            let is_own = |id: &str| base.as_ref().is_some_and(|base| base.id == id_digest(id));
            let id = row_id::read(table, header, row, mark, is_own)
                .ok()
                .map(|id| id_digest(&id.text));
            ids.extend(id);
            match base {
                // A row that was copied to make a new record has the base of its original.
                Some(base) if Some(base.id) == id || !bases.contains_key(&base.id) => {
                    bases.insert(base.id, base);
                }
                None if !text.is_empty() && text != BASE_COLUMN && !row.starts_with_number_sign() => errors.push(format!(
                    "{}: the column `{BASE_COLUMN}` records what the row was when it was exported, \
                     and has been changed: undo that, or empty the cell",
                    row.cell_name(column)
                )),
                _ => {}
            }
        }
        Some(Self {
            table,
            header,
            mark,
            options,
            bases,
            ids,
            kept: Vec::new(),
            deleted: Vec::new(),
            conflicts: Vec::new(),
        })
    }

    pub(super) fn base(&self, id: &str) -> Option<&Base> {
        self.bases.get(&id_digest(id))
    }

    /// Whether the sheet was exported with a record of this id.
    pub(super) fn was_exported(&self, id: &str) -> bool {
        self.base(id).is_some()
    }

    /// Whether a row was exported under another id, which neither the sheet nor the project has now.
    pub(super) fn has_lost_its_id(&self, row: &SheetRow, project_ids: &HashSet<Digest>) -> bool {
        let own = self
            .header
            .base
            .and_then(|column| Base::parse(row.text(column).ok()?));
        own.is_some_and(|base| !self.ids.contains(&base.id) && !project_ids.contains(&base.id))
    }

    /// Whether a cell says something else than it did. One that was not exported was empty.
    fn is_edited(&self, row: &SheetRow, id: &str, index: usize, column: &Column) -> bool {
        let Ok(text) = row.text_for(index, self.table.form(column)) else {
            return true;
        };
        let Some(base) = self.base(id).filter(|base| base.has_column(&column.name)) else {
            return !text.is_empty();
        };
        // A workbook leaves out a grid that is too long for a cell.
        if base.had(&column.name, text) || column.shape.is_none() && text.trim().is_empty() {
            return false;
        }
        match self.table.read(
            column,
            &CellValue::default(),
            text,
            row.mark(index, self.mark),
        ) {
            Ok(CellChange::Changed(Some(value))) => !base.had_value(self.table, column, &value),
            _ => true,
        }
    }

    /// Like [`Self::is_edited`], for a column that the collection no longer has, so that its type is not known.
    pub(super) fn is_stray_edit(&self, row: &SheetRow, id: &str, index: usize, name: &str) -> bool {
        let (Ok(text), base) = (row.text(index), self.base(id)) else {
            return true;
        };
        let Some(base) = base.filter(|base| base.has_column(name)) else {
            return !text.trim().is_empty();
        };
        let number = text.replace(',', ".").parse().map(to_spreadsheets_digits);
        !(base.had(name, text)
            || base.had(name, &text.to_lowercase())
            || number.is_ok_and(|number| base.had(name, &number.to_string())))
    }

    /// Whether the sheet's side of a conflict is taken. One that nobody has decided is kept to be reported.
    fn file_wins(&mut self, conflict: ImportConflict) -> bool {
        let choice = self.options.choices.get(&conflict.address).copied();
        let choice = choice.or(self.options.prefer);
        if choice.is_none() {
            self.conflicts.push(conflict);
        }
        choice == Some(Prefer::File)
    }

    /// The row of the record at `address`, with the project's value in each cell that was not edited.
    pub(super) fn rebased(
        &mut self,
        row: &SheetRow,
        id: &str,
        address: &Address,
        record: &Row<'_>,
    ) -> SheetRow {
        let (table, mut cells) = (self.table, Vec::new());
        for &(index, column) in self.header.columns_of(row) {
            let (value, name) = (&record.cell(column), &column.name);
            let in_project = table.text(column, value);
            let is_changed = match self.base(id).filter(|base| base.has_column(name)) {
                Some(base) => !base.had_value(table, column, value),
                // Only a column that the export lacked is known to have been empty, or at its default.
                None => {
                    !self.was_exported(id)
                        || !in_project.is_empty() && column.default.as_ref() != Some(&value.json)
                }
            };
            let takes_cell = match (self.is_edited(row, id, index, column), is_changed) {
                (false, false) => false,
                (true, false) => true,
                (false, true) => {
                    if self.was_exported(id) {
                        self.kept.push(format!("{}.{name}", address.id()));
                    }
                    false
                }
                (true, true) => match row.read(table, index, column, value, self.mark) {
                    Ok(CellChange::Changed(_)) => self.file_wins(ImportConflict {
                        address: column.address(address),
                        place: format!("{} ({}.{name})", row.cell_name(index), address.id()),
                        in_file: row.text(index).unwrap_or_default().to_owned(),
                        in_project: Some(in_project.clone()),
                    }),
                    // Both have made the same change, or the cell has an error to report.
                    _ => true,
                },
            };
            if takes_cell {
                cells.extend(row.get(index).map(|cell| (index, cell.clone())));
            } else if !in_project.is_empty() {
                cells.push((index, RawCell::Text(in_project)));
            }
        }
        SheetRow { cells, ..*row }
    }

    /// Whether the row of a record that the project has deleted brings it back.
    pub(super) fn restores(&mut self, row: &SheetRow, address: &Address) -> bool {
        let (id, mut columns) = (address.id(), self.header.columns_of(row));
        let Some(&(index, column)) =
            columns.find(|(index, column)| self.is_edited(row, id, *index, column))
        else {
            self.deleted.push(id.to_owned());
            return false;
        };
        self.file_wins(ImportConflict {
            address: address.clone(),
            place: format!("{} ({id}.{})", row.cell_name(index), column.name),
            in_file: row.text(index).unwrap_or_default().to_owned(),
            in_project: None,
        })
    }

    /// Says what the sheet has that is older than the project.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (names, verb, noun) in [
            (&self.kept, "changed", "value"),
            (&self.deleted, "deleted", "record"),
        ] {
            if !names.is_empty() {
                notes.push(format!(
                    "the project has {verb} {} since the export, which the import leaves so: {}",
                    counted(names.len(), noun),
                    listed(names.iter().map(String::as_str).collect())
                ));
            }
        }
        if !self.deleted.is_empty() {
            notes.push(format!(
                "a row whose cell under `{BASE_COLUMN}` is empty is imported as a new record"
            ));
        }
        notes
    }
}
