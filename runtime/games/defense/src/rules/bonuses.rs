//! What the augments that were taken add up to, so that a tick costs the same however many they are.

use playbench_schemas::MAX_RANK;

use crate::schema::{Augment, Boost, Effect, Scaling};

/// For each rank from 0, the percent that is added to each `Stat`.
type Percents = [[f64; 3]; MAX_RANK as usize + 1];

/// The summed effects of the augments that were taken.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bonuses {
    pub(super) discount: u32,
    pub(super) refund: u32,
    pub(super) income: u32,
    pub(super) bounty: u32,
    /// The boosts, summed by what they grow with.
    boosts: Vec<(Option<Scaling>, Percents)>,
}

impl Bonuses {
    pub(super) fn add(&mut self, augment: &Augment) {
        for effect in &augment.effects {
            match *effect {
                Effect::Discount(gold) => self.discount = self.discount.saturating_add(gold),
                Effect::Refund(gold) => self.refund = self.refund.saturating_add(gold),
                Effect::Income(gold) => self.income = self.income.saturating_add(gold),
                Effect::Bounty(percent) => self.bounty = self.bounty.saturating_add(percent),
                Effect::Boost(boost) => self.add_boost(boost),
                Effect::Gold(_) | Effect::Shield(_) | Effect::Raise(_) => {}
            }
        }
    }

    fn add_boost(&mut self, boost: Boost) {
        let known = self.boosts.iter().position(|(per, _)| *per == boost.per);
        let position = known.unwrap_or(self.boosts.len());
        if known.is_none() {
            self.boosts.push((boost.per, Percents::default()));
        }
        for rank in boost.from_rank..=boost.to_rank.unwrap_or(MAX_RANK) {
            self.boosts[position].1[usize::from(rank)][boost.stat as usize] +=
                f64::from(boost.percent);
        }
    }

    /// The percent that is added to each `Stat` of a rank, with so much gold held and so much of the gate lost.
    pub(super) fn percents(&self, rank: u8, gold: u32, gate_damage: u32) -> [f64; 3] {
        let mut sums = [0.0; 3];
        for (per, percents) in &self.boosts {
            let times = match per {
                None => 1,
                Some(Scaling::Gold(each)) => gold / each,
                Some(Scaling::GateDamage(each)) => gate_damage / each,
            };
            let percents = percents[usize::from(rank.min(MAX_RANK))];
            for (sum, percent) in sums.iter_mut().zip(percents) {
                *sum += percent * f64::from(times);
            }
        }
        sums
    }
}
