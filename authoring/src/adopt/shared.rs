//! Finds the values that are of one type though they stand in different places: those of an enum,
//! and those of a struct that holds itself.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use indexmap::{IndexMap, IndexSet};
use playbench_core::ProjectPath;

use super::names::{echoes, words};
use super::sample::{Class, Sample};
use super::types::KEY_LABEL;

/// An enum is compared with so many others that have a variant of the same name.
const MAX_COMPARISONS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum SharedKind {
    Enum,
    Struct,
}

#[derive(Clone)]
pub(super) struct SharedType<'a> {
    pub(super) kind: SharedKind,
    pub(super) label: String,
    /// It has none once it is merged into another.
    pub(super) values: Vec<Sample<'a>>,
}

type ValueKey<'a> = (SharedKind, &'a ProjectPath, u32);

fn key_of(kind: SharedKind, value: Sample<'_>) -> ValueKey<'_> {
    (kind, &value.source.path, value.node.index())
}

#[derive(Default)]
pub(super) struct SharedTypes<'a> {
    all: Vec<SharedType<'a>>,
    of_value: HashMap<ValueKey<'a>, usize>,
    /// A variant `None`, by the label of its place.
    nones: HashMap<String, Sample<'a>>,
    /// Whether something was learnt that types which are inferred already may lack.
    has_changed: bool,
}

impl<'a> SharedTypes<'a> {
    pub(super) fn get(&self, index: usize) -> &SharedType<'a> {
        &self.all[index]
    }

    pub(super) fn has_any(&self, kind: SharedKind, values: &[Sample<'a>]) -> bool {
        (values.iter()).any(|value| self.of_value.contains_key(&key_of(kind, *value)))
    }

    pub(super) fn variant_none(&self, label: &str) -> Option<Sample<'a>> {
        self.nones.get(label).copied()
    }

    /// Notes that the values of a place are of one type, and returns that.
    pub(super) fn join(&mut self, kind: SharedKind, values: &[Sample<'a>], label: &str) -> usize {
        let known = |value: &Sample<'a>| self.of_value.get(&key_of(kind, *value)).copied();
        let known = values.iter().filter_map(known).min();
        let index = known.unwrap_or(self.all.len());
        if known.is_none() {
            self.all.push(SharedType {
                kind,
                label: label.to_owned(),
                values: Vec::new(),
            });
        }
        for &value in values {
            match self.of_value.get(&key_of(kind, value)) {
                Some(&own) if own == index => {}
                Some(&other) => self.merge(index, other),
                None => {
                    self.add(index, value);
                    self.has_changed |= known.is_some();
                }
            }
            if value.node.is_none() && !self.nones.contains_key(label) {
                self.nones.insert(label.to_owned(), value);
                self.has_changed = true;
            }
        }
        index
    }

    fn add(&mut self, index: usize, value: Sample<'a>) {
        let own = &mut self.all[index];
        own.values.push(value);
        self.of_value.insert(key_of(own.kind, value), index);
    }

    fn merge(&mut self, index: usize, other: usize) {
        // A field's name says more of a type than that of a collection's keys.
        if self.all[index].label.ends_with(KEY_LABEL) {
            self.all[index].label = self.all[other].label.clone();
        }
        for value in take(&mut self.all[other].values) {
            self.add(index, value);
        }
        self.has_changed = true;
    }

    /// Merges the enums that clearly are one. Returns whether nothing has changed since the last call.
    pub(super) fn settle(&mut self) -> bool {
        let mut outlines = HashMap::<usize, Variants<'a>>::new();
        let mut by_variant = HashMap::<&str, IndexSet<usize>>::new();
        let mut by_label = HashMap::<Vec<String>, usize>::new();
        for index in 0..self.all.len() {
            let own = &self.all[index];
            if own.kind != SharedKind::Enum || own.values.is_empty() {
                continue;
            }
            let variants = Variants::of(&own.values);
            let others = variants.0.keys().filter_map(|name| by_variant.get(name));
            let others = others.flat_map(|others| others.iter().rev().take(MAX_COMPARISONS));
            // A name of several words, such as `mob_behaviors`, is that of one type.
            let label = words(&own.label);
            let namesake = by_label.get(&label).filter(|_| label.len() > 1);
            let others: IndexSet<_> = others.chain(namesake).collect();
            let same = others.into_iter().copied().find(|other| {
                let needed = if namesake == Some(other) {
                    Evidence::NoConflict
                } else if echoes(&own.label, &self.all[*other].label) {
                    Evidence::OneVariant
                } else {
                    Evidence::ManyVariants
                };
                variants.compared_with(&outlines[other]) >= needed
            });
            if let Some(same) = same {
                self.merge(same, index);
            }
            let index = same.unwrap_or(index);
            by_label.entry(label).or_insert(index);
            for (name, payload) in variants.0 {
                by_variant.entry(name).or_default().insert(index);
                let merged = outlines.entry(index).or_default();
                merged.0.entry(name).or_default().extend(payload);
            }
        }
        !take(&mut self.has_changed)
    }
}

/// How well two enums agree, from the least to the most.
#[derive(PartialEq, PartialOrd)]
enum Evidence {
    /// A variant holds different things in them.
    Conflict,
    NoConflict,
    OneVariant,
    /// They share half of the smaller one, which is more than a bare name.
    ManyVariants,
}

/// What a variant holds.
#[derive(PartialEq, Eq, Hash)]
enum Payload<'a> {
    Nothing,
    /// Fields or items in its own brackets.
    Inline(Class),
    One(Class),
    /// A variant of this name.
    Variant(&'a str),
}

/// The variants of an enum, with what each was seen to hold.
#[derive(Default)]
struct Variants<'a>(IndexMap<&'a str, HashSet<Payload<'a>>>);

impl<'a> Variants<'a> {
    fn of(values: &[Sample<'a>]) -> Self {
        let mut variants = Self::default();
        for value in values {
            let inner = value.payload();
            let payload = match inner.name() {
                _ if !value.node.is_container() => Payload::Nothing,
                Some(name) => Payload::Variant(name),
                None if inner.is_inline => Payload::Inline(inner.class()),
                None => Payload::One(inner.class()),
            };
            let name = value.name().unwrap_or_default();
            variants.0.entry(name).or_default().insert(payload);
        }
        variants
    }

    fn compared_with(&self, other: &Self) -> Evidence {
        let is_variant = |payload: &Payload<'_>| matches!(payload, Payload::Variant(_));
        let (mut shared, mut has_payload) = (0, false);
        for (name, own) in &self.0 {
            match other.0.get(name) {
                Some(theirs) if !own.is_disjoint(theirs) && *name != "None" => {
                    shared += 1;
                    has_payload |= !own.contains(&Payload::Nothing);
                }
                // Two different variants inside it say nothing either way.
                Some(theirs) if own.iter().chain(theirs).all(is_variant) => {}
                Some(theirs) if own.is_disjoint(theirs) => return Evidence::Conflict,
                _ => {}
            }
        }
        let covers_half = 2 * shared >= self.0.len().min(other.0.len());
        match shared {
            0 => Evidence::NoConflict,
            _ if covers_half && (shared > 1 || has_payload) => Evidence::ManyVariants,
            _ => Evidence::OneVariant,
        }
    }
}
