//! The seeded random number generator, which is the rules' only source of randomness.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::Serialize;

/// PCG32 (XSH RR 64/32). Recordings depend on its numbers, and on how many each draw takes, so neither may change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Random(Pcg32);

impl Random {
    /// Each `stream` of one seed gives numbers of its own, so that one use of chance does not shift another.
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(Pcg32::new(seed, stream))
    }

    /// A uniformly distributed number from 0 to just under 1.
    pub fn fraction(&mut self) -> f64 {
        f64::from(self.0.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }

    /// A position in a list of this length, each as likely, unless it is empty.
    pub fn below(&mut self, count: usize) -> Option<usize> {
        (count > 0).then(|| (self.fraction() * count as f64) as usize)
    }

    /// True with this probability, from 0 to 1.
    pub fn chance(&mut self, chance: f64) -> bool {
        self.fraction() < chance
    }

    /// A position among `weights`, as likely as its weight, unless they add up to nothing.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
        let mut left = self.fraction() * weights.clone().sum::<f64>();
        let mut likely = weights.enumerate().filter(|(_, weight)| *weight > 0.0);
        // Rounding may leave a little over after the last.
        let last = likely.clone().last();
        let found = likely.find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        found.or(last).map(|(position, _)| position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_numbers_are_those_of_the_published_generator() {
        let mut random = Random::new(42, 54);
        assert_eq!(
            [random.fraction(), random.fraction()].map(|share| (share * 2_f64.powi(32)) as u32),
            [0xa15c_02b7, 0x7b47_f409]
        );
    }
}
