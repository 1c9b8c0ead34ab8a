//! Playtests: bots play a game many times over, and their results become figures with confidence intervals.
//!
//! A *run* is one round of all of a game's experiments, on a seed of its own. It gives one sample of each
//! *series*: a metric of a subject. Runs share nothing, so any thread or machine can play any of them, and
//! two versions of the content can be compared run by run.

mod baseline;
mod chart;
mod comparison;
mod declared;
mod definition;
mod extension;
mod figure;
mod histogram;
mod metric;
mod metric_name;
mod notices;
mod people;
mod playtester;
mod report;
mod run;
pub mod scores;
mod series;
mod shard;
mod stated_targets;
mod statistics;
mod study;
mod targets;

pub use chart::Section;
pub use declared::{DeclaredMetric, MetricKind};
pub(crate) use definition::PlaytestRules;
pub use definition::{Experiments, Playtest};
pub use extension::{Extension, MAX_EXTENDED_RUNS};
pub use figure::Figure;
pub use histogram::{Bin, round_step};
pub use metric::{Degenerate, Metric, Statistic, Unit};
pub use metric_name::{MetricName, MetricSet};
pub use notices::Notice;
pub use people::{LeftOut, PeopleReport, PersonPlay};
pub use playtester::{MAX_THREADS, Playtester, RunOptions, UnknownSubject, subjects_named};
pub use report::{MovedFigure, Report};
pub use run::{BotPlay, DEFAULT_MINUTES, MAX_MINUTES, PlaytestError, Run};
pub use shard::{InvalidSlice, MergeError, Shard, ShardError, Slice};
pub(crate) use stated_targets::{CODES, check_built_in, check_external};
pub use statistics::Interval;
pub use study::{Baseline, DEFAULT_RUNS, Extended, FieldChange, MAX_RUNS, Samples, Study};
pub use targets::{Target, TargetResult, Verdict};
