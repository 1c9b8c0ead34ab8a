//! The values of RON's names, numbers and strings.

use std::borrow::Cow;
use std::ops::Range;

use unicode_ident::{is_xid_continue, is_xid_start};

/// The value of a number literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub(crate) fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

const INTEGER_SUFFIXES: [&str; 10] = [
    "i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128",
];

/// Whether it is a few digits, with at most one point after the first. Then it is surely a finite number.
#[inline]
pub(super) fn is_plain_number(source: &str) -> bool {
    let mut others = source.bytes().filter(|byte| !byte.is_ascii_digit());
    source.len() <= 18
        && source.starts_with(|first: char| first.is_ascii_digit())
        && matches!((others.next(), others.next()), (None | Some(b'.'), None))
}

/// Reads a number in any spelling that RON allows.
pub(crate) fn number(source: &str) -> Option<Number> {
    if let Ok(plain) = source.parse::<i64>() {
        return Some(Number::Integer(plain.into()));
    }
    if is_plain_number(source) {
        return source.parse().ok().map(Number::Float);
    }
    integer(source)
        .map(Number::Integer)
        .or_else(|| float(source).map(Number::Float))
}

fn integer(source: &str) -> Option<i128> {
    let unsigned = source.strip_prefix(['+', '-']).unwrap_or(source);
    let (radix, digits) = match unsigned.get(..2) {
        Some("0b") => (2, &unsigned[2..]),
        Some("0o") => (8, &unsigned[2..]),
        Some("0x") => (16, &unsigned[2..]),
        _ => (10, unsigned),
    };
    let (digits, suffix) = digits.split_at(digits.find(['i', 'u']).unwrap_or(digits.len()));
    if !digits.starts_with(|c: char| c.is_digit(radix))
        || !(suffix.is_empty() || INTEGER_SUFFIXES.contains(&suffix))
    {
        return None;
    }
    let magnitude = digits
        .chars()
        .filter(|&c| c != '_')
        .try_fold(0_i128, |sum, digit| {
            sum.checked_mul(radix.into())?
                .checked_add(digit.to_digit(radix)?.into())
        })?;
    Some(if source.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

fn float(source: &str) -> Option<f64> {
    let bare = source
        .strip_suffix("f32")
        .or_else(|| source.strip_suffix("f64"))
        .unwrap_or(source);
    let unsigned = bare.strip_prefix(['+', '-']).unwrap_or(bare);
    if matches!(unsigned, "inf" | "NaN") {
        return bare.parse().ok();
    }
    let is_spelled_well = !unsigned.starts_with('_')
        && !unsigned.contains("._")
        && unsigned
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'e' | b'E' | b'.' | b'+' | b'-' | b'_'));
    match (is_spelled_well, bare.contains('_')) {
        (false, _) => None,
        (true, false) => bare.parse().ok(),
        (true, true) => bare.replace('_', "").parse().ok(),
    }
}

pub(super) fn starts_name(character: char) -> bool {
    character == '_' || is_xid_start(character)
}

pub(super) fn continues_raw_name(character: char) -> bool {
    is_xid_continue(character) || matches!(character, '.' | '+' | '-')
}

/// Whether `text` can be written as the name of a field or variant, if need be after `r#`.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(continues_raw_name)
}

/// How the name of a field or variant is written.
pub(super) fn spelled_name(name: &str) -> Cow<'_, str> {
    let is_plain = name.starts_with(starts_name) && name.chars().all(is_xid_continue);
    let is_literal = matches!(name, "true" | "false") || number(name).is_some();
    if is_plain && !is_literal {
        name.into()
    } else {
        format!("r#{name}").into()
    }
}

/// How a string is written.
pub(super) fn spelled_string(text: &str) -> String {
    let mut spelled = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => spelled.extend(['\\', character]),
            _ if character.is_control() => spelled.extend(character.escape_default()),
            _ => spelled.push(character),
        }
    }
    spelled + "\""
}

/// The bytes that the inside of a quoted literal stands for, or where its first bad escape is.
pub(super) fn unescaped(inside: &str) -> Result<Vec<u8>, Range<usize>> {
    let mut bytes = Vec::with_capacity(inside.len());
    let mut rest = inside;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        let start = inside.len() - escape.len();
        let invalid = start - 1..start + escape.chars().next().map_or(0, char::len_utf8);
        rest = push_escape(escape, &mut bytes).ok_or(invalid)?;
    }
    bytes.extend(rest.as_bytes());
    Ok(bytes)
}

/// Reads the escape that `text` starts with, past its backslash, and returns what follows.
fn push_escape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let hexadecimal = |digits: &str| {
        let is_hexadecimal =
            digits.len() <= 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| is_hexadecimal)
    };
    let (letter, rest) = text.split_at_checked(1)?;
    match letter {
        "'" | "\"" | "\\" => bytes.extend(letter.as_bytes()),
        "n" => bytes.push(b'\n'),
        "r" => bytes.push(b'\r'),
        "t" => bytes.push(b'\t'),
        "0" => bytes.push(0),
        "x" => {
            let (digits, rest) = rest.split_at_checked(2)?;
            bytes.push(hexadecimal(digits)? as u8);
            return Some(rest);
        }
        "u" => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            bytes.extend(
                char::from_u32(hexadecimal(digits)?)?
                    .encode_utf8(&mut [0; 4])
                    .as_bytes(),
            );
            return Some(rest);
        }
        "\n" | "\r" => return Some(rest.trim_start_matches([' ', '\t', '\r', '\n'])),
        _ => return None,
    }
    Some(rest)
}

/// The value of a well-formed string literal, raw or not.
#[inline]
pub(super) fn string(source: &str) -> Option<Cow<'_, str>> {
    if let Some(raw) = source.strip_prefix('r') {
        return raw
            .trim_matches('#')
            .strip_prefix('"')?
            .strip_suffix('"')
            .map(Cow::Borrowed);
    }
    let inside = source.strip_prefix('"')?.strip_suffix('"')?;
    if inside.bytes().any(|byte| byte == b'\\') {
        String::from_utf8(unescaped(inside).ok()?)
            .ok()
            .map(Cow::Owned)
    } else {
        Some(inside.into())
    }
}

/// The value of a byte literal such as `b'a'`.
pub(super) fn byte(source: &str) -> Option<u8> {
    match unescaped(source.strip_prefix("b'")?.strip_suffix('\'')?).ok()?[..] {
        [byte] => Some(byte),
        _ => None,
    }
}

/// The value of a character literal such as `'a'`.
pub(super) fn character(source: &str) -> Option<String> {
    String::from_utf8(unescaped(source.strip_prefix('\'')?.strip_suffix('\'')?).ok()?).ok()
}

/// The Rust type that a number's spelling gives it, such as `u8` for `5u8`.
pub(crate) fn number_suffix(source: &str) -> Option<&str> {
    let is_hexadecimal = source.contains("0x");
    match source.find(|c| matches!(c, 'i' | 'u') || c == 'f' && !is_hexadecimal) {
        _ if source.starts_with('b') => Some("u8"),
        start => Some(&source[start?..]),
    }
}
