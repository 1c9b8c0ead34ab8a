//! Reads a project's tilesets from their records, and checks them and the layers that use them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Collection, Project, Record};
use crate::address::Address;
use crate::codes;
use crate::finding::Finding;
use crate::grid::Grid;
use crate::limits::{MAX_SHEET_PIXELS, MAX_TILE_SIDE};
use crate::path::ProjectPath;
use crate::tileset::{LoadedTileset, Orientation, Tileset, Tilesets};
use crate::wording::{counted, quoted};

/// The pixels of a cell where nothing says how many it has.
const DEFAULT_CELL_SIZE: [u32; 2] = [16, 16];

/// Errors, each with the value that it is in.
type Errors = Vec<(Address, String)>;

impl Project {
    /// Its tilesets.
    pub fn tilesets(&self) -> &Arc<Tilesets> {
        &self.tilesets
    }

    /// The collection whose records are its tilesets.
    pub fn tilesets_collection(&self) -> Option<&Collection> {
        self.collections().find(|own| own.has_tilesets)
    }

    /// The pixels of a cell of a collection's layers, across and down.
    pub fn cell_size(&self, collection: &Collection) -> [u32; 2] {
        let first = self
            .tilesets
            .all()
            .first()
            .filter(|_| collection.uses_tilesets());
        (collection.cell_size)
            .or(first.map(|tileset| tileset.tile_size()))
            .unwrap_or(DEFAULT_CELL_SIZE)
    }

    pub(super) fn has_same_tilesets(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|project| {
            let name = project.tilesets_collection().map_or("", |own| &own.name);
            project.parsed_files_of(name).iter().map(Arc::as_ptr)
        });
        Arc::ptr_eq(&self.layout, &other.layout)
            && Arc::ptr_eq(&self.assets, &other.assets)
            && own.eq(others)
    }

    pub(super) fn read_tilesets(&self) -> Tilesets {
        let Some(Collection { name, .. }) = self.tilesets_collection() else {
            return Tilesets::default();
        };
        let (mut all, mut errors, mut is_incomplete) = (Vec::new(), Errors::new(), false);
        for parsed in self.parsed_files_of(name) {
            let has_errors = parsed.findings.iter().any(Finding::is_error);
            is_incomplete |= has_errors;
            for record in parsed.records() {
                let read = serde_json::from_value::<Tileset>(record.json());
                let has_size = |own: &Tileset| {
                    own.tile_size()
                        .iter()
                        .all(|side| (1..=MAX_TILE_SIDE).contains(side))
                        && own.columns > 0
                };
                let reason = match read {
                    Ok(tileset) if has_size(&tileset) => {
                        let size = self.sheet_size(&tileset, &record.address(), &mut errors);
                        all.push(LoadedTileset::new(tileset, size));
                        continue;
                    }
                    Ok(_) => "the size of its tiles or its `columns` is out of range".to_owned(),
                    Err(error) => error.to_string(),
                };
                is_incomplete = true;
                if !has_errors {
                    errors.push((record.address(), format!("this is no tileset: {reason}")));
                }
            }
        }
        let mut tilesets = Tilesets::new(all);
        check_codes(tilesets.all(), name, &mut errors);
        for tileset in tilesets.all().iter().filter(|own| own.sheet_size.is_some()) {
            check_tiles(tileset, &Address::new(name, &tileset.id), &mut errors);
        }
        for (address, message) in errors {
            let finding =
                |record: Record<'_>| record.finding(codes::INVALID_TILESET, &address, message);
            tilesets.findings.extend(self.record(&address).map(finding));
        }
        tilesets.is_incomplete = is_incomplete;
        tilesets
    }

    /// The size of a tileset's sheet, if that can be used. A missing or damaged file has its finding as any art does.
    fn sheet_size(
        &self,
        tileset: &Tileset,
        address: &Address,
        errors: &mut Errors,
    ) -> Option<[u32; 2]> {
        let image = tileset.image.as_str();
        if !ProjectPath::new(image).is_ok_and(|path| path.has_extension("png")) {
            errors.push((
                address.field("image"),
                "a tileset's sheet is a whole PNG file".to_owned(),
            ));
        }
        let size @ [width, height] = self.picture_size(image)?;
        let sheet = format!("`{image}` is {width} × {height} pixels");
        let error = match tileset.room_in(size) {
            _ if u64::from(width) * u64::from(height) > MAX_SHEET_PIXELS => {
                let side = MAX_SHEET_PIXELS.isqrt();
                (
                    "image",
                    format!("{sheet}, and the limit is as many as {side} × {side}"),
                )
            }
            [0, _] | [_, 0] => ("image", format!("{sheet}, which is too small for one tile")),
            [columns, _] if columns < tileset.columns.into() => {
                let (room, stated) = (counted(columns as usize, "column"), tileset.columns);
                (
                    "columns",
                    format!("{sheet}, which is room for {room} and not {stated}"),
                )
            }
            _ => return Some(size),
        };
        errors.push((address.field(error.0), error.1));
        None
    }

    /// The findings on the tilesets, and on the cells that name a tile which none has.
    pub(super) fn tile_findings(&self) -> Vec<Finding> {
        let mut findings = self.tilesets.findings.clone();
        for index in self.indexes.iter().filter(|_| !self.tilesets.is_incomplete) {
            let layers = index.collection.layers.iter().enumerate();
            for (layer, _) in layers.filter(|(_, layer)| layer.palette.uses_tilesets()) {
                for parsed in &index.parsed_files {
                    let Some(file) = &parsed.grid_files[layer] else {
                        continue;
                    };
                    let unknown = file.unknown_tiles(|code| why_unknown(&self.tilesets, code));
                    let unknown =
                        Vec::from_iter(unknown.into_iter().map(|(raw, cell)| (raw, Some(cell))));
                    if !unknown.is_empty() {
                        findings.extend(parsed.findings_in_layer(layer, unknown));
                    }
                }
            }
        }
        findings
    }
}

impl Record<'_> {
    /// The tiles that a layer shows, with a tile in place of each terrain.
    pub fn final_tiles(self, layer: usize, tilesets: &Tilesets) -> Option<Grid> {
        let stored = self.layer(layer)?;
        Some(if self.collection().layers[layer].palette.uses_tilesets() {
            tilesets.final_tiles(stored)
        } else {
            stored.clone()
        })
    }
}

/// What a code is, with some help, if it is no tile and no terrain.
fn why_unknown(tilesets: &Tilesets, code: i32) -> Option<(String, String)> {
    let (what, help) = match tilesets.nearest_tile(code) {
        _ if code == 0 || code == Grid::UNREADABLE => return None,
        _ if code < 0 && tilesets.lacks_tiles(code) => (
            "a terrain that has no tiles".to_owned(),
            "mark its tiles in its tileset".to_owned(),
        ),
        _ if code < 0 && tilesets.terrains().any(|own| own.code == code) => return None,
        _ if code < 0 => (
            "no terrain's code".to_owned(),
            "an empty cell is 0".to_owned(),
        ),
        None => (
            "no tile's code".to_owned(),
            "no tileset has a `first_code` as low as that".to_owned(),
        ),
        Some(tile) if tile.tileset.sheet_size.is_none() || tile.id < tile.tileset.tile_count() => {
            return None;
        }
        Some(tile) => {
            let (tileset, count) = (tile.tileset, tile.tileset.tile_count());
            let help = format!(
                "`{}` has {}, with the codes {} to {}",
                tileset.image.as_str(),
                counted(count as usize, "tile"),
                tileset.first_code,
                tileset.code_of(count - 1)
            );
            (
                format!("past the end of the tileset {}", quoted(&tileset.id)),
                help,
            )
        }
    };
    Some((what, help))
}

/// Finds the codes that two tiles or two terrains have.
fn check_codes(all: &[LoadedTileset], collection: &str, errors: &mut Errors) {
    let mut terrains = HashMap::new();
    for (index, tileset) in all.iter().enumerate() {
        let address = Address::new(collection, &tileset.id);
        let end = tileset.code_of(tileset.tile_count().max(1));
        if end > Orientation::STEP || tileset.first_code < 1 {
            let message = format!("a tile's code is from 1 to {}", Orientation::STEP - 1);
            errors.push((address.field("first_code"), message));
        } else if let Some(next) = all.get(index + 1).filter(|next| next.first_code < end) {
            let message = format!(
                "{} has the codes {} to {}, so this tileset's must start after those",
                quoted(&tileset.id),
                tileset.first_code,
                end - 1
            );
            errors.push((
                Address::new(collection, &next.id).field("first_code"),
                message,
            ));
        }
        for (position, set) in tileset.terrain_sets.iter().enumerate() {
            let list = address
                .field("terrain_sets")
                .item(position)
                .field("terrains");
            for (position, terrain) in set.terrains.iter().enumerate() {
                if let Some(other) = terrains.insert(terrain.code, &terrain.name) {
                    let message = format!("the terrain {} has this code too", quoted(other));
                    errors.push((list.item(position).field("code"), message));
                }
            }
        }
    }
}

/// Finds the tiles that a tileset speaks of, and that its sheet lacks.
fn check_tiles(tileset: &LoadedTileset, address: &Address, errors: &mut Errors) {
    let (count, columns) = (tileset.tile_count(), u32::from(tileset.columns));
    let past_end = |tile| {
        format!(
            "tile {tile} is past the end of the sheet, whose last is {}",
            count - 1
        )
    };
    let mut seen = HashSet::new();
    for (position, tile) in tileset.tiles.iter().enumerate() {
        let address = address.field("tiles").item(position).field("id");
        if tile.id >= count {
            errors.push((address, past_end(tile.id)));
        } else if !seen.insert(tile.id) {
            errors.push((address, format!("tile {} is listed twice", tile.id)));
        }
    }
    for (position, set) in tileset.terrain_sets.iter().enumerate() {
        let address = address.field("terrain_sets").item(position);
        if let Some([across, down]) = set.layout.map(|layout| layout.size())
            && (set.first_tile % columns + across > columns
                || (set.first_tile / columns).saturating_add(down) > count / columns)
        {
            let message = format!(
                "this layout is {across} × {down} tiles, and the sheet has no room for it from tile {} on",
                set.first_tile
            );
            errors.push((address.field("layout"), message));
        }
        for (position, tile) in set.tiles.iter().enumerate() {
            let address = address.field("tiles").item(position);
            if tile.id >= count {
                errors.push((address.field("id"), past_end(tile.id)));
            } else if tile
                .wang
                .iter()
                .any(|terrain| usize::from(*terrain) > set.terrains.len())
            {
                let message = format!(
                    "this set has only {}",
                    counted(set.terrains.len(), "terrain")
                );
                errors.push((address.field("wang"), message));
            }
        }
    }
}
