//! `get` and `set`.

use std::io::{self, Write};
use std::path::Path;

use playbench_core::tooling::{Transaction, Workspace};
use playbench_core::{Address, Finding, Project, SaveError};

use crate::failure::Failure;

/// How often `set` starts again because another writer got in first.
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
    let mut saved = Ok(Vec::new());
    for _ in 0..TRIES {
        let mut workspace = Workspace::open(root, playbench_schemas::games())?;
        let mut transaction = Transaction::new(workspace.project(), "Set");
        let refused = |reason: &dyn std::fmt::Display| {
            Failure::Refused(format!("`{address}` is not set: {reason}"))
        };
        transaction
            .set_ron(address, value)
            .map_err(|error| refused(&error))?;
        if let Some(finding) = transaction.new_errors().first() {
            return Err(refused(finding));
        }
        workspace
            .apply(transaction, None)
            .map_err(|error| refused(&error))?;
        saved = workspace.save_as_read();
        if !matches!(saved, Err(SaveError::ChangedOnDisk(_))) {
            break;
        }
    }
    saved.map(drop).map_err(Failure::refused)
}
