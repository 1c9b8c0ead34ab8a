//! What `playtest` measures, and a target can name.

use playbench::sim::playtest::{Metric, MetricSet, Statistic, Unit};

pub(crate) const WIN_RATE: Metric = Metric::new(
    "journeys",
    "win_rate",
    "Win rate",
    Unit::Share,
    Statistic::Rate,
);
pub(crate) const COINS: Metric = Metric::new(
    "journeys",
    "coins",
    "Coins at the end",
    Unit::Count,
    Statistic::Mean,
)
.with_histogram();

#[derive(Clone)]
pub(crate) struct Metrics;

impl MetricSet for Metrics {
    const NAME: &str = "CaravanMetric";
    const HELP: &str = "What the bot measures.";
    const ALL: &[Metric] = &[WIN_RATE, COINS];
}
