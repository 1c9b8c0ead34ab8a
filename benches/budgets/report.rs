//! Prints figures beside their budgets.

use std::fmt::Display;
use std::time::Instant;

#[derive(Default)]
pub(crate) struct Report {
    misses: usize,
}

impl Report {
    pub(crate) fn row(
        &mut self,
        what: impl Display,
        is_met: bool,
        figure: impl Display,
        budget: impl Display,
    ) {
        self.misses += usize::from(!is_met);
        let verdict = if is_met { "met" } else { "MISSED" };
        println!("{verdict:8} {what}: {figure} (budget: {budget})");
    }

    /// A figure that has no budget.
    pub(crate) fn note(&self, what: impl Display, figure: impl Display) {
        println!("{:8} {what}: {figure}", "");
    }

    pub(crate) fn skip(&self, what: &str, reason: &str) {
        println!("{:8} {what}: {reason}", "not run");
    }

    pub(crate) fn is_met(&self) -> bool {
        self.misses == 0
    }
}

/// The figure that this share of the figures lies at or below.
pub(crate) fn quantile(share: f64, figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures = Vec::from_iter(figures);
    figures.sort_by(f64::total_cmp);
    figures[((figures.len() - 1) as f64 * share).ceil() as usize]
}

pub(crate) fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    quantile(0.5, figures)
}

/// The wall time of some work, in milliseconds. Dropping its result does not count.
pub(crate) fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = work();
    start.elapsed().as_secs_f64() * 1000.0
}
