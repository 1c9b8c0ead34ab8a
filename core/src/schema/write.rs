//! Writes JSON as the RON that the stock `ron` crate reads into the matching Rust type.

use serde_json::{Map, Value as Json};

use super::check::Checker;
use super::shape::{Field, Form, Schema, ShapeId};
use crate::ron::{self, Document, Ron, Style};
use crate::wording::{quoted, suggestion};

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
    /// The map's keys are whole numbers, and this one is not.
    #[error("the key {} is not a whole number", quoted(.0))]
    NonIntegerKey(String),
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
        let form = &self.schema[shape].form;
        Ok(match (form, value) {
            (Form::Any, _) => untyped(value),
            (Form::Unit, Json::Null) => Ron::tuple(Vec::new()),
            (Form::Optional(_), Json::Null) => Ron::Atom("None".to_owned()),
            (Form::Optional(inner), _) => self.some(self.value(*inner, value)?),
            (Form::Bool, Json::Bool(_)) | (Form::String { .. }, Json::String(_)) => untyped(value),
            (Form::Integer(_), Json::Number(number)) => match number.as_f64() {
                Some(whole) if number.is_f64() && whole.fract() == 0.0 => {
                    Ron::Atom(format!("{whole:.0}"))
                }
                _ => untyped(value),
            },
            (Form::Float(_), Json::Number(number)) => untyped(&number.as_f64().into()),
            (Form::List { item, .. }, Json::Array(items)) => Ron::list(
                items
                    .iter()
                    .map(|value| self.value(*item, value))
                    .collect::<Result<_, _>>()?,
            ),
            (Form::Tuple(shapes), Json::Array(items)) if shapes.len() == items.len() => Ron::tuple(
                shapes
                    .iter()
                    .zip(items)
                    .map(|(shape, value)| self.value(*shape, value))
                    .collect::<Result<_, _>>()?,
            ),
            (Form::Map { key, value, .. }, Json::Object(entries)) => Ron::map(
                entries
                    .iter()
                    .map(|(name, entry)| Ok((self.key(*key, name)?, self.value(*value, entry)?)))
                    .collect::<Result<_, ValueError>>()?,
            ),
            (Form::Struct { fields, others, .. }, Json::Object(entries)) => {
                let written = self.fields(fields, *others, entries)?;
                match &self.schema[shape].name {
                    Some(name) if self.style.extensions.explicit_struct_names => {
                        written.named(name)
                    }
                    _ => written,
                }
            }
            (Form::Enum(_), _) => self.variant(shape, value)?,
            _ => {
                return Err(ValueError::WrongType {
                    expected: form.noun(),
                    found: value.to_string(),
                });
            }
        })
    }

    /// The value in `Some(…)`, unless the file's style leaves that out.
    pub fn some(self, inner: Ron) -> Ron {
        let text = inner.inline();
        let looks_like_option = text == "None" || text.starts_with("Some(");
        if self.style.extensions.implicit_some && !looks_like_option {
            inner
        } else {
            Ron::tuple(vec![inner]).named("Some")
        }
    }

    /// JSON keeps every key as a string.
    pub fn key(self, shape: ShapeId, name: &str) -> Result<Ron, ValueError> {
        match self.schema[shape].form {
            Form::Integer(_) => name
                .parse::<i128>()
                .map(|key| Ron::Atom(key.to_string()))
                .map_err(|_| ValueError::NonIntegerKey(name.to_owned())),
            Form::Enum(_) => self.variant(shape, &name.into()),
            _ => Ok(Ron::string(name)),
        }
    }

    /// Fields that have their default value are left out.
    fn fields(
        self,
        fields: &[Field],
        others: Option<ShapeId>,
        entries: &Map<String, Json>,
    ) -> Result<Ron, ValueError> {
        let mut written = Vec::new();
        for field in fields {
            if let Some(value) = entries.get(&field.name)
                && !self.schema.is_default(field, value)
            {
                written.push((field.name.as_str(), self.value(field.shape, value)?));
            }
        }
        for (name, value) in entries
            .iter()
            .filter(|(name, _)| fields.iter().all(|field| field.name != **name))
        {
            let unknown = || ValueError::UnknownField {
                name: name.clone(),
                help: suggestion(name, fields.iter().map(|field| field.name.as_str())),
            };
            written.push((
                name,
                self.value(
                    others.filter(|_| ron::is_name(name)).ok_or_else(unknown)?,
                    value,
                )?,
            ));
        }
        Ok(Ron::structure(written))
    }

    fn variant(self, shape: ShapeId, value: &Json) -> Result<Ron, ValueError> {
        let (variant, payload) = self
            .schema
            .variant_of(shape, value)
            .ok_or_else(|| ValueError::UnknownVariant(value.to_string()))?;
        let Some((shape, payload)) = variant.payload.zip(payload) else {
            return Ok(Ron::name(&variant.name));
        };
        let payload = self.value(shape, payload)?;
        Ok(if variant.is_inline {
            payload
        } else {
            Ron::tuple(vec![payload])
        }
        .named(&variant.name))
    }
}

fn untyped(value: &Json) -> Ron {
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

    /// Reads a value that is given as RON text, or says what is wrong with it.
    pub fn parse(&self, shape: ShapeId, ron: &str) -> Result<Json, ValueError> {
        let mut document = Document::parse(ron.to_owned());
        document.extensions.implicit_some = true;
        let mut checker = Checker::new(self, &document);
        checker.value(shape, document.root(), "the value");
        match document.findings.iter().chain(&checker.findings).next() {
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
                style: &Style::new_file(),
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

    /// The value as RON on one line.
    pub fn print(&self, shape: ShapeId, value: &Json) -> String {
        Writer {
            schema: self,
            style: &Style::new_file(),
        }
        .value(shape, value)
        .unwrap_or_else(|_| untyped(value))
        .inline()
    }
}
