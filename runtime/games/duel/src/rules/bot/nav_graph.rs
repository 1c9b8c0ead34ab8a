//! How long it takes from any place of an arena to any other, found by simulating each plan from each spot.

use super::plan::{MAX_TICKS, MovePlan, PlanRunner};
use crate::rules::space::{Vector, seconds_of, ticks_of};
use crate::rules::{Body, MovementStats, Stats, Terrain, is_moving};
use crate::schema::{Arena, Fighter};

/// A larger arena is sampled more coarsely.
const MAX_SPOTS: usize = 200;
/// An arena that moves is tried from these seconds of a round.
const START_SECONDS: [f32; 8] = [0.0, 0.9, 1.7, 2.6, 3.4, 4.3, 5.1, 6.5];
/// The seconds that are added for the wait on an edge that is hardly ever passable.
const MAX_WAIT_SECONDS: f32 = 2.0;

/// The places to stand in an arena, and the travel time between each two.
#[derive(Clone, Debug)]
pub(in crate::rules) struct NavGraph {
    /// The index of each spot's platform, and its place in that platform's coordinates.
    spots: Vec<(usize, Vector)>,
    /// From each spot to each, by row.
    seconds: Vec<f32>,
}

impl NavGraph {
    pub(in crate::rules) fn of(arena: &Arena, fighter: Fighter) -> Self {
        let start = Terrain::of(arena, 0);
        let movement = MovementStats::new(fighter, &Stats::default(), None);
        let all = start.spots(fighter.radius);
        let spots = Vec::from_iter(
            all.iter()
                .step_by(all.len().div_ceil(MAX_SPOTS).max(1))
                .map(|&(collider, spot)| {
                    (collider, start.colliders[collider].own_from_world(spot))
                }),
        );
        let count = spots.len();
        let mut nav_graph = Self {
            spots,
            seconds: Vec::from_iter((0..count * count).map(|cell| {
                if cell % (count + 1) == 0 {
                    0.0
                } else {
                    f32::INFINITY
                }
            })),
        };
        let starts = if arena.platforms.iter().any(is_moving) {
            &START_SECONDS[..]
        } else {
            &START_SECONDS[..1]
        };
        // For each edge, a bit for each start time at which it is passable.
        let mut open = vec![0_u8; count * count];
        for (bit, start_seconds) in starts.iter().enumerate() {
            let terrains = Vec::from_iter(
                (0..=MAX_TICKS).map(|ticks| Terrain::of(arena, ticks_of(*start_seconds) + ticks)),
            );
            for from in 0..count {
                let body =
                    Body::new(nav_graph.place(from, &terrains[0])).settled(&movement, &terrains[0]);
                if body.ground.is_none() {
                    continue;
                }
                for plan in MovePlan::all() {
                    let end = PlanRunner::new(plan).simulate(
                        body,
                        &movement,
                        |ticks| &terrains[ticks as usize],
                        |_, _| (),
                    );
                    if let Some(to) = nav_graph
                        .under(&end.body, &terrains[end.ticks as usize])
                        .filter(|to| !end.is_deadly && *to != from)
                    {
                        nav_graph.seconds[from * count + to] =
                            nav_graph.seconds(from, to).min(seconds_of(end.ticks));
                        open[from * count + to] |= 1 << bit;
                    }
                }
            }
        }
        for (seconds, open) in nav_graph
            .seconds
            .iter_mut()
            .zip(open)
            .filter(|(_, open)| *open != 0)
        {
            *seconds += MAX_WAIT_SECONDS * (1.0 - open.count_ones() as f32 / starts.len() as f32);
        }
        // Floyd and Warshall's shortest paths.
        for (by, from) in (0..count).flat_map(|by| (0..count).map(move |from| (by, from))) {
            let first = nav_graph.seconds(from, by);
            if !first.is_finite() {
                continue;
            }
            for to in 0..count {
                nav_graph.seconds[from * count + to] = nav_graph
                    .seconds(from, to)
                    .min(first + nav_graph.seconds(by, to));
            }
        }
        nav_graph
    }

    pub(super) fn count(&self) -> usize {
        self.spots.len()
    }

    pub(super) fn seconds(&self, from: usize, to: usize) -> f32 {
        self.seconds[from * self.count() + to]
    }

    pub(super) fn place(&self, spot: usize, terrain: &Terrain) -> Vector {
        terrain.colliders[self.spots[spot].0].world_from_own(self.spots[spot].1)
    }

    /// The nearest spot of the platform that a body stands on.
    pub(super) fn under(&self, body: &Body, terrain: &Terrain) -> Option<usize> {
        let away = |spot: &usize| self.place(*spot, terrain).distance_squared(body.at);
        (0..self.count())
            .filter(|spot| Some(self.spots[*spot].0) == body.ground)
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    }
}
