//! The path that monsters follow: a spline through a battle's points, measured along its length.

use crate::schema::Point;

/// A place in cells. The middle of the board's top left cell is 0, 0, and y is down.
pub type Coords = [f64; 2];

/// The straight pieces that the curve between two points is made of.
const PIECES: usize = 12;

pub fn cell_centre([x, y]: playbench_sim::Cell) -> Coords {
    [x as f64, y as f64]
}

pub fn distance([ax, ay]: Coords, [bx, by]: Coords) -> f64 {
    ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt()
}

/// A battle's path, as a polyline.
#[derive(Clone, Debug)]
pub struct Route {
    /// The corners between the pieces. There is at least one.
    corners: Vec<Coords>,
    /// How far along each of them is.
    distances: Vec<f64>,
}

impl Route {
    /// The Catmull-Rom spline through `points`.
    pub fn through(points: &[Point]) -> Self {
        let point = |index: usize| {
            points
                .get(index.min(points.len().saturating_sub(1)))
                .map_or([0.0; 2], |point| [point.x, point.y])
        };
        let coords = |step: usize| {
            let index = step / PIECES;
            let share = (step % PIECES) as f64 / PIECES as f64;
            let around = [index.saturating_sub(1), index, index + 1, index + 2].map(point);
            [0, 1].map(|axis| {
                let [before, from, to, after] = around.map(|coords| coords[axis]);
                let bend = 2.0 * before - 5.0 * from + 4.0 * to - after
                    + share * (3.0 * (from - to) + after - before);
                from + 0.5 * share * (to - before + share * bend)
            })
        };
        let corners: Vec<Coords> = (0..=points.len().saturating_sub(1) * PIECES)
            .map(coords)
            .collect();
        let mut distances = vec![0.0];
        for index in 1..corners.len() {
            distances.push(distances[index - 1] + distance(corners[index - 1], corners[index]));
        }
        Self { corners, distances }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub fn corners(&self) -> &[Coords] {
        &self.corners
    }

    /// The position among the battle's points at which one that is added near this corner belongs.
    pub fn point_after(corner: usize) -> usize {
        corner / PIECES + 1
    }

    /// The place that is this far along, or else the nearer end.
    pub fn at(&self, along: f64) -> Coords {
        let next = self.distances.partition_point(|own| *own <= along);
        if next == 0 || next == self.corners.len() {
            return self.corners[next.saturating_sub(1)];
        }
        let share =
            (along - self.distances[next - 1]) / (self.distances[next] - self.distances[next - 1]);
        [0, 1].map(|axis| {
            self.corners[next - 1][axis]
                + share * (self.corners[next][axis] - self.corners[next - 1][axis])
        })
    }

    /// How much of its length lies where `holds` is true.
    pub fn length_where(&self, holds: impl Fn(Coords) -> bool) -> f64 {
        const STEP: f64 = 0.05;
        let steps = (self.length() / STEP).ceil();
        let step = self.length() / steps.max(1.0);
        (0..steps as u32)
            .filter(|index| holds(self.at((f64::from(*index) + 0.5) * step)))
            .count() as f64
            * step
    }
}
