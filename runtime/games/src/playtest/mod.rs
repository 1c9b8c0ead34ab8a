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
mod notices;
mod report;
mod run;
pub(crate) mod scores;
mod shard;
mod statistics;
mod study;
mod targets;
#[cfg(test)]
mod tests;

pub use chart::{Bin, Section, round_step};
pub use extension::{Extended, Extension, MAX_EXTENDED_RUNS};
pub use lab::{Lab, Watch};
pub(crate) use lab::{Method, Playtested};
pub(crate) use metric::{Degenerate, Statistic};
pub use metric::{Metric, Unit};
pub use notices::Notice;
pub use report::{Figure, Move, Report};
pub(crate) use run::Run;
pub use run::{Halt, MOST_MINUTES, USUAL_MINUTES};
pub use shard::{Shard, Slice};
pub use statistics::Interval;
pub use study::{Baseline, MOST_RUNS, Samples, Study, USUAL_RUNS};
pub(crate) use targets::{CODES, check as check_targets};
pub use targets::{Judgement, Target, Verdict};
