//! Turns a value into one of another kind, keeping all of it that the new kind can hold.

use playbench_core::ron::{Items, NodeKind};
use playbench_core::schema::{Form, Notation, ShapeId, TypedNode, Writer, same_value};
use serde_json::Value as Json;

use super::{Migration, renamed, without_holder};
use crate::design::SchemaChange;
use crate::design::kind::FieldKind;
use crate::edit::EditError;
use crate::edit::rewrite::with_part;
use crate::sheets::{CellError, DecimalMark, read_cell};

impl<'a> Migration<'a> {
    /// The kind that the value at `place` gets. Any `Some` around it stays.
    pub(super) fn new_kind(&self, place: TypedNode<'_>) -> Option<&'a FieldKind> {
        let SchemaChange::Retype { shape, kind } = self.change else {
            return None;
        };
        let is_value = !matches!(place.form(), Form::Optional(_)) && !place.lacks_newtype();
        (is_value && self.is_at(place.shape, shape)).then_some(kind)
    }

    /// The text of `holder`, which is a variant or a `Some`, with its `payload` migrated.
    /// A new kind may change whether the two share their brackets.
    pub(super) fn enclosed(
        &self,
        writer: Writer<'_>,
        holder: TypedNode<'_>,
        payload: TypedNode<'_>,
    ) -> Result<String, EditError> {
        let (node, text) = (holder.node, self.migrated(writer.style, payload)?);
        if self.new_kind(payload).is_none() || node.name().is_none() {
            return Ok(with_part(node, payload.node, &text));
        }
        let mut shape = self.successor(payload.shape)?;
        if let Form::Optional(_) = holder.form() {
            shape = self.new.required(shape);
        }
        let definition = self.old[holder.shape].definition.as_deref();
        let variants = self.new.variants_defined_at(definition.unwrap_or_default());
        let shares_brackets = variants
            .iter()
            .any(|own| own.payload == Some(shape) && own.is_inline)
            || writer.style.extensions.unwrap_variant_newtypes
                && !holder.spelling().is_buffered
                && self.new.shares_brackets(shape, None);
        let name = &node.source()[..node.head().range().len()];
        Ok(match renamed(name, &text).filter(|_| shares_brackets) {
            Some(text) => text,
            None if payload.is_inline_payload => format!("{name}({text})"),
            None => with_part(node, payload.node, &text),
        })
    }

    /// The text of the value at `place` as one of `kind`, in its newtypes and with brackets of its own.
    pub(super) fn retyped(
        &self,
        writer: Writer<'_>,
        place: TypedNode<'_>,
        kind: &FieldKind,
    ) -> Result<String, EditError> {
        let (shape, inner) = (
            self.new.required(self.successor(place.shape)?),
            place.unwrapped(),
        );
        let in_newtypes = |text: String| {
            if inner.node.span() == place.node.span() {
                return text;
            }
            without_holder(place, &with_part(place.node, inner.node, &text)).to_owned()
        };
        match (FieldKind::of(self.old, place.shape), kind, place.form()) {
            (Some(old), FieldKind::List(item), _) if old == **item => {
                let text = self.with_parts_migrated(writer, inner)?;
                return Ok(format!(
                    "[{}]",
                    in_newtypes(without_holder(inner, &text).to_owned())
                ));
            }
            (Some(FieldKind::List(old)), _, Form::List { item, .. }) if *old == *kind => {
                let Some(first) = inner.node.children().next() else {
                    let writer = Writer {
                        schema: self.old,
                        ..writer
                    };
                    let start = self.project.initial_value(self.old, *item);
                    return Ok(in_newtypes(writer.value(*item, &start)?.inline()));
                };
                for _ in inner.node.children().skip(1) {
                    self.lose();
                }
                return Ok(in_newtypes(
                    self.migrated(writer.style, place.at(*item, first))?,
                ));
            }
            _ => {}
        }
        Ok(in_newtypes(self.written_as(writer, inner, shape)?))
    }

    /// The text of the value at `place` as one of the new `shape`. A list keeps its layout and its comments.
    pub(super) fn written_as(
        &self,
        writer: Writer<'_>,
        mut place: TypedNode<'_>,
        shape: ShapeId,
    ) -> Result<String, EditError> {
        if let (Form::List { item: old, .. }, Form::List { item: new, .. }, NodeKind::List) =
            (place.form(), &self.new[shape].form, place.node.kind())
        {
            let mut items = Items::of(place.node);
            for (item, node) in items.items.iter_mut().zip(place.node.children()) {
                item.value = self.written_as(writer, place.at(*old, node), *new)?;
            }
            return Ok(items.join());
        }
        let value = self.converted(&place.json(), shape);
        // Parsing by itself is more lenient than a file is.
        let is_as_written = !place.is_inline_payload
            && self.new[shape].spelling.notation == Notation::Usual
            && self
                .new
                .parse(shape, place.node.source())
                .is_ok_and(|written| same_value(&written, &value));
        if is_as_written {
            return Ok(place.node.source().to_owned());
        }
        (place.shape, place.is_inline_payload) = (shape, false);
        Ok(writer.replacement(place, &value)?.inline())
    }

    /// The value of the new `shape` that is nearest to `value`.
    pub(super) fn converted(&self, value: &Json, shape: ShapeId) -> Json {
        let (new, language) = (self.new, self.project.languages()[0]);
        let is_empty = |value: &Json| {
            value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
        };
        let found = match (&new[shape].form, value) {
            (Form::List { item, .. }, Json::Array(items)) => Some(
                items
                    .iter()
                    .map(|value| self.converted(value, *item))
                    .collect(),
            ),
            (Form::List { item, .. }, _) => Some(Json::from_iter(
                (!is_empty(value)).then(|| self.converted(value, *item)),
            )),
            (Form::Map { value: entry, .. }, Json::Object(entries)) => Some(
                entries
                    .iter()
                    .map(|(key, value)| (key, self.converted(value, *entry)))
                    .collect(),
            ),
            (
                Form::Map {
                    is_text: true,
                    value: entry,
                    ..
                },
                _,
            ) => Some(Json::from_iter([(language, self.converted(value, *entry))])),
            (Form::Map { .. } | Form::Struct { .. }, _) => None,
            // Of several values, the first is kept.
            (_, Json::Array(items)) => items
                .first()
                .map(|first| self.first_of(items.len(), first, shape)),
            (_, Json::Object(entries)) => entries
                .get(language)
                .or(entries.values().next())
                // A name is lost too, unless it is only that of the language.
                .map(|first| {
                    self.first_of(
                        entries.len() + usize::from(!entries.contains_key(language)),
                        first,
                        shape,
                    )
                }),
            (Form::Integer(_), Json::Number(number))
                if let Some(float) = number.as_f64().filter(|float| float.fract() != 0.0) =>
            {
                let rounded = new.validate(shape, &float.round().into()).ok();
                if rounded.is_some() {
                    self.lose();
                }
                rounded
            }
            (Form::Integer(_) | Form::Float(_), Json::Bool(is_on)) => {
                new.validate(shape, &u8::from(*is_on).into()).ok()
            }
            (form, _) => {
                let read = |text: &str| read_cell(new, shape, text, DecimalMark::Usual('.'));
                match (
                    read(
                        &value
                            .as_str()
                            .map_or_else(|| value.to_string(), str::to_owned),
                    ),
                    form,
                ) {
                    (Err(CellError::Percentage(_, share, _)), Form::Float(_)) => read(&share).ok(),
                    (Err(CellError::Percentage(.., number)), _) => read(&number).ok(),
                    (result, _) => result.ok(),
                }
            }
        };
        found.unwrap_or_else(|| {
            if !is_empty(value) {
                self.lose();
            }
            self.project.initial_value(new, shape)
        })
    }

    fn first_of(&self, count: usize, first: &Json, shape: ShapeId) -> Json {
        for _ in 1..count {
            self.lose();
        }
        self.converted(first, shape)
    }
}
