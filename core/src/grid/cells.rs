//! Cuts CSV text into cells, keeping the span of each so that it can be changed in place.

use super::encoding::decode;
use crate::contents::Contents;
use crate::span::{BYTE_ORDER_MARK, Span};

/// How much of a file is enough to tell its delimiter.
const SAMPLE_BYTES: usize = 64 * 1024;

/// A cell of a CSV file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextCell {
    /// Its text, with any quotes and padding.
    pub(crate) span: Span,
    /// Its column and row as a spreadsheet counts them, from 0.
    pub(crate) place: [usize; 2],
    pub(crate) ends_row: bool,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Empty,
    /// A whole number that may be a tile code. The span is that of its digits within the cell.
    Code(u32, Span),
    /// A number that cannot be a code: `-1`, `2.5`.
    OtherNumber,
    Words,
}

/// A cell's text without its quotes and padding.
pub(super) fn bare(cell: &str) -> &str {
    let trimmed = cell.trim();
    trimmed
        .strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'))
        .map_or(trimmed, str::trim)
}

pub(super) fn read(cell: &str) -> Reading {
    let text = bare(cell);
    let (digits, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    // `1,000` may well be a thousand, so only a point may have that many zeros after it.
    let is_whole =
        fraction.bytes().all(|digit| digit == b'0') && !(text.contains(',') && fraction.len() == 3);
    let number = text
        .replacen(',', ".", 1)
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite());
    let span_of = |part: &str| {
        cell.find(part)
            .map_or(Span::at(0), |start| Span::new(start, start + part.len()))
    };
    match digits.parse() {
        _ if text.is_empty() => Reading::Empty,
        Ok(code) if is_whole && digits.bytes().all(|digit| digit.is_ascii_digit()) => {
            Reading::Code(code, span_of(digits))
        }
        // A column that is formatted as scientific saves a 4 as `4.00E+00`.
        _ if let Some(code) = number
            .filter(|number| text.contains(['e', 'E']) && f64::from(*number as u32) == *number) =>
        {
            Reading::Code(code as u32, span_of(text))
        }
        _ if number.is_some() => Reading::OtherNumber,
        _ => Reading::Words,
    }
}

/// The delimiter that a first line such as `sep=;` names, and the offset of the first row.
pub(crate) fn declared_delimiter(text: &str) -> (Option<u8>, usize) {
    let body = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let start = text.len() - body.len();
    let hint = body.strip_prefix('"').unwrap_or(body).as_bytes();
    if let Some([name @ .., delimiter]) = hint.get(..5)
        && name.eq_ignore_ascii_case(b"sep=")
        && delimiter.is_ascii()
        && !b"\r\n\"".contains(delimiter)
    {
        let line = body.find(['\r', '\n']).unwrap_or(body.len());
        return (
            Some(*delimiter),
            start + line + break_length(&body.as_bytes()[line..]),
        );
    }
    (None, start)
}

/// The delimiter of a grid's `text`, and the offset of its first row.
pub(super) fn dialect(text: &str) -> (u8, usize) {
    let (declared, start) = declared_delimiter(text);
    if let Some(delimiter) = declared {
        return (delimiter, start);
    }
    let first_digit = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    let sample = &text[..text.floor_char_boundary(first_digit + SAMPLE_BYTES)];
    let codes = |delimiter| {
        cells(sample, delimiter, start)
            .filter(|cell| matches!(read(&sample[cell.span.range()]), Reading::Code(..)))
            .count()
    };
    // A comma also stands in `1,0` and in titles, so it wins only outright, or when there is no other.
    let candidates = [b',', b'\t', b';']
        .into_iter()
        .filter(|delimiter| *delimiter == b',' || sample.as_bytes().contains(delimiter));
    (
        candidates
            .max_by_key(|&delimiter| codes(delimiter))
            .unwrap_or(b','),
        start,
    )
}

/// The length of the line break that `bytes` start with.
pub(super) fn break_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The cells from `start` on.
pub(crate) fn cells(text: &str, delimiter: u8, start: usize) -> impl Iterator<Item = TextCell> {
    let bytes = text.as_bytes();
    let (mut at, mut place) = (start, [0, 0]);
    std::iter::from_fn(move || {
        if at >= bytes.len() && place[0] == 0 {
            return None;
        }
        let unquoted = quoted_end(bytes, at).unwrap_or(at);
        let end = unquoted
            + bytes[unquoted..]
                .iter()
                .take_while(|&&byte| byte != delimiter && !matches!(byte, b'\r' | b'\n'))
                .count();
        let cell = TextCell {
            span: Span::new(at, end),
            place,
            ends_row: bytes.get(end) != Some(&delimiter),
        };
        (at, place) = if cell.ends_row {
            (end + break_length(&bytes[end..]), [0, place[1] + 1])
        } else {
            (end + 1, [place[0] + 1, place[1]])
        };
        Some(cell)
    })
}

/// The end of the quotes that the cell at `start` is in. A quote that is never closed is plain text.
fn quoted_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start
        + bytes[start..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
    if bytes.get(at) != Some(&b'"') {
        return None;
    }
    while bytes.get(at) == Some(&b'"') {
        at += 2 + bytes[at + 1..].iter().position(|&byte| byte == b'"')?;
    }
    Some(at)
}

/// The cells of a small CSV file in any dialect, row by row.
pub fn table(contents: &Contents) -> Vec<Vec<String>> {
    let text = decode(contents);
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let (delimiter, start) = dialect(text);
    let cells: Vec<TextCell> = cells(text, delimiter, start).collect();
    cells
        .chunk_by(|cell, _| !cell.ends_row)
        .map(|row| {
            row.iter()
                .map(|cell| bare(&text[cell.span.range()]).to_owned())
                .collect()
        })
        .collect()
}

/// A place as a spreadsheet names it: `C4`.
pub(crate) fn name([column, row]: [usize; 2]) -> String {
    let letters: Vec<char> = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1))
        .map(|rest| char::from(b'A' + (rest % 26) as u8))
        .collect();
    format!("{}{}", String::from_iter(letters.iter().rev()), row + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_cells_as_spreadsheets_do() {
        assert_eq!(
            [[2, 3], [25, 0], [26, 0], [701, 9], [702, 9]].map(super::name),
            ["C4", "Z1", "AA1", "ZZ10", "AAA10"]
        );
    }
}
