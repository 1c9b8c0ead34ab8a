//! Gives a record another id, in its own text, in the names of its files and in every use.

use std::collections::BTreeSet;

use playbench_core::project::{IdSource, Record};
use playbench_core::ron::Document;
use playbench_core::schema::{Form, like, same_value};
use playbench_core::text::Span;
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, id};
use serde_json::Value as Json;

use super::patch::Patch;
use super::record_text::id_splices;
use super::records::{files_named, new_id_error, no_file_for};
use super::values::require_valid_syntax;
use super::{EditError, Transaction};
use crate::design::is_game_word;

/// Why the record at `address` cannot be renamed to `id`, if it cannot.
pub fn rename_error(project: &Project, address: &Address, id: &str) -> Option<String> {
    if is_game_word(project, address) {
        return Some("a word's id belongs to the game, which looks the word up by it".to_owned());
    }
    let record = match project.find(address) {
        Ok(record) => record,
        Err(reason) => return Some(reason.to_string()),
    };
    if id == record.id() {
        return Some(format!("its id is {} already", quoted(id)));
    }
    // A record may respell its id, or take one of its former ids back.
    let owner = project
        .record_ignoring_case(address.collection(), id)
        .or_else(|| project.record_by_former_id(address.collection(), id));
    let as_id = if owner.is_some_and(|owner| owner.id() == record.id()) {
        record.collection().id_error(id)
    } else {
        new_id_error(project, address.collection(), id)
    };
    let hidden_use = || {
        let cause = project.error_hiding_uses(address.collection())?;
        Some(format!(
            "a file that may use it must be mended first: {cause}"
        ))
    };
    as_id
        .or_else(|| {
            require_valid_syntax(record)
                .err()
                .map(|error| error.to_string())
        })
        .or_else(hidden_use)
}

impl Transaction {
    /// Renames a record and every use of it. If its type has `was`, the old id is added to that.
    pub fn rename(&mut self, address: &Address, id: &str) -> Result<(), EditError> {
        let project = self.after.clone();
        if let Some(error) = rename_error(&project, address, id) {
            return Err(error.into());
        }
        let record = project.find(address)?;
        let mut renamed = Self::new(&project, "");
        let mut patches = Vec::new();
        for used in project.uses_of(address) {
            let text = project.text(&used.file).unwrap_or_default();
            let old = Document::parse(text[used.span.range()].to_owned());
            let new = like(Some(old.root()), id).map_err(|expected| {
                format!(
                    "{} must be {expected}, as it is in {}",
                    quoted(id),
                    used.holder()
                )
            })?;
            patches.push(Patch::Splice(used.file, used.span, new.inline()));
        }
        if let Some(path) = &record.parsed_file().paths.ron {
            // An id may be a use of itself too.
            let is_free = |span: &Span| {
                !patches.iter().any(|patch| matches!(patch, Patch::Splice(file, used, _) if file == path && span.range().contains(&used.start())))
            };
            let own = Vec::from_iter(
                id_splices(record, id)?
                    .into_iter()
                    .filter(|(span, _)| is_free(span)),
            );
            patches.extend(
                own.into_iter()
                    .map(|(span, text)| Patch::Splice(path.clone(), span, text)),
            );
        }
        renamed.patch(patches)?;
        renamed.move_files(record, id)?;
        renamed.note_former_id(&Address::new(address.collection(), id), record.id())?;

        // Errors that the record had go with it under its new name, so only their number tells of a new one.
        let count = |project: &Project, code| {
            project
                .findings()
                .iter()
                .filter(|finding| finding.code == code)
                .count()
        };
        let new_errors = renamed.new_errors();
        let codes: BTreeSet<_> = new_errors.iter().map(|finding| finding.code).collect();
        let grown = codes
            .into_iter()
            .find(|code| count(&renamed.after, *code) > count(&project, *code));
        if let Some(finding) = new_errors
            .iter()
            .find(|finding| Some(finding.code) == grown)
        {
            return Err(finding.to_string().into());
        }
        self.reach(renamed.after);
        Ok(())
    }

    /// Moves the files that are named for `record`. They must move if their name is its id.
    fn move_files(&mut self, record: Record<'_>, id: &str) -> Result<(), EditError> {
        let collection = record.collection();
        let must_move = collection.grid.is_some() || collection.ids == IdSource::FileName;
        let is_named_for_it = record.node().is_none_or(|node| node.index() == 0)
            && id::composed(record.file().stem()) == id::composed(record.id());
        let moves = files_named(record, id)
            .filter(|_| must_move || is_named_for_it)
            .ok_or_else(|| no_file_for(record.collection(), id));
        let moves = moves.and_then(|paths| {
            let leaving: Vec<&ProjectPath> = record.files().collect();
            self.refuse_taken(&paths, &leaving).map(|()| paths)
        });
        let paths = match moves {
            Ok(paths) => paths,
            Err(reason) if must_move => return Err(reason),
            Err(_) => return Ok(()),
        };
        let files = self.after.files().clone();
        self.put(
            record
                .files()
                .zip(paths)
                .flat_map(|(old, new)| [(old.clone(), None), (new, files.contents(old).cloned())]),
        )
    }

    fn note_former_id(&mut self, address: &Address, former: &str) -> Result<(), EditError> {
        let project = self.after.clone();
        let record = project.find(address)?;
        let schema = &record.collection().schema;
        if !schema
            .field("was")
            .is_some_and(|was| matches!(schema[schema.required(was.shape)].form, Form::List { .. }))
        {
            return Ok(());
        }
        let (was, former) = (address.field("was"), Json::from(former));
        let mut ids = record.json()["was"].as_array().cloned().unwrap_or_default();
        ids.retain(|id| id != address.id() && !same_value(id, &former));
        ids.push(former);
        self.set(&was, &ids.into())
    }
}
