//! Names for values: `furniture/desk`, `furniture/desk.price`, `skills/roar.effects[0]`.

use std::fmt;
use std::str::FromStr;

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// A field, a key of a map, or the payload of the variant of this name.
    Name(String),
    /// An item of a list or tuple, from 0.
    Index(usize),
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(formatter, "[{index}]"),
            Self::Name(name) if name.is_empty() || name.contains(['.', '[']) => {
                write!(formatter, "[{}]", serde_json::Value::from(name.as_str()))
            }
            Self::Name(name) => write!(formatter, ".{name}"),
        }
    }
}

/// Names a record, or a value inside one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    collection: String,
    id: String,
    steps: Vec<Step>,
}

/// Text that is not an address.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{text}` is not an address: {reason} (an address looks like `furniture/desk.price`)")]
pub struct InvalidAddress {
    text: String,
    reason: &'static str,
}

impl Address {
    /// The address of a whole record.
    pub fn new(collection: impl Into<String>, id: impl Into<String>) -> Self {
        Self {
            collection: collection.into(),
            id: id.into(),
            steps: Vec::new(),
        }
    }

    /// The address of a field of this value, or of a key in this map.
    pub fn field(&self, name: impl Into<String>) -> Self {
        self.then([Step::Name(name.into())])
    }

    /// The address of an item of this list.
    pub fn item(&self, index: usize) -> Self {
        self.then([Step::Index(index)])
    }

    /// The address that these steps lead to from here.
    pub fn then(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut longer = self.clone();
        longer.steps.extend(steps);
        longer
    }

    /// The name of the collection.
    pub fn collection(&self) -> &str {
        &self.collection
    }

    /// The id of the record.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The way from the record to the value.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The address of the record that holds the value.
    pub fn record(&self) -> Self {
        Self::new(&self.collection, &self.id)
    }

    /// Whether this value is `other` or a part of it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.collection == other.collection
            && self.id == other.id
            && self.steps.starts_with(&other.steps)
    }

    /// What follows the record's id: `footprint.width`.
    pub fn path(&self) -> String {
        let path = String::from_iter(self.steps.iter().map(Step::to_string));
        path.trim_start_matches('.').to_owned()
    }

    /// The address without its collection: `desk.price`.
    pub fn short(&self) -> String {
        let id = match Step::Name(self.id.clone()).to_string() {
            quoted if quoted.starts_with('[') => quoted,
            _ => self.id.clone(),
        };
        self.steps
            .iter()
            .fold(id, |text, step| format!("{text}{step}"))
    }
}

impl FromStr for Address {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        let invalid = |reason| InvalidAddress {
            text: text.to_owned(),
            reason,
        };
        let (collection, rest) = text
            .split_once('/')
            .ok_or(invalid("it has no `/` between collection and id"))?;
        let (id, mut rest) = match split_name(rest) {
            ("", quoted) if quoted.starts_with("[\"") => {
                match split_step(quoted).map_err(invalid)? {
                    (Step::Name(id), rest) => (Some(id), rest),
                    (Step::Index(_), rest) => (None, rest),
                }
            }
            (id, rest) => (Some(id.to_owned()).filter(|id| !id.is_empty()), rest),
        };
        let Some(id) = id.filter(|_| !collection.is_empty()) else {
            return Err(invalid("it needs both a collection and an id"));
        };
        let mut address = Self::new(collection, id);
        while !rest.is_empty() {
            let (step, after) = split_step(rest).map_err(invalid)?;
            address.steps.push(step);
            rest = after;
        }
        Ok(address)
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(['.', '[']).unwrap_or(text.len()))
}

fn split_step(text: &str) -> Result<(Step, &str), &'static str> {
    if let Some(rest) = text.strip_prefix('.') {
        let (name, rest) = split_name(rest);
        return if name.is_empty() {
            Err("a name is missing after `.`")
        } else {
            Ok((Step::Name(name.to_owned()), rest))
        };
    }
    let inside = text
        .strip_prefix('[')
        .ok_or("`]` must be followed by `.` or `[`")?;
    let mut values = serde_json::Deserializer::from_str(inside).into_iter::<serde_json::Value>();
    let step = match values.next() {
        Some(Ok(serde_json::Value::String(key))) => Step::Name(key),
        Some(Ok(serde_json::Value::Number(number))) => {
            match number.as_u64().and_then(|index| index.try_into().ok()) {
                Some(index) => Step::Index(index),
                None => Step::Name(number.to_string()),
            }
        }
        _ => return Err("`[` must be followed by a number or a quoted key"),
    };
    let rest = inside[values.byte_offset()..]
        .strip_prefix(']')
        .ok_or("a `]` is missing")?;
    Ok((step, rest))
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.collection, self.short())
    }
}

impl serde::Serialize for Address {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Address {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_prints() {
        let address = Address::new("skills", "포효")
            .field("effects")
            .item(0)
            .field("a.b]")
            .field("en");
        assert_eq!(address.to_string(), r#"skills/포효.effects[0]["a.b]"].en"#);
        assert_eq!(address.to_string().parse::<Address>().unwrap(), address);
    }

    #[test]
    fn names_a_record_whatever_its_id() {
        for (id, text) in [
            ("orcs/chief", "mobs/orcs/chief.hp"),
            ("Enemy(Pawn)", "mobs/Enemy(Pawn).hp"),
            ("core.wolf", r#"mobs/["core.wolf"].hp"#),
            ("", r#"mobs/[""].hp"#),
        ] {
            let address = Address::new("mobs", id).field("hp");
            assert_eq!(address.to_string(), text);
            assert_eq!(text.parse::<Address>().unwrap(), address);
        }
    }

    #[test]
    fn refuses_broken_addresses() {
        for text in [
            "", "desk", "a/", "/b", "a/b.", "a/b[", "a/b[x]", "a/b[0", "a/b[0]c", "a/b..c",
        ] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
