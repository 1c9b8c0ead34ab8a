//! Finds the subschemas of a schema, and the one that a `$ref` names by pointer, `$anchor` or `$id`.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::keywords::{Checked, KeywordError, parent_of, pointer_to};
use crate::wording::quoted;

/// A schema with the JSON pointer to it.
pub(super) type Subschema<'a> = (&'a Json, String);

/// The keywords whose subschemas describe the same value as the schema that holds them.
pub(super) const IN_PLACE_APPLICATORS: [&str; 7] = [
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "then",
    "else",
    "dependentSchemas",
];

pub(super) struct References<'a> {
    root: &'a Json,
    /// Every subschema, in the order of the text.
    pub(super) schemas: Vec<Subschema<'a>>,
    /// The schemas under any `$defs`, with their names.
    pub(super) definitions: Vec<(&'a str, Subschema<'a>)>,
    /// The base URI of the root and of each schema that has an `$id`, by its pointer.
    bases: HashMap<String, String>,
    /// The pointer to each of those by its URI, and to each anchor by `URI#name`.
    pointers: HashMap<String, String>,
}

impl<'a> References<'a> {
    pub(super) fn of(root: &'a Json) -> Self {
        let mut references = Self {
            root,
            schemas: Vec::new(),
            definitions: Vec::new(),
            bases: HashMap::from([(String::new(), "/".to_owned())]),
            pointers: HashMap::from([("/".to_owned(), String::new())]),
        };
        references.add(root, String::new(), "/");
        references
    }

    fn add(&mut self, schema: &'a Json, pointer: String, base: &str) {
        let Json::Object(keywords) = schema else {
            return;
        };
        let text = |keyword| keywords.get(keyword).and_then(Json::as_str);
        let (id, _) = split_fragment(text("$id").unwrap_or_default());
        let base = resolve(base, id);
        if !self.pointers.contains_key(&base) {
            self.pointers.insert(base.clone(), pointer.clone());
            self.bases.insert(pointer.clone(), base.clone());
        }
        for anchor in ["$anchor", "$dynamicAnchor"].into_iter().filter_map(text) {
            self.pointers
                .insert(format!("{base}#{anchor}"), pointer.clone());
        }
        self.schemas.push((schema, pointer.clone()));
        for (keyword, value) in keywords {
            let parts = subschemas(keyword, value, &pointer);
            if let ("$defs" | "definitions", Json::Object(named)) = (keyword.as_str(), value) {
                let named = named.keys().map(String::as_str).zip(parts.clone());
                self.definitions
                    .extend(named.filter(|(_, (part, _))| part.is_object() || part.is_boolean()));
            }
            for (part, pointer) in parts {
                self.add(part, pointer, &base);
            }
        }
    }

    /// The schema that `reference` names, where it stands at `pointer`.
    pub(super) fn target(&self, reference: &str, pointer: &str) -> Checked<Subschema<'a>> {
        let error = |message| KeywordError {
            pointer: pointer.to_owned(),
            message,
        };
        let mut holder = pointer;
        while !self.bases.contains_key(holder) {
            holder = parent_of(holder);
        }
        let (uri, fragment) = split_fragment(reference);
        let resource = resolve(&self.bases[holder], uri);
        let Some(start) = self.pointers.get(&resource) else {
            return Err(error(format!(
                "{} is in another file or on the network, and nothing is fetched: copy it under `$defs`",
                quoted(reference)
            )));
        };
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let at = |place: String| Some((self.root.pointer(&place)?, place));
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            // Projects in format 1 may have a pointer from the root of the file under an `$id`.
            at(format!("{start}{fragment}")).or_else(|| at(fragment.into_owned()))
        } else {
            let anchor = self.pointers.get(&format!("{resource}#{fragment}"));
            anchor.cloned().and_then(at)
        };
        target.ok_or_else(|| error(format!("this schema has nothing at {}", quoted(reference))))
    }

    /// These schemas, and all others that may describe the same value because of them.
    pub(super) fn in_place(&self, mut schemas: Vec<Subschema<'a>>) -> Vec<Subschema<'a>> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        schemas.reverse();
        while let Some((schema, pointer)) = schemas.pop() {
            if !seen.insert(pointer.clone()) {
                continue;
            }
            let first_new = schemas.len();
            for keyword in IN_PLACE_APPLICATORS {
                if let Some(value) = schema.get(keyword) {
                    schemas.extend(subschemas(keyword, value, &pointer));
                }
            }
            if let Some(reference) = schema["$ref"].as_str() {
                schemas.extend(self.target(reference, &pointer).ok());
            }
            schemas[first_new..].reverse();
            found.push((schema, pointer));
        }
        found
    }
}

/// The schemas in the value of a keyword of the schema at `holder`.
pub(super) fn subschemas<'a>(keyword: &str, value: &'a Json, holder: &str) -> Vec<Subschema<'a>> {
    let pointer = || pointer_to(holder, keyword);
    match (keyword, value) {
        (
            "$defs" | "definitions" | "properties" | "patternProperties" | "dependentSchemas",
            Json::Object(named),
        ) => named
            .iter()
            .map(|(name, schema)| (schema, pointer_to(&pointer(), name)))
            .collect(),
        ("allOf" | "anyOf" | "oneOf" | "prefixItems", Json::Array(schemas)) => schemas
            .iter()
            .enumerate()
            .map(|(index, schema)| (schema, format!("{}/{index}", pointer())))
            .collect(),
        (
            "items"
            | "contains"
            | "unevaluatedItems"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "propertyNames"
            | "not"
            | "if"
            | "then"
            | "else",
            _,
        ) => vec![(value, pointer())],
        _ => Vec::new(),
    }
}

fn split_fragment(uri: &str) -> (&str, &str) {
    uri.split_once('#').unwrap_or((uri, ""))
}

/// Resolves a URI reference that has no fragment against a base, as RFC 3986 says.
fn resolve(base: &str, reference: &str) -> String {
    let scheme_end = |uri: &str| Some(uri.split('/').next()?.find(':')? + 1);
    if reference.is_empty() {
        return base.to_owned();
    }
    if scheme_end(reference).is_some() {
        return reference.to_owned();
    }
    let (scheme, rest) = base.split_at(scheme_end(base).unwrap_or(0));
    if reference.starts_with("//") {
        return format!("{scheme}{reference}");
    }
    let (authority, path) = rest.split_at(
        rest.strip_prefix("//")
            .map_or(0, |host| 2 + host.find('/').unwrap_or(host.len())),
    );
    let mut segments: Vec<&str> = Vec::new();
    if !reference.starts_with('/') {
        segments.extend(path.split('/').skip(1));
        segments.pop();
    }
    for segment in reference.trim_start_matches('/').split('/') {
        match segment {
            "." => {}
            ".." => segments.truncate(segments.len().saturating_sub(1)),
            _ => segments.push(segment),
        }
    }
    format!("{scheme}{authority}/{}", segments.join("/"))
}
