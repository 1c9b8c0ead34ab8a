//! What `playbench playtest` measures, and a target can name.

use playbench_core::RecordType;
use playbench_sim::playtest::{Degenerate, Metric, MetricName, MetricSet, Statistic, Unit};

use super::{Augment, Battle};

/// A metric, as a target names it.
pub type DefenseMetric = MetricName<DefenseMetrics>;

/// All of the game's metrics.
#[derive(Clone, Debug, PartialEq)]
pub struct DefenseMetrics;

impl MetricSet for DefenseMetrics {
    const NAME: &'static str = "DefenseMetric";
    const HELP: &'static str = "What the bots measure in Merge Defense.";
    const ALL: &'static [Metric] = &[WIN_RATE, GATE_LEFT, KILLING_WAVE, WIN_RATE_GAIN, GATE_GAIN];
}

pub(crate) const WIN_RATE: Metric = Metric::new(
    Battle::COLLECTION,
    "win_rate",
    "Battles: win rate",
    Unit::Share,
    Statistic::Rate,
)
.described("How often a battle is won.")
.failing_on(&[Degenerate {
    sample: 0.0,
    // From here on the whole interval is under a half.
    min_runs: 4,
    message: "is never won",
}]);
pub(crate) const GATE_LEFT: Metric = Metric::new(
    Battle::COLLECTION,
    "gate_left",
    "Battles: gate left",
    Unit::Share,
    Statistic::Mean,
)
.described("The share of the gate that is left after a battle.");
pub(crate) const KILLING_WAVE: Metric = Metric::new(
    Battle::COLLECTION,
    "killing_wave",
    "Battles: the wave that kills",
    Unit::Count,
    Statistic::Quantile(0.5),
)
.described("The wave in which a battle is lost, as the median of its losses.")
.with_histogram();
pub(crate) const WIN_RATE_GAIN: Metric = Metric::new(
    Augment::COLLECTION,
    "win_rate_gain",
    "Augments: win rate gained",
    Unit::Gain,
    Statistic::Mean,
)
.described("What an augment adds to the win rate.")
.ranked_around(0.0);
pub(crate) const GATE_GAIN: Metric = Metric::new(
    Augment::COLLECTION,
    "gate_gain",
    "Augments: gate gained",
    Unit::Gain,
    Statistic::Mean,
)
.described("What an augment adds to the share of the gate that is left.")
.ranked_around(0.0);
