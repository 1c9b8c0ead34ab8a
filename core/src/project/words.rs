//! The words of the games' own screens: their defaults, and the project's text in place of those.

use super::{Project, Record};
use crate::words::{DEFAULT_LANGUAGE, Words};

impl Project {
    /// The default words of the games that the manifest names.
    pub fn default_words(&self) -> &Words {
        &self.layout.default_words
    }

    /// The name of the collection that has the project's text for its games' words.
    /// If the manifest declares none yet, it is the name that one would get.
    pub fn words_collection(&self) -> &str {
        &self.layout.words_collection
    }

    /// A word of a game's screens in `language`, or else in the project's first language, or else in English.
    pub fn word(&self, key: &str, language: &str) -> Option<&str> {
        let first = self.layout.languages.first().map(String::as_str);
        [language, first.unwrap_or(language), DEFAULT_LANGUAGE]
            .into_iter()
            .find_map(|language| self.word_in(key, language))
    }

    /// The languages that words are edited in: the project's, and English to translate from if none of those has defaults.
    pub fn word_languages(&self) -> Vec<&str> {
        let (mut languages, defaults) = (self.languages(), self.default_words());
        let lacks_source = |key| {
            languages
                .iter()
                .all(|language| defaults.get(key, language).is_none())
        };
        if defaults.keys().any(lacks_source) && !languages.contains(&DEFAULT_LANGUAGE) {
            languages.push(DEFAULT_LANGUAGE);
        }
        languages
    }

    /// A word in `language` alone. The project's text comes before the game's default.
    pub fn word_in(&self, key: &str, language: &str) -> Option<&str> {
        let own = self.own_words.get_or_init(|| {
            let mut words = Words::default();
            words.add(
                self.records(self.words_collection())
                    .filter_map(Record::node),
            );
            words
        });
        own.get(key, language)
            .or_else(|| self.default_words().get(key, language))
    }
}
