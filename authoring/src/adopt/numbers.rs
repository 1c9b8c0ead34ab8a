//! Finds the whole numbers in tuples that stand for floats, as in `(0, 2.5)`.

use std::collections::HashSet;

use super::names::subject;
use super::types::{Kind, PlaceId, Types};

/// An item that is whole so many times, beside floats that always have their point, is meant to be whole.
const ENOUGH_VALUES: usize = 3;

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

fn widen(types: &mut Types<'_>, items: &[PlaceId]) {
    for &item in items {
        types.places[item].kind = Kind::Float;
    }
}
