//! Builds the tree of a RON text. `recovery` and `unreadable` hold what it does on meeting an error.

use std::borrow::Cow;
use std::collections::HashSet;

use super::document::{self, Extensions, NodeData, NodeKind};
use super::literal::{self, Number};
use super::scanner::{self, Unclosed};
use super::unreadable::{NUMBER_HELP, continues_path, help_for_escape};
use crate::finding::RawFinding;
use crate::text::{BYTE_ORDER_MARK, Span};
use crate::wording::quoted;
use crate::{codes, limits};

pub(super) struct ParseOutput {
    pub(super) slots: Vec<NodeData>,
    pub(super) extensions: Extensions,
    pub(super) findings: Vec<RawFinding>,
    pub(super) guesses: Vec<Span>,
}

pub(super) fn parse(text: &str) -> ParseOutput {
    let by_brackets = Parser::new(text, false).run();
    if !by_brackets.has_stray_bracket {
        return by_brackets.parsed;
    }
    // Brackets that do not pair up cannot say which of them is at fault. Indentation often can.
    let by_indentation = Parser::new(text, true).run();
    if by_indentation.parsed.findings.len() <= by_brackets.parsed.findings.len() {
        by_indentation.parsed
    } else {
        by_brackets.parsed
    }
}

/// A container whose closing bracket is still to come.
#[derive(Clone, Copy)]
pub(super) struct OpenContainer {
    pub(super) offset: usize,
    pub(super) closer: u8,
    pub(super) slot: usize,
    /// The indentation of its line, once an item shows that its items are indented further.
    pub(super) indentation: Option<usize>,
}

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    pub(super) at: usize,
    pub(super) parsed: ParseOutput,
    pub(super) open: Vec<OpenContainer>,
    /// Counts syntax errors, the unreported ones too.
    pub(super) error_count: usize,
    pub(super) follows_indentation: bool,
    pub(super) has_stray_bracket: bool,
    pub(super) has_given_up: bool,
    pub(super) is_in_conflict: bool,
    /// The keys of the container that is being closed. It is kept to save allocating.
    keys: Vec<(Cow<'a, str>, Span)>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, follows_indentation: bool) -> Self {
        Self {
            text,
            at: if text.starts_with(BYTE_ORDER_MARK) {
                BYTE_ORDER_MARK.len()
            } else {
                0
            },
            parsed: ParseOutput {
                slots: Vec::new(),
                extensions: Extensions::default(),
                findings: Vec::new(),
                guesses: Vec::new(),
            },
            open: Vec::new(),
            error_count: 0,
            follows_indentation,
            has_stray_bracket: false,
            has_given_up: false,
            is_in_conflict: false,
            keys: Vec::new(),
        }
    }

    fn run(mut self) -> Self {
        self.skip_trivia();
        while self.peek() == Some(b'#') {
            self.attribute();
            self.skip_trivia();
        }
        self.item_without_key();
        self.skip_trivia();
        if self.peek().is_some() {
            self.text_after_the_end();
        }
        self.parsed.slots[0].has_syntax_error = self.error_count > 0;
        self
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub(super) fn skip_trivia(&mut self) {
        self.at = scanner::trivia_end(self.text, self.at);
        while matches!(self.peek(), Some(b'<' | b'=' | b'|' | b'>' | b'/'))
            && self.skip_broken_trivia()
        {
            self.at = scanner::trivia_end(self.text, self.at);
        }
    }

    #[inline]
    pub(super) fn leaf(&mut self, kind: NodeKind, end: usize) {
        self.parsed.slots.push(NodeData {
            span: Span::new(self.at, end),
            size: 1,
            kind,
            has_syntax_error: false,
        });
        self.at = end;
    }

    /// The root, or an item of a list.
    fn item_without_key(&mut self) {
        if self.is_at_field() {
            self.without_opener(NodeKind::Struct);
        } else {
            self.value();
        }
    }

    /// Adds exactly one node, with its descendants.
    pub(super) fn value(&mut self) {
        match self.peek() {
            Some(b'(') => self.container(NodeKind::Tuple, self.at),
            Some(b'[') => self.container(NodeKind::List, self.at),
            Some(b'{') => self.container(NodeKind::Map, self.at),
            Some(b'.') if self.text[self.at..].starts_with("..") => self.range(self.at),
            Some(b'0'..=b'9' | b'+' | b'-' | b'.') => {
                let end = scanner::number_end(self.text, self.at);
                if self.text[end..].starts_with("..") {
                    self.range(end);
                } else {
                    self.number(end);
                }
            }
            Some(b'b')
                if let Some(end) = self.byte_end()
                    && self.text[end..].starts_with("..") =>
            {
                self.range(end);
            }
            None | Some(b',' | b')' | b']' | b'}') => self.missing_value(),
            Some(b'"') if let Some(end) = scanner::plain_string_end(self.text, self.at) => {
                self.leaf(NodeKind::String, end);
            }
            Some(_) => match (
                scanner::quoted_end(self.text, self.at),
                scanner::name_end(self.text, self.at),
            ) {
                (Some(end), _) => self.quoted(end),
                (None, Some(end)) => self.named(end),
                (None, None) => self.unreadable(),
            },
        }
    }

    fn named(&mut self, end: usize) {
        let name = &self.text[self.at..end];
        let next = scanner::trivia_end(self.text, end);
        if name.starts_with(['i', 'N'])
            && literal::number(name).is_some()
            && !self.text[next..].starts_with('(')
        {
            self.number(end);
        } else if matches!(name, "true" | "false") {
            self.leaf(NodeKind::Bool, end);
        } else if self.text[next..].starts_with('(') {
            let start = std::mem::replace(&mut self.at, next);
            self.container(NodeKind::Tuple, start);
        } else if self.text[next..].starts_with('{') && !self.text[end..next].contains('\n') {
            let start = std::mem::replace(&mut self.at, next);
            self.struct_in_braces(start);
        } else if self.is_unquoted_text(end, next) {
            self.unreadable();
        } else {
            self.leaf(NodeKind::Name, end);
        }
    }

    fn number(&mut self, end: usize) {
        let (span, source) = (Span::new(self.at, end), &self.text[self.at..end]);
        if literal::is_plain_number(source) {
            return self.leaf(NodeKind::Number, end);
        }
        match literal::number(source) {
            Some(Number::Float(float)) if !float.is_finite() => {
                let message = format!("{} is not a number that a game can use", quoted(source));
                self.report(
                    RawFinding::new(codes::NOT_FINITE, span, message)
                        .with_help("write a finite number"),
                );
                self.leaf(NodeKind::Error, end);
            }
            Some(_) => self.leaf(NodeKind::Number, end),
            None => {
                let finding = RawFinding::new(
                    codes::SYNTAX,
                    span,
                    format!("{} is not a number", quoted(source)),
                );
                self.syntax_error(finding.with_help(NUMBER_HELP));
                self.leaf(NodeKind::Error, end);
            }
        }
    }

    fn range(&mut self, dots: usize) {
        let (start, slot) = (self.at, self.parsed.slots.len());
        let errors_before = self.error_count;
        self.leaf(NodeKind::Range, start);
        self.bound();
        self.at = dots
            + if self.text[dots..].starts_with("..=") {
                3
            } else {
                2
            };
        self.bound();
        self.parsed.slots[slot] = NodeData {
            span: Span::new(start, self.at),
            size: (self.parsed.slots.len() - slot) as u32,
            kind: NodeKind::Range,
            has_syntax_error: self.error_count > errors_before,
        };
    }

    /// Reads the bound of a range, if one comes next.
    fn bound(&mut self) {
        let rest = &self.text[self.at..];
        if let Some(end) = self.byte_end() {
            self.leaf(NodeKind::Number, end);
        } else if rest.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
            && !rest.starts_with("..")
        {
            self.number(scanner::number_end(self.text, self.at));
        }
    }

    /// The end of the byte literal that comes next, if one does.
    fn byte_end(&self) -> Option<usize> {
        let end = scanner::quoted_end(self.text, self.at)?.ok()?;
        literal::byte(&self.text[self.at..end]).map(|_| end)
    }

    fn quoted(&mut self, end: Result<usize, Unclosed>) {
        let Some(end) = end.ok().filter(|&end| !self.has_run_past_its_end(end)) else {
            return self.unclosed_string();
        };
        let source = &self.text[self.at..end];
        let is_bytes = source.starts_with('b');
        let literal = &source[usize::from(is_bytes)..];
        if literal.starts_with('r') || (literal.starts_with('"') && !literal.contains('\\')) {
            return self.leaf(
                if is_bytes {
                    NodeKind::Bytes
                } else {
                    NodeKind::String
                },
                end,
            );
        }
        let inside = end - literal.len() + 1;
        let whole = |message| RawFinding::new(codes::SYNTAX, Span::new(self.at, end), message);
        let kind = match literal::unescaped(&self.text[inside..end - 1]).map(String::from_utf8) {
            Err(escape) => {
                let span = Span::new(inside + escape.start, inside + escape.end);
                let message = format!(
                    "{} has no meaning in text",
                    quoted(&self.text[span.range()])
                );
                Err(RawFinding::new(codes::SYNTAX, span, message)
                    .with_help(help_for_escape(&self.text[span.start()..])))
            }
            Ok(_) if literal::byte(source).is_some() => Ok(NodeKind::Number),
            Ok(_) if is_bytes && literal.starts_with('"') => Ok(NodeKind::Bytes),
            Ok(Err(_)) => Err(whole("the `\\x` escapes in this text are not UTF-8")),
            Ok(Ok(_)) if literal.starts_with('"') => Ok(NodeKind::String),
            Ok(Ok(text)) if !is_bytes && text.chars().count() == 1 => Ok(NodeKind::Char),
            Ok(Ok(_)) => Err(whole("text goes between double quotes, not single ones")),
        };
        let kind = kind.unwrap_or_else(|finding| {
            self.syntax_error(finding);
            NodeKind::Error
        });
        self.leaf(kind, end);
    }

    /// Reads the container whose opening bracket is next. `start` is where its name starts, if it has one.
    pub(super) fn container(&mut self, kind: NodeKind, start: usize) {
        if self.open.len() >= limits::MAX_NESTING {
            let message = format!(
                "brackets nest more than {} deep, which is the limit",
                limits::MAX_NESTING
            );
            self.give_up(RawFinding::new(
                codes::TOO_DEEP,
                Span::new(self.at, self.at + 1),
                message,
            ));
            return self.leaf(NodeKind::Error, self.at);
        }
        let opener = self.at;
        self.at += 1;
        self.items(kind, start, opener);
    }

    /// Reads the items of a container, and its closing bracket.
    pub(super) fn items(&mut self, mut kind: NodeKind, start: usize, opener: usize) {
        let closer = match kind {
            NodeKind::List => b']',
            NodeKind::Map => b'}',
            _ => b')',
        };
        let (slot, errors_before) = (self.parsed.slots.len(), self.error_count);
        self.parsed.slots.push(NodeData {
            span: Span::at(start),
            size: 1,
            kind,
            has_syntax_error: false,
        });
        self.open.push(OpenContainer {
            offset: opener,
            closer,
            slot,
            indentation: None,
        });
        let mut end = self.at;
        self.skip_trivia();
        if kind == NodeKind::Tuple && self.is_at_first_field() {
            kind = NodeKind::Struct;
        }
        let mut wants_comma = false;
        loop {
            if self.peek() == Some(closer) && !self.follows_indentation {
                self.at += 1;
                end = self.at;
                break;
            }
            if let Some(closed_at) = self.recover_container_end(end) {
                end = closed_at;
                break;
            }
            if self.peek() == Some(b',') && wants_comma {
                (self.at, wants_comma) = (self.at + 1, false);
            } else if self.skip_stray_separator(wants_comma) {
                wants_comma = false;
            } else {
                if wants_comma {
                    self.missing_comma(end);
                }
                kind = self.item(kind);
                wants_comma = true;
            }
            end = self.at;
            self.skip_trivia();
        }
        self.open.pop();
        let size = (self.parsed.slots.len() - slot) as u32;
        self.parsed.slots[slot] = NodeData {
            span: Span::new(start, end),
            size,
            kind,
            has_syntax_error: self.error_count > errors_before,
        };
        if kind == NodeKind::Map || kind == NodeKind::Struct && self.may_repeat_a_field(slot) {
            self.report_repeated_keys(slot);
        }
    }

    /// Reads one item, and returns what the container has turned out to be.
    fn item(&mut self, container: NodeKind) -> NodeKind {
        match container {
            NodeKind::Struct => self.field(),
            NodeKind::Map => {
                self.value();
                self.colon_and_value();
            }
            NodeKind::List => self.item_without_key(),
            _ if self.is_at_field() => {
                self.field_among_values(container);
                return NodeKind::Error;
            }
            _ => self.value(),
        }
        container
    }

    pub(super) fn field(&mut self) {
        match scanner::name_end(self.text, self.at) {
            Some(end) => {
                if !self.text[end..].starts_with(':')
                    && let Some(name) = self.several_words()
                {
                    self.name_of_several_words(name);
                } else {
                    self.leaf(NodeKind::Name, end);
                }
                self.colon_and_value();
            }
            None => self.field_without_name(),
        }
    }

    pub(super) fn colon_and_value(&mut self) {
        let key_end = self.at;
        self.skip_trivia();
        if self.peek() == Some(b':') {
            self.at += 1;
        } else if !self.missing_colon(key_end) {
            return;
        }
        if self.peek() == Some(b':') {
            self.syntax(self.next_character(), "there is one `:` too many");
            self.at += 1;
        }
        let colon_end = self.at;
        self.skip_trivia();
        if self.follows_indentation
            && let Some(kind) = self.unopened_value(key_end)
        {
            return self.without_opener(kind);
        }
        if !matches!(self.peek(), None | Some(b',' | b')' | b']' | b'}')) && !self.is_at_field() {
            self.entry_value();
        } else if self.is_at_url() {
            self.unreadable();
        } else {
            self.at = colon_end;
            self.missing_value();
        }
    }

    fn is_at_url(&self) -> bool {
        scanner::name_end(self.text, self.at).is_some_and(|end| self.text[end..].starts_with("://"))
    }

    /// Whether `name:` comes next.
    #[inline]
    pub(super) fn is_at_field(&self) -> bool {
        scanner::name_end(self.text, self.at)
            .map(|end| &self.text[scanner::trivia_end(self.text, end)..])
            .is_some_and(|rest| rest.starts_with(':') && !continues_path(rest))
    }

    /// A quick test that clears most structs: no two of their fields' names look alike at a glance.
    fn may_repeat_a_field(&self, container: usize) -> bool {
        let (slots, mut index, mut seen) = (&self.parsed.slots, container + 1, 0_u128);
        while let Some(key) = slots.get(index) {
            let name = &self.text.as_bytes()[key.span.range()];
            let (NodeKind::Name, [first, ..], [.., last], false) =
                (key.kind, name, name, name.starts_with(b"r#"))
            else {
                return true;
            };
            let fingerprint =
                1 << ((usize::from(*first) * 31 + usize::from(*last) * 7 + name.len()) % 128);
            if seen & fingerprint != 0 {
                return true;
            }
            seen |= fingerprint;
            index += 1 + slots.get(index + 1).map_or(0, |value| value.size as usize);
        }
        false
    }

    fn report_repeated_keys(&mut self, container: usize) {
        /// Up to this many keys, comparing each with each is quicker than hashing.
        const FEW: usize = 24;
        let mut keys = std::mem::take(&mut self.keys);
        let slots = &self.parsed.slots;
        let mut index = container + 1;
        while let Some(key) = slots.get(index) {
            if key.kind != NodeKind::Error {
                keys.push((
                    document::key(key.kind, &self.text[key.span.range()]),
                    key.span,
                ));
            }
            index += key.size as usize;
            index += slots.get(index).map_or(0, |value| value.size as usize);
        }
        let mut seen = HashSet::new();
        for (position, (key, span)) in keys.iter().enumerate() {
            let is_repeat = if keys.len() <= FEW {
                keys[..position].iter().any(|(earlier, _)| earlier == key)
            } else {
                !seen.insert(key)
            };
            if is_repeat {
                let finding = RawFinding::new(
                    codes::DUPLICATE_KEY,
                    *span,
                    format!("{} is given twice", quoted(key)),
                );
                self.report(finding.with_help("keep one of the two"));
            }
        }
        keys.clear();
        self.keys = keys;
    }
}
