//! Changes the kind of one value, or whether it may be `None`, in the JSON of its schema.

use playbench_core::schema::{Form, Schema, ShapeId};
use playbench_core::{Project, ProjectPath};
use serde_json::{Map, Value as Json, json};

use super::defaults::SET_ASIDE;
use super::kind::FieldKind;
use crate::edit::EditError;

pub(super) type Object = Map<String, Json>;

pub(super) const WRAPPERS: &str = "x-wrappers";

/// The keywords that are about a value, and say nothing of its form.
const ANNOTATIONS: [&str; 12] = [
    "title",
    "description",
    "$comment",
    "$schema",
    "$id",
    "$defs",
    "definitions",
    "x-record-key",
    "x-unknown-default",
    "deprecated",
    "default",
    SET_ASIDE,
];

/// Takes out the keywords of a schema's form, and returns them.
pub(super) fn take_form(schema: &mut Object) -> Object {
    let (about, form) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, _)| ANNOTATIONS.contains(&keyword.as_str()));
    *schema = about;
    form
}

pub(super) fn allow_null(schema: &mut Object) {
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

pub(super) fn forbid_null(schema: &mut Object) {
    if let Some(Json::Array(names)) = schema.get_mut(WRAPPERS) {
        names.retain(|name| name != "Some");
        if names.is_empty() {
            schema.shift_remove(WRAPPERS);
        }
    }
    // In a union, null is a variant.
    if schema.contains_key("x-union") {
        return;
    }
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

/// The newtypes and `Some`s around a value, from the outside in.
pub(super) fn wrappers(schema: &Schema, mut shape: ShapeId) -> Vec<&str> {
    let mut names = Vec::new();
    loop {
        names.extend(schema[shape].spelling.newtypes.iter().map(String::as_str));
        let Form::Optional(inner) = schema[shape].form else {
            return names;
        };
        names.push("Some");
        shape = inner;
    }
}

/// A value keeps its newtypes. One that is put in a list, or taken out of one, keeps all that its schema says.
pub(super) fn retype(
    project: &Project,
    schema: &Schema,
    shape: ShapeId,
    kind: &FieldKind,
    (file, object): (&ProjectPath, &mut Object),
) -> Result<(), EditError> {
    forbid_null(object);
    let (old, mut form) = (FieldKind::of(schema, shape), take_form(object));
    form.shift_remove(WRAPPERS);
    let (own, mut around) = (&schema[schema.required(shape)], wrappers(schema, shape));
    let mut keywords = kind.keywords(project, file)?;
    let is_whole = keywords.get("type").is_some_and(|name| name == "integer");
    match (old, kind, &own.form) {
        (Some(old), ..) if old == *kind => return Err("it is of that kind already".into()),
        (Some(old), FieldKind::List(item), _) if old == **item => {
            let newtypes = around.split_off(around.len() - own.spelling.newtypes.len());
            if !newtypes.is_empty() {
                form.insert(WRAPPERS.to_owned(), newtypes.into());
            }
            keywords["items"] = form.into();
        }
        (Some(FieldKind::List(old)), _, Form::List { item, .. }) if *old == *kind => {
            around.extend(wrappers(schema, *item));
            if let Some(Json::Object(mut item)) = form.shift_remove("items") {
                keywords = take_form(&mut item);
                keywords.shift_remove(WRAPPERS);
            }
        }
        // A string or a whole number that becomes a reference is still what the game reads.
        (_, FieldKind::Reference(collection), Form::String { .. }) if is_whole => {
            keywords = FieldKind::Text.keywords(project, file)?;
            keywords.insert("x-ref".to_owned(), collection.as_str().into());
        }
        (_, _, Form::Integer(_)) if is_whole => {
            form.retain(|keyword, _| ["format", "minimum", "maximum"].contains(&keyword.as_str()));
            keywords.extend(form);
        }
        (Some(FieldKind::Whole | FieldKind::Number), FieldKind::Whole | FieldKind::Number, _) => {
            form.retain(|keyword, _| ["minimum", "maximum"].contains(&keyword.as_str()));
            keywords.extend(form);
        }
        _ => {}
    }
    object.extend(keywords);
    if around.contains(&"Some") {
        allow_null(object);
    }
    if !matches!(around[..], [] | ["Some"]) {
        object.insert(WRAPPERS.to_owned(), around.into());
    }
    Ok(())
}
