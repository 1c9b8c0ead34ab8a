//! Real merges and rebases through the driver.

use std::fs;

use serde_json::json;

use crate::sandbox::*;

/// With a space and a quote, which the shell that runs the driver would act on.
const GAME: &str = "it's a/game";

fn run(sandbox: &Sandbox, arguments: &[&str]) -> Outcome {
    sandbox.run(&[&["-C", GAME], arguments].concat())
}

/// A repository on its branch `main`, which has `ours` since it forked from `topic`, which has `theirs`.
fn forked(ours: impl Fn(&Sandbox), theirs: impl Fn(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::sample_in(GAME);
    run(&sandbox, &["setup-git"]).succeeded();
    sandbox.commit();
    sandbox.git("switch --create topic");
    theirs(&sandbox);
    sandbox.commit();
    sandbox.git("switch main");
    ours(&sandbox);
    sandbox.commit();
    sandbox
}

fn set(sandbox: &Sandbox, values: &[(&str, &str)]) {
    for (address, value) in values {
        run(sandbox, &["set", address, value]).succeeded();
    }
}

fn furniture(sandbox: &Sandbox) -> String {
    sandbox.read(&format!("{GAME}/{FURNITURE}"))
}

/// Each side appends a record, changes a field of the desk, and paints a cell of one row.
fn forked_on_the_same_lines() -> Sandbox {
    let side = |id: &'static str, values: [(&'static str, &'static str); 2]| {
        move |sandbox: &Sandbox| {
            let mut text = furniture(sandbox);
            text.insert_str(
                text.rfind(']').unwrap(),
                &format!(
                    "    (id: \"{id}\", name: {{\"en\": \"{id}\"}}, art: \"🪑\", price: 1),\n"
                ),
            );
            sandbox.write(&format!("{GAME}/{FURNITURE}"), text);
            set(sandbox, &values);
        }
    };
    forked(
        side(
            "perch",
            [
                ("furniture/desk.price", "31"),
                ("stages/doorstep.grid[1][1]", "0"),
            ],
        ),
        side(
            "hammock",
            [
                ("furniture/desk.art", "\"🎻\""),
                ("stages/doorstep.grid[1][2]", "0"),
            ],
        ),
    )
}

#[test]
fn a_merge_and_a_rebase_keep_both_sides_of_a_line() {
    for command in ["merge --no-edit topic", "rebase topic"] {
        let sandbox = forked_on_the_same_lines();
        sandbox.git(command);
        let addresses = [
            "furniture/desk.price",
            "furniture/desk.art",
            "furniture/perch.id",
            "furniture/hammock.id",
            "stages/doorstep.grid[1][1]",
            "stages/doorstep.grid[1][2]",
        ];
        let values = addresses.map(|address| run(&sandbox, &["get", address]).succeeded().json());
        assert_eq!(json!(values), json!([31, "🎻", "perch", "hammock", 0, 0]));
        assert_eq!(sandbox.git("status --porcelain"), "");
    }
}

#[test]
fn a_true_conflict_stops_both_with_markers_that_check_reports() {
    for command in ["merge topic", "rebase topic"] {
        let sandbox = forked(
            |sandbox| set(sandbox, &[("furniture/desk.price", "31")]),
            |sandbox| {
                set(
                    sandbox,
                    &[
                        ("furniture/desk.price", "32"),
                        ("furniture/desk.art", "\"🎻\""),
                    ],
                );
            },
        );
        let outcome = sandbox.try_git(command);
        assert!(
            outcome.status == Some(1) && outcome.errors.contains("both sides changed desk.price"),
            "{outcome:?}"
        );
        let text = furniture(&sandbox);
        let marked = &text[text.find("<<<<<<<").unwrap()..text.find(">>>>>>>").unwrap()];
        assert!(
            marked.contains("price: 31")
                && marked.contains("price: 32")
                && marked.lines().count() == 4,
            "{text}"
        );
        assert!(
            text.matches('🎻').count() == 1 && !marked.contains('🎻'),
            "{text}"
        );
        let report = run(&sandbox, &["check", "--format", "json"]).json();
        assert_eq!(
            (&report["errors"], &report["findings"][0]["code"]),
            (&json!(1), &json!("merge-conflict"))
        );
    }
}

#[test]
fn a_clone_with_no_driver_or_one_that_is_gone_merges_as_git_does() {
    for is_registered in [false, true] {
        let sandbox = forked_on_the_same_lines();
        if is_registered {
            let config = sandbox.read(".git/config");
            sandbox.write(
                ".git/config",
                config
                    .replace("playbench'", "gone'")
                    .replace("playbench.exe'", "gone'"),
            );
        } else {
            sandbox.git("config --remove-section merge.playbench");
        }
        assert_eq!(sandbox.try_git("merge topic").status, Some(1));
        let text = furniture(&sandbox);
        assert!(
            ["<<<<<<<", "price: 31", "🎻", "perch", "hammock"]
                .iter()
                .all(|part| text.contains(part)),
            "{text}"
        );
        assert!(!text.contains("ours: "));
    }
}

#[test]
fn setting_up_adds_to_the_attributes_once_and_needs_a_repository() {
    let sandbox = Sandbox::sample();
    sandbox.write(".gitattributes", "*.png binary\r\n*.ron   merge=playbench");
    sandbox
        .run(&["setup-git"])
        .failed_with(1, "not a git repository");
    sandbox.git("init");
    for _ in 0..2 {
        sandbox.run(&["setup-git"]).succeeded();
        assert_eq!(
            sandbox.read(".gitattributes"),
            "*.png binary\r\n*.ron   merge=playbench\r\n*.csv merge=playbench\r\n"
        );
    }
}

#[test]
fn the_driver_knows_the_ids_of_the_project_and_works_outside_any() {
    let sandbox = Sandbox::empty();
    sandbox.write("game/playbench.ron", r#"(format: 1, collections: {"mobs": (files: "mobs.ron", id: Fields(["kind"]), schema: "mob.json")})"#);
    sandbox.write(
        "game/mob.json",
        r#"{"properties": {"kind": {"type": "string"}, "hp": {}}}"#,
    );
    for (path, status) in [("game/mobs.ron", 1), ("mobs.ron", 0)] {
        for (name, text) in [
            ("base", "[]"),
            ("ours", r#"[(kind: "rat", hp: 1)]"#),
            ("theirs", r#"[(kind: "rat", hp: 2)]"#),
        ] {
            sandbox.write(name, text);
        }
        assert_eq!(
            sandbox
                .run(&["merge-driver", "base", "ours", "theirs", path])
                .status,
            Some(status)
        );
        assert!(sandbox.read("ours").contains("hp: 1") && sandbox.read("ours").contains("hp: 2"));
    }
    sandbox.write("theirs", b"\0");
    let ours = sandbox.read("ours");
    sandbox
        .run(&["merge-driver", "base", "ours", "theirs", "a.ron"])
        .failed_with(1, "ours is kept");
    fs::remove_file(sandbox.path("base")).unwrap();
    assert_ne!(
        sandbox
            .run(&["merge-driver", "base", "ours", "theirs", "a.ron"])
            .status,
        Some(0)
    );
    assert_eq!(sandbox.read("ours"), ours);
}

/// Changes a monster, and compares a playtest with the last commit.
fn assert_is_played_against_head(sandbox: &Sandbox, folder: &str) {
    sandbox
        .run(&["-C", folder, "set", "monsters/grub.hp", "41"])
        .succeeded();
    let arguments =
        "playtest defense --only battles/meadow --runs 1 --shard 1/1 --against HEAD".split(' ');
    let report = Outcome::of(sandbox.command(&["-C", folder]).args(arguments))
        .succeeded()
        .json();
    let diff = sandbox
        .run(&["-C", folder, "diff", "--format", "json"])
        .succeeded()
        .json();
    assert_eq!(
        report["changes"],
        json!([{"address": "monsters/grub.hp", "before": 40, "after": 41, "text": "monsters/grub.hp 40 → 41"}])
    );
    assert_eq!(diff, json!({"changes": report["changes"], "others": []}));
}

#[test]
fn a_past_version_has_its_submodules_and_a_submodule_its_folder_in_annotations() {
    let (art, game, studio) = (Sandbox::empty(), Sandbox::sample(), Sandbox::empty());
    art.write(
        "grub.png",
        fs::read(source("core/tests/core/media/dot.png")).unwrap(),
    );
    art.commit();
    let add = |outer: &Sandbox, inner: &Sandbox, folder| {
        outer.git("init");
        Outcome::of(
            outer
                .program("git")
                .args(["submodule", "add"])
                .arg(inner.path(""))
                .arg(folder),
        )
        .succeeded();
    };
    add(&game, &art, "art");
    game.run(&["set", "monsters/grub.art", "\"art/grub.png\""])
        .succeeded();
    game.commit();
    assert_is_played_against_head(&game, ".");

    add(&studio, &game, "games/cat");
    studio.git("submodule update --init --recursive");
    assert_is_played_against_head(&studio, "games/cat");
    studio.write("games/cat/stray.ron", "()");
    let annotations = studio
        .run(&["-C", "games/cat", "check", "--format", "github"])
        .output;
    assert!(
        annotations.starts_with("::warning file=games/cat/stray.ron,"),
        "{annotations}"
    );
}

#[test]
fn line_breaks_that_git_converts_are_no_change() {
    let sandbox = Sandbox::sample();
    sandbox
        .run(&["set", "monsters/grub.name.en", "\"Two lines\""])
        .succeeded();
    let file = "defense/monsters.ron";
    sandbox.write(file, sandbox.read(file).replace("Two lines", "Two\nlines"));
    sandbox.commit();
    let hash = || {
        sandbox.play(&["defense", "--record", ".play.json"], "state");
        serde_json::from_str::<serde_json::Value>(&sandbox.read(".play.json")).unwrap()["content"]
            .clone()
    };
    let before = hash();
    sandbox.git("config core.autocrlf true");
    fs::remove_file(sandbox.path(file)).unwrap();
    sandbox.git("checkout .");
    assert!(sandbox.read(file).contains("Two\r\nlines"));
    assert_eq!(hash(), before);
    assert_is_played_against_head(&sandbox, ".");
}

#[test]
#[ignore = "needs git-lfs"]
fn with_tools_a_past_version_has_its_records_from_lfs() {
    let sandbox = Sandbox::empty();
    sandbox.git("init");
    sandbox.git("lfs install --local");
    sandbox.git("lfs track *.ron *.png");
    copy_folder(&source("content"), &sandbox.path("game"));
    sandbox.write(
        "game/dot.png",
        fs::read(source("core/tests/core/media/dot.png")).unwrap(),
    );
    sandbox.commit();
    assert!(
        sandbox
            .git("show HEAD:game/defense/monsters.ron")
            .starts_with("version https://git-lfs")
    );
    assert_is_played_against_head(&sandbox, "game");
}
