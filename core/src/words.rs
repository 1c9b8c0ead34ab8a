//! The words of a game's own screens: a text for each key.

use indexmap::IndexMap;

use crate::ron::{Document, Node};

/// The language of a word that has no text in the one that is asked for.
pub(crate) const DEFAULT_LANGUAGE: &str = "en";

/// Words by their keys, each with its text by language.
#[derive(Debug, Default)]
pub struct Words(IndexMap<String, IndexMap<String, String>>);

impl Words {
    /// Reads RON lists of records such as `(id: "shop", text: {"en": "Shop"})`. What is malformed is left out.
    pub fn parse<'a>(files: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words = Self::default();
        for file in files {
            words.add(Document::parse(file.to_owned()).root().children());
        }
        words
    }

    /// The first record with a key counts.
    pub(crate) fn add<'a>(&mut self, records: impl Iterator<Item = Node<'a>>) {
        for record in records {
            let key = record.get("id").and_then(Node::as_str);
            let (Some(key), Some(text)) = (key, record.get("text")) else {
                continue;
            };
            let by_language = text.entries().filter_map(|(language, text)| {
                Some((language.key().into(), text.as_str()?.into()))
            });
            self.0
                .entry(key.into_owned())
                .or_insert_with(|| by_language.collect());
        }
    }

    /// The keys, in the order in which they are written.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether there is a word with this key.
    pub fn contains(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// A word's text in `language`, or else in that language without its region: `ko-KR` reads `ko`.
    pub fn get(&self, key: &str, language: &str) -> Option<&str> {
        let by_language = self.0.get(key)?;
        [language, language.split(['-', '_']).next()?]
            .into_iter()
            .filter_map(|language| by_language.get(language))
            .map(String::as_str)
            .find(|text| !text.trim().is_empty())
    }

    /// Like [`Self::get`], in English if the word has no text in `language`.
    pub fn get_or_english(&self, key: &str, language: &str) -> Option<&str> {
        self.get(key, language)
            .or_else(|| self.get(key, DEFAULT_LANGUAGE))
    }
}
