//! Finds the entities of a level that lie outside it, stand in a solid tile, or cannot be walked to.

use playbench_core::entities::Entity;
use playbench_core::grid::{Cell, Grid};
use playbench_core::project::Record;
use playbench_core::schema::Placement;
use playbench_core::{Code, Finding, Project};

const ENTITY_OUTSIDE: Code = Code::error("entity-outside");
const ENTITY_IN_SOLID: Code = Code::error("entity-in-solid");
const UNREACHABLE_ENTITY: Code = Code::error("unreachable-entity");
pub(crate) const CODES: &[Code] = &[ENTITY_OUTSIDE, ENTITY_IN_SOLID, UNREACHABLE_ENTITY];

/// What a cell is to someone who walks.
const OPEN: i32 = 0;
const SOLID: i32 = 1;
const REACHED: i32 = 2;

pub(crate) fn check(project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    for collection in project
        .collections()
        .filter(|own| own.has_placed_entities())
    {
        for record in project
            .records(&collection.name)
            .filter(|record| record.syntax_error().is_none())
        {
            findings.extend(check_level(project, record));
        }
    }
    findings
}

fn check_level(project: &Project, record: Record<'_>) -> Vec<Finding> {
    let mut entities = record.entities();
    entities.retain(|entity| {
        entity.holder.options.placement != Placement::Anywhere || entity.holder.is_start()
    });
    let Some(size @ [width, height]) = record.size().filter(|_| !entities.is_empty()) else {
        return Vec::new();
    };
    let (cell_size, mut ground) = (
        project.cell_size(record.collection()),
        solid_cells(project, record, size),
    );
    let inside = |entity: &&Entity<'_>| !entity.is_outside(size, cell_size);
    let starts = entities
        .iter()
        .filter(|entity| entity.holder.is_start())
        .filter(inside);
    let starts = starts.flat_map(|start| standing_cells(start, size, cell_size));
    let is_walked = walk(&mut ground, starts.collect());
    let mut findings = Vec::new();
    for entity in entities
        .iter()
        .filter(|entity| entity.holder.options.placement != Placement::Anywhere)
    {
        let cells = standing_cells(entity, size, cell_size);
        let has = |wanted| cells.iter().any(|cell| ground.get(*cell) == Some(wanted));
        let (name, [x, y]) = (entity.address.path(), entity.position());
        let (code, what, help) = if !inside(&entity) {
            let what = format!("is outside the level, which is {width} × {height} cells");
            (ENTITY_OUTSIDE, what, "move it in, or make the level larger")
        } else if !has(OPEN) && !has(REACHED) {
            let help = match entity.holder.options.placement {
                Placement::Wall => "move it next to an open cell",
                _ => "move it, or let these entities stand in walls: see the collection's Fields",
            };
            (ENTITY_IN_SOLID, "is inside a solid tile".to_owned(), help)
        } else if is_walked && !has(REACHED) {
            (
                UNREACHABLE_ENTITY,
                "cannot be walked to from the start".to_owned(),
                "open a way to it, or move it",
            )
        } else {
            continue;
        };
        let finding = project.play_finding(
            code,
            &entity.address,
            format!("`{name}` at {x}, {y} {what}"),
        );
        findings.extend(finding.map(|finding| finding.with_help(help)));
    }
    findings
}

/// Each cell as [`SOLID`], if it is that in any layer, or else as [`OPEN`].
fn solid_cells(project: &Project, record: Record<'_>, size: [usize; 2]) -> Grid {
    let (tilesets, mut ground) = (project.tilesets(), Grid::filled(size, OPEN));
    for (index, layer) in record.collection().layers.iter().enumerate() {
        let tiles = record.final_tiles(index, tilesets).unwrap_or_default();
        let mut solid = tiles.distinct_codes();
        solid.retain(|&code| match layer.palette.tile(code) {
            Some(tile) => tile.solid,
            None => {
                layer.palette.uses_tilesets()
                    && tilesets
                        .tile(code)
                        .is_some_and(|tile| tile.tileset.is_solid(tile.id))
            }
        });
        for (cell, _) in tiles
            .cells()
            .filter(|(_, code)| solid.binary_search(code).is_ok())
        {
            ground.set(cell, SOLID);
        }
    }
    ground
}

/// The cells from which an entity can be touched: those that it covers, and for one in a wall those beside them.
fn standing_cells(entity: &Entity<'_>, size: [usize; 2], cell_size: [u32; 2]) -> Vec<Cell> {
    let [start, end] = entity.turned_bounds(cell_size);
    let [columns, rows] = [0, 1].map(|axis| {
        let first = (start[axis] as usize).min(size[axis] - 1);
        first..(end[axis].ceil() as usize).clamp(first + 1, size[axis])
    });
    let covered = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
    match entity.holder.options.placement {
        Placement::Wall => covered
            .flat_map(|cell| neighbours(cell).into_iter().chain([cell]))
            .collect(),
        _ => covered.collect(),
    }
}

fn neighbours([x, y]: Cell) -> [Cell; 4] {
    [
        [x + 1, y],
        [x, y + 1],
        [x.wrapping_sub(1), y],
        [x, y.wrapping_sub(1)],
    ]
}

/// Marks all that can be walked to from these cells. Returns whether any of them is open.
fn walk(ground: &mut Grid, mut frontier: Vec<Cell>) -> bool {
    let mut has_walked = false;
    while let Some(cell) = frontier.pop() {
        if ground.get(cell) == Some(OPEN) {
            ground.set(cell, REACHED);
            frontier.extend(neighbours(cell));
            has_walked = true;
        }
    }
    has_walked
}
