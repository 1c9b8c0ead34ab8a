//! Makes the simplest value of a schema that is not compiled yet, to get a trace past it.

use serde_json::{Value as Json, json};

/// A type that holds itself ends here.
const MAX_DEPTH: usize = 12;

/// Strings that the types behind these formats accept.
const FORMATS: [(&str, &str); 7] = [
    ("ip", "192.0.2.1"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uuid", "00000000-0000-0000-0000-000000000001"),
    ("date", "2000-01-01"),
    ("date-time", "2000-01-01T00:00:00Z"),
    ("uri", "about:blank"),
];

/// The pointer in a `$ref` that `schemars` wrote.
pub(super) fn target_of(schema: &Json) -> Option<String> {
    let pointer = schema["$ref"].as_str()?.strip_prefix('#')?;
    Some(
        percent_encoding::percent_decode_str(pointer)
            .decode_utf8_lossy()
            .into_owned(),
    )
}

/// The simplest value of `schema`, which is a part of `root`.
pub(super) fn least(root: &Json, schema: &Json) -> Json {
    within(root, schema, 0).unwrap_or_default()
}

fn within(root: &Json, schema: &Json, depth: usize) -> Option<Json> {
    let least = |schema: &Json| (depth < MAX_DEPTH).then(|| within(root, schema, depth + 1))?;
    let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    let given = schema
        .get("const")
        .or(list("enum").next())
        .or(list("examples").next());
    if let Some(given) = given.or(schema.get("default")) {
        return Some(given.clone());
    }
    let mut value = match target_of(schema) {
        Some(pointer) => least(root.pointer(&pointer)?)?,
        None if list("anyOf").any(crate::schema::is_null) => Json::Null,
        None if schema.get("x-union").is_some() || schema.get("oneOf").is_some() => {
            // A variant that holds nothing ends a type that holds itself.
            let mut branches = Vec::from_iter(list("oneOf").chain(list("anyOf")));
            branches.sort_by_key(|branch| branch.to_string().contains("$ref"));
            least(branches.first()?)?
        }
        None => match schema["type"].as_str().unwrap_or_default() {
            "boolean" => true.into(),
            // Fewer types refuse 1 than 0.
            "integer" | "number" => schema
                .get("minimum")
                .filter(|least| least.as_f64() > Some(1.0))
                .cloned()
                .unwrap_or(1.into()),
            "string" if schema["x-kind"] == "color" => "#808080".into(),
            "string" => FORMATS
                .iter()
                .find(|(format, _)| schema["format"] == *format)
                .map_or("x", |(_, text)| text)
                .into(),
            "array" if schema.get("prefixItems").is_some() => {
                list("prefixItems").map(least).collect::<Option<_>>()?
            }
            "array" => (0..schema["minItems"].as_u64().unwrap_or(0).min(64))
                .map(|_| least(&schema["items"]))
                .collect::<Option<_>>()?,
            "object" => json!({}),
            _ => Json::Null,
        },
    };
    for name in list("required").filter_map(Json::as_str) {
        value
            .as_object_mut()?
            .insert(name.to_owned(), least(&schema["properties"][name])?);
    }
    Some(value)
}
