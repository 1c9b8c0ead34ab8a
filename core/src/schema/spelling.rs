//! What JSON Schema cannot say of a type: how its values are written in RON.

use std::borrow::Cow;

use serde_json::Value as Json;

use super::keywords::{Checked, KeywordError, Keywords};
use super::shape::{Form, Schema, Shape, ShapeId};
use crate::ron::{Extensions, Node, NodeKind, is_name};
use crate::wording::{quoted, suggestion};

/// How the values of a shape are written, beyond what its form says.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// The newtypes around a value, from the outside in. One whose name is not known has an empty one.
    pub newtypes: Vec<String>,
    /// The only name that may stand before its brackets. If it is empty, none may.
    pub(super) struct_name: Option<String>,
    /// Its brackets or quotes.
    pub notation: Notation,
    /// Whether serde reads it before it knows the type, as in an untagged enum. Then it has no
    /// newtypes and no struct names, and any brackets that hold the right parts will do.
    pub is_buffered: bool,
    /// Whether an enum may have more variants than the schema knows.
    pub is_open: bool,
    /// Each other name of a field or a variant, with the one that it stands for.
    pub aliases: Vec<(String, String)>,
    /// The Rust type of a number, which is the only suffix that it may have.
    pub(super) number_type: Option<String>,
}

/// The values of `x-ron`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// That of its form.
    #[default]
    Usual,
    /// A string of one character, as `'a'`.
    Char,
    /// A string, though it is one of a few identifiers.
    Quoted,
    /// A string whose text is RON, such as the id `Enemy(Pawn)`.
    Unquoted,
    /// A list in round brackets.
    Array,
    /// A struct written as a map, as it is if it has a flattened field.
    Braces,
    /// A struct that always has its name.
    Named,
    /// A struct that is a variant of a tagged enum, and so has any name, or none.
    Tagged,
}

const NOTATIONS: [(&str, Notation); 7] = [
    ("char", Notation::Char),
    ("quoted", Notation::Quoted),
    ("unquoted", Notation::Unquoted),
    ("array", Notation::Array),
    ("braces", Notation::Braces),
    ("named", Notation::Named),
    ("tagged", Notation::Tagged),
];

impl Spelling {
    /// Reads the keywords that say how a value is written, but for `x-wrappers`.
    pub(super) fn read(keywords: &mut Keywords<'_>, is_buffered: bool) -> Checked<Self> {
        let mut spelling = Self {
            is_buffered: keywords.flag("x-buffered")? || is_buffered,
            is_open: keywords.flag("x-open")?,
            number_type: keywords
                .peek("format")
                .and_then(Json::as_str)
                .and_then(number_type),
            ..Self::default()
        };
        if let Some((name, pointer)) = keywords.string("x-ron")? {
            let Some((_, notation)) = NOTATIONS.iter().find(|(known, _)| *known == name) else {
                let help = suggestion(name, NOTATIONS.map(|(known, _)| known));
                let message = format!("{} is not a way of writing RON: {help}", quoted(name));
                return Err(KeywordError { pointer, message });
            };
            spelling.notation = *notation;
        }
        let name = |name: &Json| {
            let name = name.as_str()?;
            (name.is_empty() || is_name(name)).then(|| name.to_owned())
        };
        // The outermost statement counts: a range and an inclusive one share a definition.
        while let Some((name, _)) = keywords.take_as("x-struct", "the name of a type", name)? {
            spelling.struct_name.get_or_insert(name);
        }
        if spelling.is_buffered {
            spelling.struct_name = Some(String::new());
        }
        let aliases = |aliases: &Json| {
            let pairs = aliases.as_object()?.iter();
            pairs
                .map(|(alias, own)| Some((alias.clone(), own.as_str()?.to_owned())))
                .collect()
        };
        if let Some((aliases, _)) = keywords.take_as("x-aliases", "an object of names", aliases)? {
            spelling.aliases = aliases;
        }
        Ok(spelling)
    }

    /// Reads `x-wrappers`: the newtypes and `Some`s around a value, from the outside in.
    pub(super) fn read_wrappers(keywords: &mut Keywords<'_>) -> Checked<Vec<String>> {
        let names = |names: &Json| {
            let names: Vec<String> = serde_json::from_value(names.clone()).ok()?;
            let are_names = names.iter().all(|name| name.is_empty() || is_name(name));
            (are_names && names.len() <= crate::limits::MAX_NESTING).then_some(names)
        };
        let mut outermost = None;
        while let Some((names, _)) = keywords.take_as("x-wrappers", "a list of names", names)? {
            outermost.get_or_insert(names);
        }
        Ok(outermost.unwrap_or_default())
    }

    /// Whether any name may stand before its brackets.
    pub(crate) fn ignores_name(&self) -> bool {
        self.struct_name.is_none()
    }

    /// Whether it is a struct whose name is known.
    pub(super) fn is_named(&self) -> bool {
        self.struct_name
            .as_ref()
            .is_some_and(|name| !name.is_empty())
    }

    /// The name of the field or variant that `name` stands for.
    #[inline]
    pub(super) fn unaliased<'a>(&'a self, name: Cow<'a, str>) -> Cow<'a, str> {
        let alias = self.aliases.iter().find(|(alias, _)| *alias == name);
        alias.map_or(name, |(_, own)| own.into())
    }
}

/// The Rust type of a number of this `format`.
fn number_type(format: &str) -> Option<String> {
    let (letter, bits) = match format {
        "float" => ("f", "32"),
        "double" => ("f", "64"),
        _ if format.starts_with('u') => ("u", format.strip_prefix("uint")?),
        _ => ("i", format.strip_prefix("int")?),
    };
    Some(format!(
        "{letter}{}",
        if bits.is_empty() { "64" } else { bits }
    ))
}

impl Shape {
    /// Whether a name must stand before its brackets, in a file with these extensions.
    pub(super) fn needs_name(&self, extensions: Extensions) -> bool {
        let spelling = &self.spelling;
        let is_struct = match (&spelling.struct_name, spelling.notation) {
            (_, Notation::Tagged | Notation::Braces) => false,
            (Some(_), _) => spelling.is_named(),
            (None, _) => matches!(self.form, Form::Struct { .. }),
        };
        is_struct && (extensions.explicit_struct_names || spelling.notation == Notation::Named)
    }

    /// Whether a range such as `1..3` is a way to write this struct.
    pub(super) fn is_range(&self, range: Node<'_>) -> bool {
        let bounds = ["start", "end"].map(|bound| range.get(bound).is_some());
        let name = match (bounds, range.source().contains('=')) {
            ([true, true], false) => "Range",
            ([true, true], true) => "RangeInclusive",
            ([true, false], false) => "RangeFrom",
            ([false, true], false) => "RangeTo",
            ([false, true], true) => "RangeToInclusive",
            _ => return false,
        };
        match &self.spelling.struct_name {
            Some(own) if !self.spelling.is_buffered => own == name,
            _ => matches!(&self.form, Form::Struct { fields, .. }
                if fields.len() == range.children().count()
                    && fields.iter().all(|field| range.get(&field.name).is_some())),
        }
    }
}

impl Schema {
    /// Whether `(x)` may be a value of this shape, and so need not be a newtype around one.
    pub(super) fn may_be_one_tuple(&self, shape: ShapeId) -> bool {
        match &self[self.required(shape)].form {
            Form::Tuple(items) => items.len() == 1,
            Form::List { length, .. } => *length == (1..=1),
            form => matches!(form, Form::Any | Form::Union { .. }),
        }
    }

    /// Whether, under `unwrap_variant_newtypes`, a value has no brackets but those of the variant or
    /// `Some` that holds it. Where both ways are valid, the text of the `holder` decides.
    pub fn shares_brackets(&self, shape: ShapeId, holder: Option<Node<'_>>) -> bool {
        let Shape { form, spelling, .. } = &self[shape];
        let only = holder.and_then(Node::only_child);
        let has_several = holder.is_some() && only.is_none();
        match (form, spelling.notation) {
            _ if !spelling.newtypes.is_empty() => true,
            _ if spelling.is_buffered => has_several,
            (Form::Any, _) | (_, Notation::Tagged) => has_several,
            (_, Notation::Braces) => false,
            (Form::Struct { .. }, _) => only.is_none_or(|only| only.kind() != NodeKind::Range),
            (Form::Tuple(_) | Form::Unit, _) | (_, Notation::Array) => true,
            (Form::Union { branches, .. }, _) => branches
                .iter()
                .any(|branch| self.shares_brackets(branch.shape, holder)),
            (Form::Optional(inner), _) => {
                holder.is_some_and(|holder| holder.document().extensions.implicit_some)
                    && !only.is_some_and(|only| only.is_none() || only.name() == Some("Some"))
                    && self.shares_brackets(*inner, holder)
            }
            _ => false,
        }
    }
}
