//! The cells and directions of a grid, as places that a picture can move between.

use egui::{Pos2, Vec2, pos2};
use playbench_sim::{Cell, Direction};

/// A cell as a point.
pub fn point_of([x, y]: Cell) -> Pos2 {
    pos2(x as f32, y as f32)
}

/// The offset of a cell from the first, or a size in cells.
pub fn vec_of(cell: Cell) -> Vec2 {
    point_of(cell).to_vec2()
}

/// The offset of one cell in `direction`.
pub fn step_of(direction: Direction) -> Vec2 {
    vec_of(direction.from([1, 1])) - Vec2::ONE
}
