//! A project's pictures and sounds: which file a path names, and whether that file is valid.

use std::collections::HashMap;
use std::io::{self, BufReader, Cursor};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Project;
use crate::files::{File, Files, open_file, read_file};
use crate::id;
use crate::media::{self, MediaError};
use crate::path::ProjectPath;
use crate::schema::Role;

/// One version of a picture or a sound.
#[derive(Debug)]
pub(super) struct Asset {
    pub(super) path: ProjectPath,
    file: File,
    /// Only a file that content names is checked, and only once.
    validity: OnceLock<Result<(), MediaError>>,
}

impl Asset {
    /// What is wrong with the file, in the project at `root`.
    pub(super) fn error(&self, root: &Path) -> Option<&MediaError> {
        let check = || match self.file.contents() {
            Some(contents) => media::check(&self.path, Cursor::new(contents.bytes())),
            None => {
                let file = open_file(&self.path.under(root))?;
                media::check(&self.path, BufReader::new(file))
            }
        };
        self.validity.get_or_init(check).as_ref().err()
    }

    /// A file that could not be read may become readable without a change, so it is tried again.
    fn is_current(&self, file: &File) -> bool {
        self.file == *file && !matches!(self.validity.get(), Some(Err(MediaError::Unreadable(_))))
    }
}

#[derive(Debug, Default)]
pub(super) struct Assets {
    /// Each under its path, and under the composed form of that unless another file has it.
    by_path: HashMap<ProjectPath, Arc<Asset>>,
    count: usize,
}

impl Assets {
    /// The assets among `files`. The result is `previous` itself if none has changed.
    pub(super) fn of(files: &Files, previous: &Arc<Self>) -> Arc<Self> {
        let mut has_changed = false;
        let mut assets = Vec::new();
        for (path, file) in files.iter() {
            match previous.by_path.get(path) {
                Some(known) if known.path == *path && known.is_current(file) => {
                    assets.push(known.clone());
                }
                _ if Role::of_asset(path).is_some() => {
                    has_changed = true;
                    assets.push(Arc::new(Asset {
                        path: path.clone(),
                        file: file.clone(),
                        validity: OnceLock::new(),
                    }));
                }
                _ => {}
            }
        }
        if !has_changed && assets.len() == previous.count {
            return previous.clone();
        }
        let count = assets.len();
        let mut by_path = HashMap::with_capacity(count);
        for asset in assets {
            by_path
                .entry(asset.path.composed())
                .or_insert_with(|| asset.clone());
            by_path.insert(asset.path.clone(), asset);
        }
        Arc::new(Self { by_path, count })
    }

    /// The asset at `path`, whichever of the two has its accents decomposed.
    pub(super) fn find(&self, path: &ProjectPath) -> Option<&Asset> {
        let exact = self.by_path.get(path);
        exact
            .or_else(|| self.by_path.get(&*id::composed(path.as_str())))
            .map(Arc::as_ref)
    }
}

impl Project {
    /// The bytes of a picture or sound, by its path in any spelling that content may use.
    pub fn asset(&self, path: &str) -> io::Result<Vec<u8>> {
        let path = ProjectPath::new(path).map_err(io::Error::other)?;
        let path = self.stored_path(&path);
        match self.files.get(path).ok_or(io::ErrorKind::NotFound)? {
            File::Read(contents) => Ok(contents.bytes().to_vec()),
            _ => read_file(&path.under(&self.root)),
        }
    }

    /// The path as the file system spells it, which for an asset may be in another Unicode form.
    pub fn stored_path<'a>(&'a self, path: &'a ProjectPath) -> &'a ProjectPath {
        self.assets.find(path).map_or(path, |asset| &asset.path)
    }

    pub(super) fn asset_error(&self, path: &ProjectPath) -> Option<&MediaError> {
        let asset = self.assets.find(path).filter(|_| self.checks_assets)?;
        asset.error(&self.root)
    }
}
