//! What each effect does.

use super::cause::{Cause, only};
use super::fight::Status;
use super::interpreter::{Interpreter, MAX_CHAIN_DEPTH, TriggerEvent};
use super::parts::{Branch, Source};
use super::space::{Vector, ticks_of};
use super::{Event, Seat, Slot};
use crate::schema::{Action, Condition, Effect, MAX_SPEED, Stat, Target, Way, Whom};

/// A fighter has at most this many statuses. Further ones are dropped.
pub(super) const MAX_STATUSES: usize = 32;
/// No cooldown is lengthened past an hour.
const MAX_COOLDOWN_SECONDS: f32 = 3600.0;
/// The search for a free place counts as this many effects.
const TELEPORT_COST: u32 = 100;
/// Of this many random spots, the one that is furthest from those taken so far is the next.
const SPOT_TRIES: usize = 8;

impl Interpreter<'_> {
    /// Runs one list of the part that `cause` names.
    pub(super) fn effects(&mut self, effects: &[Effect], branch: Branch, mut cause: Cause) {
        for (index, effect) in effects.iter().enumerate() {
            cause.targets = self.effect(
                effect,
                Cause {
                    part: cause.part.inner(branch, index),
                    ..cause.clone()
                },
            );
            if cause.targets == [false; 2] {
                break;
            }
        }
    }

    /// Returns the targets that the rest of its list is for.
    fn effect(&mut self, effect: &Effect, cause: Cause) -> [bool; 2] {
        if cause.depth > MAX_CHAIN_DEPTH || self.effects_left == 0 {
            return [false; 2];
        }
        self.effects_left -= 1;
        let targets = cause.targets;
        let place = self.fight.place_of(&cause, self.terrain.height);
        match effect {
            Effect::Damage(amount) => {
                return Seat::BOTH.map(|seat| targets[seat] && self.hit(seat, *amount, &cause));
            }
            Effect::Drain(amount) => {
                for seat in cause.targets() {
                    let factor = self
                        .fight
                        .stats(self.content, seat)
                        .factor(Stat::DamageTaken);
                    self.set_hp(
                        seat,
                        self.fight.fighters[seat]
                            .hp
                            .saturating_sub((*amount as f32 * factor).round() as u32),
                    );
                }
            }
            Effect::Heal(amount) => {
                for seat in cause.targets() {
                    self.set_hp(seat, self.fight.fighters[seat].hp + amount);
                }
            }
            Effect::Equalize => {
                let average = self
                    .fight
                    .fighters
                    .iter()
                    .map(|fighter| fighter.hp)
                    .sum::<u32>()
                    .div_ceil(2);
                for seat in Seat::BOTH {
                    self.set_hp(seat, average);
                }
            }
            Effect::Cooldown { slots, seconds } => {
                for seat in cause.targets() {
                    let is_own =
                        |slot| cause.holder == Some(seat) && cause.slots.contains(&Some(slot));
                    for slot in Slot::all_of(*slots).filter(|slot| !is_own(*slot)) {
                        let cooldown = &mut self.fight.fighters[seat].cooldowns[slot as usize];
                        let change = ticks_of(seconds.abs());
                        cooldown.left = if *seconds < 0.0 {
                            cooldown.left.saturating_sub(change)
                        } else {
                            (cooldown.left + change).min(ticks_of(MAX_COOLDOWN_SECONDS))
                        };
                        cooldown.whole = cooldown.whole.max(cooldown.left);
                    }
                    self.events.push(Event::Recharged(seat, *seconds));
                }
            }
            Effect::Push {
                way,
                speed,
                seconds,
            } => {
                for seat in cause.targets() {
                    self.push(seat, &cause, *way, *speed, *seconds);
                }
            }
            Effect::Teleport => {
                for seat in cause.targets() {
                    self.effects_left = self.effects_left.saturating_sub(TELEPORT_COST);
                    self.events
                        .push(Event::Teleported(seat, self.fight.at(seat)));
                    let free = self.terrain.free_near(
                        place,
                        self.content.settings.fighter.radius,
                        Some(seat),
                    );
                    self.fight.put(self.content, seat, free);
                }
            }
            Effect::Perform(action) => self.perform(*action, cause),
            Effect::Status { .. } => {
                for seat in cause.targets() {
                    self.give_status(seat, &cause);
                }
            }
            Effect::Projectile { .. }
            | Effect::Area { .. }
            | Effect::Wall { .. }
            | Effect::Repeat { .. } => self.spawn(effect, cause, place),
            Effect::If {
                when,
                then,
                otherwise,
            } => {
                let holds = self.evaluate(*when, &cause);
                for (effects, branch, is_wanted) in [
                    (then, Branch::Main, true),
                    (otherwise, Branch::Other, false),
                ] {
                    let targets = Seat::BOTH.map(|seat| targets[seat] && holds[seat] == is_wanted);
                    if targets != [false; 2] {
                        self.effects(
                            effects,
                            branch,
                            Cause {
                                targets,
                                ..cause.clone()
                            },
                        );
                    }
                }
            }
            Effect::OneOf(effects) => {
                if let Some(index) = self.fight.luck.below(effects.len()) {
                    return self.effect(
                        &effects[index],
                        Cause {
                            part: cause.part.inner(Branch::Main, index),
                            ..cause
                        },
                    );
                }
            }
            Effect::On { target, effects } => {
                for cause in self.causes_on(*target, cause, place) {
                    self.effects(effects, Branch::Main, cause);
                }
            }
        }
        targets
    }

    /// Returns whether it has landed.
    fn hit(&mut self, seat: Seat, amount: u32, cause: &Cause) -> bool {
        let content = self.content;
        let stats = self.fight.stats(self.content, seat);
        if self.fight.fighters[seat].grace > 0 || self.fight.fighters[seat].hp == 0 {
            return false;
        }
        let attacker = cause.holder.filter(|holder| *holder != seat);
        let dealt = attacker.map_or(amount as f32, |attacker| {
            self.fight
                .stats(content, attacker)
                .of(Stat::DamageDealt, amount as f32)
        });
        let damage = stats.of(Stat::DamageTaken, dealt).round() as u32;
        let dodge = stats.of(Stat::Dodge, 0.0);
        if damage == 0 || dodge > 0.0 && self.fight.luck.chance(f64::from(dodge) / 100.0) {
            self.events.push(Event::Missed(seat));
            return false;
        }
        let fighter = &mut self.fight.fighters[seat];
        fighter.hp = fighter.hp.saturating_sub(damage);
        fighter.hit_at = self.fight.clock;
        fighter.grace = ticks_of(content.settings.fighter.grace_seconds);
        self.events.push(Event::Hit(seat, damage));
        if let Some(attacker) = attacker {
            self.hits
                .push_back((attacker, TriggerEvent::HitDealt, cause.depth));
        }
        self.hits
            .push_back((seat, TriggerEvent::HitTaken, cause.depth));
        true
    }

    /// Nothing brings back a fighter that is out.
    fn set_hp(&mut self, seat: Seat, hp: u32) {
        let fighter = &mut self.fight.fighters[seat];
        let change = hp.min(fighter.max_hp) as i32 - fighter.hp as i32;
        if fighter.hp > 0 && change != 0 {
            fighter.hp = hp.min(fighter.max_hp);
            self.events.push(Event::HpChanged(seat, change));
        }
    }

    fn push(&mut self, seat: Seat, cause: &Cause, way: Way, speed: f32, seconds: f32) {
        let direction = self.fight.direction_of(
            cause,
            way,
            self.fight.place_of(cause, self.terrain.height),
            Some(seat),
        );
        let size = if cause.holder == Some(seat) {
            self.fight
                .stats(self.content, seat)
                .of(Stat::DashSpeed, speed.abs())
        } else {
            speed.abs()
        };
        self.fight.fighters[seat].body.push(
            direction * size.min(MAX_SPEED) * speed.signum(),
            ticks_of(seconds),
        );
    }

    fn perform(&mut self, action: Action, cause: Cause) {
        for seat in cause
            .holder
            .map_or_else(|| Vec::from_iter(cause.targets()), |holder| vec![holder])
        {
            let content = self.content;
            let last = self.fight.fighters[seat]
                .last_used
                .filter(|_| action == Action::Last);
            let basic = |slot| {
                (
                    Source::Move(slot).into(),
                    Branch::Main,
                    &content.basic(slot).effects[..],
                )
            };
            let repeated = |slot| {
                self.fight
                    .action(content, seat, slot)
                    .map(|(cause, branch, effects)| (cause.part, branch, effects))
            };
            if let Some((part, branch, effects)) = Slot::of_action(action)
                .map(basic)
                .or(last.and_then(repeated))
            {
                let cause = if cause.holder.is_some() {
                    cause.clone()
                } else {
                    cause.clone().on(seat)
                };
                // Or a card that clears cooldowns, and one that repeats it, would clear each other's for ever.
                let slots = [cause.slots[0], last.or(cause.slots[1])];
                self.effects(
                    effects,
                    branch,
                    Cause {
                        part,
                        holder: Some(seat),
                        targets: only(seat),
                        depth: cause.depth + 1,
                        slots,
                        ..cause
                    },
                );
            }
        }
    }

    fn give_status(&mut self, seat: Seat, cause: &Cause) {
        let statuses = &mut self.fight.fighters[seat].statuses;
        match statuses.iter().position(|status| {
            status.cause.part == cause.part && status.cause.holder == cause.holder
        }) {
            Some(index) => statuses[index].renewed = statuses[index].age,
            None if statuses.len() < MAX_STATUSES => statuses.push(Status {
                cause: cause.clone().on(seat),
                age: 0,
                renewed: 0,
            }),
            None => {}
        }
    }

    /// Whether a condition holds, by seat.
    fn evaluate(&mut self, condition: Condition, cause: &Cause) -> [bool; 2] {
        let fighters = self.fight.fighters.each_ref();
        match condition {
            Condition::Chance(percent) => [self.fight.luck.chance(f64::from(percent) / 100.0); 2],
            Condition::HpBelow(percent) => {
                fighters.map(|fighter| fighter.hp as f32 * 100.0 < fighter.max_hp as f32 * percent)
            }
            Condition::Grounded => fighters.map(|fighter| fighter.body.ground.is_some()),
            Condition::EveryNth(count) => {
                let tallies = &mut self.fight.tallies;
                let index = tallies
                    .iter()
                    .position(|(part, holder, _)| *part == cause.part && *holder == cause.holder)
                    .unwrap_or_else(|| {
                        tallies.push((cause.part.clone(), cause.holder, 0));
                        tallies.len() - 1
                    });
                tallies[index].2 = (tallies[index].2 + 1) % count;
                [tallies[index].2 == 0; 2]
            }
        }
    }

    fn causes_on(&mut self, target: Target, cause: Cause, place: Vector) -> Vec<Cause> {
        let half_width = self.terrain.half_width;
        let height = self.terrain.height;
        let fighters = |whom| {
            Seat::BOTH
                .into_iter()
                .filter(|seat| cause.means(whom, *seat))
                .map(|seat| cause.clone().on(seat))
                .collect()
        };
        let on_edge = |inward: Vector, along: f32| {
            let half = Vector::new(half_width, height / 2.0);
            vec![cause.clone().at(
                Vector::Y * half.y + (inward.perp() * (2.0 * along - 1.0) * 0.95 - inward) * half,
                Some(inward),
            )]
        };
        match target {
            Target::Me => fighters(Whom::Me),
            Target::Foe => fighters(Whom::Foe),
            Target::Both => vec![Cause {
                targets: [true; 2],
                ..cause
            }],
            Target::Ahead(metres) => {
                let direction = self.fight.direction_of(&cause, Way::Ahead, place, None);
                vec![cause.at(
                    self.terrain.confine(place + direction * metres, 0.0),
                    Some(direction),
                )]
            }
            Target::FreeSpots(count) => self
                .free_spots(count)
                .into_iter()
                .map(|spot| cause.clone().at(spot, None))
                .collect(),
            Target::Edge => {
                let inward = [Vector::X, Vector::NEG_X, Vector::Y, Vector::NEG_Y]
                    [self.fight.luck.below(4).unwrap_or(0)];
                on_edge(inward, self.fight.luck.fraction() as f32)
            }
            Target::Sky => on_edge(Vector::NEG_Y, self.fight.luck.fraction() as f32),
        }
    }

    fn free_spots(&mut self, count: u8) -> Vec<Vector> {
        let spots = self
            .spots
            .get_or_insert_with(|| self.terrain.spots(self.content.settings.fighter.radius));
        let mut taken = Vec::<Vector>::new();
        for _ in 0..count {
            let tries =
                (0..SPOT_TRIES).filter_map(|_| Some(spots[self.fight.luck.below(spots.len())?].1));
            let room = |spot: &Vector| {
                taken
                    .iter()
                    .map(|other| other.distance(*spot))
                    .fold(f32::INFINITY, f32::min)
            };
            let best = tries.max_by(|a, b| room(a).total_cmp(&room(b)));
            taken.extend(best);
        }
        taken
    }
}
