//! A `pattern`: a regular expression of ECMA-262 in its Unicode mode, translated for `regex-lite`,
//! which matches in linear time.

use std::fmt;

/// A regular expression as a schema writes it.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    regex: regex_lite::Regex,
}

/// Why a pattern cannot be enforced.
#[derive(Debug, thiserror::Error)]
pub(super) enum PatternError {
    #[error("{0} is not supported")]
    Unsupported(&'static str),
    #[error("{0} is not valid in ECMA-262, the syntax of JSON Schema's patterns")]
    Invalid(&'static str),
    #[error(transparent)]
    Regex(#[from] regex_lite::Error),
}

use PatternError::{Invalid, Unsupported};

impl Pattern {
    pub(super) fn new(source: &str) -> Result<Self, PatternError> {
        let translated = PatternTranslator { rest: source }.translate()?;
        Ok(Self {
            source: source.to_owned(),
            regex: regex_lite::Regex::new(&translated)?,
        })
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// The expression as it is written.
    pub fn as_str(&self) -> &str {
        &self.source
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.source)
    }
}

/// Code points, from the first to the last.
type CodePointRange = (u32, u32);

const LAST: u32 = char::MAX as u32;
const DIGITS: &[CodePointRange] = &[(0x30, 0x39)];
const WORD: &[CodePointRange] = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a)];
const LINE_TERMINATORS: &[CodePointRange] = &[(0xa, 0xa), (0xd, 0xd), (0x2028, 0x2029)];
const WHITE_SPACE: &[CodePointRange] = &[
    (0x9, 0xd),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
    (0xfeff, 0xfeff),
];

struct PatternTranslator<'a> {
    rest: &'a str,
}

impl PatternTranslator<'_> {
    fn next_character(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    /// Passes `prefix`, if it comes next.
    fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Passes and returns the text before `closer`, and passes that too.
    fn until(&mut self, closer: char) -> Option<&str> {
        let (inside, rest) = self.rest.split_once(closer)?;
        self.rest = rest;
        Some(inside)
    }

    /// Every character is spelled as a class of code points, so that it can mean nothing else.
    fn translate(mut self) -> Result<String, PatternError> {
        let mut regex = String::new();
        while let Some(character) = self.next_character() {
            regex += &match character {
                '^' | '$' | '|' | ')' | '*' | '+' | '?' => character.to_string(),
                '(' => self.group()?.to_owned(),
                '{' => self.count()?,
                '[' => self.class()?,
                '.' => spelled(false, &complement(LINE_TERMINATORS)),
                '\\' if self.eat("b") => r"\b".to_owned(),
                '\\' if self.eat("B") => r"\B".to_owned(),
                _ => spelled(false, &self.atom(character)?),
            };
        }
        Ok(regex)
    }

    fn group(&mut self) -> Result<&'static str, PatternError> {
        if ["?=", "?!", "?<=", "?<!"].iter().any(|sign| self.eat(sign)) {
            return Err(Unsupported("a lookahead or lookbehind"));
        }
        if self.eat("?<") {
            self.until('>')
                .ok_or(Invalid("a group's name with no `>`"))?;
        } else if !self.eat("?:") && self.eat("?") {
            return Err(Unsupported("a flag after `(?`"));
        }
        Ok("(?:")
    }

    fn count(&mut self) -> Result<String, PatternError> {
        let is_count = |count: &&str| {
            count.starts_with(|c: char| c.is_ascii_digit())
                && count.chars().all(|c| c.is_ascii_digit() || c == ',')
        };
        let count = self.until('}').filter(is_count);
        count
            .map(|count| format!("{{{count}}}"))
            .ok_or(Invalid("a `{` that starts no count"))
    }

    fn class(&mut self) -> Result<String, PatternError> {
        let is_negated = self.eat("^");
        let mut ranges = Vec::new();
        while !self.eat("]") {
            if self.rest.starts_with("[:") && self.rest.contains(":]") {
                return Err(Invalid("a POSIX class such as `[:alpha:]`"));
            }
            let first = self.class_atom()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                ranges.extend(first);
                continue;
            }
            let last = self.class_atom()?;
            match (&first[..], &last[..]) {
                (&[(low, end)], &[(start, high)]) if low == end && start == high => {
                    ranges.push((low, high));
                }
                // Beside a class such as `\w`, the hyphen is itself.
                _ => ranges.extend([first, last, only('-')].concat()),
            }
        }
        Ok(match ranges[..] {
            [] => spelled(!is_negated, &[(0, LAST)]),
            _ => spelled(is_negated, &ranges),
        })
    }

    fn class_atom(&mut self) -> Result<Vec<CodePointRange>, PatternError> {
        match self.next_character().ok_or(Invalid("a `[` with no `]`"))? {
            '\\' if self.eat("b") => Ok(only('\u{8}')),
            character => self.atom(character),
        }
    }

    /// What `first` matches, with the rest of its escape if it starts one.
    fn atom(&mut self, first: char) -> Result<Vec<CodePointRange>, PatternError> {
        if first != '\\' {
            return Ok(only(first));
        }
        let letter = self.next_character().ok_or(Invalid("a `\\` at the end"))?;
        let character = match letter {
            'd' => return Ok(DIGITS.to_vec()),
            'D' => return Ok(complement(DIGITS)),
            'w' => return Ok(WORD.to_vec()),
            'W' => return Ok(complement(WORD)),
            's' => return Ok(WHITE_SPACE.to_vec()),
            'S' => return Ok(complement(WHITE_SPACE)),
            'p' | 'P' => return Err(Unsupported("a Unicode property, `\\p{…}`,")),
            'k' | '1'..='9' => return Err(Unsupported("a backreference")),
            't' => Some('\t'),
            'n' => Some('\n'),
            'v' => Some('\u{b}'),
            'f' => Some('\u{c}'),
            'r' => Some('\r'),
            '0' if !self.rest.starts_with(|c: char| c.is_ascii_digit()) => Some('\0'),
            'c' => self
                .next_character()
                .filter(char::is_ascii_alphabetic)
                .map(|letter| char::from(letter as u8 % 32)),
            'x' => self.hexadecimal(2).and_then(char::from_u32),
            'u' => self.code_point(),
            _ if letter.is_ascii_alphanumeric() => None,
            _ => Some(letter),
        };
        character.map(only).ok_or(Invalid("one of its escapes"))
    }

    fn hexadecimal(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok()
    }

    /// Reads what follows `\u`: digits in braces, four digits, or a surrogate pair.
    fn code_point(&mut self) -> Option<char> {
        if self.eat("{") {
            return char::from_u32(u32::from_str_radix(self.until('}')?, 16).ok()?);
        }
        let first = self.hexadecimal(4)?;
        char::from_u32(first).or_else(|| {
            let second = self.eat(r"\u").then(|| self.hexadecimal(4))??;
            char::decode_utf16([first as u16, second as u16])
                .next()?
                .ok()
        })
    }
}

fn only(character: char) -> Vec<CodePointRange> {
    vec![(character.into(), character.into())]
}

/// The code points outside `ranges`, which are in order and apart, and do not start at 0.
fn complement(ranges: &[CodePointRange]) -> Vec<CodePointRange> {
    let starts = std::iter::once(0).chain(ranges.iter().map(|(_, last)| last + 1));
    let ends = ranges.iter().map(|(first, _)| first - 1).chain([LAST]);
    starts.zip(ends).collect()
}

fn spelled(is_negated: bool, ranges: &[CodePointRange]) -> String {
    let mut class = String::from(if is_negated { "[^" } else { "[" });
    for (first, last) in ranges {
        class += &format!(r"\x{{{first:x}}}-\x{{{last:x}}}");
    }
    class + "]"
}
