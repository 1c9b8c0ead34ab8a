//! Reads the stored fields of records as values.

use playbench_core::Step;
use playbench_core::project::{Record, VALUE_COLUMN};
use playbench_core::ron::NodeKind;
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId, TypedNode};
use serde_json::Value as Json;

use crate::value::{Evaluated, Failure, MAX_EXACT, Value, unknown_default};

impl Value {
    /// The value that a record stores under `name`.
    pub(crate) fn of_field(record: Record<'_>, name: &str) -> Evaluated {
        let collection = record.collection();
        let schema = &collection.schema;
        if record.syntax_error().is_some() {
            return Err(Failure::BrokenInput);
        }
        if let Some(layer) = collection.layer_index(name) {
            let cells = record.layer(layer).ok_or(Failure::BrokenInput)?.cells();
            return Ok(Self::List(
                cells.map(|(_, code)| Self::Number(code.into())).collect(),
            ));
        }
        if let Some(field) = schema.field(name) {
            return match record.field(name) {
                Some(json) => Self::of(schema, field.shape, &json),
                None if field.is_required => Err(Failure::BrokenInput),
                None if schema[field.shape].has_unknown_default => Err(unknown_default(name)),
                None => Ok(Self::None),
            };
        }
        let whole = Self::of(schema, schema.root(), &record.json_without_layers())?;
        let part = whole.part(name).cloned();
        Ok(part
            .or((name == VALUE_COLUMN).then_some(whole))
            .unwrap_or_default())
    }

    /// Like [`Self::of_field`] for each of `fields`, in one pass. One that is not of a common form is left to that.
    pub(crate) fn of_plain_fields(
        record: Record<'_>,
        fields: &[Option<&Field>],
    ) -> Vec<Option<Evaluated>> {
        let (schema, mut values) = (&record.collection().schema, vec![None; fields.len()]);
        let Some(whole) = record
            .typed_node()
            .map(TypedNode::unwrapped)
            .filter(|_| record.syntax_error().is_none())
        else {
            return values;
        };
        let mut is_met = vec![false; fields.len()];
        for (key, node) in whole.node.entries() {
            let name = whole.name_of(key);
            for (position, field) in fields.iter().enumerate() {
                if let Some(field) = field.filter(|field| field.name == name)
                    && !std::mem::replace(&mut is_met[position], true)
                {
                    values[position] = Self::of_plain(schema, whole.at(field.shape, node)).map(Ok);
                }
            }
        }
        values
    }

    /// What [`Self::of`] gives for the commonest forms, without their JSON, which takes several times as long.
    fn of_plain(schema: &Schema, place: TypedNode<'_>) -> Option<Self> {
        let place = place.required();
        let (node, is_reference) = (
            place.node,
            matches!(schema[place.shape].role(), Role::Reference(_)),
        );
        Some(match (place.form(), node.kind()) {
            (Form::Integer(_) | Form::Float(_), NodeKind::Number) if !is_reference => {
                Self::Number(place.json().as_f64().filter(|own| own.abs() < MAX_EXACT)?)
            }
            (Form::String { .. }, NodeKind::String) => Self::text(&node.key()),
            (Form::Enum(_), _) if !is_reference => match place.named_payload() {
                Some((name, payload)) => {
                    Self::Variant((name.into(), Self::of_plain(schema, payload)?).into())
                }
                None => Self::text(&place.variant().filter(|_| !node.is_container())?.name),
            },
            (&Form::List { item, .. }, _) if place.has_parts() => {
                let items = node
                    .children()
                    .map(|child| Self::of_plain(schema, place.at(item, child)));
                Self::List(items.collect::<Option<_>>()?)
            }
            (
                Form::Struct {
                    fields,
                    others: None,
                    ..
                },
                _,
            ) if place.has_parts() => {
                let entry = |field: &Field| {
                    let value =
                        Self::of_plain(schema, place.at(field.shape, place.entry(&field.name)?))?;
                    Some((field.name.as_str().into(), value))
                };
                Self::Entries(fields.iter().map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn of(schema: &Schema, shape: ShapeId, json: &Json) -> Evaluated {
        let may_be_null = schema.required(shape) != shape;
        let shape = schema.resolve(shape, json);
        let form = &schema[shape].form;
        let is_any = matches!(form, Form::Any);
        let part = |step: Step, json| {
            let shape = schema.part(shape, &step).ok_or(Failure::BrokenInput)?;
            Self::of(schema, shape, json)
        };
        Ok(match (form, json) {
            (_, Json::Null)
                if may_be_null || is_any || matches!(form, Form::Unit | Form::Optional(_)) =>
            {
                Self::None
            }
            (Form::String { .. } | Form::Enum(_) | Form::Any, Json::String(text)) => {
                Self::text(text)
            }
            _ if matches!(schema[shape].role(), Role::Reference(_)) => {
                Self::text(&schema.key_name(shape, json))
            }
            (Form::Bool | Form::Any, Json::Bool(is_true)) => Self::from(*is_true),
            (Form::Integer(_) | Form::Float(_) | Form::Any, Json::Number(number)) => {
                if number
                    .as_i128()
                    .is_some_and(|whole| whole.abs() > MAX_EXACT as i128)
                {
                    return Err(Failure::error(format!(
                        "{number} is too large to compute with exactly"
                    )));
                }
                Self::Number(number.as_f64().unwrap_or_default())
            }
            (Form::List { .. } | Form::Tuple(_) | Form::Any, Json::Array(items)) => Self::List(
                (items.iter().enumerate())
                    .map(|(index, item)| part(Step::Index(index), item))
                    .collect::<Result<_, _>>()?,
            ),
            (Form::Enum(_), Json::Object(entries)) => {
                let (name, payload) = entries.iter().next().ok_or(Failure::BrokenInput)?;
                let known = schema.part(shape, &Step::Name(name.clone()));
                let payload = Self::of(schema, known.unwrap_or(ShapeId::ANY), payload)?;
                Self::Variant((name.as_str().into(), payload).into())
            }
            (Form::Struct { .. } | Form::Map { .. } | Form::Any, Json::Object(entries)) => {
                if let Form::Struct { fields, .. } = form
                    && (fields.iter())
                        .any(|field| field.is_required && !entries.contains_key(&field.name))
                {
                    return Err(Failure::BrokenInput);
                }
                Self::Entries(
                    (entries.iter())
                        .map(|(name, json)| {
                            Ok((name.as_str().into(), part(Step::Name(name.clone()), json)?))
                        })
                        .collect::<Result<_, _>>()?,
                )
            }
            _ => return Err(Failure::BrokenInput),
        })
    }
}
