//! Gives each `f32` in a schema its shortest spelling. serde_json widens one to an `f64`, so a
//! default or a bound of 0.1 reaches the schema as 0.10000000149011612.

use serde_json::Value as Json;

use super::keywords::pointer_to;
use super::references::{References, Subschema, subschemas};

/// The keywords that hold values of their schema's own type.
const VALUE_KEYWORDS: [&str; 6] = [
    "default",
    "const",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
];

/// Changes only the numbers whose schema has `"format": "float"`.
pub(crate) fn shorten_f32s(json: &mut Json) {
    let references = References::of(json);
    let mut changes = Vec::new();
    for (schema, pointer) in &references.schemas {
        for keyword in VALUE_KEYWORDS {
            if let Some(value) = schema.get(keyword).filter(|value| may_change(value)) {
                let mut value = value.clone();
                shorten(&references, vec![(*schema, pointer.clone())], &mut value);
                changes.push((pointer_to(pointer, keyword), value));
            }
        }
    }
    for (pointer, value) in changes {
        if let Some(place) = json.pointer_mut(&pointer) {
            *place = value;
        }
    }
}

/// The shorter spelling of a float that is exactly an `f32`, if it has one.
fn shortened(value: &Json) -> Option<f64> {
    let wide = value.as_f64().filter(|_| value.is_f64())?;
    let narrow = wide as f32;
    let short: f64 = narrow.to_string().parse().ok()?;
    (f64::from(narrow) == wide && short != wide).then_some(short)
}

fn may_change(value: &Json) -> bool {
    match value {
        Json::Array(items) => items.iter().any(may_change),
        Json::Object(entries) => entries.values().any(may_change),
        _ => shortened(value).is_some(),
    }
}

fn shorten<'a>(references: &References<'a>, schemas: Vec<Subschema<'a>>, value: &mut Json) {
    if !may_change(value) {
        return;
    }
    let schemas = references.in_place(schemas);
    // The schemas of a part: the one that `named` has under its key, or else those of the other parts.
    let schemas_of = |named: &str, key: &str, others: &[&str]| {
        let mut found = Vec::new();
        for (schema, pointer) in &schemas {
            let own = pointer_to(&pointer_to("", named), key);
            if let Some(part) = schema.pointer(&own) {
                found.push((part, format!("{pointer}{own}")));
                continue;
            }
            for &keyword in others {
                if let Some(value) = schema.get(keyword) {
                    found.extend(subschemas(keyword, value, pointer));
                }
            }
        }
        found
    };
    match value {
        Json::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let schemas = schemas_of("prefixItems", &index.to_string(), &["items"]);
                shorten(references, schemas, item);
            }
        }
        Json::Object(entries) => {
            for (name, entry) in entries {
                let others = ["additionalProperties", "patternProperties"];
                shorten(references, schemas_of("properties", name, &others), entry);
            }
        }
        _ if schemas
            .iter()
            .any(|(schema, _)| schema["format"] == "float") =>
        {
            *value = shortened(value).into();
        }
        _ => {}
    }
}
