//! The summary of a study: figures with confidence intervals, what has moved, and which targets are met.

use std::collections::{BTreeMap, HashMap};

use playbench_core::{Address, counted};
use serde::Serialize;

use super::comparison::{Pairing, have_moved};
use super::notices::{self, Notice};
use super::series::Series;
use super::{Extended, FieldChange, Figure, Study, TargetResult, Verdict};

/// A figure that differs significantly from the baseline's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MovedFigure {
    /// The record that is measured.
    pub subject: Address,
    /// The name of the metric.
    pub metric: &'static str,
    /// The estimate on the baseline.
    pub before: f64,
    /// The estimate on the current content.
    pub after: f64,
}

/// The results of a playtest. Its JSON is the `json` format of `playtest`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The game's name in the manifest.
    pub game: String,
    /// The game's name as players see it.
    #[serde(skip)]
    pub title: String,
    /// How many runs were asked for.
    pub runs: u32,
    /// What each run's seed is derived from.
    pub seed: u64,
    /// In the order of the game's metrics.
    pub results: Vec<Figure>,
    /// Each target, with its verdict.
    pub targets: Vec<TargetResult>,
    /// A sentence for each record whose plays mostly end in a stalemate.
    pub stalemates: Vec<String>,
    /// A sentence for each finished record that play shows to be broken, such as a battle that is never won.
    pub broken: Vec<String>,
    /// The subjects that have had more than `runs`.
    pub extended: Vec<Extended>,
    /// The name of the content that is compared with.
    pub against: Option<String>,
    /// How the content differs from that.
    pub changes: Vec<FieldChange>,
    /// The figures that differ significantly from that.
    pub moved: Vec<MovedFigure>,
    /// What a designer is told of the above, with the failures first.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Report {
    /// A figure is left out while it has too few samples for an interval.
    pub fn of(study: &Study) -> Self {
        let metrics = study.metrics;
        let mut results = Vec::new();
        let mut pairings = Vec::new();
        let mut broken = Vec::new();
        // A shard, or a playtest that is under way, has only some of the runs.
        let is_final = study.samples.run_count() >= study.runs as usize;
        let past = study.baseline.as_ref().map(|baseline| &baseline.samples);
        let past_positions: HashMap<&Series, usize> = past
            .iter()
            .flat_map(|past| past.series.iter().zip(0..))
            .collect();
        for (position, series) in study.samples.series.iter().enumerate() {
            let Some(metric) = series.metric_among(metrics) else {
                continue;
            };
            let before = past
                .zip(past_positions.get(series))
                .map(|(past, position)| past.of(*position));
            let pairing = Pairing {
                statistic: metric.statistic,
                before: before
                    .into_iter()
                    .flatten()
                    .filter(|(run, _)| study.samples.has_run(*run))
                    .collect(),
                after: BTreeMap::from_iter(study.samples.of(position)),
            };
            if is_final {
                broken.extend(notices::broken(
                    study,
                    &series.subject,
                    metric,
                    &pairing.after,
                ));
            }
            if let Some(figure) = Figure::new(&series.subject, metric, &pairing) {
                results.push(figure);
                pairings.push(pairing);
            }
        }
        for (figure, has_moved) in results.iter_mut().zip(have_moved(&pairings)) {
            figure.moved = has_moved
                && figure
                    .before
                    .is_some_and(|before| before.value != figure.interval.value);
        }
        for figures in results
            .chunk_by_mut(|a, b| a.metric == b.metric)
            .filter(|figures| figures[0].metric.is_ranked)
        {
            figures.sort_by(|a, b| b.interval.value.total_cmp(&a.interval.value));
        }
        let mut figures: HashMap<_, _> = results
            .iter_mut()
            .map(|figure| {
                (
                    (figure.subject.clone(), figure.metric.name.to_owned()),
                    figure,
                )
            })
            .collect();
        let mut targets = Vec::new();
        let mut unmet = Vec::new();
        for target in &study.targets {
            let figure = figures.get_mut(&(target.subject.clone(), target.metric.clone()));
            let result = target.judge(figure.as_ref().map(|figure| figure.interval), is_final);
            let figure = figure.map(|figure| &mut **figure);
            unmet.extend(notices::unmet(&result, figure.as_deref(), metrics));
            if let Some(figure) = figure {
                figure.target = Some(result.clone());
            }
            targets.push(result);
        }
        unmet.sort_by_key(|notice| !notice.fails);
        let stalemates = Vec::from_iter(results.iter().filter_map(notices::stalemate));
        let texts = |own: &[Notice]| own.iter().map(|notice| notice.text.clone()).collect();
        Self {
            game: study.game.clone(),
            title: study.title.clone(),
            runs: study.runs,
            seed: study.seed,
            targets,
            stalemates: texts(&stalemates),
            broken: texts(&broken),
            extended: study.extended.clone(),
            notices: [stalemates, broken, unmet].concat(),
            against: study
                .baseline
                .as_ref()
                .map(|baseline| baseline.name.clone()),
            changes: study
                .baseline
                .iter()
                .flat_map(|baseline| baseline.changes.clone())
                .collect(),
            moved: results
                .iter()
                .filter(|figure| figure.moved)
                .filter_map(|figure| {
                    Some(MovedFigure {
                        subject: figure.subject.clone(),
                        metric: figure.metric.name,
                        before: figure.before?.value,
                        after: figure.interval.value,
                    })
                })
                .collect(),
            results,
        }
    }

    /// Why the content fails its playtest, if it does.
    pub fn failure(&self) -> Option<String> {
        let failed = |verdict| {
            let targets = self.targets.iter();
            targets
                .filter(|own| own.fails && own.verdict == verdict)
                .count()
        };
        let causes = [
            (failed(Verdict::Missed), "missed target"),
            (failed(Verdict::Undecided), "failing undecided target"),
            (self.broken.len(), "broken record"),
            (self.stalemates.len(), "stalemate"),
        ];
        let causes = Vec::from_iter(
            causes
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, noun)| counted(count, noun)),
        );
        (!causes.is_empty()).then(|| causes.join(" and "))
    }

    /// How the targets have fared, if there are any: `8 met, 2 undecided, 1 missed`.
    pub fn tally(&self) -> Option<String> {
        let count = |verdict| {
            self.targets
                .iter()
                .filter(|target| target.verdict == verdict)
                .count()
        };
        let [met, undecided, missed] =
            [Verdict::Met, Verdict::Undecided, Verdict::Missed].map(count);
        (!self.targets.is_empty())
            .then(|| format!("{met} met, {undecided} undecided, {missed} missed"))
    }

    /// What the comparison has found, if there is one.
    pub fn comparison(&self) -> Option<String> {
        self.against.as_ref()?;
        let or_none = |count, noun: &str| {
            if count == 0 {
                format!("no {noun}")
            } else {
                counted(count, noun)
            }
        };
        Some(format!(
            "{} in the content, and {} moved beyond noise",
            or_none(self.changes.len(), "change"),
            or_none(self.moved.len(), "figure")
        ))
    }
}
