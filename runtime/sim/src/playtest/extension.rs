//! More runs for the subjects whose targets a playtest has left undecided.

use std::collections::BTreeSet;

use playbench_core::Address;

use super::series::Series;
use super::{Extended, Report, Statistic, Study, Verdict};

/// An undecided subject's runs are doubled until it has this many.
pub const MAX_EXTENDED_RUNS: u32 = 1600;

/// Runs that are to be played for some subjects only.
pub struct Extension {
    /// The numbers of the runs, from 0.
    pub numbers: Vec<u32>,
    /// The records to measure in them.
    pub subjects: Vec<Address>,
}

impl Study {
    /// Grants as many runs again to the subjects that are undecided after all runs so far, unless they are at the cap.
    ///
    /// A subject's own targets decide that, so it gets the same runs among any others.
    pub fn extend(&mut self) -> Option<Extension> {
        let max_runs = self.extended.iter().map(|extended| extended.runs).max();
        let played = max_runs.unwrap_or(self.runs);
        let runs = (2 * played).min(MAX_EXTENDED_RUNS);
        if runs <= played {
            return None;
        }
        let mut subjects = BTreeSet::new();
        for result in Report::of(self).targets {
            let series = Series {
                subject: result.target.subject,
                metric: result.target.metric,
            };
            let is_random = series
                .metric_among(self.metrics)
                .is_some_and(|metric| metric.statistic != Statistic::Exact);
            if result.verdict == Verdict::Undecided && is_random {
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
