//! Finds every number of a game's records through their schemas, and sets some of them.

use std::fmt;

use fastrand::Rng;
use playbench_authoring::Transaction;
use playbench_core::schema::{Form, Schema, ShapeId};
use playbench_core::{Address, GameDefinition, Project};
use serde_json::{Value as Json, json};

/// A number that a record has, or may have.
#[derive(Clone)]
pub(super) struct Number {
    pub(super) address: Address,
    /// A JSON pointer to it in its record.
    pointer: String,
    /// Its collection and its place in that one's schema, which numbers of one kind share.
    pub(super) field: (String, Option<String>),
    bounds: [Json; 2],
}

#[derive(Clone)]
pub(super) struct NumberChange {
    pub(super) address: Address,
    pointer: String,
    pub(super) field: (String, Option<String>),
    value: Json,
}

impl fmt::Display for NumberChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.address, self.value)
    }
}

impl Number {
    pub(super) fn at_a_bound(&self, random: &mut Rng) -> NumberChange {
        let Self {
            address,
            pointer,
            field,
            bounds,
        } = self.clone();
        NumberChange {
            address,
            pointer,
            field,
            value: bounds[random.usize(..2)].clone(),
        }
    }
}

fn gather(
    numbers: &mut Vec<Number>,
    schema: &Schema,
    shape: ShapeId,
    value: &Json,
    (address, pointer): (Address, String),
) {
    let shape = schema.required(shape);
    let named = |name: &str| (address.field(name), format!("{pointer}/{name}"));
    let mut add = |bounds| {
        numbers.push(Number {
            address: address.clone(),
            pointer: pointer.clone(),
            field: (
                address.collection().to_owned(),
                schema[shape].definition.clone(),
            ),
            bounds,
        });
    };
    match (&schema[shape].form, value) {
        (Form::Integer(bounds), _) => add([json!(bounds.low), json!(bounds.high)]),
        (Form::Float(bounds), _) => add([json!(bounds.low), json!(bounds.high)]),
        (Form::List { item, .. }, Json::Array(items)) => {
            for (index, value) in items.iter().enumerate() {
                gather(
                    numbers,
                    schema,
                    *item,
                    value,
                    (address.item(index), format!("{pointer}/{index}")),
                );
            }
        }
        (Form::Struct { fields, .. }, Json::Object(_)) => {
            for field in fields {
                gather(
                    numbers,
                    schema,
                    field.shape,
                    &value[&field.name],
                    named(&field.name),
                );
            }
        }
        (Form::Enum(_), _) => {
            if let Some((variant, Some(payload))) = schema.variant_of(shape, value)
                && let Some(shape) = variant.payload
            {
                gather(numbers, schema, shape, payload, named(&variant.name));
            }
        }
        _ => {}
    }
}

/// Those of one record follow each other.
pub(super) fn of_game(project: &Project, game: &GameDefinition) -> Vec<Number> {
    let mut numbers = Vec::new();
    for record in game
        .collections
        .iter()
        .flat_map(|collection| project.records(collection.name))
    {
        let schema = &record.collection().schema;
        let place = (record.address(), String::new());
        gather(&mut numbers, schema, schema.root(), &record.json(), place);
    }
    numbers
}

/// Each edit of a record makes the project anew, so it sets a whole field at a time.
pub(super) fn changed(project: &Project, changes: &[NumberChange]) -> Project {
    let mut edit = Transaction::new(project, "Extremes");
    let mut edits = Vec::new();
    for changes in changes.chunk_by(|a, b| a.address.record() == b.address.record()) {
        let address = changes[0].address.record();
        let before = project.record(&address).unwrap().json();
        let mut after = before.clone();
        for change in changes {
            after
                .pointer_mut(&change.pointer)
                .unwrap()
                .clone_from(&change.value);
        }
        let fields = after.as_object().unwrap().iter();
        for (name, value) in fields.filter(|(name, value)| before[name] != **value) {
            edits.push((address.field(name), Some(value.clone())));
        }
    }
    edit.set_all(edits).unwrap();
    edit.project().clone()
}
