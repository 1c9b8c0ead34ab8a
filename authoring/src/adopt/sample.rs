//! The values that types are inferred from.

use std::borrow::Cow;

use playbench_core::ProjectPath;
use playbench_core::ron::{Document, Extensions, Node, NodeKind};

/// A sound RON file.
pub(super) struct Source {
    pub(super) path: ProjectPath,
    pub(super) document: Document,
    /// Whether its author writes the name of every struct.
    pub(super) names_structs: bool,
}

impl Source {
    pub(super) fn new(path: ProjectPath, document: Document) -> Self {
        let (root, extensions) = (document.root(), document.extensions);
        let is_habit = root.name().is_some() && !has_unnamed_struct(root);
        Self {
            names_structs: (extensions.explicit_struct_names || is_habit)
                && !extensions.unwrap_variant_newtypes,
            path,
            document,
        }
    }
}

fn has_unnamed_struct(node: Node<'_>) -> bool {
    node.kind() == NodeKind::Struct && node.name().is_none()
        || node.children().any(has_unnamed_struct)
}

/// What a value is, apart from any name before its brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Bool,
    Number,
    String,
    Char,
    Bytes,
    List,
    Map,
    /// Also a range, and `()`.
    Struct,
    Tuple(usize),
    /// A name, with or without brackets.
    Variant,
}

/// One value in a file.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) source: &'a Source,
    pub(super) node: Node<'a>,
    /// Whether the node is a variant, or a `Some`, whose brackets are this value's too.
    pub(super) is_inline: bool,
}

impl<'a> Sample<'a> {
    pub(super) fn root(source: &'a Source) -> Self {
        Self {
            source,
            node: source.document.root(),
            is_inline: false,
        }
    }

    /// Another value of the same file.
    pub(super) fn at(self, node: Node<'a>) -> Self {
        Self {
            node,
            is_inline: false,
            ..self
        }
    }

    pub(super) fn extensions(self) -> Extensions {
        self.source.document.extensions
    }

    /// Its own name, bare or before its brackets.
    pub(super) fn name(self) -> Option<&'a str> {
        let has_none = self.is_inline || self.node.kind() == NodeKind::Bool;
        self.node.name().filter(|_| !has_none)
    }

    pub(super) fn is_some(self) -> bool {
        self.node.is_container() && self.name() == Some("Some")
    }

    /// Whether it is spelled as a float. Hexadecimal digits and bytes may have an `e` or an `f` too.
    pub(super) fn is_float(self) -> bool {
        let text = self.node.source();
        self.node.kind() == NodeKind::Number
            && text.contains(['.', 'e', 'E', 'f'])
            && !text.contains(['x', '\''])
    }

    /// Its class, if any name that it has is a variant's.
    pub(super) fn class(self) -> Class {
        self.name()
            .map_or_else(|| self.unnamed_class(), |_| Class::Variant)
    }

    /// Its class, if any name before its brackets is a struct's.
    pub(super) fn unnamed_class(self) -> Class {
        match self.node.kind() {
            NodeKind::Bool => Class::Bool,
            NodeKind::Number => Class::Number,
            NodeKind::String => Class::String,
            NodeKind::Char => Class::Char,
            NodeKind::Bytes | NodeKind::Error => Class::Bytes,
            NodeKind::List => Class::List,
            NodeKind::Map => Class::Map,
            NodeKind::Name => Class::Variant,
            NodeKind::Tuple if !self.node.is_struct() => Class::Tuple(self.node.children().count()),
            NodeKind::Struct | NodeKind::Range | NodeKind::Tuple => Class::Struct,
        }
    }

    /// The one value in its round brackets.
    pub(super) fn only_item(self) -> Option<Self> {
        let only = self.node.only_child();
        Some(self.at(only.filter(|_| self.node.kind() == NodeKind::Tuple)?))
    }

    /// The value inside any `Some` and any newtypes without names.
    pub(super) fn plain(mut self) -> Self {
        while let Some(inner) = self.only_item()
            && (self.is_some() || self.name().is_none())
        {
            self = inner;
        }
        self
    }

    /// What this variant or `Some` holds.
    pub(super) fn payload(self) -> Self {
        // Under this extension, brackets that are left are those of a value inside a newtype.
        let is_unwrapped = |only: &Self| {
            self.extensions().unwrap_variant_newtypes
                && matches!(only.node.kind(), NodeKind::Struct | NodeKind::Tuple)
                && only.name().is_none()
        };
        let inline = Self {
            is_inline: true,
            ..self
        };
        let only = self.only_item();
        only.filter(|only| !is_unwrapped(only)).unwrap_or(inline)
    }

    pub(super) fn items(self) -> impl Iterator<Item = Self> {
        self.node.children().map(move |item| self.at(item))
    }

    pub(super) fn entries(self) -> impl Iterator<Item = (Self, Self)> + Clone {
        let entries = self.node.entries();
        entries.map(move |(key, value)| (self.at(key), self.at(value)))
    }

    /// The fields of a struct, the bounds of a range, or the entries of a map.
    pub(super) fn fields(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let is_range = self.node.kind() == NodeKind::Range;
        let bounds = ["start", "end"].into_iter().filter(move |_| is_range);
        let bounds = bounds.filter_map(move |name| Some((name.into(), self.field(name)?)));
        self.entries()
            .map(|(key, value)| (key.node.key(), value))
            .chain(bounds)
    }

    pub(super) fn field(self, name: &str) -> Option<Self> {
        Some(self.at(self.node.get(name)?))
    }
}

/// What all of `values` are, if there are any and they are equal.
pub(super) fn common<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// Whether values could be of one type that is no union.
pub(super) fn are_alike<'a>(values: impl Iterator<Item = Sample<'a>> + Clone) -> bool {
    let values = values.map(Sample::plain);
    let mut values = values.filter(|value| !value.node.is_none()).peekable();
    values.peek().is_none()
        || common(values.clone().map(Sample::class)).is_some()
        || common(values.map(Sample::unnamed_class)).is_some()
}
