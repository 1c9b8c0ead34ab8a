//! Merges RON field by field and record by record, comments included.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Merger, Versions};
use crate::ron::{Document, Item, Items, Node, NodeKind, Token, tokens};

/// What makes an item the same item in another version.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Identity {
    /// Its field's name, its key, or its id, and how many of that name stand before it.
    Named(String, usize),
    /// Its position in the base.
    Position(usize),
    /// The text of an item that is not in the base, and how many like it stand before it.
    New(String, usize),
}

impl Merger<'_> {
    pub(super) fn documents(&mut self, documents: Versions<&Document>) -> String {
        let roots = documents.map(Document::root);
        let before = self.trivia(
            roots.map(|root| &root.document().text()[..root.span().start()]),
            "the top of the file",
        );
        let value = self.value(roots, "");
        before
            + &value
            + &self.trivia(
                roots.map(|root| &root.document().text()[root.span().end()..]),
                "the end of the file",
            )
    }

    fn value(&mut self, nodes: Versions<Node<'_>>, place: &str) -> String {
        let sources = nodes.map(Node::source);
        if let Some(agreed) = sources.agreed() {
            return agreed.to_owned();
        }
        let is_alike = |node: &Node<'_>| node.is_container() && node.name() == nodes.base.name();
        if nodes.all(is_alike)
            && (nodes.all(|node| node.kind() == nodes.base.kind())
                || nodes.all(|node| node.is_struct()))
        {
            return self.container(nodes.map(Items::of), place);
        }
        self.conflict(
            if place.is_empty() {
                "the whole file"
            } else {
                place
            },
            Some(sources.ours),
            Some(sources.theirs),
        );
        self.side.of(sources.ours, sources.theirs).to_owned()
    }

    /// White space and comments. A change of spacing alone gives way to any other change.
    fn trivia(&mut self, texts: Versions<&str>, place: &str) -> String {
        if let Some(agreed) = texts.agreed() {
            return agreed.to_owned();
        }
        let words = texts.map(|text| text.split_whitespace().collect::<Vec<_>>());
        if words.ours == words.base || words.theirs == words.base {
            return if words.ours == words.base {
                texts.theirs
            } else {
                texts.ours
            }
            .to_owned();
        }
        let place = format!(
            "a comment at {}",
            if place.is_empty() {
                "the top of the file"
            } else {
                place
            }
        );
        // Lines of two versions could open or close a block comment, or a bracket, between them.
        if texts.all(|text| {
            !text.contains("/*")
                && tokens(text).all(|(token, _)| matches!(token, Token::Blank | Token::Comment))
        }) {
            return self.lines(texts, Some(&place));
        }
        self.conflict(place, Some(texts.ours), Some(texts.theirs));
        self.side.of(texts.ours, texts.theirs).to_owned()
    }

    fn container(&mut self, versions: Versions<Items<'_>>, place: &str) -> String {
        let identities = versions
            .as_ref()
            .map(|items| identities(items, &versions.base, self.id_fields));
        let positions = identities
            .as_ref()
            .map(|identities| identities.iter().zip(0..).collect::<HashMap<_, usize>>());
        let mut merged = versions.theirs.clone();
        merged.head = self.trivia(versions.as_ref().map(|items| items.head.as_str()), place);
        merged.foot = self.trivia(versions.as_ref().map(|items| items.foot.as_str()), place);
        merged.has_last_comma = versions
            .as_ref()
            .map(|items| items.has_last_comma)
            .agreed()
            .unwrap_or(true);
        merged.items = order(identities.as_ref())
            .into_iter()
            .filter_map(|identity| {
                let [base, ours, theirs] = [
                    (&versions.base, &positions.base),
                    (&versions.ours, &positions.ours),
                    (&versions.theirs, &positions.theirs),
                ]
                .map(|(items, positions)| {
                    positions
                        .get(identity)
                        .map(|&position| &items.items[position])
                });
                let inner = match identity {
                    Identity::Named(name, _) if place.is_empty() => name.clone(),
                    Identity::Named(name, _) => format!("{place}.{name}"),
                    Identity::Position(index) => format!("{place}[{index}]"),
                    Identity::New(..) => place.to_owned(),
                };
                self.item(Versions { base, ours, theirs }, &inner)
            })
            .collect();
        merged.join()
    }

    fn item<'a>(&mut self, versions: Versions<Option<&Item<'a>>>, place: &str) -> Option<Item<'a>> {
        let Some(items) = versions.transpose() else {
            // One side added or removed it. Spacing is no reason to ask.
            let meaning = versions.map(|item| {
                item.map(|item| {
                    [&item.comment, &item.value, &item.tail]
                        .map(|text| text.split_whitespace().collect::<String>())
                })
            });
            let kept = match meaning.as_ref().agreed() {
                Some(_) if meaning.ours == meaning.base => versions.theirs,
                Some(_) => versions.ours,
                None => {
                    self.conflict(
                        place,
                        versions.ours.map(|item| item.value.as_str()),
                        versions.theirs.map(|item| item.value.as_str()),
                    );
                    self.side.of(versions.ours, versions.theirs)
                }
            };
            return kept.cloned();
        };
        let mut part =
            |text: for<'b> fn(&'b Item<'a>) -> &'b str| self.trivia(items.map(text), place);
        let (space, comment, key) = (
            part(|item| &item.space),
            part(|item| &item.comment),
            part(|item| &item.key),
        );
        let (gap, tail) = (part(|item| &item.gap), part(|item| &item.tail));
        let value = self.value(items.map(|item| item.node).transpose()?, place);
        Some(Item {
            space,
            comment,
            key,
            value,
            gap,
            tail,
            ..Item::default()
        })
    }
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

/// The id in the base of each record that has been renamed. Its `was` says so, or else that nothing else has changed in its place.
fn former_ids(own: &Items<'_>, base: &Items<'_>, id_fields: &[&str]) -> HashMap<String, String> {
    let id = |item: &Item<'_>| Some(id_of(item, id_fields)?.0);
    let [own_ids, base_ids] =
        [own, base].map(|items| items.items.iter().filter_map(id).collect::<HashSet<_>>());
    let mut gone: HashSet<&String> = base_ids.difference(&own_ids).collect();
    let renamed = |(position, item): (usize, &Item<'_>)| {
        let (new, fields) = id_of(item, id_fields).filter(|(new, _)| !base_ids.contains(new))?;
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
            .filter(|old| rest(old) == rest(item))
            .and_then(id);
        Some((new, was.chain(in_its_place).find(|old| gone.remove(old))?))
    };
    own.items.iter().enumerate().filter_map(renamed).collect()
}

/// The identity of each item. Those with no name are matched with the base by their text, and
/// failing that by their likeness.
fn identities(own: &Items<'_>, base: &Items<'_>, id_fields: &[&str]) -> Vec<Identity> {
    let former = former_ids(own, base, id_fields);
    let name = |item: &Item<'_>| {
        item.name.clone().or_else(|| {
            id_of(item, id_fields).map(|(id, _)| former.get(&id).cloned().unwrap_or(id))
        })
    };
    let is_tuple = own.items.len() == base.items.len() && base.is_tuple();
    let mut unmatched: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for (position, item) in base
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| name(item).is_none())
    {
        unmatched
            .entry(&item.value)
            .or_default()
            .push_back(position);
    }
    let is_in_place = |position: usize| {
        is_tuple
            || base
                .items
                .get(position)
                .zip(own.items.get(position))
                .is_some_and(|(old, new)| old.value == new.value)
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
                unmatched.get_mut(item.value.as_str())?.pop_front()
            }
        })
        .collect();
    let mut left_over: Vec<usize> = unmatched.into_values().flatten().collect();
    left_over.sort_unstable();
    let changed: Vec<usize> = (0..matches.len())
        .filter(|&position| matches[position].is_none() && name(&own.items[position]).is_none())
        .collect();
    for (new, old) in pairs(own, &changed, base, &left_over) {
        matches[new] = Some(old);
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
        (None, None) => Identity::New(item.value.clone(), count(&item.value)),
    };
    own.items.iter().zip(matches).map(identity).collect()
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
    let parts = |items: &Items<'_>, position: usize| -> Vec<String> {
        let node = items.items[position].node;
        node.into_iter()
            .flat_map(Node::children)
            .map(|part| part.source().split_whitespace().collect())
            .collect()
    };
    let likeness = |new: usize, old: usize| {
        let shared = parts(own, new)
            .iter()
            .zip(parts(base, old))
            .filter(|(new, old)| *new == old)
            .count();
        (shared, new == old && own.items.len() == base.items.len())
    };
    if changed.len().saturating_mul(gone.len()) > MAX_PAIRS {
        return changed
            .iter()
            .filter(|&&new| own.items.len() == base.items.len() && gone.binary_search(&new).is_ok())
            .map(|&new| (new, new))
            .collect();
    }
    let is_best = |&(new, old): &(usize, usize)| {
        let rivals = changed
            .iter()
            .filter(|&&other| other != new)
            .map(|&other| (other, old));
        rivals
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

/// Every identity of either side: in our order if we have reordered, and else in theirs.
fn order(versions: Versions<&Vec<Identity>>) -> Vec<&Identity> {
    let sets = versions.map(|identities| identities.iter().collect::<HashSet<_>>());
    let have_reordered = !versions
        .ours
        .iter()
        .filter(|identity| sets.base.contains(identity))
        .eq(versions
            .base
            .iter()
            .filter(|identity| sets.ours.contains(identity)));
    let (leading, leading_set, other) = if have_reordered {
        (versions.ours, &sets.ours, versions.theirs)
    } else {
        (versions.theirs, &sets.theirs, versions.ours)
    };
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
