//! The record of a save of several files, from which it is completed or undone after a crash.

use std::fs;
use std::io;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{SaveError, Write, failed, lock, replace};
use crate::contents::Contents;
use crate::merge::{Side, Versions, merge};
use crate::path::ProjectPath;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Journal {
    version: u32,
    writes: Vec<StoredWrite>,
}

/// A [`Write`], with its bytes in Base64.
#[derive(Serialize, Deserialize)]
struct StoredWrite {
    path: ProjectPath,
    old: Option<String>,
    new: Option<String>,
}

pub(super) fn path() -> ProjectPath {
    ProjectPath::root().join(".playbench-journal")
}

/// Whether a save of several files is under way, or was cut off.
pub(crate) fn is_saving(root: &Path) -> bool {
    path().under(root).exists()
}

pub(super) fn begin(root: &Path, writes: &[Write]) -> Result<(), SaveError> {
    let stored = |contents: &Option<Contents>| {
        contents
            .as_ref()
            .map(|contents| BASE64_STANDARD.encode(contents.bytes()))
    };
    let writes = writes
        .iter()
        .map(|write| StoredWrite {
            path: write.path.clone(),
            old: stored(&write.old),
            new: stored(&write.new),
        })
        .collect();
    let bytes = serde_json::to_vec(&Journal {
        version: VERSION,
        writes,
    })
    .map_err(|error| failed(&path())(error.into()))?;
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

fn read(root: &Path) -> io::Result<Vec<Write>> {
    let journal: Journal = serde_json::from_slice(&fs::read(path().under(root))?)?;
    if journal.version != VERSION {
        return Err(io::Error::other("it was written by a newer Playbench"));
    }
    let contents = |stored: Option<String>| {
        stored
            .map(|text| BASE64_STANDARD.decode(text).map(Contents::from))
            .transpose()
            .map_err(io::Error::other)
    };
    journal
        .writes
        .into_iter()
        .map(|write| {
            Ok(Write {
                path: write.path,
                old: contents(write.old)?,
                new: contents(write.new)?,
            })
        })
        .collect()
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
    let writes = read(root).map_err(|error| {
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
