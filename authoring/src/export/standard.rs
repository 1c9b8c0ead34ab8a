//! Says in standard JSON Schema what a collection's shapes allow, for validators and code generators.

use std::collections::{HashMap, HashSet, VecDeque};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use playbench_core::Project;
use playbench_core::project::{Collection, IdSource, VALUE_COLUMN};
use playbench_core::schema::{
    Branch, Field, Form, Notation, Role, Schema, Shape, ShapeId, Variant,
};
use playbench_formulas::{FormulaPlace, Program, ValueKind};
use serde_json::{Map, Value as Json, json};

use super::asset_paths::normalize_asset_paths;
use super::grid::rows;
use super::scalars::{self, StringKind, add_length};

/// The schema of the list of a collection's rows.
pub(super) fn schema_of(project: &Project, collection: &Collection, program: &Program) -> Json {
    let schema = &collection.schema;
    let mut translator = SchemaTranslator {
        project,
        schema,
        definitions: Map::new(),
        names: HashMap::new(),
        pending: VecDeque::new(),
    };
    let root = &schema[schema.root()];
    let fallback = format!("{} record", collection.name);
    let own_name = root
        .name
        .as_deref()
        .filter(|_| collection.has_struct_records());
    let name = translator.reserve(own_name.unwrap_or(&fallback));
    let mut record = translator.row(collection, &name);
    for formula in program.formulas() {
        if let FormulaPlace::Computed {
            collection: owner,
            name,
        } = &formula.place
            && *owner == collection.name
            && record["properties"].get(name).is_none()
        {
            let about = json!({"description": format!("Computed as `{}`.", formula.text), "readOnly": true});
            record["properties"][name] = merged(computed(formula.kind()), about);
            if let Some(required) = record["required"].as_array_mut() {
                required.push(name.as_str().into());
            }
        }
    }
    translator.define(&name, described(record, root.help.as_deref()));
    translator.define_pending();
    for (name, shape) in &schema.unused_types {
        translator.unused_type(name, *shape);
    }
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": collection.name,
        "type": "array",
        "items": reference(&name),
        "$defs": translator.definitions,
    })
}

/// The schema of a computed value. It is null where what it reads is `None`.
fn computed(kind: &ValueKind) -> Json {
    match kind {
        ValueKind::Any => json!({}),
        ValueKind::Bool => json!({"type": ["boolean", "null"]}),
        ValueKind::Whole => json!({"type": ["integer", "null"]}),
        ValueKind::Number => json!({"type": ["number", "null"]}),
        ValueKind::Text => json!({"type": ["string", "null"]}),
        ValueKind::List(item) => json!({"type": ["array", "null"], "items": computed(item)}),
    }
}

struct SchemaTranslator<'a> {
    project: &'a Project,
    schema: &'a Schema,
    definitions: Map<String, Json>,
    /// The name of the definition of each type that has one.
    names: HashMap<String, String>,
    /// Types that have a name but no definition yet. A list, not recursion, so any chain is safe.
    pending: VecDeque<(ShapeId, String)>,
}

impl SchemaTranslator<'_> {
    /// Takes a free name for a definition, in the form that most languages give a type.
    fn reserve(&mut self, words: &str) -> String {
        let mut stem = String::new();
        for word in words.split(|character: char| !character.is_alphanumeric()) {
            let mut letters = word.chars();
            stem.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            stem.extend(letters);
        }
        if !stem.starts_with(char::is_alphabetic) {
            stem.insert_str(0, "Type");
        }
        let (mut name, mut number) = (stem.clone(), 1);
        while self.definitions.contains_key(&name) {
            number += 1;
            name = format!("{stem}{number}");
        }
        self.definitions.insert(name.clone(), Json::Null);
        name
    }

    fn define(&mut self, name: &str, schema: Json) {
        self.definitions[name] = merged(json!({"title": name}), schema);
    }

    fn define_pending(&mut self) {
        while let Some((shape, name)) = self.pending.pop_front() {
            let definition = self.form(shape, &name);
            self.define(&name, definition);
        }
    }

    /// Defines a type that no record holds, since a generator may be asked to make it all the same.
    fn unused_type(&mut self, name: &str, id: ShapeId) {
        let shape = &self.schema[id];
        let name = if shape.name.as_deref() == Some(name) && has_definition(shape) {
            let name = self.name_of(id, name);
            self.define_pending();
            name
        } else {
            let name = self.reserve(name);
            let definition = self.bare(id, &format!("{name} value"));
            self.define(&name, definition);
            self.define_pending();
            name
        };
        self.definitions[&name] = annotated(self.definitions[&name].take(), self.schema, id);
    }

    /// A row has rules that its record's shape does not tell: those of its id, and of its grid.
    fn row(&mut self, collection: &Collection, name: &str) -> Json {
        let schema = self.schema;
        let mut record = if collection.has_struct_records() {
            self.form(schema.root(), name)
        } else {
            json!({
                "type": "object",
                "properties": {VALUE_COLUMN: self.value(schema.root(), &format!("{name} value"))},
                "required": [VALUE_COLUMN],
                "additionalProperties": false,
            })
        };
        if let Some(column) = collection.added_id_column() {
            add_id(&mut record, column);
        }
        let is_name = |field: &Field| is_always_string(&schema[field.shape]);
        if collection.ids == IdSource::Field && schema.field("id").is_none_or(is_name) {
            let id = &mut record["properties"]["id"];
            let rules = self.kind(scalars::id());
            *id = match id.get("$ref") {
                Some(_) => json!({"allOf": [rules, id.take()]}),
                None => merged(rules, id.take()),
            };
        }
        for grid in &collection.layers {
            let help = schema
                .field(&grid.field)
                .and_then(|field| field.help.as_deref());
            record["properties"][&grid.field] = described(
                rows(&grid.palette),
                help.or(Some("The tile codes, row by row from the top.")),
            );
            if let Some(required) = record["required"].as_array_mut()
                && !required.iter().any(|name| *name == grid.field)
            {
                required.push(grid.field.as_str().into());
            }
        }
        record
    }

    /// The schema at a use of a shape. `place` names its type if nothing else does.
    fn value(&mut self, id: ShapeId, place: &str) -> Json {
        annotated(self.bare(id, place), self.schema, id)
    }

    /// The same without annotations: a reference for a type that a generator will want to name.
    fn bare(&mut self, id: ShapeId, place: &str) -> Json {
        let shape = &self.schema[id];
        let mut schema = if has_definition(shape) {
            reference(&self.name_of(id, place))
        } else {
            self.form(id, place)
        };
        if let (Role::Reference(collection), Form::Integer(_) | Form::Enum(_)) =
            (shape.role(), &shape.form)
        {
            schema["x-ref"] = collection.as_str().into();
        }
        schema
    }

    /// The name of a type's definition, which is made later if it is new.
    fn name_of(&mut self, id: ShapeId, place: &str) -> String {
        let shape = &self.schema[id];
        // Each use of a type is a shape of its own, but all of them hold the very same parts.
        let identity = format!(
            "{:?}",
            (
                &shape.name,
                &shape.form,
                &shape.choices,
                shape.spelling.is_open
            )
        );
        if !self.names.contains_key(&identity) {
            let name = self.reserve(shape.name.as_deref().unwrap_or(place));
            self.pending.push_back((id, name.clone()));
            self.names.insert(identity.clone(), name);
        }
        self.names[&identity].clone()
    }

    fn kind(&mut self, kind: StringKind) -> Json {
        if !self.names.contains_key(kind.name) {
            let name = self.reserve(kind.name);
            self.define(&name, kind.schema);
            self.names.insert(kind.name.to_owned(), name);
        }
        reference(&self.names[kind.name])
    }

    fn form(&mut self, id: ShapeId, place: &str) -> Json {
        let shape = &self.schema[id];
        let mut schema = match &shape.form {
            _ if shape.allows_nothing => json!({"not": {}}),
            Form::Any => json!({}),
            Form::Unit => json!({"type": "null"}),
            Form::Bool => json!({"type": "boolean"}),
            Form::Integer(bounds) => scalars::integer(bounds),
            Form::Float(bounds) => scalars::float(bounds),
            Form::String {
                role,
                length,
                pattern,
                ..
            } => {
                let mut schema = self.string(role);
                let is_char = shape.spelling.notation == Notation::Char;
                add_length(
                    &mut schema,
                    "Length",
                    if is_char { &(1..=1) } else { length },
                );
                if let Some(pattern) = pattern {
                    schema["pattern"] = pattern.as_str().into();
                }
                schema
            }
            Form::Optional(inner) => json!({"anyOf": [self.bare(*inner, place), {"type": "null"}]}),
            Form::List {
                item,
                length,
                is_set,
                ..
            } => {
                let item = self.value(*item, &format!("{place} item"));
                let mut schema = json!({"type": "array", "items": item});
                add_length(&mut schema, "Items", length);
                if *is_set {
                    schema["uniqueItems"] = true.into();
                }
                schema
            }
            Form::Tuple(items) => self.tuple(items, place),
            Form::Map {
                key,
                value,
                length,
                is_text,
                ..
            } => {
                let value = self.value(*value, &format!("{place} value"));
                let mut schema = json!({"type": "object", "additionalProperties": value});
                if let Some(names) = self.keys(*key, place) {
                    schema["propertyNames"] = names;
                }
                add_length(&mut schema, "Properties", length);
                if *is_text {
                    schema["x-kind"] = "text".into();
                }
                schema
            }
            Form::Struct {
                fields,
                others,
                other_names,
            } => {
                let mut schema = self.structure(fields, place);
                schema["additionalProperties"] = false.into();
                if let Some(others) = others {
                    let others = self.value(*others, &format!("{place} value"));
                    match other_names {
                        Some(names) => {
                            schema["patternProperties"] = json!({names.as_str(): others});
                        }
                        None => schema["additionalProperties"] = others,
                    }
                }
                schema
            }
            Form::Enum(variants) if shape.spelling.is_open => json!({"anyOf": [
                self.variants(variants, place),
                {"type": "string"},
                {"type": "object", "minProperties": 1, "maxProperties": 1},
            ]}),
            Form::Enum(variants) => self.variants(variants, place),
            Form::Union { branches, .. } => {
                let branch = |Branch { name, shape }: &Branch| {
                    self.value(
                        *shape,
                        &format!("{place} {}", name.as_deref().unwrap_or("variant")),
                    )
                };
                json!({"anyOf": branches.iter().map(branch).collect::<Json>()})
            }
        };
        if !shape.choices.is_empty() {
            let choices = shape.choices.iter();
            schema["enum"] = choices
                .map(|choice| exported(self.schema, id, choice))
                .collect();
        }
        // An empty default stands for "nothing yet", and is exported whatever the string's rules are.
        let has_rules =
            matches!(shape.form, Form::String { .. }) && schema != json!({"type": "string"});
        if has_rules && shape.default.as_ref().is_some_and(|default| default == "") {
            return json!({"anyOf": [schema, {"type": "string", "maxLength": 0}]});
        }
        schema
    }

    fn string(&mut self, role: &Role) -> Json {
        match (role, scalars::kind_of(role)) {
            (_, Some((name, kind))) => {
                let mut own = json!({"type": "string", "x-kind": name});
                if let Role::File(folder) = role
                    && !folder.as_str().is_empty()
                {
                    own["x-folder"] = folder.as_str().into();
                }
                merged(self.kind(kind), own)
            }
            (Role::Reference(collection), _) => {
                let schema = json!({"type": "string", "x-ref": collection});
                match self.project.collection(collection) {
                    Ok(target) if target.ids != IdSource::Field => schema,
                    _ => merged(self.kind(scalars::id()), schema),
                }
            }
            _ => json!({"type": "string"}),
        }
    }

    fn tuple(&mut self, items: &[ShapeId], place: &str) -> Json {
        let items: Vec<Json> = (items.iter())
            .map(|item| self.value(*item, &format!("{place} item")))
            .collect();
        let mut schema = json!({"type": "array"});
        add_length(&mut schema, "Items", &(items.len()..=items.len()));
        // More generators know `items` than `prefixItems`.
        match &items[..] {
            [] => {}
            [first, rest @ ..] if rest.iter().all(|item| item == first) => {
                schema["items"] = first.clone();
            }
            _ => schema["prefixItems"] = items.into(),
        }
        schema
    }

    /// The rules for a map's keys, if there are any. In JSON every key is a string.
    fn keys(&mut self, key: ShapeId, place: &str) -> Option<Json> {
        let shape = &self.schema[key];
        match &shape.form {
            _ if shape.allows_nothing => Some(false.into()),
            Form::Integer(_) if !shape.choices.is_empty() => {
                Some(json!({"enum": shape.choices.iter().map(Json::to_string).collect::<Json>()}))
            }
            Form::Integer(bounds) if bounds.low < 0 => Some(json!({"pattern": "^-?[0-9]+$"})),
            Form::Integer(_) => Some(json!({"pattern": "^[0-9]+$"})),
            _ if is_always_string(shape) => Some(self.bare(key, &format!("{place} key")))
                .filter(|names| *names != json!({"type": "string"})),
            _ => None,
        }
    }

    fn structure(&mut self, fields: &[Field], place: &str) -> Json {
        let properties: Map<_, _> = fields
            .iter()
            .map(|Field { name, shape, .. }| {
                (name.clone(), self.value(*shape, &format!("{place} {name}")))
            })
            .collect();
        let required = fields.iter().filter(|field| field.is_required);
        json!({
            "type": "object",
            "properties": properties,
            "required": required.map(|field| field.name.as_str()).collect::<Json>(),
        })
    }

    fn variants(&mut self, variants: &[Variant], place: &str) -> Json {
        // Of two variants of one name, only the first is ever read.
        let mut seen = HashSet::new();
        let (plain, carrying): (Vec<&Variant>, Vec<_>) = variants
            .iter()
            .filter(|variant| seen.insert(&variant.name))
            .partition(|variant| variant.payload.is_none());
        let names: Json = plain.iter().map(|variant| variant.name.as_str()).collect();
        let helps: Vec<String> = plain
            .iter()
            .filter_map(|variant| Some(format!("{}: {}", variant.name, variant.help.as_ref()?)))
            .collect();
        let names = described(
            json!({"type": "string", "enum": names}),
            Some(&helps.join("\n")),
        );
        if carrying.is_empty() {
            return names;
        }
        let tagged = carrying.iter().filter_map(
            |Variant {
                 name,
                 payload,
                 help,
                 ..
             }| {
                let payload = self.value((*payload)?, &format!("{place} {name}"));
                Some(json!({
                    "type": "object",
                    "properties": {name: described(payload, help.as_deref())},
                    "required": [name],
                    "additionalProperties": false,
                }))
            },
        );
        let names = Some(names).filter(|_| !plain.is_empty());
        json!({"oneOf": names.into_iter().chain(tagged).collect::<Json>()})
    }
}

/// Gives the schema of an object the id that its row has before its fields.
fn add_id(row: &mut Json, column: &str) {
    if let Some(properties) = row["properties"].as_object_mut() {
        properties.shift_insert(0, column.to_owned(), json!({"type": "string"}));
    }
    if let Some(required) = row["required"].as_array_mut() {
        required.insert(0, column.into());
    }
    // The choices for a whole record have no id, so no row is one of them.
    if let Some(keywords) = row.as_object_mut() {
        keywords.shift_remove("enum");
    }
}

/// Whether a value's JSON is a string, and so the same as its name as a key or an id.
fn is_always_string(shape: &Shape) -> bool {
    match &shape.form {
        Form::Enum(variants) => {
            !shape.spelling.is_open && variants.iter().all(|variant| variant.payload.is_none())
        }
        form => matches!(form, Form::String { .. }),
    }
}

fn has_definition(shape: &Shape) -> bool {
    match shape.form {
        Form::Struct { .. } | Form::Enum(_) | Form::Union { .. } => true,
        // Only what has a name can hold itself.
        Form::List { .. } | Form::Tuple(_) | Form::Map { .. } => shape.name.is_some(),
        _ => false,
    }
}

fn annotated(keywords: Json, schema: &Schema, id: ShapeId) -> Json {
    let mut keywords = described(keywords, schema[id].help.as_deref());
    if let Some(default) = &schema[id].default {
        keywords["default"] = exported(schema, id, default);
    }
    keywords
}

/// A default or a choice, as the exported records spell it.
fn exported(schema: &Schema, id: ShapeId, value: &Json) -> Json {
    let mut normal = value.clone();
    match normalize_asset_paths(None, schema, id, &mut normal, &mut Vec::new()) {
        Ok(()) => normal,
        Err(_) => value.clone(),
    }
}

fn reference(name: &str) -> Json {
    json!({"$ref": format!("#/$defs/{}", utf8_percent_encode(name, NON_ALPHANUMERIC))})
}

fn described(mut schema: Json, help: Option<&str>) -> Json {
    if let Some(help) = help.filter(|help| !help.is_empty()) {
        schema["description"] = help.into();
    }
    schema
}

fn merged(mut schema: Json, more: Json) -> Json {
    if let (Some(keywords), Json::Object(more)) = (schema.as_object_mut(), more) {
        keywords.extend(more);
    }
    schema
}
