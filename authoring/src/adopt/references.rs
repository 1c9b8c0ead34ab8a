//! Finds the places whose values are the ids of a collection's records.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use playbench_core::ProjectPath;
use playbench_core::project::IdSource;
use playbench_core::text::Span;

use super::container::{ID_FIELDS, records};
use super::grouping::Group;
use super::names::{echoes, is_identifier, subject, words};
use super::sample::{Class, Sample, common};
use super::types::{Kind, Meaning, Place, PlaceId, RecordPlaces, Types};

/// Words that make a number a limit of ids, and no id of a record.
const LIMITS: [&str; 2] = ["max", "min"];

/// So many different ids of one collection are no coincidence. Being most of its ids is worth one, as is a step of [`Naming`].
const ENOUGH_IDS: usize = 3;

/// A collection that may be referred to.
struct Target<'a> {
    name: &'a str,
    class: Class,
    /// Each id, with the file and the text of its record.
    ids: HashMap<Cow<'a, str>, (&'a ProjectPath, Span)>,
    places: RecordPlaces,
    has_id_field: bool,
    /// The collection whose ids its own keys are, or else itself.
    owner: usize,
}

/// How well the name of a place says that it refers to a collection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Unrelated,
    /// As `loot` does for `loot_tables`.
    OneWord,
    /// As `drop_item` does for `items`.
    Subject,
}

/// What the values of a place are the ids of. A collection is known by its position among the targets.
enum Referred {
    Collection(usize),
    /// These have all of the values as ids, but the evidence is too little or does not decide between them.
    Perhaps(BTreeSet<usize>),
}

impl Target<'_> {
    fn includes(&self, other: &Self) -> bool {
        self.class == other.class && other.ids.keys().all(|id| self.ids.contains_key(id))
    }

    /// Whether a value is the id of the record that it stands in.
    fn is_own_id(&self, value: &Sample<'_>) -> bool {
        self.ids
            .get(&value.node.key())
            .is_some_and(|(path, record)| {
                **path == value.source.path && record.range().contains(&value.node.span().start())
            })
    }
}

pub(super) fn find_references(types: &mut Types<'_>, groups: &[Group<'_>], all: &[RecordPlaces]) {
    let targets = groups.iter().zip(all);
    let mut targets = Vec::from_iter(targets.filter_map(|(own, at)| target(types, own, *at)));
    // Keys refer only to a collection that comes earlier, so never in a circle.
    targets.sort_by_cached_key(|target| {
        let bytes = target.ids.values().map(|(_, span)| span.range().len());
        Reverse((
            target.ids.len(),
            target.places.key.is_none(),
            bytes.sum::<usize>(),
        ))
    });
    let mut found = HashMap::new();
    for index in 0..targets.len() {
        let owner = key_owner(&targets[index], &targets[..index]);
        let target = &mut targets[index];
        target.owner = owner.unwrap_or(index);
        found.extend(target.places.key.zip(owner.map(Referred::Collection)));
        for place in fields_repeating_id(types, target) {
            found.insert(place, Referred::Collection(target.owner));
        }
    }
    let id_places = groups.iter().zip(all);
    let id_places: HashSet<_> =
        (id_places.filter_map(|(group, places)| id_place(types, group, *places))).collect();
    for (id, place) in types.places.iter().enumerate() {
        if !id_places.contains(&id) {
            found.entry(id).or_insert_with(|| referred(place, &targets));
        }
    }
    let names = Vec::from_iter(targets.iter().map(|target| target.name.to_owned()));
    for (id, referred) in found {
        let place = &mut types.places[id];
        match referred {
            Referred::Collection(owner) => {
                place.meaning = Some(Meaning::Reference(names[owner].clone()));
            }
            Referred::Perhaps(owners) => {
                place.candidates = owners.iter().map(|own| names[*own].clone()).collect();
            }
        }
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
        None if group.ids == IdSource::FileName && !group.is_lone() => {
            let ids = texts.map(|text| (group.glob.id_of(text.0).into(), text));
            (Class::String, ids.collect())
        }
        None => return None,
    };
    Some(Target {
        name: &group.name,
        class,
        ids,
        places,
        has_id_field: !group.ids.fields().is_empty(),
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

/// How many of the ids count as evidence. Numbers and single letters are ids of something by chance too often.
fn count_words<'a>(ids: impl Iterator<Item = &'a Cow<'a, str>>) -> usize {
    ids.filter(|id| id.len() > 1 && id.contains(char::is_alphabetic))
        .count()
}

/// The collection whose ids a map's keys are. That limits which records can be added, so being among them is too little.
fn key_owner(own: &Target<'_>, earlier: &[Target<'_>]) -> Option<usize> {
    if own.places.key.is_none()
        || count_words(own.ids.keys()) < ENOUGH_IDS
        || own.ids.contains_key("")
    {
        return None;
    }
    let larger = Vec::from_iter(earlier.iter().filter(|other| other.includes(own)));
    let has_twin = |other: &Target<'_>| {
        let twins = larger
            .iter()
            .filter(|twin| twin.owner == other.owner && twin.ids.len() == other.ids.len());
        twins.count() > 1
    };
    let same = larger.iter().find(|other| other.ids.len() == own.ids.len());
    // So many variants in common are of one enum, and keys that two tables repeat are a game's ids.
    let wider = larger
        .iter()
        .find(|other| own.class == Class::Variant || has_twin(other));
    Some(same.or(wider)?.owner)
}

/// The fields that say a record's key or file name again, in every record.
fn fields_repeating_id(types: &Types<'_>, target: &Target<'_>) -> Vec<PlaceId> {
    let Kind::Struct(record) = &types.places[target.places.record].kind else {
        return Vec::new();
    };
    let has_id = record
        .fields
        .iter()
        .any(|field| ID_FIELDS.contains(&field.name.as_str()));
    let mut places = Vec::new();
    for field in &record.fields {
        let place = &types.places[field.place];
        let is_id = match class_of(place) {
            None => false,
            // A variant has the type of the key. A string may be a name or a picture that is like it.
            Some(Class::Variant) if target.class == Class::Variant => true,
            Some(_) if field.name == "name" => {
                !has_id
                    && place
                        .values
                        .iter()
                        .all(|value| is_identifier(&value.node.key()))
            }
            Some(_) => ID_FIELDS.contains(&field.name.as_str()),
        };
        if is_id
            && !target.has_id_field
            && place.values.len() == target.ids.len()
            && place.values.iter().all(|value| target.is_own_id(value))
        {
            places.push(field.place);
        }
    }
    places
}

fn naming(place: &Place<'_>, collection: &str) -> Naming {
    let mut names = place.wrappers.iter().copied().chain([&*place.label]);
    if names.clone().any(|name| echoes(name, collection)) {
        Naming::Subject
    } else if names.any(|name| subject(name).is_some_and(|word| words(collection).contains(&word)))
    {
        Naming::OneWord
    } else {
        Naming::Unrelated
    }
}

/// Whether a whole number is named as an id is. `level` and `items` are amounts as often.
fn is_named_id(place: &Place<'_>) -> bool {
    let mut names = place.wrappers.iter().copied().chain([&*place.label]);
    names.any(|name| words(name).last().is_some_and(|word| word == "id"))
        && !words(&place.label)
            .iter()
            .any(|word| LIMITS.contains(&word.as_str()))
}

fn referred(place: &Place<'_>, targets: &[Target<'_>]) -> Referred {
    let Some(class) = class_of(place) else {
        return Referred::Perhaps(BTreeSet::new());
    };
    // An empty string stands for no record.
    let values = Vec::from_iter(
        place
            .values
            .iter()
            .filter(|value| !value.node.key().is_empty()),
    );
    let ids: HashSet<_> = values.iter().map(|value| value.node.key()).collect();
    let has_all = |target: &&Target<'_>| {
        target.class == class && !ids.is_empty() && ids.iter().all(|id| target.ids.contains_key(id))
    };
    // Such values are pictures or texts that are named after their record.
    let are_own_ids = |target: &&Target<'_>| {
        2 * values
            .iter()
            .filter(|value| target.is_own_id(value))
            .count()
            >= values.len()
    };
    let (own, mut fitting): (Vec<_>, Vec<_>) =
        targets.iter().filter(has_all).partition(are_own_ids);
    let best = fitting
        .iter()
        .map(|target| naming(place, target.name))
        .max();
    let is_evident = match (best, class) {
        (None, _) => false,
        (Some(best), Class::Number) => best == Naming::Subject && is_named_id(place),
        (Some(Naming::Subject), _) => true,
        _ if !own.is_empty() => false,
        // `Enemy(Pawn)` is no key by chance.
        (_, Class::Variant) if ids.iter().any(|id| id.contains('(')) => true,
        // Nor is `lamp_oil`.
        _ if ids.iter().any(|id| is_identifier(id) && id.contains('_')) => true,
        (Some(best), _) => {
            let count = count_words(ids.iter());
            let is_most = fitting.iter().any(|target| 2 * count > target.ids.len());
            count + (best as usize).max(is_most.into()) >= ENOUGH_IDS
        }
    };
    let is_possible = is_evident || own.is_empty() && count_words(ids.iter()) > 0;
    fitting.retain(|target| is_possible && Some(naming(place, target.name)) == best);
    // A collection that lies within all the others is the closest fit.
    let is_within_all = |own: &&&Target<'_>| {
        fitting.iter().all(|other| {
            other.owner == own.owner || other.ids.len() > own.ids.len() && other.includes(own)
        })
    };
    match fitting.iter().find(is_within_all) {
        Some(closest) if is_evident => Referred::Collection(closest.owner),
        _ => Referred::Perhaps(fitting.iter().map(|own| own.owner).collect()),
    }
}
