//! What can be measured, and how its numbers are written.

use super::{Interval, statistics};
use crate::round_to;

/// No sample is larger than this, so that sums of them stay finite.
const MAX_SAMPLE: f64 = 1e20;

/// What a metric's values are, which decides their bounds and how they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// From 0 to 1, shown in percent.
    Share,
    /// The difference of two shares, shown in points.
    Gain,
    /// Game time, from 0 up.
    Seconds,
    /// A plain number, from 0 up.
    Count,
    /// Any number.
    Number,
}

/// How the samples of a series become a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    /// The proportion of plays in which something happened, with a Wilson score interval.
    Rate,
    /// The arithmetic mean, with a Student's t interval.
    Mean,
    /// The value that this share of the samples stays under, with an interval from order statistics.
    Quantile(f64),
    /// It is deterministic, so only the first run measures it.
    Exact,
}

/// A sample that shows a record to be broken, whatever its targets, if every run gives it.
#[derive(Debug, PartialEq)]
pub struct Degenerate {
    /// The value that every run gives.
    pub sample: f64,
    /// Fewer runs could agree by chance.
    pub min_runs: usize,
    /// What to say of the record: `is never won`.
    pub message: &'static str,
}

/// One thing that is measured of each record of a collection.
#[derive(Debug, PartialEq)]
pub struct Metric {
    /// Its name in JSON. In a target it is written in camel case.
    pub name: &'static str,
    /// The collection whose records it is measured of.
    pub collection: &'static str,
    /// What the editor says of it where a target is set.
    pub help: &'static str,
    /// The heading of its figures. Metrics that follow each other may share one.
    pub title: &'static str,
    /// What its figure is called under that heading, if not by its subject's id.
    pub label: Option<&'static str>,
    /// What its values are.
    pub unit: Unit,
    /// How its samples become a figure.
    pub statistic: Statistic,
    /// Whether its figures are listed from the highest down, and not in the order of play.
    pub is_ranked: bool,
    /// The value that favours nobody.
    pub even: Option<f64>,
    /// Whether its figures come with a histogram of their samples.
    pub has_histogram: bool,
    /// The value that is expected of every record. A chart leaves such figures out.
    pub expected: Option<f64>,
    /// What has gone wrong, if the figure is clearly over a half.
    pub stalemate: Option<&'static str>,
    /// The samples that fail the playtest if every run gives one.
    pub degenerate: &'static [Degenerate],
}

impl Metric {
    /// A metric of the records of `collection`. `name` is in snake case, and `title` heads its figures.
    pub const fn new(
        collection: &'static str,
        name: &'static str,
        title: &'static str,
        unit: Unit,
        statistic: Statistic,
    ) -> Self {
        Self {
            name,
            collection,
            help: title,
            title,
            label: None,
            unit,
            statistic,
            is_ranked: false,
            even: None,
            has_histogram: false,
            expected: None,
            stalemate: None,
            degenerate: &[],
        }
    }

    /// The same, with help that says more than its title.
    pub const fn described(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// The same, listed from the highest down around the value `even`.
    pub const fn ranked_around(self, even: f64) -> Self {
        Self {
            is_ranked: true,
            even: Some(even),
            ..self
        }
    }

    /// The same, with its figure called `label` and not by its subject's id.
    pub const fn labelled(self, label: &'static str) -> Self {
        Self {
            label: Some(label),
            ..self
        }
    }

    /// The same, failing the playtest if every run gives one of these samples.
    pub const fn failing_on(self, degenerate: &'static [Degenerate]) -> Self {
        Self { degenerate, ..self }
    }

    /// The same, with a histogram of its samples.
    pub const fn with_histogram(self) -> Self {
        Self {
            has_histogram: true,
            ..self
        }
    }

    /// The least and the most that one sample of it can be.
    pub fn sample_range(&self) -> std::ops::RangeInclusive<f64> {
        let [min, max] = self.unit.bounds();
        min.max(-MAX_SAMPLE)..=max.min(MAX_SAMPLE)
    }

    /// Its figure from these samples, unless they are too few.
    pub fn estimate(&self, samples: &[f64]) -> Option<Interval> {
        let first = *samples.first()?;
        match self.statistic {
            Statistic::Rate => Some(statistics::rate(samples)),
            Statistic::Mean => Some(statistics::mean(samples, self.unit.bounds())),
            Statistic::Quantile(share) => statistics::quantile(samples, share),
            Statistic::Exact => Some(Interval::new(first, first, first)),
        }
    }
}

impl Unit {
    /// The minimum and the maximum of a value.
    pub fn bounds(self) -> [f64; 2] {
        match self {
            Self::Share => [0.0, 1.0],
            Self::Gain => [-1.0, 1.0],
            Self::Seconds | Self::Count => [0.0, f64::INFINITY],
            Self::Number => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    /// A value with no sign of its unit.
    fn digits(self, value: f64) -> String {
        match self {
            // Only all is 100%, and only none is 0%.
            Self::Share if value > 0.0 && value < 1.0 && !(0.01..=0.99).contains(&value) => {
                format!("{:.1}", (value * 100.0).clamp(0.1, 99.9))
            }
            Self::Share => format!("{:.0}", value * 100.0),
            Self::Gain => format!("{:+.1}", (value * 1000.0).round() / 10.0 + 0.0),
            Self::Seconds => format!("{value:.1}"),
            Self::Count if value < 100.0 => ((value * 10.0).round() / 10.0).to_string(),
            Self::Count => format!("{value:.0}"),
            // Three significant digits, and all of a whole part.
            Self::Number => {
                let decimals = (2.0 - libm::log10(value.abs()).floor()).clamp(0.0, 4.0);
                (round_to(value, libm::pow(10.0, decimals)) + 0.0).to_string()
            }
        }
    }

    /// A value as people read it: `62%`.
    pub fn show(self, value: f64) -> String {
        let sign = match self {
            Self::Share => "%",
            Self::Gain => " pt",
            Self::Seconds => " s",
            Self::Count | Self::Number => "",
        };
        self.digits(value) + sign
    }

    /// A round value, for an axis.
    pub fn show_briefly(self, value: f64) -> String {
        self.show(value).replace(".0 ", " ").replace("+0 pt", "0")
    }

    /// The ends of an interval: `55 to 68%`.
    pub(super) fn show_interval(self, Interval { low, high, .. }: Interval) -> String {
        format!("{} to {}", self.digits(low), self.show(high))
    }
}
