//! Reads the rows under a header as records.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use playbench_core::project::{ID_SEPARATOR, Record};
use playbench_core::schema::{Form, Role, parse_color};
use playbench_core::wording::{listed, quoted};
use playbench_core::{Address, Project, Step, counted, id};

use super::base::{BASE_COLUMN, Digest, id_digest};
use super::cell::loose_form;
use super::cell_value::Row;
use super::columns::Table;
use super::delimited::UNPAIRED_QUOTES;
use super::error::CellError;
use super::fields::ChangedFields;
use super::header::Header;
use super::merge::{ImportOptions, SheetMerge};
use super::numbers::DecimalMark;
use super::parsed::{IncomingRecord, ParsedRecords, renamed_from};
use super::row_id::{self, RowId};
use super::rows::{RawCell, SheetRow, SheetRows};
use super::{autoconversion, fields};

/// The records of a sheet, and the errors of its cells.
pub(super) fn read<'a>(
    project: &'a Project,
    table: &'a Table,
    header: &'a Header<'a>,
    sheet: &'a SheetRows,
    options: &'a ImportOptions,
) -> ParsedRecords<'a> {
    let (above, body) = (
        &sheet.rows[..header.position],
        &sheet.rows[header.position + 1..],
    );
    let mut errors = Vec::new();
    let mark = decimal_mark(table, header, body, sheet.default_mark);
    let mut reader = RowReader {
        project,
        table,
        header,
        names: &sheet.rows[header.position],
        mark,
        merge: SheetMerge::of(table, header, body, mark, options, &mut errors),
        edited_unknown: BTreeSet::new(),
        note_rows: Vec::new(),
        project_ids: project
            .records(&table.collection.name)
            .map(|record| id_digest(record.id()))
            .collect(),
        refilled: 0,
        parsed: ParsedRecords {
            errors,
            ..ParsedRecords::default()
        },
    };
    for row in above {
        let is_record = reader
            .id(row)
            .is_ok_and(|id| reader.record(&id.text).is_some());
        if reader.is_note(row) != Ok(true) && (reader.is_header(row) || is_record) {
            reader.parsed.errors.push(format!(
                "row {}: it is above the header, which is row {}: a sheet has one header, over \
                 all its records",
                row.index + 1,
                reader.names.index + 1
            ));
        }
    }
    for (position, row) in (1..).zip(body) {
        if let Err(error) = reader.row(row, position == body.len()) {
            reader.parsed.errors.push(error.to_string());
        }
    }
    reader.finish()
}

/// The mark that the numbers which are written as text show.
fn decimal_mark(
    table: &Table,
    header: &Header<'_>,
    body: &[SheetRow],
    default: char,
) -> DecimalMark {
    let numeric: Vec<usize> = (header.columns.iter())
        .filter(|(_, column)| table.is_numeric(column))
        .map(|(index, _)| *index)
        .collect();
    let typed_numbers = body
        .iter()
        .flat_map(|row| numeric.iter().filter_map(|index| row.get(*index)))
        .filter_map(|cell| match cell {
            RawCell::Text(text) => Some(text.as_str()),
            _ => None,
        });
    DecimalMark::shown_by(typed_numbers, default)
}

/// Why a whole row is not read.
#[derive(Debug, PartialEq, thiserror::Error)]
enum RowError {
    #[error(
        "{cell}: {} may make the row a note, or be the value of `{column}`: put {ids} first",
        quoted(text)
    )]
    AmbiguousNote {
        cell: String,
        text: String,
        column: String,
        ids: String,
    },
    #[error("{cell}: {UNPAIRED_QUOTES}")]
    UnpairedQuotes { cell: String },
    #[error("{cell}: {} is under no header: {help}", quoted(text))]
    NoHeader {
        cell: String,
        text: String,
        help: &'static str,
    },
    #[error("{cell}: {reason}")]
    InvalidId { cell: String, reason: String },
    #[error("row {row}: {reason}")]
    NotARecord { row: usize, reason: &'static str },
}

struct RowReader<'a> {
    project: &'a Project,
    table: &'a Table,
    header: &'a Header<'a>,
    /// The header's own row.
    names: &'a SheetRow,
    mark: DecimalMark,
    merge: Option<SheetMerge<'a>>,
    /// The positions of those of the header's unknown columns that hold an edit.
    edited_unknown: BTreeSet<usize>,
    note_rows: Vec<String>,
    project_ids: HashSet<Digest>,
    /// How many exported rows go into a collection that has no records.
    refilled: usize,
    parsed: ParsedRecords<'a>,
}

impl<'a> RowReader<'a> {
    fn was_exported(&self, id: &str) -> bool {
        self.merge
            .as_ref()
            .is_some_and(|merge| merge.was_exported(id))
    }

    fn is_known(&self, id: &str) -> bool {
        self.record(id).is_some() || self.was_exported(id)
    }

    fn id(&self, row: &SheetRow) -> Result<RowId, (usize, CellError)> {
        row_id::read(self.table, self.header, row, self.mark, |id| {
            self.is_known(id)
        })
    }

    /// The record that a row of this id is about. One that was exported is followed through a rename.
    fn record(&self, id: &str) -> Option<Record<'a>> {
        let collection = &self.table.collection.name;
        // macOS may hand back an id with its accents taken apart.
        let alike = || {
            let record = self.project.record_ignoring_case(collection, id)?;
            (id::composed(record.id()) == id::composed(id)).then_some(record)
        };
        let renamed =
            || renamed_from(self.project, collection, id).filter(|_| self.was_exported(id));
        let exact = self.project.record(&Address::new(collection, id));
        exact.or_else(alike).or_else(renamed)
    }

    fn is_header(&self, row: &SheetRow) -> bool {
        Header::best_fit(self.table, std::slice::from_ref(row)).is_some_and(|(_, fit)| fit > 1)
    }

    /// Whether a row starts with a `#` that is not the start of a value. It is an error if it may be either.
    fn is_note(&self, row: &SheetRow) -> Result<bool, RowError> {
        let Some((index, Ok(text))) = row
            .filled()
            .next()
            .map(|(index, cell)| (index, cell.text()))
        else {
            return Ok(false);
        };
        if !row.starts_with_number_sign() || autoconversion::is_formula_error(text.trim()) {
            return Ok(false);
        }
        let id = &self.id(row).map(|id| id.text).unwrap_or_default();
        if self.header.is_id(index) {
            return Ok(id.is_empty() || !self.is_known(id));
        }
        let Some(column) = self.header.column(index) else {
            return Ok(true);
        };
        let is_color = matches!(
            self.table.form(column),
            Form::String {
                role: Role::Color,
                ..
            }
        );
        let is_own =
            |record: Record<'_>| self.table.text(column, &Row::from(record).cell(column)) == text;
        if index > self.header.first_id()
            || is_color && parse_color(text.trim()).is_some()
            || self.record(id).is_some_and(is_own)
        {
            Ok(false)
        } else if id.is_empty() {
            Ok(true)
        } else {
            Err(RowError::AmbiguousNote {
                cell: row.cell_name(index),
                text: text.to_owned(),
                column: column.name.clone(),
                ids: format!("the column {}", self.table.id_names()),
            })
        }
    }

    /// Whether a row holds no values, as one that has nothing but cells for people.
    fn is_ignored(&self, row: &SheetRow) -> bool {
        let is_left_out = |index| !self.header.reads(index) && self.names.get(index).is_some();
        row.is_fence()
            || row.repeats(self.names)
            || row.filled().all(|(index, _)| is_left_out(index))
    }

    fn refuse_cell_under_no_header(&self, row: &SheetRow) -> Result<(), RowError> {
        let Some((index, cell)) = row
            .filled()
            .find(|(index, _)| self.names.get(*index).is_none())
        else {
            return Ok(());
        };
        // A cell whose quotes do not pair up is cut at the delimiters in it.
        if let Some((cause, _)) = row
            .filled()
            .find(|(_, cell)| cell.text() == Err(UNPAIRED_QUOTES))
        {
            return Err(RowError::UnpairedQuotes {
                cell: row.cell_name(cause),
            });
        }
        let cause = if index >= self.names.width {
            "if a cell to its left has the delimiter in it, as `1,5` may, put that cell in quotes"
        } else {
            "name the column, or start its name with # to leave it out"
        };
        Err(RowError::NoHeader {
            cell: row.cell_name(index),
            text: cell.text().unwrap_or("it").to_owned(),
            help: cause,
        })
    }

    fn row(&mut self, row: &'a SheetRow, is_last: bool) -> Result<(), RowError> {
        if self.is_ignored(row) {
            return Ok(());
        }
        if self.is_note(row)? {
            self.note_rows
                .push(row.cell_name(row.cells[0].0).replace("cell ", ""));
            return Ok(());
        }
        self.refuse_cell_under_no_header(row)?;
        let (header, collection) = (self.header, &self.table.collection.name);
        let at_id = |index, reason| RowError::InvalidId {
            cell: row.cell_name(index),
            reason,
        };
        let (id, (first, column)) = (self.id(row), header.ids[0]);
        let odd = match &*loose_form(row.text(first).unwrap_or_default()) {
            _ if id.as_ref().is_ok_and(|id| self.is_known(&id.text)) => None,
            name if name == loose_form(&column.name) && self.is_header(row) => {
                Some("it is another header, and a sheet has only one")
            }
            "total" | "totals" | "grandtotal" | "sum" | "average" | "합계" if is_last => Some(
                "it looks like a total: delete the row, or first make a record of this id in the \
                 editor",
            ),
            _ => None,
        };
        if let Some(reason) = odd {
            return Err(RowError::NotARecord {
                row: row.index + 1,
                reason,
            });
        }
        let RowId { text, values } =
            id.map_err(|(index, reason)| at_id(index, reason.to_string()))?;
        let (id, known) = (text.as_str(), self.record(&text));
        let address = known.map_or_else(|| Address::new(collection, id), Record::address);
        let (old, mut cells, mut base) = (known.map(Row::from), Cow::Borrowed(row), None);
        if let Some(merge) = &mut self.merge {
            // The row may have been given the record's new id by hand.
            let former = known
                .into_iter()
                .flat_map(Record::former_ids)
                .find(|former| merge.was_exported(former));
            let id = former
                .as_deref()
                .filter(|_| !merge.was_exported(id))
                .unwrap_or(id);
            if known.is_none()
                && id
                    .splitn(header.ids.len(), ID_SEPARATOR)
                    .zip(&header.ids)
                    .any(|(part, (_, column))| {
                        !self.table.is_numeric(column) && autoconversion::is_number_or_date(part)
                    })
                && merge.has_lost_its_id(row, &self.project_ids)
            {
                return Err(at_id(
                    first,
                    format!(
                        "the row was exported with another id, of a record that is deleted, and a \
                     spreadsheet may have turned that into {}: delete the row, or empty its cell \
                     under `{BASE_COLUMN}`",
                        quoted(id)
                    ),
                ));
            }
            for (position, unknown) in header.unknown.iter().enumerate() {
                if unknown.index < row.width
                    && merge.is_stray_edit(row, id, unknown.index, &unknown.name)
                {
                    self.edited_unknown.insert(position);
                }
            }
            match &old {
                Some(old) => cells = Cow::Owned(merge.rebased(row, id, &address, old)),
                None if !merge.was_exported(id) => {}
                None if self.project_ids.is_empty() => self.refilled += 1,
                None if merge.restores(row, &address) => {}
                None => return Ok(()),
            }
            base = merge.base(id);
        }
        let (id, errors) = (address.id(), &mut self.parsed.errors);
        let ChangedFields { fields, typed } = fields::changed(
            self.table,
            header,
            &cells,
            self.mark,
            (id, old, base),
            errors,
        );
        self.parsed.records.push(IncomingRecord {
            id: id.to_owned(),
            id_values: values,
            fields,
            typed,
            place: Box::new(move |steps| place(header, row, steps)),
        });
        Ok(())
    }

    fn finish(self) -> ParsedRecords<'a> {
        let mut parsed = self.parsed;
        let unknown = self
            .edited_unknown
            .iter()
            .map(|&position| &self.header.unknown[position]);
        parsed
            .errors
            .splice(..0, unknown.map(|unknown| unknown.error.clone()));
        if !self.note_rows.is_empty() {
            parsed.notes.push(format!(
                "a row that starts with # is a note, and is left out: {}",
                listed(self.note_rows.iter().map(String::as_str).collect())
            ));
        }
        if self.refilled > 0 {
            parsed.notes.push(format!(
                "the collection has no records, so it takes the {} of the export as new",
                counted(self.refilled, "row")
            ));
        }
        if let Some(merge) = self.merge {
            parsed.notes.extend(merge.notes());
            parsed.conflicts = merge.conflicts;
        }
        parsed
    }
}

fn place(header: &Header<'_>, row: &SheetRow, steps: Option<&[Step]>) -> String {
    let column = match steps {
        Some(steps) => {
            let mut columns = header.columns.iter().chain(&header.ids);
            columns
                .find(|(_, column)| column.overlaps(steps))
                .map(|(index, _)| *index)
        }
        None => Some(header.first_id()),
    };
    column.map_or_else(
        || format!("row {}", row.index + 1),
        |column| row.cell_name(column),
    )
}
