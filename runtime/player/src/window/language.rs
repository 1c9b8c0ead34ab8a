//! The player's language, and the words of the screens in it.

use std::fmt::Display;
use std::sync::LazyLock;

use playbench_core::{Project, Words};

use crate::{Options, WORDS};

/// The project's language that the player has chosen, or else its first.
pub(super) fn chosen<'a>(project: &'a Project, options: &Options) -> &'a str {
    let languages = project.languages();
    languages
        .iter()
        .find(|&&language| Some(language) == options.language.as_deref())
        .unwrap_or(&languages[0])
}

/// The word with this key, in `language`. A key that nothing defines stands for itself.
pub fn word<'a>(project: &'a Project, language: &str, key: &'a str) -> &'a str {
    // The menu of games has its words even in a project that lists no game.
    static SHARED: LazyLock<Words> = LazyLock::new(|| Words::parse([WORDS]));
    project
        .word(key, language)
        .or_else(|| SHARED.get_or_english(key, language))
        .unwrap_or(key)
}

/// `text` with each `{name}` replaced by the value of that name. The values are not searched for placeholders.
pub fn fill_placeholders(mut text: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once('{') {
        filled.push_str(before);
        let placeholder = values
            .iter()
            .find_map(|(name, value)| Some((value, after.strip_prefix(name)?.strip_prefix('}')?)));
        if let Some((value, rest)) = placeholder {
            filled.push_str(&value.to_string());
            text = rest;
        } else {
            filled.push('{');
            text = after;
        }
    }
    filled + text
}

/// A language as those who speak it call it. With no such word, or one that another of the project's has too, it is its code.
pub(super) fn name_of<'a>(project: &'a Project, language: &'a str) -> &'a str {
    let name = |language: &str| project.word_in("common-language-name", language);
    let is_shared = |own| {
        project
            .languages()
            .iter()
            .any(|other| *other != language && name(other) == Some(own))
    };
    name(language)
        .filter(|own| !is_shared(own))
        .unwrap_or(language)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_filled_in_any_order_and_only_once() {
        let values: [(&str, &dyn Display); 2] = [("name", &"{count}"), ("count", &3)];
        assert_eq!(
            fill_placeholders("{count}: {name} {other} {", &values),
            "3: {count} {other} {"
        );
    }
}
