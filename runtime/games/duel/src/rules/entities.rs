//! What stays in the arena for a while: projectiles, areas, walls and repeats.

use playbench_sim::MAX_ENTITIES;
use serde::Serialize;

use super::cause::{Cause, EffectPlace};
use super::interpreter::{Interpreter, TriggerEvent};
use super::parts::Branch;
use super::space::{TICK, Vector, as_pair, direction_of, ticks_of};
use super::stats::Stats;
use super::terrain::{Collider, Terrain};
use super::{Content, Event, Seat};
use crate::schema::{Effect, MAX_LENGTH, MAX_SPEED, Shape, Stat, Way, Whom};

const WALL_THICKNESS: f32 = 0.5;
/// Of more walls than this, only the oldest stand in the way.
pub(super) const MAX_WALLS: usize = 32;

/// A projectile, area, wall or repeat. Its numbers are read from the effect that its cause names.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entity {
    pub cause: Cause,
    /// In ticks.
    pub age: u32,
    #[serde(serialize_with = "as_pair")]
    pub at: Vector,
    #[serde(serialize_with = "as_pair")]
    pub direction: Vector,
    /// A projectile's speed and gravity, or an area's reach, with its holder's stats when it was made.
    pub speed: f32,
    pub gravity: f32,
    reach: f32,
    /// The bounces of a projectile, or the times of a repeat, so far.
    count: u32,
    /// Its age when it last repeated.
    repeated_at: u32,
    /// By seat, the age from which an area works on a fighter again.
    again: [u32; 2],
}

/// The part of the arena that an area covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub at: Vector,
    pub direction: Vector,
    /// With its reach, and a beam cut short by a wall.
    pub shape: Shape,
}

impl Area {
    pub(super) fn touches(&self, centre: Vector, radius: f32) -> bool {
        let offset = centre - self.at;
        let to_line = |direction: Vector, length: f32| {
            offset.distance(direction * offset.dot(direction).clamp(0.0, length))
        };
        match self.shape {
            Shape::Round { radius: own, .. } if offset.length() > own + radius => false,
            Shape::Round { degrees: 360.0, .. } | Shape::Everywhere => true,
            Shape::Round {
                radius: own,
                degrees,
            } => {
                let edge = direction_of(degrees / 2.0);
                offset.dot(self.direction) >= edge.x * offset.length()
                    || [edge, edge.with_y(-edge.y)]
                        .into_iter()
                        .any(|edge| to_line(edge.rotate(self.direction), own) <= radius)
            }
            Shape::Beam { length, width, .. } => {
                let half = Vector::new(length, width) / 2.0;
                let own = Vector::new(
                    offset.dot(self.direction) - half.x,
                    offset.dot(self.direction.perp()),
                );
                (own.abs() - half).max(Vector::ZERO).length() <= radius
            }
        }
    }
}

impl Entity {
    /// The ticks for which it only warns, and those for which it then works.
    pub fn durations(effect: &Effect) -> (u32, u32) {
        match *effect {
            Effect::Projectile {
                warning, seconds, ..
            }
            | Effect::Area {
                warning, seconds, ..
            } => (ticks_of(warning), ticks_of(seconds)),
            Effect::Wall { seconds, .. } => (0, ticks_of(seconds)),
            _ => (0, u32::MAX),
        }
    }

    pub fn wall(&self, content: &Content) -> Option<Collider> {
        let Effect::Wall { length, .. } = content.effect(&self.cause.part)? else {
            return None;
        };
        Some(Collider::fixed(
            self.at,
            self.direction,
            Vector::new(WALL_THICKNESS, *length),
            self.cause.holder,
        ))
    }

    pub fn area(&self, shape: Shape, terrain: &Terrain) -> Area {
        let shape = match shape {
            Shape::Round { degrees, .. } => Shape::Round {
                radius: self.reach,
                degrees,
            },
            Shape::Beam {
                width,
                through_walls,
                ..
            } => {
                let length = if through_walls {
                    self.reach
                } else {
                    terrain.clear_length(self.at, self.direction, self.reach, self.cause.holder)
                };
                Shape::Beam {
                    length,
                    width,
                    through_walls,
                }
            }
            Shape::Everywhere => shape,
        };
        Area {
            at: self.at,
            direction: self.direction,
            shape,
        }
    }

    /// Whether an area will never work on this seat again.
    pub(super) fn is_spent_on(&self, seat: Seat) -> bool {
        self.again[seat] == u32::MAX
    }
}

impl Interpreter<'_> {
    pub(super) fn spawn(&mut self, effect: &Effect, cause: Cause, at: Vector) {
        let stats = cause.holder.map_or_else(Stats::default, |holder| {
            self.fight.stats(self.content, holder)
        });
        let way = if let Effect::Projectile { way, .. } = effect {
            *way
        } else {
            Way::Ahead
        };
        let direction = self.fight.direction_of(&cause, way, at, None);
        let mut entity = Entity {
            cause,
            age: 0,
            at,
            direction,
            speed: 0.0,
            gravity: 0.0,
            reach: 0.0,
            count: 0,
            repeated_at: 0,
            again: [0; 2],
        };
        match *effect {
            Effect::Projectile { speed, gravity, .. } => {
                entity.speed = stats.of(Stat::ShotSpeed, speed).min(MAX_SPEED);
                entity.gravity = stats.of(Stat::ShotGravity, gravity);
            }
            Effect::Area {
                shape: Shape::Round { radius: reach, .. } | Shape::Beam { length: reach, .. },
                ..
            } => entity.reach = stats.of(Stat::Reach, reach).min(2.0 * MAX_LENGTH),
            _ => {}
        }
        // What a repeat does at once is done in its turn, like any other effect of its list.
        let lasts =
            !matches!(effect, Effect::Repeat { .. }) || self.tick_repeat(&mut entity, effect);
        if lasts && self.fight.entities.len() < MAX_ENTITIES {
            if Entity::durations(effect).0 > 0 {
                self.events.push(Event::Warned);
            }
            self.fight.entities.push(entity);
        }
    }

    /// Entities that are spawned meanwhile have their first tick too, so an attack works on the tick of its use.
    pub(super) fn tick_entities(&mut self) {
        let mut index = 0;
        let mut lasting = Vec::with_capacity(self.fight.entities.len());
        while let Some(mut entity) = self.fight.entities.get(index).cloned() {
            index += 1;
            let Some(effect) = self.content.effect(&entity.cause.part) else {
                continue;
            };
            let (warning, life) = Entity::durations(effect);
            if let (Effect::Area { follows: true, .. }, EffectPlace::Fighter(seat)) =
                (effect, entity.cause.place)
            {
                entity.at = self.fight.at(seat);
            }
            let lasts = match effect {
                _ if entity.age < warning => true,
                _ if entity.age - warning >= life => false,
                Effect::Projectile { .. } => self.tick_projectile(&mut entity, effect),
                Effect::Area { .. } => self.tick_area(&mut entity, effect),
                Effect::Repeat { .. } => self.tick_repeat(&mut entity, effect),
                _ => true,
            };
            entity.age += 1;
            if lasts {
                lasting.push(entity);
            }
        }
        self.fight.entities = lasting;
    }

    fn tick_repeat(&mut self, entity: &mut Entity, effect: &Effect) -> bool {
        let Effect::Repeat {
            times,
            delay,
            every,
            turn,
            effects,
        } = effect
        else {
            return false;
        };
        while entity.count < *times
            && entity.age - entity.repeated_at
                >= ticks_of(*if entity.count == 0 { delay } else { every })
        {
            let turn = (entity.cause.turn
                + turn * (entity.count as f32 - (times - 1) as f32 / 2.0))
                % 360.0;
            entity.count += 1;
            entity.repeated_at = entity.age;
            self.effects(
                effects,
                Branch::Main,
                Cause {
                    turn,
                    ..entity.cause.clone()
                },
            );
            if self.effects_left == 0 {
                return false;
            }
        }
        entity.count < *times
    }

    fn tick_area(&mut self, entity: &mut Entity, effect: &Effect) -> bool {
        let Effect::Area {
            shape,
            touches,
            every,
            effects,
            ..
        } = effect
        else {
            return false;
        };
        let area = entity.area(*shape, &self.terrain);
        let radius = self.content.settings.fighter.radius;
        let targets = Seat::BOTH.map(|seat| {
            entity.age >= entity.again[seat]
                && entity.cause.means(*touches, seat)
                && area.touches(self.fight.at(seat), radius)
        });
        if targets != [false; 2] {
            let cause = Cause {
                targets,
                ..entity.cause.clone().at(entity.at, Some(entity.direction))
            };
            for seat in cause.targets() {
                entity.again[seat] = every.map_or(u32::MAX, |every| entity.age + ticks_of(every));
            }
            self.effects(effects, Branch::Main, cause);
        }
        true
    }

    fn tick_projectile(&mut self, entity: &mut Entity, effect: &Effect) -> bool {
        let Effect::Projectile {
            radius,
            bounces,
            effects,
            impact,
            ..
        } = effect
        else {
            return false;
        };
        let holder = entity.cause.holder;
        let reach = radius + self.content.settings.fighter.radius;
        let mut velocity = (entity.direction * entity.speed - Vector::Y * entity.gravity * TICK)
            .clamp_length_max(MAX_SPEED);
        let steps = (velocity.length() * TICK / (radius / 2.0)).ceil().max(1.0);
        for _ in 0..steps as u32 {
            entity.at += velocity * TICK / steps;
            let met = Seat::BOTH.map(|seat| {
                entity.cause.means(Whom::Foe, seat)
                    && self.fight.at(seat).distance(entity.at) <= reach
            });
            // Only its core meets walls, and it leaves what it starts in, so that it can be sent along the floor.
            let wall = self
                .terrain
                .solids(holder)
                .filter_map(|collider| collider.contact(entity.at, radius / 2.0, 0.0))
                .find(|contact| {
                    contact.normal.dot(velocity) < -0.001 || contact.gap < -radius / 2.0
                });
            match (met, wall) {
                ([false, false], None) => continue,
                ([false, false], Some(wall)) if entity.count < u32::from(*bounces) => {
                    entity.at -= wall.normal * wall.gap;
                    velocity = velocity.reflect(wall.normal);
                    entity.count += 1;
                    continue;
                }
                _ => {}
            }
            let there = entity
                .cause
                .clone()
                .at(entity.at, Some(velocity.normalize_or(entity.direction)));
            self.events.push(Event::Impact(entity.at));
            if met.contains(&true) {
                self.effects(
                    effects,
                    Branch::Main,
                    Cause {
                        targets: met,
                        ..there.clone()
                    },
                );
            }
            self.effects(impact, Branch::Other, there);
            if let Some(holder) = holder {
                self.dispatch(holder, TriggerEvent::Impact(entity.at), entity.cause.depth);
            }
            return false;
        }
        entity.direction = velocity.normalize_or(entity.direction);
        entity.speed = velocity.length();
        entity.at.x.abs() < self.terrain.half_width + radius && entity.at.y > -radius
    }
}
