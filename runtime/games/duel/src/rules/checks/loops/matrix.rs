//! The mean matrix of the branching process that some records make in play together.

use playbench_sim::Seat;

use super::links::{Member, Placement, repeatable};
use super::outcomes::{LoopEvent, LoopOutcome};
use crate::rules::space::ticks_of;
use crate::rules::{Content, Slot};
use crate::schema::Action;

const SIZE: usize = LoopEvent::COUNT;
/// An event that repeats this near to once does so once, but for rounding.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone)]
pub(super) struct Matrix {
    /// How many of each event (the column) are expected to follow directly from one event (the row).
    means: [[f64; SIZE]; SIZE],
    /// For each use of a slot, the ticks of its cooldown. It is infinite for an empty slot.
    cooldowns: [f64; SIZE],
}

impl Matrix {
    /// What holds in any fight.
    pub(super) fn base(content: &Content) -> Self {
        let mut matrix = Self {
            means: [[0.0; SIZE]; SIZE],
            cooldowns: [f64::INFINITY; SIZE],
        };
        for seat in Seat::BOTH {
            for slot in Slot::BASIC {
                let ticks = ticks_of(content.basic(slot).cooldown);
                matrix.cooldowns[LoopEvent::of_use(slot, seat).0] = ticks.into();
            }
            for (outcome, count) in repeatable(content, seat).0 {
                matrix.add(LoopEvent::of_perform(Action::Last, seat), outcome, count);
            }
        }
        matrix
    }

    pub(super) fn with<'a>(&self, members: impl Iterator<Item = &'a Member> + Clone) -> Self {
        let mut matrix = self.clone();
        for member in members.clone() {
            if let Placement::Active(seat, slot) = member.place {
                matrix.cooldowns[LoopEvent::of_use(slot, seat).0] = member.cooldown.into();
            }
        }
        for link in members.flat_map(|member| &member.links) {
            matrix.add(link.from, link.outcome, link.count);
        }
        matrix
    }

    fn add(&mut self, from: LoopEvent, outcome: LoopOutcome, count: f64) {
        let row = &mut self.means[from.0];
        match outcome {
            LoopOutcome::Raises(to) => row[to.0] += count,
            // A cleared cooldown is one more use, and a part of one is that part of a use.
            LoopOutcome::Shortens(to, ticks) => {
                let share = (f64::from(ticks) / self.cooldowns[to.0]).min(1.0);
                row[to.0] = (row[to.0] + count * share).min(1.0);
            }
        }
    }

    /// The expected number of events in a chain, summed over the events that it may start from.
    /// It is infinite if a chain need not die out, which is when the spectral radius is at least 1.
    ///
    /// This solves `(I - M) x = 1` by Gauss-Jordan elimination. All pivots are positive exactly if the radius is under 1.
    pub(super) fn chain_length(&self) -> f64 {
        let mut means = self.means;
        let mut lengths = [1.0; SIZE];
        for event in 0..SIZE {
            let pivot = 1.0 - std::mem::take(&mut means[event][event]);
            if pivot < TOLERANCE {
                return f64::INFINITY;
            }
            means[event] = means[event].map(|mean| mean / pivot);
            lengths[event] /= pivot;
            let own = means[event];
            let length = lengths[event];
            for (row, sum) in means.iter_mut().zip(&mut lengths) {
                let count = std::mem::take(&mut row[event]);
                if count > 0.0 {
                    *sum += count * length;
                    for (mean, next) in row.iter_mut().zip(own) {
                        *mean += count * next;
                    }
                }
            }
        }
        lengths.iter().sum()
    }

    /// Whether a step from `from` to `to` can lead back to `from`.
    pub(super) fn is_on_cycle(&self, from: LoopEvent, to: LoopEvent) -> bool {
        let mut is_reached = [false; SIZE];
        let mut pending = vec![to.0];
        while let Some(event) = pending.pop() {
            if !std::mem::replace(&mut is_reached[event], true) {
                pending.extend((0..SIZE).filter(|next| self.means[event][*next] > 0.0));
            }
        }
        self.means[from.0][to.0] > 0.0 && is_reached[from.0]
    }
}
