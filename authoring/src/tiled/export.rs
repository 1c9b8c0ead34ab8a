//! Writes a level as a Tiled map, with its tilesets in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use playbench_core::entities::Entity;
use playbench_core::files::real_path;
use playbench_core::grid::Grid;
use playbench_core::project::{Layer, Record};
use playbench_core::schema::Field;
use playbench_core::{Address, Project, ProjectPath};
use serde_json::Value as Json;

use super::data::{data_element, join_gid};
use super::import_layers::has_tiles;
use super::map::{ORIGIN, layers_in, set_style};
use super::objects::{Frame, object_id, object_of};
use super::properties::{kept_element, properties_of, tiled_name};
use super::tilesets::tileset_element;
use super::xml::{Checked, Element};
use super::{FIELD_ATTRIBUTE, KEPT_FIELD, PALETTE_PROPERTY, base_property, is_property};
use crate::picture::{Sheet, encode};

/// The version of Tiled's format that is written.
const FORMAT_VERSION: &str = "1.8";

/// The files of a level's map at `file`: that, and a sheet for each layer that has a palette.
pub(crate) fn map_files(
    project: &Project,
    record: Record<'_>,
    file: &Path,
) -> Checked<Vec<(PathBuf, Vec<u8>)>> {
    let (collection, value) = (record.collection(), record.json_without_layers());
    let tiles = |index| {
        record
            .final_tiles(index, project.tilesets())
            .ok_or("a layer cannot be read")
    };
    let mut rest = kept_element(&value, "map")?;
    let origin = rest.take(ORIGIN).and_then(|origin| {
        let (x, y) = origin.split_once(',')?;
        Some([x.parse::<i32>().ok()?, y.parse().ok()?].map(i64::from))
    });
    let mut writer = MapWriter {
        project,
        record,
        file,
        size: record.size().ok_or("it has no tiles")?,
        origin,
        layers: (0..collection.layers.len())
            .map(tiles)
            .collect::<Result<_, _>>()?,
        entities: record.entities(),
        first_gids: BTreeMap::new(),
        palette_gids: HashMap::new(),
        files: Vec::new(),
    };
    let map = writer.map(rest, &value)?;
    writer
        .files
        .push((file.to_owned(), map.to_file().into_bytes()));
    Ok(writer.files)
}

/// Whether a level's map has a layer. One that came from Tiled lacks the empty layers that other maps brought.
pub(crate) fn has_tile_layer(record: Record<'_>, index: usize) -> bool {
    let layer = &record.collection().layers[index];
    let mut rest = kept_element(&record.json_without_layers(), "map").unwrap_or_default();
    rest.children.is_empty()
        || (layers_in(&mut rest, "layer").iter())
            .any(|own| own.get(FIELD_ATTRIBUTE) == Some(&layer.field))
        || has_tiles(record, index)
}

struct MapWriter<'a> {
    project: &'a Project,
    record: Record<'a>,
    file: &'a Path,
    size: [usize; 2],
    /// Where its first cell is, if the map is infinite.
    origin: Option<[i64; 2]>,
    layers: Vec<Grid>,
    entities: Vec<Entity<'a>>,
    /// The first global id of each tileset that is used, by its position in the project.
    first_gids: BTreeMap<usize, u32>,
    /// That of each layer that has a palette.
    palette_gids: HashMap<&'a str, u32>,
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl MapWriter<'_> {
    fn map(&mut self, mut rest: Element, value: &Json) -> Checked<Element> {
        let (collection, cell_size) = (
            self.record.collection(),
            self.project.cell_size(self.record.collection()),
        );
        let mut map = Element::new("map")
            .with("version", FORMAT_VERSION)
            .with("orientation", "orthogonal");
        map = map
            .with("renderorder", "right-down")
            .with("width", self.size[0])
            .with("height", self.size[1]);
        map = map
            .with("tilewidth", cell_size[0])
            .with("tileheight", cell_size[1])
            .with("infinite", 0);
        map.attributes.extend(rest.attributes.drain(..));
        let (numbers, object_ids) = self.object_ids();
        let is_wanted = |field: &Field| is_property(collection, &field.name);
        let mut properties = properties_of(
            &collection.schema,
            collection.schema.root(),
            value,
            &object_ids,
            &is_wanted,
        );
        properties.push(base_property(self.record));
        map.add_list("properties", properties);
        map.children.extend(self.tilesets()?);
        self.add_tile_layers(&mut rest)?;
        self.add_object_layers(&mut rest, &numbers, &object_ids)?;
        for image in layers_in(&mut rest, "imagelayer")
            .into_iter()
            .flat_map(|layer| &mut layer.children)
        {
            if let Some(path) = image.get("source").filter(|source| !source.is_empty()) {
                image.set("source", self.source_of(path)?);
            }
        }
        map.set("nextlayerid", number_layers(&mut rest));
        map.set(
            "nextobjectid",
            numbers.iter().max().map_or(1, |last| last + 1),
        );
        map.children.extend(rest.children);
        Ok(map)
    }

    /// The number of each entity's object, in order and by the entity's id. An id that is a number keeps it.
    fn object_ids(&self) -> (Vec<u32>, HashMap<String, u32>) {
        let own = Vec::from_iter(self.entities.iter().map(|entity| object_id(entity.id()?.1)));
        let (taken, mut used) = (
            HashSet::<_>::from_iter(own.iter().flatten()),
            HashSet::new(),
        );
        let mut free = (1..).filter(|number| !taken.contains(number));
        let numbers = own.iter().map(|own| {
            own.filter(|own| used.insert(*own))
                .or_else(|| free.next())
                .unwrap_or_default()
        });
        let numbers = Vec::from_iter(numbers);
        let ids = self
            .entities
            .iter()
            .zip(&numbers)
            .filter_map(|(entity, number)| Some((entity.id()?.1.to_owned(), *number)));
        let ids = ids.collect();
        (numbers, ids)
    }

    /// The path from the map to a file of the project.
    fn source_of(&self, path: &str) -> Checked<String> {
        let path = self
            .project
            .stored_path(&ProjectPath::new(path).map_err(|error| error.to_string())?);
        if !path.under(self.project.root()).is_file() {
            return Err(format!(
                "`{path}` is not on the disk, where Tiled must find it"
            ));
        }
        let [map, target] = [self.file.to_owned(), path.under(self.project.root())]
            .map(|own| real_path(&own).unwrap_or(own));
        let (folder, target) = (
            Vec::from_iter(map.parent().into_iter().flat_map(Path::components)),
            Vec::from_iter(target.components()),
        );
        let shared = folder
            .iter()
            .zip(&target)
            .take_while(|(a, b)| a == b)
            .count();
        // From one drive there is no way to another.
        let up = std::iter::repeat_n(
            Component::ParentDir,
            if shared == 0 {
                0
            } else {
                folder.len() - shared
            },
        );
        let relative = PathBuf::from_iter(up.chain(target[shared..].iter().copied()));
        Ok(relative
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The elements of the tilesets that the level uses. A level with no tile gets them all, to paint with.
    fn tilesets(&mut self) -> Checked<Vec<Element>> {
        let (collection, tilesets) = (self.record.collection(), self.project.tilesets());
        let grids = collection
            .layers
            .iter()
            .zip(&self.layers)
            .filter(|(layer, _)| layer.palette.uses_tilesets());
        let codes = grids
            .flat_map(|(_, grid)| grid.distinct_codes())
            .chain(self.entities.iter().filter_map(Entity::tile));
        self.first_gids = codes
            .filter_map(|code| Some((tilesets.tile(code)?.tileset_index, 0)))
            .collect();
        if self.first_gids.is_empty() && collection.uses_tilesets() {
            self.first_gids = (0..tilesets.all().len()).map(|index| (index, 0)).collect();
        }
        let (mut elements, mut next) = (Vec::new(), 1);
        let name = self
            .project
            .tilesets_collection()
            .map_or("", |own| &own.name);
        for index in Vec::from_iter(self.first_gids.keys().copied()) {
            let tileset = &tilesets.all()[index];
            let record = self
                .project
                .find(&Address::new(name, &tileset.id))
                .map_err(|error| error.to_string())?;
            let source = self.source_of(tileset.image.as_str())?;
            let mut element = tileset_element(record, tileset, &source)?;
            element
                .attributes
                .shift_insert(0, "firstgid".to_owned(), next.to_string());
            elements.push(element);
            self.first_gids.insert(index, next);
            next += tileset.tile_count();
        }
        for layer in collection
            .layers
            .iter()
            .filter(|layer| !layer.palette.uses_tilesets())
        {
            elements.push(self.palette_tileset(layer, next)?);
            self.palette_gids.insert(&layer.field, next);
            next += layer.palette.tiles.len() as u32;
        }
        Ok(elements)
    }

    fn palette_tileset(&mut self, layer: &Layer, first_gid: u32) -> Checked<Element> {
        let (cell_size, tiles) = (
            self.project.cell_size(self.record.collection()),
            &layer.palette.tiles,
        );
        let sheet = Sheet::of_palette(&layer.palette, cell_size);
        let path = self
            .file
            .with_extension(format!("{}.png", layer.field.replace(['/', '\\'], "_")));
        let mut element = Element::new("tileset")
            .with("firstgid", first_gid)
            .with("name", &layer.field);
        element = element
            .with("tilewidth", cell_size[0])
            .with("tileheight", cell_size[1]);
        element = element
            .with("tilecount", tiles.len())
            .with("columns", tiles.len());
        element.add_list(
            "properties",
            vec![Element::property(
                PALETTE_PROPERTY,
                Json::from_iter(tiles.iter().map(|tile| tile.code)),
            )],
        );
        let image =
            Element::new("image").with("source", path.file_name().unwrap_or_default().display());
        element.children.push(
            image
                .with("width", sheet.size[0])
                .with("height", sheet.size[1]),
        );
        for (id, tile) in tiles.iter().enumerate() {
            let mut own = Element::new("tile").with("id", id);
            own.add_list(
                "properties",
                vec![
                    Element::property("name", &tile.name),
                    Element::property("solid", tile.solid).with("type", "bool"),
                ],
            );
            element.children.push(own);
        }
        self.files.push((
            path,
            encode(sheet.size, std::iter::once(sheet.pixels)).map_err(|error| error.to_string())?,
        ));
        Ok(element)
    }

    fn gid_of(&self, code: i32) -> Checked<u32> {
        match self.project.tilesets().tile(code) {
            Some(tile) => Ok(join_gid(
                self.first_gids[&tile.tileset_index] + tile.id,
                tile.orientation,
            )),
            // A terrain that has no tiles yet shows nothing.
            None if code <= 0 => Ok(0),
            None => Err(format!("{code} is no tile's code")),
        }
    }

    /// Fills the layers that `rest` has, and adds those that it lacks. They get the order that the collection has.
    fn add_tile_layers(&self, rest: &mut Element) -> Checked<()> {
        let collection = self.record.collection();
        for (index, layer) in collection.layers.iter().enumerate() {
            let is_known = layers_in(rest, "layer")
                .iter()
                .any(|own| own.get(FIELD_ATTRIBUTE) == Some(&layer.field));
            if !is_known && has_tile_layer(self.record, index) {
                let after = rest
                    .children
                    .iter()
                    .rposition(|own| own.name != "objectgroup")
                    .map_or(0, |last| last + 1);
                rest.children.insert(
                    after,
                    Element::new("layer")
                        .with("name", &layer.field)
                        .with(FIELD_ATTRIBUTE, &layer.field),
                );
            }
        }
        let mut places = layers_in(rest, "layer");
        let mut elements = Vec::from_iter(places.iter_mut().map(|place| {
            let index = place
                .take(FIELD_ATTRIBUTE)
                .and_then(|field| collection.layer_index(&field));
            (index, std::mem::take(*place))
        }));
        elements.sort_by_key(|(index, _)| *index);
        for (place, (index, element)) in places.into_iter().zip(elements) {
            *place = element
                .with("width", self.size[0])
                .with("height", self.size[1]);
            let mut rows = vec![vec![0; self.size[0]]; self.size[1]];
            if let Some(index) = index {
                let (layer, palette) =
                    (&collection.layers[index], &collection.layers[index].palette);
                set_style(place, layer.style);
                for ([x, y], code) in self.layers[index].cells() {
                    rows[y][x] = match palette.tiles.iter().position(|tile| tile.code == code) {
                        Some(position) => self.palette_gids[layer.field.as_str()] + position as u32,
                        None => self.gid_of(code)?,
                    };
                }
            }
            place.children.push(data_element(&rows, self.origin));
        }
        Ok(())
    }

    fn add_object_layers(
        &self,
        rest: &mut Element,
        numbers: &[u32],
        object_ids: &HashMap<String, u32>,
    ) -> Checked<()> {
        let (collection, is_imported) = (
            self.record.collection(),
            self.record
                .field(KEPT_FIELD)
                .is_some_and(|kept| kept.is_string()),
        );
        let (schema, cell_size) = (&collection.schema, self.project.cell_size(collection));
        let origin = [0, 1]
            .map(|axis| self.origin.unwrap_or_default()[axis] as f64 * f64::from(cell_size[axis]));
        for holder in collection.entity_fields() {
            let (field, name) = (&holder.field.name, tiled_name(schema, holder.field));
            let entities = self
                .entities
                .iter()
                .zip(numbers)
                .filter(|(entity, _)| entity.holder.field.name == *field);
            let object = |(entity, number): (_, &u32)| {
                object_of(
                    schema,
                    entity,
                    (*number, object_ids),
                    Frame { cell_size, origin },
                    &|code| self.gid_of(code),
                )
            };
            let objects: Vec<Element> = entities.map(object).collect::<Checked<_>>()?;
            // A list that has been renamed is still known by its name in Tiled.
            let is_its = |layer: &&mut Element| match layer.get(FIELD_ATTRIBUTE) {
                Some(own) => {
                    own == field || schema.field(own).is_none() && layer.get("name") == Some(name)
                }
                None => false,
            };
            match layers_in(rest, "objectgroup").into_iter().find(is_its) {
                Some(layer) => {
                    layer.take(FIELD_ATTRIBUTE);
                    layer.children.extend(objects);
                }
                None if is_imported && objects.is_empty() => {}
                None => rest.children.push(
                    Element::new("objectgroup")
                        .with("name", name)
                        .around(objects),
                ),
            }
        }
        for layer in layers_in(rest, "objectgroup") {
            layer.take(FIELD_ATTRIBUTE);
        }
        Ok(())
    }
}

/// Gives an id to each layer that has none, and returns the next that is free.
fn number_layers(map: &mut Element) -> u64 {
    fn last_id(parent: &Element) -> u64 {
        let layers = parent.children.iter().filter(|own| own.name != "object");
        let ids = layers.flat_map(|own| {
            [
                own.get("id")
                    .and_then(|id| id.parse::<u32>().ok())
                    .map_or(0, u64::from),
                last_id(own),
            ]
        });
        ids.max().unwrap_or(0)
    }
    let mut next = last_id(map) + 1;
    for kind in ["layer", "objectgroup"] {
        for layer in layers_in(map, kind)
            .into_iter()
            .filter(|layer| layer.get("id").is_none())
        {
            layer
                .attributes
                .shift_insert(0, "id".to_owned(), next.to_string());
            next += 1;
        }
    }
    next
}
