//! Users' text stays text in what the commands print.

use serde_json::json;

use crate::sandbox::*;

/// Text that would start a line, command a CI runner, clear the terminal and reverse what follows.
const HOSTILE: &str = "x\n::error::INJECTED ##[error]\x1b[2J\u{9b}\u{202e}\rINJECTED";

/// What of it an id may hold.
const ID: &str = "a\u{202e}b";

/// Runs a command as on a terminal, which is to print the user's text, harmless.
#[track_caller]
fn assert_harmless(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    let mut command = sandbox.command(arguments);
    let outcome = Outcome::of(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    let printed = format!("{}{}", outcome.output, outcome.errors);
    assert!(printed.contains(r"\u202e"), "{outcome:?}");
    for raw in ["\x1b[2J", "\u{9b}", "\u{202e}", "\r", "##["] {
        assert!(!printed.contains(raw), "{raw:?} in {outcome:?}");
    }
    for line in printed.lines().map(str::trim_start) {
        let is_own = line.starts_with("::error file=") || line.starts_with("::warning file=");
        assert!(
            is_own || !(line.starts_with("::") || line.starts_with(r"\u003a:error::INJ")),
            "{outcome:?}"
        );
    }
    outcome
}

fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("playbench.ron", r#"(format: 1, games: ["sokoban"], collections: {"items": (files: "items/*.ron", schema: "item.json")})"#);
    sandbox.write("item.json", r#"{"properties": {"id": {"type": "string"}, "note": {"type": "string"}, "needs": {"x-ref": "items"}}}"#);
    sandbox.write(
        "items/all.ron",
        format!("[(id: \"{ID}\", note: {HOSTILE:?}, needs: \"{ID}\")]"),
    );
    sandbox
}

#[cfg(unix)]
#[test]
fn content_and_file_names_stay_text_in_findings() {
    let sandbox = project();
    let file = format!("items/{HOSTILE}.ron");
    sandbox.write(
        &file,
        format!("(id: \"b\", /* \x1b[2J\u{202e} ##[x] */ needs: 5, note: 7)\n// {ID}"),
    );
    sandbox.write("::error::INJECTED.ron", "()");
    let text = assert_harmless(&sandbox, &["check"]).output;
    assert!(
        text.contains(r"/* \u001b[2J\u202e \u0023#[x] */ needs: 5"),
        "{text}"
    );
    let plain = sandbox.run(&["check"]).output;
    assert_eq!(
        plain.lines().find_map(|line| line.find("5, note")),
        plain
            .lines()
            .skip_while(|line| !line.contains("5, note"))
            .find_map(|line| line.find('^')),
        "{plain}"
    );
    assert_harmless(&sandbox, &["check", "--format", "github"]);
    let report = assert_harmless(&sandbox, &["check", "--format", "json"]).json();
    assert!(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["file"] == file)
    );
    assert_harmless(&sandbox, &["get", "items/b.needs"]);
    assert_harmless(&sandbox, &["export", "--all", "out"]);

    sandbox.write(&file, format!("(id: \"b\", needs: \"{ID}\")"));
    assert_harmless(&sandbox, &["refs", &format!("items/{ID}")]);
    sandbox.write(&file, "(id: \"b\", needs: ");
    assert_harmless(&sandbox, &["rename", &format!("items/{ID}"), "c"]);
    assert_harmless(&sandbox, &["set", "items/b.note", "\"\""]);
}

#[test]
fn values_and_titles_stay_text_and_json_keeps_them() {
    let sandbox = project();
    let note = assert_harmless(&sandbox, &["get", &format!("items/{ID}.note")]);
    assert_eq!(note.json(), json!(HOSTILE));
    assert_harmless(&sandbox, &["rename", &format!("items/{ID}"), "c"]).succeeded();
    let title = "A ##[error]\x1b[2J\u{9b}\u{202e}";
    sandbox.write("set.xsb", format!("#####\n#@$.#\n#####\nTitle: {title}\n"));
    assert_harmless(&sandbox, &["solve", "set.xsb"]).succeeded();
    let line = assert_harmless(&sandbox, &["solve", "set.xsb", "--format", "json"]);
    assert_eq!(line.json()["title"], title);
}

#[test]
fn arguments_stay_text_in_every_refusal() {
    let sandbox = project();
    let flag = format!("--format={HOSTILE}");
    for arguments in [
        &[HOSTILE][..],
        &["check", &flag],
        &["-C", HOSTILE, "check"],
        &["solve", HOSTILE],
        &["replay", HOSTILE],
        &["play", HOSTILE, "--headless"],
        &["playtest", HOSTILE],
        &["import", "items", HOSTILE],
        &["set", HOSTILE, "1"],
    ] {
        assert_ne!(assert_harmless(&sandbox, arguments).status, Some(0));
    }
}

#[test]
fn a_change_and_a_report_stay_text() {
    let sandbox = Sandbox::sample();
    sandbox.write("set.xsb", format!("#####\n#@$.#\n#####\nStage-Id: {ID}\n"));
    assert_harmless(&sandbox, &["import", "stages", "set.xsb"]).succeeded();
    assert_harmless(&sandbox, &["export", "stages", &format!("{ID}.xsb")]).succeeded();
    let subject = format!("stages/{ID}");
    for format in ["text", "json", "markdown"] {
        let flags = ["--only", &subject, "--runs", "1", "--format", format];
        assert_harmless(&sandbox, &[&["playtest", "sokoban"][..], &flags].concat());
    }
}
