//! An external game under a playtest.

use std::collections::HashSet;

use playbench_core::wording::quoted;
use playbench_core::{Address, Project};
use playbench_sim::playtest::{Experiments, Metric, PlaytestError, Playtester, Run};
use serde_json::{Map, Value as Json, json};

use super::content::Content;
use super::protocol::{RANDOM_WIN_RATE, Reason, STEPS, WIN_RATE, invalid};
use crate::turns::{play_at_random, play_by_search};

struct ExternalExperiments {
    content: Content,
    subjects: Vec<Address>,
}

impl Content {
    pub(crate) fn into_playtester(self, project: &Project, seed: u64) -> Playtester {
        let (game, metrics) = (self.pool.game.name.clone(), self.metrics().to_vec());
        let mut seen = HashSet::new();
        let collections = metrics.iter().map(|metric| &metric.collection);
        let records =
            (collections.filter(|own| seen.insert(*own))).flat_map(|own| project.records(own));
        let hash = format!("{:016x}", self.hash);
        let experiments = ExternalExperiments {
            subjects: records.map(|record| record.address()).collect(),
            content: self,
        };
        Playtester::external(&game, metrics, Box::new(experiments), project, hash, seed)
    }
}

impl Experiments for ExternalExperiments {
    fn subjects(&self) -> Vec<Address> {
        self.subjects.clone()
    }

    fn play(&self, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        let seed = run.seed() as u32;
        for subject in &self.subjects {
            if !run.wants(subject) {
                continue;
            }
            let mut play = self.content.play(subject, seed, run.should_stop);
            let samples = if self.content.turns() == Some(subject.collection()) {
                let states = self.content.pool.game.bot_states as usize;
                let random = play_at_random(&mut play, seed)?;
                let searching = play_by_search(&mut play, seed, states)?;
                let mut samples = searching.samples;
                samples.insert(WIN_RATE.to_owned(), searching.is_won.into());
                samples.insert(RANDOM_WIN_RATE.to_owned(), random.is_won.into());
                samples.insert(STEPS.to_owned(), searching.steps.into());
                samples
            } else {
                play.run()?
            };
            if let Err(reason) = note(run, subject, &samples) {
                let line = json!({"samples": samples}).to_string();
                return Err(play.fail(invalid(&reason, &line)).into());
            }
        }
        Ok(())
    }
}

/// A sample that is null or missing is none, as the turns of a win are in a play that was lost.
fn note(run: &mut Run<'_>, subject: &Address, samples: &Map<String, Json>) -> Result<(), Reason> {
    let metrics = run.metrics();
    let is_declared = |name: &&String| metrics.iter().any(|metric| metric.name == *name);
    for metric in metrics
        .iter()
        .filter(|own| own.collection == subject.collection())
    {
        match samples.get(metric.name) {
            Some(Json::Null) => {}
            Some(sample) => run.note(metric, subject, number(metric, sample)?),
            None => {
                if let Some(other) = samples.keys().find(|name| !is_declared(name)) {
                    let [declared, other] = [metric.name, other].map(quoted);
                    return Err(format!(
                        "it has no {declared}, but {other}, which `hello` did not declare"
                    ));
                }
            }
        }
    }
    Ok(())
}

fn number(metric: &Metric, sample: &Json) -> Result<f64, Reason> {
    let range = metric.sample_range();
    let number = sample.as_f64().or(sample.as_bool().map(f64::from));
    number
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            let [low, high] = [range.start(), range.end()];
            format!(
                "{} must be a number from {low} to {high}",
                quoted(metric.name)
            )
        })
}
