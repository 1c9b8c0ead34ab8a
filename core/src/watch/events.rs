//! Keeps the system's watches on the right folders, and reads their events as hints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind, RenameMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::debounce::Hint;
use crate::files::is_ignored_name;
use crate::path::ProjectPath;
use crate::project::Folder;
use crate::save::JOURNAL;

/// Whether the system reports that a file was closed after a write.
const REPORTS_CLOSE: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// A real place on the disk, and the path that it has in the project.
type Mount = (PathBuf, ProjectPath);

/// The system's watches on a project.
pub(super) struct Watches {
    _watcher: RecommendedWatcher,
    mounts: Vec<Mount>,
    root: Option<same_file::Handle>,
    /// The places whose removal or replacement invalidates a watch.
    anchors: Vec<PathBuf>,
}

/// The root and the target of each link.
fn mounts(folder: &Folder) -> Vec<Mount> {
    let root = dunce::canonicalize(&folder.root)
        .ok()
        .map(|root| (root, ProjectPath::root()));
    root.into_iter()
        .chain(
            folder
                .links
                .iter()
                .map(|(path, target)| (target.clone(), path.clone())),
        )
        .collect()
}

/// The nearest folder above `place` that exists, and the path from there towards `place`.
fn anchor(place: &Path) -> Option<(PathBuf, PathBuf)> {
    place.ancestors().find_map(|child| {
        let parent = dunce::canonicalize(child.parent()?).ok()?;
        Some((parent.clone(), parent.join(child.file_name()?)))
    })
}

impl Watches {
    pub(super) fn start(
        folder: &Folder,
        handler: impl notify::EventHandler,
    ) -> notify::Result<Self> {
        let mut watcher = RecommendedWatcher::new(
            handler,
            notify::Config::default().with_follow_symlinks(false),
        )?;
        let mounts = mounts(folder);
        let trees: Vec<&Path> = mounts
            .iter()
            .map(|(place, _)| place.as_path())
            .filter(|place| place.is_dir())
            .collect();
        let is_inner = |place: &Path| {
            trees
                .iter()
                .any(|tree| place != *tree && place.starts_with(tree))
        };
        let outer = mounts
            .iter()
            .map(|(place, _)| place.as_path())
            .filter(|place| !is_inner(place));
        let (parents, anchors): (Vec<_>, Vec<_>) = outer
            .chain([folder.root.as_path()])
            .filter_map(anchor)
            .unzip();
        let mut modes: BTreeMap<&Path, RecursiveMode> = parents
            .iter()
            .map(|parent| (parent.as_path(), RecursiveMode::NonRecursive))
            .collect();
        modes.extend(trees.iter().map(|tree| (*tree, RecursiveMode::Recursive)));
        for (place, mode) in modes.into_iter().filter(|(place, _)| !is_inner(place)) {
            match watcher.watch(place, mode) {
                // A parent that may not be read costs only the news of the root being replaced.
                Err(error) if mode == RecursiveMode::Recursive => return Err(error),
                _ => {}
            }
        }
        Ok(Self {
            _watcher: watcher,
            root: same_file::Handle::from_path(&folder.root).ok(),
            mounts,
            anchors,
        })
    }

    /// Whether the project's root and links still lead where they are watched.
    pub(super) fn are_current(&self, folder: &Folder) -> bool {
        self.mounts == mounts(folder)
            && self.root == same_file::Handle::from_path(&folder.root).ok()
    }

    /// Whether the event may have invalidated a watch.
    pub(super) fn is_invalidated_by(&self, event: &Event) -> bool {
        let is_replacement = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        event.need_rescan()
            || (is_replacement
                && event
                    .paths
                    .iter()
                    .any(|place| self.anchors.contains(place) && !place.is_file()))
    }

    /// The paths in the project that the event is about.
    pub(super) fn hints(&self, event: &Event) -> Vec<(ProjectPath, Hint)> {
        let mut hints = Vec::new();
        for place in &event.paths {
            let Some(hint) = hint(event.kind, place) else {
                continue;
            };
            for (mount, path) in &self.mounts {
                let names: Option<Vec<_>> = place
                    .strip_prefix(mount)
                    .ok()
                    .map(|inside| inside.iter().map(|name| name.to_string_lossy()).collect());
                if let Some(names) =
                    names.filter(|names| !names.iter().any(|name| is_ignored_name(name)))
                {
                    hints.push((
                        names
                            .iter()
                            .fold(path.clone(), |path, name| path.join(name)),
                        hint,
                    ));
                }
            }
        }
        hints
    }
}

/// Whether the event says that a save of several files has begun, or that it has ended.
pub(super) fn save_begun(event: &Event) -> Option<bool> {
    event.paths.iter().find(|place| place.ends_with(JOURNAL))?;
    match event.kind {
        EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Some(true),
        EventKind::Remove(_) => Some(false),
        _ => None,
    }
}

fn hint(kind: EventKind, place: &Path) -> Option<Hint> {
    Some(match kind {
        EventKind::Access(AccessKind::Close(AccessMode::Write)) => Hint::Complete,
        // Reading a file is reported too, and a reload must not cause the next.
        EventKind::Access(_) | EventKind::Modify(ModifyKind::Name(RenameMode::Both)) => {
            return None;
        }
        EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::From))
        | EventKind::Remove(_) => Hint::Complete,
        EventKind::Create(CreateKind::File) | EventKind::Modify(ModifyKind::Data(_))
            if REPORTS_CLOSE && !place.is_symlink() =>
        {
            Hint::Writing
        }
        _ => Hint::Touched,
    })
}
