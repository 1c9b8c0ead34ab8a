//! Prints for every command, so that nothing in a user's text acts on a terminal or on a CI runner.

use std::fmt::Display;
use std::io::{self, Write};

use playbench_core::Finding;

/// Prints one line of text or of JSON. A line break in it is a user's, and is escaped.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape(text))
}

/// Prints a note, a warning or an error to standard error.
///
/// It may have several lines. Findings and the command's arguments cannot add one, and any other text
/// of a user's goes through [`escape`] first.
pub fn message(text: impl Display) -> io::Result<()> {
    let mut text = text.to_string();
    for argument in std::env::args_os() {
        let argument = argument.to_string_lossy();
        // Of `--flag=value`, a message may quote either part alone.
        for part in argument.splitn(2, '=').filter(|part| part.contains('\n')) {
            text = text.replace(part, &part.replace('\n', "\\n"));
        }
    }
    writeln!(io::stderr(), "{}", escape_lines(&text))
}

/// The text, with all that a terminal or a CI runner would act on escaped.
pub fn escape(text: impl Display) -> String {
    Finding::escape(&text.to_string())
}

/// For a report whose line breaks are all its own.
pub(crate) fn escape_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(Finding::escape)).join("\n")
}
