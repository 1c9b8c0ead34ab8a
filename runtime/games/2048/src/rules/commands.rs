//! The commands and the state report of headless play.

use std::fmt;

use playbench_sim::Direction;
use playbench_sim::commands::{keyed, parse_rows, print_rows};
use serde_json::{Map, Value as Json, json};

use super::{Input, Twenty48, value_of};
use crate::schema::Settings;

pub(super) const USAGES: &[&str] = &[
    "left",
    "right",
    "up",
    "down",
    "restart",
    "board 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,4",
];

pub(super) fn parse(command: &str, argument: &str) -> Option<Input> {
    match (command, argument) {
        ("restart", "") => Some(Input::Restart),
        (word, "") => Direction::from_word(word).map(Input::Slide),
        ("board", rows) => parse_rows(rows).map(Input::Board),
        _ => None,
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slide(direction) => formatter.write_str(direction.word()),
            Self::Restart => formatter.write_str("restart"),
            Self::Board(rows) => write!(formatter, "board {}", print_rows(rows)),
        }
    }
}

pub(super) fn report(game: &Twenty48, settings: &Settings) -> Map<String, Json> {
    let board = game
        .board
        .rows()
        .map(|row| Json::from_iter(row.iter().copied().map(value_of)))
        .collect();
    keyed([
        ("tick", json!(game.tick)),
        ("board", board),
        ("score", json!(game.score)),
        ("best", json!(game.progress.best)),
        ("over", json!(game.is_over(settings))),
    ])
}
