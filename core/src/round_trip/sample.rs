//! Makes records that between them take every branch of a schema.

use serde_json::{Map, Number, Value as Json, json};

use crate::schema::{Field, Form, Role, Schema, ShapeId, Variant};

/// The most items or characters in a sample, whatever the schema asks for.
const MAX_SAMPLE_LENGTH: usize = 64;

/// A record that is there to try one value.
pub(super) struct Sample {
    pub(super) record: Json,
    /// The way to that value, as in an address.
    pub(super) place: String,
}

/// Which fields a sample has besides those that lead to its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SampleFields {
    /// None, so that no other field can fail first and hide an error.
    Bare,
    /// Those that are required.
    Whole,
}

/// Each value comes before its parts.
pub(super) fn samples(schema: &Schema, filling: SampleFields) -> Vec<Sample> {
    let mut sampler = Sampler {
        schema,
        filling,
        visited: Vec::new(),
        samples: Vec::new(),
    };
    sampler.visit(schema.root(), "", &|record| record);
    sampler.samples
}

/// Makes a record out of one value in it.
type WrapInRecord<'a> = &'a dyn Fn(Json) -> Json;

struct Sampler<'a> {
    schema: &'a Schema,
    filling: SampleFields,
    visited: Vec<ShapeId>,
    samples: Vec<Sample>,
}

impl Sampler<'_> {
    fn visit(&mut self, shape: ShapeId, place: &str, wrap: WrapInRecord<'_>) {
        if self.visited.contains(&shape) {
            return;
        }
        self.visited.push(shape);
        let Some(least) = self.least(shape, &mut Vec::new()) else {
            return;
        };
        let form = &self.schema[shape].form;
        let values = match form {
            _ if !self.schema[shape].choices.is_empty() => self.schema[shape].choices.clone(),
            Form::Any => vec![json!(true), json!("x"), json!([1]), json!({"x": 1})],
            Form::Enum(variants) => variants
                .iter()
                .filter(|variant| variant.payload.is_none())
                .map(|variant| variant.name.as_str().into())
                .collect(),
            _ => vec![least.clone()],
        };
        self.samples.extend(values.into_iter().map(|value| Sample {
            record: wrap(value),
            place: place.to_owned(),
        }));
        // The least value, with one part of it given.
        let with = |put: &dyn Fn(&mut Json)| {
            let mut value = least.clone();
            put(&mut value);
            wrap(value)
        };
        match form {
            _ if !self.schema[shape].choices.is_empty() => {}
            Form::Optional(inner) => self.visit(*inner, place, wrap),
            Form::List { item, length, .. } => {
                let count = MAX_SAMPLE_LENGTH.min(*length.start()).max(1);
                self.visit(*item, &format!("{place}[0]"), &|item| {
                    wrap(vec![item; count].into())
                });
            }
            Form::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.visit(*item, &format!("{place}[{index}]"), &|item| {
                        with(&|tuple| tuple[index] = item.clone())
                    });
                }
            }
            Form::Map { key, value, .. } => {
                let name = self.least(*key, &mut Vec::new()).unwrap_or_default();
                let key = self.schema.key_name(*key, &name);
                self.visit(*value, &format!("{place}[key]"), &|value| {
                    wrap(json!({&key: value}))
                });
            }
            Form::Struct { fields, .. } => {
                for Field { name, shape, .. } in fields {
                    self.visit(*shape, &format!("{place}.{name}"), &|value| {
                        with(&|object| object[name] = value.clone())
                    });
                }
            }
            Form::Enum(variants) => {
                for Variant { name, payload, .. } in variants {
                    if let Some(payload) = *payload {
                        let place = format!("{place}.{name}");
                        self.visit(payload, &place, &|payload| wrap(json!({name: payload})));
                    }
                }
            }
            Form::Union { branches, .. } => {
                for branch in branches {
                    self.visit(branch.shape, place, wrap);
                }
            }
            _ => {}
        }
    }

    /// Whether the field has only one value, as that which names a variant has.
    fn is_tag(&self, field: &Field) -> bool {
        let shape = &self.schema[field.shape];
        shape.choices.len() == 1
            || matches!(&shape.form, Form::Enum(variants) if variants.len() == 1)
    }

    /// The simplest value of a shape. There is none if each would hold one of the shapes `around` it.
    fn least(&self, id: ShapeId, around: &mut Vec<ShapeId>) -> Option<Json> {
        let shape = &self.schema[id];
        if around.contains(&id) || shape.allows_nothing {
            return None;
        }
        if let Some(choice) = shape.choices.first() {
            return Some(choice.clone());
        }
        around.push(id);
        let mut least = |shape| self.least(shape, around);
        let is_whole = self.filling == SampleFields::Whole;
        let value = match &shape.form {
            Form::Any | Form::Unit | Form::Optional(_) => Some(Json::Null),
            Form::Bool => Some(true.into()),
            // Fewer types refuse 1 than 0.
            Form::Integer(bounds) => {
                Number::from_i128(1.clamp(bounds.low, bounds.high)).map(Json::Number)
            }
            Form::Float(bounds) => Some(1_f64.clamp(bounds.low, bounds.high).into()),
            Form::String {
                role: Role::Color, ..
            } => Some("#808080".into()),
            Form::String { length, .. } => Some(
                "x".repeat(MAX_SAMPLE_LENGTH.min(*length.start()).max(1))
                    .into(),
            ),
            Form::List { item, length, .. } if is_whole => (0..MAX_SAMPLE_LENGTH
                .min(*length.start()))
                .map(|_| least(*item))
                .collect(),
            Form::List { .. } => Some(json!([])),
            Form::Tuple(items) => items.iter().map(|item| least(*item)).collect(),
            Form::Map { .. } => Some(json!({})),
            Form::Union { branches, .. } => branches.iter().find_map(|branch| least(branch.shape)),
            Form::Struct { fields, .. } => fields
                .iter()
                .filter(|field| field.is_required && (is_whole || self.is_tag(field)))
                .map(|field| Some((field.name.clone(), least(field.shape)?)))
                .collect::<Option<Map<_, _>>>()
                .map(Json::Object),
            Form::Enum(variants) => variants
                .iter()
                .find(|variant| variant.payload.is_none())
                .map(|variant| variant.name.as_str().into())
                .or_else(|| {
                    variants
                        .iter()
                        .find_map(|variant| Some(json!({&variant.name: least(variant.payload?)?})))
                }),
        };
        around.pop();
        value
    }
}
