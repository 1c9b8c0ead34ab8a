//! Plays a playtest in the background, and publishes its figures as they grow.

use std::sync::Arc;

use playbench_core::Project;
use playbench_lab::Lab;
use playbench_sim::playtest::{Baseline, Playtester, Report, RunOptions, Samples, Study};

use crate::balance::PlaytestSettings;
use crate::balance::work::{BalanceError, Progress};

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
    pub(super) compared: Option<Project>,
    /// That of a built-in game, whose runs can be watched. An external game's would keep its processes running.
    pub(super) playtester: Option<Arc<Playtester>>,
    pub(super) study: Study,
    pub(super) report: Report,
}

/// The inputs of a playtest.
pub(super) struct PlaytestRequest {
    pub(super) lab: Lab,
    pub(super) settings: PlaytestSettings,
    pub(super) only: Option<String>,
    pub(super) project: Project,
    pub(super) compared: Option<(CompareWith, Project)>,
    /// Its runs are not played again, where they were on the same content.
    pub(super) last: Option<Arc<PlaytestResult>>,
}

impl PlaytestRequest {
    pub(super) fn run(
        self,
        progress: &Progress<Arc<PlaytestResult>>,
        options: RunOptions<'_>,
    ) -> Result<(), BalanceError> {
        let PlaytestSettings {
            runs,
            seed,
            minutes,
        } = self.settings;
        let playtester =
            self.lab
                .playtester_with_targets(&self.project, seed, options.should_stop)?;
        let only = self
            .only
            .map(|name| playtester.subjects_named(&name))
            .transpose()?
            .unwrap_or_default();
        let playtester = Arc::new(playtester.only(&only));
        let open = |(against, project): (CompareWith, Project)| {
            let compared = self
                .lab
                .playtester(&project, seed, options.should_stop)
                .map_err(|error| BalanceError::in_baseline(against.words(), error))?;
            Ok::<_, BalanceError>((
                against.words(),
                compared.only(&Baseline::with_former_addresses(&playtester, &only)),
            ))
        };
        let compared = self
            .compared
            .clone()
            .map(open)
            .transpose()?
            .filter(|(_, compared)| !compared.has_content_of(&playtester));
        // A run that ended within more minutes might not within these. An external game's code may have changed.
        let last = self
            .last
            .as_ref()
            .filter(|last| {
                last.playtester
                    .as_ref()
                    .is_some_and(|own| own.minutes <= minutes)
            })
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

        let mut study = playtester.study(runs);
        study.samples = playtester.resume(runs, known());
        study.baseline = compared.as_ref().map(|(name, compared)| {
            Baseline::new(
                name,
                compared,
                Some(compared.resume(runs, known())),
                &playtester,
            )
        });
        let missing_runs = |samples: &Samples, until: u32| {
            Vec::from_iter((0..until).filter(|run| !samples.has_run(*run)))
        };
        let sides = study
            .baseline
            .iter()
            .map(|baseline| &baseline.samples)
            .chain([&study.samples]);
        progress.expect_runs(sides.map(|samples| missing_runs(samples, runs).len()).sum());
        // In growing batches, so that there is soon something to see.
        let mut until = 0;
        while until < runs {
            until = runs.min(until + (until / 4).max(2 * options.jobs as u32));
            playtester.play(
                &missing_runs(&study.samples, until),
                &mut study.samples,
                options,
            )?;
            if let Some(((name, compared), Baseline { samples, .. })) =
                compared.as_ref().zip(study.baseline.as_mut())
            {
                compared
                    .play(&missing_runs(samples, until), samples, options)
                    .map_err(|error| BalanceError::in_baseline(name, error))?;
            }
            progress.publish(Arc::new(PlaytestResult {
                project: self.project.clone(),
                compared: self.compared.clone().map(|(_, compared)| compared),
                playtester: Some(playtester.clone()).filter(|_| !self.lab.is_external()),
                report: Report::of(&study),
                study: study.clone(),
            }));
        }
        Ok(())
    }
}
