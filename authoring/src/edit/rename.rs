//! Gives a record another id, in its own text, in the names of its files and in every use.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use playbench_core::project::{IdSource, Record};
use playbench_core::ron::{Document, Ron};
use playbench_core::schema::{Form, Role, Schema, ShapeId, like};
use playbench_core::text::Span;
use playbench_core::wording::quoted;
use playbench_core::{Address, Project, ProjectPath, Step, codes, id, limits};
use playbench_formulas::Target;
use serde_json::Value as Json;

use super::patch::Patch;
use super::record_text::id_splices;
use super::records::{files_named, new_id_error, no_file_for};
use super::values::require_valid_syntax;
use super::{EditError, Transaction};
use crate::design::is_game_word;

/// New text for places in files.
type Splices = BTreeMap<ProjectPath, Vec<(Span, String)>>;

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
        .or_else(|| Some(record.new_id_values(id).err()?.to_string()))
        .or_else(|| {
            require_valid_syntax(record)
                .err()
                .map(|error| error.to_string())
        })
        .or_else(hidden_use)
}

impl Transaction {
    /// Renames a record and every use of it. If its type has `was`, the old id is added to that.
    ///
    /// A record whose id holds one of those uses is renamed with it.
    pub fn rename(&mut self, address: &Address, id: &str) -> Result<(), EditError> {
        let project = self.after.clone();
        if let Some(error) = rename_error(&project, address, id) {
            return Err(error.into());
        }
        let record = project.find(address)?;
        let mut renamed = Self::new(&project, "");
        let mut splices = Splices::new();
        if let Some(path) = &record.parsed_file().paths.ron {
            splices.insert(path.clone(), id_splices(record, id)?);
        }
        renamed.rewrite_references(address, id, splices)?;
        let mut all = changed_ids(&project, &renamed.after);
        all.retain(|(other, _)| other.address() != record.address());
        all.insert(0, (record, id.to_owned()));
        for (record, id) in &all {
            renamed.move_files(*record, id)?;
            renamed.note_former_id(*record, id)?;
        }
        renamed.rename_in_formulas(&project, |target| {
            let is_it =
                |(record, _): &&(Record<'_>, String)| *target == Target::Record(record.address());
            all.iter().find(is_it).map(|(_, id)| id.as_str())
        })?;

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
            let target = target_to_rename(&project, record, id)
                .filter(|_| finding.code == codes::UNKNOWN_REFERENCE.name());
            return Err(match target {
                Some(target) => {
                    format!("its id refers to `{target}`: rename that, and this record follows")
                }
                None => finding.to_string(),
            }
            .into());
        }
        self.reach(renamed.after);
        Ok(())
    }

    /// Makes every reference to `missing`, which is no record, one to the record of that collection that has `id`.
    pub fn redirect_references(&mut self, missing: &Address, id: &str) -> Result<(), EditError> {
        self.after.find(&Address::new(missing.collection(), id))?;
        self.rewrite_references(missing, id, Splices::new())
    }

    /// Makes `splices`, and rewrites the references to `address` and to each record whose id changes with that.
    fn rewrite_references(
        &mut self,
        address: &Address,
        id: &str,
        mut splices: Splices,
    ) -> Result<(), EditError> {
        let mut renames = vec![(address.record(), id.to_owned())];
        for _ in 0..limits::MAX_NESTING {
            let project = self.after.clone();
            for (address, id) in &renames {
                for used in project.references_to(address) {
                    let text = project.text(&used.file).unwrap_or_default();
                    let old = Document::parse(text[used.span.range()].to_owned());
                    let new = like(Some(old.root()), id).map_err(|expected| {
                        format!(
                            "{} must be {expected}, as it is in {}",
                            quoted(id),
                            used.holder()
                        )
                    })?;
                    splices
                        .entry(used.file)
                        .or_default()
                        .push((used.span, new.inline()));
                }
            }
            if splices.is_empty() {
                break;
            }
            self.splice_outermost(std::mem::take(&mut splices))?;
            let changed = changed_ids(&project, &self.after).into_iter();
            renames = changed.map(|(record, id)| (record.address(), id)).collect();
            renames.retain(|(other, _)| *other != address.record());
        }
        Ok(())
    }

    /// Makes each splice that lies in no other. An id may be a use too, or hold one.
    fn splice_outermost(&mut self, splices: Splices) -> Result<(), EditError> {
        let mut patches = Vec::new();
        for (file, mut splices) in splices {
            splices.sort_by_key(|(span, _)| (span.start(), Reverse(span.end())));
            splices.dedup_by(|(later, _), (kept, _)| later.start() < kept.end());
            patches.extend(
                splices
                    .into_iter()
                    .map(|(span, text)| Patch::Splice(file.clone(), span, text)),
            );
        }
        self.patch(patches)
    }

    /// Moves the files that are named for `record`, and rewrites the paths that name them. They must move if their name is its id.
    fn move_files(&mut self, record: Record<'_>, id: &str) -> Result<(), EditError> {
        let collection = record.collection();
        let must_move = collection.has_layers() || collection.ids == IdSource::FileName;
        let is_named_for_it = record.has_own_files()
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
        let (project, mut splices) = (self.after.clone(), Splices::new());
        for (old, new) in record.files().zip(&paths) {
            for used in project.uses_of_file(old) {
                let text = project.text(&used.file).unwrap_or_default();
                let written = Document::parse(text[used.span.range()].to_owned());
                let name = written.root().key();
                let label = project
                    .named_file(&used.role, &name)
                    .map_or("", |(_, label)| label);
                let path = Ron::string(&(used.role.text_of(new) + label)).inline();
                splices
                    .entry(used.file)
                    .or_default()
                    .push((used.span, path));
            }
        }
        self.splice_outermost(splices)?;
        let files = self.after.files().clone();
        self.put(
            record
                .files()
                .zip(paths)
                .flat_map(|(old, new)| [(old.clone(), None), (new, files.contents(old).cloned())]),
        )
    }

    /// Adds the id that `record` had to its `was`, now that it has `id`.
    fn note_former_id(&mut self, record: Record<'_>, id: &str) -> Result<(), EditError> {
        let (collection, schema) = (record.collection(), &record.collection().schema);
        let form = schema
            .field("was")
            .map(|was| &schema[schema.required(was.shape)].form);
        let Some(&Form::List { item, .. }) = form else {
            return Ok(());
        };
        let former = match (&schema[item].form, &collection.ids.fields()[..]) {
            (Form::Any, [field]) => record.field(field).filter(Json::is_number),
            (Form::Any | Form::String { .. }, _) => None,
            _ => Some(schema.key_value(item, record.id())?),
        };
        let address = Address::new(&collection.name, id);
        let was = self.after.find(&address)?.field("was").unwrap_or_default();
        let mut ids = was.as_array().cloned().unwrap_or_default();
        ids.retain(|own| ![id, record.id()].contains(&&*schema.key_name(item, own)));
        ids.push(former.unwrap_or_else(|| record.id().into()));
        self.set(&address.field("was"), &ids.into())
    }
}

/// The records of `old` that have another id in `new`, each with that. No record may have moved.
fn changed_ids<'a>(old: &'a Project, new: &Project) -> Vec<(Record<'a>, String)> {
    let (files, mut changed) = (old.files().differences(new.files()), Vec::new());
    for collection in old
        .collections()
        .filter(|own| files.iter().any(|file| own.claims(file)))
    {
        let [before, after] = [old, new].map(|project| project.records(&collection.name).count());
        // One that has lost its id has an error, which refuses the rename.
        if before == after {
            let pairs = old
                .records(&collection.name)
                .zip(new.records(&collection.name));
            let pairs = pairs.filter(|(old, new)| old.id() != new.id());
            changed.extend(pairs.map(|(old, new)| (old, new.id().to_owned())));
        }
    }
    changed
}

/// The record that the id of `record` refers to, where `id` refers to one that does not exist.
fn target_to_rename(project: &Project, record: Record<'_>, id: &str) -> Option<Address> {
    let schema = &record.collection().schema;
    let targets = |id: &str| {
        let mut targets = Vec::new();
        if record.key().is_some() {
            collect_targets(
                schema,
                schema.key,
                &schema.key_value(schema.key, id).ok()?,
                &mut targets,
            );
        }
        let whole = schema.resolve(schema.root(), &record.json_without_layers());
        for (field, value) in record.new_id_values(id).ok()? {
            collect_targets(
                schema,
                schema.part(whole, &Step::Name(field))?,
                &value,
                &mut targets,
            );
        }
        Some(targets)
    };
    let mut pairs = targets(record.id())?.into_iter().zip(targets(id)?);
    let (old, _) = pairs.find(|(old, new)| {
        *old != record.address() && project.record(old).is_some() && project.record(new).is_none()
    })?;
    Some(old)
}

/// Collects the records that `value` refers to.
fn collect_targets(schema: &Schema, shape: ShapeId, value: &Json, targets: &mut Vec<Address>) {
    schema.walk(shape, value, &mut |part| {
        if let Role::Reference(collection) = schema[part.shape].role() {
            targets.push(Address::new(
                collection,
                schema.key_name(part.shape, part.value),
            ));
        }
    });
}
