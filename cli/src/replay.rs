//! `replay`.

use std::process::ExitCode;

use playbench_core::Project;
use playbench_core::files::real_path;
use playbench_player::Setup;
use playbench_sim::{Recording, Replayed, replay_tests};
use serde_json::json;

use crate::arguments::Replay;
use crate::failure::Failure;
use crate::{App, inputs, output, play};

pub(crate) fn run(app: &App, project: Project, arguments: &Replay) -> Result<ExitCode, Failure> {
    let file = &arguments.file;
    let refused = |reason: &dyn std::fmt::Display| {
        Failure::Refused(format!(
            "`{}` cannot be replayed: {}",
            file.display(),
            output::escape(reason)
        ))
    };
    let recording = Recording::from_bytes(inputs::contents_of(file)?.bytes())
        .map_err(|error| refused(&error))?;
    let place = real_path(file).filter(|place| {
        arguments.update && place.iter().any(|folder| folder == replay_tests::FOLDER)
    });
    if let Some(owner) = place
        .as_ref()
        .and_then(|place| inputs::project_around(place))
        .filter(|owner| real_path(project.root()).as_deref() != Some(owner))
    {
        return Err(Failure::Refused(format!(
            "`{}` is not updated: it is a test of another project. Add `-C {}`",
            file.display(),
            owner.display()
        )));
    }
    let game = play::find_game(app, &project, &recording.game)?;
    if !arguments.headless && !arguments.update {
        let setup = Setup {
            start: recording.start(),
            playback: Some(recording),
            is_rewindable: true,
            ..Setup::default()
        };
        return play::in_window(app, project, Some(game), setup, Default::default())
            .map(|()| ExitCode::SUCCESS);
    }
    let Replayed {
        updated,
        difference,
        state,
    } = app
        .games()
        .replay(&project, &recording)
        .map_err(|error| refused(&error))?;
    // A reader that stops early must not turn a failed replay into a passed one.
    let _ = output::line(
        json!({"event": "replayed", "same": difference.is_none(), "endings": updated.endings, "outcome": updated.outcome, "state": state}),
    );

    if arguments.update {
        return project
            .write_outside_content(file, &updated.to_bytes())
            .map(|()| ExitCode::SUCCESS)
            .map_err(Failure::refused);
    }
    let Some(difference) = difference else {
        return Ok(ExitCode::SUCCESS);
    };
    let cause = match (recording.reloaded, recording.content == updated.content) {
        (true, _) => "Content was reloaded while it was recorded",
        (false, false) => "The content has changed since",
        (false, true) => "The content is the same, so the recording or the rules have changed",
    };
    Err(Failure::Refused(format!(
        "`{}` no longer ends as recorded: {}\n{cause}. To accept the new ending, add --update",
        file.display(),
        output::escape(difference)
    )))
}
