//! Records as the rows of a table or an export: objects that hold their ids, whatever the records are.

use serde_json::{Map, Value as Json};

use super::ids::ID_SEPARATOR;
use super::{Collection, Record};
use crate::schema::Form;

/// The name under which a row has a record that is no struct.
pub const VALUE_COLUMN: &str = "value";

impl Collection {
    /// Whether its records are structs. Any other stands in its row under [`VALUE_COLUMN`].
    pub fn has_struct_records(&self) -> bool {
        matches!(self.schema[self.schema.root()].form, Form::Struct { .. })
    }

    /// The name under which a row has the id, unless it is among the record's own fields.
    pub fn added_id_column(&self) -> Option<&'static str> {
        match &self.schema[self.schema.root()].form {
            Form::Struct { .. } if !self.ids.fields().is_empty() => None,
            Form::Struct { others, .. }
                if others.is_some() || self.schema.field("id").is_some() =>
            {
                Some("_id")
            }
            _ => Some("id"),
        }
    }

    /// The names in a row that its id is made of.
    pub fn id_columns(&self) -> Vec<&str> {
        self.added_id_column()
            .map_or_else(|| self.ids.fields(), |name| vec![name])
    }

    /// The id of the record in a row, if the row has all of it.
    pub fn id_in_row(&self, row: &Json) -> Option<String> {
        let part = |name: &str| match (self.schema.field(name), &row[name]) {
            (_, Json::String(text)) => Some(text.clone()),
            (_, Json::Number(number)) => Some(number.to_string()),
            (Some(field), value @ Json::Object(_)) => {
                Some(self.schema.key_name(field.shape, value))
            }
            _ => None,
        };
        let parts: Option<Vec<String>> = self.id_columns().into_iter().map(part).collect();
        Some(parts?.join(ID_SEPARATOR))
    }

    /// The record in a row.
    pub fn record_in_row(&self, mut row: Map<String, Json>) -> Json {
        if !self.has_struct_records() {
            return row.shift_remove(VALUE_COLUMN).unwrap_or_default();
        }
        if let Some(name) = self.added_id_column() {
            row.shift_remove(name);
        }
        row.into()
    }

    /// The row of a record that has this id and this value.
    pub fn row_of(&self, id: &str, record: Json) -> Map<String, Json> {
        let mut row = match record {
            Json::Object(fields) if self.has_struct_records() => fields,
            value => Map::from_iter([(VALUE_COLUMN.to_owned(), value)]),
        };
        if let Some(name) = self.added_id_column() {
            row.shift_insert(0, name.to_owned(), id.into());
        }
        row
    }
}

impl Record<'_> {
    /// The record as an object that holds its id. For a struct with its id in a field, that is [`Self::json`].
    pub fn row(self) -> Json {
        self.collection().row_of(self.id(), self.json()).into()
    }
}
