//! The types of formulas, and what a name leads to in a value of each.

use playbench_core::project::{Collection, VALUE_COLUMN};
use playbench_core::schema::{Field, Form, Role, Schema, ShapeId, Variant};

/// A list may be one of itself, so lists are followed only this deep.
const MAX_LIST_DEPTH: usize = 4;

/// What a computed field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Only the records can tell.
    Any,
    /// Yes or no.
    Bool,
    /// A whole number.
    Whole,
    /// Any number.
    Number,
    /// Text, the name of a variant, or the id of a record.
    Text,
    /// Any number of values.
    List(Box<Self>),
}

/// A collection is named by its position in the project. Any value may also be `none`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Any,
    Bool,
    Whole,
    Number,
    Text,
    /// Text that stands in the formula. It goes with no record or variant, since a rename could not follow it.
    Quoted,
    Record(usize),
    /// A struct, tuple, map, enum or union of a collection's schema.
    Stored(usize, ShapeId),
    List(Box<Self>),
}

impl Type {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Number | Self::Any)
    }

    /// A list of such values. A list of lists is flattened.
    pub(crate) fn flat_list(self) -> Self {
        match self {
            Self::List(_) => self,
            item => Self::List(item.into()),
        }
    }
}

/// The collections of a project, as types see them.
#[derive(Clone)]
pub(crate) struct Types<'a>(pub(crate) Vec<&'a Collection>);

impl<'a> Types<'a> {
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|collection| collection.name == name)
    }

    pub(crate) fn schema(&self, collection: usize) -> &'a Schema {
        &self.0[collection].schema
    }

    pub(crate) fn of_shape(&self, collection: usize, shape: ShapeId) -> Type {
        self.within(collection, shape, 0)
    }

    fn within(&self, collection: usize, shape: ShapeId, depth: usize) -> Type {
        let schema = self.schema(collection);
        let shape = schema.required(shape);
        if let Role::Reference(target) = schema[shape].role() {
            return self.position(target).map_or(Type::Any, Type::Record);
        }
        match schema[shape].form {
            Form::Bool => Type::Bool,
            Form::Integer(_) => Type::Whole,
            Form::Float(_) => Type::Number,
            Form::String { .. } => Type::Text,
            Form::List { item, .. } if depth < MAX_LIST_DEPTH => {
                Type::List(self.within(collection, item, depth + 1).into())
            }
            Form::Any | Form::Unit | Form::List { .. } => Type::Any,
            _ => Type::Stored(collection, shape),
        }
    }

    pub(crate) fn form(&self, of: &Type) -> Option<&'a Form> {
        match *of {
            Type::Stored(collection, shape) => Some(&self.schema(collection)[shape].form),
            _ => None,
        }
    }

    pub(crate) fn variants(&self, of: &Type) -> Option<&'a [Variant]> {
        match self.form(of)? {
            Form::Enum(variants) => Some(variants),
            _ => None,
        }
    }

    /// The fields of a struct, or of all the structs of a union.
    pub(crate) fn fields(&self, collection: usize, shape: ShapeId) -> Vec<&'a Field> {
        let schema = self.schema(collection);
        match &schema[schema.required(shape)].form {
            Form::Struct { fields, .. } => fields.iter().collect(),
            Form::Union { branches, .. } => (branches.iter())
                .flat_map(|branch| self.fields(collection, branch.shape))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The type of what a record has under `name`, beside the fields of its schema.
    pub(crate) fn implied_field(&self, collection: usize, name: &str) -> Option<Type> {
        let (own, root) = (self.0[collection], self.schema(collection).root());
        if own.is_layer(name) {
            Some(Type::Whole.flat_list())
        } else if name == VALUE_COLUMN && self.fields(collection, root).is_empty() {
            Some(self.of_shape(collection, root))
        } else {
            None
        }
    }

    /// Whether its values can stand where text is needed.
    pub(crate) fn is_text(&self, of: &Type) -> bool {
        matches!(of, Type::Text | Type::Quoted | Type::Record(_) | Type::Any)
            || self.variants(of).is_some()
    }

    /// The type that has the values of both, if they can be compared.
    pub(crate) fn common(&self, a: &Type, b: &Type) -> Option<Type> {
        let is_union = |of| matches!(self.form(of), Some(Form::Union { .. }));
        match (a, b) {
            _ if a == b => Some(a.clone()),
            (Type::Any, Type::Whole) | (Type::Whole, Type::Any) => Some(Type::Number),
            (Type::Any, Type::List(item)) | (Type::List(item), Type::Any) => {
                Some(Type::List(self.common(&Type::Any, item)?.into()))
            }
            (Type::Any, other) | (other, Type::Any) => Some(other.clone()),
            (Type::Record(_), Type::Record(_)) => None,
            (Type::Quoted, other) | (other, Type::Quoted)
                if *other != Type::Text && !is_union(other) =>
            {
                None
            }
            (Type::List(a), Type::List(b)) => Some(Type::List(self.common(a, b)?.into())),
            _ if a.is_number() && b.is_number() => Some(Type::Number),
            _ if self.is_text(a) && self.is_text(b) => Some(Type::Text),
            (Type::Stored(..), Type::Stored(..)) if self.noun(a) == self.noun(b) => Some(Type::Any),
            _ => (is_union(a) || is_union(b)).then_some(Type::Any),
        }
    }

    /// What a computed field of this type holds, if one can have it.
    pub(crate) fn kind(&self, of: &Type) -> Option<ValueKind> {
        Some(match of {
            Type::Any => ValueKind::Any,
            Type::Bool => ValueKind::Bool,
            Type::Whole => ValueKind::Whole,
            Type::Number => ValueKind::Number,
            Type::List(item) => ValueKind::List(self.kind(item)?.into()),
            _ => self.is_text(of).then_some(ValueKind::Text)?,
        })
    }

    /// What a value of a type is, for a message.
    pub(crate) fn noun(&self, of: &Type) -> String {
        let noun = match (of, self.form(of)) {
            (Type::Record(collection), _) => return format!("one of {}", self.0[*collection].name),
            (Type::Any, _) => "a value",
            (Type::Bool, _) => "yes or no",
            (Type::Whole | Type::Number, _) => "a number",
            (Type::Text, _) => "text",
            (Type::Quoted, _) => "quoted text",
            (Type::List(_), _) => "a list",
            (_, Some(Form::Enum(_))) => "a choice",
            (_, Some(Form::Map { is_text: true, .. })) => "text by language",
            (_, Some(Form::Map { .. })) => "a map",
            _ => "a group of fields",
        };
        noun.to_owned()
    }
}
