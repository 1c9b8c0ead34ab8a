//! Renames and replaces the variants of an enum.

use playbench_core::ron::{NodeKind, Ron};
use playbench_core::schema::{Form, Role, ShapeId, TypedNode, Variant, Writer};
use serde_json::Value as Json;

use super::Migration;
use crate::design::SchemaChange;
use crate::edit::EditError;

impl Migration<'_> {
    /// Whether the value at `place` is of the variant that is removed, with nothing to replace it.
    pub(super) fn drops(&self, place: TypedNode<'_>) -> bool {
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
            && place
                .unwrapped()
                .variant_name()
                .is_some_and(|(own, _)| own == name)
            && !place.lacks_newtype()
    }

    pub(super) fn variant(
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
            .replacement(place, &self.replacement(place.shape, variant, chosen)?)?
            .inline());
        }
        let mut text = match place.named_payload() {
            Some((_, payload)) => self.enclosed(writer, place, payload)?,
            None => node.source().to_owned(),
        };
        let SchemaChange::RenameVariant {
            owner,
            variant,
            name,
        } = self.change
        else {
            return Ok(text);
        };
        if place.spelling().is_open && self.is_variant(place, owner, name) {
            return Err(
                format!("the name `{name}` is taken by a variant that a record uses").into(),
            );
        }
        // One that is written under an alias stays so.
        if self.is_variant(place, owner, variant)
            && let Some((_, written)) = place.variant_name()
            && written.name().map_or_else(|| written.key(), Into::into) == *variant
        {
            if let Role::Reference(collection) = self.old[place.shape].role() {
                return Err(format!(
                    "`{variant}` is the id of a record of `{collection}`, so rename that"
                )
                .into());
            }
            let name = match written.kind() {
                NodeKind::String => Ron::string(name),
                _ => Ron::name(name),
            };
            let start = written.span().start() - node.span().start();
            text.replace_range(start..start + written.head().range().len(), &name.inline());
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
}
