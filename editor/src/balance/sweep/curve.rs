//! Plays a sweep, value by value.

use std::sync::Arc;

use playbench_authoring::Transaction;
use playbench_core::{Address, Project};
use playbench_lab::Lab;
use playbench_sim::playtest::{Figure, Report, RunOptions};
use serde_json::Value as Json;

use crate::balance::PlaytestSettings;
use crate::balance::work::{BalanceError, Progress};

type PointResult = Result<Vec<Figure>, Arc<BalanceError>>;

/// The figures of one subject at each value, or why there are none.
#[derive(Clone)]
pub(super) struct Curve {
    /// What it is measured on.
    pub(super) project: Project,
    pub(super) address: Address,
    pub(super) subject: Address,
    pub(super) points: Vec<(f64, PointResult)>,
}

impl Curve {
    pub(super) fn measure(
        mut self,
        lab: &Lab,
        values: Vec<(f64, Json)>,
        settings: PlaytestSettings,
        progress: &Progress<Self>,
        options: RunOptions<'_>,
    ) {
        progress.expect_runs(values.len() * settings.runs as usize);
        for (value, json) in values.into_iter().take_while(|_| !(options.should_stop)()) {
            let figures = || {
                let mut edit = Transaction::new(&self.project, "Sweep");
                edit.set(&self.address, &json)?;
                let playtester = lab
                    .playtester(edit.project(), settings.seed, options.should_stop)?
                    .only(std::slice::from_ref(&self.subject));
                let mut study = playtester.study(settings.runs);
                playtester.play(
                    &Vec::from_iter(0..settings.runs),
                    &mut study.samples,
                    options,
                )?;
                Ok(Report::of(&study).results)
            };
            self.points.push((value, figures().map_err(Arc::new)));
            progress.publish(self.clone());
        }
    }

    pub(super) fn figures(&self) -> impl Iterator<Item = (f64, &Figure)> {
        self.points
            .iter()
            .flat_map(|(value, figures)| figures.iter().flatten().map(|figure| (*value, figure)))
    }
}
