//! All that has been measured, before it is boiled down to a report.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use playbench_core::project::Change;
use playbench_core::{Address, Project};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Extended, Lab, Metric, Target};

pub const DEFAULT_RUNS: u32 = 200;
pub const MAX_RUNS: u32 = 100_000;

/// One metric of one subject.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Series {
    pub(super) subject: Address,
    pub(super) metric: String,
}

impl Series {
    pub(super) fn metric_among(&self, metrics: &'static [Metric]) -> Option<&'static Metric> {
        metrics.iter().find(|metric| {
            metric.name == self.metric && metric.collection == self.subject.collection()
        })
    }
}

/// What one run read of each series. A battle that was won has no killing wave.
pub(super) type Row = Vec<Option<f64>>;

/// What runs on one version of the content have read.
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

    pub fn has_run(&self, number: u32) -> bool {
        self.rows.contains_key(&number)
    }

    pub fn run_count(&self) -> usize {
        self.rows.len()
    }
}

/// A difference in the content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldChange {
    pub address: Address,
    /// Both are null for a record that has come or gone, and for a grid.
    pub before: Json,
    pub after: Json,
    /// The same in words.
    pub text: String,
}

impl From<Change> for FieldChange {
    fn from(change: Change) -> Self {
        let (address, words) = (change.address().clone(), change.to_string());
        // A notice over a game leaves the collection out, and a report has room for it.
        let text = match change {
            Change::Added(_) | Change::Removed(_) => words,
            Change::Value(..) | Change::Grid(..) => format!("{}/{words}", address.collection()),
        };
        // These would turn round the rest of a line.
        let text = text.replace(
            |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
            "\u{fffd}",
        );
        let [before, after] = if let Change::Value(_, before, after) = change {
            [before, after]
        } else {
            Default::default()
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

impl Baseline {
    /// What `before` has read so far, if anything, as the past of `now`.
    pub fn new(name: &str, before: &Lab, samples: Option<Samples>, now: &Lab) -> Self {
        let collections = Vec::from_iter(
            now.project
                .collections()
                .filter(|collection| collection.game == Some(now.game))
                .map(|collection| collection.name.as_str()),
        );
        let renames = renames(&now.project, &collections);
        let mut samples = samples.unwrap_or_else(|| before.no_samples());
        for series in &mut samples.series {
            series.subject = renames
                .get(&series.subject)
                .unwrap_or(&series.subject)
                .clone();
        }
        let changes = collections
            .iter()
            .flat_map(|collection| now.project.changes_since(&before.project, collection));
        Self {
            name: name.to_owned(),
            changes: changes.map(FieldChange::from).collect(),
            samples,
        }
    }

    /// The addresses that `subjects` have or once had.
    pub fn with_former_addresses(now: &Lab, subjects: &[Address]) -> Vec<Address> {
        let collections = Vec::from_iter(subjects.iter().map(Address::collection));
        let wanted = BTreeSet::from_iter(subjects);
        let former = renames(&now.project, &collections)
            .into_iter()
            .filter(|(_, new)| wanted.contains(new));
        subjects
            .iter()
            .cloned()
            .chain(former.map(|(old, _)| old))
            .collect()
    }
}

/// The address that each former id has now.
fn renames(project: &Project, collections: &[&str]) -> HashMap<Address, Address> {
    let mut renames = HashMap::new();
    for record in BTreeSet::from_iter(collections)
        .into_iter()
        .flat_map(|collection| project.records(collection))
    {
        let address = record.address();
        let former = record
            .former_ids()
            .map(|id| Address::new(address.collection(), id))
            .filter(|old| project.record(old).is_none());
        renames.extend(former.map(|old| (old, address.clone())));
    }
    renames
}

/// A playtest, of which any number of the runs are played. It needs no project to be reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Study {
    pub game: String,
    #[serde(skip)]
    pub(super) title: &'static str,
    #[serde(skip)]
    pub(super) metrics: &'static [Metric],
    pub runs: u32,
    pub seed: u64,
    pub(super) targets: Vec<Target>,
    /// The subjects that nothing fails.
    #[serde(default)]
    pub(super) drafts: BTreeSet<Address>,
    /// A shard has a fixed number of runs, so it has none of these.
    #[serde(skip)]
    pub(super) extended: Vec<Extended>,
    pub samples: Samples,
    pub baseline: Option<Baseline>,
}
