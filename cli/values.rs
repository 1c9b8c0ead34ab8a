//! The commands that take an address: `get`, `set`, `refs` and `rename`.

use std::io::{self, Write};
use std::path::Path;

use playbench_core::tooling::{EditError, Transaction, Workspace};
use playbench_core::{Address, Finding, Project, SaveError, counted};

use crate::failure::Failure;

/// How often an edit starts again because another writer got in first.
const TRIES: usize = 100;

pub(crate) fn get(project: &Project, address: &Address) -> Result<(), Failure> {
    let record = project.find(address).map_err(Failure::Refused)?;
    let located = record.locate(address.steps()).map_err(Failure::Refused)?;
    let spoils_it = |finding: &&Finding| match &finding.address {
        Some(faulty) => {
            faulty.is_within(&located.address)
                || (located.value.is_none() && located.address.is_within(faulty))
        }
        None => {
            record.files().any(|file| *file == finding.file)
                && record.grid().is_none()
                && record.collection().grid.is_some()
        }
    };
    match record.damage().or_else(|| {
        project
            .findings()
            .iter()
            .filter(|finding| finding.is_error())
            .find(spoils_it)
    }) {
        Some(finding) => Err(Failure::refused(finding)),
        None => Ok(writeln!(
            io::stdout(),
            "{}",
            located.value.unwrap_or_default()
        )?),
    }
}

pub(crate) fn set(root: &Path, address: &Address, value: &str) -> Result<(), Failure> {
    let edit = |transaction: &mut Transaction| {
        transaction.set_ron(address, value)?;
        transaction
            .new_errors()
            .first()
            .map_or(Ok(()), |finding| Err(finding.to_string().into()))
    };
    let set = edit_and_save(root, &format!("`{address}` is not set"), edit);
    if *address == address.record().field("id") {
        writeln!(
            io::stderr(),
            "note: with `playbench rename {} NEW_ID`, uses and players' saves follow an id. With `set` they do not",
            address.record()
        )?;
    }
    set
}

pub(crate) fn refs(project: &Project, address: &Address) -> Result<(), Failure> {
    let uses = project.uses_of(address);
    // What is left of a record that is gone is just what someone may be looking for.
    if let (Err(reason), []) = (project.find(address), &uses[..]) {
        return Err(Failure::Refused(reason));
    }
    let mut output = io::stdout().lock();
    uses.iter().try_for_each(|used| {
        writeln!(
            output,
            "{}:{}:{}: {}",
            used.file,
            used.line,
            used.column,
            used.holder()
        )
    })?;
    project
        .doubt_about_uses(address.collection())
        .map_or(Ok(()), |cause| {
            Err(Failure::Refused(format!(
                "there may be more uses, in a file that cannot be read: {cause}"
            )))
        })
}

pub(crate) fn rename(root: &Path, address: &Address, id: &str) -> Result<(), Failure> {
    let edit = |transaction: &mut Transaction| {
        let uses = transaction.project().uses_of(address).len();
        transaction.rename(address, id).map(|()| uses)
    };
    let uses = edit_and_save(root, &format!("`{address}` is not renamed"), edit)?;
    Ok(writeln!(
        io::stdout(),
        "Renamed {address} to {id}, and {}",
        counted(uses, "use")
    )?)
}

/// Makes an edit on what is on disk, and makes it anew if another writer gets in first.
pub(crate) fn edit_and_save<T>(
    root: &Path,
    refusal: &str,
    edit: impl Fn(&mut Transaction) -> Result<T, EditError>,
) -> Result<T, Failure> {
    let refused = |reason: &dyn std::fmt::Display| Failure::Refused(format!("{refusal}: {reason}"));
    let mut tries = 0..TRIES;
    loop {
        let mut workspace = Workspace::open(root, playbench_schemas::games())?;
        let mut transaction = Transaction::new(workspace.project(), "");
        let outcome = edit(&mut transaction).map_err(|error| refused(&error))?;
        workspace
            .apply(transaction, None)
            .map_err(|error| refused(&error))?;
        match workspace.save_as_read() {
            Err(SaveError::ChangedOnDisk(_)) if tries.next().is_some() => {}
            saved => return saved.map(|_| outcome).map_err(|error| refused(&error)),
        }
    }
}
