//! Makes a project of the RON files that a game has already, and changes none of them.
//!
//! [`plan`] sorts the files into collections (`grouping`), infers a type for each place in their
//! records (`infer`), finds what the values stand for (`references`, `assets`), and loosens whatever
//! the real checker then finds fault with (`draft`).

mod assets;
mod container;
mod copies;
mod draft;
mod globs;
mod grouping;
mod infer;
mod names;
mod numbers;
mod outline;
mod references;
mod sample;
mod schema_json;
mod shared;
mod structs;
mod types;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use draft::Draft;
use playbench_core::ProjectPath;
use playbench_core::files::{Contents, File, is_document};
use playbench_core::project::{Folder, IdSource, read_document};
use playbench_core::save::{self, Lock, SaveError, Write};
use sample::Source;

/// The project that a folder would be. Nothing is written until [`Self::write`].
#[derive(Clone, Debug)]
pub struct Adoption {
    /// The collections, in the order of the manifest.
    pub collections: Vec<AdoptedCollection>,
    /// The RON and CSV files that are in no collection, in the order of their paths.
    pub left_out: Vec<LeftOut>,
    root: PathBuf,
    /// The schemas, then the manifest.
    new_files: Vec<(ProjectPath, Contents)>,
}

/// A collection that was found.
#[derive(Clone, Debug)]
pub struct AdoptedCollection {
    /// Its name.
    pub name: String,
    /// The glob of its files.
    pub files: String,
    /// Where its records get their ids.
    pub ids: IdSource,
    /// How many records it has.
    pub records: usize,
    /// Short phrases on its references and asset paths, such as ``ids of items: `drops` ``.
    pub notes: Vec<String>,
    /// Whether a note is on references, which are guesses.
    pub has_guesses: bool,
}

/// A file or a folder that is in no collection.
#[derive(Clone, Debug)]
pub struct LeftOut {
    /// The file or folder.
    pub path: ProjectPath,
    /// Why, with the line and column if the fault has a place.
    pub reason: String,
}

/// Why a folder is not made a project. It is then as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdoptError {
    /// The folder cannot be listed.
    #[error("the folder `{}` cannot be read: {source}", folder.display())]
    Unreadable {
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// It has a manifest.
    #[error("`{}` is a project already: it has a playbench.ron", .0.display())]
    AlreadyProject(PathBuf),
    /// The manifest that it would get has this error.
    #[error("no valid playbench.ron can be made for these files: {0}")]
    InvalidManifest(String),
    /// A new file cannot be written, or another program has taken its name.
    #[error(transparent)]
    Save(#[from] SaveError),
}

/// Works out the project that `folder` would be. It writes nothing.
pub fn plan(folder: &Path) -> Result<Adoption, AdoptError> {
    let root = fs::read_dir(folder)
        .and_then(|_| std::path::absolute(folder))
        .map_err(|source| AdoptError::Unreadable {
            folder: folder.to_owned(),
            source,
        })?;
    refuse_project(folder)?;
    let folder = Folder::read(&root);
    let (sources, left_out) = read_sources(&folder);
    Draft::new(&folder, &sources, left_out).settle()
}

fn refuse_project(folder: &Path) -> Result<(), AdoptError> {
    if is_taken(folder, &ProjectPath::manifest()) {
        return Err(AdoptError::AlreadyProject(folder.to_owned()));
    }
    Ok(())
}

/// Whether anything has this path, if only a link that leads nowhere.
fn is_taken(root: &Path, path: &ProjectPath) -> bool {
    path.under(root).symlink_metadata().is_ok()
}

/// The sound RON files, and the files that cannot be in a collection.
fn read_sources(folder: &Folder) -> (Vec<Source>, Vec<LeftOut>) {
    let (mut sources, mut left_out) = (Vec::new(), Vec::new());
    let (copies, mut met) = (copies::copies(folder), HashSet::new());
    for path in folder.files.paths() {
        if let Some((copy, reason)) = copies.iter().find(|(copy, _)| path.is_within(copy)) {
            if is_document(path) && met.insert(copy) {
                let (path, reason) = (copy.clone(), reason.clone());
                left_out.push(LeftOut { path, reason });
            }
            continue;
        }
        let reason = match folder.files.get(path) {
            Some(File::UnreadableFolder(reason)) => reason.clone(),
            _ if path.has_extension("csv") => {
                "it is a CSV file, of which `import --new` can make a collection".to_owned()
            }
            _ if path.has_extension("ron") => match read_document(path, &folder.files) {
                Ok(document) => {
                    sources.push(Source::new(path.clone(), document));
                    continue;
                }
                Err(finding) => draft::reason(&finding),
            },
            _ => continue,
        };
        let path = path.clone();
        left_out.push(LeftOut { path, reason });
    }
    (sources, left_out)
}

impl Adoption {
    /// Adds the manifest and the schemas: all of them, or none. No file is replaced.
    pub fn write(self) -> Result<(), AdoptError> {
        let lock = Lock::acquire(&self.root)?;
        save::recover_locked(&self.root, &lock)?;
        refuse_project(&self.root)?;
        let new_folder = (self.new_files.first())
            .map(|(path, _)| path.folder())
            .filter(|folder| !is_taken(&self.root, folder));
        let writes = self.new_files.into_iter().map(|(path, contents)| Write {
            path,
            old: None,
            new: Some(contents),
        });
        let saved = save::save(&self.root, &lock, writes.collect());
        if let (Err(_), Some(folder)) = (&saved, new_folder) {
            // This fails only if another program has put something there.
            let _ = fs::remove_dir(folder.under(&self.root));
        }
        Ok(saved?)
    }
}
