//! Marks the enums that are tagged by a field or not at all, in a schema that `schemars` wrote.
//!
//! serde buffers their values, so a trace sees nothing of what is inside them.

use serde_json::{Map, Value as Json, json};

use crate::schema::{is_null, tag_of};

/// Marks each union in `schema`, at any depth.
pub(super) fn mark_unions(schema: &mut Json) {
    let Json::Object(keywords) = schema else {
        return;
    };
    for (keyword, value) in keywords.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs", Json::Object(schemas)) => {
                for schema in schemas.values_mut() {
                    mark_unions(schema);
                }
            }
            ("oneOf" | "anyOf" | "prefixItems", Json::Array(schemas)) => {
                for schema in schemas {
                    mark_unions(schema);
                }
            }
            ("items" | "additionalProperties" | "unevaluatedProperties", schema) => {
                mark_unions(schema);
            }
            _ => {}
        }
    }
    let Some(keyword) = ["oneOf", "anyOf"]
        .into_iter()
        .find(|keyword| keywords.contains_key(*keyword))
    else {
        return;
    };
    let mut branches = keywords[keyword].as_array().cloned().unwrap_or_default();
    let has_own_fields = keywords.contains_key("properties");
    let is_tagged = tag_of(&Vec::from_iter(&branches)).is_some();
    let is_untagged =
        keyword == "anyOf" && branches.iter().filter(|branch| !is_null(branch)).count() > 1;
    if !has_own_fields && !is_tagged && !is_untagged {
        return;
    }
    let tag = tag_of(&Vec::from_iter(&branches)).map(str::to_owned);
    for branch in branches.iter_mut().filter(|branch| branch.is_object()) {
        if let Some(tag) = &tag {
            branch["properties"][tag]["x-ron"] = "quoted".into();
        }
        if has_own_fields {
            add_fields(branch, keywords);
        } else if is_external_variant(branch) {
            *branch = json!({"oneOf": [branch.take()]});
        }
    }
    for shared in [
        "type",
        "properties",
        "required",
        "additionalProperties",
        "unevaluatedProperties",
    ] {
        keywords.shift_remove(shared);
    }
    keywords.insert(keyword.to_owned(), branches.into());
    keywords.insert("x-union".to_owned(), true.into());
}

/// Gives a variant of a flattened enum the fields of the struct that it is in.
fn add_fields(branch: &mut Json, holder: &Map<String, Json>) {
    let mut fields = holder["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    fields.extend(
        branch["properties"]
            .as_object()
            .cloned()
            .unwrap_or_default(),
    );
    let lists = [holder.get("required"), branch.get("required")];
    let required: Vec<Json> = lists
        .into_iter()
        .flatten()
        .filter_map(Json::as_array)
        .flatten()
        .cloned()
        .collect();
    branch["type"] = "object".into();
    branch["properties"] = fields.into();
    branch["required"] = required.into();
    if let Some(others) = holder.get("unevaluatedProperties") {
        branch["unevaluatedProperties"] = others.clone();
    }
}

/// Whether it is a variant with its name, in an enum of which others are untagged.
fn is_external_variant(branch: &Json) -> bool {
    let names = Vec::from_iter(
        branch["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys),
    );
    branch["additionalProperties"] == false
        && matches!(&names[..], [only] if only.starts_with(char::is_uppercase))
}
