//! Sorts files into collections.

use std::collections::HashSet;

use indexmap::IndexMap;
use playbench_core::ProjectPath;
use playbench_core::project::IdSource;

use super::container::id_source;
use super::globs::{Glob, common_prefix, double_ending};
use super::names::{collection_name, distinct};
use super::outline::clusters;
use super::sample::{Sample, Source, common};

/// Names of folders and files that do not say what kind of record they hold.
const GENERAL_NAMES: [&str; 12] = [
    "",
    "assets",
    "common",
    "config",
    "configs",
    "content",
    "data",
    "res",
    "resources",
    "ron",
    "settings",
    "src",
];

/// A longer list of files may be too large for one glob.
const MAX_LISTED_FILES: usize = 2000;

/// The files of one collection.
pub(super) struct Group<'a> {
    pub(super) name: String,
    pub(super) sources: Vec<&'a Source>,
    pub(super) glob: Glob,
    pub(super) ids: IdSource,
}

impl Group<'_> {
    /// Whether it is one file, and can have no other.
    pub(super) fn is_lone(&self) -> bool {
        self.sources.len() == 1 && !self.glob.is_open
    }
}

struct Grouper<'a, 'b> {
    /// Every RON file, sound or not.
    all: &'b [&'b ProjectPath],
    /// The files and folders that are in no collection.
    left_out: &'b HashSet<&'b ProjectPath>,
    groups: Vec<Group<'a>>,
}

/// The collections of `sources`, in the order of their first files. Each matches no other file of `all`.
pub(super) fn groups<'a>(
    sources: &'a [Source],
    all: &[&ProjectPath],
    left_out: &HashSet<&ProjectPath>,
) -> Vec<Group<'a>> {
    let mut by_ending = IndexMap::<_, Vec<_>>::new();
    for source in sources {
        let ending = double_ending(&source.path);
        by_ending.entry(ending).or_default().push(source);
    }
    let mut grouper = Grouper {
        all,
        left_out,
        groups: Vec::new(),
    };
    let mut rest = by_ending.shift_remove(&None).unwrap_or_default();
    for cluster in by_ending.values().flat_map(|own| clusters(own, true)) {
        match cluster[..] {
            [only] => rest.push(only),
            _ => grouper.add(cluster),
        }
    }
    rest.sort_by_key(|source| &source.path);
    grouper.folder(&ProjectPath::root(), rest);
    let mut groups = grouper.groups;
    groups.sort_by_key(|group| &group.sources[0].path);
    open_lists(&mut groups, all, left_out);
    name_apart(&mut groups);
    groups
}

/// Replaces a list of files with a wildcard, if all else that it matches is a smaller number of lone files.
fn open_lists(groups: &mut [Group<'_>], all: &[&ProjectPath], left_out: &HashSet<&ProjectPath>) {
    let lone = groups.iter().filter(|group| group.is_lone());
    let mut exceptions = HashSet::from_iter(lone.map(|group| &group.sources[0].path));
    exceptions.extend(left_out);
    for group in groups
        .iter_mut()
        .filter(|group| !group.glob.is_open && !group.is_lone())
    {
        let paths = Vec::from_iter(group.sources.iter().map(|source| &source.path));
        if let Some(glob) = Glob::wildcard(&paths, all, &exceptions)
            && glob
                .except
                .iter()
                .filter(|path| !left_out.contains(path))
                .count()
                < paths.len()
        {
            group.glob = glob;
        }
    }
}

fn is_general(name: &str) -> bool {
    GENERAL_NAMES.contains(&&*name.to_lowercase())
}

impl<'a> Grouper<'a, '_> {
    /// Groups files that are in `folder`, or anywhere under it.
    fn folder(&mut self, folder: &ProjectPath, mut sources: Vec<&'a Source>) {
        let is_direct = |source: &&Source| source.path.folder() == *folder;
        if !is_general(folder.name()) {
            let found = clusters(&sources, false);
            let is_uniform = found.len() == 1;
            sources.clear();
            for cluster in found {
                if is_uniform || cluster.iter().any(is_direct) {
                    self.add(cluster);
                } else {
                    sources.extend(cluster);
                }
            }
            sources.sort_by_key(|source| &source.path);
        }
        let (direct, nested): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_direct);
        for cluster in clusters(&direct, false) {
            self.add(cluster);
        }
        let mut by_folder = IndexMap::<_, Vec<_>>::new();
        for source in nested {
            let inner = source.path.as_str()[folder.as_str().len()..].trim_start_matches('/');
            let name = inner.split('/').next().unwrap_or(inner);
            by_folder.entry(name).or_default().push(source);
        }
        for (name, sources) in by_folder {
            self.folder(&folder.join(name), sources);
        }
    }

    /// Makes a collection of files of like shape, or one of each that is a collection by itself.
    fn add(&mut self, sources: Vec<&'a Source>) {
        let paths = Vec::from_iter(sources.iter().map(|source| &source.path));
        if let [only] = sources[..] {
            return self.add_one(only);
        }
        let wildcard = Glob::wildcard(&paths, self.all, self.left_out);
        let is_series = wildcard.as_ref().is_some_and(|glob| {
            glob.ending != ".ron" || sources.len() > 2 && !is_general(glob.folder.name())
        });
        let has_records = |source: &&Source| id_source(&[source]) != IdSource::FileName;
        if !is_series && sources.iter().all(has_records) {
            for source in sources {
                self.add_one(source);
            }
            return;
        }
        match wildcard {
            Some(glob) => self.push(sources, glob),
            None => {
                for (sources, paths) in
                    (sources.chunks(MAX_LISTED_FILES)).zip(paths.chunks(MAX_LISTED_FILES))
                {
                    self.push(sources.to_vec(), Glob::list(paths, self.all));
                }
            }
        }
    }

    /// The only file in a folder such as `levels` is the first of several.
    fn add_one(&mut self, source: &'a Source) {
        let (path, folder) = (&source.path, source.path.folder());
        let is_first = folder.name().ends_with('s')
            && !is_general(folder.name())
            && !is_general(path.stem())
            && id_source(&[source]) == IdSource::FileName;
        let glob = is_first.then(|| Glob::wildcard(&[path], self.all, self.left_out));
        let glob = glob.flatten().unwrap_or_else(|| Glob::of_one(path));
        self.push(vec![source], glob);
    }

    fn push(&mut self, sources: Vec<&'a Source>, glob: Glob) {
        self.groups.push(Group {
            name: collection_name(likely_name(&sources, &glob)),
            ids: id_source(&sources),
            sources,
            glob,
        });
    }
}

fn likely_name<'a>(sources: &[&'a Source], glob: &'a Glob) -> &'a str {
    let paths = Vec::from_iter(sources.iter().map(|source| &source.path));
    let first = paths[0].stem().split('.').next().unwrap_or_default();
    if sources.len() == 1 && !glob.is_open {
        return first;
    }
    let prefix = common_prefix(&paths).trim_end_matches(['_', '-']);
    let has_prefix = glob.text.contains(&format!("{}*", common_prefix(&paths)));
    let ending = common(paths.iter().map(|path| double_ending(path))).flatten();
    let root = common(sources.iter().map(|source| Sample::root(source).name())).flatten();
    let names = [
        Some(prefix).filter(|_| has_prefix),
        Some(glob.folder.name()),
        ending,
        root,
        Some(prefix),
    ];
    let mut names = names.into_iter().flatten();
    names.find(|name| !is_general(name)).unwrap_or("records")
}

/// Collections of one name get that of a folder before it, and if need be a number after it.
fn name_apart(groups: &mut [Group<'_>]) {
    let mut counts = IndexMap::<_, usize>::new();
    for group in groups.iter() {
        *counts.entry(group.name.clone()).or_default() += 1;
    }
    let mut taken = HashSet::new();
    for group in groups {
        let mut folders = group.glob.folder.as_str().rsplit('/');
        let folder = folders.find(|name| !is_general(name) && collection_name(name) != group.name);
        if let Some(folder) = folder.filter(|_| counts[&group.name] > 1) {
            group.name = collection_name(&format!("{folder}-{}", group.name));
        }
        group.name = distinct(&group.name, "-", |name| taken.insert(name.to_owned()));
    }
}
