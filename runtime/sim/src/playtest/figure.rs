//! The estimate of one metric of one subject.

use playbench_core::Address;
use serde::{Serialize, Serializer};

use super::comparison::Pairing;
use super::histogram::histogram;
use super::{Bin, Interval, Metric, Statistic, TargetResult};

/// The estimate of one metric of one subject, from all the runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// The record that is measured.
    pub subject: Address,
    /// What is measured of it.
    #[serde(serialize_with = "name_of")]
    pub metric: &'static Metric,
    /// The estimate, with its confidence interval.
    #[serde(flatten)]
    pub interval: Interval,
    /// How many runs gave a sample of it.
    pub samples: usize,
    /// Of its samples, if its metric asks for one.
    pub histogram: Option<Vec<Bin>>,
    /// The same figure on the content that is compared with, if that has it.
    pub before: Option<Interval>,
    /// Whether it differs significantly from that, by a paired t-test.
    pub moved: bool,
    /// Its target and the verdict on that, if it has one.
    #[serde(skip)]
    pub target: Option<TargetResult>,
    /// The runs that gave its lowest sample, and its highest.
    #[serde(skip)]
    pub(super) extreme_runs: [u32; 2],
}

fn name_of<S: Serializer>(metric: &Metric, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(metric.name)
}

impl Figure {
    pub(super) fn new(
        subject: &Address,
        metric: &'static Metric,
        pairing: &Pairing,
    ) -> Option<Self> {
        let [before, samples] = [&pairing.before, &pairing.after]
            .map(|samples| Vec::from_iter(samples.values().copied()));
        let by_value = |a: &(&u32, &f64), b: &(&u32, &f64)| a.1.total_cmp(b.1);
        Some(Self {
            subject: subject.clone(),
            metric,
            interval: metric.estimate(&samples)?,
            samples: samples.len(),
            histogram: metric.has_histogram.then(|| histogram(&samples)),
            before: metric.estimate(&before),
            moved: false,
            target: None,
            extreme_runs: [
                *pairing.after.iter().min_by(by_value)?.0,
                *pairing.after.iter().max_by(by_value)?.0,
            ],
        })
    }

    /// What it is called under its metric's heading.
    pub fn label(&self) -> &str {
        self.metric.label.unwrap_or(self.subject.id())
    }

    /// Its name where no heading says what it is: `battles/meadow win_rate`.
    pub fn name(&self) -> String {
        format!("{} {}", self.subject, self.metric.name)
    }

    /// Whether it involves no chance, and so has no interval to show.
    pub fn is_exact(&self) -> bool {
        self.metric.statistic == Statistic::Exact
    }

    /// Whether its target fails the playtest.
    pub fn fails(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.fails)
    }

    /// Whether it clearly favours someone, where it could be even.
    pub fn is_uneven(&self) -> bool {
        self.metric
            .even
            .is_some_and(|even| even < self.interval.low || even > self.interval.high)
    }

    /// A value of it with its interval: `62% (55 to 68%)`.
    pub fn show(&self, interval: Interval) -> String {
        let unit = self.metric.unit;
        let value = unit.show(interval.value);
        if self.is_exact() {
            value
        } else {
            format!("{value} ({})", unit.show_interval(interval))
        }
    }
}
