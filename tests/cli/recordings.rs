//! The sliding games over pipes, and recordings of every game.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::sandbox::*;

fn last_state(sandbox: &Sandbox, arguments: &[&str], commands: &str) -> Json {
    sandbox.play(arguments, commands).pop().unwrap()["state"].take()
}

#[test]
fn both_sliding_games_play_by_their_own_rule() {
    let sandbox = Sandbox::sample();
    let tiles = last_state(
        &sandbox,
        &["2048"],
        "board 2,2,4,0/0,0,0,0/0,0,0,0/0,0,0,0, left",
    );
    assert_eq!(
        json!([
            tiles["board"][0][0],
            tiles["board"][0][1],
            tiles["score"],
            tiles["over"]
        ]),
        json!([4, 4, 4, false])
    );
    let units = last_state(
        &sandbox,
        &["defense"],
        "board 1,1,2,0/0,0,0,0/0,0,0,0/0,0,0,0, left, gold 25, wave 2, step 1",
    );
    assert_eq!(
        json!([
            units["board"][0],
            units["gold"],
            units["gate"],
            units["wave"],
            units["offer"],
            units["result"]
        ]),
        json!([[3, 0, 0, 0], 25, 2048, 2, [], null])
    );
    assert_eq!(units["monsters"][0]["id"], "grub");
    let refusals = sandbox.play(&["defense"], "wave 99, board 1/2, gold -1, augment nothing");
    insta::assert_snapshot!(Vec::from_iter(refusals.iter().map(|answer| answer["message"].as_str().unwrap())).join("\n"), @r"
    there is no wave 99: this battle has waves 1 to 5
    the board has 4 rows of 4 cells
    `gold` is used as `gold N`
    there is no `nothing` in `augments`: choose from `purse`, `treasure`, `piggy_bank`, `harvest`, `bounty`, `big_game`, `coupon`, `wholesale`, `deposit`, `alchemy`, `palisade`, `rampart` and 18 more
    ");
}

#[test]
fn a_won_battle_and_a_best_score_outlast_quitting() {
    let sandbox = Sandbox::sample();
    assert_eq!(
        last_state(
            &sandbox,
            &["defense", "--bot", "--save", "defense.json"],
            "step 20000"
        )["result"],
        "won"
    );
    let again = last_state(&sandbox, &["defense", "--save", "defense.json"], "state");
    assert_eq!(
        json!([again["battle"], again["unlocked"]]),
        json!(["orchard", ["meadow", "orchard"]])
    );

    let score = last_state(
        &sandbox,
        &["2048", "--bot", "--save", "2048.json"],
        "step 600",
    )["score"]
        .take();
    assert!(score.as_u64().unwrap() > 0);
    assert_eq!(
        last_state(&sandbox, &["2048", "--save", "2048.json"], "state")["best"],
        score
    );
}

#[test]
fn a_play_of_each_game_replays_to_the_same_state() {
    let sandbox = Sandbox::sample();
    for game in ["sokoban", "2048", "defense", "duel", "fruit"] {
        let played = last_state(
            &sandbox,
            &[game, "--bot", "--seed", "5", "--record", "play.json"],
            "step 900",
        );
        let replayed = sandbox
            .run(&["replay", "play.json", "--headless"])
            .succeeded()
            .json();
        assert_eq!(
            (&replayed["same"], &replayed["state"]),
            (&json!(true), &played),
            "{game}"
        );
    }
}

#[test]
fn a_replay_on_changed_content_fails_until_it_is_updated() {
    let sandbox = Sandbox::sample();
    sandbox.play(&["defense", "--record", "play.json"], "step 2000");
    sandbox.run(&["set", "monsters/grub.hp", "5"]).succeeded();
    let replay = ["replay", "play.json", "--headless"];
    let changed = sandbox.run(&replay);
    assert!(
        changed.status == Some(1)
            && changed.json()["same"] == false
            && changed.errors.contains("The content has changed since")
    );
    sandbox
        .run(&["replay", "play.json", "--update"])
        .succeeded();
    sandbox.run(&replay).succeeded();
}

#[test]
fn a_damaged_recording_gets_a_clear_message_and_is_left_alone() {
    let sandbox = Sandbox::sample();
    sandbox.play(
        &["defense", "--record", "play.json"],
        "summon, step 10, wave 2",
    );
    let whole = sandbox.read("play.json");
    for (damaged, words) in [
        (
            whole[..whole.len() / 2].to_owned(),
            "it is damaged, or is no recording",
        ),
        (String::new(), "it is damaged, or is no recording"),
        (
            whole.replace("\"version\": 1", "\"version\": 2"),
            "from a newer Playbench",
        ),
        (
            whole.replace("summon", "dance"),
            "its input 1, `dance`, is no command of this game",
        ),
        (
            whole.replace("step 10", "step 4000000000"),
            "longer than a day of play",
        ),
        (
            whole.replace("wave 2", "wave 77"),
            "input 3, `wave 77`: there is no wave 77",
        ),
        (
            whole.replace("\"start\": null", "\"start\": \"moon\""),
            "no `moon` in `battles`",
        ),
        (
            whole.replace("\"progress\": null", "\"progress\": 3"),
            "its `progress` is damaged",
        ),
        (
            whole.replace("\"defense\"", "\"chess\""),
            "there is no game `chess`",
        ),
    ] {
        sandbox.write("play.json", &damaged);
        sandbox
            .run(&["replay", "play.json", "--update"])
            .failed_with(1, words);
        assert_eq!(sandbox.read("play.json"), damaged);
    }
}

#[test]
fn every_game_of_a_play_must_end_as_it_did() {
    let sandbox = Sandbox::sample();
    sandbox.play(
        &["defense", "--bot", "--record", "play.json"],
        "step 20000, battle orchard",
    );
    sandbox
        .run(&["set", "monsters/grub.hp", "4000"])
        .succeeded();
    let changed = sandbox.run(&["replay", "play.json", "--headless"]);
    assert!(
        changed.status == Some(1) && changed.errors.contains("result won → lost, wave 5 → 1"),
        "{changed:?}"
    );
}

#[test]
fn a_recording_takes_the_place_of_nothing_but_a_recording() {
    let sandbox = Sandbox::sample();
    sandbox.play(&["2048", "--bot", "--save", "save.json"], "step 600");
    for file in ["save.json", "2048/sounds/over.wav", "2048/settings.ron"] {
        let before = std::fs::read(sandbox.path(file)).unwrap();
        sandbox
            .run(&["play", "2048", "--headless", "--record", file])
            .failed_with(1, "is not written");
        assert!(std::fs::read(sandbox.path(file)).unwrap() == before);
    }
    sandbox
        .run(&[
            "play",
            "2048",
            "--headless",
            "--save",
            "new.json",
            "--record",
            "2048/../new.json",
        ])
        .failed_with(2, "the same file");
}

#[test]
fn a_recording_is_written_while_play_is_idle() {
    let sandbox = Sandbox::sample();
    let mut command = sandbox.command(&["play", "defense", "--headless", "--record", "play.json"]);
    let mut game = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    writeln!(game.stdin.as_ref().unwrap(), "summon").unwrap();
    let is_written = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        std::fs::read_to_string(sandbox.path("play.json")).is_ok_and(|text| text.contains("summon"))
    });
    game.kill().and_then(|()| game.wait()).unwrap();
    assert!(is_written);
}
