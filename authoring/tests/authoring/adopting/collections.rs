use std::fs;

use playbench_authoring::Transaction;
use playbench_core::Address;
use serde_json::json;

use super::{Adopted, folder_of};

#[test]
fn a_map_or_a_list_with_ids_is_a_collection() {
    let adopted = Adopted::of(&[
        ("a.ron", r#"Table((mobs: {Orc: [1], Boss(2): []}))"#),
        ("b.ron", r#"[(id: 1, x: 1), (id: 2)]"#),
        ("c.ron", r#"[(id: "core.a"), (id: "core.b")]"#),
        ("d.ron", r#"(all: [(name: "A b"), (name: "C")])"#),
        ("e.ron", r#"[(hp: 1), (hp: 1)]"#),
        ("f.ron", r#"{"title": "x", "lives": 3}"#),
        ("g.ron", r#"{"window": (width: 1), "sound": (volume: 2)}"#),
        (
            "h.ron",
            r#"[(name: "Hat", tag: "hat", size: 1), (name: "Cap", tag: "cap", hue: 2)]"#,
        ),
    ]);
    assert_eq!(
        adopted.collections(),
        [
            "a a.ron MapKey 2",
            "b b.ron Field 2",
            r#"c c.ron Fields(["id"]) 2"#,
            r#"d d.ron Fields(["name"]) 2"#,
            "e e.ron FileName 1",
            "f f.ron FileName 1",
            "g g.ron FileName 1",
            r#"h h.ron Fields(["tag"]) 2"#,
        ]
    );
    assert_eq!(adopted.schema("h")["required"], json!(["name", "tag"]));
}

#[test]
fn like_files_are_one_collection_and_unlike_ones_are_not() {
    let adopted = Adopted::of(&[
        ("data/a.gun.ron", "(damage: 1)"),
        ("data/b.gun.ron", "(range: 1)"),
        ("data/level_1.ron", "(waves: 1)"),
        ("data/level_2.ron", "(waves: 2)"),
        ("data/oak.ron", "(height: 9, age: 1)"),
        ("data/settings.ron", "(volume: 1)"),
        ("data/yew.ron", "(height: 5, age: 2, toxic: true)"),
        ("mobs/orcs/chief.ron", "(hp: 2, speed: 1)"),
        ("mobs/rat.RON", "(hp: 1, speed: 1)"),
        ("packs/a.ron", "{1: (cost: 1)}"),
        ("packs/b.ron", "{2: (cost: 1)}"),
        ("packs/c.ron", "{3: (cost: 1), 4: (cost: 2)}"),
        ("rooms/hall.ron", "(hp: 2, speed: 1)"),
    ]);
    assert_eq!(
        adopted.collections(),
        [
            "gun data/*.gun.ron FileName 2",
            "level data/level_*.ron FileName 2",
            "records data/{oak,yew}.ron FileName 2",
            "settings data/settings.ron FileName 1",
            "mobs mobs/**/*.ron FileName 2",
            "packs packs/*.ron MapKey 4",
            "rooms rooms/*.ron FileName 1",
        ]
    );
    assert!(adopted.set("mobs/orcs/chief.hp", "3").is_some());
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_of_a_file_is_claimed() {
    let names = [
        "a[1]", "{b,c}", "d*", "e?", "f:g", "h\\i", "nul", "NUL", "책상", "j\nk", "!l", "m.n", "\"",
    ];
    for folder in ["", "x[y]{z}/"] {
        for is_alike in [true, false] {
            let mut files = vec![(format!("{folder}other.ron"), "[1]".to_owned())];
            for (index, name) in names.iter().enumerate() {
                let field = if is_alike { 0 } else { index };
                files.push((format!("{folder}{name}.ron"), format!("(f{field}: 1)")));
            }
            let files = Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)));
            assert_eq!(Adopted::of(&files).project.record_count(), files.len());
        }
    }
}

#[test]
fn a_faulty_file_is_left_out_with_its_place() {
    let folder = folder_of(&[
        ("mobs/a.ron", "(hp: 1)"),
        ("mobs/b.ron", "(hp: 2)"),
        ("mobs/cut [1].ron", "(\n  hp: ,\n)"),
        ("mobs/nan.ron", "(hp: NaN)"),
        ("mobs/twice.ron", "(hp: 1, hp: 2)"),
        ("table.csv", "a,b"),
    ]);
    fs::write(folder.path().join("mobs/latin.ron"), b"(a: \"\xe9\")").unwrap();
    let adopted = Adopted::in_folder(folder);
    assert_eq!(adopted.collections(), ["mobs mobs/*.ron FileName 2"]);
    let mut edit = Transaction::new(&adopted.project, "");
    edit.rename(&Address::new("mobs", "a"), "c").unwrap();
    assert!(edit.create(&Address::new("mobs", "nan")).is_err());
    let expected = [
        ("mobs/cut [1].ron", "line 2, column"),
        ("mobs/latin.ron", "line 1, column 6: this file is not UTF-8"),
        ("mobs/nan.ron", "line 1, column 6"),
        ("mobs/twice.ron", "line 1, column 9"),
        ("table.csv", "it is a CSV file"),
    ];
    assert_eq!(adopted.adoption.left_out.len(), expected.len());
    for (own, (path, reason)) in adopted.adoption.left_out.iter().zip(expected) {
        assert!(
            own.path.as_str() == path && own.reason.starts_with(reason),
            "{own:?}"
        );
    }
}

#[test]
fn a_field_that_playbench_gives_a_meaning_keeps_no_file_out() {
    let adopted = Adopted::of(&[
        ("a.ron", r#"[(id: "x", was: ["y"]), (id: "y", was: ["y"])]"#),
        ("b.ron", r#"{"ant": (draft: true), "bee": (draft: false)}"#),
        ("c.ron", r#"(pets: ["ant", "bee"])"#),
    ]);
    assert!(adopted.adoption.left_out.is_empty());
    assert_eq!(adopted.project.record_count(), 5);
}

#[test]
fn an_unlike_file_is_an_exception_to_the_glob_of_its_folder() {
    let adopted = Adopted::of(&[
        ("mobs/elf.ron", "(hp: 1)"),
        ("mobs/orc.ron", "(hp: 2)"),
        ("mobs/spawning.ron", "(rate: 2)"),
    ]);
    assert_eq!(
        adopted.collections(),
        [
            "mobs mobs/*.ron FileName 2",
            "spawning mobs/spawning.ron FileName 1"
        ]
    );
    assert_eq!(
        adopted.adoption.collections[0].notes,
        ["except `mobs/spawning.ron`"]
    );
}

#[cfg(unix)]
#[test]
fn no_file_is_adopted_twice() {
    let outside = folder_of(&[("a.ron", "(size: 1)"), ("b.ron", "(size: 2)")]);
    let folder = folder_of(&[
        ("Cargo.toml", ""),
        ("mobs/elf.ron", "(hp: 1)"),
        ("mobs/orc.ron", "(hp: 2)"),
        ("rules/target/a.ron", "(range: 2)"),
        ("target/debug/mobs/orc.ron", "(hp: 2)"),
    ]);
    for (target, link) in [
        (folder.path().join("mobs"), "alias"),
        ("orc.ron".into(), "mobs/boss.ron"),
        (outside.path().to_owned(), "rooms"),
        (outside.path().to_owned(), "spaces"),
    ] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let adopted = Adopted::in_folder(folder);
    assert_eq!(
        adopted.collections(),
        [
            "mobs mobs/*.ron FileName 2",
            "rooms rooms/*.ron FileName 2",
            "a rules/target/a.ron FileName 1"
        ]
    );
    let left_out = adopted.adoption.left_out.iter();
    assert_eq!(
        Vec::from_iter(left_out.map(|own| format!("{}: {}", own.path, own.reason))),
        [
            "alias: it is a link to `mobs`",
            "mobs/boss.ron: it is a link to `mobs/orc.ron`",
            "spaces: it is a link to `rooms`",
            "target: it is Cargo's build folder",
        ]
    );
}
