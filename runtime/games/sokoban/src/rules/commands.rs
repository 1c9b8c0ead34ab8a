//! The commands and the state report of headless play.

use std::fmt;

use playbench_sim::commands::{id_and_place, keyed};
use serde_json::{Map, Value as Json, json};

use super::{Attempt, Content, Direction, Input, QuestKind, Sokoban};

pub(super) const USAGES: &[&str] = &[
    "left",
    "right",
    "up",
    "down",
    "undo",
    "redo",
    "restart",
    "stage ID",
    "buy ID",
    "coins N",
    "accept ID",
    "cancel ID",
    "claim [ID]",
    "place ID X Y",
    "store ID",
];

pub(super) fn parse(command: &str, argument: &str) -> Option<Input> {
    Some(match (command, argument) {
        (word, "") if let Some(direction) = Direction::from_word(word) => Input::Move(direction),
        ("undo", "") => Input::Undo,
        ("redo", "") => Input::Redo,
        ("restart", "") => Input::Restart,
        ("claim", "") => Input::Claim(None),
        (_, "") => return None,
        ("stage", id) => Input::Stage(id.to_owned()),
        ("buy", id) => Input::Buy(id.to_owned()),
        ("coins", coins) => Input::Coins(coins.parse().ok()?),
        ("accept", id) => Input::Accept(id.to_owned()),
        ("cancel", id) => Input::Cancel(id.to_owned()),
        ("claim", id) => Input::Claim(Some(id.to_owned())),
        ("store", id) => Input::Store(id.to_owned()),
        ("place", rest) => {
            let (id, [x, y]) = id_and_place(rest)?;
            Input::Place(id, [x.parse().ok()?, y.parse().ok()?])
        }
        _ => return None,
    })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(direction) => formatter.write_str(direction.word()),
            Self::Undo => formatter.write_str("undo"),
            Self::Redo => formatter.write_str("redo"),
            Self::Restart => formatter.write_str("restart"),
            Self::Stage(id) => write!(formatter, "stage {id}"),
            Self::Buy(id) => write!(formatter, "buy {id}"),
            Self::Coins(coins) => write!(formatter, "coins {coins}"),
            Self::Accept(id) => write!(formatter, "accept {id}"),
            Self::Cancel(id) => write!(formatter, "cancel {id}"),
            Self::Claim(Some(id)) => write!(formatter, "claim {id}"),
            Self::Claim(None) => formatter.write_str("claim"),
            Self::Place(id, [x, y]) => write!(formatter, "place {id} {x} {y}"),
            Self::Store(id) => write!(formatter, "store {id}"),
        }
    }
}

pub(super) fn report(game: &Sokoban, content: &Content) -> Map<String, Json> {
    let Attempt {
        player,
        boxes,
        moves,
        pushes,
        ..
    } = &game.attempt;
    let progress = &game.progress;
    let mut boxes = boxes.clone();
    boxes.sort_unstable();
    let states = |wanted: QuestKind| {
        let quests = content
            .playable_quests()
            .filter(move |(quest_kind, _)| *quest_kind == wanted);
        quests
            .map(|(quest_kind, quest)| {
                (
                    &quest.id,
                    json!(progress.quest_state(content, quest_kind, quest)),
                )
            })
            .collect()
    };
    let keys = [
        ("tick", json!(game.tick)),
        ("stage", json!(game.stage)),
        ("player", json!(player)),
        ("boxes", json!(boxes)),
        ("moves", json!(moves)),
        ("pushes", json!(pushes)),
        ("solved", json!(game.is_solved(content))),
        (
            "solution",
            json!(game.attempt.solution(game.level(content))),
        ),
        ("coins", json!(progress.coins)),
        ("owned", json!(progress.owned(content))),
        (
            "placed",
            progress
                .room(content)
                .iter()
                .map(|placed| (&placed.item.id, json!(placed.at)))
                .collect(),
        ),
        (
            "shop",
            content.shop().map(|item| (&item.id, item.price)).collect(),
        ),
        ("quests", states(QuestKind::Quests)),
        ("achievements", states(QuestKind::Achievements)),
    ];
    keyed(keys)
}
