//! Findings for a code host, which knows files by their path from the repository's root.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use playbench_authoring::git;
use playbench_core::files::real_path;
use playbench_core::text::Positions;
use playbench_core::{Finding, Project, Severity};
use serde_json::{Value as Json, json};

use super::CheckReport;
use crate::output::escape;

/// How many annotations of each level GitHub shows for a step. It logs the rest without their places.
const SHOWN_ANNOTATIONS: usize = 10;

/// Its tables say what each code means.
const FINDINGS_PAGE: &str = include_str!("../../../docs/findings.md");

/// What is escaped in the path of a URI.
const IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// The way to the project from its repository's root, with a last `/`.
/// Outside a repository it starts at the working folder, if that holds the project.
fn prefix(root: &Path) -> String {
    let root = real_path(root).unwrap_or_else(|| root.to_owned());
    let top = git::superproject_of(&root).or_else(|| real_path(".".as_ref()));
    let names = top
        .and_then(|top| root.strip_prefix(top).ok())
        .into_iter()
        .flatten();
    names.map(|name| format!("{}/", name.display())).collect()
}

fn message(finding: &Finding) -> String {
    finding
        .help
        .iter()
        .fold(finding.message.clone(), |message, help| {
            format!("{message}\nhelp: {help}")
        })
}

/// Workflow commands, which GitHub shows at the lines of a pull request.
pub(super) fn github(report: &CheckReport<'_>) -> String {
    let prefix = prefix(report.project.root());
    let data = |text: &str| escape(text).replace('%', "%25");
    let mut counts = BTreeMap::<Severity, usize>::new();
    let command = |finding: &Finding| {
        let count = counts.entry(finding.severity).or_default();
        *count += 1;
        let place = if *count > SHOWN_ANNOTATIONS {
            data(&format!(
                "{prefix}{}:{}:{}: ",
                finding.file, finding.line, finding.column
            ))
        } else {
            String::new()
        };

        let level = if finding.severity == Severity::Note {
            "notice".to_owned()
        } else {
            finding.severity.to_string()
        };
        let file = data(&format!("{prefix}{}", finding.file))
            .replace(':', "%3A")
            .replace(',', "%2C");
        let help = finding
            .help
            .iter()
            .map(|help| format!("%0Ahelp: {}", data(help)));
        format!(
            "::{level} file={file},line={},col={},title={}::{place}{}{}\n",
            finding.line,
            finding.column,
            finding.code,
            data(&finding.message),
            String::from_iter(help)
        )
    };
    report.findings.iter().map(command).collect::<String>() + &report.summary()
}

/// A message in which nothing is a placeholder or a link.
fn sarif_text(text: &str) -> Json {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]");
    }
    json!({"text": text})
}

/// What a code means: as the project's rule says, or else as the manual does.
fn meaning(project: &Project, code: &str) -> String {
    if let Some(rule) = project
        .formulas()
        .rules
        .iter()
        .find(|rule| rule.code == code)
    {
        return format!(
            "A record of `{}` breaks the project's rule `{}`",
            rule.collection, rule.check
        );
    }
    let start = format!("| `{code}` | ");
    let row = FINDINGS_PAGE
        .lines()
        .find_map(|line| line.strip_prefix(&start)?.split_once(" | "));
    let Some((_, cell)) = row else {
        return code.replace('-', " ");
    };
    // Of a link to another page, the words stay.
    let mut parts = cell.trim_end_matches([' ', '|']).split("](");
    let first = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(first, |text, part| {
        text + part.split_once(')').map_or(part, |(_, rest)| rest)
    });
    text.replace('[', "")
}

pub(super) fn sarif(report: &CheckReport<'_>) -> Json {
    let (project, prefix) = (report.project, prefix(report.project.root()));
    let (mut rules, mut results) = (BTreeMap::new(), Vec::new());
    for in_one_file in report.findings.chunk_by(|a, b| a.file == b.file) {
        let file = &in_one_file[0].file;
        let uri = utf8_percent_encode(&format!("{prefix}{file}"), IN_URI).to_string();
        let text = project.text(file).unwrap_or_default();
        let mut positions = Positions::new(&text);
        for finding in in_one_file {
            let start = (finding.line, finding.column);
            positions.of(finding.span.start());
            let (end_line, end_column) = positions.clone().of(finding.span.end()).max(start);
            results.push(json!({
                "ruleId": finding.code,
                "level": finding.severity,
                "message": sarif_text(&message(finding)),
                "locations": [{"physicalLocation": {
                    "artifactLocation": {"uri": uri},
                    "region": {"startLine": start.0, "startColumn": start.1, "endLine": end_line, "endColumn": end_column},
                }}],
            }));
            rules.entry(finding.code).or_insert_with(|| {
                let meaning = meaning(project, finding.code);
                json!({
                    "id": finding.code,
                    "shortDescription": sarif_text(meaning.split(". ").next().unwrap_or_default()),
                    "fullDescription": sarif_text(&meaning),
                    "help": sarif_text(&format!("{meaning}. `playbench check` shows each place, and how to mend it.")),
                })
            });
        }
    }
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "playbench",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Json::from_iter(rules.into_values()),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}
