//! The edits to a level's tiles and entities.

use playbench_core::entities::Entity;
use playbench_core::grid::{Grid, GridError, GridFile};
use playbench_core::project::{Layer, Record};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, Step};
use serde_json::Value as Json;

use super::patch::Patch;
use super::{EditError, Transaction};

impl Transaction {
    /// Replaces the tiles of the layer at `address`. The address of a record names its first.
    pub fn set_grid(&mut self, address: &Address, grid: &Grid) -> Result<(), EditError> {
        self.set_grids(&[(address.clone(), grid)])
    }

    /// Like [`Self::set_grid`], for several layers at once.
    pub fn set_grids(&mut self, grids: &[(Address, &Grid)]) -> Result<(), EditError> {
        let mut patches = Vec::new();
        for (address, grid) in grids {
            let record = self.after.find(address)?;
            let (layer, _) = record.cell_at(address.steps()).unwrap_or_default();
            patches.push(plan_set_grid(record, layer, grid)?);
        }
        self.patch(patches)
    }

    /// Stores entities of one level that have been changed. Each of its lists is written once.
    pub fn set_entities(&mut self, entities: &[Entity<'_>]) -> Result<(), EditError> {
        for list in entities.chunk_by(|a, b| a.holder.field.name == b.holder.field.name) {
            let (field, record) = (&list[0].holder.field.name, list[0].address.record());
            let mut value = self.after.find(&record)?.field(field).unwrap_or_default();
            for entity in list {
                match entity.address.steps() {
                    [_, Step::Index(index)] => {
                        let gone = || format!("`{}` is no longer there", entity.address);
                        *value.get_mut(index).ok_or_else(gone)? = entity.value.clone();
                    }
                    _ => value = entity.value.clone(),
                }
            }
            self.set(&record.field(field), &value)?;
        }
        Ok(())
    }
}

pub(crate) fn plan_set_grid(
    record: Record<'_>,
    layer: usize,
    grid: &Grid,
) -> Result<Patch, EditError> {
    let unreadable = || format!("`{}` has no grid that can be read", record.address());
    let (parsed, path) = (
        record.parsed_file(),
        record.layer_path(layer).ok_or_else(unreadable)?,
    );
    let max_side = record.collection().layers[layer].palette.max_side;
    let contents = match (&parsed.paths.layers[layer], &parsed.grid_files[layer]) {
        (_, Some(file)) => file.with_grid(grid),
        (Some(_), None) => return Err(unreadable().into()),
        _ if grid.size().iter().all(|side| (1..=max_side).contains(side)) => {
            Ok(GridFile::fresh(grid))
        }
        _ => Err(GridError::Size(max_side)),
    };
    let contents = contents.map_err(|error| EditError::Grid(path.clone(), error))?;
    Ok(Patch::Whole(path, contents))
}

/// The grid whose rows these are.
pub(crate) fn grid_from_json(rows: Json, layer: &Layer) -> Result<Grid, EditError> {
    let rows: Vec<Vec<i32>> = serde_json::from_value(rows)
        .ok()
        .filter(|rows: &Vec<Vec<i32>>| !rows.iter().flatten().any(|&code| code == Grid::BLANK))
        .ok_or("a grid is a list of rows, each a list of tile codes")?;
    let (width, max_side) = (
        rows.iter().map(Vec::len).max().unwrap_or(0),
        layer.palette.max_side,
    );
    if rows.len().max(width) > max_side {
        return Err(
            format!("a grid can be at most {max_side} × {max_side}, which is the limit").into(),
        );
    }
    if !layer.palette.drops_margins
        && let Some(short) = rows.iter().position(|row| row.len() < width)
    {
        return Err(format!(
            "row {} of the grid is shorter than another, which has {width} tiles",
            short + 1
        )
        .into());
    }
    Ok(Grid::from_rows(&rows, layer.palette.empty))
}

/// The links that must follow if the value at `address` is an entity's id, and becomes `value`.
pub(super) fn links_to_rename(
    project: &Project,
    address: &Address,
    value: &Json,
) -> Result<Vec<Address>, EditError> {
    let is_id =
        matches!(address.steps().last(), Some(Step::Name(name)) if name == "id" || name == "name");
    let Some(record) = project
        .record(address)
        .filter(|record| is_id && record.collection().has_layers())
    else {
        return Ok(Vec::new());
    };
    let (entities, links) = (record.entities(), record.links());
    let ids = Vec::from_iter(entities.iter().filter_map(Entity::id));
    let located = record.locate(address.steps())?.address;
    let count = |id: &str| ids.iter().filter(|(_, own)| *own == id).count();
    let old = ids
        .iter()
        .find(|(own, _)| *own == located)
        .map(|(_, id)| *id);
    let Some(old) = old.filter(|old| count(old) == 1 && value != old) else {
        return Ok(Vec::new());
    };
    let links = Vec::from_iter(
        links
            .into_iter()
            .filter(|(_, id)| id == old)
            .map(|(link, _)| link),
    );
    match (value.as_str().unwrap_or_default(), links.first()) {
        ("", Some(link)) => {
            Err(format!("`{}` links to this entity, so it needs an id", link.path()).into())
        }
        (new, Some(_)) if count(new) > 0 => {
            Err(format!("another entity has the id {}", quoted(new)).into())
        }
        _ => Ok(links),
    }
}
