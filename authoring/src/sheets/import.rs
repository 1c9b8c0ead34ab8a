//! Brings a file's records into a collection: matched by id, and all of them or none.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;

use playbench_core::files::Contents;
use playbench_core::project::Change;
use playbench_core::schema::same_value;
use playbench_core::text::{Encoding, MalformedText};
use playbench_core::{Address, Finding, Project, codes, id};
use serde_json::{Map, Value as Json};

use super::cell_value::ron_at;
use super::columns::Table;
use super::format::FileFormat;
use super::header::{Header, HeaderSearch, InvalidHeader, is_left_out};
use super::id_errors::id_errors;
use super::merge::{ImportConflict, ImportOptions};
use super::parsed::{IncomingRecord, ParsedRecords};
use super::rows::SheetRows;
use super::{delimited, json, sheet, workbook};
use crate::design::{is_words_collection, with_default_words};
use crate::edit::Transaction;
use crate::edit::layers::grid_from_json;
use crate::tiled::{is_map, plan_map_import};

/// So many errors are told. The rest are counted.
const MAX_REPORTED_ERRORS: usize = 200;

/// An import that is ready to be applied.
#[derive(Clone, Debug)]
pub struct ImportPlan {
    /// Its edits.
    pub transaction: Transaction,
    /// How many records the file has.
    pub records: usize,
    /// What it changes.
    pub changes: Vec<Change>,
    /// What the file says that is not applied, and why.
    pub notes: Vec<String>,
}

/// All that keeps a file from being imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportError {
    /// Each names its place and its cause.
    Invalid(Vec<String>),
    /// It is in another encoding.
    Malformed(MalformedText),
    /// It is valid, and these have to be decided.
    Conflicts(Vec<ImportConflict>),
}

impl ImportError {
    /// A line for each error.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = match self {
            Self::Invalid(errors) => errors.clone(),
            Self::Malformed(malformed) => vec![malformed.message_with_help()],
            Self::Conflicts(conflicts) => conflicts.iter().map(ImportConflict::to_string).collect(),
        };
        if lines.len() > MAX_REPORTED_ERRORS {
            let omitted = lines.drain(MAX_REPORTED_ERRORS..).count();
            lines.push(format!("and {omitted} more"));
        }
        lines
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.lines().join("\n"))
    }
}

impl std::error::Error for ImportError {}

impl From<String> for ImportError {
    fn from(error: String) -> Self {
        Self::Invalid(vec![error])
    }
}

/// Whether a CSV file is a table of a collection's records, not the grid of one.
pub fn is_table(
    project: &Project,
    collection: &str,
    contents: &Contents,
    encoding: Encoding,
) -> bool {
    Table::of(project, collection).is_ok_and(|table| {
        let sheet = delimited::read(&table, &encoding.decode_lossily(contents.bytes()));
        table.position(&sheet.rows).is_some()
    })
}

/// Works out the import of a file that holds `contents`. It adds new ids, and deletes nothing.
pub fn plan_import(
    project: &Project,
    collection: &str,
    file: &Path,
    contents: &Contents,
    options: &ImportOptions,
) -> Result<ImportPlan, ImportError> {
    if is_map(file) {
        return plan_map_import(
            project,
            collection,
            false,
            (file, contents.bytes()),
            options,
        );
    }
    // An export of the games' words has a row for each, also where the project has no record.
    let exported = with_default_words(project, collection).map_err(|error| error.to_string())?;
    let mut plan = plan_file(&exported, collection, file, contents, options)?;
    if is_words_collection(project, collection) {
        let mut stored = Transaction::new(project, &plan.transaction.name);
        stored
            .store_changed_words(&exported, plan.transaction.project())
            .map_err(|error| error.to_string())?;
        plan.transaction = stored;
    }
    Ok(plan)
}

fn plan_file(
    project: &Project,
    collection: &str,
    file: &Path,
    contents: &Contents,
    options: &ImportOptions,
) -> Result<ImportPlan, ImportError> {
    let table = Table::of(project, collection).map_err(|error| error.to_string())?;
    if let Some(damage) = project
        .syntax_error_in(collection)
        .or_else(|| project.layout_error())
    {
        return Err(format!("the project must be mended first: {damage}").into());
    }
    let encoding = options.encoding.unwrap_or(project.encoding());
    match FileFormat::of(file) {
        Ok(FileFormat::Json) => {
            let text = options
                .encoding
                .unwrap_or_default()
                .decode(contents.bytes());
            let records = json::read(&table, text.map_err(ImportError::Malformed)?);
            return plan_records(project, &table, file, records);
        }
        Ok(FileFormat::Delimited(_))
            if table.collection.layers.len() == 1
                && !is_workbook(contents)
                && !is_table(project, collection, contents, encoding) =>
        {
            let records = lone_grid(&table, file, contents, encoding);
            return plan_records(project, &table, file, records);
        }
        _ => {}
    }
    let rows = read_sheet(project, &table, file, contents, options.encoding)?;
    let header = Header::find(&table, &rows.rows)
        .map_err(|InvalidHeader(errors)| ImportError::Invalid(errors))?;
    let mut records = sheet::read(project, &table, &header, &rows, options);
    let names = rows.rows[header.position]
        .filled()
        .filter(|(index, _)| !header.reads(*index));
    for name in names
        .filter_map(|(_, cell)| cell.text().ok())
        .filter(|name| table.is_computed(name) && !is_left_out(name))
    {
        records.notes.push(format!(
            "`{}` is computed, so its column is not read",
            name.trim()
        ));
    }
    plan_records(project, &table, file, records)
}

fn is_workbook(contents: &Contents) -> bool {
    contents.bytes().starts_with(b"PK\x03\x04")
}

/// The rows of a CSV file or a workbook. `given` is the encoding that a person has named.
pub(super) fn read_sheet(
    project: &Project,
    search: &impl HeaderSearch,
    file: &Path,
    contents: &Contents,
    given: Option<Encoding>,
) -> Result<SheetRows, ImportError> {
    if FileFormat::of(file).map_err(|error| error.to_string())? == FileFormat::Workbook {
        return Ok(workbook::read(search, contents.bytes()).map_err(|error| error.to_string())?);
    }
    if is_workbook(contents) {
        return Err("it is a workbook, not text: let its name end in .xlsx"
            .to_owned()
            .into());
    }
    let encoding = given.unwrap_or(project.encoding());
    if given.is_none() {
        encoding
            .refuse_ambiguous(contents)
            .map_err(ImportError::Malformed)?;
    }
    let text = encoding
        .decode(contents.bytes())
        .map_err(ImportError::Malformed)?;
    Ok(delimited::read(search, &text))
}

pub(super) fn plan_records(
    project: &Project,
    table: &Table,
    file: &Path,
    ParsedRecords {
        records,
        mut errors,
        conflicts,
        mut notes,
    }: ParsedRecords<'_>,
) -> Result<ImportPlan, ImportError> {
    let collection = &table.collection.name;
    errors.extend(id_errors(project, &table.collection, &records));
    if !errors.is_empty() {
        return Err(ImportError::Invalid(errors));
    }
    if !conflicts.is_empty() {
        return Err(ImportError::Conflicts(conflicts));
    }
    let part = |record: &Address, name| {
        if table.collection.has_struct_records() {
            record.field(name)
        } else {
            record.clone()
        }
    };
    let (mut edits, mut new, mut typed) = (Vec::new(), Vec::new(), Vec::new());
    for record in &records {
        let address = Address::new(collection, &record.id);
        for (column, ron) in &record.typed {
            typed.push((column.address(&address), ron.clone()));
        }
        let fields = record.fields.iter().cloned().map(|(name, value)| {
            let value = value.map(|value| keeping_terrains(project, &address.field(&name), value));
            (name, value)
        });
        match project.record(&address).map(|known| known.row()) {
            Some(old) => edits.extend(
                fields
                    .filter(|(name, value)| match (old.get(name), value) {
                        (Some(old), Some(value)) => !same_value(old, value),
                        (old, value) => old.is_some() != value.is_some(),
                    })
                    .map(|(name, value)| (part(&address, name), value)),
            ),
            None => new.push(Map::from_iter(
                fields
                    .filter_map(|(name, value)| Some((name, value?)))
                    .chain(record.id_values.clone()),
            )),
        }
    }
    let mut transaction = Transaction::new(
        project,
        format!("Import {}", file.file_name().unwrap_or_default().display()),
    );
    transaction
        .set_all(edits)
        .and_then(|()| transaction.create_all(collection, new))
        .and_then(|()| transaction.write_as_typed(typed.clone()))
        .map_err(|error| error.to_string())?;

    let by_id: HashMap<&str, &IncomingRecord<'_>> = records
        .iter()
        .map(|record| (record.id.as_str(), record))
        .collect();
    let placed = |finding: &Finding| {
        let own = finding
            .address
            .as_ref()
            .filter(|address| address.collection() == collection);
        match own.and_then(|address| Some((by_id.get(address.id())?, address))) {
            Some((record, address)) => format!(
                "{} ({}): {}",
                (record.place)(Some(address.steps())),
                address.short(),
                finding.message_with_help()
            ),
            None => finding.to_string(),
        }
    };
    // A new variant may as well be a slip of the hand.
    let is_new_variant = |finding: &&Finding| finding.code == codes::NEW_VARIANT.name();
    let known = project.findings().iter().filter(is_new_variant);
    let known: HashSet<_> = known
        .map(|finding| (&finding.address, &finding.message))
        .collect();
    let variants = transaction
        .project()
        .findings()
        .iter()
        .filter(is_new_variant);
    notes.extend(
        variants
            .filter(|finding| !known.contains(&(&finding.address, &finding.message)))
            .map(placed),
    );
    match &transaction.new_errors()[..] {
        [] => Ok(ImportPlan {
            changes: changes(project, transaction.project(), collection, typed),
            records: records.len(),
            transaction,
            notes,
        }),
        errors => Err(ImportError::Invalid(
            errors.iter().map(|finding| placed(finding)).collect(),
        )),
    }
}

/// A file may have a layer's final tiles, as `export --all` writes them. They must not replace the terrains that give them.
fn keeping_terrains(project: &Project, address: &Address, value: Json) -> Json {
    let kept = || {
        let record = project.record(address)?;
        let (index, _) = record.cell_at(address.steps())?;
        let layer =
            Some(&record.collection().layers[index]).filter(|own| own.palette.uses_tilesets())?;
        let tiles = grid_from_json(value.clone(), layer).ok()?;
        let stored = record
            .layer(index)
            .filter(|_| tiles.cells().all(|(_, code)| code >= 0))?;
        Some(
            project
                .tilesets()
                .keeping_terrains(stored, &tiles)
                .rows()
                .collect(),
        )
    };
    kept().unwrap_or(value)
}

/// What differs between two projects, with the `typed` values that differ only in their form.
fn changes(
    old: &Project,
    new: &Project,
    collection: &str,
    typed: Vec<(Address, String)>,
) -> Vec<Change> {
    let mut changes = new.changes_since(old, collection);
    for (address, ron) in typed {
        let json = |project: &Project| {
            project
                .record(&address)?
                .locate(address.steps())
                .ok()?
                .value
        };
        if let Some(old_ron) = ron_at(old, &address).filter(|_| json(old) == json(new)) {
            changes.push(Change::Ron(address, old_ron, ron));
        }
    }
    changes
}

/// A CSV file of tiles is the record that is named for it.
fn lone_grid(
    table: &Table,
    file: &Path,
    contents: &Contents,
    encoding: Encoding,
) -> ParsedRecords<'static> {
    let [grid] = &table.collection.layers[..] else {
        return Default::default();
    };
    match grid.palette.read_file(contents, encoding) {
        Ok((tiles, notes)) => {
            let id = id::composed(&file.file_stem().unwrap_or_default().to_string_lossy());
            let record = IncomingRecord {
                id_values: Map::from_iter([("id".to_owned(), id.as_str().into())]),
                id,
                fields: vec![(grid.field.clone(), Some(tiles.rows().collect()))],
                typed: Vec::new(),
                place: Box::new(|_| "the grid".to_owned()),
            };
            ParsedRecords {
                records: vec![record],
                notes,
                ..ParsedRecords::default()
            }
        }
        Err(reason) => ParsedRecords::refused(format!(
            "it has no header with `id`, and as a grid: {reason}"
        )),
    }
}
