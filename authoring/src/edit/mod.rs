//! Transactions: named changes to a project's files, made by address and written as text.

mod assets;
mod free_form;
pub(crate) mod layers;
pub(crate) mod patch;
mod record_text;
mod records;
mod rename;
pub(crate) mod rewrite;
mod set_ron;
pub(crate) mod values;
mod wrapping;

use std::collections::HashSet;

use playbench_core::files::{Contents, File};
use playbench_core::grid::{GridError, GridText};
use playbench_core::project::{LookupError, NoMatchingFile};
use playbench_core::schema::{RecordSchemaError, ValueError};
use playbench_core::{Finding, Project, ProjectPath, limits};
pub use records::{file_for_new, new_id_error};
pub use rename::rename_error;

use crate::delta::Delta;

/// Why an edit was not made, in a designer's words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// What it is about cannot be found.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// A value does not fit its type.
    #[error(transparent)]
    Value(#[from] ValueError),

    /// The schema would no longer describe records.
    #[error(transparent)]
    RecordSchema(#[from] RecordSchemaError),
    /// It needs a file that the collection cannot have.
    #[error(transparent)]
    NoMatchingFile(#[from] NoMatchingFile),
    /// A grid cannot be written to this file.
    #[error("{0}: {1}")]
    Grid(ProjectPath, GridError),
    /// It would break another rule, which the message gives.
    #[error("{0}")]
    Refused(String),
}

impl From<&str> for EditError {
    fn from(message: &str) -> Self {
        Self::Refused(message.to_owned())
    }
}

impl From<String> for EditError {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

/// A change to any number of files that is undone, saved and recovered as one.
///
/// Each edit sees those before it. Nothing is touched until a workspace applies the transaction.
#[derive(Clone, Debug)]
pub struct Transaction {
    pub(crate) name: String,
    pub(crate) before: Project,
    pub(crate) after: Project,
    /// What leads back. It is worked out with each edit, so that applying a large one takes no time.
    pub(crate) inverse: Delta,
}

impl Transaction {
    /// Starts a transaction that changes nothing yet.
    pub fn new(project: &Project, name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            before: project.clone(),
            after: project.clone(),
            inverse: Delta::default(),
        }
    }

    /// Makes it end with `after`, whatever it has done so far.
    pub(crate) fn reach(&mut self, after: Project) {
        self.inverse = Delta::between(after.files(), self.before.files());
        self.after = after;
    }

    /// The project as the transaction finds it.
    pub fn before(&self) -> &Project {
        &self.before
    }

    /// The project as the transaction leaves it.
    pub fn project(&self) -> &Project {
        &self.after
    }

    /// Replaces the whole text of a file, keeping its encoding.
    pub fn replace_text(&mut self, path: &ProjectPath, text: String) -> Result<(), EditError> {
        let contents = match self.after.files().contents(path) {
            Some(old) if path.has_extension("csv") => GridText::of(old, self.after.encoding())
                .encode(&text)
                .map_err(|error| EditError::Grid(path.clone(), error))?,
            Some(old) if old.text().is_some() => text.into(),
            _ => return Err(format!("`{path}` is not UTF-8 text, so it is not rewritten").into()),
        };
        self.put([(path.clone(), Some(contents))])
    }

    /// Adds a file that belongs to no collection, unless its name is taken.
    pub fn add_file(&mut self, path: &ProjectPath, bytes: Vec<u8>) -> Result<(), EditError> {
        self.refuse_taken([path], &[])?;
        self.put([(path.clone(), Some(bytes.into()))])
    }

    /// Deletes a file that belongs to no collection.
    pub fn delete_file(&mut self, path: &ProjectPath) -> Result<(), EditError> {
        self.put([(path.clone(), None)])
    }

    /// Creates, replaces or deletes files.
    pub(crate) fn put(
        &mut self,
        changes: impl IntoIterator<Item = (ProjectPath, Option<Contents>)>,
    ) -> Result<(), EditError> {
        if let Some(newer) = self.before.newer_format() {
            return Err(newer.to_string().into());
        }
        let mut files = self.after.files().clone();
        for (path, contents) in changes {
            if contents
                .as_ref()
                .is_some_and(|contents| contents.bytes().len() as u64 > limits::MAX_FILE_BYTES)
            {
                return Err(format!(
                    "`{path}` would be larger than {} MB, which is the limit",
                    limits::MAX_FILE_BYTES >> 20
                )
                .into());
            }
            if let Some(File::Unreadable(_, reason)) = files.get(&path) {
                return Err(format!("{path}: {reason}").into());
            }
            files.put(&path, contents.map(File::Read));
        }
        self.reach(self.after.with_files(files));
        Ok(())
    }

    /// The load errors that the project has with the transaction and did not have without it.
    pub fn new_errors(&self) -> Vec<&Finding> {
        Finding::new_errors(self.after.findings(), self.before.findings())
    }

    /// Like [`Self::new_errors`], for warnings.
    pub fn new_warnings(&self) -> Vec<&Finding> {
        let old = HashSet::<_>::from_iter(self.before.findings().iter().map(Finding::identity));
        let is_new = |finding: &&Finding| !finding.is_error() && !old.contains(&finding.identity());
        self.after.findings().iter().filter(is_new).collect()
    }
}
