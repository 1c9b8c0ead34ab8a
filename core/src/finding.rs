//! What a check says about content.

mod escape;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use crate::address::Address;
use crate::codes::{self, Code, Severity};
use crate::limits::MAX_FINDINGS_PER_FILE;
use crate::path::ProjectPath;
use crate::text::{Positions, Span};

/// One error in the content, and where it is.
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
    /// How it might be fixed.
    pub help: Option<String>,
    /// The value at fault, if the error lies in a record that has an id.
    pub address: Option<Address>,
    /// The bytes at fault, in the file's text.
    #[serde(skip)]
    pub span: Span,
    /// What to write in place of those bytes to fix it, where that is plain.
    #[serde(skip)]
    pub replacement: Option<String>,
}

/// How a finding might be fixed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Help {
    pub(crate) text: String,
    /// See [`Finding::replacement`].
    pub(crate) replacement: Option<String>,
}

impl Help {
    pub(crate) fn replacing(text: impl Into<String>, replacement: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            replacement: Some(replacement.into()),
        }
    }

    /// Asks whether `meant` was meant, which is written as `replacement`.
    pub(crate) fn meant(meant: &str, replacement: impl Into<String>) -> Self {
        Self::replacing(format!("did you mean `{meant}`?"), replacement)
    }
}

impl From<String> for Help {
    fn from(text: String) -> Self {
        Self {
            text,
            replacement: None,
        }
    }
}

impl From<&str> for Help {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Finding {
    /// Whether the finding fails a check.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The same finding, with advice on how to fix it.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// The message with its help, for where its place is plain already.
    pub fn message_with_help(&self) -> String {
        self.help.as_ref().map_or_else(
            || self.message.clone(),
            |help| format!("{} ({help})", self.message),
        )
    }

    /// What tells it from other findings. Lines move with an edit, and so does the help that cites them.
    pub fn identity(&self) -> (&str, &ProjectPath, Option<Address>, &str) {
        let record = self.address.as_ref().map(Address::record);
        (self.code, &self.file, record, &self.message)
    }

    /// The errors among `findings` that are not among `old`.
    pub fn new_errors<'a>(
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
    pub fn sort(findings: &mut [Self]) {
        findings.sort_by(|a, b| {
            (&a.file, a.line, a.column, a.code).cmp(&(&b.file, b.line, b.column, b.code))
        });
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, line, column) = (&self.file, self.line, self.column);
        let text = format!("{file}:{line}:{column}: {}", self.message_with_help());
        formatter.write_str(&Self::escape(&text))
    }
}

/// A finding that does not yet know its file, line and column.
#[derive(Clone, Debug, PartialEq)]
pub struct RawFinding {
    /// Its kind.
    pub code: Code,
    /// The bytes that it is about.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    pub(crate) help: Option<String>,
    replacement: Option<Box<str>>,
    address: Option<Box<Address>>,
}

impl RawFinding {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            code,
            span,
            message: message.into(),
            help: None,
            replacement: None,
            address: None,
        }
    }

    pub(crate) fn with_help(self, help: impl Into<Help>) -> Self {
        self.with_any_help(Some(help.into()))
    }

    pub(crate) fn with_any_help(self, help: Option<impl Into<Help>>) -> Self {
        let Some(Help { text, replacement }) = help.map(Into::into) else {
            return self;
        };
        Self {
            help: Some(text),
            replacement: replacement.map(Into::into),
            ..self
        }
    }

    /// For a message that needs no help to say what to write.
    pub(crate) fn with_replacement(self, replacement: &str) -> Self {
        Self {
            replacement: Some(replacement.into()),
            ..self
        }
    }

    /// Says which value the finding is in.
    pub(crate) fn about(self, address: Address) -> Self {
        Self {
            address: Some(address.into()),
            ..self
        }
    }

    pub(crate) fn severity(&self) -> Severity {
        self.code.severity
    }

    /// Whether it fails a check.
    pub fn is_error(&self) -> bool {
        self.severity() == Severity::Error
    }

    /// Adds it to the findings of a file. The first that is past the limit says so instead, and the rest are dropped.
    pub(crate) fn add_to(self, findings: &mut Vec<Self>) {
        match findings.len().cmp(&MAX_FINDINGS_PER_FILE) {
            Ordering::Less => findings.push(self),
            Ordering::Equal => {
                let message = format!(
                    "this file has more than {MAX_FINDINGS_PER_FILE} findings, which is the limit"
                );
                findings.push(
                    Self::new(codes::TOO_LARGE, self.span, message)
                        .with_help("mend those before this one first"),
                );
            }
            Ordering::Greater => {}
        }
    }

    /// The findings of a file, as far as the limit.
    pub(crate) fn limited(findings: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut kept = Vec::new();
        for finding in findings.take(MAX_FINDINGS_PER_FILE + 1) {
            finding.add_to(&mut kept);
        }
        kept
    }

    /// The finding that this finding is, in the file whose text is `text`.
    pub(crate) fn in_file(self, file: &ProjectPath, text: &str) -> Finding {
        self.located(file, &mut Positions::new(text))
    }

    /// The findings that these findings are, reading the text once for all of them.
    pub(crate) fn all_in_file(
        mut findings: Vec<Self>,
        file: &ProjectPath,
        text: &str,
    ) -> Vec<Finding> {
        findings.sort_by_key(|finding| finding.span.start());
        let mut positions = Positions::new(text);
        findings
            .into_iter()
            .map(|finding| finding.located(file, &mut positions))
            .collect()
    }

    fn located(self, file: &ProjectPath, positions: &mut Positions<'_>) -> Finding {
        let Self {
            code,
            span,
            message,
            help,
            replacement,
            address,
        } = self;
        let (line, column) = positions.of(span.start());
        Finding {
            code: code.name(),
            severity: code.severity,
            file: file.clone(),
            line,
            column,
            message,
            help,
            replacement: replacement.map(String::from),
            address: address.map(|address| *address),
            span,
        }
    }
}

impl fmt::Display for RawFinding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(formatter, " ({help})")?;
        }
        Ok(())
    }
}
