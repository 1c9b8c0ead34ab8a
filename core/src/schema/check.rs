//! Checks a RON value against its shape, and notes the records and files that it names.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use serde_json::Value as Json;

use super::bound::DisplayBound;
use super::decimal::is_multiple;
use super::hints;
use super::read::unwrap_some;
use super::role::{Role, is_emoji, parse_color};
use super::shape::{Bounds, Form, Length, Schema, ShapeId, Variant};
use super::write::same_value;
use crate::codes::{self, Code};
use crate::finding::RawFinding;
use crate::path::ProjectPath;
use crate::ron::{Document, Node, NodeKind, Number};
use crate::wording::{counted, quoted, suggestion};
use crate::{id, limits};

/// Only this many errors of a file get the nearest name, which costs a look at every name there is.
const MAX_SUGGESTIONS: usize = 200;

/// A string that names a record or a file. Its shape's role says which.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) node: u32,
    shape: u32,
    /// The low half of [`id::hash`] of the string, by which most uses are known to be of another id.
    pub(crate) hint: u32,
}

impl Use {
    fn new(node: Node<'_>, shape: ShapeId, text: &str) -> Self {
        Self {
            node: node.index(),
            shape: shape.0 as u32,
            hint: id::hash(text) as u32,
        }
    }

    pub(crate) fn role(self, schema: &Schema) -> &Role {
        match &schema[ShapeId(self.shape as usize)].form {
            Form::String { role, .. } => role,
            _ => &Role::Plain,
        }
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
        }
    }

    /// Checks a value that messages call `phrase`.
    pub(crate) fn value(&mut self, shape: ShapeId, node: Node<'a>, phrase: &str) {
        self.check(shape, node, ValueLabel::Phrase(phrase));
    }

    /// Checks a record. The fields in `supplied` have their values from elsewhere.
    pub(crate) fn record(&mut self, node: Node<'a>, supplied: &[&str]) {
        if node.is_struct() {
            self.structure(self.schema.root, node, supplied);
        } else {
            self.value(self.schema.root, node, "a record");
        }
    }

    pub(super) fn report(
        &mut self,
        code: Code,
        node: Node<'_>,
        message: String,
        help: Option<String>,
    ) {
        if !self.document.is_guess(node.span()) {
            RawFinding::new(code, node.head(), message)
                .with_any_help(help)
                .add_to(&mut self.findings);
        }
    }

    pub(super) fn has_suggestions_left(&self) -> bool {
        self.findings.len() < MAX_SUGGESTIONS
    }

    pub(super) fn check(&mut self, id: ShapeId, node: Node<'a>, subject: ValueLabel<'_>) {
        let shape = &self.schema[id];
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
            (Form::Unit, NodeKind::Tuple | NodeKind::Name) if node.children().next().is_none() => {}
            (Form::Integer(bounds), NodeKind::Number) => match node.as_number() {
                Some(Number::Integer(integer)) => self.number(node, integer, bounds, subject),
                // Too many digits for any integer type are read as a float.
                Some(Number::Float(float)) if !node.source().contains(['.', 'e', 'E', 'f']) => {
                    self.number(node, float as i128, bounds, subject);
                }
                _ => self.wrong_type(&shape.form, node, subject),
            },
            (Form::Float(bounds), NodeKind::Number) => {
                let float = node.as_number().map_or(0.0, Number::as_float);
                let bounds = Bounds {
                    low: DisplayBound(bounds.low),
                    high: DisplayBound(bounds.high),
                    step: bounds.step,
                };
                self.number(node, DisplayBound(float), &bounds, subject);
            }
            (Form::String { .. }, NodeKind::String) => self.string(id, node, subject),
            (Form::Optional(inner), _) => self.optional(*inner, node, subject),
            (
                Form::List {
                    item,
                    length,
                    is_set,
                },
                NodeKind::List,
            ) => {
                let mut count = 0;
                for child in node.children() {
                    self.check(*item, child, ValueLabel::Phrase("this item"));
                    count += 1;
                }
                self.length(node, count, length, "item", subject);
                if *is_set {
                    self.repeats(*item, node);
                }
            }
            (Form::Tuple(items), NodeKind::Tuple) => {
                for (item, child) in items.iter().zip(node.children()) {
                    self.check(*item, child, ValueLabel::Phrase("this item"));
                }
                let count = node.children().count();
                if count != items.len() {
                    // With a value too many or too few, the others are not where they were meant to be.
                    self.findings.truncate(findings_before);
                    self.length(node, count, &(items.len()..=items.len()), "value", subject);
                }
            }
            (
                Form::Map {
                    key,
                    value,
                    length,
                    is_text,
                },
                NodeKind::Map,
            ) => {
                for (name, entry) in node.entries() {
                    self.check(*key, name, ValueLabel::Phrase("this key"));
                    self.check(*value, entry, ValueLabel::Phrase("this entry"));
                }
                self.length(node, node.entries().count(), length, "key", subject);
                if *is_text {
                    self.translations(id, node, subject);
                }
            }
            (Form::Struct { .. }, _) if node.is_struct() => self.structure(id, node, &[]),
            (Form::Enum(variants), _) if node.name().is_some() => {
                self.variant(id, variants, node, subject);
            }
            (form, _) => self.wrong_type(form, node, subject),
        }
        if !shape.choices.is_empty()
            && self.findings.len() == findings_before
            && !node.has_syntax_error()
        {
            self.choice(id, node, subject);
        }
    }

    fn wrong_type(&mut self, form: &Form, node: Node<'_>, subject: ValueLabel<'_>) {
        // Past the limit it would be dropped, and a file can have this error in every second byte.
        if node.has_syntax_error() || self.findings.len() > limits::MAX_FINDINGS_PER_FILE {
            return;
        }
        let help = self.hint(form, node);
        self.report(
            codes::WRONG_TYPE,
            node,
            format!(
                "{subject} must be {}, not {}",
                form.noun(),
                quoted(node.source())
            ),
            help,
        );
    }

    fn number<T: PartialOrd + Display>(
        &mut self,
        node: Node<'_>,
        value: T,
        bounds: &Bounds<T>,
        subject: ValueLabel<'_>,
    ) {
        let Bounds { low, high, step } = bounds;
        if value < *low || value > *high {
            let message = format!(
                "{subject} is {}, which is too {}",
                quoted(node.source()),
                if value < *low { "small" } else { "large" }
            );
            self.report(
                codes::OUT_OF_RANGE,
                node,
                message,
                Some(format!("the allowed range is {low} to {high}")),
            );
        } else if let Some(step) = step
            && node
                .as_number()
                .is_some_and(|number| !is_multiple(number, *step))
        {
            self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} must be a multiple of {step}"),
                None,
            );
        }
    }

    fn length(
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

    fn choice(&mut self, shape: ShapeId, node: Node<'a>, subject: ValueLabel<'_>) {
        let (choices, value) = (&self.schema[shape].choices, self.schema.read(shape, node));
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

    fn string(&mut self, shape: ShapeId, node: Node<'a>, subject: ValueLabel<'_>) {
        let Form::String {
            role,
            length,
            pattern,
        } = &self.schema[shape].form
        else {
            return;
        };
        if *role == Role::Plain && *length == (0..=usize::MAX) && pattern.is_none() {
            return;
        }
        let text = node.as_str().unwrap_or_default();
        // A string gets one finding, for the first rule that it breaks.
        let findings_before = self.findings.len();
        if *length != (0..=usize::MAX) {
            self.length(node, text.chars().count(), length, "character", subject);
        }
        if let Some(pattern) = pattern
            && self.findings.len() == findings_before
            && !pattern.is_match(&text)
        {
            self.report(
                codes::INVALID_VALUE,
                node,
                format!("{subject} does not match the pattern `{pattern}`"),
                None,
            );
        }
        let (noun, help) = match role {
            Role::Plain => return,
            Role::Color if parse_color(&text).is_some() => return,
            Role::Color => ("a colour", "a colour looks like `\"#ff8800\"`"),
            Role::Art if is_emoji(&text) => return,
            Role::Art => (
                "art",
                "art is an emoji, or the path of an .svg or .png file in the project",
            ),
            Role::Sound => (
                "a sound",
                "a sound is the path of a .wav, .ogg, .mp3 or .flac file in the project",
            ),
            Role::Reference(_) => {
                return self.uses.push(Use::new(node, shape, &text));
            }
        };
        match ProjectPath::new(&text) {
            Ok(path) if role.admits(&path) => self.uses.push(Use::new(node, shape, &text)),
            _ if self.findings.len() > findings_before => {}
            Err(outside) if *role != Role::Color => self.report(
                codes::OUTSIDE_PROJECT,
                node,
                outside.to_string(),
                Some("copy the file into the project".to_owned()),
            ),
            _ => self.report(
                codes::INVALID_VALUE,
                node,
                format!("{} is not {noun}", quoted(node.source())),
                Some(help.to_owned()),
            ),
        }
    }

    fn optional(&mut self, inner: ShapeId, node: Node<'a>, subject: ValueLabel<'_>) {
        if node.is_none() {
            return;
        }
        let findings_before = self.findings.len();
        self.check(inner, unwrap_some(node), subject);
        let is_invalid = self.findings.len() > findings_before;
        let help = if is_invalid && hints::is_foreign_none(node) {
            self.findings.truncate(findings_before);
            "for no value, write `None`".to_owned()
        } else if is_invalid
            || node.as_some().is_some()
            || self.document.extensions.implicit_some
            || node.has_syntax_error()
        {
            return;
        } else {
            hints::for_missing_some(node)
        };
        self.report(
            codes::WRONG_TYPE,
            node,
            format!("{subject} is optional, so it must be `None` or `Some(…)`"),
            Some(help),
        );
    }

    fn variant(
        &mut self,
        shape: ShapeId,
        variants: &'a [Variant],
        node: Node<'a>,
        subject: ValueLabel<'_>,
    ) {
        let name = node.name().unwrap_or_default();
        let Some(variant) = variants.iter().find(|variant| variant.name == name) else {
            if node.as_some().is_some() {
                return self.wrong_type(&self.schema[shape].form, node, subject);
            }
            let help = self.suggest_variant(name, variants);
            return self.report(
                codes::UNKNOWN_VARIANT,
                node,
                format!("there is no variant {}", quoted(name)),
                help,
            );
        };
        let needs = match (variant.payload_in(node), variant.payload) {
            (Some(payload), _) => {
                return self.check(payload.shape, payload.node, ValueLabel::Field(name));
            }
            (None, None) if !node.is_container() => return,
            (None, _) if node.has_syntax_error() => return,
            (None, None) => "no brackets after it".to_owned(),
            (None, Some(shape)) if variant.is_inline => {
                format!("{} after it", self.schema[shape].form.noun())
            }
            (None, Some(shape)) => format!(
                "round brackets after it that hold {}",
                self.schema[shape].form.noun()
            ),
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
