//! A project's assets: which file a string names, and whether that file is valid.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io::{self, BufReader, Cursor};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Folder, Project};
use crate::files::{File, Files, open_file, read_file};
use crate::id;
use crate::media::{self, MediaError};
use crate::path::ProjectPath;
use crate::schema::Role;
use crate::tileset::Region;

/// One version of a file that content may name.
#[derive(Debug)]
pub(super) struct Asset {
    pub(super) path: ProjectPath,
    pub(super) file: File,
    /// Only a file that content names is checked, and only once.
    validity: OnceLock<Result<Option<[u32; 2]>, MediaError>>,
}

impl Asset {
    pub(super) fn new(path: ProjectPath, file: File) -> Self {
        Self {
            path,
            file,
            validity: OnceLock::new(),
        }
    }

    /// What is wrong with the file, in the project at `root`, or else its size if it is a PNG.
    fn checked(&self, root: &Path) -> &Result<Option<[u32; 2]>, MediaError> {
        let check = || match self.file.contents() {
            Some(contents) => media::check(&self.path, Cursor::new(contents.bytes())),
            None => {
                let file = open_file(&self.path.under(root))?;
                media::check(&self.path, BufReader::new(file))
            }
        };
        self.validity.get_or_init(check)
    }

    /// Whether a check of `file` would find the same.
    fn is_current(&self, file: &File) -> bool {
        // A file that could not be read may become readable without a change, so it is tried again.
        if self.file == *file {
            return !matches!(self.validity.get(), Some(Err(MediaError::Unreadable(_))));
        }
        // So an edit of a record does not have every path checked again.
        let is_valid = |file: &File| {
            file.contents()
                .is_some_and(|text| media::check(&self.path, Cursor::new(text.bytes())).is_ok())
        };
        Role::of_asset(&self.path).is_none() && is_valid(&self.file) && is_valid(file)
    }
}

#[derive(Debug, Default)]
pub(super) struct Assets {
    /// Each under its path, and under the composed form of that unless another file has it.
    by_path: HashMap<ProjectPath, Arc<Asset>>,
    count: usize,
}

impl Assets {
    /// The pictures and sounds among `files`, or with `has_any_file` all of them. The result is
    /// `previous` itself if none has changed.
    pub(super) fn of(files: &Files, has_any_file: bool, previous: &Arc<Self>) -> Arc<Self> {
        let mut has_changed = false;
        let mut assets = Vec::new();
        for (path, file) in files.iter() {
            if !has_any_file && Role::of_asset(path).is_none()
                || matches!(file, File::UnreadableFolder(_))
            {
                continue;
            }
            match previous.by_path.get(path) {
                Some(known) if known.path == *path && known.is_current(file) => {
                    assets.push(known.clone());
                }
                _ => {
                    has_changed = true;
                    assets.push(Arc::new(Asset::new(path.clone(), file.clone())));
                }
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
    fn find(&self, path: &ProjectPath) -> Option<&Arc<Asset>> {
        let exact = self.by_path.get(path);
        exact.or_else(|| self.by_path.get(&*id::composed(path.as_str())))
    }
}

impl Project {
    pub(super) fn find_asset(&self, path: &ProjectPath) -> Option<Arc<Asset>> {
        let listed = self.assets.find(path).cloned();
        listed.or_else(|| self.other_files.find(path))
    }

    /// The path and the label of the file that `text` names in `role`. The file need not exist.
    pub fn named_file<'a>(&self, role: &Role, text: &'a str) -> Option<(ProjectPath, &'a str)> {
        role.path_of(text, |whole| self.find_asset(whole).is_some())
            .ok()?
    }

    /// The bytes of any file, by its path from the project's folder in any spelling that content may use.
    pub fn asset(&self, path: &str) -> io::Result<Vec<u8>> {
        let (path, _) = Role::File(ProjectPath::root())
            .path_of(path, |whole| self.file_at(whole).is_some())
            .map_err(io::Error::other)?
            .ok_or(io::ErrorKind::NotFound)?;
        match self.file_at(&path).ok_or(io::ErrorKind::NotFound)? {
            File::Read(contents) => Ok(contents.bytes().to_vec()),
            _ => read_file(&self.stored_path(&path).under(&self.root)),
        }
    }

    /// What is known of the file at `path`, whether it is listed or not.
    pub(super) fn file_at(&self, path: &ProjectPath) -> Option<File> {
        let listed = self.files.get(&self.stored_path(path)).cloned();
        listed.or_else(|| Some(self.other_files.find(path)?.file.clone()))
    }

    /// The path as the file system spells it, which for an asset may be in another Unicode form.
    pub fn stored_path(&self, path: &ProjectPath) -> ProjectPath {
        self.find_asset(path)
            .map_or_else(|| path.clone(), |asset| asset.path.clone())
    }

    pub(super) fn asset_error<'a>(&self, role: &Role, asset: &'a Asset) -> Option<&'a MediaError> {
        let error = self
            .checks_assets
            .then(|| asset.checked(&self.root).as_ref().err())??;
        (!matches!(role, Role::File(_)) || error.is_about_any_file()).then_some(error)
    }

    /// The pixels of the valid PNG file at `path`, across and down.
    pub fn picture_size(&self, path: &str) -> Option<[u32; 2]> {
        let asset = self.find_asset(&ProjectPath::new(path).ok()?)?;
        *asset.checked(&self.root).as_ref().ok()?
    }

    /// Why the part of a picture that `text` names is not there, if it is art that names one.
    pub(super) fn region_error(&self, role: &Role, text: &str) -> Option<String> {
        let (path, region) = Region::in_art(text).filter(|_| *role == Role::Art)?;
        let size @ [width, height] = self.picture_size(path)?;
        (!region.fits(size))
            .then(|| format!("this part lies outside `{path}`, which is {width} × {height} pixels"))
    }

    pub(super) fn has_valid_asset(&self, role: &Role, path: &ProjectPath) -> bool {
        self.find_asset(path)
            .is_some_and(|asset| self.asset_error(role, &asset).is_none())
    }

    /// The files to offer for a string in `role`, in order. For any file, this lists its folder on the disk.
    pub fn files_for(&self, role: &Role) -> BTreeSet<ProjectPath> {
        let listed = self.assets.by_path.values().map(|asset| &asset.path);
        let mut paths: BTreeSet<_> = listed.filter(|path| role.admits(path)).cloned().collect();
        if let Role::File(folder) = role {
            let (on_disk, _) = Folder::unread(&self.root).list(folder);
            let is_other = |path: &ProjectPath| !super::folder::is_listed(path) && path != folder;
            paths.extend(on_disk.into_iter().filter(is_other));
        }
        paths
    }

    /// The same project, having looked again at or under `hints` for the files that it does not
    /// list, such as models. It is the very same version unless one that it names has changed.
    pub fn with_rescanned_assets(&self, hints: &[ProjectPath]) -> Self {
        let mut project = self.clone();
        let changed = HashSet::<_>::from_iter(project.other_files.rescan(hints));
        let is_changed = |role: &Role, text: &str| {
            role.path_of(text, |whole| changed.contains(whole))
                .is_ok_and(|named| named.is_some_and(|(path, _)| changed.contains(&path)))
        };
        let mut uses = self.parsed_files().flat_map(|parsed| parsed.named());
        let mut defaults = self
            .collections()
            .flat_map(|own| &own.schema.default_targets);
        if changed.is_empty()
            || !uses.any(|(role, node)| is_changed(role, &node.key()))
                && !defaults.any(|target| is_changed(&target.role, &target.name))
        {
            return project;
        }
        project.broken_uses = Arc::default();
        Self::build(
            self.root.clone(),
            self.games.clone(),
            self.files.clone(),
            Some(&project),
        )
    }

    /// The files that differ in `other`: listed ones, and those that content has named.
    pub fn changed_files(&self, other: &Self) -> Vec<ProjectPath> {
        let mut changed = self.files.differences(&other.files);
        changed.extend(self.other_files.differences(&other.other_files));
        changed
    }
}
