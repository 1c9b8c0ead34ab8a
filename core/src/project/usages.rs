//! Finds where a record is named: in other records, and in the defaults of schemas.

use super::{Collection, Project, Record};
use crate::address::Address;
use crate::finding::Finding;
use crate::path::ProjectPath;
use crate::ron::NodeKind;
use crate::schema::{Role, TypedNode};
use crate::text::{Positions, Span};

/// A value that refers to a record, by its id or by the path of its file.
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
    /// What it stands for: a reference, or a file.
    pub role: Role,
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
fn in_file(
    file: &ProjectPath,
    text: &str,
    mut places: Vec<(Span, Option<Address>, &Role)>,
) -> Vec<Usage> {
    places.sort_by_key(|(span, ..)| *span);
    places.dedup();
    let mut positions = Positions::new(text);
    let usage = |(span, address, role): (Span, _, &Role)| {
        let (line, column) = positions.of(span.start());
        Usage {
            file: file.clone(),
            line,
            column,
            span,
            address,
            role: role.clone(),
        }
    };
    places.into_iter().map(usage).collect()
}

impl Project {
    /// Every use of the record at `address`, by its id or by the path of a file of its own, by file and place.
    /// A tileset is also used by each layer that has one of its tiles or terrains.
    pub fn uses_of(&self, address: &Address) -> Vec<Usage> {
        let mut usages = self.references_to(address);
        usages.extend(self.layers_using(address));
        let record = self.record(address).filter(|record| record.has_own_files());
        for path in record.into_iter().flat_map(Record::files) {
            usages.extend(self.uses_of_file(path));
        }
        usages.sort_by(|a, b| (&a.file, a.span).cmp(&(&b.file, b.span)));
        usages
    }

    /// The first cell of each layer that has something of the tileset at `address`.
    fn layers_using(&self, address: &Address) -> Vec<Usage> {
        let is_tileset = self
            .tilesets_collection()
            .is_some_and(|own| own.name == address.collection());
        let Some(tileset) = self.tilesets.get(address.id()).filter(|_| is_tileset) else {
            return Vec::new();
        };
        let is_its = |code: i32| {
            let mut terrains = tileset.terrain_sets.iter().flat_map(|set| &set.terrains);
            terrains.any(|own| own.code == code)
                || self
                    .tilesets
                    .tile(code)
                    .is_some_and(|tile| tile.tileset.id == tileset.id)
        };
        let (role, mut usages) = (Role::Reference(address.collection().to_owned()), Vec::new());
        for record in self
            .collections()
            .filter(|own| own.uses_tilesets())
            .flat_map(|own| self.records(&own.name))
        {
            let files = record
                .parsed
                .paths
                .layers
                .iter()
                .zip(&record.parsed.grid_files);
            for (layer, (path, file)) in record.collection().layers.iter().zip(files) {
                if let Some((path, file)) = path.as_ref().zip(file.as_ref())
                    && layer.palette.uses_tilesets()
                    && file.codes().iter().any(|code| is_its(*code))
                    && let Some((cell @ [x, y], _)) =
                        file.grid.cells().find(|(_, code)| is_its(*code))
                {
                    let address = record.address().field(&layer.field).item(y).item(x);
                    usages.extend(in_file(
                        path,
                        &file.text,
                        vec![(file.span_of(cell), Some(address), &role)],
                    ));
                }
            }
        }
        usages
    }

    /// Every use of the id at `address`.
    pub fn references_to(&self, address: &Address) -> Vec<Usage> {
        let role = Role::Reference(address.collection().to_owned());
        self.uses_where(|own| *own == role, |_, name| name == address.id())
    }

    /// Every string of the kind `file` that names `path`.
    pub fn uses_of_file(&self, path: &ProjectPath) -> Vec<Usage> {
        let path = path.composed();
        self.uses_where(
            |role| matches!(role, Role::File(_)),
            |role, name| {
                self.named_file(role, name)
                    .is_some_and(|(own, _)| own.composed() == path)
            },
        )
    }

    fn uses_where(
        &self,
        is_role: impl Fn(&Role) -> bool,
        is_name: impl Fn(&Role, &str) -> bool,
    ) -> Vec<Usage> {
        let mut usages = Vec::new();
        for collection in self.collections_using(&is_role) {
            for parsed in self.parsed_files_of(&collection.name) {
                if let (Some(path), Some(document)) = (&parsed.paths.ron, &parsed.document) {
                    let places =
                        parsed.uses_where(|role, node| is_role(role) && is_name(role, &node.key()));
                    usages.extend(in_file(path, document.text(), places));
                }
            }
            let targets = collection.schema.default_targets.iter();
            for target in targets.filter(|_| collection.schema_file.is_some()) {
                if is_role(&target.role) && is_name(&target.role, &target.name) {
                    let text = self.text(&target.file).unwrap_or_default();
                    usages.extend(in_file(
                        &target.file,
                        &text,
                        vec![(target.span, None, &target.role)],
                    ));
                }
            }
        }
        usages.sort_by(|a, b| (&a.file, a.span).cmp(&(&b.file, b.span)));
        // Two collections may share a schema.
        usages.dedup();
        usages
    }

    fn collections_using(
        &self,
        is_role: impl Fn(&Role) -> bool,
    ) -> impl Iterator<Item = &Collection> {
        self.collections().filter(move |user| {
            user.schema
                .all_shapes()
                .any(|(_, shape)| is_role(shape.role()))
        })
    }

    /// The finding that says why [`Self::uses_of`] may miss a use of a record of `collection`, if it may.
    pub fn error_hiding_uses(&self, collection: &str) -> Option<&Finding> {
        let mut users = self.collections_using(|role| match role {
            Role::Reference(target) => target == collection,
            Role::File(_) => self.records(collection).any(Record::has_own_files),
            _ => false,
        });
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
    /// The ids in its `was`: the strings, and the values that are written as its own id is.
    pub fn former_ids(self) -> impl Iterator<Item = std::borrow::Cow<'a, str>> {
        let was = self.collection().schema.field("was");
        let list = was
            .and_then(|was| self.written_field(was))
            .map(TypedNode::required);
        let is_id = move |item: &TypedNode<'_>| {
            let kind = item.unwrapped().node.kind();
            kind == NodeKind::String || self.id_node().is_some_and(|own| own.kind() == kind)
        };
        list.filter(|list| list.node.kind() == NodeKind::List)
            .into_iter()
            .flat_map(TypedNode::parts)
            .map(|(_, item)| item)
            .filter(is_id)
            .map(TypedNode::key_name)
    }
}
