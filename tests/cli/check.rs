use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::*;

/// The broken project, in a folder of a repository.
fn broken_in_repository() -> Sandbox {
    let sandbox = Sandbox::empty();
    copy_folder(&source("tests/fixtures/broken"), &sandbox.path("game/data"));
    sandbox.write(".git/HEAD", "");
    sandbox
}

fn check_broken(format: &str) -> Outcome {
    let sandbox = broken_in_repository();
    let outcome = Outcome::of(
        sandbox
            .command(&["check", "-C", "data", "--format", format])
            .current_dir(sandbox.path("game")),
    );
    assert_eq!((outcome.status, outcome.errors.as_str()), (Some(1), ""));
    outcome
}

#[test]
fn the_sample_and_a_strangers_project_are_clean() {
    assert!(
        Sandbox::sample()
            .run(&["check", "--deny-warnings"])
            .succeeded()
            .output
            .ends_with("0 errors, 0 warnings\n")
    );
    let report = Sandbox::of("tests/fixtures/garden")
        .run(&["check", "--format", "json"])
        .succeeded()
        .json();
    assert_eq!(
        report,
        json!({"findings": [], "errors": 0, "warnings": 0, "files": 6, "records": 3})
    );
}

#[test]
fn text() {
    assert_snapshot!(check_broken("text").output, @r#"
    warning[unclaimed-file]: no collection claims this file, so nothing in it is checked or played
     --> notes.csv:1:1
      |
    1 | 1,2
      | ^
      |
      = help: move it to a collection's folder, or add a collection to playbench.ron

    error[syntax]: a comma is missing here
     --> sokoban/furniture.ron:3:36
      |
    3 |     (id: "desk", name: {"ko": "책상"} art: "📚", price: 20),
      |                                      ^

    error[unknown-field]: there is no field `pirce`
     --> sokoban/furniture.ron:4:48
      |
    4 |     (id: "lamp", name: {"ko": "램프"}, art: "💡", pirce: 10),
      |                                                   ^^^^^
      |
      = help: did you mean `price`?

    error[unknown-reference]: there is no `dsek` in `furniture`
     --> sokoban/furniture.ron:5:71
      |
    5 |     (id: "sofa", name: {"ko": "소파"}, art: "🛋️", price: 25, requires: ["dsek"]),
      |                                                                        ^^^^^^
      |
      = help: did you mean `desk`?

    error[unknown-tile]: cell D2 holds `x`, which is no tile code
     --> sokoban/stages/first, draft.csv:2:7
      |
    2 | 0,5,3,x,0
      |       ^
      |
      = help: the codes are 0 wall, 1 floor, 2 goal, 3 box, 4 outside, 5 player, 6 box on goal, 7 player on goal

    Checked 5 records in 6 files: 4 errors, 1 warning
    "#);
}

#[test]
fn json_has_the_promised_keys() {
    let report = check_broken("json").json();
    assert_eq!(
        (&report["errors"], &report["warnings"]),
        (&json!(4), &json!(1))
    );
    let expected = json!({"code": "unknown-reference", "severity": "error", "file": FURNITURE, "line": 5, "column": 71,
        "message": "there is no `dsek` in `furniture`", "help": "did you mean `desk`?", "address": "furniture/sofa.requires[0]"});
    assert_eq!(report["findings"][3], expected);
    assert_eq!(report["findings"][1].get("help"), Some(&json!(null)));
}

#[test]
fn github_gives_paths_from_the_repository() {
    assert_snapshot!(check_broken("github").output, @r"
    ::warning file=game/data/notes.csv,line=1,col=1,title=unclaimed-file::no collection claims this file, so nothing in it is checked or played%0Ahelp: move it to a collection's folder, or add a collection to playbench.ron
    ::error file=game/data/sokoban/furniture.ron,line=3,col=36,title=syntax::a comma is missing here
    ::error file=game/data/sokoban/furniture.ron,line=4,col=48,title=unknown-field::there is no field `pirce`%0Ahelp: did you mean `price`?
    ::error file=game/data/sokoban/furniture.ron,line=5,col=71,title=unknown-reference::there is no `dsek` in `furniture`%0Ahelp: did you mean `desk`?
    ::error file=game/data/sokoban/stages/first%2C draft.csv,line=2,col=7,title=unknown-tile::cell D2 holds `x`, which is no tile code%0Ahelp: the codes are 0 wall, 1 floor, 2 goal, 3 box, 4 outside, 5 player, 6 box on goal, 7 player on goal
    Checked 5 records in 6 files: 4 errors, 1 warning
    ");
}

#[test]
fn sarif_gives_paths_from_the_repository() {
    let log = check_broken("sarif").json();
    let result = &log["runs"][0]["results"][4];
    assert_eq!(
        (&log["version"], &result["ruleId"], &result["level"]),
        (&json!("2.1.0"), &json!("unknown-tile"), &json!("error"))
    );
    let place = json!({"artifactLocation": {"uri": "game/data/sokoban/stages/first%2C%20draft.csv"}, "region": {"startLine": 2, "startColumn": 7, "endLine": 2, "endColumn": 8}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

/// A project whose own rule fails on twelve records, with a message that has braces and a link.
fn with_a_broken_rule() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "playbench.ron",
        r#"(format: 1, collections: {"a": (files: "a.ron", schema: "a.json")},
        rules: [(collection: "a", code: "unnamed", check: "name == 'x'", message: "{name}")])"#,
    );
    sandbox.write("a.json", r#"{"properties": {"name": {"type": "string"}}}"#);
    let records = (0..12).map(|id| format!("(id: \"r{id}\", name: \"{{0}} [a](b)\"),\n"));
    sandbox.write("a.ron", format!("[\n{}]", String::from_iter(records)));
    sandbox
}

#[test]
fn github_logs_the_place_of_each_finding_that_it_does_not_show() {
    let output = with_a_broken_rule()
        .run(&["check", "--format", "github"])
        .output;
    let have_places = Vec::from_iter(
        output
            .lines()
            .take(12)
            .map(|line| line.contains("::a.ron:")),
    );
    assert_eq!(
        have_places,
        [[false; 10].as_slice(), &[true; 2]].concat(),
        "{output}"
    );
}

#[test]
fn sarif_describes_each_rule_and_has_no_placeholder_or_link() {
    let run = with_a_broken_rule()
        .run(&["check", "--format", "sarif"])
        .json()["runs"][0]
        .take();
    assert_eq!(run["results"][0]["message"]["text"], r"{{0}} \[a\](b)");
    assert_eq!(
        run["tool"]["driver"]["rules"][0]["fullDescription"]["text"],
        "A record of `a` breaks the project's rule `name == 'x'`"
    );
    let rules = check_broken("sarif").json()["runs"][0]["tool"]["driver"]["rules"].take();
    assert_eq!(
        rules[2]["shortDescription"]["text"],
        "The type has no such field, and its schema does not allow others"
    );
}

#[test]
#[ignore = "needs the file that SARIF_SCHEMA names"]
fn with_tools_sarif_passes_its_schema() {
    let schema = std::fs::read_to_string(std::env::var("SARIF_SCHEMA").unwrap()).unwrap();
    // Its pattern for a language has a stray bracket, which makes it no regular expression.
    let schema = serde_json::from_str(&schema.replace("{2}]?$", "{2}$")).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    assert!(!validator.is_valid(&json!({"version": "2.1.0", "runs": [{}]})));
    let [own, clean] = [with_a_broken_rule(), Sandbox::sample()]
        .map(|own| own.run(&["check", "--format", "sarif"]));
    for log in [check_broken("sarif"), own, clean] {
        validator.validate(&log.json()).unwrap();
    }
}

#[test]
fn a_warning_fails_only_when_denied() {
    let sandbox = Sandbox::sample();
    sandbox.write("stray.ron", "()");
    assert_eq!(
        [&["check"][..], &["check", "--deny-warnings"]]
            .map(|arguments| sandbox.run(arguments).status),
        [Some(0), Some(1)]
    );
}

#[test]
fn text_stops_at_two_hundred_findings() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        "sokoban/furniture/many.ron",
        format!("[{}]", "5,\n".repeat(250)),
    );
    let text = sandbox.run(&["check"]).output;
    assert!(
        text.matches("error[wrong-type]").count() == 200 && text.contains("and 50 more findings"),
        "{text}"
    );
}

#[test]
fn a_closed_pipe_is_no_panic_and_no_pass() {
    let sandbox = broken_in_repository();
    for (arguments, status) in [
        (&["check"][..], 1),
        (&["get", "furniture/sofa.price"], 1),
        (&["completions", "bash"], 0),
        (&["play", "sokoban", "--headless"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(
            sandbox
                .command(arguments)
                .args(["-C", "game/data"])
                .stdout(writer),
        );
        assert!(
            outcome.status == Some(status) && !outcome.errors.contains("panicked"),
            "{arguments:?}: {outcome:?}"
        );
    }
}

#[test]
fn watch_reports_again_after_a_save() {
    let sandbox = Sandbox::of("tests/fixtures/garden");
    let mut child = sandbox
        .command(&["check", "--watch", "--format", "json"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let first = reports.next().unwrap();
    sandbox.write("beds/north.ron", "(grows: Some(\"beans\"))");
    let second = reports.next().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(
        first.contains("\"errors\":0") && second.contains("unknown-reference"),
        "{first}{second}"
    );
}
