//! Keeps a folder in step with a project's export, and touches nothing else in it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Bundle, ExportError};
use crate::folder::{is_document, read_file};
use crate::path::ProjectPath;
use crate::project::Project;
use crate::save::write_atomically;

/// The file that says what earlier exports wrote. Projects and engines pass over a hidden name.
const LEDGER: &str = ".playbench-export.json";

/// The hash of each file that an export wrote.
type Ledger = BTreeMap<ProjectPath, String>;

/// A folder to export to, once or again and again.
#[derive(Debug)]
pub struct Destination {
    folder: PathBuf,
    /// The assets that need not be read again while neither they nor their copies change.
    copied: HashMap<ProjectPath, Copied>,
}

#[derive(Debug)]
struct Copied {
    stamp: Stamp,
    hash: String,
}

/// An asset's version, and the size and the time of its copy.
type Stamp = (u64, u64, SystemTime);

/// What an export did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exported {
    /// How many files it consists of.
    pub files: usize,
    /// How many of them were new or had changed.
    pub written: usize,
    /// How many files of an earlier export were deleted.
    pub removed: usize,
}

/// One file of an export.
struct Output {
    path: ProjectPath,
    hash: String,
    /// What to write, unless the folder has it already.
    bytes: Option<Vec<u8>>,
}

impl Destination {
    /// The folder need not exist, and must not be the project's own.
    pub fn new(folder: &Path, project: &Project) -> Result<Self, ExportError> {
        let destination = Self {
            folder: resolved(folder),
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

    /// Writes the files that differ, each in one step, and deletes those that are no longer part of
    /// the export. Unless the error is [`ExportError::Unwritable`], nothing was changed.
    pub fn export(&mut self, project: &Project) -> Result<Exported, ExportError> {
        let bundle = Bundle::of(project)?;
        let old = self.ledger();
        let own = self.own_files(project, &bundle, &old);
        let own_file = |path: &ProjectPath| own.get(&dunce::canonicalize(self.place(path)).ok()?);
        // Assets come first, so that a game that follows the JSON finds all that it names.
        let mut outputs = (bundle.assets.iter())
            .map(|path| self.asset(project, path))
            .collect::<Result<Vec<_>, _>>()?;
        outputs.extend(
            (bundle.documents.into_iter()).map(|(path, text)| self.output(path, text.into())),
        );
        let changed = || outputs.iter().filter(|output| output.bytes.is_some());
        if let Some(&path) = changed().find_map(|output| own_file(&output.path)) {
            return Err(ExportError::OwnFile(path.clone()));
        }

        // An asset that happened to be there with the right bytes is still its owner's.
        let was_there = |output: &Output| {
            output.bytes.is_none()
                && bundle.assets.contains(&output.path)
                && !old.contains_key(&output.path)
        };
        let new: Ledger = outputs
            .iter()
            .filter(|output| !was_there(output))
            .map(|output| (output.path.clone(), output.hash.clone()))
            .collect();
        // Listed before they are written, files are known as the export's even if it is cut off.
        self.keep_ledger(&old.clone().into_iter().chain(new.clone()).collect())?;
        for output in &outputs {
            if let Some(bytes) = &output.bytes {
                self.write(&output.path, bytes)?;
            }
        }
        let stale = old
            .iter()
            .filter(|(path, _)| !new.contains_key(*path) && own_file(path).is_none());
        let removed = self.remove(stale.collect(), &outputs)?;
        self.keep_ledger(&new)?;

        let exported = Exported {
            files: outputs.len(),
            written: changed().count(),
            removed,
        };
        self.copied = (outputs.into_iter().take(bundle.assets.len()))
            .filter_map(|Output { path, hash, .. }| {
                let stamp = self.stamp(project, &path)?;
                Some((path, Copied { stamp, hash }))
            })
            .collect();
        Ok(exported)
    }

    fn place(&self, path: &ProjectPath) -> PathBuf {
        path.under(&self.folder)
    }

    /// The project's files by where they really are, past any link. An earlier export into the
    /// project is not among them, but for what the project has come to use.
    fn own_files<'a>(
        &self,
        project: &'a Project,
        bundle: &Bundle,
        ledger: &Ledger,
    ) -> HashMap<PathBuf, &'a ProjectPath> {
        let exported = self.real_places(ledger.keys());
        let is_used = |path: &ProjectPath| {
            is_document(path)
                || bundle.assets.contains(path)
                || bundle.unexported_assets.contains(path)
                || project.layout_files().any(|file| file == path)
        };
        (project.files().paths())
            .filter_map(|path| Some((dunce::canonicalize(path.under(project.root())).ok()?, path)))
            .filter(|(place, path)| !exported.contains(place) || is_used(path))
            .collect()
    }

    fn real_places<'a>(&self, paths: impl Iterator<Item = &'a ProjectPath>) -> HashSet<PathBuf> {
        paths
            .filter_map(|path| dunce::canonicalize(self.place(path)).ok())
            .collect()
    }

    fn stamp(&self, project: &Project, asset: &ProjectPath) -> Option<Stamp> {
        let copy = fs::metadata(self.place(asset)).ok()?;
        Some((
            project.version_of(asset)?,
            copy.len(),
            copy.modified().ok()?,
        ))
    }

    fn asset(&self, project: &Project, path: &ProjectPath) -> Result<Output, ExportError> {
        match self.copied.get(path) {
            Some(copied) if Some(copied.stamp) == self.stamp(project, path) => Ok(Output {
                path: path.clone(),
                hash: copied.hash.clone(),
                bytes: None,
            }),
            _ => project
                .asset(path.as_str())
                .map(|bytes| self.output(path.clone(), bytes))
                .map_err(|error| ExportError::Unreadable(path.clone(), error)),
        }
    }

    fn output(&self, path: ProjectPath, bytes: Vec<u8>) -> Output {
        Output {
            hash: hash(&bytes),
            bytes: Some(bytes).filter(|bytes| !self.holds(&path, bytes)),
            path,
        }
    }

    fn holds(&self, path: &ProjectPath, bytes: &[u8]) -> bool {
        read_file(&self.place(path)).is_ok_and(|old| old == bytes)
    }

    fn write(&self, path: &ProjectPath, bytes: &[u8]) -> Result<(), ExportError> {
        let place = self.place(path);
        write_atomically(&place, bytes).map_err(|error| ExportError::Unwritable(place, error))
    }

    /// Deletes the stale files that nobody has changed since they were written, and counts them.
    fn remove(
        &self,
        stale: Vec<(&ProjectPath, &String)>,
        outputs: &[Output],
    ) -> Result<usize, ExportError> {
        // Where the file system ignores case, an old name and a new one can be the same file.
        let current = self.real_places(outputs.iter().map(|output| &output.path));
        let mut removed = 0;
        for (path, written) in stale {
            let place = self.place(path);
            if dunce::canonicalize(&place).is_ok_and(|real| !current.contains(&real))
                && read_file(&place).is_ok_and(|bytes| hash(&bytes) == *written)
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

    /// A ledger that is missing or spoilt lists nothing, and so nothing is deleted.
    fn ledger(&self) -> Ledger {
        let bytes = read_file(&self.folder.join(LEDGER)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn keep_ledger(&self, ledger: &Ledger) -> Result<(), ExportError> {
        let path = ProjectPath::root().join(LEDGER);
        let text = format!("{:#}\n", serde_json::json!(ledger));
        if self.holds(&path, text.as_bytes()) {
            Ok(())
        } else {
            self.write(&path, text.as_bytes())
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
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
