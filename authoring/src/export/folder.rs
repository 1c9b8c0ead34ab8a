//! Keeps a folder in step with a project's export, and touches nothing else in it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use playbench_core::files::is_document;
use playbench_core::save::write_atomically;
use playbench_core::{Project, ProjectPath};
use serde_json::{Map, Value as Json};

use super::hashes::{self, ExportHashes, hash, hash_of_file};
use super::{Bundle, ExportError};

/// All collections in one file, which is replaced in one step, for readers that need one whole version.
const SNAPSHOT: &str = ".playbench-content.json";

/// A folder to export to, once or again and again.
#[derive(Debug)]
pub struct ExportFolder {
    folder: PathBuf,
    /// Whether files are replaced that no export wrote, or that were changed since.
    force: bool,
    has_drafts: bool,
    /// The assets that need not be read again while neither they nor their copies change.
    copied: HashMap<ProjectPath, Copied>,
}

#[derive(Debug)]
struct Copied {
    stamp: Stamp,
    hash: String,
    content_hash: u128,
}

/// An asset's version, and the size and the time of its copy.
type Stamp = (u64, u64, SystemTime);

/// What an export did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExportSummary {
    /// How many files it consists of.
    pub files: usize,
    /// How many of them were new or had changed.
    pub written: usize,
    /// How many files of an earlier export were deleted.
    pub removed: usize,
    /// A hash of its records and assets.
    pub content_hash: u64,
}

/// One file of an export.
struct Output {
    path: ProjectPath,
    hash: String,
    content_hash: u128,
    /// The hash of the file that is there now.
    old_hash: Option<String>,
    /// What to write, unless the folder has it already.
    bytes: Option<Vec<u8>>,
}

impl ExportFolder {
    /// The folder need not exist, and must not be the project's own. With `force` an export
    /// replaces any file there but those that the project uses.
    pub fn new(folder: &Path, project: &Project, force: bool) -> Result<Self, ExportError> {
        let destination = Self {
            folder: resolved(folder),
            force,
            has_drafts: false,
            copied: HashMap::new(),
        };
        if same_file::is_same_file(&destination.folder, project.root()).unwrap_or(false) {
            return Err(ExportError::OwnFolder(folder.to_owned()));
        }
        if destination.folder.is_file() {
            let error = std::io::Error::other("it is a file, not a folder");
            return Err(ExportError::Unwritable(folder.to_owned(), error));
        }
        Ok(destination)
    }

    /// The same, exporting drafts too.
    #[must_use]
    pub fn with_drafts(self) -> Self {
        Self {
            has_drafts: true,
            ..self
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Moves it, with all that was exported to it.
    pub fn move_to(&mut self, folder: &Path) -> Result<(), ExportError> {
        fs::rename(&self.folder, folder)
            .map_err(|error| ExportError::Unwritable(folder.to_owned(), error))?;
        self.folder = resolved(folder);
        Ok(())
    }

    /// Writes the files that differ, each in one step, and deletes those that are no longer part of
    /// the export. Unless the error is [`ExportError::Unwritable`], nothing was changed.
    pub fn export(&mut self, project: &Project) -> Result<ExportSummary, ExportError> {
        let bundle = Bundle::of(project, self.has_drafts)?;
        let used = used_files(project, &bundle.used_assets);
        // Assets come first, so that a game that follows the JSON finds all that it names.
        let mut outputs = Vec::new();
        for (path, stored) in &bundle.assets {
            outputs.push(self.asset(project, path, stored)?);
        }
        let snapshot = snapshot(bundle.collections, bundle.ids, &outputs);
        for (path, text) in bundle.documents {
            outputs.push(self.output(path, text.into())?);
        }
        let is_asset = |path: &ProjectPath| bundle.assets.contains_key(path);
        let exported = self.replace_all(&outputs, &used, is_asset, Some(snapshot))?;
        self.copied = (outputs.into_iter().zip(bundle.assets.values()))
            .filter_map(
                |(
                    Output {
                        path,
                        hash,
                        content_hash,
                        ..
                    },
                    stored,
                )| {
                    let stamp = self.stamp(project, &path, stored)?;
                    Some((
                        path,
                        Copied {
                            stamp,
                            hash,
                            content_hash,
                        },
                    ))
                },
            )
            .collect();
        Ok(exported)
    }

    /// Like [`Self::export`], for other files that are made from `project`.
    pub fn export_files(
        &self,
        project: &Project,
        files: &BTreeMap<ProjectPath, Vec<u8>>,
    ) -> Result<ExportSummary, ExportError> {
        if self.folder.join(SNAPSHOT).exists() {
            return Err(ExportError::HoldsAllContent(self.folder.clone()));
        }
        let (mut outputs, mut used_assets) = (Vec::new(), BTreeSet::new());
        for (path, bytes) in files {
            let place = self.place(path);
            if project.keeps_content_at(&place) {
                used_assets.extend(project.path_within(&place));
            }
            outputs.push(self.output(path.clone(), bytes.clone())?);
        }
        let used = used_files(project, &used_assets);
        self.replace_all(&outputs, &used, |_| false, None)
    }

    /// Puts `outputs` in the place of the last export, unless one of them would replace a `used` file.
    fn replace_all(
        &self,
        outputs: &[Output],
        used: &HashMap<PathBuf, ProjectPath>,
        is_asset: impl Fn(&ProjectPath) -> bool,
        snapshot: Option<String>,
    ) -> Result<ExportSummary, ExportError> {
        let old = ExportHashes::read(&self.folder);
        let used_file = |path: &ProjectPath| used.get(&self.real_place(path)?);
        let changed = || outputs.iter().filter(|output| output.bytes.is_some());
        if let Some(path) = changed().find_map(|output| used_file(&output.path)) {
            return Err(ExportError::OwnFile(path.clone()));
        }
        self.refuse_overwrite(&old, changed())?;

        let (mut during, mut new) = (old.clone(), ExportHashes::default());
        for output in outputs {
            let Output {
                path,
                hash,
                old_hash,
                bytes,
                ..
            } = output;
            // An asset that happened to be there with the right bytes is still its owner's.
            if bytes.is_none() && is_asset(path) && !old.lists(path) {
                continue;
            }
            new.set(path, &[hash]);
            match old_hash {
                Some(old_hash) if old_hash != hash => during.set(path, &[old_hash, hash]),
                _ => during.set(path, &[hash]),
            }
        }
        self.update(hashes::FILE, during.text())?;
        for output in outputs {
            self.write(output)?;
        }
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for output in outputs {
            hasher.update(output.path.as_str().as_bytes());
            hasher.update(&output.content_hash.to_le_bytes());
        }
        if let Some(snapshot) = snapshot {
            self.update(SNAPSHOT, snapshot)?;
        }
        let stale = old
            .paths()
            .filter(|path| !new.lists(path) && used_file(path).is_none());
        let removed = self.remove(stale, &old, outputs)?;
        self.update(hashes::FILE, new.text())?;

        Ok(ExportSummary {
            files: outputs.len(),
            written: changed().count(),
            removed,
            content_hash: hasher.digest(),
        })
    }

    fn refuse_overwrite<'a>(
        &self,
        recorded: &ExportHashes,
        changed: impl Iterator<Item = &'a Output>,
    ) -> Result<(), ExportError> {
        // Where the file system ignores case, the hash file may have a file under another spelling.
        let listed: HashMap<PathBuf, &ProjectPath> = recorded
            .paths()
            .filter_map(|path| Some((self.real_place(path)?, path)))
            .collect();
        let empty = hash(b"");
        let has_foreign_content = |Output { path, old_hash, .. }: &&Output| {
            let alias = self
                .real_place(path)
                .and_then(|place| listed.get(&place).copied());
            old_hash.as_ref().is_some_and(|old| {
                *old != empty
                    && !alias
                        .into_iter()
                        .chain([path])
                        .any(|path| recorded.wrote(path, old))
            })
        };
        let paths = Vec::from_iter(
            changed
                .filter(has_foreign_content)
                .map(|output| output.path.clone()),
        );
        if paths.is_empty() || self.force {
            Ok(())
        } else {
            Err(ExportError::WouldOverwrite(self.folder.clone(), paths))
        }
    }

    fn place(&self, path: &ProjectPath) -> PathBuf {
        path.under(&self.folder)
    }

    /// Where a file of the folder really is, past any link, if it exists.
    fn real_place(&self, path: &ProjectPath) -> Option<PathBuf> {
        dunce::canonicalize(self.place(path)).ok()
    }

    fn stamp(&self, project: &Project, path: &ProjectPath, stored: &ProjectPath) -> Option<Stamp> {
        let copy = fs::metadata(self.place(path)).ok()?;
        Some((
            project.version_of(stored)?,
            copy.len(),
            copy.modified().ok()?,
        ))
    }

    /// The copy at `path` of the asset that the project has at `stored`.
    fn asset(
        &self,
        project: &Project,
        path: &ProjectPath,
        stored: &ProjectPath,
    ) -> Result<Output, ExportError> {
        match self.copied.get(path) {
            Some(copied) if Some(copied.stamp) == self.stamp(project, path, stored) => Ok(Output {
                path: path.clone(),
                hash: copied.hash.clone(),
                content_hash: copied.content_hash,
                old_hash: Some(copied.hash.clone()),
                bytes: None,
            }),
            _ => match project.asset(stored.as_str()) {
                Ok(bytes) => self.output(path.clone(), bytes),
                Err(error) => Err(ExportError::Unreadable(stored.clone(), error)),
            },
        }
    }

    fn output(&self, path: ProjectPath, bytes: Vec<u8>) -> Result<Output, ExportError> {
        let (place, hash) = (self.place(&path), hash(&bytes));
        let old_hash =
            hash_of_file(&place).map_err(|error| ExportError::Unwritable(place, error))?;
        Ok(Output {
            content_hash: hashes::content_hash(&bytes),
            bytes: (old_hash.as_ref() != Some(&hash)).then_some(bytes),
            path,
            hash,
            old_hash,
        })
    }

    fn write(&self, output: &Output) -> Result<(), ExportError> {
        let Some(bytes) = &output.bytes else {
            return Ok(());
        };
        let place = self.place(&output.path);
        write_atomically(&place, bytes).map_err(|error| ExportError::Unwritable(place, error))
    }

    /// Writes one of the export's hidden files, unless it is up to date.
    fn update(&self, name: &str, text: String) -> Result<(), ExportError> {
        self.write(&self.output(ProjectPath::root().join(name), text.into())?)
    }

    /// Deletes the stale files that nobody has changed since they were written, and counts them.
    fn remove<'a>(
        &self,
        stale: impl Iterator<Item = &'a ProjectPath>,
        recorded: &ExportHashes,
        outputs: &[Output],
    ) -> Result<usize, ExportError> {
        // Where the file system ignores case, an old name and a new one can be the same file.
        let current: HashSet<PathBuf> = outputs
            .iter()
            .filter_map(|output| self.real_place(&output.path))
            .collect();
        let mut removed = 0;
        for path in stale {
            let place = self.place(path);
            if self
                .real_place(path)
                .is_some_and(|real| !current.contains(&real))
                && let Ok(Some(hash)) = hash_of_file(&place)
                && recorded.wrote(path, &hash)
            {
                fs::remove_file(&place).map_err(|error| ExportError::Unwritable(place, error))?;
                removed += 1;
                // Only an empty folder can be removed.
                let mut folder = path.folder();
                while folder != ProjectPath::root() && fs::remove_dir(self.place(&folder)).is_ok() {
                    folder = folder.folder();
                }
            }
        }
        Ok(removed)
    }
}

/// The files that the project uses, by where they really are.
fn used_files(project: &Project, assets: &BTreeSet<ProjectPath>) -> HashMap<PathBuf, ProjectPath> {
    let content = project.files().paths().filter(|path| is_document(path));
    content
        .chain(assets)
        .chain(project.layout_files())
        .filter_map(|path| {
            Some((
                dunce::canonicalize(path.under(project.root())).ok()?,
                path.clone(),
            ))
        })
        .collect()
}

/// The text of [`SNAPSHOT`]. The hashes make it change when only an asset does.
fn snapshot(collections: Map<String, Json>, ids: Map<String, Json>, assets: &[Output]) -> String {
    let hashes = assets
        .iter()
        .map(|asset| (asset.path.as_str(), asset.hash.as_str()));
    let parts = [
        ("collections", Json::from(collections)),
        ("ids", Json::from(ids)),
        ("assets", Json::from_iter(hashes)),
    ];
    format!("{}\n", Json::from_iter(parts))
}

/// Where a folder is, or will be once it is made. `new/..` leads somewhere only after `new` exists,
/// and until then would hide which files are in the way.
fn resolved(folder: &Path) -> PathBuf {
    let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut place, name| {
            if name == std::path::Component::ParentDir {
                place = dunce::canonicalize(&place).unwrap_or(place);
                place.pop();
            } else {
                place.push(name);
            }
            place
        })
}
