//! Recognises what spreadsheets do to text unasked: they make numbers and dates of it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use playbench_core::wording::quoted;
use regex_lite::Regex;

use super::mojibake;
use super::numbers::to_spreadsheets_digits;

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

/// The number that a spreadsheet would make of `text`, as a key to compare by.
fn as_number(text: &str) -> Option<u64> {
    let is_currency =
        |c| matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20cf}' | '฿' | '￥' | '￦');
    let text = text.replace(is_currency, "");
    let text = text.trim();
    let parse = |digits: &str| {
        let mut groups = digits.split('.').next()?.split(',').skip(1);
        let comma = if !digits.starts_with("0,") && groups.all(|group| group.len() == 3) {
            ""
        } else {
            "."
        };
        digits.trim().replace(',', comma).parse::<f64>().ok()
    };
    let bracketed = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let number = if let Some(digits) = text.strip_suffix('%') {
        parse(digits)? / 100.0
    } else if let Some(digits) = bracketed.or(text.strip_suffix('-')) {
        -parse(digits)?
    } else if let Some((rest, denominator)) = text.split_once('/') {
        let (whole, numerator) = rest.split_once(' ').unwrap_or(("0", rest));
        parse(whole)? + parse(numerator)? / parse(denominator)?
    } else if let Some((hours, minutes)) = text.split_once(':') {
        (parse(hours)? + parse(minutes)? / 60.0) / 24.0
    } else {
        parse(text)?
    };
    number
        .is_finite()
        .then(|| to_spreadsheets_digits(number).to_bits())
}

/// Whether `new` is the whole number `old` with zeros in place of the digits that a spreadsheet does not keep.
pub(super) fn has_lost_last_digits(old: &str, new: &str) -> bool {
    let (Ok(old), Ok(new)) = (old.trim().parse::<i128>(), new.trim().parse::<i128>()) else {
        return false;
    };
    let dropped = old
        .unsigned_abs()
        .checked_ilog10()
        .unwrap_or(0)
        .saturating_sub(14);
    let unit = 10_u128.pow(dropped);
    old != new && new.unsigned_abs() % unit == 0 && old.abs_diff(new) < unit
}

/// What was done to the text `old` to make it `new`, if that looks like a spreadsheet's doing.
pub(super) fn corruption(old: &str, new: &str) -> Option<String> {
    let turned = |into| {
        Some(format!(
            "a spreadsheet seems to have turned {} into the {into} {}: {AS_TEXT}",
            quoted(old),
            quoted(new)
        ))
    };
    // A space or a unit that is added to a number is an edit.
    let is_added = |c: char| !c.is_ascii_digit() && !".,+-E".contains(c) && !old.contains(c);
    let is_same_number = !new.contains(is_added)
        && as_number(old).is_some_and(|number| as_number(new) == Some(number));
    let (is_same, old, new) = (old == new, old.trim(), new.trim());
    let is_long = |digits: &str| digits.bytes().filter(u8::is_ascii_digit).count() > 15;
    // A date that is shown as a number is its day, counted from 1900.
    let is_day = || {
        new.parse()
            .is_ok_and(|day: u32| (30_000..60_000).contains(&day))
    };
    let is_rounded = || {
        let exact: f64 = old.parse().ok().filter(|_| new.contains("E+"))?;
        Some(as_number(&format!("{exact:.5e}")) == as_number(new))
    };
    if is_same {
        None
    } else if is_same_number && !(is_long(new) && is_long(old))
        || is_rounded() == Some(true)
        || has_lost_last_digits(old, new)
        || is_day() && TAKEN_FOR_DATE.is_match(old)
    {
        turned("number")
    } else if ["TRUE", "FALSE"].contains(&new) && old != new && old.eq_ignore_ascii_case(new) {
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
        && WRITTEN_AS_DATE.is_match(new)
        && old != new
        && (!WRITTEN_AS_DATE.is_match(old) || is_same_date(old, new))
    {
        turned("date")
    } else {
        is_formula_error(new).then(|| formula_error(new))
    }
}

pub(super) fn is_number_or_date(text: &str) -> bool {
    as_number(text).is_some() || WRITTEN_AS_DATE.is_match(text)
}

/// Whether two dates have the same numbers, in whatever order.
fn is_same_date(a: &str, b: &str) -> bool {
    let numbers = |date: &str| {
        let parts = date.split(|c: char| !c.is_ascii_digit());
        let mut numbers: Vec<u32> = parts.filter_map(|part| part.parse().ok()).collect();
        numbers.sort_unstable();
        numbers
    };
    let layout = |date: &str| date.replace(|c: char| c.is_ascii_digit(), "0");
    numbers(a) == numbers(b) && layout(a) != layout(b)
}

pub(super) fn is_formula_error(text: &str) -> bool {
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
pub(super) struct MissingIds<'a> {
    by_number: HashMap<u64, &'a str>,
    /// Those that have characters outside ASCII.
    foreign: HashSet<&'a str>,
    like_a_date: Option<&'a str>,
}

impl<'a> MissingIds<'a> {
    pub(super) fn among(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut missing = Self::default();
        for id in ids {
            missing
                .by_number
                .extend(as_number(id).map(|number| (number, id)));
            if !id.is_ascii() {
                missing.foreign.insert(id);
            }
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
    pub(super) fn corruption(&self, id: &str) -> Option<String> {
        let as_number = as_number(id).and_then(|number| self.by_number.get(&number).copied());
        // Read in the wrong encoding the other way round, a garbled id is the right one again.
        let mut unmixed = mojibake::misreadings(id).take_while(|_| !self.foreign.is_empty());
        let ungarbled = unmixed.find_map(|old| self.foreign.get(&*old).copied());
        [as_number, self.like_a_date]
            .into_iter()
            .find_map(|old| corruption(old?, id))
            .or_else(|| mojibake::corruption(ungarbled.unwrap_or_default(), id, None))
            .or_else(|| is_formula_error(id).then(|| formula_error(id)))
    }
}

#[cfg(test)]
mod tests {
    use super::corruption;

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
            ("50%", "0.5"),
            ("12.5%", "0,125"),
            ("$5", "5"),
            ("5 €", "5"),
            ("(5)", "-5"),
            ("($1,200.50)", "-1200.5"),
            ("1 1/2", "1.5"),
            ("6:00", "0.25"),
            (" 5", "5"),
            ("1-2", "46024"),
            ("2026-01-02", "1/2/2026"),
            ("1234567890123456", "1234567890123450"),
            ("-5 hp", "#NAME?"),
            ("50%", "50.00%"),
            ("$5", "$5.00"),
            ("1,000", "1000"),
            ("true", "TRUE"),
            ("12:30", "12:30:00 PM"),
            ("Desk", "Desk\0"),
        ] {
            assert!(corruption(old, new).is_some(), "{old} to {new}");
        }
        for (old, new) in [
            ("007", "008"),
            ("50%", "50"),
            ("1-2", "1-3"),
            ("50%", "60%"),
            ("$5", "$6"),
            ("$5", "€5"),
            ("5", "5 "),
            ("1234567890123456", "1234567890123457"),
            ("2026-01-02", "2026-01-03"),
        ] {
            assert_eq!(corruption(old, new), None, "{old} to {new}");
        }
    }
}
