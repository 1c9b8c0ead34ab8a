//! Tiled's tilesets and Wang sets as a project's, both ways.

use std::collections::HashMap;

use playbench_core::project::Record;
use playbench_core::schema::{Field, Schema, ShapeId};
use playbench_core::tileset::{LoadedTileset, TerrainSet, Transform, Wang, WangTile};
use playbench_core::wording::quoted;
use playbench_core::{Color, Step};
use serde_json::{Value as Json, json};

use super::properties::{
    FieldReader, Fields, color_from_tiled, kept_element, properties_of, take_properties,
};
use super::xml::{Checked, Element};
use super::{BASE_PROPERTY, KEPT_FIELD, RECORD_FIELDS, base_property};

/// The fields of a tileset that are not its properties.
const OWN_FIELDS: [&str; 12] = [
    "id",
    "image",
    "tile_width",
    "tile_height",
    "margin",
    "spacing",
    "columns",
    "first_code",
    "transparent",
    "offset",
    "tiles",
    "terrain_sets",
];
/// Those of a tile. `solid` is a property, which engines can read.
const OWN_TILE_FIELDS: [&str; 2] = ["id", "probability"];

const TRANSFORMS: [(Transform, &str); 3] = [
    (Transform::FlipAcross, "hflip"),
    (Transform::FlipDown, "vflip"),
    (Transform::Turn, "rotate"),
];

/// What Tiled needs a Wang set and a Wang colour to say, and what means nothing more.
const USUAL: [(&str, &str); 3] = [("color", "#ff0000"), ("tile", "-1"), ("probability", "1")];

fn is_own(field: &str) -> bool {
    OWN_FIELDS.contains(&field) || RECORD_FIELDS.contains(&field)
}

fn tile_shape(schema: &Schema) -> Checked<ShapeId> {
    let tiles = schema
        .field("tiles")
        .and_then(|tiles| schema.part(tiles.shape, &Step::Index(0)));
    Ok(tiles.ok_or("the type of the tilesets has no list `tiles`")?)
}

/// Whether a Wang set has its colours on sides, in corners or both.
fn wang_type(tiles: &[WangTile]) -> &'static str {
    let uses = |first: usize| {
        tiles
            .iter()
            .any(|tile| tile.wang[first..].iter().step_by(2).any(|own| *own > 0))
    };
    match [uses(0), uses(1)] {
        [true, false] => "edge",
        [false, true] => "corner",
        _ => "mixed",
    }
}

/// The element for a tileset, which has this record. `source` leads to its sheet.
pub(super) fn tileset_element(
    record: Record<'_>,
    tileset: &LoadedTileset,
    source: &str,
) -> Checked<Element> {
    let (schema, value) = (&record.collection().schema, &record.json());
    let sheet = tileset
        .sheet_size
        .ok_or_else(|| format!("the sheet of {} cannot be read", quoted(&tileset.id)))?;
    if tileset.room_in(sheet)[0] != u32::from(tileset.columns) {
        return Err(format!(
            "the sheet of {} has grown wider, so Tiled would number its tiles otherwise: cut it anew in the editor",
            quoted(&tileset.id)
        ));
    }
    let (mut rest, no_ids) = (kept_element(value, "tileset")?, HashMap::new());
    let mut element = Element::new("tileset").with("name", &tileset.id);
    element = element
        .with("tilewidth", tileset.tile_width)
        .with("tileheight", tileset.tile_height);
    element.set_unless("spacing", tileset.spacing, 0);
    element.set_unless("margin", tileset.margin, 0);
    element = element
        .with("tilecount", tileset.tile_count())
        .with("columns", tileset.columns);
    element.attributes.extend(rest.attributes.drain(..));
    if tileset.offset != (0, 0) {
        element.children.push(
            Element::new("tileoffset")
                .with("x", tileset.offset.0)
                .with("y", tileset.offset.1),
        );
    }
    let is_property = |field: &Field| !is_own(&field.name);
    let mut properties = properties_of(schema, schema.root(), value, &no_ids, &is_property);
    properties.push(base_property(record));
    element.add_list("properties", properties);
    let mut image = Element::new("image").with("source", source);
    if let Some(Color([red, green, blue, _])) = tileset.transparent {
        image.set("trans", format_args!("{red:02x}{green:02x}{blue:02x}"));
    }
    element
        .children
        .push(image.with("width", sheet[0]).with("height", sheet[1]));
    let mut kept_sets = rest.take_child("wangsets").unwrap_or_default().children;
    let allowed = Vec::from_iter(tileset.terrain_sets.iter().flat_map(|set| &set.transforms));
    if !allowed.is_empty()
        && rest
            .children
            .iter()
            .all(|own| own.name != "transformations")
    {
        let mut transformations = Element::new("transformations");
        for (transform, name) in TRANSFORMS {
            transformations.set(name, u8::from(allowed.contains(&&transform)));
        }
        element
            .children
            .push(transformations.with("preferuntransformed", 1));
    }
    element.children.extend(rest.children);
    let mut tiles = Vec::from_iter(
        tileset
            .tiles
            .iter()
            .zip(value["tiles"].as_array().into_iter().flatten()),
    );
    tiles.sort_by_key(|(tile, _)| tile.id);
    for (tile, value) in tiles {
        let (mut own, rest) = (
            Element::new("tile").with("id", tile.id),
            kept_element(value, "tile")?,
        );
        own.attributes.extend(rest.attributes);
        own.set_unless("probability", tile.probability, 1.0);
        let is_property = |field: &Field| {
            !OWN_TILE_FIELDS.contains(&field.name.as_str()) && (field.name != "solid" || tile.solid)
        };
        own.add_list(
            "properties",
            properties_of(schema, tile_shape(schema)?, value, &no_ids, &is_property),
        );
        own.children.extend(rest.children);
        element.children.push(own);
    }
    let mut sets = Vec::new();
    for set in &tileset.terrain_sets {
        let kept = kept_sets
            .iter()
            .position(|own| own.get("name") == Some(&set.name) && !is_old_wang_set(own));
        sets.push(wang_set(
            set,
            tileset.columns,
            kept.map(|position| kept_sets.remove(position)),
        ));
    }
    sets.extend(kept_sets.into_iter().filter(is_old_wang_set));
    element.add_list("wangsets", sets);
    Ok(element)
}

/// Tiled before 1.5 had colours for sides and for corners apart.
fn is_old_wang_set(set: &Element) -> bool {
    set.children
        .iter()
        .any(|own| matches!(&*own.name, "wangedgecolor" | "wangcornercolor"))
}

/// Whether a tileset has terrains as Tiled had them before 1.5.
pub(super) fn has_old_terrains(tileset: &Element) -> bool {
    let is_old =
        |own: &Element| own.name == "terraintypes" || own.children.iter().any(is_old_wang_set);
    tileset.children.iter().any(is_old)
}

/// Renumbers the tiles that are named in what a tileset, or one of its tiles, keeps as XML.
pub(crate) fn renumber_kept_tiles(tileset: &mut Json, moved: &mut dyn FnMut(u32) -> u32) {
    fn renumber(element: &mut Element, moved: &mut dyn FnMut(u32) -> u32) {
        for attribute in ["tile", "tileid"] {
            if let Some(tile) = element.get(attribute).and_then(|own| own.parse().ok()) {
                element.set(attribute, moved(tile));
            }
        }
        for child in &mut element.children {
            renumber(child, moved);
        }
    }
    let mut rewrite = |owner: &mut Json, name: &str| {
        if let Some(mut kept) = kept_element(owner, name).ok().filter(|own| !own.is_bare()) {
            renumber(&mut kept, moved);
            owner[KEPT_FIELD] = kept.to_string().into();
        }
    };
    rewrite(tileset, "tileset");
    for tile in tileset["tiles"].as_array_mut().into_iter().flatten() {
        rewrite(tile, "tile");
    }
}

fn wang_set(set: &TerrainSet, columns: u16, kept: Option<Element>) -> Element {
    let (mut kept, mut tiles) = (kept.unwrap_or_default(), set.all_tiles(columns));
    let mut element = Element::new("wangset")
        .with("name", &set.name)
        .with("type", wang_type(&tiles))
        .with("tile", -1);
    let mut kept_colors = kept.take_children("wangcolor").into_iter();
    for terrain in &set.terrains {
        let (mut color, kept) = (
            Element::new("wangcolor").with("name", &terrain.name),
            kept_colors.next().unwrap_or_default(),
        );
        for (name, value) in USUAL {
            color.set(name, value);
        }
        color.attributes.extend(kept.attributes);
        color.children = kept.children;
        element.children.push(color);
    }
    tiles.sort_by_key(|tile| tile.id);
    // Tiled has no place for a tile with no colour.
    for tile in tiles.iter().filter(|tile| tile.wang != [0; 8]) {
        let wang = tile.wang.map(|terrain| terrain.to_string()).join(",");
        element.children.push(
            Element::new("wangtile")
                .with("tileid", tile.id)
                .with("wangid", wang),
        );
    }
    element.attributes.extend(kept.attributes);
    element.children.extend(kept.children);
    element
}

/// The path of a tileset's sheet.
pub(super) fn sheet_source(tileset: &Element) -> Checked<&str> {
    let image = tileset.children.iter().find(|own| own.name == "image");
    let image = image.ok_or_else(|| {
        tileset.error("it is a collection of images, and a tileset must be cut from one sheet")
    })?;
    image
        .get("source")
        .ok_or_else(|| tileset.error("its sheet is embedded, and must be a PNG file"))
}

/// The fields of the record for a tileset, but for those that only the project can give: its id, sheet and codes.
pub(super) fn tileset_fields(
    reader: &mut FieldReader<'_>,
    mut element: Element,
    id: &str,
) -> Checked<Fields> {
    let (schema, mut fields) = (reader.schema, Fields::new());
    for (field, attribute, default) in [
        ("tile_width", "tilewidth", None),
        ("tile_height", "tileheight", None),
        ("margin", "margin", Some(0_u16)),
        ("spacing", "spacing", Some(0)),
    ] {
        fields.insert(
            field.to_owned(),
            element.take_number(attribute, default)?.into(),
        );
    }
    let transparent = element
        .take_child("image")
        .and_then(|mut image| image.take("trans"));
    let transparent = transparent.map(|text| {
        color_from_tiled(&text).ok_or_else(|| element.error("its transparent colour is no colour"))
    });
    fields.insert("transparent".to_owned(), json!(transparent.transpose()?));
    let mut offset = element.take_child("tileoffset").unwrap_or_default();
    let offset: [i16; 2] = [
        offset.take_number("x", Some(0))?,
        offset.take_number("y", Some(0))?,
    ];
    fields.insert("offset".to_owned(), json!(offset));
    if element.get("tilerendersize") == Some("grid") {
        return Err(element.error(
            "its tiles are scaled to the map's grid, and a level draws them at their own size",
        ));
    }
    element.take_property(BASE_PROPERTY);
    let properties = take_properties(&mut element);
    fields.extend(reader.read(schema.root(), &properties, &is_own)?);
    let mut tiles = Vec::new();
    for mut tile in element.take_children("tile") {
        // Tiled lists all tiles once they have been given in another order.
        if tile.attributes.len() == 1 && tile.children.is_empty() {
            continue;
        }
        let mut own =
            Fields::from_iter([("id".to_owned(), tile.take_number::<u32>("id", None)?.into())]);
        own.insert(
            "probability".to_owned(),
            tile.take_number("probability", Some(1.0))?.into(),
        );
        let (shape, properties) = (tile_shape(schema)?, take_properties(&mut tile));
        own.extend(reader.read(shape, &properties, &|name| OWN_TILE_FIELDS.contains(&name))?);
        reader.keep(shape, &tile, &mut own);
        tiles.push(Json::from(own));
    }
    fields.insert("tiles".to_owned(), tiles.into());
    fields.insert(
        "terrain_sets".to_owned(),
        take_terrain_sets(&mut element)?.into(),
    );
    for written_anew in ["version", "tiledversion", "tilecount", "columns"] {
        element.take(written_anew);
    }
    element.drop_usual(&[("name", id)]);
    reader.keep(schema.root(), &element, &mut fields);
    Ok(fields)
}

/// Takes the Wang sets out of a tileset. What a terrain set has no field for stays.
fn take_terrain_sets(tileset: &mut Element) -> Checked<Vec<Json>> {
    let allowed = tileset
        .children
        .iter()
        .find(|own| own.name == "transformations");
    let is_allowed = |name| allowed.is_some_and(|own| own.get(name) == Some("1"));
    let transforms = Vec::from_iter(
        TRANSFORMS
            .iter()
            .filter(|(_, name)| is_allowed(name))
            .map(|(own, _)| *own),
    );
    let (mut sets, mut kept) = (Vec::new(), Vec::new());
    for mut set in tileset.take_child("wangsets").unwrap_or_default().children {
        if is_old_wang_set(&set) {
            kept.push(set);
            continue;
        }
        let (mut tiles, mut terrains) = (Vec::new(), Vec::new());
        for mut tile in set.take_children("wangtile") {
            let colors = tile
                .get("wangid")
                .unwrap_or_default()
                .split(',')
                .map(|color| color.parse().ok());
            let wang = colors
                .collect::<Option<Vec<u8>>>()
                .and_then(|colors| Wang::try_from(colors).ok());
            let wang = wang.ok_or_else(|| tile.error("its `wangid` is not eight colours"))?;
            tiles.push(WangTile {
                id: tile.take_number("tileid", None)?,
                wang,
            });
        }
        for color in set
            .children
            .iter_mut()
            .filter(|own| own.name == "wangcolor")
        {
            terrains.push(json!({"name": color.take("name").unwrap_or_default()}));
            color.drop_usual(&USUAL);
        }
        set.drop_usual(&[("tile", "-1"), ("type", wang_type(&tiles))]);
        let name = set.get("name").unwrap_or_default();
        sets.push(
            json!({"name": name, "terrains": terrains, "tiles": tiles, "transforms": transforms}),
        );
        if set.attributes.len() > 1 || !set.children.iter().all(Element::is_bare) {
            kept.push(set);
        }
    }
    tileset.add_list("wangsets", kept);
    Ok(sets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_and_the_pictures_of_wang_sets_are_renumbered() {
        let tileset = |frame: u32, picture: u32| {
            let tile = format!(
                "<tile><animation><frame tileid='{frame}' duration='9'/></animation></tile>"
            );
            let sets = format!(
                "<tileset><wangsets><wangset tile='{picture}'><wangcolor tile='-1'/></wangset></wangsets></tileset>"
            );
            json!({"tiled": sets, "tiles": [{"tiled": tile}, {"id": 1}]})
        };
        let mut value = tileset(3, 4);
        renumber_kept_tiles(&mut value, &mut |tile| 2 * tile);
        assert_eq!(value, tileset(6, 8));
    }
}
