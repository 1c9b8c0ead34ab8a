//! One version of the content, exported for an external game.

use std::path::PathBuf;
use std::sync::Arc;

use playbench_authoring::export::ExportError;
use playbench_core::{Address, Finding, Project};
use playbench_sim::playtest::DeclaredMetric;

use super::connection::{Connection, LoggedFault};
use super::determinism::Checks;
use super::error::{ExternalError, Failure, Fault};
use super::pool::{Export, Pool};
use super::protocol::{self, Declaration, invalid};
use crate::ShouldStop;

/// Why a game has not got a version of the content.
pub(crate) enum LoadError {
    Content(Vec<Finding>),
    Export(ExportError),
    External(ExternalError),
}

/// One version of the content, which an external game has loaded.
pub struct Content {
    pub(super) pool: Arc<Pool>,
    project: Project,
    pub(super) number: u64,
    /// It goes back to the pool in the end.
    export: Option<Export>,
    folder: PathBuf,
    pub(super) hash: u64,
    declaration: Declaration,
    pub(super) checks: Checks,
}

impl Content {
    pub(crate) fn load(
        pool: &Arc<Pool>,
        project: &Project,
        should_stop: ShouldStop<'_>,
    ) -> Result<Self, LoadError> {
        let errors = project.findings().iter().filter(|own| own.is_error());
        if errors.clone().next().is_some() {
            return Err(LoadError::Content(errors.cloned().collect()));
        }
        let (number, mut export) = pool.take_export(project).map_err(LoadError::Export)?;
        let summary = export.folder.export(project).map_err(LoadError::Export)?;
        let mut content = Self {
            pool: pool.clone(),
            project: project.clone(),
            number,
            folder: export.folder.path().to_owned(),
            export: Some(export),
            hash: summary.content_hash,
            declaration: Declaration::default(),
            checks: Checks::default(),
        };
        let greeted = (pool.take(should_stop)).and_then(|own| content.greet(own, should_stop));
        let (connection, declaration) =
            greeted.map_err(|fault| LoadError::External(content.error(None, fault)))?;
        pool.put_back(connection);
        content.declaration = declaration;
        Ok(content)
    }

    pub(super) fn greet(
        &self,
        mut connection: Connection,
        should_stop: ShouldStop<'_>,
    ) -> Result<(Connection, Declaration), LoggedFault> {
        let mut hello = || {
            connection.send(protocol::hello(&self.folder))?;
            let (reply, line) = connection.receive(should_stop)?;
            (reply.into_declaration(&self.project)).map_err(|reason| invalid(&reason, &line))
        };
        match hello() {
            Ok(declaration) => {
                connection.content = Some(self.number);
                connection.greetings += 1;
                Ok((connection, declaration))
            }
            Err(fault) => Err((fault, connection.kill())),
        }
    }

    /// A process that has this content.
    pub(super) fn connect(&self, should_stop: ShouldStop<'_>) -> Result<Connection, LoggedFault> {
        let connection = self.pool.take(should_stop)?;
        if connection.content == Some(self.number) {
            return Ok(connection);
        }
        match self.greet(connection, should_stop)? {
            (connection, declaration) if declaration == self.declaration => Ok(connection),
            (connection, _) => Err((Fault::TwoDeclarations, connection.kill())),
        }
    }

    pub(super) fn error(
        &self,
        playing: Option<(Address, u32)>,
        (fault, log): LoggedFault,
    ) -> ExternalError {
        ExternalError(Box::new(Failure {
            game: self.pool.game.name.clone(),
            playing,
            fault,
            log,
        }))
    }

    /// The project that it is an export of.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The collection that the game plays turn by turn, if it is turn-based.
    pub fn turns(&self) -> Option<&str> {
        self.declaration.turns.as_deref()
    }

    /// The records of that collection.
    pub fn levels(&self) -> Vec<Address> {
        let records = self
            .turns()
            .into_iter()
            .flat_map(|own| self.project.records(own));
        records.map(|record| record.address()).collect()
    }

    pub(super) fn metrics(&self) -> &[DeclaredMetric] {
        &self.declaration.metrics
    }
}

impl Drop for Content {
    fn drop(&mut self) {
        if let Some(export) = self.export.take() {
            self.pool.put_back_export(export);
        }
    }
}
