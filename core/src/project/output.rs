//! Writes files that are not content, such as exports and recordings.

use std::io;
use std::path::{Path, PathBuf};

use super::Project;
use crate::files::real_path;
use crate::path::ProjectPath;
use crate::save::write_atomically;

/// Why [`Project::write_outside_content`] wrote nothing.
#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    /// The file is part of the project's content, or would become so.
    #[error("`{}` is not written: the project keeps its own content there", .0.display())]
    IsContent(PathBuf),
    /// The system refused.
    #[error("`{}` cannot be written: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
}

impl Project {
    /// The path that `file` has in the project, if it lies in the project's folder.
    pub fn path_within(&self, file: &Path) -> Option<ProjectPath> {
        let (place, root) = (real_path(file)?, dunce::canonicalize(self.root()).ok()?);
        ProjectPath::new(place.strip_prefix(root).ok()?.to_str()?).ok()
    }

    /// Whether `file` is part of the project's content, or would become so.
    pub fn keeps_content_at(&self, file: &Path) -> bool {
        let collections = Vec::from_iter(self.collections().map(|own| &*own.name));
        self.path_within(file).is_some_and(|path| {
            self.layout_files().any(|own| *own == path) || self.reads(&collections, &path)
        })
    }

    /// Writes a file, unless it is or would become part of the project's content.
    pub fn write_outside_content(&self, file: &Path, bytes: &[u8]) -> Result<(), OutputError> {
        if self.keeps_content_at(file) {
            return Err(OutputError::IsContent(file.to_owned()));
        }
        write_atomically(file, bytes).map_err(|error| OutputError::Io(file.to_owned(), error))
    }
}
