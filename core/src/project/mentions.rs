//! Finds where a record is named: in other records, and in the defaults of schemas.

use super::{Project, Record};
use crate::address::Address;
use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::ron::{Kind, Node};
use crate::schema::{Role, unwrap_some};
use crate::span::{Positions, Span};

/// A string that refers to a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The file that it is in.
    pub file: ProjectPath,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1, in characters.
    pub column: u32,
    /// The string, with its quotes.
    pub span: Span,
    /// The value that it is, or is the key of. A schema's default has none, nor has a record with no id.
    pub address: Option<Address>,
}

impl Mention {
    /// What holds it, for a designer.
    pub fn holder(&self) -> String {
        match &self.address {
            Some(address) => address.to_string(),
            None if self.file.has_extension("json") => format!("a default in {}", self.file.name()),
            None => format!("a record with no id in {}", self.file.name()),
        }
    }
}

/// The mentions at these places of one file.
fn in_file(
    file: &ProjectPath,
    text: &str,
    mut places: Vec<(Span, Option<Address>)>,
) -> Vec<Mention> {
    places.sort();
    places.dedup();
    let mut positions = Positions::new(text);
    let mention = |(span, address): (Span, _)| {
        let (line, column) = positions.of(span.start());
        Mention {
            file: file.clone(),
            line,
            column,
            span,
            address,
        }
    };
    places.into_iter().map(mention).collect()
}

#[doc(hidden)]
impl Project {
    /// Every reference to the record at `address`, by file and place.
    pub fn uses_of(&self, address: &Address) -> Vec<Mention> {
        let role = Role::Reference(address.collection().to_owned());
        let mut mentions = Vec::new();
        for shelf in self
            .shelves
            .iter()
            .filter(|shelf| shelf.collection.schema.has_role(&role))
        {
            for unit in &shelf.units {
                if let (Some(path), Some(document)) = (&unit.paths.ron, &unit.document) {
                    mentions.extend(in_file(
                        path,
                        document.text(),
                        unit.uses_of(&role, address.id()),
                    ));
                }
            }
            if let Some(path) = &shelf.collection.schema_file {
                let defaults = shelf
                    .collection
                    .schema
                    .default_targets
                    .iter()
                    .filter(|target| target.role == role && target.name == address.id());
                let places = defaults.map(|target| (target.span, None)).collect();
                mentions.extend(in_file(path, &self.text(path).unwrap_or_default(), places));
            }
        }
        mentions.sort_by(|a, b| (&a.file, a.span).cmp(&(&b.file, b.span)));
        // Two collections may share a schema.
        mentions.dedup();
        mentions
    }

    /// The finding that says why [`Self::uses_of`] may miss a use of a record of `collection`, if it may.
    pub fn doubt_about_uses(&self, collection: &str) -> Option<&Finding> {
        let role = Role::Reference(collection.to_owned());
        let mut users = self
            .collections()
            .filter(|user| user.schema.has_role(&role));
        self.layout_error()
            .or_else(|| users.find_map(|user| self.damage_in(&user.name)))
    }

    /// The finding on the first RON file of a collection that does not parse.
    pub(crate) fn damage_in(&self, collection: &str) -> Option<&Finding> {
        self.units_of(collection)
            .iter()
            .find_map(|unit| unit.damage())
    }

    /// The record whose `was` has this id, in some case or Unicode form.
    pub fn formerly(&self, collection: &str, id: &str) -> Option<Record<'_>> {
        self.shelf(collection)?.formerly(id)
    }
}

impl<'a> Record<'a> {
    /// The ids in its `was`.
    pub fn former_ids(self) -> impl Iterator<Item = std::borrow::Cow<'a, str>> {
        let was = self
            .collection()
            .schema
            .field("was")
            .and(self.node())
            .and_then(|node| node.get("was"));
        was.map(unwrap_some)
            .filter(|list| list.kind() == Kind::List)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|id| id.as_str())
    }
}
