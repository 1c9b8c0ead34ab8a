//! Recordings that are kept in the project, as tests.

use serde_json::{Value as Json, json};

use crate::sandbox::*;

const KEPT: &str = "defense/recordings/first_win.json";

fn with_a_win() -> Sandbox {
    let sandbox = Sandbox::sample();
    sandbox.write(KEPT, "");
    sandbox.play(&["defense", "--bot", "--record", KEPT], "step 12000");
    sandbox
}

fn findings(sandbox: &Sandbox) -> Json {
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|finding| {
            json!([
                finding["code"],
                finding["severity"],
                finding["file"],
                finding["message"]
            ])
        })
        .collect()
}

#[test]
fn check_warns_of_a_play_that_ends_otherwise_until_that_is_accepted() {
    let sandbox = with_a_win();
    sandbox
        .run(&["rename", "battles/meadow", "lawn"])
        .succeeded();
    assert_eq!(findings(&sandbox), json!([]));
    sandbox
        .run(&["set", "monsters/grub.hp", "4000"])
        .succeeded();
    let message =
        "this play no longer ends as recorded: result won → lost, wave 5 → 1, score 100 → 0";
    assert_eq!(
        findings(&sandbox),
        json!([["changed-outcome", "warning", KEPT, message]])
    );
    Sandbox::sample()
        .run(&["replay", sandbox.path(KEPT).to_str().unwrap(), "--update"])
        .failed_with(1, "it is a test of another project");
    sandbox.run(&["replay", KEPT, "--update"]).succeeded();
    assert_eq!(findings(&sandbox), json!([]));
}

#[test]
fn a_recording_that_cannot_be_played_says_why_unless_its_game_does_not_load() {
    let sandbox = with_a_win();
    let good = sandbox.read(KEPT);
    for (text, words) in [
        (good[..40].to_owned(), "it is damaged"),
        (
            good.replace("\"defense\"", "\"chess\""),
            "`chess` is not among the `games`",
        ),
        (
            good.replacen("\"summon\"", "\"battle moon\"", 1),
            "input 1, `battle moon`: there is no `moon`",
        ),
    ] {
        sandbox.write(KEPT, text);
        let found = findings(&sandbox);
        assert!(
            found[0][0] == "broken-recording" && found[0][3].as_str().unwrap().contains(words),
            "{found}"
        );
    }
    sandbox.write("defense/units.ron", "[");
    assert!(
        findings(&sandbox)
            .as_array()
            .unwrap()
            .iter()
            .all(|finding| finding[2] != KEPT)
    );
}
