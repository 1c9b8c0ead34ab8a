//! Writes JSON as the RON that the stock `ron` crate reads into the matching Rust type.

use serde_json::{Map, Value as Json};

use super::habits::Habit;
use super::shape::{Field, Form, Schema, Shape, ShapeId};
use super::spelling::Notation;
use super::typed_node::TypedNode;
use super::values::ValueError;
use crate::ron::{self, Document, Node, NodeKind, Ron, Style};
use crate::wording::suggestion;

/// Writes values of a schema for one file.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    /// The type of the values.
    pub schema: &'a Schema,
    /// The style of the file.
    pub style: &'a Style,
}

impl Writer<'_> {
    /// Fails, with the reason, on a value of the wrong kind. Bounds are the checker's concern.
    pub fn value(self, shape: ShapeId, value: &Json) -> Result<Ron, ValueError> {
        Ok(self.wrapped(shape, self.unwrapped(shape, value)?))
    }

    /// The value that takes the place of one that is written.
    pub fn replacement(self, place: TypedNode<'_>, value: &Json) -> Result<Ron, ValueError> {
        Ok(self.in_place(place, self.unwrapped(place.shape, value)?))
    }

    /// Like [`Self::replacement`], for RON that is kept as it is `given`, in the newtypes and `Some`s
    /// that its place needs. Unless it is a `Some` or `None` itself, it gets at least `somes` of them.
    pub fn verbatim(
        self,
        place: TypedNode<'_>,
        given: TypedNode<'_>,
        somes: usize,
    ) -> Result<Ron, ValueError> {
        Ok(self.in_place(place, self.unwrapped_verbatim(given, somes)?))
    }

    fn unwrapped_verbatim(self, given: TypedNode<'_>, somes: usize) -> Result<Ron, ValueError> {
        let given = given.unwrapped();
        let is_some = given.is_explicit_some();
        let somes = if is_some || given.node.is_none() {
            0
        } else {
            somes
        };
        let source = Ron::Atom(given.node.source().to_owned());
        Ok(match (given.form(), given.inner()) {
            (Form::Any, _) => (0..somes).fold(source, |inner, _| {
                self.enclosed("Some", ShapeId::ANY, inner)
            }),
            (_, Some(inner)) if inner.is_inline_payload => source,
            (Form::Optional(_), Some(inner)) => {
                let written = self.unwrapped_verbatim(inner, somes.saturating_sub(1))?;
                if is_some || somes > 0 {
                    self.enclosed("Some", inner.shape, written)
                } else {
                    self.optional(given.own(), inner.shape, written)
                }
            }
            (Form::Union { .. }, Some(branch)) => {
                self.wrapped(branch.shape, self.unwrapped_verbatim(branch, somes)?)
            }
            (Form::Optional(_) | Form::Unit, _) => self.unwrapped(given.shape, &Json::Null)?,
            _ => source,
        })
    }

    /// An `unwrapped` value, with what it needs around it to stand at `place`.
    fn in_place(self, place: TypedNode<'_>, unwrapped: Ron) -> Ron {
        match place.node.name() {
            Some(name) if place.is_inline_payload => {
                self.inline_payload(name, place.shape, unwrapped)
            }
            _ if place.is_unwrapped => unwrapped,
            _ => self.wrapped(place.shape, unwrapped),
        }
    }

    fn wrapped(self, shape: ShapeId, unwrapped: Ron) -> Ron {
        self.in_newtypes(&self.schema[shape].spelling.newtypes, unwrapped)
    }

    fn in_newtypes(self, newtypes: &[String], mut value: Ron) -> Ron {
        if !self.style.extensions.unwrap_newtypes {
            for name in newtypes.iter().rev() {
                let habit = Habit::Newtype(name).of(self.style);
                let habit = habit.filter(|_| !self.style.extensions.explicit_struct_names);
                value = Ron::tuple(vec![value]).named(habit.unwrap_or(name));
            }
        }
        value
    }

    /// The value without its newtypes.
    fn unwrapped(self, id: ShapeId, value: &Json) -> Result<Ron, ValueError> {
        let shape = &self.schema[id];
        let (notation, is_buffered) = (shape.spelling.notation, shape.spelling.is_buffered);
        let wrong_type = || ValueError::WrongType {
            expected: shape.noun(),
            found: value.to_string(),
        };
        Ok(match (&shape.form, value) {
            (Form::Any, _) | (Form::Bool, Json::Bool(_)) => untyped(value),
            (Form::Unit, Json::Null) => match self.struct_name(shape) {
                "" => Ron::tuple(Vec::new()),
                name => Ron::name(name),
            },
            (Form::Optional(_), Json::Null) => Ron::Atom("None".to_owned()),
            (Form::Optional(inner), _) => {
                self.optional(shape, *inner, self.unwrapped(*inner, value)?)
            }
            (Form::String { .. }, Json::String(text)) => match notation {
                Notation::Char => Ron::character(text).ok_or_else(wrong_type)?,
                Notation::Unquoted => unquoted(text).ok_or_else(wrong_type)?,
                _ => Ron::string(text),
            },
            (Form::Integer(_), Json::Number(number)) => match number.as_f64() {
                Some(whole) if number.is_f64() && whole.fract() == 0.0 => {
                    Ron::Atom(format!("{whole:.0}"))
                }
                _ => untyped(value),
            },
            (Form::Float(_), Json::Number(number)) => untyped(&number.as_f64().into()),
            (Form::List { .. } | Form::Tuple(_), Json::Array(items))
                if items.is_empty() && is_buffered =>
            {
                Ron::list(Vec::new())
            }
            (Form::List { item, .. }, Json::Array(items)) => {
                let items = self.items(std::iter::repeat(item), items)?;
                if notation == Notation::Array {
                    Ron::tuple(items)
                } else {
                    Ron::list(items)
                }
            }
            (Form::Tuple(shapes), Json::Array(items)) if shapes.len() == items.len() => {
                Ron::tuple(self.items(shapes.iter(), items)?).named(self.struct_name(shape))
            }
            (Form::Map { key, value, .. }, Json::Object(entries)) => Ron::map(
                entries
                    .iter()
                    .map(|(name, entry)| {
                        Ok((self.key(*key, name, None)?, self.value(*value, entry)?))
                    })
                    .collect::<Result<_, ValueError>>()?,
            ),
            (Form::Struct { fields, others, .. }, Json::Object(entries)) => {
                self.structure(shape, self.fields(fields, *others, entries)?)
            }
            (Form::Enum(_), _) => self.variant(id, value)?,
            (Form::Union { .. }, _) => {
                let branch = self.schema.branch_of(id, value);
                let branch = branch.ok_or_else(|| ValueError::UnknownVariant(value.to_string()))?;
                self.value(branch.shape, value)?
            }
            _ => return Err(wrong_type()),
        })
    }

    fn items<'s>(
        self,
        shapes: impl Iterator<Item = &'s ShapeId>,
        items: &[Json],
    ) -> Result<Vec<Ron>, ValueError> {
        shapes
            .zip(items)
            .map(|(shape, item)| self.value(*shape, item))
            .collect()
    }

    /// What stands before the brackets of a struct or a tuple. It may be empty.
    fn struct_name<'s>(&'s self, shape: &'s Shape) -> &'s str {
        let habit = Habit::Struct(shape)
            .of(self.style)
            .filter(|name| !name.starts_with('.'));
        let own = shape
            .spelling
            .struct_name
            .as_deref()
            .filter(|_| shape.spelling.notation != Notation::Tagged);
        if shape.needs_name(self.style.extensions) {
            let habit = habit.filter(|name| !name.is_empty());
            return own.or(habit).or(shape.name.as_deref()).unwrap_or_default();
        }
        let names_structs = Habit::AnyStruct
            .of(self.style)
            .is_some_and(|name| !name.is_empty());
        habit.or(own.filter(|_| names_structs)).unwrap_or_default()
    }

    fn structure(self, shape: &Shape, fields: Vec<(&str, Ron)>) -> Ron {
        let dots = Habit::Struct(shape)
            .of(self.style)
            .filter(|name| name.starts_with('.'));
        // serde takes `()` for no struct unless it knows the type.
        let needs_braces = shape.spelling.is_buffered
            && (fields.is_empty() || fields.iter().any(|(name, _)| !ron::is_name(name)));
        match (dots, &fields[..]) {
            (Some(dots), [("start", start), ("end", end)]) => {
                Ron::Atom(format!("{}{dots}{}", start.inline(), end.inline()))
            }
            _ if needs_braces || shape.spelling.notation == Notation::Braces => {
                let entries = fields.into_iter();
                Ron::map(
                    entries
                        .map(|(name, value)| (Ron::string(name), value))
                        .collect(),
                )
            }
            _ => Ron::structure(fields).named(self.struct_name(shape)),
        }
    }

    fn leaves_out_some(self, inner: &Ron) -> bool {
        let opener = match inner {
            Ron::Atom(text) | Ron::Group { opener: text, .. } => text,
        };
        let extensions = self.style.extensions;
        // Inside a variant, the second extension would make the first ambiguous.
        extensions.implicit_some
            && !extensions.unwrap_variant_newtypes
            && Habit::Some.of(self.style) != Some("Some")
            && opener != "None"
            && !opener.starts_with("Some(")
    }

    /// The value in `Some(…)`, unless the file's style leaves that out.
    pub fn some(self, inner: Ron) -> Ron {
        if self.leaves_out_some(&inner) {
            inner
        } else {
            Ron::tuple(vec![inner]).named("Some")
        }
    }

    /// An `unwrapped` value of shape `inner`, as one of the optional `shape`.
    fn optional(self, shape: &Shape, inner: ShapeId, unwrapped: Ron) -> Ron {
        let bare = self.wrapped(inner, unwrapped.clone());
        if shape.spelling.is_buffered || self.leaves_out_some(&bare) {
            bare
        } else {
            self.enclosed("Some", inner, unwrapped)
        }
    }

    /// The variant or the `Some` whose one value is `unwrapped`.
    fn enclosed(self, name: &str, shape: ShapeId, unwrapped: Ron) -> Ron {
        if self.style.extensions.unwrap_variant_newtypes
            && (self.schema.shares_brackets(shape, None)
                || matches!(self.schema[shape].form, Form::Any))
        {
            self.inline_payload(name, shape, unwrapped)
        } else {
            Ron::tuple(vec![self.wrapped(shape, unwrapped)]).named(name)
        }
    }

    /// The variant `name`, whose brackets are the outermost ones of the `unwrapped` value too.
    fn inline_payload(self, name: &str, shape: ShapeId, unwrapped: Ron) -> Ron {
        let own = &self.schema[shape];
        let payload = match (own.spelling.newtypes.split_first(), &own.form, unwrapped) {
            (Some((_, inner)), _, written) => Ron::tuple(vec![self.in_newtypes(inner, written)]),
            (_, Form::Unit, _) => Ron::tuple(Vec::new()),
            (_, Form::Any, Ron::Atom(text)) if text.starts_with('(') => {
                return Ron::Atom(Ron::name(name).inline() + &text);
            }
            (
                _,
                Form::Struct { .. } | Form::Tuple(_) | Form::List { .. } | Form::Union { .. },
                group @ Ron::Group { closer: ')', .. },
            ) => group,
            (.., written) => Ron::tuple(vec![written]),
        };
        payload.named(name)
    }

    /// A key of a map, which JSON keeps as a string. One that has no type is written as its `neighbour` is.
    pub fn key(
        self,
        shape: ShapeId,
        name: &str,
        neighbour: Option<Node<'_>>,
    ) -> Result<Ron, ValueError> {
        let invalid = |expected| ValueError::InvalidKey {
            name: name.to_owned(),
            expected,
        };
        match &self.schema[shape].form {
            Form::Any => like(neighbour, name).map_err(invalid),
            Form::String { .. } => self.value(shape, &name.into()),
            Form::Enum(variants) if variants.iter().any(|variant| variant.name == name) => {
                self.value(shape, &name.into())
            }
            Form::Integer(_) if name.parse::<i128>().is_err() => Err(invalid("a whole number")),
            _ => self.value(shape, &self.schema.parse(shape, name)?),
        }
    }

    /// Fields that have their default value are left out.
    fn fields<'s>(
        self,
        fields: &[Field],
        others: Option<ShapeId>,
        entries: &'s Map<String, Json>,
    ) -> Result<Vec<(&'s str, Ron)>, ValueError> {
        let mut written = Vec::new();
        for field in fields {
            if let Some((name, value)) = entries.get_key_value(&field.name)
                && !self.schema.is_default(field, value)
            {
                written.push((name.as_str(), self.value(field.shape, value)?));
            }
        }
        for (name, value) in entries {
            if fields.iter().any(|field| field.name == *name) {
                continue;
            }
            let is_writable =
                |others: &ShapeId| ron::is_name(name) || self.schema[*others].spelling.is_buffered;
            let shape = others
                .filter(is_writable)
                .ok_or_else(|| ValueError::UnknownField {
                    name: name.clone(),
                    help: suggestion(name, fields.iter().map(|field| field.name.as_str())),
                })?;
            written.push((name, self.value(shape, value)?));
        }
        Ok(written)
    }

    fn variant(self, shape: ShapeId, value: &Json) -> Result<Ron, ValueError> {
        let spelling = &self.schema[shape].spelling;
        let Some((variant, payload)) = self.schema.variant_of(shape, value) else {
            let new = match value {
                Json::String(name) if ron::is_name(name) => Some(Ron::name(name)),
                Json::Object(entries) if entries.len() == 1 => entries
                    .iter()
                    .find(|(name, _)| ron::is_name(name))
                    .map(|(name, payload)| Ron::tuple(vec![untyped(payload)]).named(name)),
                _ => None,
            };
            let new = new.filter(|_| spelling.is_open);
            return new.ok_or_else(|| ValueError::UnknownVariant(value.to_string()));
        };
        let (name, Some((shape, payload))) = (&variant.name, variant.payload.zip(payload)) else {
            // Where the type is not known yet, `None` is no variant's name.
            let is_reserved = spelling.is_buffered && matches!(&*variant.name, "None" | "Some");
            return Ok(if is_reserved {
                Ron::string(&variant.name)
            } else {
                Ron::name(&variant.name)
            });
        };
        let payload = self.unwrapped(shape, payload)?;
        Ok(if variant.is_inline {
            self.inline_payload(name, shape, payload)
        } else {
            self.enclosed(name, shape, payload)
        })
    }
}

/// `text` as RON, if it is one whole value and nothing else.
fn unquoted(text: &str) -> Option<Ron> {
    let document = Document::parse(text.to_owned());
    let root = document.root();
    let is_value = document.findings.is_empty() && root.source() == text;
    (is_value && root.kind() != NodeKind::String).then(|| Ron::of(root))
}

/// The text of a key or an id, as a value of the kind that `example` is. The error says what kind that is.
pub fn like(example: Option<Node<'_>>, text: &str) -> Result<Ron, &'static str> {
    let Some(example) = example.filter(|example| example.kind() != NodeKind::String) else {
        return Ok(Ron::string(text));
    };
    let document = Document::parse(text.to_owned());
    let (expected, is_alike) = match example.kind() {
        NodeKind::Char => return Ron::character(text).ok_or("one character"),
        NodeKind::Number => ("a number", document.root().kind() == NodeKind::Number),
        _ if example.name().is_some() => {
            ("the name of a variant", document.root().name().is_some())
        }
        kind => ("written as the others are", document.root().kind() == kind),
    };
    unquoted(text).filter(|_| is_alike).ok_or(expected)
}

pub(super) fn untyped(value: &Json) -> Ron {
    match value {
        Json::Null => Ron::Atom("None".to_owned()),
        Json::Bool(_) | Json::Number(_) => Ron::Atom(value.to_string()),
        Json::String(text) => Ron::string(text),
        Json::Array(items) => Ron::list(items.iter().map(untyped).collect()),
        Json::Object(entries) => Ron::map(
            entries
                .iter()
                .map(|(key, value)| (Ron::string(key), untyped(value)))
                .collect(),
        ),
    }
}
