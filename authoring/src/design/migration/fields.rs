//! Adds, renames and removes the fields of a struct, and changes whether they may be left out.

use playbench_core::Step;
use playbench_core::ron::{Document, Item, Items, NodeKind, Ron};
use playbench_core::schema::{Field, TypedNode, Writer, same_value};
use playbench_core::wording::quoted;
use serde_json::Value as Json;

use super::{Migration, renamed};
use crate::design::{Presence, SchemaChange};
use crate::edit::EditError;
use crate::edit::rewrite::put_entry;

impl Migration<'_> {
    /// A range such as `1..3` has no place for other fields than its own.
    pub(super) fn refuse_change_of_range(
        &self,
        place: TypedNode<'_>,
        fields: &[Field],
    ) -> Result<(), EditError> {
        let is_changed = match self.change {
            SchemaChange::AddField { owner, .. } => {
                self.old[place.shape].definition.as_ref() == Some(owner)
            }
            SchemaChange::RenameField { field, .. }
            | SchemaChange::RemoveField { field }
            | SchemaChange::SetPresence { field, .. }
            | SchemaChange::Retype { shape: field, .. } => {
                fields.iter().any(|own| self.is_at(own.shape, field))
            }
            _ => false,
        };
        if is_changed {
            let range = quoted(place.node.source());
            return Err(format!("{range} is a range, whose fields cannot be changed").into());
        }
        Ok(())
    }

    pub(super) fn fields<'b>(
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
                presence,
                ..
            } if owner == definition => {
                if place.entry(name).is_some() {
                    self.declares_written_field.set(true);
                } else if *presence == Presence::Required {
                    add(items, name, None)?;
                }
            }
            SchemaChange::RenameField { field, name } if let Some(field) = field_at(field) => {
                // One that is written under an alias stays so.
                let entries = items.items.iter_mut().zip(place.node.entries());
                for (item, (key, _)) in entries.filter(|(_, (key, _))| key.key() == field.name) {
                    let name = match key.kind() {
                        NodeKind::String => Ron::string(name),
                        _ => Ron::name(name),
                    };
                    item.key.replace_range(..key.source().len(), &name.inline());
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
                    (None, _) if self.old[field.shape].has_unknown_default => {
                        return Err(format!(
                            "a record leaves `{}` out, and only the game knows its default: give it a value there first",
                            field.name
                        ).into());
                    }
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
        let was_optional = self.old.required(field.shape) != field.shape;
        if was_optional == (self.new.required(shape) != shape) {
            return Ok(());
        }
        let (place, text) = (TypedNode::new(self.old, field.shape, node), &item.value);
        // The second text is for a value that shares its brackets with `Some`.
        let texts = match place.inner() {
            _ if !was_optional => [
                Some(writer.some(Ron::Atom(text.clone())).inline()),
                renamed("Some", text),
            ],
            None => {
                let value = match presence {
                    Presence::Default(value) => value.clone(),
                    _ => self.project.initial_value(self.new, shape),
                };
                item.value = writer.value(shape, &value)?.inline();
                return Ok(());
            }
            Some(inner) => {
                // Whatever the migration did, it did inside the brackets.
                let before = inner.node.span().start() - node.span().start();
                let after = node.span().end() - inner.node.span().end();
                let inside = text.get(before..text.len().saturating_sub(after));
                [
                    inside
                        .filter(|_| !inner.is_inline_payload)
                        .map(str::to_owned),
                    renamed("", text),
                ]
            }
        };
        let extensions = writer.style.extensions;
        let needs_trial = extensions.unwrap_variant_newtypes && place.is_valid();
        let fits = |text: &String| {
            let mut document = Document::parse(text.clone());
            document.extensions = extensions;
            TypedNode::new(self.new, shape, document.root()).is_valid()
        };
        item.value = match texts
            .into_iter()
            .flatten()
            .find(|text| !needs_trial || fits(text))
        {
            Some(text) => text,
            None => writer.value(shape, &place.json())?.inline(),
        };
        Ok(())
    }
}
