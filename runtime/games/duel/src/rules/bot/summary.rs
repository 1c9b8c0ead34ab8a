//! What a list of effects is good for. This is all that the bot knows of any card.

use playbench_sim::Seat;

use crate::rules::space::Vector;
use crate::rules::{Branch, Content, Fight, Parts, Slot, Stats, Terrain};
use crate::schema::{Condition, Effect, Modifier, Shape, Stat, Target, Way, Whom};

/// The reach of what works anywhere.
const ANYWHERE: f32 = 1000.0;
/// Past this a projectile seldom hits.
const MAX_SHOT_RANGE: f32 = 11.0;
/// What only strengthens is used when the foe is this near.
const NEAR: f32 = 7.0;
/// A projectile or an area that waits longer than this is a trap, not an aimed attack.
const AIMED_SECONDS: f32 = 0.6;

/// How effects move their own holder.
#[derive(Clone, Copy, Debug)]
pub(in crate::rules) struct Displacement {
    pub(super) way: Way,
    pub(super) speed: f32,
    pub(super) seconds: f32,
    /// The metres of a teleport.
    pub(super) teleport: f32,
}

/// The reach, healing, cost and movement of a list of effects.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::rules) struct EffectSummary {
    /// How far off it does something to the foe. At 0 it does nothing to it.
    pub(in crate::rules) reach: f32,
    /// Whether it does so only to a foe on the ground.
    pub(super) needs_ground: bool,
    needs_sight: bool,
    /// The speed and the gravity of its projectile.
    shot: Option<(f32, f32)>,
    pub(super) heal: u32,
    cost: u32,
    boosts: bool,
    refreshes: bool,
    pub(super) displacement: Option<Displacement>,
}

/// The context that the enclosing effects give an effect.
#[derive(Clone, Copy)]
struct Context<'a> {
    content: &'a Content,
    stats: &'a Stats,
    last: Option<Parts<'a>>,
    is_grounded: bool,
    /// Whether the effects are the foe's, and summarised for their target.
    is_foes: bool,
    is_on_foe: bool,
    needs_ground: bool,
    /// How far from the holder the effects have got.
    range: f32,
    /// Whether it is inside a `Perform`, where another is not followed.
    is_performed: bool,
}

impl EffectSummary {
    pub(in crate::rules) fn of_slot(
        fight: &Fight,
        content: &Content,
        seat: Seat,
        slot: Slot,
    ) -> Option<Self> {
        let last = fight.fighters[seat]
            .last_used
            .and_then(|slot| fight.action(content, seat, slot))
            .map(|(.., effects)| Parts::of_list(effects));
        let context = Context {
            content,
            stats: &fight.stats(content, seat),
            last,
            is_grounded: fight.fighters[seat].body.ground.is_some(),
            is_foes: false,
            is_on_foe: false,
            needs_ground: false,
            range: 0.0,
            is_performed: false,
        };
        let mut summary = Self::default();
        summary.add_effects(fight.action(content, seat, slot)?.2, context);
        Some(summary)
    }

    /// What a projectile or an area does to one that it touches.
    pub(super) fn of_contact(effect: &Effect, content: &Content) -> Self {
        let context = Context {
            content,
            stats: &Stats::default(),
            last: None,
            is_grounded: true,
            is_foes: true,
            is_on_foe: true,
            needs_ground: false,
            range: ANYWHERE,
            is_performed: false,
        };
        let mut summary = Self::default();
        let parts = Parts::from(effect);
        summary.add_effects(parts.main, context);
        summary.add_effects(parts.other, context);
        summary
    }

    fn add_attack(&mut self, context: Context<'_>) {
        self.needs_ground = context.needs_ground && (self.reach == 0.0 || self.needs_ground);
        self.reach = self
            .reach
            .max(context.range + context.content.settings.fighter.radius);
    }

    fn add_effects(&mut self, effects: &[Effect], mut context: Context<'_>) {
        for effect in effects {
            let parts = Parts::from(effect);
            let stats = context.stats;
            let mut inner = context;
            match *effect {
                Effect::Heal(amount) if context.is_on_foe == context.is_foes => {
                    self.heal = self.heal.saturating_add(amount);
                }
                Effect::Damage(_)
                | Effect::Drain(_)
                | Effect::Cooldown { .. }
                | Effect::Push { .. }
                | Effect::Teleport
                | Effect::Status { .. }
                    if context.is_on_foe =>
                {
                    self.add_attack(context);
                }
                Effect::Damage(amount) | Effect::Drain(amount) => {
                    self.cost = self.cost.saturating_add(amount);
                }
                Effect::Equalize => self.heal = self.heal.max(1),
                Effect::Cooldown { seconds, .. } => self.refreshes |= seconds < 0.0,
                Effect::Push {
                    way,
                    speed,
                    seconds,
                } if context.range == 0.0 => {
                    let speed = stats.of(Stat::DashSpeed, speed.abs()) * speed.signum();
                    self.displacement = Some(Displacement {
                        way,
                        speed,
                        seconds,
                        teleport: 0.0,
                    });
                    context.range += if way == Way::Up {
                        0.0
                    } else {
                        (speed * seconds.max(0.15)).max(0.0)
                    };
                }
                Effect::Push { .. } => {}
                Effect::Teleport => {
                    self.displacement = Some(Displacement {
                        way: Way::Ahead,
                        speed: 0.0,
                        seconds: 0.0,
                        teleport: context.range.min(MAX_SHOT_RANGE),
                    });
                }
                Effect::Status { ref modifiers, .. } => {
                    self.boosts |= modifiers.iter().any(|modifier| *modifier != Modifier::Stun)
                        || !parts.rules.is_empty();
                }
                Effect::Wall { .. } => self.boosts = true,
                Effect::Perform(action) if !context.is_performed => {
                    let performed = Slot::of_action(action)
                        .map(|slot| context.content.basic(slot).into())
                        .or(context.last);
                    self.add_effects(
                        performed.unwrap_or_default().main,
                        Context {
                            is_performed: true,
                            is_on_foe: false,
                            ..context
                        },
                    );
                }
                Effect::Projectile {
                    speed,
                    gravity,
                    seconds,
                    warning,
                    ..
                } => {
                    let shot = (
                        stats.of(Stat::ShotSpeed, speed),
                        stats.of(Stat::ShotGravity, gravity),
                    );
                    let max_range = if shot.1 > 0.0 {
                        shot.0 * shot.0 / shot.1
                    } else {
                        ANYWHERE
                    };
                    self.shot = self.shot.or(Some(shot).filter(|_| warning < AIMED_SECONDS));
                    self.needs_sight = true;
                    inner.range += (shot.0 * seconds).min(max_range).clamp(0.1, MAX_SHOT_RANGE);
                    self.add_effects(parts.other, inner);
                    inner.is_on_foe = true;
                }
                Effect::Area { shape, touches, .. } => {
                    inner.is_on_foe = touches != Whom::Me;
                    inner.range += match shape {
                        Shape::Round { radius: length, .. } | Shape::Beam { length, .. } => {
                            stats.of(Stat::Reach, length)
                        }
                        Shape::Everywhere => ANYWHERE,
                    };
                    self.needs_sight |= matches!(
                        shape,
                        Shape::Beam {
                            through_walls: false,
                            ..
                        }
                    );
                }
                Effect::If {
                    when: Condition::Grounded,
                    ..
                } if !context.is_on_foe && !context.is_grounded => {
                    self.add_effects(parts.other, inner);
                    continue;
                }
                Effect::If { when, .. } => {
                    self.add_effects(parts.other, inner);
                    inner.needs_ground |= when == Condition::Grounded && context.is_on_foe;
                }
                Effect::On { target, .. } => match target {
                    Target::Me => {
                        inner.is_on_foe = false;
                        inner.range = if context.is_on_foe {
                            context.range
                        } else {
                            0.0
                        };
                    }
                    Target::Foe | Target::Both => {
                        inner.is_on_foe = true;
                        inner.range = if context.range > 0.0 {
                            context.range
                        } else {
                            ANYWHERE
                        };
                    }
                    Target::Ahead(metres) => inner.range += metres.max(0.0),
                    Target::FreeSpots(_) | Target::Edge | Target::Sky => inner.range = ANYWHERE,
                },
                Effect::Heal(_) | Effect::Perform(_) | Effect::OneOf(_) | Effect::Repeat { .. } => {
                }
            }
            for branch in parts
                .branches()
                .filter(|branch| matches!(branch, Branch::Main | Branch::Rule(_)))
            {
                self.add_effects(parts.list(branch), inner);
            }
        }
    }

    /// Whether now is a time to use it, with the foe last seen at `foe`.
    pub(super) fn is_useful(
        &self,
        fight: &Fight,
        seat: Seat,
        foe: Vector,
        terrain: &Terrain,
    ) -> bool {
        let own = &fight.fighters[seat];
        let offset = foe - fight.at(seat);
        let distance = offset.length();
        let is_in_sight = || {
            terrain.clear_length(
                own.body.at,
                offset.normalize_or(Vector::X),
                distance,
                Some(seat),
            ) >= distance
        };
        let is_exposed = !self.needs_ground || fight.fighters[seat.other()].body.ground.is_some();
        if self.cost >= own.hp {
            false
        } else if self.heal > 0 && self.reach == 0.0 {
            own.max_hp - own.hp >= self.heal.min(own.max_hp / 3)
        } else if self.reach > 0.0 {
            // What works anywhere is still best followed up from near.
            distance <= self.reach.min(MAX_SHOT_RANGE + 1.0)
                && is_exposed
                && (!self.needs_sight || is_in_sight())
        } else if self.refreshes {
            own.cooldowns
                .iter()
                .filter(|cooldown| cooldown.left > 60)
                .count()
                >= 2
        } else {
            self.boosts && distance < NEAR
        }
    }

    /// Where to aim from `from`, allowing for the foe's run and a projectile's fall.
    pub(in crate::rules) fn aim(&self, from: Vector, foe: Vector, foe_velocity: Vector) -> Vector {
        let (speed, gravity) = self.shot.unwrap_or((ANYWHERE, 0.0));
        let seconds = (from.distance(foe) / speed.max(1.0)).min(1.0);
        (foe - from
            + Vector::new(
                foe_velocity.x * seconds / 2.0,
                gravity * seconds * seconds / 2.0,
            ))
        .normalize_or(Vector::X)
    }
}
