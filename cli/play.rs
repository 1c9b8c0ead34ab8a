//! `play` and `edit`: the commands that run until they are closed.

use std::path::PathBuf;

use playbench_core::tooling::real_path;
use playbench_core::{Project, Watching};
use playbench_games::{Seats, Start};
use playbench_player::{Playable, Rendezvous, Setup};

use crate::arguments::Play;
use crate::failure::Failure;
use crate::output;

pub(crate) fn run(project: Project, arguments: Play) -> Result<(), Failure> {
    if let Some(newer) = project.newer_format() {
        return Err(Failure::refused(newer));
    }
    let game = arguments
        .game
        .as_deref()
        .map(|name| find_game(&project, name))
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
            Seats::All
        } else {
            Seats::Opponents
        },
        record: arguments.record,
        is_rewindable: !arguments.headless,
        rendezvous: arguments.lobby.map(|address| Rendezvous {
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
    if setup.rendezvous.is_some() && !cfg!(feature = "network") {
        return Err(Failure::no_network());
    }
    match (game, &setup.rendezvous) {
        (
            Some(Playable {
                online: None,
                definition,
                ..
            }),
            Some(_),
        ) => {
            let online = playbench_player::GAMES
                .iter()
                .filter(|game| game.online.is_some());
            let names = Vec::from_iter(online.map(|game| (game.definition)().name)).join(", ");
            Err(Failure::Usage(format!(
                "`{}` is not played online. These are: {names}",
                definition().name
            )))
        }
        (_, Some(_)) if arguments.headless && !arguments.bot => Err(Failure::Usage(
            "with no window, an online match is played by a bot: add --bot".to_owned(),
        )),
        (
            Some(Playable {
                online: Some(play), ..
            }),
            Some(rendezvous),
        ) if arguments.headless => Ok(play(&project, rendezvous)?),
        (Some(game), None) if arguments.headless => Ok((game.headless)(
            &project,
            setup,
            arguments.polling.watching(),
        )?),
        _ => in_window(project, game, setup, arguments.polling.watching()),
    }
}

/// It is short, so that it can be typed again.
fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH
        .elapsed()
        .map_or(1, |time| time.subsec_micros().into())
}

/// A manifest that is broken may yet name the game once it is mended, so that is no refusal.
pub(crate) fn find_game(project: &Project, name: &str) -> Result<&'static Playable, Failure> {
    let is_listed = project.games().any(|game| game.name == name) || !project.has_sound_manifest();
    let game = playbench_player::game(name)
        .ok_or_else(|| Failure::Refused(format!("there is no game `{}`", output::escape(name))))?;
    is_listed.then_some(game).ok_or_else(|| {
        Failure::Refused(format!(
            "this project does not have the game `{name}`: add it to `games` in playbench.ron"
        ))
    })
}

#[cfg(feature = "window")]
pub(crate) fn in_window(
    project: Project,
    game: Option<&Playable>,
    setup: Setup,
    watching: Watching,
) -> Result<(), Failure> {
    let start = |game: &Playable| {
        (game.view)(
            &project,
            setup
                .clone()
                .with_usual_save(&project, (game.definition)().name),
        )
    };
    let view = game.map(start).transpose().map_err(Failure::Refused)?;
    let title = game.map_or("Playbench", |game| (game.definition)().title);
    playbench_player::window::play(project, title, view, setup, watching)
        .map_err(Failure::no_window)
}

#[cfg(feature = "window")]
pub(crate) fn edit(root: Option<PathBuf>) -> Result<(), Failure> {
    use playbench_editor::Plugins;
    use playbench_editor::defense::DefenseEditor;
    use playbench_editor::duel::DuelEditor;
    use playbench_editor::fruit::FruitEditor;
    use playbench_editor::sokoban::SokobanEditor;

    let workspace = root
        .map(|root| playbench_core::tooling::Workspace::open(&root, playbench_schemas::games()))
        .transpose()?;
    if let Some(newer) = workspace
        .as_ref()
        .and_then(|workspace| workspace.project().newer_format())
    {
        return Err(Failure::refused(newer));
    }
    let plugins = Plugins {
        editors: vec![
            || Box::new(SokobanEditor::default()),
            || Box::new(DefenseEditor::default()),
            || Box::new(DuelEditor::default()),
            || Box::new(FruitEditor::default()),
        ],
    };
    playbench_editor::run(workspace, plugins, crate::new::write_sample).map_err(Failure::no_window)
}

#[cfg(not(feature = "window"))]
pub(crate) fn in_window(
    _: Project,
    _: Option<&Playable>,
    _: Setup,
    _: Watching,
) -> Result<(), Failure> {
    edit(None)
}

#[cfg(not(feature = "window"))]
pub(crate) fn edit(_: Option<PathBuf>) -> Result<(), Failure> {
    Err(Failure::no_window("this build has none"))
}
