//! Tiled's custom properties as typed fields, both ways.

use std::collections::HashMap;

use heck::ToSnakeCase;
use playbench_core::project::Collection;
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId, parse_color};
use playbench_core::wording::quoted;
use playbench_core::{Color, Project};
use serde_json::{Map, Value as Json, json};

use super::xml::{Checked, Element};
use crate::design::{NewField, Presence, free_name, refuse_name};

/// The field that holds, as XML, whatever Playbench does not read of a map, a tileset, a tile or an object.
pub const KEPT_FIELD: &str = "tiled";

/// The property that lists the fields which have no value, although their default is one.
const UNSET_PROPERTY: &str = "playbench-unset";

pub(super) type Fields = Map<String, Json>;

/// Tiled writes the opacity first.
pub(super) fn color_from_tiled(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let mut channels = parse_color(&format!("#{digits}"))?;
    channels.rotate_left(usize::from(digits.len() == 8));
    Some(Color(channels))
}

pub(super) fn color_to_tiled(Color([red, green, blue, opacity]): Color) -> String {
    format!("#{opacity:02x}{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn take_properties(owner: &mut Element) -> Vec<Element> {
    let lists = owner.take_children("properties").into_iter();
    lists.flat_map(|list| list.children).collect()
}

pub(super) fn fields_of(schema: &Schema, shape: ShapeId) -> &[Field] {
    match &schema[schema.required(shape)].form {
        Form::Struct { fields, .. } => fields,
        _ => &[],
    }
}

/// The name that a field gets for something in a map, if that is free.
pub(super) fn field_stem(name: &str, fallback: &str) -> String {
    let short = String::from_iter(name.to_snake_case().chars().take(40));
    let candidates = [
        short.clone(),
        format!("{fallback}_{short}")
            .trim_end_matches('_')
            .to_owned(),
    ];
    let valid = candidates
        .into_iter()
        .find(|own| refuse_name(own, std::iter::empty()).is_ok());
    valid.unwrap_or_else(|| fallback.to_owned())
}

/// What Tiled calls a field or a list of entities.
pub(super) fn tiled_name<'a>(schema: &'a Schema, field: &'a Field) -> &'a str {
    let stated = schema[field.shape].tiled.as_ref();
    stated
        .and_then(|tiled| tiled["name"].as_str())
        .unwrap_or(&field.name)
}

/// The `type` and the `propertytype` of the property that a field is.
fn property_type<'a>(schema: &'a Schema, field: &Field) -> [&'a str; 2] {
    let shape = &schema[schema.required(field.shape)];
    let implied = match (&shape.form, shape.role()) {
        (Form::Bool, _) => "bool",
        (Form::Integer(_), _) => "int",
        (Form::Float(_), _) => "float",
        (_, Role::Color) => "color",
        (_, Role::Link) => "object",
        _ => "string",
    };
    let stated = |key: &str| schema[field.shape].tiled.as_ref()?[key].as_str();
    [
        stated("type").unwrap_or(implied),
        stated("propertytype").unwrap_or_default(),
    ]
}

fn is_text(schema: &Schema, shape: ShapeId) -> bool {
    match &schema[schema.required(shape)].form {
        Form::Enum(variants) => variants.iter().all(|variant| variant.payload.is_none()),
        form => matches!(form, Form::String { .. }),
    }
}

/// The properties that stand for the wanted fields of a value. `object_ids` has the number of each entity's id.
pub(super) fn properties_of(
    schema: &Schema,
    shape: ShapeId,
    value: &Json,
    object_ids: &HashMap<String, u32>,
    is_wanted: &dyn Fn(&Field) -> bool,
) -> Vec<Element> {
    let (mut properties, mut unset) = (Vec::new(), Vec::new());
    for field in fields_of(schema, shape)
        .iter()
        .filter(|field| field.name != KEPT_FIELD && is_wanted(field))
    {
        let (value, [kind, custom]) = (&value[&field.name], property_type(schema, field));
        let mut property = Element::new("property").with("name", tiled_name(schema, field));
        property.set_unless("type", kind, "string");
        property.set_unless("propertytype", custom, "");
        match (value, kind) {
            (Json::Null, _) => {
                if schema.default_of(field).is_some_and(|own| !own.is_null()) {
                    unset.push(field.name.as_str());
                }
                continue;
            }
            (_, "class") => property.add_list(
                "properties",
                properties_of(schema, field.shape, value, object_ids, &|_| true),
            ),
            (Json::String(id), "object") => property.set("value", object_ids.get(id).unwrap_or(&0)),
            (Json::String(text), "color")
                if *schema[schema.required(field.shape)].role() == Role::Color
                    && let Some(color) = parse_color(text) =>
            {
                property.set("value", color_to_tiled(Color(color)));
            }
            (Json::String(text), _) if is_text(schema, field.shape) => property.set("value", text),
            (Json::Number(number), "float") => {
                property.set("value", number.as_f64().unwrap_or_default());
            }
            // What Tiled has no type for is its JSON.
            _ => property.set("value", value),
        }
        properties.push(property);
    }
    if !unset.is_empty() {
        properties.push(Element::property(UNSET_PROPERTY, unset.join(",")));
    }
    properties
}

/// The element that a value's [`KEPT_FIELD`] holds, or else a bare one.
pub(super) fn kept_element(value: &Json, name: &str) -> Checked<Element> {
    match value[KEPT_FIELD].as_str().filter(|text| !text.is_empty()) {
        Some(text) => Element::parse(text, name)
            .map_err(|reason| format!("a field `{KEPT_FIELD}` is damaged: {reason}")),
        None => Ok(Element::new(name)),
    }
}

/// Turns what a map says into the values of a type, and notes the fields that the type lacks for that.
pub(super) struct FieldReader<'a> {
    pub(super) project: &'a Project,
    collection: &'a str,
    pub(super) schema: &'a Schema,
    /// The id of the entity that each object's number stands for.
    pub(super) entity_ids: HashMap<String, String>,
    pub(super) missing: Vec<NewField>,
}

impl<'a> FieldReader<'a> {
    pub(super) fn new(project: &'a Project, collection: &'a Collection) -> Self {
        Self {
            project,
            collection: &collection.name,
            schema: &collection.schema,
            entity_ids: HashMap::new(),
            missing: Vec::new(),
        }
    }

    fn owner(&self, shape: ShapeId) -> String {
        self.schema[self.schema.required(shape)]
            .definition
            .clone()
            .unwrap_or_default()
    }

    /// Notes that the struct `shape` needs a field, unless that is known.
    pub(super) fn need(&mut self, shape: ShapeId, name: &str, schema: Json, presence: Presence) {
        let owner = self.owner(shape);
        if !self
            .missing
            .iter()
            .any(|own| own.owner == owner && own.name == name)
        {
            self.missing.push(NewField {
                owner,
                name: name.to_owned(),
                schema,
                presence,
            });
        }
    }

    /// Like [`Self::need`], for a field that Tiled calls `name`. It gets a free name, and its `x-tiled` tells it from others.
    pub(super) fn need_named(
        &mut self,
        shape: ShapeId,
        [name, fallback]: [&str; 2],
        is_reserved: &dyn Fn(&str) -> bool,
        schema: Json,
        presence: Presence,
    ) {
        let (owner, fields) = (self.owner(shape), fields_of(self.schema, shape));
        let pending = || self.missing.iter().filter(|own| own.owner == owner);
        if pending().all(|own| own.schema != schema) {
            let name = free_name(&field_stem(name, fallback), |own| {
                own == KEPT_FIELD
                    || shape == self.schema.root()
                        && (self.project.formulas().computed_names(self.collection))
                            .any(|name| name == own)
                    || is_reserved(own)
                    || fields.iter().any(|field| field.name == own)
                    || pending().any(|field| field.name == own)
            });
            self.need(shape, &name, schema, presence);
        }
    }

    /// Puts what is left of an element in the [`KEPT_FIELD`].
    pub(super) fn keep(&mut self, shape: ShapeId, rest: &Element, fields: &mut Fields) {
        if rest.is_bare() {
            return;
        }
        fields.insert(KEPT_FIELD.to_owned(), rest.to_string().into());
        if fields_of(self.schema, shape)
            .iter()
            .all(|field| field.name != KEPT_FIELD)
        {
            let help =
                "What Tiled says besides, as XML. It is written back when a map is exported.";
            self.need(
                shape,
                KEPT_FIELD,
                json!({"description": help, "type": "string"}),
                Presence::Optional,
            );
        }
    }

    /// The fields of the struct `shape` that these properties give. None is put in a reserved field.
    pub(super) fn read(
        &mut self,
        shape: ShapeId,
        properties: &[Element],
        is_reserved: &dyn Fn(&str) -> bool,
    ) -> Checked<Fields> {
        let (schema, mut fields) = (self.schema, Fields::new());
        let mut unset = "";
        for property in properties {
            let name = property.get("name").unwrap_or_default();
            if name == UNSET_PROPERTY {
                unset = property.get("value").unwrap_or_default();
                continue;
            }
            let kind = [
                property.get("type").unwrap_or("string"),
                property.get("propertytype").unwrap_or_default(),
            ];
            let text = property.get("value").unwrap_or(&property.text);
            // A colour that is not set is no colour, so it needs a field of text.
            let is_unset_color = kind[0] == "color" && text.is_empty();
            let is_it = |field: &&Field| {
                (tiled_name(schema, field), property_type(schema, field)) == (name, kind)
                    && field.name != KEPT_FIELD
                    && !is_reserved(&field.name)
                    && !(is_unset_color
                        && *schema[schema.required(field.shape)].role() == Role::Color)
            };
            match fields_of(schema, shape).iter().find(is_it) {
                Some(field) => {
                    let value = self.value(field, property, text)?;
                    if fields.insert(field.name.clone(), value).is_some() {
                        return Err(property.error("there are two of this name"));
                    }
                }
                None => {
                    let new = schema_for(name, kind, is_unset_color).ok_or_else(|| {
                        property.error(format_args!(
                            "its type is {}, which no field can have",
                            quoted(kind[0])
                        ))
                    })?;
                    self.need_named(
                        shape,
                        [name, "property"],
                        is_reserved,
                        new,
                        Presence::Optional,
                    );
                }
            }
        }
        for field in fields_of(schema, shape) {
            if unset.split(',').any(|name| name == field.name) {
                fields.entry(&field.name).or_insert(Json::Null);
            }
        }
        Ok(fields)
    }

    fn value(&mut self, field: &Field, property: &Element, text: &str) -> Checked<Json> {
        let (schema, shape) = (self.schema, self.schema.required(field.shape));
        let value = match (property_type(schema, field)[0], schema[shape].role()) {
            ("class", _) => {
                let members = take_properties(&mut property.clone());
                return Ok(self.read(shape, &members, &|_| false)?.into());
            }
            (_, Role::Link) if matches!(text, "0" | "") => Some("".into()),
            (_, Role::Link) => {
                let missing = || {
                    property.error(format_args!(
                        "it names the object {}, which the map lacks",
                        quoted(text)
                    ))
                };
                Some(
                    self.entity_ids
                        .get(text)
                        .ok_or_else(missing)?
                        .as_str()
                        .into(),
                )
            }
            (_, Role::Color) => color_from_tiled(text).map(|color| String::from(color).into()),
            _ if is_text(schema, shape) => Some(text.into()),
            ("float", _) => text.parse::<f64>().ok().map(Json::from),
            _ => serde_json::from_str(text).ok(),
        };
        let invalid = |reason: &dyn std::fmt::Display| {
            property.error(format_args!("it cannot be {}: {reason}", quoted(text)))
        };
        let value = value
            .ok_or_else(|| invalid(&format_args!("it must be {}", schema[shape].form.noun())))?;
        schema
            .validate(shape, &value)
            .map_err(|error| invalid(&error))
    }
}

/// The schema of a new field for a property.
fn schema_for(name: &str, [kind, custom]: [&str; 2], is_unset_color: bool) -> Option<Json> {
    let (mut schema, is_implied) = match kind {
        "string" => (json!({"type": "string"}), true),
        "bool" => (json!({"type": "boolean"}), true),
        "int" => (json!({"type": "integer", "format": "int32"}), true),
        "float" => (json!({"type": "number"}), true),
        "object" => (json!({"type": "string", "x-kind": "link"}), true),
        "color" if !is_unset_color => (json!({"type": "string", "x-kind": "color"}), true),
        "color" | "file" => (json!({"type": "string"}), false),
        "class" => (
            json!({"type": "object", "additionalProperties": false, "properties": {}}),
            false,
        ),
        _ => return None,
    };
    schema["x-tiled"] = json!({"name": name});
    if !is_implied {
        schema["x-tiled"]["type"] = kind.into();
    }
    if !custom.is_empty() {
        schema["x-tiled"]["propertytype"] = custom.into();
    }
    Some(schema)
}
