//! Writes the schema of a Rust type, once it is shown that the type reads what the schema allows.

mod sample;
mod verify;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::files::read_file;
use crate::ron::Document;
use crate::save::write_atomically;
use crate::schema::{self, Schema, schema_for};
use crate::trace::{StructNames, add_spelling, key_schema};
use crate::values::RecordType;

/// Why [`write_schema`] wrote nothing. Its message names each field at fault, and what to change.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct SchemaError(SchemaErrorKind);

#[derive(Debug, thiserror::Error)]
enum SchemaErrorKind {
    #[error("the type `{name}` cannot be content:{}", errors.iter().map(FieldError::to_string).collect::<String>())]
    Type {
        name: String,
        errors: Vec<FieldError>,
    },
    #[error("`{}` cannot be written: {error}", path.display())]
    File { path: PathBuf, error: io::Error },
}

#[derive(Debug)]
struct FieldError {
    /// The way to the field, as in an address. It is empty for the record itself.
    place: String,
    reason: String,
}

impl fmt::Display for FieldError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.trim_start_matches('.') {
            "" => write!(formatter, "\n  the record: {}", self.reason),
            field => write!(formatter, "\n  `{field}`: {}", self.reason),
        }
    }
}

/// Writes the JSON Schema of `T` to the file at `path`, unless the file holds it already.
///
/// The schema also says how `T` is written in RON: its newtypes, arrays, tagging and aliases. Before
/// it is written, the `ron` crate reads a sample of every field and variant into `T`. If one fails,
/// as when `#[schemars(with = …)]` is wrong about a field, the error names the field.
///
/// ```
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Hero {
///     #[schemars(with = "String")]
///     level: u8,
/// }
///
/// impl playbench_core::RecordType for Hero {
///     const COLLECTION: &str = "heroes";
/// }
///
/// let error = playbench_core::write_schema::<Hero>("hero.schema.json").unwrap_err();
/// assert!(error.to_string().contains("`level`: the `ron` crate cannot read"));
/// ```
pub fn write_schema<T: RecordType>(path: impl AsRef<Path>) -> Result<(), SchemaError> {
    write(verified::<T>(StructNames::Checked)?, path.as_ref())
}

/// Like [`write_schema`], for records that stand in a map under keys of the type `K`, which are then checked too.
pub fn write_map_schema<K: DeserializeOwned, T: RecordType>(
    path: impl AsRef<Path>,
) -> Result<(), SchemaError> {
    let mut schema = verified::<T>(StructNames::Checked)?;
    if let Json::Object(keywords) = &mut schema {
        keywords.insert("x-record-key".to_owned(), key_schema::<K>());
    }
    write(schema, path.as_ref())
}

fn write(mut schema: Json, path: &Path) -> Result<(), SchemaError> {
    if let Json::Object(keywords) = &mut schema {
        keywords.shift_insert(1, "$comment".to_owned(), WRITTEN_FROM_RUST.into());
    }
    let text = format!("{schema:#}\n");
    // Writing the same text again would wake every program that watches the file.
    if read_file(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    write_atomically(path, text.as_bytes()).map_err(|error| {
        SchemaError(SchemaErrorKind::File {
            path: path.to_owned(),
            error,
        })
    })
}

/// Makes sure that `T` reads a sample of every branch of its own schema.
pub(crate) fn round_trip<T: RecordType>() -> Result<(), SchemaError> {
    verified::<T>(StructNames::Ignored).map(drop)
}

fn verified<T: RecordType>(names: StructNames) -> Result<Json, SchemaError> {
    let schema = add_spelling::<T>(schema_for::<T>(), names);
    let text = Arc::new(schema.to_string());
    let errors = verify::errors(|| compile(&text), verify::read::<T>);
    if errors.is_empty() {
        return Ok(schema);
    }
    Err(SchemaError(SchemaErrorKind::Type {
        name: T::schema_name().into_owned(),
        errors,
    }))
}

/// Warnings are left to `check`: a keyword that is not enforced keeps no content from loading.
fn compile(text: &Arc<String>) -> Result<Schema, Vec<FieldError>> {
    // There is no project yet, so every collection that the type refers to is taken to exist.
    let json: Json = serde_json::from_str(text).unwrap_or_default();
    let (schema, findings) = schema::compile(text, &referred_collections(&json));
    let Some(schema) = schema else {
        let document = Document::parse(text.clone());
        let errors = findings.iter().filter(|finding| finding.is_error());
        return Err(errors
            .map(|finding| FieldError {
                place: place_at(&document, finding.span.start()),
                reason: finding.to_string(),
            })
            .collect());
    };
    Ok(schema)
}

fn referred_collections(schema: &Json) -> Vec<&str> {
    match schema {
        Json::Object(keywords) => keywords
            .values()
            .flat_map(referred_collections)
            .chain(keywords.get("x-ref").and_then(Json::as_str))
            .collect(),
        Json::Array(schemas) => schemas.iter().flat_map(referred_collections).collect(),
        _ => Vec::new(),
    }
}

/// The names of the type and the fields that lead to `offset` in a schema's text.
fn place_at(schema: &Document, offset: usize) -> String {
    let (mut node, mut place, mut holds_names) = (schema.root(), String::new(), false);
    loop {
        let entry = node
            .entries()
            .find(|(key, value)| key.span().holds(offset) || value.span().holds(offset));
        if let Some((key, value)) = entry {
            if holds_names {
                place = format!("{place}.{}", key.key());
            }
            holds_names = !holds_names && matches!(&*key.key(), "properties" | "$defs");
            node = value;
        } else if let Some(item) = node.children().find(|item| item.span().holds(offset)) {
            node = item;
        } else {
            return place;
        }
    }
}

/// What a schema that [`write_schema`] wrote says of itself.
pub(crate) const WRITTEN_FROM_RUST: &str =
    "Written from a Rust type. A change made here is overwritten.";
