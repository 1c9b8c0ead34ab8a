//! Keeps one game running on the last content that loaded, while newer content is offered to it.

use std::collections::BTreeSet;
use std::path::Path;

use playbench_core::{Finding, Project, ProjectPath};
use playbench_games::{Game, Start};
use serde_json::Value as Json;

use crate::save::{Options, SaveFile};

/// A game that is running.
pub(crate) struct Play<G: Game> {
    /// The version of the project that the content came from.
    pub(crate) project: Project,
    pub(crate) content: G::Content,
    pub(crate) state: G,
}

impl<G: Game> Play<G> {
    /// The state as headless play prints it.
    pub(crate) fn report(&self) -> Json {
        let mut report = self.state.report(&self.content);
        report.insert(
            "hash".to_owned(),
            format!("{:016x}", self.state.hash()).into(),
        );
        report.into()
    }
}

/// What came of a new version of the project.
pub(crate) enum Arrival {
    /// Nothing that the game reads has changed.
    Unrelated,
    /// It is the first that loads, and the game has started.
    Ready,
    /// The game goes on with it. The notes say what changed, and what that did to the play.
    Reloaded {
        files: Vec<ProjectPath>,
        notes: Vec<String>,
    },
    /// It does not load. [`Host::findings`] say why.
    Rejected,
}

pub(crate) struct Host<G: Game> {
    pub(crate) start: Start,
    pub(crate) options: Options,
    save: Option<SaveFile>,
    /// The saved progress, until the game starts with it.
    saved: Option<G::Saved>,
    /// The saved ids that the player was last told the content lacks.
    strays: Vec<String>,
    collections: Vec<&'static str>,
    /// The last version that was offered, whether or not it loaded.
    seen: Option<Project>,
    pub(crate) play: Option<Play<G>>,
    /// Why the last version does not load.
    pub(crate) findings: Vec<Finding>,
}

impl<G: Game> Host<G> {
    /// With no `save`, none is read or written. It fails on a save that must not be touched.
    pub(crate) fn new(start: Start, save: Option<&Path>) -> Result<Self, String> {
        let (save, saved) = save
            .map(|path| SaveFile::open(path, G::definition().name))
            .transpose()?
            .unzip();
        let (options, saved) = saved
            .flatten()
            .map(|save| (save.options, save.progress))
            .unzip();
        let collections = G::definition()
            .collections
            .iter()
            .map(|collection| collection.name)
            .collect();
        Ok(Self {
            start,
            options: options.unwrap_or_default(),
            save,
            saved,
            strays: Vec::new(),
            collections,
            seen: None,
            play: None,
            findings: Vec::new(),
        })
    }

    /// Writes the save, if what it holds has changed.
    pub(crate) fn keep(&mut self) {
        if let Some((save, play)) = self.save.as_mut().zip(self.play.as_ref()) {
            save.write(&self.options, play.state.saved(&play.content));
        }
    }

    /// What the player has not yet been told about the save.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        let (Some(save), strays) = (
            &mut self.save,
            self.play
                .as_ref()
                .map(|play| play.state.strays(&play.content)),
        ) else {
            return Vec::new();
        };
        if let Some(strays) = strays.filter(|strays| *strays != self.strays) {
            save.warnings.extend((!strays.is_empty()).then(|| {
                format!(
                    "The save names what the content no longer has, and keeps it: {}",
                    strays.join(", ")
                )
            }));
            self.strays = strays;
        }
        std::mem::take(&mut save.warnings)
    }

    /// Begins again with no progress. The save so far is set aside.
    #[cfg(feature = "window")]
    pub(crate) fn reset(&mut self) {
        let Some(play) = &mut self.play else { return };
        if let Ok(fresh) = G::start(
            &play.content,
            &Start {
                at: None,
                ..self.start.clone()
            },
            None,
        ) && self.save.as_mut().is_none_or(SaveFile::retire)
        {
            play.state = fresh;
        }
    }

    /// Makes the next version that is offered start the game, at its beginning.
    #[cfg(feature = "window")]
    pub(crate) fn start_over(&mut self) {
        (self.start.at, self.seen, self.play) = (None, None, None);
    }

    /// Takes a version of the project. It fails only if the game cannot start where it was told to.
    pub(crate) fn offer(&mut self, project: &Project) -> Result<Arrival, String> {
        let files = self
            .seen
            .replace(project.clone())
            .map(|seen| self.changed_files(&seen, project));
        if files.as_ref().is_some_and(BTreeSet::is_empty) {
            return Ok(Arrival::Unrelated);
        }
        let content = match G::load(project) {
            Ok(content) => content,
            Err(findings) => {
                self.findings = findings;
                return Ok(Arrival::Rejected);
            }
        };
        self.findings.clear();
        let Some(Play {
            project: old_project,
            content: old_content,
            mut state,
        }) = self.play.take()
        else {
            let state = G::start(&content, &self.start, self.saved.clone())?;
            (self.play, self.saved) = (
                Some(Play {
                    project: project.clone(),
                    state,
                    content,
                }),
                None,
            );
            return Ok(Arrival::Ready);
        };
        let files: Vec<ProjectPath> = (&files.unwrap_or_default()
            | &self.changed_files(&old_project, project))
            .into_iter()
            .collect();
        let changes = self
            .collections
            .iter()
            .flat_map(|collection| project.changes_since(&old_project, collection));
        let mut notes: Vec<String> = changes.map(|change| change.to_string()).collect();
        if notes.is_empty() {
            notes.extend(files.iter().map(|file| format!("{} reloaded", file.name())));
        }
        notes.extend(state.reload(&old_content, &content));
        self.play = Some(Play {
            project: project.clone(),
            content,
            state,
        });
        Ok(Arrival::Reloaded { files, notes })
    }

    /// The files that differ and that the game reads, in either version.
    fn changed_files(&self, old: &Project, new: &Project) -> BTreeSet<ProjectPath> {
        let is_read = |path: &ProjectPath| {
            old.reads(&self.collections, path) || new.reads(&self.collections, path)
        };
        old.files()
            .differences(new.files())
            .into_iter()
            .filter(is_read)
            .collect()
    }
}
