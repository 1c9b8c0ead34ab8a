//! The edits to a collection's layers and their palettes. Every level's files follow.

use playbench_core::grid::{Grid, GridFile};
use playbench_core::project::Collection;
use playbench_core::wording::quoted;
use playbench_core::{LayerStyle, Project, limits};
use serde_json::{Value as Json, json};

use super::kind::refuse_name;
use crate::edit::layers::plan_set_grid;
use crate::edit::patch::Patch;
use crate::edit::{EditError, Transaction};

/// The tiles that a layer with a palette of its own starts with.
pub(super) fn new_palette() -> Json {
    json!([{"code": 0, "name": "empty"}, {"code": 1, "name": "wall", "color": "#8a8f9c"}])
}

fn refuse_layer_name(
    project: &Project,
    collection: &Collection,
    name: &str,
) -> Result<(), EditError> {
    let fields = collection
        .schema
        .fields()
        .iter()
        .map(|field| field.name.as_str());
    let layers = collection.layers.iter().map(|layer| layer.field.as_str());
    refuse_name(
        name,
        fields
            .chain(layers)
            .chain(project.formulas().computed_names(&collection.name)),
    )
}

fn layer_of(collection: &Collection, field: &str) -> Result<usize, EditError> {
    let missing = || format!("`{}` has no layer {}", collection.name, quoted(field)).into();
    collection.layer_index(field).ok_or_else(missing)
}

impl Transaction {
    /// Adds an empty layer on top, in every level. It has the tilesets' tiles, or else a palette of its own.
    pub fn add_layer(
        &mut self,
        collection: &str,
        field: &str,
        has_palette: bool,
    ) -> Result<(), EditError> {
        let project = self.own_collection(collection)?;
        let own = project.collection(collection)?;
        refuse_layer_name(&project, own, field)?;
        if own.layers.len() >= limits::MAX_LAYERS {
            return Err(format!("a level can have at most {} layers", limits::MAX_LAYERS).into());
        }
        let palette = if has_palette {
            new_palette()
        } else {
            json!([])
        };
        self.edit_layers(collection, Vec::new(), |layers| {
            layers.push(json!({"field": field, "palette": palette}));
        })?;
        let (project, mut files) = (self.after.clone(), Vec::new());
        for record in project.records(collection) {
            let top = own.layers.len();
            if let Some((size, path)) = record.size().zip(record.layer_path(top))
                && !project.files().contains(&path)
            {
                files.push((path, Some(GridFile::fresh(&Grid::filled(size, 0)))));
            }
        }
        self.put(files)
    }

    /// Gives a layer another name, in its files' names too. It is refused while a formula reads it.
    pub fn rename_layer(
        &mut self,
        collection: &str,
        field: &str,
        name: &str,
    ) -> Result<(), EditError> {
        let project = self.own_collection(collection)?;
        let own = project.collection(collection)?;
        let index = layer_of(own, field)?;
        refuse_layer_name(&project, own, name)?;
        if own.schema.field(field).is_some() {
            return Err(
                format!("the schema has the field `{field}` too: rename it in both files").into(),
            );
        }
        self.edit_layers(collection, Vec::new(), |layers| {
            layers[index]["field"] = name.into();
        })?;
        let (mut moves, mut edits) = (Vec::new(), Vec::new());
        for record in project.records(collection) {
            if let Some(old) = &record.parsed_file().paths.layers[index]
                && own.layers[index].is_named()
            {
                let new = old
                    .folder()
                    .join(&format!("{}.{name}.csv", own.stem_of(old)));
                self.refuse_taken([&new], &[old])?;
                moves.extend([
                    (old.clone(), None),
                    (new, project.files().contents(old).cloned()),
                ]);
            }
            edits.extend(crate::tiled::with_renamed_layer(record, field, name));
        }
        self.put(moves)?;
        self.set_all(edits)?;
        self.refuse_other_meanings(&project)
    }

    /// Deletes a layer with its files. Returns how many cells were not empty.
    pub fn remove_layer(&mut self, collection: &str, field: &str) -> Result<usize, EditError> {
        let project = self.own_collection(collection)?;
        let own = project.collection(collection)?;
        let index = layer_of(own, field)?;
        if own.layers.len() == 1 {
            return Err("a level needs at least one layer".into());
        }
        let (empty, mut cells) = (own.layers[index].palette.empty, 0);
        let mut files = Vec::new();
        for record in project.records(collection) {
            let codes = record
                .layer(index)
                .into_iter()
                .flat_map(Grid::rows)
                .flatten();
            cells += codes.filter(|code| **code != empty).count();
            files.extend(record.parsed_file().paths.layers[index].clone());
        }
        self.put(files.into_iter().map(|path| (path, None)))?;
        self.edit_layers(collection, Vec::new(), |layers| _ = layers.remove(index))?;
        self.refuse_other_meanings(&project).map(|()| cells)
    }

    /// Moves a layer to another place among them, counted from the bottom.
    pub fn move_layer(
        &mut self,
        collection: &str,
        field: &str,
        to: usize,
    ) -> Result<(), EditError> {
        let index = layer_of(self.after.collection(collection)?, field)?;
        self.edit_layers(collection, Vec::new(), |layers| {
            let layer = layers.remove(index);
            layers.insert(to.min(layers.len()), layer);
        })
    }

    /// Sets how a layer is drawn.
    pub fn set_layer_style(
        &mut self,
        collection: &str,
        field: &str,
        style: LayerStyle,
    ) -> Result<(), EditError> {
        self.edit_layer(collection, field, |layer| layer["style"] = json!(style))
    }

    /// Sets the pixels of a cell.
    pub fn set_cell_size(&mut self, collection: &str, size: [u32; 2]) -> Result<(), EditError> {
        self.own_collection(collection)?;
        self.edit_manifest(Vec::new(), |manifest| {
            manifest["collections"][collection]["cell_size"] = json!(size);
        })
    }

    /// Adds a tile to a layer's palette, with the next code.
    pub fn add_tile(&mut self, collection: &str, layer: &str) -> Result<(), EditError> {
        self.edit_layer(collection, layer, |layer| {
            if let Some(tiles) = layer["palette"].as_array_mut() {
                let last = tiles.iter().filter_map(|tile| tile["code"].as_i64()).max();
                let code = last.map_or(0, |last| last + 1);
                tiles.push(json!({"code": code, "name": format!("tile {code}")}));
            }
        })
    }

    /// Sets a field of the tile that has this code in a layer's palette.
    pub fn set_tile(
        &mut self,
        collection: &str,
        layer: &str,
        code: i32,
        field: &str,
        value: Json,
    ) -> Result<(), EditError> {
        self.edit_layer(collection, layer, |layer| {
            let mut tiles = layer["palette"].as_array_mut().into_iter().flatten();
            if let Some(tile) = tiles.find(|tile| tile["code"] == code) {
                tile[field] = value;
            }
        })
    }

    /// Takes a tile out of a layer's palette, and out of every grid, where it leaves what it stood on. Returns how many cells had it.
    pub fn remove_tile(
        &mut self,
        collection: &str,
        layer: &str,
        code: i32,
    ) -> Result<usize, EditError> {
        let project = self.own_collection(collection)?;
        let own = project.collection(collection)?;
        let index = layer_of(own, layer)?;
        let palette = &own.layers[index].palette;
        if code == palette.empty {
            return Err("that is the tile of an empty cell, which a grid cannot do without".into());
        }
        let left = Some(palette.under(code))
            .filter(|under| *under != code)
            .unwrap_or(palette.empty);
        let (mut patches, mut cells) = (Vec::new(), 0);
        for record in project.records(collection) {
            if let Some(grid) = record.layer(index).filter(|grid| grid.has(code)) {
                let without = grid.map(|own| if own == code { left } else { own });
                patches.push(plan_set_grid(record, index, &without)?);
                cells += grid.cells().filter(|(_, own)| *own == code).count();
            }
        }
        self.edit_layers(collection, patches, |layers| {
            let rows = layers[index]["starter"]
                .as_array_mut()
                .into_iter()
                .flatten();
            let starter = rows.flat_map(|row| row.as_array_mut().into_iter().flatten());
            for own in starter.filter(|own| **own == code) {
                *own = left.into();
            }
            if let Some(tiles) = layers[index]["palette"].as_array_mut() {
                tiles.retain(|tile| tile["code"] != code);
                for tile in tiles.iter_mut().filter(|tile| tile["over"] == code) {
                    tile["over"] = left.into();
                }
            }
        })?;
        Ok(cells)
    }

    fn edit_layer(
        &mut self,
        collection: &str,
        field: &str,
        edit: impl FnOnce(&mut Json),
    ) -> Result<(), EditError> {
        let index = layer_of(self.after.collection(collection)?, field)?;
        self.edit_layers(collection, Vec::new(), |layers| edit(&mut layers[index]))
    }

    /// Changes a collection's layers in the manifest. A `grid` becomes `layers` when it gets a second.
    fn edit_layers(
        &mut self,
        collection: &str,
        patches: Vec<Patch>,
        edit: impl FnOnce(&mut Vec<Json>),
    ) -> Result<(), EditError> {
        let project = self.own_collection(collection)?;
        let own = project.collection(collection)?;
        if !own.has_layers() {
            return Err(format!("`{collection}` has no layers").into());
        }
        self.edit_manifest(patches, |manifest| {
            let entry = &mut manifest["collections"][collection];
            let (grid, layers) = (entry["grid"].take(), entry["layers"].take());
            let has_grid = !grid.is_null();
            let mut layers = match layers {
                Json::Array(layers) if !has_grid => layers,
                _ => vec![grid],
            };
            edit(&mut layers);
            if has_grid && layers.len() == 1 {
                entry["grid"] = layers.remove(0);
            } else {
                // The RON files' glob may have come from that of a layer.
                entry["files"] = entry["files"]
                    .as_str()
                    .unwrap_or(own.ron_files().as_str())
                    .into();
                if let Some(entry) = entry.as_object_mut().filter(|_| has_grid) {
                    entry.shift_remove("grid");
                }
            }
            entry["layers"] = layers.into();
        })
    }
}
