//! Reads a JSON list of records.

use std::sync::Arc;

use playbench_core::project::VALUE_COLUMN;
use playbench_core::ron::Document;
use playbench_core::schema::{Form, parse_json};
use playbench_core::text::Positions;
use playbench_core::wording::quoted;
use playbench_core::{Step, codes, suggestion};
use serde_json::{Map, Value as Json};

use super::columns::{Column, Table};
use super::parsed::{IncomingRecord, ParsedRecords};

/// The records of the file, and its errors. A field that a record leaves out stays as it is.
pub(super) fn read(table: &Table, text: String) -> ParsedRecords<'static> {
    let (collection, id_columns) = (&table.collection, table.collection.id_columns());
    let records = match parse(Arc::new(text)) {
        Ok(Json::Array(records)) => records,
        Ok(record @ Json::Object(_)) if record.get(id_columns[0]).is_some() => vec![record],
        Ok(_) => return ParsedRecords::refused("it must be a list of records".to_owned()),
        Err(error) => return ParsedRecords::refused(error.to_string()),
    };
    let (schema, mut errors) = (&table.collection.schema, Vec::new());
    let is_text = |column: &Column| matches!(table.form(column), Form::String { .. });
    let mut names = Vec::from_iter(table.columns.iter().map(|column| column.path[0].as_str()));
    names.dedup();
    let mut incoming = Vec::new();
    for (number, record) in (1_usize..).zip(&records) {
        let lacks_quotes = |column: &Column| is_text(column) && !column.value(record).is_string();
        let id = collection
            .id_in_row(record)
            .filter(|_| !table.id_columns().any(lacks_quotes));
        let Some((given, id)) = record.as_object().zip(id) else {
            let quotes = if table.id_columns().all(is_text) {
                " in double quotes"
            } else {
                ""
            };
            let article = if id_columns == ["id"] { "an " } else { "" };
            errors.push(format!(
                "record {number}: it must be an object with {article}{}{quotes}",
                table.id_names()
            ));
            continue;
        };
        let (mut id_values, mut fields) = (Map::new(), Vec::new());
        for (name, value) in given {
            if id_columns.contains(&name.as_str()) {
                id_values.insert(name.clone(), value.clone());
                continue;
            }
            if table.computed.iter().any(|column| column.name == *name) {
                continue;
            }
            let shape = if collection.has_struct_records() {
                schema.part(schema.root(), &Step::Name(name.clone()))
            } else {
                (name == VALUE_COLUMN).then_some(schema.root())
            };
            let value = match shape {
                _ if collection.is_layer(name) => Ok(value.clone()),
                Some(shape) => schema
                    .validate(shape, value)
                    .map_err(|error| error.to_string()),
                None => Err(format!(
                    "there is no field {} ({})",
                    quoted(name),
                    suggestion(name, names.iter().copied())
                )),
            };
            match value {
                Ok(value) => fields.push((name.clone(), Some(value))),
                Err(reason) => errors.push(format!("record {number} ({id}.{name}): {reason}")),
            }
        }
        incoming.push(IncomingRecord {
            id,
            id_values,
            fields,
            typed: Vec::new(),
            place: Box::new(move |_| format!("record {number}")),
        });
    }
    ParsedRecords {
        records: incoming,
        errors,
        ..ParsedRecords::default()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
struct InvalidJson {
    line: u32,
    column: u32,
    message: String,
}

fn parse(text: Arc<String>) -> Result<Json, InvalidJson> {
    // JSON is nearly RON, and our parser sees what a JSON reader lets through.
    let document = Document::parse(text.clone());
    let unseen = document
        .findings
        .iter()
        .find(|finding| [codes::TOO_DEEP, codes::DUPLICATE_KEY].contains(&finding.code));
    unseen
        .map_or_else(|| parse_json(&text), |finding| Err(finding.clone()))
        .map_err(|finding| {
            let (line, column) = Positions::new(&text).of(finding.span.start());
            InvalidJson {
                line,
                column,
                message: finding.message,
            }
        })
}
