//! Finds the files and folders that only repeat others: links, and what Cargo has built.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use playbench_core::ProjectPath;
use playbench_core::project::Folder;

/// Each such file or folder, with the reason to leave it out.
pub(super) fn copies(folder: &Folder) -> BTreeMap<ProjectPath, String> {
    let mut copies = BTreeMap::new();
    for path in folder.files.paths() {
        let mut above = path.folder();
        while above != ProjectPath::root() && !copies.contains_key(&above) {
            if is_build_folder(&folder.root, &above) {
                copies.insert(above.clone(), "it is Cargo's build folder".to_owned());
            }
            above = above.folder();
        }
    }
    let real = |path: &ProjectPath| fs::canonicalize(path.under(&folder.root)).ok();
    let Some(root) = real(&ProjectPath::root()) else {
        return copies;
    };
    let mut links = Vec::from_iter(folder.links().filter_map(|link| Some((real(link)?, link))));
    // A link is decided before those that may lie in it, or lead into it.
    links.sort_by_key(|(target, link)| (!target.starts_with(&root), target.clone(), *link));
    let mut kept: Vec<(PathBuf, ProjectPath)> = vec![(root, ProjectPath::root())];
    for (target, link) in links {
        let is_copy = |path: &ProjectPath| copies.keys().any(|copy| path.is_within(copy));
        if is_copy(link) {
            continue;
        }
        let is_read = |place: &ProjectPath| {
            !is_copy(place) && folder.files.paths().any(|path| path.is_within(place))
        };
        let mut others = kept.iter().filter_map(|(start, path)| {
            let names = target.strip_prefix(start).ok()?.iter();
            Some(names.fold(path.clone(), |path, name| {
                path.join(&name.to_string_lossy())
            }))
        });
        match others.find(is_read) {
            Some(other) => {
                copies.insert(link.clone(), format!("it is a link to `{other}`"));
            }
            None => kept.push((target, link.clone())),
        }
    }
    copies
}

/// Whether it is the `target` beside a `Cargo.toml`.
pub(super) fn is_build_folder(root: &Path, folder: &ProjectPath) -> bool {
    folder.name() == "target" && folder.folder().join("Cargo.toml").under(root).is_file()
}
