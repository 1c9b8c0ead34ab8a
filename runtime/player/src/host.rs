//! Keeps one game running on the last content that loaded, as new versions of the project arrive.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use playbench_core::files::read_file;
use playbench_core::project::Change;
use playbench_core::{Finding, Project, ProjectPath};
use playbench_sim::{Game, Recording, ReplayError, Session};
use serde_json::Value as Json;

use crate::save::{SaveFile, SaveFileError};
use crate::{Options, Setup};

const RECORDING_FLUSH_DELAY: Duration = Duration::from_secs(1);

/// Why a game does not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// This save is whole, but cannot be used, for this reason.
    #[error("the save `{}` {}. It is left as it is: name another with `--save FILE`", .0.display(), .1)]
    Save(PathBuf, SaveFileError),
    /// The file to record in holds other work.
    #[error("`{}` is not written: it holds something else than a recording of this version", .0.display())]
    NoRecording(PathBuf),
    /// The recording cannot be written.
    #[error(transparent)]
    Write(playbench_core::project::OutputError),
    /// The rules refuse the start, or the recording that is to be played.
    #[error(transparent)]
    Rules(#[from] ReplayError),
}

/// A game that is running.
pub(crate) struct RunningGame<G: Game> {
    /// The version of the project that the content came from.
    pub(crate) project: Project,
    pub(crate) content: G::Content,
    pub(crate) session: Session<G>,
}

impl<G: Game> RunningGame<G> {
    pub(crate) fn report(&self) -> Json {
        self.session.state().full_report(&self.content)
    }
}

/// What came of a new version of the project.
pub(crate) enum ReloadOutcome {
    /// Nothing that the game reads has changed.
    Unrelated,
    /// It is the first that loads, and the game has started.
    Ready,
    /// The game goes on with it. The notes say what the changes did to the play.
    Reloaded {
        files: Vec<ProjectPath>,
        changes: Vec<Change>,
        notes: Vec<String>,
    },
    /// It does not load. [`GameHost::findings`] say why.
    Rejected,
}

/// Runs one game: loads its content, and writes its save and its recording.
pub(crate) struct GameHost<G: Game> {
    pub(crate) setup: Setup,
    /// When the first thing was done that the recording's file lacks.
    unrecorded_since: Option<Instant>,
    /// Whether the player knows that the recording has stopped.
    was_recording_full: bool,
    pub(crate) options: Options,
    save: Option<SaveFile>,
    /// The saved progress, until the game starts with it.
    saved: Option<G::Saved>,
    /// The saved ids that the player was last told the content lacks.
    unknown_ids: Vec<String>,
    collections: Vec<&'static str>,
    /// The last version that arrived, whether or not it loaded.
    latest_project: Option<Project>,
    pub(crate) play: Option<RunningGame<G>>,
    /// Why the last version does not load.
    pub(crate) findings: Vec<Finding>,
}

impl<G: Game> GameHost<G> {
    /// It fails on a save that must not be touched, and where a recording would take the place of something else.
    pub(crate) fn new(setup: Setup) -> Result<Self, StartError> {
        let holds_other = |file: &&PathBuf| {
            read_file(file).is_ok_and(|old| !old.is_empty() && Recording::from_bytes(&old).is_err())
        };
        if let Some(file) = setup.record.as_ref().filter(holds_other) {
            return Err(StartError::NoRecording(file.clone()));
        }
        let (save, saved) = setup
            .save
            .as_deref()
            .map(|path| {
                SaveFile::open(path, G::definition().name)
                    .map_err(|error| StartError::Save(path.to_owned(), error))
            })
            .transpose()?
            .unzip();
        let (options, saved) = saved
            .flatten()
            .map(|save| (save.options, save.progress))
            .unzip();
        let mut options: Options = options.unwrap_or_default();
        options.language = options.language.or_else(|| setup.language.clone());
        let collections = G::definition()
            .collections
            .iter()
            .map(|collection| collection.name)
            .collect();
        Ok(Self {
            setup,
            unrecorded_since: None,
            was_recording_full: false,
            options,
            save,
            saved,
            unknown_ids: Vec::new(),
            collections,
            latest_project: None,
            play: None,
            findings: Vec::new(),
        })
    }

    /// Writes the save if what it holds has changed.
    pub(crate) fn write_save(&mut self) {
        if let Some((save, play)) = self.save.as_mut().zip(self.play.as_ref()) {
            save.write(&self.options, play.session.state().saved(&play.content));
        }
        if self.setup.record.is_some() {
            self.unrecorded_since.get_or_insert_with(Instant::now);
        }
    }

    /// Writes the recording soon after it has grown, in case the game is killed. Returns how soon to call this again.
    pub(crate) fn flush_recording(&mut self) -> Option<Duration> {
        let wait = RECORDING_FLUSH_DELAY.checked_sub(self.unrecorded_since?.elapsed());
        if wait.is_none() {
            // It is written again at the end, and an error is reported then.
            let _ = self.write_recording();
        }
        wait
    }

    pub(crate) fn write_recording(&mut self) -> Result<(), StartError> {
        self.unrecorded_since = None;
        if let Some(file) = &self.setup.record
            && let Some(play) = &self.play
            && let Some(recording) = play.session.recording(&play.content)
        {
            play.project
                .write_outside_content(file, &recording.to_bytes())
                .map_err(StartError::Write)?;
        }
        Ok(())
    }

    fn session(
        setup: &Setup,
        project: &Project,
        content: &G::Content,
        saved: Option<G::Saved>,
    ) -> Result<Session<G>, ReplayError> {
        // Going back would take back what a save or a recording's file holds already.
        let is_rewindable = setup.is_rewindable && setup.save.is_none();
        let is_recorded = setup.record.is_some() || setup.is_for_tester;
        Ok(match (&setup.playback, is_recorded) {
            (Some(recording), _) if is_rewindable => {
                Session::rewindable_replay(content, recording)?
            }
            (Some(recording), _) => Session::replay(content, recording)?,
            (None, true) => Session::record(project, content, &setup.start, saved, setup.bots)?,
            (None, false) if is_rewindable => {
                Session::rewindable(content, &setup.start, saved, setup.bots)?
            }
            (None, false) => Session::start(content, &setup.start, saved, setup.bots)?,
        })
    }

    /// What the player has not yet been told about the save and the recording.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        let is_full = self
            .play
            .as_ref()
            .is_some_and(|play| play.session.is_recording_full());
        let was_full = std::mem::replace(&mut self.was_recording_full, is_full);
        let mut warnings = self.take_save_warnings();
        if is_full && !was_full {
            warnings.push(
                "The recording ends here: it holds a day of play, which is the limit".to_owned(),
            );
        }
        warnings
    }

    fn take_save_warnings(&mut self) -> Vec<String> {
        let (Some(save), unknown_ids) = (
            &mut self.save,
            self.play
                .as_ref()
                .map(|play| play.session.state().unknown_ids(&play.content)),
        ) else {
            return Vec::new();
        };
        if let Some(unknown_ids) =
            unknown_ids.filter(|unknown_ids| *unknown_ids != self.unknown_ids)
        {
            if !unknown_ids.is_empty() {
                save.warnings.push(format!(
                    "The save names what the content no longer has, and keeps it: {}",
                    unknown_ids.join(", ")
                ));
            }
            self.unknown_ids = unknown_ids;
        }
        std::mem::take(&mut save.warnings)
    }

    /// Begins again with no progress. The save so far is set aside.
    #[cfg(feature = "window")]
    pub(crate) fn reset(&mut self) {
        let Some(play) = &mut self.play else { return };
        self.setup.start.at = None;
        if let Ok(fresh) = Self::session(&self.setup, &play.project, &play.content, None)
            && self.save.as_mut().is_none_or(SaveFile::set_aside_for_reset)
        {
            play.session = fresh;
        }
    }

    /// Makes the next version that arrives start the game, at its beginning.
    #[cfg(feature = "window")]
    pub(crate) fn start_over(&mut self) {
        self.setup.start.at = None;
        self.setup.playback = None;
        self.latest_project = None;
        self.play = None;
    }

    /// Takes a version of the project. It fails only if the game cannot start where it was told to, or be recorded.
    pub(crate) fn load_project(&mut self, project: &Project) -> Result<ReloadOutcome, StartError> {
        let files = self
            .latest_project
            .replace(project.clone())
            .map(|previous| self.changed_files(&previous, project));
        if files.as_ref().is_some_and(BTreeSet::is_empty) {
            // The screens read their words from the project, and those are no part of the content.
            if let Some(play) = self.play.as_mut().filter(|_| self.findings.is_empty()) {
                play.project = project.clone();
            }
            return Ok(ReloadOutcome::Unrelated);
        }
        let content = match G::load(project) {
            Ok(content) => content,
            Err(findings) => {
                self.findings = findings;
                return Ok(ReloadOutcome::Rejected);
            }
        };
        self.findings.clear();
        let Some(RunningGame {
            project: old_project,
            content: old_content,
            mut session,
        }) = self.play.take()
        else {
            let session = Self::session(&self.setup, project, &content, self.saved.clone())?;
            self.play = Some(RunningGame {
                project: project.clone(),
                session,
                content,
            });
            self.saved = None;
            return self.write_recording().map(|()| ReloadOutcome::Ready);
        };
        let files: Vec<ProjectPath> = (&files.unwrap_or_default()
            | &self.changed_files(&old_project, project))
            .into_iter()
            .collect();
        let changes = self
            .collections
            .iter()
            .flat_map(|collection| project.changes_since(&old_project, collection));
        let changes = changes.collect();
        let notes = session.reload(&old_content, &content);
        self.play = Some(RunningGame {
            project: project.clone(),
            content,
            session,
        });
        Ok(ReloadOutcome::Reloaded {
            files,
            changes,
            notes,
        })
    }

    /// The files that differ and that the game reads, in either version.
    fn changed_files(&self, old: &Project, new: &Project) -> BTreeSet<ProjectPath> {
        let is_read = |path: &ProjectPath| {
            old.reads(&self.collections, path) || new.reads(&self.collections, path)
        };
        old.changed_files(new).into_iter().filter(is_read).collect()
    }
}
