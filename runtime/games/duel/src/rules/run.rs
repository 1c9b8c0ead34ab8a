//! One tick of a fight, and the triggers that it sets off.

use std::collections::VecDeque;

use super::body::Agility;
use super::cause::Cause;
use super::fight::{Cooldown, Fight, Status};
use super::hand::Holding;
use super::parts::{Branch, Kit, Source};
use super::space::{Vector, ticks_of};
use super::terrain::Terrain;
use super::{Content, Event, Held, Seat, Slot};
use crate::schema::{Action, Effect, Stat, Trigger};

/// A chain of triggers and `Perform`s ends after this many links.
pub(super) const LONGEST_CHAIN: u8 = 8;
/// Past this many effects in one tick, the rest are dropped.
pub(super) const MAX_EFFECTS: u32 = 1000;

/// Something that has happened to a fighter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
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

impl Moment {
    /// `age` is that of whatever has the trigger.
    fn sets_off(self, trigger: Trigger, age: u32) -> bool {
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

    /// Whether it comes to both fighters at once, so that a gimmick hears of it once and for neither.
    fn is_shared(self) -> bool {
        matches!(self, Self::Tick | Self::RoundStart)
    }
}

/// A fight while effects are at work on it.
pub(super) struct Run<'a> {
    pub(super) content: &'a Content,
    pub(super) fight: &'a mut Fight,
    pub(super) terrain: Terrain,
    pub(super) events: &'a mut Vec<Event>,
    pub(super) effects_left: u32,
    /// The hits that their fighters have yet to hear of, each with its depth.
    pub(super) hits: VecDeque<(Seat, Moment, u8)>,
    /// The places to stand on, once they have been asked for.
    pub(super) spots: Option<Vec<(usize, Vector)>>,
}

impl<'a> Run<'a> {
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
        self.hook(Branch::Main);
        self.tell_both(Moment::RoundStart);
        self.tell_of_hits();
        self.follow_max_hp();
    }

    /// Ends the gimmick that there is, with all that is its own, and starts this one if the round has begun.
    pub(super) fn change_gimmick(&mut self, id: Option<&str>, has_begun: bool) {
        self.hook(Branch::Other);
        self.tell_of_hits();
        let fight = &mut *self.fight;
        fight.things.retain(|thing| !thing.cause.is_gimmicks);
        fight
            .fighters
            .iter_mut()
            .for_each(|fighter| fighter.statuses.retain(|status| !status.cause.is_gimmicks));
        fight
            .tallies
            .retain(|(part, ..)| !matches!(part.source, Source::Gimmick(_)));
        (fight.gimmick, fight.gimmick_since) =
            (id.map(Holding::new), id.map_or(0, |_| fight.clock));
        if has_begun {
            self.hook(Branch::Main);
            self.tell_of_hits();
        }
        self.follow_max_hp();
    }

    /// Runs the gimmick's `start` or `end`.
    fn hook(&mut self, branch: Branch) {
        if let Some(source) = self.fight.gimmick_source() {
            self.effects(
                self.content.kit(&source).list(branch),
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
            fighter
                .cooldowns
                .iter_mut()
                .for_each(|cooldown| cooldown.left = cooldown.left.saturating_sub(1));
            fighter
                .statuses
                .iter_mut()
                .for_each(|status| status.age += 1);
        }
        self.tell_both(Moment::Tick);
        let lasts = |status: &Status| match content.effect(&status.cause.part) {
            Some(Effect::Status { seconds, .. }) => {
                status.age - status.renewed < ticks_of(*seconds)
            }
            _ => false,
        };
        self.fight
            .fighters
            .iter_mut()
            .for_each(|fighter| fighter.statuses.retain(lasts));

        let stats = Seat::BOTH.map(|seat| self.fight.stats(content, seat));
        let held = Seat::BOTH.map(|seat| {
            if stats[seat].is_stunned {
                Held::default()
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
        let strides = Seat::BOTH.map(|seat| {
            let agility = Agility::new(content.settings.fighter, &stats[seat], Some(seat));
            self.fight.fighters[seat]
                .body
                .step(held[seat], &agility, &self.terrain)
        });
        for seat in seats {
            for (has_happened, event, moment) in [
                (strides[seat].has_jumped, Event::Jumped(seat), Moment::Jump),
                (strides[seat].has_landed, Event::Landed(seat), Moment::Land),
            ] {
                if has_happened {
                    self.events.push(event);
                    self.tell(seat, moment, 0);
                }
            }
        }
        self.tick_things();
        self.tell_of_hits();
    }

    /// Where one has to be first, they take turns.
    fn seats(&self) -> [Seat; 2] {
        let first = Seat::BOTH[self.fight.clock as usize % 2];
        [first, first.other()]
    }

    /// It comes after all the hits of a tick, so that in a trade neither is healed or shielded by being first.
    fn tell_of_hits(&mut self) {
        while let Some((seat, moment, depth)) = self.hits.pop_front() {
            self.tell(seat, moment, depth);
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
        self.tell(seat, Moment::Use(slot), 0);
        let fighter = &mut self.fight.fighters[seat];
        fighter.used_at[slot as usize] = self.fight.clock;
        if !Kit::of_list(effects).has(&|effect| *effect == Effect::Perform(Action::Last)) {
            fighter.last_used = Some(slot);
        }
    }

    fn tell_both(&mut self, moment: Moment) {
        if let Some(source) = self.fight.gimmick_source() {
            let age = self.fight.clock - self.fight.gimmick_since;
            for (index, rule) in self
                .content
                .kit(&source)
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| moment.sets_off(rule.on, age))
            {
                self.effects(
                    &rule.effects,
                    Branch::Rule(index),
                    Cause::of(source.clone(), None),
                );
            }
        }
        self.seats()
            .into_iter()
            .for_each(|seat| self.tell(seat, moment, 0));
    }

    /// Runs the rules that a moment sets off on a fighter, and ends the statuses that last until it.
    /// `depth` is that of the effect which has brought it about.
    pub(super) fn tell(&mut self, seat: Seat, moment: Moment, depth: u8) {
        let (content, clock, mut due) = (self.content, self.fight.clock, Vec::new());
        for bearing in self.fight.bearings(content, seat) {
            if moment.is_shared()
                && bearing.status.is_none()
                && matches!(bearing.source, Source::Gimmick(_))
            {
                continue;
            }
            let age = bearing.status.map_or(clock, |status| status.age);
            for (index, rule) in bearing
                .kit
                .rules
                .iter()
                .enumerate()
                .filter(|(_, rule)| moment.sets_off(rule.on, age))
            {
                let mut cause = bearing.cause(seat);
                cause.depth = cause.depth.max(depth) + 1;
                match moment {
                    Moment::Impact(point) => cause = cause.at(point, None),
                    Moment::Use(slot) => cause.slots = [Some(slot), None],
                    _ => {}
                }
                due.push((&rule.effects, Branch::Rule(index), cause));
            }
        }
        // A status that a use or a hit has only just given is not ended by that very one.
        let ends = |status: &Status| {
            let is_new = status.age == status.renewed
                && matches!(
                    moment,
                    Moment::Use(_) | Moment::HitDealt | Moment::HitTaken | Moment::Impact(_)
                );
            match content.effect(&status.cause.part) {
                Some(Effect::Status { until, .. }) if !is_new => until
                    .iter()
                    .any(|trigger| moment.sets_off(*trigger, status.age)),
                _ => false,
            }
        };
        let statuses = &self.fight.fighters[seat].statuses;
        let ending = Vec::from_iter((0..statuses.len()).filter(|index| ends(&statuses[*index])));
        due.into_iter()
            .for_each(|(effects, branch, cause)| self.effects(effects, branch, cause));
        // Effects only add statuses, at the end.
        ending
            .into_iter()
            .rev()
            .for_each(|index| drop(self.fight.fighters[seat].statuses.remove(index)));
    }
}
