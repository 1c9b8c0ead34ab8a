//! Playtests: bots play a game many times over, and their results become figures with confidence intervals.
//!
//! A *run* is one round of all of a game's experiments, on a seed of its own. It gives one sample of each
//! *series*: a metric of a subject. Runs share nothing, so any thread or machine can play any of them, and
//! two versions of the content can be compared run by run.

mod baseline;
mod chart;
mod comparison;
mod definition;
mod extension;
mod figure;
mod histogram;
mod metric;
mod metric_name;
mod notices;
mod playtester;
mod report;
mod run;
pub mod scores;
mod series;
mod shard;
mod statistics;
mod study;
mod targets;

pub use chart::Section;
pub use definition::Playtest;
pub(crate) use definition::PlaytestRules;
pub use extension::{Extension, MAX_EXTENDED_RUNS};
pub use figure::Figure;
pub use histogram::{Bin, round_step};
pub use metric::{Degenerate, Metric, Statistic, Unit};
pub use metric_name::{MetricName, MetricSet};
pub use notices::Notice;
pub use playtester::{Playtester, RunOptions, UnknownSubject};
pub use report::{MovedFigure, Report};
pub use run::{BotPlay, DEFAULT_MINUTES, MAX_MINUTES, PlaytestError, Run};
pub use shard::{InvalidSlice, MergeError, Shard, ShardError, Slice};
pub use statistics::Interval;
pub use study::{Baseline, DEFAULT_RUNS, Extended, FieldChange, MAX_RUNS, Samples, Study};
pub(crate) use targets::{CODES, check as check_targets};
pub use targets::{Target, TargetResult, Verdict};
