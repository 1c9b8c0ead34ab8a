//! The bots' metrics, measured of people's recordings.
//!
//! Each recording is played again on today's content, so nothing that it says of its own results is believed.

use std::collections::{BTreeMap, HashMap};

use playbench_core::{Address, Project};

use super::comparison::Pairing;
use super::{Figure, Metric, MetricSet, Playtest};
use crate::recording::RecordedSteps;
use crate::snapshot::{PlayStep, Snapshot};
use crate::{Game, GameError, Recording, ReplayError};

/// Why a recording does not count.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LeftOut {
    /// It cannot be played to its end.
    #[error("it cannot be replayed: {0}")]
    Unplayable(#[from] ReplayError),
    /// It ends otherwise in this way, so its inputs were an answer to other content.
    #[error("it ends otherwise on this content: {0}")]
    EndsOtherwise(String),
    /// The caller has asked it to stop.
    #[error("it was cancelled")]
    Cancelled,
}

/// What people's recordings of one game show.
#[derive(Clone, Debug, Default)]
pub struct PeopleReport {
    /// By metric, and then in the order of play.
    pub figures: Vec<Figure>,
    /// For each recording, the records that it gave a sample of, or why it does not count.
    pub plays: Vec<Result<Vec<Address>, LeftOut>>,
}

type Sample = (&'static str, Address, f64);

/// A person's recording, which [`Playtest::observe`] goes through step by step.
pub struct PersonPlay<'a, G: Game> {
    content: &'a G::Content,
    now: Snapshot<G>,
    steps: RecordedSteps<G::Input>,
    should_stop: &'a dyn Fn() -> bool,
    failure: Option<LeftOut>,
    samples: Vec<Sample>,
}

impl<G: Game> PersonPlay<'_, G> {
    /// The game's current state.
    pub fn state(&self) -> &G {
        &self.now.state
    }

    /// Plays the next input or tick, and returns what happened. There is nothing at the end.
    pub fn next_step(&mut self) -> Option<Vec<G::Event>> {
        if (self.should_stop)() {
            self.failure = Some(LeftOut::Cancelled);
        }
        let (number, step) = self.steps.pop().filter(|_| self.failure.is_none())?;
        match (self.now.step(self.content, &step), step) {
            (Err(reason), PlayStep::Input(input)) => {
                self.failure = Some(ReplayError::Input(number, input.to_string(), reason).into());
                None
            }
            (events, _) => events.ok(),
        }
    }

    /// Plays until the next game comes to its result. Returns whether one has.
    pub fn reach_next_ending(&mut self) -> bool {
        let mut had_ended = self.state().has_ended(self.content);
        while self.next_step().is_some() {
            let has_ended = self.state().has_ended(self.content);
            if has_ended && !had_ended {
                return true;
            }
            had_ended = has_ended;
        }
        false
    }

    /// Notes one sample.
    pub fn note(&mut self, metric: &Metric, subject: &Address, value: impl Into<f64>) {
        self.samples
            .push((metric.name, subject.clone(), value.into()));
    }
}

fn samples_of<G: Playtest>(
    content: &G::Content,
    recording: &Recording,
    should_stop: &dyn Fn() -> bool,
) -> Result<Vec<Sample>, LeftOut> {
    let saved = recording.saved::<G>().map_err(ReplayError::from)?;
    let mut play = PersonPlay {
        content,
        now: Snapshot::<G>::start(content, &recording.start(), saved).map_err(ReplayError::from)?,
        steps: recording.steps::<G>().map_err(ReplayError::from)?,
        should_stop,
        failure: None,
        samples: Vec::new(),
    };
    G::observe(content, &mut play);
    while play.next_step().is_some() {}
    let difference = recording.difference(&play.now.endings(), &play.state().outcome(content));
    match play.failure.or(difference.map(LeftOut::EndsOtherwise)) {
        Some(reason) => Err(reason),
        None => Ok(play.samples),
    }
}

pub(super) fn report<G: Playtest>(
    project: &Project,
    recordings: &[&Recording],
    should_stop: &dyn Fn() -> bool,
) -> Result<PeopleReport, GameError> {
    let content = G::load(project).map_err(GameError::Content)?;
    let mut report = PeopleReport::default();
    let mut series: HashMap<(&str, Address), BTreeMap<u32, f64>> = HashMap::new();
    for recording in recordings {
        let note_all = |samples: Vec<Sample>| {
            let mut subjects = Vec::new();
            for (metric, subject, value) in samples {
                if !subjects.contains(&subject) {
                    subjects.push(subject.clone());
                }
                let values = series.entry((metric, subject)).or_default();
                values.insert(values.len() as u32, value);
            }
            subjects
        };
        let samples = samples_of::<G>(&content, recording, should_stop);
        report.plays.push(samples.map(note_all));
    }
    let subjects = G::subjects(&content);
    for metric in G::Metrics::ALL {
        for subject in subjects
            .iter()
            .filter(|own| own.collection() == metric.collection)
        {
            let pairing = Pairing {
                after: series
                    .remove(&(metric.name, subject.clone()))
                    .unwrap_or_default(),
                before: BTreeMap::new(),
                statistic: metric.statistic,
            };
            report
                .figures
                .extend(Figure::new(subject, metric, &pairing));
        }
    }
    Ok(report)
}
