//! Finds where each token of RON ends. It judges nothing: that is the parser's job.

use std::ops::Range;

use super::literal::{continues_raw_name, starts_name};

/// Which ASCII bytes may continue a name.
const IS_OF_NAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The broad kinds of token, for colouring source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    /// Spaces and line breaks.
    Blank,
    /// A line comment or a block comment.
    Comment,
    /// A string or a character, with its quotes.
    String,
    /// A number.
    Number,
    /// The name of a field.
    Field,
    /// The name of a variant or struct, or `true` or `false`.
    Name,
    /// Anything else.
    Punctuation,
}

/// Cuts any text into tokens that cover it exactly.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at;
        let first = text[start..].chars().next()?;
        let (token, end) = if let Some(end) = comment_end(text, start) {
            (Token::Comment, end.unwrap_or(text.len()))
        } else if blanks_end(text, start) > start {
            (Token::Blank, blanks_end(text, start))
        } else if let Some(end) = quoted_end(text, start) {
            (Token::String, end.unwrap_or(text.len()))
        } else if first.is_ascii_digit() {
            (Token::Number, number_end(text, start))
        } else if let Some(end) = name_end(text, start) {
            (
                if text[end..].starts_with(':') {
                    Token::Field
                } else {
                    Token::Name
                },
                end,
            )
        } else {
            (Token::Punctuation, start + first.len_utf8())
        };
        at = end;
        Some((token, start..end))
    })
}

/// A token that starts but is never closed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unclosed;

/// The end of the white space at `start`.
#[inline]
pub(super) fn blanks_end(text: &str, start: usize) -> usize {
    const RARE_BLANKS: [char; 5] = ['\u{85}', '\u{200e}', '\u{200f}', '\u{2028}', '\u{2029}'];
    let mut at = start;
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t'..=b'\r') => at += 1,
            Some(0xC2 | 0xE2) if text[at..].starts_with(RARE_BLANKS) => {
                at = text.ceil_char_boundary(at + 1);
            }
            _ => return at,
        }
    }
}

/// The end of the comment at `start`, if one starts there. A line comment ends before its break.
#[inline]
pub(super) fn comment_end(text: &str, start: usize) -> Option<Result<usize, Unclosed>> {
    let bytes = text.as_bytes();
    match bytes.get(start..start + 2)? {
        b"//" => Some(Ok(crate::text::line_end(text, start))),
        b"/*" => {
            let (mut at, mut depth) = (start + 2, 1);
            while depth > 0 {
                match bytes.get(at..at + 2) {
                    Some(b"/*") => (at, depth) = (at + 2, depth + 1),
                    Some(b"*/") => (at, depth) = (at + 2, depth - 1),
                    Some(_) => at += 1,
                    None => return Some(Err(Unclosed)),
                }
            }
            Some(Ok(at))
        }
        _ => None,
    }
}

/// The end of the white space and closed comments at `start`.
#[inline]
pub(super) fn trivia_end(text: &str, start: usize) -> usize {
    let mut at = start;
    loop {
        match text.as_bytes().get(at) {
            Some(b' ' | b'\t'..=b'\r') => at += 1,
            Some(b'/' | 0x80..) => return rare_trivia_end(text, at),
            _ => return at,
        }
    }
}

/// Like [`trivia_end`], where a comment or a blank that is not ASCII may come.
#[inline(never)]
fn rare_trivia_end(text: &str, start: usize) -> usize {
    let mut at = blanks_end(text, start);
    while let Some(Ok(end)) = comment_end(text, at) {
        at = blanks_end(text, end);
    }
    at
}

/// The end of the name at `start`, if one starts there.
#[inline]
pub(super) fn name_end(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    if !matches!(bytes.get(start)?, b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..) {
        return None;
    }
    let mut end = start;
    while bytes
        .get(end)
        .is_some_and(|&byte| IS_OF_NAME[usize::from(byte)])
    {
        end += 1;
    }
    match bytes.get(end) {
        Some(b'#' | 0x80..) => rare_name_end(text, start),
        _ => Some(end),
    }
}

/// Like [`name_end`], for a name that may be raw, or not ASCII.
#[cold]
fn rare_name_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    let after = match rest
        .strip_prefix("r#")
        .filter(|raw| raw.starts_with(continues_raw_name))
    {
        Some(raw) => raw.trim_start_matches(continues_raw_name),
        None => rest
            .strip_prefix(starts_name)?
            .trim_start_matches(unicode_ident::is_xid_continue),
    };
    Some(text.len() - after.len())
}

/// The end of what is meant as a number at `start`: `12px` and `1.2.3` are one token each.
pub(super) fn number_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut at = start + 1;
    loop {
        match bytes.get(at) {
            Some(b'.') if bytes.get(at + 1) == Some(&b'.') => return at,
            Some(b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.') => at += 1,
            Some(b'+' | b'-') if matches!(bytes[at - 1], b'e' | b'E') => at += 1,
            _ => return at,
        }
    }
}

/// The end of the string, character or byte literal at `start`, if one starts there.
#[inline]
pub(super) fn quoted_end(text: &str, start: usize) -> Option<Result<usize, Unclosed>> {
    let bytes = text.as_bytes();
    let open = start + usize::from(bytes.get(start) == Some(&b'b'));
    match *bytes.get(open)? {
        b'r' => {
            let hashes = bytes[open + 1..]
                .iter()
                .take_while(|&&byte| byte == b'#')
                .count();
            let inside = text[open + 1 + hashes..].strip_prefix('"')?;
            let close = format!("\"{}", "#".repeat(hashes));
            Some(
                inside
                    .find(&close)
                    .map(|length| text.len() - inside.len() + length + close.len())
                    .ok_or(Unclosed),
            )
        }
        b'\'' if bytes[open..].starts_with(b"'''") => Some(Ok(open + 3)),
        quote @ (b'"' | b'\'') => {
            let mut at = open + 1;
            loop {
                match bytes.get(at) {
                    Some(b'\\') => at += 2,
                    Some(&byte) if byte == quote => return Some(Ok(at + 1)),
                    Some(_) => at += 1,
                    None => return Some(Err(Unclosed)),
                }
            }
        }
        _ => None,
    }
}

/// The end of the string at `start`, if it has no escape and a delimiter follows it at once, as most do.
#[inline]
pub(super) fn plain_string_end(text: &str, start: usize) -> Option<usize> {
    let inside = &text.as_bytes()[start + 1..];
    let length = inside
        .iter()
        .position(|byte| matches!(byte, b'"' | b'\\'))?;
    matches!(
        inside[length..],
        [b'"', b',' | b')' | b']' | b'}' | b':', ..]
    )
    .then_some(start + length + 2)
}
