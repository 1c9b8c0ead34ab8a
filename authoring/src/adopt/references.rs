//! Finds the places whose values are the ids of a collection's records.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use playbench_core::ProjectPath;
use playbench_core::project::IdSource;
use playbench_core::text::Span;

use super::container::records;
use super::grouping::Group;
use super::names::{echoes, words};
use super::sample::{Class, Sample, common};
use super::types::{Kind, Meaning, Place, PlaceId, RecordPlaces, Types};

/// Words that make a number an amount of what its field names, and no id of one.
const AMOUNTS: [&str; 7] = ["max", "min", "num", "number", "total", "count", "n"];

/// So many different ids of one collection in a place are no coincidence.
const ENOUGH_IDS: usize = 2;

/// Keys need more, since a reference there limits which records can be added.
const ENOUGH_KEYS: usize = 3;

/// A collection that may be referred to.
struct Target<'a> {
    name: &'a str,
    class: Class,
    /// Each id, with the file and the text of its record.
    ids: HashMap<Cow<'a, str>, (&'a ProjectPath, Span)>,
    /// The place of its ids, unless they are the names of files.
    place: Option<PlaceId>,
    /// The collection whose ids its own keys are, or else itself.
    owner: usize,
}

pub(super) fn find_references(types: &mut Types<'_>, groups: &[Group<'_>], all: &[RecordPlaces]) {
    let mut found = Vec::new();
    let targets = groups.iter().zip(all);
    let mut targets = Vec::from_iter(targets.filter_map(|(own, at)| target(types, own, *at)));
    // Keys refer only to a collection that comes earlier, so never in a circle.
    targets.sort_by_cached_key(|target| {
        let bytes = target.ids.values().map(|(_, span)| span.range().len());
        Reverse((target.ids.len(), bytes.sum::<usize>()))
    });
    let keys: HashSet<_> = all.iter().filter_map(|places| places.key).collect();
    for index in 0..targets.len() {
        let key = targets[index].place.filter(|place| keys.contains(place));
        let owner = (key.map(|key| &types.places[key]))
            .filter(|keys| keys.values.len() >= ENOUGH_KEYS)
            .and_then(|keys| referred(keys, &targets[..index], ENOUGH_KEYS));
        targets[index].owner = owner.unwrap_or(index);
        found.extend(key.zip(owner));
    }
    let id_places = groups.iter().zip(all);
    let id_places: HashSet<_> =
        (id_places.filter_map(|(group, places)| id_place(types, group, *places))).collect();
    for (id, place) in types.places.iter().enumerate() {
        if !id_places.contains(&id) {
            found.extend(referred(place, &targets, ENOUGH_IDS).map(|target| (id, target)));
        }
    }
    let found = Vec::from_iter(
        found
            .iter()
            .map(|&(id, to)| (id, targets[to].name.to_owned())),
    );
    for (id, name) in found {
        types.places[id].meaning = Some(Meaning::Reference(name));
    }
}

fn id_place(types: &Types<'_>, group: &Group<'_>, places: RecordPlaces) -> Option<PlaceId> {
    match (&types.places[places.record].kind, &group.ids.fields()[..]) {
        (Kind::Struct(record), [name]) => {
            Some(record.fields.iter().find(|own| own.name == *name)?.place)
        }
        _ => places.key,
    }
}

fn target<'a>(types: &Types<'a>, group: &'a Group<'a>, places: RecordPlaces) -> Option<Target<'a>> {
    let all = (group.sources.iter()).flat_map(|source| records(source, &group.ids));
    let texts = all.map(|(_, record)| (&record.source.path, record.node.span()));
    let place = id_place(types, group, places);
    let (class, ids) = match place.map(|place| &types.places[place]) {
        Some(place) => {
            let ids = place.values.iter().map(|id| id.node.key());
            (class_of(place)?, ids.zip(texts).collect())
        }
        None if group.ids == IdSource::FileName
            && (group.glob.is_open || group.sources.len() > 1) =>
        {
            let ids = texts.map(|text| (group.glob.id_of(text.0).into(), text));
            (Class::String, ids.collect())
        }
        None => return None,
    };
    Some(Target {
        name: &group.name,
        class,
        ids,
        place,
        owner: 0,
    })
}

/// The class of a place's values, if they can be ids.
fn class_of(place: &Place<'_>) -> Option<Class> {
    let class = common(place.values.iter().map(|value| value.class()))?;
    match (&place.kind, class) {
        (Kind::String | Kind::Integer, _) | (Kind::Defined(_), Class::Variant) => Some(class),
        _ => None,
    }
}

/// The target that a place refers to. Unless its name says so, that takes `enough` different ids.
fn referred(place: &Place<'_>, targets: &[Target<'_>], enough: usize) -> Option<usize> {
    let class = class_of(place)?;
    let first = place.values.first()?.node.key();
    let has_all = |target: &&Target<'_>| {
        target.class == class
            && target.ids.contains_key(&first)
            && (place.values.iter()).all(|value| target.ids.contains_key(&value.node.key()))
    };
    let is_named = |target: &Target<'_>| {
        let mut names = place.wrappers.iter().copied().chain([&*place.label]);
        names.any(|name| echoes(name, target.name))
    };
    let is_evident = |target: &&Target<'_>| {
        let is_own_id = |value: &Sample<'_>| {
            let (path, record) = target.ids[&value.node.key()];
            *path == value.source.path && record.range().contains(&value.node.span().start())
        };
        let ids: HashSet<_> = place.values.iter().map(|value| value.node.key()).collect();
        // Numbers and single letters are ids of something by chance too often.
        let is_word = |id: &&Cow<'_, str>| id.len() > 1 && id.contains(char::is_alphabetic);
        let are_many = ids.iter().filter(is_word).count() >= enough;
        let are_own_ids = place.values.iter().all(is_own_id);
        match class {
            // A variant that repeats its record's key must follow it. A name need not.
            Class::Variant => are_own_ids || are_many || is_named(target) || first.contains('('),
            _ if are_own_ids => false,
            Class::String => are_many || is_named(target),
            _ => {
                let is_amount = |word: &String| AMOUNTS.contains(&word.as_str());
                is_named(target) && !words(&place.label).iter().any(is_amount)
            }
        }
    };
    let mut evident = targets.iter().filter(has_all).filter(is_evident);
    let named = evident.clone().find(|target| is_named(target));
    Some(named.or_else(|| evident.next())?.owner)
}
