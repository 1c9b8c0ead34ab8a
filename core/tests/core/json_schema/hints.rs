//! One cause gives one finding, whose hint works when it is followed.

use insta::assert_snapshot;
use playbench_core::Project;
use serde_json::json;

use crate::fixture::*;

fn with_record(text: &str) -> Project {
    let schema = json!({"properties": {
        "count": {"type": "integer"},
        "text": {"type": "string"},
        "code": {"type": "string", "minLength": 2, "pattern": "^[a-z]+$"},
        "spell": {"oneOf": [{"enum": ["Rare", "fire-ball"]}, {"properties": {"Hit": {"properties": {"x": true}}}}]},
        "note": {"type": ["string", "null"]},
        "pair": {"type": ["array", "null"], "prefixItems": [{"type": "integer"}, {"type": "string"}]},
        "map": {"additionalProperties": {"type": "integer"}},
        "group": {"properties": {"max-hp": true}, "required": ["max-hp"]},
    }});
    project(&[
        ("item.schema.json", schema.to_string().as_bytes()),
        ("items/all.ron", text.as_bytes()),
    ])
}

/// Each invalid text has one finding, with these words. Following them gives the fixed text, which has none.
#[track_caller]
fn assert_hints(cases: &[[&str; 3]], file: fn(&str) -> String) {
    let mut wrong = String::new();
    for [faulty, words, mended] in cases {
        let [before, after] = [faulty, mended].map(|text| report(&with_record(&file(text))));
        if before.lines().count() != 1 || !before.contains(words) || !after.is_empty() {
            wrong += &format!("{faulty}\n{before}{after}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn record(fields: &str) -> String {
    format!(r#"(id: "a", {fields})"#)
}

#[test]
fn a_record_with_no_id_is_told_so() {
    for field in ["kind", "kid"] {
        let project = with_record(&format!("({field}: Fruit)"));
        let [missing, unknown] = project.findings() else {
            panic!("{}", report(&project))
        };
        assert_eq!(missing.message, "the field `id` is missing");
        assert!(
            !unknown.message_with_help().contains("did you mean"),
            "{unknown}"
        );
    }
    assert_snapshot!(report(&with_record(r#"(idd: "a")"#)), @"error[unknown-field] items/all.ron:1:2: there is no field `idd` (did you mean `id`?)");
}

#[test]
fn hints_on_values() {
    assert_hints(
        &[
            [
                "count: 1, counts: 2",
                "take it away, or choose from `text`",
                "count: 1",
            ],
            ["group: ()", "add `r#max-hp: …`", "group: (r#max-hp: 1)"],
            [
                "group: (max_hp: 1)",
                "did you mean `r#max-hp`?",
                "group: (r#max-hp: 1)",
            ],
            [
                r#"spell: "fire-ball""#,
                "did you mean `r#fire-ball`?",
                "spell: r#fire-ball",
            ],
            [
                "spell: Some(Rare)",
                "take away the `Some(…)`",
                "spell: Rare",
            ],
            [
                "spell: Hit((x: 1))",
                "one pair of brackets too many",
                "spell: Hit(x: 1)",
            ],
            ["text: 'a'", "use double quotes", r#"text: "a""#],
            [r#"code: """#, "at least 2", r#"code: "ab""#],
            ["note: null", "write `None`", "note: None"],
            [
                r#"pair: Some(1, "a")"#,
                "`Some((…))`",
                r#"pair: Some((1, "a"))"#,
            ],
            [
                r#"pair: Some((1, 5, "a"))"#,
                "exactly 2",
                r#"pair: Some((1, "a"))"#,
            ],
            [
                &format!("count: 1{}", "0".repeat(40)),
                "too large",
                "count: 1",
            ],
        ],
        record,
    );
    for text in ["1.5", "NaN"] {
        let project = with_record(&record(&format!("count: {text:?}")));
        assert_eq!(project.findings()[0].help, None);
    }
}

#[test]
fn hints_on_syntax() {
    assert_hints(
        &[
            [r#"text: "\u00e9""#, r"`\u{e9}`", r#"text: "\u{e9}""#],
            [r#"text: "a\/b""#, "needs no backslash", r#"text: "a/b""#],
            [
                r#"text: "dir\", count: 1"#,
                r"write `\\` for a backslash",
                r#"text: "dir\\", count: 1"#,
            ],
            [
                r#"text: "say "hi" now", count: 1"#,
                r#"written `\"`"#,
                r#"text: "say \"hi\" now""#,
            ],
            [
                r#"text: "5" tall""#,
                r#"written `\"`"#,
                r#"text: "5\" tall""#,
            ],
            [r#"text: "a" + "b""#, "one pair of quotes", r#"text: "ab""#],
            ["text: 'it's'", "between double quotes", r#"text: "it's""#],
            [
                r##"text: r#"abc""##,
                "put `\"#` at its end",
                r##"text: r#"abc"#"##,
            ],
            [
                "text: 3rd place",
                "between double quotes",
                r#"text: "3rd place""#,
            ],
            [
                "text: https://example.com",
                "between double quotes",
                r#"text: "https://example.com""#,
            ],
            [
                "count: 1,000,000",
                "`1000` for a thousand",
                "count: 1000000",
            ],
            ["count: 1 000", "a number looks like `12`", "count: 1000"],
            ["count: 50%", "a number looks like `12`", "count: 50"],
            ["count: 5 + 3", "a number looks like `12`", "count: 8"],
            [
                "count: 1， spell: Rare",
                "not the full-width `，`",
                "count: 1, spell: Rare",
            ],
            ["count： 1", "not `：`", "count: 1"],
            [r#"map: {"a" => 1}"#, "not `=>`", r#"map: {"a": 1}"#],
            ["spell: Spell::Rare", "such as `Rare`", "spell: Rare"],
            [
                "text: String::from(\"a\")",
                "such as `Rare`",
                r#"text: "a""#,
            ],
            ["spell: Hit { x: 1 }", "round brackets", "spell: Hit(x: 1)"],
            [
                "group: (r#max-hp: vec![1, 2])",
                "`[1, 2]`",
                "group: (r#max-hp: [1, 2])",
            ],
            [
                "group: (max-hp: 1)",
                "`r#` before it",
                "group: (r#max-hp: 1)",
            ],
            ["my count: 1", "has no spaces", "count: 1"],
        ],
        record,
    );
    let mended = r#"(id: "a")"#;
    assert_hints(
        &[
            [r#"(id: "a"),"#, "take away what follows", mended],
            [r#"(id: "a") # note"#, "a comment starts with `//`", mended],
            [
                r#"(id: "a"), count: 1)"#,
                "too early",
                r#"(id: "a", count: 1)"#,
            ],
            [
                "Item {\n    id: \"a\",\n}",
                "round brackets",
                r#"Item(id: "a")"#,
            ],
        ],
        str::to_owned,
    );
}
