//! Reads a project's folder from the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::Project;
use super::other_files::OtherFiles;
use crate::codes;
use crate::definition::GameDefinition;
use crate::files::{File, Files, is_document, is_ignored_name, read_file};
use crate::path::ProjectPath;
use crate::save::{self, SaveError};
use crate::schema::Role;

/// With more hints than this, reading everything is about as quick.
const MANY_HINTS: usize = 64;

/// A project's folder as it was last read.
#[derive(Clone, Debug)]
pub struct Folder {
    /// Its absolute path.
    pub root: PathBuf,
    /// Its files.
    pub files: Files,
    /// Where each symbolic link in the project leads.
    pub(crate) links: BTreeMap<ProjectPath, PathBuf>,
    /// The unlisted files whose changes are reported too.
    other_files: OtherFiles,
}

impl Folder {
    /// The folder of `project` as far as it knows it. The first reading finds its links.
    #[cfg(feature = "watch")]
    pub(crate) fn of(project: &Project) -> Self {
        Self {
            files: project.files.clone(),
            other_files: project.other_files.clone(),
            ..Self::unread(&project.root)
        }
    }

    /// Whether there is a file at `path`, which is listed or has been named.
    #[cfg(feature = "watch")]
    pub(crate) fn has_file(&self, path: &ProjectPath) -> bool {
        self.files.contains(path) || self.other_files.find(path).is_some()
    }

    pub(super) fn unread(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            files: Files::default(),
            links: BTreeMap::new(),
            other_files: OtherFiles::default(),
        }
    }

    /// Reads the folder at the absolute path `root`, which need not be a project yet.
    pub fn read(root: &Path) -> Self {
        let mut folder = Self::unread(root);
        folder.rescan(&[ProjectPath::root()]);
        folder
    }

    /// The files and folders that are symbolic links.
    pub fn links(&self) -> impl Iterator<Item = &ProjectPath> {
        self.links.keys()
    }

    /// Reads again the files and folders in `hints`, and returns the paths that have changed.
    pub fn rescan(&mut self, hints: &[ProjectPath]) -> Vec<ProjectPath> {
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
        let mut changed = before.differences(&self.files);
        changed.extend(self.other_files.rescan(hints));
        changed
    }

    /// The files at or under `start` that may be content, and the folders that cannot be listed.
    pub(super) fn list(
        &mut self,
        start: &ProjectPath,
    ) -> (Vec<ProjectPath>, Vec<(ProjectPath, File)>) {
        if !self.is_reachable(start) {
            return Default::default();
        }
        let top = start.under(&self.root);
        let mut temporaries = Vec::new();
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            if save::is_temporary(&name) {
                temporaries.push(entry.path().to_owned());
            }
            entry.depth() == 0
                || !(is_ignored_name(&name)
                    || entry.file_type().is_dir() && is_foreign(entry.path()))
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
            if is_link && path != ProjectPath::root() && !is_ignored_name(path.name()) {
                self.links
                    .extend(link_target(place).map(|target| (path.clone(), target)));
            }
            if is_folder || is_ignored_name(path.name()) {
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
            let has_name = || {
                fs::read_dir(&place).is_ok_and(|entries| {
                    entries
                        .flatten()
                        .any(|entry| entry.file_name().to_string_lossy() == name)
                })
            };
            if is_ignored_name(name) || !has_name() {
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

/// Whether a folder is another project, or a cache such as Cargo's `target`.
pub(super) fn is_foreign(folder: &Path) -> bool {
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

/// Whether a project lists the file though nothing names it: RON, CSV, JSON, a picture or a sound.
pub(super) fn is_listed(path: &ProjectPath) -> bool {
    is_document(path) || path.has_extension("json") || Role::of_asset(path).is_some()
}

/// What is known of an ordinary file without reading it.
pub(super) fn unread_file(place: &Path) -> Option<File> {
    let metadata = fs::metadata(place).ok().filter(fs::Metadata::is_file)?;
    Some(File::Asset {
        bytes: metadata.len(),
        modified: metadata.modified().ok(),
    })
}

/// A picture or sound is read only if it `was_read`, as one is that the editor added: undo needs its bytes.
fn read(root: &Path, path: &ProjectPath, was_read: bool) -> Option<File> {
    if !was_read && !is_listed(path) {
        return None;
    }
    let place = path.under(root);
    if Role::of_asset(path).is_some() && !was_read {
        return unread_file(&place);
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

/// Why a folder cannot be opened. What is wrong inside a project is a [`Finding`](crate::Finding) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The folder has no `playbench.ron`.
    #[error("there is no project in `{}`: it has no playbench.ron", .0.display())]
    NoProject(PathBuf),
    /// A save was cut off, and what it left cannot be put in order.
    #[error("an earlier save was cut off, and cannot be completed: {0}")]
    Interrupted(#[from] SaveError),
}

/// The folder of the nearest project that holds the file at the absolute path `file`, and its path in that. It need not exist.
pub fn place_in_project(file: &Path) -> Option<(PathBuf, ProjectPath)> {
    let root = file
        .ancestors()
        .skip(1)
        .find(|folder| ProjectPath::manifest().under(folder).is_file())?;
    let names = Vec::from_iter(
        file.strip_prefix(root)
            .ok()?
            .iter()
            .map(|name| name.to_string_lossy()),
    );
    Some((root.to_owned(), ProjectPath::new(&names.join("/")).ok()?))
}

/// Reads the project at `root`, having first completed any save that was cut off.
pub fn read_folder(root: &Path) -> Result<Folder, OpenError> {
    let no_project = || OpenError::NoProject(root.to_owned());
    let root = std::path::absolute(root).map_err(|_| no_project())?;
    if !ProjectPath::manifest().under(&root).exists() {
        return Err(no_project());
    }
    save::recover(&root)?;
    Ok(Folder::read(&root))
}

impl Project {
    /// Reads and checks the project in the folder `root`, once. `LiveContent` also follows it.
    pub fn read(root: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open(root.as_ref(), Vec::new()).map(Self::without_drafts)
    }

    /// The collections of the project in the folder `root`, with no records. Only its manifest and its schemas are read.
    pub fn open_without_records(root: &Path, games: Vec<GameDefinition>) -> Self {
        let mut project = Self::from_files(root, games, Files::default());
        loop {
            let mut files = project.files.clone();
            for (path, _) in project
                .layout
                .inputs
                .iter()
                .filter(|(_, file)| file.is_none())
            {
                files.put(path, read(root, path, false));
            }
            if files == project.files {
                return project;
            }
            project = project.with_files(files);
        }
    }

    /// Reads and checks the project in the folder `root`. `games` are those that it may name.
    ///
    /// It is for tools, which work on drafts too, so it is [`Self::with_drafts`] already.
    pub fn open(root: &Path, games: Vec<GameDefinition>) -> Result<Self, OpenError> {
        let folder = read_folder(root)?;
        Ok(Self::from_files(&folder.root, games, folder.files))
    }
}
