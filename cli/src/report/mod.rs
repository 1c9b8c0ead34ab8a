//! The findings on a project, in each of the formats that `check` prints.

mod ci_formats;
mod text;

use std::io::{self, Write};

use playbench_core::{Finding, Project, Severity, counted};
use playbench_sim::{Games, Memo};
use serde::Serialize;

use crate::arguments::CheckFormat;
use crate::output;

/// Its JSON is the `json` format.
#[derive(Serialize)]
pub(crate) struct CheckReport<'a> {
    #[serde(skip)]
    project: &'a Project,
    findings: Vec<Finding>,
    pub(crate) errors: usize,
    pub(crate) warnings: usize,
    files: usize,
    records: usize,
}

impl<'a> CheckReport<'a> {
    pub(crate) fn of(games: &Games, project: &'a Project, memo: &Memo) -> Self {
        let findings = games.check(project, memo);
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|severity| {
            findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        });
        Self {
            project,
            findings,
            errors,
            warnings,
            files: project.file_count(),
            records: project.record_count(),
        }
    }

    pub(crate) fn print(&self, format: CheckFormat) -> io::Result<()> {
        match format {
            // It has colours of its own, so it escapes users' text before it adds them.
            CheckFormat::Text => anstream::stdout().write_all(text::render(self).as_bytes()),
            CheckFormat::Json => output::line(serde_json::to_string(self)?),
            CheckFormat::Github => writeln!(io::stdout(), "{}", ci_formats::github(self)),
            CheckFormat::Sarif => output::line(ci_formats::sarif(self)),
        }
    }

    fn summary(&self) -> String {
        let Self {
            errors,
            warnings,
            files,
            records,
            ..
        } = *self;
        format!(
            "Checked {} in {}: {}, {}",
            counted(records, "record"),
            counted(files, "file"),
            counted(errors, "error"),
            counted(warnings, "warning")
        )
    }
}
