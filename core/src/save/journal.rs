//! The record of a save of several files, from which it is completed or undone after a crash.

use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::stored::{self, Stored};
use super::{SaveError, Write, failed, replace};
use crate::path::ProjectPath;
use crate::project::Project;

pub(super) fn path() -> ProjectPath {
    ProjectPath::root().join(".playbench-journal")
}

/// Whether a save of several files is under way, or was cut off.
pub(crate) fn is_saving(root: &Path) -> bool {
    path().under(root).exists()
}

pub(super) fn begin(root: &Path, writes: &[Write]) -> Result<(), SaveError> {
    let folder = Some(Project::folder_id(root).unwrap_or_default());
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

pub(super) fn read(root: &Path) -> Result<Stored, SaveError> {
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

impl Project {
    /// A value that a folder keeps when it is renamed or moved on its disk, and that no copy has.
    /// Some file systems have none.
    #[doc(hidden)]
    pub fn folder_id(root: &Path) -> Option<String> {
        let metadata = fs::metadata(root).ok()?;
        // An inode alone could be that of a folder that was deleted.
        let created = metadata.created().ok()?;
        let created = created.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0;
        Some(format!("{}-{inode}", created.as_nanos()))
    }
}
