//! One object of a JSON Schema, which remembers the keywords that were read from it.

use serde_json::{Map, Value as Json};

use super::shape::{Bounds, Length};

/// Keywords that say nothing about which values are valid.
const ANNOTATIONS: [&str; 22] = [
    "x-art",
    "x-tiled",
    "x-record-key",
    "$schema",
    "$id",
    "$anchor",
    "$dynamicAnchor",
    "$vocabulary",
    "$comment",
    "$defs",
    "definitions",
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "markdownDescription",
];

/// Keywords that can be enforced, for suggesting one in place of a misspelling.
pub(super) const ENFORCED: [&str; 27] = [
    "type",
    "enum",
    "const",
    "oneOf",
    "anyOf",
    "$ref",
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
    "propertyNames",
    "items",
    "prefixItems",
    "uniqueItems",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "x-ref",
    "x-kind",
    "x-folder",
];

/// Keywords that look like those, but are no misspellings.
pub(super) const STANDARD: [&str; 4] = [
    "allOf",
    "minProperties",
    "maxProperties",
    "unevaluatedProperties",
];

/// An error in a schema.
pub(super) struct KeywordError {
    /// A JSON pointer to its place.
    pub(super) pointer: String,
    pub(super) message: String,
}

pub(super) type Checked<T> = Result<T, KeywordError>;

/// The pointer to `key` in the object at `pointer`.
pub fn pointer_to(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The pointer to the object or list that holds what `pointer` names.
pub(super) fn parent_of(pointer: &str) -> &str {
    pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
}

#[derive(Clone, Default)]
pub(super) struct Keywords<'a> {
    /// Each keyword that is still unread, with its value and its place.
    unread: Vec<(&'a str, &'a Json, String)>,
    /// The places of each schema that refers to another, and of that other, in the order of reading.
    links: Vec<(String, String)>,
    /// Whether the schema is `false`, or refers to one that is.
    pub(super) is_false: bool,
}

impl<'a> Keywords<'a> {
    pub(super) fn of(schema: &'a Json, pointer: &str) -> Checked<Self> {
        match schema {
            Json::Bool(is_true) => Ok(Self {
                is_false: !is_true,
                ..Self::default()
            }),
            Json::Object(object) => Ok(Self {
                unread: object
                    .iter()
                    .map(|(key, value)| (key.as_str(), value, pointer_to(pointer, key)))
                    .collect(),
                ..Self::default()
            }),
            _ => Err(KeywordError {
                pointer: pointer.to_owned(),
                message:
                    "a schema is an object, `true` or `false`; a list of them for a tuple goes \
                          under `prefixItems`"
                        .to_owned(),
            }),
        }
    }

    /// Adds the keywords of the schema at `pointer`, which that at `holder` refers to. Where both
    /// have one, the holder's is read.
    pub(super) fn extend(&mut self, holder: &str, schema: &'a Json, pointer: &str) -> Checked<()> {
        let other = Self::of(schema, pointer)?;
        self.unread.extend(other.unread);
        self.is_false |= other.is_false;
        self.links.push((holder.to_owned(), pointer.to_owned()));
        Ok(())
    }

    /// The place `holder`, and those of the schemas that it leads to.
    pub(super) fn reached_from<'b>(&'b self, holder: &'b str) -> Vec<&'b str> {
        let mut reached = vec![holder];
        for (from, to) in &self.links {
            if reached.contains(&from.as_str()) {
                reached.push(to);
            }
        }
        reached
    }

    /// Every unread statement of these keywords, from the outermost schema inwards.
    pub(super) fn statements(&self, keywords: &[&str]) -> Vec<(&'a str, &'a Json, &str)> {
        self.unread
            .iter()
            .filter(|(key, ..)| keywords.contains(key))
            .map(|(key, value, pointer)| (*key, *value, pointer.as_str()))
            .collect()
    }

    /// The place of an unread keyword that rules out null.
    pub(super) fn keyword_rejecting_null(&self) -> Option<String> {
        let statements = self.statements(&["type", "enum", "const"]);
        let against = statements.iter().find(|(key, value, _)| match *key {
            "type" => !names_type(value, "null"),
            "enum" => value
                .as_array()
                .is_some_and(|all| !all.contains(&Json::Null)),
            _ => !value.is_null(),
        });
        against.map(|(.., pointer)| (*pointer).to_owned())
    }

    /// Reads `type` if it allows all of these. Otherwise it stays unread, and gets a warning.
    pub(super) fn take_type_allowing(&mut self, mut names: impl Iterator<Item = &'static str>) {
        if self
            .peek("type")
            .is_some_and(|types| names.all(|name| names_type(types, name)))
        {
            self.take("type");
        }
    }

    pub(super) fn peek(&self, keyword: &str) -> Option<&'a Json> {
        self.unread
            .iter()
            .find(|(key, ..)| *key == keyword)
            .map(|(_, value, _)| *value)
    }

    /// Reads the outermost statement of a keyword: its value and its place.
    pub(super) fn take_first(&mut self, keyword: &str) -> Option<(&'a Json, String)> {
        let index = self.unread.iter().position(|(key, ..)| *key == keyword)?;
        let (_, value, pointer) = self.unread.remove(index);
        Some((value, pointer))
    }

    /// Reads that, and every other statement that says the same.
    pub(super) fn take(&mut self, keyword: &str) -> Option<(&'a Json, String)> {
        let (value, pointer) = self.take_first(keyword)?;
        self.unread
            .retain(|(key, other, _)| (*key, *other) != (keyword, value));
        Some((value, pointer))
    }

    /// Reads a keyword whose value must be `expected`, as `convert` tells.
    pub(super) fn take_as<T>(
        &mut self,
        keyword: &str,
        expected: &str,
        convert: impl Fn(&'a Json) -> Option<T>,
    ) -> Checked<Option<(T, String)>> {
        let Some((value, pointer)) = self.take(keyword) else {
            return Ok(None);
        };
        match convert(value) {
            Some(value) => Ok(Some((value, pointer))),
            None => Err(KeywordError {
                pointer,
                message: format!("`{keyword}` must be {expected}"),
            }),
        }
    }

    pub(super) fn flag(&mut self, keyword: &str) -> Checked<bool> {
        let flag = self.take_as(keyword, "true or false", Json::as_bool)?;
        Ok(flag.is_some_and(|(is_set, _)| is_set))
    }

    pub(super) fn string(&mut self, keyword: &str) -> Checked<Option<(&'a str, String)>> {
        self.take_as(keyword, "a string", Json::as_str)
    }

    pub(super) fn array(&mut self, keyword: &str) -> Checked<Option<(&'a Vec<Json>, String)>> {
        self.take_as(keyword, "a list", Json::as_array)
    }

    pub(super) fn object(
        &mut self,
        keyword: &str,
    ) -> Checked<Option<(&'a Map<String, Json>, String)>> {
        self.take_as(keyword, "an object", Json::as_object)
    }

    /// Reads every statement of a numeric keyword: one beside a `$ref` holds as well as the target's.
    fn numbers(&mut self, keyword: &str) -> Checked<Vec<&'a serde_json::Number>> {
        std::iter::from_fn(|| {
            self.take_as(keyword, "a number", Json::as_number)
                .transpose()
        })
        .map(|number| Ok(number?.0))
        .collect()
    }

    fn floats(&mut self, keyword: &str) -> Checked<impl Iterator<Item = f64> + use<'a>> {
        Ok(self
            .numbers(keyword)?
            .into_iter()
            .filter_map(serde_json::Number::as_f64))
    }

    /// Reads `minItems` and `maxItems`, or their like.
    pub(super) fn length(&mut self, noun: &str) -> Checked<Length> {
        let least = self.floats(&format!("min{noun}"))?.fold(0.0, f64::max);
        let most = self
            .floats(&format!("max{noun}"))?
            .fold(f64::INFINITY, f64::min);
        Ok(least as usize..=most as usize)
    }

    /// Reads a `format`, if `known` has bounds for it. Any other stays unread, and gets a warning.
    fn format<T>(&mut self, known: impl Fn(&str) -> Option<T>) -> Option<T> {
        let bounds = known(self.peek("format")?.as_str()?)?;
        self.take("format");
        Some(bounds)
    }

    fn step(&mut self) -> Checked<Option<f64>> {
        Ok(self
            .take_as("multipleOf", "a number above 0", |step| {
                step.as_f64().filter(|&step| step > 0.0)
            })?
            .map(|(step, _)| step))
    }

    pub(super) fn integer_bounds(&mut self) -> Checked<Bounds<i128>> {
        let (mut low, mut high) = self
            .format(integer_format)
            .unwrap_or((i64::MIN.into(), u64::MAX.into()));
        let rounded = |number: &serde_json::Number, round: fn(f64) -> f64| {
            number
                .as_i128()
                .unwrap_or_else(|| round(number.as_f64().unwrap_or(0.0)) as i128)
        };
        low = self
            .numbers("minimum")?
            .into_iter()
            .map(|bound| rounded(bound, f64::ceil))
            .fold(low, i128::max);
        low = self
            .numbers("exclusiveMinimum")?
            .into_iter()
            .map(|bound| rounded(bound, f64::floor).saturating_add(1))
            .fold(low, i128::max);
        high = self
            .numbers("maximum")?
            .into_iter()
            .map(|bound| rounded(bound, f64::floor))
            .fold(high, i128::min);
        high = self
            .numbers("exclusiveMaximum")?
            .into_iter()
            .map(|bound| rounded(bound, f64::ceil).saturating_sub(1))
            .fold(high, i128::min);
        Ok(Bounds {
            low,
            high,
            step: self.step()?,
        })
    }

    pub(super) fn float_bounds(&mut self) -> Checked<Bounds<f64>> {
        let largest = self.format(|format| match format {
            // `f32::MAX` as it is written, which is a little more than its exact value.
            "float" => Some(3.402_823_5e38),
            "double" => Some(f64::MAX),
            _ => None,
        });
        let largest = largest.unwrap_or(f64::MAX);
        let low = self
            .floats("minimum")?
            .chain(self.floats("exclusiveMinimum")?.map(f64::next_up))
            .fold(-largest, f64::max);
        let high = self
            .floats("maximum")?
            .chain(self.floats("exclusiveMaximum")?.map(f64::next_down))
            .fold(largest, f64::min);
        Ok(Bounds {
            low,
            high,
            step: self.step()?,
        })
    }

    /// The keywords that were not read and that restrict values, with their places.
    pub(super) fn unenforced(&self) -> impl Iterator<Item = (&'a str, &str)> {
        self.unread
            .iter()
            .filter(|(key, ..)| !ANNOTATIONS.contains(key) && *key != super::bundle::FILES_KEY)
            .map(|(key, _, pointer)| (*key, pointer.as_str()))
    }
}

/// Whether the value of a `type` is or has `name`.
fn names_type(types: &Json, name: &str) -> bool {
    types == name
        || types
            .as_array()
            .is_some_and(|types| types.iter().any(|own| own == name))
}

/// The `type` that a keyword needs beside it to be enforced.
pub(super) fn type_needed_by(keyword: &str) -> Option<&'static str> {
    match keyword {
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" => {
            Some("number")
        }
        "minLength" | "maxLength" => Some("string"),
        "minItems" | "maxItems" | "uniqueItems" => Some("array"),
        "minProperties" | "maxProperties" | "propertyNames" => Some("object"),
        _ => None,
    }
}

/// The range of an integer format. JSON numbers end at 64 bits, so wider formats end there too.
fn integer_format(format: &str) -> Option<(i128, i128)> {
    let bits = match format.trim_start_matches('u').strip_prefix("int")? {
        "8" => 8,
        "16" => 16,
        "32" => 32,
        "" | "64" | "128" => 64,
        _ => return None,
    };
    Some(if format.starts_with('u') {
        (0, (1 << bits) - 1)
    } else {
        (-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
    })
}
