//! Writes the inferred type of a collection as JSON Schema.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};

use super::names::{distinct, type_name};
use super::types::{Kind, Meaning, PlaceId, RecordPlaces, Struct, StructName, Types, Variant};

const COMMENT: &str = "Inferred from the data by `playbench init`. \
                       Edit it, or replace it with one written from the game's Rust type.";

/// A place that lies deeper goes under `$defs`, so that the schema nests no deeper than it may.
const MAX_DEPTH: usize = 7;

/// What stands under `$defs`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Definition {
    Shared(usize),
    Deep(PlaceId),
}

struct SchemaWriter<'a> {
    types: &'a Types<'a>,
    definitions: IndexMap<Definition, String>,
    names: HashSet<String>,
    places: IndexSet<PlaceId>,
}

/// The schema of a collection, and the places that it describes.
pub(super) fn schema(types: &Types<'_>, places: RecordPlaces) -> (Json, IndexSet<PlaceId>) {
    let mut writer = SchemaWriter {
        types,
        definitions: IndexMap::new(),
        names: HashSet::new(),
        places: IndexSet::new(),
    };
    let head = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": COMMENT,
    });
    let key = places.key.map(|key| writer.place(key, 0));
    let mut schema = joined(head, writer.place(places.record, 0));
    if let Some(key) = key {
        schema["x-record-key"] = key;
    }
    let mut definitions = Map::new();
    while let Some((&definition, name)) = writer.definitions.get_index(definitions.len()) {
        let name = name.clone();
        let written = match definition {
            Definition::Shared(index) => writer.kind(&types.definitions[&index].1, 0),
            Definition::Deep(place) => writer.kind(&types.places[place].kind, 0),
        };
        definitions.insert(name, written);
    }
    if !definitions.is_empty() {
        schema["$defs"] = definitions.into();
    }
    (schema, writer.places)
}

/// The keywords of both schemas.
fn joined(mut first: Json, second: Json) -> Json {
    if let (Json::Object(first), Json::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

impl SchemaWriter<'_> {
    fn place(&mut self, id: PlaceId, depth: usize) -> Json {
        self.places.insert(id);
        let place = &self.types.places[id];
        let has_parts = !matches!(place.kind, Kind::Any | Kind::Defined(_))
            && (place.values.iter()).any(|value| value.node.is_container() && !value.is_inline);
        let mut schema = match &place.meaning {
            Some(meaning @ Meaning::Reference(name))
                if place.values.iter().any(|value| value.node.key().is_empty()) =>
            {
                let id = joined(json!({"title": name}), meaning_schema(meaning, &place.kind));
                let none = json!({"title": "none", "type": "string", "const": ""});
                json!({"x-union": true, "anyOf": [none, id]})
            }
            Some(meaning) => meaning_schema(meaning, &place.kind),
            None if depth > MAX_DEPTH && has_parts => {
                self.reference(Definition::Deep(id), &place.label)
            }
            None => self.kind(&place.kind, depth),
        };
        if place.wrappers.contains(&"Some") {
            schema = json!({"anyOf": [schema, {"type": "null"}]});
        }
        let is_implied = place.wrappers == ["Some"] && !matches!(place.kind, Kind::Untagged(_));
        if !place.wrappers.is_empty() && !is_implied {
            schema["x-wrappers"] = json!(place.wrappers);
        }
        schema
    }

    fn reference(&mut self, definition: Definition, label: &str) -> Json {
        let names = &mut self.names;
        let name = (self.definitions.entry(definition))
            .or_insert_with(|| distinct(&type_name(label), "", |own| names.insert(own.to_owned())));
        json!({"$ref": format!("#/$defs/{name}")})
    }

    fn kind(&mut self, kind: &Kind, depth: usize) -> Json {
        let depth = depth + 1;
        match kind {
            Kind::Any => json!({}),
            Kind::Bool => json!({"type": "boolean"}),
            Kind::Integer => json!({"type": "integer"}),
            Kind::Float => json!({"type": "number"}),
            Kind::String => json!({"type": "string"}),
            Kind::Char => {
                json!({"type": "string", "minLength": 1, "maxLength": 1, "x-ron": "char"})
            }
            Kind::List(item) => json!({"type": "array", "items": self.place(*item, depth)}),
            Kind::Array(item) => {
                json!({"type": "array", "items": self.place(*item, depth), "x-ron": "array"})
            }
            Kind::Tuple(items, name) => {
                let items = Vec::from_iter(items.iter().map(|item| self.place(*item, depth)));
                named(json!({"type": "array", "prefixItems": items}), name)
            }
            Kind::Map { key, value } => {
                let value = self.place(*value, depth);
                let mut schema = json!({"type": "object", "additionalProperties": value});
                let key = self.place(*key, depth);
                if key != json!({"type": "string"}) {
                    schema["x-key"] = key;
                }
                schema
            }
            Kind::Struct(own) => named(self.structure(own, None, depth), &own.name),
            Kind::Enum(variants) => self.enumeration(variants, depth),
            Kind::Tagged(tag, branches) => {
                let branch = |(name, own): &(String, Struct)| {
                    let schema = self.structure(own, Some((tag, name)), depth);
                    joined(schema, json!({"x-ron": "tagged"}))
                };
                json!({"x-union": true, "oneOf": Vec::from_iter(branches.iter().map(branch))})
            }
            Kind::Untagged(branches) => {
                let branches = Vec::from_iter(branches.iter().map(|own| self.place(*own, depth)));
                json!({"x-union": true, "x-buffered": true, "anyOf": branches})
            }
            Kind::Defined(index) => {
                self.reference(Definition::Shared(*index), &self.types.definitions[index].0)
            }
        }
    }

    fn structure(&mut self, own: &Struct, tag: Option<(&str, &str)>, depth: usize) -> Json {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        if let Some((tag, name)) = tag {
            let schema = json!({"type": "string", "const": name, "x-ron": "quoted"});
            properties.insert(tag.to_owned(), schema);
            required.push(tag);
        }
        for field in &own.fields {
            let mut schema = self.place(field.place, depth);
            if field.is_required {
                required.push(&field.name);
            } else if self.has_fixed_parts(field.place) {
                schema["x-unknown-default"] = true.into();
            }
            properties.insert(field.name.clone(), schema);
        }
        let mut schema = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        if own.is_open {
            schema["additionalProperties"] = true.into();
        }
        if own.has_braces {
            schema["x-ron"] = "braces".into();
        }
        schema
    }

    /// Whether it is a struct or a tuple, of which one part cannot be set without the others.
    fn has_fixed_parts(&self, place: PlaceId) -> bool {
        let place = &self.types.places[place];
        let kind = match &place.kind {
            Kind::Defined(index) => &self.types.definitions[index].1,
            kind => kind,
        };
        place.wrappers.first() != Some(&"Some")
            && matches!(
                kind,
                Kind::Struct(_) | Kind::Tuple(..) | Kind::Array(_) | Kind::Tagged(..)
            )
    }

    fn enumeration(&mut self, variants: &[Variant], depth: usize) -> Json {
        let units = variants.iter().filter(|own| own.payload.is_none());
        let units = Vec::from_iter(units.map(|own| &own.name));
        let mut branches = Vec::new();
        if !units.is_empty() {
            branches.push(json!({"type": "string", "enum": units}));
        }
        for variant in variants {
            let Some(payload) = variant.payload else {
                continue;
            };
            let (name, payload) = (&variant.name, self.place(payload, depth));
            let is_scalar = matches!(
                payload["type"].as_str(),
                Some("boolean" | "integer" | "number" | "string")
            );
            let is_implied = is_scalar || payload.get("$ref").is_some();
            let mut branch =
                json!({"type": "object", "properties": {name: payload}, "required": [name]});
            if !variant.is_inline && !is_implied {
                branch["x-newtype-variant"] = true.into();
            }
            branches.push(branch);
        }
        let schema = if units.len() == variants.len() {
            branches.pop().unwrap_or_default()
        } else {
            json!({"oneOf": branches})
        };
        joined(schema, json!({"x-open": true}))
    }
}

fn named(mut schema: Json, name: &Option<StructName>) -> Json {
    if let Some(own) = name {
        schema["x-struct"] = own.name.as_str().into();
        if own.is_always_written {
            schema["x-ron"] = "named".into();
        }
    }
    schema
}

fn meaning_schema(meaning: &Meaning, kind: &Kind) -> Json {
    let string = |kind| json!({"type": "string", "x-kind": kind});
    match (meaning, kind) {
        (Meaning::Reference(name), Kind::Integer) => json!({"type": "integer", "x-ref": name}),
        (Meaning::Reference(name), Kind::String) => json!({"type": "string", "x-ref": name}),
        (Meaning::Reference(name), _) => {
            json!({"type": "string", "x-ron": "unquoted", "x-ref": name})
        }
        (Meaning::File(folder), _) if folder.as_str().is_empty() => string("file"),
        (Meaning::File(folder), _) => joined(string("file"), json!({"x-folder": folder})),
        (Meaning::Art, _) => string("art"),
        (Meaning::Sound, _) => string("sound"),
        (Meaning::Color, _) => string("color"),
    }
}
