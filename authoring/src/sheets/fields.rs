//! Reads the cells of one row as the fields of a record.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Map, Value as Json};

use super::cell::CellChange;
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
    old: &Json,
) -> HashMap<&'a [String], OptionalGroupState> {
    let mut groups = HashMap::<_, OptionalGroupState>::new();
    for column in &table.columns {
        if let Some(path) = group_path(column) {
            let group = groups.entry(path).or_default();
            group.parts += 1;
            group.was_filled |= !table.text(column, column.value(old)).is_empty();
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

/// The fields that a row changes. A record that is new has no old value.
pub(super) fn changed<'a>(
    table: &'a Table,
    header: &Header<'a>,
    row: &SheetRow,
    mark: DecimalMark,
    (id, old): (&str, Option<Json>),
    errors: &mut Vec<String>,
) -> Vec<(String, Option<Json>)> {
    let (schema, is_new_record) = (&table.collection.schema, old.is_none());
    let old = old.unwrap_or_else(|| schema.defaults_of(schema.fields()).into());
    let groups = groups(table, header, row, &old);
    let (mut new, mut changed) = (old.clone(), BTreeSet::new());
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
        let lacks_group = group
            .is_some_and(|(path, _)| path.iter().fold(&old, |json, name| &json[name]).is_null());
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
                    .try_fold(&old, |json, name| json.get(name))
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
                    CellChange::Changed(is_nullable.then_some(Json::Null))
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
            _ if is_new => row.read(table, index, column, &Json::Null, mark),
            _ => row.read(table, index, column, column.value(&old), mark),
        };
        match reading {
            Ok(CellChange::Same) => {}
            Ok(CellChange::Changed(value)) => {
                put(&mut new, path, value);
                changed.insert(&path[0]);
            }
            Err(reason) => {
                let cell = row.cell_name(index);
                by_cell.insert(index, format!("{cell} ({id}.{}): {reason}", column.name));
            }
        }
    }
    errors.extend(by_cell.into_values());
    changed
        .into_iter()
        .map(|name| (name.clone(), new.get(name).cloned()))
        .collect()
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
