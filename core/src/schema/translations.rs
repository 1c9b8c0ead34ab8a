//! Checks text by language: that each language has it, and has the same placeholders in it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::check::{Checker, Subject};
use super::shape::ShapeId;
use crate::codes;
use crate::ron::Node;
use crate::wording::{listed, quoted, suggestion};

impl<'a> Checker<'a> {
    pub(super) fn translations(&mut self, shape: ShapeId, text: Node<'a>, subject: Subject<'_>) {
        let Some(languages) = self.languages.filter(|_| !text.is_damaged()) else {
            return;
        };
        let entries: Option<Vec<(Node<'a>, Node<'a>, Cow<'a, str>)>> = text
            .entries()
            .map(|(key, value)| key.as_str().and(Some((key, value, value.as_str()?))))
            .collect();
        // An entry that is no text has its own finding.
        let Some(entries) = entries else { return };
        let words_in = |language: &str| {
            entries
                .iter()
                .find(|(key, _, words)| key.key() == language && !words.trim().is_empty())
        };
        let unknown: Vec<Node<'a>> = entries
            .iter()
            .map(|(key, ..)| *key)
            .filter(|key| !languages.iter().any(|known| *known == key.key()))
            .collect();
        self.other_languages
            .extend(unknown.iter().map(|key| key.key().into_owned()));
        if self.is_in_draft {
            return;
        }

        let missing: Vec<&str> = languages
            .iter()
            .map(String::as_str)
            .filter(|language| words_in(language).is_none())
            .collect();
        for key in unknown.iter().filter(|_| !languages.is_empty()) {
            let help = match missing[..] {
                [] => "add it to `languages` in playbench.ron".to_owned(),
                [only] => {
                    format!("did you mean `{only}`? If not, add it to `languages` in playbench.ron")
                }
                _ => suggestion(&key.key(), missing.iter().copied()),
            };
            self.report(
                codes::UNKNOWN_LANGUAGE,
                *key,
                format!(
                    "{} is not one of the project's languages",
                    quoted(&key.key())
                ),
                Some(help),
            );
        }
        // Text that may be left out may be empty too, and a misspelt language is one fault, not two.
        let is_left_out = missing.len() == languages.len() && self.schema[shape].default.is_some();
        if missing.len() > unknown.len() && !is_left_out {
            self.report(
                codes::MISSING_TRANSLATION,
                text,
                format!("{subject} has no text in {}", listed(missing)),
                None,
            );
        }

        let written = entries
            .iter()
            .filter(|(.., words)| !words.trim().is_empty());
        let Some((original_key, _, original)) = languages
            .iter()
            .find_map(|language| words_in(language))
            .or(written.clone().next())
        else {
            return;
        };
        let wanted = placeholders(original);
        for (key, value, words) in written {
            let own = placeholders(words);
            let differences = [
                ("lacks", wanted.difference(&own)),
                ("has", own.difference(&wanted)),
            ]
            .map(|(verb, names)| (verb, names.map(String::as_str).collect::<Vec<_>>()));
            let faults: Vec<String> = differences
                .into_iter()
                .filter(|(_, names)| !names.is_empty())
                .map(|(verb, names)| format!("{verb} {}", listed(names)))
                .collect();
            if !faults.is_empty() {
                let message = format!(
                    "the text in {} {}, unlike that in {}",
                    quoted(&key.key()),
                    faults.join(" and "),
                    quoted(&original_key.key())
                );
                self.report(
                    codes::PLACEHOLDER_MISMATCH,
                    *value,
                    message,
                    Some(
                        "the game fills in placeholders, so every language needs the same ones"
                            .to_owned(),
                    ),
                );
            }
        }
    }
}

/// The placeholders in `text`, without their formats: `{name}`, `{{name}}`, and `%s` with its like.
/// One that has no name is known by its position, as in `{0}` and `%1$s`.
fn placeholders(text: &str) -> BTreeSet<String> {
    let is_of_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '$' | ' ');
    let (mut found, mut depth, mut at) = (BTreeSet::new(), 0_usize, 0);
    let (mut braces, mut percents) = (0.., 1..);
    while let Some(skipped) = text[at..].find(['{', '}', '%']) {
        let (before, (mark, rest)) = (&text[..at + skipped], text[at + skipped..].split_at(1));
        at += skipped + 1;
        match mark {
            "{" => {
                let inside = rest.strip_prefix('{').unwrap_or(rest);
                let (name, after) =
                    inside.split_at(inside.find(|c| !is_of_name(c)).unwrap_or(inside.len()));
                if depth == 0 && after.starts_with(['}', ',', ':']) {
                    let name = if name.is_empty() {
                        braces.next().unwrap_or(0).to_string()
                    } else {
                        name.trim().to_owned()
                    };
                    found.insert(if inside.len() < rest.len() {
                        format!("{{{{{name}}}}}")
                    } else {
                        format!("{{{name}}}")
                    });
                }
                // The branches of a plural are in braces too, and differ between languages.
                depth += 1;
            }
            "}" => depth = depth.saturating_sub(1),
            _ if rest.starts_with('%') => at += 1,
            // After a digit it is a percentage.
            _ if before.ends_with(|c: char| c.is_ascii_digit()) => {}
            _ => {
                let (format, after) = rest.split_at(
                    rest.find(|c: char| !c.is_ascii_digit() && !"$.+-#".contains(c))
                        .unwrap_or(rest.len()),
                );
                if let Some(letter) = after
                    .chars()
                    .next()
                    .filter(|letter| "sdifux@".contains(*letter))
                {
                    let position = format.split_once('$').map_or_else(
                        || percents.next().unwrap_or(1).to_string(),
                        |(position, _)| position.to_owned(),
                    );
                    found.insert(format!("%{position}${letter}"));
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_placeholders_and_passes_over_what_only_looks_like_one() {
        for (text, found) in [
            ("{name} has {0:N2}", "{0} {name}"),
            (
                "{n, plural, one {a cat} other {cats}} by {who}",
                "{n} {who}",
            ),
            ("{} and {} for {{who}}", "{0} {1} {{who}}"),
            ("%s: %dm, %+.1f", "%1$s %2$d %3$f"),
            ("%2$d개 %1$s", "%1$s %2$d"),
            ("50% off, 20%discount, %%d, }", ""),
        ] {
            assert_eq!(
                Vec::from_iter(super::placeholders(text)).join(" "),
                found,
                "{text}"
            );
        }
    }
}
