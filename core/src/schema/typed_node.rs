//! Walks from a record to a value in it, through its text and its schema together.
//!
//! This is where RON's ways of enclosing a value are told apart: newtypes, `Some` and variants,
//! under each of its extensions.

use std::borrow::Cow;

use super::check::Checker;
use super::shape::{Form, Schema, Shape, ShapeId, Variant};
use super::spelling::{Notation, Spelling};
use crate::address::Step;
use crate::ron::{Items, Node, NodeKind};

/// A value that is written in a document.
#[derive(Clone, Copy)]
pub struct TypedNode<'a> {
    pub(super) schema: &'a Schema,
    /// Its type.
    pub shape: ShapeId,
    /// Its syntax.
    pub node: Node<'a>,
    /// Whether the node is a variant, or a `Some`, whose brackets are this value's too.
    pub is_inline_payload: bool,
    /// Whether the node lies inside the newtypes of its shape.
    pub(super) is_unwrapped: bool,
}

/// A value that lacks the brackets of a newtype, or has another name before them.
pub(super) struct MissingNewtype<'a> {
    pub(super) name: &'a str,
    pub(super) node: Node<'a>,
}

impl<'a> TypedNode<'a> {
    /// A whole record.
    pub fn root(schema: &'a Schema, record: Node<'a>) -> Self {
        Self::new(schema, schema.root(), record)
    }

    /// A value of any shape.
    pub fn new(schema: &'a Schema, shape: ShapeId, node: Node<'a>) -> Self {
        Self {
            schema,
            shape,
            node,
            is_inline_payload: false,
            is_unwrapped: false,
        }
    }

    pub(super) fn own(self) -> &'a Shape {
        &self.schema[self.shape]
    }

    /// The form of its type.
    pub fn form(self) -> &'a Form {
        &self.own().form
    }

    /// How its type is written.
    pub fn spelling(self) -> &'a Spelling {
        &self.own().spelling
    }

    /// Another value of the same schema.
    pub fn at(self, shape: ShapeId, node: Node<'a>) -> Self {
        Self::new(self.schema, shape, node)
    }

    /// The same text, as a value of another shape.
    pub(super) fn as_shape(self, shape: ShapeId) -> Self {
        Self {
            shape,
            is_unwrapped: false,
            ..self
        }
    }

    fn inline(self, shape: ShapeId) -> Self {
        Self {
            is_inline_payload: true,
            ..self.as_shape(shape)
        }
    }

    /// The value inside its newtypes. `visit` gets each one that has brackets of its own.
    #[inline]
    pub(super) fn unwrap_newtypes(
        mut self,
        mut visit: impl FnMut(&'a str, Node<'a>),
    ) -> Result<Self, MissingNewtype<'a>> {
        if self.is_unwrapped {
            return Ok(self);
        }
        for name in &self.own().spelling.newtypes {
            let (node, extensions) = (self.node, self.node.document().extensions);
            let inner = node.only_child().filter(|_| node.kind() == NodeKind::Tuple);
            let is_named_well = match node.name() {
                Some(written) => written == name,
                None if extensions.is_lenient => !self.schema.may_be_one_tuple(self.shape),
                None => !extensions.explicit_struct_names,
            };
            match inner {
                Some(inner) if self.is_inline_payload => self.node = inner,
                _ if extensions.unwrap_newtypes && !self.is_inline_payload => {}
                Some(inner) if is_named_well => {
                    visit(name, node);
                    self.node = inner;
                }
                _ if extensions.is_lenient => continue,
                _ => return Err(MissingNewtype { name, node }),
            }
            self.is_inline_payload = false;
        }
        self.is_unwrapped = true;
        Ok(self)
    }

    /// The value inside its newtypes, or the value itself where they are not written as they must be.
    pub fn unwrapped(self) -> Self {
        self.unwrap_newtypes(|_, _| {}).unwrap_or(self)
    }

    /// Whether a newtype of its shape is not written as it must be.
    pub fn lacks_newtype(self) -> bool {
        self.unwrap_newtypes(|_, _| {}).is_err()
    }

    /// Whether it is `Some(…)` in so many words.
    pub fn is_explicit_some(self) -> bool {
        !self.is_inline_payload && self.node.is_container() && self.node.name() == Some("Some")
    }

    /// What the brackets of this variant or `Some` hold, if they hold what a `shape` needs.
    fn enclosed(self, shape: ShapeId) -> Option<Self> {
        let extensions = self.node.document().extensions;
        let only = self.node.only_child();
        let shares_brackets =
            if self.spelling().is_buffered || self.shape == ShapeId::ANY || extensions.is_lenient {
                only.is_none()
            } else {
                extensions.unwrap_variant_newtypes
                    && self.schema.shares_brackets(shape, Some(self.node))
            };
        match only {
            _ if !self.node.is_container() => None,
            _ if shares_brackets => Some(self.inline(shape)),
            only => Some(self.at(shape, only?)),
        }
    }

    /// The value of shape `inner` in this optional one.
    pub(super) fn some(self, inner: ShapeId) -> Option<Self> {
        let is_unit = self.spelling().is_buffered && self.node.source() == "()";
        if self.node.is_none() || is_unit {
            None
        } else if self.is_explicit_some() {
            self.enclosed(inner).or(Some(self.as_shape(inner)))
        } else {
            Some(self.as_shape(inner))
        }
    }

    /// The variant of this enum that it names, and the node that has the name.
    pub fn variant_name(self) -> Option<(Cow<'a, str>, Node<'a>)> {
        let spelling = self.spelling();
        let (name, node) = match self.node.name() {
            Some(name) if !self.is_inline_payload => (name.into(), self.node),
            _ if !spelling.is_buffered => return None,
            _ if self.node.kind() == NodeKind::String => (self.node.key(), self.node),
            _ => {
                let (key, _) = self.node.only_entry()?;
                (key.key(), key)
            }
        };
        Some((spelling.unaliased(name), node))
    }

    /// The variant that this value of an enum is.
    pub fn variant(self) -> Option<&'a Variant> {
        let (Form::Enum(variants), (name, _)) = (self.form(), self.variant_name()?) else {
            return None;
        };
        variants.iter().find(|variant| variant.name == name)
    }

    /// The payload in this value of `variant`, if its brackets are of the right kind.
    pub(super) fn payload(self, variant: &Variant) -> Option<Self> {
        let shape = variant.payload?;
        if self.node.name().is_none() || self.is_inline_payload {
            Some(self.at(shape, self.node.only_entry()?.1))
        } else if variant.is_inline && !self.spelling().is_buffered {
            self.node.is_container().then(|| self.inline(shape))
        } else {
            self.enclosed(shape)
        }
    }

    /// The value one level in, if this one is only a newtype, a `Some` or a union around it.
    pub fn inner(self) -> Option<Self> {
        if !self.is_unwrapped && !self.spelling().newtypes.is_empty() {
            return self.unwrap_newtypes(|_, _| {}).ok();
        }
        match self.form() {
            Form::Optional(inner) => self.some(*inner),
            Form::Union { .. } => Checker::new(self.schema, self.node.document()).branch(self),
            Form::Any if self.is_explicit_some() => {
                self.as_shape(ShapeId::ANY).enclosed(ShapeId::ANY)
            }
            Form::Enum(_) if self.spelling().is_open && self.variant().is_none() => {
                Some(self.as_shape(ShapeId::ANY))
            }
            _ => None,
        }
    }

    /// The value inside any newtypes, `Some` and unions.
    pub fn required(mut self) -> Self {
        while let Some(inner) = self.inner() {
            self = inner;
        }
        self
    }

    /// Whether the node has the brackets that its form wants around its parts.
    pub fn has_parts(self) -> bool {
        let (spelling, kind) = (self.spelling(), self.node.kind());
        let is_lenient = spelling.is_buffered || self.node.document().extensions.is_lenient;
        match (self.form(), spelling.notation) {
            (Form::Struct { .. }, _) if kind == NodeKind::Range => self.own().is_range(self.node),
            (Form::Struct { .. } | Form::Map { .. }, _) if spelling.is_buffered => {
                matches!(kind, NodeKind::Struct | NodeKind::Map)
            }
            (Form::Struct { .. }, Notation::Braces | Notation::Tagged) if kind == NodeKind::Map => {
                true
            }
            (Form::Struct { .. }, Notation::Braces) if !is_lenient => false,
            (Form::Struct { .. }, _) => self.node.is_struct(),
            (Form::Map { .. }, _) => kind == NodeKind::Map,
            (Form::List { .. } | Form::Tuple(_), _) if spelling.is_buffered => {
                matches!(kind, NodeKind::List | NodeKind::Tuple) && self.node.source() != "()"
            }
            (Form::List { .. }, Notation::Array) => {
                kind == NodeKind::Tuple || is_lenient && kind == NodeKind::List
            }
            (Form::List { .. }, _) => kind == NodeKind::List,
            (Form::Tuple(_), _) => kind == NodeKind::Tuple,
            (Form::Any, _) => {
                self.node.is_container() && (self.is_inline_payload || self.node.name().is_none())
            }
            _ => false,
        }
    }

    /// The name of a field or key of this struct or map, however it is spelled.
    #[inline]
    pub fn name_of(self, key: Node<'a>) -> Cow<'a, str> {
        match self.form() {
            Form::Map { key: shape, .. } => self.at(*shape, key).key_name(),
            _ => self.spelling().unaliased(key.key()),
        }
    }

    /// This value as the name of an entry in JSON, or as the id of a record.
    pub fn key_name(self) -> Cow<'a, str> {
        let place = self.unwrapped();
        match (place.form(), place.variant()) {
            (Form::Any | Form::Bool | Form::Integer(_) | Form::String { .. }, _) => {
                place.node.key()
            }
            (_, Some(variant)) if variant.payload.is_none() => variant.name.as_str().into(),
            _ => self.schema.print(self.shape, &self.json()).into(),
        }
    }

    /// The value under a field's name or a map's key.
    pub fn entry(self, name: &str) -> Option<Node<'a>> {
        if self.node.kind() == NodeKind::Range {
            return self.node.get(name);
        }
        let mut entries = self.node.entries();
        Some(entries.find(|(key, _)| self.name_of(*key) == name)?.1)
    }

    /// Its items, each under the name that [`Self::name_of`] gives.
    pub fn items(self) -> Items<'a> {
        let mut items = Items::of(self.node);
        for (item, (key, _)) in items.items.iter_mut().zip(self.node.entries()) {
            item.name = Some(self.name_of(key).into_owned());
        }
        items
    }

    /// The fields, entries or items that are written in it, each with the step to it.
    pub fn parts(self) -> impl Iterator<Item = (Step, Self)> {
        let has_items = matches!(self.node.kind(), NodeKind::List | NodeKind::Tuple);
        let entries = self.node.entries();
        let entries =
            entries.map(move |(key, value)| (Step::Name(self.name_of(key).into_owned()), value));
        let items = (0..)
            .map(Step::Index)
            .zip(self.node.children().take_while(move |_| has_items));
        entries.chain(items).filter_map(move |(step, node)| {
            let part = self.at_step(&step, node)?;
            Some((step, part))
        })
    }

    /// The field of this name, if it is written.
    pub fn field(self, name: &str) -> Option<Self> {
        self.part(&Step::Name(name.to_owned()))
    }

    /// The part at `step`, if it is written.
    pub fn part(self, step: &Step) -> Option<Self> {
        let whole = self.required();
        if let Some((name, payload)) = whole.named_payload() {
            return matches!(step, Step::Name(wanted) if *wanted == name).then_some(payload);
        }
        let has_keys = !matches!(whole.node.kind(), NodeKind::List | NodeKind::Tuple);
        let node = match step {
            _ if !whole.has_parts() => None,
            Step::Name(name) => whole.entry(name),
            Step::Index(_) if has_keys => None,
            Step::Index(index) => whole.node.children().nth(*index),
        };
        whole.at_step(step, node?)
    }

    /// `node` as its part at `step`.
    pub(crate) fn at_step(self, step: &Step, node: Node<'a>) -> Option<Self> {
        Some(self.at(self.schema.part(self.shape, step)?, node))
    }

    /// The name and the payload of a variant that has one. In a free-form value, any name is a variant's.
    pub fn named_payload(self) -> Option<(&'a str, Self)> {
        if !matches!(self.form(), Form::Any) {
            let variant = self.variant()?;
            return Some((&variant.name, self.payload(variant)?));
        }
        let name = self.node.name().filter(|_| !self.is_inline_payload)?;
        Some((name, self.as_shape(ShapeId::ANY).enclosed(ShapeId::ANY)?))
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

    /// Whether the checker finds no error in it.
    pub fn is_valid(self) -> bool {
        let mut checker = Checker::new(self.schema, self.node.document());
        !self.node.has_syntax_error()
            && self.node.kind() != NodeKind::Error
            && checker.accepts(self)
    }
}

impl Schema {
    /// The shape of the part of `shape` at `step`. A union must be [resolved](Self::resolve) first.
    pub fn part(&self, shape: ShapeId, step: &Step) -> Option<ShapeId> {
        let shape = self.required(shape);
        match (&self[shape].form, step) {
            (Form::Any, _) => Some(ShapeId::ANY),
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
