//! What stays in the arena for a while: projectiles, areas, walls and repeats.

use playbench_sim::MAX_ENTITIES;
use serde::Serialize;

use super::cause::{Cause, Place};
use super::parts::Branch;
use super::run::{Moment, Run};
use super::space::{TICK, Vector, as_pair, direction_of, ticks_of};
use super::stats::Stats;
use super::terrain::{Slab, Terrain};
use super::{Content, Event, Seat};
use crate::schema::{Effect, FASTEST, FURTHEST, Shape, Stat, Way, Whom};

const WALL_THICKNESS: f32 = 0.5;
/// Of more walls than this, only the oldest stand in the way.
pub(super) const MAX_WALLS: usize = 32;

/// Its numbers are those of the effect that its cause names, as that is now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Thing {
    pub cause: Cause,
    /// In ticks.
    pub age: u32,
    #[serde(serialize_with = "as_pair")]
    pub at: Vector,
    #[serde(serialize_with = "as_pair")]
    pub direction: Vector,
    /// A projectile's speed and the pull on it, or an area's reach, with its holder's stats when it was made.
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

impl Thing {
    /// The ticks for which it only warns, and those for which it then works.
    pub fn times(effect: &Effect) -> (u32, u32) {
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

    pub fn wall(&self, content: &Content) -> Option<Slab> {
        let Effect::Wall { length, .. } = content.effect(&self.cause.part)? else {
            return None;
        };
        Some(Slab::fixed(
            self.at,
            self.direction,
            Vector::new(WALL_THICKNESS, *length),
            self.cause.holder,
        ))
    }

    pub fn cover(&self, shape: Shape, terrain: &Terrain) -> Area {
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

impl Run<'_> {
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
        let mut thing = Thing {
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
                (thing.speed, thing.gravity) = (
                    stats.of(Stat::ShotSpeed, speed).min(FASTEST),
                    stats.of(Stat::ShotGravity, gravity),
                );
            }
            Effect::Area {
                shape: Shape::Round { radius: reach, .. } | Shape::Beam { length: reach, .. },
                ..
            } => thing.reach = stats.of(Stat::Reach, reach).min(2.0 * FURTHEST),
            _ => {}
        }
        // What a repeat does at once is done in its turn, like any other effect of its list.
        let lasts = !matches!(effect, Effect::Repeat { .. }) || self.repeat(&mut thing, effect);
        if lasts && self.fight.things.len() < MAX_ENTITIES {
            self.events
                .extend((Thing::times(effect).0 > 0).then_some(Event::Warned));
            self.fight.things.push(thing);
        }
    }

    /// Things that are made meanwhile have their first tick too, so an attack works on the tick of its use.
    pub(super) fn tick_things(&mut self) {
        let (mut index, mut lasting) = (0, Vec::with_capacity(self.fight.things.len()));
        while let Some(mut thing) = self.fight.things.get(index).cloned() {
            index += 1;
            let Some(effect) = self.content.effect(&thing.cause.part) else {
                continue;
            };
            let (warning, life) = Thing::times(effect);
            if let (Effect::Area { follows: true, .. }, Place::Fighter(seat)) =
                (effect, thing.cause.place)
            {
                thing.at = self.fight.at(seat);
            }
            let lasts = match effect {
                _ if thing.age < warning => true,
                _ if thing.age - warning >= life => false,
                Effect::Projectile { .. } => self.fly(&mut thing, effect),
                Effect::Area { .. } => self.work(&mut thing, effect),
                Effect::Repeat { .. } => self.repeat(&mut thing, effect),
                _ => true,
            };
            thing.age += 1;
            lasting.extend(lasts.then_some(thing));
        }
        self.fight.things = lasting;
    }

    fn repeat(&mut self, thing: &mut Thing, effect: &Effect) -> bool {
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
        while thing.count < *times
            && thing.age - thing.repeated_at
                >= ticks_of(*if thing.count == 0 { delay } else { every })
        {
            let turn =
                (thing.cause.turn + turn * (thing.count as f32 - (times - 1) as f32 / 2.0)) % 360.0;
            (thing.count, thing.repeated_at) = (thing.count + 1, thing.age);
            self.effects(
                effects,
                Branch::Main,
                Cause {
                    turn,
                    ..thing.cause.clone()
                },
            );
            if self.effects_left == 0 {
                return false;
            }
        }
        thing.count < *times
    }

    fn work(&mut self, thing: &mut Thing, effect: &Effect) -> bool {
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
        let (cover, radius) = (
            thing.cover(*shape, &self.terrain),
            self.content.settings.fighter.radius,
        );
        let targets = Seat::BOTH.map(|seat| {
            thing.age >= thing.again[seat]
                && thing.cause.means(*touches, seat)
                && cover.touches(self.fight.at(seat), radius)
        });
        let cause = || Cause {
            targets,
            ..thing.cause.clone().at(thing.at, Some(thing.direction))
        };
        if let Some(cause) = (targets != [false; 2]).then(cause) {
            cause.targets().for_each(|seat| {
                thing.again[seat] = every.map_or(u32::MAX, |every| thing.age + ticks_of(every));
            });
            self.effects(effects, Branch::Main, cause);
        }
        true
    }

    fn fly(&mut self, thing: &mut Thing, effect: &Effect) -> bool {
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
        let (holder, reach) = (
            thing.cause.holder,
            radius + self.content.settings.fighter.radius,
        );
        let mut velocity = (thing.direction * thing.speed - Vector::Y * thing.gravity * TICK)
            .clamp_length_max(FASTEST);
        let steps = (velocity.length() * TICK / (radius / 2.0)).ceil().max(1.0);
        for _ in 0..steps as u32 {
            thing.at += velocity * TICK / steps;
            let met = Seat::BOTH.map(|seat| {
                thing.cause.means(Whom::Foe, seat)
                    && self.fight.at(seat).distance(thing.at) <= reach
            });
            // Only its core meets walls, and it leaves what it starts in, so that it can be sent along the floor.
            let wall = self
                .terrain
                .solids(holder)
                .filter_map(|slab| slab.touch(thing.at, radius / 2.0, 0.0))
                .find(|touch| touch.normal.dot(velocity) < -0.001 || touch.gap < -radius / 2.0);
            match (met, wall) {
                ([false, false], None) => continue,
                ([false, false], Some(wall)) if thing.count < u32::from(*bounces) => {
                    (thing.at, velocity) = (
                        thing.at - wall.normal * wall.gap,
                        velocity.reflect(wall.normal),
                    );
                    thing.count += 1;
                    continue;
                }
                _ => {}
            }
            let there = thing
                .cause
                .clone()
                .at(thing.at, Some(velocity.normalize_or(thing.direction)));
            self.events.push(Event::Impact(thing.at));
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
            holder
                .into_iter()
                .for_each(|holder| self.tell(holder, Moment::Impact(thing.at), thing.cause.depth));
            return false;
        }
        (thing.direction, thing.speed) =
            (velocity.normalize_or(thing.direction), velocity.length());
        thing.at.x.abs() < self.terrain.half_width + radius && thing.at.y > -radius
    }
}
