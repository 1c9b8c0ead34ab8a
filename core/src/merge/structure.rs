//! Merges RON field by field and record by record, comments included.

use std::collections::HashMap;

use super::identity::{Identity, have_both_replaced, identify, leading_side, meaning, order};
use super::{MergeSide, MergedText, Versions, lines};
use crate::project::Collection;
use crate::ron::{Document, Item, Items, Node, NodeKind, Token, ends_in_line_comment, tokens};

pub(super) struct RonMerger<'m> {
    pub(super) collection: Option<&'m Collection>,
}

/// An item of a merged container.
struct MergedItem {
    text: MergedText,
    /// Whether it may end in a line comment.
    ends_in_comment: bool,
}

impl RonMerger<'_> {
    pub(super) fn documents(&self, documents: Versions<&Document>) -> MergedText {
        let roots = documents.map(Document::root);
        let before = roots.map(|root| &root.document().text()[..root.span().start()]);
        let after = roots.map(|root| &root.document().text()[root.span().end()..]);
        let mut text = trivia(before, "the top of the file");
        text.append(self.value(roots, ""));
        text.append(trivia(after, "the end of the file"));
        text
    }

    fn value(&self, nodes: Versions<Node<'_>>, place: &str) -> MergedText {
        let sources = nodes.map(Node::source);
        if sources.agreed().is_none() && have_like_parts(nodes) {
            self.container(nodes, place)
        } else {
            whole(sources, place)
        }
    }

    fn container(&self, nodes: Versions<Node<'_>>, place: &str) -> MergedText {
        let versions = nodes.map(Items::of);
        let id_fields = self
            .collection
            .map_or_else(Vec::new, |own| own.ids.fields());
        let identities = |by_position| identify(versions.as_ref(), &id_fields, by_position);
        let kind = nodes.base.kind();
        let usual = identities(kind == NodeKind::Tuple);
        let merged =
            |identities: &Versions<_>| self.in_order(versions.as_ref(), identities.as_ref(), place);
        let is_plain =
            kind == NodeKind::List && nodes.base.children().all(|item| !item.is_container());
        let text = match is_plain
            .then(|| identities(true))
            .filter(|by_position| *by_position != usual)
        {
            // Plain values that seem to have moved may have been set one by one. Both readings must come to the same.
            Some(by_position) => merged(&usual).filter(|text| {
                let is_same = |other: MergedText| {
                    MergeSide::BOTH.iter().all(|side| {
                        meaning(&other.resolved(*side)) == meaning(&text.resolved(*side))
                    })
                };
                merged(&by_position).is_some_and(is_same)
            }),
            None => merged(&usual),
        };
        text.unwrap_or_else(|| {
            MergedText::conflict_of_lines(place, nodes.ours.source(), nodes.theirs.source())
        })
    }

    /// There is nothing if the sides conflict over the container as a whole.
    fn in_order(
        &self,
        versions: Versions<&Items<'_>>,
        identities: Versions<&Vec<Identity>>,
        place: &str,
    ) -> Option<MergedText> {
        if have_both_replaced(identities) {
            return None;
        }
        let in_order_of = |side| self.items(versions, identities, side, place);
        Some(match leading_side(identities) {
            Some(side) => in_order_of(side),
            // The order of fields means nothing.
            None if versions.base.kind() == NodeKind::Struct => in_order_of(MergeSide::Ours),
            None => {
                let [ours, theirs] = MergeSide::BOTH.map(|side| in_order_of(side).resolved(side));
                let place = format!(
                    "the order of {}",
                    if place.is_empty() {
                        "the records"
                    } else {
                        place
                    }
                );
                MergedText::conflict_of_lines(&place, &ours, &theirs)
            }
        })
    }

    /// The whole container, with its items in the order of `side`.
    fn items(
        &self,
        versions: Versions<&Items<'_>>,
        identities: Versions<&Vec<Identity>>,
        side: MergeSide,
        place: &str,
    ) -> MergedText {
        let positions = identities.map(|own| HashMap::<_, usize>::from_iter(own.iter().zip(0..)));
        let items_of = |identity| Versions {
            base: positions
                .base
                .get(identity)
                .map(|&at| &versions.base.items[at]),
            ours: positions
                .ours
                .get(identity)
                .map(|&at| &versions.ours.items[at]),
            theirs: positions
                .theirs
                .get(identity)
                .map(|&at| &versions.theirs.items[at]),
        };
        let all = Vec::from_iter(
            order(identities, side)
                .into_iter()
                .map(|identity| (identity, items_of(identity))),
        );
        let stays = |(_, items): &(_, _)| comment_left_by(*items).is_none();
        let (first, last) = (all.iter().position(stays), all.iter().rposition(stays));
        let has_last_comma = versions
            .map(|items| items.has_last_comma)
            .agreed()
            .unwrap_or(true);

        let mut text = trivia(versions.map(|items| items.head.as_str()), place);
        let mut is_in_comment = may_end_in_comment(&text);
        let mut add = |part: MergedText, ends_in_comment: bool, may_be_absent: bool| {
            if is_in_comment && !part.starts_with_line_break() {
                text.push_str(&versions.theirs.new_line());
            }
            text.append(part);
            is_in_comment = ends_in_comment || is_in_comment && may_be_absent;
        };
        for (position, &(identity, items)) in all.iter().enumerate() {
            if let Some(comment) = comment_left_by(items) {
                add(
                    comment.as_str().into(),
                    ends_in_line_comment(&comment),
                    true,
                );
                continue;
            }
            let inner = match identity {
                Identity::Named(name, _) if place.is_empty() => name.clone(),
                Identity::Named(name, _) => format!("{place}.{name}"),
                Identity::Position(index) => format!("{place}[{index}]"),
                Identity::New(..) => place.to_owned(),
            };
            let space = space_before(items, versions, Some(position) == first);
            let comma = if has_last_comma || Some(position) != last {
                ","
            } else {
                ""
            };
            let item = self.item(items, &space, comma, &inner);
            add(
                item.text,
                item.ends_in_comment,
                items.ours.is_none() || items.theirs.is_none(),
            );
        }
        add(
            trivia(versions.map(|items| items.foot.as_str()), place),
            false,
            false,
        );
        text
    }

    /// An item that at least one side keeps.
    fn item(
        &self,
        versions: Versions<Option<&Item<'_>>>,
        space: &str,
        comma: &str,
        place: &str,
    ) -> MergedItem {
        if let Some(items) = versions.transpose() {
            return self.item_of_all(items, space, comma, place);
        }
        // Both have written out a field that was left out, perhaps to set different parts of it.
        if let (Some(ours), Some(theirs)) = (versions.ours, versions.theirs)
            && let Some(default) = ours
                .node
                .and_then(|node| self.collection?.default_in_place_of(node))
        {
            let base = Item {
                key: ours.key.clone(),
                node: Some(default.root()),
                ..Item::default()
            };
            let items = Versions {
                base: &base,
                ours,
                theirs,
            };
            if default.root().kind() != NodeKind::List
                && items
                    .map(|item| item.node)
                    .transpose()
                    .is_some_and(have_like_parts)
            {
                return self.item_of_all(items, space, comma, place);
            }
        }
        let written = |item: Option<&Item<'_>>| {
            item.map_or_else(String::new, |item| {
                [
                    space,
                    &item.comment,
                    &item.key,
                    &item.value,
                    &item.gap,
                    comma,
                    &item.tail,
                ]
                .concat()
            })
        };
        let is_agreed = versions.map(|item| item.map(meaning_of)).agreed().is_some();
        let sides = [versions.ours, versions.theirs];
        MergedItem {
            text: match versions.ours.or(versions.theirs) {
                kept if is_agreed => written(kept).as_str().into(),
                _ => {
                    MergedText::conflict(place, &written(versions.ours), &written(versions.theirs))
                }
            },
            ends_in_comment: sides
                .into_iter()
                .flatten()
                .any(|item| ends_in_line_comment(&item.tail)),
        }
    }

    /// An item that all three versions have.
    fn item_of_all(
        &self,
        items: Versions<&Item<'_>>,
        space: &str,
        comma: &str,
        place: &str,
    ) -> MergedItem {
        let nodes = items.map(|item| item.node.expect("it was read from a document"));
        let comment = trivia(items.map(|item| item.comment.as_str()), place);
        let mut rest = whole(items.map(|item| item.key.as_str()), place);
        rest.append(self.value(nodes, place));
        rest.append(trivia(items.map(|item| item.gap.as_str()), place));
        rest.push_str(comma);
        let tail = trivia(items.map(|item| item.tail.as_str()), place);
        let ends_in_comment = may_end_in_comment(&tail);
        rest.append(tail);
        let mut text = MergedText::from(space);
        text.append(comment);
        // A conflict in a single value takes in its name, its comma and the comment after it.
        let place = rest.conflicts().next().map(|first| first.place.clone());
        match place.filter(|_| !have_like_parts(nodes)) {
            Some(place) => {
                let [ours, theirs] = MergeSide::BOTH.map(|side| rest.resolved(side));
                text.append(MergedText::conflict(&place, &ours, &theirs));
            }
            None => text.append(rest),
        }
        MergedItem {
            text,
            ends_in_comment,
        }
    }
}

/// Text that is not merged in parts. A change of spacing alone gives way to any other change.
fn whole(texts: Versions<&str>, place: &str) -> MergedText {
    if let Some(agreed) = texts.agreed() {
        return agreed.into();
    }
    let meanings = texts.map(meaning);
    match meanings.as_ref().agreed() {
        Some(agreed) if *agreed == meanings.theirs => texts.theirs.into(),
        Some(_) => texts.ours.into(),
        None => MergedText::conflict(place, texts.ours, texts.theirs),
    }
}

/// Whether the values are containers of one kind, which are merged part by part.
fn have_like_parts(nodes: Versions<Node<'_>>) -> bool {
    let base = nodes.base;
    let is_like = |node: &Node<'_>| {
        node.kind() == base.kind()
            && (base.kind() != NodeKind::Tuple
                || node.children().count() == base.children().count())
    };
    nodes.all(|node| node.is_container() && node.name() == base.name())
        && (nodes.all(is_like) || nodes.all(|node| node.is_struct()))
}

fn meaning_of<'a>(item: &'a Item<'_>) -> [Vec<&'a str>; 5] {
    [&item.comment, &item.key, &item.value, &item.gap, &item.tail].map(|text| meaning(text))
}

/// If one side has removed the item and the other has not changed it, the comments that the other has put above it.
/// They stay, since they may head a section.
fn comment_left_by(items: Versions<Option<&Item<'_>>>) -> Option<String> {
    let (Some(base), (Some(kept), None) | (None, Some(kept))) =
        (items.base, (items.ours, items.theirs))
    else {
        return None;
    };
    let [old, new] = [base, kept].map(meaning_of);
    if old == new {
        return Some(String::new());
    }
    let added = kept
        .comment
        .strip_suffix(&base.comment)
        .filter(|_| old[1..] == new[1..])?;
    Some(kept.space.clone() + added.trim_end())
}

/// The white space before an item. On one line, the first item has less than the others.
fn space_before(
    items: Versions<Option<&Item<'_>>>,
    versions: Versions<&Items<'_>>,
    is_first: bool,
) -> String {
    let fitting = |item: Option<&Item<'_>>, all: &Items<'_>| {
        let item = item?;
        let was_first = std::ptr::eq(item, &all.items[0]);
        (was_first == is_first || item.space.contains('\n')).then(|| item.space.clone())
    };
    let spaces = Versions {
        base: fitting(items.base, versions.base),
        ours: fitting(items.ours, versions.ours),
        theirs: fitting(items.theirs, versions.theirs),
    };
    let spaces = spaces.as_ref().map(Option::as_deref);
    let own = spaces.agreed().flatten().or(spaces.theirs).or(spaces.ours);
    let usual = [versions.theirs, versions.ours, versions.base]
        .into_iter()
        .find_map(|all| Some(all.items.get(usize::from(!is_first))?.space.as_str()));
    own.or(usual).unwrap_or(" ").to_owned()
}

fn may_end_in_comment(text: &MergedText) -> bool {
    MergeSide::BOTH
        .iter()
        .any(|side| ends_in_line_comment(&text.resolved(*side)))
}

/// White space and comments, with any bracket. A change of spacing alone gives way to any other change.
fn trivia(texts: Versions<&str>, place: &str) -> MergedText {
    if let Some(agreed) = texts.agreed() {
        return agreed.into();
    }
    let words = texts.map(|text| Vec::from_iter(text.split_whitespace()));
    if words.ours == words.base {
        return texts.theirs.into();
    }
    if words.theirs == words.base || words.theirs == words.ours {
        return texts.ours.into();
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
    let is_line_comments = |text: &&str| {
        !text.contains("/*")
            && tokens(text).all(|(token, _)| matches!(token, Token::Blank | Token::Comment))
    };
    if texts.all(is_line_comments) {
        lines::merge(texts, Some(&place))
    } else {
        MergedText::conflict_of_lines(&place, texts.ours, texts.theirs)
    }
}
