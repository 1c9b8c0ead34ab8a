//! The value in a cell. Where the schema does not say all about it, JSON does not either, so it keeps its own RON.

use playbench_core::project::Record;
use playbench_core::ron::{Document, Ron};
use playbench_core::schema::{Form, Schema, ShapeId, TypedNode};
use playbench_core::{Address, Project, Step};
use serde_json::Value as Json;

use super::cell::is_name;
use super::columns::Column;
use crate::edit::{EditError, Transaction};

/// The value in a cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellValue {
    /// The value as JSON.
    pub json: Json,
    /// If it has a free-form part, its RON on one line, inside the newtypes and the `Some` of its type.
    pub(super) ron: Option<String>,
}

impl From<Json> for CellValue {
    fn from(json: Json) -> Self {
        Self { json, ron: None }
    }
}

impl CellValue {
    /// The value at `steps` in a record, if it is written.
    pub fn written(record: Record<'_>, steps: &[Step]) -> Option<Self> {
        let (place, rest) = record.typed_node()?.follow(steps);
        let schema = &record.collection().schema;
        rest.is_empty().then(|| Self::of(schema, place))
    }

    /// The value that a person has typed as `ron`, which must fit its shape.
    pub(super) fn typed(schema: &Schema, shape: ShapeId, ron: String) -> Self {
        let document = Document::lenient(ron);
        Self::of(schema, TypedNode::new(schema, shape, document.root()))
    }

    fn of(schema: &Schema, place: TypedNode<'_>) -> Self {
        let json = place.json();
        let is_free_form = has_free_form_part(schema, place.shape, &json);
        Self {
            ron: is_free_form.then(|| own_ron(place)).flatten(),
            json,
        }
    }

    /// The text of a cell that has `number` in place of this one, and is otherwise written alike.
    pub fn with_number(&self, mut number: String) -> String {
        let Some(ron) = &self.ron else { return number };
        if self.json.is_f64() && !number.contains('.') {
            number += ".0";
        }
        ron.replace(
            ron.trim_start_matches("Some(").trim_end_matches(')'),
            &number,
        )
    }

    /// Whether it is a number, with nothing around it.
    pub(super) fn is_number(&self) -> bool {
        let is_bare = |ron: &String| ron.parse::<f64>().is_ok();
        self.json.is_number() && self.ron.as_ref().is_none_or(is_bare)
    }
}

/// Whether the schema leaves open how any part of a value is written.
pub(super) fn has_free_form_part(schema: &Schema, shape: ShapeId, value: &Json) -> bool {
    match (&schema[schema.required(shape)].form, value) {
        // The names of an open enum's new variants are written as those of any other.
        (Form::Enum(_), Json::String(_)) => false,
        (Form::List { item, .. }, Json::Array(items))
            if is_name(schema, *item) && items.iter().all(Json::is_string) =>
        {
            false
        }
        _ => {
            let mut is_found = false;
            schema.walk(shape, value, &mut |part| {
                is_found |= matches!(part.form, Form::Any);
            });
            is_found
        }
    }
}

/// The RON of a value, unless it is the `None` of an optional type.
fn own_ron(place: TypedNode<'_>) -> Option<String> {
    let mut inner = place.unwrapped();
    let outer = inner;
    while matches!(inner.form(), Form::Optional(_)) {
        inner = inner.inner()?.unwrapped();
    }
    // Without the `Some` of its type, one of its own would be taken for that.
    if inner.node.is_none() || inner.is_explicit_some() {
        inner = outer;
    }
    let mut ron = Ron::of(inner.node);
    if let Ron::Group { opener, .. } = &mut ron
        && inner.is_inline_payload
    {
        "(".clone_into(opener);
    }
    Some(ron.inline())
}

/// The values of one record, by column.
#[derive(Clone)]
pub struct Row<'a> {
    /// Where they are written, if they are.
    pub record: Option<Record<'a>>,
    /// The record as an object that holds its id.
    pub json: Json,
}

impl<'a> From<Record<'a>> for Row<'a> {
    fn from(record: Record<'a>) -> Self {
        Self {
            record: Some(record),
            json: record.row(),
        }
    }
}

impl Row<'_> {
    /// Its value in a column.
    pub fn cell(&self, column: &Column) -> CellValue {
        let json = column.value(&self.json);
        if let Some((record, shape)) = self.record.zip(column.shape)
            && !column.is_id()
            && has_free_form_part(&record.collection().schema, shape, json)
            && let Some(written) =
                CellValue::written(record, column.address(&record.address()).steps())
            && written.json == *json
        {
            return written;
        }
        json.clone().into()
    }
}

impl Transaction {
    /// Like [`Self::set_all`], for the values of cells.
    pub fn set_cells(&mut self, cells: Vec<(Address, Option<CellValue>)>) -> Result<(), EditError> {
        let (mut edits, mut typed) = (Vec::new(), Vec::new());
        for (address, value) in cells {
            let (json, ron) = value.map(|value| (value.json, value.ron)).unzip();
            typed.extend(ron.flatten().map(|ron| (address.clone(), ron)));
            edits.push((address, json));
        }
        self.set_all(edits)?;
        self.write_as_typed(typed)
    }

    /// Gives values that are already set the form that they were typed in. Those that have it keep their layout.
    pub(super) fn write_as_typed(
        &mut self,
        mut typed: Vec<(Address, String)>,
    ) -> Result<(), EditError> {
        typed.retain(|(address, ron)| ron_at(self.project(), address).as_ref() != Some(ron));
        if typed.is_empty() {
            return Ok(());
        }
        self.put_all_verbatim(&typed)
    }
}

/// The RON of the value at `address`, if it has a free-form part. That of a default is as the schema writes it.
pub(super) fn ron_at(project: &Project, address: &Address) -> Option<String> {
    let record = project.record(address)?;
    if let Some(written) = CellValue::written(record, address.steps()) {
        return written.ron;
    }
    let default = record.locate(address.steps()).ok()?;
    let schema = &record.collection().schema;
    Some(schema.print(schema.required(default.shape?), &default.value?))
}
