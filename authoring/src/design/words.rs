//! Gives a project records for the words of its games' screens, so that they are edited as any others are.

use std::collections::HashSet;

use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::{Map, Value as Json, json};

use crate::edit::{EditError, Transaction};

/// Whether `collection` names the project's text for its games' words, which the manifest need not declare yet.
pub fn is_words_collection(project: &Project, collection: &str) -> bool {
    collection == project.words_collection() && project.default_words().keys().next().is_some()
}

impl Transaction {
    /// If `collection` is that of the games' words, adds a record for each word that has none.
    pub fn add_all_words(&mut self, collection: &str) -> Result<(), EditError> {
        if !is_words_collection(&self.after, collection) {
            return Ok(());
        }
        let keys = self.after.default_words().keys();
        let addresses = Vec::from_iter(keys.map(|key| Address::new(collection, key)));
        self.add_words(&addresses)
    }

    /// Adds a record with the default text for each of the games' words that one of `addresses` lies in, unless it has one.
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
            .map(|key| default_record(&project, key))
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
}

fn default_record(project: &Project, key: &str) -> Map<String, Json> {
    let default = |language| Some((language, project.default_words().get(key, language)?));
    let text = Json::from_iter(project.languages().into_iter().filter_map(default));
    Map::from_iter([("id".to_owned(), key.into()), ("text".to_owned(), text)])
}

/// A path that no file has, and that the manifest says nothing of.
fn free_file(project: &Project, name: &str) -> Option<ProjectPath> {
    let is_free = |path: &ProjectPath| {
        let mut files = project.files().paths();
        !files.any(|other| id::folded(other.as_str()) == path.as_str())
            && !project.collections().any(|other| other.claims(path))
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
