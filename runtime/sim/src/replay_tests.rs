//! The recordings that a project keeps as tests: the JSON files in any folder named `recordings`.

use std::collections::BTreeMap;

use playbench_core::{Code, Finding, OutsideProject, Project, ProjectPath};
use rayon::prelude::*;

use crate::replay::Replayer;
use crate::{GameError, Memo, Recording, RecordingError, ReplayError, Rules};

/// The name of the folders that hold them.
pub const FOLDER: &str = "recordings";

/// A recording that no longer ends as it did.
pub const CHANGED_OUTCOME: Code = Code::warning("changed-outcome");
/// A recording that cannot be replayed.
pub const BROKEN_RECORDING: Code = Code::warning("broken-recording");
pub(crate) const CODES: &[Code] = &[CHANGED_OUTCOME, BROKEN_RECORDING];

/// Where a play of `game` is kept under `name`.
pub fn path_for(game: &str, name: &str) -> Result<ProjectPath, OutsideProject> {
    ProjectPath::new(&format!("{game}/{FOLDER}/{name}.json"))
}

/// The files, in the order of their paths.
pub fn files(project: &Project) -> impl Iterator<Item = &ProjectPath> {
    project.files().paths().filter(|path| {
        path.has_extension("json")
            && path
                .as_str()
                .rsplit('/')
                .skip(1)
                .any(|folder| folder == FOLDER)
            && project.layout_files().all(|schema| schema != *path)
    })
}

/// Parses one of [`files`].
pub fn read(project: &Project, file: &ProjectPath) -> Result<Recording, RecordingError> {
    let contents = project
        .files()
        .contents(file)
        .ok_or(RecordingError::Unreadable)?;
    Recording::from_bytes(contents.bytes())
}

/// What replays a game's recordings, or why nothing can. There is neither while the game or the
/// manifest does not load: that has its own findings, and the recordings wait for them to be fixed.
fn replayer(
    rules: Result<&Rules, GameError>,
    project: &Project,
) -> Option<Result<Replayer, GameError>> {
    match rules {
        Ok(rules) => (rules.replayer)(project).ok().map(Ok),
        Err(reason) => project.has_valid_manifest().then_some(Err(reason)),
    }
}

/// Replays each, and says which no longer reach their outcome.
pub(crate) fn check<'a>(
    project: &Project,
    memo: &Memo,
    rules_of: impl Fn(&str) -> Result<&'a Rules, GameError>,
) -> Vec<Finding> {
    let recordings = Vec::from_iter(files(project).map(|file| (file, read(project, file))));
    let mut replayers = BTreeMap::new();
    for recording in recordings
        .iter()
        .filter_map(|(_, recording)| recording.as_ref().ok())
    {
        replayers
            .entry(recording.game.as_str())
            .or_insert_with(|| replayer(rules_of(&recording.game), project));
    }
    let finding = |(file, recording): &(&ProjectPath, Result<Recording, RecordingError>)| {
        let difference = match recording {
            Ok(recording) => match replayers[recording.game.as_str()].as_ref()? {
                Ok(replayer) => memo.get(
                    &("replay", project.version_of(file), &replayer.content_hash),
                    || {
                        replayer
                            .replay(recording)
                            .map(|replayed| replayed.difference)
                    },
                ),
                Err(error) => Err(ReplayError::from(error.clone())),
            },
            Err(error) => Err(error.clone().into()),
        };
        Some(match difference.transpose()? {
            Ok(difference) => {
                let offset = project.text(file)?.rfind("\"outcome\"").unwrap_or(0);
                let message = format!("this play no longer ends as recorded: {difference}");
                project
                    .finding_in_file(CHANGED_OUTCOME, file, offset, message)
                    .with_help(
                        "if that is meant, accept it under Balance → Recordings, or with \
                         `playbench replay FILE --update`",
                    )
            }
            Err(reason) => project
                .finding_in_file(
                    BROKEN_RECORDING,
                    file,
                    0,
                    format!("this play cannot be replayed: {reason}"),
                )
                .with_help("keep a new one in its place, or delete it"),
        })
    };
    recordings.par_iter().filter_map(finding).collect()
}
