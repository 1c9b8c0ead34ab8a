//! What `playbench playtest` measures, and a target can name.

use playbench_core::RecordType;
use playbench_sim::playtest::{Degenerate, Metric, MetricName, MetricSet, Statistic, Unit};

use super::Stage;

/// A metric, as a target names it.
pub type SokobanMetric = MetricName<SokobanMetrics>;

/// All of the game's metrics.
#[derive(Clone, Debug, PartialEq)]
pub struct SokobanMetrics;

impl MetricSet for SokobanMetrics {
    const NAME: &'static str = "SokobanMetric";
    const HELP: &'static str = "What the bots measure in Parcel Cat.";
    const ALL: &'static [Metric] = &[DIFFICULTY, EFFORT, WIN_RATE, PUSHES, SOLVED];
}

pub(crate) const DIFFICULTY: Metric = Metric::new(
    Stage::COLLECTION,
    "difficulty",
    "Stages: difficulty",
    Unit::Count,
    Statistic::Exact,
)
.described("A stage's difficulty, as the painter shows it.");
pub(crate) const EFFORT: Metric = Metric::new(
    Stage::COLLECTION,
    "effort",
    "Stages: pushes that a novice tries",
    Unit::Count,
    Statistic::Mean,
)
.described("How many pushes a novice bot tries in a stage.");
pub(crate) const WIN_RATE: Metric = Metric::new(
    Stage::COLLECTION,
    "win_rate",
    "Stages: cleared by a novice",
    Unit::Share,
    Statistic::Rate,
)
.described("How often the novice clears a stage before it gives up.");
pub(crate) const PUSHES: Metric = Metric::new(
    Stage::COLLECTION,
    "pushes",
    "Stages: pushes of the best known solution",
    Unit::Count,
    Statistic::Exact,
)
.described("The pushes of a stage's best known solution.");
pub(crate) const SOLVED: Metric = Metric {
    expected: Some(1.0),
    degenerate: &[Degenerate {
        sample: 0.0,
        min_runs: 1,
        message: "has no known solution",
    }],
    ..Metric::new(
        Stage::COLLECTION,
        "solved",
        "Stages: known to be solvable",
        Unit::Share,
        Statistic::Exact,
    )
    .described("1 if a stage has a known solution, and else 0.")
};
