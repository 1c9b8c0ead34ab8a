//! A container cut into items, each with its comments, which can be changed and joined again.
//!
//! Cutting and joining with no change between gives back the same text.

use super::document::{Node, NodeKind};
use super::print::{Ron, Style, Wrapping};
use super::scanner::{Token, blanks_end, comment_end, tokens, trivia_end};
use crate::text::indentation;

/// An item's text, in the order of the fields. A comma, if it has one, goes after `gap`.
#[derive(Clone, Default)]
pub struct Item<'a> {
    /// The white space after the item before. It belongs to the position, and stays when the item moves.
    pub(crate) space: String,
    /// The comments above the item, with the white space after them.
    pub(crate) comment: String,
    /// The name or key, with its colon and the space after that.
    pub key: String,
    /// The value.
    pub value: String,
    /// What stands between the value and its comma.
    pub(crate) gap: String,
    /// A comment at the end of the item's line.
    pub(crate) tail: String,
    /// What the key says, however it is spelled.
    pub name: Option<String>,
    /// The value as it was read, for an item that is not new.
    pub node: Option<Node<'a>>,
}

impl Item<'_> {
    /// Whether its name or key is `name`.
    pub fn has_key(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }
}

/// The text of an undamaged struct, tuple, list or map.
#[derive(Clone)]
pub struct Items<'a> {
    /// The name and the opening bracket, with a comment at the end of that line.
    pub(crate) head: String,
    /// The items, in order.
    pub items: Vec<Item<'a>>,
    pub(crate) has_last_comma: bool,
    /// What follows the last item, with the closing bracket.
    pub(crate) foot: String,
    node: Node<'a>,
}

impl<'a> Items<'a> {
    /// Splits a container into its items.
    pub fn of(node: Node<'a>) -> Self {
        let text = node.document().text().as_str();
        let mut at = tail_end(text, node.inside().start());
        let head = text[node.span().start()..at].to_owned();
        let pairs: Vec<_> = match node.kind() {
            NodeKind::Struct | NodeKind::Map => node
                .entries()
                .map(|(key, value)| (Some(key), value))
                .collect(),
            _ => node.children().map(|value| (None, value)).collect(),
        };
        let (mut items, mut has_last_comma) = (Vec::new(), false);
        for (key, value) in pairs {
            let (start, value_end) = (key.unwrap_or(value).span().start(), value.span().end());
            let comma = trivia_end(text, value_end);
            has_last_comma = text[comma..].starts_with(',');
            let (gap_end, tail_start) = if has_last_comma {
                (comma, comma + 1)
            } else {
                (value_end, value_end)
            };
            let (comment_start, end) = (blanks_end(text, at), tail_end(text, tail_start));
            items.push(Item {
                space: text[at..comment_start].to_owned(),
                comment: text[comment_start..start].to_owned(),
                key: text[start..value.span().start()].to_owned(),
                value: value.source().to_owned(),
                gap: text[value_end..gap_end].to_owned(),
                tail: text[tail_start..end].to_owned(),
                name: key.map(|key| key.key().into_owned()),
                node: Some(value),
            });
            at = end;
        }
        Self {
            head,
            items,
            has_last_comma,
            foot: text[at..node.span().end()].to_owned(),
            node,
        }
    }

    pub(crate) fn kind(&self) -> NodeKind {
        self.node.kind()
    }

    /// The text of the container.
    pub fn join(&self) -> String {
        let mut text = self.head.clone();
        let mut before = &self.head;
        for (index, item) in self.items.iter().enumerate() {
            self.end_comment(&mut text, before, &item.space);
            text.extend(
                [
                    &item.space,
                    &item.comment,
                    &item.key,
                    &item.value,
                    &item.gap,
                ]
                .map(String::as_str),
            );
            if index + 1 < self.items.len() || self.has_last_comma {
                text.push(',');
            }
            text.push_str(&item.tail);
            before = &item.tail;
        }
        self.end_comment(&mut text, before, &self.foot);
        text + &self.foot
    }

    /// Keeps a line comment at the end of `before` from swallowing `next`.
    fn end_comment(&self, text: &mut String, before: &str, next: &str) {
        if ends_in_line_comment(before) && !next.starts_with(['\r', '\n']) {
            text.push_str(&self.new_line());
        }
    }

    /// A line break, and the indentation of the container's own line.
    pub(crate) fn new_line(&self) -> String {
        crate::text::line_break(self.node.document().text()).to_owned() + self.own_indentation()
    }

    fn own_indentation(&self) -> &'a str {
        indentation(self.node.document().text(), self.node.span().start())
    }

    /// Adds an item at `index`, laid out like those around it.
    pub fn insert(&mut self, index: usize, key: Option<&Ron>, value: &Ron, style: &Style) {
        let own_indentation = self.own_indentation();
        let neighbour = self.items.get(index.saturating_sub(1));
        let mut space = match neighbour {
            Some(_) => self.typical_space(index),
            None if self.foot.contains('\n')
                || (matches!(self.node.kind(), NodeKind::List | NodeKind::Map)
                    && matches!(value, Ron::Group { closer: ')', .. })) =>
            {
                self.has_last_comma = true;
                if !self.foot.contains('\n') {
                    self.foot = format!(
                        "{}{own_indentation}{}",
                        style.line_break,
                        self.foot.trim_start()
                    );
                }
                format!("{}{own_indentation}{}", style.line_break, style.indent)
            }
            None => String::new(),
        };
        let neighbour = self.items.get(index.saturating_sub(1));
        let wrapping = match (neighbour, key) {
            _ if !space.contains('\n') => Wrapping::OneLine,
            (Some(neighbour), None) => Wrapping::like(&neighbour.value),
            _ => Wrapping::ByLength,
        };
        let colon = neighbour.and_then(|item| {
            [" : ", ":"]
                .into_iter()
                .find(|colon| item.key.ends_with(colon))
        });
        let key = key.map_or_else(String::new, |key| key.inline() + colon.unwrap_or(": "));
        let value = value.print(
            style,
            space
                .rsplit_once('\n')
                .map_or(own_indentation, |(_, indentation)| indentation),
            wrapping,
        );
        if let (0, Some(first)) = (index, self.items.first_mut()) {
            std::mem::swap(&mut first.space, &mut space);
        }
        self.items.insert(
            index,
            Item {
                space,
                key,
                value,
                ..Item::default()
            },
        );
    }

    /// The white space between two items near `index`. A blank line counts only if all items have one.
    fn typical_space(&self, index: usize) -> String {
        /// So many items tell a file's habit, and adding many then costs no more than their number.
        const SAMPLE: usize = 100;
        let later = &self.items[1..self.items.len().min(SAMPLE)];
        let near = &self.items[index.max(1).min(self.items.len() - 1)].space;
        match near.rfind('\n') {
            _ if later.len() > 1 && later.iter().all(|item| item.space == *near) => near.clone(),
            Some(newline) => {
                near[newline - usize::from(near[..newline].ends_with('\r'))..].to_owned()
            }
            None if later.is_empty() => " ".to_owned(),
            None => near.clone(),
        }
    }

    /// Takes out the item at `index`. Comments above it stay, since they may head a section.
    pub fn remove(&mut self, index: usize) {
        let removed = self.items.remove(index);
        match self.items.get_mut(index) {
            Some(next)
                if index == 0
                    || !removed.comment.is_empty()
                    || removed.space.len() > next.space.len() =>
            {
                next.space = removed.space;
                next.comment.insert_str(0, &removed.comment);
            }
            None if !removed.comment.is_empty() => {
                let comment = if self.foot.starts_with(['\r', '\n']) {
                    removed.comment.trim_end()
                } else {
                    &removed.comment
                };
                self.foot = format!("{}{comment}{}", removed.space, self.foot);
            }
            None if index == 0 && self.foot.trim_start().len() == 1 => {
                self.foot = self.foot.trim_start().to_owned();
            }
            _ => {}
        }
    }

    /// Removes each item that `is_unwanted`.
    pub fn remove_where(&mut self, is_unwanted: impl Fn(&Item<'a>) -> bool) {
        for index in (0..self.items.len()).rev() {
            if is_unwanted(&self.items[index]) {
                self.remove(index);
            }
        }
    }

    /// The last position at which an item can be added without a comma being put on another line.
    pub fn end_without_touching(&self) -> usize {
        let needs_comma = !self.has_last_comma
            && self.items.len() > 1
            && self
                .items
                .last()
                .is_some_and(|last| last.space.contains('\n'));
        self.items.len() - usize::from(needs_comma)
    }

    /// Moves the item at `from`, with its comments, so that it stands at `to`.
    pub fn reorder(&mut self, from: usize, to: usize) {
        let mut order: Vec<usize> = (0..self.items.len()).map(|index| 2 * index + 1).collect();
        order[from] = if from < to { 2 * to + 2 } else { 2 * to };
        self.arrange(order.into_iter());
    }

    /// Sorts the items, with their comments, by a rank for each.
    pub fn arrange(&mut self, ranks: impl Iterator<Item = usize>) {
        let spaces: Vec<String> = self.items.iter().map(|item| item.space.clone()).collect();
        let mut ranked: Vec<_> = ranks.zip(self.items.drain(..)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        self.items = ranked
            .into_iter()
            .zip(spaces)
            .map(|((_, item), space)| Item { space, ..item })
            .collect();
    }
}

/// The end of the comments from `start` to the end of its line, or `start` if the line holds more.
fn tail_end(text: &str, start: usize) -> usize {
    let mut at = start;
    loop {
        at = text.len() - text[at..].trim_start_matches([' ', '\t']).len();
        match comment_end(text, at) {
            Some(Ok(end)) => at = end,
            _ if text[at..].starts_with(['\r', '\n']) => return at,
            _ => return start,
        }
    }
}

pub(crate) fn ends_in_line_comment(text: &str) -> bool {
    text.contains("//")
        && tokens(text)
            .last()
            .is_some_and(|(token, range)| token == Token::Comment && text[range].starts_with("//"))
}
