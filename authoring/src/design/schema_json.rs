//! Makes a schema change in the JSON of a schema, however that spells its types.

use playbench_core::project::Collection;
use playbench_core::schema::{Form, Schema, ShapeId, Variant};
use serde_json::{Map, Value as Json, json};

use super::SchemaChange;
use super::defaults::SET_ASIDE;
use super::kind::{FieldKind, Presence, refuse_name};
use crate::edit::EditError;

type Object = Map<String, Json>;

/// The keywords that are about a value, and say nothing of its form.
const ANNOTATIONS: [&str; 7] = [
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

const MISSING_PART: &str = "that part of the type is no longer there";

pub(super) fn apply(
    change: &SchemaChange,
    collection: &Collection,
    json: &mut Json,
) -> Result<(), EditError> {
    let schema = &collection.schema;
    let grid_field = |owner: &str| {
        collection
            .grid
            .as_ref()
            .filter(|_| schema[schema.root()].definition.as_deref() == Some(owner))
            .map(|grid| grid.field.as_str())
    };
    let field_at = |pointer: &str| {
        let (field, neighbours) = schema.field_at(pointer).ok_or(MISSING_PART)?;
        let owner = pointer
            .rsplitn(3, '/')
            .last()
            .unwrap_or_default()
            .to_owned();
        if std::ptr::eq(neighbours, schema.fields())
            && (field.name == "id" || Some(field.name.as_str()) == grid_field(&owner))
        {
            return Err(EditError::from(format!(
                "every record needs its `{}` as it is",
                field.name
            )));
        }
        Ok((field.name.as_str(), neighbours, owner))
    };
    let variant_of = |owner: &str, name: &str| {
        schema
            .variants_defined_at(owner)
            .iter()
            .find(|variant| variant.name == name)
            .ok_or(MISSING_PART)
    };
    let variant_names = |owner: &str| {
        schema
            .variants_defined_at(owner)
            .iter()
            .map(|variant| variant.name.as_str())
    };
    match change {
        SchemaChange::AddField {
            owner,
            name,
            kind,
            presence,
        } => {
            let Some(Form::Struct { fields, .. }) = schema
                .shape_defined_at(owner)
                .map(|shape| &schema[shape].form)
            else {
                return Err(MISSING_PART.into());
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
        SchemaChange::RenameField { field, name } => {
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
        SchemaChange::RemoveField { field } => {
            let (name, _, owner) = field_at(field)?;
            let owner = object_at(json, &owner)?;
            properties(owner)?.shift_remove(name);
            set_required(owner, name, false);
        }
        SchemaChange::MoveField { field, is_up } => {
            let (name, _, owner) = field_at(field)?;
            let properties = properties(object_at(json, &owner)?)?;
            let from = properties
                .keys()
                .position(|key| key == name)
                .ok_or(MISSING_PART)?;
            let to = if *is_up {
                from.saturating_sub(1)
            } else {
                (from + 1).min(properties.len() - 1)
            };
            let moved = properties.shift_remove(name).ok_or(MISSING_PART)?;
            properties.shift_insert(to, name.to_owned(), moved);
        }
        SchemaChange::SetPresence { field, presence } => {
            let (name, _, owner) = field_at(field)?;
            set_presence(object_at(json, &owner)?, name, presence)?;
        }
        SchemaChange::Retype { shape, kind } => {
            schema
                .field_at(shape)
                .map(|_| field_at(shape))
                .transpose()?;
            retype(
                schema,
                schema.shape_at(shape).ok_or(MISSING_PART)?,
                kind,
                object_at(json, shape)?,
            )?;
        }
        SchemaChange::SetKeywords { shape, keywords } => {
            let object = object_at(json, shape)?;
            for (keyword, value) in keywords {
                match value {
                    Some(value) => object.insert((*keyword).to_owned(), value.clone()),
                    None => object.shift_remove(*keyword),
                };
            }
        }
        SchemaChange::AddVariant {
            owner,
            name,
            payload,
        } => {
            variant_names(owner).next().ok_or(MISSING_PART)?;
            refuse_name(name, variant_names(owner))?;
            add_variant(object_at(json, owner)?, name, payload.as_ref())?;
        }
        SchemaChange::RenameVariant {
            owner,
            variant,
            name,
        } => {
            refuse_name(name, variant_names(owner))?;
            let holder = object_at(json, &variant_of(owner, variant)?.pointer)?;
            if holder.contains_key("properties") {
                rename_property(holder, variant, name)?;
            } else {
                for keyword in ["enum", "const"] {
                    replace_name(holder.get_mut(keyword), variant, name);
                }
            }
        }
        SchemaChange::RemoveVariant { owner, variant, .. } => {
            if schema.variants_defined_at(owner).len() < 2 {
                return Err("a choice needs at least one option".into());
            }
            remove_variant(json, owner, variant_of(owner, variant)?)?;
        }
    }
    Ok(())
}

fn object_at<'a>(json: &'a mut Json, pointer: &str) -> Result<&'a mut Object, EditError> {
    let schema = json.pointer_mut(pointer).ok_or(MISSING_PART)?;
    if *schema == true {
        *schema = json!({});
    }
    schema.as_object_mut().ok_or_else(|| MISSING_PART.into())
}

fn properties(owner: &mut Object) -> Result<&mut Object, EditError> {
    owner
        .entry("properties")
        .or_insert(json!({}))
        .as_object_mut()
        .ok_or_else(|| MISSING_PART.into())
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
        Some(Json::Array(names)) => {
            for name in names {
                replace_name(Some(name), old, new);
            }
        }
        Some(name) if name == old => *name = new.into(),
        _ => {}
    }
}

fn rename_property(owner: &mut Object, old: &str, new: &str) -> Result<(), EditError> {
    rename_key(properties(owner)?, old, new);
    replace_name(owner.get_mut("required"), old, new);
    Ok(())
}

fn set_required(owner: &mut Object, name: &str, is_required: bool) {
    match owner.get_mut("required").and_then(Json::as_array_mut) {
        Some(names) if !is_required => names.retain(|other| other != name),
        Some(names) if !names.contains(&name.into()) => names.push(name.into()),
        None if is_required => {
            owner.insert("required".to_owned(), json!([name]));
        }
        _ => {}
    }
}

fn set_presence(owner: &mut Object, name: &str, presence: &Presence) -> Result<(), EditError> {
    set_required(owner, name, *presence == Presence::Required);
    let field = object_at(properties(owner)?.get_mut(name).ok_or(MISSING_PART)?, "")?;
    field.retain(|keyword, _| keyword != "default" && keyword != SET_ASIDE);
    forbid_null(field);
    match presence {
        Presence::Required => {}
        Presence::Optional => allow_null(field),
        Presence::Default(value) => {
            field.insert("default".to_owned(), value.clone());
        }
    }
    Ok(())
}

/// Takes out the keywords of a schema's form, and returns them.
fn take_form(schema: &mut Object) -> Object {
    let (about, form) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, _)| ANNOTATIONS.contains(&keyword.as_str()));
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
        branches.retain(|branch| !playbench_core::schema::is_null(branch));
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
) -> Result<(), EditError> {
    forbid_null(object);
    let (old, mut form) = (FieldKind::of(schema, shape), take_form(object));
    object.extend(match (old, kind) {
        (Some(old), _) if old == *kind => return Err("it is of that kind already".into()),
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

fn add_variant(
    owner: &mut Object,
    name: &str,
    payload: Option<&FieldKind>,
) -> Result<(), EditError> {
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

fn remove_variant(json: &mut Json, owner: &str, variant: &Variant) -> Result<(), EditError> {
    if let Some(Json::Array(names)) = object_at(json, &variant.pointer)?.get_mut("enum")
        && names.iter().filter(|name| name.is_string()).count() > 1
    {
        names.retain(|name| *name != *variant.name);
        return Ok(());
    }
    let (keyword, Json::Array(branches)) = object_at(json, owner)?
        .iter_mut()
        .find(|(keyword, _)| keyword.ends_with("Of"))
        .ok_or(MISSING_PART)?
    else {
        return Err(MISSING_PART.into());
    };
    let is_its = |index: usize, branch: &Json| {
        variant.pointer == format!("{owner}/{keyword}/{index}")
            || branch["$ref"] == format!("#{}", variant.pointer)
    };
    let index = branches
        .iter()
        .enumerate()
        .position(|(index, branch)| is_its(index, branch))
        .ok_or(MISSING_PART)?;
    branches.remove(index);
    Ok(())
}
