//! What a report says in every format that is for people.

use playbench_core::counted;
use playbench_sim::playtest::{Figure, Report};

/// The notices that fail the playtest, or those that do not.
pub(super) fn notices(report: &Report, fails: bool) -> impl Iterator<Item = String> {
    let notices = report.notices.iter();
    notices
        .filter(move |notice| notice.fails == fails)
        .map(|notice| notice.text.clone())
}

/// The game's title, and how it was played.
pub(super) fn heading(report: &Report) -> [String; 2] {
    let extension = match report.extended.iter().map(|own| own.runs).max() {
        Some(most) => format!(
            ", and up to {most} for {} that needed more",
            counted(report.extended.len(), "subject")
        ),
        None => String::new(),
    };
    [
        format!("Playtest of {}", report.title),
        format!(
            "{} from seed {}{extension}, with 95% confidence intervals.",
            counted(report.runs as usize, "run"),
            report.seed
        ),
    ]
}

/// What else there is to say of a figure: its past, and its target.
pub(super) fn remarks(figure: &Figure) -> String {
    let unit = figure.metric.unit;
    let past = figure
        .before
        .filter(|_| figure.moved)
        .map(|before| format!("moved from {}", unit.show(before.value)));
    let target = figure
        .target
        .as_ref()
        .map(|judged| format!("{}: {}", judged.target.show(unit), judged.verdict.word()));
    Vec::from_iter(past.into_iter().chain(target)).join("; ")
}

/// The changes that a report lists, and words for any that it leaves to JSON.
pub(super) fn listed_changes(report: &Report) -> impl Iterator<Item = String> {
    const MAX_LISTED: usize = 100;
    let rest = report.changes.len().saturating_sub(MAX_LISTED);
    let listed = report
        .changes
        .iter()
        .take(MAX_LISTED)
        .map(|change| change.text.clone());
    listed.chain((rest > 0).then(|| format!("and {}", counted(rest, "other change"))))
}

/// Each figure that has moved, with how it read before and how it reads now.
pub(super) fn moves(report: &Report) -> impl Iterator<Item = [String; 3]> {
    let moved = report.results.iter().filter(|figure| figure.moved);
    moved.filter_map(|figure| {
        Some([
            figure.name(),
            figure.show(figure.before?),
            figure.show(figure.interval),
        ])
    })
}
