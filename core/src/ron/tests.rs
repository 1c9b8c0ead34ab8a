use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::finding::RawFinding;
use crate::path::ProjectPath;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Each error as `line:column message`.
fn error_count(text: &str) -> Vec<String> {
    let findings = RawFinding::all_in_file(
        Document::parse(text.to_owned()).findings,
        &ProjectPath::manifest(),
        text,
    );
    findings
        .iter()
        .map(|finding| format!("{}:{} {}", finding.line, finding.column, finding.message))
        .collect()
}

/// The text of a node, put together from the spans of the tree.
fn printed(node: Node<'_>) -> String {
    let (text, mut at) = (node.document().text(), node.span().start());
    let mut whole = String::new();
    for child in node.children() {
        whole += &text[at..child.span().start()];
        whole += &printed(child);
        at = child.span().end();
    }
    whole + &text[at..node.span().end()]
}

fn assert_lossless(text: &str) {
    let document = Document::parse(text.to_owned());
    let root = document.root().span();
    assert_eq!(
        format!(
            "{}{}{}",
            &text[..root.start()],
            printed(document.root()),
            &text[root.end()..]
        ),
        text
    );
    assert_eq!(
        tokens(text)
            .map(|(_, range)| &text[range])
            .collect::<String>(),
        text
    );
    for finding in document.findings.iter() {
        assert!(text.get(finding.span.range()).is_some(), "{finding:?}");
    }
    let mut nodes = vec![document.root()];
    while let Some(node) = nodes.pop() {
        let _ = (
            node.head(),
            node.name(),
            node.key(),
            crate::schema::to_json(node),
        );
        if node.is_container() && !document.has_syntax_error() {
            assert_eq!(Items::of(node).join(), node.source());
        }
        nodes.extend(node.children());
    }
}

fn fragments() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        ",",
        ":",
        ";",
        "=",
        "\"",
        "'",
        "\\",
        "\n",
        "\r\n",
        "\r",
        " ",
        "    ",
        "//",
        "/*",
        "*/",
        "a",
        "id: ",
        "Some",
        "None",
        "1",
        "-",
        ".",
        "..",
        "e",
        "0x",
        "_",
        "r#",
        "r\"",
        "b",
        "#",
        "#![enable(",
        "가",
        "“",
        "\u{feff}",
        "\u{a0}",
        "<<<<<<< a\n",
        "=======\n",
        ">>>>>>> b\n",
        "\"x\"",
        "inf",
        "\\u{",
        "\\x",
        "true",
    ];
    prop::collection::vec(prop::sample::select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

fn trivia() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "",
            "",
            "",
            " ",
            "\n    ",
            "\r\n",
            "\t",
            " /* a /* 가 */ , ) */ ",
            " // \"note\", ]\n",
            "\u{2028}",
        ][..],
    )
}

/// Valid RON, in every spelling that the format has.
fn valid() -> impl Strategy<Value = String> {
    let atom = prop_oneof![
        any::<i64>().prop_map(|number| number.to_string()),
        any::<u32>().prop_map(|number| format!("0x{number:X}")),
        any::<u8>().prop_map(|number| format!("+0b{number:b}")),
        any::<u16>().prop_map(|number| format!("-0o{number:o}")),
        (-1e9..1e9_f64).prop_map(|number| format!("{number:?}")),
        "[1-9](_?[0-9]){0,5}(u32|i64)?",
        "[+-]?([0-9]{1,3}\\.[0-9]{0,3}|\\.[0-9]{1,3})([eE][+-]?[0-9])?(f64)?",
        any::<String>().prop_map(|text| format!("{text:?}")),
        "r##\"[a-z\"\\\\\n가]{0,8}\"##",
        "\"([a-z가\n]|\\\\x41|\\\\u\\{1F431\\}|\\\\0|\\\\'|\\\\\n  ){0,6}\"",
        "true|false|None|\\(\\)|b'a'|'가'|'\\\\n'|b\"a\\\\xff\"|Wall|r#two-words",
    ];
    atom.prop_recursive(4, 32, 4, |inner| {
        let items = prop::collection::vec((trivia(), inner.clone(), trivia(), trivia()), 0..4);
        let container = (0..6_usize, items, any::<bool>(), trivia()).prop_map(|(kind, items, has_last_comma, foot)| {
            let (opener, closer) = [("[", "]"), ("(", ")"), ("(", ")"), ("{", "}"), ("Name (", ")"), ("Name(", ")")][kind];
            let key = |index| match kind {
                2 | 4 => format!("f{index}"),
                3 => format!("\"k{index}\""),
                _ => String::new(),
            };
            let item = |(index, (before, value, between, after)): (usize, &(&str, String, &str, &str))| match key(index) {
                key if key.is_empty() => format!("{before}{value}{after}"),
                key => format!("{before}{key}{between}:{between}{value}{after}"),
            };
            let comma = if has_last_comma && !items.is_empty() { "," } else { "" };
            format!("{opener}{}{comma}{foot}{closer}", items.iter().enumerate().map(item).collect::<Vec<_>>().join(","))
        });
        prop_oneof![4 => container, 1 => (trivia(), inner).prop_map(|(space, value)| format!("Some({space}{value})"))]
    })
}

/// Asserts that our tree holds what `ron` read. `ron::Value` drops names, so they are not compared.
fn assert_same(node: Node<'_>, value: &::ron::Value) {
    use ::ron::Value;
    match (node.kind(), value) {
        (NodeKind::Bool, Value::Bool(theirs)) => assert_eq!(node.as_bool(), Some(*theirs)),
        (NodeKind::String, Value::String(theirs)) => {
            assert_eq!(node.as_str().as_deref(), Some(theirs.as_str()));
        }
        (NodeKind::Number, Value::Number(theirs)) => {
            let ours = node.as_number().unwrap().as_float();
            let is_narrow = matches!(theirs, ::ron::Number::F32(_));
            assert_eq!(
                if is_narrow {
                    f64::from(ours as f32)
                } else {
                    ours
                },
                theirs.into_f64(),
                "{}",
                node.source()
            );
        }
        (NodeKind::Name, Value::Option(None)) => assert!(node.is_none()),
        (NodeKind::Tuple, Value::Option(Some(inner))) => {
            assert_same(node.as_some().unwrap(), inner);
        }
        (NodeKind::Name | NodeKind::Tuple, Value::Unit) => assert_eq!(node.children().count(), 0),
        (NodeKind::List | NodeKind::Tuple, Value::Seq(items)) => {
            assert_eq!(node.children().count(), items.len());
            for (child, item) in node.children().zip(items) {
                assert_same(child, item);
            }
        }
        (NodeKind::Struct | NodeKind::Map, Value::Map(entries)) => {
            assert_eq!(node.entries().count(), entries.len());
            for (key, child) in node.entries() {
                assert_same(child, &entries[&Value::String(key.key().into_owned())]);
            }
        }
        (NodeKind::Char, Value::Char(_)) | (NodeKind::Bytes, Value::Bytes(_)) => {}
        (kind, value) => panic!("{} is a {kind:?}, and ron reads {value:?}", node.source()),
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_parses_and_prints_back(text in prop_oneof![4 => fragments(), 1 => any::<String>()]) {
        assert_lossless(&text);
    }

    #[test]
    fn agrees_with_ron_on_valid_text(text in valid()) {
        let document = Document::parse(text.clone());
        prop_assert_eq!(&document.findings, &[]);
        assert_lossless(&text);
        // With no type to go by, `ron` cannot tell every tuple from a struct. It still has to accept most.
        if let Ok(value) = ::ron::from_str::<::ron::Value>(&text) {
            assert_same(document.root(), &value);
        } else {
            prop_assert!(text.contains('('), "ron refuses {text}");
        }
    }

    #[test]
    fn accepts_damaged_text_only_if_ron_does(text in valid(), at in any::<prop::sample::Index>(), patch in "[(),:\"\\[\\]{}a1. ]?") {
        let start = text.floor_char_boundary(at.index(text.len()));
        let damaged = format!("{}{patch}{}", &text[..start], &text[text.ceil_char_boundary(start + 1)..]);
        assert_lossless(&damaged);
        if ::ron::from_str::<::ron::Value>(&damaged).is_ok() {
            prop_assert!(!Document::parse(damaged.clone()).has_syntax_error(), "ron accepts {damaged}");
        }
    }
}

#[test]
fn accepts_attributes_and_a_byte_order_mark() {
    let text = "\u{feff}// head\n# ! [enable(implicit_some, explicit_struct_names,)]\n#![type = \"a::B\"]\n(range: 1..=2)";
    assert_eq!(error_count(text), [""; 0]);
    assert!(Document::parse(text.to_owned()).extensions.implicit_some);
}

#[test]
fn one_typo_gives_one_error_and_costs_no_other_record() {
    let file = |middle: &str| {
        format!(
            "[\n    (id: \"a\", price: 1),\n{middle}\n    (\n        id: \"c\",\n        price: 3,\n    ),\n]\n"
        )
    };
    let slips = [
        (r#"    (id: "b" price: 2),"#, "3:13 a comma is missing here"),
        (r#"    (id: "b", price: 2)"#, "3:24 a comma is missing here"),
        (
            r#"    (id: "b",, price: 2),"#,
            "3:14 there is one comma too many",
        ),
        (
            r#"    (id: "b"; price: 2),"#,
            "3:13 items are separated by `,`, not `;`",
        ),
        (r#"    (id "b", price: 2),"#, "3:8 a `:` is missing here"),
        (
            r#"    (id: "b", price = 2),"#,
            "3:21 a name is followed by `:`, not `=`",
        ),
        (r#"    (id: "b", price: ),"#, "3:21 a value is missing here"),
        (r#"    (id: , price: 2),"#, "3:9 a value is missing here"),
        (r#"    (id: "b", price: 2x),"#, "3:22 `2x` is not a number"),
        (
            r#"    (id: "b", price: 2,5),"#,
            "3:24 this value has no field name before it",
        ),
        (r#"    (id: "b", price: $2),"#, "3:22 `$2` cannot be read"),
        (r#"    (id: "b", price: @@@),"#, "3:22 `@@@` cannot be read"),
        (
            r#"    (id: "b, price: 2),"#,
            "3:10 this text is never closed",
        ),
        (
            r#"    (id: "b, name: "B", price: 2),"#,
            "3:10 this text is never closed",
        ),
        (
            r#"    (id: "b", name: {"en": "B}),"#,
            "3:28 this text is never closed",
        ),
        (
            r#"    (id: desk", price: 2),"#,
            "3:10 the quote that opens this text is missing",
        ),
        (
            r#"    (id: big desk, price: 2),"#,
            "3:10 `big desk` cannot be read",
        ),
        (
            r#"    (id: “b”, price: 2),"#,
            "3:10 text goes between straight quotes (\"), not curly ones",
        ),
        (
            r#"    (id: 'bb', price: 2),"#,
            "3:10 text goes between double quotes, not single ones",
        ),
        (
            r#"    (id: "a\b", price: 2),"#,
            "3:12 `\\b` has no meaning in text",
        ),
        (
            r#"    ("id": "b", price: 2),"#,
            "3:6 the name of a field has no quotes",
        ),
        (r#"    (id: "b", price: 2,"#, "3:5 this `(` is never closed"),
        (r#"    (id: "b", price: 2"#, "3:5 this `(` is never closed"),
        (
            r#"    (id: "b", tags: ["x", price: 2),"#,
            "3:21 this `[` is never closed",
        ),
        (
            r#"    (id: "b", tags: ["x"),"#,
            "3:21 this `[` is never closed",
        ),
        (
            r#"    (id: "b", price: 2],"#,
            "3:23 `)` is needed here, not `]`",
        ),
        (
            r#"    (id: "b", price: 2)),"#,
            "3:24 this `)` closes nothing",
        ),
        (
            r#"    id: "b", price: 2),"#,
            "3:5 a `(` is missing before this field",
        ),
        (
            r#"    (id: "b", price:: 2),"#,
            "3:21 there is one `:` too many",
        ),
        (
            r#"    (id: "b", name: "en": "B", "ko": "비"}, price: 2),"#,
            "3:21 a `{` is missing before this key",
        ),
        (
            "    (\n        id: \"b\",\n    ){",
            "5:6 a comma is needed here, not `{`",
        ),
        (
            "    (\n        size:\n            width: 1,\n        ),\n    ),",
            "5:13 a `(` is missing before this field",
        ),
        ("    # a note", "3:5 `# a note` cannot be read"),
        (
            "    (\n        id: \"b\",\n        tags: [\"x\",\n        price: 2,\n    ),",
            "5:15 this `[` is never closed",
        ),
        (
            "    (\n        id: \"b\",\n        price: 2,\n",
            "3:5 this `(` is never closed",
        ),
        (
            "    (\n        id: \"b,\n        name: \"B\",\n    ),",
            "4:13 this text is never closed",
        ),
        (
            r#"    (id: "b", price: 2, price: 3),"#,
            "3:25 `price` is given twice",
        ),
        (
            r#"    (id: "b", name: {"en": "", r"en": ""}),"#,
            "3:32 `en` is given twice",
        ),
        (
            r#"    (id: "b", price: NaN),"#,
            "3:22 `NaN` is not a number that a game can use",
        ),
        (
            r#"    (id: "b", price: -inf),"#,
            "3:22 `-inf` is not a number that a game can use",
        ),
        (
            r#"    (id: "b", price: 1e999),"#,
            "3:22 `1e999` is not a number that a game can use",
        ),
        (
            "<<<<<<< HEAD\n    (id: \"b\"),\n=======\n    (id: \"b\"),\n>>>>>>> other",
            "3:1 these are Git conflict markers: a merge was left unfinished",
        ),
    ];
    let mut wrong = Vec::new();
    for (slip, expected) in slips {
        let document = Document::parse(file(slip));
        let ids: Vec<_> = document
            .root()
            .children()
            .filter_map(|record| record.get("id")?.as_str())
            .collect();
        if error_count(&file(slip)) != [expected]
            || ids
                .first()
                .zip(ids.last())
                .is_none_or(|(first, last)| first != "a" || last != "c")
        {
            wrong.push(format!(
                "{slip}: {:?}, with the records {ids:?}",
                error_count(&file(slip))
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_file_that_is_cut_off_has_one_error() {
    assert_eq!(
        error_count("[\n    (id: \"a\", tags: [\"x\""),
        ["2:21 this `[` is never closed"]
    );
    assert_eq!(
        error_count("[\n    (id: \"a"),
        ["2:10 this text is never closed"]
    );
    assert_eq!(
        error_count("(a: 1) /* note"),
        ["1:8 this comment is never closed with `*/`"]
    );
    assert_eq!(error_count("// nothing\n"), ["2:1 there is no value in it"]);
    assert_eq!(
        error_count("(a: 1)\n(a: 2)"),
        ["2:1 the file goes on after its last closing bracket"]
    );
}

#[test]
fn nesting_past_the_limit_is_refused_with_one_error() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!(error_count(&nested(64)), [""; 0]);
    assert_eq!(
        error_count(&nested(65)),
        ["1:65 brackets nest more than 64 deep, which is the limit"]
    );
    assert_eq!(error_count(&"Some(".repeat(100_000)).len(), 1);
    assert!(error_count(&"a:[".repeat(100_000)).len() < 100);
}

#[test]
fn garbage_is_not_reported_without_end() {
    assert!(
        error_count(&format!("[({}", "r#\"".repeat(40_000)))
            .last()
            .unwrap()
            .contains("the rest of this file is not read")
    );
    assert_eq!(
        error_count(&format!("[{}]", "$,".repeat(100_000))).len(),
        crate::limits::MAX_SYNTAX_ERRORS_PER_FILE + 1
    );
}
