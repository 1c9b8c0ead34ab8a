//! The checked files of one collection, with its records indexed by id.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry as Slot;
use rayon::prelude::*;

use super::claims::ClaimedFiles;
use super::collection::Collection;
use super::former_ids::FormerIds;
use super::parsed_file::{ParsedFile, SourcePaths};
use super::record::Record;
use crate::files::Files;
use crate::finding::Finding;
use crate::id;
use crate::path::ProjectPath;

/// A record, as the position of its file and its position in that.
pub(super) type RecordPosition = (u32, u32);

#[derive(Debug, Default)]
struct IdIndex {
    /// The first record of each folded id.
    by_id: HashTable<RecordPosition>,
    /// Each later record of an id, with the first.
    repeats: Vec<(RecordPosition, RecordPosition)>,
    /// The first of those for each spelling.
    repeats_by_id: HashMap<Box<str>, RecordPosition>,
    former_ids: FormerIds,
    /// How many records come before each file.
    starts: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct CollectionIndex {
    pub(super) collection: Arc<Collection>,
    pub(super) parsed_files: Vec<Arc<ParsedFile>>,
    /// The folders that could not be listed, and the files that another collection took first, in order.
    pub(super) unread: Vec<ProjectPath>,
    index: Arc<IdIndex>,
}

impl CollectionIndex {
    /// Checks the files of `claim`, reusing whatever of `previous` they have not changed.
    pub(super) fn build(
        collection: &Arc<Collection>,
        claim: ClaimedFiles<'_>,
        files: &Files,
        previous: Option<&Self>,
    ) -> Self {
        let known: HashMap<&SourcePaths, &Arc<ParsedFile>> = previous
            .iter()
            .flat_map(|collection_index| &collection_index.parsed_files)
            .map(|parsed| (&parsed.paths, parsed))
            .collect();
        let parsed_files: Vec<Arc<ParsedFile>> = group(collection, &claim.paths)
            .into_par_iter()
            .map(|paths| match known.get(&paths) {
                Some(&parsed) if parsed.is_current(collection, files) => parsed.clone(),
                old => Arc::new(ParsedFile::check(
                    collection,
                    paths,
                    files,
                    old.map(|old| &***old),
                )),
            })
            .collect();
        let index = previous
            .filter(|collection_index| have_same_ids(&collection_index.parsed_files, &parsed_files))
            .map_or_else(
                || Arc::new(index(&parsed_files)),
                |collection_index| collection_index.index.clone(),
            );
        Self {
            collection: collection.clone(),
            parsed_files,
            unread: claim.unread,
            index,
        }
    }

    /// Whether a reference to this collection is judged as it was under `other`.
    pub(super) fn resolves_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.index, &other.index)
    }

    /// The hints of the ids that a reference to may be judged otherwise than under `old`. With none, any may be.
    pub(super) fn changed_ids(&self, old: &Self) -> Option<Vec<u32>> {
        if self.resolves_like(old) {
            return Some(Vec::new());
        }
        // Which of two records with one id counts depends on their order too.
        if !self.index.repeats.is_empty() || !old.index.repeats.is_empty() {
            return None;
        }
        let [gone, come] = [(old, self), (self, old)].map(|(own, other)| {
            let shared: HashSet<_> = other.parsed_files.iter().map(Arc::as_ptr).collect();
            let parsed_files = own
                .parsed_files
                .iter()
                .filter(|parsed| !shared.contains(&Arc::as_ptr(parsed)));
            let entries = parsed_files.flat_map(|parsed| &parsed.entries);
            HashSet::<_>::from_iter(entries.map(|entry| (entry.hash, &*entry.id, entry.is_draft)))
        });
        Some(
            gone.symmetric_difference(&come)
                .map(|(hash, ..)| *hash as u32)
                .collect(),
        )
    }

    fn at(&self, position: RecordPosition) -> Record<'_> {
        record_at(&self.parsed_files, position)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.parsed_files.iter().flat_map(|parsed| parsed.records())
    }

    /// The first record whose id is `id`, in some case or Unicode form if its ids may name files.
    pub(super) fn find_ignoring_case(&self, id: &str) -> Option<Record<'_>> {
        Some(self.at(self.position_ignoring_case(id)?))
    }

    fn position_ignoring_case(&self, id: &str) -> Option<RecordPosition> {
        let is_it =
            |position: &RecordPosition| is_alike(&self.collection, self.at(*position).id(), id);
        self.index.by_id.find(id::hash(id), is_it).copied()
    }

    fn position(&self, id: &str) -> Option<RecordPosition> {
        Some(self.position_ignoring_case(id)?)
            .filter(|first| self.at(*first).id() == id)
            .or_else(|| self.index.repeats_by_id.get(id).copied())
    }

    /// How many records come before the one that [`Self::find`] gives.
    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        let (file, entry) = self.position(id)?;
        Some(self.index.starts[file as usize] + entry as usize)
    }

    /// The first record whose id is exactly `id`.
    pub(super) fn find(&self, id: &str) -> Option<Record<'_>> {
        Some(self.at(self.position(id)?))
    }

    /// The first record whose id is exactly `id`, of those whose id was taken already.
    pub(super) fn find_repeat(&self, id: &str) -> Option<Record<'_>> {
        Some(self.at(*self.index.repeats_by_id.get(id)?))
    }

    /// The first record whose `was` has `id`, in some case or Unicode form.
    pub(super) fn record_by_former_id(&self, id: &str) -> Option<Record<'_>> {
        self.index.former_ids.owner(&self.parsed_files, id)
    }

    pub(super) fn reused_ids(&self) -> Vec<Finding> {
        self.index.former_ids.findings(self)
    }

    /// Each record whose id is taken, with the record that took it.
    pub(super) fn repeats(&self) -> impl Iterator<Item = (Record<'_>, Record<'_>)> {
        self.index
            .repeats
            .iter()
            .map(|&(later, first)| (self.at(later), self.at(first)))
    }
}

/// Puts the layers and the RON file of each stem together, preferring those in the same folder.
fn group(collection: &Collection, paths: &[&ProjectPath]) -> Vec<SourcePaths> {
    if !collection.has_layers() {
        let alone = |path: &&ProjectPath| SourcePaths {
            layers: Vec::new(),
            ron: Some((*path).clone()),
        };
        return paths.iter().map(alone).collect();
    }
    fn slot(paths: &mut SourcePaths, layer: Option<usize>) -> &mut Option<ProjectPath> {
        layer.map_or(&mut paths.ron, |layer| &mut paths.layers[layer])
    }
    let mut paths = Vec::from_iter(paths.iter().map(|&path| (collection.layer_of(path), path)));
    paths.sort_by_key(|(layer, _)| layer.unwrap_or(usize::MAX));
    let mut by_stem: BTreeMap<String, Vec<SourcePaths>> = BTreeMap::new();
    for (layer, path) in paths {
        let records = by_stem
            .entry(id::composed(collection.stem_of(path)))
            .or_default();
        let mut free = Vec::from_iter(0..records.len());
        free.retain(|&record| slot(&mut records[record], layer).is_none());
        let is_elsewhere = |&record: &usize| {
            records[record].iter().next().map(ProjectPath::folder) != Some(path.folder())
        };
        let record = free
            .into_iter()
            .min_by_key(is_elsewhere)
            .unwrap_or_else(|| {
                records.push(SourcePaths {
                    layers: vec![None; collection.layers.len()],
                    ron: None,
                });
                records.len() - 1
            });
        *slot(&mut records[record], layer) = Some(path.clone());
    }
    by_stem.into_values().flatten().collect()
}

fn have_same_ids(old: &[Arc<ParsedFile>], new: &[Arc<ParsedFile>]) -> bool {
    fn ids(parsed: &ParsedFile) -> impl Iterator<Item = (&str, bool)> {
        parsed
            .entries
            .iter()
            .map(|entry| (&*entry.id, entry.is_draft))
    }
    old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| {
            Arc::ptr_eq(old, new) || ids(old).eq(ids(new)) && old.former_ids == new.former_ids
        })
}

pub(super) fn record_at(
    parsed_files: &[Arc<ParsedFile>],
    (parsed, entry): RecordPosition,
) -> Record<'_> {
    let parsed = &parsed_files[parsed as usize];
    Record {
        parsed,
        entry: &parsed.entries[entry as usize],
    }
}

fn is_alike(collection: &Collection, a: &str, b: &str) -> bool {
    a == b || collection.ids.comparable(a) == collection.ids.comparable(b)
}

fn index(parsed_files: &[Arc<ParsedFile>]) -> IdIndex {
    let mut index = IdIndex {
        by_id: HashTable::with_capacity(
            parsed_files.iter().map(|parsed| parsed.entries.len()).sum(),
        ),
        former_ids: FormerIds::of(parsed_files),
        ..IdIndex::default()
    };
    let entry_at = |position: &RecordPosition| record_at(parsed_files, *position).entry;
    let mut start = 0;
    for (file_position, parsed) in (0..).zip(parsed_files) {
        index.starts.push(start);
        start += parsed.entries.len();
        for (entry_position, entry) in (0..).zip(&parsed.entries) {
            let position = (file_position, entry_position);
            let is_it = |other: &RecordPosition| {
                entry_at(other).hash == entry.hash
                    && is_alike(&parsed.collection, &entry_at(other).id, &entry.id)
            };
            match index
                .by_id
                .entry(entry.hash, is_it, |other| entry_at(other).hash)
            {
                Slot::Occupied(first) => {
                    index.repeats.push((position, *first.get()));
                    index
                        .repeats_by_id
                        .entry(entry.id.clone())
                        .or_insert(position);
                }
                Slot::Vacant(slot) => {
                    slot.insert(position);
                }
            }
        }
    }
    index
}
