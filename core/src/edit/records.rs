//! Creates, duplicates and deletes whole records.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::values::{refuse_damaged, spliced};
use super::{EditError, Transaction};
use crate::address::Address;
use crate::contents::Contents;
use crate::grid::{Grid, Sheet};
use crate::id;
use crate::path::ProjectPath;
use crate::project::{Collection, Project, Record};
use crate::ron::{Document, Items, Kind, Node, Ron, Style};
use crate::schema::{Form, Writer};
use crate::wording::quoted;

/// A record with a grid that is to be created.
pub struct NewGrid {
    /// Its id.
    pub id: String,
    /// Its tiles.
    pub grid: Grid,
    /// Its other fields. With none, it gets no RON file.
    pub fields: serde_json::Map<String, Json>,
}

#[doc(hidden)]
impl Project {
    /// Why `id` cannot be that of a new record of the collection, if it cannot.
    pub fn new_id_fault(&self, collection: &str, id: &str) -> Option<String> {
        let taken = || {
            self.record_alike(collection, id)
                .map(|record| format!("`{collection}` already has {}", quoted(record.id())))
        };
        id::id_fault(id).or_else(taken)
    }

    /// The file that a new record would go in: the collection's last list, or else one of its own.
    pub fn file_for_new(&self, collection: &str, id: &str) -> Result<ProjectPath, String> {
        let collection = self.collection(collection)?;
        let pattern = collection.main_files();
        let is_list =
            |document: &Document| collection.grid.is_none() && document.root().kind() == Kind::List;
        let list = self
            .units_of(&collection.name)
            .iter()
            .rev()
            .find(|unit| unit.document.as_ref().is_some_and(is_list));
        list.and_then(|unit| unit.paths.ron.clone())
            .or_else(|| pattern.path_for(id))
            .ok_or_else(|| {
                format!(
                    "no file for {} can match `{}`",
                    quoted(id),
                    pattern.as_str()
                )
            })
    }
}

impl Transaction {
    /// Adds a record with valid starting values.
    pub fn create(&mut self, address: &Address) -> Result<(), EditError> {
        let project = self.after.clone();
        let collection = project.collection(address.collection())?;
        self.refuse_id(address)?;
        let path = project.file_for_new(&collection.name, address.id())?;
        let mut fields = starting_fields(&project, collection, address.id());
        let Some(grid) = &collection.grid else {
            return self.add_to_file(collection, &path, &fields.into());
        };
        fields.retain(|name, _| name != "id" && *name != grid.field);
        self.create_grids(
            &collection.name,
            &[NewGrid {
                id: address.id().to_owned(),
                grid: grid.starter.clone(),
                fields,
            }],
        )
    }

    /// Adds records to a collection that has a grid, all in one go.
    pub fn create_grids(&mut self, collection: &str, records: &[NewGrid]) -> Result<(), EditError> {
        let project = self.after.clone();
        let collection = project.collection(collection)?;
        let writer = Writer {
            schema: &collection.schema,
            style: &Style::new_file(),
        };
        let mut files = Vec::new();
        for NewGrid { id, grid, fields } in records {
            self.refuse_id(&Address::new(&collection.name, id))?;
            let path = project.file_for_new(&collection.name, id)?;
            if !fields.is_empty() {
                files.push((
                    collection.ron_beside(&path)?,
                    Some(
                        Style::file(
                            &writer.value(collection.schema.root(), &fields.clone().into())?,
                        )
                        .into(),
                    ),
                ));
            }
            files.push((path, Some(Sheet::fresh(grid))));
        }
        self.refuse_taken(files.iter().map(|(path, _)| path))?;
        self.put(files)
    }

    fn add_to_file(
        &mut self,
        collection: &Collection,
        path: &ProjectPath,
        record: &Json,
    ) -> Result<(), EditError> {
        let schema = &collection.schema;
        let project = self.after.clone();
        let Some(unit) = project
            .units_of(&collection.name)
            .iter()
            .find(|unit| unit.paths.ron.as_ref() == Some(path))
        else {
            self.refuse_taken([path])?;
            let value = Writer {
                schema,
                style: &Style::new_file(),
            }
            .value(schema.root(), record)?;
            let is_named_for_it = record["id"] == path.stem();
            return self.put([(
                path.clone(),
                Some(
                    Style::file(&if is_named_for_it {
                        value
                    } else {
                        Ron::list(vec![value])
                    })
                    .into(),
                ),
            )]);
        };
        let Some(document) = unit
            .document
            .as_ref()
            .filter(|document| !document.is_damaged())
        else {
            return Err(format!(
                "the file must be mended first: {}",
                unit.damage(path)
                    .map_or(path.to_string(), ToString::to_string)
            )
            .into());
        };
        let style = Style::of(document);
        let value = Writer {
            schema,
            style: &style,
        }
        .value(schema.root(), record)?;
        let list = as_list(document);
        let mut items = Items::of(list.root());
        items.insert(items.items.len(), None, &value, &style);
        self.put([(path.clone(), Some(spliced(list.root(), &items.join())))])
    }

    /// Adds a copy of a record, with its comments, under another id.
    pub fn duplicate(&mut self, original: &Address, id: &str) -> Result<(), EditError> {
        let project = self.after.clone();
        let record = project.find(original)?;
        let copy = Address::new(original.collection(), id);
        self.refuse_id(&copy)?;
        refuse_damaged(record)?;
        let beside = |path: &ProjectPath| {
            Some(
                path.folder()
                    .join(&format!("{id}{}", &path.name()[path.stem().len()..])),
            )
            .filter(|path| record.collection().claims(path))
        };
        let has_own_files = record.node().is_none_or(|node| node.index() == 0);
        match (
            record
                .files()
                .map(beside)
                .collect::<Option<Vec<_>>>()
                .filter(|_| has_own_files),
            record.node(),
        ) {
            (Some(paths), _) => {
                self.refuse_taken(&paths)?;
                let contents = record.files().map(|path| {
                    match record.node().filter(|_| path.has_extension("ron")) {
                        Some(node) => Some(spliced(node, &with_id(node, id))),
                        None => project.files().contents(path).cloned(),
                    }
                });
                self.put(paths.into_iter().zip(contents))?;
            }
            (None, Some(node)) if record.collection().grid.is_none() => {
                self.put([(record.file().clone(), Some(with_copy(node, id)))])?
            }
            (None, _) => {
                return Err(format!(
                    "no file for {} can match `{}`",
                    quoted(id),
                    record.collection().main_files().as_str()
                )
                .into());
            }
        }
        // The old ids of the original lead to the original alone.
        if record
            .source(original.record().field("was").steps())
            .is_some()
        {
            self.remove(&copy.field("was"))
        } else {
            Ok(())
        }
    }

    /// Deletes a record, and its files if it has them to itself. References to it are left as they are.
    pub fn delete(&mut self, address: &Address) -> Result<(), EditError> {
        let project = self.after.clone();
        let record = project.find(address)?;
        if record.collection().grid.is_none() {
            refuse_damaged(record)?;
        }
        match in_list(record) {
            Some((list, index)) => {
                let mut items = Items::of(list);
                items.remove(index);
                self.put([(record.file().clone(), Some(spliced(list, &items.join())))])
            }
            None => self.put(record.files().map(|path| (path.clone(), None))),
        }
    }

    fn refuse_id(&self, address: &Address) -> Result<(), String> {
        self.after
            .new_id_fault(address.collection(), address.id())
            .map_or(Ok(()), Err)
    }

    fn refuse_taken<'a>(
        &'a self,
        paths: impl IntoIterator<Item = &'a ProjectPath>,
    ) -> Result<(), String> {
        let mut taken: HashMap<_, _> = self
            .after
            .files()
            .paths()
            .map(|path| (id::folded(path.as_str()), path))
            .collect();
        for path in paths {
            if path.as_str().split('/').any(crate::folder::is_litter) {
                return Err(format!(
                    "`{path}` is the name of a temporary file, which would not be read"
                ));
            }
            taken
                .insert(id::folded(path.as_str()), path)
                .map_or(Ok(()), |other| {
                    Err(format!("the file `{other}` already exists"))
                })?;
        }
        Ok(())
    }
}

/// The required fields of a new record. Text starts as the id, so that the record has a name.
fn starting_fields(
    project: &Project,
    collection: &Collection,
    id: &str,
) -> serde_json::Map<String, Json> {
    let schema = &collection.schema;
    let start = |field: &crate::schema::Field| match schema[field.shape].form {
        _ if field.name == "id" => id.into(),
        Form::Map { is_text: true, .. } => Json::from_iter([(project.languages()[0], id)]),
        _ => project.starter(&collection.name, field.shape),
    };
    schema
        .fields()
        .iter()
        .filter(|field| field.is_required)
        .map(|field| (field.name.clone(), start(field)))
        .collect()
}

/// The list that a record stands in, and its position there.
fn in_list(record: Record<'_>) -> Option<(Node<'_>, usize)> {
    let node = record.node()?;
    let list = node.document().root();
    Some((
        list,
        list.children()
            .position(|child| child.index() == node.index())?,
    ))
}

/// The document with its one record put in a list, unless it is a list already.
fn as_list(document: &Document) -> Document {
    let root = document.root();
    let line_break = Style::of(document).line_break;
    let text = if root.kind() == Kind::List {
        root.source().to_owned()
    } else {
        format!("[{line_break}{},{line_break}]", root.source())
    };
    Document::parse(spliced(root, &text).text().cloned().unwrap_or_default())
}

/// The text of a record with another id, if it writes one.
fn with_id(record: Node<'_>, id: &str) -> String {
    let mut items = Items::of(record);
    items
        .items
        .iter_mut()
        .filter(|item| item.has_key("id"))
        .for_each(|item| item.value = Ron::string(id).inline());
    items.join()
}

/// The text of a record's file with a copy of the record after it.
fn with_copy(record: Node<'_>, id: &str) -> Contents {
    let original = record.document();
    let index = original
        .root()
        .children()
        .position(|child| child.index() == record.index())
        .unwrap_or(0);
    let list = as_list(original);
    let mut items = Items::of(list.root());
    items.insert(
        index + 1,
        None,
        &Ron::Atom(with_id(record, id)),
        &Style::of(original),
    );
    spliced(list.root(), &items.join())
}
