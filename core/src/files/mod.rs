//! The files of a project at one moment.

mod contents;
mod disk;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

pub use contents::Contents;
pub(crate) use disk::open_file;
pub use disk::{
    folder_id, is_document, is_ignored_name, read_file, real_path, require_ordinary_file,
};

use crate::codes::Code;
use crate::path::ProjectPath;

/// What is known of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum File {
    /// A file whose bytes are in memory.
    Read(Contents),
    /// An asset. It is read only when it is needed.
    Asset {
        /// Its size.
        bytes: u64,
        /// When it was last changed.
        modified: Option<SystemTime>,
    },
    /// A file that cannot be read, with the code and the message of its finding.
    Unreadable(Code, String),
    /// A folder that cannot be listed, with the reason.
    UnreadableFolder(String),
}

impl File {
    pub(crate) fn contents(&self) -> Option<&Contents> {
        if let Self::Read(contents) = self {
            Some(contents)
        } else {
            None
        }
    }
}

/// Files by path. Clones share them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(Arc<BTreeMap<ProjectPath, File>>);

impl Files {
    /// What is known of the file at `path`.
    pub fn get(&self, path: &ProjectPath) -> Option<&File> {
        self.0.get(path)
    }

    /// The bytes of a RON, CSV or JSON file.
    pub fn contents(&self, path: &ProjectPath) -> Option<&Contents> {
        self.get(path)?.contents()
    }

    /// Whether there is a file at `path`.
    pub fn contains(&self, path: &ProjectPath) -> bool {
        self.0.contains_key(path)
    }

    /// The paths, in order.
    pub fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.0.keys()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&ProjectPath, &File)> {
        self.0.iter()
    }

    /// Adds or replaces a file, or removes it.
    pub fn put(&mut self, path: &ProjectPath, file: Option<File>) {
        if self.get(path) != file.as_ref() {
            let files = Arc::make_mut(&mut self.0);
            match file {
                Some(file) => files.insert(path.clone(), file),
                None => files.remove(path),
            };
        }
    }

    /// The paths at which `other` differs, in order.
    pub fn differences(&self, other: &Self) -> Vec<ProjectPath> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Vec::new();
        }
        let changed = self
            .0
            .iter()
            .filter(|(path, file)| other.get(path) != Some(file))
            .map(|(path, _)| path);
        let mut paths: Vec<ProjectPath> = changed
            .chain(other.paths().filter(|path| !self.contains(path)))
            .cloned()
            .collect();
        paths.sort();
        paths
    }
}

impl FromIterator<(ProjectPath, Contents)> for Files {
    fn from_iter<I: IntoIterator<Item = (ProjectPath, Contents)>>(files: I) -> Self {
        Self(Arc::new(
            files
                .into_iter()
                .map(|(path, contents)| (path, File::Read(contents)))
                .collect(),
        ))
    }
}
