//! Finds the subschemas of a schema, and the one that a `$ref` names by pointer, `$anchor`, `$id` or file.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;

use super::bundle::{FILES_KEY, join_pointer, split_pointer};
use super::keywords::{Checked, KeywordError, parent_of, pointer_to};
use crate::path::ProjectPath;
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
        let files = root[FILES_KEY].as_object().into_iter().flatten();
        for (position, (path, schema)) in files.enumerate() {
            // Copies of a file may have one `$id`, so each file is known by its path alone.
            let (pointer, base) = (
                pointer_to(&pointer_to("", FILES_KEY), path),
                format!("/{FILES_KEY}/{position}"),
            );
            references.pointers.insert(base.clone(), pointer.clone());
            references.bases.insert(pointer.clone(), base.clone());
            references.add(schema, pointer, &base);
        }
        references
    }

    /// The URI of the schema that `uri` names, where it stands at `pointer`.
    fn resource(&self, uri: &str, pointer: &str) -> String {
        let mut holder = pointer;
        while !self.bases.contains_key(holder) {
            holder = parent_of(holder);
        }
        resolve(&self.bases[holder], uri)
    }

    /// The file of the project that `uri` names, where it stands at `pointer` in the bundle of `own`.
    fn file_named(uri: &str, pointer: &str, own: &ProjectPath) -> Option<ProjectPath> {
        let holder = split_pointer(pointer).0.unwrap_or_else(|| own.clone());
        let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        holder
            .folder()
            .resolve(&path)
            .ok()
            .filter(|_| !uri.contains(':'))
    }

    /// The files that its references name, if it is the bundle of `own`.
    pub(super) fn referred_files(&self, own: &ProjectPath) -> Vec<ProjectPath> {
        let mut files = Vec::new();
        for (schema, pointer) in &self.schemas {
            let (uri, _) = split_fragment(schema["$ref"].as_str().unwrap_or_default());
            if !self.pointers.contains_key(&self.resource(uri, pointer)) {
                files.extend(Self::file_named(uri, pointer, own));
            }
        }
        files.sort();
        files.dedup();
        files
    }

    /// The pointer to the root of the file that `uri` names, or why there is none.
    fn file_root(&self, uri: &str, pointer: &str) -> Result<String, String> {
        let mut files = self.root[FILES_KEY].as_object().into_iter().flatten();
        let own = files.next().and_then(|(own, _)| ProjectPath::new(own).ok());
        let Some((file, own)) =
            own.and_then(|own| Some((Self::file_named(uri, pointer, &own)?, own)))
        else {
            return Err(format!(
                "{} is outside the project or on the network, and nothing is fetched: copy it under `$defs`",
                quoted(uri)
            ));
        };
        let root = join_pointer(&own, &file, "");
        match self.root.pointer(&root) {
            Some(_) => Ok(root),
            None => Err(format!(
                "the project has no JSON file `{file}`: the path starts in this schema's folder"
            )),
        }
    }

    fn add(&mut self, schema: &'a Json, pointer: String, base: &str) {
        let Json::Object(keywords) = schema else {
            return;
        };
        let text = |keyword| keywords.get(keyword).and_then(Json::as_str);
        let (id, _) = split_fragment(text("$id").unwrap_or_default());
        let is_other_file = matches!(split_pointer(&pointer), (Some(_), ""));
        let base = resolve(base, if is_other_file { "" } else { id });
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
        let (uri, fragment) = split_fragment(reference);
        let start = match self.pointers.get(&self.resource(uri, pointer)) {
            Some(start) => start.clone(),
            None => self.file_root(uri, pointer).map_err(error)?,
        };
        let resource = self.resource("", &start);
        let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let at = |place: String| Some((self.root.pointer(&place)?, place));
        let target = if fragment.is_empty() || fragment.starts_with('/') {
            // Projects in format 1 may have a pointer from the root of the file under an `$id`.
            let is_own = split_pointer(&start).0.is_none();
            at(format!("{start}{fragment}"))
                .or_else(|| at(fragment.into_owned()).filter(|_| is_own))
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
