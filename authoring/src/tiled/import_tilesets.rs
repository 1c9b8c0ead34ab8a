//! Finds a map's tilesets among the project's, and adds or updates them.

use playbench_core::files::read_file;
use playbench_core::project::Record;
use playbench_core::schema::{Field, same_value};
use playbench_core::tileset::Tilesets;
use playbench_core::wording::quoted;
use playbench_core::{Address, ProjectPath, id};
use serde_json::Value as Json;

use super::data::split_gid;
use super::import::with_needed_fields;
use super::map::{TiledTileset, beside};
use super::tilesets::{has_old_terrains, sheet_source, tileset_element, tileset_fields};
use super::xml::{Checked, Element};
use super::{BASE_PROPERTY, PALETTE_PROPERTY};
use crate::design::{TileCut, free_name};
use crate::edit::{EditError, Transaction, new_id_error};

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
    if let Some(codes) = element.value_of(PALETTE_PROPERTY) {
        let invalid =
            |_| element.error(format_args!("its `{PALETTE_PROPERTY}` is no list of codes"));
        return Ok(range(Tiles::Palette(
            serde_json::from_str(codes).map_err(invalid)?,
        )));
    }
    let image = add_picture(edit, &tileset.file, sheet_source(element)?)
        .map_err(|reason| element.error(reason))?;
    let collection = edit.ensure_tilesets().map_err(|error| error.to_string())?;
    let id = match find_tileset(edit, &collection, element, &image, notes)? {
        Some(id) => id,
        None => add_tileset(edit, &collection, element, &image, notes)?,
    };
    let own = edit
        .project()
        .tilesets()
        .get(&id)
        .ok_or_else(|| element.error("it is not valid"))?;
    Ok(range(Tiles::Sheet {
        first_code: own.first_code,
        count: own.tile_count(),
    }))
}

/// The project's tileset that a map's is. An export of one that has changed only in Tiled brings those changes.
fn find_tileset(
    edit: &mut Transaction,
    collection: &str,
    element: &Element,
    image: &ProjectPath,
    notes: &mut Vec<String>,
) -> Checked<Option<String>> {
    let project = edit.project().clone();
    let mut candidates = Vec::new();
    for known in project
        .tilesets()
        .all()
        .iter()
        .filter(|own| own.image.as_str() == image.as_str())
    {
        let record = project.record(&Address::new(collection, &known.id));
        candidates.extend(record.map(|record| (known, record)));
    }
    candidates.sort_by_key(|(known, _)| element.get("name") != Some(&known.id));
    for (known, record) in candidates {
        let Ok(exported) = tileset_element(record, known, "") else {
            continue;
        };
        let mut changed = edit.clone();
        let [own, incoming] = with_needed_fields(&mut changed, collection, |reader| {
            Ok([
                tileset_fields(reader, exported.clone(), &known.id)?,
                tileset_fields(reader, element.clone(), &known.id)?,
            ]
            .map(Json::from))
        })?;
        if cut_of(&own) != cut_of(&incoming) {
            continue;
        }
        if element.value_of(BASE_PROPERTY) == exported.value_of(BASE_PROPERTY) {
            *edit = changed;
            update_tileset(edit, record, &own, &incoming).map_err(|error| element.error(error))?;
            return Ok(Some(known.id.clone()));
        }
        if own["offset"] == incoming["offset"] && has_all(&own, &incoming) {
            if !has_all(&incoming, &own) {
                notes.push(format!(
                    "the tileset `{}` has details that the map's lacks, and keeps them",
                    known.id
                ));
            }
            return Ok(Some(known.id.clone()));
        }
    }
    Ok(None)
}

fn cut_of(fields: &Json) -> TileCut {
    let number = |name: &str| fields[name].as_u64().unwrap_or_default() as u16;
    TileCut {
        size: ["tile_width", "tile_height"].map(|side| number(side).into()),
        margin: number("margin"),
        spacing: number("spacing"),
    }
}

/// Stores how `incoming` differs from `own`, which is what the tileset's export says.
fn update_tileset(
    edit: &mut Transaction,
    record: Record<'_>,
    own: &Json,
    incoming: &Json,
) -> Result<(), EditError> {
    let (address, stored) = (record.address(), record.json());
    let mut changed = incoming.clone();
    for (list, key) in [("tiles", "id"), ("terrain_sets", "name")] {
        let position = |all: &Json, item: &Json| {
            all[list]
                .as_array()?
                .iter()
                .position(|own| own[key] == item[key])
        };
        let Some(items) = changed[list].as_array_mut() else {
            continue;
        };
        items.sort_by_key(|item| position(&stored, item).unwrap_or(usize::MAX));
        for item in items {
            if let Some((before, place)) = position(own, item).zip(position(&stored, item))
                && same_value(&own[list][before], item)
            {
                *item = stored[list][place].clone();
            }
        }
    }
    give_terrain_codes(&mut changed, &stored, edit.project().tilesets());
    let project = edit.project().clone();
    for Field { name, .. } in project.collection(address.collection())?.schema.fields() {
        match changed.get(name) {
            _ if same_value(&own[name], &incoming[name]) => {}
            Some(value) => edit.set(&address.field(name), value)?,
            None => edit.remove(&address.field(name))?,
        }
    }
    edit.refuse_errors_in(&address)
}

/// Gives each terrain that has no code that of its namesake in `stored`, or else a free one.
fn give_terrain_codes(tileset: &mut Json, stored: &Json, tilesets: &Tilesets) {
    let mut free = tilesets.free_terrain_code();
    for set in tileset["terrain_sets"].as_array_mut().into_iter().flatten() {
        let mut sets = stored["terrain_sets"].as_array().into_iter().flatten();
        let known = sets
            .find(|own| own["name"] == set["name"])
            .and_then(|own| own["terrains"].as_array());
        for terrain in set["terrains"].as_array_mut().into_iter().flatten() {
            match known
                .into_iter()
                .flatten()
                .find(|own| own["name"] == terrain["name"])
            {
                _ if !terrain["code"].is_null() => {}
                Some(own) => terrain["code"] = own["code"].clone(),
                None => (terrain["code"], free) = (free.into(), free.saturating_sub(1)),
            }
        }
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
    let id = free_name(&stem, |id| {
        new_id_error(edit.project(), collection, id).is_some()
    });
    if id != stem {
        notes.push(format!(
            "the tileset {} differs from the project's, and becomes `{id}`",
            quoted(name)
        ));
    }
    if has_old_terrains(element) {
        notes.push(format!("the terrains of `{id}` are from before Tiled 1.5, and are only kept for Tiled: save the map in a later one to paint with them"));
    }
    let mut fields = Json::from(with_needed_fields(edit, collection, |reader| {
        tileset_fields(reader, element.clone(), &id)
    })?);
    give_terrain_codes(&mut fields, &Json::Null, edit.project().tilesets());
    let details = fields.as_object().cloned().unwrap_or_default();
    edit.create_tileset(
        &Address::new(collection, &id),
        image,
        cut_of(&fields),
        details,
    )
    .map_err(|error| element.error(error))?;
    Ok(id)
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
