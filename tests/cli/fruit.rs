//! Fruit Merge over pipes, with its save and its recordings.

use serde_json::json;

use crate::sandbox::*;

#[test]
fn a_first_drop_works_at_once_and_two_of_a_kind_merge() {
    let answers = Sandbox::sample().play(
        &["fruit"],
        "drop -1, step 90, drop -1, step 200, drop NaN, next durian",
    );
    let (dropped, merged) = (&answers[0]["state"], &answers[3]["state"]);
    let first = &dropped["fruits"][0];
    assert_eq!(
        [&first["level"], &first["x"], &first["y"]],
        [&json!(1), &json!(-1.0), &json!(8.15)]
    );
    assert_eq!(
        json!([
            merged["fruits"][0]["level"],
            merged["fruits"][1],
            merged["score"],
            merged["next"],
            merged["over"],
            merged["tick"]
        ]),
        json!([2, null, 1, 1, false, 290])
    );
    assert_eq!(answers[4]["message"], "`drop` is used as `drop X`");
    assert!(
        answers[5]["message"]
            .as_str()
            .unwrap()
            .contains("no `durian` in `fruits`")
    );
}

#[test]
fn the_ranking_outlasts_quitting() {
    let (sandbox, flags) = (Sandbox::sample(), ["fruit", "--save", "save.json"]);
    sandbox.play(
        &flags,
        "drop 0, step 90, drop 0, step 90, leave, name 민지 Kim",
    );
    assert_eq!(
        sandbox.play(&flags, "state")[0]["state"]["ranking"],
        json!([{"name": "민지 Kim", "score": 1}])
    );
}

#[test]
fn versus_between_bots_is_recorded_and_replays() {
    let sandbox = Sandbox::sample();
    let answers = sandbox.play(
        &[
            "fruit",
            "--start",
            "versus",
            "--bot",
            "--record",
            "play.json",
        ],
        "step 1500",
    );
    assert!(answers[0]["state"]["rival"]["score"].as_u64().unwrap() > 0);
    assert!(sandbox.read("play.json").contains("\"rival "));
    sandbox
        .run(&["replay", "play.json", "--headless"])
        .succeeded();
    sandbox
        .run(&["set", "fruits/cherry.score", "2"])
        .succeeded();
    assert_eq!(
        sandbox.run(&["replay", "play.json", "--headless"]).status,
        Some(1)
    );
}
