//! Stages to and from the files that sokoban players share.

use std::collections::HashMap;
use std::path::Path;

use playbench_core::tooling::{EditError, Import, Transaction};
use playbench_core::{Address, Project, RecordType};
use playbench_games::sokoban::formats::{self, BadLevel, Entry};
use playbench_games::sokoban::{Level, solver, sort_stages};
use playbench_schemas::Identified;
use playbench_schemas::sokoban::{Stage, Tile};
use serde_json::{Map, Value as Json, json};

use crate::levels;

/// Whether a file's name says that it is a collection of levels.
pub(super) fn is_level_file(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["xsb", "sok", "slc", "txt"]
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

/// Every stage as XSB, in the order of play, and how many there are.
pub(super) fn export(project: &Project) -> Result<(String, usize), String> {
    let mut stages = project.load::<Stage>().map_err(|errors| {
        errors
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("\n")
    })?;
    sort_stages(&mut stages);
    let language = project.languages()[0];
    let entry = |stage: Stage| Entry {
        title: stage.title.get(language).map(str::to_owned),
        solution: stage
            .solution
            .filter(|lurd| solver::replay(Level(&stage.grid), lurd).is_ok()),
        id: Some(stage.id),
        author: stage.author,
        grid: stage.grid,
        line: 0,
    };
    let entries: Vec<Entry> = stages.into_iter().map(entry).collect();
    Ok((formats::write_xsb(&entries), entries.len()))
}

/// Works out the import of a file's levels.
pub(super) fn import(
    project: &Project,
    file: &Path,
    entries: Vec<Result<Entry, BadLevel>>,
) -> Result<Import, String> {
    let entries: Vec<Entry> = entries
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|bad| bad.to_string())?;
    let stages = project.load_sound::<Stage>();
    let ids = ids_of(file, &entries, project, &stages)?;
    let mut transaction = Transaction::new(project, "Import");
    merge_in(&mut transaction, &stages, ids, &entries).map_err(|error| error.to_string())?;
    if let Some(finding) = transaction.new_errors().first() {
        return Err(finding.to_string());
    }
    Ok(Import {
        changes: transaction
            .project()
            .changes_since(project, Stage::COLLECTION),
        records: entries.len(),
        transaction,
        notes: Vec::new(),
    })
}

/// The stage that each level is, or becomes.
///
/// A level that names an id is that stage, and a lone grid is named for its file. Any other level is
/// numbered after its file. Such an id says little, so it finds its stage by the board, or by number
/// and title together, and otherwise gets an id that is free.
fn ids_of(
    file: &Path,
    entries: &[Entry],
    project: &Project,
    stages: &[Stage],
) -> Result<Vec<String>, String> {
    let stem: String = file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .chars()
        .map(|c| {
            if c.is_alphanumeric() || "- ".contains(c) {
                c
            } else {
                '_'
            }
        })
        .collect();
    let numbered = |number: usize| format!("{stem}_{number:03}");
    let mut by_board: HashMap<_, Vec<&String>> = HashMap::new();
    for stage in stages
        .iter()
        .rev()
        .filter(|stage| stage.ids().any(|id| id.starts_with(&format!("{stem}_"))))
    {
        by_board
            .entry(as_exchanged(stage))
            .or_default()
            .push(&stage.id);
    }
    let known = |entry: &Entry| match entry.id.as_ref().or(levels::is_grid(file).then_some(&stem)) {
        Some(id) => Some(
            Stage::find(stages, id)
                .map_or(id, |stage| &stage.id)
                .clone(),
        ),
        None => by_board.get_mut(&Some(entry.grid.clone()))?.pop().cloned(),
    };
    let known: Vec<Option<String>> = entries.iter().map(known).collect();
    let mut taken = HashMap::new();
    for (number, id) in (1_usize..)
        .zip(&known)
        .filter_map(|(number, id)| Some((number, id.clone()?)))
    {
        taken.insert(id.clone(), number).map_or(Ok(()), |first| {
            Err(format!(
                "levels {first} and {number} are both the stage `{id}`"
            ))
        })?;
    }
    let mut free = 1;
    let mut choose = |number: usize, entry: &Entry| {
        let is_edited = |stage: &&Stage| {
            entry.title.is_some()
                && stage.title.get(project.languages()[0]) == entry.title.as_deref()
                && Level(&stage.grid).size() == Level(&entry.grid).size()
        };
        let edited = Stage::find(stages, &numbered(number))
            .filter(is_edited)
            .map(|stage| stage.id.clone())
            .filter(|id| !taken.contains_key(id));
        let is_free = |id: &String| {
            !taken.contains_key(id)
                && project.record(&Stage::address(id)).is_none()
                && Stage::find(stages, id).is_none()
        };
        let id = edited.unwrap_or_else(|| {
            free = (free..)
                .find(|&free| is_free(&numbered(free)))
                .unwrap_or(free);
            numbered(free)
        });
        taken.insert(id.clone(), number);
        id
    };
    Ok((1..)
        .zip(entries)
        .zip(known)
        .map(|((number, entry), id)| id.unwrap_or_else(|| choose(number, entry)))
        .collect())
}

/// XSB cannot tell the outside from floor beyond the walls, so grids are compared as it gives them back.
fn as_exchanged(stage: &Stage) -> Option<Vec<Vec<Tile>>> {
    formats::read(&formats::board_to_xsb(&stage.grid))
        .ok()?
        .pop()?
        .ok()
        .map(|again| again.grid)
}

fn merge_in(
    transaction: &mut Transaction,
    stages: &[Stage],
    ids: Vec<String>,
    entries: &[Entry],
) -> Result<(), EditError> {
    let (project, mut new, mut edits) = (transaction.project().clone(), Vec::new(), Vec::new());
    let by_id: HashMap<&str, &Stage> = stages
        .iter()
        .map(|stage| (stage.id.as_str(), stage))
        .collect();
    let (language, last_order) = (
        project.languages()[0],
        stages
            .iter()
            .filter_map(|stage| stage.order)
            .max()
            .unwrap_or(0),
    );
    for (id, entry) in ids.into_iter().zip(entries) {
        let address = Stage::address(&id);
        if project.record(&address).is_some() {
            edits.extend(updates(
                &address,
                by_id.get(id.as_str()).copied(),
                entry,
                language,
            ));

            continue;
        }
        // Numbered ids are in the file's order already. Named ones need an order to keep it.
        let order = entry
            .id
            .as_ref()
            .map(|_| json!(last_order as usize + 10 * (new.len() + 1)));
        let title = entry.title.as_ref().map(|title| json!({language: title}));
        let fields = [
            ("id", Some(id.into())),
            ("grid", Some(json!(entry.grid))),
            ("title", title),
            ("author", entry.author.clone().map(Json::from)),
            ("order", order),
            ("solution", entry.solution.clone().map(Json::from)),
        ];
        let fields: Map<_, _> = fields
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect();
        new.push(fields);
    }
    transaction.set_all(edits)?;
    transaction.create_all(Stage::COLLECTION, new)
}

/// The edits for what the level says otherwise than the stage does. What it does not say stays.
fn updates(
    address: &Address,
    old: Option<&Stage>,
    entry: &Entry,
    language: &str,
) -> Vec<(Address, Option<Json>)> {
    let is_new_grid = old
        .and_then(as_exchanged)
        .is_none_or(|grid| grid != entry.grid);
    let title = entry
        .title
        .as_ref()
        .filter(|&title| old.is_none_or(|old| old.title.get(language) != Some(title)));
    let values = [
        (
            address.field("grid"),
            is_new_grid.then(|| json!(entry.grid)),
        ),
        (
            address.field("title").field(language),
            title.map(|title| json!(title)),
        ),
        (
            address.field("author"),
            entry.author.clone().map(Json::from),
        ),
        (
            address.field("solution"),
            entry.solution.clone().map(Json::from),
        ),
    ];
    values
        .into_iter()
        .filter(|(_, value)| value.is_some())
        .collect()
}
