use insta::assert_snapshot;
use playbench_authoring::Transaction;
use playbench_core::{Finding, LiveContent, Project, RecordType};
use proptest::prelude::*;

use crate::fixture::*;

#[test]
fn the_fixture_is_clean() {
    let project = project(&[]);
    assert_eq!(
        (
            report(&project).as_str(),
            project.file_count(),
            project.record_count()
        ),
        ("", 4, 3)
    );
}

#[test]
fn three_errors_give_three_findings_after_korean_text_and_with_crlf() {
    let text = "\u{feff}[\r\n  (id: \"검\", name: {\"ko\": \"검과 방패\"} price: 1),\r\n  /* 비싼 */ (id: \"방패\", price: \"둘\"),\r\n  (id: \"활\", price: 3, needs: [\"방페\"]),\r\n]";
    assert_snapshot!(report(&with_items(text)), @r#"
    error[syntax] items/all.ron:2:34: a comma is missing here
    error[wrong-type] items/all.ron:3:30: `price` must be a whole number, not `"둘"`
    error[unknown-reference] items/all.ron:4:31: there is no `방페` in `items` (did you mean `방패`?)
    "#);
}

#[test]
fn a_misspelt_name_gets_the_nearest() {
    let text = r#"[(id: "a", pirce: 1), (id: "sword", price: 1, rarity: Rar, effects: [Damage(ammount: 1)]), (id: "b", price: 1, needs: ["swrod"])]"#;
    assert_snapshot!(report(&with_items(text)), @r"
    error[unknown-field] items/all.ron:1:12: there is no field `pirce` (did you mean `price`?)
    error[unknown-variant] items/all.ron:1:55: there is no variant `Rar` (did you mean `Rare`?)
    error[unknown-field] items/all.ron:1:77: there is no field `ammount` (did you mean `amount`?)
    error[unknown-reference] items/all.ron:1:120: there is no `swrod` in `items` (did you mean `sword`?)
    ");
}

#[test]
fn values_that_do_not_fit_their_type() {
    let text = r#"[
(id: "a", price: 1.0),
(id: "b", price: -1),
(id: "c", price: 1000),
(id: "d"),
(id: "e", price: 1, rarity: "Rare"),
(id: "f", price: 1, art: "🐱"),
(id: "g", price: 1, effects: [Gold, Glow(1), Twice(Twice(Gold("x")))]),
(id: "h", price: 1, size: (width: 1, height: 1, depth: 1)),
(id: i, price: 1),
5,
]"#;
    assert_snapshot!(report(&with_items(text)), @r#"
    error[wrong-type] items/all.ron:2:18: `price` must be a whole number, not `1.0` (a whole number has no point and no exponent)
    error[out-of-range] items/all.ron:3:18: `price` is `-1`, which is too small (the allowed range is 0 to 999)
    error[out-of-range] items/all.ron:4:18: `price` is `1000`, which is too large (the allowed range is 0 to 999)
    error[missing-field] items/all.ron:5:1: the field `price` is missing (add `price: …`, which is a whole number)
    error[wrong-type] items/all.ron:6:29: `rarity` must be the name of a variant, not `"Rare"` (a variant has no quotes; did you mean `Rare`?)
    error[wrong-type] items/all.ron:7:26: `art` is optional, so it must be `None` or `Some(…)` (write `Some("🐱")`, or start the file with `#![enable(implicit_some)]`)
    error[wrong-type] items/all.ron:8:31: `Gold` needs round brackets after it that hold a whole number
    error[wrong-type] items/all.ron:8:37: `Glow` needs no brackets after it
    error[wrong-type] items/all.ron:8:63: `Gold` must be a whole number, not `"x"`
    error[unknown-field] items/all.ron:9:49: there is no field `depth` (take it away)
    error[wrong-type] items/all.ron:10:6: `id` must be text in double quotes, not `i` (write `"i"`)
    error[wrong-type] items/all.ron:11:1: a record must be fields in round brackets, `(name: value)`, not `5`
    "#);
}

#[test]
fn ids_are_valid_and_unique_across_files() {
    let more = r#"[(id: "Sword", price: 1), (id: "stone", price: 1), (id: "a.b", price: 1), (id: "nul", price: 1)]"#;
    assert_snapshot!(report(&project(&[("items/more.ron", more.as_bytes())])), @r"
    error[duplicate-id] items/more.ron:1:7: the id `Sword` is already taken in `items` (it also stands at items/all.ron:6 as `sword`, which differs only in case or Unicode form)
    error[duplicate-id] items/more.ron:1:32: the id `stone` is already taken in `items` (it also stands at items/all.ron:16)
    error[invalid-id] items/more.ron:1:57: an id cannot contain `.`
    error[invalid-id] items/more.ron:1:80: `nul` cannot be an id, since Windows allows no file of that name
    ");
}

#[test]
fn only_a_draft_may_refer_to_a_draft() {
    let text = r#"[(id: "a", price: 1, draft: true), (id: "b", price: 1, needs: ["a"], draft: true),
(id: "c", price: 1, needs: ["a"])]"#;
    assert_snapshot!(report(&with_items(text)), @r"error[draft-reference] items/all.ron:2:29: `a` is a draft, and finished content cannot refer to one (finish it, or make this record a draft too)");
}

#[test]
fn assets_must_be_in_the_project_under_their_exact_name() {
    let text = r#"[(id: "a", price: 1, art: Some("art/gem.png")),
(id: "b", price: 1, art: Some("art/Gem.png")),
(id: "c", price: 1, art: Some("../gem.png")),
(id: "d", price: 1, art: Some("gem"))]"#;
    assert_snapshot!(report(&project(&[("items/all.ron", text.as_bytes()), ("art/gem.png", PNG)])), @r#"
    error[missing-asset] items/all.ron:2:31: the project has no file `art/Gem.png` (did you mean `art/gem.png`? Capitals count)
    error[outside-project] items/all.ron:3:31: the path `../gem.png` leads outside the project (copy the file into the project)
    error[invalid-value] items/all.ron:4:31: `"gem"` is not art (art is an emoji, or the path of an .svg or .png file in the project)
    "#);
}

#[test]
fn a_record_that_cannot_be_read_is_not_also_a_missing_reference() {
    let users = r#"(id: "user", price: 1, needs: ["sword", "axe"])"#;
    assert_snapshot!(report(&project(&[("items/all.ron", br#"(id: "sword, price: 1)"#), ("items/user.ron", users.as_bytes())])), @r#"
    error[syntax] items/all.ron:1:6: this text is never closed (put a `"` at its end)
    error[unknown-reference] items/user.ron:1:41: there is no `axe` in `items` (choose from `user`)
    "#);
}

const ORE_USER: (&str, &[u8]) = (
    "items/user.ron",
    br#"(id: "user", price: 1, needs: ["tin", "iron"])"#,
);

#[test]
fn a_file_that_is_cut_off_anywhere_gives_findings_only_in_itself() {
    let on_lines = "// Ores [all]\n[\n    (\n        id: \"tin\",\n        needs: [\"iron\"],\n        name: {\"en\": \"[a] (b)\"},\n        price: 1,\n    ),\n    (id: \"iron\", price: 2),\n]";
    let on_one = r#"[(needs: ["iron"], id: "tin", name: {"en": "[a] (b)"}, price: 1), /* ] */ (id: "iron", price: 2)]"#;
    let single = r#"(size: (width: 1, height: 1), price: 1, id: "iron")"#;
    for (text, others) in [
        (on_lines, "[]"),
        (on_one, "[]"),
        (single, r#"(id: "tin", price: 1)"#),
    ] {
        for end in 0..=text.len() {
            let cut = &text[..end];
            let project = project(&[
                ("items/all.ron", cut.as_bytes()),
                ("items/b.ron", others.as_bytes()),
                ORE_USER,
            ]);
            let is_its_own = |finding: &Finding| {
                finding.file.as_str() == "items/all.ron" && finding.code != "unknown-reference"
            };
            assert!(
                project.findings().iter().all(is_its_own)
                    && project.findings().is_empty() == (cut == text),
                "{cut}\n{}",
                report(&project)
            );
        }
    }
}

#[test]
fn records_that_cannot_be_read_for_another_cause_are_not_missing_references_either() {
    for text in [
        &b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"[..],
        b"[(id: \"tin\", price: 1), \0\0\0\0\0\0]",
        b"[(id: \"tin\", price: 1), // \xff\n(id: \"iron\", price: 1)]",
        br#"[(id: "tin", price: 1)] [(id: "iron", price: 1)]"#,
        br#"(ores: [(id: "tin", price: 1), (id: "iron", price: 1)], depth: 2)"#,
        br#"{"tin": (price: 1), "iron": (price: 1)}"#,
        b"[\n<<<<<<< ours\n(id: \"tin\", price: 1),\n=======\n(id: \"iron\", price: 1),\n>>>>>>> theirs\n]",
    ] {
        let project = project(&[("items/all.ron", text), ORE_USER]);
        let report = report(&project);
        assert!(report.contains("items/all.ron") && !report.contains("items/user.ron"), "{report}");
    }
}

#[test]
fn a_default_or_a_draft_is_not_blamed_for_a_cut_off_file() {
    let schema = br#"{"properties": {"drop": {"x-ref": "items", "default": "iron"}, "draft": {"type": "boolean"}}}"#;
    let cut = br#"[(id: "wip", draft: true), (id: "tin", drop: "wip", "#;
    let project = project(&[("item.schema.json", schema), ("items/all.ron", cut)]);
    assert_eq!(
        Vec::from_iter(project.findings().iter().map(|finding| finding.code)),
        ["syntax"]
    );
}

#[test]
fn a_file_that_another_collection_took_is_not_also_missing_references() {
    let manifest = MANIFEST.replace(
        r#""items":"#,
        r#""ores": (files: "items/all.ron", schema: "any.json"), "items":"#,
    );
    let user = br#"(id: "user", price: 1, needs: ["stone"])"#;
    let project = project(&[
        ("playbench.ron", manifest.as_bytes()),
        ("any.json", br#"{"type": "object"}"#),
        ("items/user.ron", user),
    ]);
    let errors = project
        .findings()
        .iter()
        .filter(|finding| finding.is_error());
    assert_eq!(
        Vec::from_iter(errors.map(|finding| &finding.message)),
        ["both `ores` and `items` claim this file"]
    );
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_one_error() {
    let (folder, mut workspace) = workspace();
    let items = folder.path().join("items");
    std::fs::write(items.join("user.ron"), ORE_USER.1).unwrap();
    std::os::unix::fs::symlink("unmounted", items.join("ores")).unwrap();
    workspace.refresh(&[path("")]);
    assert_snapshot!(report(workspace.project()), @"error[unreadable-file] items/ores:1:1: this folder cannot be read: No such file or directory (os error 2)");
}

#[test]
fn a_cut_off_file_hides_any_number_of_references() {
    let needs: String = (0..2000)
        .map(|number| format!("\"ore{number}\", "))
        .collect();
    let ores: String = (0..1000)
        .map(|number| format!("(id: \"ore{number}\", price: 1),\n"))
        .collect();
    let user = format!("(id: \"user\", price: 1, needs: [{needs}])");
    let count = |ores: String| {
        project(&[
            ("items/all.ron", ores.as_bytes()),
            ("items/user.ron", user.as_bytes()),
        ])
        .findings()
        .len()
    };
    assert_eq!(count(format!("[{ores}")), 1);
    // Where only a comma is missing, the references that are wrong are known to be.
    assert_eq!(count(format!("[{}]", ores.replacen("),", ")", 1))), 1001);
}

fn with_former_ids(items: &str, more: &str) -> Project {
    let schema =
        br#"{"properties": {"was": {"items": {"type": "string"}}, "needs": {"x-ref": "items"}}}"#;
    project(&[
        ("item.schema.json", schema),
        ("items/all.ron", items.as_bytes()),
        ("items/more.ron", more.as_bytes()),
    ])
}

const STOOL: &str = r#"[(id: "stool", was: ["chair", "café", "Stool", "chair"]), (id: "bench")]"#;

#[test]
fn a_former_id_leads_to_one_record_in_any_case_or_form() {
    assert_eq!(report(&with_former_ids(STOOL, "[]")), "");
    let more = "[\n(id: \"Chair\"),\n(id: \"bar\", was: [\"CAFE\u{301}\"]),\n]";
    let project = with_former_ids(STOOL, more);
    let places = project.findings().iter().map(|finding| {
        (
            finding.code,
            finding.is_error(),
            finding.line,
            finding.address.clone().unwrap(),
        )
    });
    assert_eq!(
        Vec::from_iter(places),
        [
            ("reused-id", true, 2, at("items/Chair.id")),
            ("reused-id", true, 3, at("items/bar.was"))
        ]
    );
    assert_snapshot!(project.findings()[0], @"items/more.ron:2:6: `Chair` was the id of `stool`, and players' saves that have it mean that record (choose another id, or take it out of `items/stool.was`)");
}

#[test]
fn an_edit_of_was_alone_is_checked_again() {
    let before = with_former_ids(STOOL, "[]");
    for former in ["chair", "stool"] {
        let mut edit = Transaction::new(&before, "Test");
        edit.set(&at("items/bench.was"), &[former].into()).unwrap();
        assert_eq!(
            Vec::from_iter(edit.new_errors().iter().map(|finding| finding.code)),
            ["reused-id"]
        );
    }
}

#[test]
fn a_use_of_a_former_id_names_the_new_one() {
    let project = with_former_ids(STOOL, r#"(id: "desk", needs: "chair")"#);
    assert_snapshot!(report(&project), @"error[unknown-reference] items/more.ron:1:21: there is no `chair` in `items` (it has been renamed to `stool`)");
    assert_eq!(
        project.find(&at("items/chair")).err().unwrap().to_string(),
        "there is no `chair` in `items`: it has been renamed to `stool`"
    );
}

#[test]
fn ignore_silences_unclaimed_files_and_takes_none_from_a_collection() {
    let with_ignore = |globs: &str| {
        let manifest = MANIFEST.replace("format: 1,", &format!("format: 1, ignore: [{globs}],"));
        project(&[
            ("playbench.ron", manifest.as_bytes()),
            ("items/old/a/axe.ron", b"("),
            ("notes.csv", b""),
        ])
    };
    assert_eq!(with_ignore("").findings().len(), 2);
    for globs in [r#""items/old/", "*.csv""#, r#""items/**", "**/*.csv""#] {
        let project = with_ignore(globs);
        assert_eq!((report(&project).as_str(), project.record_count()), ("", 3));
    }
    assert_snapshot!(report(&with_ignore(r#""items/[""#)), @"error[invalid-value] playbench.ron:2:25: this is not a valid glob: unclosed character class; missing ']'");
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Item {
    id: String,
}

impl RecordType for Item {
    const COLLECTION: &str = "items";
}

#[test]
fn a_game_gets_drafts_only_if_it_asks_also_after_a_reload() {
    let (folder, _) = workspace();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let ids = |items: &[Item]| Vec::from_iter(items.iter().map(|item| item.id.clone()));
    let mut live = LiveContent::open(folder.path(), Project::load::<Item>).unwrap();
    save(
        "items/new.ron",
        r#"[(id: "axe", price: 1), (id: "wip", price: 1, draft: true)]"#,
    );
    assert!(live.sync().unwrap());
    assert_eq!(ids(live.get()), ["sword", "stone", "axe"]);
    let read = || Project::read(folder.path()).unwrap();
    assert_eq!(ids(&read().load().unwrap()), ["sword", "stone", "axe"]);
    assert_eq!(
        ids(&read().with_drafts().load().unwrap()),
        ["sword", "stone", "axe", "wip"]
    );

    save(
        "item.schema.json",
        r#"{"properties": {"drop": {"x-ref": "items", "default": "wip"}, "draft": {"type": "boolean"}}}"#,
    );
    save("items/all.ron", "[]");
    save(
        "items/new.ron",
        r#"[(id: "axe"), (id: "wip", draft: true)]"#,
    );
    assert_eq!(
        read().load::<Item>().err().unwrap()[0].message,
        "`items/axe` refers by default to `wip`, which is a draft"
    );
    save("items/new.ron", r#"(id: "wip", draft: true)"#);
    assert_eq!(
        read().load_some::<Item>().err().unwrap()[0].message,
        "the collection `items` has only drafts"
    );
    assert_eq!(ids(&read().with_drafts().load_some().unwrap()), ["wip"]);
}

#[test]
fn an_invalid_id_is_not_also_a_missing_reference() {
    for faulty in ["id: stone", "idd: \"stone\""] {
        assert_eq!(
            with_items(&ITEMS.replace("id: \"stone\"", faulty))
                .findings()
                .len(),
            1,
            "{faulty}"
        );
    }
}

#[test]
fn text_that_is_not_utf8_is_a_finding() {
    let (korean, ..) =
        encoding_rs::EUC_KR.encode("(\n  id: \"a\", // 한국어로 쓴 긴 설명입니다\n  price: 1)");
    assert_snapshot!(report(&project(&[("items/all.ron", &korean)])), @r"error[not-utf8] items/all.ron:2:15: this file is not UTF-8 (save it as UTF-8 in your text editor)");
}

#[test]
fn a_check_does_not_pass_by_looking_at_nothing() {
    let manifest = MANIFEST.replace("items/*.ron", "itmes/*.ron");
    assert_snapshot!(report(&project(&[("playbench.ron", manifest.as_bytes())])), @r"
    warning[unclaimed-file] items/all.ron:1:1: no collection claims this file, so nothing in it is checked or played (move it to a collection's folder, or add a collection to playbench.ron)
    warning[empty-collection] playbench.ron:4:9: the collection `items` is empty (its files are `itmes/*.ron`)
    ");
}

#[test]
fn errors_of_the_manifest() {
    let of = |manifest: &str| report(&project(&[("playbench.ron", manifest.as_bytes())]));
    let manifests = [
        "(format: 2, future: true)",
        "(formt: 1)",
        r#"(format: 1, games: ["chess"])"#,
        r#"(format: 1, collections: {"items": (files: "../*.ron", schema: "item.schema.json")})"#,
        r#"(format: 1, collections: {"items": (files: "items/[", schema: "item.schema.json")})"#,
        r#"(format: 1, collections: {"items": (files: "items/*.ron", schema: "items.schema.json")})"#,
    ];
    assert_snapshot!(manifests.map(of).concat(), @r"
    error[newer-format] playbench.ron:1:10: this project has format 2, which is newer than this program's format 1 (open it with a newer Playbench)
    error[unknown-field] playbench.ron:1:2: there is no field `formt` (did you mean `format`?)
    error[unknown-game] playbench.ron:1:21: there is no game `chess` (there are none to choose from)
    error[invalid-collection] playbench.ron:1:44: the path `../*.ron` leads outside the project
    error[invalid-collection] playbench.ron:1:44: this is not a valid glob: unclosed character class; missing ']'
    error[invalid-collection] playbench.ron:1:67: the project has no JSON file `items.schema.json` (did you mean `item.schema.json`?)
    ");
}

#[test]
fn a_finding_knows_its_value() {
    let project = with_items(&ITEMS.replace("amount: 3", "amount: x"));
    assert_eq!(
        project.findings()[0].address,
        Some(at("items/sword.effects[0].Damage.amount"))
    );
    assert_eq!(
        Vec::from_iter(
            project
                .uses_of(&at("items/stone"))
                .into_iter()
                .flat_map(|used| used.address)
        ),
        [at("items/sword.needs[0]")]
    );
}

#[test]
fn a_project_built_by_changes_equals_one_built_afresh() {
    let user = r#"(id: "user", price: 1, needs: ["stone"])"#.as_bytes();
    let versions = [
        ITEMS.to_owned(),
        ITEMS.replace("id: \"stone\"", "id: \"rock\""),
        ITEMS.replace("price: 1)", "price: 1, draft: true)"),
        "[".to_owned(),
        ITEMS.to_owned(),
    ];
    let mut changed = project(&[]);
    for items in versions {
        let fresh = project(&[
            ("items/all.ron", items.as_bytes()),
            ("items/user.ron", user),
        ]);
        changed = changed.with_files(fresh.files().clone());
        assert_eq!(changed.findings(), fresh.findings());
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let (folder, mut workspace) = workspace();
    std::fs::File::create(folder.path().join("items/huge.ron"))
        .unwrap()
        .set_len(playbench_core::limits::MAX_FILE_BYTES + 1)
        .unwrap();
    workspace.refresh(&[path("items")]);
    assert_snapshot!(report(workspace.project()), @r"error[too-large] items/huge.ron:1:1: the file is larger than 256 MB, which is the limit");
}

/// A file of items, each with one of a few ids, a reference to one, and perhaps a picture.
fn few_items() -> impl Strategy<Value = String> {
    let item = ("[a-fA]", "[a-fA]", prop::bool::weighted(0.2), any::<bool>()).prop_map(
        |(id, need, draft, has_art)| {
            let art = if has_art { r#"Some("a.png")"# } else { "None" };
            format!("(id: {id:?}, price: 1, needs: [{need:?}], draft: {draft}, art: {art}),\n")
        },
    );
    prop::collection::vec(item, 0..3).prop_map(|items| format!("[\n{}]", items.concat()))
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn references_are_judged_the_same_after_any_changes(changes in prop::collection::vec((0..4_usize, prop::option::weighted(0.8, few_items())), 1..12)) {
        let (mut changed, mut files) = (project(&[]), std::collections::BTreeMap::new());
        for (file, text) in changes {
            files.insert(["items/a.ron", "items/b.ron", "items/c.ron", "a.png"][file], text);
            let fresh = project(&Vec::from_iter(files.iter().filter_map(|(name, text)| Some((*name, text.as_ref()?.as_bytes())))));
            changed = changed.with_files(fresh.files().clone());
            prop_assert_eq!(changed.findings(), fresh.findings());
        }
    }
}

#[test]
fn each_of_a_flood_of_errors_in_one_record_knows_its_value_up_to_the_limit() {
    let project = with_items(&format!(
        "(id: \"a\", price: 1, needs: [{}])",
        "0, ".repeat(250_100)
    ));
    let [.., last, limit] = project.findings() else {
        panic!()
    };
    assert_eq!(project.findings().len(), 250_001);
    assert_eq!(last.address, Some(at("items/a.needs[249999]")));
    assert!(
        limit.is_error()
            && limit.message == "this file has more than 250000 findings, which is the limit"
    );
}
