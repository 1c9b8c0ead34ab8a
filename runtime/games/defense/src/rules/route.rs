//! The path that monsters follow: a spline through a battle's points, measured along its length.

use crate::schema::Point;

/// A place in cells. The middle of the board's top left cell is 0, 0, and y is down.
pub type Spot = [f64; 2];

/// The straight pieces that the curve between two points is made of.
const PIECES: usize = 12;

pub fn spot_of([x, y]: playbench_sim::Cell) -> Spot {
    [x as f64, y as f64]
}

pub fn distance([ax, ay]: Spot, [bx, by]: Spot) -> f64 {
    ((ax - bx) * (ax - bx) + (ay - by) * (ay - by)).sqrt()
}

#[derive(Clone, Debug)]
pub struct Route {
    /// The corners between the pieces. There is at least one.
    spots: Vec<Spot>,
    /// How far along each of them is.
    alongs: Vec<f64>,
}

impl Route {
    /// The Catmull-Rom spline through `points`.
    pub fn through(points: &[Point]) -> Self {
        let point = |index: usize| {
            points
                .get(index.min(points.len().saturating_sub(1)))
                .map_or([0.0; 2], |point| [point.x, point.y])
        };
        let spot = |step: usize| {
            let (index, share) = (step / PIECES, (step % PIECES) as f64 / PIECES as f64);
            let around = [index.saturating_sub(1), index, index + 1, index + 2].map(point);
            [0, 1].map(|axis| {
                let [before, from, to, after] = around.map(|spot| spot[axis]);
                let bend = 2.0 * before - 5.0 * from + 4.0 * to - after
                    + share * (3.0 * (from - to) + after - before);
                from + 0.5 * share * (to - before + share * bend)
            })
        };
        let spots: Vec<Spot> = (0..=points.len().saturating_sub(1) * PIECES)
            .map(spot)
            .collect();
        let mut alongs = vec![0.0];
        (1..spots.len()).for_each(|index| {
            alongs.push(alongs[index - 1] + distance(spots[index - 1], spots[index]));
        });
        Self { spots, alongs }
    }

    pub fn length(&self) -> f64 {
        self.alongs[self.alongs.len() - 1]
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// The position among the battle's points at which one that is added near this corner belongs.
    pub fn point_after(corner: usize) -> usize {
        corner / PIECES + 1
    }

    /// The place that is this far along, or else the nearer end.
    pub fn at(&self, along: f64) -> Spot {
        let next = self.alongs.partition_point(|own| *own <= along);
        if next == 0 || next == self.spots.len() {
            return self.spots[next.saturating_sub(1)];
        }
        let share = (along - self.alongs[next - 1]) / (self.alongs[next] - self.alongs[next - 1]);
        [0, 1].map(|axis| {
            self.spots[next - 1][axis]
                + share * (self.spots[next][axis] - self.spots[next - 1][axis])
        })
    }

    /// How much of its length lies where `holds` is true.
    pub fn length_where(&self, holds: impl Fn(Spot) -> bool) -> f64 {
        const STEP: f64 = 0.05;
        let steps = (self.length() / STEP).ceil();
        let step = self.length() / steps.max(1.0);
        (0..steps as u32)
            .filter(|index| holds(self.at((f64::from(*index) + 0.5) * step)))
            .count() as f64
            * step
    }
}
