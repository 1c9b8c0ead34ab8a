//! Writes the glob that matches some files, and no other.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use playbench_core::ProjectPath;

use super::sample::common;

/// A glob, with what stands around an id in the paths that it matches.
pub(super) struct Glob {
    pub(super) text: String,
    pub(super) folder: ProjectPath,
    /// `.ron`, or a double ending such as `.enemy.ron`.
    pub(super) ending: String,
    /// Whether a file of a new name can match.
    pub(super) is_open: bool,
    /// The files and folders that it matches, and that are not its collection's.
    pub(super) except: IndexSet<ProjectPath>,
}

impl Glob {
    /// The glob of just this file.
    pub(super) fn of_one(path: &ProjectPath) -> Self {
        Self {
            text: escaped(path.as_str()),
            folder: path.folder(),
            ending: ".ron".to_owned(),
            is_open: false,
            except: IndexSet::new(),
        }
    }

    /// A glob with a wildcard that matches `own` and no other of `all`, if there is one.
    /// It may match a file that is one of the `exceptions`, or lies in one.
    pub(super) fn wildcard(
        own: &[&ProjectPath],
        all: &[&ProjectPath],
        exceptions: &HashSet<&ProjectPath>,
    ) -> Option<Self> {
        let folder = common_folder(own);
        let is_nested = own.iter().any(|path| path.folder() != folder);
        let ending = common(own.iter().map(|path| double_ending(path))).flatten();
        let ending = ending.map_or(String::new(), |ending| format!(".{ending}"));
        let matches = |path: &ProjectPath, prefix: &str| {
            path.stem().starts_with(prefix)
                && path.stem().ends_with(&ending)
                && path.is_within(&folder)
                && (is_nested || path.folder() == folder)
        };
        let members = HashSet::<_>::from_iter(own);
        let (prefix, except) = ["", common_prefix(own)].into_iter().find_map(|prefix| {
            let others = all
                .iter()
                .filter(|path| matches(path, prefix) && !members.contains(path));
            let except: Option<IndexSet<_>> = others.map(|path| around(path, exceptions)).collect();
            Some((prefix, except?))
        })?;
        let folders = if is_nested { "**/" } else { "" };
        let name = format!("{folders}{}*{ending}.ron", escaped(prefix));
        Some(Self {
            text: within(&folder, &name),
            folder,
            ending: ending + ".ron",
            is_open: true,
            except,
        })
    }

    /// A glob that lists `own`, with a wildcard for each folder in which `all` has no other.
    pub(super) fn list(own: &[&ProjectPath], all: &[&ProjectPath]) -> Self {
        let (folder, members) = (common_folder(own), HashSet::<_>::from_iter(own));
        let others = all.iter().filter(|path| !members.contains(path));
        let mixed: HashSet<_> = others.map(|path| path.folder()).collect();
        let mut choices = IndexMap::new();
        for path in own {
            let inner = path.as_str()[folder.as_str().len()..].trim_start_matches('/');
            let (before, is_open) = (
                escaped(&inner[..inner.len() - path.name().len()]),
                !mixed.contains(&path.folder()),
            );
            let name = if is_open { "*" } else { &escaped(path.stem()) };
            choices.insert(before + name, is_open);
        }
        let listed = Vec::from_iter(choices.keys().map(String::as_str)).join(",");
        Self {
            text: within(&folder, &format!("{{{listed}}}.ron")),
            folder,
            ending: ".ron".to_owned(),
            is_open: choices.values().all(|is_open| *is_open),
            except: IndexSet::new(),
        }
    }

    /// The id of a record that is named by its file.
    pub(super) fn id_of(&self, path: &ProjectPath) -> String {
        let path = path.as_str();
        let inner = &path[self.folder.as_str().len()..path.len() - self.ending.len()];
        playbench_core::id::composed(inner.trim_start_matches('/'))
    }
}

/// The one of `places` that is `path`, or a folder around it.
fn around(path: &ProjectPath, places: &HashSet<&ProjectPath>) -> Option<ProjectPath> {
    let mut place = path.clone();
    while !places.contains(&place) {
        if place == ProjectPath::root() {
            return None;
        }
        place = place.folder();
    }
    Some(place)
}

fn within(folder: &ProjectPath, glob: &str) -> String {
    match folder.as_str() {
        "" => glob.to_owned(),
        folder => format!("{}/{glob}", escaped(folder)),
    }
}

/// A glob that matches `text`. In the manifest a backslash separates folders, and `a:` is a drive.
pub(super) fn escaped(text: &str) -> String {
    let mut glob = String::new();
    for character in text.chars() {
        match character {
            '*' | '?' | '[' | '{' | '}' | ',' | ':' => glob.extend(['[', character, ']']),
            '\\' => glob.push('?'),
            _ => glob.push(character),
        }
    }
    glob
}

/// `enemy` for `orc.enemy.ron`.
pub(super) fn double_ending(path: &ProjectPath) -> Option<&str> {
    let (_, ending) = path.stem().rsplit_once('.')?;
    let is_word = ending.starts_with(|first: char| first.is_ascii_alphabetic())
        && (ending.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    is_word.then_some(ending)
}

fn common_folder(paths: &[&ProjectPath]) -> ProjectPath {
    let mut folder = paths.first().map_or_else(ProjectPath::root, |p| p.folder());
    while !paths.iter().all(|path| path.is_within(&folder)) {
        folder = folder.folder();
    }
    folder
}

/// The first word of the files' names, if they have the same: `level_` for `level_1.ron` and `level_2.ron`.
pub(super) fn common_prefix<'a>(paths: &[&'a ProjectPath]) -> &'a str {
    let first_word = |path: &&'a ProjectPath| {
        let stem = path.stem().split('.').next()?;
        let end = stem.find(|letter: char| !letter.is_alphabetic())?;
        let has_separator = stem[end..].starts_with(['_', '-']);
        Some(&stem[..end + usize::from(has_separator)])
    };
    common(paths.iter().map(first_word)).flatten().unwrap_or("")
}
