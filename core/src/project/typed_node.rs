//! Walks from a record to a value in it, through its text and its schema together.

use crate::address::Step;
use crate::ron::{Node, NodeKind};
use crate::schema::{Form, Schema, ShapeId, unwrap_some};

/// A value that is written in a document.
#[derive(Clone, Copy)]
pub struct TypedNode<'a> {
    schema: &'a Schema,
    /// Its type.
    pub shape: ShapeId,
    /// Its syntax.
    pub node: Node<'a>,
    /// Whether the node is a variant whose brackets hold this value's fields or items.
    pub is_inline_payload: bool,
}

impl<'a> TypedNode<'a> {
    /// A whole record.
    pub fn root(schema: &'a Schema, record: Node<'a>) -> Self {
        Self {
            schema,
            shape: schema.root(),
            node: record,
            is_inline_payload: false,
        }
    }

    /// The form of its type.
    pub fn form(self) -> &'a Form {
        &self.schema[self.shape].form
    }

    /// Another value of the same schema.
    pub fn at(self, shape: ShapeId, node: Node<'a>) -> Self {
        Self {
            shape,
            node,
            is_inline_payload: false,
            ..self
        }
    }

    /// The value inside an optional one, or else the value itself.
    pub fn required(self) -> Self {
        if let Form::Optional(inner) = self.form() {
            self.at(*inner, unwrap_some(self.node))
        } else {
            self
        }
    }

    /// The part at `step`, if it is written.
    pub fn part(self, step: &Step) -> Option<Self> {
        let container = self.required().node;
        self.part_with(step, || match step {
            Step::Name(name) => container.get(name),
            Step::Index(index) => container.children().nth(*index),
        })
    }

    /// Like [`Self::part`], where `child` finds the field or item that the step leads to.
    pub(super) fn part_with(
        self,
        step: &Step,
        child: impl FnOnce() -> Option<Node<'a>>,
    ) -> Option<Self> {
        let whole = self.required();
        let shape = self.schema.part(whole.shape, step)?;
        let node = match (whole.form(), step, whole.node.kind()) {
            (Form::Enum(variants), Step::Name(name), _) => {
                let variant = variants
                    .iter()
                    .find(|variant| variant.name == *name && whole.node.name() == Some(name))?;
                return Some(Self {
                    is_inline_payload: variant.is_inline,
                    ..self.at(shape, variant.payload_in(whole.node)?.node)
                });
            }
            (Form::Struct { .. } | Form::Any, Step::Name(_), NodeKind::Struct)
            | (Form::Map { .. } | Form::Any, Step::Name(_), NodeKind::Map)
            | (Form::Tuple(_) | Form::Any, Step::Index(_), NodeKind::Tuple)
            | (Form::List { .. } | Form::Any, Step::Index(_), NodeKind::List) => child()?,
            _ => return None,
        };
        Some(self.at(shape, node))
    }

    /// Follows `steps` as far as they are written. Returns where it got to, and the steps left.
    pub fn follow(mut self, mut steps: &[Step]) -> (Self, &[Step]) {
        while let Some((step, rest)) = steps.split_first()
            && let Some(part) = self.part(step)
        {
            (self, steps) = (part, rest);
        }
        (self, steps)
    }
}

impl Schema {
    /// The shape of the part of `shape` at `step`.
    pub fn part(&self, shape: ShapeId, step: &Step) -> Option<ShapeId> {
        let shape = self.required(shape);
        match (&self[shape].form, step) {
            (Form::Any, _) => Some(shape),
            (Form::Struct { fields, others, .. }, Step::Name(name)) => fields
                .iter()
                .find(|field| field.name == *name)
                .map(|field| field.shape)
                .or(*others),
            (Form::Map { value, .. }, Step::Name(_)) => Some(*value),
            (Form::Enum(variants), Step::Name(name)) => {
                variants
                    .iter()
                    .find(|variant| variant.name == *name)?
                    .payload
            }
            (Form::List { item, .. }, Step::Index(_)) => Some(*item),
            (Form::Tuple(items), Step::Index(index)) => items.get(*index).copied(),
            _ => None,
        }
    }
}
