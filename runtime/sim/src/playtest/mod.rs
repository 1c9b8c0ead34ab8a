//! The playtest lab: bots play a game many times over, and their results become figures with intervals.
//!
//! A *run* is one round of all of a game's experiments, on a seed of its own. It gives one sample of each
//! *series*: a metric of a subject. Runs share nothing, so any thread or machine can play any of them, and
//! two versions of the content can be compared run by run.

mod chart;
mod comparison;
mod extension;
mod lab;
mod metric;
mod metric_name;
mod notices;
mod report;
mod run;
pub mod scores;
mod shard;
mod statistics;
mod study;
mod targets;

pub use chart::{Bin, Section, round_step};
pub use extension::{Extended, Extension, MAX_EXTENDED_RUNS};
pub(crate) use lab::PlaytestRules;
pub use lab::{Lab, Playtest, RunOptions, UnknownSubject};
pub use metric::{Degenerate, Metric, Statistic, Unit};
pub use metric_name::{MetricName, MetricSet};
pub use notices::Notice;
pub use report::{Figure, Move, Report};
pub use run::{DEFAULT_MINUTES, MAX_MINUTES, Play, PlaytestError, Run};
pub use shard::{MergeError, Shard, ShardError, Slice};
pub use statistics::Interval;
pub use study::{Baseline, DEFAULT_RUNS, MAX_RUNS, Samples, Study};
pub(crate) use targets::{CODES, check as check_targets};
pub use targets::{Judgement, Target, Verdict};
