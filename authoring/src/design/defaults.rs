//! Carries a schema's defaults through a schema change: they are values too, and migrate as records do.

use playbench_core::ron::Document;
use playbench_core::schema::{Schema, ShapeId, pointer_to};
use serde_json::Value as Json;

use super::migration::Migration;
use super::schema_json::rename_key;
use crate::edit::EditError;

/// Stands in for `default` while the schema is edited, so that it compiles before they are migrated.
pub(super) const SET_ASIDE: &str = "x-default-set-aside";

/// Each default with its shape. The schema holds its position here.
pub(super) struct Defaults(Vec<(ShapeId, Json)>);

impl Defaults {
    pub(super) fn set_aside(schema: &Schema, json: &mut Json) -> Self {
        let mut defaults = Vec::new();
        for (id, shape) in schema.all_shapes() {
            for pointer in shape.pointer.iter().chain(&shape.definition) {
                if let Some(Json::Object(holder)) = json.pointer_mut(pointer)
                    && let Some(default) = holder.get_mut("default")
                {
                    defaults.push((id, std::mem::replace(default, defaults.len().into())));
                    rename_key(holder, "default", SET_ASIDE);
                }
            }
        }
        Self(defaults)
    }

    /// Returns the pointer to each default that is no longer what it was, with its new value.
    pub(super) fn put_back(
        &self,
        migration: &Migration<'_>,
        json: &mut Json,
    ) -> Result<Vec<(String, Json)>, EditError> {
        let mut changed = Vec::new();
        self.put_back_under(migration, json, "", &mut changed)?;
        Ok(changed)
    }

    fn put_back_under(
        &self,
        migration: &Migration<'_>,
        json: &mut Json,
        pointer: &str,
        changed: &mut Vec<(String, Json)>,
    ) -> Result<(), EditError> {
        match json {
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.put_back_under(migration, item, &format!("{pointer}/{index}"), changed)?;
                }
            }
            Json::Object(holder) => {
                for (key, part) in holder.iter_mut() {
                    self.put_back_under(migration, part, &pointer_to(pointer, key), changed)?;
                }
                if let Some((shape, default)) = holder
                    .get(SET_ASIDE)
                    .and_then(Json::as_u64)
                    .and_then(|index| self.0.get(index as usize))
                {
                    let new = migrated(migration, *shape, default, pointer)?;
                    if new != *default {
                        changed.push((pointer_to(pointer, "default"), new.clone()));
                    }
                    holder[SET_ASIDE] = new;
                    rename_key(holder, SET_ASIDE, "default");
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The default of `shape` in the new schema, where it stands at `pointer`.
fn migrated(
    migration: &Migration<'_>,
    shape: ShapeId,
    default: &Json,
    pointer: &str,
) -> Result<Json, EditError> {
    let (new, text) = (migration.new, migration.migrated_value(shape, default)?);
    let shape = new
        .shape_at(pointer)
        .or_else(|| new.shape_defined_at(pointer));
    Ok(shape.zip(text).map_or_else(
        || default.clone(),
        |(shape, text)| new.read(shape, Document::lenient(text).root()),
    ))
}
