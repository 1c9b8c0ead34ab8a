//! Finds the files that a project does not list, such as models, when content names them.
//!
//! A file that nothing has named is never looked at, so it costs nothing and its changes go unseen.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::assets::Asset;
use super::folder::{is_foreign, is_listed, unread_file};
use crate::files::is_ignored_name;
use crate::id;
use crate::path::ProjectPath;
use crate::wording::nearest;

/// What was found at each path that was asked for.
type Lookups = BTreeMap<ProjectPath, Option<Arc<Asset>>>;

/// The unlisted files as one version of a project knows them. An answer never changes.
#[derive(Clone, Debug, Default)]
pub(crate) struct OtherFiles {
    lookups: Arc<Mutex<Lookups>>,
    disk: Arc<Disk>,
}

/// What all versions of a project share, with each other and with their watchers.
#[derive(Debug, Default)]
struct Disk {
    root: PathBuf,
    /// The first answer for each path that any version asked for. These are the paths to follow.
    first_lookups: Mutex<Lookups>,
    listings: Mutex<HashMap<ProjectPath, Arc<Listing>>>,
}

/// The names in a folder, which alone say how a name is spelled where the file system ignores case.
#[derive(Debug)]
struct Listing {
    modified: Option<SystemTime>,
    is_foreign: bool,
    names: BTreeSet<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl OtherFiles {
    pub(super) fn new(root: &Path) -> Self {
        let disk = Disk {
            root: root.to_owned(),
            ..Disk::default()
        };
        Self {
            lookups: Arc::default(),
            disk: Arc::new(disk),
        }
    }

    /// The file at `path`, unless it is of a kind that the project lists.
    pub(super) fn find(&self, path: &ProjectPath) -> Option<Arc<Asset>> {
        if is_listed(path) {
            return None;
        }
        if let Some(known) = lock(&self.lookups).get(path) {
            return known.clone();
        }
        // Under this lock a watcher either follows the path, or saw its change before it is looked for.
        let mut first_lookups = lock(&self.disk.first_lookups);
        let found = self.disk.find(path);
        let mut lookups = lock(&self.lookups);
        let known = lookups.entry(path.clone()).or_insert(found).clone();
        first_lookups.entry(path.clone()).or_insert(known.clone());
        known
    }

    /// Looks again for the files at or under `hints`, and returns the paths that have changed.
    /// Clones keep their answers.
    pub(super) fn rescan(&mut self, hints: &[ProjectPath]) -> Vec<ProjectPath> {
        let hints: BTreeSet<_> = hints.iter().map(ProjectPath::composed).collect();
        let is_hinted = |path: &ProjectPath| {
            let path = path.composed();
            let ends = path.as_str().match_indices('/').map(|(end, _)| end);
            ends.chain([0, path.as_str().len()])
                .any(|end| hints.contains(&path.as_str()[..end]))
        };
        let mut changes = Lookups::new();
        for (path, first) in lock(&self.disk.first_lookups).iter() {
            if is_hinted(path) {
                let found = self.disk.find(path);
                if !is_same(lock(&self.lookups).get(path).unwrap_or(first), &found) {
                    changes.insert(path.clone(), found);
                }
            }
        }
        let changed = Vec::from_iter(changes.keys().cloned());
        if !changed.is_empty() {
            let mut lookups = lock(&self.lookups).clone();
            lookups.extend(changes);
            self.lookups = Arc::new(Mutex::new(lookups));
        }
        changed
    }

    /// The paths that both versions were asked for, and give different answers for.
    pub(super) fn differences(&self, other: &Self) -> Vec<ProjectPath> {
        if Arc::ptr_eq(&self.lookups, &other.lookups) {
            return Vec::new();
        }
        let own = lock(&self.lookups).clone();
        lock(&other.lookups)
            .iter()
            .filter(|(path, found)| own.get(*path).is_some_and(|own| !is_same(own, found)))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// A file whose path has, in each folder on the way, the name most like that in `path`.
    /// Adds to `comparisons` how many names that took.
    pub(super) fn nearest(
        &self,
        path: &ProjectPath,
        comparisons: &mut usize,
    ) -> Option<ProjectPath> {
        let mut near = ProjectPath::root();
        for name in path.as_str().split('/') {
            let listing = self.disk.listing(&near)?;
            near = near.join(listing.spelling_of(name).or_else(|| {
                *comparisons += listing.names.len();
                nearest(name, listing.names.iter().map(String::as_str))
            })?);
        }
        near.under(&self.disk.root).is_file().then_some(near)
    }
}

fn is_same(known: &Option<Arc<Asset>>, found: &Option<Arc<Asset>>) -> bool {
    match (known, found) {
        (Some(known), Some(found)) => known.path == found.path && known.file == found.file,
        _ => known.is_none() && found.is_none(),
    }
}

impl Disk {
    /// The file that a walk from the root would come to at `path`, with its accents in either form.
    fn find(&self, path: &ProjectPath) -> Option<Arc<Asset>> {
        let mut stored = ProjectPath::root();
        for name in path.as_str().split('/') {
            let mut listing = self.listing(&stored)?;
            // A folder's time may be too coarse to show that a file has come.
            if listing.spelling_of(name).is_none() && stored.join(name).under(&self.root).exists() {
                lock(&self.listings).remove(&stored);
                listing = self.listing(&stored)?;
            }
            stored = stored.join(listing.spelling_of(name)?);
        }
        let file = unread_file(&stored.under(&self.root))?;
        Some(Arc::new(Asset::new(stored, file)))
    }

    /// There is none of a folder that is no part of the project.
    fn listing(&self, folder: &ProjectPath) -> Option<Arc<Listing>> {
        let place = folder.under(&self.root);
        let modified = fs::metadata(&place).ok()?.modified().ok();
        let mut listings = lock(&self.listings);
        if listings
            .get(folder)
            .is_none_or(|known| known.modified != modified)
        {
            let entries = fs::read_dir(&place).ok()?.flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let listing = Listing {
                modified,
                is_foreign: *folder != ProjectPath::root() && is_foreign(&place),
                names: names.filter(|name| !is_ignored_name(name)).collect(),
            };
            listings.insert(folder.clone(), Arc::new(listing));
        }
        let listing = listings.get(folder)?;
        (!listing.is_foreign).then(|| listing.clone())
    }
}

impl Listing {
    fn spelling_of(&self, name: &str) -> Option<&str> {
        let own = match self.names.get(name) {
            None if !name.is_ascii() => {
                let composed = id::composed(name);
                self.names.iter().find(|own| id::composed(own) == composed)
            }
            exact => exact,
        };
        own.map(String::as_str)
    }
}
