//! Finds the places whose strings are the paths of files, or colours.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use indexmap::IndexSet;
use playbench_core::ProjectPath;
use playbench_core::files::is_ignored_name;
use playbench_core::schema::{Role, parse_color};

use super::copies::is_build_folder;
use super::sample::common;
use super::types::{Kind, Meaning, Place, Types};

/// So many folders, the shallowest first, are tried as the one that paths start from.
const MAX_FOLDERS: usize = 300;

pub(super) fn find_assets(types: &mut Types<'_>, root: &Path) {
    let folders = OnceCell::new();
    for place in &mut types.places {
        if matches!(place.kind, Kind::String) && place.meaning.is_none() {
            place.meaning = meaning(place, root, &folders);
        }
    }
}

fn meaning(
    place: &Place<'_>,
    root: &Path,
    folders: &OnceCell<Vec<ProjectPath>>,
) -> Option<Meaning> {
    let texts = place.values.iter().map(|value| value.node.key());
    if (texts.clone()).all(|text| text.len() >= "#rrggbb".len() && parse_color(&text).is_some()) {
        return Some(Meaning::Color);
    }
    let paths: IndexSet<_> = texts.clone().map(path_in).collect::<Option<_>>()?;
    // A game's paths most often start from the folder of its data, or from one above that.
    let mut above = vec![place.values.first()?.source.path.folder()];
    while let Some(last) = above.last().filter(|last| **last != ProjectPath::root()) {
        above.push(last.folder());
    }
    let has_all = |folder: &&ProjectPath| {
        (paths.iter()).all(|path| folder.join(path.as_str()).under(root).is_file())
    };
    let folder = (above.iter().rev().find(has_all))
        .or_else(|| folders.get_or_init(|| list(root)).iter().find(has_all))?;
    let is_plain = *folder == ProjectPath::root() && !texts.clone().any(|text| text.contains('#'));
    Some(match common(paths.iter().map(Role::of_asset)).flatten() {
        Some(Role::Art) if is_plain => Meaning::Art,
        Some(Role::Sound) if is_plain => Meaning::Sound,
        _ => Meaning::File(folder.clone()),
    })
}

/// The path in a string such as `models/orc.glb#Scene0`, if it looks like one.
fn path_in(text: Cow<'_, str>) -> Option<ProjectPath> {
    let path = ProjectPath::new(text.split('#').next()?).ok()?;
    let (_, extension) = path.name().rsplit_once('.')?;
    let is_extension = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
    is_extension.then_some(path)
}

fn list(root: &Path) -> Vec<ProjectPath> {
    let (mut folders, mut next) = (vec![ProjectPath::root()], 0);
    while let Some(folder) = folders.get(next).cloned()
        && folders.len() < MAX_FOLDERS
    {
        let entries = fs::read_dir(folder.under(root))
            .into_iter()
            .flatten()
            .flatten();
        let inner = entries
            .filter(|entry| entry.path().is_dir() && !entry.path().join("CACHEDIR.TAG").exists());
        let names = inner.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names = Vec::from_iter(names.filter(|name| !is_ignored_name(name)));
        names.sort();
        let inner = names.iter().map(|name| folder.join(name));
        folders.extend(inner.filter(|inner| !is_build_folder(root, inner)));
        next += 1;
    }
    folders.truncate(MAX_FOLDERS);
    folders
}
