//! Values as a designer would say them, with none of the brackets and quotes of RON or JSON.

use playbench_core::Step;
use playbench_core::schema::{Form, Schema, ShapeId};
use serde_json::Value as Json;

/// So many items of a list are spelled out.
pub(super) const MAX_ITEMS: usize = 12;

/// The words for text, a list or a struct that has nothing to show.
pub(super) const EMPTY: &str = "empty";

/// A value in words. With its type, the fields that have their defaults are left out.
pub fn value_in_words(of: Option<(&Schema, ShapeId)>, value: &Json) -> String {
    let of = of.map(|(schema, shape)| (schema, schema.resolve(shape, value)));
    let part = |step: Step, value| {
        value_in_words(
            of.and_then(|(schema, shape)| Some((schema, schema.part(shape, &step)?))),
            value,
        )
    };
    let form = of.map(|(schema, shape)| &schema[shape].form);
    let (mut parts, separator) = match value {
        Json::Null => return "nothing".to_owned(),
        Json::Bool(is_true) => return if *is_true { "yes" } else { "no" }.to_owned(),
        Json::Number(number) => return number.to_string(),
        Json::String(text) if text.is_empty() => return EMPTY.to_owned(),
        Json::String(text) => return text.clone(),
        Json::Array(items) => {
            let shown = items.iter().take(MAX_ITEMS + 1).enumerate();
            let separator = if items.iter().any(|item| item.is_object() || item.is_array()) {
                "; "
            } else {
                ", "
            };
            (
                Vec::from_iter(shown.map(|(index, item)| part(Step::Index(index), item))),
                separator,
            )
        }
        Json::Object(entries) => {
            let is_default = |name: &str, value| match (of, form) {
                (Some((schema, _)), Some(Form::Struct { fields, .. })) => fields
                    .iter()
                    .any(|field| field.name == name && schema.is_default(field, value)),
                _ => false,
            };
            let shown = entries
                .iter()
                .filter(|(name, value)| !is_default(name, value))
                .take(MAX_ITEMS + 1);
            let entry = |(name, value): (&String, _)| {
                let words = part(Step::Name(name.clone()), value);
                if value.is_object() || value.is_array() {
                    format!("{name} ({words})")
                } else {
                    format!("{name} {words}")
                }
            };
            (Vec::from_iter(shown.map(entry)), ", ")
        }
    };
    if parts.len() > MAX_ITEMS {
        parts[MAX_ITEMS] = "…".to_owned();
    }
    if parts.is_empty() {
        EMPTY.to_owned()
    } else {
        parts.join(separator)
    }
}
