//! Unsaved work apart from its workspace, so that it can be kept elsewhere and brought back.

use std::io;

use playbench_core::ProjectPath;
use playbench_core::files::File;
use playbench_core::merge::{MergeSide, Versions, merge};
use playbench_core::save::{Write, decode_writes, encode_writes};

use super::{Divergence, Workspace};

/// Each file with unsaved edits, with the version that they started from.
#[derive(Clone, Debug, Default)]
pub struct UnsavedWork(Vec<Write>);

impl UnsavedWork {
    /// Whether no file has edits.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The bytes to keep it as.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        encode_writes(&self.0)
    }

    /// Reads what [`Self::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        decode_writes(bytes).map(Self)
    }
}

impl Workspace {
    /// The edits that are not on disk.
    pub fn unsaved_work(&self) -> UnsavedWork {
        let write = |path: ProjectPath| Write {
            old: self.divergences.get(&path).map_or_else(
                || self.disk.files.contents(&path).cloned(),
                |divergence| divergence.base.clone(),
            ),
            new: self.project.files().contents(&path).cloned(),
            path,
        };
        UnsavedWork(self.unsaved().into_iter().map(write).collect())
    }

    /// The files that [`Self::restore`] would change. There are none if the work was saved after all.
    pub fn would_restore(&self, work: &UnsavedWork) -> Vec<ProjectPath> {
        work.0
            .iter()
            .filter_map(|write| self.restored(write).map(|_| write.path.clone()))
            .collect()
    }

    /// Brings work back as one step of the history. It is merged with what has changed on disk since,
    /// and where the two overlap there is a conflict to resolve.
    pub fn restore(&mut self, work: &UnsavedWork) {
        let before = self.project.clone();
        let mut after = before.files().clone();
        for write in &work.0 {
            if let Some((file, divergence)) = self.restored(write) {
                after.put(&write.path, file);
                self.divergences
                    .extend(divergence.map(|divergence| (write.path.clone(), divergence)));
            }
        }
        self.commit_files("Restore unsaved work".to_owned(), after);
        self.note_merge_errors(&before);
    }

    /// What a file becomes with `write` merged into it, unless it stays as it is.
    fn restored(&self, write: &Write) -> Option<(Option<File>, Option<Divergence>)> {
        let theirs = self.project.files().contents(&write.path);
        // A picture or sound of that name has been saved since, and is not replaced.
        if matches!(
            self.project.files().get(&write.path),
            Some(File::Asset { .. })
        ) {
            return None;
        }
        let (merged, conflicts) = merge(
            &write.path,
            self.project.collection_of(&write.path),
            Versions {
                base: write.old.as_ref(),
                ours: write.new.as_ref(),
                theirs,
            },
            MergeSide::Ours,
        );
        // As with any unsaved edit, a file that was deleted under it keeps it, with no question.
        let is_divergent = !conflicts.is_empty() || theirs.is_none() && write.old.is_some();
        let divergence = Divergence {
            base: write.old.clone(),
            conflicts: if theirs.is_some() {
                conflicts
            } else {
                Vec::new()
            },
        };
        (merged.as_ref() != theirs)
            .then(|| (merged.map(File::Read), is_divergent.then_some(divergence)))
    }
}
