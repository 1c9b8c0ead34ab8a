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

/// The Rust type of a collection's records. It has a string field `id`.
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

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        parse_color(&text)
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a colour"))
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
