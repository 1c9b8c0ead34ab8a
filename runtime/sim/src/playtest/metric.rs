//! What can be measured, and how its numbers are written.

use super::Interval;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// From 0 to 1, shown in percent.
    Share,
    /// The difference of two shares, shown in points.
    Gain,
    Seconds,
    Count,
}

/// How the samples of a series become a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    /// The share of plays in which something happened.
    Rate,
    Mean,
    /// The value that this share of the samples stays under.
    Quantile(f64),
    /// It involves no chance, so only the first run measures it.
    Exact,
}

/// A sample that shows a record to be broken, whatever its targets, if every run gives it.
#[derive(Debug, PartialEq)]
pub struct Degenerate {
    pub sample: f64,
    /// Fewer runs could agree by chance.
    pub min_runs: usize,
    /// What to say of the record: `is never won`.
    pub words: &'static str,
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
    pub unit: Unit,
    pub statistic: Statistic,
    /// Whether its figures are listed from the highest down, and not in the order of play.
    pub is_ranked: bool,
    /// The value that favours nobody.
    pub even: Option<f64>,
    /// Whether its figures come with a histogram of their samples.
    pub is_spread: bool,
    /// The value that goes without saying. A chart leaves such figures out.
    pub usual: Option<f64>,
    /// What has gone wrong, if the figure is clearly over a half.
    pub stalemate: Option<&'static str>,
    pub degenerate: &'static [Degenerate],
}

impl Metric {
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
            is_spread: false,
            usual: None,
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

    pub const fn labelled(self, label: &'static str) -> Self {
        Self {
            label: Some(label),
            ..self
        }
    }

    pub const fn failing_on(self, degenerate: &'static [Degenerate]) -> Self {
        Self { degenerate, ..self }
    }

    pub const fn with_histogram(self) -> Self {
        Self {
            is_spread: true,
            ..self
        }
    }
}

impl Unit {
    /// The least and the most that a value can be.
    pub(crate) fn bounds(self) -> [f64; 2] {
        match self {
            Self::Share => [0.0, 1.0],
            Self::Gain => [-1.0, 1.0],
            Self::Seconds | Self::Count => [0.0, f64::INFINITY],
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
        }
    }

    /// A value as people read it: `62%`.
    pub fn show(self, value: f64) -> String {
        let sign = match self {
            Self::Share => "%",
            Self::Gain => " pt",
            Self::Seconds => " s",
            Self::Count => "",
        };
        self.digits(value) + sign
    }

    /// A round value, for an axis.
    pub fn show_briefly(self, value: f64) -> String {
        self.show(value).replace(".0 ", " ").replace("+0 pt", "0")
    }

    /// The ends of an interval: `55 to 68%`.
    pub fn show_ends(self, Interval { low, high, .. }: Interval) -> String {
        format!("{} to {}", self.digits(low), self.show(high))
    }
}
