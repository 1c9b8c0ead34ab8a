//! The file that a tester sends back from the web player, and where a project keeps such files.

use std::collections::HashMap;
use std::fmt;

use playbench_core::text::without_byte_order_mark;
use playbench_core::{Project, ProjectPath};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::recording::parse_versioned;
use crate::{Recording, RecordingError};

/// The project's folder of them.
pub const FOLDER: &str = "tester-plays";
/// The most bytes in a file.
pub const MAX_BYTES: usize = 32 << 20;
/// The most plays in a file.
pub const MAX_PLAYS: usize = 1000;

/// One tester's recordings, and what they wrote.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TesterPlays {
    version: u64,
    /// It may be empty.
    pub note: String,
    /// One for each visit to the site, of any of its games, the oldest first.
    pub plays: Vec<Visit>,
}

/// The play from the opening of a page to its closing.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Visit {
    /// In UTC, to the millisecond: `2027-01-31T09:30:00.000Z`.
    pub began: String,
    /// How long the page had been in view when the last thing happened. It is as the file states it.
    pub seconds: u32,
    /// What was done, up to when the file was saved.
    pub recording: Recording,
}

impl TesterPlays {
    /// Reads a file's bytes, or says what is wrong with them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        if bytes.len() > MAX_BYTES {
            return Err(RecordingError::TooManyPlays);
        }
        let file: Self = parse_versioned(bytes)?;
        if file.plays.len() > MAX_PLAYS {
            return Err(RecordingError::TooManyPlays);
        }
        Ok(file)
    }

    /// Whether these bytes have the keys of such a file, even if it is damaged after them.
    pub fn is_one(bytes: &[u8]) -> bool {
        let mut keys = TopKeys::default();
        let mut json = serde_json::Deserializer::from_slice(without_byte_order_mark(bytes));
        let _ = json.deserialize_map(&mut keys);
        let is_own = |key: &&String| ["version", "note", "plays"].contains(&key.as_str());
        // A recording has a version too.
        keys.0.iter().filter(is_own).count() > 1
    }

    /// Each such file of a project, in the order of their paths.
    ///
    /// A tester's later file repeats their earlier visits, so each visit is kept only where it is longest.
    pub fn all(project: &Project) -> Vec<(ProjectPath, Result<Self, RecordingError>)> {
        let folder = ProjectPath::root().join(FOLDER);
        let mut all = Vec::new();
        for path in project.files().paths() {
            if path.folder() == folder && path.has_extension("json") {
                let contents = project.files().contents(path);
                let contents = contents.ok_or(RecordingError::Unreadable);
                all.push((
                    path.clone(),
                    contents.and_then(|own| Self::from_bytes(own.bytes())),
                ));
            }
        }
        let mut lengths = HashMap::new();
        for file in all.iter().filter_map(|(_, file)| file.as_ref().ok()) {
            for visit in &file.plays {
                let longest = lengths.entry(visit.key()).or_default();
                *longest = visit.recording.length().max(*longest);
            }
        }
        for file in all.iter_mut().filter_map(|(_, file)| file.as_mut().ok()) {
            file.plays.retain(|visit| {
                lengths.get(&visit.key()) == Some(&visit.recording.length())
                    && lengths.remove(&visit.key()).is_some()
            });
        }
        all
    }
}

impl Visit {
    fn key(&self) -> (String, u64) {
        (self.began.clone(), self.recording.start().seed)
    }
}

/// The keys of a JSON object, as far as it can be read.
#[derive(Default)]
struct TopKeys(Vec<String>);

impl<'de> Visitor<'de> for &mut TopKeys {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key()? {
            self.0.push(key);
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
