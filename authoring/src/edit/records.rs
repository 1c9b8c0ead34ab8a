//! Creates, duplicates and deletes whole records.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use playbench_core::grid::{Grid, GridFile};
use playbench_core::project::{Collection, IdSource, Layer, Record};
use playbench_core::ron::{Document, Items, Style};
use playbench_core::schema::{Field, Form, Role};
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::{Map, Value as Json};

use super::layers::grid_from_json;
use super::patch::Patch;
use super::record_text::{in_container, new_file, with_copy, with_id, with_records, written};
use super::values::{require_valid_syntax, spliced};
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
    let invalid = project
        .collection(collection)
        .map_or_else(|_| id::id_error(id), |own| own.id_error(id));
    invalid.or_else(taken).or_else(former)
}

/// The file that a new record would go in: the collection's last list or map, or else one of its own.
pub fn file_for_new(
    project: &Project,
    collection: &str,
    id: &str,
) -> Result<ProjectPath, EditError> {
    let collection = project.collection(collection)?;
    file_for(collection, id, last_container(project, collection))
}

fn last_container<'a>(project: &'a Project, collection: &Collection) -> Option<&'a ProjectPath> {
    let is_list = |document: &Document| collection.container(document).is_some();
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
        .or_else(|| match collection.ids {
            IdSource::FileName => collection.main_files().path_of_id(id),
            _ => collection.main_files().path_for(id),
        })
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
    if record.collection().ids == IdSource::FileName {
        return Some(vec![record.collection().main_files().path_of_id(id)?]);
    }
    if id::id_error(id).is_some() {
        return None;
    }
    let beside = |path: &ProjectPath| {
        Some(path.folder().join(&format!(
            "{id}{}",
            &path.name()[record.collection().stem_of(path).len()..]
        )))
        .filter(|path| record.collection().claims(path))
    };
    record.files().map(beside).collect()
}

impl Transaction {
    /// Adds a record with valid starting values.
    pub fn create(&mut self, address: &Address) -> Result<(), EditError> {
        self.create_each(address.collection(), &[address.id()])
    }

    /// Like [`Self::create`], for several records at once.
    pub fn create_each(&mut self, collection: &str, ids: &[&str]) -> Result<(), EditError> {
        let (own, mut rows, mut seen) = (
            self.after.collection(collection)?,
            Vec::new(),
            HashSet::new(),
        );
        for id in ids {
            self.refuse_id(&Address::new(collection, *id))?;
            if !seen.insert(own.ids.comparable(id)) {
                return Err(format!("two new records have the id {}", quoted(id)).into());
            }
            rows.push(starting_row(&self.after, own, id)?);
        }
        self.create_all(collection, rows)
    }

    /// Adds records, all in one go, each given as [its row](Record::row). A layer that one lacks is the starting one, or else empty.
    pub fn create_all(
        &mut self,
        collection: &str,
        rows: Vec<Map<String, Json>>,
    ) -> Result<(), EditError> {
        let project = self.after.clone();
        let collection = project.collection(collection)?;
        let all_parsed = project.parsed_files_of(&collection.name);
        let (container, plain) = (last_container(&project, collection), Style::new_file());
        let neighbour = all_parsed
            .last()
            .filter(|parsed| parsed.syntax_error().is_none() && !collection.has_layers());
        let style = neighbour.map_or(&plain, |parsed| parsed.style());
        let (mut by_file, mut new_files) = (IndexMap::<_, Vec<_>>::new(), Vec::new());
        for row in rows {
            let row = Json::from(row);
            let id = collection.id_in_row(&row).unwrap_or_default();
            self.refuse_id(&Address::new(&collection.name, &id))?;
            // The first record of a collection of maps makes the map that the others go in.
            let new_map = by_file
                .keys()
                .next()
                .filter(|_| collection.ids == IdSource::MapKey);
            let path = file_for(collection, &id, container.or(new_map))?;
            let Json::Object(mut row) = row else {
                continue;
            };
            if !collection.has_layers() {
                by_file
                    .entry(path)
                    .or_default()
                    .push((id, collection.record_in_row(row)));
                continue;
            }
            let grids = starting_layers(collection, &mut row)
                .map_err(|reason| format!("{id}: {reason}"))?;
            for (layer, grid) in collection.layers.iter().zip(&grids) {
                let path = layer.path_for(&id, Some(&path.folder()));
                new_files.push((
                    path.ok_or_else(|| no_file_for(collection, &id))?,
                    GridFile::fresh(grid),
                ));
            }
            row.shift_remove("id");
            let (_, written) = written(collection, style, None, &(id.clone(), row.into()))?;
            if written.inline() != "()" {
                new_files.push((collection.ron_beside(&path)?, style.file(&written).into()));
            }
        }
        let parsed_files: HashMap<_, _> = all_parsed
            .iter()
            .filter_map(|parsed| Some((parsed.paths.ron.as_ref()?, parsed)))
            .collect();
        let mut longer_files = Vec::new();
        for (path, records) in by_file {
            match parsed_files.get(&path) {
                Some(parsed) => longer_files.push((
                    path.clone(),
                    with_records(collection, parsed, &path, &records)?,
                )),
                None => {
                    new_files.push((path.clone(), new_file(collection, style, &path, &records)?));
                }
            }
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
        let text = record
            .node()
            .map(|node| with_id(record, node, id))
            .transpose()?
            .unwrap_or_default();
        match (
            files_named(record, id).filter(|_| record.has_own_files()),
            record.node(),
        ) {
            (Some(paths), _) => {
                self.refuse_taken(&paths, &[])?;
                let contents = record.files().map(|path| {
                    match record.node().filter(|_| path.has_extension("ron")) {
                        Some(node) => Some(spliced(node, &text)),
                        None => project.files().contents(path).cloned(),
                    }
                });
                self.put(paths.into_iter().zip(contents))?;
            }
            (None, Some(node))
                if !record.collection().has_layers()
                    && record.collection().ids != IdSource::FileName =>
            {
                self.put([(
                    record.file().clone(),
                    Some(with_copy(record, node, id, text)?),
                )])?;
            }
            (None, _) => return Err(no_file_for(record.collection(), id)),
        }
        for field in fields_naming_their_record(&project, record.collection()) {
            self.set(
                &copy.field(&field.name),
                &record.collection().schema.key_value(field.shape, id)?,
            )?;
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
        if !record.collection().has_layers() {
            require_valid_syntax(record)?;
        }
        match in_container(record) {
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

/// Takes the layers out of the row of a new record.
fn starting_layers(
    collection: &Collection,
    row: &mut Map<String, Json>,
) -> Result<Vec<Grid>, EditError> {
    let mut given = Vec::new();
    for layer in &collection.layers {
        let rows = row.shift_remove(&layer.field);
        given.push(rows.map(|rows| grid_from_json(rows, layer)).transpose()?);
    }
    let size = given.iter().flatten().next().map(Grid::size);
    let complete = |(grid, layer): (Option<Grid>, &Layer)| match (grid, size) {
        (Some(grid), _) => grid,
        (None, Some(size)) => Grid::filled(size, layer.palette.empty),
        (None, None) => layer.initial.clone(),
    };
    Ok(given
        .into_iter()
        .zip(&collection.layers)
        .map(complete)
        .collect())
}

/// The references that every record of a collection has to itself, as a field that repeats its key has.
fn fields_naming_their_record<'a>(project: &Project, collection: &'a Collection) -> Vec<&'a Field> {
    let (schema, role) = (&collection.schema, Role::Reference(collection.name.clone()));
    let names_its_record = |field: &&Field| {
        let mut records = project.records(&collection.name).peekable();
        let is_own = |record: Record<'_>| {
            record
                .field(&field.name)
                .is_some_and(|id| schema.key_name(field.shape, &id) == record.id())
        };
        *schema[field.shape].role() == role && records.peek().is_some() && records.all(is_own)
    };
    schema.fields().iter().filter(names_its_record).collect()
}

/// The row of a new record, with its required fields. Text starts as the id, so that the record has a name.
fn starting_row(
    project: &Project,
    collection: &Collection,
    id: &str,
) -> Result<Map<String, Json>, EditError> {
    let schema = &collection.schema;
    if !collection.has_struct_records() {
        let mut record = project.initial_value(schema, schema.root());
        if let Json::Object(fields) = &mut record {
            fields.extend(collection.id_values(id)?);
        }
        return Ok(collection.row_of(id, record));
    }
    let mut fields = Map::new();
    for field in schema
        .fields()
        .iter()
        .filter(|field| field.is_required && !collection.is_layer(&field.name))
    {
        let value = match schema[field.shape].form {
            Form::Map { is_text: true, .. } => Json::from_iter([(project.languages()[0], id)]),
            _ => project.initial_value(schema, field.shape),
        };
        fields.insert(field.name.clone(), value);
    }
    for field in fields_naming_their_record(project, collection) {
        fields.insert(field.name.clone(), schema.key_value(field.shape, id)?);
    }
    fields.extend(collection.id_values(id)?);
    Ok(collection.row_of(id, fields.into()))
}
