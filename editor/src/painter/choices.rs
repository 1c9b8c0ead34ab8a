//! What has been chosen to paint with. The levels of a collection share it.

use std::collections::{HashMap, HashSet};

use egui::{Id, Ui};
use playbench_core::entities::EntityField;
use playbench_core::grid::{Cell, Grid};
use playbench_core::project::{Collection, Layer};
use playbench_core::tileset::{Tilesets, choose_variant};

use super::stroke::Tool;
use crate::sprite_sheets::TileBlock;

/// What a stroke paints.
#[derive(Clone)]
pub(super) struct Brush {
    /// One tile, or a block of them.
    pub(super) stamp: Grid,
    /// Where in which tileset that was chosen.
    pub(super) source: Option<(String, TileBlock)>,
    /// Whether each cell gets any one of the stamp's tiles.
    pub(super) is_random: bool,
}

impl Brush {
    pub(super) fn of(stamp: Grid) -> Self {
        Self {
            stamp,
            source: None,
            is_random: false,
        }
    }

    pub(super) fn single(code: i32) -> Self {
        Self::of(Grid::filled([1, 1], code))
    }

    /// Its tile, if it has just one.
    pub(super) fn only(&self) -> Option<i32> {
        self.stamp
            .get([0, 0])
            .filter(|_| self.stamp.size() == [1, 1])
    }

    /// The cells that one dab of it covers, across and down.
    pub(super) fn size(&self) -> [usize; 2] {
        if self.is_random {
            [1, 1]
        } else {
            self.stamp.size()
        }
    }

    /// Says what it paints in each cell, in a stroke from `start`. The empty cells of a stamp paint nothing.
    pub(super) fn pattern(
        &self,
        tilesets: &Tilesets,
        start: Cell,
        seed: u64,
    ) -> impl Fn(Cell) -> Option<i32> {
        let weight = |code| {
            tilesets
                .tile(code)
                .map_or(1.0, |tile| tile.tileset.probability(tile.id))
        };
        let tiles = self
            .stamp
            .cells()
            .filter(|(_, code)| self.is_random && *code != 0);
        let (variants, only) = (
            Vec::from_iter(tiles.map(|(_, code)| (code, weight(code)))),
            self.only(),
        );
        let size = self.stamp.size();
        move |cell| match only {
            Some(code) => Some(code),
            None if self.is_random => choose_variant(variants.iter().copied(), cell, seed),
            None => {
                let within = [0, 1]
                    .map(|axis| (cell[axis] + size[axis] - start[axis] % size[axis]) % size[axis]);
                self.stamp.get(within).filter(|code| *code != 0)
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Choices {
    pub(super) tool: Tool,
    /// The field of the layer that is painted in.
    pub(super) layer: String,
    /// That of the entities that are placed, while the pointer is for entities.
    pub(super) entities: Option<String>,
    /// By their layers' fields.
    brushes: HashMap<String, Brush>,
    /// The tileset that the side panel shows.
    pub(super) tileset: String,
    /// For each field of entities, the record or the variant that a new one gets.
    pub(super) kinds: HashMap<String, String>,
    /// The fields that are shown otherwise than their style says.
    pub(super) toggled: HashSet<String>,
    pub(super) locked: HashSet<String>,
    /// How many strokes there have been, which varies what a random brush paints.
    pub(super) strokes: u64,
}

fn id_of(collection: &Collection) -> Id {
    Id::unique("painter choices").with(&collection.name)
}

impl Choices {
    pub(super) fn take(ui: &Ui, collection: &Collection) -> Self {
        ui.data_mut(|data| data.remove_temp(id_of(collection)))
            .unwrap_or_default()
    }

    pub(super) fn store(self, ui: &Ui, collection: &Collection) {
        ui.data_mut(|data| data.insert_temp(id_of(collection), self));
    }

    pub(super) fn layer_index(&self, collection: &Collection) -> usize {
        collection.layer_index(&self.layer).unwrap_or(0)
    }

    pub(super) fn entity_field<'a>(&self, collection: &'a Collection) -> Option<EntityField<'a>> {
        let name = self.entities.as_ref()?;
        collection
            .entity_fields()
            .into_iter()
            .find(|own| own.field.name == *name)
    }

    pub(super) fn is_hidden(&self, collection: &Collection, field: &str) -> bool {
        let by_style = collection
            .layer_index(field)
            .is_some_and(|layer| collection.layers[layer].style.hidden);
        by_style != self.toggled.contains(field)
    }

    /// Whether a layer or a list of entities may be changed: it is shown, and not locked.
    pub(super) fn is_free(&self, collection: &Collection, field: &str) -> bool {
        !self.is_hidden(collection, field) && !self.locked.contains(field)
    }

    pub(super) fn use_tool(&mut self, tool: Tool) {
        (self.tool, self.entities) = (tool, None);
    }

    /// What a layer is painted with. One of the tilesets' tiles has nothing until a tile is chosen.
    pub(super) fn brush(&self, layer: &Layer) -> Option<Brush> {
        let palette = &layer.palette;
        let is_valid = |brush: &&Brush| {
            palette.uses_tilesets() || brush.only().and_then(|code| palette.tile(code)).is_some()
        };
        let chosen = self.brushes.get(&layer.field).filter(is_valid).cloned();
        chosen.or_else(|| Some(Brush::single(palette.tiles.first()?.code)))
    }

    pub(super) fn choose(&mut self, layer: &Layer, brush: Brush) {
        self.brushes.insert(layer.field.clone(), brush);
        self.use_tool(if matches!(self.tool, Tool::Pick | Tool::Select) {
            Tool::Brush
        } else {
            self.tool
        });
    }
}
