use serde_json::json;

use crate::headless::Game;
use crate::sandbox::*;

const QUESTS: &str = "sokoban/quests.ron";

#[test]
fn refs_lists_each_use_from_its_place() {
    let sandbox = Sandbox::sample();
    let listed = sandbox.run(&["refs", "furniture/desk"]).succeeded().output;
    let furniture = sandbox.read(FURNITURE);
    for (line, user) in listed.lines().zip(["books", "teapot", "radio"]) {
        let [file, number, column, address] = line.split(':').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let rest: String = furniture
            .lines()
            .nth(number.parse::<usize>().unwrap() - 1)
            .unwrap()
            .chars()
            .skip(column.parse::<usize>().unwrap() - 1)
            .collect();
        assert_eq!(
            (file, &*rest, address),
            (
                FURNITURE,
                "\"desk\"],",
                &*format!(" furniture/{user}.requires[0]")
            )
        );
    }
    assert!(listed.lines().count() >= 3);
    assert_eq!(
        sandbox
            .run(&["refs", "furniture/paw_tiles"])
            .succeeded()
            .output,
        ""
    );
    sandbox
        .run(&["refs", "furniture/dsek"])
        .failed_with(1, "did you mean `desk`?");
    sandbox
        .run(&["refs", "furniture/desk.price"])
        .failed_with(2, "a record is needed");
}

#[test]
fn a_players_save_follows_a_rename_with_its_running_counts() {
    let sandbox = Sandbox::sample();
    let quest = r#"(id: "twice", name: {"en": "desk", "ko": "desk"}, icon: "⭐", groups: [(tasks: [(counts: ClearsOf("doorstep"), amount: 2)])])"#;
    sandbox.write("sokoban/quests/twice.ron", quest);
    sandbox.write(
        "sokoban/stages/doorstep.csv",
        "0,0,0,0,0\n0,5,3,2,0\n0,0,0,0,0\n",
    );
    let play = |commands: &str| {
        let mut game = Game::start(&sandbox, &["--save", "save.json"]);
        game.expect("ready");
        game.apply(commands)
    };
    assert_eq!(
        play("coins 50, buy desk, accept twice, stage doorstep, right")["quests"]["twice"],
        "Running"
    );

    let furniture = sandbox.read(FURNITURE);
    sandbox
        .run(&["rename", "furniture/desk", "bureau"])
        .succeeded();
    sandbox
        .run(&["rename", "stages/doorstep", "stoop"])
        .succeeded();
    let was = "height: 1),\n        was: [\"desk\"],\n";
    assert_eq!(
        sandbox.read(FURNITURE),
        furniture
            .replace("\"desk\"", "\"bureau\"")
            .replacen("height: 1),\n", was, 1)
    );
    assert_eq!(
        sandbox.read("sokoban/quests/twice.ron"),
        quest.replace("doorstep", "stoop")
    );
    let exists = |name: &str| sandbox.path(&format!("sokoban/stages/{name}")).exists();
    assert_eq!(
        ["stoop.csv", "stoop.ron", "doorstep.csv", "doorstep.ron"].map(exists),
        [true, true, false, false]
    );

    let state = play("stage stoop, right");
    assert_eq!(
        (&state["owned"], &state["quests"]["twice"]),
        (&json!(["bureau"]), &json!("WaitingForCompletion"))
    );
}

#[test]
fn a_broken_file_that_might_hold_a_use_stops_a_rename_and_is_named_by_refs() {
    let sandbox = Sandbox::sample();
    let before = sandbox.read(FURNITURE);
    sandbox.write(
        QUESTS,
        sandbox
            .read(QUESTS)
            .replacen("rewards: [", "rewards: [[", 1),
    );
    sandbox
        .run(&["rename", "furniture/desk", "bureau"])
        .failed_with(1, QUESTS);
    assert_eq!(sandbox.read(FURNITURE), before);
    let refs = sandbox.run(&["refs", "furniture/desk"]);
    assert!(
        refs.status == Some(1) && refs.output.contains("books") && refs.errors.contains(QUESTS)
    );
}
