//! Adds to the JSON Schema of a Rust type what only its `Deserialize` knows: how it is written in RON.
//!
//! For each place in the schema, the type is given a sample with a mark there, and what it asks for
//! at the mark becomes keywords.

mod least;
mod probe;
mod unions;

use std::collections::HashSet;

use least::{least, target_of};
use probe::{MARK, Request, Trace};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use crate::ron::is_name;
use crate::schema::{is_null, pointer_to, tag_of};

/// The keys of a map have no schema but what a trace gives, and a type may hold itself.
const MAX_KEY_DEPTH: usize = 6;

/// Whether the names before brackets are checked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StructNames {
    /// As the `ron` crate does, for a game that may read its files with that.
    Checked,
    Ignored,
}

/// Adds the keywords for `T` to `schema`, which is its own.
pub(crate) fn add_spelling<T: DeserializeOwned>(schema: Json, names: StructNames) -> Json {
    Tracer::new(schema, probe::trace::<T>, names).run()
}

/// The schema of the keys of a map, which JSON Schema takes for strings.
pub(crate) fn key_schema<K: DeserializeOwned>() -> Json {
    let mut tracer = Tracer::new(json!({}), probe::trace::<K>, StructNames::Checked);
    tracer.key_depth = 1;
    tracer.run()
}

/// Makes the whole sample out of one value in it.
type Wrap<'a> = &'a dyn Fn(Json) -> Json;

struct Tracer {
    schema: Json,
    trace: fn(&Json) -> Trace,
    names: StructNames,
    /// The definitions whose parts are traced already.
    visited: HashSet<String>,
    /// How deep it is in a key, if it is in one.
    key_depth: usize,
}

impl Tracer {
    fn new(schema: Json, trace: fn(&Json) -> Trace, names: StructNames) -> Self {
        Self {
            schema,
            trace,
            names,
            visited: HashSet::new(),
            key_depth: 0,
        }
    }

    fn run(mut self) -> Json {
        unions::mark_unions(&mut self.schema);
        self.value("", &|value| value);
        self.schema
    }

    fn at(&self, pointer: &str) -> &Json {
        self.schema.pointer(pointer).unwrap_or_default()
    }

    fn set(&mut self, pointer: &str, keyword: &str, value: impl Into<Json>) {
        if let Some(schema) = self
            .schema
            .pointer_mut(pointer)
            .filter(|schema| **schema != false)
        {
            if *schema == true {
                *schema = json!({});
            }
            schema[keyword] = value.into();
        }
    }

    fn remove(&mut self, pointer: &str, keyword: &str) -> Option<Json> {
        self.schema
            .pointer_mut(pointer)?
            .as_object_mut()?
            .shift_remove(keyword)
    }

    fn least(&self, pointer: &str) -> Json {
        least(&self.schema, self.at(pointer))
    }

    /// The place of the keywords of a value's form, past any `$ref` and any choice between it and null.
    fn definition(&self, pointer: &str) -> String {
        let mut pointer = pointer.to_owned();
        for _ in 0..crate::limits::MAX_NESTING {
            let schema = self.at(&pointer);
            pointer = match (
                target_of(schema),
                schema["anyOf"].as_array().map(Vec::as_slice),
            ) {
                (Some(target), _) if schema.get("properties").is_none() => target,
                (_, Some([_, null])) if is_null(null) => format!("{pointer}/anyOf/0"),
                _ => break,
            };
        }
        pointer
    }

    fn field_names(&self, definition: &str) -> Vec<String> {
        let fields = self.at(definition)["properties"].as_object();
        fields.into_iter().flat_map(Map::keys).cloned().collect()
    }

    /// The places of the branches of a union or an enum.
    fn branches(&self, definition: &str) -> Vec<String> {
        let mut branches = Vec::new();
        for keyword in ["oneOf", "anyOf"] {
            let count = self.at(definition)[keyword].as_array().map_or(0, Vec::len);
            branches.extend((0..count).map(|index| format!("{definition}/{keyword}/{index}")));
        }
        branches
    }

    /// Traces the value whose schema is at `pointer`, and its parts.
    fn value(&mut self, pointer: &str, wrap: Wrap<'_>) -> Trace {
        let trace = (self.trace)(&wrap(MARK.into()));
        if self.key_depth > MAX_KEY_DEPTH {
            return trace;
        }
        if self.key_depth > 0 {
            self.describe(pointer, trace.request, wrap);
        }
        let definition = self.definition(pointer);
        let is_nullable = definition.ends_with("/anyOf/0") || self.at(pointer)["type"].is_array();
        let is_implied = trace.wrappers.is_empty()
            || trace.wrappers == ["Some"] && is_nullable && trace.request != Request::Any;
        if !is_implied && trace.wrappers.iter().all(|name| is_name(name)) {
            self.set(pointer, "x-wrappers", &trace.wrappers[..]);
        }
        let is_union = self.at(&definition).get("x-union").is_some();
        match trace.request {
            Request::Any
                if is_union
                    && self.tag(&definition).is_some()
                    && !self.visited.contains(&definition) =>
            {
                for branch in self.branches(&definition) {
                    self.set(&branch, "x-ron", "tagged");
                }
            }
            Request::Any if self.at(&definition).as_object().is_some_and(restricts) => {
                self.set(pointer, "x-buffered", true);
            }
            Request::Unit(name) | Request::Tuple(name, _) | Request::Struct(name, _)
                if !trace.is_inline && !is_union =>
            {
                self.name(pointer, &definition, name);
            }
            _ => {}
        }
        if !matches!(trace.request, Request::Any | Request::Nothing)
            && self.visited.insert(definition.clone())
        {
            let key_depth = self.key_depth;
            self.key_depth += usize::from(key_depth > 0);
            self.parts(&definition, trace.request, wrap);
            self.key_depth = key_depth;
        }
        trace
    }

    fn tag(&self, union: &str) -> Option<String> {
        let branches = self.branches(union);
        tag_of(&Vec::from_iter(
            branches.iter().map(|branch| self.at(branch)),
        ))
        .map(str::to_owned)
    }

    /// Says which name may stand before the brackets of a value.
    fn name(&mut self, pointer: &str, definition: &str, name: &str) {
        let is_wanted = self.names == StructNames::Checked || name.starts_with("Range");
        let is_array = self.at(definition).get("items").is_some();
        match self.at(definition).get("x-struct") {
            _ if !is_wanted || is_array || !(name.is_empty() || is_name(name)) => {}
            None => self.set(definition, "x-struct", name),
            Some(other) if other != name => self.set(pointer, "x-struct", name),
            Some(_) => {}
        }
    }

    fn parts(&mut self, definition: &str, request: Request, wrap: Wrap<'_>) {
        let schema = self.at(definition);
        let is_union = schema.get("x-union").is_some();
        match request {
            Request::Char => self.set(definition, "x-ron", "char"),
            Request::Scalar("string", _)
                if schema.get("enum").or(schema.get("const")).is_some() =>
            {
                self.set(definition, "x-ron", "quoted");
            }
            Request::Tuple(_, length) if schema.get("prefixItems").is_some() => {
                let mut earlier = Vec::new();
                for index in 0..length {
                    let item = format!("{definition}/prefixItems/{index}");
                    self.value(&item, &|value| {
                        wrap([&earlier[..], &[value]].concat().into())
                    });
                    earlier.push(self.least(&item));
                }
            }
            Request::List | Request::Tuple(..) => {
                if request != Request::List {
                    self.remove(definition, "x-struct");
                    self.set(definition, "x-ron", "array");
                }
                self.value(&format!("{definition}/items"), &|item| wrap(json!([item])));
            }
            Request::Map => self.map(definition, wrap),
            Request::Flattened => {
                let structs = if is_union {
                    self.branches(definition)
                } else {
                    vec![definition.to_owned()]
                };
                for own in structs {
                    self.set(&own, "x-ron", "braces");
                    self.fields(&own, wrap);
                }
            }
            Request::Struct(name, _) if is_union => self.adjacently_tagged(definition, name, wrap),
            Request::Struct(_, names) => {
                if schema.get("properties").is_none() {
                    self.set(definition, "properties", Map::new());
                }
                self.fields(definition, wrap);
                self.aliases(definition, names, &self.field_names(definition), wrap);
                self.unknown_defaults(definition, wrap);
            }
            Request::Enum(names) => self.variants(definition, names, wrap),
            _ => {}
        }
    }

    fn fields(&mut self, definition: &str, wrap: Wrap<'_>) {
        for name in self.field_names(definition) {
            let field = pointer_to(&format!("{definition}/properties"), &name);
            self.value(&field, &|value| wrap(json!({&name: value})));
        }
    }

    /// Each of `names` that is not one of the `known` is another name for one of them.
    fn aliases(&mut self, definition: &str, names: &[&str], known: &[String], wrap: Wrap<'_>) {
        let identity = |name: &str| (self.trace)(&wrap(json!({name: MARK}))).last_name;
        let mut aliases = Map::new();
        for alias in names
            .iter()
            .filter(|name| !known.iter().any(|own| own == *name))
        {
            let meant = identity(alias);
            if let Some(own) = known.iter().find(|own| identity(own) == meant) {
                aliases.insert((*alias).to_owned(), own.as_str().into());
            }
        }
        if !aliases.is_empty() {
            self.set(definition, "x-aliases", aliases);
        }
    }

    /// Marks the fields whose default is not in the schema, since its type has no `Serialize`.
    fn unknown_defaults(&mut self, definition: &str, wrap: Wrap<'_>) {
        let required = self.at(definition)["required"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        let mut earlier = Vec::new();
        for name in self.field_names(definition) {
            let field = pointer_to(&format!("{definition}/properties"), &name);
            let least = self.least(&field);
            if !required.contains(&name.as_str().into()) && self.at(&field).get("default").is_none()
            {
                // Given as a list, a struct can do without a field that has a default, but not without a mere option.
                let trace = (self.trace)(&wrap(earlier.clone().into()));
                if trace.fields_read > earlier.len() || !least.is_null() {
                    self.set(&field, "x-unknown-default", true);
                }
            }
            earlier.push(least);
        }
    }

    fn variants(&mut self, definition: &str, names: &[&str], wrap: Wrap<'_>) {
        self.remove(definition, "x-union");
        let mut known = Vec::new();
        for branch in self
            .branches(definition)
            .into_iter()
            .chain([definition.to_owned()])
        {
            let schema = self.at(&branch);
            let plain = schema["enum"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([&schema["const"]]);
            known.extend(plain.filter_map(Json::as_str).map(str::to_owned));
            for name in self.field_names(&branch) {
                let payload = pointer_to(&format!("{branch}/properties"), &name);
                let trace = self.value(&payload, &|value| wrap(json!({&name: value})));
                let looks_inline = ["properties", "prefixItems"]
                    .iter()
                    .any(|keyword| self.at(&payload).get(keyword).is_some());
                if looks_inline && !trace.is_inline {
                    self.set(&branch, "x-newtype-variant", true);
                }
                known.push(name);
            }
        }
        self.aliases(definition, names, &known, wrap);
    }

    fn adjacently_tagged(&mut self, definition: &str, name: &str, wrap: Wrap<'_>) {
        let Some(tag) = self.tag(definition) else {
            return;
        };
        for branch in self.branches(definition) {
            self.name(&branch, &branch, name);
            let place_of = |field: &str| pointer_to(&format!("{branch}/properties"), field);
            self.remove(&place_of(&tag), "x-ron");
            let variant = self.least(&place_of(&tag));
            for field in self
                .field_names(&branch)
                .into_iter()
                .filter(|field| *field != tag)
            {
                let (content, wrap) = (place_of(&field), |value| {
                    wrap(json!({&tag: variant, &field: value}))
                });
                // serde asks for anything here, and then reads the fields of a struct variant as usual.
                if self.at(&content).get("properties").is_some()
                    && (self.trace)(&wrap(MARK.into())).request == Request::Any
                {
                    self.set(&content, "x-ron", "tagged");
                    self.fields(&content, &wrap);
                } else {
                    self.value(&content, &wrap);
                }
            }
        }
    }

    fn map(&mut self, definition: &str, wrap: Wrap<'_>) {
        // `schemars` writes a map whose keys are an enum as a struct.
        if let Some(Json::Object(entries)) = self.remove(definition, "properties")
            && let Some((_, value)) = entries.into_iter().next()
        {
            self.set(definition, "additionalProperties", value);
        }
        let patterns = self.at(definition)["patternProperties"].as_object();
        let value = match patterns.and_then(|patterns| patterns.keys().next()) {
            Some(pattern) => pointer_to(&format!("{definition}/patternProperties"), pattern),
            None => format!("{definition}/additionalProperties"),
        };
        let key = format!("{definition}/x-key");
        self.set(
            definition,
            "x-key",
            self.at(definition)
                .get("propertyNames")
                .cloned()
                .unwrap_or(json!({})),
        );
        let key_depth = self.key_depth;
        self.key_depth += 1;
        self.value(&key, &|key| wrap(json!([key])));
        self.key_depth = key_depth;
        let least = self.least(&key);
        let is_string = |schema: &Json| {
            *schema == json!({"type": "string"}) || *schema == self.at(definition)["propertyNames"]
        };
        if is_string(self.at(&key)) {
            self.remove(definition, "x-key");
        }
        self.value(&value, &|value| wrap(json!([least, value])));
    }

    /// Gives a place in a key the schema that its request implies.
    fn describe(&mut self, pointer: &str, request: Request, wrap: Wrap<'_>) {
        let object = |names: &[&str]| {
            let fields: Map<_, _> = names
                .iter()
                .map(|name| ((*name).to_owned(), json!({})))
                .collect();
            json!({"type": "object", "properties": fields, "required": names})
        };
        let schema = match request {
            Request::Scalar(kind, "") => json!({"type": kind}),
            Request::Scalar(kind, format) => json!({"type": kind, "format": format}),
            Request::Char => json!({"type": "string", "minLength": 1, "maxLength": 1}),
            Request::Unit(_) => json!({"type": "null"}),
            Request::List => json!({"type": "array", "items": {}}),
            Request::Tuple(_, length) => {
                json!({"type": "array", "prefixItems": vec![json!({}); length]})
            }
            Request::Map => json!({"type": "object", "additionalProperties": {}}),
            Request::Struct(_, names) => object(names),
            Request::Enum(names) => {
                let variant = |name: &&str| match (self.trace)(&wrap(json!({*name: MARK}))) {
                    Trace {
                        is_inline: true,
                        request: Request::Unit(_),
                        ..
                    } => json!({"const": name}),
                    _ => object(&[name]),
                };
                json!({"oneOf": names.iter().map(variant).collect::<Json>()})
            }
            Request::Any | Request::Nothing | Request::Flattened => return,
        };
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            self.set(pointer, keyword, value.clone());
        }
    }
}

/// Whether a schema allows less than everything.
fn restricts(keywords: &Map<String, Json>) -> bool {
    keywords.keys().any(|keyword| {
        !matches!(
            keyword.as_str(),
            "description" | "title" | "default" | "x-wrappers"
        )
    })
}
