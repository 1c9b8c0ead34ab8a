//! Says how a translation breaks the format string that it was made from, in the text's own spelling.

use std::collections::{HashMap, HashSet};

use super::placeholders::{FormatString, Placeholder, Syntax};
use crate::wording::listed;

pub(super) struct Mismatch {
    /// What the translation does, such as "lacks `%s`".
    pub(super) description: String,
    pub(super) help: &'static str,
}

impl Mismatch {
    /// The first way in which `text` fails as a translation of `original`.
    pub(super) fn between(original: &FormatString<'_>, text: &str) -> Option<Self> {
        // A sign that stands alone in the original does the game's formatter no harm.
        let has = |is_printf| {
            (original.placeholders.iter()).any(|own| (own.syntax == Syntax::Printf) == is_printf)
        };
        let needs_pairs = has(false) && original.unpaired_braces.is_empty();
        let is_printf =
            (has(true) || original.has_doubled_percent) && original.lone_percents.is_empty();
        let translation = FormatString::parse(text, is_printf);
        if let Some(mismatch) = Self::in_numbering(original, &translation) {
            return Some(mismatch);
        }

        let (lost, mut added) = differences(original, &translation);
        let is_misspelt = !lost.is_empty() || !added.is_empty();
        if !is_misspelt && !original.placeholders.iter().any(|own| own.is_padded) {
            added.extend(translation.placeholders.iter().filter(|own| own.is_padded));
        }
        let braces = translation.unpaired_braces.first().filter(|_| needs_pairs);
        let percent = translation.lone_percents.first().filter(|_| is_printf);
        let help = if !lost.is_empty() && text.contains(['｛', '｝', '％']) {
            "a placeholder is written in ASCII, with no full-width `｛`, `｝` or `％`"
        } else if is_misspelt {
            "the game fills in placeholders, so every language needs the same ones"
        } else if !added.is_empty() {
            "take away the spaces in the braces"
        } else if braces.is_some() {
            "in text with placeholders, braces come in pairs"
        } else if percent.is_some() {
            "in text with placeholders, a percent sign is written `%%`"
        } else {
            return None;
        };
        let mut descriptions = Vec::new();
        for (verb, spellings) in [
            ("lacks", spellings(lost)),
            ("has", spellings(added)),
            (
                "has a stray",
                braces.into_iter().chain(percent).copied().collect(),
            ),
        ] {
            if !spellings.is_empty() {
                descriptions.push(format!("{verb} {}", listed(spellings)));
            }
        }
        Some(Self {
            description: descriptions.join(" and "),
            help,
        })
    }

    fn in_numbering(original: &FormatString<'_>, translation: &FormatString<'_>) -> Option<Self> {
        let names = || listed(spellings(unnumbered(translation)));
        let (mut wanted, mut own) = (order(original), order(translation));
        let is_in_order = wanted == own;
        wanted.sort_unstable();
        own.sort_unstable();
        if wanted == own && !is_in_order {
            return Some(Self {
                description: format!("has {} in another order", names()),
                help: "they are filled in from the left: keep their order, or number them as in `%2$s` or `{1}`",
            });
        }
        (mixes_numbering(translation) && !mixes_numbering(original)).then(|| Self {
            description: format!("gives no number to {}", names()),
            help: "number all of its placeholders, or none",
        })
    }
}

fn unnumbered<'a, 'b>(text: &'a FormatString<'b>) -> Vec<&'a Placeholder<'b>> {
    Vec::from_iter(text.placeholders.iter().filter(|own| own.is_unnumbered))
}

fn spellings<'a>(placeholders: Vec<&Placeholder<'a>>) -> Vec<&'a str> {
    placeholders.iter().map(|own| own.spelling).collect()
}

/// What tells the unnumbered placeholders apart, in the order in which each syntax has them.
fn order<'a>(text: &'a FormatString<'_>) -> Vec<(Syntax, &'a str)> {
    let mut order = Vec::new();
    for own in unnumbered(text) {
        order.push(match own.syntax {
            Syntax::Printf => (own.syntax, own.conversion.as_str()),
            _ => (own.syntax, own.spelling),
        });
    }
    order.sort_by_key(|(syntax, _)| *syntax);
    order
}

fn mixes_numbering(text: &FormatString<'_>) -> bool {
    [Syntax::Braces, Syntax::Printf].into_iter().any(|syntax| {
        let all = || {
            text.placeholders
                .iter()
                .filter(move |own| own.syntax == syntax)
        };
        all().any(|own| own.is_unnumbered)
            && all().any(|own| !own.is_unnumbered && own.argument.parse::<u32>().is_ok())
    })
}

type Placeholders<'a> = Vec<&'a Placeholder<'a>>;

/// The placeholders that the translation has lost, and those that it has added.
fn differences<'a>(
    original: &'a FormatString<'a>,
    translation: &'a FormatString<'a>,
) -> (Placeholders<'a>, Placeholders<'a>) {
    let lost = missing_from(translation, original);
    let added = missing_from(original, translation);
    (unless_moved(&lost, &added), unless_moved(&added, &lost))
}

/// The placeholders of `source` for whose argument and type `text` has none, once each.
fn missing_from<'a>(text: &'a FormatString<'a>, source: &'a FormatString<'a>) -> Placeholders<'a> {
    let key = |own: &'a Placeholder<'a>| (own.syntax, &own.argument, &own.conversion);
    let mut seen: HashSet<_> = text.placeholders.iter().map(key).collect();
    let all = source.placeholders.iter();
    all.filter(|own| seen.insert(key(own))).collect()
}

/// Where an unnumbered placeholder is lost or added, those after it move. They are not at fault.
fn unless_moved<'a>(own: &[&'a Placeholder<'a>], others: &[&Placeholder<'_>]) -> Placeholders<'a> {
    let mut counts = HashMap::new();
    for other in others.iter().filter(|other| other.is_unnumbered) {
        *counts.entry((other.syntax, &other.conversion)).or_insert(0) += 1;
    }
    let mut mismatched = Vec::new();
    for &placeholder in own {
        match counts.get_mut(&(placeholder.syntax, &placeholder.conversion)) {
            Some(count) if *count > 0 && placeholder.is_unnumbered => *count -= 1,
            _ => mismatched.push(placeholder),
        }
    }
    mismatched
}
