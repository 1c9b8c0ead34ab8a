//! The merge as Git's driver uses it: with markers.

use playbench_authoring::Transaction;
use playbench_core::files::Contents;
use playbench_core::merge::{MarkedConflict, MergeSide, Versions, merge, merge_with_markers};
use playbench_core::{Address, Project};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::edits::{some_edit, some_edits};
use crate::fixture::*;

const ALL: &str = "items/all.ron";
const HALL: &str = "rooms/hall.csv";

fn merged_bytes(file: &str, versions: [&[u8]; 3]) -> Option<(Vec<u8>, Vec<String>)> {
    let (project, [base, ours, theirs]) = (
        project(&[]),
        &versions.map(|own| Contents::from(own.to_vec())),
    );
    let (merged, conflicts) = merge_with_markers(
        &path(file),
        project.collection_of(&path(file)),
        Versions { base, ours, theirs },
    )?;
    Some((
        merged.bytes().to_vec(),
        conflicts.into_iter().map(|own| own.place).collect(),
    ))
}

/// The text, and the places of its conflicts.
fn merged(file: &str, versions: [&str; 3]) -> (String, Vec<String>) {
    let (bytes, places) = merged_bytes(file, versions.map(str::as_bytes)).unwrap();
    (String::from_utf8(bytes).unwrap(), places)
}

fn resolved(marked: &str, side: MergeSide) -> String {
    let mut text = marked.to_owned();
    for conflict in MarkedConflict::all_in(marked).iter().rev() {
        conflict.resolve(&mut text, side.of(&conflict.ours, &conflict.theirs));
    }
    text
}

#[test]
fn markers_stand_around_the_value_alone() {
    let versions = ["0x10", "20", "30"].map(|price| ITEMS.replace("0x10", price));
    let marked = "<<<<<<< ours: sword.price\n        price: 20, // cheap\n=======\n        price: 30, // cheap\n>>>>>>> theirs\n";
    assert_eq!(
        merged(ALL, versions.each_ref().map(String::as_str)).0,
        ITEMS.replace("        price: 0x10, // cheap\n", marked)
    );
}

#[test]
fn a_line_is_broken_around_a_conflict_and_joined_again() {
    let file =
        |price, weight| format!("[\n    (id: \"a\", price: {price}, weight: {weight}),\n]\n");
    let (marked, places) = merged(ALL, [&file(1, 1), &file(2, 1), &file(3, 9)]);
    insta::assert_snapshot!(marked, @r#"
    [
        (id: "a",
    <<<<<<< ours: a.price (continues the line above)
            price: 2,
    =======
            price: 3,
    >>>>>>> theirs (the line continues below)
            weight: 9),
    ]
    "#);
    assert_eq!(places, ["a.price"]);
    assert_eq!(
        MergeSide::BOTH.map(|side| resolved(&marked, side)),
        [file(2, 9), file(3, 9)]
    );

    let (mut text, _) = merged(ALL, [&file(1, 1), &file(2, 8), &file(3, 9)]);
    for side in MergeSide::BOTH {
        let first = MarkedConflict::all_in(&text).remove(0);
        first.resolve(&mut text, side.of(&first.ours, &first.theirs));
    }
    assert_eq!(text, file(2, 9));
}

#[test]
fn these_merge_in_either_order() {
    for [base, ours, theirs, both] in [
        // Both write out a struct that was left out.
        [
            "(id: 1)",
            "(id: 1, size: (width: 5, height: 1))",
            "(id: 1, size: (width: 1, height: 7))",
            "(id: 1, size: (width: 5, height: 7))",
        ],
        [
            "(a: [1, 1, 2])",
            "(a: [2, 1, 1])",
            "(a: [1, 7, 2])",
            "(a: [2, 7, 1])",
        ],
        ["[1, 2, 3]", "[2, 3]", "[1, 3]", "[3]"],
        ["[A, B]", "[B, C]", "[Z, A, B]", "[Z, B, C]"],
        ["[A,B]", "[B,C]", "[Z,A,B]", "[Z,B,C]"],
        [
            "[\nA,\nB,\n]",
            "[\nB,\nC,\n]",
            "[\nZ,\nA,\nB,\n]",
            "[\nZ,\nB,\nC,\n]",
        ],
        [
            r#"{"a": (x: 1)}"#,
            r#"{"b": (x: 1)}"#,
            r#"{"a": (x: 2)}"#,
            r#"{"b": (x: 2)}"#,
        ],
        [
            "[(x: 1, y: 2), (x: 1, tag: 5, y: 3)]",
            "[(x: 1, tag: 6, y: 2), (x: 1, y: 3)]",
            "[(x: 9, y: 2), (x: 1, tag: 5, y: 3)]",
            "[(x: 9, tag: 6, y: 2), (x: 1, y: 3)]",
        ],
        [
            "[\n  // Heading\n  (id: 1),\n  (id: 2),\n  (id: 3),\n]",
            "[\n  // Heading\n  (id: 2),\n  (id: 3),\n]",
            "[\n  // Heading\n  (id: 1),\n  (id: 3),\n]",
            "[\n  // Heading\n  (id: 3),\n]",
        ],
        [
            "// a\n[\n1,\n]\n",
            "\u{feff}// a\r\n[\r\n1,\r\n]\r\n",
            "// b\n[\n1,\n2,\n]\n",
            "\u{feff}// b\r\n[\r\n1,\r\n2,\r\n]\r\n",
        ],
        [
            "(\na: 1,\nb: 1,\n",
            "(\na: 2,\nb: 1,\n",
            "(\na: 1,\nb: 2,\n",
            "(\na: 2,\nb: 2,\n",
        ],
    ] {
        for versions in [[base, ours, theirs], [base, theirs, ours]] {
            assert_eq!(merged(ALL, versions), (both.to_owned(), Vec::new()));
        }
    }
    assert_eq!(merged(ALL, ["[]", "[1]", "[2]"]).0, "[1, 2]");
    assert_eq!(merged(ALL, ["[]", "[(a:1)]", "[(a: 1)]"]).0, "[(a:1)]");
}

#[test]
fn these_conflict_and_each_side_can_be_had_whole() {
    for (file, place, [base, ours, theirs]) in [
        (
            ALL,
            "1",
            [r#"[(id: 1, a: "x y")]"#, "[]", r#"[(id: 1, a: "xy")]"#],
        ),
        (
            ALL,
            "a",
            ["(id: 1)", r#"(id: 1, a: "x y")"#, r#"(id: 1, a: "xy")"#],
        ),
        (
            ALL,
            "a",
            ["(a: [A, B, C])", "(a: [B, C, D])", "(a: [A, B, D])"],
        ),
        (
            ALL,
            "a",
            ["(a: [1, 2, 3])", "(a: [2, 3, 4])", "(a: [1, 2, 9])"],
        ),
        (
            ALL,
            "a comment at [0]",
            [
                "[\n    (a: 1),\n]",
                "[\n    /* x */ (a: 1),\n]",
                "[\n    // y\n    (a: 1),\n]",
            ],
        ),
        (
            ALL,
            "a comment at [0]",
            [
                "[\n(a: 1),\n]",
                "[\n/* x */ (a: 1),\n]",
                "[\n// y\n(a: 1),\n]",
            ],
        ),
        (ALL, "a", ["(a: [1])", "(a: [2, 3])", "(a: [4, 5])"]),
        (
            ALL,
            "a[2]",
            ["(a: [1, 1, 2])", "(a: [1, 1, 1])", "(a: [1, 1, 5])"],
        ),
        (
            ALL,
            "the order of the records",
            [
                "[\n(id: 1),\n(id: 2),\n(id: 3),\n]",
                "[\n(id: 2),\n(id: 1),\n(id: 3),\n]",
                "[\n(id: 1),\n(id: 3),\n(id: 2),\n]",
            ],
        ),
        (
            ALL,
            "a comment at a",
            [
                "(\n  // x\n  a: 1,\n)",
                "(\n  // y\n  a: 1,\n)",
                "(\n  // z\n  a: 1,\n)",
            ],
        ),
        (ALL, "line 1", ["", "[\n1,\n]\n", "[\n2,\n]\n"]),
        (
            HALL,
            "cell B2",
            ["0,0\r\n0,0\r\n", "0,0\r\n0,1\r\n", "0,0\r\n0,4\r\n"],
        ),
        (
            HALL,
            "the whole file",
            ["0,1\n1,0\n", "0,1\n1,0\n4,4\n", "0,1,4\n1,0,4\n"],
        ),
        (
            "notes.csv",
            "line 2",
            ["id,name\n1,a\n", "id,name\n1,b\n", "id,name\n1,c\n"],
        ),
    ] {
        let (marked, places) = merged(file, [base, ours, theirs]);
        assert_eq!(places, [place], "{marked}");
        assert_eq!(
            MergeSide::BOTH.map(|side| resolved(&marked, side)),
            [ours, theirs],
            "{marked}"
        );
    }
    let replaced_and_changed = [
        "[(k: A, hp: 1), (k: B)]",
        "[(k: B), (k: C, hp: 1)]",
        "[(k: A, hp: 1, boss: true), (k: B)]",
    ];
    assert_eq!(merged(ALL, replaced_and_changed).1, ["[0]"]);
    let renamed_and_added = [
        r#"[(id: 1, a: 5)]"#,
        r#"[(id: 2, a: 5)]"#,
        r#"[(id: 1, a: 5), (id: 2, a: 6)]"#,
    ];
    assert_eq!(merged(ALL, renamed_and_added).1, ["2"]);
}

#[test]
fn a_sheet_keeps_both_sides_words_and_a_grid_a_row_that_was_inserted() {
    let sheets = [
        "id,name\n1,a\n2,b\n",
        "id,name\n1,x\n2,b\n",
        "id,name\n1,a\n2,y\n",
    ];
    assert_eq!(merged("notes.csv", sheets).0, "id,name\n1,x\n2,y\n");
    let grids = [
        "0,0\n1,1\n4,4\n0,1\n",
        "0,0\n1,1\n5,5\n4,4\n0,1\n",
        "0,1\n1,1\n4,4\n0,1\n",
    ];
    assert_eq!(merged(HALL, grids).0, "0,1\n1,1\n5,5\n4,4\n0,1\n");
    assert_eq!(
        merged(HALL, ["0,0\n0,0\n", "1;0\n0;0\n", "0,4\n0,0\n"]).0,
        "1;4\n0;0\n"
    );
}

#[test]
fn bytes_that_are_no_utf_8_are_kept_and_a_binary_file_is_not_merged() {
    let versions: [&[u8]; 3] = [
        b"// \xb0\xa1\na\nb\n",
        b"// \xb0\xa1\nx\nb\n",
        b"// \xb0\xa1\na\n\xff\n",
    ];
    assert_eq!(
        merged_bytes(ALL, versions).unwrap().0,
        b"// \xb0\xa1\nx\n\xff\n"
    );
    assert_eq!(merged_bytes(ALL, [b"\0a", b"\0b", b"\0c"]), None);
    let wide = |text: &str| {
        Vec::from_iter(
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    let grids = ["0,0\n", "1,0\n", "0,4\n"].map(wide);
    assert_eq!(
        merged_bytes(HALL, grids.each_ref().map(Vec::as_slice))
            .unwrap()
            .0,
        wide("1,4\n")
    );
}

#[test]
fn the_markers_of_git_are_read_too() {
    let text = "a\r\n<<<<<<< HEAD\r\nb\r\n||||||| base\r\nc\r\n=======\r\n>>>>>>> topic\r\nd\r\n";
    assert_eq!(
        MergeSide::BOTH.map(|side| resolved(text, side)),
        ["a\r\nb\r\nd\r\n", "a\r\nd\r\n"]
    );
    for damaged in [
        "<<<<<<< a\nb\n",
        "<<<<<<< a\nb\n>>>>>>> c\n",
        "<<<<<<< a\n=======\n=======\n>>>>>>> c\n",
    ] {
        assert_eq!(MarkedConflict::all_in(damaged), []);
    }
}

const SHOP: &str = r#"#![enable(implicit_some)]
[
    // Weapons
    (
        id: "sword",
        price: 16, // cheap
        needs: ["stone", "gem"],
        effects: [Damage(amount: 3), Gold(5), Damage(amount: 4)],
    ),
    (id: "stone", name: {"en": "Stone"}, price: 1, size: (width: 2, height: 2)),
    // Gems
    (id: "gem", price: 7, weight: 2.0),
    (id: "orb", price: 0),
    (id: "dust", price: 0),
    (id: "ash", price: 0)
]
"#;

/// An address of the shop that lies in no other, and two new values for it. A record is added with its value, or deleted by null.
fn places() -> Vec<(Address, [Json; 2])> {
    let mut places = Vec::new();
    let mut add = |address: &str, values| places.push((at(address), values));
    for id in ["sword", "stone", "gem"] {
        for field in ["price", "weight", "size.width", "size.height"] {
            add(&format!("items/{id}.{field}"), [json!(50), json!(60)]);
        }
        for language in ["en", "ko"] {
            add(
                &format!("items/{id}.name.{language}"),
                [json!("가 나"), json!("가나")],
            );
        }
        add(&format!("items/{id}.art"), [json!("🐱"), json!("🐶")]);
    }
    for effect in ["[0].Damage.amount", "[1].Gold", "[2].Damage.amount"] {
        add(
            &format!("items/sword.effects{effect}"),
            [json!(8), json!(9)],
        );
    }
    add("items/sword.needs[0]", [json!("orb"), json!("sword")]);
    add("items/sword.needs[1]", [json!("orb"), json!("sword")]);
    for id in ["dust", "ash"] {
        add(&format!("items/{id}"), [Json::Null, json!(3)]);
    }
    for id in ["bow", "axe", "pike"] {
        add(&format!("items/{id}"), [json!(4), json!(5)]);
    }
    for cell in ["[0][0]", "[0][1]", "[0][2]", "[2][1]"] {
        add(&format!("rooms/hall.tiles{cell}"), [json!(1), json!(4)]);
    }
    places
}

fn with_edits<'a>(base: &Project, edits: impl Iterator<Item = (&'a Address, &'a Json)>) -> Project {
    let mut edit = Transaction::new(base, "");
    for (address, value) in edits {
        match (address.steps(), value) {
            ([], Json::Null) => edit.delete(address).unwrap(),
            ([], price) => {
                if edit.project().record(address).is_none() {
                    edit.create(address).unwrap();
                }
                edit.set(&address.field("price"), price).unwrap();
            }
            _ => edit.set(address, value).unwrap(),
        }
    }
    edit.project().clone()
}

/// Every record's value, in no order.
fn values(project: &Project) -> Json {
    let records = project.records("items").chain(project.records("rooms"));
    records
        .map(|record| (record.address().to_string(), record.json()))
        .collect()
}

/// The project with ours and with theirs kept in each conflict, and how many there are.
fn merged_projects(versions: [&Project; 3]) -> ([Project; 2], usize) {
    let files = [ALL, HALL].map(|file| {
        merged(
            file,
            versions
                .map(|own| text(own, file))
                .each_ref()
                .map(String::as_str),
        )
    });
    let projects = MergeSide::BOTH.map(|side| {
        let [items, hall] = files.each_ref().map(|(marked, _)| resolved(marked, side));
        project(&[(ALL, items.as_bytes()), (HALL, hall.as_bytes())])
    });
    (projects, files.iter().map(|(_, places)| places.len()).sum())
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each address is left alone, or gets one of its values from one side. At most one gets a different value from each.
    #[test]
    fn edits_to_different_addresses_merge_in_either_order_and_differing_edits_to_one_conflict(
        choices in prop::collection::vec((0..8_usize, 0..2_usize), places().len()),
        disputed in prop::option::of(0..places().len()),
    ) {
        let (base, places) = (project(&[(ALL, SHOP.as_bytes())]), places());
        let edited = |sides: &[usize], winner: usize| {
            let edits = places.iter().zip(&choices).enumerate().filter_map(|(position, ((address, values), (side, value)))| {
                if Some(position) == disputed {
                    Some((address, &values[winner]))
                } else {
                    sides.contains(side).then_some((address, &values[*value]))
                }
            });
            with_edits(&base, edits)
        };
        let sides = [edited(&[0], 0), edited(&[1], 1)];
        for [ours, theirs] in [[0, 1], [1, 0]] {
            let (resolutions, conflicts) = merged_projects([&base, &sides[ours], &sides[theirs]]);
            prop_assert_eq!(conflicts, usize::from(disputed.is_some()), "{}{}", text(&sides[ours], ALL), text(&sides[theirs], ALL));
            for (resolution, winner) in resolutions.iter().zip([ours, theirs]) {
                prop_assert_eq!(report(resolution), "");
                prop_assert_eq!(values(resolution), values(&edited(&[0, 1], winner)));
                prop_assert!(["// Weapons", "// cheap", "// Gems"].iter().all(|comment| text(resolution, ALL).matches(comment).count() == 1));
            }
        }
    }

    #[test]
    fn resolving_every_marker_for_a_side_gives_the_merge_that_it_wins(ours in some_edits(10), theirs in some_edits(10), has_crlf: bool) {
        let items = if has_crlf { ITEMS.replace('\n', "\r\n") } else { ITEMS.to_owned() };
        let base = project(&[(ALL, items.as_bytes())]);
        let [ours, theirs] = [ours, theirs].map(|choices| {
            let mut edit = Transaction::new(&base, "");
            for choice in choices { let _ = some_edit(&mut edit, choice); }
            text(edit.project(), ALL)
        });
        let (marked, places) = merged(ALL, [&items, &ours, &theirs]);
        prop_assert_eq!(MarkedConflict::all_in(&marked).len(), places.len());
        let contents = [items, ours, theirs].map(Contents::from);
        let [base_file, ours, theirs] = contents.each_ref().map(Some);
        for side in MergeSide::BOTH {
            let won = merge(&path(ALL), base.collection_of(&path(ALL)), Versions { base: base_file, ours, theirs }, side).0.unwrap();
            let kept = resolved(&marked, side);
            prop_assert_eq!(with_items(&kept).syntax_error_in("items").cloned(), None, "{}", marked);
            prop_assert_eq!(kept.replace(", ", ","), won.text().unwrap().replace(", ", ","), "{}", marked);
        }
    }
}
