//! The content that the duel's views show, which stays while a part of it is broken.

use playbench_authoring::Transaction;
use playbench_core::{Address, Finding, Project};
use playbench_editor::ChangeTracker;
use playbench_sim::Game;

use crate::rules::{Content, Duel};

/// Past this many errors, leaving each out would hold the window up.
const MAX_LEFT_OUT: usize = 50;

/// As much of the content as loads.
#[derive(Default)]
pub(super) struct LoadedContent {
    seen: ChangeTracker,
    /// The records that load as they are now, with the project that has only those.
    valid: Option<(Project, Content)>,
    /// The last content in which all did.
    whole: Option<Content>,
    /// Counts the versions of the project.
    pub(super) version: u64,
    /// Why the project as it is now does not load.
    pub(super) findings: Vec<Finding>,
}

impl LoadedContent {
    pub(super) fn update(&mut self, project: &Project) {
        if !self.seen.has_changed(project) {
            return;
        }
        self.version += 1;
        match Duel::load(project) {
            Ok(content) => {
                self.whole = Some(content.clone());
                self.findings = Vec::new();
                self.valid = Some((project.clone(), content));
            }
            Err(findings) => {
                self.valid = without(project, findings.clone());
                self.findings = findings;
            }
        }
    }

    /// All that loads now, or else all that last did.
    pub(super) fn latest(&self) -> Option<&Content> {
        self.valid
            .as_ref()
            .map(|(_, content)| content)
            .or(self.whole.as_ref())
    }

    /// Content that has the record as it is now.
    pub(super) fn with(&self, record: &Address) -> Option<&Content> {
        let (project, content) = self.valid.as_ref()?;
        project.record(record).map(|_| content)
    }

    /// Content that has the record as it is now, or else as it was when all last loaded.
    pub(super) fn latest_with(&self, record: &Address) -> Option<&Content> {
        self.with(record).or(self.whole.as_ref()).or(self.latest())
    }
}

/// What is left of a project without the records that have these errors, and those that need them.
fn without(project: &Project, mut errors: Vec<Finding>) -> Option<(Project, Content)> {
    let mut rest = Transaction::new(project, "");
    let mut left_out = 0;
    loop {
        left_out += errors.len().max(1);
        if left_out > MAX_LEFT_OUT {
            return None;
        }
        let before = rest.project().clone();
        for error in errors {
            let record = error.address.as_ref().map(Address::record);
            let is_gone = record.is_some_and(|record| {
                rest.project().record(&record).is_none() || rest.delete(&record).is_ok()
            });
            // A record cannot be cut out of a file that does not parse.
            if !is_gone && rest.project().text(&error.file).is_some() {
                rest.delete_file(&error.file).ok()?;
            }
        }
        match Duel::load(rest.project()) {
            Ok(content) => return Some((rest.project().clone(), content)),
            Err(_) if rest.project().is_same(&before) => return None,
            Err(more) => errors = more,
        }
    }
}
