use std::fs;

use serde_json::{Value as Json, json};

use crate::headless::Game;
use crate::sandbox::*;

const SAVE: &str = "saves/cat.json";

fn start(sandbox: &Sandbox) -> (Game, Json) {
    let game = Game::start(sandbox, &["--save", SAVE]);
    let state = game.expect("ready")["state"].take();
    (game, state)
}

/// Plays these commands with the save, and returns how that ended.
fn play(sandbox: &Sandbox, commands: &str) -> Outcome {
    sandbox.write("commands.txt", commands.replace(", ", "\n"));
    Outcome::of(
        sandbox
            .command(&["play", "sokoban", "--headless", "--save", SAVE])
            .stdin(fs::File::open(sandbox.path("commands.txt")).unwrap()),
    )
}

fn last_state(outcome: &Outcome) -> Json {
    serde_json::from_str::<Json>(outcome.output.lines().last().unwrap()).unwrap()["state"].take()
}

fn ids(map: &Json) -> Vec<String> {
    map.as_object().unwrap().keys().cloned().collect()
}

#[test]
fn the_sample_is_played_from_a_new_save_to_the_end_with_a_restart_midway() {
    let sandbox = Sandbox::sample();
    let project =
        playbench_core::Project::open(&sandbox.path(""), crate::games().definitions()).unwrap();
    let mut stages = project.load::<playbench_sokoban::schema::Stage>().unwrap();
    playbench_sokoban::rules::sort_stages(&mut stages);
    let clear = |game: &mut Game, id: &str| {
        let lurd = stages
            .iter()
            .find(|stage| stage.id == id)
            .unwrap()
            .solution
            .as_deref()
            .unwrap()
            .to_lowercase();
        let moves: Vec<&str> = lurd
            .chars()
            .map(|letter| ["left", "up", "right", "down"]["lurd".find(letter).unwrap()])
            .collect();
        assert_eq!(
            game.apply(&format!("stage {id}, {}", moves.join(", ")))["solved"],
            true,
            "{id}"
        );
    };
    let (mut game, new) = start(&sandbox);
    let every = |verb: &str, map: &str| {
        ids(&new[map])
            .iter()
            .map(|id| format!("{verb} {id}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(
        [
            stages.len(),
            ids(&new["shop"]).len(),
            ids(&new["quests"]).len(),
            ids(&new["achievements"]).len()
        ],
        [24, 24, 12, 8]
    );
    // A second round of the first stages serves the quests that opened after those were cleared.
    for (round, stage) in stages.iter().chain(&stages[..7]).enumerate() {
        game.apply(&every("accept", "quests"));
        clear(&mut game, &stage.id);
        game.apply(&format!(
            "claim, {}, {}",
            every("accept", "quests"),
            every("buy", "shop")
        ));
        if round == 11 {
            let (before, file) = (
                game.apply("place desk 2 4, place books 3 4"),
                sandbox.read(SAVE),
            );
            drop(game);
            let after;
            (game, after) = start(&sandbox);
            assert!(
                ["coins", "owned", "placed", "quests", "achievements"]
                    .iter()
                    .all(|key| before[key] == after[key]),
                "{before}\n{after}"
            );
            assert_eq!(
                (&after["stage"], &after["placed"]["books"]),
                (&json!(stages[12].id), &json!([3, 4]))
            );
            game.apply("restart");
            assert_eq!(sandbox.read(SAVE), file);
        }
    }
    clear(&mut game, "hallway");
    let end = game.apply("claim");
    assert_eq!(end["owned"].as_array().unwrap().len(), 24);
    assert!(
        ["quests", "achievements"]
            .iter()
            .flat_map(|book| end[book].as_object().unwrap().values())
            .all(|state| state == "Complete"),
        "{end}"
    );
    assert_eq!(
        ids(&serde_json::from_str::<Json>(&sandbox.read(SAVE)).unwrap()["progress"]["stages"])
            .len(),
        24
    );
}

#[test]
fn a_save_of_version_one_opens_whole() {
    let sandbox = Sandbox::sample();
    let saved = fs::read_to_string(source("tests/fixtures/save-1.json")).unwrap();
    sandbox.write(SAVE, &saved);
    let state = last_state(&play(&sandbox, "restart").succeeded());
    assert_eq!(
        [
            &state["coins"],
            &state["placed"],
            &state["quests"]["warm_up"],
            &state["stage"]
        ],
        [
            &json!(3),
            &json!({"desk": [1, 3]}),
            &json!("Complete"),
            &json!("round_the_corner")
        ]
    );
    assert_eq!(sandbox.read(SAVE), saved.trim_end());
}

#[test]
fn a_truncated_save_is_set_aside_each_time() {
    let sandbox = Sandbox::sample();
    play(&sandbox, "coins 5").succeeded();
    for (length, aside) in [(40, "cat.json.damaged"), (0, "cat.json.damaged-2")] {
        let cut = sandbox.read(SAVE)[..length].to_owned();
        sandbox.write(SAVE, &cut);
        let outcome = play(&sandbox, "coins 1").succeeded();
        assert!(
            outcome.errors.contains("The save is damaged") && outcome.errors.contains(aside),
            "{outcome:?}"
        );
        assert_eq!(sandbox.read(&format!("saves/{aside}")), cut);
    }
}

#[test]
fn a_save_from_a_newer_version_or_another_game_is_left_alone() {
    let sandbox = Sandbox::sample();
    for (save, words) in [
        (
            r#"{"version": 2, "future": []}"#,
            "has version 2, from a newer Playbench",
        ),
        (
            r#"{"version": 1, "game": "duel"}"#,
            "is for the game `duel`",
        ),
    ] {
        sandbox.write(SAVE, save);
        play(&sandbox, "coins 5").failed_with(1, words);
        assert_eq!(sandbox.read(SAVE), save);
    }
}

#[test]
fn neither_content_nor_a_recording_is_taken_for_a_damaged_save() {
    let sandbox = Sandbox::sample();
    let play = |flag, file| sandbox.run(&["play", "sokoban", "--headless", flag, file]);
    play("--record", "run.json").succeeded();
    for (file, words) in [
        ("run.json", "is a recording"),
        (FURNITURE, "keeps its own content there"),
        ("playbench.ron", "keeps its own content there"),
    ] {
        let before = sandbox.read(file);
        play("--save", file).failed_with(1, words);
        assert_eq!(sandbox.read(file), before);
    }
    play("--record", "sokoban/stages/new.csv").failed_with(1, "keeps its own content there");
    play("--save", "sokoban").failed_with(1, "it is a folder");
}

#[test]
fn removed_content_is_warned_of_and_kept() {
    let sandbox = Sandbox::sample();
    play(&sandbox, "coins 10, buy yarn").succeeded();
    let furniture = sandbox.read(FURNITURE);
    sandbox.write(FURNITURE, furniture.replace("\"yarn\"", "\"wool\""));
    assert!(
        play(&sandbox, "coins 3")
            .succeeded()
            .errors
            .contains("no longer has, and keeps it: furniture/yarn")
    );
    sandbox.write(FURNITURE, furniture);
    let outcome = play(&sandbox, "state").succeeded();
    assert_eq!(
        (&last_state(&outcome)["owned"], outcome.errors.as_str()),
        (&json!(["yarn"]), "")
    );
}

#[test]
fn a_reload_leaves_the_save_alone_and_another_writer_loses_nothing() {
    let sandbox = Sandbox::sample();
    let (mut game, _) = start(&sandbox);
    game.apply("accept warm_up, coins 10, buy yarn");
    let before = sandbox.read(SAVE);
    sandbox
        .run(&["set", "quests/warm_up.is_saved", "true"])
        .succeeded();
    game.expect("reloaded");
    game.apply("sync");
    assert_eq!(sandbox.read(SAVE), before);
    sandbox.write(SAVE, "theirs");
    game.apply("coins 1");
    assert_eq!(sandbox.read("saves/cat.json.replaced"), "theirs");
}
