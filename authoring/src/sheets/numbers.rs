//! Reads numbers as spreadsheets write them in any country, and never guesses between two readings.

use serde_json::Value as Json;
use unicode_normalization::UnicodeNormalization;

use super::error::CellError;

/// What is known of the mark that stands before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// Other numbers show it, or the file's format fixes it.
    Known(char),
    /// It is only the usual one for this kind of file.
    Usual(char),
}

impl DecimalMark {
    /// The mark that these cells show, if they agree on one, and otherwise `default`.
    pub fn shown_by<'a>(cells: impl Iterator<Item = &'a str>, default: char) -> Self {
        let mut shown = cells.filter_map(|cell| NumberParts::of(cell)?.shown_mark());
        shown
            .next()
            .filter(|first| shown.all(|mark| mark == *first))
            .map_or(Self::Usual(default), Self::Known)
    }
}

/// A number cut into its parts.
struct NumberParts {
    sign: &'static str,
    /// The runs of digits.
    runs: Vec<String>,
    /// What stands between each two runs.
    marks: Vec<char>,
    exponent: Option<i32>,
}

impl NumberParts {
    fn of(text: &str) -> Option<Self> {
        // A raised digit is a power or a footnote, but its plain form would be one more digit.
        let text: String = Some(text.trim())
            .filter(|text| !text.contains(['¹', '²', '³']))?
            .nfkc()
            .collect();
        let (sign, rest) = text
            .strip_prefix(['-', '−'])
            .map_or(("", text.strip_prefix('+').unwrap_or(&text)), |rest| {
                ("-", rest)
            });
        let (digits, exponent) = match rest.split_once(['e', 'E']) {
            Some((digits, exponent)) => (digits, Some(exponent.parse().ok()?)),
            None => (rest, None),
        };
        let marks: Vec<char> = digits.chars().filter(|c| !c.is_ascii_digit()).collect();
        let runs: Vec<String> = digits
            .split(|c: char| !c.is_ascii_digit())
            .map(str::to_owned)
            .collect();
        let is_number = marks.iter().all(|mark| ".,' ’_".contains(*mark))
            && runs.iter().any(|run| !run.is_empty());
        is_number.then_some(Self {
            sign,
            runs,
            marks,
            exponent,
        })
    }

    /// The number as RON writes it, if `decimal` is the mark before a fraction and the rest are between thousands.
    fn with(&self, decimal: char) -> Option<String> {
        let has_fraction = self.marks.last() == Some(&decimal);
        let (whole, fraction) = self
            .runs
            .split_at(self.runs.len() - usize::from(has_fraction));
        let between = &self.marks[..whole.len() - 1];
        let is_grouped_well = between.is_empty()
            || between
                .iter()
                .all(|mark| *mark == between[0] && *mark != decimal)
                && (1..=3).contains(&whole[0].len())
                && !whole[0].starts_with('0')
                && whole[1..].iter().all(|run| run.len() == 3);
        let fraction = fraction.concat();
        let point = if fraction.trim_end_matches('0').is_empty() {
            String::new()
        } else {
            format!(".{fraction}")
        };
        let exponent = self
            .exponent
            .map(|exponent| format!("e{exponent}"))
            .unwrap_or_default();
        let whole = whole.concat();
        let whole = Some(whole.trim_start_matches('0'))
            .filter(|digits| !digits.is_empty())
            .unwrap_or("0");
        is_grouped_well.then(|| format!("{}{whole}{point}{exponent}", self.sign))
    }

    /// The decimal mark, if only one makes this a number.
    fn shown_mark(&self) -> Option<char> {
        match (self.with('.'), self.with(',')) {
            (Some(_), None) => Some('.'),
            (None, Some(_)) => Some(','),
            _ => None,
        }
    }
}

/// The number in `text` as RON writes it. One that `is_whole` is written without a point if it can be.
pub(super) fn plain(text: &str, mark: DecimalMark, is_whole: bool) -> Result<String, CellError> {
    let no_number = || CellError::NotANumber(text.to_owned());
    if let Some(digits) = text
        .strip_suffix('%')
        .filter(|digits| !digits.contains('%'))
    {
        let number = plain(digits.trim_end(), mark, false).map_err(|_| no_number())?;
        let share = to_spreadsheets_digits(number.parse::<f64>().map_err(|_| no_number())? / 100.0);
        return Err(CellError::Percentage(
            text.to_owned(),
            share.to_string(),
            number,
        ));
    }
    let spelling = NumberParts::of(text).ok_or_else(no_number)?;
    let number = match (spelling.with('.'), spelling.with(','), mark) {
        (Some(by_point), Some(by_comma), _) if by_point != by_comma => {
            let of = |mark| if mark == '.' { &by_point } else { &by_comma };
            let written = spelling.marks.last().copied().unwrap_or('.');
            let (small, large) = (of(written), of(if written == '.' { ',' } else { '.' }));
            match mark {
                DecimalMark::Known(mark) if mark == written || is_whole => of(mark),
                DecimalMark::Usual(mark) if mark == written && !is_whole => small,
                DecimalMark::Usual(mark) if is_whole && small.contains('.') => of(mark),
                _ => {
                    return Err(CellError::AmbiguousNumber(
                        text.to_owned(),
                        small.clone(),
                        large.clone(),
                    ));
                }
            }
            .clone()
        }
        (by_point, by_comma, _) => by_point.or(by_comma).ok_or_else(no_number)?,
    };
    match (number.parse::<f64>(), spelling.exponent) {
        (Ok(float), Some(exponent)) if is_whole && float.fract() == 0.0 => {
            // A spreadsheet writes a long number like this, having dropped its last digits.
            let digits = spelling.runs.concat().len() as i32;
            if exponent > 10 && exponent >= digits && spelling.marks.len() == 1 {
                return Err(CellError::RoundedNumber(text.to_owned()));
            }
            Ok(format!("{float:.0}"))
        }
        _ => Ok(number),
    }
}

/// A number that a person has typed, which may have a fraction.
pub fn typed_number(text: &str) -> Result<f64, CellError> {
    let number = plain(text, DecimalMark::Usual('.'), false)?.parse().ok();
    number
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| CellError::TooLarge(text.to_owned()))
}

/// A number to the 15 digits that spreadsheets keep.
pub(super) fn to_spreadsheets_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

/// Whether `new` is the fraction `old` with only the digits that a spreadsheet keeps.
pub(super) fn differ_past_spreadsheets_digits(new: &Json, old: &Json) -> bool {
    old.is_f64() && new.as_f64() == old.as_f64().map(to_spreadsheets_digits)
}

/// Whether `text` is the fraction `old`, rounded to the 11 characters that Excel shows and saves in CSV.
pub(super) fn is_shortened_to_fit(old: &Json, text: &str) -> bool {
    let text = text.trim().replace(',', ".");
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
    let digits = mantissa
        .trim_start_matches(['-', '0', '.'])
        .replace('.', "")
        .len();
    let rounded = |old: f64| {
        format!("{old:.*e}", digits.clamp(1, 17) - 1)
            .parse::<f64>()
            .ok()
    };
    text.len() >= 11
        && text
            .parse()
            .is_ok_and(|new| old.as_f64().and_then(rounded) == Some(new))
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Known, Usual};
    use super::*;

    #[test]
    fn reads_each_countrys_spelling() {
        for (text, mark, is_whole, number) in [
            ("1,5", Usual('.'), false, "1.5"),
            ("0,125", Usual('.'), false, "0.125"),
            ("1.234,5", Usual('.'), false, "1234.5"),
            ("1,234.5", Usual(','), false, "1234.5"),
            ("1\u{a0}234,50", Usual('.'), false, "1234.50"),
            ("1'234", Usual('.'), true, "1234"),
            ("1,234", Usual(','), false, "1.234"),
            ("1,234", Usual('.'), true, "1234"),
            ("1.000", Known(','), true, "1000"),
            ("20,00", Usual('.'), true, "20"),
            ("−.5", Usual('.'), false, "-0.5"),
            ("+007", Usual('.'), true, "7"),
            ("２０", Usual('.'), true, "20"),
            ("2,00E+01", Usual(','), true, "20"),
        ] {
            assert_eq!(plain(text, mark, is_whole).as_deref(), Ok(number), "{text}");
        }
    }

    #[test]
    fn refuses_what_has_two_readings_or_none() {
        for (text, is_whole, reason) in [
            ("1,000", true, "may be 1 or 1000"),
            ("1.000", true, "may be 1 or 1000"),
            ("1,234", false, "may be 1.234 or 1234"),
            ("1.23457E+11", true, "lost its last digits"),
            ("1,23,4", false, "not a number"),
            ("1 2", true, "not a number"),
            ("50%", false, "may be 0.5 or 50"),
            ("2²", true, "not a number"),
            ("-", false, "not a number"),
        ] {
            assert!(
                plain(text, Usual('.'), is_whole)
                    .unwrap_err()
                    .to_string()
                    .contains(reason),
                "{text}"
            );
        }
    }

    #[test]
    fn cells_show_their_mark_only_if_they_agree() {
        assert_eq!(
            DecimalMark::shown_by(["1,000", "2,5", "7"].into_iter(), '.'),
            Known(',')
        );
        assert_eq!(
            DecimalMark::shown_by(["2.5", "2,5"].into_iter(), '.'),
            Usual('.')
        );
    }
}
