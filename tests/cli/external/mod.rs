//! Games in a process of their own: `playtest`, `prove` and `tune`.

mod faults;
mod playtest;
mod prove;
mod tune;

use std::fs;

use crate::sandbox::*;

fn project() -> Sandbox {
    Sandbox::of("tests/fixtures/external")
}

fn run(sandbox: &Sandbox, line: &str) -> Outcome {
    sandbox.run(&Vec::from_iter(line.split(' ')))
}

fn replace(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "{old}");
    sandbox.write(file, text.replace(old, new));
}

/// Has `game` run this Python before each reply but that to `hello`.
fn inject(sandbox: &Sandbox, game: &str, python: &str) {
    replace(
        sandbox,
        "playbench.ron",
        &format!("{game:?}]"),
        &format!("{game:?}, {python:?}]"),
    );
}

/// The ids of the game's processes so far.
fn started(sandbox: &Sandbox) -> Vec<String> {
    let names = fs::read_dir(sandbox.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    Vec::from_iter(
        names.filter_map(|name| Some(name.to_str()?.strip_prefix("started-")?.to_owned())),
    )
}
