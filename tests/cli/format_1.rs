//! What users have stored in format 1 opens, whole. `tests/fixtures/format-1` is never changed.

use std::fs;

use serde_json::Value as Json;

use crate::sandbox::*;

const GAMES: [&str; 5] = ["sokoban", "2048", "defense", "duel", "fruit"];

fn fixture() -> Sandbox {
    Sandbox::of("tests/fixtures/format-1")
}

fn json(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

/// Whether `now` has all that was `stored`. A later version may add keys.
fn holds(now: &Json, stored: &Json) -> bool {
    match (now, stored) {
        (Json::Object(now), Json::Object(stored)) => stored
            .iter()
            .all(|(key, stored)| now.get(key).is_some_and(|now| holds(now, stored))),
        (Json::Array(now), Json::Array(stored)) => {
            now.len() == stored.len()
                && now
                    .iter()
                    .zip(stored)
                    .all(|(now, stored)| holds(now, stored))
        }
        _ => now == stored,
    }
}

#[test]
fn the_project_has_no_error_and_every_value_that_it_had() {
    let sandbox = fixture();
    sandbox.run(&["-C", "project", "check"]).succeeded();
    sandbox
        .run(&["-C", "project", "export", "--all", "out"])
        .succeeded();
    let stored = Vec::from_iter(sandbox.read("records.jsonl").lines().map(json));
    assert!(stored.len() > 250);
    for lines in stored.chunk_by(|a, b| a[0] == b[0]) {
        let collection = lines[0][0].as_str().unwrap();
        let records = json(&sandbox.read(&format!("out/{collection}.json")));
        assert_eq!(
            records.as_array().unwrap().len(),
            lines.len(),
            "{collection}"
        );
        for (now, line) in records.as_array().unwrap().iter().zip(lines) {
            assert!(holds(now, &line[1]), "{now} was {line}");
        }
    }
}

#[test]
fn each_games_save_is_taken_into_play_whole() {
    let sandbox = fixture();
    for game in GAMES {
        let save = format!("saves/{game}.json");
        let stored = json(&sandbox.read(&save));
        // A recording starts with the progress as the game has understood it.
        let flags = [
            "-C",
            "project",
            "play",
            game,
            "--headless",
            "--save",
            &save,
            "--record",
            "play.json",
        ];
        assert_eq!(sandbox.run(&flags).succeeded().errors, "");
        let progress = &json(&sandbox.read("play.json"))["progress"];
        assert!(
            holds(progress, &stored["progress"]),
            "{progress} was {stored}"
        );
        assert!(holds(
            &json(&sandbox.read(&save))["options"],
            &stored["options"]
        ));
    }
    assert_eq!(
        fs::read_dir(sandbox.path("saves")).unwrap().count(),
        GAMES.len()
    );
}

#[test]
fn each_games_recording_ends_as_it_did() {
    let sandbox = fixture();
    for game in GAMES {
        let replayed = sandbox.run(&[
            "-C",
            "project",
            "replay",
            &format!("recordings/{game}.json"),
            "--headless",
        ]);
        assert_eq!(replayed.succeeded().json()["same"], true, "{game}");
    }
}

#[test]
fn a_save_that_an_earlier_version_left_half_made_is_completed() {
    let sandbox = fixture();
    sandbox.write("project/.playbench-journal", sandbox.read("journal.json"));
    let get = |address| {
        sandbox
            .run(&["-C", "project", "get", address])
            .succeeded()
            .json()
    };
    assert_eq!(
        [get("furniture/desk.price"), get("monsters/grub.hp")],
        [21, 41]
    );
}
