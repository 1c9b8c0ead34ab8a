//! The metrics of a game that names them while it runs.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Metric, Statistic, Unit};

/// A metric as an external game declares it, and as a shard stores it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DeclaredMetric {
    /// Its name in samples, targets and reports.
    pub name: String,
    /// The collection whose records it is measured of.
    pub collection: String,
    /// What its samples are.
    pub kind: MetricKind,
}

/// What the samples of a [`DeclaredMetric`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MetricKind {
    /// From 0 to 1, such as whether a play was won.
    Rate,
    /// Any number.
    Mean,
}

/// The metrics of a declaration. Figures borrow their metrics for good, so each different declaration is allocated once.
pub(super) fn intern(declared: &[DeclaredMetric]) -> &'static [Metric] {
    type Interned = HashMap<Vec<DeclaredMetric>, &'static [Metric]>;
    static INTERNED: LazyLock<Mutex<Interned>> = LazyLock::new(Mutex::default);
    let metric = |own: &DeclaredMetric| {
        let (unit, statistic) = match own.kind {
            MetricKind::Rate => (Unit::Share, Statistic::Rate),
            MetricKind::Mean => (Unit::Number, Statistic::Mean),
        };
        let title = format!("{} of {}", own.name, own.collection);
        let [collection, name] = [&own.collection, &own.name].map(|text| &*text.clone().leak());
        Metric::new(collection, name, title.leak(), unit, statistic)
    };
    let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
    interned
        .entry(declared.to_vec())
        .or_insert_with(|| Vec::from_iter(declared.iter().map(metric)).leak())
}
