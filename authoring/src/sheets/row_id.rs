//! Reads the id of a row from its cells.

use playbench_core::project::{ID_SEPARATOR, IdSource};
use playbench_core::schema::{Form, ShapeId};
use serde_json::{Map, Value as Json};

use super::cell::read_cell;
use super::columns::Table;
use super::error::CellError;
use super::header::Header;
use super::numbers::DecimalMark;
use super::rows::SheetRow;

pub(super) struct RowId {
    pub(super) text: String,
    /// The value of each of its columns.
    pub(super) values: Map<String, Json>,
}

/// The id of a row, or else the column of the sheet that is at fault, and why.
///
/// One that `is_known` stays as it is written. Any other is put in its plain form: `7` for ` 7.0`.
pub(super) fn read(
    table: &Table,
    header: &Header<'_>,
    row: &SheetRow,
    mark: DecimalMark,
    is_known: impl Fn(&str) -> bool,
) -> Result<RowId, (usize, CellError)> {
    let (collection, schema) = (&table.collection, &table.collection.schema);
    let written = header
        .ids
        .iter()
        .map(|(index, _)| row.text(*index).unwrap_or_default());
    let is_exact = is_known(&Vec::from_iter(written).join(ID_SEPARATOR));
    let (mut parts, mut values) = (Vec::new(), Map::new());
    for &(index, column) in &header.ids {
        let shape = match collection.ids {
            IdSource::MapKey => schema.key,
            _ => column.shape.unwrap_or(ShapeId::ANY),
        };
        let (form, at_cell) = (&schema[shape].form, |reason| (index, reason));
        let text = row.text_for(index, form).map_err(at_cell)?;
        let text = if is_exact { text } else { text.trim() };
        let value = match form {
            _ if text.is_empty() && !is_exact => return Err(at_cell(CellError::NoId)),
            Form::String { .. } | Form::Any => text.into(),
            Form::Optional(_) => schema
                .parse(shape, text)
                .map_err(|error| at_cell(error.into()))?,
            _ => read_cell(schema, shape, text, row.mark(index, mark)).map_err(at_cell)?,
        };
        let part = if is_exact {
            text.to_owned()
        } else if matches!(form, Form::Optional(_)) {
            schema.print(shape, &value)
        } else {
            schema.key_name(shape, &value)
        };
        let is_added = collection.added_id_column().is_some();
        values.insert(
            column.name.clone(),
            if is_added {
                part.as_str().into()
            } else {
                value
            },
        );
        parts.push(part);
    }
    Ok(RowId {
        text: parts.join(ID_SEPARATOR),
        values,
    })
}
