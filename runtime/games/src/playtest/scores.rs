//! The experiment of a game that is played for its score: one game, from its start to its end.

use playbench_core::Address;

use super::{Degenerate, Halt, Metric, Run, Statistic, Unit};
use crate::Game;

/// The metrics of the game whose settings are in this collection.
pub(crate) const fn metrics(settings: &'static str) -> [Metric; 4] {
    const fn score(settings: &'static str, name: &'static str, statistic: Statistic) -> Metric {
        Metric::new(settings, name, "Score", Unit::Count, statistic)
    }
    [
        score(settings, "score", Statistic::Mean)
            .labelled("mean")
            .with_histogram()
            .failing_on(&[Degenerate {
                sample: 0.0,
                min_runs: 4,
                words: "never lets the bot score",
            }]),
        score(settings, "low_score", Statistic::Quantile(0.1)).labelled("10th percentile"),
        score(settings, "median_score", Statistic::Quantile(0.5)).labelled("median"),
        score(settings, "high_score", Statistic::Quantile(0.9)).labelled("90th percentile"),
    ]
}

pub(crate) fn experiment<G: Game>(
    content: &G::Content,
    run: &mut Run<'_>,
    metrics: &[Metric],
    settings: &Address,
    score: fn(&G) -> f64,
) -> Result<(), Halt> {
    let mut play = run.begin::<G>(content, None)?;
    run.play_out(&mut play, settings)?;
    metrics
        .iter()
        .for_each(|metric| run.note(metric, settings, score(play.state())));
    Ok(())
}
