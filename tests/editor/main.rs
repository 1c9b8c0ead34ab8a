//! Tests that use the editor as a designer does: find a widget by its name, act, then read the files.

#![cfg(feature = "window")]

mod balance;
#[expect(dead_code, reason = "only its games are used")]
#[path = "../../cli/main.rs"]
mod binary;
mod defense;
mod designing;
mod driver;
mod duel;
mod exchange;
mod existing_games;
mod external_games;
mod finding_the_way;
mod forms;
mod fruit;
mod git;
mod levels;
#[cfg(feature = "network")]
mod online;
mod painting;
mod panels;
mod people;
mod records;
mod rewind;
mod rpg;
mod sokoban;
mod tables;
mod trust;
mod twenty48;
mod words;

fn games() -> playbench_sim::Games {
    binary::app().games()
}
