//! A level as the painter changes it: all of its layers at one size, and its entities. Nothing here draws.

use std::borrow::Cow;

use playbench_authoring::{EditError, Transaction};
use playbench_core::entities::Entity;
use playbench_core::grid::{Cell, Grid, Palette};
use playbench_core::project::Record;
use playbench_core::tileset::Transform;
use serde_json::{Value as Json, json};

use super::shapes::{self, Area};

#[derive(Clone)]
pub(super) struct Level<'a> {
    pub(super) record: Record<'a>,
    pub(super) size: [usize; 2],
    /// The pixels of a cell.
    pub(super) cell_size: [u32; 2],
    /// One that is too small, or has no file, is filled up with empty cells.
    pub(super) layers: Vec<Cow<'a, Grid>>,
    pub(super) entities: Cow<'a, [Entity<'a>]>,
}

/// Says by the name of its field whether a layer, or a list of entities, may be changed.
pub(super) type IsFree<'a> = &'a dyn Fn(&str) -> bool;

impl<'a> Level<'a> {
    /// There is none if no layer can be read.
    pub(super) fn of(
        record: Record<'a>,
        entities: &'a [Entity<'a>],
        cell_size: [u32; 2],
    ) -> Option<Self> {
        let size = record.size()?;
        let layers =
            record
                .layers()
                .zip(&record.collection().layers)
                .map(|(grid, layer)| match grid {
                    Some(grid) if grid.size() == size => Cow::Borrowed(grid),
                    grid => Cow::Owned(grid.unwrap_or(&Grid::default()).resized(
                        size,
                        [0, 0],
                        layer.palette.empty,
                    )),
                });
        Some(Self {
            record,
            size,
            cell_size,
            layers: layers.collect(),
            entities: entities.into(),
        })
    }

    pub(super) fn palette(&self, layer: usize) -> &'a Palette {
        &self.record.collection().layers[layer].palette
    }

    pub(super) fn whole(&self) -> Area {
        Area::at([0, 0], self.size)
    }

    /// The entities that move with the tiles.
    fn placed_entities(&mut self) -> &mut [Entity<'a>] {
        if self.record.collection().has_placed_entities() {
            self.entities.to_mut()
        } else {
            &mut []
        }
    }

    /// Stores how it differs from `before`. With `mends`, a layer that was stored at another size is stored anew too.
    pub(super) fn store(
        &self,
        before: &Level<'_>,
        mends: bool,
        edit: &mut Transaction,
    ) -> Result<(), EditError> {
        let (address, mut grids) = (self.record.address(), Vec::new());
        for (index, layer) in self.record.collection().layers.iter().enumerate() {
            let old = if mends {
                self.record.layer(index)
            } else {
                Some(&*before.layers[index])
            };
            if matches!(&self.layers[index], Cow::Owned(grid) if Some(grid) != old) {
                grids.push((address.field(&layer.field), &*self.layers[index]));
            }
        }
        edit.set_grids(&grids)?;
        let changed = self
            .entities
            .iter()
            .zip(&*before.entities)
            .filter(|(new, old)| new.value != old.value);
        edit.set_entities(&Vec::from_iter(changed.map(|(new, _)| new.clone())))
    }

    /// Gives it another size, and moves all that is in it by `shift`. An entity that no longer fits is kept, outside.
    pub(super) fn resize(&mut self, size: [usize; 2], shift: [isize; 2]) {
        for index in 0..self.layers.len() {
            self.layers[index] =
                Cow::Owned(self.layers[index].resized(size, shift, self.palette(index).empty));
        }
        self.size = size;
        let cell_size = self.cell_size;
        for entity in self.placed_entities() {
            shift_entity(entity, shift.map(|cells| cells as f64), cell_size);
        }
    }

    /// Makes it large enough for `area`, as far as the limit allows.
    pub(super) fn grow_to(&mut self, area: Area) {
        let max_side = self.palette(0).max_side;
        let size = [0, 1].map(|axis| self.size[axis].max(area.last[axis] + 1).min(max_side));
        if size != self.size {
            self.resize(size, [0, 0]);
        }
    }

    /// Moves what is in an area so that its top left is at `to`, and flips or turns it. Returns where it then is.
    pub(super) fn move_area(
        &mut self,
        area: Area,
        to: Cell,
        transform: Option<Transform>,
        is_free: IsFree<'_>,
    ) -> Area {
        let [width, height] = area.size();
        let moved = Area::at(
            to,
            if transform == Some(Transform::Turn) {
                [height, width]
            } else {
                [width, height]
            },
        );
        self.grow_to(moved);
        for (index, layer) in self.record.collection().layers.iter().enumerate() {
            if is_free(&layer.field) {
                let block = shapes::copy(&self.layers[index], area, &layer.palette);
                let turned =
                    transform.map(|transform| shapes::turned(&block, transform, &layer.palette));
                shapes::erase(self.layers[index].to_mut(), area, &layer.palette);
                shapes::paste(
                    self.layers[index].to_mut(),
                    &turned.unwrap_or(block),
                    to,
                    &layer.palette,
                );
            }
        }
        let cell_size = self.cell_size;
        for entity in self
            .placed_entities()
            .iter_mut()
            .filter(|entity| is_free(&entity.holder.field.name))
        {
            let [start, end] = entity.bounds(cell_size);
            let middle = [0, 1].map(|axis| start[axis].midpoint(end[axis]));
            if middle.iter().all(|along| *along >= 0.0)
                && area.contains(middle.map(|along| along as usize))
            {
                if let Some(transform) = transform {
                    turn_entity(entity, area, transform, cell_size);
                }
                shift_entity(
                    entity,
                    [0, 1].map(|axis| to[axis] as f64 - area.first[axis] as f64),
                    cell_size,
                );
            }
        }
        moved
    }

    /// Flips or turns all of it.
    pub(super) fn turn(&mut self, transform: Transform) {
        let (whole, cell_size) = (self.whole(), self.cell_size);
        for index in 0..self.layers.len() {
            self.layers[index] = Cow::Owned(shapes::turned(
                &self.layers[index],
                transform,
                self.palette(index),
            ));
        }
        self.size = self.layers[0].size();
        for entity in self.placed_entities() {
            turn_entity(entity, whole, transform, cell_size);
        }
    }
}

pub(super) fn shift_entity(entity: &mut Entity<'_>, cells: [f64; 2], cell_size: [u32; 2]) {
    let (position, units) = (entity.position(), entity.units_per_cell(cell_size));
    entity.set_position([0, 1].map(|axis| position[axis] + cells[axis] * units[axis]));
}

/// Moves an entity as the cells of `area` are flipped or turned. Its size, its corners and its tile turn with it.
fn turn_entity(entity: &mut Entity<'_>, area: Area, transform: Transform, cell_size: [u32; 2]) {
    let turned = |[x, y]: [f64; 2], [width, height]: [f64; 2]| match transform {
        Transform::FlipAcross => [width - x, y],
        Transform::FlipDown => [x, height - y],
        Transform::Turn => [height - y, x],
    };
    let (first, size) = (
        area.first.map(|cells| cells as f64),
        area.size().map(|cells| cells as f64),
    );
    let [a, b] = entity
        .bounds(cell_size)
        .map(|corner| turned([corner[0] - first[0], corner[1] - first[1]], size));
    let fields = entity.fields().clone();
    if transform == Transform::Turn && fields["width"].is_number() && fields["height"].is_number() {
        entity.set_field("width", fields["height"].clone());
        entity.set_field("height", fields["width"].clone());
    }
    if let Some(code) = entity.tile() {
        entity.set_field("tile", transform.of_code(code).into());
    }
    if let Some(points) = entity.points() {
        let points = points
            .into_iter()
            .map(|point| json!(turned(point, [0.0; 2]).map(|along| along + 0.0)));
        entity.set_field("points", Json::from_iter(points));
    }
    let [start, _] = entity.bounds(cell_size);
    shift_entity(
        entity,
        [0, 1].map(|axis| first[axis] + a[axis].min(b[axis]) - start[axis]),
        cell_size,
    );
}
