//! Where a figure should be brought, and how far samples are from there.

use playbench_sim::playtest::{Interval, MAX_EXTENDED_RUNS, Metric, Statistic, Study, Target};

/// The aim lies inside the target by so many half-widths of the interval that will confirm it.
const MARGIN: f64 = 2.25;
/// A search looks at many intervals, so it widens each from 95% to about 99%.
const WIDENING: f64 = 1.3;

/// One missed target.
pub(super) struct Goal {
    pub(super) metric: &'static Metric,
    pub(super) range: [f64; 2],
    /// Whether the figure is to go up.
    pub(super) is_too_low: bool,
    /// The most runs that the answer will be confirmed with.
    pub(super) confirming_runs: u32,
}

impl Goal {
    /// For a target whose figure is `found`. With no figure there is no direction, so the goal is to get any.
    pub(super) fn new(
        study: &Study,
        target: &Target,
        found: Option<Interval>,
        runs: Option<u32>,
    ) -> Option<Self> {
        let [min, max] = found.map_or([f64::NEG_INFINITY, f64::INFINITY], |_| target.ends());
        Some(Self {
            metric: study.metric_of(target)?,
            range: [min, max],
            is_too_low: found.is_none_or(|own| own.value - min < max - own.value),
            confirming_runs: runs.unwrap_or(MAX_EXTENDED_RUNS),
        })
    }

    /// How far the figure has still to go to the aim, with the interval of that. It is negative once past it.
    pub(super) fn gap(&self, samples: &[f64]) -> Option<Interval> {
        let Interval { value, low, high } = self.metric.estimate(samples)?;
        let [min, max] = self.range;
        let shrinking = (samples.len() as f64 / f64::from(self.confirming_runs)).sqrt();
        let margin = (MARGIN * (high - low) / 2.0 * shrinking).min((max - min) / 2.0);
        let [lowest, highest] = self.metric.unit.bounds();
        let (gap, nearer, farther) = if self.is_too_low {
            (
                (min + margin).min(highest) - value,
                high - value,
                value - low,
            )
        } else {
            (
                value - (max - margin).max(lowest),
                value - low,
                high - value,
            )
        };
        Some(Interval {
            value: gap,
            low: gap - WIDENING * nearer,
            high: gap + WIDENING * farther,
        })
    }

    /// How far inside the range the figure is, with the same for the worse end of its interval.
    pub(super) fn depth(&self, samples: &[f64]) -> Option<[f64; 2]> {
        let Interval { value, low, high } = self.metric.estimate(samples)?;
        let depth = |figure: f64| (figure - self.range[0]).min(self.range[1] - figure);
        Some([depth(value), depth(low).min(depth(high))])
    }

    /// Whether more runs would tell nothing more.
    pub(super) fn is_exact(&self) -> bool {
        self.metric.statistic == Statistic::Exact
    }
}
