//! Rewrites the text of values for a schema change. What the change does not concern keeps its text.

mod fields;
mod retyping;
mod variants;

use std::cell::Cell;

use playbench_core::ron::{Document, NodeKind, Style};
use playbench_core::schema::{Form, Notation, Schema, ShapeId, TypedNode, Writer};
use playbench_core::wording::quoted;
use playbench_core::{Project, Step};
use serde_json::Value as Json;

use super::SchemaChange;
use crate::edit::EditError;
use crate::edit::rewrite::with_part;

pub(super) struct Migration<'a> {
    project: &'a Project,
    pub(super) old: &'a Schema,
    /// The schema after the change, without its defaults.
    pub(super) new: &'a Schema,
    change: &'a SchemaChange,
    pub(super) lost_values: Cell<usize>,
    /// Whether a field is added that a record has written already.
    pub(super) declares_written_field: Cell<bool>,
}

impl<'a> Migration<'a> {
    pub(super) fn new(
        project: &'a Project,
        old: &'a Schema,
        new: &'a Schema,
        change: &'a SchemaChange,
    ) -> Self {
        Self {
            project,
            old,
            new,
            change,
            lost_values: Cell::new(0),
            declares_written_field: Cell::new(false),
        }
    }

    fn lose(&self) {
        self.lost_values.set(self.lost_values.get() + 1);
    }

    fn is_at(&self, shape: ShapeId, pointer: &str) -> bool {
        self.old[shape].pointer.as_deref() == Some(pointer)
    }

    /// The shape in the new schema that stands where `shape` did.
    fn successor(&self, shape: ShapeId) -> Result<ShapeId, EditError> {
        let own = &self.old[shape];
        // One place of a schema has two shapes if serde buffers only some of its values.
        let found = (self.new.all_shapes())
            .filter(|(_, new)| new.pointer.is_some() && new.pointer == own.pointer)
            .min_by_key(|(_, new)| new.spelling.is_buffered != own.spelling.is_buffered)
            .map(|(shape, _)| shape);
        found.ok_or_else(|| "the changed part of the type cannot be found again".into())
    }

    /// The text of the value at `place` once it fits the new schema.
    pub(super) fn migrated(
        &self,
        style: &Style,
        place: TypedNode<'_>,
    ) -> Result<String, EditError> {
        let writer = Writer {
            schema: self.new,
            style,
        };
        if let Some(kind) = self.new_kind(place) {
            return self.retyped(writer, place, kind);
        }
        let Some(inner) = place.inner().filter(|inner| inner.shape != ShapeId::ANY) else {
            return self.with_parts_migrated(writer, place);
        };
        let is_unwrapping = inner.shape == place.shape;
        let text = match place.form() {
            Form::Optional(_) if !is_unwrapping && self.drops(inner) => {
                return Ok("None".to_owned());
            }
            Form::Optional(_) if !is_unwrapping && place.is_explicit_some() => {
                return self.enclosed(writer, place, inner);
            }
            _ => self.migrated(style, inner)?,
        };
        if !is_unwrapping {
            self.refuse_other_branch(style, place, inner, &text)?;
        }
        Ok(with_part(place.node, inner.node, &text))
    }

    /// An untagged union's value is of the first branch that fits, which must be the same for its new `text`.
    fn refuse_other_branch(
        &self,
        style: &Style,
        union: TypedNode<'_>,
        branch: TypedNode<'_>,
        text: &str,
    ) -> Result<(), EditError> {
        let Form::Union {
            tag: None,
            branches: old,
        } = union.form()
        else {
            return Ok(());
        };
        let earlier = old.iter().take_while(|own| own.shape != branch.shape);
        let mut document = Document::parse(without_holder(branch, text).to_owned());
        document.extensions = style.extensions;
        for shape in earlier.filter_map(|own| self.successor(own.shape).ok()) {
            if TypedNode::new(self.new, shape, document.root()).is_valid() {
                let value = quoted(union.node.source());
                return Err(
                    format!("{value} would be read as another variant than it is now").into(),
                );
            }
        }
        Ok(())
    }

    /// Like [`Self::migrated`], for a value that is in no file. There is no text if it stays as it is.
    pub(super) fn migrated_value(
        &self,
        shape: ShapeId,
        value: &Json,
    ) -> Result<Option<String>, EditError> {
        let document = Document::lenient(self.old.print(shape, value));
        let text = self.migrated(
            &Style::lenient(),
            TypedNode::root(self.old, document.root()).at(shape, document.root()),
        )?;
        Ok(Some(text).filter(|text| *text != **document.text()))
    }

    fn with_parts_migrated(
        &self,
        writer: Writer<'_>,
        place: TypedNode<'_>,
    ) -> Result<String, EditError> {
        let (node, form) = (place.node, place.form());
        match form {
            Form::Enum(variants) => return self.variant(writer, place, variants),
            Form::Any => return Ok(node.source().to_owned()),
            _ if place.lacks_newtype() => return Ok(node.source().to_owned()),
            Form::Struct { fields, .. } if node.kind() == NodeKind::Range => {
                self.refuse_change_of_range(place, fields)?;
                return Ok(node.source().to_owned());
            }
            _ if place.has_parts() => {}
            _ => return Ok(node.source().to_owned()),
        }
        let (mut items, mut dropped) = (place.items(), Vec::new());
        let mut keys = node.entries().map(|(key, _)| key);
        for (index, item) in items.items.iter_mut().enumerate() {
            let step = item.name.clone().map_or(Step::Index(index), Step::Name);
            let key = if let Form::Map { key, .. } = form {
                keys.next().map(|node| place.at(*key, node))
            } else {
                None
            };
            let Some(part) = self
                .old
                .part(place.shape, &step)
                .zip(item.node)
                .map(|(shape, node)| place.at(shape, node))
            else {
                continue;
            };
            if matches!(form, Form::List { .. } | Form::Map { .. })
                && place.spelling().notation != Notation::Array
                && key.into_iter().chain([part]).any(|place| self.drops(place))
            {
                dropped.push(index);
                continue;
            }
            item.value = self.migrated(writer.style, part)?;
            if let Some(key) = key {
                item.key.replace_range(
                    ..key.node.source().len(),
                    &self.migrated(writer.style, key)?,
                );
            }
        }
        for index in dropped.into_iter().rev() {
            items.remove(index);
        }
        if let Form::Struct { fields, .. } = form {
            self.fields(writer, place, fields, &mut items)?;
        }
        Ok(items.join())
    }
}

/// The `text` of the value at `place`, without the name of a variant or `Some` whose brackets it shares.
fn without_holder<'t>(place: TypedNode<'_>, text: &'t str) -> &'t str {
    let holder = place.node.name().filter(|_| place.is_inline_payload);
    holder
        .and_then(|name| text.strip_prefix(name))
        .unwrap_or(text)
}

/// The `text` of a value with round brackets, under another name.
fn renamed(name: &str, text: &str) -> Option<String> {
    let start = text.find('(').filter(|_| text.ends_with(')'))?;
    Some(format!("{name}{}", &text[start..]))
}
