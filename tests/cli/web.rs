//! What `export --web` writes, and what it refuses. The site itself is played in `web/test`.

use std::fs;
use std::io::Read;

use playbench_authoring::export::GamePack;
use playbench_core::Project;

use crate::engines::snapshot;
use crate::sandbox::{Outcome, Sandbox, source};

/// The sample in `game`, with a stand-in for the player beside it.
fn with_player() -> Sandbox {
    let sandbox = Sandbox::sample_in("game");
    sandbox.write("player/player.js", "glue");
    let revision = option_env!("PLAYBENCH_REV").unwrap_or_default();
    sandbox.write("player/player_bg.wasm", format!("module {revision}"));
    sandbox
}

fn export(sandbox: &Sandbox, more: &[&str]) -> Outcome {
    let mut command = sandbox.command(&[&["-C", "game", "export", "--web", "site"], more].concat());
    Outcome::of(command.env("PLAYBENCH_WEB_PLAYER", sandbox.path("player")))
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = sandbox.read(file);
    assert!(text.contains(old), "{file}");
    sandbox.write(file, text.replacen(old, new, 1));
}

fn definitions() -> Vec<playbench_core::GameDefinition> {
    vec![
        <playbench_sokoban::rules::Sokoban as playbench_sim::Game>::definition(),
        <playbench_defense::rules::Defense as playbench_sim::Game>::definition(),
    ]
}

fn published(sandbox: &Sandbox) -> Project {
    GamePack::open(
        &fs::read(sandbox.path("site/content.zip")).unwrap(),
        definitions(),
    )
    .unwrap()
}

#[track_caller]
fn refused(sandbox: &Sandbox, more: &[&str], words: &str) {
    let before = snapshot(&sandbox.path(""));
    export(sandbox, more).failed_with(1, words);
    assert!(snapshot(&sandbox.path("")) == before);
}

#[test]
fn the_site_has_the_chosen_games_records_and_nothing_private() {
    let sandbox = with_player();
    edit(
        &sandbox,
        "game/playbench.ron",
        r#""2048", "defense", "duel", "fruit"],"#,
        r#""defense"], // SECRET
        ignore: ["2048", "duel", "fruit"], collections: {"words": (files: "say.ron", game_words: true)},"#,
    );
    sandbox.write(
        "game/say.ron",
        r#"[(id: "web-send", /* SECRET */ text: {"en": "</script>{version}"}),
        (id: "defense-title", text: {"en": "SECRET"})]"#,
    );
    sandbox.write(
        "game/sokoban/art/SECRET.svg",
        sandbox.read("game/sokoban/art/desk.svg"),
    );
    edit(
        &sandbox,
        "game/sokoban/furniture.ron",
        "\n    (",
        r#" // SECRET
        (id: "lamp_to_be", draft: true, name: {"en": "SECRET"}, art: "sokoban/art/SECRET.svg", price: 1), ("#,
    );
    for (address, value) in [
        ("stages/attic.title.en", r#""SECRET""#),
        ("stages/attic.draft", "true"),
    ] {
        sandbox
            .run(&["-C", "game", "set", address, value])
            .succeeded();
    }
    export(&sandbox, &["--games", "sokoban"]).succeeded();

    let (public, own) = (
        published(&sandbox),
        Project::open(&sandbox.path("game"), definitions()).unwrap(),
    );
    assert!(public.findings().iter().all(|finding| !finding.is_error()));
    assert_eq!(
        Vec::from_iter(public.games().map(|game| game.name)),
        ["sokoban"]
    );
    for collection in public.collections() {
        let finished = own
            .records(&collection.name)
            .filter(|record| !record.is_draft() && record.id() != "defense-title");
        let records = public.records(&collection.name).map(|record| record.json());
        assert!(
            records.eq(finished.map(|record| record.json())),
            "{}",
            collection.name
        );
    }
    for path in public.files().paths() {
        let text = String::from_utf8_lossy(public.files().contents(path).unwrap().bytes());
        for private in ["SECRET", "attic.", "defense"] {
            assert!(
                !format!("{path} {text}").contains(private),
                "{private} in {path}"
            );
        }
    }
    assert!(
        sandbox
            .read("site/index.html")
            .contains(r#""\u003c/script>{version}""#)
    );
}

#[test]
fn the_zip_holds_the_site_and_a_second_export_writes_the_same() {
    let sandbox = with_player();
    export(&sandbox, &[]).succeeded();
    let mut zip = zip::ZipArchive::new(fs::File::open(sandbox.path("site.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 8);
    for name in ["index.html", "page.js", "player_bg.wasm", "content.zip"] {
        let mut bytes = Vec::new();
        zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
        assert!(
            bytes == fs::read(sandbox.path("site").join(name)).unwrap(),
            "{name}"
        );
    }
    let first = fs::read(sandbox.path("site.zip")).unwrap();
    export(&sandbox, &[]).succeeded();
    assert!(first == fs::read(sandbox.path("site.zip")).unwrap());
}

#[test]
fn someones_work_is_replaced_only_with_force() {
    for file in ["site/index.html", "site.zip"] {
        let sandbox = with_player();
        sandbox.write(file, "mine");
        refused(&sandbox, &[], "which no export wrote");
        export(&sandbox, &["--force"]).succeeded();
        export(&sandbox, &[]).succeeded();
    }
}

#[test]
fn not_even_force_replaces_a_picture_in_use_or_publishes_an_export_for_an_engine() {
    let sandbox = with_player();
    sandbox
        .run(&["-C", "game", "export", "--all", "site"])
        .succeeded();
    refused(&sandbox, &["--force"], "holds an export of all content");

    let icon = fs::read(source("docs/editor.png")).unwrap();
    sandbox.write("game/art/icon.png", &icon);
    edit(
        &sandbox,
        "game/sokoban/furniture.ron",
        "sokoban/art/desk.svg",
        "art/icon.png",
    );
    let mut command = sandbox.command(&["-C", "game", "export", "--web", "game/art", "--force"]);
    Outcome::of(command.env("PLAYBENCH_WEB_PLAYER", sandbox.path("player")))
        .failed_with(1, "own `art/icon.png`");
    assert!(fs::read(sandbox.path("game/art/icon.png")).unwrap() == icon);
}

#[test]
fn an_error_stops_only_the_export_of_its_own_game() {
    let sandbox = with_player();
    sandbox.write("game/defense/monsters.ron", "[(");
    refused(&sandbox, &[], "nothing is exported");
    refused(&sandbox, &["--games", "defense"], "\ndefense/monsters.ron");
    export(&sandbox, &["--games", "sokoban,2048"]).succeeded();
}

#[test]
fn without_the_player_it_names_the_command_that_builds_it() {
    let sandbox = Sandbox::sample_in("game");
    refused(&sandbox, &[], "`cargo web-player`");
}
