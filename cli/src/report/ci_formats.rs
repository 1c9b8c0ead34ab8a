//! Findings for a code host, which knows files by their path from the repository's root.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use playbench_core::{Finding, Severity};
use serde_json::{Value as Json, json};

use super::CheckReport;
use crate::output::escape;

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
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let here = std::env::current_dir()
        .and_then(|here| here.canonicalize())
        .ok();
    let top = root
        .ancestors()
        .find(|folder| folder.join(".git").exists())
        .or(here.as_deref());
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
    let command = |finding: &Finding| {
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
            "::{level} file={file},line={},col={},title={}::{}{}\n",
            finding.line,
            finding.column,
            finding.code,
            data(&finding.message),
            String::from_iter(help)
        )
    };
    report.findings.iter().map(command).collect::<String>() + &report.summary()
}

pub(super) fn sarif(report: &CheckReport<'_>) -> Json {
    let prefix = prefix(report.project.root());
    let result = |finding: &Finding| {
        json!({
            "ruleId": finding.code,
            "level": finding.severity,
            "message": {"text": message(finding)},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": utf8_percent_encode(&format!("{prefix}{}", finding.file), IN_URI).to_string()},
                "region": {"startLine": finding.line, "startColumn": finding.column},
            }}],
        })
    };
    let codes: BTreeSet<&str> = report.findings.iter().map(|finding| finding.code).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "playbench",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.iter().map(|code| json!({"id": code})).collect::<Json>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": report.findings.iter().map(result).collect::<Json>(),
        }],
    })
}
