//! What two players compare before they play: the program, and the game's content file by file.

use std::collections::{BTreeMap, BTreeSet};

use playbench_core::Project;
use playbench_sim::{Game, content_hash};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::OnlineError;
use crate::name::is_unprintable;

/// With more files than this, or longer names, the rest are compared but not named.
const MAX_FILES: usize = 400;
const MAX_TEXT_LENGTH: usize = 120;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Handshake {
    /// Another version may have other rules, even with the same protocol.
    program: String,
    content: String,
    /// A hash of the records in each file. Comments, layout and line ends do not count.
    files: BTreeMap<String, u64>,
}

/// The opponent's text, fit to be shown.
fn sanitize(text: &str) -> String {
    text.chars()
        .take(MAX_TEXT_LENGTH)
        .map(|character| {
            if is_unprintable(character) {
                '?'
            } else {
                character
            }
        })
        .collect()
}

impl Handshake {
    pub(crate) fn of<G: Game>(project: &Project) -> Self {
        let mut files = BTreeMap::<String, u64>::new();
        for record in G::definition()
            .collections
            .iter()
            .flat_map(|collection| project.records(collection.name))
        {
            let hash = files.entry(record.file().to_string()).or_default();
            *hash = xxh3_64_with_seed(record.json().to_string().as_bytes(), *hash);
        }
        Self {
            program: env!("CARGO_PKG_VERSION").to_owned(),
            content: content_hash::<G>(project),
            files: files
                .into_iter()
                .filter(|(file, _)| file.len() <= MAX_TEXT_LENGTH)
                .take(MAX_FILES)
                .collect(),
        }
    }

    pub(crate) fn compare(&self, theirs: &Self) -> Result<(), OnlineError> {
        if self.program != theirs.program {
            return Err(OnlineError::OtherVersion {
                is_of_lobby: false,
                theirs: sanitize(&theirs.program),
                ours: self.program.clone(),
            });
        }
        if self.content == theirs.content {
            return Ok(());
        }
        let all = BTreeSet::from_iter(self.files.keys().chain(theirs.files.keys()));
        let mut differing = Vec::from_iter(
            all.into_iter()
                .filter(|file| self.files.get(*file) != theirs.files.get(*file))
                .map(|file| sanitize(file)),
        );
        if differing.is_empty() {
            differing.push(format!("a file past the first {MAX_FILES}"));
        }
        Err(OnlineError::OtherContent(differing))
    }
}
