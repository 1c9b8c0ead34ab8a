//! A study boiled down: figures with intervals, what has moved, and which targets are met.

use std::collections::{BTreeMap, HashMap};

use playbench_core::{Address, counted};
use serde::{Serialize, Serializer};

use super::chart::histogram;
use super::comparison::{Pairing, have_moved};
use super::notices::{self, Notice};
use super::study::{FieldChange, Series};
use super::{Bin, Extended, Interval, Judgement, Metric, Statistic, Study, Verdict, statistics};

/// One metric of one subject, as all the runs have it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub subject: Address,
    #[serde(serialize_with = "name_of")]
    pub metric: &'static Metric,
    #[serde(flatten)]
    pub interval: Interval,
    /// How many runs gave a sample of it.
    pub samples: usize,
    pub histogram: Option<Vec<Bin>>,
    /// The same figure on the content that is compared with, if that has it.
    pub before: Option<Interval>,
    /// Whether it differs from that by more than noise.
    pub moved: bool,
    #[serde(skip)]
    pub target: Option<Judgement>,
    /// The runs that gave its lowest sample, and its highest.
    #[serde(skip)]
    pub(super) extreme_runs: [u32; 2],
}

fn name_of<S: Serializer>(metric: &Metric, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(metric.name)
}

/// A figure that differs by more than noise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub subject: Address,
    pub metric: &'static str,
    pub before: f64,
    pub after: f64,
}

/// Its JSON is the `json` format of `playtest`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub game: String,
    /// The game's name as players see it.
    #[serde(skip)]
    pub title: &'static str,
    pub runs: u32,
    pub seed: u64,
    pub results: Vec<Figure>,
    pub targets: Vec<Judgement>,
    pub stalemates: Vec<String>,
    /// A sentence for each finished record that play shows to be broken, such as a battle that is never won.
    pub broken: Vec<String>,
    pub extended: Vec<Extended>,
    /// The name of the content that is compared with.
    pub against: Option<String>,
    pub changes: Vec<FieldChange>,
    pub moved: Vec<Move>,
    /// What a designer is told of the above, with the failures first.
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

fn estimate(metric: &Metric, samples: &[f64]) -> Option<Interval> {
    let first = *samples.first()?;
    match metric.statistic {
        Statistic::Rate => Some(statistics::rate(samples)),
        Statistic::Mean => Some(statistics::mean(samples, metric.unit.bounds())),
        Statistic::Quantile(share) => statistics::quantile(samples, share),
        Statistic::Exact => Some(Interval::new(first, first, first)),
    }
}

impl Figure {
    fn new(subject: &Address, metric: &'static Metric, pairing: &Pairing) -> Option<Self> {
        let [before, samples] = [&pairing.before, &pairing.after]
            .map(|samples| Vec::from_iter(samples.values().copied()));
        let by_value = |a: &(&u32, &f64), b: &(&u32, &f64)| a.1.total_cmp(b.1);
        Some(Self {
            subject: subject.clone(),
            metric,
            interval: estimate(metric, &samples)?,
            samples: samples.len(),
            histogram: metric.is_spread.then(|| histogram(&samples)),
            before: estimate(metric, &before),
            moved: false,
            target: None,
            extreme_runs: [
                *pairing.after.iter().min_by(by_value)?.0,
                *pairing.after.iter().max_by(by_value)?.0,
            ],
        })
    }

    /// What it is called under its metric's heading.
    pub fn label(&self) -> &str {
        self.metric.label.unwrap_or(self.subject.id())
    }

    /// Its name where no heading says what it is: `battles/meadow win_rate`.
    pub fn name(&self) -> String {
        format!("{} {}", self.subject, self.metric.name)
    }

    /// Whether it involves no chance, and so has no interval to show.
    pub fn is_exact(&self) -> bool {
        self.metric.statistic == Statistic::Exact
    }

    /// Whether its target fails the playtest.
    pub fn fails(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.fails)
    }

    /// Whether it clearly favours someone, where it could be even.
    pub fn is_uneven(&self) -> bool {
        self.metric
            .even
            .is_some_and(|even| even < self.interval.low || even > self.interval.high)
    }

    /// A value of it with its interval: `62% (55 to 68%)`.
    pub fn show(&self, interval: Interval) -> String {
        let (unit, value) = (self.metric.unit, self.metric.unit.show(interval.value));
        if self.is_exact() {
            value
        } else {
            format!("{value} ({})", unit.show_ends(interval))
        }
    }
}

impl Report {
    /// A figure is left out while it has too few samples for an interval.
    pub fn of(study: &Study) -> Self {
        let metrics = study.metrics;
        let (mut results, mut pairings, mut broken) = (Vec::new(), Vec::new(), Vec::new());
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
        let (mut targets, mut unmet) = (Vec::new(), Vec::new());
        for target in &study.targets {
            let figure = figures.get_mut(&(target.subject.clone(), target.metric.clone()));
            let judged = target.judge(figure.as_ref().map(|figure| figure.interval), is_final);
            let figure = figure.map(|figure| &mut **figure);
            unmet.extend(notices::unmet(&judged, figure.as_deref(), metrics));
            if let Some(figure) = figure {
                figure.target = Some(judged.clone());
            }
            targets.push(judged);
        }
        unmet.sort_by_key(|notice| !notice.fails);
        let stalemates = Vec::from_iter(results.iter().filter_map(notices::stalemate));
        let texts = |own: &[Notice]| own.iter().map(|notice| notice.text.clone()).collect();
        Self {
            game: study.game.clone(),
            title: study.title,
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
                    Some(Move {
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
