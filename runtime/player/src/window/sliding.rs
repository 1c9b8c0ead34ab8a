//! What the two sliding games share on screen: tiles in motion, and dragging to slide.

use egui::emath::easing::{back_out, cubic_out};
use egui::{Pos2, Rect, Role, Sense, Vec2};
use playbench_sim::board::{Board, Slide};
use playbench_sim::{Cell, Direction};

use super::canvas::Canvas;
use super::cells::{point_of, step_of};

const SLIDE_TICKS: u8 = 6;
const POP_TICKS: u8 = 10;
/// How many units a drag must cover, and how far from an axis it may be, to be a move.
const DRAG_UNITS: f32 = 24.0;
const DRAG_DEGREES: f32 = 30.0;

/// A tile as it is drawn.
pub struct Sprite {
    /// In cells.
    pub at: Pos2,
    /// The tile's rank on the board.
    pub rank: u8,
    /// It is 1 at rest.
    pub scale: f32,
}

/// The last move, as it is still being shown. The next one cuts it short, so input never waits.
#[derive(Default)]
pub struct TileMotion {
    slide: Slide,
    /// The tiles that have appeared, each with its age. One that came with a slide waits for it.
    spawned: Vec<(Cell, i8)>,
    /// The ticks that the slide and its merges still take.
    left: u8,
}

impl TileMotion {
    /// Starts to show a move.
    pub fn slid(&mut self, slide: &Slide) {
        *self = Self {
            slide: slide.clone(),
            spawned: Vec::new(),
            left: SLIDE_TICKS + POP_TICKS,
        };
    }

    /// Starts to show a new tile.
    pub fn spawned(&mut self, cell: Cell) {
        self.spawned
            .push((cell, -(self.left.saturating_sub(POP_TICKS) as i8)));
    }

    /// Moves on by one tick.
    pub fn tick(&mut self) {
        self.left = self.left.saturating_sub(1);
        for (_, age) in &mut self.spawned {
            *age += 1;
        }
        self.spawned.retain(|(_, age)| *age < POP_TICKS as i8);
    }

    /// Whether anything is still being shown.
    pub fn is_moving(&self) -> bool {
        self.left > 0 || !self.spawned.is_empty()
    }

    /// The tiles of `board`, as they are to be drawn now.
    pub fn sprites(&self, board: &Board) -> Vec<Sprite> {
        if self.left > POP_TICKS {
            let fraction = cubic_out(
                f32::from(SLIDE_TICKS + POP_TICKS + 1 - self.left) / f32::from(SLIDE_TICKS),
            );
            return self
                .slide
                .moves
                .iter()
                .map(|&(from, to, rank)| Sprite {
                    at: point_of(from).lerp(point_of(to), fraction),
                    rank,
                    scale: 1.0,
                })
                .collect();
        }
        let scale = |cell: Cell| match self.spawned.iter().find(|(own, _)| *own == cell) {
            Some((_, age)) => back_out(f32::from((*age).max(0)) / f32::from(POP_TICKS)),
            None if self.slide.merges.iter().any(|(own, _)| *own == cell) => {
                1.0 + 0.2
                    * (f32::from(self.left) / f32::from(POP_TICKS) * std::f32::consts::PI).sin()
            }
            None => 1.0,
        };
        board
            .tiles()
            .map(|(cell, rank)| Sprite {
                at: point_of(cell),
                rank,
                scale: scale(cell),
            })
            .collect()
    }
}

/// Turns a press that is dragged into one move.
#[derive(Default)]
pub struct Swipe {
    /// Whether the press that is going on has made its move.
    has_moved: bool,
}

impl Swipe {
    /// Watches `rect`. Returns the moves by keys and by drag, and where it was only clicked.
    pub fn read(&mut self, canvas: &Canvas<'_>, rect: Rect) -> (Vec<Direction>, Option<Pos2>) {
        let (dragged, click) = self.read_pointer(canvas, rect);
        (canvas.directions().chain(dragged).collect(), click)
    }

    /// Like [`Self::read`], without the keys.
    pub fn read_pointer(
        &mut self,
        canvas: &Canvas<'_>,
        rect: Rect,
    ) -> (Option<Direction>, Option<Pos2>) {
        let response = canvas.area(
            rect,
            Role::Canvas,
            canvas.word("common-board"),
            Sense::CLICK | Sense::DRAG,
        );
        self.has_moved &= response.dragged();
        let dragged = response
            .total_drag_delta()
            .filter(|_| !self.has_moved)
            .and_then(|drag| direction_of(drag / canvas.unit));
        self.has_moved |= dragged.is_some();
        (
            dragged,
            response
                .interact_pointer_pos()
                .filter(|_| response.clicked()),
        )
    }
}

fn direction_of(drag: Vec2) -> Option<Direction> {
    let is_along = |direction: &Direction| {
        drag.normalized().dot(step_of(*direction)) >= DRAG_DEGREES.to_radians().cos()
    };
    Direction::ALL
        .into_iter()
        .find(is_along)
        .filter(|_| drag.length() >= DRAG_UNITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_is_a_move_once_it_is_long_enough_and_near_an_axis() {
        let drag =
            |degrees: f32, length: f32| direction_of(Vec2::angled(degrees.to_radians()) * length);
        assert_eq!(
            [
                drag(29.0, 30.0),
                drag(61.0, 30.0),
                drag(-150.5, 30.0),
                drag(-90.0, 30.0)
            ],
            [
                Direction::Right,
                Direction::Down,
                Direction::Left,
                Direction::Up
            ]
            .map(Some)
        );
        assert_eq!(
            [
                drag(31.0, 300.0),
                drag(59.0, 300.0),
                drag(0.0, 23.0),
                drag(0.0, 0.0)
            ],
            [None; 4]
        );
    }
}
