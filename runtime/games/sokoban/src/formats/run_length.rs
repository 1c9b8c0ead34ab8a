//! Run-length text, where `3#` is `###` and `2(lR)` is `lRlR`.

use playbench_core::limits::MAX_NESTING;

/// Why run-length text cannot be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunLengthError {
    #[error("it expands to too much")]
    TooLong,
    #[error("a count has nothing after it to repeat")]
    DanglingCount,
    #[error("a count is 0")]
    ZeroCount,
    #[error("groups are nested too deeply")]
    TooDeep,
    #[error("a `)` has no `(`")]
    UnopenedGroup,
    #[error("a `(` has no `)`")]
    UnclosedGroup,
}

/// Expands a text to at most `max_bytes` bytes. A repeat that would pass it is refused, not made.
pub(super) fn expand(text: &str, max_bytes: usize) -> Result<String, RunLengthError> {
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
            (_, Some(0)) => return Err(RunLengthError::ZeroCount),
            ('(', _) if groups.len() == MAX_NESTING => {
                return Err(RunLengthError::TooDeep);
            }
            ('(', times) => {
                groups.push((expanded.len(), times.unwrap_or(1)));
                continue;
            }
            (')', Some(_)) => return Err(RunLengthError::DanglingCount),
            (')', None) => groups.pop().ok_or(RunLengthError::UnopenedGroup)?,
            (_, times) => {
                expanded.push(symbol);
                (expanded.len() - symbol.len_utf8(), times.unwrap_or(1))
            }
        };
        let length = expanded.len() - start;
        if length.saturating_mul(times).saturating_add(start) > max_bytes {
            return Err(RunLengthError::TooLong);
        }
        if times > 1 {
            expanded += &expanded[start..].repeat(times - 1);
        }
    }
    match (count, groups.is_empty()) {
        (Some(_), _) => Err(RunLengthError::DanglingCount),
        (None, false) => Err(RunLengthError::UnclosedGroup),
        (None, true) => Ok(expanded),
    }
}
