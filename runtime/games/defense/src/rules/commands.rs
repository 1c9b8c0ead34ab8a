//! The commands of headless play, and the state that it reports.

use std::fmt;

use playbench_sim::Direction;
use playbench_sim::commands::{keyed, parse_rows, print_rows};
use serde_json::{Map, Value as Json, json};

use super::{Content, Defense, Input};

pub(super) const USAGES: &[&str] = &[
    "left",
    "right",
    "up",
    "down",
    "summon",
    "pick N",
    "battle ID",
    "restart",
    "board 1,1,0,0/0,0,0,0/0,0,0,0/0,0,0,3",
    "gold N",
    "wave N",
    "augment ID",
];

pub(super) fn parse(command: &str, argument: &str) -> Option<Input> {
    Some(match (command, argument) {
        ("summon", "") => Input::Summon,
        ("restart", "") => Input::Restart,
        (word, "") => Input::Slide(Direction::from_word(word)?),
        ("pick", number) => Input::Pick(number.parse().ok()?),
        ("battle", id) => Input::Battle(id.to_owned()),
        ("board", rows) => Input::Board(parse_rows(rows)?),
        ("gold", gold) => Input::Gold(gold.parse().ok()?),
        ("wave", number) => Input::Wave(number.parse().ok()?),
        ("augment", id) => Input::Augment(id.to_owned()),
        _ => return None,
    })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slide(direction) => formatter.write_str(direction.word()),
            Self::Summon => formatter.write_str("summon"),
            Self::Restart => formatter.write_str("restart"),
            Self::Pick(number) => write!(formatter, "pick {number}"),
            Self::Battle(id) => write!(formatter, "battle {id}"),
            Self::Board(rows) => write!(formatter, "board {}", print_rows(rows)),
            Self::Gold(gold) => write!(formatter, "gold {gold}"),
            Self::Wave(number) => write!(formatter, "wave {number}"),
            Self::Augment(id) => write!(formatter, "augment {id}"),
        }
    }
}

pub(super) fn report(
    Defense {
        tick,
        fight,
        progress,
        ..
    }: &Defense,
    content: &Content,
) -> Map<String, Json> {
    let monsters = fight
        .enemies
        .iter()
        .map(|enemy| json!({"id": enemy.id, "hp": enemy.hp, "x": enemy.at[0], "y": enemy.at[1]}));
    let battles = || content.progression().iter();
    keyed([
        ("tick", json!(tick)),
        ("battle", json!(fight.battle)),
        ("board", json!(fight.board)),
        ("gold", json!(fight.gold)),
        ("gate", json!(fight.gate)),
        ("shield", json!(fight.shield)),
        ("wave", json!(fight.wave.number())),
        ("monsters", monsters.collect()),
        ("offer", json!(fight.offer)),
        ("augments", json!(fight.augments)),
        ("result", json!(fight.ending)),
        ("score", json!(fight.score(content))),
        (
            "unlocked",
            battles()
                .filter(|battle| progress.is_unlocked(content, battle))
                .map(|battle| battle.id.as_str())
                .collect(),
        ),
        (
            "best",
            battles()
                .filter_map(|battle| Some((&battle.id, progress.best(content, battle)?)))
                .collect(),
        ),
    ])
}
