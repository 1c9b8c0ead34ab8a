//! Makes a collection, its type and its records from a sheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use playbench_core::files::Contents;
use playbench_core::text::Encoding;
use playbench_core::wording::{listed, quoted};
use playbench_core::{Address, Project, ProjectPath, id, suggestion};
use serde_json::json;

use super::base::BASE_COLUMN;
use super::cell::{loose_form, only};
use super::columns::Table;
use super::format::FileFormat;
use super::header::{Header, HeaderSearch, InvalidHeader, is_left_out};
use super::header_guess::HeaderGuess;
use super::import::{ImportError, ImportPlan, plan_records, read_sheet};
use super::inference::{CellType, Records};
use super::merge::ImportOptions;
use super::new_fields::{NewColumn, NewType, is_translation_sheet};
use super::rows::{SheetRow, SheetRows};
use super::{autoconversion, sheet};
use crate::design::{collection_name_error, is_blank_collection};
use crate::edit::{EditError, Transaction};
use crate::tiled::{is_map, plan_map_import};

/// Ids of several columns are looked for among this many.
const FIRST_COLUMNS: usize = 8;

/// Works out a new collection `name`, with a type that is inferred from the sheet in `contents`.
///
/// `id_columns` are the headers of the columns that make a record's id. With none, that is the
/// column `id`, `keys` or `key`, or else the first. The `encoding` is the file's, where it is not the project's.
pub fn plan_new_collection(
    project: &Project,
    name: &str,
    file: &Path,
    contents: &Contents,
    id_columns: &[String],
    encoding: Option<Encoding>,
) -> Result<ImportPlan, ImportError> {
    if let Some(error) =
        collection_name_error(project, name).filter(|_| !is_blank_collection(project, name))
    {
        return Err(format!("there can be no new collection {}: {error}", quoted(name)).into());
    }
    if is_map(file) {
        return plan_map_import(
            project,
            name,
            true,
            (file, contents.bytes()),
            &Default::default(),
        );
    }
    if FileFormat::of(file).is_ok_and(|format| format == FileFormat::Json) {
        return Err(
            "a new collection is made from a sheet or a Tiled map: a .csv, .xlsx or .tmx file"
                .to_owned()
                .into(),
        );
    }
    let guess = HeaderGuess {
        collection: name,
        ids: id_columns,
    };
    let sheet = read_sheet(project, &guess, file, contents, encoding)?;
    let Some(position) = guess.position(&sheet.rows) else {
        return Err("it is empty".to_owned().into());
    };
    let (records, mut columns) = read_columns(&sheet, position)?;
    let ids = match id_columns {
        [] => vec![default_id(project, &records, &columns)?],
        names => named_ids(names, &columns)?,
    };
    for &id in &ids {
        columns[id].is_id = true;
    }
    let own_ids = match ids[..] {
        [id] if columns[id].inferred.cells == CellType::Text => Some((name, columns[id].index)),
        _ => None,
    };
    for column in columns
        .iter_mut()
        .filter(|own| !own.is_id && own.inferred.cells == CellType::Text)
    {
        column.target = target_of(project, &records, column.index, own_ids);
    }
    let new = NewType::of(project, &columns).map_err(ImportError::Invalid)?;
    let id_fields = Vec::from_iter(ids.iter().map(|&id| columns[id].field_name()));
    let is_usual = id_fields == ["id"] && may_name_files(&records, &columns[ids[0]]);
    let mut notes = new.notes.clone();
    notes.insert(1, format!("the id is `{}`", id_fields.join("` and `")));
    notes.extend(left_out(&sheet.rows[..position], &sheet.rows[position]));

    let mut transaction = Transaction::new(project, "");
    let id_fields = Some(&id_fields[..]).filter(|_| !is_usual);
    notes.extend(
        declare(&mut transaction, name, &new, id_fields).map_err(|error| error.to_string())?,
    );
    let declared = transaction.project().clone();
    let table = Table::of(&declared, name).map_err(|error| error.to_string())?;
    let mut header = Header::find(&table, &sheet.rows)
        .map_err(|InvalidHeader(errors)| ImportError::Invalid(errors))?;
    // An export of another collection has nothing to be merged with.
    header.base = None;
    let options = ImportOptions::default();
    let mut plan = plan_records(
        &declared,
        &table,
        file,
        sheet::read(&declared, &table, &header, &sheet, &options),
    )?;
    transaction.reach(plan.transaction.project().clone());
    transaction.name = plan.transaction.name;
    plan.transaction = transaction;
    plan.notes.splice(..0, notes);
    Ok(plan)
}

/// The one collection that has a record for each cell of a column, in which several differ.
/// `own_ids` are the new collection's name and its column of ids.
fn target_of(
    project: &Project,
    records: &Records<'_>,
    column: usize,
    own_ids: Option<(&str, usize)>,
) -> Option<String> {
    let texts = |column| {
        let cells = records.cells(column);
        Vec::from_iter(cells.filter_map(|(row, cell)| Some((row.index, cell.text().ok()?))))
    };
    let cells = texts(column);
    let names = HashSet::<_>::from_iter(cells.iter().map(|(_, text)| *text));
    let is_own = |(_, ids): &(&str, usize)| {
        let ids = HashMap::<_, _>::from_iter(texts(*ids).into_iter().map(|(row, id)| (id, row)));
        // A column of names may only repeat each row's id.
        names.iter().all(|name| ids.contains_key(name))
            && cells.iter().any(|(row, name)| ids[name] != *row)
    };
    let has_all = |collection: &&str| {
        let record = |name: &&str| project.record(&Address::new(*collection, *name));
        names
            .iter()
            .all(|name| record(name).is_some_and(|own| !own.is_draft()))
    };
    let others = project
        .collections()
        .map(|own| own.name.as_str())
        .filter(has_all);
    let target = only(
        own_ids
            .filter(is_own)
            .map(|(name, _)| name)
            .into_iter()
            .chain(others),
    );
    target.filter(|_| names.len() > 1).map(str::to_owned)
}

/// The records under the header at `position`, and its columns. There is at least one of each.
fn read_columns(
    sheet: &SheetRows,
    position: usize,
) -> Result<(Records<'_>, Vec<NewColumn<'_>>), String> {
    let (header, mut names) = (&sheet.rows[position], Vec::new());
    for (index, cell) in header.filled() {
        let name = cell
            .text()
            .map_err(|reason| format!("{}: {reason}", header.cell_name(index)))?;
        if !is_left_out(name) {
            names.push((index, name.trim()));
        }
    }
    if names
        .first()
        .is_none_or(|(_, name)| autoconversion::is_number_or_date(name))
    {
        return Err(format!(
            "it has no header: row {} must name the columns",
            header.index + 1
        ));
    }
    let indices = Vec::from_iter(names.iter().map(|(index, _)| *index));
    let is_note = |row: &SheetRow| {
        row.starts_with_number_sign()
            && row
                .filled()
                .next()
                .is_some_and(|(index, _)| index <= indices[0])
    };
    let is_record = |row: &&SheetRow| {
        let has_values = row
            .filled()
            .any(|(index, _)| indices.binary_search(&index).is_ok());
        has_values && !is_note(row) && !row.is_fence() && !row.repeats(header)
    };
    let rows = Vec::from_iter(sheet.rows[position + 1..].iter().filter(is_record));
    if rows.is_empty() {
        return Err(format!(
            "it has no records under its header, row {}, to infer a type from",
            header.index + 1
        ));
    }
    let records = Records::new(rows, &indices, sheet.default_mark);
    let columns = names.into_iter().map(|(index, name)| NewColumn {
        index,
        place: header.cell_name(index),
        header: name,
        inferred: records.column_type(index),
        is_id: false,
        target: None,
    });
    let columns = columns.collect();
    Ok((records, columns))
}

/// The positions among `columns` of those that have these names.
fn named_ids(names: &[String], columns: &[NewColumn<'_>]) -> Result<Vec<usize>, String> {
    let (headers, mut ids) = (|| columns.iter().map(|column| column.header), Vec::new());
    for name in names {
        let alike = headers()
            .enumerate()
            .filter(|(_, own)| loose_form(own) == loose_form(name));
        let exact = headers().position(|own| own == name.trim());
        match exact.or_else(|| Some(only(alike)?.0)) {
            Some(id) if ids.contains(&id) => {
                return Err(format!("the id has the column {} twice", quoted(name)));
            }
            Some(id) => ids.push(id),
            None => {
                return Err(format!(
                    "it has no column {} for the id: {}",
                    quoted(name),
                    suggestion(name, headers())
                ));
            }
        }
    }
    Ok(ids)
}

/// The position of the column `id`, or else of `keys` or the first if it tells the records apart.
fn default_id(
    project: &Project,
    records: &Records<'_>,
    columns: &[NewColumn<'_>],
) -> Result<usize, String> {
    let key = columns.iter().position(NewColumn::is_named_key);
    // There `id` is Indonesian, and the import names the keys that are missing or repeated.
    if let Some(key) = key.filter(|&key| is_translation_sheet(project, columns, &columns[key])) {
        return Ok(key);
    }
    if let Ok(ids) = named_ids(&["id".to_owned()], columns) {
        return Ok(ids[0]);
    }
    let tells_apart = |ids: &Vec<&NewColumn<'_>>| {
        let mut seen = HashSet::new();
        ids.iter().all(|column| !column.inferred.has_blanks)
            && records.rows.iter().all(|row| {
                seen.insert(Vec::from_iter(
                    ids.iter()
                        .map(|column| row.text(column.index).map(str::trim)),
                ))
            })
    };
    if let Some(id) = key
        .into_iter()
        .chain([0])
        .find(|&id| tells_apart(&vec![&columns[id]]))
    {
        return Ok(id);
    }
    let first = &columns[..columns.len().min(FIRST_COLUMNS)];
    let singles = columns.iter().map(|column| vec![column]);
    let mut choices = Vec::from_iter(singles.filter(tells_apart));
    let leading = (2..=first.len())
        .map(|count| Vec::from_iter(&first[..count]))
        .find(tells_apart);
    choices.extend(leading.filter(|ids| ids.last().is_some_and(|last| !tells_apart(&vec![last]))));
    if choices.is_empty() {
        let pairs = (0..first.len()).flat_map(|second| {
            first[..second]
                .iter()
                .map(move |one| vec![one, &first[second]])
        });
        choices.extend(pairs.filter(tells_apart));
    }
    let choices = choices
        .iter()
        .map(|ids| Vec::from_iter(ids.iter().map(|column| column.header)).join(","));
    let choices = Vec::from_iter(choices);
    let help = match &choices[..] {
        [] => "add a column `id`, or name with `--id` columns that together tell the rows apart"
            .to_owned(),
        _ => format!(
            "name the id with `--id`, for which any of these would do: {}",
            listed(choices.iter().map(String::as_str).collect())
        ),
    };
    Err(format!(
        "it has no column `id`, and the first, {}, has blank or repeated cells: {help}",
        quoted(columns[0].header)
    ))
}

/// Whether the ids in a column follow the rules for those in a field `id`.
fn may_name_files(records: &Records<'_>, column: &NewColumn<'_>) -> bool {
    let ids = records
        .cells(column.index)
        .filter_map(|(_, cell)| cell.text().ok());
    let ids: HashSet<&str> = ids.map(str::trim).collect();
    let folded: HashSet<_> = ids.iter().map(|own| id::folded(own)).collect();
    column.inferred.cells == CellType::Whole
        || folded.len() == ids.len() && ids.iter().all(|own| id::id_error(own).is_none())
}

/// Notes on the rows above the header, and on the columns that are for people.
fn left_out(titles: &[SheetRow], header: &SheetRow) -> Vec<String> {
    let mut notes = Vec::new();
    if !titles.is_empty() {
        notes.push(format!(
            "the header is row {}, and what is above it is left out",
            header.index + 1
        ));
    }
    let names = header.filled().filter_map(|(_, cell)| cell.text().ok());
    let names =
        Vec::from_iter(names.filter(|name| is_left_out(name) && name.trim() != BASE_COLUMN));
    if !names.is_empty() {
        notes.push(format!(
            "a column whose name starts with # is left out: {}",
            listed(names)
        ));
    }
    notes
}

/// Adds the collection, with no records yet, and the languages of its texts. Returns a note on those that are new.
fn declare(
    transaction: &mut Transaction,
    name: &str,
    new: &NewType,
    id_fields: Option<&[String]>,
) -> Result<Option<String>, EditError> {
    let file = ProjectPath::root().join(&format!("{name}.ron"));
    transaction.refuse_taken([&file], &[])?;
    let mut entry = json!({"files": file});
    if let Some(fields) = id_fields {
        entry["id"] = json!({"Fields": fields});
    }
    transaction.add_collection(name, &new.schema(), entry)?;
    let mut added = Vec::new();
    for language in &new.languages {
        if !transaction
            .project()
            .languages()
            .contains(&language.as_str())
        {
            transaction.add_language(language)?;
            added.push(language.as_str());
        }
    }
    Ok((!added.is_empty())
        .then(|| format!("the project's languages now include {}", listed(added))))
}
