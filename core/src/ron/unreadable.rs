//! Text that is no value: how far it reaches, so that it is one error, and what was likely meant.

use super::document::NodeKind;
use super::parser::Parser;
use super::recovery::{DELIMITERS, has_odd_quotes};
use super::scanner;
use crate::codes;
use crate::finding::RawFinding;
use crate::text::{Span, starts_line};
use crate::wording::quoted;

pub(super) const NUMBER_HELP: &str =
    "a number looks like `12` or `-0.5`, and text goes between double quotes";
pub(super) const HASH_HELP: &str =
    "a comment starts with `//`, and an attribute, `#![…]`, stands at the top of the file";

/// Whether `rest`, which follows a name, continues it as in `Rarity::Rare`.
pub(super) fn continues_path(rest: &str) -> bool {
    rest.strip_prefix("::")
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

impl<'a> Parser<'a> {
    /// Reads the value of a field or a key. If more follows it that starts no other, as in `50%` or
    /// `"say "hi""`, all of that is one error.
    pub(super) fn entry_value(&mut self) {
        let (start, error_count) = (self.at, self.error_count);
        let parsed = &self.parsed;
        let (slots, findings, guesses) = (
            parsed.slots.len(),
            parsed.findings.len(),
            parsed.guesses.len(),
        );
        self.value();
        if !matches!(self.peek(), Some(b',' | b')'))
            && self.parsed.slots.len() == slots + 1
            && self.parsed.guesses.len() == guesses
            && self.runs_on()
        {
            (self.at, self.error_count) = (start, error_count);
            self.parsed.slots.truncate(slots);
            self.parsed.findings.truncate(findings);
            self.unreadable();
        }
    }

    fn runs_on(&mut self) -> bool {
        let end = self.at;
        self.at = scanner::trivia_end(self.text, end);
        let rest = &self.text[self.at..];
        let runs_on = !rest.is_empty()
            && !rest.starts_with(DELIMITERS)
            && !rest.starts_with([';', '，', '#', '(', '[', '{'])
            && !rest.starts_with("/*")
            && !self.text[end..self.at].contains('\n')
            && !self.is_at_first_field();
        self.at = end;
        runs_on
    }

    /// Reads `Name { … }`, which is how Rust writes a struct, from its brace.
    pub(super) fn struct_in_braces(&mut self, start: usize) {
        let finding = RawFinding::new(
            codes::SYNTAX,
            self.next_character(),
            "fields go in round brackets, not in braces",
        );
        self.syntax_error(finding.with_help("write `Name(field: value)`"));
        let slot = self.parsed.slots.len();
        self.container(NodeKind::Map, start);
        self.parsed.slots[slot].kind = NodeKind::Error;
        self.parsed.slots[slot].has_syntax_error = true;
    }

    /// The name of a field that comes next, if it has spaces or hyphens in it.
    pub(super) fn several_words(&self) -> Option<&'a str> {
        let end = scanner::name_end(self.text, self.at)?;
        let second = self.text[end..].strip_prefix([' ', '-'])?;
        scanner::name_end(second, 0)?;
        let (name, _) = self.rest_of_line(self.at).split_once(':')?;
        let is_word = |word: &str| scanner::name_end(word, 0) == Some(word.len());
        name.split([' ', '-']).all(is_word).then_some(name)
    }

    pub(super) fn name_of_several_words(&mut self, name: &str) {
        let span = Span::new(self.at, self.at + name.len());
        let help = if name.contains(' ') {
            "the name of a field has no spaces"
        } else {
            "a name with a hyphen has `r#` before it"
        };
        let message = format!("{} is not a name", quoted(name));
        self.syntax_error(RawFinding::new(codes::SYNTAX, span, message).with_help(help));
        self.leaf(NodeKind::Error, span.end());
    }

    /// Takes all up to the next delimiter as one unreadable value.
    pub(super) fn unreadable(&mut self) {
        let line = self.rest_of_line(self.at);
        let first = self.next_character().range().len();
        let mut length = value_length(line).max(first);
        let source = self.text[self.at..self.at + length].trim_end();
        let finding = |message: String, length| {
            RawFinding::new(codes::SYNTAX, Span::new(self.at, self.at + length), message)
        };
        let finding = match line.find('"') {
            Some(quote @ 1..) if has_odd_quotes(line) && !line[..quote].contains(':') => {
                length = quote + 1;
                finding(
                    "the quote that opens this text is missing".to_owned(),
                    length,
                )
            }
            _ if source.starts_with(['“', '”', '‘', '’']) => {
                length = line[first..]
                    .find(['”', '’', '"'])
                    .map_or(length, |end| line.ceil_char_boundary(first + end + 1));
                finding(
                    "text goes between straight quotes (\"), not curly ones".to_owned(),
                    length,
                )
            }
            _ if source.is_empty() => finding(
                "this is a space of a kind that RON does not allow".to_owned(),
                first,
            ),
            _ => {
                let finding = finding(format!("{} cannot be read", quoted(source)), source.len());
                if source.starts_with('#') && starts_line(self.text, self.at) {
                    length = line.len();
                }
                finding.with_help(help_for(source))
            }
        };
        self.syntax_error(finding);
        self.leaf(NodeKind::Error, self.at + length);
    }

    pub(super) fn unclosed_string(&mut self) {
        let line = self.rest_of_line(self.at);
        let finding = RawFinding::new(
            codes::SYNTAX,
            self.next_character(),
            "this text is never closed",
        );
        let hashes = line.strip_prefix('r').and_then(|raw| raw.split('"').next());
        let ends_in_backslash =
            (line.match_indices("\\\"")).any(|(at, _)| ends_value(&line[at + 2..]));
        let help = match hashes {
            Some(hashes) => format!("put {} at its end", quoted(&format!("\"{hashes}"))),
            None if line.starts_with('\'') => "text goes between double quotes".to_owned(),
            None if ends_in_backslash => {
                "`\\\"` is a quote inside the text: write `\\\\` for a backslash, or put a `\"` after it"
                    .to_owned()
            }
            None => "put a `\"` at its end".to_owned(),
        };
        self.syntax_error(finding.with_help(help));
        self.parsed
            .guesses
            .push(Span::new(self.at, self.at + line.len() + 1));
        // The text ends at the last run of delimiters before the next quote or field on its line.
        let before_next = &line[..line[1..]
            .find(['"', ':'])
            .map_or(line.len(), |length| length + 1)];
        let up_to_delimiter = before_next
            .rfind(DELIMITERS)
            .map_or(before_next, |last| &before_next[..last]);
        let length = up_to_delimiter
            .trim_end_matches(|c: char| c.is_whitespace() || DELIMITERS.contains(&c))
            .len();
        self.leaf(NodeKind::Error, self.at + length);
    }
}

/// Whether a value may end where `rest` is the rest of its line.
fn ends_value(rest: &str) -> bool {
    let rest = rest.trim_start();
    rest.is_empty() || rest.starts_with([',', ')', ']', '}'])
}

/// How much of `line` is likely meant as one value.
fn value_length(line: &str) -> usize {
    if line.starts_with('"') {
        let mut ends = line.match_indices('"').map(|(at, _)| at + 1);
        if let Some(end) = ends.find(|&end| end > 1 && ends_value(&line[end..])) {
            return end;
        }
    }
    let (mut depth, mut first_delimiter) = (0_usize, None);
    for (at, sign) in line.match_indices(['(', '[', '{', ',', ')', ']', '}']) {
        match sign {
            "(" | "[" | "{" => depth += 1,
            _ if depth == 0 => return at,
            _ => {
                first_delimiter = first_delimiter.or(Some(at));
                depth -= usize::from(sign != ",");
            }
        }
    }
    first_delimiter.filter(|_| depth > 0).unwrap_or(line.len())
}

fn help_for(source: &str) -> &'static str {
    if source.starts_with("#!") || source.starts_with("#[") {
        HASH_HELP
    } else if source.starts_with('#') {
        "a comment starts with `//`, and a colour goes between double quotes"
    } else if source.starts_with('"') {
        "text stands alone between one pair of quotes, and a quote inside it is written `\\\"`"
    } else if source.starts_with("Some ") {
        "write `Some(…)`, with the value in the brackets"
    } else if source.contains("::") || source.starts_with("vec!") {
        "RON is not Rust: write only the value, such as `Rare`, `[1, 2]` or `\"text\"`"
    } else if source.starts_with(|c: char| c.is_numeric() || "+-−.$€£¥₩".contains(c)) {
        NUMBER_HELP
    } else if source.chars().all(|c| c.is_ascii_punctuation()) {
        "take it away, or put it between double quotes if it is text"
    } else {
        "text goes between double quotes"
    }
}

/// How to fix an escape that RON does not have, which `rest` starts with.
pub(super) fn help_for_escape(rest: &str) -> &'static str {
    let digits = rest.strip_prefix("\\u").and_then(|rest| rest.get(..4));
    if digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit())) {
        "write the character itself, or its code point in braces, as in `\\u{e9}`"
    } else if rest.starts_with("\\/") {
        "a `/` needs no backslash before it"
    } else {
        "write `\\\\` for a backslash, and `/` in a path"
    }
}
