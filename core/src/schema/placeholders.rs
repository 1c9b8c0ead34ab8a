//! Finds the placeholders of a format string: those in braces (`{}`, `{0:N2}`, `{name}`, `{{name}}`,
//! ICU's plurals) and those of printf (`%s`, `%2$d`, `%(name)s`).

use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Syntax {
    Braces,
    DoubleBraces,
    Printf,
}

pub(super) struct Placeholder<'a> {
    pub(super) spelling: &'a str,
    pub(super) syntax: Syntax,
    /// The name or number of its argument. One that states neither has that of its position.
    pub(super) argument: String,
    pub(super) is_unnumbered: bool,
    /// The type that printf takes the argument for. Braces take any.
    pub(super) conversion: String,
    /// Whether spaces stand around its name, which most formatters take for a part of it.
    pub(super) is_padded: bool,
}

#[derive(Default)]
pub(super) struct FormatString<'a> {
    pub(super) placeholders: Vec<Placeholder<'a>>,
    pub(super) unpaired_braces: Vec<&'a str>,
    /// Each `%` that starts no placeholder and is not doubled.
    pub(super) lone_percents: Vec<&'a str>,
    pub(super) has_doubled_percent: bool,
}

impl<'a> FormatString<'a> {
    /// Unless `is_printf`, a `%` that reads as a percentage starts no placeholder.
    pub(super) fn parse(text: &'a str, is_printf: bool) -> Self {
        let mut scanner = Scanner {
            text,
            is_printf,
            closers: closers(text),
            plural_braces: HashSet::new(),
            positions: HashMap::new(),
            found: Self::default(),
        };
        let mut at = 0;
        while let Some(skipped) = text[at..].find(['{', '}', '%']) {
            let start = at + skipped;
            at = match text.as_bytes()[start] {
                b'%' => scanner.percent(start),
                _ => scanner.brace(start),
            };
        }
        scanner.found
    }
}

/// The offset of the `}` that pairs with each `{`.
fn closers(text: &str) -> HashMap<usize, usize> {
    let (mut closers, mut open) = (HashMap::new(), Vec::new());
    for (at, brace) in text.match_indices(['{', '}']) {
        if brace == "{" {
            open.push(at);
        } else if let Some(opener) = open.pop() {
            closers.insert(opener, at);
        }
    }
    closers
}

struct Scanner<'a> {
    text: &'a str,
    is_printf: bool,
    closers: HashMap<usize, usize>,
    /// The braces of plurals and their branches that are still to come. Languages differ in these.
    plural_braces: HashSet<usize>,
    /// How many unnumbered placeholders of each syntax were met.
    positions: HashMap<Syntax, usize>,
    found: FormatString<'a>,
}

impl<'a> Scanner<'a> {
    fn add(&mut self, syntax: Syntax, spelling: &'a str, name: &str, conversion: String) {
        let mut argument = name.trim().to_owned();
        let is_unnumbered = argument.is_empty();
        if is_unnumbered {
            let position = self.positions.entry(syntax).or_insert(0);
            argument = (*position + usize::from(syntax == Syntax::Printf)).to_string();
            *position += 1;
        }
        self.found.placeholders.push(Placeholder {
            spelling,
            syntax,
            argument,
            is_unnumbered,
            conversion,
            // Fluent's `{ $name }` and the templates' `{{ name }}` allow spaces.
            is_padded: syntax == Syntax::Braces && name != name.trim() && !name.contains('$'),
        });
    }

    /// Reads from the brace at `start`, and returns where to go on.
    fn brace(&mut self, start: usize) -> usize {
        let text = self.text;
        if self.plural_braces.remove(&start) {
            return start + 1;
        }
        let closer = self.closers.get(&start).copied();
        if text[start..].starts_with("{{") || text[start..].starts_with("}}") {
            if let Some(closer) = closer
                && self.closers.get(&(start + 1)) == Some(&(closer - 1))
                && let Some((name, _)) = name_and_format(&text[start + 2..closer - 1])
                && !name.is_empty()
            {
                self.add(
                    Syntax::DoubleBraces,
                    &text[start..=closer],
                    name,
                    String::new(),
                );
                return closer + 1;
            }
            // A doubled brace stands for itself.
            return start + 2;
        }
        let Some(closer) = closer else {
            self.found.unpaired_braces.push(&text[start..=start]);
            return start + 1;
        };
        let spelling = &text[start..=closer];
        let Some((name, format)) = name_and_format(&text[start + 1..closer]) else {
            return closer + 1;
        };
        let kind = format.trim_start_matches([',', ' ']);
        if !kind.starts_with("plural") && !kind.starts_with("select") {
            self.add(Syntax::Braces, spelling, name, String::new());
            return closer + 1;
        }
        self.add(Syntax::Braces, spelling, name.trim(), String::new());
        let mut at = start + 1;
        while let Some(branch) = text[at..closer].find('{').map(|skipped| at + skipped) {
            at = self.closers.get(&branch).copied().unwrap_or(closer);
            self.plural_braces.extend([branch, at]);
        }
        self.plural_braces.insert(closer);
        start + 1
    }

    /// Reads from the `%` at `start`, and returns where to go on.
    fn percent(&mut self, start: usize) -> usize {
        let (before, rest) = (&self.text[..start], &self.text[start + 1..]);
        if rest.starts_with('%') {
            self.found.has_doubled_percent = true;
            return start + 2;
        }
        if let Some((name, conversion, after)) = conversion(rest)
            && (self.is_printf || !is_percentage(before, rest, after))
        {
            let end = self.text.len() - after.len();
            self.add(Syntax::Printf, &self.text[start..end], name, conversion);
            return end;
        }
        // Translation tools often make `% s` of `%s`.
        let spaced = rest.strip_prefix(' ').and_then(conversion);
        let end = match spaced {
            Some((.., after)) if !after.starts_with(char::is_alphabetic) => {
                self.text.len() - after.len()
            }
            _ => start + 1,
        };
        self.found.lone_percents.push(&self.text[start..end]);
        end
    }
}

/// Splits `text` before its first character that is not `is_inside`.
fn split(text: &str, is_inside: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_inside(c)).unwrap_or(text.len()))
}

/// Splits what stands in braces, if that is a name, with or without a format after it.
fn name_and_format(inside: &str) -> Option<(&str, &str)> {
    let (name, format) = split(inside, |c| c.is_alphanumeric() || "_.-$[] ".contains(c));
    (format.is_empty() || format.starts_with([',', ':']) || matches!(format, "!r" | "!s"))
        .then_some((name, format))
}

/// Reads what follows a `%`: the name or number of the argument, its type, and the rest of the text.
fn conversion(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = if let Some(named) = text.strip_prefix('(') {
        let (name, rest) = split(named, |c| c.is_alphanumeric() || c == '_');
        (name, rest.strip_prefix(')')?)
    } else {
        let (number, rest) = split(text, |c| c.is_ascii_digit());
        rest.strip_prefix('$')
            .map_or(("", text), |rest| (number, rest))
    };
    let (_, rest) = split(rest, |c| c.is_ascii_digit() || ".+-#*".contains(c));
    let (size, rest) = split(rest, |c| "lhz".contains(c));
    let class = match rest.chars().next()? {
        'd' | 'i' | 'u' | 'x' | 'X' | 'o' => 'd',
        'f' | 'e' | 'g' => 'f',
        letter @ ('s' | 'c' | '@') => letter,
        _ => return None,
    };
    Some((name, format!("{size}{class}"), &rest[1..]))
}

/// Whether the `%` between `before` and `rest` is prose, as in `20%off`, `{n}%d'or` or `40 %-ig`.
/// `after` is what follows the placeholder that it would start.
fn is_percentage(before: &str, rest: &str, after: &str) -> bool {
    let is_of_number = |c: char| c.is_numeric() || c == '}';
    let starts_word = after.starts_with(|c: char| c.is_ascii_alphabetic() || "'’".contains(c));
    // `%dm` is a number with its unit, but `%off` is a word.
    let is_rare = !rest[..rest.len() - after.len()].ends_with(['s', 'd', 'f', '@']);
    before.ends_with(char::is_numeric)
        || starts_word && (is_rare || before.trim_end().ends_with(is_of_number))
}
