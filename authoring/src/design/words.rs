//! Gives a project records for the words of its games' screens, so that they are edited as any others are.

use std::collections::HashSet;

use playbench_core::wording::{quoted, suggestion};
use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::{Map, Value as Json, json};

use crate::edit::{EditError, Transaction};

/// Whether `collection` names the project's text for its games' words, which the manifest need not declare yet.
pub fn is_words_collection(project: &Project, collection: &str) -> bool {
    collection == project.words_collection() && project.default_words().keys().next().is_some()
}

/// Whether `address` lies in one of the words of the games' screens, for which the project need have no record.
pub fn is_game_word(project: &Project, address: &Address) -> bool {
    address.collection() == project.words_collection()
        && project.default_words().contains(address.id())
}

/// The project to read `collection` from. If that is the games' words, it has a record of each, as players see it in every language.
pub fn with_default_words(project: &Project, collection: &str) -> Result<Project, EditError> {
    if !is_words_collection(project, collection) {
        return Ok(project.clone());
    }
    let (languages, mut edits) = (project.word_languages(), Vec::new());
    for key in project.default_words().keys() {
        let mut text = stored_text(project, key);
        for &language in &languages {
            if let Some(word) = project.word_in(key, language) {
                text.insert(language.to_owned(), word.into());
            }
        }
        edits.push((
            Address::new(collection, key).field("text"),
            Some(text.into()),
        ));
    }
    let mut scratch = Transaction::new(project, "");
    scratch.set_all(edits)?;
    Ok(scratch.after)
}

impl Transaction {
    /// Stores how the words of `after` differ from those of `before`, which [`with_default_words`] has written out.
    pub(crate) fn store_changed_words(
        &mut self,
        before: &Project,
        after: &Project,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let mut edits = Vec::new();
        for record in after.records(after.words_collection()) {
            let key = record.id();
            if before.record(&record.address()).is_none() {
                let help = suggestion(key, project.default_words().keys());
                return Err(format!(
                    "no game of this project has the word {}: {help}",
                    quoted(key)
                )
                .into());
            }
            let (old, new, stored) = (
                stored_text(before, key),
                stored_text(after, key),
                stored_text(&project, key),
            );
            let address = |language: &str| record.address().field("text").field(language);
            for (language, word) in &new {
                if old.get(language) != Some(word) {
                    edits.push((address(language), Some(word.clone())));
                }
            }
            for language in stored
                .keys()
                .filter(|language| !new.contains_key(*language))
            {
                edits.push((address(language), None));
            }
        }
        self.set_all(edits)
    }

    /// Adds a record with no text for each of the games' words that one of `addresses` lies in, unless it has one.
    pub(crate) fn add_words<'a>(
        &mut self,
        addresses: impl IntoIterator<Item = &'a Address>,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let name = project.words_collection();
        let keys: HashSet<&str> = addresses
            .into_iter()
            .filter(|address| address.collection() == name && project.record(address).is_none())
            .map(Address::id)
            .collect();
        let records: Vec<_> = (project.default_words().keys())
            .filter(|key| keys.contains(key))
            .map(|key| {
                Map::from_iter([
                    ("id".to_owned(), key.into()),
                    ("text".to_owned(), json!({})),
                ])
            })
            .collect();
        if records.is_empty() {
            return Ok(());
        }
        if project.collection(name).is_err() {
            let file = free_file(&project, name)
                .ok_or("another collection claims every file that the words could be in")?;
            self.edit_manifest(Vec::new(), |manifest| {
                manifest["collections"][name] = json!({"files": file, "game_words": true});
            })?;
        }
        self.create_all(name, records)
    }

    /// Deletes the record of a game's word if `removed` was its last translation.
    pub(crate) fn delete_emptied_word(&mut self, removed: &Address) -> Result<(), EditError> {
        if is_game_word(&self.after, removed)
            && matches!(removed.steps(), [_text, _language])
            && self.after.record(removed).is_some()
            && stored_text(&self.after, removed.id()).is_empty()
        {
            self.delete(&removed.record())?;
        }
        Ok(())
    }
}

fn stored_text(project: &Project, key: &str) -> Map<String, Json> {
    let record = project.record(&Address::new(project.words_collection(), key));
    match record.and_then(|record| record.field("text")) {
        Some(Json::Object(text)) => text,
        _ => Map::new(),
    }
}

/// A path that no file has, and that the manifest says nothing of.
fn free_file(project: &Project, name: &str) -> Option<ProjectPath> {
    let is_free = |path: &ProjectPath| {
        let mut files = project.files().paths();
        !files.any(|other| id::folded(other.as_str()) == path.as_str())
            && project.collection_of(path).is_none()
            && !project.ignores(path)
    };
    [
        format!("{name}.ron"),
        format!("game-{name}.ron"),
        format!("game-{name}/{name}.ron"),
    ]
    .iter()
    .filter_map(|path| ProjectPath::new(path).ok())
    .find(is_free)
}
