//! The field types that Playbench gives a meaning: references, translated text, colours, art, sound.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::address::Address;
use crate::schema::{is_emoji, parse_color};

/// The Rust type of a collection's records.
pub trait RecordType: DeserializeOwned + JsonSchema {
    /// The name of the collection.
    const COLLECTION: &'static str;

    /// The address of the record that has this id.
    fn address(id: &str) -> Address {
        Address::new(Self::COLLECTION, id)
    }
}

/// Gives a type a schema that is written out at each use, so that its keywords stand at the field.
macro_rules! inline_schema {
    ($name:expr, $schema:tt) => {
        fn inline_schema() -> bool {
            true
        }

        fn schema_name() -> Cow<'static, str> {
            $name.into()
        }

        fn json_schema(_: &mut SchemaGenerator) -> Schema {
            json_schema!($schema)
        }
    };
}

/// The id of a record of type `T`. Content loads only if that record exists.
///
/// It cannot be the key of an ordinary map, where it would go unchecked: use a [`RefMap`].
#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Ref<T> {
    id: String,
    #[serde(skip)]
    target: PhantomData<fn() -> T>,
}

impl<T> Ref<T> {
    /// The id of the record.
    pub fn id(&self) -> &str {
        &self.id
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        Self {
            id: self.id.clone(),
            target: PhantomData,
        }
    }
}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Eq for Ref<T> {}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(formatter)
    }
}

impl<T: RecordType> JsonSchema for Ref<T> {
    inline_schema!(format!("Ref_{}", T::COLLECTION), {"type": "string", "x-ref": T::COLLECTION});
}

/// A map from the ids of records of type `T` to values. Content loads only if those records exist.
///
/// ```
/// # use playbench_core::{RecordType, RefMap};
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Item {
///     id: String,
///     made_of: RefMap<Item, u8>,
/// }
/// # impl RecordType for Item { const COLLECTION: &str = "items"; }
///
/// let axe: Item = ron::from_str(r#"(id: "axe", made_of: {"stick": 2, "flint": 1})"#)?;
/// assert_eq!(axe.made_of.get("flint"), Some(&1));
/// assert_eq!(axe.made_of.iter().next(), Some(("stick", &2)));
/// # Ok::<(), ron::de::SpannedError>(())
/// ```
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct RefMap<T, V> {
    entries: IndexMap<String, V>,
    #[serde(skip)]
    target: PhantomData<fn() -> T>,
}

impl<T, V> RefMap<T, V> {
    /// The value under the id of a record.
    pub fn get(&self, id: &str) -> Option<&V> {
        self.entries.get(id)
    }

    /// The ids with their values, in the order in which they are written.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &V)> {
        self.entries.iter().map(|(id, value)| (id.as_str(), value))
    }
}

// Deriving these would ask the same of `T`, of which the map holds none.
impl<T, V> Default for RefMap<T, V> {
    fn default() -> Self {
        Self {
            entries: IndexMap::new(),
            target: PhantomData,
        }
    }
}

impl<T, V: Clone> Clone for RefMap<T, V> {
    fn clone(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            target: PhantomData,
        }
    }
}

impl<T, V: PartialEq> PartialEq for RefMap<T, V> {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

impl<T, V: Eq> Eq for RefMap<T, V> {}

impl<T, V: fmt::Debug> fmt::Debug for RefMap<T, V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.fmt(formatter)
    }
}

impl<T: RecordType, V: JsonSchema> JsonSchema for RefMap<T, V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("RefMap_{}_to_{}", T::COLLECTION, V::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("playbench::RefMap<{}, {}>", T::COLLECTION, V::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "propertyNames": generator.subschema_for::<Ref<T>>(),
            "additionalProperties": generator.subschema_for::<V>(),
        })
    }
}

/// Text in each of the project's languages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Text(IndexMap<String, String>);

impl Text {
    /// The text in `language`, or else in the first language that has any.
    pub fn get(&self, language: &str) -> Option<&str> {
        self.0
            .get(language)
            .into_iter()
            .chain(self.0.values())
            .map(String::as_str)
            .find(|text| !text.is_empty())
    }
}

impl JsonSchema for Text {
    inline_schema!("Text", {"type": "object", "additionalProperties": {"type": "string"}, "x-kind": "text"});
}

/// A colour, written `"#rgb"`, `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

/// Text that is not a [`Color`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a colour")]
pub struct InvalidColor(String);

impl TryFrom<String> for Color {
    type Error = InvalidColor;

    fn try_from(text: String) -> Result<Self, InvalidColor> {
        parse_color(&text).map(Self).ok_or(InvalidColor(text))
    }
}

impl From<Color> for String {
    fn from(Color([red, green, blue, opacity]): Color) -> Self {
        let opacity = if opacity == u8::MAX {
            Self::new()
        } else {
            format!("{opacity:02x}")
        };
        format!("#{red:02x}{green:02x}{blue:02x}{opacity}")
    }
}

impl JsonSchema for Color {
    inline_schema!("Color", {"type": "string", "x-kind": "color"});
}

/// A picture: an emoji, or the path of an SVG or PNG file in the project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Art(String);

impl Art {
    /// The emoji or the path.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it is an emoji, not a path.
    pub fn is_emoji(&self) -> bool {
        is_emoji(&self.0)
    }
}

impl From<&str> for Art {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl JsonSchema for Art {
    inline_schema!("Art", {"type": "string", "x-kind": "art"});
}

/// The path of a sound file in the project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sound(String);

impl Sound {
    /// The path.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl JsonSchema for Sound {
    inline_schema!("Sound", {"type": "string", "x-kind": "sound"});
}
