//! Phrases that many messages share: quotations, lists and the nearest name.

/// How much of a user's text a message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// How many names a message lists.
const LISTED_NAMES: usize = 12;

/// The start of `text`, on one line.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String = text
        .chars()
        .take_while(|c| !matches!(c, '\r' | '\n'))
        .take(QUOTED_CHARACTERS)
        .collect();
    let cut = if shown.len() < text.len() { "…" } else { "" };
    shown.replace(char::is_control, "\u{fffd}") + cut
}

/// The start of `text`, between backticks.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// Names in a sentence: `` `a`, `b` and `c` ``.
pub(crate) fn listed(names: Vec<&str>) -> String {
    let mut shown: Vec<String> = names
        .iter()
        .take(LISTED_NAMES)
        .map(|name| quoted(name))
        .collect();
    shown.extend(
        (names.len() > shown.len()).then(|| format!("{} more", names.len() - LISTED_NAMES)),
    );
    match shown.split_last() {
        Some((last, [_, ..])) => format!("{} and {last}", shown[..shown.len() - 1].join(", ")),
        _ => shown.concat(),
    }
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
    if length > 4 * QUOTED_CHARACTERS {
        return None;
    }
    let allowed = length.div_ceil(3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| {
            (
                strsim::osa_distance(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Help for a name that is none of `candidates`: the nearest one, or else what there is.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(nearest) = nearest(name, candidates.iter().copied()) {
        return format!("did you mean `{nearest}`?");
    }
    let listed: Vec<String> = candidates
        .iter()
        .take(LISTED_NAMES)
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
}
