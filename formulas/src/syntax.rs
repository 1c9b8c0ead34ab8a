//! Hands a formula to the parser, and finds the places of its parts in the text as it was written.

use std::ops::Range;

use minijinja::machinery::ast::Expr as Ast;
use minijinja::machinery::parse_expr;

use crate::completion::Completion;

const MAX_CHARACTERS: usize = 2000;
const MAX_BRACKET_DEPTH: usize = 16;

/// How spreadsheets and other languages spell operators, with the parser's spelling.
/// Each comes before any that it starts with.
const SPELLINGS: [(&str, &str); 16] = [
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("<>", "!="),
    ("&&", " and "),
    ("||", " or "),
    ("=", "=="),
    ("!", " not "),
    ("&", "~"),
    ("^", "**"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("÷", "/"),
];

const KEYWORDS: [&str; 14] = [
    "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None",
    "this",
];

/// Why a formula cannot be evaluated for any record.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}{}", help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default())]
pub struct FormulaError {
    /// The byte of the formula at which the fault starts.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
    /// How it might be fixed.
    pub help: Option<String>,
    /// The names that could stand at `offset`, if the fault is an unknown name.
    pub(crate) candidates: Vec<Completion>,
}

impl FormulaError {
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self {
            offset,
            message: message.into(),
            help: None,
            candidates: Vec::new(),
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

pub(crate) fn is_name_character(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// Whether a formula can have `name` as it is, with no quotes.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
        && name.chars().all(is_name_character)
        && !KEYWORDS.contains(&name)
}

/// A formula in the parser's spelling.
pub(crate) struct Source {
    text: String,
    /// For each byte of that, and for its end, the offset in what was written.
    origins: Vec<usize>,
    /// What would close the brackets and the quote that are left open, the innermost last.
    pub(crate) unclosed: Vec<char>,
}

impl Source {
    /// `start` is where `written` stands in a longer text.
    pub(crate) fn new(written: &str, start: usize) -> Result<Self, FormulaError> {
        if written.chars().count() > MAX_CHARACTERS {
            let message =
                format!("it has more than {MAX_CHARACTERS} characters, which is the limit");
            return Err(FormulaError::new(start, message));
        }
        let mut source = Self {
            text: String::new(),
            origins: Vec::new(),
            unclosed: Vec::new(),
        };
        let mut rest = written.trim_start();
        rest = rest.strip_prefix('=').unwrap_or(rest);
        while !rest.is_empty() {
            let offset = start + written.len() - rest.len();
            let (from, to) = source.read(rest);
            source.text += to;
            source.origins.resize(source.text.len(), offset);
            rest = &rest[from.len()..];
            if source.unclosed.len() > MAX_BRACKET_DEPTH {
                let message = format!(
                    "its brackets nest more than {MAX_BRACKET_DEPTH} deep, which is the limit"
                );
                return Err(FormulaError::new(offset, message));
            }
        }
        source.origins.push(start + written.len());
        Ok(source)
    }

    /// The piece that `rest` starts with, and the parser's spelling of that.
    fn read<'a>(&mut self, rest: &'a str) -> (&'a str, &'a str) {
        let first = rest.chars().next().unwrap_or_default();
        let mut piece = &rest[..first.len_utf8()];
        match (self.unclosed.last(), first) {
            (Some(&closer), _) if closer == first => _ = self.unclosed.pop(),
            (Some('"' | '\''), '\\') => piece = &rest[..rest.ceil_char_boundary(2)],
            (Some('"' | '\''), _) => {}
            (_, '"' | '\'') => self.unclosed.push(first),
            (_, '(') => self.unclosed.push(')'),
            (_, '[') => self.unclosed.push(']'),
            (_, '{') => self.unclosed.push('}'),
            (_, '%') if self.is_percent_sign(&rest[1..]) => return (piece, "e-2"),
            _ if first.is_whitespace() => return (piece, " "),
            _ => {
                let mut spellings = SPELLINGS.into_iter();
                return spellings
                    .find(|(from, _)| rest.starts_with(from))
                    .unwrap_or((piece, piece));
            }
        }
        (piece, piece)
    }

    /// Whether a `%` that `after` follows ends a number, as in `10% - 1`, and is no remainder, as in `10%3`.
    fn is_percent_sign(&self, after: &str) -> bool {
        let word = &self.text[self.text.trim_end_matches(is_name_character).len()..];
        word.starts_with(|first: char| first.is_ascii_digit())
            && !after.starts_with(|next| is_name_character(next) || next == '(')
    }

    pub(crate) fn parse(&self) -> Result<Ast<'_>, FormulaError> {
        let end = self.origin(self.text.len());
        if self.text.trim().is_empty() {
            return Err(FormulaError::new(end, "the formula is empty"));
        }
        if let Some(closer) = self.unclosed.last() {
            return Err(FormulaError::new(end, format!("a `{closer}` is missing")));
        }
        parse_expr(&self.text).map_err(|error| {
            let detail = error.detail().unwrap_or("it is no formula");
            if detail.contains("end of input") {
                return FormulaError::new(end, "the formula is not finished");
            }
            let offset = error.range().map_or(0, |range| range.start);
            FormulaError::new(
                self.origin(offset),
                format!("the formula cannot be read: {detail}"),
            )
        })
    }

    fn origin(&self, offset: usize) -> usize {
        self.origins[offset.min(self.text.len())]
    }

    /// Where a name that the parser has found is written.
    pub(crate) fn range_of_name(&self, name: &str) -> Range<usize> {
        let start = name
            .as_ptr()
            .addr()
            .saturating_sub(self.text.as_ptr().addr());
        self.origin(start)..self.origin(start + name.len())
    }

    /// Where a part of the formula is written.
    pub(crate) fn range_of(&self, part: &Ast<'_>) -> Range<usize> {
        let span = part.span();
        self.origin(span.start_offset as usize)..self.origin(span.end_offset as usize)
    }
}
