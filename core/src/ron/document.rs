//! A RON file as its text plus a tree of spans over that text.

use std::borrow::Cow;
use std::sync::Arc;

use super::literal::{self, Number};
use super::print::Ron;
use super::{parser, scanner};
use crate::finding::RawFinding;
use crate::text::Span;

/// What a node is, as far as the text alone can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// `true` or `false`.
    Bool,
    /// A number in any spelling.
    Number,
    /// A string, raw or not.
    String,
    /// A bare name: a field, a variant or `None`.
    Name,
    /// `(a: 1)` or `Name(a: 1)`. Its children are names and values in turn.
    Struct,
    /// `(1, 2)`, `Name(1)` or `()`.
    Tuple,
    /// `[1, 2]`.
    List,
    /// Its children are keys and values in turn.
    Map,
    /// `'a'`.
    Char,
    /// `1..3` or `1..=3`. Its children are the bounds that it has.
    Range,
    /// A byte string, which no schema describes.
    Bytes,
    /// Text that could not be read, or that is missing. A finding says why.
    Error,
}

/// A node as it is stored. Nodes lie in the order of the text, each followed by its descendants.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeData {
    pub(super) span: Span,
    /// The number of nodes in its subtree, itself included.
    pub(super) size: u32,
    pub(super) kind: NodeKind,
    /// Whether a syntax error lies in it.
    pub(super) has_syntax_error: bool,
}

/// The extensions that a file enables and that change how it is read or written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extensions {
    /// Whether `Some(…)` may be left out.
    pub implicit_some: bool,
    /// Whether every struct must have its name.
    pub explicit_struct_names: bool,
    /// Whether a newtype is written as the value in it.
    pub unwrap_newtypes: bool,
    /// Whether the one value of a variant, or of a `Some`, has no brackets of its own.
    pub unwrap_variant_newtypes: bool,
    /// Whether the text was typed outside any file, so that it may be written as under any extensions.
    pub(crate) is_lenient: bool,
}

/// Parsed RON. The text is kept whole, so nothing of it can be lost.
#[derive(Debug)]
pub struct Document {
    text: Arc<String>,
    slots: Vec<NodeData>,
    /// The extensions that it enables.
    pub extensions: Extensions,
    /// Its syntax errors.
    pub findings: Vec<RawFinding>,
    /// Stretches whose reading is a guess, and about which nothing more should be said.
    guesses: Vec<Span>,
}

impl Document {
    /// Parses any text. What is wrong with it is in [`Self::findings`].
    pub fn parse(text: impl Into<Arc<String>>) -> Self {
        let text = text.into();
        let parser::ParseOutput {
            mut slots,
            extensions,
            findings,
            guesses,
        } = parser::parse(&text);
        slots.shrink_to_fit();
        Self {
            text,
            slots,
            extensions,
            findings,
            guesses,
        }
    }

    /// Parses a value that stands in no file, and may be written as under any extensions.
    pub fn lenient(text: String) -> Self {
        let mut document = Self::parse(text);
        document.extensions.implicit_some = true;
        document.extensions.is_lenient = true;
        document
    }

    /// The whole text.
    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    /// The outermost value.
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The node whose [`Node::index`] this is.
    pub(crate) fn node(&self, index: u32) -> Node<'_> {
        Node {
            document: self,
            index,
        }
    }

    /// Whether the text's form is broken. A repeated key or a `NaN` leaves it whole.
    pub fn has_syntax_error(&self) -> bool {
        self.root().has_syntax_error()
    }

    pub(crate) fn is_guess(&self, span: Span) -> bool {
        self.guesses.iter().any(|guess| guess.holds(span.start()))
    }
}

/// A value in a document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Node<'a> {
    fn slot(self) -> &'a NodeData {
        &self.document.slots[self.index as usize]
    }

    /// The document that it is in.
    pub fn document(self) -> &'a Document {
        self.document
    }

    /// Its position among the document's nodes. The root's is 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// What it is.
    pub fn kind(self) -> NodeKind {
        self.slot().kind
    }

    /// Where it is in the document's text.
    pub fn span(self) -> Span {
        self.slot().span
    }

    /// Whether a syntax error lies in it.
    pub fn has_syntax_error(self) -> bool {
        self.slot().has_syntax_error
    }

    /// Its text.
    #[inline]
    pub fn source(self) -> &'a str {
        &self.document.text[self.span().range()]
    }

    /// Whether it has brackets.
    pub fn is_container(self) -> bool {
        matches!(
            self.kind(),
            NodeKind::Struct | NodeKind::Tuple | NodeKind::List | NodeKind::Map
        )
    }

    /// Whether the node can be read as a struct. `()` is a struct with no fields.
    pub fn is_struct(self) -> bool {
        self.kind() == NodeKind::Struct || (self.kind() == NodeKind::Tuple && self.slot().size == 1)
    }

    /// The nodes directly in it.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children_from(self.document.node(self.index + 1))
    }

    /// `first`, which is one of its children, and those after it.
    pub(crate) fn children_from(self, first: Self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (mut next, end) = (first.index, self.index + self.slot().size);
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.document.node(next))?;
            next += child.slot().size;
            Some(child)
        })
    }

    /// The names and values of a struct, or the keys and values of a map.
    pub fn entries(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        let has_entries = matches!(self.kind(), NodeKind::Struct | NodeKind::Map);
        let mut children = self.children();
        std::iter::from_fn(move || has_entries.then(|| children.next().zip(children.next()))?)
    }

    /// The value under a field's name or a map's key. A range has a `start` and an `end`.
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        if self.kind() == NodeKind::Range {
            let is_start = |bound: Node<'_>| bound.span().start() == self.span().start();
            let mut bounds = self.children();
            return bounds.find(|bound| name == if is_start(*bound) { "start" } else { "end" });
        }
        self.entries()
            .find(|(key, _)| key.key() == name)
            .map(|(_, value)| value)
    }

    /// The one child of a node that has exactly one.
    pub fn only_child(self) -> Option<Node<'a>> {
        let mut children = self.children();
        children.next().filter(|_| children.next().is_none())
    }

    /// The one entry of a struct or map that has exactly one.
    pub fn only_entry(self) -> Option<(Node<'a>, Node<'a>)> {
        let mut entries = self.entries();
        entries.next().filter(|_| entries.next().is_none())
    }

    /// A bare name, or the name before a bracket.
    pub fn name(self) -> Option<&'a str> {
        let written = match self.kind() {
            NodeKind::Name | NodeKind::Bool => self.source(),
            NodeKind::Struct | NodeKind::Tuple => {
                let end = scanner::name_end(self.source(), 0)?;
                let has_bracket =
                    self.source()[scanner::trivia_end(self.source(), end)..].starts_with('(');
                has_bracket.then(|| &self.source()[..end])?
            }
            _ => return None,
        };
        Some(written.strip_prefix("r#").unwrap_or(written))
    }

    /// The first token of the node: what a finding about the node as a whole points at.
    pub fn head(self) -> Span {
        if !self.is_container() {
            return self.span();
        }
        let length =
            scanner::name_end(self.source(), 0).unwrap_or(self.source().ceil_char_boundary(1));
        Span::new(self.span().start(), self.span().start() + length)
    }

    /// What lies between the brackets of an undamaged container.
    pub(crate) fn inside(self) -> Span {
        let name = scanner::name_end(self.source(), 0).unwrap_or(0);
        let open = self.span().start() + scanner::trivia_end(self.source(), name);
        Span::new(open + 1, self.span().end() - 1)
    }

    pub(crate) fn as_bool(self) -> Option<bool> {
        (self.kind() == NodeKind::Bool).then(|| self.source() == "true")
    }

    pub(crate) fn as_number(self) -> Option<Number> {
        (self.kind() == NodeKind::Number).then(|| number(self.source()))?
    }

    #[inline]
    pub(crate) fn as_str(self) -> Option<Cow<'a, str>> {
        (self.kind() == NodeKind::String).then(|| literal::string(self.source()))?
    }

    /// The value in `Some(value)`.
    pub fn as_some(self) -> Option<Node<'a>> {
        (self.kind() == NodeKind::Tuple && self.name() == Some("Some"))
            .then(|| self.only_child())?
    }

    /// Whether it is `None`.
    pub fn is_none(self) -> bool {
        self.kind() == NodeKind::Name && self.source() == "None"
    }

    /// The node as the name of a field or the key of a map, the same however it is spelled.
    #[inline]
    pub fn key(self) -> Cow<'a, str> {
        if self.is_container() {
            return Ron::of(self).inline().into();
        }
        key(self.kind(), self.source())
    }
}

#[inline]
pub(super) fn key(kind: NodeKind, source: &str) -> Cow<'_, str> {
    match kind {
        NodeKind::Name => source.strip_prefix("r#").unwrap_or(source).into(),
        NodeKind::String => literal::string(source).unwrap_or(source.into()),
        NodeKind::Char => literal::character(source).map_or(source.into(), Cow::Owned),
        NodeKind::Number => match number(source) {
            Some(Number::Integer(integer)) => integer.to_string().into(),
            _ => source.into(),
        },
        _ => source.into(),
    }
}

fn number(source: &str) -> Option<Number> {
    literal::number(source).or_else(|| Some(Number::Integer(literal::byte(source)?.into())))
}
