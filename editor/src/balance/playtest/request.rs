//! Plays a playtest in the background, and posts its figures as they grow.

use std::sync::Arc;

use playbench_core::Project;
use playbench_sim::playtest::{Baseline, Lab, Report, RunOptions, Samples, Study};

use crate::balance::PlaytestSettings;
use crate::balance::work::{BalanceError, Progress};
use crate::context::Plugins;

/// Which content a playtest takes as its baseline.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum CompareWith {
    Nothing,
    #[default]
    Saved,
    Last,
}

impl CompareWith {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Saved => "the saved files",
            Self::Last => "the last playtest",
        }
    }
}

/// A playtest so far, with what it was run on.
pub(super) struct PlaytestResult {
    pub(super) project: Project,
    /// What it was to be compared with.
    pub(super) past: Option<Project>,
    pub(super) lab: Arc<Lab>,
    pub(super) study: Study,
    pub(super) report: Report,
}

/// All that a playtest goes by.
pub(super) struct PlaytestRequest {
    pub(super) plugins: Plugins,
    pub(super) game: String,
    pub(super) settings: PlaytestSettings,
    pub(super) only: Option<String>,
    pub(super) project: Project,
    pub(super) past: Option<(CompareWith, Project)>,
    /// Its runs are not played again, where they were on the same content.
    pub(super) last: Option<Arc<PlaytestResult>>,
}

impl PlaytestRequest {
    pub(super) fn run(
        self,
        progress: &Progress<Arc<PlaytestResult>>,
        watch: RunOptions<'_>,
    ) -> Result<(), BalanceError> {
        let PlaytestSettings {
            runs,
            seed,
            minutes,
        } = self.settings;
        let lab = self
            .settings
            .lab(&self.plugins, &self.project, &self.game)?;
        let only = self
            .only
            .map(|name| {
                lab.subjects_named(&name)
                    .map_err(|error| BalanceError::Setup(error.to_string()))
            })
            .transpose()?
            .unwrap_or_default();
        let lab = Arc::new(lab.only(&only));
        let open = |(against, project): (CompareWith, Project)| {
            let past = self
                .settings
                .lab(&self.plugins, &project, &self.game)
                .map_err(|error| BalanceError::in_baseline(against.words(), error))?;
            Ok::<_, BalanceError>((
                against.words(),
                past.only(&Baseline::with_former_addresses(&lab, &only)),
            ))
        };
        let past = self
            .past
            .clone()
            .map(open)
            .transpose()?
            .filter(|(_, past)| !past.has_content_of(&lab));
        // A run that ended within more minutes might not within these.
        let last = self
            .last
            .as_ref()
            .filter(|last| last.lab.minutes <= minutes)
            .map(|last| &last.study)
            .filter(|last| last.seed == seed);
        let known = || {
            last.into_iter().flat_map(|last| {
                last.baseline
                    .iter()
                    .map(|baseline| &baseline.samples)
                    .chain([&last.samples])
            })
        };

        let mut study = lab.study(runs);
        study.samples = lab.resume(runs, known());
        study.baseline = past
            .as_ref()
            .map(|(name, past)| Baseline::new(name, past, Some(past.resume(runs, known())), &lab));
        let lacking = |samples: &Samples, until: u32| {
            Vec::from_iter((0..until).filter(|run| !samples.has_run(*run)))
        };
        let sides = study
            .baseline
            .iter()
            .map(|baseline| &baseline.samples)
            .chain([&study.samples]);
        progress.expect_runs(sides.map(|samples| lacking(samples, runs).len()).sum());
        // In growing batches, so that there is soon something to see.
        let mut until = 0;
        while until < runs {
            until = runs.min(until + (until / 4).max(2 * watch.jobs as u32));
            lab.play(&lacking(&study.samples, until), &mut study.samples, watch)?;
            if let Some(((name, past), Baseline { samples, .. })) =
                past.as_ref().zip(study.baseline.as_mut())
            {
                past.play(&lacking(samples, until), samples, watch)
                    .map_err(|halt| BalanceError::in_baseline(name, halt))?;
            }
            progress.publish(Arc::new(PlaytestResult {
                project: self.project.clone(),
                past: self.past.clone().map(|(_, past)| past),
                lab: lab.clone(),
                report: Report::of(&study),
                study: study.clone(),
            }));
        }
        Ok(())
    }
}
