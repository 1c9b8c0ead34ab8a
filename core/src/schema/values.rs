//! Values that stand in no file: compares, validates, parses and prints them.

use serde_json::Value as Json;

use super::check::Checker;
use super::shape::{Field, Form, Schema, ShapeId};
use super::write::{Writer, untyped};
use crate::ron::{Document, Style};
use crate::wording::quoted;

/// Why a value does not fit its shape.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each variant's message says what its fields are"
)]
pub enum ValueError {
    /// It is of another type.
    #[error("{expected} is needed, not {}", quoted(found))]
    WrongType {
        expected: &'static str,
        found: String,
    },
    /// The map's keys are of another type.
    #[error("the key {} is not {expected}", quoted(name))]
    InvalidKey {
        name: String,
        expected: &'static str,
    },
    /// An id can be split into its fields in several ways.
    #[error("it is not clear which `+` in {} stands between fields: change one field at a time", quoted(.0))]
    AmbiguousId(String),
    /// The struct has no such field.
    #[error("there is no field {}: {help}", quoted(name))]
    UnknownField { name: String, help: String },
    /// The enum has no such variant.
    #[error("{} is not one of the variants", quoted(.0))]
    UnknownVariant(String),
    /// The message of the first finding of the parser or the checker.
    #[error("{0}")]
    Invalid(String),
}

/// Whether two values are equal, counting `1` and `1.0` as one number.
pub fn same_value(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) if a.is_f64() != b.is_f64() => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| same_value(a, b)))
        }
        _ => a == b,
    }
}

impl Schema {
    /// Whether `value` is what the field has when it is left out.
    pub fn is_default(&self, field: &Field, value: &Json) -> bool {
        self.default_of(field)
            .is_some_and(|default| same_value(&default, value))
    }

    /// The variant of an enum that `value` is, and its payload.
    pub fn variant_of<'a>(
        &self,
        shape: ShapeId,
        value: &'a Json,
    ) -> Option<(&super::Variant, Option<&'a Json>)> {
        let Form::Enum(variants) = &self[shape].form else {
            return None;
        };
        let (name, payload) = match value {
            Json::String(name) => (name, None),
            Json::Object(entries) if entries.len() == 1 => entries
                .iter()
                .next()
                .map(|(name, payload)| (name, Some(payload)))?,
            _ => return None,
        };
        variants
            .iter()
            .find(|variant| variant.name == *name && variant.payload.is_some() == payload.is_some())
            .map(|variant| (variant, payload))
    }

    /// The value as the name of an entry in JSON, or as the id of a record.
    pub fn key_name(&self, shape: ShapeId, value: &Json) -> String {
        value
            .as_str()
            .map_or_else(|| self.print(shape, value), str::to_owned)
    }

    /// The value whose [`Self::key_name`] this is.
    pub fn key_value(&self, shape: ShapeId, name: &str) -> Result<Json, ValueError> {
        let writer = Writer {
            schema: self,
            style: &Style::lenient(),
        };
        self.parse(
            shape,
            &writer.key(self.required(shape), name, None)?.inline(),
        )
    }

    /// Reads a value that a person has typed as RON, or says what is wrong with it.
    pub fn parse(&self, shape: ShapeId, ron: &str) -> Result<Json, ValueError> {
        let document = Document::lenient(ron.to_owned());
        let mut checker = Checker::new(self, &document);
        checker.value(shape, document.root(), "the value");
        let mut findings = document.findings.iter().chain(&checker.findings);
        match findings.find(|finding| finding.is_error()) {
            Some(finding) => Err(ValueError::Invalid(finding.to_string())),
            None => Ok(self.read(shape, document.root())),
        }
    }

    /// The value with its defaults filled in, or what is wrong with it.
    pub fn validate(&self, shape: ShapeId, value: &Json) -> Result<Json, ValueError> {
        self.parse(
            shape,
            &Writer {
                schema: self,
                style: &Style::lenient(),
            }
            .value(shape, value)?
            .inline(),
        )
    }

    /// Says what is wrong with a default. An empty string is let through: it stands for "nothing yet".
    pub(super) fn check_default(&self, shape: ShapeId, default: &Json) -> Result<(), ValueError> {
        let is_nothing_yet = default == ""
            && matches!(
                self[self.required(shape)].form,
                Form::String { .. } | Form::Any
            );
        if is_nothing_yet {
            Ok(())
        } else {
            self.validate(shape, default).map(drop)
        }
    }

    /// The value as RON on one line, without its newtypes.
    pub fn print(&self, shape: ShapeId, value: &Json) -> String {
        Writer {
            schema: self,
            style: &Style::lenient(),
        }
        .value(shape, value)
        .unwrap_or_else(|_| untyped(value))
        .inline()
    }
}
