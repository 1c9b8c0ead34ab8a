//! Zodiac Duel over pipes, and the manual's new card and gimmick.

use serde_json::{Value as Json, json};

use crate::headless::Game;
use crate::sandbox::*;

fn hit_points(state: &Json) -> Json {
    json!([state["fighters"][0]["hp"], state["fighters"][1]["hp"]])
}

#[test]
fn the_manuals_card_and_gimmick_work_as_it_says() {
    let (page, sandbox) = (
        std::fs::read_to_string(source("docs/duel-cards.md")).unwrap(),
        Sandbox::sample(),
    );
    let examples = Vec::from_iter(
        page.split("```ron\n")
            .skip(1)
            .map(|rest| rest.split_once("```").unwrap().0),
    );
    sandbox.write("duel/skills/leech.ron", examples[0]);
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
    let commands = page
        .split_once("printf '")
        .unwrap()
        .1
        .split_once("\\n'")
        .unwrap()
        .0
        .replace("\\n", ", ");
    let answers = sandbox.play(&["duel", "--start", "open_glade"], &commands);
    assert_eq!(hit_points(&answers[3]["state"]), json!([60, 75]));

    std::fs::create_dir(sandbox.path("duel/gimmicks")).unwrap();
    sandbox.write("duel/gimmicks/hail.ron", examples[1]);
    let thing = &sandbox.play(&["duel"], "gimmick hail, step 91")[1]["state"]["things"][0];
    assert_eq!(
        json!([thing["source"], thing["warning"], thing["y"]]),
        json!(["hail", true, 13.5])
    );
}

#[test]
fn a_held_cards_new_damage_applies_to_its_next_use_in_the_same_round() {
    let sandbox = Sandbox::sample();
    let mut game = Game::of(&sandbox, "duel", &["--start", "open_glade"]);
    game.expect("ready");
    let before = game.apply(
        "score 2 1, card 1 wide_slash, place 2 -4 2, hold 2 melee, step 30, hold 2, place 1 -6 2",
    );
    sandbox
        .run(&[
            "set",
            "skills/wide_slash.effects[0].effects[0]",
            "Damage(7)",
        ])
        .succeeded();
    assert_eq!(game.expect("reloaded")["state"], before);
    let after = game.apply("hold 1 card1, step 1");
    assert_eq!(
        [hit_points(&after), after["score"].clone()],
        [json!([50, 83]), json!([2, 1])]
    );
    sandbox
        .run(&["set", "skills/wide_slash.effects", "[Heal(1), Heal(2)]"])
        .succeeded();
    assert_eq!(
        game.expect("reloaded")["notes"],
        json!(["wide_slash.effects: 1 → 2 items"])
    );
}

#[test]
fn bots_play_a_match_to_its_end() {
    let state = &Sandbox::sample().play(&["duel", "--bot"], "step 120000")[0]["state"];
    let winner = state["winner"].as_u64().unwrap() as usize;
    assert_eq!(state["score"][winner - 1], 11);
    assert_eq!(
        state["fighters"][2 - winner]["cards"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
}
