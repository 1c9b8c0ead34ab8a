//! Whether a collection can have another record, and which ids and keys to suggest.

use std::collections::HashSet;

use playbench_authoring::new_id_error;
use playbench_core::Project;
use playbench_core::project::{Collection, IdSource, Record};
use playbench_core::schema::{Form, Role, Schema, ShapeId};
use serde_json::Value as Json;

/// How many values are tried in search of one that is free.
const MAX_CANDIDATES: usize = 1000;
/// How many variants deep a suggested key is.
const MAX_DEPTH: usize = 3;

/// The record of a collection that is one named file, such as a game's settings, and so can have no other.
pub(crate) fn lone_record<'a>(project: &'a Project, collection: &str) -> Option<Record<'a>> {
    project.records(collection).next().filter(|record| {
        let own = record.collection();
        own.ids == IdSource::FileName && !own.main_files().as_str().contains(['*', '?', '{'])
    })
}

/// The type of a collection's ids, if each is one value.
pub(crate) fn id_shape(collection: &Collection) -> Option<ShapeId> {
    match (&collection.ids, &collection.ids.fields()[..]) {
        (IdSource::MapKey, _) => Some(collection.schema.key),
        (_, [field]) => Some(collection.schema.field(field)?.shape),
        _ => None,
    }
}

/// A free id, in a collection whose ids are not just any text.
pub(crate) fn suggested_id(project: &Project, collection: &Collection) -> Option<String> {
    let (schema, shape) = (&collection.schema, id_shape(collection)?);
    let is_free = |id: &str| new_id_error(project, &collection.name, id).is_none();
    let numbers = project
        .records(&collection.name)
        .filter_map(|record| record.id().parse::<i64>().ok());
    let next = numbers.max().map(|last| last.saturating_add(1).to_string());
    next.filter(|id| matches!(schema[shape].form, Form::Integer(_)) && is_free(id))
        .or_else(|| Some(schema.key_name(shape, &free_key(project, schema, shape, is_free)?)))
}

/// The ids of new records: each that is `given`, and a free one such as `items_7` for each that is not.
/// There are none if the collection's ids cannot be made up.
pub(crate) fn new_ids(
    project: &Project,
    collection: &Collection,
    given: Vec<Option<String>>,
) -> Option<Vec<String>> {
    let shape = id_shape(collection).map(|shape| &collection.schema[shape]);
    let prefix = match shape.map(|shape| (&shape.form, shape.role())) {
        Some((Form::Integer(_), Role::Plain)) => Some(String::new()),
        Some((Form::String { .. }, Role::Plain)) => Some(format!("{}_", collection.name)),
        None if collection.ids == IdSource::FileName => Some(format!("{}_", collection.name)),
        _ => None,
    };
    let taken = HashSet::<_>::from_iter(given.iter().flatten().cloned());
    let numbers =
        (project.records(&collection.name).count() + 1..).take(given.len() + MAX_CANDIDATES);
    let mut free = numbers
        .map_while(|number| Some(format!("{}{number}", prefix.as_ref()?)))
        .filter(|id| !taken.contains(id) && new_id_error(project, &collection.name, id).is_none());
    given
        .into_iter()
        .map(|id| id.or_else(|| free.next()))
        .collect()
}

/// A free id for a copy: `desk_2`, or `Enemy(Pawn2)` if the game may have more variants.
pub(crate) fn id_for_copy(project: &Project, original: Record<'_>) -> Option<String> {
    let (collection, id) = (original.collection(), original.id());
    let shape = id_shape(collection);
    let is_variant =
        shape.is_some_and(|shape| matches!(collection.schema[shape].form, Form::Enum(_)));
    let (stem, brackets) = id.split_at(id.trim_end_matches(')').len());
    let numbered = |number| {
        if is_variant {
            format!("{stem}{number}{brackets}")
        } else {
            format!("{id}_{number}")
        }
    };
    let fits = |id: &String| {
        new_id_error(project, &collection.name, id).is_none()
            && shape.is_none_or(|shape| collection.schema.key_value(shape, id).is_ok())
    };
    (2..MAX_CANDIDATES)
        .map(numbered)
        .find(fits)
        .or_else(|| suggested_id(project, collection))
}

/// The first value of a key whose name `is_free`.
pub(crate) fn free_key(
    project: &Project,
    schema: &Schema,
    shape: ShapeId,
    is_free: impl Fn(&str) -> bool,
) -> Option<Json> {
    // A variant that the game is known to have comes before any that is made up.
    [false, true]
        .into_iter()
        .flat_map(|invents| candidates(project, schema, shape, invents, 0))
        .find(|key| is_free(&schema.key_name(shape, key)))
}

fn candidates(
    project: &Project,
    schema: &Schema,
    shape: ShapeId,
    invents: bool,
    depth: usize,
) -> Vec<Json> {
    let mut found = Vec::new();
    match (&schema[shape].form, schema[shape].role()) {
        (Form::Enum(variants), _) => {
            for variant in variants {
                match variant.payload {
                    None => found.push(variant.name.as_str().into()),
                    Some(payload) if depth < MAX_DEPTH && found.len() < MAX_CANDIDATES => {
                        let inner = candidates(project, schema, payload, invents, depth + 1);
                        let wrapped = |value| Json::from_iter([(&variant.name, value)]);
                        found.extend(inner.into_iter().map(wrapped));
                    }
                    Some(_) => {}
                }
            }
            if invents && schema[shape].spelling.is_open {
                found.push("New".into());
                found.extend((2..10).map(|number| Json::from(format!("New{number}"))));
            }
        }
        (_, Role::Reference(collection)) => found.extend(
            (project.records(collection).take(MAX_CANDIDATES))
                .filter_map(|record| schema.key_value(shape, record.id()).ok()),
        ),
        (Form::Integer(bounds), _) => found.extend(
            (bounds.low.max(0)..=bounds.high)
                .take(MAX_CANDIDATES)
                .map(|number| Json::from(serde_json::Number::from_i128(number))),
        ),
        (Form::Bool, _) => found.extend([false, true].map(Json::from)),
        _ => {}
    }
    found
}
