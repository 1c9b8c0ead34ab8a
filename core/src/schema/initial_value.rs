//! Makes the value that a new record, item or variant starts with.

use serde_json::{Map, Value as Json};

use super::decimal::multiples_from;
use super::read::tagged;
use super::role::Role;
use super::shape::{Bounds, Form, Schema, ShapeId, Variant};

/// How deep a starting value nests. A type that needs itself has no finite value.
const MAX_DEPTH: usize = 12;

/// How many parts a starting value has at most, whatever the schema asks for.
const MAX_PARTS: usize = 10_000;

/// What a starting value needs to know of the project.
pub(crate) struct InitialValueBuilder<'a> {
    pub(crate) schema: &'a Schema,
    /// A valid string in a role that depends on the project, if there is one.
    pub(crate) example: &'a dyn Fn(&Role) -> Option<String>,
    /// The project's first language.
    pub(crate) language: &'a str,
    pub(crate) parts: usize,
}

impl InitialValueBuilder<'_> {
    /// A value that is valid wherever the schema and the project allow one.
    pub(crate) fn value(&mut self, own: ShapeId, depth: usize) -> Json {
        let shape = &self.schema[own];
        self.parts += 1;
        if let Some(given) = shape.default.as_ref().or(shape.choices.first()) {
            return given.clone();
        }
        if let Role::Reference(_) = shape.role()
            && let Some(Ok(value)) =
                (self.example)(shape.role()).map(|id| self.schema.key_value(own, &id))
        {
            return value;
        }
        match &shape.form {
            _ if depth > MAX_DEPTH || self.parts > MAX_PARTS => Json::Null,
            Form::Any | Form::Unit | Form::Optional(_) => Json::Null,
            Form::Bool => false.into(),
            Form::Integer(Bounds { low, high, step }) => {
                let near_zero = 0.clamp(*low, *high);
                let multiples = step
                    .iter()
                    .flat_map(|&step| multiples_from(near_zero as f64, step));
                let start = multiples
                    .filter(|multiple| multiple.fract() == 0.0)
                    .map(|multiple| multiple as i128)
                    .find(|multiple| (low..=high).contains(&multiple))
                    .unwrap_or(near_zero);
                serde_json::Number::from_i128(start).into()
            }
            Form::Float(Bounds { low, high, step }) => {
                let near_zero = 0_f64.clamp(*low, *high);
                let multiples = step
                    .iter()
                    .flat_map(|&step| multiples_from(near_zero, step));
                multiples
                    .chain([0.0, low.ceil(), high.floor()])
                    .find(|start| (low..=high).contains(&start))
                    .unwrap_or(low.midpoint(*high))
                    .into()
            }
            Form::String {
                role: Role::Color, ..
            } => "#808080".into(),
            Form::String {
                role: Role::Art, ..
            } => "❓".into(),
            Form::String { role, length, .. } => (self.example)(role)
                .unwrap_or_else(|| "x".repeat(MAX_PARTS.min(*length.start())))
                .into(),
            Form::List { item, length, .. } => (0..MAX_PARTS.min(*length.start()))
                .map(|_| self.value(*item, depth + 1))
                .collect(),
            Form::Tuple(items) => items
                .iter()
                .map(|item| self.value(*item, depth + 1))
                .collect(),
            Form::Map { is_text: true, .. } => tagged(self.language, "".into()),
            Form::Map {
                key, value, length, ..
            } if *length.start() > 0 => {
                let name = self.value(*key, depth + 1);
                tagged(
                    &self.schema.key_name(*key, &name),
                    self.value(*value, depth + 1),
                )
            }
            Form::Map { .. } => Map::new().into(),
            Form::Struct { fields, .. } => fields
                .iter()
                .filter(|field| field.is_required)
                .map(|field| (&field.name, self.value(field.shape, depth + 1)))
                .collect(),
            Form::Union { branches, .. } => {
                // Deep down, another branch may end a type that holds itself.
                let index = if depth > MAX_DEPTH / 2 {
                    depth % branches.len()
                } else {
                    0
                };
                self.value(branches[index].shape, depth + 1)
            }
            Form::Enum(variants) => {
                // Deep down, a variant with no payload ends a type that holds itself.
                let plain = variants
                    .iter()
                    .find(|variant| variant.payload.is_none())
                    .filter(|_| depth > MAX_DEPTH / 2);
                plain
                    .or(variants.get(if depth > MAX_DEPTH / 2 {
                        depth % variants.len()
                    } else {
                        0
                    }))
                    .map_or(Json::Null, |variant| self.variant(variant, depth))
            }
        }
    }

    pub(crate) fn variant(&mut self, variant: &Variant, depth: usize) -> Json {
        variant.payload.map_or_else(
            || variant.name.as_str().into(),
            |payload| tagged(&variant.name, self.value(payload, depth + 1)),
        )
    }
}
