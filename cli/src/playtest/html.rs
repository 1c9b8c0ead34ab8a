//! A playtest's report as one page.

use playbench_sim::playtest::{Bin, Figure, Report, Section};

use super::wording::{heading, listed_changes, moves, notices, remarks};
use crate::markup::{escaped, page};

pub(super) fn render(report: &Report) -> String {
    let [title, method] = heading(report).map(|text| escaped(&text));
    let mut body = vec![format!("<h1>{title}</h1>\n<p class=\"faint\">{method}</p>")];
    if let Some((name, comparison)) = report.against.as_ref().zip(report.comparison()) {
        body.push(format!(
            "<h2>Against {}</h2>\n<p>There {} {comparison}.</p>",
            escaped(name),
            if report.changes.len() > 1 {
                "are"
            } else {
                "is"
            }
        ));
        body.push(list("changes", listed_changes(report)));
        let row = |[name, before, after]: [String; 3]| {
            format!(
                "<tr><th>{}</th><td>{before}</td><td>→</td><td class=\"moved\">{after}</td></tr>\n",
                escaped(&name)
            )
        };
        body.push(format!(
            "<table class=\"moves\">\n{}</table>",
            String::from_iter(moves(report).map(row))
        ));
    }
    body.extend(
        report
            .tally()
            .map(|tally| format!("<h2>Targets</h2>\n<p>{tally}.</p>")),
    );
    body.push(list("missed", notices(report, true)));
    body.push(list("faint", notices(report, false)));
    body.extend(report.sections().map(|own| section(&own)));
    body.push("<p class=\"faint\">A dot is a figure, and its bar the interval. A ring is the figure before, and a green band its target.</p>".to_owned());
    page(&title, &body)
}

fn list(class: &str, items: impl Iterator<Item = String>) -> String {
    let items = String::from_iter(items.map(|item| format!("<li>{}</li>\n", escaped(&item))));
    if items.is_empty() {
        items
    } else {
        format!("<ul class=\"{class}\">\n{items}</ul>")
    }
}

fn section(section: &Section<'_>) -> String {
    let mark = |value: &f64| {
        format!(
            "<text x=\"{}\" y=\"14\">{}</text>",
            across(section, *value),
            section.unit.show_briefly(*value)
        )
    };
    let row = |figure: &Figure| {
        let class = if figure.fails() {
            "missed"
        } else if figure.moved {
            "moved"
        } else {
            ""
        };
        format!(
            "<tr class=\"{class}\"><th>{}</th><td class=\"plot\">{}</td><td>{}</td><td class=\"note\">{}</td></tr>\n",
            escaped(figure.label()),
            plot(section, figure),
            figure.show(figure.interval),
            remarks(figure)
        )
    };
    let histogram = |figure: &Figure| {
        Some(histogram(
            if figure.metric.label.is_some() {
                section.title
            } else {
                figure.label()
            },
            figure.histogram.as_ref()?,
        ))
    };
    format!(
        "<h2>{}</h2>\n<table>\n<tr><th></th><td class=\"plot\"><svg aria-hidden=\"true\">{}</svg></td><td></td><td></td></tr>\n{}</table>\n{}",
        escaped(section.title),
        String::from_iter(section.marks.iter().map(mark)),
        String::from_iter(section.figures.iter().copied().map(row)),
        String::from_iter(section.figures.iter().copied().filter_map(histogram)),
    )
}

fn across(section: &Section<'_>, value: f64) -> String {
    format!("{:.1}%", section.along(value) * 100.0)
}

/// A figure on its section's axis.
fn plot(section: &Section<'_>, figure: &Figure) -> String {
    let x = |value| across(section, value);
    let band = figure.target.iter().map(|judged| {
        let [least, most] = judged.target.ends();
        format!(
            "<line class=\"target\" x1=\"{}\" x2=\"{}\" y1=\"11\" y2=\"11\"/>",
            x(least),
            x(most)
        )
    });
    let upright = |class: &str, value: f64| {
        format!(
            "<line class=\"{class}\" x1=\"{0}\" x2=\"{0}\" y1=\"0\" y2=\"22\"/>",
            x(value)
        )
    };
    let grid = section
        .marks
        .iter()
        .map(|mark| upright("grid", *mark))
        .chain(figure.metric.even.map(|even| upright("even", even)));
    let before = figure
        .before
        .filter(|before| before.value != figure.interval.value);
    let before = before.map(|before| {
        format!(
            "<circle class=\"before\" cx=\"{}\" cy=\"11\" r=\"4\"/>",
            x(before.value)
        )
    });
    format!(
        "<svg aria-hidden=\"true\">{}<line class=\"interval\" x1=\"{}\" x2=\"{}\" y1=\"11\" y2=\"11\"/><circle cx=\"{}\" cy=\"11\" r=\"4\"/></svg>",
        String::from_iter(band.chain(grid).chain(before)),
        x(figure.interval.low),
        x(figure.interval.high),
        x(figure.interval.value)
    )
}

fn histogram(name: &str, bins: &[Bin]) -> String {
    let (most, width) = (
        bins.iter().map(|bin| bin.count).max().unwrap_or(1) as f64,
        240.0 / bins.len() as f64,
    );
    let bar = |(index, bin): (usize, &Bin)| {
        let height = 70.0 * bin.count as f64 / most;
        format!(
            "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{:.1}\" height=\"{height:.1}\"><title>{}: {}</title></rect>",
            index as f64 * width,
            72.0 - height,
            width - 2.0,
            bin.label(),
            bin.count
        )
    };
    format!(
        "<figure><figcaption>{}</figcaption><svg viewBox=\"0 0 240 90\">{}<text class=\"first\" y=\"87\">{}</text><text class=\"last\" x=\"238\" y=\"87\">{}</text></svg></figure>\n",
        escaped(name),
        String::from_iter(bins.iter().enumerate().map(bar)),
        bins[0].from,
        bins[bins.len() - 1].to - 1.0
    )
}
