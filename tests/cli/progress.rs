//! Findings on stages, the shop and quests.

use serde_json::{Value as Json, json};

use crate::sandbox::*;

/// The code and the address of each finding.
fn findings(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let text = |value: &Json| value.as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| format!("{} {}", text(&finding["code"]), text(&finding["address"])))
        .collect()
}

#[test]
fn a_par_below_the_fewest_pushes_is_an_error() {
    let sandbox = Sandbox::sample();
    for par in ["3", "13"] {
        sandbox.run(&["set", "stages/kitchen.par", par]).succeeded();
        assert_eq!(findings(&sandbox), ["par-too-low stages/kitchen.par"]);
    }
    let checked = sandbox.run(&["check"]);
    assert_eq!(checked.status, Some(1));
    assert!(checked.output.contains("the fewest pushes are 14"));
    sandbox
        .run(&["set", "stages/kitchen.par", "14"])
        .succeeded();
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
}

#[test]
fn quests_are_finished_though_their_items_were_got_too_early() {
    let sandbox = Sandbox::sample();
    let quests = include_str!("../fixtures/quests-stuck-by-order.ron");
    sandbox.write("sokoban/quests/stuck.ron", quests);
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
    let commands = "coins 200, buy chair, buy desk, buy plant, buy sofa, buy television, \
        accept y, right, right, claim y, accept t, accept u, accept v, accept w, accept x, accept z, claim, state";
    let state = sandbox.play(&["sokoban"], commands).pop().unwrap();
    for id in ["t", "u", "v", "w", "x", "y", "z"] {
        assert_eq!(state["state"]["quests"][id], json!("Complete"), "{id}");
    }
}

#[test]
fn coins_that_a_player_can_spend_first_cannot_be_counted_on() {
    let sandbox = Sandbox::sample();
    // All else pays 745 coins, and the shop costs 442 for one who buys the goldfish before it is given.
    let needing = |coins: u32| {
        let conditions = format!("[CoinsHeld({coins})]");
        sandbox
            .run(&["set", "quests/rainy_day.accept_when", &conditions])
            .succeeded();
        findings(&sandbox)
    };
    assert_eq!(needing(303), [""; 0]);
    assert_eq!(
        needing(304),
        ["stranded-quest quests/rainy_day.accept_when[0]"]
    );
    assert_eq!(
        needing(746),
        ["quest-cannot-start quests/rainy_day.accept_when[0]"]
    );
}
