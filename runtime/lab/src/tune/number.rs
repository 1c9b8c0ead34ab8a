//! The numbers in the content that can be varied.

use playbench_core::project::{LookupError, Record};
use playbench_core::schema::{Form, Role};
use playbench_core::{Address, Project};
use playbench_sim::round_to;
use serde_json::Value as Json;

/// Arithmetic on a range overflows near the largest numbers.
pub const MAX_MAGNITUDE: f64 = 1e12;

/// Why an address cannot be varied.
#[derive(Debug, thiserror::Error)]
pub enum NumberError {
    /// It names no value.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// It names a value of another type, or one that is not set.
    #[error("`{0}` is no number")]
    NoNumber(Address),
    /// The number can have no value in this range.
    #[error("`{address}` can have no value from {} to {}: {}", .range[0], .range[1], .allowed)]
    EmptyRange {
        /// The number.
        address: Address,
        /// What was asked for.
        range: [f64; 2],
        /// What it can be, in words.
        allowed: String,
    },
}

/// A number in the content, with the range that it may be varied in.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// Where it is.
    pub address: Address,
    /// What it is now, which may lie outside the range.
    pub value: f64,
    /// The least and the most that it may be.
    pub range: [f64; 2],
    /// Whether its type has whole numbers alone.
    pub is_whole: bool,
}

impl Number {
    /// The number at `address`, with the bounds of its schema as its range.
    pub fn at(project: &Project, address: &Address) -> Result<Self, NumberError> {
        let record = project.find(address)?;
        let located = record.locate_known(address.steps())?;
        let no_number = || NumberError::NoNumber(address.clone());
        let schema = &record.collection().schema;
        let value = located.value.ok_or_else(no_number)?;
        let shape = located
            .shape
            .map(|shape| &schema[schema.resolve(shape, &value)]);
        let (range, is_whole) = match shape.map(|shape| &shape.form) {
            _ if shape.is_some_and(|shape| matches!(shape.role(), Role::Reference(_))) => {
                return Err(no_number());
            }
            Some(Form::Integer(bounds)) => ([bounds.low as f64, bounds.high as f64], true),
            Some(Form::Float(bounds)) => ([bounds.low, bounds.high], false),
            _ => ([-MAX_MAGNITUDE, MAX_MAGNITUDE], !value.is_f64()),
        };
        Ok(Self {
            address: address.clone(),
            value: value.as_f64().ok_or_else(no_number)?,
            range: range.map(|end| end.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)),
            is_whole,
        })
    }

    /// The numbers of a record, in its order.
    pub fn all_in(project: &Project, record: Record<'_>) -> Vec<Self> {
        let json = record.json_without_layers();
        let mut found = Vec::new();
        gather(record.address(), &json, &mut found);
        Vec::from_iter(
            found
                .iter()
                .filter_map(|address| Self::at(project, address).ok()),
        )
    }

    /// The same, in that part of `range` which it may be in now.
    pub fn within(self, range: [f64; 2]) -> Result<Self, NumberError> {
        let [mut low, mut high] = [range[0].max(self.range[0]), range[1].min(self.range[1])];
        if self.is_whole {
            [low, high] = [low.ceil(), high.floor()];
        }
        if low <= high {
            return Ok(Self {
                range: [low, high],
                ..self
            });
        }
        let kind = if self.is_whole {
            "a whole number"
        } else {
            "a number"
        };
        let allowed = match self.range {
            [low, high] if low > -MAX_MAGNITUDE && high < MAX_MAGNITUDE => {
                format!(" from {low} to {high}")
            }
            [low, _] if low > -MAX_MAGNITUDE => format!(" from {low} up"),
            [_, high] if high < MAX_MAGNITUDE => format!(" up to {high}"),
            _ => String::new(),
        };
        Err(NumberError::EmptyRange {
            address: self.address,
            range,
            allowed: format!("it is {kind}{allowed}"),
        })
    }

    /// A range to try where none is given: from a tenth of its value to four times that value.
    pub fn usual_range(&self) -> [f64; 2] {
        let ends = match self.value {
            0.0 => [-10.0, 10.0],
            value => [value / 10.0, value * 4.0],
        };
        let [a, b] = ends.map(|end| self.fitted(end));
        [a.min(b), a.max(b)]
    }

    /// The nearest that it can be to `value`, in three significant digits, or in more if its range is narrow.
    pub fn fitted(&self, value: f64) -> f64 {
        let [low, high] = self.range;
        let parts = if self.is_whole {
            1.0
        } else {
            let width = (high - low).max(f64::EPSILON);
            let scale = value.abs().clamp(width * 1e-12, width / 3.0).max(1e-9);
            10_f64.powi((2 - scale.log10().floor() as i32).max(0))
        };
        round_to(value, parts).max(low).min(high) + 0.0
    }

    /// `value` as it is set.
    pub fn json(&self, value: f64) -> Json {
        if self.is_whole {
            (value as i64).into()
        } else {
            value.into()
        }
    }
}

fn gather(address: Address, value: &Json, found: &mut Vec<Address>) {
    match value {
        Json::Number(_) => found.push(address),
        Json::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                gather(address.item(index), item, found);
            }
        }
        Json::Object(fields) => {
            for (name, field) in fields {
                gather(address.field(name), field, found);
            }
        }
        _ => {}
    }
}
