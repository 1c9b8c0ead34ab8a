//! Tests of the built binary.

#[expect(dead_code, reason = "only its games are used")]
#[path = "../../cli/main.rs"]
mod binary;
mod check;
mod corpus;
#[cfg(target_os = "linux")]
mod crashes;
mod diff;
mod duel;
mod engines;
mod external;
mod format_1;
mod formulas;
mod fruit;
mod generate;
mod git;
mod headless;
mod init;
mod kept;
mod layers;
mod levels;
mod lsp;
mod manual;
mod messages;
mod new;
#[cfg(feature = "network")]
mod online;
mod play_checks;
mod playtest;
mod progress;
mod recordings;
mod renaming;
mod sandbox;
mod saves;
mod schemas;
mod sheets;
mod shipping;
mod storm;
mod tiled;
mod usage;
mod values;
mod web;
mod words;
mod workflow;
mod writers;

fn games() -> playbench_sim::Games {
    binary::app().games()
}
