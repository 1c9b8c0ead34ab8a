//! Offering augments, and what those that were taken do.

use std::sync::Arc;

use playbench_schemas::Identified;
use playbench_sim::Random;

use super::bonuses::Bonuses;
use super::{Content, Event, Fight};
use crate::schema::{Augment, Effect, Raised, Stat};

/// However boosts add up, a number stays between these multiples of what it was.
const FACTORS: [f64; 2] = [0.1, 1000.0];

/// A unit's numbers with all boosts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub damage: u32,
    pub range: f64,
    pub cooldown: f64,
}

impl Fight {
    pub fn summon_cost(&self, content: &Content) -> u32 {
        let cost = content.settings.summon_cost;
        cost.saturating_sub(self.bonuses.discount).max(1)
    }

    /// The numbers that a unit of this rank has now.
    pub fn stats(&self, content: &Content, rank: u8) -> Stats {
        self.stats_with(content, rank, self.gold)
    }

    /// The same, while the player holds `gold`.
    pub(super) fn stats_with(&self, content: &Content, rank: u8, gold: u32) -> Stats {
        let gate_damage = content.settings.gate.saturating_sub(self.gate);
        let unit = content.unit(rank);
        let percents = self.bonuses.percents(rank, gold, gate_damage);
        let factor =
            |stat: Stat| (1.0 + percents[stat as usize] / 100.0).clamp(FACTORS[0], FACTORS[1]);
        Stats {
            damage: ((f64::from(unit.damage) * factor(Stat::Damage)).round() as u32).max(1),
            range: unit.range * factor(Stat::Range),
            cooldown: unit.cooldown / factor(Stat::Rate),
        }
    }

    pub(super) fn take(&mut self, content: &Content, augment: &Augment) -> Vec<Event> {
        let mut events = vec![Event::Picked(augment.id.clone())];
        if self.augments.contains(&augment.id) {
            return events;
        }
        self.augments.push(augment.id.clone());
        Arc::make_mut(&mut self.bonuses).add(augment);
        for effect in &augment.effects {
            match *effect {
                Effect::Gold(gold) => self.gold = self.gold.saturating_add(gold),
                Effect::Shield(shield) => self.shield = self.shield.saturating_add(shield),
                Effect::Raise(which) => events.extend(self.raise(which, content.top_rank())),
                Effect::Income(_)
                | Effect::Bounty(_)
                | Effect::Discount(_)
                | Effect::Refund(_)
                | Effect::Boost(_) => {}
            }
        }
        events
    }

    fn raise(&mut self, which: Raised, top: u8) -> Vec<Event> {
        let before = self.board;
        let able = || before.tiles().filter(|(_, rank)| *rank < top);
        let only = match which {
            Raised::All => None,
            Raised::Lowest => able().map(|(_, rank)| rank).min(),
            Raised::Highest => able().map(|(_, rank)| rank).max(),
            Raised::Rank(rank) => Some(rank),
        };
        let mut events = Vec::new();
        for (cell, rank) in able() {
            if only.is_none_or(|only| only == rank) {
                self.board.set(cell, rank + 1);
                events.push(Event::Raised(cell));
            }
        }
        events
    }

    /// Adds offers until there are enough. If the pool has none left, play goes on.
    pub(super) fn fill_offer(&mut self, content: &Content, random: &mut Random) {
        let mut pool: Vec<&String> = content
            .pool()
            .map(|augment| &augment.id)
            .filter(|id| !self.augments.contains(id) && !self.offer.contains(id))
            .collect();
        while self.offer.len() < content.settings.offers.into()
            && let Some(position) = random.below(pool.len())
        {
            self.offer.push(pool.remove(position).clone());
        }
        if self.offer.is_empty() {
            self.next_wave(content);
        }
    }

    /// Augments follow a rename, and take their new numbers. One that is gone has no more effect, and is replaced in an offer.
    pub(super) fn reload_augments(&mut self, content: &Content, random: &mut Random) {
        let offered = self.offer.len();
        let present = |id: &String| Some(Augment::find(&content.augments, id)?.id.clone());
        self.augments = self
            .augments
            .iter()
            .map(|id| present(id).unwrap_or_else(|| id.clone()))
            .collect();
        let mut bonuses = Bonuses::default();
        for id in &self.augments {
            if let Some(augment) = Augment::find(&content.augments, id) {
                bonuses.add(augment);
            }
        }
        self.bonuses = Arc::new(bonuses);
        self.offer = self.offer.iter().filter_map(present).collect();
        if self.offer.len() < offered {
            self.fill_offer(content, random);
        }
    }
}
