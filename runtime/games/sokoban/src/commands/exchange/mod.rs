//! Stages to and from the files that sokoban players share.

mod ids;
mod merge;

use std::collections::HashMap;
use std::path::Path;

use playbench::{Failure, Importer, LevelErrors, LevelFormat};
use playbench_authoring::sheets::{ImportPlan, Prefer, is_table};
use playbench_authoring::{Transaction, new_id_error};
use playbench_core::files::Contents;
use playbench_core::text::Encoding;
use playbench_core::{Project, RecordType, counted};
use serde_json::{Map, Value as Json, json};

use super::levels;
use crate::formats::{BadLevel, Entry, Hashes};
use crate::rules::{Level, sort_stages};
use crate::schema::{Stage, Tile};
use crate::{formats, solver};

/// XSB, `.sok`, `.slc` and single grids.
pub(crate) struct StageFiles;

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|own| extension.eq_ignore_ascii_case(own))
}

impl LevelFormat for StageFiles {
    fn collection(&self) -> &'static str {
        Stage::COLLECTION
    }

    fn noun(&self) -> &'static str {
        "stage"
    }

    fn description(&self) -> &'static str {
        "levels (.xsb, .sok, .slc, .txt) or a grid"
    }

    fn export(&self, project: &Project, file: &Path) -> Result<Option<(String, usize)>, Failure> {
        if has_extension(file, &["xsb"]) {
            export(project).map(Some)
        } else {
            Ok(None)
        }
    }

    fn read(
        &self,
        project: &Project,
        file: &Path,
        contents: &Contents,
        named: Option<Encoding>,
    ) -> Result<Option<Importer>, Failure> {
        let encoding = named.unwrap_or(project.encoding());
        if !has_extension(file, &["xsb", "sok", "slc", "txt", "csv"])
            || is_table(project, Stage::COLLECTION, contents, encoding)
        {
            return Ok(None);
        }
        let is_xml = formats::declared_encoding(contents.bytes()).is_some();
        if named.is_none() && !levels::is_grid(file) && !is_xml {
            encoding.refuse_ambiguous(contents).map_err(|error| {
                Failure::Refused(format!("{}: {}", file.display(), error.message_with_help()))
            })?;
        }
        let (entries, file) = (levels::read(file, encoding)?, file.to_owned());
        Ok(Some(Box::new(move |project, prefer| {
            import(project, &file, &entries, prefer)
        })))
    }
}

/// Every stage as XSB, in the order of play, and how many there are.
fn export(project: &Project) -> Result<(String, usize), Failure> {
    let mut stages = project.load::<Stage>().map_err(|errors| {
        Failure::Refused(Vec::from_iter(errors.iter().map(ToString::to_string)).join("\n"))
    })?;
    sort_stages(&mut stages);
    let language = project.languages()[0];
    let exported = |stage| {
        let entry = as_entry(stage, language);
        Entry {
            exported: Some(Hashes::of(&entry)),
            ..entry
        }
    };
    let mut text = formats::write_xsb(&Vec::from_iter(stages.iter().map(exported)));
    // Without the mark, an import would read it in the project's encoding.
    if !text.is_ascii() && project.encoding() != Encoding::default() {
        text.insert(0, '\u{feff}');
    }
    Ok((text, stages.len()))
}

fn as_entry(stage: &Stage, language: &str) -> Entry {
    let replayed = |lurd: &str| Some(solver::replay(Level(&stage.grid), lurd).ok()?.lurd);
    Entry {
        grid: stage.grid.clone(),
        id: Some(stage.id.clone()),
        title: stage.title.get(language).map(str::to_owned),
        author: stage.author.clone(),
        solution: stage
            .solution
            .as_deref()
            .and_then(replayed)
            .filter(|lurd| !lurd.is_empty()),
        exported: None,
        line: 0,
    }
}

/// XSB cannot tell the outside from floor beyond the walls, so grids are compared as it gives them back.
fn round_tripped_grid(stage: &Stage) -> Option<Vec<Vec<Tile>>> {
    formats::read(&formats::board_to_xsb(&stage.grid))
        .ok()?
        .pop()?
        .ok()
        .map(|again| again.grid)
}

/// Works out the import of a file's levels, or else names every level that prevents it, a line each.
fn import(
    project: &Project,
    file: &Path,
    entries: &[Result<Entry, BadLevel>],
    prefer: Option<Prefer>,
) -> Result<ImportPlan, LevelErrors> {
    let (mut levels, mut errors) = (Vec::new(), Vec::new());
    for (number, entry) in (1..).zip(entries.iter().cloned()) {
        match entry {
            Ok(entry) => levels.push((number, entry)),
            Err(bad) => errors.push(bad),
        }
    }
    let stages = project.load_valid::<Stage>();
    let by_id = ids::index(&stages);
    let ids = ids::choose(file, &levels, project, &stages, &by_id);
    let exists = |id: &str| project.record(&Stage::address(id)).is_some();
    // A file that names none of the project's stages was exported from another, and nothing in it was deleted.
    let is_own_export = levels
        .iter()
        .zip(&ids)
        .any(|((_, entry), id)| entry.id.is_some() && exists(id));
    let language = project.languages()[0];
    let last_order = stages
        .iter()
        .filter_map(|stage| stage.order)
        .max()
        .unwrap_or(0);

    let (mut numbers, mut new, mut edits) = (HashMap::new(), Vec::new(), Vec::new());
    let (mut newer, mut deleted) = (0, 0);
    for ((number, entry), id) in levels.iter().zip(&ids) {
        let mut reasons = Vec::new();
        if let Some(first) = numbers.insert(id, number) {
            reasons.push(format!(
                "levels {first} and {number} are both the stage `{id}`"
            ));
        } else if exists(id) {
            let merged = merge::merge(id, by_id.get(&**id).copied(), entry, language, prefer);
            edits.extend(merged.edits);
            reasons.extend(merged.conflicts);
            newer += usize::from(merged.is_stage_newer);
        } else if let Some(base) = merge::base(entry).filter(|_| is_own_export)
            && !(prefer == Some(Prefer::File) && merge::is_edited(entry, &base))
        {
            if prefer.is_none() && merge::is_edited(entry, &base) {
                reasons.push(format!(
                    "`stages/{id}` was changed in the file, and deleted in the project"
                ));
            }
            deleted += 1;
        } else {
            reasons.extend(new_id_error(project, Stage::COLLECTION, id));
            new.push(fields(
                id,
                entry,
                language,
                last_order as usize + 10 * (new.len() + 1),
            ));
        }
        errors.extend(reasons.into_iter().map(|reason| BadLevel {
            level: *number,
            line: entry.line,
            reason,
        }));
    }
    errors.sort_by_key(|bad| bad.level);
    fail_on(&errors)?;

    let mut transaction = Transaction::new(project, "Import");
    transaction
        .set_all(edits)
        .map_err(|error| LevelErrors(vec![error.to_string()]))?;
    transaction
        .create_all(Stage::COLLECTION, new)
        .map_err(|error| LevelErrors(vec![error.to_string()]))?;
    fail_on(&transaction.new_errors())?;
    let note = |(count, what): (usize, &str)| {
        format!(
            "the project keeps {} as {what} since the export. A level with no `Stage-Hash:` line is imported as it stands",
            counted(count, "stage")
        )
    };
    let kept = [(newer, "changed"), (deleted, "deleted")];
    Ok(ImportPlan {
        changes: transaction
            .project()
            .changes_since(project, Stage::COLLECTION),
        records: levels.len(),
        transaction,
        notes: kept
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(note)
            .collect(),
    })
}

fn fail_on(errors: &[impl std::fmt::Display]) -> Result<(), LevelErrors> {
    if errors.is_empty() {
        return Ok(());
    }
    Err(LevelErrors(
        errors.iter().map(ToString::to_string).collect(),
    ))
}

/// The fields of a new stage. Numbered ids are in the file's order already, and named ones need `order` to keep it.
fn fields(id: &str, entry: &Entry, language: &str, order: usize) -> Map<String, Json> {
    let fields = [
        ("id", Some(id.into())),
        ("grid", Some(json!(entry.grid))),
        (
            "title",
            entry.title.as_ref().map(|title| json!({language: title})),
        ),
        ("author", entry.author.clone().map(Json::from)),
        ("order", entry.id.as_ref().map(|_| order.into())),
        ("solution", entry.solution.clone().map(Json::from)),
    ];
    fields
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}
