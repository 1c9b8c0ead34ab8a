//! What `export --all` ships, and what it refuses.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value as Json, json};

use crate::engines::{
    GARDEN, PLANTS, Watch, add_plant_field, export, exported, read_json, replace, snapshot,
};
use crate::sandbox::{FURNITURE, Sandbox};

const SNAPSHOT: &str = "out/.playbench-content.json";

/// Requires that the export is refused with these words, and that no file changes.
#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &[&str], words: &str) {
    let before = snapshot(&sandbox.path(""));
    sandbox
        .run(&[&["export"], arguments].concat())
        .failed_with(1, words);
    assert!(snapshot(&sandbox.path("")) == before);
}

#[test]
fn someones_work_is_replaced_only_with_force() {
    // The project does not read a hidden folder, so that one is as good as outside it.
    for folder in ["out", ".outside"] {
        for (name, is_edited) in [
            ("plants.json", false),
            ("plants.json", true),
            ("art/bean.svg", false),
            ("art/bean.svg", true),
        ] {
            let (sandbox, file) = (Sandbox::of(GARDEN), format!("{folder}/{name}"));
            if is_edited {
                sandbox.run(&["export", "--all", folder]).succeeded();
            }
            sandbox.write(&file, "[\"mine\"]");
            sandbox.write("beds/north.csv", "3,1\n");
            refused(
                &sandbox,
                &["--all", folder],
                &format!("it would replace `{name}` in"),
            );
            sandbox
                .run(&["export", "--all", folder, "--force"])
                .succeeded();
            assert!(!sandbox.read(&file).contains("mine"));
            replace(&sandbox, PLANTS, "days: 60", "days: 61");
            sandbox.run(&["export", "--all", folder]).succeeded();
        }
    }
}

#[test]
fn a_folder_in_the_way_stops_the_export_before_it_writes() {
    let sandbox = Sandbox::of(GARDEN);
    sandbox.write("out/beds.json/note.txt", "");
    refused(&sandbox, &["--all", "out", "--force"], "it is a folder");
}

#[test]
fn an_export_of_the_first_release_is_replaced() {
    let sandbox = Sandbox::of(GARDEN);
    sandbox.write("out/plants.json", "[]\n");
    sandbox.write(
        "out/.playbench-export.json",
        r#"{"plants.json": "50a099a76306177b467ca98f305dd0b6"}"#,
    );
    export(&sandbox);
    assert_eq!(read_json(&sandbox, "out/plants.json")[0]["id"], "bean");
}

#[test]
fn an_export_that_was_cut_off_is_replaced() {
    let sandbox = Sandbox::of(GARDEN);
    export(&sandbox);
    let beds = sandbox.path("out/beds.json");
    let writable = fs::metadata(&beds).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&beds, read_only).unwrap();
    let whole = sandbox.read(SNAPSHOT);
    for (days, row) in [(61, "3,1\n"), (62, "3,2\n")] {
        sandbox
            .run(&["set", "plants/bean.days", &days.to_string()])
            .succeeded();
        sandbox.write("beds/north.csv", row);
        sandbox
            .run(&["export", "--all", "out"])
            .failed_with(1, "read-only");
        assert_eq!(read_json(&sandbox, "out/plants.json")[0]["days"], days);
        assert_eq!(sandbox.read(SNAPSHOT), whole);
    }
    fs::set_permissions(&beds, writable).unwrap();
    replace(&sandbox, PLANTS, "days: 62", "days: 63");
    assert!(export(&sandbox).ends_with("2 written, 0 removed\n"));
}

#[test]
fn an_unclaimed_file_in_a_collections_folder_stops_the_export_until_it_is_claimed_or_ignored() {
    for (old, new, plants) in [
        ("plants/*.ron", "plants/**/*.ron", 3),
        ("format: 1,", r#"format: 1, ignore: ["plants/wild/*"],"#, 2),
    ] {
        let sandbox = Sandbox::of(GARDEN);
        sandbox.write(
            "plants/wild/pea.ron",
            r#"(id: "pea", name: {"en": "Pea", "ko": "완두"}, days: 5, art: "🌱")"#,
        );
        for arguments in [["--all", "out"], ["plants", "plants.json"]] {
            refused(
                &sandbox,
                &arguments,
                "no collection claims `plants/wild/pea.ron`",
            );
        }
        sandbox.run(&["export", "beds", "beds.json"]).succeeded();
        replace(&sandbox, "playbench.ron", old, new);
        assert_eq!(
            sandbox.run(&["export", "--all", "out"]).succeeded().errors,
            ""
        );
        assert_eq!(
            read_json(&sandbox, "out/plants.json")
                .as_array()
                .unwrap()
                .len(),
            plants
        );
    }
    let sandbox = Sandbox::sample();
    sandbox.write("notes/prices.csv", "a,b");
    let errors = sandbox.run(&["export", "--all", "out"]).succeeded().errors;
    assert!(
        errors.starts_with("warning[unclaimed-file]: notes/prices.csv"),
        "{errors}"
    );
    sandbox.write("sokoban/furniture/more/bed.ron", "()");
    refused(
        &sandbox,
        &["--all", "out"],
        "claims `sokoban/furniture/more/bed.ron`",
    );
}

#[test]
fn every_finding_is_printed_also_those_of_play() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        "sokoban/stages/stuck.csv",
        "0,0,0,0,0\n0,3,5,2,0\n0,0,0,0,0\n",
    );
    for number in 0..250 {
        sandbox.write(&format!("notes/{number}.csv"), "");
    }
    let report = sandbox.run(&["check", "--format", "json"]).json();
    for arguments in [
        ["export", "--all", "out"],
        ["export", "stages", "stages.xsb"],
    ] {
        let errors = sandbox.run(&arguments).succeeded().errors;
        assert!(
            errors.contains("error[unsolvable]: sokoban/stages/stuck.csv"),
            "{errors}"
        );
        assert_eq!(
            errors.lines().count(),
            report["findings"].as_array().unwrap().len()
        );
    }
}

#[test]
fn watching_prints_findings_that_change_no_file() {
    let sandbox = Sandbox::of(GARDEN);
    let watch = Watch::start(&sandbox, &[]);
    watch.says_next("5 written");
    sandbox.write("notes.csv", "1");
    watch.says_next("warning[unclaimed-file]: notes.csv");
}

#[test]
fn the_snapshot_is_one_whole_version_during_renames() {
    let sandbox = Sandbox::of(GARDEN);
    sandbox.write("beds/north.ron", r#"(grows: Some("bean"))"#);
    let watch = Watch::start(&sandbox, &[]);
    watch.says_next("written");
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            loop {
                let is_last = is_done.load(Ordering::SeqCst);
                let content = read_json(&sandbox, SNAPSHOT);
                let collections = &content["collections"];
                assert_eq!(
                    collections["beds"][0]["grows"],
                    collections["plants"][0]["id"]
                );
                if is_last {
                    return content;
                }
            }
        });
        let writer = scope.spawn({
            let sandbox = &sandbox;
            move || {
                let mut id = "bean".to_owned();
                for number in 1..=20 {
                    let old = std::mem::replace(&mut id, format!("bean{number}"));
                    sandbox
                        .run(&["rename", &format!("plants/{old}"), &id])
                        .succeeded();
                    watch.says_next("2 written");
                }
            }
        });
        let written = writer.join();
        is_done.store(true, Ordering::SeqCst);
        let content = reader.join().unwrap();
        written.unwrap();
        assert_eq!(content["collections"]["plants"][0]["id"], "bean20");
        assert_eq!(
            content["collections"]["plants"],
            read_json(&sandbox, "out/plants.json")
        );
        assert!(content["assets"]["art/bean.svg"].is_string());
    });
}

#[test]
fn an_exported_path_is_the_name_of_the_exported_file() {
    let spellings = ["./art//é.svg", r"art\é.svg", "a/../art/e\u{301}.svg"];
    for stored in ["art/é.svg", "art/e\u{301}.svg"] {
        for written in spellings {
            let sandbox = Sandbox::of(GARDEN);
            sandbox.write(stored, "<svg/>");
            add_plant_field(
                &sandbox,
                "icon",
                json!({"x-kind": "art", "default": written}),
            );
            let art = json!({"x-kind": "art"});
            add_plant_field(
                &sandbox,
                "skins",
                json!({"type": "object", "propertyNames": art, "additionalProperties": {"items": art}}),
            );
            let skins = format!("r\"{written}\", skins: {{r\"{written}\": [r\"{written}\"]}}");
            replace(&sandbox, PLANTS, "\"art/bean.svg\"", &skins);
            export(&sandbox);
            assert!(exported(&sandbox).starts_with("art/é.svg beds.json"));
            let bean = &read_json(&sandbox, "out/plants.json")[0];
            let path = Json::from("art/é.svg");
            let schema = read_json(&sandbox, "out/plants.schema.json");
            let record = schema["items"]["$ref"].as_str().unwrap();
            let icon = schema.pointer(&format!("{}/properties/icon", &record[1..]));
            assert_eq!(icon.unwrap()["default"], path);
            assert_eq!(
                [&bean["art"], &bean["icon"], &bean["skins"]],
                [&path, &path, &json!({"art/é.svg": [path]})]
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_asset_that_another_system_cannot_hold_is_refused() {
    for (name, words) in [
        (
            "art/Bean.svg",
            "`art/Bean.svg` and `art/bean.svg` differ only in case",
        ),
        ("art/why?.svg", "Windows allows no file `art/why?.svg`"),
        ("aux/a.svg", "Windows allows no file `aux/a.svg`"),
    ] {
        let sandbox = Sandbox::of(GARDEN);
        sandbox.write(name, "<svg/>");
        replace(&sandbox, PLANTS, "🌽", name);
        refused(&sandbox, &["--all", "out"], words);
    }
}

#[test]
fn a_damaged_asset_fails_check_and_export() {
    let sandbox = Sandbox::sample();
    sandbox.write(
        "2048/sounds/over.wav",
        "version https://git-lfs.github.com/spec/v1\n",
    );
    let report = sandbox.run(&["check", "--format", "json"]).json();
    assert_eq!(
        (&report["errors"], &report["findings"][0]["code"]),
        (&json!(1), &json!("invalid-asset"))
    );
    refused(
        &sandbox,
        &["--all", "out"],
        "`2048/sounds/over.wav` is a Git LFS pointer",
    );
}

#[test]
fn no_command_gives_a_former_id_to_another_record() {
    let sandbox = Sandbox::sample();
    sandbox
        .run(&["rename", "furniture/chair", "stool"])
        .succeeded();
    let before = sandbox.read(FURNITURE);
    let chair = r#"(id: "Chair", name: {"en": "Chair", "ko": "의자"}, art: "🪑", price: 1)"#;
    sandbox.write(
        "new.json",
        json!([{"id": "Chair", "name": {"en": "Chair", "ko": "의자"}, "art": "🪑", "price": 1}])
            .to_string(),
    );
    for arguments in [
        ["set", "furniture/desk.was", r#"["chair"]"#],
        ["rename", "furniture/desk", "CHAIR"],
        ["import", "furniture", "new.json"],
        ["set", "achievements/courier.rewards", r#"[Item("chair")]"#],
    ] {
        sandbox.run(&arguments).failed_with(1, "stool");
    }
    assert_eq!(sandbox.read(FURNITURE), before);
    sandbox.write("sokoban/furniture/chair.ron", chair);
    let outcome = sandbox.run(&["check"]);
    assert!(
        outcome.status == Some(1) && outcome.output.contains("error[reused-id]"),
        "{outcome:?}"
    );
}

#[test]
fn a_misspelt_game_is_one_finding() {
    let sandbox = Sandbox::of(GARDEN);
    add_plant_field(&sandbox, "pot", json!({"x-ref": "furniture"}));
    replace(
        &sandbox,
        "playbench.ron",
        "format: 1,",
        r#"format: 1, games: ["sokobna"],"#,
    );
    let report = sandbox.run(&["check", "--format", "json"]).json();
    assert_eq!(
        (&report["errors"], &report["findings"][0]["code"]),
        (&json!(1), &json!("unknown-game"))
    );
}

#[test]
fn an_export_whose_line_ends_git_has_changed_is_replaced() {
    let sandbox = Sandbox::sample();
    let exports = [
        ["export", "--all", "out"],
        ["export", "furniture", "shop.json"],
    ];
    for (price, (export, file)) in
        (71..).zip(exports.iter().zip(["out/furniture.json", "shop.json"]))
    {
        sandbox.run(export).succeeded();
        sandbox.write(file, sandbox.read(file).replace('\n', "\r\n"));
        sandbox
            .run(&["set", "furniture/desk.price", &price.to_string()])
            .succeeded();
        sandbox.run(export).succeeded();
        assert!(
            sandbox.read(file).contains(&format!("\"price\": {price},")),
            "{file}"
        );
    }
}
