//! Reads a RON value as JSON, the way serde would write the same value.

use serde_json::{Map, Value as Json};

use super::shape::{Field, Form, Schema, ShapeId};
use super::spelling::Notation;
use super::typed_node::TypedNode;
use crate::ron::{Node, NodeKind, Number};

/// The value inside `Some(…)`, or else the node itself, as under `implicit_some`.
pub(crate) fn unwrap_some(node: Node<'_>) -> Node<'_> {
    node.as_some().unwrap_or(node)
}

impl TypedNode<'_> {
    /// Its value, with defaults filled in. A part that does not fit its shape is read as it stands,
    /// so that a wrong value can still be shown.
    pub fn json(self) -> Json {
        let place = self.required();
        let (node, read) = (place.node, |shape, node| place.at(shape, node).json());
        match place.form() {
            Form::Optional(inner) if place.some(*inner).is_none() => Json::Null,
            Form::Unit if place.is_unit() => Json::Null,
            Form::Float(_) if node.kind() == NodeKind::Number => {
                node.as_number().map(Number::as_float).into()
            }
            Form::String { .. } if place.spelling().notation == Notation::Unquoted => {
                node.key().into()
            }
            Form::Enum(_) if let Some((name, payload)) = place.named_payload() => {
                tagged(name, payload.json())
            }
            Form::Enum(_)
                if let Some(variant) = place.variant().filter(|_| !node.is_container()) =>
            {
                variant.name.as_str().into()
            }
            _ if !place.has_parts() => to_json(node),
            Form::List { item, .. } => node.children().map(|child| read(*item, child)).collect(),
            Form::Tuple(items) if node.children().count() == items.len() => {
                let pairs = items.iter().zip(node.children());
                pairs.map(|(item, child)| read(*item, child)).collect()
            }
            Form::Map { value, .. } => node
                .entries()
                .map(|(key, child)| (place.name_of(key), read(*value, child)))
                .collect(),
            Form::Struct { fields, others, .. } => {
                let mut entries = Vec::from_iter(
                    node.entries()
                        .map(|(key, child)| (place.name_of(key), child)),
                );
                entries.sort_by(|(a, _), (b, _)| a.cmp(b));
                let mut object = Map::new();
                for field in fields {
                    let first = entries.partition_point(|(name, _)| **name < *field.name);
                    let written = match entries.get(first) {
                        _ if node.kind() == NodeKind::Range => node.get(&field.name),
                        Some((name, child)) if *name == field.name => Some(*child),
                        _ => None,
                    };
                    let written = written.map(|child| read(field.shape, child));
                    if let Some(value) = written.or_else(|| self.schema.default_of(field)) {
                        object.insert(field.name.clone(), value);
                    }
                }
                for (key, child) in node.entries() {
                    if let Some(others) = others {
                        object
                            .entry(place.name_of(key))
                            .or_insert_with(|| read(*others, child));
                    }
                }
                object.into()
            }
            Form::Any if place.is_inline_payload => contents(node),
            _ => to_json(node),
        }
    }

    /// Whether it is `()`, or the name of a unit struct.
    pub(super) fn is_unit(self) -> bool {
        match self.node.kind() {
            NodeKind::Name if self.node.is_none() => {
                self.spelling().is_buffered || self.spelling().struct_name.is_none()
            }
            NodeKind::Name => true,
            NodeKind::Tuple => {
                self.node.is_struct() && (self.is_inline_payload || self.node.name().is_none())
            }
            _ => false,
        }
    }
}

impl Schema {
    /// The value of `node`, as [`TypedNode::json`] gives it.
    pub fn read(&self, shape: ShapeId, node: Node<'_>) -> Json {
        TypedNode::new(self, shape, node).json()
    }

    /// Those of these fields that have a default, each with it.
    pub fn defaults_of(&self, fields: &[Field]) -> Map<String, Json> {
        let default = |field: &Field| Some((field.name.clone(), self.default_of(field)?));
        fields.iter().filter_map(default).collect()
    }
}

pub(super) fn tagged(name: &str, payload: Json) -> Json {
    Json::Object(Map::from_iter([(name.to_owned(), payload)]))
}

/// What stands between the brackets of a container.
fn contents(node: Node<'_>) -> Json {
    if matches!(node.kind(), NodeKind::Struct | NodeKind::Map) {
        node.entries()
            .map(|(key, value)| (key.key(), to_json(value)))
            .collect()
    } else {
        node.children().map(to_json).collect()
    }
}

/// The value of `node`, with no schema to say what it should be.
pub fn to_json(node: Node<'_>) -> Json {
    match (node.kind(), node.name()) {
        (NodeKind::Bool, _) => node.as_bool().into(),
        (NodeKind::Number, _) => match node.as_number() {
            Some(Number::Integer(integer)) => serde_json::Number::from_i128(integer)
                .map_or_else(|| (integer as f64).into(), Json::Number),
            number => number.map(Number::as_float).into(),
        },
        (NodeKind::String | NodeKind::Char, _) => node.key().into(),
        (NodeKind::Name, name) => name.filter(|_| !node.is_none()).into(),
        (NodeKind::Range, _) => ["start", "end"]
            .into_iter()
            .filter_map(|bound| Some((bound, to_json(node.get(bound)?))))
            .collect(),
        (NodeKind::Bytes | NodeKind::Error, _) => node.source().into(),
        (_, Some(name)) => {
            let payload = node.only_child().map_or_else(|| contents(node), to_json);
            if name == "Some" {
                payload
            } else {
                tagged(name, payload)
            }
        }
        (NodeKind::Tuple, None) if node.is_struct() => Json::Null,
        (_, None) => contents(node),
    }
}
