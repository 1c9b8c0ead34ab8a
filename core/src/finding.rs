//! What a check says about content.

mod escape;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use crate::address::Address;
use crate::codes;
use crate::limits::FINDINGS_PER_FILE;
use crate::path::ProjectPath;
use crate::span::{Positions, Span};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Fails a check.
    Error,
    /// Fails a check that denies warnings. A record's `allow` can waive it.
    Warning,
    /// Fails nothing: a play finding on a draft.
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

/// A kind of finding, under a name that does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    name: &'static str,
    severity: Severity,
}

impl Code {
    /// A kind of error. The name is lower-case words joined by hyphens.
    pub const fn error(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Error,
        }
    }

    /// A kind of warning.
    pub const fn warning(name: &'static str) -> Self {
        Self {
            name,
            severity: Severity::Warning,
        }
    }

    /// The name, such as `unknown-reference`.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

/// One fault in the content, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The name of its [`Code`].
    pub code: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// The file that it is in.
    pub file: ProjectPath,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, in characters.
    pub column: u32,
    /// What is wrong.
    pub message: String,
    /// How it might be mended.
    pub help: Option<String>,
    /// The value at fault, if the fault lies in a record that has an id.
    pub address: Option<Address>,
    /// The bytes at fault, in the file's text.
    #[doc(hidden)]
    #[serde(skip)]
    pub span: Span,
}

impl Finding {
    /// Whether the finding fails a check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same finding, with advice on how to mend it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// The message with its help, for where its place is plain already.
    #[doc(hidden)]
    pub fn in_words(&self) -> String {
        self.help.as_ref().map_or_else(
            || self.message.clone(),
            |help| format!("{} ({help})", self.message),
        )
    }

    /// What tells it from other findings. Lines move with an edit, and so does the help that cites them.
    pub(crate) fn identity(&self) -> (&str, &ProjectPath, Option<Address>, &str) {
        let record = self.address.as_ref().map(Address::record);
        (self.code, &self.file, record, &self.message)
    }

    /// The errors among `findings` that are not among `old`.
    pub(crate) fn new_errors<'a>(
        findings: impl IntoIterator<Item = &'a Self>,
        old: &'a [Self],
    ) -> Vec<&'a Self> {
        let mut counts = HashMap::<_, usize>::new();
        for finding in old.iter().filter(|finding| finding.is_error()) {
            *counts.entry(finding.identity()).or_default() += 1;
        }
        let mut new = Vec::new();
        for finding in findings.into_iter().filter(|finding| finding.is_error()) {
            match counts.get_mut(&finding.identity()) {
                Some(count @ 1..) => *count -= 1,
                _ => new.push(finding),
            }
        }
        new
    }

    /// Puts findings in the order in which they are always reported.
    #[doc(hidden)]
    pub fn sort(findings: &mut [Self]) {
        findings.sort_by(|a, b| {
            (&a.file, a.line, a.column, a.code).cmp(&(&b.file, b.line, b.column, b.code))
        });
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, line, column) = (&self.file, self.line, self.column);
        let text = format!("{file}:{line}:{column}: {}", self.in_words());
        formatter.write_str(&Self::escape(&text))
    }
}

/// A finding that does not yet know its file, line and column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    address: Option<Box<Address>>,
}

impl Problem {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            span,
            message: message.into(),
            help: None,
            address: None,
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.with_any_help(Some(help.into()))
    }

    pub(crate) fn with_any_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// Says which value the problem is in.
    pub(crate) fn about(self, address: Address) -> Self {
        Self {
            address: Some(address.into()),
            ..self
        }
    }

    pub(crate) fn severity(&self) -> Severity {
        self.code.severity
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Adds it to the problems of a file. The first that is past the limit says so instead, and the rest are dropped.
    pub(crate) fn add_to(self, problems: &mut Vec<Self>) {
        match problems.len().cmp(&FINDINGS_PER_FILE) {
            Ordering::Less => problems.push(self),
            Ordering::Equal => {
                let message = format!(
                    "this file has more than {FINDINGS_PER_FILE} findings, which is the limit"
                );
                problems.push(
                    Self::new(codes::TOO_LARGE, self.span, message)
                        .with_help("mend those before this one first"),
                );
            }
            Ordering::Greater => {}
        }
    }

    /// The problems of a file, as far as the limit.
    pub(crate) fn limited(problems: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut kept = Vec::new();
        problems
            .take(FINDINGS_PER_FILE + 1)
            .for_each(|problem| problem.add_to(&mut kept));
        kept
    }

    /// The finding that this problem is, in the file whose text is `text`.
    pub(crate) fn in_file(self, file: &ProjectPath, text: &str) -> Finding {
        self.located(file, &mut Positions::new(text))
    }

    /// The findings that these problems are, reading the text once for all of them.
    pub(crate) fn all_in_file(
        mut problems: Vec<Self>,
        file: &ProjectPath,
        text: &str,
    ) -> Vec<Finding> {
        problems.sort_by_key(|problem| problem.span.start());
        let mut positions = Positions::new(text);
        problems
            .into_iter()
            .map(|problem| problem.located(file, &mut positions))
            .collect()
    }

    fn located(self, file: &ProjectPath, positions: &mut Positions<'_>) -> Finding {
        let Self {
            code,
            span,
            message,
            help,
            address,
        } = self;
        let (line, column) = positions.of(span.start());
        Finding {
            code: code.name,
            severity: code.severity,
            file: file.clone(),
            line,
            column,
            message,
            help,
            address: address.map(|address| *address),
            span,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.help
            .iter()
            .try_for_each(|help| write!(formatter, " ({help})"))
    }
}
