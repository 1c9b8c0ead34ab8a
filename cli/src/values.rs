//! The commands that print or take an address: `list`, `get`, `set`, `search`, `refs` and `rename`.

use playbench_authoring::design::with_default_words;
use playbench_authoring::search::{Search, unlinked_mentions};
use playbench_authoring::{EditError, Transaction, Workspace};
use playbench_core::project::{Collection, LookupError};
use playbench_core::wording::listed;
use playbench_core::{Address, Finding, Project, Step, counted};
use playbench_formulas::Evaluation;
use playbench_sim::Games;

use crate::failure::Failure;
use crate::output;

/// A refusal of one line, whatever the names in it hold.
fn refused(reason: LookupError) -> Failure {
    Failure::Refused(output::escape(reason))
}

/// Fails after what it prints if an error may hide more.
pub(crate) fn list(project: &Project, collection: Option<&str>) -> Result<(), Failure> {
    let mut hiding = project
        .layout_error()
        .filter(|_| !project.has_valid_manifest());
    match collection {
        None => {
            for collection in project.collections() {
                output::line(&collection.name)?;
            }
        }
        Some(name) => {
            project.collection(name).map_err(refused)?;
            for record in project.records(name) {
                output::line(record.address())?;
            }
            let mut files = project.parsed_files_of(name).iter();
            hiding = files.find_map(|file| file.syntax_error());
        }
    }
    hiding.map_or(Ok(()), |cause| {
        Err(Failure::Refused(format!(
            "there may be more, in a file that cannot be read: {cause}"
        )))
    })
}

/// The built-in games that have a playtest and content to play, and the external ones.
pub(crate) fn list_games(games: &Games, project: &Project) -> Result<(), Failure> {
    if let Some(error) = project
        .layout_error()
        .filter(|_| !project.has_valid_manifest())
    {
        return Err(Failure::refused(error));
    }
    let has_content = |game: &str| {
        project
            .collections_of(game)
            .any(|own| project.records(&own.name).next().is_some())
    };
    let built_in = project
        .games()
        .map(|game| game.name)
        .filter(|game| games.has_playtest(game) && has_content(game));
    for game in built_in.chain(project.external_games().iter().map(|game| &*game.name)) {
        output::line(game)?;
    }
    Ok(())
}

pub(crate) fn get(project: &Project, address: &Address) -> Result<(), Failure> {
    let project = with_default_words(project, address.collection()).map_err(Failure::refused)?;
    let record = project.find(address).map_err(refused)?;
    if let Some((name, _)) = project.computed_field_at(address) {
        let value = Evaluation::of_computed_fields(&project)
            .computed(record, name)
            .transpose();
        let mut value = value
            .map_err(|error| Failure::Refused(output::escape(error)))?
            .unwrap_or_default();
        for step in &address.steps()[1..] {
            let part = match step {
                Step::Index(index) => value.get(index),
                Step::Name(name) => value.get(name),
            };
            let missing = || LookupError::UnknownPart {
                owner: address.record().field(name).into(),
                step: step.clone(),
            };
            value = part.ok_or_else(missing).map_err(refused)?.clone();
        }
        return Ok(output::line(value)?);
    }
    let located = record.locate_known(address.steps()).map_err(refused)?;
    let affects_it = |finding: &&Finding| match &finding.address {
        Some(reported) => {
            // An unknown field may be this one misspelt, and then its default is not what was meant.
            let may_be_wrong = located.value.is_none()
                || finding.code == "unknown-field"
                    && located.shape.is_some()
                    && record.source(located.address.steps()).is_none();
            reported.is_within(&located.address)
                || (may_be_wrong && located.address.is_within(reported))
        }
        None => {
            record.files().any(|file| *file == finding.file)
                && record.layers().any(|grid| grid.is_none())
        }
    };
    match record.syntax_error().or_else(|| {
        project
            .findings()
            .iter()
            .filter(|finding| finding.is_error())
            .find(affects_it)
    }) {
        Some(finding) => Err(Failure::refused(finding)),
        None => Ok(output::line(located.value.unwrap_or_default())?),
    }
}

pub(crate) fn set(workspace: Workspace, address: &Address, value: &str) -> Result<(), Failure> {
    let is_id = |collection: &Collection| {
        let mut fields = collection.ids.fields().into_iter();
        fields.any(|field| *address == address.record().field(field))
    };
    let sets_id = (workspace.project().collection(address.collection())).is_ok_and(is_id);
    let edit = |transaction: &mut Transaction| -> Result<Vec<Finding>, EditError> {
        transaction
            .set_ron(address, value)
            .map_err(output::escape)?;
        match transaction.new_errors().first() {
            Some(finding) => Err(finding.to_string().into()),
            None => Ok(transaction.new_warnings().into_iter().cloned().collect()),
        }
    };
    let warnings = edit_and_save(workspace, &format!("`{address}` is not set"), edit);
    if sets_id {
        output::message(format_args!(
            "note: with `playbench rename {} NEW_ID`, uses and players' saves follow an id. With `set` they do not",
            address.record()
        ))?;
    }
    for warning in warnings? {
        output::message(format_args!("warning: {warning}"))?;
    }
    Ok(())
}

pub(crate) fn search(project: &Project, text: String) -> Result<(), Failure> {
    let mut matches = Search {
        text,
        ..Search::default()
    }
    .run(project);
    // An entry may have the text in its key and in its value.
    matches.dedup_by(|a, b| a.address == b.address);
    for found in matches {
        output::line(format_args!(
            "{}:{}:{}: {}",
            found.file, found.line, found.column, found.address
        ))?;
    }
    let mut broken = project
        .collections()
        .filter_map(|own| project.syntax_error_in(&own.name));
    let hiding = project
        .layout_error()
        .filter(|_| !project.has_valid_manifest());
    hiding.or_else(|| broken.next()).map_or(Ok(()), |cause| {
        Err(Failure::Refused(format!(
            "there may be more, in a file that cannot be read: {cause}"
        )))
    })
}

pub(crate) fn refs(project: &Project, address: &Address) -> Result<(), Failure> {
    let project = with_default_words(project, address.collection()).map_err(Failure::refused)?;
    let uses = project.uses_of(address);
    // What is left of a record that is gone is just what someone may be looking for.
    if let (Err(reason), []) = (project.find(address), &uses[..]) {
        return Err(refused(reason));
    }
    for used in &uses {
        let (file, line, column) = (&used.file, used.line, used.column);
        output::line(format_args!("{file}:{line}:{column}: {}", used.holder()))?;
    }
    project
        .error_hiding_uses(address.collection())
        .map_or(Ok(()), |cause| {
            Err(Failure::Refused(format!(
                "there may be more uses, in a file that cannot be read: {cause}"
            )))
        })
}

pub(crate) fn rename(workspace: Workspace, address: &Address, id: &str) -> Result<(), Failure> {
    let edit = |transaction: &mut Transaction| {
        let uses = transaction.project().uses_of(address).len();
        let mentions = unlinked_mentions(transaction.project(), address);
        transaction.rename(address, id).map_err(output::escape)?;
        Ok((
            uses,
            Vec::from_iter(mentions.iter().map(Address::to_string)),
        ))
    };
    let (uses, mentions) = edit_and_save(workspace, &format!("`{address}` is not renamed"), edit)?;
    if !mentions.is_empty() {
        output::message(output::escape(format_args!(
            "warning: the old id stays in {}, which no schema makes a reference. \
             `search {}` finds each, and an `x-ref` makes one follow a rename",
            listed(mentions.iter().map(String::as_str).collect()),
            address.id(),
        )))?;
    }
    Ok(output::line(format_args!(
        "Renamed {address} to {id}, and {}",
        counted(uses, "use")
    ))?)
}

/// Makes an edit on what is on disk, and makes it anew if another writer gets in first.
fn edit_and_save<T>(
    workspace: Workspace,
    refusal: &str,
    edit: impl Fn(&mut Transaction) -> Result<T, EditError>,
) -> Result<T, Failure> {
    workspace
        .edit_and_save(edit)
        .map_err(|error| Failure::Refused(format!("{refusal}: {error}")))
}
