//! Creates, duplicates and deletes whole records.

use std::collections::HashMap;

use indexmap::IndexMap;
use playbench_core::files::Contents;
use playbench_core::grid::GridFile;
use playbench_core::project::{Collection, Record};
use playbench_core::ron::{Document, Items, Node, NodeKind, Ron, Style};
use playbench_core::schema::{Form, Writer};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::{Map, Value as Json};

use super::patch::Patch;
use super::values::{grid_from_json, require_valid_syntax, spliced};
use super::{EditError, Transaction};

/// Why `id` cannot be that of a new record of the collection, if it cannot.
pub fn new_id_error(project: &Project, collection: &str, id: &str) -> Option<String> {
    let taken = || {
        project
            .record_ignoring_case(collection, id)
            .map(|record| format!("`{collection}` already has {}", quoted(record.id())))
    };
    let former = || {
        Some(format!(
            "{} was the id of `{1}`, and players' saves that have it mean that record: take it out of `{1}.was` first",
            quoted(id),
            project.record_by_former_id(collection, id)?.id()
        ))
    };
    id::id_error(id).or_else(taken).or_else(former)
}

/// The file that a new record would go in: the collection's last list, or else one of its own.
pub fn file_for_new(
    project: &Project,
    collection: &str,
    id: &str,
) -> Result<ProjectPath, EditError> {
    let collection = project.collection(collection)?;
    file_for(collection, id, last_list(project, collection))
}

fn last_list<'a>(project: &'a Project, collection: &Collection) -> Option<&'a ProjectPath> {
    let is_list =
        |document: &Document| collection.grid.is_none() && document.root().kind() == NodeKind::List;
    let mut parsed_files = project.parsed_files_of(&collection.name).iter().rev();
    parsed_files
        .find(|parsed| parsed.document.as_ref().is_some_and(is_list))?
        .paths
        .ron
        .as_ref()
}

fn file_for(
    collection: &Collection,
    id: &str,
    list: Option<&ProjectPath>,
) -> Result<ProjectPath, EditError> {
    list.cloned()
        .or_else(|| collection.main_files().path_for(id))
        .ok_or_else(|| no_file_for(collection, id))
}

pub(crate) fn no_file_for(collection: &Collection, id: &str) -> EditError {
    format!(
        "no file for {} can match `{}`",
        quoted(id),
        collection.main_files().as_str()
    )
    .into()
}

/// The paths that its files would have under another id, if they would still be its collection's.
pub(crate) fn files_named(record: Record<'_>, id: &str) -> Option<Vec<ProjectPath>> {
    let beside = |path: &ProjectPath| {
        Some(
            path.folder()
                .join(&format!("{id}{}", &path.name()[path.stem().len()..])),
        )
        .filter(|path| record.collection().claims(path))
    };
    record.files().map(beside).collect()
}

impl Transaction {
    /// Adds a record with valid starting values.
    pub fn create(&mut self, address: &Address) -> Result<(), EditError> {
        let collection = self.after.collection(address.collection())?;
        let fields = starting_fields(&self.after, collection, address.id());
        self.create_all(address.collection(), vec![fields])
    }

    /// Adds records, all in one go. Each has an `id`, and one that lacks its grid gets the starting one.
    pub fn create_all(
        &mut self,
        collection: &str,
        records: Vec<Map<String, Json>>,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let collection = project.collection(collection)?;
        let (list, style) = (last_list(&project, collection), Style::new_file());
        let (mut by_file, mut new_files) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
        for mut fields in records {
            let id = fields
                .get("id")
                .and_then(Json::as_str)
                .unwrap_or_default()
                .to_owned();
            self.refuse_id(&Address::new(&collection.name, &id))?;
            let path = file_for(collection, &id, list)?;
            let Some(grid) = &collection.grid else {
                by_file.entry(path).or_default().push(Json::from(fields));
                continue;
            };
            let tiles = fields.shift_remove(&grid.field).map_or_else(
                || Ok(grid.initial.clone()),
                |rows| grid_from_json(rows, grid),
            );
            fields.shift_remove("id");
            let written = written(collection, &style, &id, &fields.into())?;
            if written.inline() != "()" {
                new_files.push((collection.ron_beside(&path)?, Style::file(&written).into()));
            }
            new_files.push((
                path,
                GridFile::fresh(&tiles.map_err(|reason| format!("{id}: {reason}"))?),
            ));
        }
        let parsed_files: HashMap<_, _> = project
            .parsed_files_of(&collection.name)
            .iter()
            .filter_map(|parsed| Some((parsed.paths.ron.as_ref()?, parsed)))
            .collect();
        let mut longer_files = Vec::new();
        for (path, records) in by_file {
            let all_written = |style: &Style| -> Result<Vec<Ron>, EditError> {
                records
                    .iter()
                    .map(|record| {
                        written(
                            collection,
                            style,
                            record["id"].as_str().unwrap_or_default(),
                            record,
                        )
                    })
                    .collect()
            };
            let Some(parsed) = parsed_files.get(&path) else {
                let mut values = all_written(&style)?;
                let is_named_for_it = matches!(&records[..], [only] if only["id"] == path.stem());
                new_files.push((
                    path,
                    Style::file(&if is_named_for_it {
                        values.remove(0)
                    } else {
                        Ron::list(values)
                    })
                    .into(),
                ));
                continue;
            };
            let Some(document) = parsed
                .document
                .as_ref()
                .filter(|document| !document.has_syntax_error())
            else {
                return Err(format!(
                    "the file must be mended first: {}",
                    parsed
                        .syntax_error()
                        .map_or(path.to_string(), ToString::to_string)
                )
                .into());
            };
            let (style, list) = (Style::of(document), as_list(document));
            let mut items = Items::of(list.root());
            for value in all_written(&style)? {
                items.insert(items.items.len(), None, &value, &style);
            }
            longer_files.push((path, spliced(list.root(), &items.join())));
        }
        self.refuse_taken(new_files.iter().map(|(path, _)| path), &[])?;
        self.patch(
            new_files
                .into_iter()
                .chain(longer_files)
                .map(|(path, contents)| Patch::Whole(path, contents)),
        )
    }

    /// Adds a copy of a record, with its comments, under another id.
    pub fn duplicate(&mut self, original: &Address, id: &str) -> Result<(), EditError> {
        let project = self.after.clone();
        let record = project.find(original)?;
        let copy = Address::new(original.collection(), id);
        self.refuse_id(&copy)?;
        require_valid_syntax(record)?;
        let has_own_files = record.node().is_none_or(|node| node.index() == 0);
        match (
            files_named(record, id).filter(|_| has_own_files),
            record.node(),
        ) {
            (Some(paths), _) => {
                self.refuse_taken(&paths, &[])?;
                let contents = record.files().map(|path| {
                    match record.node().filter(|_| path.has_extension("ron")) {
                        Some(node) => Some(spliced(node, &with_id(node, id))),
                        None => project.files().contents(path).cloned(),
                    }
                });
                self.put(paths.into_iter().zip(contents))?;
            }
            (None, Some(node)) if record.collection().grid.is_none() => {
                self.put([(record.file().clone(), Some(with_copy(node, id)))])?;
            }
            (None, _) => return Err(no_file_for(record.collection(), id)),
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
            require_valid_syntax(record)?;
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

    fn refuse_id(&self, address: &Address) -> Result<(), EditError> {
        match new_id_error(&self.after, address.collection(), address.id()) {
            Some(error) => Err(error.into()),
            None => Ok(()),
        }
    }

    /// Refuses paths that a file has, in whatever case, unless that file is one of `leaving`.
    pub(crate) fn refuse_taken<'a>(
        &'a self,
        paths: impl IntoIterator<Item = &'a ProjectPath>,
        leaving: &[&ProjectPath],
    ) -> Result<(), EditError> {
        let mut taken: HashMap<_, _> = self
            .after
            .files()
            .paths()
            .filter(|path| !leaving.contains(path))
            .map(|path| (id::folded(path.as_str()), path))
            .collect();
        for path in paths {
            if path
                .as_str()
                .split('/')
                .any(playbench_core::files::is_ignored_name)
            {
                return Err(format!(
                    "`{path}` is the name of a temporary file, which would not be read"
                )
                .into());
            }
            if let Some(other) = taken.insert(id::folded(path.as_str()), path) {
                return Err(format!("the file `{other}` already exists").into());
            }
        }
        Ok(())
    }
}

fn written(
    collection: &Collection,
    style: &Style,
    id: &str,
    record: &Json,
) -> Result<Ron, EditError> {
    let schema = &collection.schema;
    Writer { schema, style }
        .value(schema.root(), record)
        .map_err(|reason| format!("{id}: {reason}").into())
}

/// The required fields of a new record. Text starts as the id, so that the record has a name.
fn starting_fields(project: &Project, collection: &Collection, id: &str) -> Map<String, Json> {
    let schema = &collection.schema;
    let start = |field: &playbench_core::schema::Field| match schema[field.shape].form {
        _ if field.name == "id" => id.into(),
        Form::Map { is_text: true, .. } => Json::from_iter([(project.languages()[0], id)]),
        _ => project.initial_value(schema, field.shape),
    };
    schema
        .fields()
        .iter()
        .filter(|field| {
            field.is_required
                && collection
                    .grid
                    .as_ref()
                    .is_none_or(|grid| grid.field != field.name)
        })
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
    let text = if root.kind() == NodeKind::List {
        root.source().to_owned()
    } else {
        format!("[{line_break}{},{line_break}]", root.source())
    };
    Document::parse(spliced(root, &text).text().cloned().unwrap_or_default())
}

/// The text of a record with another id, if it writes one.
fn with_id(record: Node<'_>, id: &str) -> String {
    let mut items = Items::of(record);
    for item in items.items.iter_mut().filter(|item| item.has_key("id")) {
        item.value = Ron::string(id).inline();
    }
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
