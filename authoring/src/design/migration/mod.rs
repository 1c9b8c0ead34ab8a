//! Rewrites the text of values for a schema change. What the change does not concern keeps its text.

mod retyping;

use std::cell::Cell;

use playbench_core::ron::{Document, Item, Items, NodeKind, Ron, Style};
use playbench_core::schema::{
    Field, Form, Schema, ShapeId, TypedNode, Variant, Writer, same_value,
};
use playbench_core::{Project, Step};
use serde_json::Value as Json;

use super::SchemaChange;
use super::kind::Presence;
use crate::edit::EditError;
use crate::edit::rewrite::{put_entry, with_part};

pub(super) struct Migration<'a> {
    project: &'a Project,
    pub(super) old: &'a Schema,
    /// The schema after the change, without its defaults.
    pub(super) new: &'a Schema,
    change: &'a SchemaChange,
    pub(super) lost_values: Cell<usize>,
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
        let found = self.old[shape]
            .pointer
            .as_deref()
            .and_then(|pointer| self.new.shape_at(pointer));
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
        let inner = place.inner().filter(|inner| {
            inner.shape == place.shape || matches!(place.form(), Form::Union { .. })
        });
        match (self.change, place.form()) {
            (_, form) if let Some(inner) = inner.filter(|_| !matches!(form, Form::Any)) => Ok(
                with_part(place.node, inner.node, &self.migrated(style, inner)?),
            ),
            (_, Form::Optional(_)) if place.node.is_none() => Ok(place.node.source().to_owned()),
            (_, Form::Optional(_)) if self.drops(place.required()) => Ok("None".to_owned()),
            (_, Form::Optional(_)) => Ok(with_part(
                place.node,
                place.required().node,
                &self.migrated(style, place.required())?,
            )),
            (SchemaChange::Retype { shape, kind }, _) if self.is_at(place.shape, shape) => {
                self.retyped(writer, place, kind)
            }
            _ => self.with_parts_migrated(writer, place),
        }
    }

    /// Like [`Self::migrated`], for a value that is in no file. There is no text if it stays as it is.
    pub(super) fn migrated_value(
        &self,
        shape: ShapeId,
        value: &Json,
    ) -> Result<Option<String>, EditError> {
        let document = Document::lenient(self.old.print(shape, value));
        let text = self.migrated(
            &Style::new_file(),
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
            _ if place.has_parts() && node.kind() != NodeKind::Range => {}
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

    fn fields<'b>(
        &self,
        writer: Writer<'b>,
        place: TypedNode<'b>,
        fields: &[Field],
        items: &mut Items<'b>,
    ) -> Result<(), EditError> {
        let field_at = |pointer: &str| fields.iter().find(|field| self.is_at(field.shape, pointer));
        let definition = self.old[place.shape]
            .definition
            .as_deref()
            .unwrap_or_default();
        // With no value, the field gets the one that a new record would.
        let add = |items: &mut Items<'b>, name: &str, value: Option<Json>| {
            let owner = self.new.shape_defined_at(definition).zip(
                self.new
                    .shape_defined_at(definition)
                    .and_then(|owner| self.new.part(owner, &Step::Name(name.to_owned()))),
            );
            let (owner, shape) = owner.ok_or("the changed field cannot be found again")?;
            let value = value.unwrap_or_else(|| self.project.initial_value(self.new, shape));
            put_entry(
                writer,
                TypedNode::root(writer.schema, place.node).at(owner, place.node),
                items,
                name,
                &value,
            )
        };
        // A record that leaves a field out has its default, and loses whatever that does.
        for field in fields
            .iter()
            .filter(|field| place.entry(&field.name).is_none())
        {
            if let (
                SchemaChange::RemoveVariant { .. } | SchemaChange::Retype { .. },
                Some(default),
            ) = (self.change, self.old.default_of(field))
            {
                self.migrated_value(field.shape, &default)?;
            }
        }
        match self.change {
            SchemaChange::AddField {
                owner,
                name,
                presence: Presence::Required,
                ..
            } if owner == definition && place.entry(name).is_none() => add(items, name, None)?,
            SchemaChange::RenameField { field, name } if let Some(field) = field_at(field) => {
                for (item, (key, _)) in items
                    .items
                    .iter_mut()
                    .zip(place.node.entries())
                    .filter(|(item, _)| item.has_key(&field.name))
                {
                    item.key
                        .replace_range(..key.source().len(), &Ron::name(name).inline());
                }
            }
            SchemaChange::RemoveField { field }
                if let Some(field) = field_at(field)
                    && place.entry(&field.name).is_some() =>
            {
                self.lose();
                items.remove_where(|item| item.has_key(&field.name));
            }
            SchemaChange::SetPresence { field, presence } if let Some(field) = field_at(field) => {
                let default = self
                    .old
                    .default_of(field)
                    .filter(|default| !default.is_null());
                match (
                    items
                        .items
                        .iter_mut()
                        .find(|item| item.has_key(&field.name)),
                    presence,
                ) {
                    (Some(item), _) => self.present(writer, field, presence, item)?,
                    (None, Presence::Required) => add(items, &field.name, default)?,
                    (None, Presence::Optional) if default.is_some() => {
                        add(items, &field.name, default)?;
                    }
                    (None, Presence::Default(new))
                        if default.is_some_and(|old| !same_value(&old, new)) =>
                    {
                        self.lose();
                    }
                    (None, _) => {}
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Puts `Some` around the value of a field or takes it away, as its new presence needs.
    fn present(
        &self,
        writer: Writer<'_>,
        field: &Field,
        presence: &Presence,
        item: &mut Item<'_>,
    ) -> Result<(), EditError> {
        let (shape, Some(node)) = (self.successor(field.shape)?, item.node) else {
            return Ok(());
        };
        let [was_optional, is_optional] = [
            self.old.required(field.shape) != field.shape,
            self.new.required(shape) != shape,
        ];
        if is_optional && !was_optional {
            item.value = writer
                .some(Ron::Atom(std::mem::take(&mut item.value)))
                .inline();
        } else if was_optional && !is_optional && node.is_none() {
            let value = if let Presence::Default(value) = presence {
                value.clone()
            } else {
                self.project.initial_value(self.new, shape)
            };
            item.value = writer.value(shape, &value)?.inline();
        } else if let Some(inner) = node.as_some().filter(|_| was_optional && !is_optional) {
            // Whatever the migration did, it did inside the brackets.
            let [before, after] = [
                inner.span().start() - node.span().start(),
                node.span().end() - inner.span().end(),
            ];
            item.value = item.value[before..item.value.len() - after].to_owned();
        }
        Ok(())
    }

    /// Whether the value at `place` is of the variant that is removed, with nothing to replace it.
    fn drops(&self, place: TypedNode<'_>) -> bool {
        let drops = match self.change {
            SchemaChange::RemoveVariant {
                owner,
                variant,
                replacement: None,
            } => self.is_variant(place, owner, variant),
            _ => false,
        };
        if drops {
            self.lose();
        }
        drops
    }

    fn is_variant(&self, place: TypedNode<'_>, owner: &str, name: &str) -> bool {
        matches!(place.form(), Form::Enum(_))
            && self.old[place.shape].definition.as_deref() == Some(owner)
            && place.node.name() == Some(name)
    }

    fn variant(
        &self,
        writer: Writer<'_>,
        place: TypedNode<'_>,
        variants: &[Variant],
    ) -> Result<String, EditError> {
        let node = place.node;
        if let SchemaChange::RemoveVariant {
            owner,
            variant,
            replacement,
        } = self.change
            && self.is_variant(place, owner, variant)
        {
            self.lose();
            let default = self.old[place.shape]
                .default
                .as_ref()
                .and_then(|default| self.old.variant_of(place.shape, default));
            let wanted = replacement
                .as_ref()
                .or(default.map(|(default, _)| &default.name));
            let kept = || variants.iter().filter(|other| other.name != *variant);
            let chosen = kept()
                .find(|other| Some(&other.name) == wanted)
                .or_else(|| kept().next())
                .ok_or("no variant is left")?;
            return Ok(Writer {
                schema: self.old,
                ..writer
            }
            .value(
                place.shape,
                &self.replacement(place.shape, variant, chosen)?,
            )?
            .inline());
        }
        let mut text = match node
            .name()
            .and_then(|name| place.part(&Step::Name(name.to_owned())))
        {
            Some(payload) => match self.change {
                SchemaChange::Retype { shape, .. } if self.is_at(payload.shape, shape) => {
                    self.retyped_payload(writer, place, payload)?
                }
                _ => with_part(node, payload.node, &self.migrated(writer.style, payload)?),
            },
            None => node.source().to_owned(),
        };
        if let SchemaChange::RenameVariant {
            owner,
            variant,
            name,
        } = self.change
            && self.is_variant(place, owner, variant)
        {
            text.replace_range(..node.head().range().len(), &Ron::name(name).inline());
        }
        Ok(text)
    }

    /// The value that `chosen` starts with, which must not hold the variant that is `removed`.
    fn replacement(
        &self,
        shape: ShapeId,
        removed: &str,
        chosen: &Variant,
    ) -> Result<Json, EditError> {
        let kept = self.old[shape]
            .definition
            .as_deref()
            .map(|definition| self.new.variants_defined_at(definition))
            .unwrap_or_default();
        match kept.iter().find(|variant| variant.name == chosen.name) {
            Some(variant) => Ok(self.project.initial_variant(self.new, variant)),
            // An enum of one name is spelled so simply that it may have another definition.
            None if chosen.payload.is_none() => Ok(chosen.name.as_str().into()),
            None => Err(format!("`{removed}` cannot be replaced with `{}`", chosen.name).into()),
        }
    }

    /// A group's fields stand in the variant's own brackets, and any other value has those around it.
    fn retyped_payload(
        &self,
        writer: Writer<'_>,
        variant: TypedNode<'_>,
        payload: TypedNode<'_>,
    ) -> Result<String, EditError> {
        let shape = self.successor(payload.shape)?;
        let variants = self.new.variants_defined_at(
            self.old[variant.shape]
                .definition
                .as_deref()
                .unwrap_or_default(),
        );
        let is_inline = variants
            .iter()
            .any(|own| own.payload == Some(shape) && own.is_inline);
        let (name, text) = (
            &variant.node.source()[..variant.node.head().range().len()],
            self.migrated(writer.style, payload)?,
        );
        let text = match text
            .strip_prefix('[')
            .and_then(|list| list.strip_prefix(name))
        {
            Some(rest) if payload.is_inline_payload => format!("[{rest}"),
            _ => text
                .strip_prefix(name)
                .filter(|_| payload.is_inline_payload)
                .unwrap_or(&text)
                .to_owned(),
        };
        Ok(if is_inline {
            format!("{name}{text}")
        } else {
            format!("{name}({text})")
        })
    }
}
