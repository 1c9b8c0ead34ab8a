//! The kinds of value that a designer chooses from, and the keywords that each is written as.

use playbench_core::project::IdSource;
use playbench_core::ron::NodeKind;
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId, is_variant_name};
use playbench_core::wording::quoted;
use playbench_core::{Project, ProjectPath, ron};
use serde_json::{Map, Value as Json, json};

use super::shared::SharedType;
use crate::edit::EditError;

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    /// Text that players do not see.
    Text,
    /// Text by language.
    Translated,
    /// A whole number.
    Whole,
    /// Any number.
    Number,
    /// `true` or `false`.
    YesNo,
    /// The id of a record of this collection.
    Reference(String),
    /// The id of an entity of the same level.
    Link,
    /// A cell of the level, as `x` and `y`. A value that has one is an entity.
    Position,
    /// A colour.
    Color,
    /// An emoji or a picture.
    Art,
    /// A sound.
    Sound,
    /// Any file, by a path that starts in this folder.
    File(ProjectPath),
    /// One of these variants.
    Choice(Vec<String>),
    /// Fields of its own.
    Group,
    /// A type that other collections may have too.
    Shared(SharedType),
    /// Any number of values.
    List(Box<Self>),
    /// Values under the ids of this collection, or else under any text.
    Map(Option<String>, Box<Self>),
}

/// What becomes of a field that a record does not write.
#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    /// It is an error.
    Required,
    /// It has no value.
    Optional,
    /// It has this value.
    Default(Json),
}

impl Presence {
    /// That of a field.
    pub fn of(schema: &Schema, field: &Field) -> Self {
        match schema.default_of(field) {
            Some(default) if !default.is_null() => Self::Default(default),
            _ if field.is_required && schema.required(field.shape) == field.shape => Self::Required,
            _ => Self::Optional,
        }
    }
}

impl FieldKind {
    /// The kind of a shape's values, if it is one of these.
    pub fn of(schema: &Schema, shape: ShapeId) -> Option<Self> {
        Self::within(schema, shape, 0)
    }

    fn within(schema: &Schema, shape: ShapeId, depth: usize) -> Option<Self> {
        // A list may be one of itself.
        let inner =
            |shape| (depth < 4).then(|| Self::within(schema, shape, depth + 1).map(Box::new))?;
        if let Some(shared) = SharedType::of(schema, shape) {
            return Some(Self::Shared(shared));
        }
        let shape = &schema[schema.required(shape)];
        Some(match &shape.form {
            Form::Integer(_) if let Role::Reference(collection) = shape.role() => {
                Self::Reference(collection.clone())
            }
            Form::Bool => Self::YesNo,
            Form::Integer(_) => Self::Whole,
            Form::Float(_) => Self::Number,
            Form::String { role, .. } => match role {
                Role::Plain => Self::Text,
                Role::Reference(collection) => Self::Reference(collection.clone()),
                Role::Link => Self::Link,
                Role::Color => Self::Color,
                Role::Art => Self::Art,
                Role::Sound => Self::Sound,
                Role::File(folder) => Self::File(folder.clone()),
            },
            Form::Enum(variants) => Self::Choice(
                variants
                    .iter()
                    .map(|variant| variant.name.clone())
                    .collect(),
            ),
            Form::Struct { fields, .. }
                if fields.iter().map(|field| &field.name).eq(["x", "y"])
                    && fields
                        .iter()
                        .all(|field| matches!(schema[field.shape].form, Form::Integer(_))) =>
            {
                Self::Position
            }
            Form::Struct { .. } => Self::Group,
            Form::List { item, .. } => Self::List(inner(*item)?),
            Form::Map { is_text: true, .. } => Self::Translated,
            Form::Map { key, value, .. } => match *inner(*key)? {
                Self::Text => Self::Map(None, inner(*value)?),
                Self::Reference(collection) => Self::Map(Some(collection), inner(*value)?),
                _ => return None,
            },
            Form::Any | Form::Unit | Form::Optional(_) | Form::Tuple(_) | Form::Union { .. } => {
                return None;
            }
        })
    }

    /// The schema of a value of this kind, for the schema file at `file`.
    pub(super) fn keywords(
        &self,
        project: &Project,
        file: &ProjectPath,
    ) -> Result<Map<String, Json>, EditError> {
        let schema = match self {
            Self::Text => json!({"type": "string"}),
            Self::Translated => {
                json!({"type": "object", "additionalProperties": {"type": "string"}, "x-kind": "text"})
            }
            Self::Whole => json!({"type": "integer", "format": "int32"}),
            Self::Number => json!({"type": "number"}),
            Self::YesNo => json!({"type": "boolean"}),
            Self::Reference(collection) => reference(project, collection),
            Self::Link => json!({"type": "string", "x-kind": "link"}),
            Self::Position => {
                let whole = Self::Whole.keywords(project, file)?;
                json!({"type": "object", "additionalProperties": false, "required": ["x", "y"], "properties": {"x": whole, "y": whole}})
            }
            Self::Color => json!({"type": "string", "x-kind": "color"}),
            Self::Art => json!({"type": "string", "x-kind": "art"}),
            Self::Sound => json!({"type": "string", "x-kind": "sound"}),
            Self::File(folder) if *folder == ProjectPath::root() => {
                json!({"type": "string", "x-kind": "file"})
            }
            Self::File(folder) => json!({"type": "string", "x-kind": "file", "x-folder": folder}),
            Self::Choice(names) if names.is_empty() => {
                return Err("a choice needs at least one option".into());
            }
            Self::Choice(names) => {
                for (index, name) in names.iter().enumerate() {
                    refuse_name(name, names[..index].iter().map(String::as_str))?;
                }
                json!({"type": "string", "enum": names})
            }
            Self::Group => {
                json!({"type": "object", "additionalProperties": false, "properties": {}})
            }
            Self::Shared(shared) => json!({"$ref": shared.reference(file)}),
            Self::List(item) => json!({"type": "array", "items": item.keywords(project, file)?}),
            Self::Map(None, value) => {
                json!({"type": "object", "additionalProperties": value.keywords(project, file)?})
            }
            Self::Map(Some(collection), value) => {
                let key = reference(project, collection);
                let is_text = key["type"] == "string" && key.get("x-ron").is_none();
                let keyword = if is_text { "propertyNames" } else { "x-key" };
                json!({"type": "object", keyword: key, "additionalProperties": value.keywords(project, file)?})
            }
        };
        Ok(schema.as_object().cloned().unwrap_or_default())
    }
}

/// The schema of a reference, which is written as the collection's own ids are.
fn reference(project: &Project, name: &str) -> Json {
    let written = project.collection(name).ok().and_then(|collection| {
        let schema = &collection.schema;
        let shape = match collection.ids.fields()[..] {
            [field] => schema.field(field)?.shape,
            _ if collection.ids == IdSource::MapKey => schema.key,
            _ => return None,
        };
        Some(match schema[shape].form {
            Form::Integer(_) => NodeKind::Number,
            Form::Enum(_) => NodeKind::Name,
            Form::Any => project.records(name).next()?.key()?.kind(),
            _ => NodeKind::String,
        })
    });
    match written {
        None | Some(NodeKind::String | NodeKind::Char) => json!({"type": "string", "x-ref": name}),
        Some(NodeKind::Number) => json!({"type": "integer", "x-ref": name}),
        Some(_) => json!({"type": "string", "x-ron": "unquoted", "x-ref": name}),
    }
}

/// Refuses a name for a field or a variant that is `taken`, or that a program could not use.
pub(crate) fn refuse_name<'a>(
    name: &str,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<(), EditError> {
    if name.is_empty() {
        Err("a name cannot be empty".into())
    } else if !is_variant_name(name)
        || ron::Ron::name(name).inline() != name
        || ["None", "Some"].contains(&name)
    {
        Err(format!(
            "{} cannot be a name: use letters, digits and `_`, starting with a letter, and none of RON's own words such as `None` or `true`",
            quoted(name)
        ).into())
    } else if taken.any(|other| other == name) {
        Err(format!("the name {} is taken", quoted(name)).into())
    } else {
        Ok(())
    }
}
