//! What the painter must know of stages: the game's own pictures, and how tiles go together.

use playbench_core::Project;
use playbench_core::grid::{Cell, Grid, Palette};

use crate::schema::{Settings, Tile};

/// The pictures and the colour of the floor that the game has.
pub(super) fn settings_of(project: &Project) -> Settings {
    project.load_valid().pop().unwrap_or_default()
}

pub(super) fn restyle(settings: &Settings, palette: &mut Palette) {
    let pictures = &settings.pictures;
    for (own, tile) in palette.tiles.iter_mut().zip(Tile::ALL) {
        own.art = match tile {
            Tile::Wall => Some(pictures.wall.clone()),
            Tile::Goal => Some(pictures.spot.clone()),
            Tile::Box | Tile::BoxOnGoal => Some(pictures.parcel.clone()),
            Tile::Player | Tile::PlayerOnGoal => Some(pictures.cat.clone()),
            Tile::Floor | Tile::Outside => None,
        };
        // What stands on a goal hides its picture, so there the goal keeps its colour.
        if matches!(tile, Tile::Floor | Tile::Goal | Tile::Box | Tile::Player) {
            own.color = Some(settings.colors.floor);
        }
    }
}

fn tile_at(grid: &Grid, cell: Cell) -> Option<Tile> {
    Tile::ALL.get(grid.get(cell)? as usize).copied()
}

/// A box or the player goes on a goal, and a goal under either. Erasing leaves floor, except from the outside in.
pub(super) fn adjust(before: &Grid, after: &mut Grid, brush: Option<i32>) {
    let changed = Vec::from_iter(
        after
            .cells()
            .filter(|&(cell, code)| before.get(cell) != Some(code)),
    );
    let mut erased = Vec::new();
    for (cell, code) in changed {
        let (Some(old), Some(new)) = (tile_at(before, cell), tile_at(after, cell)) else {
            continue;
        };
        let tile = match new {
            Tile::Outside if brush.is_none() => {
                erased.push(cell);
                Tile::Floor
            }
            _ if brush != Some(code) => continue,
            Tile::Box | Tile::Player => new.on(old.ground()),
            Tile::Goal => old.on(new),
            _ => continue,
        };
        after.set(cell, tile as i32);
    }
    let is_open_to_outside = |grid: &Grid, [x, y]: Cell| {
        let around = [
            [x.wrapping_sub(1), y],
            [x + 1, y],
            [x, y.wrapping_sub(1)],
            [x, y + 1],
        ];
        around
            .into_iter()
            .any(|cell| tile_at(grid, cell).is_none_or(|tile| tile == Tile::Outside))
    };
    let mut count = None;
    while count.replace(erased.len()) != Some(erased.len()) {
        erased.retain(|&cell| {
            let is_outside = is_open_to_outside(after, cell);
            if is_outside {
                after.set(cell, Tile::Outside as i32);
            }
            !is_outside
        });
    }
}
