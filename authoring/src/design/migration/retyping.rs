//! Turns a value into one of another kind, keeping all of it that the new kind can hold.

use playbench_core::ron::{Items, NodeKind};
use playbench_core::schema::{Form, ShapeId, TypedNode, Writer, same_value};
use serde_json::Value as Json;

use super::Migration;
use crate::design::kind::FieldKind;
use crate::edit::EditError;
use crate::sheets::{DecimalMark, read_cell};

impl<'a> Migration<'a> {
    pub(super) fn retyped(
        &self,
        writer: Writer<'_>,
        place: TypedNode<'_>,
        kind: &FieldKind,
    ) -> Result<String, EditError> {
        let shape = self.new.required(self.successor(place.shape)?);
        match (FieldKind::of(self.old, place.shape), kind, place.form()) {
            (Some(old), FieldKind::List(item), _) if old == **item => {
                return Ok(format!("[{}]", self.with_parts_migrated(writer, place)?));
            }
            (Some(FieldKind::List(old)), _, Form::List { item, .. })
                if *old == *kind
                    && let Some(first) = place.node.children().next() =>
            {
                for _ in place.node.children().skip(1) {
                    self.lose();
                }
                return self.migrated(writer.style, place.at(*item, first));
            }
            _ => {}
        }
        self.written_as(writer, place, shape)
    }

    /// The text of the value at `place` as one of the new `shape`. A list keeps its layout and its comments.
    pub(super) fn written_as(
        &self,
        writer: Writer<'_>,
        place: TypedNode<'_>,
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
        let value = self.converted(&self.old.read(place.shape, place.node), shape);
        let is_as_written = self
            .new
            .parse(shape, place.node.source())
            .is_ok_and(|written| same_value(&written, &value));
        Ok(if is_as_written {
            place.node.source().to_owned()
        } else {
            writer.value(shape, &value)?.inline()
        })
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
            _ => read_cell(
                new,
                shape,
                &value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
                DecimalMark::Usual('.'),
            )
            .ok(),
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
