//! Where a collection's records stand in their files, and where they get their ids.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::{Collection, Record};
use crate::id;
use crate::ron::{Document, Node, NodeKind};
use crate::schema::{Form, RecordSchemaError, Schema, TypedNode, ValueError};

/// What stands between the parts of an id that is made of several fields.
pub const ID_SEPARATOR: &str = "+";

/// How many ways of splitting an id into its fields are tried.
const MAX_SPLITS: usize = 1000;

/// Where the records of a collection get their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum IdSource {
    /// The field `id`. Such an id may name a file, so it follows the rules of [`id::id_error`].
    #[default]
    Field,
    /// These fields, with a `+` between their values.
    Fields(#[schemars(length(min = 1))] Vec<String>),
    /// The path of the record's file, from the folder that the glob starts in.
    FileName,
    /// The key that the record stands under, in a file that is a map.
    MapKey,
}

impl IdSource {
    /// The fields that an id is made of, if it is.
    pub fn fields(&self) -> Vec<&str> {
        match self {
            Self::Field => vec!["id"],
            Self::Fields(names) => names.iter().map(String::as_str).collect(),
            Self::FileName | Self::MapKey => Vec::new(),
        }
    }

    /// The schema as the type of such records.
    pub fn record_schema(&self, mut schema: Schema) -> Result<Schema, RecordSchemaError> {
        if *self == Self::Field {
            schema = schema.with_id_field();
        }
        for field in self.fields() {
            schema.require_id_field(field)?;
        }
        Ok(schema)
    }

    /// The form in which ids are compared. Those that may name files differ in more than their case.
    pub fn comparable<'a>(&self, id: &'a str) -> Cow<'a, str> {
        match self {
            Self::Field | Self::FileName => id::folded(id),
            Self::Fields(_) | Self::MapKey => id.into(),
        }
    }
}

impl Collection {
    /// The list or map of the records in a file, unless the file is one record. A newtype, or a
    /// struct of that one field, may stand around it.
    pub fn container<'a>(&self, document: &'a Document) -> Option<Node<'a>> {
        let wanted = match self.ids {
            IdSource::MapKey => NodeKind::Map,
            IdSource::Field | IdSource::Fields(_) if !self.has_layers() => NodeKind::List,
            _ => return None,
        };
        let mut node = document.root();
        while node.kind() != wanted {
            node = match (node.kind(), node.only_entry()) {
                (NodeKind::Tuple, _) => node.only_child()?,
                (NodeKind::Struct, Some((name, value)))
                    if self.ids == IdSource::MapKey || self.schema.field(&name.key()).is_none() =>
                {
                    value
                }
                _ => return None,
            };
        }
        Some(node)
    }

    /// What stands in a file where a record should, each with its key if it has one.
    pub fn record_nodes<'a>(
        &self,
        document: &'a Document,
    ) -> impl Iterator<Item = (Option<Node<'a>>, Node<'a>)> + use<'a> {
        let container = self.container(document);
        let whole = (container.is_none() && self.ids != IdSource::MapKey).then(|| document.root());
        let list = container.filter(|container| container.kind() == NodeKind::List);
        let items = list.into_iter().flat_map(Node::children).chain(whole);
        let entries = container.into_iter().flat_map(Node::entries);
        items
            .map(|item| (None, item))
            .chain(entries.map(|(key, value)| (Some(key), value)))
    }

    /// The value of one of the fields of a record's id, if it is written as such a value.
    pub fn id_node<'a>(&'a self, record: Node<'a>, field: &str) -> Option<TypedNode<'a>> {
        let whole = TypedNode::root(&self.schema, record).required();
        let Form::Struct { fields, .. } = whole.form() else {
            return None;
        };
        let shape = fields.iter().find(|own| own.name == field)?.shape;
        let value = whole
            .at(shape, whole.entry(field).filter(|_| whole.has_parts())?)
            .unwrapped();
        let is_usual = matches!(
            (value.form(), value.node.kind()),
            (Form::String { .. }, NodeKind::String)
        );
        (is_usual || value.is_valid()).then_some(value)
    }

    /// Why a record of it cannot be given `id`, if that is no id of its kind.
    pub fn id_error(&self, id: &str) -> Option<String> {
        match self.ids {
            IdSource::FileName => id.split('/').find_map(id::id_error),
            IdSource::Field if let Some(error) = id::id_error(id) => Some(error),
            _ if id.is_empty() => id::id_error(id),
            _ => self.id_values(id).err().map(|error| error.to_string()),
        }
    }

    /// The values that the fields of a record's id have, if the id is `id`. Of several ways to split it, this is the first.
    pub fn id_values(&self, id: &str) -> Result<Map<String, Json>, ValueError> {
        let splits = splits(id, self.ids.fields().len());
        let mut all = splits.iter().map(|parts| self.values_of(id, parts));
        let first = all.next().unwrap_or_else(|| self.values_of(id, &[]));
        first.or_else(|error| all.find_map(Result::ok).ok_or(error))
    }

    fn values_of(&self, id: &str, parts: &[&str]) -> Result<Map<String, Json>, ValueError> {
        let (schema, fields) = (&self.schema, self.ids.fields());
        let invalid = |expected| ValueError::InvalidKey {
            name: id.to_owned(),
            expected,
        };
        let mut whole = schema.root();
        if let Form::Union { branches, .. } = &schema[whole].form {
            whole = branches[0].shape;
        }
        let (mut parts, mut values) = (parts.iter().copied(), Map::new());
        for field in fields {
            let part = parts
                .next()
                .ok_or_else(|| invalid("a value for each of its fields, with `+` between them"))?;
            let Some(shape) = schema.part(whole, &crate::Step::Name(field.to_owned())) else {
                continue;
            };
            // A string's own rules are the checker's concern.
            let value = match schema[shape].form {
                Form::String { .. } => part.into(),
                _ => schema.key_value(shape, part)?,
            };
            if schema.key_name(shape, &value) != part {
                return Err(invalid("written in its plain form"));
            }
            values.insert(field.to_owned(), value);
        }
        Ok(values)
    }
}

impl Record<'_> {
    /// The values that the fields of its id get, if that becomes `id`. Of several ways to split it,
    /// this is the one that changes the fewest fields, and it fails if there are two such.
    pub fn new_id_values(self, id: &str) -> Result<Map<String, Json>, ValueError> {
        let (collection, old) = (self.collection(), self.json_without_layers());
        let splits = splits(id, collection.ids.fields().len());
        let changes = |values: &Map<String, Json>| {
            values
                .iter()
                .filter(|(field, value)| old[field] != **value)
                .count()
        };
        let mut valid = Vec::from_iter(
            splits
                .iter()
                .filter_map(|parts| collection.values_of(id, parts).ok()),
        );
        valid.sort_by_key(changes);
        match &valid[..] {
            [] => collection.id_values(id),
            [best, next, ..] if changes(best) == changes(next) || splits.len() == MAX_SPLITS => {
                Err(ValueError::AmbiguousId(id.to_owned()))
            }
            [best, ..] => Ok(best.clone()),
        }
    }
}

/// The ways to cut `id` into `count` parts at its separators, up to [`MAX_SPLITS`].
fn splits(id: &str, count: usize) -> Vec<Vec<&str>> {
    let mut splits = vec![vec![id]];
    for cuts_left in (1..count).rev() {
        let longer = splits
            .iter()
            .filter_map(|parts| parts.split_last())
            .flat_map(|(rest, done)| {
                let choices = (rest.matches(ID_SEPARATOR).count() + 1).saturating_sub(cuts_left);
                let cuts = rest.match_indices(ID_SEPARATOR).take(choices);
                cuts.map(move |(at, _)| {
                    [done, &[&rest[..at], &rest[at + ID_SEPARATOR.len()..]]].concat()
                })
            });
        splits = longer.take(MAX_SPLITS).collect();
    }
    splits
}
