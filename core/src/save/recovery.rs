//! Completes or undoes a save that was cut off, without overriding what was changed since.
//!
//! Bytes cannot tell a file that the save had not reached from one that was put back afterwards, as
//! by `git reset --hard`. Its temporary file can: all are written before the journal, and each is used
//! up by the rename that makes its write.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write as _};
use std::path::Path;
use std::time::SystemTime;

use super::replace::{self, Staged};
use super::stored::StoredWrites;
use super::{Lock, SaveError, Write, failed, is_saving, journal};
use crate::files::{Contents, folder_id};
use crate::finding::Finding;
use crate::id;
use crate::merge::{MergeSide, Versions, merge};
use crate::path::ProjectPath;
use crate::wording::listed;

/// What has become of one write.
#[derive(Clone, Copy, PartialEq, Eq)]
enum WriteState {
    /// The save had not reached the file, which is as it was.
    Pending,
    /// The file is as the save left it.
    Made,
    /// The file was changed later, and has all that the write changes.
    Included,
    /// The file was put back as it was before the save.
    Reverted,
    /// The file was changed later in some other way.
    Edited,
}

/// Recovers from a save that was cut off, if there was one. Returns what it did, in words.
pub fn recover(root: &Path) -> Result<Option<String>, SaveError> {
    if !is_saving(root) {
        return Ok(None);
    }
    match Lock::acquire_while(root, || is_saving(root)) {
        Ok(lock) => recover_locked(root, &lock),
        // The save was under way, and has ended.
        Err(SaveError::Locked) if !is_saving(root) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Like [`recover`]. It also prints the words to standard error, since any program that reads a
/// project may be the one that changes its files here.
pub fn recover_locked(root: &Path, _: &Lock) -> Result<Option<String>, SaveError> {
    if !is_saving(root) {
        return Ok(None);
    }
    let StoredWrites { writes, folder } = journal::read(root)?;
    let states = states(root, &writes, folder.as_deref())?;
    let all = || writes.iter().zip(states.iter().copied());
    let names = |is_wanted: &dyn Fn(WriteState) -> bool| {
        let wanted = all().filter(|&(_, state)| is_wanted(state));
        Vec::from_iter(wanted.map(|(write, _)| write.path.as_str()))
    };
    let changed = names(&|state| matches!(state, WriteState::Reverted | WriteState::Edited));
    // Until a file that was there has changed, a later reset leaves no trace, so the save is not resumed.
    let has_begun = !states.contains(&WriteState::Pending)
        || all().any(|(write, state)| write.old.is_some() && state != WriteState::Pending)
        || (folder.is_none() && !writes.iter().any(|write| Staged::is_left(root, write)));

    let mut report = format!("a save of {} was cut off", listed(names(&|_| true)));
    if changed.is_empty() && has_begun {
        for (write, _) in all().filter(|&(_, state)| state == WriteState::Pending) {
            Staged::resume(root, write)?.commit()?;
        }
        replace::sync_folders(root, &writes);
        report += ", and is now completed";
    } else {
        report += ", and is now undone";
        if !changed.is_empty() {
            report += &format!(". Later changes to {} are kept", listed(changed));
        }
        if states.contains(&WriteState::Edited) {
            for write in &writes {
                write_unsaved_copy(root, write)?;
            }
            report += ". What it meant to write is beside each file, as NAME.unsaved";
        }
        for (write, _) in all().rev().filter(|&(_, state)| state == WriteState::Made) {
            match replace::write(root, &write.reversed()) {
                // On a disk that ignores case, the name may be that of a file that is kept.
                Ok(()) | Err(SaveError::ChangedOnDisk(_)) => {}
                Err(error) => return Err(error),
            }
        }
    }
    for write in &writes {
        Staged::discard(root, write);
    }
    journal::end(root)?;
    let _ = writeln!(io::stderr(), "note: {}", Finding::escape(&report));
    Ok(Some(report))
}

/// `folder` is the journal's. One that has none is from version 0.1, and is judged by the files' times alone.
fn states(
    root: &Path,
    writes: &[Write],
    folder: Option<&str>,
) -> Result<Vec<WriteState>, SaveError> {
    let modified = |path: &ProjectPath| -> Option<SystemTime> {
        fs::metadata(path.under(root)).ok()?.modified().ok()
    };
    let began = modified(&journal::path());
    // In a copy of the project, the times may be those of the copying.
    let has_own_times = folder == Some(&folder_id(root).unwrap_or_default());
    let mut spellings = HashMap::<_, usize>::new();
    for write in writes {
        let folded = id::folded(write.path.as_str());
        *spellings.entry(folded).or_default() += 1;
    }
    let state = |write: &Write| {
        let differs_only_in_case = spellings[&id::folded(write.path.as_str())] > 1;
        let current = if differs_only_in_case && !is_listed(root, &write.path) {
            None
        } else {
            replace::current(&write.path.under(root)).map_err(failed(&write.path))?
        };
        let is_newer = current.is_some() && modified(&write.path) > began;
        let is_staged = Staged::is_left(root, write);
        Ok(if current == write.old {
            if is_staged || (folder.is_none() && !is_newer) {
                WriteState::Pending
            } else {
                WriteState::Reverted
            }
        } else if current == write.new && !is_staged && !(has_own_times && is_newer) {
            WriteState::Made
        } else if includes_write(write, current.as_ref()) {
            WriteState::Included
        } else {
            WriteState::Edited
        })
    };
    writes.iter().map(state).collect()
}

/// Whether a file has exactly this name. Where the disk ignores case, only its folder's listing tells.
fn is_listed(root: &Path, path: &ProjectPath) -> bool {
    let entries = fs::read_dir(path.folder().under(root));
    entries.is_ok_and(|entries| {
        entries
            .flatten()
            .any(|entry| entry.file_name() == path.name())
    })
}

/// Whether a file has all that `write` changes, whatever else was done to it since.
fn includes_write(write: &Write, current: Option<&Contents>) -> bool {
    let (merged, _) = merge(
        &write.path,
        None,
        Versions {
            base: write.old.as_ref(),
            ours: write.new.as_ref(),
            theirs: current,
        },
        MergeSide::Ours,
    );
    merged.as_ref() == current
}

/// Keeps what `write` meant to write as `NAME.unsaved`.
fn write_unsaved_copy(root: &Path, write: &Write) -> Result<(), SaveError> {
    if write.new.is_none() {
        return Ok(());
    }
    let name = format!("{}.unsaved", write.path.name());
    let path = write.path.folder().join(&name);
    let old = replace::current(&path.under(root)).map_err(failed(&path))?;
    let new = write.new.clone();
    replace::write(root, &Write { path, old, new })
}
