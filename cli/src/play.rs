//! `play` and `edit`: the commands that run until they are closed.

use std::path::PathBuf;

use playbench_core::files::real_path;
use playbench_core::{Project, Watching};
use playbench_player::{GameRunner, OnlineSetup, Setup};
use playbench_sim::{BotSeats, Start};

use crate::arguments::Play;
use crate::failure::Failure;
use crate::{App, output};

pub(crate) fn run(app: &App, project: Project, arguments: Play) -> Result<(), Failure> {
    if let Some(newer) = project.newer_format() {
        return Err(Failure::refused(newer));
    }
    let game = arguments
        .game
        .as_deref()
        .map(|name| find_game(app, &project, name))
        .transpose()?;
    let setup = Setup {
        start: Start {
            at: arguments.start,
            seed: arguments
                .seed
                .unwrap_or_else(|| if arguments.headless { 1 } else { fresh_seed() }),
        },
        save: arguments.save,
        bots: if arguments.bot {
            BotSeats::All
        } else {
            BotSeats::Opponents
        },
        record: arguments.record,
        is_rewindable: !arguments.headless,
        online: arguments.lobby.map(|address| OnlineSetup {
            address,
            room: arguments.room,
            nickname: arguments.nickname,
        }),
        ..Setup::default()
    };

    let place = |file: &PathBuf| real_path(file).or_else(|| std::path::absolute(file).ok());
    if setup
        .save
        .as_ref()
        .zip(setup.record.as_ref())
        .is_some_and(|(save, record)| place(save) == place(record))
    {
        return Err(Failure::Usage(
            "--save and --record cannot name the same file".to_owned(),
        ));
    }
    let mut written = setup.save.iter().chain(&setup.record);
    if let Some(file) = written.find(|file| project.keeps_content_at(file)) {
        return Err(Failure::Refused(format!(
            "`{}` is not written: the project keeps its own content there",
            file.display()
        )));
    }
    if setup.online.is_some() && !cfg!(feature = "network") {
        return Err(Failure::no_network());
    }
    match (game, &setup.online, game.and_then(GameRunner::online_bot)) {
        (Some(game), Some(_), None) => {
            let online = app
                .runners
                .iter()
                .filter(|game| game.online_bot().is_some());
            let names = Vec::from_iter(online.map(|game| game.definition().name)).join(", ");
            Err(Failure::Usage(format!(
                "`{}` is not played online. These are: {names}",
                game.definition().name
            )))
        }
        (_, Some(_), _) if arguments.headless && !arguments.bot => Err(Failure::Usage(
            "with no window, an online match is played by a bot: add --bot".to_owned(),
        )),
        (_, Some(online), Some(bot)) if arguments.headless => Ok(bot(&project, online)?),
        (Some(game), None, _) if arguments.headless => {
            Ok(game.play_headless(&project, setup, arguments.polling.watching())?)
        }
        _ => in_window(app, project, game, setup, arguments.polling.watching()),
    }
}

/// It is short, so that it can be typed again.
fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(1, |time| time.subsec_micros().into())
}

/// A manifest that is broken may yet name the game once it is fixed, so that is no refusal.
pub(crate) fn find_game<'a>(
    app: &'a App,
    project: &Project,
    name: &str,
) -> Result<&'a dyn GameRunner, Failure> {
    let is_listed = project.games().any(|game| game.name == name) || !project.has_valid_manifest();
    let game = app
        .runners
        .get(name)
        .ok_or_else(|| Failure::Refused(format!("there is no game `{}`", output::escape(name))))?;
    is_listed.then_some(game).ok_or_else(|| {
        Failure::Refused(format!(
            "this project does not have the game `{name}`: add it to `games` in playbench.ron"
        ))
    })
}

fn no_window(app: &App, reason: impl std::fmt::Display) -> Failure {
    let own = String::from_iter(app.commands.iter().map(|own| format!("{}, ", own.name)));
    Failure::Usage(format!(
        "this command needs a window, and {reason}\nThese need none: check, get, set, refs, \
         rename, new, {own}import, export, playtest, play GAME --headless, replay FILE \
         --headless, lobby, completions"
    ))
}

#[cfg(feature = "window")]
pub(crate) fn in_window(
    app: &App,
    project: Project,
    game: Option<&dyn GameRunner>,
    setup: Setup,
    watching: Watching,
) -> Result<(), Failure> {
    let start = |game: &dyn GameRunner| {
        game.view(
            &project,
            setup
                .clone()
                .with_default_save(&project, game.definition().name),
        )
    };
    let view = game.map(start).transpose().map_err(Failure::refused)?;
    let title = game.map_or("Playbench", |game| game.definition().title);
    playbench_player::launcher::play(app.runners.clone(), project, title, view, setup, watching)
        .map_err(|error| no_window(app, error))
}

#[cfg(feature = "window")]
pub(crate) fn edit(app: &App, root: Option<PathBuf>) -> Result<(), Failure> {
    let workspace = root.map(|root| app.workspace(&root)).transpose()?;
    if let Some(newer) = workspace
        .as_ref()
        .and_then(|workspace| workspace.project().newer_format())
    {
        return Err(Failure::refused(newer));
    }
    playbench_editor::run(workspace, app.editor_plugins()).map_err(|error| no_window(app, error))
}

#[cfg(not(feature = "window"))]
pub(crate) fn in_window(
    app: &App,
    _: Project,
    _: Option<&dyn GameRunner>,
    _: Setup,
    _: Watching,
) -> Result<(), Failure> {
    edit(app, None)
}

#[cfg(not(feature = "window"))]
pub(crate) fn edit(app: &App, _: Option<PathBuf>) -> Result<(), Failure> {
    Err(no_window(app, "this build has none"))
}
