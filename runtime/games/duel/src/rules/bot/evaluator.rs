//! The cost of a plan, from where the bot wants to be and what threatens it.

use playbench_sim::Seat;

use super::nav_graph::NavGraph;
use super::plan::{MAX_TICKS, PlanRunner, Prediction};
use super::summary::{Displacement, EffectSummary};
use crate::rules::space::{Vector, seconds_of, ticks_of};
use crate::rules::{Area, Body, Content, Entity, Fight, MovementStats, Terrain, is_moving};
use crate::schema::{Arena, Effect, Whom};

/// Costs are in seconds of travel.
const DEATH_COST: f32 = 1000.0;
const HIT_COST: f32 = 4.0;
const AIRBORNE_COST: f32 = 30.0;
/// It avoids so many of the nearest entities, so many ticks ahead.
const MAX_THREATS: usize = 12;
const LOOKAHEAD_TICKS: u32 = 70;
/// It keeps this much clear of them.
const MARGIN: f32 = 0.25;

/// A projectile or an area that can harm the bot.
struct Threat<'a> {
    entity: &'a Entity,
    /// In so many ticks it starts to work, and in so many it stops.
    from: u32,
    until: u32,
    form: ThreatShape,
}

enum ThreatShape {
    /// With whether it harms only those on the ground.
    Area(Area, bool),
    /// With its radius.
    Projectile(f32),
}

impl Threat<'_> {
    fn hits(&self, ticks: u32, at: Vector, radius: f32, is_grounded: bool) -> bool {
        (self.from..=self.until).contains(&ticks)
            && match self.form {
                ThreatShape::Area(area, needs_ground) => {
                    (is_grounded || !needs_ground) && area.touches(at, radius + MARGIN)
                }
                ThreatShape::Projectile(own) => {
                    let entity = self.entity;
                    let seconds = seconds_of(ticks - self.from);
                    let place = entity.at
                        + (entity.direction * entity.speed
                            - Vector::Y * entity.gravity * seconds / 2.0)
                            * seconds;
                    place.distance(at) < own + radius + MARGIN
                }
            }
    }
}

/// Rates the plans of one decision.
pub(super) struct Evaluator<'a> {
    pub(super) now: Terrain,
    /// The arena on each of the next ticks, if it moves.
    future_terrains: Vec<Terrain>,
    nav_graph: &'a NavGraph,
    body: Body,
    movement: MovementStats,
    threats: Vec<Threat<'a>>,
    goal: Vector,
    /// How far from the goal it wants to be.
    distance: f32,
    /// For each spot that has been asked about, the cost of the best way on from there.
    onward_costs: Vec<Option<f32>>,
    /// How bad each spot is to stay at.
    spot_costs: Vec<f32>,
}

fn future_terrains(arena: &Arena, now: &Terrain, clock: u32) -> Vec<Terrain> {
    let at = |ticks| {
        let mut terrain = now.clone();
        let moving = terrain
            .colliders
            .iter_mut()
            .zip(&arena.platforms)
            .filter(|(_, platform)| is_moving(platform));
        for (collider, platform) in moving {
            *collider = crate::rules::Collider::of(platform, clock + ticks);
        }
        terrain
    };
    if arena.platforms.iter().any(is_moving) {
        (1..=MAX_TICKS).map(at).collect()
    } else {
        Vec::new()
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(
        fight: &'a Fight,
        content: &'a Content,
        seat: Seat,
        mut goal: Vector,
        mut distance: f32,
    ) -> Self {
        let now = fight.terrain(content);
        let fighter = &fight.fighters[seat];
        let nav_graph = content.nav_graph(&fight.arena);
        let mut entities = Vec::from_iter(&fight.entities);
        let mut threats = Vec::new();
        entities.sort_by(|a, b| {
            a.at.distance(fighter.body.at)
                .total_cmp(&b.at.distance(fighter.body.at))
        });
        for entity in entities.into_iter().take(4 * MAX_THREATS) {
            let Some(effect) = content.effect(&entity.cause.part) else {
                continue;
            };
            let summary = EffectSummary::of_contact(effect, content);
            let form = match effect {
                Effect::Projectile { radius, .. } if entity.cause.means(Whom::Foe, seat) => {
                    ThreatShape::Projectile(*radius)
                }
                Effect::Area { shape, touches, .. }
                    if entity.cause.means(*touches, seat) && !entity.is_spent_on(seat) =>
                {
                    ThreatShape::Area(entity.area(*shape, &now), summary.needs_ground)
                }
                _ => continue,
            };
            let (warning, life) = Entity::durations(effect);
            if summary.reach == 0.0
                && summary.heal > 0
                && fighter.max_hp - fighter.hp >= summary.heal
            {
                goal = entity.at;
                distance = 0.0;
            } else if threats.len() < MAX_THREATS && summary.reach > 0.0 {
                threats.push(Threat {
                    entity,
                    from: warning.saturating_sub(entity.age),
                    until: (warning + life).saturating_sub(entity.age),
                    form,
                });
            }
        }
        let mut evaluator = Self {
            future_terrains: future_terrains(fight.arena(content), &now, fight.clock),
            now,
            nav_graph,
            body: fighter.body,
            movement: fight.movement(content, seat),
            threats,
            goal,
            distance,
            onward_costs: vec![None; nav_graph.count()],
            spot_costs: Vec::new(),
        };
        evaluator.spot_costs = (0..nav_graph.count())
            .map(|spot| evaluator.position_cost(nav_graph.place(spot, &evaluator.now)))
            .collect();
        evaluator
    }

    /// How far a place is from being as far from the goal as wanted, with nothing in between.
    fn position_cost(&self, at: Vector) -> f32 {
        let offset = self.goal - at;
        let miss = (offset.length() - self.distance).abs();
        let is_blocked = offset.length() < self.distance + 3.0
            && offset.try_normalize().is_some_and(|way| {
                self.now.clear_length(at, way, offset.length(), None) < offset.length()
            });
        // Too near is less bad than too far, or it would cross the arena to back off.
        miss * if offset.length() < self.distance {
            0.3
        } else {
            1.5
        } + if is_blocked { 3.0 } else { 0.0 }
    }

    /// Whether it is about where it wants to be.
    pub(super) fn is_in_position(&self) -> bool {
        self.position_cost(self.body.at) < 1.0
    }

    fn terrain(&self, ticks: u32) -> &Terrain {
        self.future_terrains
            .get(ticks as usize - 1)
            .unwrap_or(&self.now)
    }

    /// Also returns how many threats would hit.
    fn simulate(
        &self,
        runner: PlanRunner,
        displacement: Option<(Displacement, Vector)>,
    ) -> (Prediction, u32) {
        let mut body = self.body;
        let radius = self.movement.radius();
        let mut hit_mask = 0_u16;
        if let Some((displacement, way)) = displacement {
            if displacement.teleport != 0.0 {
                body.at = self
                    .now
                    .free_near(body.at + way * displacement.teleport, radius, None);
            }
            body.push(way * displacement.speed, ticks_of(displacement.seconds));
        }
        let mut on_tick = |ticks: u32, at, is_grounded| {
            if !ticks.is_multiple_of(2) {
                return;
            }
            for (index, threat) in self.threats.iter().enumerate() {
                hit_mask |= u16::from(threat.hits(ticks, at, radius, is_grounded)) << index;
            }
        };
        let end = runner.simulate(
            body,
            &self.movement,
            |ticks| self.terrain(ticks),
            |ticks, body| on_tick(ticks, body.at, body.ground.is_some()),
        );
        // As if it then stayed there. What is far off in time can still be dodged later.
        for ticks in end.ticks..LOOKAHEAD_TICKS.min(end.ticks + 20) {
            on_tick(ticks, end.body.at, true);
        }
        (end, hit_mask.count_ones())
    }

    pub(super) fn is_safe(
        &self,
        runner: PlanRunner,
        displacement: Option<(Displacement, Vector)>,
    ) -> bool {
        !self.simulate(runner, displacement).0.is_deadly
    }

    pub(super) fn cost(
        &mut self,
        runner: PlanRunner,
        displacement: Option<(Displacement, Vector)>,
    ) -> f32 {
        let (end, hits) = self.simulate(runner, displacement);
        if end.is_deadly {
            return DEATH_COST - seconds_of(end.ticks);
        }
        let here = self.position_cost(end.body.at)
            + if end.body.ground.is_none() {
                AIRBORNE_COST
            } else {
                0.0
            };
        let onward = self
            .nav_graph
            .under(&end.body, self.terrain(end.ticks))
            .map_or(here, |spot| {
                let best = || {
                    self.spot_costs
                        .iter()
                        .enumerate()
                        .map(|(to, position_cost)| self.nav_graph.seconds(spot, to) + position_cost)
                        .fold(f32::INFINITY, f32::min)
                };
                *self.onward_costs[spot].get_or_insert_with(best)
            });
        // Time counts for less than in the graph, so that standing still is never the quickest way.
        0.4 * seconds_of(end.ticks) + onward.min(here) + HIT_COST * hits as f32
    }
}
