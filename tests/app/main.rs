//! Tests of the libraries together, with the games of the binary.

#[expect(dead_code, reason = "only its games are used")]
#[path = "../../cli/main.rs"]
mod binary;
#[cfg(feature = "window")]
mod game_menu;
mod people;
mod playtest;
mod schemas;
mod targets;
mod waivers;
mod words;

use std::path::Path;

use playbench_core::Project;

fn games() -> playbench_sim::Games {
    binary::app().games()
}

fn sample() -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("content");
    Project::open(&root, games().definitions()).unwrap()
}
