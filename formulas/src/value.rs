//! The values of formulas.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::types::ValueKind;

/// Past this, a float no longer has every whole number.
pub(crate) const MAX_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
/// Numbers that differ by less than this share of their size are equal, so that 0.1 + 0.2 is 0.3.
const TOLERANCE: f64 = 1e-12;
/// However large they are, they are not if they differ by more than this.
const MAX_DIFFERENCE: f64 = 1e-5;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Value {
    #[default]
    None,
    // A `bool` in it would have every value copied in unaligned pieces, which is slower.
    False,
    True,
    Number(f64),
    /// Also a variant that carries nothing, and a record, by its id.
    Text(Arc<str>),
    List(Arc<[Value]>),
    /// A struct or a map.
    Entries(Arc<[(Arc<str>, Value)]>),
    /// A variant with what it carries.
    Variant(Arc<(Arc<str>, Value)>),
}

/// Why a formula has no value for a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// It needs a computed field that is yet to be evaluated.
    Pending,
    /// What it reads has an error, which another finding reports.
    BrokenInput,
    TooManySteps,
    Error(Arc<str>),
}

impl Failure {
    pub(crate) fn error(reason: impl Into<Arc<str>>) -> Self {
        Self::Error(reason.into())
    }
}

pub(crate) type Evaluated = Result<Value, Failure>;

pub(crate) fn is_near(a: f64, b: f64) -> bool {
    (a - b).abs() <= MAX_DIFFERENCE.min(TOLERANCE * a.abs().max(b.abs()))
}

/// The number to 15 digits, as a spreadsheet shows it.
fn rounded(number: f64) -> f64 {
    if number.fract() == 0.0 {
        return number + 0.0;
    }
    format!("{number:.14e}").parse().unwrap_or(number)
}

impl From<bool> for Value {
    fn from(is_true: bool) -> Self {
        if is_true { Self::True } else { Self::False }
    }
}

impl Value {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// A number, if a formula can go on with it.
    pub(crate) fn number(number: f64) -> Evaluated {
        match number {
            _ if number.is_nan() => Err(Failure::error("its result is no number")),
            _ if number.is_infinite() => Err(Failure::error("its result is too large")),
            _ => Ok(Self::Number(number)),
        }
    }

    /// The text that it stands for, if it is text or a variant.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Variant(variant) => Some(&variant.0),
            _ => None,
        }
    }

    /// A variant equals its name, whatever it carries.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => is_near(*a, *b),
            (Self::Text(_), _) | (_, Self::Text(_)) => self.as_text() == other.as_text(),
            (Self::List(a), Self::List(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.equals(b))
            }
            (Self::Entries(a), Self::Entries(b)) => {
                let others = HashMap::<_, _>::from_iter(b.iter().map(|(key, value)| (key, value)));
                a.len() == b.len()
                    && a.iter()
                        .all(|(key, own)| others.get(key).is_some_and(|other| own.equals(other)))
            }
            (Self::Variant(a), Self::Variant(b)) => a.0 == b.0 && a.1.equals(&b.1),
            _ => self == other,
        }
    }

    /// What an index has it under. `none` has a key that no text has.
    pub(crate) fn key(&self) -> Cow<'_, str> {
        match self {
            Self::None => "\u{ffff}".into(),
            _ => self
                .as_text()
                .map_or_else(|| self.to_string().into(), Into::into),
        }
    }

    /// How many steps it takes to go through it.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Entries(entries) => entries.len(),
            Self::Text(text) => text.len() / 64,
            _ => 0,
        }
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::None => "nothing",
            Self::False | Self::True => "yes or no",
            Self::Number(_) => "a number",
            Self::Text(_) | Self::Variant(_) => "text",
            Self::List(_) => "a list",
            Self::Entries(_) => "a group of fields",
        }
    }

    /// The value of a computed field of this kind.
    pub(crate) fn to_json(&self, kind: &ValueKind) -> Json {
        match (self, kind) {
            (Self::None, _) => Json::Null,
            (Self::False | Self::True, _) => (*self == Self::True).into(),
            (Self::Number(number), ValueKind::Whole)
                if number.abs() <= MAX_EXACT && number.fract() == 0.0 =>
            {
                (*number as i64).into()
            }
            (Self::Number(number), _) => rounded(*number).into(),
            (Self::Text(_) | Self::Variant(_), _) => self.as_text().into(),
            (Self::List(items), ValueKind::List(kind)) => {
                items.iter().map(|item| item.to_json(kind)).collect()
            }
            (Self::List(items), _) => items.iter().map(|item| item.to_json(kind)).collect(),
            (Self::Entries(entries), _) => (entries.iter())
                .map(|(name, value)| (&**name, value.to_json(kind)))
                .collect(),
        }
    }

    /// A field, the value under a key, or what the variant of this name carries.
    pub(crate) fn part(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Entries(entries) => {
                (entries.iter()).find_map(|(own, value)| (**own == *name).then_some(value))
            }
            Self::Variant(variant) => (*variant.0 == *name).then_some(&variant.1),
            _ => None,
        }
    }
}

pub(crate) fn unknown_default(name: &str) -> Failure {
    Failure::error(format!(
        "`{name}` is left out, and only the game knows its default"
    ))
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        formatter.write_str(&match self {
            Self::None => "none".to_owned(),
            Self::False | Self::True => (*self == Self::True).to_string(),
            Self::Number(number) => rounded(*number).to_string(),
            Self::Text(_) | Self::Variant(_) => self.key().into_owned(),
            Self::List(items) => joined(items.iter().map(Self::to_string).collect()),
            Self::Entries(entries) => joined(
                (entries.iter())
                    .map(|(name, value)| format!("{name}: {value}"))
                    .collect(),
            ),
        })
    }
}
