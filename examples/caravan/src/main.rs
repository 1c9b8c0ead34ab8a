//! Caravan, a trading game. This binary is all of Playbench, editor and commands, for that one game.

mod content;
mod game;
mod metrics;
mod playtest;
mod rules;
mod screen;

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use playbench::{App, GamePlugin};

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

fn main() -> ExitCode {
    let caravan = GamePlugin::<rules::Trader>::new()
        .playtest()
        .screens::<screen::Market>();
    App::new().sample(&SAMPLE).game(caravan).run()
}
