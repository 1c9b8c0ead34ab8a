use std::fs;

use insta::assert_snapshot;
use serde_json::json;

use crate::sandbox::*;

/// The sample, with a change of each kind since its commit.
fn changed() -> Sandbox {
    let sandbox = Sandbox::sample_in(".");
    for arguments in [
        ["set", "furniture/desk.price", "30"],
        ["set", "stages/doorstep.grid[1][1]", "0"],
        ["rename", "monsters/grub", "maggot"],
    ] {
        sandbox.run(&arguments).succeeded();
    }
    sandbox.write(
        "sokoban/stages/nook.csv",
        "0,0,0,0,0\n0,5,3,2,0\n0,0,0,0,0\n",
    );
    sandbox.write("notes.json", "{}");
    sandbox
}

#[test]
fn text_has_records_fields_and_pictures() {
    let output = changed().run(&["diff"]).succeeded().output;
    let lines = Vec::from_iter(
        output
            .lines()
            .filter(|line| !line.ends_with("grub → maggot")),
    );
    assert_snapshot!(lines.join("\n"), @r"
    stages/doorstep: 1 tile painted
        █████████████████████  →  █████████████████████
        ███[·] ·  ·  ·  · ███     ███[█] ·  ·  ·  · ███
        ███ p  ·  b  ·  g ███     ███ p  ·  b  ·  g ███
        ███ ·  ·  ·  ·  · ███     ███ ·  ·  ·  ·  · ███
        █████████████████████     █████████████████████
        █ wall   · floor   g goal   b box   p player
        B2: floor → wall
    stages/nook: added
        ███████████████
        ███ p  b  g ███
        ███████████████
        █ wall   g goal   b box   p player
    furniture/desk.price: 20 → 30
    monsters/maggot: renamed from grub
    notes.json: added
    20 changes since HEAD
    ");
}

#[test]
fn json_has_the_keys_of_a_playtest_and_a_folder_can_be_compared_with() {
    let (sandbox, before) = (changed(), Sandbox::sample());
    let diff = sandbox
        .run(&["diff", "--format", "json"])
        .succeeded()
        .json();
    for expected in [
        json!({"address": "furniture/desk.price", "before": 20, "after": 30, "text": "furniture/desk.price 20 → 30"}),
        json!({"address": "monsters/maggot", "before": "grub", "after": "maggot", "text": "monsters/maggot renamed from grub"}),
        json!({"address": "stages/nook", "before": null, "after": null, "text": "stages/nook added"}),
    ] {
        assert!(
            diff["changes"].as_array().unwrap().contains(&expected),
            "{diff}"
        );
    }
    assert_eq!(
        diff["others"],
        json!([{"subject": "notes.json", "text": "added"}])
    );
    let folder = before.path("");
    assert_eq!(
        sandbox
            .run(&["diff", folder.to_str().unwrap(), "--format", "json"])
            .json(),
        diff
    );
    sandbox
        .run(&["diff", "nothing"])
        .failed_with(1, "no such commit");
}

#[test]
fn a_record_that_has_no_was_is_renamed_whatever_its_id_is() {
    let sandbox = Sandbox::empty();
    sandbox.write("playbench.ron", r#"(format: 1, collections: {"mobs": (files: "mobs.ron", id: MapKey, schema: "any.json"), "maps": (files: "maps/*.ron", id: FileName, schema: "any.json")})"#);
    sandbox.write("mobs.ron", r#"{"rat": (hp: 5), "bat": (hp: 2)}"#);
    sandbox.write("any.json", "{}");
    sandbox.write("maps/cave.ron", "(depth: 3)");
    sandbox.commit();
    sandbox.write("mobs.ron", r#"{"owl": (hp: 9), "mouse": (hp: 5)}"#);
    sandbox.run(&["rename", "maps/cave", "pit"]).succeeded();
    assert_snapshot!(sandbox.run(&["diff"]).succeeded().output, @r"
    mobs/owl: added, with hp 9
    mobs/mouse: renamed from rat
    mobs/bat: deleted
    maps/pit: renamed from cave
    4 changes since HEAD
    ");
}

#[test]
fn a_level_is_drawn_with_its_tiles_and_only_assets_with_other_bytes_differ() {
    let sandbox = Sandbox::of("cli/templates/dungeon");
    sandbox.commit();
    assert_eq!(
        sandbox.run(&["diff"]).succeeded().output,
        "No changes since HEAD\n"
    );
    sandbox
        .run(&["set", "levels/hall.walls[0][0]", "0"])
        .succeeded();
    let page = sandbox
        .run(&["diff", "--format", "html"])
        .succeeded()
        .output;
    assert_eq!(
        ["data:image/png;base64,", "<rect "].map(|part| page.matches(part).count()),
        [2, 2]
    );
    let floor = sandbox.read("levels/hall.floor.csv");
    sandbox.write("levels/hall.floor.csv", floor.split_once('\n').unwrap().1);
    assert!(
        sandbox
            .run(&["diff"])
            .output
            .contains("hall.walls.csv: cannot be compared: hall.")
    );
    sandbox.write("levels/hall.floor.csv", floor);
    sandbox.write(
        "enemies.ron",
        sandbox
            .read("enemies.ron")
            .replacen("hp:", "speed: 9, hp:", 1),
    );
    assert!(
        sandbox
            .run(&["diff"])
            .output
            .ends_with("enemies.ron: changed\n2 changes and 1 new error since HEAD\n")
    );
    fs::copy(
        source("core/tests/core/media/dot.png"),
        sandbox.path("art/dungeon.png"),
    )
    .unwrap();
    assert!(
        sandbox
            .run(&["diff"])
            .succeeded()
            .output
            .contains("art/dungeon.png: changed\n")
    );
}

#[test]
fn a_broken_file_is_not_taken_for_deleted_records() {
    let sandbox = Sandbox::sample_in(".");
    sandbox.write(FURNITURE, "[(id: \"desk\", ");
    let outcome = sandbox.run(&["diff"]);
    assert!(
        outcome.status == Some(1) && outcome.errors.contains("furniture.ron:1:"),
        "{outcome:?}"
    );
    assert!(
        outcome
            .output
            .starts_with("sokoban/furniture.ron: cannot be compared")
            && !outcome.output.contains("deleted")
    );
    sandbox.write("playbench.ron", "(");
    sandbox
        .run(&["diff"])
        .failed_with(1, "nothing can be compared: playbench.ron:1:");
}

#[test]
fn all_of_a_project_that_the_revision_lacks_is_added_and_markdown_fits_a_comment() {
    let sandbox = Sandbox::empty();
    sandbox.write("README", "");
    sandbox.commit();
    copy_folder(&source("content"), &sandbox.path("content"));
    assert!(
        sandbox
            .run(&["diff"])
            .succeeded()
            .output
            .contains("furniture/desk: added")
    );
    let markdown = sandbox
        .run(&["diff", "--format", "markdown"])
        .succeeded()
        .output;
    assert!(markdown.len() < 65_536 && markdown.contains("There is no room for"));
}

#[test]
fn the_text_of_content_stays_text() {
    let sandbox = Sandbox::sample_in(".");
    let name = r#""<b>a|b</b> ``` @all\n::error::x\u{1b}""#;
    sandbox
        .run(&["set", "furniture/desk.name.en", name])
        .succeeded();
    let printed = |format| {
        sandbox
            .run(&["diff", "--format", format])
            .succeeded()
            .output
    };
    assert!(printed("text").contains(r"Desk → <b>a|b</b> ``` @all\n::error::x\u001b"));
    assert!(
        printed("markdown")
            .contains(r"| `Desk` | ```` <b>a\|b</b> ``` @all\n::error::x\u001b ```` |")
    );
    assert!(
        printed("html").contains("<ins>&lt;b&gt;a|b&lt;/b&gt; ")
            && !printed("html").contains("<b>")
    );
}
