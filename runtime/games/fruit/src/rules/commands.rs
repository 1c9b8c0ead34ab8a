//! The commands of headless play, and the state that it reports.

use std::fmt;

use playbench_sim::commands::{finite, id_and_place, keyed};
use serde_json::{Map, Value as Json, json};

use super::{Content, FruitBox, FruitMerge, Input, Mode, Motion, Name, Owner};

pub(super) const USAGES: &[&str] = &[
    "drop X",
    "rival X",
    "single",
    "versus",
    "restart",
    "leave",
    "name [NAME]",
    "next ID",
    "put ID X Y",
];

pub(super) fn parse(command: &str, argument: &str) -> Option<Input> {
    Some(match (command, argument) {
        (word, "") if let Some(mode) = Mode::from_word(word) => Input::Begin(mode),
        ("restart", "") => Input::Restart,
        ("leave", "") => Input::Leave,
        ("name", name) => Input::Name(Name::new(name)),
        (_, "") => return None,
        ("drop", x) => Input::Drop(Owner::Player, finite(x)?),
        ("rival", x) => Input::Drop(Owner::Rival, finite(x)?),
        ("next", id) => Input::Next(id.to_owned()),
        ("put", rest) => {
            let (id, [x, y]) = id_and_place(rest)?;
            Input::Put(id, [finite(x)?, finite(y)?])
        }
        _ => return None,
    })
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drop(Owner::Player, x) => write!(formatter, "drop {x}"),
            Self::Drop(Owner::Rival, x) => write!(formatter, "rival {x}"),
            Self::Begin(mode) => formatter.write_str(mode.word()),
            Self::Restart => formatter.write_str("restart"),
            Self::Leave => formatter.write_str("leave"),
            Self::Name(name) if name.as_str().is_empty() => formatter.write_str("name"),
            Self::Name(name) => write!(formatter, "name {}", name.as_str()),
            Self::Next(id) => write!(formatter, "next {id}"),
            Self::Put(id, [x, y]) => write!(formatter, "put {id} {x} {y}"),
        }
    }
}

/// A length to four decimals, which is as far as the physics means it.
fn length(length: f32) -> f64 {
    playbench_sim::round_to(length.into(), 1e4)
}

fn report_of(fruit_box: &FruitBox, content: &Content) -> Map<String, Json> {
    let mut fruits = Vec::new();
    for piece in fruit_box.pile.pieces() {
        let entry = |serial: u32, Motion { x, y, .. }| {
            json!({"serial": serial, "id": piece.fruit, "level": piece.level, "x": length(x), "y": length(y),
                "radius": length(piece.radius), "merging": piece.absorbing.is_some()})
        };
        fruits.push(entry(piece.serial, piece.motion));
        fruits.extend(
            piece
                .absorbing
                .map(|other| entry(other.serial, other.motion)),
        );
    }
    let [next, after_next] = fruit_box.coming(content);
    keyed([
        ("fruits", fruits.into()),
        ("next", json!(next.level)),
        ("after_next", json!(after_next.level)),
        ("ready", json!(fruit_box.is_ready())),
        ("score", json!(fruit_box.score)),
        ("highest", json!(fruit_box.highest)),
        ("warning", json!(fruit_box.is_warned(content))),
        ("out", json!(fruit_box.is_out)),
    ])
}

pub(super) fn report(game: &FruitMerge, content: &Content) -> Map<String, Json> {
    let rival = game.rival.as_ref().map(|rival| report_of(rival, content));
    let mut report = keyed([
        ("tick", json!(game.tick)),
        ("mode", json!(game.mode().word())),
    ]);
    report.extend(report_of(&game.player, content));
    report.extend(keyed([
        ("over", json!(game.is_over())),
        ("rival", json!(rival)),
        ("result", json!(game.versus_result())),
        ("naming", json!(game.is_name_wanted())),
        (
            "ranking",
            json!(game.ranking.best(content.settings.ranking_places)),
        ),
    ]));
    report
}
