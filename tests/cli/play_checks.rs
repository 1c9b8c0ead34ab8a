//! Findings on cards and battles.

use serde_json::json;

use crate::playtest::{from_beside, playtest, set};
use crate::sandbox::*;

/// The code and the id of each finding on the sample with these cards.
fn findings_on(cards: &[(&str, &str)]) -> Vec<String> {
    let sandbox = Sandbox::sample();
    let card = |(id, fields): &(&str, &str)| {
        format!(
            r#"(id: "{id}", name: {{"en": "A", "ko": "A"}}, animal: "pig", art: "🍲", reveal: "drift", {fields}),"#
        )
    };
    let cards = String::from_iter(cards.iter().map(card));
    sandbox.write("duel/skills/added.ron", format!("[{cards}]"));
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let line = |finding: &serde_json::Value| {
        let [code, address] = ["code", "address"].map(|key| finding[key].as_str().unwrap());
        format!("{code} {}", address.split('.').next().unwrap())
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn doubtful_cards_get_a_finding_each_and_one_that_dies_out_gets_none() {
    let found = findings_on(&[
        (
            "echo",
            "rules: [(on: HitDealt, effects: [If(when: Chance(10.0), then: [Perform(Ranged)])])]",
        ),
        ("nop", "effects: [If(when: Chance(0.0), then: [Heal(5)])]"),
        ("stun", "modifiers: [Stun]"),
        (
            "bomb",
            "rules: [(on: Every(0.05), effects: [Repeat(times: 1000, effects: [Projectile(speed: 1.0, seconds: 60.0, effects: [Heal(1)])])])]",
        ),
        (
            "ping",
            "rules: [(on: HitDealt, effects: [Projectile(way: ToFoe, speed: 10.0, effects: [Drain(5)])])]",
        ),
        (
            "pong",
            "rules: [(on: Impact, effects: [On(target: Foe, effects: [Damage(5)])])]",
        ),
    ]);
    assert_eq!(
        found,
        [
            "does-nothing skills/nop",
            "stuns-for-good skills/stun",
            "floods-arena skills/bomb",
            "feeds-itself skills/pong"
        ]
    );
}

#[test]
fn without_runs_an_undecided_subject_is_played_further_on_both_versions_for_any_jobs() {
    let (sandbox, before) = (Sandbox::sample(), Sandbox::sample());
    set(
        &sandbox,
        "stages/porch.targets",
        "[(metric: WinRate, at_least: 0.99)]",
    );
    sandbox
        .run(&["rename", "stages/porch", "veranda"])
        .succeeded();
    let run = |flags: &str| {
        let arguments = format!(
            "sokoban --only veranda,doorstep --against {} {flags}",
            from_beside(&before)
        );
        playtest(&sandbox, &arguments).succeeded()
    };
    let report = run("--format json --jobs 1").json();
    assert_eq!(report, run("--format json --jobs 3").json());
    assert_eq!(
        json!([report["runs"], report["extended"]]),
        json!([200, [{"subject": "stages/veranda", "runs": 400}]])
    );
    for result in report["results"].as_array().unwrap() {
        assert_eq!(result["before"]["low"], result["low"], "{result}");
        if result["metric"] == "win_rate" {
            let is_extended = result["subject"] == "stages/veranda";
            assert_eq!(result["samples"], if is_extended { 400 } else { 200 });
        }
    }
    assert_eq!(run("--shard 1/1").json()["extended"], json!([]));
    for format in ["text", "markdown", "html"] {
        let extended = run(&format!("--format {format}")).output;
        assert!(
            extended.contains("and up to 400 for 1 subject"),
            "{extended}"
        );
        let fixed = run(&format!("--runs 200 --format {format}")).output;
        let named = "stages/veranda win_rate is 100% (98 to 100%), and its target is at least 99%: undecided";
        assert!(fixed.contains(named), "{fixed}");
    }
}

#[test]
fn a_target_with_too_few_runs_for_a_figure_fails() {
    let outcome = playtest(&Sandbox::sample(), "fruit --runs 2");
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.errors.contains("1 failing undecided target"),
        "{outcome:?}"
    );
}

#[test]
fn a_battle_that_no_shard_wins_fails_when_they_are_merged() {
    let sandbox = Sandbox::sample();
    set(&sandbox, "monsters/grub.hp", "40000");
    set(&sandbox, "battles/meadow.targets", "[]");
    for shard in ["1", "2"] {
        let arguments = format!("defense --only meadow --runs 8 --shard {shard}/2");
        let printed = playtest(&sandbox, &arguments).succeeded();
        assert_eq!(printed.json()["broken"], json!([]));
        sandbox.write(shard, printed.output);
    }
    for format in ["text", "json", "markdown", "html"] {
        let merged = playtest(&sandbox, &format!("--merge 1 2 --format {format}"));
        assert_eq!(merged.status, Some(1));
        assert!(
            merged
                .output
                .contains("battles/meadow is never won, in 8 runs"),
            "{merged:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_revision_has_what_its_symbolic_links_lead_to() {
    let (sandbox, outside) = (Sandbox::empty(), Sandbox::empty());
    copy_folder(&source("content"), &sandbox.path("content"));
    let link = |name: &str, moved_to: std::path::PathBuf, target: &str| {
        let place = sandbox.path(&format!("content/defense/{name}"));
        std::fs::rename(&place, moved_to).unwrap();
        std::os::unix::fs::symlink(target, place).unwrap();
    };
    link("battles", sandbox.path("shared"), "../../shared");
    let unversioned = format!("../../{}/sounds", from_beside(&outside));
    link("sounds", outside.path("sounds"), &unversioned);
    for command in ["init -q", "add .", "commit -q -m Sample"] {
        sandbox.git(command);
    }
    let gold = sandbox.get("battles/meadow.gold");
    set(&sandbox, "battles/meadow.gold", "777");
    let report = playtest(
        &sandbox,
        "defense --only meadow --runs 1 --against HEAD --format json",
    );
    let changes = &report.succeeded().json()["changes"];
    assert_eq!(
        json!([changes[0]["before"], changes[0]["after"], changes[1]]),
        json!([gold, 777, null])
    );
}

#[test]
fn no_report_passes_on_a_command_for_the_terminal_or_a_ci_runner() {
    let (sandbox, before) = (Sandbox::sample(), Sandbox::sample());
    set(
        &sandbox,
        "stages/porch.title.en",
        r#""\u{9b}2J ##[error]a""#,
    );
    for format in ["text", "json", "markdown", "html"] {
        let arguments = format!(
            "sokoban --only porch --runs 1 --format {format} --against {}",
            from_beside(&before)
        );
        let printed = playtest(&sandbox, &arguments).succeeded().output;
        assert!(
            printed.contains(r"\u0023#[error]a") && !printed.contains('\u{9b}'),
            "{printed}"
        );
    }
}
