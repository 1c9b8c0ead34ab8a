//! Says which items of a container's three versions are the same item, and in which order they are merged.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::{MergeSide, Versions};
use crate::ron::{Item, Items, Node, NodeKind, Token, tokens};

/// What makes an item the same item in another version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    /// Its field's name, its key, or its id, and how many of that name stand before it.
    Named(String, usize),
    /// Its position in the base.
    Position(usize),
    /// The text of an item that is not in the base, and how many like it stand before it.
    New(String, usize),
}

/// What a text says, however it is spaced.
pub(super) fn meaning(text: &str) -> Vec<&str> {
    let words = tokens(text).filter(|(token, _)| *token != Token::Blank);
    Vec::from_iter(
        words
            .map(|(_, range)| text[range].trim_end())
            .filter(|word| *word != ","),
    )
}

/// The identity of each item of each version. If they are `by_position`, a side that has as many as the base has moved none.
pub(super) fn identify(
    versions: Versions<&Items<'_>>,
    id_fields: &[&str],
    by_position: bool,
) -> Versions<Vec<Identity>> {
    let [ours, theirs] =
        [versions.ours, versions.theirs].map(|own| former_ids(own, versions.base, id_fields));
    // A new name that the other side has given to another record is a conflict about that name.
    let undisputed = |own: &FormerIds, other: &FormerIds, others: &Items<'_>| {
        let mut former = own.clone();
        for name in others
            .items
            .iter()
            .filter_map(|item| name_of(item, id_fields))
        {
            if other.get(&name) != own.get(&name) {
                former.remove(&name);
            }
        }
        former
    };
    let of = |own, former| identities(own, versions.base, id_fields, &former, by_position);
    Versions {
        base: of(versions.base, FormerIds::new()),
        ours: of(versions.ours, undisputed(&ours, &theirs, versions.theirs)),
        theirs: of(versions.theirs, undisputed(&theirs, &ours, versions.ours)),
    }
}

/// Whether both sides have put items of their own in the place of one that has no name.
pub(super) fn have_both_replaced(identities: Versions<&Vec<Identity>>) -> bool {
    let sets = identities.map(HashSet::<_>::from_iter);
    let [ours, theirs] = [&sets.ours, &sets.theirs].map(|own| {
        HashSet::<_>::from_iter(
            own.iter()
                .filter(|identity| matches!(identity, Identity::New(..))),
        )
    });
    let is_gone = |identity: &&Identity| {
        matches!(identity, Identity::Position(_))
            && !sets.ours.contains(identity)
            && !sets.theirs.contains(identity)
    };
    !ours.is_empty() && !theirs.is_empty() && ours != theirs && sets.base.iter().any(is_gone)
}

/// The value of an item, inside any newtypes.
fn record_of<'a>(item: &Item<'a>) -> Option<Node<'a>> {
    let inner = |node: &Node<'a>| node.only_child().filter(|_| node.kind() == NodeKind::Tuple);
    std::iter::successors(item.node, inner).last()
}

/// The id of an item, and the fields that it is made of.
fn id_of<'f>(item: &Item<'_>, id_fields: &'f [&'f str]) -> Option<(String, &'f [&'f str])> {
    let record = record_of(item).filter(|_| item.name.is_none())?;
    [id_fields, &["id"]].into_iter().find_map(|fields| {
        let parts: Option<Vec<_>> = fields
            .iter()
            .map(|field| Some(record.get(field)?.key()))
            .collect();
        Some((parts.filter(|parts| !parts.is_empty())?.join("+"), fields))
    })
}

/// Its field's name, its key or its id.
fn name_of(item: &Item<'_>, id_fields: &[&str]) -> Option<String> {
    item.name
        .clone()
        .or_else(|| Some(id_of(item, id_fields)?.0))
}

/// The name in the base of each record that has been renamed, under its new one.
type FormerIds = HashMap<String, String>;

/// A record has been renamed if its `was` says so, or else if nothing else has changed in its place.
fn former_ids(own: &Items<'_>, base: &Items<'_>, id_fields: &[&str]) -> FormerIds {
    if own.kind() == NodeKind::Struct {
        return FormerIds::new();
    }
    let id = |item: &Item<'_>| name_of(item, id_fields);
    let [own_ids, base_ids] =
        [own, base].map(|items| items.items.iter().filter_map(id).collect::<HashSet<_>>());
    let mut gone: HashSet<&String> = base_ids.difference(&own_ids).collect();
    let renamed = |(position, item): (usize, &Item<'_>)| {
        let new = id(item).filter(|new| !base_ids.contains(new))?;
        let fields = id_of(item, id_fields).map_or(&[][..], |(_, fields)| fields);
        let rest = |item: &Item<'_>| -> Vec<String> {
            let entries = record_of(item).into_iter().flat_map(Node::entries);
            entries
                .filter(|(key, _)| !fields.contains(&&*key.key()))
                .map(|(key, value)| format!("{}{}", key.key(), value.source()))
                .collect()
        };
        let was = record_of(item)?
            .get("was")
            .into_iter()
            .flat_map(|was| was.as_some().unwrap_or(was).children())
            .map(|id| id.key().into_owned());
        let in_its_place = base
            .items
            .get(position)
            .filter(|old| rest(old) == rest(item) && !rest(item).is_empty())
            .and_then(id);
        Some((new, was.chain(in_its_place).find(|old| gone.remove(old))?))
    };
    own.items.iter().enumerate().filter_map(renamed).collect()
}

/// The identity of each item. Those with no name are matched with the base by their text, and
/// failing that by their likeness.
fn identities(
    own: &Items<'_>,
    base: &Items<'_>,
    id_fields: &[&str],
    former: &FormerIds,
    by_position: bool,
) -> Vec<Identity> {
    let name =
        |item: &Item<'_>| name_of(item, id_fields).map(|id| former.get(&id).cloned().unwrap_or(id));
    let is_by_position = by_position && own.items.len() == base.items.len();
    let mut unmatched: HashMap<Vec<&str>, VecDeque<usize>> = HashMap::new();
    for (position, item) in base
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| name(item).is_none())
    {
        unmatched
            .entry(meaning(&item.value))
            .or_default()
            .push_back(position);
    }
    let is_in_place = |position: usize| {
        is_by_position
            || base
                .items
                .get(position)
                .zip(own.items.get(position))
                .is_some_and(|(old, new)| {
                    old.value == new.value || meaning(&old.value) == meaning(&new.value)
                })
    };
    for positions in unmatched.values_mut() {
        positions.retain(|&position| !is_in_place(position));
    }
    let mut matches: Vec<Option<usize>> = own
        .items
        .iter()
        .enumerate()
        .map(|(position, item)| {
            if is_in_place(position) {
                Some(position)
            } else {
                unmatched.get_mut(&meaning(&item.value))?.pop_front()
            }
        })
        .collect();
    let mut left_over: Vec<usize> = unmatched.into_values().flatten().collect();
    left_over.sort_unstable();
    // An item can have been changed only where it stands: after the same unchanged one.
    let mut slots = HashMap::<Option<usize>, [Vec<usize>; 2]>::new();
    let mut previous = None;
    for (position, matched) in matches.iter().enumerate() {
        previous = matched.or(previous);
        if matched.is_none() && name(&own.items[position]).is_none() {
            slots.entry(previous).or_default()[0].push(position);
        }
    }
    let kept = BTreeSet::from_iter(matches.iter().flatten().copied());
    for position in left_over {
        slots
            .entry(kept.range(..position).next_back().copied())
            .or_default()[1]
            .push(position);
    }
    for [changed, gone] in slots.values() {
        for (new, old) in pairs(own, changed, base, gone) {
            matches[new] = Some(old);
        }
    }
    let mut counts = HashMap::new();
    let mut count = |text: &str| {
        let seen = counts.entry(text.to_owned()).or_insert(0);
        *seen += 1;
        *seen - 1
    };
    let identity = |(item, matched): (&Item<'_>, Option<usize>)| match (name(item), matched) {
        (Some(name), _) => Identity::Named(name.clone(), count(&name)),
        (None, Some(position)) => Identity::Position(position),
        (None, None) => {
            let text = meaning(&item.value).join(" ");
            Identity::New(text.clone(), count(&text))
        }
    };
    own.items.iter().zip(matches).map(identity).collect()
}

/// The name of an item's variant, and what it has under each field's name or at each position.
fn parts<'a>(item: &Item<'a>) -> BTreeSet<(String, Vec<&'a str>)> {
    let Some(node) = record_of(item)
        .filter(|node| node.is_container())
        .or(item.node)
    else {
        return BTreeSet::new();
    };
    let name = item
        .node
        .and_then(Node::name)
        .map(|name| (String::new(), vec![name]));
    let mut parts = BTreeSet::from_iter(name);
    if matches!(node.kind(), NodeKind::Struct | NodeKind::Map) {
        parts.extend(
            node.entries()
                .map(|(key, value)| (key.key().into_owned(), meaning(value.source()))),
        );
    } else {
        parts.extend(
            (0..)
                .zip(node.children())
                .map(|(index, value): (usize, _)| (index.to_string(), meaning(value.source()))),
        );
    }
    parts
}

/// Which of the `changed` items are which of the base's that are `gone`. A wrong pair would put an edit
/// on another item, where a missed one only asks a question, so each must be the other's clear best.
fn pairs(
    own: &Items<'_>,
    changed: &[usize],
    base: &Items<'_>,
    gone: &[usize],
) -> Vec<(usize, usize)> {
    /// With more pairs than this to weigh, only those in the same position are.
    const MAX_PAIRS: usize = 10_000;
    if changed.len().saturating_mul(gone.len()) > MAX_PAIRS {
        return changed
            .iter()
            .filter(|&&new| own.items.len() == base.items.len() && gone.binary_search(&new).is_ok())
            .map(|&new| (new, new))
            .collect();
    }
    let [own_parts, base_parts] = [(own, changed), (base, gone)].map(|(items, positions)| {
        HashMap::<_, _>::from_iter(
            positions
                .iter()
                .map(|&position| (position, parts(&items.items[position]))),
        )
    });
    let likeness = |new: usize, old: usize| {
        let shared = own_parts[&new].intersection(&base_parts[&old]).count();
        (shared, new == old && own.items.len() == base.items.len())
    };
    let is_best = |&(new, old): &(usize, usize)| {
        let rivals = changed
            .iter()
            .filter(|&&other| other != new)
            .map(|&other| (other, old));
        let has_likeness = likeness(new, old).0 > 0 || base_parts[&old].len() <= 1;
        has_likeness
            && rivals
                .chain(
                    gone.iter()
                        .filter(|&&other| other != old)
                        .map(|&other| (new, other)),
                )
                .all(|(a, b)| likeness(a, b) < likeness(new, old))
    };
    let best_for = |&new: &usize| {
        gone.iter()
            .map(|&old| (new, old))
            .max_by_key(|&(new, old)| likeness(new, old))
    };
    changed
        .iter()
        .filter_map(best_for)
        .filter(is_best)
        .collect()
}

/// The side whose order of the items is kept. There is none if each has reordered them in its own way.
pub(super) fn leading_side(versions: Versions<&Vec<Identity>>) -> Option<MergeSide> {
    let sets = versions.map(HashSet::<_>::from_iter);
    let is_in_both = |identity: &&Identity| sets.all(|set| set.contains(identity));
    let orders = versions.map(|own| Vec::from_iter(own.iter().filter(is_in_both)));
    let agreed = orders.as_ref().agreed()?;
    let our_old = versions.ours.iter().filter(|own| sets.base.contains(own));
    let have_reordered = !our_old.eq(versions.base.iter().filter(|own| sets.ours.contains(own)));
    Some(if have_reordered && *agreed == orders.ours {
        MergeSide::Ours
    } else {
        MergeSide::Theirs
    })
}

/// Every identity of either side, in the order of `side`.
pub(super) fn order(versions: Versions<&Vec<Identity>>, side: MergeSide) -> Vec<&Identity> {
    let (leading, other) = side.of(
        (versions.ours, versions.theirs),
        (versions.theirs, versions.ours),
    );
    let leading_set = HashSet::<_>::from_iter(leading);
    // What only the other side has goes after the shared item that it follows there.
    let mut followers: HashMap<Option<&Identity>, Vec<&Identity>> = HashMap::new();
    let mut anchor = None;
    for identity in other {
        if leading_set.contains(identity) {
            anchor = Some(identity);
        } else {
            followers.entry(anchor).or_default().push(identity);
        }
    }
    let mut after = |anchor| followers.remove(&anchor).unwrap_or_default();
    after(None)
        .into_iter()
        .chain(
            leading
                .iter()
                .flat_map(|identity| [vec![identity], after(Some(identity))].concat()),
        )
        .collect()
}
