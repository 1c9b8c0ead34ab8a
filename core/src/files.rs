//! The files of a project at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use crate::contents::Contents;
use crate::finding::Code;
use crate::path::ProjectPath;

/// What is known of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum File {
    Read(Contents),
    /// A picture or a sound. It is read only when it is needed.
    Asset {
        bytes: u64,
        modified: Option<SystemTime>,
    },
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
    pub(crate) fn get(&self, path: &ProjectPath) -> Option<&File> {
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
    pub(crate) fn put(&mut self, path: &ProjectPath, file: Option<File>) {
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
