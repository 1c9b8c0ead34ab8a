//! Measures every budget, each beside its peer where that is a crate.
//!
//! `cargo bench --bench budgets [-- WORD…]` runs the groups whose names contain a word, or else all.
//! It exits with 1 if a budget is missed.

#[expect(dead_code, reason = "only its games are used")]
#[path = "../../cli/main.rs"]
mod binary;
mod bots;
mod editor;
mod external;
mod formulas;
mod growth;
mod language_server;
mod large;
mod limits;
mod loading;
mod lobby;
mod painting;
mod playtest;
mod process;
mod reload;
mod report;
mod screen;
mod solver;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use playbench_core::Project;
use report::Report;

type Group = (&'static str, fn(&mut Report));

const GROUPS: [Group; 24] = [
    ("check", loading::check),
    ("init", loading::init),
    ("change", loading::one_change),
    ("formulas", formulas::rules),
    ("search", formulas::search),
    ("lsp", language_server::keys),
    ("growth", growth::tenfold),
    ("limits", limits::under_caps),
    ("reload", reload::latency),
    ("editor-table", editor::table),
    ("editor-painting", painting::frames),
    ("editor-start", editor::start),
    ("solver-microban-quick", solver::microban_quick),
    ("solver-microban-fewest", solver::microban_fewest),
    ("solver-boxoban", solver::boxoban),
    ("solver-sasquatch", solver::sasquatch),
    ("solver-xsokoban", solver::xsokoban),
    ("generate", solver::generate),
    ("solver-memory", solver::memory),
    ("bots", bots::speeds),
    ("playtest", playtest::costs),
    ("protocol", external::protocol),
    ("tune", external::tune),
    ("lobby", lobby::crowd),
];

fn sample_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("content")
}

fn open(folder: &Path) -> Project {
    Project::open(folder, crate::games().definitions()).expect("the project opens")
}

fn sample() -> Project {
    open(&sample_folder())
}

/// Returns whether every budget of the group was met.
fn measure(name: &str) -> bool {
    let mut report = Report::default();
    let chosen = GROUPS.iter().filter(|(own, _)| *own == name);
    for (_, measure) in chosen {
        measure(&mut report);
    }
    report.is_met()
}

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let words = Vec::from_iter(arguments.iter().map(String::as_str));
    match words[..] {
        ["--group", name] => return ExitCode::from(u8::from(!measure(name))),
        ["--generate", folder] => drop(large::WHOLE.write(folder.as_ref())),
        [loading::AS_RON, folder] => loading::deserialise(folder.as_ref()),
        [external::SERVE] => external::serve(),
        [lobby::SERVE] => lobby::serve(),
        _ => return measure_chosen(&words),
    }
    ExitCode::SUCCESS
}

/// Each group has a process of its own, so that none sees the memory of another.
fn measure_chosen(words: &[&str]) -> ExitCode {
    let names = GROUPS.map(|(name, _)| name);
    if let Some(word) = words
        .iter()
        .find(|word| !names.iter().any(|name| name.contains(**word)))
    {
        eprintln!(
            "There is no group `{word}`. The groups are {}",
            names.join(", ")
        );
        return ExitCode::from(2);
    }
    let is_chosen = |name: &&str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let is_missed = |name: &&str| {
        println!("\n== {name}");
        !process::this()
            .args(["--group", name])
            .status()
            .expect("it starts")
            .success()
    };
    let missed = Vec::from_iter(names.into_iter().filter(is_chosen).filter(is_missed));
    if missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\nA budget is missed in {}", missed.join(", "));
    ExitCode::FAILURE
}

fn games() -> playbench_sim::Games {
    binary::app().games()
}
