//! Makes a redesign in the JSON of a schema, however that spells its types.

use serde_json::{Map, Value as Json, json};

use super::Redesign;
use super::defaults::SET_ASIDE;
use super::kind::{FieldKind, Presence, refuse_name};
use crate::project::Collection;
use crate::schema::{Field, Form, Schema, ShapeId, Variant};

type Object = Map<String, Json>;

/// The keywords that are about a value, and say nothing of its form.
const ABOUT: [&str; 7] = [
    "title",
    "description",
    "$comment",
    "$defs",
    "deprecated",
    "default",
    SET_ASIDE,
];
/// The fields that Playbench reads stay at the end.
const LAST_FIELDS: [&str; 3] = ["draft", "was", "allow"];

const GONE: &str = "that part of the type is no longer there";

impl Schema {
    /// The shape whose schema is at `pointer`.
    pub fn shape_at(&self, pointer: &str) -> Option<ShapeId> {
        // An optional shape comes before the one inside it, which has the same pointer.
        self.all_shapes()
            .find(|(_, shape)| shape.pointer.as_deref() == Some(pointer))
            .map(|(id, _)| id)
    }

    /// A shape whose form has its keywords at `home`.
    pub(super) fn shape_from(&self, home: &str) -> Option<ShapeId> {
        self.all_shapes()
            .find(|(_, shape)| shape.home.as_deref() == Some(home))
            .map(|(id, _)| self.required(id))
    }

    /// The field whose schema is at `pointer`, among its neighbours.
    pub fn field_at(&self, pointer: &str) -> Option<(&Field, &[Field])> {
        self.all_shapes().find_map(|(_, shape)| match &shape.form {
            Form::Struct { fields, .. } => Some((
                fields
                    .iter()
                    .find(|field| self[field.shape].pointer.as_deref() == Some(pointer))?,
                &fields[..],
            )),
            _ => None,
        })
    }

    /// The variants of the enum whose keywords are at `home`.
    pub fn variants_from(&self, home: &str) -> &[Variant] {
        match self.shape_from(home).map(|shape| &self[shape].form) {
            Some(Form::Enum(variants)) => variants,
            _ => &[],
        }
    }
}

pub(super) fn apply(
    change: &Redesign,
    collection: &Collection,
    json: &mut Json,
) -> Result<(), String> {
    let schema = &collection.schema;
    let grid_field = |owner: &str| {
        collection
            .grid
            .as_ref()
            .filter(|_| schema[schema.root()].home.as_deref() == Some(owner))
            .map(|grid| grid.field.as_str())
    };
    let field_at = |pointer: &str| {
        let (field, neighbours) = schema.field_at(pointer).ok_or(GONE)?;
        let owner = pointer
            .rsplitn(3, '/')
            .last()
            .unwrap_or_default()
            .to_owned();
        if std::ptr::eq(neighbours, schema.fields())
            && (field.name == "id" || Some(field.name.as_str()) == grid_field(&owner))
        {
            return Err(format!("every record needs its `{}` as it is", field.name));
        }
        Ok((field.name.as_str(), neighbours, owner))
    };
    let variant_of = |owner: &str, name: &str| {
        schema
            .variants_from(owner)
            .iter()
            .find(|variant| variant.name == name)
            .ok_or(GONE)
    };
    let variant_names = |owner: &str| {
        schema
            .variants_from(owner)
            .iter()
            .map(|variant| variant.name.as_str())
    };
    match change {
        Redesign::AddField {
            owner,
            name,
            kind,
            presence,
        } => {
            let Some(Form::Struct { fields, .. }) =
                schema.shape_from(owner).map(|shape| &schema[shape].form)
            else {
                return Err(GONE.to_owned());
            };
            refuse_name(
                name,
                fields
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(grid_field(owner)),
            )?;
            let owner = object_at(json, owner)?;
            let properties = properties(owner)?;
            let index = properties.len()
                - properties
                    .keys()
                    .rev()
                    .take_while(|key| LAST_FIELDS.contains(&key.as_str()))
                    .count();
            properties.shift_insert(index, name.clone(), kind.keywords()?.into());
            set_presence(owner, name, presence)?;
        }
        Redesign::RenameField { field, name } => {
            let (old, neighbours, owner) = field_at(field)?;
            refuse_name(
                name,
                neighbours
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(grid_field(&owner)),
            )?;
            rename_property(object_at(json, &owner)?, old, name)?;
        }
        Redesign::RemoveField { field } => {
            let (name, _, owner) = field_at(field)?;
            let owner = object_at(json, &owner)?;
            properties(owner)?.shift_remove(name);
            set_required(owner, name, false);
        }
        Redesign::MoveField { field, is_up } => {
            let (name, _, owner) = field_at(field)?;
            let properties = properties(object_at(json, &owner)?)?;
            let from = properties.keys().position(|key| key == name).ok_or(GONE)?;
            let to = if *is_up {
                from.saturating_sub(1)
            } else {
                (from + 1).min(properties.len() - 1)
            };
            let moved = properties.shift_remove(name).ok_or(GONE)?;
            properties.shift_insert(to, name.to_owned(), moved);
        }
        Redesign::SetPresence { field, presence } => {
            let (name, _, owner) = field_at(field)?;
            set_presence(object_at(json, &owner)?, name, presence)?;
        }
        Redesign::Retype { shape, kind } => {
            schema
                .field_at(shape)
                .map(|_| field_at(shape))
                .transpose()?;
            retype(
                schema,
                schema.shape_at(shape).ok_or(GONE)?,
                kind,
                object_at(json, shape)?,
            )?;
        }
        Redesign::SetKeywords { shape, keywords } => {
            let object = object_at(json, shape)?;
            for (keyword, value) in keywords {
                match value {
                    Some(value) => object.insert((*keyword).to_owned(), value.clone()),
                    None => object.shift_remove(*keyword),
                };
            }
        }
        Redesign::AddVariant {
            owner,
            name,
            payload,
        } => {
            variant_names(owner).next().ok_or(GONE)?;
            refuse_name(name, variant_names(owner))?;
            add_variant(object_at(json, owner)?, name, payload.as_ref())?;
        }
        Redesign::RenameVariant {
            owner,
            variant,
            name,
        } => {
            refuse_name(name, variant_names(owner))?;
            let holder = object_at(json, &variant_of(owner, variant)?.pointer)?;
            if holder.contains_key("properties") {
                rename_property(holder, variant, name)?;
            } else {
                ["enum", "const"]
                    .into_iter()
                    .for_each(|keyword| replace_name(holder.get_mut(keyword), variant, name));
            }
        }
        Redesign::RemoveVariant { owner, variant, .. } => {
            if schema.variants_from(owner).len() < 2 {
                return Err("a choice needs at least one option".to_owned());
            }
            remove_variant(json, owner, variant_of(owner, variant)?)?;
        }
    }
    Ok(())
}

fn object_at<'a>(json: &'a mut Json, pointer: &str) -> Result<&'a mut Object, String> {
    let schema = json.pointer_mut(pointer).ok_or(GONE)?;
    if *schema == true {
        *schema = json!({});
    }
    schema.as_object_mut().ok_or_else(|| GONE.to_owned())
}

fn properties(owner: &mut Object) -> Result<&mut Object, String> {
    owner
        .entry("properties")
        .or_insert(json!({}))
        .as_object_mut()
        .ok_or_else(|| GONE.to_owned())
}

/// Gives a key another name, in the same place.
pub(super) fn rename_key(object: &mut Object, old: &str, new: &str) {
    if let Some(index) = object.keys().position(|key| key == old)
        && let Some(value) = object.shift_remove(old)
    {
        object.shift_insert(index, new.to_owned(), value);
    }
}

/// Replaces a name that stands alone or in a list.
fn replace_name(names: Option<&mut Json>, old: &str, new: &str) {
    match names {
        Some(Json::Array(names)) => names
            .iter_mut()
            .for_each(|name| replace_name(Some(name), old, new)),
        Some(name) if name == old => *name = new.into(),
        _ => {}
    }
}

fn rename_property(owner: &mut Object, old: &str, new: &str) -> Result<(), String> {
    rename_key(properties(owner)?, old, new);
    replace_name(owner.get_mut("required"), old, new);
    Ok(())
}

fn set_required(owner: &mut Object, name: &str, is_required: bool) {
    match owner.get_mut("required").and_then(Json::as_array_mut) {
        Some(names) if !is_required => names.retain(|other| other != name),
        Some(names) => names.extend((!names.contains(&name.into())).then(|| name.into())),
        None => owner.extend(is_required.then(|| ("required".to_owned(), json!([name])))),
    }
}

fn set_presence(owner: &mut Object, name: &str, presence: &Presence) -> Result<(), String> {
    set_required(owner, name, *presence == Presence::Required);
    let field = object_at(properties(owner)?.get_mut(name).ok_or(GONE)?, "")?;
    field.retain(|keyword, _| keyword != "default" && keyword != SET_ASIDE);
    forbid_null(field);
    match presence {
        Presence::Required => {}
        Presence::Optional => allow_null(field),
        Presence::Default(value) => drop(field.insert("default".to_owned(), value.clone())),
    }
    Ok(())
}

/// Takes out the keywords of a schema's form, and returns them.
fn take_form(schema: &mut Object) -> Object {
    let (about, form) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, _)| ABOUT.contains(&keyword.as_str()));
    *schema = about;
    form
}

fn allow_null(schema: &mut Object) {
    let lists_values = ["enum", "const", "oneOf", "anyOf", "allOf", "$ref"]
        .iter()
        .any(|keyword| schema.contains_key(*keyword));
    match schema.get_mut("type") {
        Some(name @ Json::String(_)) if !lists_values => *name = json!([name, "null"]),
        _ => {
            let form = take_form(schema);
            schema.insert("anyOf".to_owned(), json!([form, {"type": "null"}]));
        }
    }
}

fn forbid_null(schema: &mut Object) {
    if let Some(Json::Array(names)) = schema.get_mut("type") {
        names.retain(|name| name != "null");
        if let [only] = &names[..] {
            schema["type"] = only.clone();
        }
    }
    if let Some(Json::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    for keyword in ["anyOf", "oneOf"] {
        let Some(Json::Array(branches)) = schema.get_mut(keyword) else {
            continue;
        };
        branches.retain(|branch| !crate::schema::is_null(branch));
        if let ("anyOf", [Json::Object(only)]) = (keyword, &branches[..]) {
            let only = only.clone();
            schema.shift_remove(keyword);
            schema.extend(only);
        }
    }
}

/// A value that is put in a list, or taken out of one, keeps all that its schema says.
fn retype(
    schema: &Schema,
    shape: ShapeId,
    kind: &FieldKind,
    object: &mut Object,
) -> Result<(), String> {
    forbid_null(object);
    let (old, mut form) = (FieldKind::of(schema, shape), take_form(object));
    object.extend(match (old, kind) {
        (Some(old), _) if old == *kind => return Err("it is of that kind already".to_owned()),
        (Some(old), FieldKind::List(item)) if old == **item => Object::from_iter([
            ("type".to_owned(), "array".into()),
            ("items".to_owned(), form.into()),
        ]),
        (Some(FieldKind::List(item)), _)
            if *item == *kind
                && let Some(Json::Object(mut item)) = form.shift_remove("items") =>
        {
            take_form(&mut item)
        }
        (Some(FieldKind::Whole | FieldKind::Number), FieldKind::Whole | FieldKind::Number) => {
            form.retain(|keyword, _| ["minimum", "maximum"].contains(&keyword.as_str()));
            kind.keywords()?.into_iter().chain(form).collect()
        }
        _ => kind.keywords()?,
    });
    if schema.required(shape) != shape {
        allow_null(object);
    }
    Ok(())
}

fn add_variant(owner: &mut Object, name: &str, payload: Option<&FieldKind>) -> Result<(), String> {
    let branch = match payload {
        None => json!({"const": name}),
        Some(kind) => {
            json!({"type": "object", "additionalProperties": false, "required": [name], "properties": {name: kind.keywords()?}})
        }
    };
    let listing = ["enum", "oneOf", "anyOf"]
        .into_iter()
        .find(|keyword| owner.contains_key(*keyword));
    match listing.map(|keyword| (keyword, &mut owner[keyword])) {
        Some(("enum", Json::Array(names))) if payload.is_none() => names.push(name.into()),
        Some(("oneOf" | "anyOf", Json::Array(branches))) => branches.push(branch),
        _ => {
            let mut names = take_form(owner);
            let is_nullable = names
                .get("enum")
                .and_then(Json::as_array)
                .is_some_and(|names| names.contains(&Json::Null));
            forbid_null(&mut names);
            let null = is_nullable.then(|| json!({"type": "null"}));
            owner.insert(
                "oneOf".to_owned(),
                [names.into(), branch].into_iter().chain(null).collect(),
            );
        }
    }
    Ok(())
}

fn remove_variant(json: &mut Json, owner: &str, variant: &Variant) -> Result<(), String> {
    if let Some(Json::Array(names)) = object_at(json, &variant.pointer)?.get_mut("enum")
        && names.iter().filter(|name| name.is_string()).count() > 1
    {
        names.retain(|name| *name != *variant.name);
        return Ok(());
    }
    let (keyword, Json::Array(branches)) = object_at(json, owner)?
        .iter_mut()
        .find(|(keyword, _)| keyword.ends_with("Of"))
        .ok_or(GONE)?
    else {
        return Err(GONE.to_owned());
    };
    let is_its = |index: usize, branch: &Json| {
        variant.pointer == format!("{owner}/{keyword}/{index}")
            || branch["$ref"] == format!("#{}", variant.pointer)
    };
    let index = branches
        .iter()
        .enumerate()
        .position(|(index, branch)| is_its(index, branch))
        .ok_or(GONE)?;
    branches.remove(index);
    Ok(())
}
