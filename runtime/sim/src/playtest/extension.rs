//! More runs for the subjects whose targets a playtest has left undecided.

use std::collections::BTreeSet;

use playbench_core::Address;
use serde::Serialize;

use super::study::Series;
use super::{Report, Statistic, Study, Verdict};

/// An undecided subject's runs are doubled until it has this many.
pub const MAX_EXTENDED_RUNS: u32 = 1600;

/// A subject that has had more runs than the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Extended {
    pub subject: Address,
    pub runs: u32,
}

/// Runs that are to be played for some subjects only.
pub struct Extension {
    pub numbers: Vec<u32>,
    pub subjects: Vec<Address>,
}

impl Study {
    /// Grants as many runs again to the subjects that are undecided after all runs so far, unless they are at the cap.
    ///
    /// A subject's own targets decide that, so it gets the same runs among any others.
    pub fn extend(&mut self) -> Option<Extension> {
        let most = self.extended.iter().map(|extended| extended.runs).max();
        let played = most.unwrap_or(self.runs);
        let runs = (2 * played).min(MAX_EXTENDED_RUNS);
        if runs <= played {
            return None;
        }
        let mut subjects = BTreeSet::new();
        for judged in Report::of(self).targets {
            let series = Series {
                subject: judged.target.subject,
                metric: judged.target.metric,
            };
            let is_random = series
                .metric_among(self.metrics)
                .is_some_and(|metric| metric.statistic != Statistic::Exact);
            if judged.verdict == Verdict::Undecided && is_random {
                subjects.insert(series.subject);
            }
        }
        self.extended
            .retain(|extended| !subjects.contains(&extended.subject));
        self.extended
            .extend(subjects.iter().map(|subject| Extended {
                subject: subject.clone(),
                runs,
            }));
        (!subjects.is_empty()).then(|| Extension {
            numbers: Vec::from_iter(played..runs),
            subjects: Vec::from_iter(subjects),
        })
    }
}
