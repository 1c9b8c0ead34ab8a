//! Offering augments, and what those that were taken do. Their numbers are read from content each time.

use playbench_schemas::Identified;
use playbench_schemas::defense::{Augment, Boost, Effect, Raised, Scaling, Stat, Unit};

use super::{Content, Event, Fight};
use crate::Random;

/// However boosts add up, a number stays between these multiples of what it was.
const FACTORS: [f64; 2] = [0.1, 1000.0];

/// A unit's numbers with all boosts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub damage: u32,
    pub range: f64,
    pub cooldown: f64,
}

impl Stats {
    /// Each boost comes with how many times it counts.
    pub(super) fn of(unit: &Unit, rank: u8, boosts: &[(Boost, u32)]) -> Self {
        let mut percents = [0.0; 3];
        for (boost, times) in boosts.iter().filter(|(boost, _)| {
            (boost.from_rank..=boost.to_rank.unwrap_or(u8::MAX)).contains(&rank)
        }) {
            percents[boost.stat as usize] += f64::from(boost.percent) * f64::from(*times);
        }
        let factor =
            |stat: Stat| (1.0 + percents[stat as usize] / 100.0).clamp(FACTORS[0], FACTORS[1]);
        Self {
            damage: ((f64::from(unit.damage) * factor(Stat::Damage)).round() as u32).max(1),
            range: unit.range * factor(Stat::Range),
            cooldown: unit.cooldown / factor(Stat::Rate),
        }
    }
}

impl Fight {
    fn effects<'a>(&self, content: &'a Content) -> impl Iterator<Item = &'a Effect> {
        self.augments
            .iter()
            .filter_map(|id| Augment::find(&content.augments, id))
            .flat_map(|augment| &augment.effects)
    }

    /// The sum of an amount that effects have.
    fn total(&self, content: &Content, amount: fn(&Effect) -> u32) -> u32 {
        self.effects(content)
            .map(amount)
            .fold(0, u32::saturating_add)
    }

    pub fn summon_cost(&self, content: &Content) -> u32 {
        let discount = self.total(content, |effect| match effect {
            Effect::Discount(gold) => *gold,
            _ => 0,
        });
        content.settings.summon_cost.saturating_sub(discount).max(1)
    }

    pub(super) fn refund(&self, content: &Content) -> u32 {
        self.total(content, |effect| match effect {
            Effect::Refund(gold) => *gold,
            _ => 0,
        })
    }

    pub(super) fn income(&self, content: &Content) -> u32 {
        self.total(content, |effect| match effect {
            Effect::Income(gold) => *gold,
            _ => 0,
        })
    }

    pub(super) fn bounty(&self, content: &Content) -> u32 {
        self.total(content, |effect| match effect {
            Effect::Bounty(percent) => *percent,
            _ => 0,
        })
    }

    pub(super) fn boosts(&self, content: &Content) -> Vec<(Boost, u32)> {
        let times = |boost: &Boost| match boost.per {
            None => 1,
            Some(Scaling::Gold(each)) => self.gold / each,
            Some(Scaling::GateDamage(each)) => {
                content.settings.gate.saturating_sub(self.gate) / each
            }
        };
        self.effects(content)
            .filter_map(|effect| {
                if let Effect::Boost(boost) = effect {
                    Some((*boost, times(boost)))
                } else {
                    None
                }
            })
            .collect()
    }

    /// The numbers that a unit of this rank has now.
    pub fn stats(&self, content: &Content, rank: u8) -> Stats {
        Stats::of(content.unit(rank), rank, &self.boosts(content))
    }

    pub(super) fn take(&mut self, content: &Content, augment: &Augment) -> Vec<Event> {
        let mut events = vec![Event::Picked(augment.id.clone())];
        if self.augments.contains(&augment.id) {
            return events;
        }
        self.augments.push(augment.id.clone());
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
        let raise = |(cell, rank)| {
            self.board.set(cell, rank + 1);
            Event::Raised(cell)
        };
        able()
            .filter(|(_, rank)| only.is_none_or(|only| only == *rank))
            .map(raise)
            .collect()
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

    /// Augments follow a rename. One that is gone has no more effect, and is replaced in an offer.
    pub(super) fn refit_augments(&mut self, content: &Content, random: &mut Random) {
        let offered = self.offer.len();
        let present = |id: &String| Some(Augment::find(&content.augments, id)?.id.clone());
        self.augments = self
            .augments
            .iter()
            .map(|id| present(id).unwrap_or_else(|| id.clone()))
            .collect();
        self.offer = self.offer.iter().filter_map(present).collect();
        if self.offer.len() < offered {
            self.fill_offer(content, random);
        }
    }
}
