//! What the parser does on meeting an error: say what was most likely meant, once, and read on.

use super::document::NodeKind;
use super::parser::Parser;
use super::scanner;
use super::unreadable::{HASH_HELP, NUMBER_HELP, continues_path};
use crate::finding::RawFinding;
use crate::text::{Span, indentation, line_end, starts_line};
use crate::{codes, limits};

/// What may follow a value.
pub(super) const DELIMITERS: [char; 5] = [',', ':', ')', ']', '}'];

/// How far along a line a guess looks, so that one huge line costs no more than many short ones.
pub(super) const LOOKAHEAD_BYTES: usize = 4096;

impl<'a> Parser<'a> {
    /// Reports something that leaves the form of the text whole.
    pub(super) fn report(&mut self, finding: RawFinding) {
        let is_in_guess = self
            .parsed
            .guesses
            .last()
            .is_some_and(|guess| guess.holds(finding.span.start()));
        if self.has_given_up || is_in_guess {
            return;
        }
        if self.parsed.findings.len() < limits::MAX_SYNTAX_ERRORS_PER_FILE {
            self.parsed.findings.push(finding);
        } else {
            self.give_up(too_many(finding.span));
        }
    }

    /// Reports a syntax error.
    pub(super) fn syntax_error(&mut self, finding: RawFinding) {
        self.error_count += 1;
        // Errors within a guess are not reported, but they cost as much time as any.
        if self.error_count > 2 * limits::MAX_SYNTAX_ERRORS_PER_FILE {
            return self.give_up(too_many(finding.span));
        }
        self.report(finding);
    }

    pub(super) fn syntax(&mut self, span: Span, message: impl Into<String>) {
        self.syntax_error(RawFinding::new(codes::SYNTAX, span, message));
    }

    /// Reports a last finding. The containers that are open close where they stand.
    pub(super) fn give_up(&mut self, finding: RawFinding) {
        if !self.has_given_up {
            self.parsed.findings.push(finding);
            self.parsed.guesses.push(Span::new(0, self.text.len()));
        }
        self.error_count += 1;
        self.has_given_up = true;
    }

    pub(super) fn next_character(&self) -> Span {
        Span::new(self.at, self.text.ceil_char_boundary(self.at + 1))
    }

    pub(super) fn rest_of_line(&self, from: usize) -> &'a str {
        let near = &self.text[..self.text.floor_char_boundary(from + LOOKAHEAD_BYTES)];
        &near[from..line_end(near, from)]
    }

    /// Passes a comment that is never closed, or the markers of a conflict and its second side.
    pub(super) fn skip_broken_trivia(&mut self) -> bool {
        let line = self.rest_of_line(self.at);
        let span = Span::new(self.at, self.at + line.len());
        if line.starts_with("/*") {
            self.give_up(RawFinding::new(
                codes::SYNTAX,
                Span::new(self.at, self.at + 2),
                "this comment is never closed with `*/`",
            ));
            self.at = self.text.len();
            return true;
        }
        if !["<<<<<<<", "|||||||", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| line.starts_with(marker))
        {
            return false;
        }
        let opens = line.starts_with('<');
        if opens || !self.is_in_conflict {
            self.syntax_error(conflict_markers(span));
        }
        let last_marker = (self.is_in_conflict && line.starts_with(['|', '=']))
            .then(|| self.text[self.at..].find("\n>>>>>>>"))
            .flatten();
        self.at = line_end(
            self.text,
            self.at + last_marker.map_or(0, |length| length + 1),
        );
        self.is_in_conflict = opens;
        true
    }

    pub(super) fn text_after_the_end(&mut self) {
        self.has_stray_bracket = true;
        let root = self.parsed.slots[0].kind;
        if matches!(
            root,
            NodeKind::Bool | NodeKind::Number | NodeKind::String | NodeKind::Name
        ) {
            let finding = RawFinding::new(
                codes::SYNTAX,
                self.next_character(),
                "more follows the value",
            );
            self.syntax_error(finding.with_help(NUMBER_HELP));
        } else if root != NodeKind::Error {
            let finding = RawFinding::new(
                codes::SYNTAX,
                self.next_character(),
                "the file goes on after its last closing bracket",
            );
            let rest = self.text[self.at..]
                .trim_start_matches(|c: char| c.is_whitespace() || ",;)]}".contains(c));
            let help = if rest.starts_with('#') {
                HASH_HELP
            } else if scanner::trivia_end(rest, 0) == rest.len() {
                "take away what follows that bracket"
            } else if scanner::name_end(rest, 0).is_some_and(|end| rest[end..].starts_with(':')) {
                "a bracket before this field closes the record too early"
            } else {
                "a file holds one value: put several records in a list, `[(…), (…)]`"
            };
            self.syntax_error(finding.with_help(help));
        }
    }

    pub(super) fn missing_value(&mut self) {
        match (self.peek(), self.open.is_empty()) {
            (None, true) => self.syntax(Span::at(self.at), "there is no value in it"),
            // The file is cut off, which the finding on its open bracket says.
            (None, false) => self.error_count += 1,
            (Some(_), _) => self.syntax(Span::at(self.at), "a value is missing here"),
        }
        self.leaf(NodeKind::Error, self.at);
    }

    pub(super) fn missing_comma(&mut self, previous_end: usize) {
        // What could not be read, or was never closed, may have swallowed the comma.
        let follows_error = self
            .parsed
            .slots
            .last()
            .is_some_and(|last| last.kind == NodeKind::Error)
            || self
                .parsed
                .guesses
                .last()
                .is_some_and(|guess| guess.end() == previous_end);
        let starts_item = self.text[self.at..]
            .starts_with(|c: char| c.is_alphanumeric() || "_\"'([{+-.".contains(c));
        if !follows_error && starts_item {
            self.syntax_error(
                RawFinding::new(
                    codes::SYNTAX,
                    Span::at(previous_end),
                    "a comma is missing here",
                )
                .with_replacement(","),
            );
        }
    }

    /// Passes a comma too many, a semicolon meant as a comma, or a bracket that closes nothing.
    pub(super) fn skip_stray_separator(&mut self, wants_comma: bool) -> bool {
        let span = self.next_character();
        match self.peek() {
            Some(b',') => self.syntax(span, "there is one comma too many"),
            Some(b';') if wants_comma => self.syntax(span, "items are separated by `,`, not `;`"),
            Some(_) if wants_comma && self.text[self.at..].starts_with('，') => {
                self.syntax(span, "items are separated by `,`, not the full-width `，`");
                self.at = span.end();
                return true;
            }
            Some(bracket @ (b')' | b']' | b'}')) => {
                self.syntax(
                    span,
                    format!("this `{}` closes nothing", char::from(bracket)),
                );
                self.at += usize::from(self.text[span.end()..].starts_with(','));
            }
            Some(bracket @ (b'(' | b'[' | b'{'))
                if wants_comma
                    && self.follows_indentation
                    && self.rest_of_line(span.end()).trim().is_empty()
                    && !starts_line(self.text, self.at) =>
            {
                self.syntax(
                    span,
                    format!("a comma is needed here, not `{}`", char::from(bracket)),
                );
            }
            _ => return false,
        }
        self.at += 1;
        true
    }

    /// Returns whether a value follows all the same. If none does, it adds a node in its place.
    pub(super) fn missing_colon(&mut self, key_end: usize) -> bool {
        let is_key_unreadable = self
            .parsed
            .slots
            .last()
            .is_some_and(|key| key.kind == NodeKind::Error);
        let rest = &self.text[self.at..];
        if let Some(sign) = ["=>", "=", "："]
            .iter()
            .find(|sign| rest.starts_with(*sign))
        {
            let message = format!("a name is followed by `:`, not `{sign}`");
            self.syntax(self.next_character(), message);
            self.at += sign.len();
            return true;
        }
        let has_value =
            !matches!(self.peek(), None | Some(b',' | b')' | b']' | b'}')) && !self.is_at_field();
        if self.peek().is_none() {
            self.error_count += 1;
        } else if !is_key_unreadable {
            self.syntax(
                Span::at(key_end),
                if has_value {
                    "a `:` is missing here"
                } else {
                    "a `:` and a value are missing here"
                },
            );
        }
        if !has_value {
            self.at = key_end;
            // A lone word is more likely a stray value than a field.
            if let Some(key) = self
                .parsed
                .slots
                .last_mut()
                .filter(|key| key.kind == NodeKind::Name)
            {
                key.kind = NodeKind::Error;
            }
            self.leaf(NodeKind::Error, key_end);
        }
        has_value
    }

    /// Whether the first item in round brackets is a field, though perhaps a misspelt one.
    pub(super) fn is_at_first_field(&self) -> bool {
        if let Some(Ok(end)) = scanner::quoted_end(self.text, self.at) {
            return self.text[scanner::trivia_end(self.text, end)..].starts_with(':');
        }
        scanner::name_end(self.text, self.at).is_some_and(|end| {
            let next = scanner::trivia_end(self.text, end);
            self.text[next..].starts_with([':', '=', '：']) && !continues_path(&self.text[next..])
                || self.several_words().is_some()
                || (next > end
                    && self.text[next..]
                        .starts_with(|c: char| c.is_ascii_digit() || "\"[{".contains(c)))
        })
    }

    pub(super) fn field_without_name(&mut self) {
        if self.is_at_first_field() {
            self.syntax(self.next_character(), "the name of a field has no quotes");
            self.value();
            return self.colon_and_value();
        }
        let (start, errors_before) = (self.next_character(), self.error_count);
        self.leaf(NodeKind::Error, self.at);
        self.value();
        if self.error_count == errors_before {
            let finding = RawFinding::new(
                codes::SYNTAX,
                start,
                "this value has no field name before it",
            );
            let is_digit = |c: char| c.is_ascii_digit();
            let continues_number = self.text[start.start()..].starts_with(is_digit)
                && (self.text[..start.start()].strip_suffix(','))
                    .is_some_and(|before| before.ends_with(is_digit));
            // The other groups of `1,000,000` are the same error.
            while continues_number
                && (self.text[self.at..].strip_prefix(','))
                    .is_some_and(|rest| rest.starts_with(is_digit))
            {
                self.at = scanner::number_end(self.text, self.at + 1);
            }
            self.syntax_error(finding.with_help(if continues_number {
                "a number has no comma: write `1.5` for one and a half, and `1000` for a thousand"
            } else {
                "a field looks like `name: value`"
            }));
            self.has_stray_bracket |= self.text[start.range()] == *"(";
        }
    }

    pub(super) fn field_among_values(&mut self, container: NodeKind) {
        if container != NodeKind::Error {
            self.syntax(
                self.next_character(),
                "these brackets mix values that have names with values that have none",
            );
            self.has_stray_bracket = true;
        }
        self.field();
    }

    /// Whether what follows the colon of the field at `key` is the inside of a struct or map.
    pub(super) fn unopened_value(&self, key: usize) -> Option<NodeKind> {
        if self.is_at_field() {
            let is_deeper = starts_line(self.text, self.at)
                && indentation(self.text, self.at).len() > indentation(self.text, key).len();
            return is_deeper.then_some(NodeKind::Struct);
        }
        (self.peek() == Some(b'"') && self.is_at_first_field()).then_some(NodeKind::Map)
    }

    pub(super) fn without_opener(&mut self, kind: NodeKind) {
        self.has_stray_bracket = true;
        if self.open.len() >= limits::MAX_NESTING {
            return self.unreadable();
        }
        let slot = self.parsed.slots.len();
        self.syntax(
            Span::at(self.at),
            if kind == NodeKind::Map {
                "a `{` is missing before this key"
            } else {
                "a `(` is missing before this field"
            },
        );
        self.items(kind, self.at, self.at);
        self.parsed.slots[slot].has_syntax_error = true;
    }

    /// Whether the name that ends at `end` is the first word of text that lacks its quotes.
    pub(super) fn is_unquoted_text(&self, end: usize, next: usize) -> bool {
        let rest = &self.text[next..];
        if rest.is_empty()
            || rest.starts_with(DELIMITERS) && !continues_path(rest)
            || rest.starts_with([';', '=', '，'])
            || self.text[end..next].contains('\n')
        {
            return false;
        }
        let is_next_field =
            scanner::name_end(self.text, next).is_some_and(|end| self.text[end..].starts_with(':'));
        !is_next_field
    }

    /// Whether the quote at `end` more likely opens the next string than closes this one.
    #[inline]
    pub(super) fn has_run_past_its_end(&self, end: usize) -> bool {
        let rest = &self.text[scanner::trivia_end(self.text, end)..];
        if rest.is_empty() || rest.starts_with(DELIMITERS) {
            return false;
        }
        let is_glued_on = self.text[end..].starts_with(|c: char| !c.is_whitespace());
        let spans_lines = self.text[self.at..end].contains('\n');
        (is_glued_on || spans_lines)
            && (self.peek() == Some(b'\'') && spans_lines
                || has_odd_quotes(self.rest_of_line(self.at)))
    }
}

fn too_many(span: Span) -> RawFinding {
    RawFinding::new(
        codes::SYNTAX,
        span,
        format!(
            "after {} faults or more, the rest of this file is not read",
            limits::MAX_SYNTAX_ERRORS_PER_FILE
        ),
    )
}

pub(super) fn has_odd_quotes(line: &str) -> bool {
    (line.matches('"').count() - line.matches("\\\"").count()) % 2 == 1
}

pub(crate) fn conflict_markers(span: Span) -> RawFinding {
    RawFinding::new(
        codes::MERGE_CONFLICT,
        span,
        "these are Git conflict markers: a merge was left unfinished",
    )
    .with_help(
        "choose a side in the editor, or keep the lines that you want and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
    )
}
