//! Checks a RON value against its shape, and notes the records and files that it names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use serde_json::Value as Json;

use super::hints;
use super::role::Role;
use super::scalars::is_string;
use super::shape::{Form, Length, Schema, ShapeId, Variant};
use super::spelling::Notation;
use super::typed_node::{MissingNewtype, TypedNode};
use super::values::same_value;
use crate::codes::{self, Code};
use crate::finding::{Help, RawFinding};
use crate::ron::{Document, Node, NodeKind};
use crate::wording::{counted, quoted, suggestion};
use crate::{id, limits};

/// Only this many errors of a file get the nearest name, which costs a look at every name there is.
const MAX_SUGGESTIONS: usize = 200;

/// A value that names a record or a file. Its shape's role says which.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) node: u32,
    shape: u32,
    /// The low half of [`id::hash`] of the string, by which most uses are known to be of another id.
    pub(crate) hint: u32,
}

impl Use {
    pub(super) fn new(node: Node<'_>, shape: ShapeId, text: &str) -> Self {
        Self {
            node: node.index(),
            shape: shape.0 as u32,
            hint: id::hash(text) as u32,
        }
    }

    pub(crate) fn role(self, schema: &Schema) -> &Role {
        schema[ShapeId(self.shape as usize)].role()
    }
}

/// What a message calls a value: its field, or a phrase where it has none.
#[derive(Clone, Copy)]
pub(super) enum ValueLabel<'a> {
    Field(&'a str),
    Phrase(&'a str),
}

impl Display for ValueLabel<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Field(name) => write!(formatter, "`{name}`"),
            Self::Phrase(phrase) => formatter.write_str(phrase),
        }
    }
}

pub(crate) struct Checker<'a> {
    pub(super) schema: &'a Schema,
    pub(super) document: &'a Document,
    pub(crate) findings: Vec<RawFinding>,
    pub(crate) uses: Vec<Use>,
    /// The languages that text should be in. With none, text gets no warnings.
    pub(crate) languages: Option<&'a [String]>,
    /// The other languages that text was found in.
    pub(crate) other_languages: BTreeSet<String>,
    /// Whether the record is unfinished, so that its text may be too.
    pub(crate) is_in_draft: bool,
    /// For each struct that is being checked, which of its fields were met.
    pub(super) seen: Vec<bool>,
    /// The branch that each value of an untagged union was found to be of.
    pub(super) branches: HashMap<(ShapeId, u32), Option<ShapeId>>,
    /// Whether only a verdict is wanted.
    pub(super) is_trial: bool,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(schema: &'a Schema, document: &'a Document) -> Self {
        Self {
            schema,
            document,
            findings: Vec::new(),
            uses: Vec::new(),
            languages: None,
            other_languages: BTreeSet::new(),
            is_in_draft: false,
            seen: Vec::new(),
            branches: HashMap::new(),
            is_trial: false,
        }
    }

    /// Checks a value that messages call `phrase`.
    pub(crate) fn value(&mut self, shape: ShapeId, node: Node<'a>, phrase: &str) {
        self.check(
            TypedNode::new(self.schema, shape, node),
            ValueLabel::Phrase(phrase),
        );
    }

    /// Checks a record whose fields in `supplied` have their values from elsewhere.
    pub(crate) fn partial_record(&mut self, node: Node<'a>, supplied: &[&str]) {
        if node.is_struct() {
            self.structure(TypedNode::root(self.schema, node), supplied);
        } else {
            self.value(self.schema.root, node, "a record");
        }
    }

    /// Whether a value has no error. Nothing is reported.
    pub(super) fn accepts(&mut self, place: TypedNode<'a>) -> bool {
        let (findings, uses) = (std::mem::take(&mut self.findings), self.uses.len());
        let was_trial = std::mem::replace(&mut self.is_trial, true);
        self.check(place, ValueLabel::Phrase("the value"));
        self.is_trial = was_trial;
        self.uses.truncate(uses);
        let found = std::mem::replace(&mut self.findings, findings);
        !found.iter().any(RawFinding::is_error)
    }

    pub(super) fn report(
        &mut self,
        code: Code,
        node: Node<'_>,
        message: String,
        help: Option<String>,
    ) {
        self.report_with(code, node, message, help.map(Help::from));
    }

    /// A replacement in the `help` is for the node's [head](Node::head), and is dropped if that is a bracket.
    pub(super) fn report_with(
        &mut self,
        code: Code,
        node: Node<'_>,
        message: String,
        mut help: Option<Help>,
    ) {
        if let Some(help) = help
            .as_mut()
            .filter(|_| node.is_container() && node.name().is_none())
        {
            help.replacement = None;
        }
        if !self.document.is_guess(node.span()) {
            RawFinding::new(code, node.head(), message)
                .with_any_help(help)
                .add_to(&mut self.findings);
        }
    }

    pub(super) fn has_suggestions_left(&self) -> bool {
        !self.is_trial && self.findings.len() < MAX_SUGGESTIONS
    }

    pub(super) fn check(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        let place = match place.unwrap_newtypes(|_, _| {}) {
            Ok(place) => place,
            Err(missing) => return self.missing_newtype(&missing, subject),
        };
        let (shape, node) = (place.own(), place.node);
        let findings_before = self.findings.len();
        match (&shape.form, node.kind()) {
            (_, NodeKind::Error) => return,
            _ if shape.allows_nothing => self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} cannot be given: its schema allows no value"),
                Some("take it away".to_owned()),
            ),
            (Form::Any, _) | (Form::Bool, NodeKind::Bool) => {}
            (Form::Unit, _) if place.is_unit() => self.struct_name(place),
            (Form::Integer(_) | Form::Float(_), NodeKind::Number) => {
                self.number(place, !shape.spelling.is_buffered, subject);
            }
            (Form::String { .. }, _) if is_string(place) => self.string(place, subject),
            (Form::Optional(inner), _) => self.optional(place, *inner, subject),
            (Form::Enum(variants), _) if let Some((name, _)) = place.variant_name() => {
                self.variant(place, &name, variants, subject);
            }
            (Form::Union { .. }, _) => self.union(place, subject),
            _ if place.has_parts() => {
                self.struct_name(place);
                self.parts(place, subject);
            }
            _ => self.wrong_type(place, subject),
        }
        if self.findings.len() > findings_before || node.has_syntax_error() {
            return;
        }
        if !shape.choices.is_empty() {
            self.choice(place, subject);
        }
        if shape.role != Role::Plain {
            self.uses.push(Use::new(node, place.shape, &node.key()));
        }
    }

    /// Checks what is between the brackets of a value.
    fn parts(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        let (node, findings_before) = (place.node, self.findings.len());
        match place.form() {
            Form::List {
                item,
                length,
                is_set,
            } => {
                let mut count = 0;
                for child in node.children() {
                    self.value(*item, child, "this item");
                    count += 1;
                }
                self.length(node, count, length, "item", subject);
                if *is_set {
                    self.repeats(*item, node);
                }
            }
            Form::Tuple(items) => {
                for (item, child) in items.iter().zip(node.children()) {
                    self.value(*item, child, "this item");
                }
                let count = node.children().count();
                if count != items.len() {
                    // With a value too many or too few, the others are not where they were meant to be.
                    self.findings.truncate(findings_before);
                    self.length(node, count, &(items.len()..=items.len()), "value", subject);
                }
            }
            Form::Map {
                key,
                value,
                length,
                is_text,
            } => {
                for (name, entry) in node.entries() {
                    self.key(*key, name);
                    self.value(*value, entry, "this entry");
                }
                self.length(node, node.entries().count(), length, "key", subject);
                if *is_text {
                    self.translations(place.shape, node, subject);
                }
            }
            _ => self.structure(place, &[]),
        }
    }

    fn key(&mut self, shape: ShapeId, key: Node<'a>) {
        // A value that comes from JSON has every key in quotes.
        let is_from_json = self.is_trial && self.document.extensions.is_lenient;
        if !is_from_json || self.schema.key_value(shape, &key.key()).is_err() {
            self.value(shape, key, "this key");
        }
    }

    fn missing_newtype(&mut self, missing: &MissingNewtype<'_>, subject: ValueLabel<'_>) {
        let MissingNewtype { name, node } = *missing;
        if !node.has_syntax_error() && node.kind() != NodeKind::Error {
            let message = format!(
                "{subject} must be `{name}(…)`, not {}",
                quoted(node.source())
            );
            let help =
                "a newtype has brackets, unless the file starts with `#![enable(unwrap_newtypes)]`";
            let help = (node.kind() != NodeKind::Tuple).then(|| help.to_owned());
            self.report(codes::WRONG_TYPE, node, message, help);
        }
    }

    /// Checks the name before the brackets of a struct, a tuple or an array.
    fn struct_name(&mut self, place: TypedNode<'a>) {
        let (shape, node, extensions) = (place.own(), place.node, self.document.extensions);
        let expected = match shape.spelling.notation {
            Notation::Array => Some(""),
            Notation::Tagged if shape.spelling.is_buffered || place.is_explicit_some() => Some(""),
            Notation::Tagged => None,
            _ => shape.spelling.struct_name.as_deref(),
        };
        let is_exempt = place.is_inline_payload || node.kind() == NodeKind::Range || node.is_none();
        if is_exempt || expected.is_none() && !extensions.explicit_struct_names {
            return;
        }
        let message = match (node.name(), expected) {
            (Some(name), Some("")) => format!("no name can stand here, not even {}", quoted(name)),
            (Some(name), Some(own)) if name != own => {
                format!("this is a `{own}`, not a {}", quoted(name))
            }
            (None, _) if shape.needs_name(extensions) && !extensions.is_lenient => {
                let name = expected.or(shape.name.as_deref()).unwrap_or("Name");
                format!("this struct needs its name before its bracket, as in `{name}(…)`")
            }
            _ => return,
        };
        self.report(codes::WRONG_TYPE, node, message, None);
    }

    pub(super) fn wrong_type(&mut self, place: TypedNode<'_>, subject: ValueLabel<'_>) {
        let (shape, node) = (place.own(), place.node);
        // Past the limit it would be dropped, and a file can have this error in every second byte.
        if node.has_syntax_error() || self.findings.len() > limits::MAX_FINDINGS_PER_FILE {
            return;
        }
        let message = format!(
            "{subject} must be {}, not {}",
            shape.noun(),
            quoted(node.source())
        );
        self.report_with(codes::WRONG_TYPE, node, message, self.hint(shape, node));
    }

    pub(super) fn length(
        &mut self,
        node: Node<'_>,
        count: usize,
        length: &Length,
        noun: &str,
        subject: ValueLabel<'_>,
    ) {
        if length.contains(&count) || node.has_syntax_error() {
            return;
        }
        let allowed = match (*length.start(), *length.end()) {
            (least, most) if least == most => format!("exactly {least}"),
            (least, _) if count < least => format!("at least {least}"),
            (_, most) => format!("at most {most}"),
        };
        self.report(
            codes::WRONG_LENGTH,
            node,
            format!(
                "{subject} has {}, but must have {allowed}",
                counted(count, noun)
            ),
            None,
        );
    }

    fn repeats(&mut self, item: ShapeId, list: Node<'a>) {
        let mut seen = HashSet::new();
        for child in list
            .children()
            .filter(|child| child.kind() != NodeKind::Error)
        {
            if !seen.insert(with_whole_numbers(self.schema.read(item, child))) {
                self.report(
                    codes::INVALID_VALUE,
                    child,
                    format!("{} stands twice in this list", quoted(child.source())),
                    None,
                );
            }
        }
    }

    fn choice(&mut self, place: TypedNode<'a>, subject: ValueLabel<'_>) {
        let (shape, node) = (place.shape, place.node);
        let (choices, value) = (&place.own().choices, place.json());
        if !choices.iter().any(|choice| same_value(choice, &value)) {
            let help = self.has_suggestions_left().then(|| {
                let spelled = Vec::from_iter(
                    choices
                        .iter()
                        .map(|choice| self.schema.print(shape, choice)),
                );
                suggestion(node.source(), spelled.iter().map(String::as_str))
            });
            self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} cannot be {}", quoted(node.source())),
                help,
            );
        }
    }

    fn optional(&mut self, place: TypedNode<'a>, inner: ShapeId, subject: ValueLabel<'_>) {
        let Some(value) = place.some(inner) else {
            return;
        };
        let (node, findings_before) = (place.node, self.findings.len());
        self.check(value, subject);
        let is_invalid = self.findings[findings_before..]
            .iter()
            .any(RawFinding::is_error);
        let is_bare = value.node.index() == node.index() && !value.is_inline_payload;
        let help = if is_invalid && hints::is_foreign_none(node) {
            self.findings.truncate(findings_before);
            Help::replacing("for no value, write `None`", "None")
        } else if is_invalid || !is_bare || node.has_syntax_error() {
            return;
        } else if place.is_explicit_some()
            || !self.document.extensions.implicit_some && !place.spelling().is_buffered
        {
            hints::for_missing_some(node)
        } else {
            return;
        };
        self.report_with(
            codes::WRONG_TYPE,
            node,
            format!("{subject} is optional, so it must be `None` or `Some(…)`"),
            Some(help),
        );
    }

    fn variant(
        &mut self,
        place: TypedNode<'a>,
        name: &str,
        variants: &'a [Variant],
        subject: ValueLabel<'_>,
    ) {
        let (node, spelling) = (place.node, place.spelling());
        let is_option = node.as_some().is_some() || node.is_none() && spelling.is_buffered;
        let known = variants.iter().find(|variant| variant.name == name);
        let Some(variant) = known.filter(|_| !(is_option && spelling.is_buffered)) else {
            let help = self.suggest_variant(name, variants);
            return if is_option {
                self.wrong_type(place, subject);
            } else if spelling.is_open {
                let message = format!(
                    "the variant {} is new: make sure that the game has it, and add it to the type",
                    quoted(name)
                );
                self.report_with(codes::NEW_VARIANT, node, message, help);
            } else {
                let message = format!("there is no variant {}", quoted(name));
                self.report_with(codes::UNKNOWN_VARIANT, node, message, help);
            };
        };
        let needs = match (place.payload(variant), variant.payload) {
            (Some(payload), _) => return self.check(payload, ValueLabel::Field(name)),
            (None, None) if !node.is_container() => return,
            (None, _) if node.has_syntax_error() => return,
            (None, None) => "no brackets after it".to_owned(),
            (None, Some(shape)) if variant.is_inline => {
                format!("{} after it", self.schema[shape].noun())
            }
            (None, Some(shape)) => {
                format!(
                    "round brackets after it that hold {}",
                    self.schema[shape].noun()
                )
            }
        };
        self.report(
            codes::WRONG_TYPE,
            node,
            format!("`{name}` needs {needs}"),
            None,
        );
    }
}

/// The value with each whole float as an integer, since `1.0` and `1` are one number.
fn with_whole_numbers(value: Json) -> Json {
    match value {
        Json::Number(_) if value.is_f64() => {
            let whole = value.as_f64().filter(|float| float.fract() == 0.0);
            whole
                .and_then(|whole| serde_json::Number::from_i128(whole as i128))
                .map_or(value, Json::Number)
        }
        Json::Array(items) => items.into_iter().map(with_whole_numbers).collect(),
        Json::Object(entries) => entries
            .into_iter()
            .map(|(key, entry)| (key, with_whole_numbers(entry)))
            .collect(),
        _ => value,
    }
}
