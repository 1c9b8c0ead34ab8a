//! The `playbench` command, with its five games and the sample project.

#![forbid(unsafe_code)]

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use playbench::App;

static SAMPLE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

pub(crate) fn app() -> App {
    App::new()
        .sample(&SAMPLE)
        .source(option_env!("PLAYBENCH_GIT"), option_env!("PLAYBENCH_REV"))
        .game(playbench_sokoban::plugin())
        .game(playbench_2048::plugin())
        .game(playbench_defense::plugin())
        .game(playbench_duel::plugin())
        .game(playbench_fruit::plugin())
}

fn main() -> ExitCode {
    app().run()
}
