//! `import` and `export` of stages.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use playbench_core::tooling::{EditError, Grid, NewGrid, Transaction, Workspace};
use playbench_core::{Address, Project, RecordType, counted};
use playbench_games::sokoban::formats::{self, Entry};
use playbench_games::sokoban::{Level, solver, sort_stages};
use playbench_schemas::sokoban::{Stage, Tile};
use serde_json::{Map, Value as Json, json};

use crate::failure::Failure;
use crate::levels;

fn only_stages(project: &Project, collection: &str) -> Result<(), Failure> {
    project.collection(collection).map_err(Failure::Refused)?;
    if collection == Stage::COLLECTION {
        Ok(())
    } else {
        Err(Failure::Refused(format!(
            "only `stages` can be exchanged, not `{collection}`"
        )))
    }
}

pub(crate) fn export(project: &Project, collection: &str, file: &Path) -> Result<(), Failure> {
    only_stages(project, collection)?;
    if !file
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("xsb"))
    {
        return Err(Failure::Refused(format!(
            "`{}` must end in .xsb",
            file.display()
        )));
    }
    let mut stages = project.load::<Stage>().map_err(|errors| {
        Failure::Refused(
            errors
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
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
    playbench_player::write_atomically(file, formats::write_xsb(&entries).as_bytes()).map_err(
        |error| Failure::Refused(format!("`{}` cannot be written: {error}", file.display())),
    )?;
    Ok(writeln!(
        io::stdout(),
        "Exported {} to {}",
        counted(entries.len(), "stage"),
        file.display()
    )?)
}

pub(crate) fn import(
    root: &Path,
    collection: &str,
    file: &Path,
    is_dry_run: bool,
) -> Result<(), Failure> {
    let mut workspace = Workspace::open(root, playbench_schemas::games())?;
    only_stages(workspace.project(), collection)?;
    let refused = |reason: &dyn std::fmt::Display| {
        Failure::Refused(format!("{}: {reason}\nNothing is imported", file.display()))
    };
    let entries: Vec<Entry> = levels::read(file)?
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(|bad| refused(&bad))?;
    let ids = ids_of(file, &entries).map_err(|reason| refused(&reason))?;
    let mut transaction = Transaction::new(workspace.project(), "Import");
    let (added, changed) = merge_in(&mut transaction, ids.into_iter().zip(&entries))
        .map_err(|error| refused(&error))?;
    if let Some(finding) = transaction.new_errors().first() {
        return Err(refused(finding));
    }
    if !is_dry_run {
        workspace
            .apply(transaction, None)
            .map_err(|error| refused(&error))?;
        workspace.save_as_read().map_err(|error| refused(&error))?;
    }
    let verb = if is_dry_run {
        "Would import"
    } else {
        "Imported"
    };
    Ok(writeln!(
        io::stdout(),
        "{verb} {}: {added} new, {changed} changed",
        counted(entries.len(), "stage")
    )?)
}

/// A level has the id that it names. Else it is named for the file, and in a collection for its number there.
fn ids_of(file: &Path, entries: &[Entry]) -> Result<Vec<String>, String> {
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
    let id_of = |(number, entry): (usize, &Entry)| {
        entry.id.clone().unwrap_or_else(|| {
            if levels::is_grid(file) {
                stem.clone()
            } else {
                format!("{stem}_{number:03}")
            }
        })
    };
    let ids: Vec<String> = (1..).zip(entries).map(id_of).collect();
    let mut firsts = HashMap::new();
    let repeat = (1..)
        .zip(&ids)
        .find_map(|(number, id): (usize, _)| Some((firsts.insert(id, number)?, number, id)));
    repeat.map_or(Ok(()), |(first, again, id)| {
        Err(format!(
            "levels {first} and {again} both have the id `{id}`"
        ))
    })?;
    Ok(ids)
}

/// Returns how many stages were added, and how many changed.
fn merge_in<'a>(
    transaction: &mut Transaction,
    levels: impl Iterator<Item = (String, &'a Entry)>,
) -> Result<(usize, usize), EditError> {
    let (project, mut new, mut changed) = (transaction.project().clone(), Vec::new(), 0);
    let (language, known): (_, HashMap<_, _>) = (
        project.languages()[0],
        project
            .load_sound::<Stage>()
            .into_iter()
            .map(|stage| (stage.id.clone(), stage))
            .collect(),
    );
    for (id, entry) in levels {
        let address = Stage::address(&id);
        if project.record(&address).is_some() {
            let before = transaction.project().clone();
            update(transaction, &address, known.get(&id), entry, language)?;
            changed += usize::from(!transaction.project().is_same(&before));
        } else {
            let title = entry.title.as_ref().map(|title| json!({language: title}));
            let fields = [
                ("title", title),
                ("author", entry.author.clone().map(Json::from)),
                ("solution", entry.solution.clone().map(Json::from)),
            ];
            let fields: Map<_, _> = fields
                .into_iter()
                .filter_map(|(name, value)| Some((name.to_owned(), value?)))
                .collect();
            new.push(NewGrid {
                id,
                grid: grid_of(&entry.grid),
                fields,
            });
        }
    }
    transaction.create_grids(Stage::COLLECTION, &new)?;
    Ok((new.len(), changed))
}

/// Changes only what the level says otherwise than the stage does. What it does not say stays.
fn update(
    transaction: &mut Transaction,
    address: &Address,
    old: Option<&Stage>,
    entry: &Entry,
    language: &str,
) -> Result<(), EditError> {
    // XSB cannot tell the outside from floor beyond the walls, so grids are compared as XSB gives them back.
    let as_exchanged = |old: &Stage| {
        formats::read(&formats::board_to_xsb(&old.grid))
            .ok()?
            .pop()?
            .ok()
            .map(|again| again.grid)
    };
    if old
        .and_then(as_exchanged)
        .is_none_or(|grid| grid != entry.grid)
    {
        transaction.set_grid(address, &grid_of(&entry.grid))?;
    }
    let title = entry
        .title
        .as_ref()
        .filter(|&title| old.is_none_or(|old| old.title.get(language) != Some(title)));
    for (field, text) in [
        (address.field("title").field(language), title),
        (address.field("author"), entry.author.as_ref()),
        (address.field("solution"), entry.solution.as_ref()),
    ] {
        text.map_or(Ok(()), |text| {
            transaction.set(&field, &text.as_str().into())
        })?;
    }
    Ok(())
}

fn grid_of(tiles: &[Vec<Tile>]) -> Grid {
    Grid::from_rows(&Tile::codes_of(tiles), Tile::Outside as u32)
}
