//! What a run gives one sample of.

use playbench_core::Address;
use serde::{Deserialize, Serialize};

use super::Metric;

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

/// One run's sample of each series. It may have none: a battle that was won has no killing wave.
pub(super) type Row = Vec<Option<f64>>;
