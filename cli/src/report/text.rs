//! Findings for people: each with its line of the file, and the fault marked.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use playbench_core::{Finding, Severity, counted};

use super::CheckReport;
use crate::output::escape;

/// Past this many findings only their number is printed.
const SHOWN_FINDINGS: usize = 200;

/// A longer line than this is not quoted.
const QUOTED_LINE_BYTES: usize = 2000;

pub(super) fn render(report: &CheckReport<'_>) -> String {
    let shown = &report.findings[..report.findings.len().min(SHOWN_FINDINGS)];
    let mut text = String::new();
    for in_one_file in shown.chunk_by(|a, b| a.file == b.file) {
        let source = report
            .project
            .text(&in_one_file[0].file)
            .unwrap_or_default();
        text.extend(
            in_one_file
                .iter()
                .map(|finding| render_finding(finding, &source) + "\n\n"),
        );
    }
    if shown.len() < report.findings.len() {
        text += &format!(
            "… and {} (`--format json` lists all)\n",
            counted(report.findings.len() - shown.len(), "more finding")
        );
    }
    text + &report.summary() + "\n"
}

fn render_finding(finding: &Finding, source: &str) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::NOTE,
    };
    let title = level
        .primary_title(escape(&finding.message))
        .id(finding.code);
    let path = escape(&finding.file);
    let group = match quotation(finding, source) {
        Some((line, marked)) => {
            let shown = escape(line);
            let [start, end] = [marked.start, marked.end].map(|offset| {
                let after = escape(format_args!("_{}", &line[offset..])).len() - 1;
                shown.floor_char_boundary(shown.len().saturating_sub(after))
            });
            title.element(
                Snippet::source(shown)
                    .line_start(finding.line as usize)
                    .path(path)
                    .annotation(AnnotationKind::Primary.span(start..end)),
            )
        }
        None => title.element(
            Origin::path(path)
                .line(finding.line as usize)
                .char_column(finding.column as usize),
        ),
    };
    let help = finding
        .help
        .iter()
        .map(|help| Level::HELP.message(escape(help)));
    Renderer::styled().render(&[group.elements(help)])
}

/// The line of a finding, and the part of it that is at fault.
fn quotation<'a>(finding: &Finding, source: &'a str) -> Option<(&'a str, std::ops::Range<usize>)> {
    let (before, after) = source.split_at_checked(finding.span.start())?;
    // The whole of a huge file may be one line, so no more is searched than would show it to be too long.
    const REACH: usize = 2 * QUOTED_LINE_BYTES;
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(REACH))..];
    let after = &after[..after.floor_char_boundary(REACH)];
    let before = before
        .rsplit(['\r', '\n'])
        .next()?
        .trim_start_matches('\u{feff}');
    let after = after.split(['\r', '\n']).next()?;
    let line = &source[finding.span.start() - before.len()..finding.span.start() + after.len()];
    let is_quotable = !line.is_empty()
        && line.len() <= QUOTED_LINE_BYTES
        && !line.starts_with('\u{feff}')
        && !line.contains('\0');
    is_quotable.then(|| {
        (
            line,
            before.len()..before.len() + after.floor_char_boundary(finding.span.range().len()),
        )
    })
}
