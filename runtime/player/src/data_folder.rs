//! A project's own folder among the players' saves or the editor's unsaved work. It follows the project
//! when that is moved, and nothing is written in the project for that.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use playbench_core::save::write_atomically;
use playbench_core::{Project, ProjectPath};
use serde::{Deserialize, Serialize};

/// The file in a data folder that holds its [`FolderOwner`]. Folders from version 0.1 have none.
const OWNER_FILE: &str = "owner";

/// How many folder ids, and how many times of files, are kept.
const MAX_REMEMBERED: usize = 16;

/// The project that last used a data folder.
#[derive(Default, Serialize, Deserialize)]
struct FolderOwner {
    root: PathBuf,
    /// The id of its folder, then those of the projects that used the data folder before.
    folder_ids: Vec<String>,
    /// When some of its files were last changed, in microseconds. A move to another disk keeps only these.
    times: Vec<(ProjectPath, u64)>,
}

impl FolderOwner {
    fn of(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(OWNER_FILE)).ok()?).ok()
    }

    /// Whether it is still where it was.
    fn is_in_place(&self) -> bool {
        ProjectPath::manifest().under(&self.root).exists()
            && playbench_core::files::folder_id(&self.root).as_ref() == self.folder_ids.first()
    }

    /// Whether it is gone, and most of its files are at `root`.
    fn has_moved_to(&self, root: &Path) -> bool {
        let is_there = |(path, time): &&(ProjectPath, u64)| modified(path, root) == Some(*time);
        2 * self.times.iter().filter(is_there).count() > self.times.len()
            && !ProjectPath::manifest().under(&self.root).exists()
    }
}

fn modified(path: &ProjectPath, root: &Path) -> Option<u64> {
    let time = fs::metadata(path.under(root)).ok()?.modified().ok()?;
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    since_epoch.as_micros().try_into().ok()
}

/// The folder in `parent` that holds a project's data. It is named for the project's path.
///
/// If the project has been moved, the data that it had is brought there. A copy starts with none.
pub fn data_folder(parent: &Path, project: &Project) -> Option<PathBuf> {
    let root = project.root().canonicalize().ok()?;
    let folder = parent.join(format!(
        "{}-{:016x}",
        root.file_name().unwrap_or_default().display(),
        xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes())
    ));
    // Where this cannot be written, nor can the data, and that is reported when it happens.
    let _ = claim(parent, &folder, root, project);
    Some(folder)
}

fn claim(parent: &Path, folder: &Path, root: PathBuf, project: &Project) -> io::Result<()> {
    let id = playbench_core::files::folder_id(&root);
    let owner = FolderOwner::of(folder);
    let is_known = owner
        .as_ref()
        .is_some_and(|owner| owner.folder_ids.first() == id.as_ref());
    let mut folder_ids = owner.unwrap_or_default().folder_ids;
    if !is_known && let Some((former, owner)) = former_folder(parent, folder, &root, id.as_ref()) {
        set_aside(folder)?;
        // Another project that stands at the old path has been using the data, and keeps it too.
        if owner.is_in_place() {
            copy_files(&former, folder)?;
            folder_ids.clear();
        } else {
            fs::rename(former, folder)?;
            folder_ids = owner.folder_ids;
        }
    }
    if let Some(id) = id {
        folder_ids.retain(|other| *other != id);
        folder_ids.insert(0, id);
        folder_ids.truncate(MAX_REMEMBERED);
    }
    let time = |path: &ProjectPath| Some((path.clone(), modified(path, &root)?));
    let times = project
        .files()
        .paths()
        .filter_map(time)
        .take(MAX_REMEMBERED)
        .collect();
    // The path is only looked at to see whether the project is still there.
    let root = root.to_string_lossy().into_owned().into();
    let owner = FolderOwner {
        root,
        folder_ids,
        times,
    };
    write_atomically(&folder.join(OWNER_FILE), &serde_json::to_vec(&owner)?)
}

/// The data folder that the project at `root` had under another path.
fn former_folder(
    parent: &Path,
    own: &Path,
    root: &Path,
    id: Option<&String>,
) -> Option<(PathBuf, FolderOwner)> {
    let folders = fs::read_dir(parent)
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    let others = folders.filter(|folder| folder != own);
    let others = others.filter_map(|folder| Some((FolderOwner::of(&folder)?, folder)));
    let is_first_use = !own.exists();
    // The folder that it used last is better than one that it used before, and times prove the least.
    let rank =
        |owner: &FolderOwner| match owner.folder_ids.iter().position(|other| Some(other) == id) {
            None if is_first_use && owner.has_moved_to(root) => Some(MAX_REMEMBERED),
            position => position,
        };
    let ranked = others.filter_map(|(owner, folder)| Some((rank(&owner)?, folder, owner)));
    let (_, folder, owner) = ranked.min_by_key(|(rank, ..)| *rank)?;
    Some((folder, owner))
}

/// Gives the data of a project that had this path before another name, under which that project finds it.
fn set_aside(folder: &Path) -> io::Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    let mut names = (1_u32..).map(|number| folder.with_added_extension(number.to_string()));
    let free = names.find(|name| !name.exists());
    fs::rename(folder, free.ok_or(io::ErrorKind::AlreadyExists)?)
}

fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.path().is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
