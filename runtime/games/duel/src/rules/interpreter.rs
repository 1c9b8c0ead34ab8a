//! One tick of a fight, and the triggers that it sets off.

use std::collections::VecDeque;

use super::body::MovementStats;
use super::cause::Cause;
use super::fight::{Cooldown, Fight, Status};
use super::hand::HeldCard;
use super::parts::{Branch, Parts, Source};
use super::space::{Vector, ticks_of};
use super::terrain::Terrain;
use super::{Content, Event, PressedButtons, Seat, Slot};
use crate::schema::{Action, Effect, Stat, Trigger};

/// A chain of triggers and `Perform`s ends after this many links.
pub(super) const MAX_CHAIN_DEPTH: u8 = 8;
/// Past this many effects in one tick, the rest are dropped.
pub(super) const MAX_EFFECTS: u32 = 1000;

/// An event on a fighter that can fire a trigger.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TriggerEvent {
    RoundStart,
    Use(Slot),
    Jump,
    Land,
    HitDealt,
    HitTaken,
    Impact(Vector),
    /// A tick has passed.
    Tick,
}

impl TriggerEvent {
    /// `age` is that of whatever has the trigger.
    fn fires(self, trigger: Trigger, age: u32) -> bool {
        match (trigger, self) {
            (Trigger::Every(seconds), Self::Tick) => {
                age > 0 && age.is_multiple_of(ticks_of(seconds))
            }
            (Trigger::Use(slots), Self::Use(slot)) => slot.is_among(slots),
            (Trigger::RoundStart, Self::RoundStart)
            | (Trigger::Jump, Self::Jump)
            | (Trigger::Land, Self::Land)
            | (Trigger::HitDealt, Self::HitDealt)
            | (Trigger::HitTaken, Self::HitTaken)
            | (Trigger::Impact, Self::Impact(_)) => true,
            _ => false,
        }
    }

    /// Whether it comes to both fighters at once, so that a gimmick's rule fires once, with no holder.
    fn is_shared(self) -> bool {
        matches!(self, Self::Tick | Self::RoundStart)
    }
}

/// Runs effects and triggers on a fight.
pub(super) struct Interpreter<'a> {
    pub(super) content: &'a Content,
    pub(super) fight: &'a mut Fight,
    pub(super) terrain: Terrain,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) effects_left: u32,
    /// The hits that are yet to be dispatched, each with its depth.
    pub(super) hits: VecDeque<(Seat, TriggerEvent, u8)>,
    /// The places to stand on, once they have been asked for.
    pub(super) spots: Option<Vec<(usize, Vector)>>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(
        content: &'a Content,
        fight: &'a mut Fight,
        events: &'a mut Vec<Event>,
    ) -> Self {
        Self {
            content,
            terrain: fight.terrain(content),
            fight,
            events,
            effects_left: MAX_EFFECTS,
            hits: VecDeque::new(),
            spots: None,
        }
    }

    pub(super) fn begin_round(&mut self) {
        self.run_gimmick_effects(Branch::Main);
        self.dispatch_to_both(TriggerEvent::RoundStart);
        self.dispatch_hits();
        self.follow_max_hp();
    }

    /// Ends the gimmick that there is, with all that is its own, and starts this one if the round has begun.
    pub(super) fn change_gimmick(&mut self, id: Option<&str>, has_begun: bool) {
        self.run_gimmick_effects(Branch::Other);
        self.dispatch_hits();
        let fight = &mut *self.fight;
        fight.entities.retain(|entity| !entity.cause.is_gimmicks);
        for fighter in &mut fight.fighters {
            fighter.statuses.retain(|status| !status.cause.is_gimmicks);
        }
        fight
            .tallies
            .retain(|(part, ..)| !matches!(part.source, Source::Gimmick(_)));
        fight.gimmick = id.map(HeldCard::new);
        fight.gimmick_since = id.map_or(0, |_| fight.clock);
        if has_begun {
            self.run_gimmick_effects(Branch::Main);
            self.dispatch_hits();
        }
        self.follow_max_hp();
    }

    /// Runs the gimmick's `start` or `end`.
    fn run_gimmick_effects(&mut self, branch: Branch) {
        if let Some(source) = self.fight.gimmick_source() {
            self.effects(
                self.content.parts(&source).list(branch),
                branch,
                Cause::of(source, None),
            );
        }
    }

    pub(super) fn follow_max_hp(&mut self) {
        for seat in Seat::BOTH {
            let stats = self.fight.stats(self.content, seat);
            self.fight.follow_max_hp(self.content, seat, &stats);
        }
    }

    /// The clock has moved on already. Each part of it is done for both fighters before the next, so that neither seat is ahead.
    pub(super) fn tick(&mut self) {
        let content = self.content;
        for fighter in &mut self.fight.fighters {
            fighter.grace = fighter.grace.saturating_sub(1);
            for cooldown in &mut fighter.cooldowns {
                cooldown.left = cooldown.left.saturating_sub(1);
            }
            for status in &mut fighter.statuses {
                status.age += 1;
            }
        }
        self.dispatch_to_both(TriggerEvent::Tick);
        let lasts = |status: &Status| match content.effect(&status.cause.part) {
            Some(Effect::Status { seconds, .. }) => {
                status.age - status.renewed < ticks_of(*seconds)
            }
            _ => false,
        };
        for fighter in &mut self.fight.fighters {
            fighter.statuses.retain(lasts);
        }

        let stats = Seat::BOTH.map(|seat| self.fight.stats(content, seat));
        let held = Seat::BOTH.map(|seat| {
            if stats[seat].is_stunned {
                PressedButtons::default()
            } else {
                self.fight.controls[seat].held
            }
        });
        for seat in Seat::BOTH {
            self.fight.follow_max_hp(content, seat, &stats[seat]);
            let side = self.fight.aim(seat).x;
            if side.abs() > 0.01 && !stats[seat].is_stunned {
                self.fight.fighters[seat].facing = side.signum();
            }
        }
        let seats = self.seats();
        for (slot, seat) in Slot::ALL
            .into_iter()
            .flat_map(|slot| seats.map(|seat| (slot, seat)))
        {
            if held[seat].has(slot.button())
                && self.fight.fighters[seat].cooldowns[slot as usize].left == 0
            {
                self.use_slot(seat, slot);
            }
        }
        let steps = Seat::BOTH.map(|seat| {
            let movement = MovementStats::new(content.settings.fighter, &stats[seat], Some(seat));
            self.fight.fighters[seat]
                .body
                .step(held[seat], &movement, &self.terrain)
        });
        for seat in seats {
            if steps[seat].has_jumped {
                self.events.push(Event::Jumped(seat));
                self.dispatch(seat, TriggerEvent::Jump, 0);
            }
            if steps[seat].has_landed {
                self.events.push(Event::Landed(seat));
                self.dispatch(seat, TriggerEvent::Land, 0);
            }
        }
        self.tick_entities();
        self.dispatch_hits();
    }

    /// Where one has to be first, they take turns.
    fn seats(&self) -> [Seat; 2] {
        let first = Seat::BOTH[self.fight.clock as usize % 2];
        [first, first.other()]
    }

    /// It comes after all the hits of a tick, so that in a trade neither is healed or shielded by being first.
    fn dispatch_hits(&mut self) {
        while let Some((seat, event, depth)) = self.hits.pop_front() {
            self.dispatch(seat, event, depth);
        }
    }

    fn use_slot(&mut self, seat: Seat, slot: Slot) {
        let content = self.content;
        let Some(((cause, branch, effects), own)) = self
            .fight
            .action(content, seat, slot)
            .zip(self.fight.hands[seat].source(slot))
        else {
            return;
        };
        let whole = ticks_of(
            self.fight
                .stats(content, seat)
                .of(Stat::Cooldown, content.cooldown(&own)),
        )
        .max(1);
        self.fight.fighters[seat].cooldowns[slot as usize] = Cooldown { left: whole, whole };
        self.events.push(Event::Used(seat, slot));
        self.effects(
            effects,
            branch,
            Cause {
                slots: [Some(slot), None],
                depth: 0,
                ..cause
            },
        );
        self.dispatch(seat, TriggerEvent::Use(slot), 0);
        let fighter = &mut self.fight.fighters[seat];
        fighter.used_at[slot as usize] = self.fight.clock;
        if !Parts::of_list(effects).has(&|effect| *effect == Effect::Perform(Action::Last)) {
            fighter.last_used = Some(slot);
        }
    }

    fn dispatch_to_both(&mut self, event: TriggerEvent) {
        if let Some(source) = self.fight.gimmick_source() {
            let age = self.fight.clock - self.fight.gimmick_since;
            for (index, rule) in self
                .content
                .parts(&source)
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| event.fires(rule.on, age))
            {
                self.effects(
                    &rule.effects,
                    Branch::Rule(index),
                    Cause::of(source.clone(), None),
                );
            }
        }
        for seat in self.seats() {
            self.dispatch(seat, event, 0);
        }
    }

    /// Runs the rules that an event fires on a fighter, and ends the statuses that last until it.
    /// `depth` is that of the effect which has brought it about.
    pub(super) fn dispatch(&mut self, seat: Seat, event: TriggerEvent, depth: u8) {
        let content = self.content;
        let clock = self.fight.clock;
        let mut due = Vec::new();
        for attachment in self.fight.attachments(content, seat) {
            if event.is_shared()
                && attachment.status.is_none()
                && matches!(attachment.source, Source::Gimmick(_))
            {
                continue;
            }
            let age = attachment.status.map_or(clock, |status| status.age);
            for (index, rule) in attachment
                .parts
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| event.fires(rule.on, age))
            {
                let mut cause = attachment.cause(seat);
                cause.depth = cause.depth.max(depth) + 1;
                match event {
                    TriggerEvent::Impact(point) => cause = cause.at(point, None),
                    TriggerEvent::Use(slot) => cause.slots = [Some(slot), None],
                    _ => {}
                }
                due.push((&rule.effects, Branch::Rule(index), cause));
            }
        }
        // A status that a use or a hit has only just given is not ended by that very one.
        let ends = |status: &Status| {
            let is_new = status.age == status.renewed
                && matches!(
                    event,
                    TriggerEvent::Use(_)
                        | TriggerEvent::HitDealt
                        | TriggerEvent::HitTaken
                        | TriggerEvent::Impact(_)
                );
            match content.effect(&status.cause.part) {
                Some(Effect::Status { until, .. }) if !is_new => until
                    .iter()
                    .any(|trigger| event.fires(*trigger, status.age)),
                _ => false,
            }
        };
        let statuses = &self.fight.fighters[seat].statuses;
        let ending = Vec::from_iter((0..statuses.len()).filter(|index| ends(&statuses[*index])));
        for (effects, branch, cause) in due {
            self.effects(effects, branch, cause);
        }
        // Effects only add statuses, at the end.
        for index in ending.into_iter().rev() {
            self.fight.fighters[seat].statuses.remove(index);
        }
    }
}
