//! Looks for values of some numbers with which a game meets its targets.
//!
//! Each round is an ordinary playtest, on a seed of its own. If that fails, one missed target is searched for on
//! other seeds, and the next round judges what was found.

mod goal;
mod number;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use goal::Goal;
pub use number::{MAX_MAGNITUDE, Number, NumberError};
use playbench_authoring::{EditError, Transaction};
use playbench_core::{Address, Project};
use playbench_sim::playtest::{
    DEFAULT_RUNS, Extension, Figure, Interval, PlaytestError, Playtester, Report, RunOptions,
    Study, Target, TargetResult, Unit,
};
use search::{Found, Search};

use crate::{Lab, LabError};

/// The most numbers that are varied together.
pub const MAX_NUMBERS: usize = 16;
/// So many runs near an answer settle it. A smaller number of confirming runs lowers it.
const EFFORT: u32 = 1000;
/// One target is searched for at most so many times.
const MAX_SEARCHES: usize = 3;
/// The most that a figure can lie outside its target, as `Tuning::shortfall` measures it.
const MAX_DISTANCE: f64 = 2.0;
/// Sets the seeds of a search apart from those of any round.
const SEARCH_SEED: u64 = 0x5ea2_c400_0000_0000;

/// Why nothing was tuned.
#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    /// The content as it is cannot be played.
    #[error(transparent)]
    Lab(#[from] LabError),
    /// It cannot be played with some values, which the text names.
    #[error("with {0}, {1}")]
    WithValues(String, Box<LabError>),
    /// A value cannot be set.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// There is nothing to aim at.
    #[error("there is nothing to tune for: no subject that is measured has a target")]
    NoTargets,
    /// A number is named twice.
    #[error("`{0}` is varied twice")]
    Repeated(Address),
    /// There are too many numbers.
    #[error("at most {MAX_NUMBERS} numbers can be varied together")]
    TooManyNumbers,
}

/// What to tune, and for what.
#[derive(Clone)]
pub struct Tuner {
    /// The game.
    pub lab: Lab,
    /// The content to start from.
    pub project: Project,
    /// What may be varied.
    pub numbers: Vec<Number>,
    /// The subjects whose targets count, as `--only` names them. With none, all do.
    pub only: Vec<String>,
    /// How many runs confirm an answer, if that is fixed.
    pub runs: Option<u32>,
    /// The seed of the first round. Each later one has the next.
    pub seed: u64,
}

/// What earlier rounds have done. Targets go by their [`key`]s.
#[derive(Default)]
struct History {
    /// How often each target has been searched for.
    searches: HashMap<String, usize>,
    /// For each number, the target that it was last changed for.
    changed_for: Vec<Option<String>>,
    /// The number of the first run that no search has played.
    next_run: u32,
}

fn key(target: &Target) -> String {
    format!("{} {}", target.subject, target.metric)
}

/// The values that came nearest to the targets.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// Each number, with its new value.
    pub values: Vec<(Number, f64)>,
    /// The playtest of those values, on seeds that were not searched on.
    pub report: Report,
}

impl Tuning {
    /// Whether that playtest passes.
    pub fn is_met(&self) -> bool {
        self.report.failure().is_none()
    }

    /// What has come of the search, in a few words.
    pub fn summary(&self) -> &'static str {
        match (self.is_met(), self.changes().next()) {
            (true, Some(_)) => "These values meet the targets",
            (true, None) => "The targets are met already",
            (false, _) => "No values were found that meet the targets. These came nearest",
        }
    }

    /// The numbers that have another value, with that.
    pub fn changes(&self) -> impl Iterator<Item = &(Number, f64)> {
        self.values
            .iter()
            .filter(|(number, value)| number.value != *value)
    }

    /// Sets the numbers that have another value.
    pub fn apply(&self, edit: &mut Transaction) -> Result<(), EditError> {
        for (number, value) in self.changes() {
            edit.set(&number.address, &number.json(*value))?;
        }
        Ok(())
    }

    /// How many targets fail, and by how much together. One that has no figure is further off than any other.
    fn shortfall(&self) -> (usize, f64) {
        let failing = self.report.targets.iter().filter(|own| own.fails).count();
        let mut distance = MAX_DISTANCE * failing as f64;
        for figure in self.report.results.iter().filter(|figure| figure.fails()) {
            let [min, max] = range_of(figure);
            let (value, nearest) = (
                figure.interval.value,
                figure.interval.value.max(min).min(max),
            );
            distance -= MAX_DISTANCE;
            distance += match figure.metric.unit {
                Unit::Share | Unit::Gain => (value - nearest).abs(),
                _ => (value - nearest).abs() / value.abs().max(nearest.abs()),
            };
        }
        (failing, distance)
    }
}

fn range_of(figure: &Figure) -> [f64; 2] {
    let target = figure.target.as_ref();
    target.map_or([f64::NEG_INFINITY, f64::INFINITY], |own| own.target.ends())
}

impl Tuner {
    /// Searches, and changes nothing.
    pub fn run(&self, options: RunOptions<'_>) -> Result<Tuning, TuneError> {
        let subjects = self.subjects(options)?;
        let clamped = |own: &Number| own.value.clamp(own.range[0], own.range[1]);
        let mut values = Vec::from_iter(self.numbers.iter().map(clamped));
        let mut history = History {
            changed_for: vec![None; values.len()],
            ..History::default()
        };
        let mut best = None::<Tuning>;
        let mut round = 0;
        loop {
            let seed = self.seed.wrapping_add(round as u64);
            let study = self.playtest(&values, &subjects, seed, options)?;
            let tuning = Tuning {
                values: self.numbers.iter().cloned().zip(values.clone()).collect(),
                report: Report::of(&study),
            };
            let mut next = None;
            if round < MAX_SEARCHES * (values.len() + 1) {
                next = self.next_values(&values, &study, &tuning.report, &mut history, options)?;
            }
            let better = best.filter(|best| best.shortfall() < tuning.shortfall());
            let nearest = better.unwrap_or(tuning);
            match next {
                Some(next) => (values, best) = (next, Some(nearest)),
                None => return Ok(nearest),
            }
            round += 1;
        }
    }

    /// Searches for each target that needs it, until one search changes a value.
    fn next_values(
        &self,
        values: &[f64],
        study: &Study,
        report: &Report,
        history: &mut History,
        options: RunOptions<'_>,
    ) -> Result<Option<Vec<f64>>, TuneError> {
        let searches = |target: &Target| history.searches.get(&key(target)).copied().unwrap_or(0);
        let mut open = Vec::new();
        for TargetResult { target, fails, .. } in &report.targets {
            let is_its =
                |own: &&Figure| own.subject == target.subject && own.metric.name == target.metric;
            let found = report.results.iter().find(is_its).map(|own| own.interval);
            // An answer at the edge of its range might fail the next playtest.
            let is_marginal = |Interval { low, high, .. }| {
                let [min, max] = target.ends();
                searches(target) > 0 && (low < min || high > max) && 1.5 * (high - low) < max - min
            };
            if searches(target) < MAX_SEARCHES && (*fails || found.is_some_and(is_marginal)) {
                open.push(((!fails, searches(target)), target, found));
            }
        }
        open.sort_by_key(|(priority, ..)| *priority);
        for (_, target, found) in open {
            let Some(goal) = Goal::new(study, target, found, self.runs) else {
                continue;
            };
            let start = (
                values,
                study.samples.values(&target.subject, &target.metric),
            );
            let found = self.search(target, &goal, start, history, options)?;
            let count = history.searches.entry(key(target)).or_default();
            let new;
            (new, *count) = match found {
                Found::Crossing(new) => (new, *count + 1),
                Found::Nearest(new) => (new, MAX_SEARCHES),
            };
            for number in (0..new.len()).filter(|own| new[*own] != values[*own]) {
                history.changed_for[number] = Some(key(target));
            }
            if new != values {
                return Ok(Some(new));
            }
        }
        Ok(None)
    }

    /// Those that count and have a target.
    fn subjects(&self, options: RunOptions<'_>) -> Result<Vec<Address>, TuneError> {
        if self.numbers.len() > MAX_NUMBERS {
            return Err(TuneError::TooManyNumbers);
        }
        for (index, number) in self.numbers.iter().enumerate() {
            if self.numbers[..index]
                .iter()
                .any(|own| own.address == number.address)
            {
                return Err(TuneError::Repeated(number.address.clone()));
            }
        }
        let playtester =
            (self.lab).playtester_with_targets(&self.project, self.seed, options.should_stop)?;
        let mut only = Vec::new();
        for name in &self.only {
            only.extend(playtester.subjects_named(name).map_err(LabError::from)?);
        }
        let playtester = playtester.only(&only);
        match playtester.targets() {
            [] => Err(TuneError::NoTargets),
            targets => Ok(targets
                .iter()
                .map(|target| target.subject.clone())
                .collect()),
        }
    }

    fn changes<'a>(&'a self, values: &'a [f64]) -> impl Iterator<Item = (&'a Number, f64)> {
        let all = self.numbers.iter().zip(values.iter().copied());
        all.filter(|(number, value)| number.value != *value)
    }

    fn with_values(&self, values: &[f64]) -> Result<Project, EditError> {
        let mut edit = Transaction::new(&self.project, "Tune");
        for (number, value) in self.changes(values) {
            edit.set(&number.address, &number.json(value))?;
        }
        Ok(edit.project().clone())
    }

    fn error_with(&self, values: &[f64], error: LabError) -> TuneError {
        let changes = self
            .changes(values)
            .map(|(own, value)| format!("{} at {value}", own.address));
        match Vec::from_iter(changes).join(" and ") {
            changes if changes.is_empty() => error.into(),
            changes => TuneError::WithValues(changes, error.into()),
        }
    }

    /// What `playbench playtest` would play.
    fn playtest(
        &self,
        values: &[f64],
        subjects: &[Address],
        seed: u64,
        options: RunOptions<'_>,
    ) -> Result<Study, TuneError> {
        let project = self.with_values(values)?;
        let play = || {
            let playtester = self.lab.playtester(&project, seed, options.should_stop)?;
            let playtester = playtester.only(subjects);
            let mut study = playtester.study(self.runs.unwrap_or(DEFAULT_RUNS));
            playtester.play(&Vec::from_iter(0..study.runs), &mut study.samples, options)?;
            while self.runs.is_none()
                && let Some(Extension { numbers, subjects }) = study.extend()
            {
                playtester.play_only(&subjects, &numbers, &mut study.samples, options)?;
            }
            Ok(study)
        };
        play().map_err(|error| self.error_with(values, error))
    }

    fn search(
        &self,
        target: &Target,
        goal: &Goal,
        start: (&[f64], Vec<f64>),
        history: &mut History,
        options: RunOptions<'_>,
    ) -> Result<Found, TuneError> {
        // Another target's number comes last, since changing it may undo that.
        let is_free = |own: &Option<String>| own.as_ref().is_none_or(|name| *name == key(target));
        let preferred = Vec::from_iter(history.changed_for.iter().map(is_free));
        let next_run = &mut history.next_run;
        let effort = self
            .runs
            .map_or(EFFORT, |runs| runs.max(EFFORT).min(4 * runs));
        let mut loaded: Option<(Vec<f64>, Playtester)> = None;
        let mut sample = |values: &[f64], runs: usize| {
            let numbers = if goal.is_exact() {
                0..1
            } else {
                *next_run..*next_run + runs as u32
            };
            *next_run += runs as u32;
            let playtester = match loaded.take().filter(|(own, _)| own == values) {
                Some((_, playtester)) => playtester,
                None => {
                    // An edit is refused where it would break a rule of the schema.
                    let Ok(project) = self.with_values(values) else {
                        return Ok(None);
                    };
                    let seed = self.seed ^ SEARCH_SEED;
                    let playtester = self.lab.playtester(&project, seed, options.should_stop)?;
                    playtester.only(std::slice::from_ref(&target.subject))
                }
            };
            let mut samples = playtester.study(0).samples;
            playtester.play(&Vec::from_iter(numbers), &mut samples, options)?;
            loaded = Some((values.to_vec(), playtester));
            Ok(Some(samples.values(&target.subject, &target.metric)))
        };
        let mut sampler = |values: &[f64], runs: usize| {
            let error = match sample(values, runs) {
                Ok(samples) => return Ok(samples),
                Err(LabError::External(error)) => LabError::Playtest(error.into()),
                Err(error) => error,
            };
            match error {
                LabError::Game(_)
                | LabError::Playtest(
                    PlaytestError::Stalemate { .. } | PlaytestError::Reported(_),
                ) => Ok(None),
                error => Err(self.error_with(values, error)),
            }
        };
        Search::new(&self.numbers, goal, start, effort as usize, &mut sampler).run(&preferred)
    }
}
