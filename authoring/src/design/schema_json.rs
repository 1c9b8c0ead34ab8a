//! Makes a schema change in the JSON of a schema, however that spells its types.

use playbench_core::project::Collection;
use playbench_core::schema::{Form, Schema, Variant, split_pointer};
use playbench_core::{Project, ProjectPath};
use serde_json::{Value as Json, json};

use super::SchemaChange;
use super::defaults::SET_ASIDE;
use super::kind::{Presence, refuse_name};
use super::value_json::{Object, allow_null, forbid_null, retype, take_form, wrappers};
use crate::edit::EditError;

/// The fields that Playbench reads stay at the end.
const LAST_FIELDS: [&str; 3] = ["draft", "was", "allow"];

const MISSING_PART: &str = "that part of the type is no longer there";

/// `json` is the bundle of the schema that the collections `sharing` have, and `file` is the file of the part that changes.
pub(super) fn apply(
    project: &Project,
    change: &SchemaChange,
    sharing: &[&Collection],
    file: &ProjectPath,
    json: &mut Json,
) -> Result<(), EditError> {
    let collection = sharing[0];
    let schema = &collection.schema;
    let layer_fields = |owner: &str| {
        let is_record = schema[schema.root()].definition.as_deref() == Some(owner);
        let layers = sharing.iter().flat_map(|own| &own.layers);
        layers
            .filter(move |_| is_record)
            .map(|layer| layer.field.as_str())
    };
    let field_at = |pointer: &str| {
        let (field, neighbours) = schema.field_at(pointer).ok_or(MISSING_PART)?;
        let owner = pointer
            .rsplitn(3, '/')
            .last()
            .unwrap_or_default()
            .to_owned();
        let name = field.name.as_str();
        if layer_fields(&owner).any(|field| field == name)
            || sharing.iter().any(|own| is_id_field(own, &owner, name))
        {
            return Err(EditError::from(format!(
                "every record needs its `{name}` as it is"
            )));
        }
        if is_tag(schema, &owner, name) {
            return Err(format!(
                "`{name}` says which variant a value is, so it must stay as it is"
            )
            .into());
        }
        Ok((name, neighbours, owner))
    };
    let variant_of = |owner: &str, name: &str| {
        schema
            .variants_defined_at(owner)
            .iter()
            .find(|variant| variant.name == name)
            .ok_or(MISSING_PART)
    };
    let aliases = |owner: &str| {
        let shape = schema.shape_defined_at(owner).into_iter();
        shape
            .flat_map(|shape| &schema[shape].spelling.aliases)
            .map(|(alias, _)| alias.as_str())
    };
    let variant_names = |owner: &str| {
        schema
            .variants_defined_at(owner)
            .iter()
            .map(|variant| variant.name.as_str())
            .chain(aliases(owner))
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
                    .chain(layer_fields(owner))
                    .chain(aliases(owner)),
            )?;
            add_field(
                json,
                owner,
                name,
                kind.keywords(project, file)?.into(),
                presence,
            )?;
        }
        SchemaChange::RenameField { field, name } => {
            let (old, neighbours, owner) = field_at(field)?;
            refuse_name(
                name,
                neighbours
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(layer_fields(&owner))
                    .chain(aliases(&owner)),
            )?;
            let owner = object_at(json, &owner)?;
            rename_property(owner, old, name)?;
            retarget_aliases(owner, old, Some(name));
        }
        SchemaChange::RemoveField { field } => {
            let (name, _, owner) = field_at(field)?;
            let owner = object_at(json, &owner)?;
            properties(owner)?.shift_remove(name);
            set_required(owner, name, false);
            retarget_aliases(owner, name, None);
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
            let around = wrappers(schema, schema.shape_at(field).ok_or(MISSING_PART)?);
            if around.iter().skip(1).any(|name| *name == "Some") {
                return Err(format!(
                    "`{name}` has an option inside a newtype or another option, so change its `x-wrappers` in the schema's file"
                ).into());
            }
            set_presence(object_at(json, &owner)?, name, presence)?;
        }
        SchemaChange::Retype { shape, kind } => {
            schema
                .field_at(shape)
                .map(|_| field_at(shape))
                .transpose()?;
            retype(
                project,
                schema,
                schema.shape_at(shape).ok_or(MISSING_PART)?,
                kind,
                (file, object_at(json, shape)?),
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
            let payload = payload
                .as_ref()
                .map(|kind| kind.keywords(project, file))
                .transpose()?;
            add_variant(object_at(json, owner)?, name, payload.as_ref());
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
            retarget_aliases(object_at(json, owner)?, variant, Some(name));
        }
        SchemaChange::RemoveVariant { owner, variant, .. } => {
            if schema.variants_defined_at(owner).len() < 2 {
                return Err("a choice needs at least one option".into());
            }
            remove_variant(json, owner, variant_of(owner, variant)?)?;
            retarget_aliases(object_at(json, owner)?, variant, None);
        }
    }
    Ok(())
}

/// Whether the field `name` of the struct that is defined at `owner` is part of a record's id.
fn is_id_field(collection: &Collection, owner: &str, name: &str) -> bool {
    let schema = &collection.schema;
    let structs = match &schema[schema.root()].form {
        Form::Union { branches, .. } => branches.iter().map(|branch| branch.shape).collect(),
        _ => vec![schema.root()],
    };
    collection.ids.fields().contains(&name)
        && structs
            .iter()
            .any(|shape| schema[*shape].definition.as_deref() == Some(owner))
}

/// Whether the field `name` of the struct that is defined at `owner` names the branch of a union.
fn is_tag(schema: &Schema, owner: &str, name: &str) -> bool {
    schema.all_shapes().any(|(_, shape)| {
        matches!(&shape.form, Form::Union { tag: Some(tag), branches } if tag == name
            && branches.iter().any(|branch| schema[branch.shape].definition.as_deref() == Some(owner)))
    })
}

/// Has the aliases of `old` stand for `new`, or else takes them away.
fn retarget_aliases(owner: &mut Object, old: &str, new: Option<&str>) {
    if let Some(Json::Object(aliases)) = owner.get_mut("x-aliases") {
        for own in aliases.values_mut().filter(|own| *own == old) {
            *own = new.into();
        }
        aliases.retain(|_, own| !own.is_null());
    }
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
    field.retain(|keyword, _| {
        !["default", SET_ASIDE, "x-unknown-default"].contains(&keyword.as_str())
    });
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

fn add_variant(owner: &mut Object, name: &str, payload: Option<&Object>) {
    let branch = match payload {
        None => json!({"const": name}),
        Some(payload) => {
            json!({"type": "object", "additionalProperties": false, "required": [name], "properties": {name: payload}})
        }
    };
    let listing = ["enum", "oneOf", "anyOf"]
        .into_iter()
        .find(|keyword| owner.contains_key(*keyword));
    match listing.map(|keyword| (keyword, &mut owner[keyword])) {
        Some(("enum", Json::Array(names))) if payload.is_none() => names.push(name.into()),
        Some(("oneOf" | "anyOf", Json::Array(branches))) => branches.push(branch),
        _ => {
            // How the enum is written is said of all its variants.
            let (spelling, mut names): (Object, Object) = take_form(owner)
                .into_iter()
                .partition(|(keyword, _)| keyword.starts_with("x-"));
            owner.extend(spelling);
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
            || branch["$ref"] == format!("#{}", split_pointer(&variant.pointer).1)
    };
    let index = branches
        .iter()
        .enumerate()
        .position(|(index, branch)| is_its(index, branch))
        .ok_or(MISSING_PART)?;
    branches.remove(index);
    Ok(())
}

/// Adds a field to the struct that is defined at `owner`, before those that Playbench reads.
pub(super) fn add_field(
    json: &mut Json,
    owner: &str,
    name: &str,
    schema: Json,
    presence: &Presence,
) -> Result<(), EditError> {
    let owner = object_at(json, owner)?;
    let properties = properties(owner)?;
    let last = properties
        .keys()
        .rev()
        .take_while(|key| LAST_FIELDS.contains(&key.as_str()));
    let index = properties.len() - last.count();
    properties.shift_insert(index, name.to_owned(), schema);
    set_presence(owner, name, presence)
}
