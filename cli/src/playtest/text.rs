//! A playtest's report for a terminal.

use playbench_core::Finding;
use playbench_sim::playtest::{Bin, Figure, Report, Section};

use super::wording::{heading, listed_changes, moves, notices, remarks};

const PLOT_WIDTH: usize = 21;

pub(super) fn render(report: &Report) -> String {
    let mut lines = vec![heading(report).join(": ")];
    for section in report.sections() {
        lines.extend([String::new(), section.title.to_owned()]);
        lines.extend(columns(
            section.figures.iter().map(|figure| row(&section, figure)),
        ));
    }
    // What matters most comes last, where a terminal leaves it in view.
    if let Some((name, comparison)) = report.against.as_ref().zip(report.comparison()) {
        lines.extend([String::new(), format!("Against {name}: {comparison}")]);
        lines.extend(listed_changes(report).map(|change| format!("  {change}")));
        lines.extend(columns(
            moves(report).map(|[name, before, after]| [name, before, format!("→ {after}")]),
        ));
    }
    lines.extend(
        report
            .tally()
            .into_iter()
            .flat_map(|tally| [String::new(), format!("Targets: {tally}")]),
    );
    if report.targets.is_empty() && !report.notices.is_empty() {
        lines.push(String::new());
    }
    let notices = notices(report, false).chain(notices(report, true));
    lines.extend(notices.map(|notice| format!("  {notice}")));
    lines
        .into_iter()
        .map(|line| Finding::escape(&line) + "\n")
        .collect()
}

fn row(section: &Section<'_>, figure: &Figure) -> [String; 4] {
    let place = |value| (section.along(value) * (PLOT_WIDTH - 1) as f64).round() as usize;
    let mut plot = ['·'; PLOT_WIDTH];
    plot[place(figure.interval.low)..=place(figure.interval.high)].fill('─');
    plot[place(figure.interval.value)] = '●';
    let notes = [
        figure.histogram.as_deref().map(sparkline),
        Some(remarks(figure)),
    ];
    let notes = Vec::from_iter(notes.into_iter().flatten());
    [
        figure.label().to_owned(),
        String::from_iter(plot),
        figure.show(figure.interval),
        notes.join("  "),
    ]
}

/// A histogram in one line, between its ends.
fn sparkline(bins: &[Bin]) -> String {
    const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let most = bins.iter().map(|bin| bin.count).max().unwrap_or(1);
    let bars = String::from_iter(bins.iter().map(|bin| BARS[(bin.count * 8).div_ceil(most)]));
    format!("{} {bars} {}", bins[0].from, bins[bins.len() - 1].to - 1.0)
}

/// Rows with their cells lined up.
fn columns<const COUNT: usize>(rows: impl Iterator<Item = [String; COUNT]>) -> Vec<String> {
    let rows = Vec::from_iter(rows);
    let widths: [usize; COUNT] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; COUNT]| {
        String::from_iter(
            row.iter()
                .zip(widths)
                .map(|(cell, width)| format!("  {cell:width$}")),
        )
        .trim_end()
        .to_owned()
    };
    rows.iter().map(line).collect()
}

/// Figures by their full names, with their targets.
pub(crate) fn figure_lines<'a>(figures: impl Iterator<Item = &'a Figure>) -> Vec<String> {
    columns(figures.map(|figure| [figure.name(), figure.show(figure.interval), remarks(figure)]))
}
