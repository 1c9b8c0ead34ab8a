//! Reads the rows under a header as records.

use serde_json::{Map, Value as Json};

use super::cell::{Reading, loosely};
use super::columns::{Column, Table};
use super::header::Header;
use super::import::Incoming;
use super::numbers::DecimalMark;
use super::rows::{Content, Row, Rows};
use crate::address::{Address, Step};
use crate::id;
use crate::project::Project;
use crate::wording::quoted;

/// The records of a sheet, and the faults of its cells.
pub(super) fn read<'a>(
    project: &Project,
    table: &Table,
    header: &'a Header<'a>,
    sheet: &'a Rows,
) -> (Vec<Incoming<'a>>, Vec<String>) {
    let (names, body) = (
        &sheet.rows[header.position],
        &sheet.rows[header.position + 1..],
    );
    let numeric: Vec<usize> = header
        .columns
        .iter()
        .filter(|(_, column)| table.is_numeric(column))
        .map(|(index, _)| *index)
        .collect();
    let typed_numbers = body
        .iter()
        .flat_map(|row| numeric.iter().filter_map(|index| row.get(*index)))
        .filter_map(|cell| match cell {
            Content::Text(text) => Some(text.as_str()),
            _ => None,
        });
    let mut reader = Reader {
        table,
        header,
        mark: DecimalMark::shown_by(typed_numbers, sheet.usual_mark),
        faults: Vec::new(),
    };
    let is_header =
        |row: &Row| Header::best_fit(table, std::iter::once(row)).is_some_and(|(_, fit)| fit > 1);
    for row in &sheet.rows[..header.position] {
        let id = row.text(header.ids).unwrap_or_default().trim();
        if is_header(row)
            || project
                .record(&Address::new(&table.collection.name, id))
                .is_some()
        {
            reader.faults.push(format!(
                "row {}: it is above the header, which is row {}: a sheet has one header, over \
                 all its records",
                row.index + 1,
                names.index + 1
            ));
        }
    }
    let mut records = Vec::new();
    for row in body {
        let said = |row: &'a Row| {
            row.cells
                .iter()
                .map(|(index, cell)| (*index, cell.text().map(loosely)))
        };
        let is_read = |index: usize| {
            index == header.ids || header.columns.iter().any(|(own, _)| *own == index)
        };
        // A long sheet may repeat its header, and a row may have nothing but a note.
        if said(row).eq(said(names))
            || row.cells.iter().all(|(index, cell)| {
                cell.text().is_ok_and(|text| text.trim().is_empty())
                    || !is_read(*index) && names.get(*index).is_some()
            })
        {
            continue;
        }
        if let Some((index, cell)) = row
            .cells
            .iter()
            .find(|(index, _)| names.get(*index).is_none())
        {
            let cause = if *index >= names.width {
                "if a cell to its left has the delimiter in it, as `1,5` may, put that cell in \
                 quotes"
            } else {
                "name the column, or start its name with # to leave it out"
            };
            reader.faults.push(format!(
                "{}: {} is under no header: {cause}",
                row.cell_name(*index),
                quoted(cell.text().unwrap_or("it"))
            ));
            continue;
        }
        let id = match row.text(header.ids).map(str::trim) {
            Ok("") => Err("the row has no id"),
            other => other,
        };
        let id = match id {
            Ok(id) => id,
            Err(reason) => {
                reader
                    .faults
                    .push(format!("{}: {reason}", row.cell_name(header.ids)));
                continue;
            }
        };
        // macOS may hand back an id with its accents taken apart.
        let known = project
            .record(&Address::new(&table.collection.name, id))
            .or_else(|| {
                project
                    .record_alike(&table.collection.name, id)
                    .filter(|record| id::composed(record.id()) == id::composed(id))
            });
        let is_last = body.last().is_some_and(|last| last.index == row.index);
        let odd = match &*loosely(id) {
            "id" if is_header(row) => Some("it is another header, and a sheet has only one"),
            "total" | "totals" | "grandtotal" | "sum" | "average" | "합계" if is_last => Some(
                "it looks like a total: delete the row, or first make a record of this id in the \
                 editor",
            ),
            _ => None,
        };
        if let Some(reason) = odd.filter(|_| known.is_none()) {
            reader
                .faults
                .push(format!("row {}: {reason}", row.index + 1));
            continue;
        }
        let id = known.map_or(id, |record| record.id());
        records.push(Incoming {
            id: id.to_owned(),
            fields: reader.fields(row, id, known.map(|record| record.json())),
            place: Box::new(move |steps| place(header, row, steps)),
        });
    }
    (records, reader.faults)
}

fn place(header: &Header<'_>, row: &Row, steps: &[Step]) -> String {
    let column = header
        .columns
        .iter()
        .find(|(_, column)| column.meets(steps))
        .map(|(index, _)| *index);
    let column = column.or((steps == [Step::Name("id".to_owned())]).then_some(header.ids));
    column.map_or_else(
        || format!("row {}", row.index + 1),
        |column| row.cell_name(column),
    )
}

struct Reader<'a> {
    table: &'a Table,
    header: &'a Header<'a>,
    mark: DecimalMark,
    faults: Vec<String>,
}

impl Reader<'_> {
    /// The fields that a row changes. A record that is new has no `old` value.
    fn fields(&mut self, row: &Row, id: &str, old: Option<Json>) -> Vec<(String, Option<Json>)> {
        let schema = &self.table.collection.schema;
        let is_new = old.is_none();
        let old = old.unwrap_or_else(|| schema.read_fields(schema.fields(), None).into());
        let (mut new, mut changed) = (old.clone(), Vec::<&String>::new());
        for &(index, column) in self
            .header
            .columns
            .iter()
            .filter(|(index, _)| *index < row.width)
        {
            let whole = column
                .optional_whole
                .map(|whole| &column.path[..whole.depth]);
            let had_whole = whole
                .is_some_and(|path| !path.iter().fold(&old, |json, name| &json[name]).is_null());
            let (path, reading) = match whole {
                Some(path) if self.is_blank(row, path, had_whole) => (
                    path,
                    Ok(
                        if self
                            .parts(path)
                            .all(|part| self.table.text(part, part.value(&old)).trim().is_empty())
                        {
                            Reading::Same
                        } else {
                            Reading::Changed(
                                column
                                    .optional_whole
                                    .filter(|whole| whole.is_nullable)
                                    .map(|_| Json::Null),
                            )
                        },
                    ),
                ),
                _ => (
                    &column.path[..],
                    self.cell(
                        row,
                        index,
                        column,
                        &old,
                        is_new || whole.is_some() && !had_whole,
                    ),
                ),
            };
            match reading {
                Ok(Reading::Same) => {}
                Ok(Reading::Changed(value)) => {
                    put(&mut new, path, value);
                    changed.push(&path[0]);
                }
                Err(reason) => self.faults.push(format!(
                    "{} ({id}.{}): {reason}",
                    row.cell_name(index),
                    column.name
                )),
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed
            .into_iter()
            .map(|name| (name.clone(), new.get(name).cloned()))
            .collect()
    }

    fn parts(&self, whole: &[String]) -> impl Iterator<Item = &Column> {
        self.table
            .columns
            .iter()
            .filter(move |column| column.path.starts_with(whole))
    }

    /// Whether the row leaves the whole at `path` empty. To take one away, it must have all of its columns.
    fn is_blank(&self, row: &Row, path: &[String], needs_all: bool) -> bool {
        self.parts(path).all(|part| {
            let given = self
                .header
                .columns
                .iter()
                .find(|(index, column)| column.name == part.name && *index < row.width);
            given.map_or(!needs_all, |(index, _)| row.get(*index).is_none())
        })
    }

    /// In a value that `is_new`, an empty cell leaves a default as it is.
    fn cell(
        &self,
        row: &Row,
        index: usize,
        column: &Column,
        old: &Json,
        is_new: bool,
    ) -> Result<Reading, String> {
        let text = row.text(index)?;
        let mark = if matches!(row.get(index), Some(Content::Text(_))) {
            self.mark
        } else {
            DecimalMark::Known('.')
        };
        match column.shape {
            Some(shape) if is_new && text.trim().is_empty() && column.default.is_none() => {
                self.table.blank(column, shape).map(Reading::Changed)
            }
            _ if is_new && text.trim().is_empty() => Ok(Reading::Same),
            _ if is_new => self.table.read_returned(column, &Json::Null, text, mark),
            _ => self
                .table
                .read_returned(column, column.value(old), text, mark),
        }
    }
}

/// Sets or takes away the value at `path`, making the wholes that lead to it.
fn put(json: &mut Json, path: &[String], value: Option<Json>) {
    let Some((name, deeper)) = path.split_first() else {
        return;
    };
    if !json.is_object() {
        *json = Map::new().into();
    }
    match (deeper, value) {
        ([], Some(value)) => json[name] = value,
        ([], None) => drop(
            json.as_object_mut()
                .map(|entries| entries.shift_remove(name)),
        ),
        (_, value) => put(&mut json[name], deeper, value),
    }
}
