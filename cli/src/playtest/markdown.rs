//! A playtest's report for a pull request: what has changed first, and all the figures folded away.

use playbench_sim::playtest::Report;

use super::wording::{heading, listed_changes, moves, notices, remarks};
use crate::markup::{code, code_in_table, escaped};

pub(super) fn render(report: &Report) -> String {
    let [title, method] = heading(report);
    let mut blocks = vec![format!("## {title}"), method];
    let list = |items: &mut dyn Iterator<Item = String>| {
        Vec::from_iter(items.map(|item| format!("- {}", code(&item)))).join("\n")
    };
    if let Some((name, comparison)) = report.against.as_ref().zip(report.comparison()) {
        blocks.extend([
            format!("**Against {}:** {comparison}.", code(name)),
            list(&mut listed_changes(report)),
        ]);
        blocks.push(table(["Figure", "Before", "After"], moves(report)));
    }
    blocks.extend(report.tally().map(|tally| format!("**Targets:** {tally}.")));
    blocks.push(list(
        &mut notices(report, true).chain(notices(report, false)),
    ));
    for section in report.sections() {
        let rows = section.figures.iter().map(|figure| {
            [
                figure.label().to_owned(),
                figure.show(figure.interval),
                remarks(figure),
            ]
        });
        blocks.push(format!(
            "<details><summary>{}</summary>\n\n{}\n\n</details>",
            escaped(section.title),
            table(["Subject", "Figure", "Notes"], rows)
        ));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// A table whose first column is the user's text. With no rows it is nothing.
fn table(header: [&str; 3], rows: impl Iterator<Item = [String; 3]>) -> String {
    let rows = String::from_iter(rows.map(|[name, second, third]| {
        format!("\n| {} | {second} | {third} |", code_in_table(&name))
    }));
    if rows.is_empty() {
        rows
    } else {
        format!("| {} |\n|---|---|---|{rows}", header.join(" | "))
    }
}
