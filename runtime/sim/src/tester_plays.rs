//! The file that a tester sends back from the web player, and where a project keeps such files.

use std::collections::HashMap;

use playbench_core::{Project, ProjectPath};
use serde::Deserialize;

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

    /// Whether these bytes begin as such a file does, even if it is damaged further on.
    pub fn is_start_of_one(bytes: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
        let mut strings = start.split('"').skip(1).step_by(2);
        (strings.next(), strings.next()) == (Some("version"), Some("note"))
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
