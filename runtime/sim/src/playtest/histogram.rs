//! Histograms, with bins of a round width.

use serde::Serialize;

const MIN_BINS: f64 = 5.0;
const MAX_BINS: f64 = 16.0;

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bin {
    /// Its lower bound, inclusive.
    pub from: f64,
    /// Its upper bound, exclusive.
    pub to: f64,
    /// How many samples lie in it.
    pub count: usize,
}

impl Bin {
    /// Its range in words. Samples are whole numbers.
    pub fn label(&self) -> String {
        if self.to - self.from > 1.0 {
            format!("{} to {}", self.from, self.to - 1.0)
        } else {
            self.from.to_string()
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `min`.
pub fn round_step(min: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(min).floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|step| *step >= min)
        .unwrap_or(10.0 * power)
}

pub(super) fn histogram(samples: &[f64]) -> Vec<Bin> {
    let [min, max] =
        [f64::min, f64::max].map(|pick| samples.iter().copied().reduce(pick).unwrap_or(0.0));
    let width = round_step(((max - min) / MAX_BINS).max(1.0));
    // A histogram of one or two bars would be a block.
    let max = max.max(min + (MIN_BINS - 1.0) * width);
    let first = (min / width).floor();
    let bin_of = |sample: f64| ((sample / width).floor() - first) as usize;
    let bin = |index: usize| Bin {
        from: (first + index as f64) * width,
        to: (first + index as f64 + 1.0) * width,
        count: 0,
    };
    let mut bins = Vec::from_iter((0..=bin_of(max)).map(bin));
    for sample in samples {
        bins[bin_of(*sample)].count += 1;
    }
    bins
}
