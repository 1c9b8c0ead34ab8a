//! One version of a game's content, ready for bots to play on many threads.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use playbench_core::{Address, Finding, GameDefinition, Project, suggestion};

use super::declared::intern;
use super::run::RunConfig;
use super::series::{Row, Series};
use super::stated_targets::TargetScope;
use super::{
    DeclaredMetric, Experiments, Figure, Metric, PlaytestError, PlaytestRules, Run, Samples, Study,
    Target,
};
use crate::{GameError, Recording};

/// More jobs than this start no more threads.
pub const MAX_THREADS: usize = 256;

/// A name that stands for nothing that is measured.
#[derive(Debug, thiserror::Error)]
#[error("nothing is measured of `{name}`: {suggestion}")]
pub struct UnknownSubject {
    name: String,
    suggestion: String,
}

/// Those of `all` that `name` stands for: a record by its address or its id, or a whole collection.
pub fn subjects_named(all: &[Address], name: &str) -> Result<Vec<Address>, UnknownSubject> {
    let named = Vec::from_iter(
        all.iter()
            .filter(|subject| {
                subject.collection() == name
                    || subject.id() == name
                    || subject.to_string() == name
                    || name.split_once('/') == Some((subject.collection(), subject.id()))
            })
            .cloned(),
    );
    if named.is_empty() {
        let names = Vec::from_iter(all.iter().map(Address::to_string));
        let known = names
            .iter()
            .map(String::as_str)
            .chain(BTreeSet::from_iter(all.iter().map(Address::collection)));
        return Err(UnknownSubject {
            name: name.to_owned(),
            suggestion: suggestion(name, known),
        });
    }
    Ok(named)
}

/// How runs are played, watched and cancelled.
#[derive(Clone, Copy)]
pub struct RunOptions<'a> {
    /// How many are played at once. It changes no result.
    pub jobs: usize,
    /// Called as each has been played.
    pub on_run: &'a (dyn Fn() + Sync),
    /// Called on every tick. It cancels the playtest by returning true.
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl RunOptions<'_> {
    /// On so many threads, with no progress callback and no cancelling.
    pub fn with_jobs(jobs: usize) -> Self {
        Self {
            jobs,
            on_run: &|| (),
            should_stop: &|| false,
        }
    }
}

/// Plays the runs of a playtest, on one version of one game's content. Their samples go into a [`Study`].
pub struct Playtester {
    pub(super) game: String,
    title: String,
    metrics: &'static [Metric],
    /// Those of an external game.
    declared: Vec<DeclaredMetric>,
    /// The collection of a built-in game's settings.
    settings: Option<&'static str>,
    pub(super) project: Project,
    seed: u64,
    /// A play that has no result after so many minutes of game time is a stalemate.
    pub minutes: u32,
    series: Vec<Series>,
    /// The position in `series` of each subject's metrics.
    positions: HashMap<(Address, &'static str), usize>,
    targets: Vec<Target>,
    content_hash: String,
    experiments: Box<dyn Experiments>,
}

impl Playtester {
    pub(crate) fn built_in(
        definition: &GameDefinition,
        rules: PlaytestRules,
        project: &Project,
        content_hash: String,
        seed: u64,
    ) -> Result<Self, GameError> {
        let experiments = (rules.load)(project)?;
        let playtester = Self {
            title: definition.title.to_owned(),
            metrics: rules.metrics,
            settings: Some(rules.settings),
            ..Self::without_metrics(definition.name, experiments, project, content_hash, seed)
        };
        Ok(playtester.with_all_series())
    }

    /// One for the external game of this name, which has declared these metrics.
    pub fn external(
        game: &str,
        declared: Vec<DeclaredMetric>,
        experiments: Box<dyn Experiments>,
        project: &Project,
        content_hash: String,
        seed: u64,
    ) -> Self {
        let playtester = Self {
            metrics: intern(&declared),
            declared,
            ..Self::without_metrics(game, experiments, project, content_hash, seed)
        };
        playtester.with_all_series()
    }

    fn without_metrics(
        game: &str,
        experiments: Box<dyn Experiments>,
        project: &Project,
        content_hash: String,
        seed: u64,
    ) -> Self {
        Self {
            game: game.to_owned(),
            title: game.to_owned(),
            metrics: &[],
            declared: Vec::new(),
            settings: None,
            project: project.clone(),
            seed,
            minutes: super::DEFAULT_MINUTES,
            series: Vec::new(),
            positions: HashMap::new(),
            targets: Vec::new(),
            content_hash,
            experiments,
        }
    }

    fn with_all_series(mut self) -> Self {
        let subjects = self.experiments.subjects();
        for metric in self.metrics {
            let own = (subjects.iter()).filter(|subject| subject.collection() == metric.collection);
            self.series.extend(own.map(|subject| Series {
                subject: subject.clone(),
                metric: metric.name.to_owned(),
            }));
        }
        self.targets = self.target_scope().targets_of(&self.series);
        self.index();
        self
    }

    fn target_scope(&self) -> TargetScope<'_> {
        TargetScope {
            project: &self.project,
            game: &self.game,
            metrics: self.metrics,
            settings: self.settings,
        }
    }

    /// All that the game measures.
    pub fn metrics(&self) -> &'static [Metric] {
        self.metrics
    }

    /// The target of each series that has one.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    fn index(&mut self) {
        let key = |series: &Series| {
            Some((
                series.subject.clone(),
                series.metric_among(self.metrics)?.name,
            ))
        };
        self.positions = self
            .series
            .iter()
            .zip(0..)
            .filter_map(|(series, position)| Some((key(series)?, position)))
            .collect();
    }

    fn run_config(&self) -> RunConfig<'_> {
        RunConfig {
            game: &self.game,
            metrics: self.metrics,
            project: &self.project,
            seed: self.seed,
            minutes: self.minutes,
            series_count: self.series.len(),
            positions: &self.positions,
        }
    }

    /// The records that are measured.
    pub fn subjects(&self) -> Vec<Address> {
        let mut seen = HashSet::new();
        self.series
            .iter()
            .map(|series| series.subject.clone())
            .filter(|subject| seen.insert(subject.clone()))
            .collect()
    }

    /// Measures only these records, or with none all. Their figures are the same as among all the others.
    pub fn only(mut self, subjects: &[Address]) -> Self {
        let subjects: HashSet<&Address> = subjects.iter().collect();
        let is_kept = |subject: &Address| subjects.is_empty() || subjects.contains(subject);
        self.series.retain(|series| is_kept(&series.subject));
        self.targets.retain(|target| is_kept(&target.subject));
        self.index();
        self
    }

    /// Those of its subjects that `name` stands for: see [`subjects_named`].
    pub fn subjects_named(&self, name: &str) -> Result<Vec<Address>, UnknownSubject> {
        subjects_named(&self.subjects(), name)
    }

    /// The errors in the game's targets.
    pub fn unusable_targets(&self) -> Vec<Finding> {
        self.target_scope()
            .check()
            .into_iter()
            .filter(Finding::is_error)
            .collect()
    }

    /// A study of so many runs, of which none is played yet.
    pub fn study(&self, runs: u32) -> Study {
        let is_draft = |subject: &Address| {
            let record = self.project.record(subject);
            record.is_some_and(|record| record.is_draft())
        };
        Study {
            game: self.game.clone(),
            title: self.title.clone(),
            declared: self.declared.clone(),
            metrics: self.metrics,
            runs,
            seed: self.seed,
            targets: self.targets.clone(),
            drafts: self.subjects().into_iter().filter(is_draft).collect(),
            extended: Vec::new(),
            samples: self.no_samples(),
            baseline: None,
        }
    }

    pub(super) fn no_samples(&self) -> Samples {
        Samples {
            content: self.content_hash.clone(),
            series: self.series.clone(),
            rows: Default::default(),
        }
    }

    /// Those of the first `runs` that one of `earlier` has sampled already, on this very content. They must be of this seed.
    pub fn resume<'a>(&self, runs: u32, earlier: impl IntoIterator<Item = &'a Samples>) -> Samples {
        let mut samples = self.no_samples();
        for known in earlier
            .into_iter()
            .filter(|known| known.content == self.content_hash && known.series == self.series)
        {
            samples.rows.extend(
                known
                    .rows
                    .range(..runs)
                    .map(|(run, row)| (*run, row.clone())),
            );
        }
        samples
    }

    /// Whether the game's records are the same in `other`.
    pub fn has_content_of(&self, other: &Self) -> bool {
        self.content_hash == other.content_hash
    }

    /// Plays the runs of these numbers into `samples`. Of several stalemates it reports the earliest, whatever the threads do.
    pub fn play(
        &self,
        numbers: &[u32],
        samples: &mut Samples,
        options: RunOptions<'_>,
    ) -> Result<(), PlaytestError> {
        self.play_only(&self.subjects(), numbers, samples, options)
    }

    /// Like [`Self::play`], with samples of these subjects alone.
    pub fn play_only(
        &self,
        subjects: &[Address],
        numbers: &[u32],
        samples: &mut Samples,
        options: RunOptions<'_>,
    ) -> Result<(), PlaytestError> {
        let subjects = HashSet::from_iter(subjects);
        let next = AtomicUsize::new(0);
        let first_failed = AtomicUsize::new(usize::MAX);
        let play_next = || {
            let position = next.fetch_add(1, Ordering::Relaxed);
            let is_after_error = || position > first_failed.load(Ordering::Relaxed);
            let should_stop = || is_after_error() || (options.should_stop)();
            let mut run = Run::new(
                self.run_config(),
                &subjects,
                *numbers.get(position).filter(|_| !is_after_error())?,
                None,
                &should_stop,
            );
            let row = self.experiments.play(&mut run).map(|()| run.into_row());
            match row {
                Ok(_) => (options.on_run)(),
                Err(_) => {
                    first_failed.fetch_min(position, Ordering::Relaxed);
                }
            }
            Some((position, row))
        };
        let work = || Vec::from_iter(std::iter::from_fn(play_next));
        let mut played: Vec<(usize, Result<Row, PlaytestError>)> = std::thread::scope(|scope| {
            // This thread works too, so one that the system refuses only slows things down.
            let workers = (1..options.jobs.min(numbers.len()).min(MAX_THREADS))
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok());
            let workers = Vec::from_iter(workers);
            let mut played = work();
            played.extend(workers.into_iter().flat_map(|worker| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }));
            played
        });
        played.sort_by_key(|(position, _)| *position);
        for (position, row) in played {
            samples.rows.insert(numbers[position], row?);
        }
        Ok(())
    }

    /// The play behind the lowest or the highest sample of a figure. There is none for a stage that has no solution.
    pub fn replay_of(&self, figure: &Figure, is_highest: bool) -> Option<Recording> {
        let series = *self
            .positions
            .get(&(figure.subject.clone(), figure.metric.name))?;
        let subjects = HashSet::from([&figure.subject]);
        let mut run = Run::new(
            self.run_config(),
            &subjects,
            figure.extreme_runs[usize::from(is_highest)],
            Some(series),
            &|| false,
        );
        self.experiments.play(&mut run).ok()?;
        run.recordings.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut plays = run.recordings.into_iter().map(|(_, play)| play);
        if is_highest {
            plays.next_back()
        } else {
            plays.next()
        }
    }
}
