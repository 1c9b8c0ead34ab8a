//! A record in play, as links from the events that it follows to what it then sets off.

use playbench_core::{Address, RecordType};
use playbench_sim::Seat;

use super::outcomes::{LoopEvent, LoopOutcome, Outcomes, Scope};
use crate::rules::cause::only;
use crate::rules::space::ticks_of;
use crate::rules::{Branch, Content, Parts, Slot};
use crate::schema::{Action, Effect, Gimmick, Modifier, Move, Skill, Slots, Trigger};

const BASIC_ACTIONS: [(Action, Slot); 3] = [
    (Action::Melee, Slot::Melee),
    (Action::Ranged, Slot::Ranged),
    (Action::Dash, Slot::Dash),
];

/// An outcome that follows an event.
pub(super) struct LoopLink {
    pub(super) from: LoopEvent,
    pub(super) outcome: LoopOutcome,
    /// How often the outcome is expected to follow.
    pub(super) count: f64,
    /// The list of effects that it stands for.
    pub(super) address: Address,
}

impl LoopLink {
    pub(super) fn to(&self) -> LoopEvent {
        let (LoopOutcome::Raises(event) | LoopOutcome::Shortens(event, _)) = self.outcome;
        event
    }
}

/// Where a record is while it is in play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placement {
    Basic,
    Gimmick,
    Active(Seat, Slot),
    Passive(Seat),
}

/// A record in one place.
pub(super) struct Member {
    pub(super) record: Address,
    pub(super) is_draft: bool,
    pub(super) place: Placement,
    /// The ticks of its cooldown, if it takes a card's slot.
    pub(super) cooldown: u32,
    pub(super) links: Vec<LoopLink>,
}

impl Member {
    fn new(record: Address, is_draft: bool, place: Placement) -> Self {
        Self {
            record,
            is_draft,
            place,
            cooldown: 1,
            links: Vec::new(),
        }
    }

    pub(super) fn of_move(content: &Content, slot: Slot) -> Self {
        let basic = content.basic(slot);
        let record = Move::address(&basic.id);
        let mut member = Self::new(record.clone(), basic.draft.0, Placement::Basic);
        let effects = record.field("effects");
        let action = BASIC_ACTIONS[slot as usize].0;
        for seat in Seat::BOTH {
            let scope = Scope::of(seat);
            let outcomes = Outcomes::of(&basic.effects, scope).raised();
            member.link(LoopEvent::of_perform(action, seat), outcomes, &effects);
            member.link_use(content, slot, seat, &basic.effects, scope, &effects);
            member.link_all(content, &record, basic.into(), None, scope);
        }
        member
    }

    pub(super) fn of_card(content: &Content, card: &Skill, place: Placement) -> Self {
        let record = Skill::address(&card.id);
        let mut member = Self::new(record.clone(), card.draft.0, place);
        if let Placement::Active(seat, slot) = place {
            member.cooldown = ticks_of(card.cooldown);
            let effects = record.field("effects");
            member.link_use(
                content,
                slot,
                seat,
                &card.effects,
                Scope::of(seat),
                &effects,
            );
        }
        if let Placement::Active(seat, _) | Placement::Passive(seat) = place {
            member.link_all(content, &record, card.into(), None, Scope::of(seat));
        }
        member
    }

    pub(super) fn of_gimmick(content: &Content, gimmick: &Gimmick) -> Self {
        let record = Gimmick::address(&gimmick.id);
        let parts = Parts::from(gimmick);
        let mut member = Self::new(record.clone(), gimmick.draft.0, Placement::Gimmick);
        let nobody = Scope {
            holder: None,
            targets: [true; 2],
        };
        for branch in parts.branches() {
            let is_nobodys = match branch {
                Branch::Main | Branch::Other => true,
                Branch::Rule(index) => {
                    matches!(
                        parts.rules[index].on,
                        Trigger::Every(_) | Trigger::RoundStart
                    )
                }
                Branch::Modifier(_) => false,
            };
            let scopes = if is_nobodys {
                &[nobody][..]
            } else {
                &Seat::BOTH.map(Scope::of)
            };
            for scope in scopes {
                member.link_list(content, &record, parts, branch, &[], *scope);
            }
        }
        member
    }

    fn link(&mut self, from: LoopEvent, outcomes: Outcomes, address: &Address) {
        for (outcome, count) in outcomes.0 {
            self.links.push(LoopLink {
                from,
                outcome,
                count,
                address: address.clone(),
            });
        }
    }

    /// A use of a slot leads to uses of the others whose cooldowns it shortens.
    fn link_use(
        &mut self,
        content: &Content,
        slot: Slot,
        seat: Seat,
        effects: &[Effect],
        scope: Scope,
        address: &Address,
    ) {
        let from = LoopEvent::of_use(slot, seat);
        let mut outcomes = Outcomes::of(effects, scope);
        let performer = scope.holder.unwrap_or(seat);
        for (action, slot) in BASIC_ACTIONS {
            let performed = LoopOutcome::Raises(LoopEvent::of_perform(action, performer));
            if let Some(&count) = outcomes.0.get(&performed) {
                let basic = Outcomes::of(&content.basic(slot).effects, Scope::of(performer));
                outcomes.add(basic, count);
            }
        }
        outcomes
            .0
            .retain(|outcome, _| matches!(outcome, LoopOutcome::Shortens(to, _) if *to != from));
        self.link(from, outcomes, address);
    }

    /// Links the rules and replacements of a record, or of one `effect` in it.
    fn link_all(
        &mut self,
        content: &Content,
        address: &Address,
        parts: Parts<'_>,
        effect: Option<&Effect>,
        scope: Scope,
    ) {
        let until = match effect {
            Some(Effect::Status { until, .. }) => &until[..],
            _ => &[],
        };
        for branch in parts.branches() {
            let scope = effect.map_or(scope, |effect| scope.inside(effect, branch));
            self.link_list(content, address, parts, branch, until, scope);
        }
    }

    /// A rule on a trigger among `until` ends its status, so it cannot follow that trigger twice.
    fn link_list(
        &mut self,
        content: &Content,
        owner: &Address,
        parts: Parts<'_>,
        branch: Branch,
        until: &[Trigger],
        scope: Scope,
    ) {
        let effects = parts.list(branch);
        let address = parts.address(owner, branch);
        for seat in scope.targets() {
            let mut own = Scope {
                targets: only(seat),
                ..scope
            };
            let trigger = match branch {
                Branch::Rule(index) => parts.rules[index].on,
                Branch::Modifier(index) => match parts.modifiers[index] {
                    Modifier::Replace { slots, .. } => {
                        own.holder = Some(seat);
                        Trigger::Use(slots)
                    }
                    _ => continue,
                },
                Branch::Main | Branch::Other => continue,
            };
            if until.contains(&trigger) {
                continue;
            }
            if let Trigger::Use(slots) = trigger
                && !until.contains(&Trigger::Use(Slots::All))
            {
                for slot in Slot::all_of(slots) {
                    self.link_use(content, slot, seat, effects, own, &address);
                }
            } else if let Some(from) = LoopEvent::of_trigger(trigger, seat) {
                self.link(from, Outcomes::of(effects, own).raised(), &address);
            }
        }
        for (index, effect) in effects.iter().enumerate() {
            self.link_all(
                content,
                &address.item(index),
                effect.into(),
                Some(effect),
                scope,
            );
        }
    }
}

/// The most that a `Perform(Last)` of this seat can set off, whichever slot it repeats.
pub(super) fn repeatable(content: &Content, seat: Seat) -> Outcomes {
    let moves = Slot::BASIC.map(|slot| Parts::from(content.basic(slot)));
    let cards = content.cards.iter().filter(|card| !card.draft.0);
    let mut max = Outcomes::default();
    for parts in cards.map(Parts::from).chain(moves) {
        let replacements = (0..parts.modifiers.len()).map(Branch::Modifier);
        for effects in replacements
            .chain([Branch::Main])
            .map(|own| parts.list(own))
        {
            if !Parts::of_list(effects).has(&|effect| *effect == Effect::Perform(Action::Last)) {
                max = max.max(Outcomes::of(effects, Scope::of(seat)).raised());
            }
        }
    }
    max
}
