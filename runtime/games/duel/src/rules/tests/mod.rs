//! The sample, with files added or changed, and a flat floor to try things on.

mod bots;
mod checks;
mod loops;
mod matches;
mod movement;
mod reloads;
mod rewinding;
mod sample;
mod scenarios;
mod vocabulary;

use playbench_authoring::Transaction;
use playbench_core::Project;
use playbench_testing::try_changing;
use serde_json::Value as Json;

use super::Duel;
use crate::testing::sample;

type Play = playbench_testing::Play<Duel>;

/// Its floor is at 1.5 from side to side, with a one-way platform at 4 near each end.
const FLAT: &str = "open_glade";

#[track_caller]
fn changed(project: &Project, values: &[(&str, &str)]) -> Project {
    try_changing(project, values).unwrap()
}

#[track_caller]
fn with_record(address: &str, ron: &str) -> Project {
    let mut edit = Transaction::new(&sample(), "test");
    edit.create(&address.parse().unwrap()).unwrap();
    changed(edit.project(), &[(address, ron)])
}

/// The sample with one more card, `new`, which has these fields.
fn with_card(fields: &str) -> Project {
    with_record(
        "skills/new",
        &format!(
            r#"(id: "new", name: {{"en": "New", "ko": "새것"}}, animal: "rat", art: "🃏", reveal: "hop", {fields})"#
        ),
    )
}

/// The sample with one more gimmick, `new`, which has these fields.
fn with_gimmick(fields: &str) -> Project {
    with_record(
        "gimmicks/new",
        &format!(
            r#"(id: "new", name: {{"en": "New", "ko": "새것"}}, animal: "rat", art: "🃏", {fields})"#
        ),
    )
}

/// The sample with one more arena, `new`, which has these platforms. Its spawns are at -6 and 6, on a floor at 1.
fn with_arena(platforms: &str) -> Project {
    with_record(
        "arenas/new",
        &format!(
            r#"(id: "new", name: {{"en": "New", "ko": "새것"}}, theme: "great_river", spawns: [(x: -6, y: 1.5), (x: 6, y: 1.5)], platforms: [{platforms}])"#
        ),
    )
}

/// A match on the flat floor, with the fighters at 0 and 1.5.
#[track_caller]
fn face_to_face(project: &Project) -> Play {
    let mut play = Play::on(project, 1);
    play.apply(&format!("arena {FLAT}, place 1 0 2, place 2 1.5 2"));
    play
}

/// A value of the reported state: `2.hp` of a fighter, `things.0.x`, or `things.len`.
#[track_caller]
fn value(play: &Play, path: &str) -> Json {
    let steps = Vec::from_iter(path.split('.'));
    let first = steps[0].parse::<usize>().map_or_else(
        |_| play.get(steps[0]),
        |player| play.get("fighters")[player - 1].clone(),
    );
    steps[1..]
        .iter()
        .fold(first, |value, step| match (step.parse::<usize>(), &value) {
            (Ok(index), _) => value[index].clone(),
            (_, Json::Array(items)) if *step == "len" => items.len().into(),
            _ => value[step].clone(),
        })
}

#[track_caller]
fn number(play: &Play, path: &str) -> f64 {
    value(play, path).as_f64().unwrap()
}

fn hit_points(play: &Play) -> [u32; 2] {
    play.game
        .fight
        .fighters
        .each_ref()
        .map(|fighter| fighter.hp)
}

#[track_caller]
fn assert_near(number: f64, expected: f64) {
    assert!(
        (number - expected).abs() < 0.06,
        "{number} is not {expected}"
    );
}
