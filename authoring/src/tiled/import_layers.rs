//! Finds the layers of a collection that a map's tile layers go in, and adds those that it lacks.

use playbench_core::Project;
use playbench_core::grid::Grid;
use playbench_core::project::{Collection, Layer, Record};
use playbench_core::wording::{counted, quoted};

use super::import::MapImport;
use super::import_tilesets::code_of;
use super::map::{TileLayer, layers_in};
use super::properties::field_stem;
use super::xml::Checked;
use super::{FIELD_ATTRIBUTE, has_tile_layer, is_taken};
use crate::design::free_name;

/// Whether `field` is the name that a layer gets for `name`, without a number.
fn is_plain_name(field: &str, name: &str) -> bool {
    field == name || field == field_stem(name, "layer")
}

/// Whether it is that with a number.
fn is_numbered_name(field: &str, name: &str) -> bool {
    field
        .rsplit_once('_')
        .is_some_and(|(stem, number)| number.parse::<u8>().is_ok() && is_plain_name(stem, name))
}

pub(super) fn has_tiles(record: Record<'_>, layer: usize) -> bool {
    let empty = record.collection().layers[layer].palette.empty;
    record
        .layer(layer)
        .is_some_and(|grid| grid.distinct_codes() != [empty])
}

impl MapImport {
    /// Finds or adds a layer of the collection for each of the map's. Gives their tiles.
    pub(super) fn import_layers(&mut self) -> Checked<Vec<(String, Grid)>> {
        let (name, mut grids, mut next) = (self.address.collection(), Vec::new(), 0);
        for layer in &self.map.layers {
            let project = self.edit.project().clone();
            let collection = self.collection(&project)?;
            let index = match self.layer_for(collection, layer, next, &grids) {
                Some(index) => {
                    let own = &collection.layers[index];
                    if own.style != layer.style {
                        self.map.notes.push(format!("the layer `{}` keeps the visibility, opacity, tint and offset that it has in all levels", own.field));
                    }
                    if index < next {
                        self.map.notes.push(format!(
                            "the layer `{}` keeps the place in the order that it has in all levels",
                            own.field
                        ));
                    }
                    index
                }
                None => {
                    let field = free_name(&field_stem(&layer.name, "layer"), |own| {
                        is_taken(&project, collection, own)
                    });
                    (self.edit.add_layer(name, &field, false))
                        .and_then(|()| self.edit.move_layer(name, &field, next))
                        .and_then(|()| self.edit.set_layer_style(name, &field, layer.style))
                        .map_err(|error| format!("the layer {}: {error}", quoted(&layer.name)))?;
                    next
                }
            };
            let own = &self.collection(self.edit.project())?.layers[index];
            grids.push((own.field.clone(), self.tiles_of(layer, own)?));
            next = next.max(index + 1);
        }
        for (element, (field, _)) in layers_in(&mut self.map.rest, "layer")
            .into_iter()
            .zip(&grids)
        {
            element.set(FIELD_ATTRIBUTE, field);
        }
        Ok(grids)
    }

    /// The layer of that name which is not `used` yet. For a new level it must be drawn alike, and be at `next` or above.
    ///
    /// Whoever works on a level's export in Tiled hides and moves layers there, and still means the same ones.
    fn layer_for(
        &self,
        collection: &Collection,
        layer: &TileLayer,
        next: usize,
        used: &[(String, Grid)],
    ) -> Option<usize> {
        let old = self.edit.project().record(&self.address);
        let mut candidates = Vec::new();
        for (index, own) in collection.layers.iter().enumerate() {
            let is_named = is_plain_name(&own.field, &layer.name)
                || is_numbered_name(&own.field, &layer.name)
                    && !(self.map.layers.iter())
                        .any(|other| is_plain_name(&own.field, &other.name));
            let differences = [index < next, own.style != layer.style];
            if is_named
                && used.iter().all(|(field, _)| *field != own.field)
                && (old.is_some() || differences == [false; 2])
            {
                let is_unused = old.is_none_or(|old| !has_tile_layer(old, index));
                candidates.push((is_unused, differences, index));
            }
        }
        candidates.into_iter().min().map(|(_, _, index)| index)
    }

    fn tiles_of(&self, layer: &TileLayer, own: &Layer) -> Checked<Grid> {
        let mut grid = Grid::filled(self.map.size, own.palette.empty);
        for (place, gid) in layer.chunks.iter().flat_map(|chunk| chunk.cells()) {
            let code = code_of(&self.ranges, gid, !own.palette.uses_tilesets());
            let code = code.map_err(|reason| {
                format!(
                    "the layer {}, at {}, {}: {reason}",
                    quoted(&layer.name),
                    place[0],
                    place[1]
                )
            })?;
            grid.set(
                [0, 1].map(|axis| (place[axis] - self.map.origin[axis]) as usize),
                code,
            );
        }
        Ok(grid)
    }

    /// What each layer of the level gets. It keeps its terrains wherever they give the map's tiles.
    pub(super) fn tiles_to_store(
        &mut self,
        project: &Project,
        collection: &Collection,
        grids: &[(String, Grid)],
    ) -> Vec<(String, Grid)> {
        let (old, mut tiles) = (project.record(&self.address), Vec::new());
        for (index, Layer { field, palette, .. }) in collection.layers.iter().enumerate() {
            let Some((_, grid)) = grids.iter().find(|(own, _)| own == field) else {
                if old.is_some_and(|old| has_tiles(old, index)) {
                    self.map.notes.push(format!(
                        "the map has no layer for `{field}`, whose tiles are erased"
                    ));
                }
                tiles.push((field.clone(), Grid::filled(self.map.size, palette.empty)));
                continue;
            };
            let Some(stored) = old
                .and_then(|old| old.layer(index))
                .filter(|_| palette.uses_tilesets())
            else {
                tiles.push((field.clone(), grid.clone()));
                continue;
            };
            let kept = project.tilesets().keeping_terrains(stored, grid);
            let is_plain =
                |(cell, code): &(_, i32)| *code < 0 && kept.get(*cell).is_some_and(|own| own > 0);
            let count = stored.cells().filter(is_plain).count();
            if count > 0 {
                self.map.notes.push(format!(
                    "in `{field}`, a plain tile takes the place of a terrain in {}",
                    counted(count, "cell")
                ));
            }
            tiles.push((field.clone(), kept));
        }
        tiles
    }
}
