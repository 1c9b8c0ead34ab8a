//! Recognises what spreadsheets do to text unasked: they make numbers and dates of it, and drop characters.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::numbers::to_spreadsheets_digits;
use crate::wording::quoted;

const AS_TEXT: &str = "format the column as text, or use .xlsx";

const MONTH: &str = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";

/// What a spreadsheet takes for a date or a time: `1-2`, `3/4`, `march1`.
static TAKEN_FOR_DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(
        r"(?i)^(\d{{1,4}}([-/:]\d{{1,4}}){{1,2}}|{MONTH}[- ]?\d{{1,4}}|\d{{1,2}}[- ]?{MONTH})$"
    ))
    .expect("the pattern is valid")
});

/// How it then writes that: `2-Jan`, `Mar-01`, `2026-01-02`, `1/2/2026`, `01월 02일`.
static WRITTEN_AS_DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"(?i)^(\d{{1,2}}[-. ]+{MONTH}(-\d+)?|{MONTH}[- ]\d+|\d{{4}}([-/.]\d{{1,2}}){{2}}|(\d{{1,2}}[-/.]){{2}}\d{{4}}|\d+:\d\d:\d\d( [ap]m)?|\d+[월月] ?\d+[일日])$"))
        .expect("the pattern is valid")
});

/// The number that a spreadsheet would make of `text`, as a key to compare by, with the sign of its unit if it has one.
fn as_number(text: &str) -> Option<(u64, Option<char>)> {
    const UNITS: [char; 6] = ['%', '$', '€', '£', '¥', '₩'];
    let digits = text.trim().trim_matches(UNITS).trim();
    let is_grouped = digits
        .split('.')
        .next()?
        .split(',')
        .skip(1)
        .all(|group| group.len() == 3);
    let number: f64 = digits
        .replace(',', if is_grouped { "" } else { "." })
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())?;
    Some((
        to_spreadsheets_digits(number).to_bits(),
        text.chars().find(|c| UNITS.contains(c)),
    ))
}

/// What was done to the text `old` to make it `new`, if that looks like a spreadsheet's doing.
pub(super) fn harm(old: &str, new: &str) -> Option<String> {
    let (old, new) = (old.trim(), new.trim());
    let turned = |into| {
        Some(format!(
            "a spreadsheet seems to have turned {} into the {into} {}: {AS_TEXT}",
            quoted(old),
            quoted(new)
        ))
    };
    let marks = |text: &str| text.matches(['?', char::REPLACEMENT_CHARACTER]).count();
    let plain = |text: &str| text.replace(|c: char| c == '?' || !c.is_ascii(), "");
    let is_rounded = || {
        let exact: f64 = old.parse().ok().filter(|_| new.contains("E+"))?;
        Some(as_number(&format!("{exact:.5e}")) == as_number(new))
    };
    if old == new {
        None
    } else if as_number(old).is_some_and(|number| as_number(new) == Some(number))
        || is_rounded() == Some(true)
    {
        turned("number")
    } else if ["TRUE", "FALSE"].contains(&new) && old.eq_ignore_ascii_case(new) {
        turned("truth value")
    } else if let Some(stray) = new
        .chars()
        .find(|&c| c.is_control() && !c.is_whitespace() && !old.contains(c))
    {
        Some(format!(
            "it has the control character {}, which no text needs",
            stray.escape_unicode()
        ))
    } else if TAKEN_FOR_DATE.is_match(old)
        && !WRITTEN_AS_DATE.is_match(old)
        && WRITTEN_AS_DATE.is_match(new)
    {
        turned("date")
    } else if !old.is_ascii()
        && marks(new) > marks(old)
        && plain(old) == plain(new)
        && foreign(new) < foreign(old)
    {
        Some(format!(
            "{} has become {}, as the file's encoding lacks its characters: save it as CSV UTF-8, or use .xlsx",
            quoted(old),
            quoted(new)
        ))
    } else {
        is_formula_error(new).then(|| formula_error(new))
    }
}

/// How many characters of `text` are outside ASCII, and were read.
fn foreign(text: &str) -> usize {
    text.chars()
        .filter(|&c| !c.is_ascii() && c != char::REPLACEMENT_CHARACTER)
        .count()
}

fn is_formula_error(text: &str) -> bool {
    [
        "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#N/A", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!",
    ]
    .contains(&text)
}

pub(super) fn formula_error(shown: &str) -> String {
    format!("it holds the spreadsheet's error {}", quoted(shown))
}

/// The ids that a sheet lacks, and that a spreadsheet would not leave as they are.
#[derive(Default)]
pub(super) struct Missing<'a> {
    by_number: HashMap<(u64, Option<char>), &'a str>,
    like_a_date: Option<&'a str>,
}

impl<'a> Missing<'a> {
    pub(super) fn among(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut missing = Self::default();
        for id in ids {
            missing
                .by_number
                .extend(as_number(id).map(|number| (number, id)));
            if missing.like_a_date.is_none()
                && TAKEN_FOR_DATE.is_match(id)
                && !WRITTEN_AS_DATE.is_match(id)
            {
                missing.like_a_date = Some(id);
            }
        }
        missing
    }

    /// Why `id`, which no record has, seems to be one of them.
    pub(super) fn harm(&self, id: &str) -> Option<String> {
        let as_number = as_number(id).and_then(|number| self.by_number.get(&number).copied());
        as_number
            .or(self.like_a_date)
            .and_then(|old| harm(old, id))
            .or_else(|| is_formula_error(id).then(|| formula_error(id)))
    }
}

#[cfg(test)]
mod tests {
    use super::harm;

    #[test]
    fn tells_a_spreadsheets_doing_from_an_edit() {
        for (old, new) in [
            ("007", "7"),
            ("1e3", "1.00E+03"),
            ("1.10", "1,1"),
            ("1234567890123456789", "1.23457E+18"),
            ("1-2", "2-Jan"),
            ("march1", "01-Mar"),
            ("3-4", "03월 04일"),
            ("책상", "??"),
            ("Café 🪑", "Café ??"),
            ("-5 hp", "#NAME?"),
            ("50%", "50.00%"),
            ("$5", "$5.00"),
            ("1,000", "1000"),
            ("true", "TRUE"),
            ("12:30", "12:30:00 PM"),
            ("Desk", "Desk\0"),
        ] {
            assert!(harm(old, new).is_some(), "{old} to {new}");
        }
        for (old, new) in [
            ("007", "008"),
            ("50%", "50"),
            ("1-2", "1-3"),
            ("책상", "의자"),
            ("정말", "정말?"),
            ("Why", "Why?"),
            ("2026-01-02", "2026-01-03"),
        ] {
            assert_eq!(harm(old, new), None, "{old} to {new}");
        }
    }
}
