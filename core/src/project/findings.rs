//! Makes the findings that a game adds to the project's own.

use super::Project;
use crate::address::Address;
use crate::codes::{Code, Severity};
use crate::finding::{Finding, RawFinding};
use crate::path::ProjectPath;
use crate::text::Span;

impl Project {
    /// A play finding at a value: content that loads, but makes a bad game.
    ///
    /// On a draft it is only a note. There is none if the record waives it, or does not exist.
    pub fn play_finding(
        &self,
        code: Code,
        address: &Address,
        message: impl Into<String>,
    ) -> Option<Finding> {
        let record = self.record(address)?;
        let finding = record.finding(code, address, message.into());
        let severity = if record.is_draft() {
            Severity::Note
        } else {
            finding.severity
        };
        (!record
            .parsed
            .waives(record.entry, finding.code, finding.severity))
        .then_some(Finding {
            severity,
            ..finding
        })
    }

    /// A finding at a byte of a file that holds no record.
    pub fn finding_in_file(
        &self,
        code: Code,
        file: &ProjectPath,
        offset: usize,
        message: String,
    ) -> Finding {
        RawFinding::new(code, Span::at(offset), message)
            .in_file(file, &self.text(file).unwrap_or_default())
    }
}
