//! Reads a RON value as JSON, the way serde would write the same value.

use serde_json::{Map, Value as Json};

use super::shape::{Field, Form, Schema, ShapeId, Variant};
use crate::ron::{Node, NodeKind, Number};

/// The value inside `Some(…)`, or else the node itself, as under `implicit_some`.
pub(crate) fn unwrap_some(node: Node<'_>) -> Node<'_> {
    node.as_some().unwrap_or(node)
}

/// What a variant carries.
#[derive(Clone, Copy)]
pub(crate) struct Payload<'a> {
    pub(crate) shape: ShapeId,
    /// For an inline payload this is the variant's own node.
    pub(crate) node: Node<'a>,
}

impl Variant {
    /// The payload in `node`, which has this variant's name, if its brackets are of the right kind.
    pub(crate) fn payload_in<'a>(&self, node: Node<'a>) -> Option<Payload<'a>> {
        let inner = match node.kind() {
            NodeKind::Struct | NodeKind::Tuple if self.is_inline => node,
            NodeKind::Tuple => node.only_child()?,
            _ => return None,
        };
        Some(Payload {
            shape: self.payload?,
            node: inner,
        })
    }
}

impl Schema {
    /// The value of `node`, with defaults filled in. A part that does not fit its shape is read as
    /// it stands, so that a wrong value can still be shown.
    pub fn read(&self, shape: ShapeId, node: Node<'_>) -> Json {
        match (&self[shape].form, node.kind()) {
            (Form::Optional(_), _) if node.is_none() => Json::Null,
            (Form::Optional(inner), _) => self.read(*inner, unwrap_some(node)),
            (Form::Unit, NodeKind::Name | NodeKind::Tuple) if node.children().next().is_none() => {
                Json::Null
            }
            (Form::Float(_), NodeKind::Number) => node.as_number().map(Number::as_float).into(),
            (Form::List { item, .. }, NodeKind::List) => node
                .children()
                .map(|child| self.read(*item, child))
                .collect(),
            (Form::Tuple(items), NodeKind::Tuple) if node.children().count() == items.len() => {
                items
                    .iter()
                    .zip(node.children())
                    .map(|(item, child)| self.read(*item, child))
                    .collect()
            }
            (Form::Map { value, .. }, NodeKind::Map) => node
                .entries()
                .map(|(key, child)| (key.key(), self.read(*value, child)))
                .collect(),
            (Form::Struct { fields, others, .. }, _) if node.is_struct() => {
                let mut object = self.read_fields(fields, Some(node));
                for (key, child) in node.entries() {
                    if let Some(others) = others
                        && !object.contains_key(&*key.key())
                    {
                        object.insert(key.key().into_owned(), self.read(*others, child));
                    }
                }
                object.into()
            }
            (Form::Enum(variants), _) => {
                let variant = variants
                    .iter()
                    .find(|variant| Some(variant.name.as_str()) == node.name());
                match variant.and_then(|variant| Some((variant, variant.payload_in(node)?))) {
                    Some((variant, payload)) => {
                        tagged(&variant.name, self.read(payload.shape, payload.node))
                    }
                    None if node.is_none() && variant.is_some() => node.source().into(),
                    None => to_json(node),
                }
            }
            _ => to_json(node),
        }
    }

    /// The fields of a struct, in the schema's order. With no node, they are all defaults.
    pub fn read_fields(&self, fields: &[Field], node: Option<Node<'_>>) -> Map<String, Json> {
        let value = |field: &Field| match node.and_then(|node| node.get(&field.name)) {
            Some(child) => Some(self.read(field.shape, child)),
            None => self.default_of(field),
        };
        fields
            .iter()
            .filter_map(|field| Some((field.name.clone(), value(field)?)))
            .collect()
    }
}

pub(super) fn tagged(name: &str, payload: Json) -> Json {
    Json::Object(Map::from_iter([(name.to_owned(), payload)]))
}

/// The value of `node`, with no schema to say what it should be.
pub fn to_json(node: Node<'_>) -> Json {
    let entries = || {
        node.entries()
            .map(|(key, value)| (key.key(), to_json(value)))
            .collect()
    };
    let items = || node.children().map(to_json).collect();
    match (node.kind(), node.name()) {
        (NodeKind::Bool, _) => node.as_bool().into(),
        (NodeKind::Number, _) => match node.as_number() {
            Some(Number::Integer(integer)) => serde_json::Number::from_i128(integer)
                .map_or_else(|| (integer as f64).into(), Json::Number),
            number => number.map(Number::as_float).into(),
        },
        (NodeKind::String, _) => node.as_str().into(),
        (NodeKind::Name, name) => name.filter(|_| !node.is_none()).into(),
        (NodeKind::Struct, Some(name)) => tagged(name, entries()),
        (NodeKind::Struct | NodeKind::Map, _) => entries(),
        (NodeKind::Tuple, Some(name)) => node.as_some().map_or_else(
            || tagged(name, node.only_child().map_or_else(items, to_json)),
            to_json,
        ),
        (NodeKind::Tuple, None) if node.is_struct() => Json::Null,
        (NodeKind::Tuple | NodeKind::List, _) => items(),
        (NodeKind::Exotic | NodeKind::Error, _) => node.source().into(),
    }
}
