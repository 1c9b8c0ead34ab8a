//! Finds a map's tilesets among the project's, and adds those that are new.

use playbench_core::files::read_file;
use playbench_core::schema::same_value;
use playbench_core::tileset::{LoadedTileset, Tileset};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::Value as Json;

use super::data::split_gid;
use super::map::{TiledTileset, beside};
use super::properties::{FieldReader, Fields, take_properties};
use super::tilesets::{sheet_source, tileset_element, tileset_fields};
use super::xml::{Checked, Element};
use super::{PALETTE_PROPERTY, import::with_needed_fields};
use crate::edit::{Transaction, new_id_error};

/// What the global ids from `first_gid` on stand for.
pub(super) struct GidRange {
    first_gid: u32,
    name: String,
    tiles: Tiles,
}

enum Tiles {
    Sheet {
        first_code: i32,
        count: u32,
    },
    /// The codes of a layer's own palette, which an export has drawn as a sheet.
    Palette(Vec<i32>),
}

/// The code for a global id, in a layer of the tilesets' tiles or else in one with a palette.
pub(super) fn code_of(ranges: &[GidRange], gid: u32, has_palette: bool) -> Checked<i32> {
    let (tile, orientation) = split_gid(gid);
    if tile == 0 {
        return Ok(0);
    }
    let range = ranges.iter().rfind(|range| range.first_gid <= tile);
    let range = range.ok_or_else(|| format!("no tileset has the tile {tile}"))?;
    let (id, name) = (tile - range.first_gid, quoted(&range.name));
    let code = match (&range.tiles, has_palette) {
        (Tiles::Sheet { first_code, count }, false) => {
            (id < *count).then(|| orientation.code_of(first_code.saturating_add_unsigned(id)))
        }
        (Tiles::Palette(codes), true) if tile == gid => codes.get(id as usize).copied(),
        (_, true) => {
            return Err(format!(
                "a tile of {name} is flipped, or is not of this layer's palette"
            ));
        }
        (_, false) => return Err(format!("a tile of {name} is of another layer's palette")),
    };
    code.ok_or_else(|| format!("tile {id} is past the end of the tileset {name}"))
}

/// An id that is like `name`, and that a file can have.
pub(super) fn id_like(name: &str, fallback: &str) -> String {
    let plain = name.trim().chars().map(|own| {
        if own.is_alphanumeric() || "-_ ".contains(own) {
            own
        } else {
            '_'
        }
    });
    let id = id::composed(String::from_iter(plain.take(40)).trim());
    if id::id_error(name).is_none() && name.len() < 150 {
        id::composed(name)
    } else if id::id_error(&id).is_none() {
        id
    } else {
        fallback.to_owned()
    }
}

/// Copies the picture that `source` names in `file` into the project, unless it is there already.
pub(super) fn add_picture(
    edit: &mut Transaction,
    file: &std::path::Path,
    source: &str,
) -> Checked<ProjectPath> {
    let (path, name) = (beside(file, source), quoted(source));
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    if !file_name.to_ascii_lowercase().ends_with(".png") {
        return Err(format!("its picture {name} must be a PNG file"));
    }
    let bytes =
        read_file(&path).map_err(|error| format!("its picture {name} cannot be read: {error}"))?;
    let own = edit
        .project()
        .path_within(&path)
        .filter(|own| edit.project().files().contains(own));
    let path = own
        .map_or_else(|| edit.add_asset(&file_name, bytes, None), Ok)
        .map_err(|error| error.to_string())?;
    match edit.project().picture_size(path.as_str()) {
        Some(_) => Ok(path),
        None => Err(format!("its picture {name} is damaged, or is no PNG")),
    }
}

pub(super) fn import_tileset(
    edit: &mut Transaction,
    tileset: &TiledTileset,
    notes: &mut Vec<String>,
) -> Checked<GidRange> {
    let element = &tileset.element;
    let name = element.get("name").unwrap_or_default().to_owned();
    let range = |tiles| GidRange {
        first_gid: tileset.first_gid,
        name: name.clone(),
        tiles,
    };
    let properties = take_properties(&mut element.clone());
    if let Some(codes) = properties
        .iter()
        .find(|own| own.get("name") == Some(PALETTE_PROPERTY))
    {
        let read = serde_json::from_str(codes.get("value").unwrap_or_default());
        return Ok(range(Tiles::Palette(
            read.map_err(|_| codes.error("it is no list of codes"))?,
        )));
    }
    let image = add_picture(edit, &tileset.file, sheet_source(element)?)
        .map_err(|reason| element.error(reason))?;
    let collection = edit.ensure_tilesets().map_err(|error| error.to_string())?;
    let project = edit.project().clone();
    let is_it = |known: &&LoadedTileset| {
        known.image.as_str() == image.as_str() && holds(&project, &collection, known, element)
    };
    let id = match project.tilesets().all().iter().find(is_it) {
        Some(known) => known.id.clone(),
        None => add_tileset(edit, &collection, element, &image, notes)?,
    };
    let new_errors = edit.new_errors();
    let is_its = |address: &Address| address.collection() == collection;
    let error = new_errors
        .iter()
        .find(|finding| finding.address.as_ref().is_some_and(is_its));
    match (edit.project().tilesets().get(&id), error) {
        (Some(own), None) => Ok(range(Tiles::Sheet {
            first_code: own.first_code,
            count: own.tile_count(),
        })),
        (_, error) => Err(
            element.error(error.map_or("it is not valid".to_owned(), |error| {
                error.message_with_help()
            })),
        ),
    }
}

fn add_tileset(
    edit: &mut Transaction,
    collection: &str,
    element: &Element,
    image: &ProjectPath,
    notes: &mut Vec<String>,
) -> Checked<String> {
    let name = element.get("name").unwrap_or_default();
    let stem = id_like(name, "tileset");
    let mut ids =
        std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
    let id = ids
        .find(|id| new_id_error(edit.project(), collection, id).is_none())
        .unwrap_or_default();
    if id != stem {
        notes.push(format!(
            "the tileset {} differs from the project's, and becomes `{id}`",
            quoted(name)
        ));
    }
    let fields = with_needed_fields(edit, collection, |_, reader| {
        tileset_fields(reader, element.clone(), &id)
    })?;
    let (tilesets, number) = (edit.project().tilesets().clone(), |name: &str| {
        fields[name].as_u64().unwrap_or_default() as u16
    });
    let (sheet, size) = (
        edit.project().picture_size(image.as_str()),
        ["tile_width", "tile_height"].map(|side| number(side).into()),
    );
    let [columns, _] = Tileset::room(
        sheet.unwrap_or_default(),
        size,
        number("margin"),
        number("spacing"),
    );
    let mut row = Fields::from_iter([
        ("id".to_owned(), id.as_str().into()),
        ("image".to_owned(), image.as_str().into()),
    ]);
    row.extend(fields);
    row.insert("columns".to_owned(), columns.max(1).into());
    row.insert("first_code".to_owned(), tilesets.free_first_code().into());
    let sets = row["terrain_sets"].as_array_mut().into_iter().flatten();
    let terrains = sets.flat_map(|set| set["terrains"].as_array_mut().into_iter().flatten());
    for (terrain, count) in terrains.zip(0..) {
        terrain["code"] = tilesets.free_terrain_code().saturating_sub(count).into();
    }
    edit.create_all(collection, vec![row])
        .map_err(|error| element.error(error))?;
    Ok(id)
}

/// Whether a tileset of the project says all that a map's says. It may have been given more since it was imported.
fn holds(project: &Project, collection: &str, known: &LoadedTileset, incoming: &Element) -> bool {
    let Some(record) = project.record(&Address::new(collection, &known.id)) else {
        return false;
    };
    let schema = &record.collection().schema;
    let read = |element| {
        let mut reader = FieldReader::new(schema);
        let fields = tileset_fields(&mut reader, element, &known.id).ok()?;
        Some(Json::from(fields)).filter(|_| reader.missing.is_empty())
    };
    let own = tileset_element(schema, known, &record.json(), "")
        .ok()
        .and_then(read);
    own.zip(read(incoming.clone()))
        .is_some_and(|(own, incoming)| {
            own["offset"] == incoming["offset"] && has_all(&own, &incoming)
        })
}

/// Whether `whole` has each field and each item that `part` has.
fn has_all(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (_, Json::Object(fields)) => fields
            .iter()
            .all(|(name, field)| has_all(&whole[name], field)),
        (Json::Array(all), Json::Array(items)) if items.iter().all(Json::is_object) => items
            .iter()
            .all(|item| all.iter().any(|own| has_all(own, item))),
        _ => same_value(whole, part),
    }
}
