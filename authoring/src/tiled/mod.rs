//! Tiled's maps, both ways.
//!
//! Tiles, tilesets, Wang sets, objects and their properties become layers, records and typed fields. All else
//! that a map says stays XML in a [`KEPT_FIELD`], which an export writes back. What would be drawn wrongly is refused.

mod data;
mod export;
mod import;
mod import_layers;
mod import_tilesets;
mod map;
mod objects;
mod properties;
mod tilesets;
mod xml;

use std::path::Path;

pub(crate) use export::{has_tile_layer, map_files};
pub(crate) use import::plan_map_import;
use playbench_core::project::{Collection, Record};
use playbench_core::{Address, Project};
pub use properties::KEPT_FIELD;
use serde_json::Value as Json;
pub(crate) use tilesets::renumber_kept_tiles;

/// The attribute by which a layer in what is kept of a map names the field that has its tiles or its objects.
const FIELD_ATTRIBUTE: &str = "field";
/// The property in which an export says which version of a level or a tileset it was made from.
const BASE_PROPERTY: &str = "playbench-base";
/// The property of a tileset that an export has drawn from a palette. It lists the tiles' codes.
const PALETTE_PROPERTY: &str = "playbench-palette";

/// The fields that say how a record is kept, and nothing that a map could.
const RECORD_FIELDS: [&str; 4] = ["id", "draft", "was", "allow"];

/// Whether a file's name says that it is a Tiled map.
pub fn is_map(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["tmx", "tmj"]
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

/// Whether a field of a level is a property of its map.
fn is_property(collection: &Collection, name: &str) -> bool {
    !RECORD_FIELDS.contains(&name)
        && !collection.is_layer(name)
        && collection
            .entity_fields()
            .iter()
            .all(|own| own.field.name != name)
}

/// Whether a new field or layer of a collection cannot have this name.
fn is_taken(project: &Project, collection: &Collection, name: &str) -> bool {
    RECORD_FIELDS.contains(&name)
        || name == KEPT_FIELD
        || collection.is_layer(name)
        || collection.schema.field(name).is_some()
        || (project.formulas().computed_names(&collection.name)).any(|own| own == name)
}

/// The property by which an export says which version of `record` it has.
fn base_property(record: Record<'_>) -> xml::Element {
    xml::Element::property(BASE_PROPERTY, version_of(record))
}

/// A text that changes with any value of a record.
fn version_of(record: Record<'_>) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    hasher.update(record.json_without_layers().to_string().as_bytes());
    for row in record.layers().flatten().flat_map(|grid| grid.rows()) {
        hasher.update(&Vec::from_iter(
            row.iter().flat_map(|code| code.to_le_bytes()),
        ));
        hasher.update(b"\n");
    }
    format!("{:016x}", hasher.digest())
}

/// The edit by which what a level keeps of its map follows a layer's new name.
pub(crate) fn with_renamed_layer(
    record: Record<'_>,
    old: &str,
    new: &str,
) -> Option<(Address, Option<Json>)> {
    let mut rest = xml::Element::parse(record.field(KEPT_FIELD)?.as_str()?, "map").ok()?;
    let layer = map::layers_in(&mut rest, "layer")
        .into_iter()
        .find(|layer| layer.get(FIELD_ATTRIBUTE) == Some(old))?;
    layer.set(FIELD_ATTRIBUTE, new);
    layer.set("name", new);
    Some((
        record.address().field(KEPT_FIELD),
        Some(rest.to_string().into()),
    ))
}
