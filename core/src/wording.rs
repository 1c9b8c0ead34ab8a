//! Phrases that many messages share: quotations, lists and the nearest name.

/// How much of a user's text a message quotes.
const MAX_QUOTED_CHARACTERS: usize = 40;

/// How many names a message lists.
const MAX_LISTED_NAMES: usize = 12;

/// The start of `text`, on one line.
pub fn excerpt(text: &str) -> String {
    let shown: String = text
        .chars()
        .take_while(|c| !matches!(c, '\r' | '\n'))
        .take(MAX_QUOTED_CHARACTERS)
        .collect();
    let cut = if shown.len() < text.len() { "…" } else { "" };
    shown.replace(char::is_control, "\u{fffd}") + cut
}

/// The start of `text`, between backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// Names in a sentence: `` `a`, `b` and `c` ``.
pub fn listed(names: Vec<&str>) -> String {
    let mut shown: Vec<String> = names
        .iter()
        .take(MAX_LISTED_NAMES)
        .map(|name| quoted(name))
        .collect();
    if names.len() > shown.len() {
        shown.push(format!("{} more", names.len() - MAX_LISTED_NAMES));
    }
    match shown.split_last() {
        Some((last, [_, ..])) => format!("{} and {last}", shown[..shown.len() - 1].join(", ")),
        _ => shown.concat(),
    }
}

/// A length of time as a clock shows it: `1:05`.
pub fn minutes_and_seconds(seconds: u64) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A count with its noun: `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let name = name.to_lowercase();
    let length = name.chars().count();
    if length > 4 * MAX_QUOTED_CHARACTERS {
        return None;
    }
    let letters = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        letters.sort_unstable();
        letters
    };
    let distance = |candidate: &str| {
        let own_length = candidate.chars().count();
        // More changes than one in three letters make another word, unless they only move letters.
        let allowed = (length.max(own_length) / 3).max(1);
        if own_length.abs_diff(length) > allowed {
            return None;
        }
        let candidate = candidate.to_lowercase();
        let distance = strsim::osa_distance(&name, &candidate);
        let is_near = distance <= allowed || distance == 2 && letters(&name) == letters(&candidate);
        (is_near && distance < length.min(own_length)).then_some(distance)
    };
    candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min()
        .map(|(_, candidate)| candidate)
}

/// Help for a name that is none of `candidates`: the nearest one, or else what there is.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(name, candidates.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => choices(&candidates),
    }
}

/// Help that lists what there is.
pub(crate) fn choices(candidates: &[&str]) -> String {
    let listed: Vec<String> = candidates
        .iter()
        .take(MAX_LISTED_NAMES)
        .map(|name| quoted(name))
        .collect();
    match candidates.len() - listed.len() {
        _ if listed.is_empty() => "there are none to choose from".to_owned(),
        0 => format!("choose from {}", listed.join(", ")),
        more => format!("choose from {} and {more} more", listed.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_a_near_name_and_lists_the_rest() {
        assert_eq!(
            suggestion("pirce", ["place", "price"]),
            "did you mean `price`?"
        );
        assert_eq!(
            suggestion("WALL", ["Floor", "Wall"]),
            "did you mean `Wall`?"
        );
        assert_eq!(suggestion("x", ["a", "b"]), "choose from `a`, `b`");
    }

    #[test]
    fn another_word_is_no_misspelling() {
        for (name, other) in [
            ("kind", "id"),
            ("name", "time"),
            ("cost", "count"),
            ("hp", "h"),
        ] {
            assert_eq!(nearest(name, [other]), None, "{name}");
        }
    }
}
