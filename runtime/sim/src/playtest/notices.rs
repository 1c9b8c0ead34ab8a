//! What a playtest has found wrong or has left open, in sentences.

use std::collections::BTreeMap;

use playbench_core::{Address, counted};

use super::series::Series;
use super::{Figure, Metric, Statistic, Study, Target, TargetResult, Verdict};

/// A stalemate, a broken record, or a target that is not met.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// The record that it is about.
    pub subject: Address,
    /// A whole sentence, which names the record.
    pub text: String,
    /// Whether it fails the playtest.
    pub fails: bool,
}

pub(super) fn stalemate(figure: &Figure) -> Option<Notice> {
    let words = figure
        .metric
        .stalemate
        .filter(|_| figure.interval.low > 0.5)?;
    let rate = figure.metric.unit.show(figure.interval.value);
    Some(Notice {
        subject: figure.subject.clone(),
        text: format!("A stalemate in {}: {rate} {words}", figure.subject),
        fails: true,
    })
}

/// A finished record on which all runs agree in a degenerate sample, unless its target asks for just that.
pub(super) fn broken(
    study: &Study,
    subject: &Address,
    metric: &Metric,
    samples: &BTreeMap<u32, f64>,
) -> Option<Notice> {
    let found = metric.degenerate.iter().find(|own| {
        samples.len() >= own.min_runs && samples.values().all(|sample| *sample == own.sample)
    })?;
    let is_wanted = |target: &Target| {
        let [lowest, highest] = metric.unit.bounds();
        target.subject == *subject
            && target.metric == metric.name
            && target.ends().map(|end| end.clamp(lowest, highest)) == [found.sample; 2]
    };
    if study.drafts.contains(subject) || study.targets.iter().any(is_wanted) {
        return None;
    }
    let mut text = format!("{subject} {}", found.message);
    if metric.statistic != Statistic::Exact {
        text += &format!(", in {}", counted(samples.len(), "run"));
    }
    Some(Notice {
        subject: subject.clone(),
        text,
        fails: true,
    })
}

pub(super) fn unmet(
    TargetResult {
        target,
        verdict,
        fails,
    }: &TargetResult,
    figure: Option<&Figure>,
    metrics: &'static [Metric],
) -> Option<Notice> {
    let ending = match (verdict, figure, fails) {
        (Verdict::Met, ..) => return None,
        (Verdict::Missed, ..) => "",
        (Verdict::Undecided, _, false) => ": undecided",
        (Verdict::Undecided, Some(_), true) => ": undecided, with the estimate outside",
        (Verdict::Undecided, None, true) => ": undecided, with no estimate",
    };
    let series = Series {
        subject: target.subject.clone(),
        metric: target.metric.clone(),
    };
    let range = target.show(series.metric_among(metrics)?.unit);
    let found = match figure {
        Some(figure) => format!("is {}", figure.show(figure.interval)),
        None => "has too few samples for a figure".to_owned(),
    };
    Some(Notice {
        text: format!(
            "{} {} {found}, and its target is {range}{ending}",
            series.subject, series.metric
        ),
        subject: series.subject,
        fails: *fails,
    })
}
