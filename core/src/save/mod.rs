//! Writes files so that a failure or a crash at any moment loses nothing.

mod journal;
mod lock;
mod recovery;
mod replace;
mod stored;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(feature = "watch")]
pub(crate) use journal::JOURNAL;
pub(crate) use journal::is_saving;
pub use lock::Lock;
pub use recovery::{recover, recover_locked};
use replace::Staged;
pub(crate) use replace::is_temporary;
pub use replace::write_atomically;

use crate::files::Contents;
use crate::path::ProjectPath;

/// Why files were not saved. They are then all as they were.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// Another program changed the file after it was read.
    #[error("`{0}` was changed by another program, and is not overwritten")]
    ChangedOnDisk(ProjectPath),
    /// An unsaved edit and a change on disk conflict, and neither has been chosen.
    #[error("`{0}` was changed on disk where it has unsaved edits: choose which to keep")]
    Conflict(ProjectPath),
    /// The edits and a change on disk are each valid, and together they are not.
    #[error(
        "merged with what is on disk now, these edits make an error: {0}\nMend it, or save again to save it as it is"
    )]
    InvalidMerge(String),
    /// The file is marked read-only, as version control does until it is checked out.
    #[error("`{0}` is read-only: check it out or make it writable, then save again")]
    ReadOnly(ProjectPath),
    /// Another writer holds the project's lock.
    #[error("another program is saving this project, and has not finished")]
    Locked,
    /// The project was made by a newer program.
    #[error("{0}")]
    NewerFormat(String),
    /// The system refused.
    #[error("`{path}` cannot be written: {source}")]
    Io {
        /// The file.
        path: ProjectPath,
        /// What the system said.
        source: io::Error,
    },
}

fn failed(path: &ProjectPath) -> impl Fn(io::Error) -> SaveError {
    move |source| SaveError::Io {
        path: path.clone(),
        source,
    }
}

/// A file as it was read, and as it is to be. It may be absent in either.
#[derive(Clone, Debug)]
pub struct Write {
    /// The file.
    pub path: ProjectPath,
    /// What it held when it was read.
    pub old: Option<Contents>,
    /// What it is to hold.
    pub new: Option<Contents>,
}

impl Write {
    fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }
}

/// The moments of a save at which a test can make it fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SaveStep {
    Stage(usize),
    Journal,
    Commit(usize),
    Finish,
}

/// Makes all of `writes`, or none. A save that was cut off must have been recovered under this lock.
pub fn save(root: &Path, _: &Lock, writes: Vec<Write>) -> Result<(), SaveError> {
    save_in_steps(root, writes, &mut |_| Ok(()))
}

/// Removes what a save left that was cut off before it changed anything. While another is under way, or
/// has yet to be recovered, it may be that one's.
pub(crate) fn sweep(root: &Path, temporaries: &[PathBuf]) {
    if !temporaries.is_empty()
        && let Ok(_lock) = Lock::acquire_while(root, || false)
        && !is_saving(root)
    {
        for file in temporaries {
            // On a disk that cannot be written they stay, hidden and harmless.
            let _ = std::fs::remove_file(file);
        }
    }
}

fn save_in_steps(
    root: &Path,
    mut writes: Vec<Write>,
    before: &mut dyn FnMut(SaveStep) -> io::Result<()>,
) -> Result<(), SaveError> {
    // Changes, deletions, then new files: on a disk that ignores case, a deletion may free a new file's name.
    writes.sort_by_key(|write| (write.old.is_none(), write.new.is_none()));
    let writes = &writes[..];
    let mut staged = Vec::new();
    for (index, write) in writes.iter().enumerate() {
        before(SaveStep::Stage(index)).map_err(failed(&write.path))?;
        staged.push(Staged::new(root, write)?);
    }
    // One rename needs no journal: it happens or it does not.
    let needs_journal = writes.len() > 1;
    if needs_journal {
        before(SaveStep::Journal).map_err(failed(&journal::path()))?;
        journal::begin(root, writes)?;
    }
    for (index, (write, staged)) in writes.iter().zip(staged).enumerate() {
        if let Err(error) = before(SaveStep::Commit(index))
            .map_err(failed(&write.path))
            .and_then(|()| staged.commit())
        {
            // If undoing fails as well, the journal stays, and the next command recovers.
            if needs_journal
                && writes[..index]
                    .iter()
                    .rev()
                    .all(|done| replace::write(root, &done.reversed()).is_ok())
            {
                journal::end(root)?;
            }
            return Err(error);
        }
    }
    replace::sync_folders(root, writes);
    if needs_journal {
        before(SaveStep::Finish).map_err(failed(&journal::path()))?;
        journal::end(root)?;
    }
    Ok(())
}

/// Encodes writes that have not been made yet, to keep them in a file.
pub fn encode_writes(writes: &[Write]) -> io::Result<Vec<u8>> {
    stored::to_bytes(writes, None)
}

/// Reads what [`encode_writes`] gave.
pub fn decode_writes(bytes: &[u8]) -> io::Result<Vec<Write>> {
    Ok(stored::from_bytes(bytes)?.writes)
}
