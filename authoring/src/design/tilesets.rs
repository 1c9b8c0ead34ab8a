//! Adds tilesets and their terrains, and changes them without changing what a level shows.

use playbench_core::tileset::{LoadedTileset, Orientation, TerrainLayout, Tileset};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, json_schema};
use serde_json::{Map, Value as Json, json};

use super::manifest::collection_name_error;
use crate::edit::layers::plan_set_grid;
use crate::edit::{EditError, Transaction};
use crate::tiled::renumber_kept_tiles;

/// How a sheet is cut into tiles, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileCut {
    /// A tile's width and height.
    pub size: [u32; 2],
    /// Above and left of the first tile.
    pub margin: u16,
    /// Between two tiles.
    pub spacing: u16,
}

impl TileCut {
    /// That of a tileset.
    pub fn of(tileset: &Tileset) -> Self {
        Self {
            size: tileset.tile_size(),
            margin: tileset.margin,
            spacing: tileset.spacing,
        }
    }

    /// The fields of a tileset that cuts the picture at `image` this way.
    fn fields(self, project: &Project, image: &str) -> Result<Map<String, Json>, EditError> {
        let sheet = project
            .picture_size(image)
            .ok_or_else(|| format!("`{image}` is no valid PNG file"))?;
        let [columns, rows] = Tileset::room(sheet, self.size, self.margin, self.spacing);
        if columns == 0 || rows == 0 {
            return Err(format!(
                "the sheet is {} × {} pixels, which is too small for one tile",
                sheet[0], sheet[1]
            )
            .into());
        }
        let numbers = [
            ("tile_width", self.size[0]),
            ("tile_height", self.size[1]),
            ("margin", self.margin.into()),
            ("spacing", self.spacing.into()),
            ("columns", columns),
        ];
        Ok(Map::from_iter(
            numbers.map(|(name, number)| (name.to_owned(), number.into())),
        ))
    }
}

fn tileset_at<'a>(project: &'a Project, address: &Address) -> Result<&'a LoadedTileset, EditError> {
    let missing = || format!("the tileset {} must be mended first", quoted(address.id())).into();
    project.tilesets().get(address.id()).ok_or_else(missing)
}

/// `stem`, or else that with the first number from 2 on with which it is not taken.
pub(crate) fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    let mut names = std::iter::once(stem.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Transaction {
    /// The name of the collection of tilesets, which is made if the project has none.
    pub(crate) fn ensure_tilesets(&mut self) -> Result<String, EditError> {
        if let Some(collection) = self.after.tilesets_collection() {
            return Ok(collection.name.clone());
        }
        let name = free_name("tilesets", |name| {
            collection_name_error(&self.after, name).is_some()
        });
        let schema: Json =
            serde_json::from_str(&json_schema::<Tileset>()).map_err(|error| error.to_string())?;
        self.add_collection(
            &name,
            &schema,
            json!({"files": format!("{name}/*.ron"), "tilesets": true}),
        )?;
        Ok(name)
    }

    /// Adds a tileset that is cut from a picture of the project.
    pub fn add_tileset(
        &mut self,
        id: &str,
        image: &ProjectPath,
        cut: TileCut,
    ) -> Result<Address, EditError> {
        let collection = self.ensure_tilesets()?;
        self.create_tileset(&Address::new(&collection, id), image, cut, Map::new())?;
        Ok(Address::new(collection, id))
    }

    /// Makes the record of a tileset, which also gets `details`.
    pub(crate) fn create_tileset(
        &mut self,
        address: &Address,
        image: &ProjectPath,
        cut: TileCut,
        details: Map<String, Json>,
    ) -> Result<(), EditError> {
        let mut row = Map::from_iter([
            ("id".to_owned(), address.id().into()),
            ("image".to_owned(), image.as_str().into()),
        ]);
        row.extend(cut.fields(&self.after, image.as_str())?);
        row.insert(
            "first_code".to_owned(),
            self.after.tilesets().free_first_code().into(),
        );
        row.extend(details);
        self.create_all(address.collection(), vec![row])?;
        self.refuse_errors_in(address)
    }

    pub(crate) fn refuse_errors_in(&self, record: &Address) -> Result<(), EditError> {
        let is_its = |own: &Address| own.collection() == record.collection();
        let mut errors = self.new_errors().into_iter();
        match errors.find(|finding| finding.address.as_ref().is_some_and(is_its)) {
            Some(error) => Err(error.message_with_help().into()),
            None => Ok(()),
        }
    }

    /// Cuts a tileset's sheet anew, into as many columns as fit. Each tile keeps its column and its row, in every level too.
    pub fn cut_tileset(&mut self, address: &Address, cut: TileCut) -> Result<(), EditError> {
        let project = self.after.clone();
        let tileset = tileset_at(&project, address)?;
        let fields = cut.fields(&project, tileset.image.as_str())?;
        let (old, new) = (
            u32::from(tileset.columns),
            fields["columns"].as_u64().unwrap_or(1) as u32,
        );
        let mut record = project.find(address)?.json();
        for (name, value) in fields {
            record[name] = value;
        }
        let mut lost = None;
        let mut moved = |tile: u32| {
            lost = lost.or(Some(tile).filter(|tile| tile % old >= new));
            (tile / old).saturating_mul(new).saturating_add(tile % old)
        };
        renumber_kept_tiles(&mut record, &mut moved);
        let mut renumber = |id: &mut Json| *id = moved(id.as_u64().unwrap_or(0) as u32).into();
        for tile in record["tiles"].as_array_mut().into_iter().flatten() {
            renumber(&mut tile["id"]);
        }
        for set in record["terrain_sets"].as_array_mut().into_iter().flatten() {
            renumber(&mut set["first_tile"]);
            for tile in set["tiles"].as_array_mut().into_iter().flatten() {
                renumber(&mut tile["id"]);
            }
        }
        self.replace_tiles(|code| match project.tilesets().nearest_tile(code) {
            Some(tile) if tile.tileset.id == tileset.id => {
                tile.orientation.code_of(tileset.code_of(moved(tile.id)))
            }
            _ => code,
        })?;
        if let Some(tile) = lost {
            return Err(format!("tile {tile} is in use, and its column would be cut off").into());
        }
        self.set(address, &record)?;
        self.refuse_errors_in(address)
    }

    /// Replaces the codes in every layer that has the tilesets' tiles, and those of entities that are tiles.
    fn replace_tiles(&mut self, mut replace: impl FnMut(i32) -> i32) -> Result<(), EditError> {
        let (project, mut patches, mut edits) = (self.after.clone(), Vec::new(), Vec::new());
        for collection in project.collections().filter(|own| own.uses_tilesets()) {
            for record in project.records(&collection.name) {
                for (index, layer) in collection.layers.iter().enumerate() {
                    let Some(old) = record
                        .layer(index)
                        .filter(|_| layer.palette.uses_tilesets())
                    else {
                        continue;
                    };
                    let new = old.map(|code| {
                        if code < 8 * Orientation::STEP {
                            replace(code)
                        } else {
                            code
                        }
                    });
                    if new != *old {
                        patches.push(plan_set_grid(record, index, &new)?);
                    }
                }
                for entity in record.entities() {
                    if let Some(code) = entity.tile().filter(|code| replace(*code) != *code) {
                        edits.push((entity.field_address("tile"), Some(replace(code).into())));
                    }
                }
            }
        }
        self.patch(patches)?;
        self.set_all(edits)
    }

    /// Sets a field of some tiles of a tileset. Those that it does not list yet are added.
    pub fn set_tile_fields(
        &mut self,
        address: &Address,
        tiles: &[u32],
        field: &str,
        value: &Json,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let (tileset, record) = (tileset_at(&project, address)?, project.find(address)?);
        let (schema, list) = (&record.collection().schema, address.field("tiles"));
        let located = record.locate(list.steps())?;
        let shape = located
            .shape
            .and_then(|list| schema.part(list, &playbench_core::Step::Index(0)));
        let blank = project.initial_value(schema, shape.ok_or("this tileset has no `tiles`")?);
        let mut items = located
            .value
            .and_then(|list| list.as_array().cloned())
            .unwrap_or_default();
        for &tile in tiles {
            let position = tileset.position_of(tile).unwrap_or_else(|| {
                items.push(blank.clone());
                items.len() - 1
            });
            items[position]["id"] = tile.into();
            items[position][field] = value.clone();
        }
        self.set(&list, &items.into())
    }

    /// Adds a terrain set with one terrain. With a `layout`, its tiles lie that way from `first_tile` on.
    pub fn add_terrain(
        &mut self,
        address: &Address,
        name: &str,
        layout: Option<TerrainLayout>,
        first_tile: u32,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let terrain = json!({"name": name, "code": project.tilesets().free_terrain_code()});
        let first_tile = layout.map_or(0, |_| first_tile);
        let set = json!({"name": name, "terrains": [terrain], "layout": layout, "first_tile": first_tile});
        let count = tileset_at(&project, address)?.terrain_sets.len();
        self.insert(&address.field("terrain_sets"), count, &set)?;
        self.refuse_errors_in(address)
    }

    /// Takes a terrain set away. Each cell that had one of its terrains keeps the tile that it showed.
    pub fn remove_terrain_set(
        &mut self,
        address: &Address,
        position: usize,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let sets = &tileset_at(&project, address)?.terrain_sets;
        let terrains = &sets
            .get(position)
            .ok_or("there is no such terrain set")?
            .terrains;
        self.remove(&address.field("terrain_sets").item(position))?;
        let mut patches = Vec::new();
        for collection in project.collections() {
            let layers = collection.layers.iter().enumerate();
            for (index, _) in layers.filter(|(_, layer)| layer.palette.uses_tilesets()) {
                for record in project.records(&collection.name) {
                    let is_affected = |grid: &&playbench_core::grid::Grid| {
                        terrains.iter().any(|own| grid.has(own.code))
                    };
                    if let Some(stored) = record.layer(index).filter(is_affected) {
                        let shown = project
                            .tilesets()
                            .final_tiles(stored)
                            .map(|code| code.max(0));
                        let kept = self.after.tilesets().keeping_terrains(stored, &shown);
                        patches.push(plan_set_grid(record, index, &kept)?);
                    }
                }
            }
        }
        self.patch(patches)
    }
}
