//! What a list of effects is expected to set off, if every attack in it lands.

use std::collections::BTreeMap;

use playbench_sim::Seat;

use crate::rules::cause::only;
use crate::rules::space::ticks_of;
use crate::rules::{Branch, Parts, Slot};
use crate::schema::{Action, Condition, Effect, Target, Trigger, Whom};

/// Counts stop here, so that nested `Repeat`s cannot overflow them.
const MAX_COUNT: f64 = 1e9;

/// Something that happens to a fighter or that it does, and that effects can follow.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct LoopEvent(pub(super) usize);

impl LoopEvent {
    /// Three triggers, four actions and five slots, for each of two seats.
    pub(super) const COUNT: usize = 24;

    fn new(kind: usize, seat: Seat) -> Self {
        Self(2 * kind + seat as usize)
    }

    /// There is none for a trigger that no effect sets off.
    pub(super) fn of_trigger(trigger: Trigger, seat: Seat) -> Option<Self> {
        let kinds = [Trigger::HitDealt, Trigger::HitTaken, Trigger::Impact];
        let kind = kinds.iter().position(|kind| *kind == trigger)?;
        Some(Self::new(kind, seat))
    }

    pub(super) fn of_perform(action: Action, seat: Seat) -> Self {
        Self::new(3 + action as usize, seat)
    }

    pub(super) fn of_use(slot: Slot, seat: Seat) -> Self {
        Self::new(7 + slot as usize, seat)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LoopOutcome {
    Raises(LoopEvent),
    /// The cooldown before this use of a slot is shortened by so many ticks.
    Shortens(LoopEvent, u32),
}

/// How often each outcome is expected.
#[derive(Clone, Default)]
pub(super) struct Outcomes(pub(super) BTreeMap<LoopOutcome, f64>);

/// Whose effects are, and on whom.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// What a gimmick does by its clock is nobody's.
    pub(super) holder: Option<Seat>,
    pub(super) targets: [bool; 2],
}

impl Scope {
    pub(super) fn of(holder: Seat) -> Self {
        Self {
            holder: Some(holder),
            targets: only(holder),
        }
    }

    pub(super) fn targets(self) -> impl Iterator<Item = Seat> {
        Seat::BOTH
            .into_iter()
            .filter(move |seat| self.targets[*seat])
    }

    /// The scope of one of an effect's lists.
    pub(super) fn inside(self, effect: &Effect, branch: Branch) -> Self {
        let whom = match effect {
            Effect::Projectile { .. } if branch == Branch::Main => Whom::Foe,
            Effect::Area { touches, .. } => *touches,
            Effect::On { target, .. } => match target {
                Target::Foe => Whom::Foe,
                Target::Me => Whom::Me,
                Target::Both => Whom::Both,
                _ => return self,
            },
            _ => return self,
        };
        let targets = match (self.holder, whom) {
            (Some(holder), Whom::Foe) => only(holder.other()),
            (Some(holder), Whom::Me) => only(holder),
            _ => [true; 2],
        };
        Self { targets, ..self }
    }
}

/// How often a condition holds, unless that depends on the fight.
pub(in crate::rules::checks) fn probability(condition: Condition) -> Option<f64> {
    match condition {
        Condition::Chance(percent) => Some(f64::from(percent) / 100.0),
        Condition::EveryNth(count) => Some(1.0 / f64::from(count)),
        Condition::HpBelow(0.0) => Some(0.0),
        Condition::HpBelow(_) | Condition::Grounded => None,
    }
}

impl Outcomes {
    pub(super) fn of(effects: &[Effect], scope: Scope) -> Self {
        let mut outcomes = Self::default();
        for effect in effects {
            outcomes.add_effect(effect, scope);
        }
        outcomes
    }

    fn add_one(&mut self, outcome: LoopOutcome, count: f64) {
        if count > 0.0 {
            let sum = self.0.entry(outcome).or_default();
            *sum = (*sum + count).min(MAX_COUNT);
        }
    }

    pub(super) fn add(&mut self, other: Self, times: f64) {
        for (outcome, count) in other.0 {
            self.add_one(outcome, count * times);
        }
    }

    /// The more of each outcome, where either of two lists may run.
    pub(super) fn max(mut self, other: Self) -> Self {
        for (outcome, count) in other.0 {
            let max = self.0.entry(outcome).or_default();
            *max = max.max(count);
        }
        self
    }

    /// Without what it does to cooldowns.
    pub(super) fn raised(mut self) -> Self {
        self.0
            .retain(|outcome, _| matches!(outcome, LoopOutcome::Raises(_)));
        self
    }

    fn trigger(&mut self, trigger: Trigger, seat: Seat) {
        if let Some(event) = LoopEvent::of_trigger(trigger, seat) {
            self.add_one(LoopOutcome::Raises(event), 1.0);
        }
    }

    fn add_effect(&mut self, effect: &Effect, scope: Scope) {
        let list = |branch| {
            Self::of(
                Parts::from(effect).list(branch),
                scope.inside(effect, branch),
            )
        };
        match effect {
            Effect::Damage(_) => {
                for seat in scope.targets() {
                    self.trigger(Trigger::HitTaken, seat);
                    if scope.holder == Some(seat.other()) {
                        self.trigger(Trigger::HitDealt, seat.other());
                    }
                }
            }
            Effect::Cooldown { slots, seconds } if *seconds < 0.0 => {
                for seat in scope.targets() {
                    for slot in Slot::all_of(*slots) {
                        let event = LoopEvent::of_use(slot, seat);
                        self.add_one(LoopOutcome::Shortens(event, ticks_of(-seconds)), 1.0);
                    }
                }
            }
            Effect::Perform(action) => {
                for seat in scope.holder.map_or(scope, Scope::of).targets() {
                    self.add_one(
                        LoopOutcome::Raises(LoopEvent::of_perform(*action, seat)),
                        1.0,
                    );
                }
            }
            Effect::Projectile { .. } => {
                if let Some(holder) = scope.holder {
                    self.trigger(Trigger::Impact, holder);
                }
                self.add(list(Branch::Main), 1.0);
                self.add(list(Branch::Other), 1.0);
            }
            Effect::Area { seconds, every, .. } => {
                let times = every.map_or(1, |every| ticks_of(*seconds).div_ceil(ticks_of(every)));
                self.add(list(Branch::Main), times.into());
            }
            Effect::Status {
                seconds,
                until,
                rules,
                ..
            } => {
                for (index, rule) in rules.iter().enumerate() {
                    let times = match rule.on {
                        _ if until.contains(&rule.on) => 1,
                        Trigger::Every(every) => ticks_of(*seconds) / ticks_of(every),
                        // It listens for as long as the status lasts, so it is a link of its own.
                        _ => continue,
                    };
                    // A status does not stack, so giving it sooner shortens no cooldown further.
                    self.add(list(Branch::Rule(index)).raised(), times.into());
                }
            }
            Effect::If { when, .. } => match probability(*when) {
                Some(probability) => {
                    self.add(list(Branch::Main), probability);
                    self.add(list(Branch::Other), 1.0 - probability);
                }
                None => self.add(list(Branch::Main).max(list(Branch::Other)), 1.0),
            },
            Effect::OneOf(effects) => self.add(list(Branch::Main), 1.0 / effects.len() as f64),
            Effect::Repeat { times, .. } => self.add(list(Branch::Main), (*times).into()),
            Effect::On {
                target: Target::FreeSpots(count),
                ..
            } => self.add(list(Branch::Main), (*count).into()),
            Effect::On { .. } => self.add(list(Branch::Main), 1.0),
            Effect::Drain(_)
            | Effect::Heal(_)
            | Effect::Equalize
            | Effect::Cooldown { .. }
            | Effect::Push { .. }
            | Effect::Teleport
            | Effect::Wall { .. } => {}
        }
    }
}
