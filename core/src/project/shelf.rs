//! The checked files of one collection, with its records indexed by id.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::collection::Collection;
use super::record::Record;
use super::unit::{Unit, UnitPaths};
use crate::files::Files;
use crate::id;
use crate::path::ProjectPath;

/// A record, as the position of its unit and its position in that.
type Position = (u32, u32);

#[derive(Debug, Default)]
struct Index {
    /// The first record of each folded id.
    by_id: HashMap<Box<str>, Position>,
    /// Each later record of an id, with the first.
    repeats: Vec<(Position, Position)>,
}

#[derive(Clone, Debug)]
pub(super) struct Shelf {
    pub(super) collection: Arc<Collection>,
    pub(super) units: Vec<Arc<Unit>>,
    index: Arc<Index>,
}

impl Shelf {
    /// Checks the files at `paths`, reusing whatever of `previous` they have not changed.
    pub(super) fn build(
        collection: &Arc<Collection>,
        paths: &[&ProjectPath],
        files: &Files,
        previous: Option<&Self>,
    ) -> Self {
        let known: HashMap<&UnitPaths, &Arc<Unit>> = previous
            .iter()
            .flat_map(|shelf| &shelf.units)
            .map(|unit| (&unit.paths, unit))
            .collect();
        let units: Vec<Arc<Unit>> = group(collection, paths)
            .into_par_iter()
            .map(|paths| match known.get(&paths) {
                Some(&unit) if unit.is_current(collection, files) => unit.clone(),
                _ => Arc::new(Unit::check(collection, paths, files)),
            })
            .collect();
        let index = previous
            .filter(|shelf| have_same_ids(&shelf.units, &units))
            .map_or_else(|| Arc::new(index(&units)), |shelf| shelf.index.clone());
        Self {
            collection: collection.clone(),
            units,
            index,
        }
    }

    /// Whether a reference to this collection is judged as it was under `other`.
    pub(super) fn resolves_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.index, &other.index)
    }

    fn at(&self, (unit, entry): Position) -> Record<'_> {
        let unit = &self.units[unit as usize];
        Record {
            unit,
            entry: &unit.entries[entry as usize],
        }
    }

    pub(super) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.units
            .iter()
            .flat_map(|unit| unit.entries.iter().map(move |entry| Record { unit, entry }))
    }

    /// The first record whose id is `id` in some case or Unicode form.
    pub(super) fn find_alike(&self, id: &str) -> Option<Record<'_>> {
        self.index
            .by_id
            .get(&*id::folded(id))
            .map(|&position| self.at(position))
    }

    /// The first record whose id is exactly `id`.
    pub(super) fn find(&self, id: &str) -> Option<Record<'_>> {
        let first = self.find_alike(id)?;
        if first.id() == id {
            Some(first)
        } else {
            self.repeats()
                .map(|(later, _)| later)
                .find(|record| record.id() == id)
        }
    }

    /// Each record whose id is taken, with the record that took it.
    pub(super) fn repeats(&self) -> impl Iterator<Item = (Record<'_>, Record<'_>)> {
        self.index
            .repeats
            .iter()
            .map(|&(later, first)| (self.at(later), self.at(first)))
    }
}

/// Puts each grid together with the RON file of its stem, preferring one in the same folder.
fn group(collection: &Collection, paths: &[&ProjectPath]) -> Vec<UnitPaths> {
    if collection.grid.is_none() {
        return paths
            .iter()
            .map(|&path| UnitPaths {
                grid: None,
                ron: Some(path.clone()),
            })
            .collect();
    }
    let mut by_stem: BTreeMap<String, Vec<UnitPaths>> = BTreeMap::new();
    let (grids, rons): (Vec<&ProjectPath>, Vec<_>) =
        paths.iter().partition(|path| path.has_extension("csv"));
    for grid in grids {
        by_stem
            .entry(id::composed(grid.stem()))
            .or_default()
            .push(UnitPaths {
                grid: Some(grid.clone()),
                ron: None,
            });
    }
    for ron in rons {
        let units = by_stem.entry(id::composed(ron.stem())).or_default();
        let is_elsewhere = |unit: &&mut UnitPaths| {
            unit.grid.as_ref().map(ProjectPath::folder) != Some(ron.folder())
        };
        match units
            .iter_mut()
            .filter(|unit| unit.ron.is_none())
            .min_by_key(is_elsewhere)
        {
            Some(unit) => unit.ron = Some(ron.clone()),
            None => units.push(UnitPaths {
                grid: None,
                ron: Some(ron.clone()),
            }),
        }
    }
    by_stem.into_values().flatten().collect()
}

fn have_same_ids(old: &[Arc<Unit>], new: &[Arc<Unit>]) -> bool {
    fn ids(unit: &Unit) -> impl Iterator<Item = (&str, bool)> {
        unit.entries
            .iter()
            .map(|entry| (&*entry.id, entry.is_draft))
    }
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(old, new)| Arc::ptr_eq(old, new) || ids(old).eq(ids(new)))
}

fn index(units: &[Arc<Unit>]) -> Index {
    let mut index = Index::default();
    index
        .by_id
        .reserve(units.iter().map(|unit| unit.entries.len()).sum());
    for (unit_position, unit) in (0..).zip(units) {
        for (entry_position, entry) in (0..).zip(&unit.entries) {
            match index.by_id.entry(id::folded(&entry.id).into()) {
                Slot::Occupied(first) => index
                    .repeats
                    .push(((unit_position, entry_position), *first.get())),
                Slot::Vacant(slot) => drop(slot.insert((unit_position, entry_position))),
            }
        }
    }
    index
}
