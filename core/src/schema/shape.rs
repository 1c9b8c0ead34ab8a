//! A schema once it is read: a table of shapes that may refer to each other.

use std::ops::{Index, Range};

use serde_json::Value as Json;

use super::entity_options::EntityOptions;
use super::pattern::Pattern;
use super::role::Role;
use super::spelling::{Notation, Spelling};
use crate::path::ProjectPath;
use crate::text::Span;

/// Names a shape in its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(pub(super) usize);

/// The shapes that every schema has, for what it only implies.
impl ShapeId {
    /// The shape of a free-form value.
    pub const ANY: Self = Self(0);
    /// The shape of any text.
    pub const STRING: Self = Self(1);
}

/// The type of a collection's records.
#[derive(Debug)]
pub struct Schema {
    pub(crate) shapes: Vec<Shape>,
    pub(super) root: ShapeId,
    /// The type of the key that each record stands under, in a collection that is kept as a map.
    pub key: ShapeId,
    /// The records and files that its defaults name.
    pub default_targets: Vec<DefaultTarget>,
    /// The types under `$defs` that no record can hold, with their names.
    pub unused_types: Vec<(String, ShapeId)>,
    /// The other schema files of the project that it refers to.
    pub other_files: Vec<ProjectPath>,
    /// The shapes that only those types have.
    pub(super) unused_shapes: Range<usize>,
}

/// Why a schema cannot be the type of a collection's records.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecordSchemaError {
    /// It describes something other than a struct, and its records have their ids in fields.
    #[error(
        "a collection's schema describes one record, so it is an object with `properties`, \
         unless the collection has `id: FileName` or `id: MapKey`"
    )]
    NotAnObject,
    /// This field of its id is missing, or has another type.
    #[error("a record's `{0}` must be a string or a whole number")]
    InvalidIdField(String),
}

/// A record or a file that a default names.
#[derive(Debug)]
pub struct DefaultTarget {
    /// What kind of thing it is.
    pub role: Role,
    /// Its id or path.
    pub name: String,
    /// The schema file that has the default.
    pub(crate) file: ProjectPath,
    /// Where the name stands in that.
    pub(crate) span: Span,
}

impl Schema {
    /// The schema that allows anything.
    pub(super) fn new() -> Self {
        let string = Shape {
            form: Form::String {
                role: Role::Plain,
                length: 0..=usize::MAX,
                pattern: None,
            },
            ..Shape::default()
        };
        Self {
            shapes: vec![Shape::default(), string],
            root: ShapeId::ANY,
            key: ShapeId::ANY,
            default_targets: Vec::new(),
            unused_types: Vec::new(),
            other_files: Vec::new(),
            unused_shapes: 0..0,
        }
    }

    /// The type of records about which nothing is known but that they have these fields.
    pub(crate) fn of_any_record(id_fields: &[&str]) -> Self {
        match id_fields {
            [] => Self::new(),
            ["id"] => Self::new().with_id_field(),
            _ => Self::new().with_any_fields(id_fields),
        }
    }

    fn with_any_fields(mut self, named: &[&str]) -> Self {
        self.root = ShapeId(self.shapes.len());
        self.shapes.push(Shape {
            form: Form::Struct {
                fields: named
                    .iter()
                    .map(|name| Field::new(name, ShapeId::ANY))
                    .collect(),
                others: Some(ShapeId::ANY),
                other_names: None,
            },
            ..Shape::default()
        });
        self
    }

    /// The schema as the type of records that have a field `id`, whether it says so or not.
    pub(crate) fn with_id_field(mut self) -> Self {
        let root = &self[self.root];
        let is_any = match &root.form {
            Form::Any => !root.allows_nothing,
            Form::Map { value, .. } => matches!(self[*value].form, Form::Any),
            _ => false,
        };
        if is_any {
            self = self.with_any_fields(&[]);
        }
        self.require_id();
        self
    }

    /// Whether it has rules for a record as a whole, which are lost on records that have a field `id`.
    pub(crate) fn has_rules_for_whole_record(&self) -> bool {
        let root = &self[self.root];
        !root.choices.is_empty()
            || matches!(&root.form, Form::Map { key, value, length, .. }
                if *key != ShapeId::STRING || *length != (0..=usize::MAX) || self[*value].allows_nothing)
    }

    /// Makes the field `name` one that each record must have, since its id is there.
    pub(crate) fn require_id_field(&mut self, name: &str) -> Result<(), RecordSchemaError> {
        let structs = match &self[self.root].form {
            Form::Union { branches, .. } => branches.iter().map(|branch| branch.shape).collect(),
            _ => vec![self.root],
        };
        for shape in structs {
            let Form::Struct { fields, .. } = &mut self.shapes[shape.0].form else {
                return Err(RecordSchemaError::NotAnObject);
            };
            let invalid = || RecordSchemaError::InvalidIdField(name.to_owned());
            let field = fields
                .iter_mut()
                .find(|field| field.name == name)
                .ok_or_else(invalid)?;
            field.is_required = true;
            let shape = field.shape;
            if !matches!(
                self[shape].form,
                Form::String { .. } | Form::Integer(_) | Form::Enum(_)
            ) {
                return Err(invalid());
            }
        }
        Ok(())
    }

    fn require_id(&mut self) {
        let Form::Struct { fields, .. } = &mut self.shapes[self.root.0].form else {
            return;
        };
        let index = fields.iter().position(|field| field.name == "id");
        if index.is_none() {
            fields.insert(0, Field::new("id", ShapeId::STRING));
        }
        let id = &mut fields[index.unwrap_or(0)];
        id.is_required = true;
        if id.shape == ShapeId::ANY {
            id.shape = ShapeId::STRING;
        }
    }

    /// The shape of a whole record.
    pub fn root(&self) -> ShapeId {
        self.root
    }

    /// The fields of a whole record.
    pub fn fields(&self) -> &[Field] {
        match &self[self.root].form {
            Form::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    /// The field of a whole record that has this name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name == name)
    }

    /// Whether any value of a record may have this role.
    pub fn has_role(&self, role: &Role) -> bool {
        self.all_shapes().any(|(_, shape)| shape.role() == role)
    }

    /// Every shape that a record can have a value of, with its name in this schema.
    pub fn all_shapes(&self) -> impl Iterator<Item = (ShapeId, &Shape)> {
        (0..)
            .map(ShapeId)
            .zip(&self.shapes)
            .filter(|(id, _)| !self.unused_shapes.contains(&id.0))
    }

    /// The shape inside an optional one, or else the shape itself.
    pub fn required(&self, mut shape: ShapeId) -> ShapeId {
        while let Form::Optional(inner) = self[shape].form {
            shape = inner;
        }
        shape
    }

    /// The value that a field has when it is left out, if it then has one.
    pub fn default_of(&self, field: &Field) -> Option<Json> {
        let shape = &self[field.shape];
        let is_optional = matches!(shape.form, Form::Optional(_)) && !shape.has_unknown_default;
        field
            .default
            .clone()
            .or(is_optional.then_some(Json::Null))
            .filter(|_| !field.is_required)
    }
}

impl Index<ShapeId> for Schema {
    type Output = Shape;

    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0]
    }
}

/// The type of one value.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// What values it has.
    pub form: Form,
    /// The name of the type.
    pub name: Option<String>,
    /// What the type is for.
    pub help: Option<String>,
    /// The value to start from.
    pub default: Option<Json>,
    /// The only values allowed, if this is not empty.
    pub choices: Vec<Json>,
    /// Whether no value is valid, as for the schemas `false` and `{"enum": []}`.
    pub allows_nothing: bool,
    /// A JSON pointer to its schema. A shape that the schema only implies has none.
    pub pointer: Option<String>,
    /// A JSON pointer to the keywords of its form, past any `$ref` or wrapper.
    pub definition: Option<String>,
    /// How it is written in RON.
    pub spelling: Spelling,
    /// Whether a field of this shape that is left out has a value that only the game knows.
    pub has_unknown_default: bool,
    /// How the entities that it holds are placed.
    pub entities: EntityOptions,
    /// The picture of those entities that have none of their own, as the keyword `x-art` says.
    pub art: Option<String>,
    /// What a Tiled map calls it, as the keyword `x-tiled` says.
    pub tiled: Option<Json>,
    /// What a value that is no string stands for.
    pub(super) role: Role,
}

impl Shape {
    /// What its values stand for. Besides a string, a whole number or a variant can be a reference.
    pub fn role(&self) -> &Role {
        match &self.form {
            Form::String { role, .. } => role,
            _ => &self.role,
        }
    }

    /// What a value of it is, for a message.
    pub fn noun(&self) -> &'static str {
        match self.spelling.notation {
            Notation::Char => "one character in single quotes",
            Notation::Unquoted => "an id without quotes",
            Notation::Array => "values in round brackets, `(…, …)`",
            Notation::Braces => "fields in braces, `{\"name\": value}`",
            _ => self.form.noun(),
        }
    }
}

/// The kinds of value.
#[derive(Clone, Debug, Default)]
pub enum Form {
    /// Anything: the schema says nothing, or nothing that can be enforced.
    #[default]
    Any,
    /// `()`.
    Unit,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer(Bounds<i128>),
    /// Any finite number.
    Float(Bounds<f64>),
    /// Text.
    String {
        /// What the text stands for.
        role: Role,
        /// How many characters it may have.
        length: Length,
        /// What it must match.
        pattern: Option<Pattern>,
    },
    /// `None`, or a value of the shape.
    Optional(ShapeId),
    /// Any number of values of one shape.
    List {
        /// The shape of each item.
        item: ShapeId,
        /// How many items it may have.
        length: Length,
        /// Whether no item may stand twice.
        is_set: bool,
    },
    /// A value of each of these shapes.
    Tuple(Vec<ShapeId>),
    /// Values under keys.
    Map {
        /// The shape of each key.
        key: ShapeId,
        /// The shape of each value.
        value: ShapeId,
        /// How many entries it may have.
        length: Length,
        /// Whether it is text by language.
        is_text: bool,
    },
    /// Named fields.
    Struct {
        /// The fields, in the schema's order.
        fields: Vec<Field>,
        /// The shape of fields of other names, if the schema allows them.
        others: Option<ShapeId>,
        /// What those names must match.
        other_names: Option<Pattern>,
    },
    /// One of several variants.
    Enum(Vec<Variant>),
    /// A value of one of several shapes.
    Union {
        /// The field that names the branch. With none, the first that fits is meant.
        tag: Option<String>,
        /// The shapes.
        branches: Vec<Branch>,
    },
}

/// One of the shapes of a union.
#[derive(Clone, Debug)]
pub struct Branch {
    /// The value of its tag, or else its title.
    pub name: Option<String>,
    /// Its type.
    pub shape: ShapeId,
}

impl Form {
    /// What a value of this form is, for a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Any => "a value",
            Self::Unit => "`()`",
            Self::Bool => "`true` or `false`",
            Self::Integer(_) => "a whole number",
            Self::Float(_) => "a number",
            Self::String {
                role: Role::Reference(_),
                ..
            } => "an id in double quotes",
            Self::String { .. } => "text in double quotes",
            Self::Optional(_) => "`None` or `Some(…)`",
            Self::List { .. } => "a list, `[…]`",
            Self::Tuple(_) => "values in round brackets, `(…, …)`",
            Self::Map { is_text: true, .. } => "text by language, `{\"en\": \"…\"}`",
            Self::Map { .. } => "a map, `{key: value}`",
            Self::Struct { .. } => "fields in round brackets, `(name: value)`",
            Self::Enum(_) => "the name of a variant",
            Self::Union { .. } => "a value of one of its variants",
        }
    }
}

/// A field of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub shape: ShapeId,
    /// Whether it must be written.
    pub is_required: bool,
    /// What it is for.
    pub help: Option<String>,
    pub(super) default: Option<Json>,
}

impl Field {
    /// A field that may be left out. It gets its help and its default once its shape is defined.
    pub(super) fn new(name: &str, shape: ShapeId) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            is_required: false,
            help: None,
            default: None,
        }
    }
}

/// A variant of an enum.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// What it stands for.
    pub help: Option<String>,
    /// The type of what it carries.
    pub payload: Option<ShapeId>,
    /// Whether the payload's fields or items stand directly in the variant's brackets.
    pub is_inline: bool,
    /// A JSON pointer to the schema that names it. With its name, it tells it from every other.
    pub pointer: String,
}

/// The numbers that a value may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T> {
    /// The least.
    pub low: T,
    /// The greatest.
    pub high: T,
    /// What it must be a multiple of.
    pub step: Option<f64>,
}

/// How many characters, items or entries a value may have.
pub type Length = std::ops::RangeInclusive<usize>;
