//! Finds the whole numbers that stand for floats, as in `(0, 2.5)` and `(x: 0, y: 2.5)`.

use std::collections::{HashMap, HashSet};

use super::names::{subject, words};
use super::types::{Kind, PlaceId, Struct, Types};

/// An item that is whole so many times, beside floats that always have their point, is meant to be whole.
const ENOUGH_VALUES: usize = 3;

const CHANNELS: &[&str] = &["r", "g", "b", "a"];

/// Fields whose names differ only in the words of one of these have one type.
const SIBLINGS: [&[&str]; 5] = [
    &["x", "y", "z", "w"],
    &["width", "height"],
    CHANNELS,
    &["min", "max"],
    &["start", "end"],
];

/// Makes floats of the whole numbers in a tuple of numbers, if it has floats, or if a like-named tuple has only those.
pub(super) fn widen_tuples(types: &mut Types<'_>) {
    let mut tuples: Vec<(Option<String>, Vec<PlaceId>)> = Vec::new();
    for place in &types.places {
        let is_number = |item: &PlaceId| {
            let item = &types.places[*item];
            matches!(item.kind, Kind::Integer | Kind::Float) && item.wrappers.is_empty()
        };
        // The items of `V(1, 2.5)` are arguments, which need not be alike.
        if let Kind::Tuple(items, _) = &place.kind
            && items.iter().all(is_number)
            && (items.len() > 2 || place.values.iter().any(|value| !value.is_inline))
        {
            tuples.push((subject(&place.label), items.clone()));
        }
    }
    let is_float =
        |types: &Types<'_>, item: PlaceId| matches!(types.places[item].kind, Kind::Float);
    let mut vectors = HashSet::new();
    for (subject, items) in &tuples {
        let floats = items.iter().filter(|item| is_float(types, **item));
        let mut floats = floats
            .flat_map(|item| &types.places[*item].values)
            .peekable();
        let is_vector = floats.peek().is_some()
            && (types.places[items[0]].values.len() < ENOUGH_VALUES
                || floats.any(|value| !value.is_float())
                || items.iter().all(|item| is_float(types, *item)));
        if is_vector {
            vectors.extend(subject.as_ref().map(|subject| (subject, items.len())));
            widen(types, items);
        }
    }
    for (subject, items) in &tuples {
        if (subject.as_ref()).is_some_and(|subject| vectors.contains(&(subject, items.len()))) {
            widen(types, items);
        }
    }
}

/// Makes floats of the whole numbers in a struct that have a float as their sibling.
pub(super) fn widen_fields(types: &mut Types<'_>) {
    let defined = types.definitions.values().map(|(_, kind)| kind);
    let mut items = Vec::new();
    for kind in types.places.iter().map(|place| &place.kind).chain(defined) {
        match kind {
            Kind::Struct(own) => items.extend(beside_floats(types, own)),
            Kind::Tagged(_, branches) => {
                items.extend(
                    branches
                        .iter()
                        .flat_map(|(_, own)| beside_floats(types, own)),
                );
            }
            _ => {}
        }
    }
    widen(types, &items);
}

/// The numbers of a struct among whose siblings is a float.
fn beside_floats(types: &Types<'_>, own: &Struct) -> Vec<PlaceId> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for field in &own.fields {
        if !matches!(types.places[field.place].kind, Kind::Integer | Kind::Float) {
            continue;
        }
        for siblings in SIBLINGS {
            let (found, rest): (Vec<_>, Vec<_>) = (words(&field.name).into_iter())
                .partition(|word| siblings.contains(&word.as_str()));
            if !found.is_empty() {
                groups
                    .entry((siblings, rest))
                    .or_default()
                    .push(field.place);
            }
        }
    }
    groups.retain(|(siblings, _), group| {
        let (floats, wholes): (Vec<_>, Vec<_>) = (group.iter().map(|id| &types.places[*id]))
            .partition(|place| matches!(place.kind, Kind::Float));
        let mut wholes = wholes.iter().flat_map(|place| &place.values);
        // In `(r: 255, g: 0, b: 0, a: 0.5)` the colours are bytes.
        let has_bytes =
            *siblings == CHANNELS && wholes.any(|value| !matches!(value.node.source(), "0" | "1"));
        !floats.is_empty() && !has_bytes
    });
    groups.into_values().flatten().collect()
}

fn widen(types: &mut Types<'_>, items: &[PlaceId]) {
    for &item in items {
        types.places[item].kind = Kind::Float;
    }
}
