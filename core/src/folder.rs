//! Reads a project's folder from the disk.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::files::{File, Files};
use crate::path::ProjectPath;
use crate::schema::Role;
use crate::{codes, limits, save};

/// With more hints than this, reading everything is about as quick.
const MANY_HINTS: usize = 64;

/// A project's folder as it was last read.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub(crate) root: PathBuf,
    pub(crate) files: Files,
    /// Where each symbolic link in the project leads.
    pub(crate) links: BTreeMap<ProjectPath, PathBuf>,
}

impl Folder {
    pub(crate) fn read(root: &Path) -> Self {
        let mut folder = Self {
            root: root.to_owned(),
            files: Files::default(),
            links: BTreeMap::new(),
        };
        folder.rescan(&[ProjectPath::root()]);
        folder
    }

    /// Reads again the files and folders in `hints`, and returns the paths that have changed.
    pub(crate) fn rescan(&mut self, hints: &[ProjectPath]) -> Vec<ProjectPath> {
        let before = self.files.clone();
        let everything = [ProjectPath::root()];
        for hint in if hints.len() > MANY_HINTS {
            &everything
        } else {
            hints
        } {
            self.links.retain(|path, _| !path.is_within(hint));
            let (listed, unreadable_folders) = self.list(hint);
            let mut found: BTreeMap<_, _> = listed
                .into_par_iter()
                .filter_map(|path| {
                    Some((
                        read(&self.root, &path, before.contents(&path).is_some())?,
                        path,
                    ))
                })
                .map(|(file, path)| (path, file))
                .collect();
            found.extend(unreadable_folders);
            for gone in before
                .paths()
                .filter(|path| path.is_within(hint) && !found.contains_key(*path))
            {
                self.files.put(gone, None);
            }
            for (path, file) in found {
                self.files.put(&path, Some(file));
            }
        }
        before.differences(&self.files)
    }

    /// The files at or under `start` that may be content, and the folders that cannot be listed.
    fn list(&mut self, start: &ProjectPath) -> (Vec<ProjectPath>, Vec<(ProjectPath, File)>) {
        if !self.is_reachable(start) {
            return Default::default();
        }
        let top = start.under(&self.root);
        let mut temporaries = Vec::new();
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            temporaries.extend(save::is_temporary(&name).then(|| entry.path().to_owned()));
            entry.depth() == 0
                || !(is_litter(&name) || entry.file_type().is_dir() && is_foreign(entry.path()))
        };
        let (mut listed, mut unreadable_folders) = (Vec::new(), Vec::new());
        for entry in WalkDir::new(&top)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_wanted)
        {
            // A link that leads nowhere is an error here. Reading it says so, if it matters.
            let (place, is_link, is_folder) = match &entry {
                Ok(entry) => (
                    entry.path(),
                    entry.path_is_symlink(),
                    entry.file_type().is_dir(),
                ),
                Err(error) => match error.path() {
                    Some(place) if error.loop_ancestor().is_none() => {
                        (place, place.is_symlink(), false)
                    }
                    _ => continue,
                },
            };
            let names = place.strip_prefix(&top).unwrap_or(Path::new("")).iter();
            let path = names.fold(start.clone(), |path, name| {
                path.join(&name.to_string_lossy())
            });
            if is_link && path != ProjectPath::root() && !is_litter(path.name()) {
                self.links
                    .extend(link_target(place).map(|target| (path.clone(), target)));
            }
            if is_folder || is_litter(path.name()) {
                continue;
            }
            // Of a link that leads nowhere, only the name says whether it stood for a folder.
            match entry.as_ref().err().and_then(walkdir::Error::io_error) {
                Some(error) if place.is_dir() || is_link && !path.name().contains('.') => {
                    let message = format!("this folder cannot be read: {error}");
                    unreadable_folders.push((path, File::UnreadableFolder(message)));
                }
                _ => listed.push(path),
            }
        }
        save::sweep(&self.root, &temporaries);
        (listed, unreadable_folders)
    }

    /// Whether a walk from the root would come to `path`, under exactly that name.
    fn is_reachable(&self, path: &ProjectPath) -> bool {
        let mut place = self.root.clone();
        for name in path.as_str().split('/').filter(|name| !name.is_empty()) {
            // Where the file system ignores case, only the listing knows the true name.
            let is_listed = || {
                fs::read_dir(&place).is_ok_and(|entries| {
                    entries
                        .flatten()
                        .any(|entry| entry.file_name().to_string_lossy() == name)
                })
            };
            if is_litter(name) || !is_listed() {
                return false;
            }
            place.push(name);
            if is_foreign(&place) {
                return false;
            }
        }
        true
    }
}

/// Whether a name is hidden, or is one that editors and spreadsheets leave beside a file.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.starts_with("~$") || name.ends_with('~')
}

/// Whether a folder is another project, or a cache such as Cargo's `target`.
fn is_foreign(folder: &Path) -> bool {
    ProjectPath::manifest().under(folder).exists()
        || folder.join("CACHEDIR.TAG").exists()
        || folder.ends_with("node_modules")
}

/// Where a link leads, also when nothing is there at the moment.
fn link_target(link: &Path) -> Option<PathBuf> {
    dunce::canonicalize(link).ok().or_else(|| {
        let target = link.parent()?.join(fs::read_link(link).ok()?);
        Some(
            dunce::canonicalize(target.parent()?)
                .ok()?
                .join(target.file_name()?),
        )
    })
}

pub(crate) fn is_document(path: &ProjectPath) -> bool {
    path.has_extension("ron") || path.has_extension("csv")
}

/// A picture or sound is read only if it `was_read`, as one is that the editor added: undo needs its bytes.
fn read(root: &Path, path: &ProjectPath, was_read: bool) -> Option<File> {
    let place = path.under(root);
    if Role::of_asset(path).is_some() && !was_read {
        let metadata = fs::metadata(place).ok().filter(fs::Metadata::is_file)?;
        return Some(File::Asset {
            bytes: metadata.len(),
            modified: metadata.modified().ok(),
        });
    }
    if !was_read && !is_document(path) && !path.has_extension("json") {
        return None;
    }
    match read_file(&place) {
        Ok(bytes) => Some(File::Read(bytes.into())),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            Some(File::Unreadable(codes::TOO_LARGE, error.to_string()))
        }
        Err(_) if path.as_str().contains(char::REPLACEMENT_CHARACTER) => Some(File::Unreadable(
            codes::UNREADABLE_FILE,
            "the name of this file is not UTF-8".to_owned(),
        )),
        Err(error) if error.kind() == io::ErrorKind::NotFound && !place.is_symlink() => None,
        Err(error) => Some(File::Unreadable(
            codes::UNREADABLE_FILE,
            format!("this file cannot be read: {error}"),
        )),
    }
}

pub(crate) fn require_ordinary_file(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err(io::Error::other("it is a folder"))
    } else {
        Err(io::Error::other("it is not an ordinary file"))
    }
}

fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!(
            "the file is larger than {} MB, which is the limit",
            limits::FILE_BYTES >> 20
        ),
    )
}

/// Opens a file, unless it is past the limit or is one, such as a pipe, that may never end.
pub(crate) fn open_file(place: &Path) -> io::Result<fs::File> {
    let metadata = fs::metadata(place)?;
    require_ordinary_file(&metadata)?;
    if metadata.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    fs::File::open(place)
}

/// Reads a whole file, unless it is past the limit or may never end.
pub fn read_file(place: &Path) -> io::Result<Vec<u8>> {
    let file = open_file(place)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limits::FILE_BYTES) as usize);
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Where a file is or will be, past any links. Its folder must exist.
pub fn real_path(file: &Path) -> Option<PathBuf> {
    dunce::canonicalize(file).ok().or_else(|| {
        let folder = dunce::canonicalize(std::path::absolute(file).ok()?.parent()?).ok()?;
        Some(folder.join(file.file_name()?))
    })
}
