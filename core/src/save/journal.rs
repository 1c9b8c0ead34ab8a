//! The record of a save of several files, from which it is completed or undone after a crash.

use std::path::Path;
use std::{fs, io};

use super::stored::{self, StoredWrites};
use super::{SaveError, Write, failed, replace};
use crate::files::folder_id;
use crate::path::ProjectPath;

pub(crate) const JOURNAL: &str = ".playbench-journal";

pub(super) fn path() -> ProjectPath {
    ProjectPath::root().join(JOURNAL)
}

/// Whether a save of several files is under way, or was cut off.
pub(crate) fn is_saving(root: &Path) -> bool {
    path().under(root).exists()
}

pub(super) fn begin(root: &Path, writes: &[Write]) -> Result<(), SaveError> {
    let folder = Some(folder_id(root).unwrap_or_default());
    let bytes = stored::to_bytes(writes, folder).map_err(failed(&path()))?;
    replace::write(
        root,
        &Write {
            path: path(),
            old: None,
            new: Some(bytes.into()),
        },
    )
}

pub(super) fn read(root: &Path) -> Result<StoredWrites, SaveError> {
    fs::read(path().under(root))
        .and_then(|bytes| stored::from_bytes(&bytes))
        .map_err(|error| {
            failed(&path())(io::Error::other(format!(
                "it is not a journal that can be read ({error}); delete it to go on"
            )))
        })
}

pub(super) fn end(root: &Path) -> Result<(), SaveError> {
    replace::remove_if_there(&path().under(root)).map_err(failed(&path()))
}
