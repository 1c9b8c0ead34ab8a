//! The raw samples of a playtest, from which a report is made.

use std::collections::{BTreeMap, BTreeSet};

use playbench_core::Address;
use playbench_core::project::Change;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::series::{Row, Series};
use super::{DeclaredMetric, Metric, Target};

/// How many runs a playtest has unless it is told otherwise.
pub const DEFAULT_RUNS: u32 = 200;
/// The most runs that a playtest can be asked for.
pub const MAX_RUNS: u32 = 100_000;

/// The samples of the runs on one version of the content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    /// The hash of that content.
    pub(super) content: String,
    pub(super) series: Vec<Series>,
    /// By the number of the run, from 0.
    pub rows: BTreeMap<u32, Row>,
}

impl Samples {
    /// Each sample of a series, with the number of its run.
    pub fn of(&self, series: usize) -> impl Iterator<Item = (u32, f64)> {
        self.rows
            .iter()
            .filter_map(move |(run, row)| Some((*run, row[series]?)))
    }

    /// The samples of one metric of one subject.
    pub fn values(&self, subject: &Address, metric: &str) -> Vec<f64> {
        let is_it = |series: &Series| series.subject == *subject && series.metric == metric;
        let series = self.series.iter().position(is_it).into_iter();
        Vec::from_iter(series.flat_map(|series| self.of(series).map(|(_, sample)| sample)))
    }

    /// Whether the run of this number, from 0, has been played.
    pub fn has_run(&self, number: u32) -> bool {
        self.rows.contains_key(&number)
    }

    /// How many runs have been played.
    pub fn run_count(&self) -> usize {
        self.rows.len()
    }
}

/// A difference in the content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldChange {
    /// The value or the record that differs.
    pub address: Address,
    /// The old value, or the old id of a record that is renamed. Both values are null for a record that has come or gone, and for a grid.
    pub before: Json,
    /// The new value.
    pub after: Json,
    /// The same in words.
    pub text: String,
}

impl From<Change> for FieldChange {
    fn from(change: Change) -> Self {
        let address = change.address().clone();
        let words = change.to_string();
        // A change's own text leaves the collection out, and a report has room for it.
        let text = match change {
            Change::Added(_) | Change::Removed(_) | Change::Renamed(..) => words,
            Change::Value(..) | Change::Ron(..) | Change::Grid(..) => {
                format!("{}/{words}", address.collection())
            }
        };
        // Bidirectional controls would reverse the rest of a line.
        let text = text.replace(
            |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
            "\u{fffd}",
        );
        let [before, after] = match change {
            Change::Value(_, before, after) => [before, after],
            Change::Renamed(address, old) => [old.into(), address.id().into()],
            _ => Default::default(),
        };
        Self {
            address,
            before,
            after,
            text,
        }
    }
}

/// The version of the content that a study is compared with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub(super) name: String,
    pub(super) changes: Vec<FieldChange>,
    /// Its subjects go by the ids that they have today.
    pub samples: Samples,
}

/// A subject that has had more runs than the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Extended {
    /// The record that is measured.
    pub subject: Address,
    /// How many it has had in all.
    pub runs: u32,
}

/// The settings and the raw samples of a playtest, of which any number of the runs are played. It needs no project to be reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    /// The game's name in the manifest.
    pub game: String,
    #[serde(skip)]
    pub(super) title: String,
    #[serde(skip)]
    pub(super) metrics: &'static [Metric],
    /// The same metrics, if they are those of an external game, which is not there when shards are merged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) declared: Vec<DeclaredMetric>,
    /// How many runs are asked for.
    pub runs: u32,
    /// What each run's seed is derived from.
    pub seed: u64,
    pub(super) targets: Vec<Target>,
    /// The subjects that nothing fails.
    #[serde(default)]
    pub(super) drafts: BTreeSet<Address>,
    /// A shard has a fixed number of runs, so it has none of these.
    #[serde(skip)]
    pub(super) extended: Vec<Extended>,
    /// Those of the current content.
    pub samples: Samples,
    /// What it is compared with, if anything.
    pub baseline: Option<Baseline>,
}

impl Study {
    /// The metric that a target is for.
    pub fn metric_of(&self, target: &Target) -> Option<&'static Metric> {
        let series = Series {
            subject: target.subject.clone(),
            metric: target.metric.clone(),
        };
        series.metric_among(self.metrics)
    }
}
