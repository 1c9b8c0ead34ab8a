//! Finds where a record is named: in other records, and in the defaults of schemas.

use super::{Project, Record};
use crate::address::Address;
use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::ron::{Node, NodeKind};
use crate::schema::{Role, unwrap_some};
use crate::text::{Positions, Span};

/// A string that refers to a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Usage {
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

impl Usage {
    /// What holds it, for a designer.
    pub fn holder(&self) -> String {
        match &self.address {
            Some(address) => address.to_string(),
            None if self.file.has_extension("json") => format!("a default in {}", self.file.name()),
            None => format!("a record with no id in {}", self.file.name()),
        }
    }
}

/// The usages at these places of one file.
fn in_file(file: &ProjectPath, text: &str, mut places: Vec<(Span, Option<Address>)>) -> Vec<Usage> {
    places.sort();
    places.dedup();
    let mut positions = Positions::new(text);
    let usage = |(span, address): (Span, _)| {
        let (line, column) = positions.of(span.start());
        Usage {
            file: file.clone(),
            line,
            column,
            span,
            address,
        }
    };
    places.into_iter().map(usage).collect()
}

impl Project {
    /// Every reference to the record at `address`, by file and place.
    pub fn uses_of(&self, address: &Address) -> Vec<Usage> {
        let role = Role::Reference(address.collection().to_owned());
        let mut usages = Vec::new();
        for collection_index in self
            .indexes
            .iter()
            .filter(|collection_index| collection_index.collection.schema.has_role(&role))
        {
            for parsed in &collection_index.parsed_files {
                if let (Some(path), Some(document)) = (&parsed.paths.ron, &parsed.document) {
                    usages.extend(in_file(
                        path,
                        document.text(),
                        parsed.uses_of(&role, address.id()),
                    ));
                }
            }
            if let Some(path) = &collection_index.collection.schema_file {
                let defaults = collection_index
                    .collection
                    .schema
                    .default_targets
                    .iter()
                    .filter(|target| target.role == role && target.name == address.id());
                let places = defaults.map(|target| (target.span, None)).collect();
                usages.extend(in_file(path, &self.text(path).unwrap_or_default(), places));
            }
        }
        usages.sort_by(|a, b| (&a.file, a.span).cmp(&(&b.file, b.span)));
        // Two collections may share a schema.
        usages.dedup();
        usages
    }

    /// The finding that says why [`Self::uses_of`] may miss a use of a record of `collection`, if it may.
    pub fn error_hiding_uses(&self, collection: &str) -> Option<&Finding> {
        let role = Role::Reference(collection.to_owned());
        let mut users = self
            .collections()
            .filter(|user| user.schema.has_role(&role));
        self.layout_error()
            .or_else(|| users.find_map(|user| self.syntax_error_in(&user.name)))
    }

    /// The finding on the first RON file of a collection that does not parse.
    pub fn syntax_error_in(&self, collection: &str) -> Option<&Finding> {
        self.parsed_files_of(collection)
            .iter()
            .find_map(|parsed| parsed.syntax_error())
    }

    /// The record whose `was` has this id, in some case or Unicode form.
    pub fn record_by_former_id(&self, collection: &str, id: &str) -> Option<Record<'_>> {
        self.collection_index(collection)?.record_by_former_id(id)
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
            .filter(|list| list.kind() == NodeKind::List)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|id| id.as_str())
    }
}
