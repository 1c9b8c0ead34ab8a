//! Checks text by language: that each language has it, and has the same placeholders in it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::check::{Checker, ValueLabel};
use super::mismatch::Mismatch;
use super::placeholders::FormatString;
use super::shape::ShapeId;
use crate::codes;
use crate::finding::Help;
use crate::ron::Node;
use crate::ron::Ron;
use crate::wording::{listed, quoted, suggestion};
use crate::words::Words;

impl Mismatch {
    /// A game fills in a placeholder only if it is spelt as in its own text, with no format.
    fn in_spelling(default: &str, text: &str) -> Option<Self> {
        let placeholders = FormatString::parse(text, false).placeholders;
        let other = placeholders
            .iter()
            .find(|placeholder| !default.contains(placeholder.spelling))?;
        Some(Self {
            description: format!("has {}", quoted(other.spelling)),
            help: "write only the name between the braces",
        })
    }
}

impl<'a> Checker<'a> {
    /// Checks a record of the words collection against the games' default words.
    pub(crate) fn word(&mut self, record: Node<'a>, defaults: &Words, languages: &[String]) {
        let Some((id, key)) = record.get("id").and_then(|id| Some((id, id.as_str()?))) else {
            return;
        };
        if !defaults.contains(&key) {
            let message = format!("no game of this project has the word {}", quoted(&key));
            let help = self
                .has_suggestions_left()
                .then(|| suggestion(&key, defaults.keys()));
            self.report(codes::UNKNOWN_WORD, id, message, help);
        }
        for (language_node, value) in record.get("text").into_iter().flat_map(Node::entries) {
            let (Some(language), Some(text)) = (language_node.as_str(), value.as_str()) else {
                continue;
            };
            if !languages.iter().any(|known| *known == language) {
                self.other_languages.insert(language.to_string());
                if !languages.is_empty() {
                    let message = format!(
                        "{} is not one of the project's languages",
                        quoted(&language)
                    );
                    let help = "add it to `languages` in playbench.ron".to_owned();
                    self.report(codes::UNKNOWN_LANGUAGE, language_node, message, Some(help));
                }
            }
            if !text.trim().is_empty()
                && let Some(default) = defaults.get_or_english(&key, &language)
                && let Some(Mismatch { description, help }) =
                    Mismatch::between(&FormatString::parse(default, false), &text)
                        .or_else(|| Mismatch::in_spelling(default, &text))
            {
                let message = format!(
                    "the text in {} {description}, unlike the game's own",
                    quoted(&language)
                );
                self.report(
                    codes::PLACEHOLDER_MISMATCH,
                    value,
                    message,
                    Some(help.to_owned()),
                );
            }
        }
    }

    pub(super) fn translations(&mut self, shape: ShapeId, text: Node<'a>, subject: ValueLabel<'_>) {
        let Some(languages) = self.languages.filter(|_| !text.has_syntax_error()) else {
            return;
        };
        let entries: Option<Vec<(Node<'a>, Node<'a>, Cow<'a, str>)>> = text
            .entries()
            .map(|(key, value)| key.as_str().and(Some((key, value, value.as_str()?))))
            .collect();
        // An entry that is no text has its own finding.
        let Some(entries) = entries else { return };
        let mut by_language = HashMap::new();
        for entry @ (key, _, words) in &entries {
            if !words.trim().is_empty() {
                by_language.entry(key.key()).or_insert(entry);
            }
        }
        let words_in = |language: &str| by_language.get(language).copied();
        let known: HashSet<&str> = languages.iter().map(String::as_str).collect();
        let unknown: Vec<Node<'a>> = entries
            .iter()
            .map(|(key, ..)| *key)
            .filter(|key| !known.contains(&*key.key()))
            .collect();
        self.other_languages
            .extend(unknown.iter().map(|key| key.key().into_owned()));
        if self.is_in_draft {
            return;
        }

        let mut missing: Vec<&str> = languages
            .iter()
            .map(String::as_str)
            .filter(|language| words_in(language).is_none())
            .collect();
        // Text that may be left out may be empty too.
        let is_left_out = missing.len() == languages.len() && self.schema[shape].default.is_some();
        for key in unknown.iter().filter(|_| !languages.is_empty()) {
            // A misspelt language, such as `kr` for `ko`, is one error, not two.
            let initial = |name: &str| name.chars().next().map(|first| first.to_ascii_lowercase());
            let meant = missing.iter().position(|language| {
                initial(language) == initial(&key.key()) && text.get(language).is_none()
            });
            let help = match meant.map(|index| missing.remove(index)) {
                Some(meant) => Help::replacing(
                    format!(
                        "did you mean `{meant}`? If not, add it to `languages` in playbench.ron"
                    ),
                    Ron::string(meant).inline(),
                ),
                None => "add it to `languages` in playbench.ron".into(),
            };
            self.report_with(
                codes::UNKNOWN_LANGUAGE,
                *key,
                format!(
                    "{} is not one of the project's languages",
                    quoted(&key.key())
                ),
                Some(help),
            );
        }
        if !missing.is_empty() && !is_left_out {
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
        let original = FormatString::parse(original, false);
        for (key, value, words) in written.filter(|(key, ..)| key.span() != original_key.span()) {
            if let Some(Mismatch { description, help }) = Mismatch::between(&original, words) {
                let message = format!(
                    "the text in {} {description}, unlike that in {}",
                    quoted(&key.key()),
                    quoted(&original_key.key())
                );
                let help = Some(help.to_owned());
                self.report(codes::PLACEHOLDER_MISMATCH, *value, message, help);
            }
        }
    }
}
