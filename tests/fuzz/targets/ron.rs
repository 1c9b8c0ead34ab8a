//! RON: parsed, checked against the richest schema and against none, read as JSON, and edited.

use std::path::Path;
use std::sync::LazyLock;

use playbench_authoring::Transaction;
use playbench_core::Project;
use playbench_core::files::Files;
use playbench_core::project::Record;
use playbench_core::ron::tokens;
use serde_json::Value as Json;

use super::{Target, assert_findings_have_places, files, files_where};

pub(crate) const TARGET: Target = Target {
    name: "ron",
    run,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let rare = r##"#![enable(implicit_some, explicit_struct_names)] /* a /* b */ */ [Card(id: r#"a"#, r#b: {1: 'c', "\u{1F600}\x41": b"d"},
        e: (0x1F_u8, -1.5e3f32, 0b1, 1..=2, Some(None), ()), draft: true, allow: {"syntax": "no"})]"##;
    let conflict = "[\n<<<<<<< ours\n(id: \"a\"),\n=======\n(id: \"b\"),\n>>>>>>> theirs\n]";
    [
        files_where(|path| path.starts_with("duel/skills") || path.starts_with("plants")),
        vec![rare.into(), conflict.into()],
    ]
    .concat()
}

fn files_with(bytes: &[u8]) -> Files {
    let manifest = r#"(format: 1, languages: ["en"], games: ["duel"], collections: {"any": (files: "any.ron", schema: "any.json")})"#;
    let any = r#"{"type": "object", "properties": {"id": {"type": "string"}}, "additionalProperties": {}}"#;
    files(&[
        ("playbench.ron", manifest.as_bytes()),
        ("any.json", any.as_bytes()),
        ("any.ron", bytes),
        ("duel/skills/cards.ron", bytes),
    ])
}

fn run(bytes: &[u8]) {
    static EMPTY: LazyLock<Project> = LazyLock::new(|| {
        Project::from_files(
            Path::new(""),
            super::games().definitions(),
            files_with(b"[]"),
        )
    });
    let project = EMPTY.with_files(files_with(bytes));
    assert_findings_have_places(&project);
    if let Ok(text) = str::from_utf8(bytes) {
        assert_eq!(
            String::from_iter(tokens(text).map(|(_, range)| &text[range])),
            text
        );
        let fault = project
            .findings()
            .iter()
            .find(|finding| finding.code == "syntax");
        if let Some(fault) = fault {
            assert!(
                ron::from_str::<ron::Value>(text).is_err(),
                "`ron` accepts what gives {fault}"
            );
        }
    }
    for record in project.records("skills") {
        record.json();
    }
    for record in project.records("any").take(1) {
        assert_editable(&project, record);
    }
}

/// A new field arrives, and leaves the others as they were.
fn assert_editable(project: &Project, record: Record<'_>) {
    let (mut edit, mut expected) = (Transaction::new(project, "Fuzz"), record.json());
    if edit
        .set(&record.address().field("added"), &Json::from(7))
        .is_ok()
    {
        expected["added"] = 7.into();
        assert_eq!(
            edit.project().record(&record.address()).map(Record::json),
            Some(expected)
        );
        assert_eq!(
            edit.new_errors()
                .iter()
                .find(|finding| finding.code == "syntax"),
            None
        );
    }
}
