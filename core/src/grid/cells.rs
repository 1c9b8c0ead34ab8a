//! Reads a tile code from a cell, however a spreadsheet has spelled it.

use crate::text::Span;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CellContent {
    Empty,
    /// A whole number that may be a tile code. The span is that of its sign and digits within the cell.
    Code(i32, Span),
    /// A number that cannot be a code: `2.5`.
    OtherNumber,
    Words,
}

pub(super) fn is_code(text: &str) -> bool {
    matches!(read(text, text), CellContent::Code(..))
}

/// Reads a cell that says `text`, and is `written` with any quotes and padding.
pub(super) fn read(text: &str, written: &str) -> CellContent {
    let text = text.trim();
    let (digits, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    // `1,000` may well be a thousand, so only a point may have that many zeros after it.
    let is_whole =
        fraction.bytes().all(|digit| digit == b'0') && !(text.contains(',') && fraction.len() == 3);
    let number = || {
        let number = text.replacen(',', ".", 1).parse().ok();
        number.filter(|number: &f64| number.is_finite())
    };
    let span_of = |part: &str| {
        written
            .find(part)
            .map_or(Span::at(0), |start| Span::new(start, start + part.len()))
    };
    match digits.parse() {
        _ if text.is_empty() => CellContent::Empty,
        Ok(code) if is_whole && !digits.starts_with('+') => {
            CellContent::Code(code, span_of(digits))
        }
        _ => match number() {
            // A column that is formatted as scientific saves a 4 as `4.00E+00`.
            Some(code) if text.contains(['e', 'E']) && f64::from(code as i32) == code => {
                CellContent::Code(code as i32, span_of(text))
            }
            Some(_) => CellContent::OtherNumber,
            None => CellContent::Words,
        },
    }
}
