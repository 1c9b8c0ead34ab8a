//! How long it takes from any place of an arena to any other, found by trying each manoeuvre from each spot.

use super::manoeuvre::{LONGEST, Manoeuvre, Pilot};
use crate::rules::space::{Vector, seconds_of, ticks_of};
use crate::rules::{Agility, Body, Stats, Terrain, is_moving};
use crate::schema::{Arena, Fighter};

/// A larger arena is charted more coarsely.
const MAX_SPOTS: usize = 200;
/// An arena that moves is tried from these seconds of a round.
const MOMENTS: [f32; 8] = [0.0, 0.9, 1.7, 2.6, 3.4, 4.3, 5.1, 6.5];
/// The seconds that are added for the wait on a way that is hardly ever there.
const WAIT: f32 = 2.0;

#[derive(Clone, Debug)]
pub(in crate::rules) struct Chart {
    /// Each by the position of its platform, and its place on that.
    spots: Vec<(usize, Vector)>,
    /// From each spot to each, by row.
    seconds: Vec<f32>,
}

impl Chart {
    pub(in crate::rules) fn of(arena: &Arena, fighter: Fighter) -> Self {
        let (start, agility) = (
            Terrain::of(arena, 0),
            Agility::new(fighter, &Stats::default(), None),
        );
        let all = start.spots(fighter.radius);
        let spots = Vec::from_iter(
            all.iter()
                .step_by(all.len().div_ceil(MAX_SPOTS).max(1))
                .map(|&(slab, spot)| (slab, start.slabs[slab].own_from_world(spot))),
        );
        let count = spots.len();
        let mut chart = Self {
            spots,
            seconds: Vec::from_iter((0..count * count).map(|cell| {
                if cell % (count + 1) == 0 {
                    0.0
                } else {
                    f32::INFINITY
                }
            })),
        };
        let moments = if arena.platforms.iter().any(is_moving) {
            &MOMENTS[..]
        } else {
            &MOMENTS[..1]
        };
        // For each way, a bit for each moment at which it is open.
        let mut open = vec![0_u8; count * count];
        for (bit, moment) in moments.iter().enumerate() {
            let terrains = Vec::from_iter(
                (0..=LONGEST).map(|ticks| Terrain::of(arena, ticks_of(*moment) + ticks)),
            );
            for from in 0..count {
                let body =
                    Body::new(chart.place(from, &terrains[0])).settled(&agility, &terrains[0]);
                for manoeuvre in Manoeuvre::all().filter(|_| body.ground.is_some()) {
                    let end = Pilot::new(manoeuvre).rehearse(
                        body,
                        &agility,
                        |ticks| &terrains[ticks as usize],
                        |_, _| (),
                    );
                    if let Some(to) = chart
                        .under(&end.body, &terrains[end.ticks as usize])
                        .filter(|to| !end.is_deadly && *to != from)
                    {
                        chart.seconds[from * count + to] =
                            chart.seconds(from, to).min(seconds_of(end.ticks));
                        open[from * count + to] |= 1 << bit;
                    }
                }
            }
        }
        for (seconds, open) in chart
            .seconds
            .iter_mut()
            .zip(open)
            .filter(|(_, open)| *open != 0)
        {
            *seconds += WAIT * (1.0 - open.count_ones() as f32 / moments.len() as f32);
        }
        // Floyd and Warshall's shortest paths.
        for (by, from) in (0..count).flat_map(|by| (0..count).map(move |from| (by, from))) {
            let first = chart.seconds(from, by);
            for to in (0..count).filter(|_| first.is_finite()) {
                chart.seconds[from * count + to] =
                    chart.seconds(from, to).min(first + chart.seconds(by, to));
            }
        }
        chart
    }

    pub(super) fn count(&self) -> usize {
        self.spots.len()
    }

    pub(super) fn seconds(&self, from: usize, to: usize) -> f32 {
        self.seconds[from * self.count() + to]
    }

    pub(super) fn place(&self, spot: usize, terrain: &Terrain) -> Vector {
        terrain.slabs[self.spots[spot].0].world_from_own(self.spots[spot].1)
    }

    /// The nearest spot of the platform that a body stands on.
    pub(super) fn under(&self, body: &Body, terrain: &Terrain) -> Option<usize> {
        let away = |spot: &usize| self.place(*spot, terrain).distance_squared(body.at);
        (0..self.count())
            .filter(|spot| Some(self.spots[*spot].0) == body.ground)
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
