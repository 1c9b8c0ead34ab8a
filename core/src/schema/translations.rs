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

/// The placeholders in `text`: `{name}` and `{0}` without any format, and `%s`, `%d` and `%f`.
fn placeholders(text: &str) -> BTreeSet<String> {
    let (mut found, mut depth, mut at) = (BTreeSet::new(), 0_usize, 0);
    while let Some(skipped) = text[at..].find(['{', '}', '%']) {
        let (mark, rest) = text[at + skipped..].split_at(1);
        at += skipped + 1;
        match mark {
            // A doubled mark stands for itself.
            _ if depth == 0 && rest.starts_with(mark) => at += 1,
            "{" => {
                let name = rest.trim_start_matches(|c: char| {
                    c.is_alphanumeric() || matches!(c, '_' | '.' | '-' | '$' | ' ')
                });
                if depth == 0 && name.starts_with(['}', ',', ':']) {
                    found.insert(format!("{{{}}}", rest[..rest.len() - name.len()].trim()));
                }
                // The branches of a plural are in braces too, and differ between languages.
                depth += 1;
            }
            "}" => depth = depth.saturating_sub(1),
            _ => {
                let mut after = rest
                    .trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '$' | '.'))
                    .chars();
                if let Some(letter @ ('s' | 'd' | 'f')) = after.next()
                    && !after.next().is_some_and(|next| next.is_ascii_alphabetic())
                {
                    found.insert(format!("%{letter}"));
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
            ("%1$s: %d개, %.1f", "%d %f %s"),
            ("50% off, 20%discount, 5%%d, {{not}}, }", ""),
        ] {
            assert_eq!(
                Vec::from_iter(super::placeholders(text)).join(" "),
                found,
                "{text}"
            );
        }
    }
}
