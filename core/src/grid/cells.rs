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

/// Reads the row at the start of `text`, if it is nothing but codes as a program writes them.
/// Gives the length of its text, and each code with its column. Large levels are all such rows.
pub(super) fn read_plain_row(
    text: &[u8],
    delimiter: u8,
    max_cells: usize,
) -> Option<(usize, Vec<(u32, i32)>)> {
    const MAX_DIGITS: usize = 9;
    let (mut at, mut cells) = (0, Vec::new());
    while cells.len() < max_cells {
        let is_negative = text.get(at) == Some(&b'-');
        at += usize::from(is_negative);
        let (start, mut code) = (at, 0);
        while let Some(digit @ b'0'..=b'9') = text.get(at)
            && at - start < MAX_DIGITS
        {
            code = code * 10 + i32::from(digit - b'0');
            at += 1;
        }
        if at == start || text[start] == b'0' && (is_negative || at - start > 1) {
            return None;
        }
        cells.push((cells.len() as u32, if is_negative { -code } else { code }));
        match text.get(at) {
            None | Some(b'\r' | b'\n') => return Some((at, cells)),
            Some(&byte) if byte == delimiter => at += 1,
            Some(_) => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::delimited::Dialect;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

        #[test]
        fn a_plain_row_reads_as_any_other(text in "(-?[019]{1,10}[,,,, \r\n]){0,3}[01]?") {
            if let Some((length, cells)) = read_plain_row(text.as_bytes(), b',', 10) {
                let fields = Vec::from_iter(Dialect::new(b',').fields(&text).take(cells.len()));
                for (field, (column, code)) in fields.iter().zip(&cells) {
                    prop_assert_eq!(field.place, [*column as usize, 0]);
                    prop_assert_eq!(&field.text, &code.to_string());
                }
                let last = &fields[cells.len() - 1];
                prop_assert!(last.ends_row && last.span.end() == length);
            }
        }
    }
}
