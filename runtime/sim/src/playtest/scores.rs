//! The experiment of a game that is played for its score: one game, from its start to its end.

use std::marker::PhantomData;

use playbench_core::{Address, RecordType};

use super::{
    Degenerate, Metric, MetricSet, PersonPlay, Playtest, PlaytestError, Run, Statistic, Unit,
};

/// The mean and three quantiles of the score, in a game whose settings are of the type `S`.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreMetrics<S>(PhantomData<fn() -> S>);

const fn score<S: RecordType>(
    name: &'static str,
    label: &'static str,
    statistic: Statistic,
) -> Metric {
    Metric::new(S::COLLECTION, name, "Score", Unit::Count, statistic).labelled(label)
}

impl<S: RecordType + 'static> MetricSet for ScoreMetrics<S> {
    const NAME: &'static str = "ScoreMetric";
    const HELP: &'static str = "What the bots measure in a game that is played for its score.";
    const ALL: &'static [Metric] = &[
        score::<S>("score", "mean", Statistic::Mean)
            .described("The mean score.")
            .with_histogram()
            .failing_on(&[Degenerate {
                sample: 0.0,
                min_runs: 4,
                message: "never lets the bot score",
            }]),
        score::<S>("low_score", "10th percentile", Statistic::Quantile(0.1))
            .described("The score that one game in ten stays under."),
        score::<S>("median_score", "median", Statistic::Quantile(0.5))
            .described("The score that half of the games stay under."),
        score::<S>("high_score", "90th percentile", Statistic::Quantile(0.9))
            .described("The score that one game in ten passes."),
    ];
}

/// Has the bot play one game, and notes its `score` in each of the metrics of `settings`.
pub fn experiment<G: Playtest>(
    content: &G::Content,
    run: &mut Run<'_>,
    settings: &Address,
    score: fn(&G) -> f64,
) -> Result<(), PlaytestError> {
    let mut play = run.begin::<G>(content, None)?;
    run.play_out(&mut play, settings)?;
    for metric in G::Metrics::ALL {
        run.note(metric, settings, score(play.state()));
    }
    Ok(())
}

/// Notes the `score` of each game that a person has played to its end, unless that game has none to compare.
pub fn observe<G: Playtest>(
    play: &mut PersonPlay<'_, G>,
    settings: &Address,
    score: fn(&G) -> Option<f64>,
) {
    while play.reach_next_ending() {
        if let Some(score) = score(play.state()) {
            for metric in G::Metrics::ALL {
                play.note(metric, settings, score);
            }
        }
    }
}
