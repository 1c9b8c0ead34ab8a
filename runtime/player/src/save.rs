//! A player's save: one versioned JSON file for each project and game, which every game shares the code of.

use std::io;
use std::path::{Path, PathBuf};

use playbench_core::Project;
use playbench_core::text::without_byte_order_mark;
use playbench_sim::Recording;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::storage;

/// The version of the save format that this program reads and writes.
const VERSION: u64 = 1;

/// The loudest that music and effects can be set.
pub(crate) const FULL_VOLUME: u8 = 10;

/// What a player has chosen, in any game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    /// With none, or one that the project lacks, it is the project's first.
    pub(crate) language: Option<String>,
    pub(crate) music: u8,
    pub(crate) effects: u8,
    /// What they last went online with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) nickname: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lobby: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            language: None,
            music: FULL_VOLUME / 2,
            effects: FULL_VOLUME - 2,
            nickname: None,
            lobby: None,
        }
    }
}

/// All of a save. A field that is not known makes it damaged, since saving again would drop that field.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Save<T> {
    version: u64,
    game: String,
    pub(crate) options: Options,
    pub(crate) progress: T,
}

/// Where a game's save is kept for a project, in the platform's data folder.
pub(crate) fn default_save(project: &Project, game: &str) -> Option<PathBuf> {
    let saves = directories::ProjectDirs::from("", "", "playbench")?
        .data_dir()
        .join("saves");
    Some(crate::data_folder(&saves, project)?.join(format!("{game}.json")))
}

/// Why a save cannot be used. Each message goes on from "the save".
#[derive(Debug, thiserror::Error)]
pub enum SaveFileError {
    /// The system refused.
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    /// It has this version of the format.
    #[error("has version {0}, from a newer Playbench than this one, which reads version {VERSION}")]
    NewerVersion(u64),
    /// It is for the game of this name.
    #[error("is for the game `{0}`")]
    OtherGame(String),
    /// The file holds a recording.
    #[error("is a recording")]
    IsRecording,
    /// It does not parse, and cannot be moved out of the way.
    #[error("is damaged ({0}), and cannot be set aside: {1}")]
    Damaged(serde_json::Error, io::Error),
}

/// The file that a game's progress and options are written to.
pub(crate) struct SaveFile {
    path: PathBuf,
    game: &'static str,
    /// What the file held when it was last read or written.
    known: Option<Vec<u8>>,
    /// What a player has not been shown yet.
    pub(crate) warnings: Vec<String>,
    is_failing: bool,
}

impl SaveFile {
    /// Opens a save, which need not exist. A damaged one is set aside. It fails, touching nothing,
    /// on one that is whole but not for this program and game.
    pub(crate) fn open<T: DeserializeOwned>(
        path: &Path,
        game: &'static str,
    ) -> Result<(Self, Option<Save<T>>), SaveFileError> {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let known = storage::read(&path).map_err(SaveFileError::Unreadable)?;
        let mut file = Self {
            path,
            game,
            known,
            warnings: Vec::new(),
            is_failing: false,
        };
        let Some(bytes) = &file.known else {
            return Ok((file, None));
        };
        let json = serde_json::from_slice::<Json>(without_byte_order_mark(bytes));
        if let Ok(json) = &json {
            if let Some(version) = json["version"]
                .as_u64()
                .filter(|&version| version > VERSION)
            {
                return Err(SaveFileError::NewerVersion(version));
            }
            if let Some(other) = json["game"].as_str().filter(|&other| other != game) {
                return Err(SaveFileError::OtherGame(other.to_owned()));
            }
        }
        if Recording::from_bytes(bytes).is_ok() {
            return Err(SaveFileError::IsRecording);
        }
        match json.and_then(serde_json::from_value) {
            Ok(save) => Ok((file, Some(save))),
            Err(parse_error) => {
                let aside = match file.set_aside("damaged") {
                    Ok(aside) => aside,
                    Err(error) => return Err(SaveFileError::Damaged(parse_error, error)),
                };
                file.warnings.push(format!(
                    "The save is damaged ({parse_error}). It is kept as {}, and a new one begins",
                    aside.display()
                ));
                Ok((file, None))
            }
        }
    }

    /// Moves the file to a name beside it that nothing has, and returns that.
    fn set_aside(&mut self, reason: &str) -> io::Result<PathBuf> {
        let named = |number: u32| {
            self.path.with_added_extension(if number == 1 {
                reason.to_owned()
            } else {
                format!("{reason}-{number}")
            })
        };
        let aside = (1..)
            .map(named)
            .find(|path| !storage::exists(path))
            .ok_or(io::ErrorKind::AlreadyExists)?;
        storage::rename(&self.path, &aside)?;
        self.known = None;
        Ok(aside)
    }

    /// Sets the save aside for a new one to begin. Returns whether that could be done.
    #[cfg(feature = "window")]
    pub(crate) fn set_aside_for_reset(&mut self) -> bool {
        if self.known.is_none() {
            return true;
        }
        let result = self.set_aside("reset");
        self.warnings.push(match &result {
            Ok(aside) => format!("The old save is kept as {}", aside.display()),
            Err(error) => format!("Nothing is reset, since the save cannot be set aside: {error}"),
        });
        result.is_ok()
    }

    /// Writes the save if it has changed. An error is reported once, and tried again with the next change.
    pub(crate) fn write(&mut self, options: &Options, progress: impl Serialize) {
        let save = Save {
            version: VERSION,
            game: self.game.to_owned(),
            options: options.clone(),
            progress,
        };
        let result = serde_json::to_vec_pretty(&save)
            .map_err(io::Error::from)
            .and_then(|bytes| self.replace(bytes));
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        if let Err(error) = result
            && !was_failing
        {
            self.warnings.push(format!(
                "Progress is not being saved: {} cannot be written: {error}",
                self.path.display()
            ));
        }
    }

    fn replace(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        if self.known.as_ref() == Some(&bytes) {
            return Ok(());
        }
        if storage::read(&self.path)?.is_some_and(|current| Some(&current) != self.known.as_ref()) {
            let aside = self.set_aside("replaced")?;
            self.warnings.push(format!(
                "Another program has changed the save. What it wrote is kept as {}",
                aside.display()
            ));
        }
        storage::write(&self.path, &bytes)?;
        self.known = Some(bytes);
        Ok(())
    }
}
