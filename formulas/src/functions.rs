//! The operators and functions whose arguments are all evaluated first.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::value::{Evaluated, Failure, Value, is_near, unknown_default};

/// The longest text that a formula makes, in bytes.
const MAX_TEXT_BYTES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Equal,
    /// Whether the first number is in this order to the second.
    Compare(Ordering),
    In,
    Not,
    Join,
    Default,
    List,
    /// The part at a name or a position.
    Part,
    /// Like `Part`, for a field that has a value even where it is not written.
    WrittenPart,
    /// The items that an index has under a value.
    Lookup,
    Count,
    Sum,
    Average,
    Min,
    Max,
    Any,
    All,
    First,
}

fn mismatch(found: &Value, needed: &str) -> Failure {
    Failure::error(format!("it finds {} where it needs {needed}", found.noun()))
}

fn number(value: &Value) -> Result<f64, Failure> {
    match value {
        Value::Number(number) => Ok(*number),
        other => Err(mismatch(other, "a number")),
    }
}

/// Yes or no, or neither for `none`.
pub(crate) fn truth(value: &Value) -> Result<Option<bool>, Failure> {
    match value {
        Value::False => Ok(Some(false)),
        Value::True => Ok(Some(true)),
        Value::None => Ok(None),
        other => Err(mismatch(other, "yes or no")),
    }
}

/// The items of a list, or the values of a map. `none` has no items.
pub(crate) fn items(value: &Value) -> Result<Cow<'_, [Value]>, Failure> {
    match value {
        Value::None => Ok(Cow::default()),
        Value::List(items) => Ok(Cow::Borrowed(items)),
        Value::Entries(entries) => Ok(entries.iter().map(|(_, value)| value.clone()).collect()),
        other => Err(mismatch(other, "a list")),
    }
}

/// The number, or the whole one that it would be on paper.
fn snapped(number: f64) -> f64 {
    Some(number.round())
        .filter(|whole| is_near(*whole, number))
        .unwrap_or(number)
}

/// What is left of 0.1 + 0.2 - 0.3 is not a number that anyone means.
fn add(a: f64, b: f64) -> f64 {
    if is_near(a, -b) { 0.0 } else { a + b }
}

/// It has the sign of `b`, as in a spreadsheet.
fn remainder(a: f64, b: f64) -> f64 {
    let (rest, are_whole) = (a % b, a.fract() == 0.0 && b.fract() == 0.0);
    if rest == 0.0 || !are_whole && snapped(a / b).fract() == 0.0 {
        0.0
    } else if (rest < 0.0) == (b < 0.0) {
        rest
    } else {
        rest + b
    }
}

impl Function {
    /// How many steps a call takes, beside those of its arguments.
    pub(crate) fn steps(self, arguments: &[Value]) -> usize {
        match (self, arguments) {
            (Self::Lookup | Self::Count | Self::First | Self::Default, _)
            | (Self::Part, [Value::List(_), _]) => 0,
            _ => arguments.iter().map(Value::size).sum(),
        }
    }

    pub(crate) fn call(self, arguments: &[Value]) -> Evaluated {
        match (self, arguments) {
            // Lists of lists could grow faster than their steps are counted.
            (Self::List, _) => match arguments.iter().find(|own| matches!(own, Value::List(_))) {
                Some(list) => Err(mismatch(list, "a single value")),
                None => Ok(Value::List(arguments.into())),
            },
            (Self::Join, _) => join(arguments),
            (Self::Equal, [a, b]) => Ok(Value::from(a.equals(b))),
            (Self::Default, [Value::None, value] | [value, _]) => Ok(value.clone()),
            (Self::Lookup, [Value::Entries(index), wanted]) => {
                let key = wanted.key();
                let found = index.binary_search_by(|(own, _)| (**own).cmp(&key));
                Ok(found.map_or(Value::List([].into()), |at| index[at].1.clone()))
            }
            (Self::In, [part, whole]) => contains(whole, part),
            (Self::Count, [Value::Text(text)]) => Value::number(text.chars().count() as f64),
            (Self::Count, [list]) => Value::number(items(list)?.len() as f64),
            (Self::First, [list]) => Ok(items(list)?.first().cloned().unwrap_or_default()),
            (Self::Sum | Self::Average | Self::Min | Self::Max | Self::Any | Self::All, [list]) => {
                self.aggregate(&items(list)?)
            }
            _ if arguments.contains(&Value::None) => Ok(Value::None),
            (Self::Not, [value]) => Ok(Value::from(truth(value)? == Some(false))),
            (Self::Part, [Value::List(items), Value::Number(position)]) => {
                let position = *position
                    + if *position < 0.0 {
                        items.len() as f64
                    } else {
                        0.0
                    };
                let item = items
                    .get(position as usize)
                    .filter(|_| position >= 0.0 && position.fract() == 0.0);
                Ok(item.cloned().unwrap_or_default())
            }
            (Self::Part, [Value::List(_), name]) => Err(mismatch(name, "a position in a list")),
            (Self::Part, [whole, name]) => Ok(whole.part(&name.key()).cloned().unwrap_or_default()),
            (Self::WrittenPart, [whole, name]) => {
                let name = name.key();
                whole
                    .part(&name)
                    .cloned()
                    .ok_or_else(|| unknown_default(&name))
            }
            (_, [a]) => self.arithmetic(number(a)?, 0.0),
            (_, [a, b]) => self.arithmetic(number(a)?, number(b)?),
            _ => Err(Failure::BrokenInput),
        }
    }

    /// Whether it is one of the commonest operators on two numbers.
    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Compare(_)
        )
    }

    pub(crate) fn arithmetic(self, a: f64, b: f64) -> Evaluated {
        Value::number(match self {
            Self::Compare(wanted) => {
                return Ok(Value::from(!is_near(a, b) && a.total_cmp(&b) == wanted));
            }
            Self::Divide | Self::FloorDivide | Self::Remainder if b == 0.0 => {
                return Err(Failure::error("it divides by zero"));
            }
            Self::Power if a == 0.0 && b < 0.0 => return Err(Failure::error("it divides by zero")),
            Self::Add => add(a, b),
            Self::Subtract => add(a, -b),
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::FloorDivide => ((a - remainder(a, b)) / b).round(),
            Self::Remainder => remainder(a, b),
            Self::Power => a.powf(b),
            Self::Abs => a.abs(),
            Self::Floor => snapped(a).floor(),
            Self::Ceil => snapped(a).ceil(),
            Self::Sqrt => a.sqrt(),
            Self::Round => {
                let scale = 10_f64.powi(b as i32);
                // Twice a half is whole, so 1.005 is rounded up as it is on paper.
                (snapped(2.0 * a * scale) / 2.0).round() / scale
            }
            _ => return Err(Failure::BrokenInput),
        })
    }

    /// As in a spreadsheet, items that are `none` are passed over.
    fn aggregate(self, items: &[Value]) -> Evaluated {
        let items = items.iter().filter(|item| **item != Value::None);
        if let Self::Any | Self::All = self {
            let deciding = self == Self::Any;
            let truths: Vec<_> = items.map(truth).collect::<Result<_, _>>()?;
            return Ok(Value::from(truths.contains(&Some(deciding)) == deciding));
        }
        let (mut result, mut count) = ((self == Self::Sum).then_some(0.0), 0);
        for item in items {
            let number = number(item)?;
            count += 1;
            result = Some(result.map_or(number, |so_far: f64| match self {
                Self::Min => so_far.min(number),
                Self::Max => so_far.max(number),
                _ => add(so_far, number),
            }));
        }
        if self == Self::Average {
            result = result.map(|sum| sum / f64::from(count));
        }
        result.map_or(Ok(Value::None), Value::number)
    }
}

fn join(parts: &[Value]) -> Evaluated {
    let mut text = String::new();
    for part in parts.iter().filter(|part| **part != Value::None) {
        text += &part.key();
        if text.len() > MAX_TEXT_BYTES {
            let reason =
                format!("its text is longer than {MAX_TEXT_BYTES} bytes, which is the limit");
            return Err(Failure::error(reason));
        }
    }
    Ok(Value::text(&text))
}

/// Whether a list has an item, a map has a key, or text has a part.
fn contains(whole: &Value, part: &Value) -> Evaluated {
    Ok(Value::from(match whole {
        Value::Entries(_) => whole.part(&part.key()).is_some(),
        _ if let Some(text) = whole.as_text() => text.contains(&*part.key()),
        _ => items(whole)?.iter().any(|item| item.equals(part)),
    }))
}
