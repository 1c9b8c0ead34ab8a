//! Run-length text, where `3#` is `###` and `2(lR)` is `lRlR`.

use playbench_core::limits::MAX_NESTING;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    TooLong,
    Malformed(&'static str),
}

const DANGLING_COUNT: Fault = Fault::Malformed("a count has nothing after it to repeat");

/// Expands a text to at most `limit` bytes. A repeat that would pass it is refused, not made.
pub(super) fn expand(text: &str, limit: usize) -> Result<String, Fault> {
    let mut expanded = String::new();
    let mut count: Option<usize> = None;
    // Where each open group starts, and how often it is to repeat.
    let mut groups = Vec::new();
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            let tens = count.unwrap_or(0).saturating_mul(10);
            count = Some(tens.saturating_add(digit as usize));
            continue;
        }
        let (start, times) = match (symbol, count.take()) {
            (_, Some(0)) => return Err(Fault::Malformed("a count is 0")),
            ('(', _) if groups.len() == MAX_NESTING => {
                return Err(Fault::Malformed("groups are nested too deeply"));
            }
            ('(', times) => {
                groups.push((expanded.len(), times.unwrap_or(1)));
                continue;
            }
            (')', Some(_)) => return Err(DANGLING_COUNT),
            (')', None) => groups.pop().ok_or(Fault::Malformed("a `)` has no `(`"))?,
            (_, times) => {
                expanded.push(symbol);
                (expanded.len() - symbol.len_utf8(), times.unwrap_or(1))
            }
        };
        let length = expanded.len() - start;
        if length.saturating_mul(times).saturating_add(start) > limit {
            return Err(Fault::TooLong);
        }
        if times > 1 {
            expanded += &expanded[start..].repeat(times - 1);
        }
    }
    match (count, groups.is_empty()) {
        (Some(_), _) => Err(DANGLING_COUNT),
        (None, false) => Err(Fault::Malformed("a `(` has no `)`")),
        (None, true) => Ok(expanded),
    }
}
