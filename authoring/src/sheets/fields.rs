//! Reads the cells of one row as the fields of a record.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Map, Value as Json};

use super::base::Base;
use super::cell::CellChange;
use super::cell_value::{CellValue, Row};
use super::columns::{Column, Table};
use super::error::CellError;
use super::header::Header;
use super::numbers::DecimalMark;
use super::rows::SheetRow;

/// What a row says of an optional value that several columns are parts of.
#[derive(Default)]
struct OptionalGroupState {
    /// How many of its columns the row has.
    given: usize,
    is_filled: bool,
    /// How many columns it has, and whether any of them is filled in the project.
    parts: usize,
    was_filled: bool,
}

fn group_path(column: &Column) -> Option<&[String]> {
    Some(&column.path[..column.optional_group?.depth])
}

fn groups<'a>(
    table: &'a Table,
    header: &Header<'a>,
    row: &SheetRow,
    old: &Row<'_>,
) -> HashMap<&'a [String], OptionalGroupState> {
    let mut groups = HashMap::<_, OptionalGroupState>::new();
    for column in &table.columns {
        if let Some(path) = group_path(column) {
            let group = groups.entry(path).or_default();
            group.parts += 1;
            group.was_filled |= !table.text(column, &old.cell(column)).is_empty();
        }
    }
    for &(index, column) in header.columns_of(row) {
        if let Some(group) = group_path(column).and_then(|path| groups.get_mut(path)) {
            group.given += 1;
            group.is_filled |= !row
                .text(index)
                .is_ok_and(|text| table.is_blank(column, text));
        }
    }
    groups
}

/// What a row changes in its record.
pub(super) struct ChangedFields<'a> {
    /// Each field with its new value. One with none is taken away.
    pub(super) fields: Vec<(String, Option<Json>)>,
    /// The RON of each changed cell that has a free-form part.
    pub(super) typed: Vec<(&'a Column, String)>,
}

/// A record that is new has no old value, and a row that was not exported has no base.
pub(super) fn changed<'a>(
    table: &'a Table,
    header: &Header<'a>,
    row: &SheetRow,
    mark: DecimalMark,
    (id, old, base): (&str, Option<Row<'_>>, Option<&Base>),
    errors: &mut Vec<String>,
) -> ChangedFields<'a> {
    let (schema, is_new_record) = (&table.collection.schema, old.is_none());
    let old = old.unwrap_or_else(|| Row {
        record: None,
        json: schema.defaults_of(schema.fields()).into(),
    });
    let groups = groups(table, header, row, &old);
    let (mut new, mut changed, mut typed) = (old.json.clone(), BTreeSet::new(), Vec::new());
    let indices: HashMap<&str, usize> = header
        .columns_of(row)
        .map(|(index, column)| (column.name.as_str(), *index))
        .collect();
    let mut by_cell = BTreeMap::new();
    // In the table's order, so that the sheet's does not show in what is written.
    for column in &table.columns {
        let Some(&index) = indices.get(column.name.as_str()) else {
            continue;
        };
        let group = group_path(column).and_then(|path| groups.get_key_value(path));
        let lacks_group = group.is_some_and(|(path, _)| {
            path.iter()
                .fold(&old.json, |json, name| &json[name])
                .is_null()
        });
        let is_blank = row
            .text(index)
            .is_ok_and(|text| table.is_blank(column, text));
        let (mut path, is_new) = (&column.path[..], is_new_record || lacks_group);
        let is_unknown = |path: &[String]| {
            column
                .optional_group
                .is_some_and(|group| group.has_unknown_default)
                && !is_new_record
                && path
                    .iter()
                    .try_fold(&old.json, |json, name| json.get(name))
                    .is_none()
        };
        let reading = match (group, column.shape) {
            // To take a whole away, the row must have all of its columns.
            (Some((group_path, group)), _)
                if !group.is_filled && (lacks_group || group.given == group.parts) =>
            {
                path = group_path;
                let is_nullable = column.optional_group.is_some_and(|group| group.is_nullable);
                Ok(if group.was_filled {
                    CellChange::Changed(is_nullable.then_some(Json::Null.into()))
                } else {
                    CellChange::Same
                })
            }
            (Some((path, group)), _)
                if is_unknown(path) && (is_blank || group.given < group.parts) =>
            {
                Err(CellError::UnknownDefault(path.join(".")))
            }
            // In a new value, an empty cell leaves a default as it is.
            (_, Some(shape))
                if is_new
                    && is_blank
                    && column.default.is_none()
                    && !schema[shape].has_unknown_default =>
            {
                table.blank(column, shape).map(CellChange::Changed)
            }
            _ if is_new && is_blank => Ok(CellChange::Same),
            _ if is_new => row.read(table, index, column, &CellValue::default(), mark),
            _ => read_known(table, row, (index, column), &old.cell(column), base, mark),
        };
        match reading {
            Ok(CellChange::Same) => {}
            Ok(CellChange::Changed(value)) => {
                let (json, ron) = value.map(|value| (value.json, value.ron)).unzip();
                put(&mut new, path, json);
                typed.extend(ron.flatten().map(|ron| (column, ron)));
                changed.insert(&path[0]);
            }
            Err(reason) => {
                let cell = row.cell_name(index);
                by_cell.insert(index, format!("{cell} ({id}.{}): {reason}", column.name));
            }
        }
    }
    errors.extend(by_cell.into_values());
    let field = |name: &String| (name.clone(), new.get(name).cloned());
    ChangedFields {
        fields: changed.into_iter().map(field).collect(),
        typed,
    }
}

/// What a cell does to a value that the project has. An older sheet shows a free-form one as JSON, which says nothing of its form.
fn read_known(
    table: &Table,
    row: &SheetRow,
    (index, column): (usize, &Column),
    old: &CellValue,
    base: Option<&Base>,
    mark: DecimalMark,
) -> Result<CellChange, CellError> {
    let Some(ron) = old
        .ron
        .as_ref()
        .filter(|_| base.is_none_or(|base| base.is_json))
    else {
        return row.read(table, index, column, old, mark);
    };
    let as_json = table.json_text(column, &old.json);
    if row
        .text(index)
        .is_ok_and(|text| table.alike(column, text, &as_json))
    {
        return Ok(CellChange::Same);
    }
    let mut change = row.read(table, index, column, old, mark)?;
    if let CellChange::Changed(Some(new)) = &mut change
        && base.is_some()
        && *ron != as_json
    {
        new.ron
            .take_if(|ron| *ron == table.json_text(column, &new.json));
    }
    Ok(change)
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
        ([], None) => {
            if let Some(entries) = json.as_object_mut() {
                entries.shift_remove(name);
            }
        }
        (_, value) => put(&mut json[name], deeper, value),
    }
}
