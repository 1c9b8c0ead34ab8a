//! The record of a save of several files, from which it is completed or undone after a crash.

use std::fs;
use std::io;
use std::path::Path;

use super::{SaveError, Write, failed, lock, replace, stored};
use crate::contents::Contents;
use crate::merge::{Side, Versions, merge};
use crate::path::ProjectPath;

pub(super) fn path() -> ProjectPath {
    ProjectPath::root().join(".playbench-journal")
}

/// Whether a save of several files is under way, or was cut off.
pub(crate) fn is_saving(root: &Path) -> bool {
    path().under(root).exists()
}

pub(super) fn begin(root: &Path, writes: &[Write]) -> Result<(), SaveError> {
    let bytes = stored::to_bytes(writes).map_err(failed(&path()))?;
    replace::write(
        root,
        &Write {
            path: path(),
            old: None,
            new: Some(bytes.into()),
        },
    )
}

pub(super) fn end(root: &Path) -> Result<(), SaveError> {
    replace::remove_if_there(&path().under(root)).map_err(failed(&path()))
}

/// Completes or undoes a save that was cut off, if there was one.
pub(crate) fn recover(root: &Path) -> Result<(), SaveError> {
    if !is_saving(root) {
        return Ok(());
    }
    let _lock = lock::acquire(root)?;
    recover_locked(root)
}

/// The save is completed, unless a file that it had not reached was edited since. Then it is undone,
/// and what it meant to write is kept beside each file, as `NAME.unsaved`.
pub(super) fn recover_locked(root: &Path) -> Result<(), SaveError> {
    if !is_saving(root) {
        return Ok(());
    }
    let writes = fs::read(path().under(root))
        .and_then(|bytes| stored::from_bytes(&bytes))
        .map_err(|error| {
            failed(&path())(io::Error::other(format!(
                "it is not a journal that can be read ({error}); delete it to go on"
            )))
        })?;
    let currents = writes
        .iter()
        .map(|write| replace::current(&write.path.under(root)).map_err(failed(&write.path)))
        .collect::<Result<Vec<_>, _>>()?;
    let can_complete = writes
        .iter()
        .zip(&currents)
        .all(|(write, current)| *current == write.old || holds_the_change(write, current.as_ref()));
    for (write, current) in writes.iter().zip(currents) {
        if let Some(new) = write.new.as_ref().filter(|_| !can_complete) {
            let path = write
                .path
                .folder()
                .join(&format!("{}.unsaved", write.path.name()));
            let old = replace::current(&path.under(root)).map_err(failed(&path))?;
            replace::write(
                root,
                &Write {
                    path,
                    old,
                    new: Some(new.clone()),
                },
            )?;
        }
        let step = if can_complete {
            write.clone()
        } else {
            write.reversed()
        };
        if current == step.old {
            replace::write(root, &step)?;
        }
        replace::remove_if_there(&replace::temporary(&write.path.under(root)))
            .map_err(failed(&write.path))?;
    }
    end(root)
}

/// Whether a file has all that `write` changes, whatever else was done to it since.
fn holds_the_change(write: &Write, current: Option<&Contents>) -> bool {
    let (merged, _) = merge(
        &write.path,
        Versions {
            base: write.old.as_ref(),
            ours: write.new.as_ref(),
            theirs: current,
        },
        Side::Ours,
    );
    merged.as_ref() == current
}
