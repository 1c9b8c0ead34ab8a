//! Records that are named by their file, by a map's key, by a number or by several fields.

use std::path::Path;

use playbench_core::Project;
use serde_json::{Value as Json, json};

use crate::fixture::*;

const FILES: [(&str, &str); 11] = [
    (
        "playbench.ron",
        r#"(format: 1, collections: {
            "mobs": (files: "mobs/**/*.mob.ron", schema: "mob.json", id: FileName),
            "drops": (files: "drops.ron", schema: "drops.json", id: MapKey),
            "names": (files: "names.ron", schema: "drops.json", id: MapKey),
            "types": (files: "types.ron", schema: "type.json"),
            "matchups": (files: "matchups.ron", schema: "matchup.json", id: Fields(["attacker", "target"])),
        })"#,
    ),
    (
        "mob.json",
        r#"{"title": "Mob", "required": ["kind", "drops"], "properties": {
            "kind": {"type": "integer", "x-ref": "types"},
            "drops": {"x-ref": "drops", "x-ron": "unquoted"},
            "leader": {"type": ["string", "null"], "x-ref": "mobs"}
        }}"#,
    ),
    ("drops.json", r#"{"items": {"type": "integer"}}"#),
    (
        "type.json",
        r#"{"properties": {"id": {"type": "integer"}}}"#,
    ),
    (
        "matchup.json",
        r#"{"properties": {"attacker": {"type": "integer", "x-ref": "types"}, "target": {"type": "integer"}}}"#,
    ),
    ("mobs/orcs/chief.mob.ron", "Mob(kind: 1, drops: Boss(Big))"),
    (
        "mobs/rat.mob.ron",
        "#![enable(explicit_struct_names)]\nMob(kind: 2, drops: Small, leader: Some(\"orcs/chief\"))",
    ),
    (
        "drops.ron",
        "(drops: {\n    Small: [1], // rare\n    Boss( Big ): [5, 6],\n})",
    ),
    ("names.ron", r#"Names({"a.b": [1], "A.b": [2], "": []})"#),
    ("types.ron", "[(id: 1), (id: 2)]"),
    ("matchups.ron", "[(attacker: 1, target: -2)]"),
];

fn game() -> Project {
    let files = FILES
        .iter()
        .map(|(name, text)| (path(name), (*text).to_owned().into()));
    Project::from_files(Path::new(""), Vec::new(), files.collect())
}

/// Each file that differs from the game's, and the findings.
fn changes(project: &Project) -> String {
    let mut changes = String::new();
    for file in game().files().differences(project.files()) {
        let text = project.text(&file);
        changes += &format!(
            "== {file}\n{}\n",
            text.as_ref().map_or("(deleted)", |text| text.trim_end())
        );
    }
    changes + &report(project)
}

#[test]
fn an_address_names_each() {
    let project = game();
    assert_eq!(report(&project), "");
    let records = project
        .collections()
        .flat_map(|collection| project.records(&collection.name));
    let addresses = Vec::from_iter(records.map(|record| record.address().to_string()));
    assert_eq!(
        addresses.join(" "),
        r#"mobs/orcs/chief mobs/rat drops/Small drops/Boss(Big) names/["a.b"] names/["A.b"] names/[""] types/1 types/2 matchups/1+-2"#
    );
    assert_eq!(get(&project, r#"names/["A.b"][0]"#), json!(2));
    assert_eq!(
        project.find(&at("drops/Small")).unwrap().row(),
        json!({"id": "Small", "value": [1]})
    );
}

#[test]
fn renaming_moves_the_file_or_the_key_and_every_use() {
    let project = edited(&game(), |edit| {
        edit.rename(&at("mobs/orcs/chief"), "bosses/king")?;
        edit.rename(&at("drops/Boss(Big)"), "Huge")?;
        edit.rename(&at(r#"names/["a.b"]"#), "c/d")?;
        edit.rename(&at("types/1"), "10")
    });
    insta::assert_snapshot!(changes(&project.unwrap()), @r#"
    == drops.ron
    (drops: {
        Small: [1], // rare
        Huge: [5, 6],
    })
    == matchups.ron
    [(attacker: 10, target: -2)]
    == mobs/bosses/king.mob.ron
    Mob(kind: 10, drops: Huge)
    == mobs/orcs/chief.mob.ron
    (deleted)
    == mobs/rat.mob.ron
    #![enable(explicit_struct_names)]
    Mob(kind: 2, drops: Small, leader: Some("bosses/king"))
    == names.ron
    Names({"c/d": [1], "A.b": [2], "": []})
    == types.ron
    [(id: 10), (id: 2)]
    "#);
}

#[test]
fn records_are_added_copied_and_deleted() {
    let project = edited(&game(), |edit| {
        edit.create(&at("mobs/orcs/grunt"))?;
        edit.duplicate(&at("mobs/orcs/chief"), "twin")?;
        edit.create(&at("drops/Medium"))?;
        edit.duplicate(&at("drops/Small"), "Tiny")?;
        edit.delete(&at(r#"names/["A.b"]"#))?;
        edit.create(&at("types/3"))?;
        edit.duplicate(&at("matchups/1+-2"), "2+2")
    });
    insta::assert_snapshot!(changes(&project.unwrap()), @r#"
    == drops.ron
    (drops: {
        Small: [1], // rare
        Tiny: [1],
        Boss( Big ): [5, 6],
        Medium: [],
    })
    == matchups.ron
    [(attacker: 1, target: -2), (attacker: 2, target: 2)]
    == mobs/orcs/grunt.mob.ron
    #![enable(explicit_struct_names)]
    Mob(
        kind: 1,
        drops: Small,
    )
    == mobs/twin.mob.ron
    Mob(kind: 1, drops: Boss(Big))
    == names.ron
    Names({"a.b": [1], "": []})
    == types.ron
    [(id: 1), (id: 2), (id: 3)]
    "#);
}

#[test]
fn an_id_of_the_wrong_kind_is_refused() {
    let refusals = [
        "types/three",
        "types/03",
        "drops/two words",
        "matchups/1",
        "mobs/a:b",
        "drops/Small",
    ]
    .map(|address| {
        edited(&game(), |edit| edit.create(&at(address)))
            .unwrap_err()
            .to_string()
    });
    insta::assert_snapshot!(refusals.join("\n"), @r#"
    the key `three` is not a whole number
    the key `03` is not written in its plain form
    two words: the key `two words` is not the name of a variant
    the key `1` is not a value for each of its fields, with `+` between them
    an id cannot contain `:`
    `drops` already has `Small`
    "#);
}

#[test]
fn faults_are_found_and_placed() {
    let project = edited(&game(), |edit| {
        edit.replace_text(
            &path("mobs/rat.mob.ron"),
            "#![enable(explicit_struct_names)] (kind: 7, drops: Smal)".into(),
        )?;
        edit.replace_text(
            &path("drops.ron"),
            "{Small: [1.5], Boss(Big): [], Boss( Big ): []}".into(),
        )?;
        edit.replace_text(&path("names.ron"), "[[1]]".into())
    });
    insta::assert_snapshot!(report(&project.unwrap()), @r#"
    error[wrong-type] drops.ron:1:10: this item must be a whole number, not `1.5` (a whole number has no point and no exponent)
    error[duplicate-id] drops.ron:1:31: the id `Boss(Big)` is already taken in `drops` (it also stands at drops.ron:1)
    error[wrong-type] mobs/rat.mob.ron:1:35: this struct needs its name before its bracket, as in `Mob(…)`
    error[unknown-reference] mobs/rat.mob.ron:1:42: there is no `7` in `types` (choose from `1`, `2`)
    error[unknown-reference] mobs/rat.mob.ron:1:52: there is no `Smal` in `drops` (did you mean `Small`?)
    error[wrong-type] names.ron:1:1: this file must be a map from ids to records, `{id: …}`, since its collection has `id: MapKey`
    "#);
}

/// A project of these collections, each with its glob, its source of ids and its schema.
fn project_of(collections: &[(&str, &str, &str, Json)], files: &[(&str, &str)]) -> Project {
    let mut all = Vec::from_iter(
        files
            .iter()
            .map(|(name, text)| (path(name), (*text).into())),
    );
    let mut listed = String::new();
    for (name, glob, ids, schema) in collections {
        listed += &format!(r#""{name}": (files: "{glob}", schema: "{name}.json", id: {ids}),"#);
        all.push((path(&format!("{name}.json")), schema.to_string().into()));
    }
    all.push((
        path("playbench.ron"),
        format!("(format: 1, collections: {{{listed}}})").into(),
    ));
    let project = Project::from_files(Path::new(""), Vec::new(), all.into_iter().collect());
    assert!(!report(&project).contains("error["), "{}", report(&project));
    project
}

fn renamed(project: &Project, address: &str, id: &str) -> Result<Project, String> {
    let project = edited(project, |edit| edit.rename(&at(address), id))?;
    assert_eq!(report(&project), "");
    Ok(project)
}

#[test]
fn a_rename_follows_through_ids_that_hold_references() {
    let id_of = |target: &str| json!({"x-ron": "unquoted", "x-ref": target});
    let keyed = |variant: &str, target: &str| json!({"x-record-key": {"oneOf": [{"properties": {variant: id_of(target)}}]}});
    let project = project_of(
        &[
            ("c", "c.ron", "MapKey", json!({})),
            ("t", "t.ron", "MapKey", keyed("Got", "c")),
            ("e", "e.ron", "MapKey", keyed("Text", "t")),
            (
                "same",
                "same.ron",
                "MapKey",
                json!({"x-record-key": id_of("c")}),
            ),
            (
                "pair",
                "pair.ron",
                r#"Fields(["c", "t"])"#,
                json!({"properties": {
                    "c": id_of("c"), "t": id_of("t"), "was": {"items": {"type": "string"}, "default": []},
                }}),
            ),
            (
                "u",
                "u.ron",
                "FileName",
                json!({"properties": {"e": id_of("e"), "pair": {"x-ref": "pair"}}}),
            ),
        ],
        &[
            ("c.ron", "{Coin: 1, Gem: 2}"),
            ("t.ron", "{Got(Coin): 1, Got(Gem): 2}"),
            ("e.ron", "{Text(Got(Coin)): 1}"),
            ("same.ron", "{Coin: 1}"),
            ("pair.ron", "[(c: Coin, t: Got(Coin))]"),
            ("u.ron", r#"(e: Text(Got(Coin)), pair: "Coin+Got(Coin)")"#),
        ],
    );
    let after = renamed(&project, "c/Coin", "Cent").unwrap();
    for file in ["c.ron", "t.ron", "e.ron", "same.ron", "u.ron"] {
        assert_eq!(
            text(&after, file),
            text(&project, file).replace("Coin", "Cent")
        );
    }
    assert_eq!(
        text(&after, "pair.ron"),
        r#"[(c: Cent, t: Got(Cent), was: ["Coin+Got(Coin)"])]"#
    );
    for (address, id) in [
        ("same/Coin", "Cent"),
        ("t/Got(Coin)", "Got(Cent)"),
        ("pair/Coin+Got(Coin)", "Cent+Got(Coin)"),
    ] {
        assert_eq!(
            renamed(&project, address, id).unwrap_err(),
            "its id refers to `c/Coin`: rename that, and this record follows"
        );
    }
}

#[test]
fn the_path_of_its_file_is_a_use_of_a_record() {
    let file = json!({"x-kind": "file", "x-folder": "assets"});
    let hero = r#"(holds: ["arms/sword.ron", "arms/sword.ron#Blade", "arms/axe.ron"])"#;
    let project = project_of(
        &[
            (
                "arms",
                "assets/arms/*.ron",
                "FileName",
                json!({"properties": {"next": file}}),
            ),
            (
                "heroes",
                "hero.ron",
                "FileName",
                json!({"properties": {"holds": {"items": file, "default": ["arms/sword.ron"]}}}),
            ),
        ],
        &[
            ("assets/arms/sword.ron", r#"(next: "arms/sword.ron")"#),
            ("assets/arms/axe.ron", "()"),
            ("hero.ron", hero),
        ],
    );
    let holders = Vec::from_iter(
        project
            .uses_of(&at("arms/sword"))
            .iter()
            .map(|used| used.holder()),
    );
    assert_eq!(
        holders,
        [
            "arms/sword.next",
            "heroes/hero.holds[0]",
            "heroes/hero.holds[1]",
            "a default in heroes.json"
        ]
    );
    let after = renamed(&project, "arms/sword", "sabre").unwrap();
    assert_eq!(text(&after, "hero.ron"), hero.replace("sword", "sabre"));
    assert_eq!(get(&after, "arms/sabre.next"), "arms/sabre.ron");
    let broken = edited(&project, |edit| {
        edit.replace_text(&path("hero.ron"), "(holds: [".into())
    });
    assert!(
        renamed(&broken.unwrap(), "arms/sword", "sabre")
            .unwrap_err()
            .contains("must be mended first")
    );
}

#[test]
fn an_id_is_split_so_that_the_fewest_fields_change() {
    let schema = json!({"properties": {"a": {"type": "string"}, "b": {"type": "string"}}});
    let project = project_of(
        &[("r", "r.ron", r#"Fields(["a", "b"])"#, schema)],
        &[("r.ron", r#"[(a: "x+y", b: "z")]"#)],
    );
    let unclear = |id| {
        format!(
            "it is not clear which `+` in `{id}` stands between fields: change one field at a time"
        )
    };
    for (id, outcome) in [
        ("x+y+w", Ok(r#"[(a: "x+y", b: "w")]"#)),
        ("p+q+z", Ok(r#"[(a: "p+q", b: "z")]"#)),
        ("p+q", Ok(r#"[(a: "p", b: "q")]"#)),
        ("p+q+r", Err(unclear("p+q+r"))),
        ("x+y+q+z", Err(unclear("x+y+q+z"))),
    ] {
        let found = renamed(&project, "r/x+y+z", id).map(|after| text(&after, "r.ron"));
        assert_eq!(found, outcome.map(str::to_owned));
    }
}

#[test]
fn former_ids_may_be_numbers() {
    for item in [json!({"type": "integer"}), json!({})] {
        let schema = json!({"properties": {"id": {"type": "integer"}, "was": {"type": "array", "items": item, "default": []}}});
        let project = project_of(
            &[("r", "r.ron", "Field", schema)],
            &[("r.ron", "[(id: 1, was: [7]), (id: 2)]")],
        );
        for (id, was) in [("3", json!([7, 1])), ("7", json!([1]))] {
            let after = renamed(&project, "r/1", id).unwrap();
            assert_eq!(get(&after, &format!("r/{id}.was")), was);
        }
        assert!(
            renamed(&project, "r/2", "7")
                .unwrap_err()
                .starts_with("`7` was the id of `1`")
        );
    }
}

#[test]
fn a_collection_of_one_file_starts_as_a_list() {
    for (glob, is_list) in [("d/rat.ron", true), ("d/*.ron", false)] {
        let empty = project_of(&[("r", glob, "Field", json!({}))], &[]);
        let project = edited(&empty, |edit| edit.create(&at("r/rat"))).unwrap();
        assert_eq!(text(&project, "d/rat.ron").ends_with("]\n"), is_list);
    }
}
