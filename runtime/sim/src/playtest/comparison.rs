//! Which figures differ significantly between two versions of the content.

use std::collections::BTreeMap;

use super::Statistic;
use super::statistics::{PairedTest, quantile_of};

/// The samples of one series on each version of the content, by their runs.
pub(super) struct Pairing {
    pub(super) statistic: Statistic,
    pub(super) before: BTreeMap<u32, f64>,
    pub(super) after: BTreeMap<u32, f64>,
}

impl Pairing {
    /// For each run that has both, how far its sample has gone up. Runs that a change did not touch give 0, and no noise.
    fn differences(&self) -> Vec<f64> {
        let pairs = self
            .before
            .iter()
            .filter_map(|(run, before)| Some([*before, *self.after.get(run)?]));
        let Statistic::Quantile(share) = self.statistic else {
            return pairs.map(|[before, after]| after - before).collect();
        };
        // A quantile has moved if samples have crossed it, more of them one way than the other.
        let mut pooled = Vec::from_iter(self.before.values().chain(self.after.values()).copied());
        pooled.sort_by(f64::total_cmp);
        let sign = |sample: f64| f64::from(sample.total_cmp(&quantile_of(&pooled, share)) as i8);
        pairs
            .map(|[before, after]| sign(after) - sign(before))
            .collect()
    }
}

/// For each pairing, whether its difference is significant, corrected for multiple comparisons.
pub(super) fn have_moved(pairings: &[Pairing]) -> Vec<bool> {
    let tests = Vec::from_iter(
        pairings
            .iter()
            .map(|pairing| PairedTest::of(&pairing.differences())),
    );
    let threshold = PairedTest::threshold(&tests);
    let has_moved = |(pairing, test): (&Pairing, &PairedTest)| match pairing.statistic {
        Statistic::Exact => pairing.before != pairing.after,
        _ => test.p_value <= threshold,
    };
    pairings.iter().zip(&tests).map(has_moved).collect()
}
