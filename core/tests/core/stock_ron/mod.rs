//! `check`, `load` and the stock `ron` crate accept the same texts and give the same values, and
//! `ron` loads whatever Playbench writes.

mod types;

use std::path::Path;
use std::sync::LazyLock;

use playbench_authoring::{EditError, Transaction};
use playbench_core::ron::{Document, Node, NodeKind};
use playbench_core::schema::Form;
use playbench_core::{Finding, Project, write_schema};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use ron::extensions::Extensions;
use serde_json::Value as Json;
use types::{Record, record, similar_records};

use crate::fixture::*;

const FILE: &str = "records/a.ron";

static EMPTY: LazyLock<Project> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    write_schema::<Record>(folder.path().join("schema.json")).unwrap();
    let manifest = r#"(format: 1, collections: {"records": (files: "records/*.ron", schema: "schema.json", id: FileName)})"#;
    let schema = std::fs::read(folder.path().join("schema.json")).unwrap();
    let files = [
        (path("playbench.ron"), manifest.to_owned().into()),
        (path("schema.json"), schema.into()),
    ];
    Project::from_files(Path::new(""), Vec::new(), files.into_iter().collect())
});

fn holding(text: &str) -> Project {
    edited(&EMPTY, |edit| edit.add_file(&path(FILE), text.into())).unwrap()
}

/// The record as `ron` writes it, with the extensions and settings that the bits of `style` choose.
fn written_by_ron(record: &Record, style: u8) -> String {
    let extensions = Extensions::from_bits_truncate(usize::from(style & 15));
    let config = ron::ser::PrettyConfig::new()
        .extensions(extensions)
        .struct_names(style & 16 != 0)
        .compact_ranges(style & 32 != 0)
        .number_suffixes(style & 192 == 192)
        .depth_limit(2);
    let text = ron::ser::to_string_pretty(record, config).unwrap();
    // The empty lists would get most of the faults.
    text.lines()
        .filter(|line| !line.ends_with(": [],"))
        .map(|line| format!("{line}\n"))
        .collect()
}

fn nodes(node: Node<'_>) -> Vec<Node<'_>> {
    let parts = node
        .children()
        .enumerate()
        .filter(|(index, _)| node.kind() != NodeKind::Struct || index % 2 == 1);
    parts
        .flat_map(|(_, part)| nodes(part))
        .chain([node])
        .collect()
}

/// What may be typed in place of a value. `@` is its text, and `#` what is between its brackets.
const FAULTS: [&str; 40] = [
    "1",
    "300",
    "-1",
    "1.0",
    "0x10",
    "1u8",
    "300u8",
    "1i64",
    "1.0f32",
    "1.0f64",
    "b'a'",
    "1e2",
    "\"x\"",
    "\"xy\"",
    "'x'",
    "true",
    "None",
    "()",
    "[]",
    "{}",
    "1..3",
    "1..=3",
    "Fire",
    "Frost",
    "\"Fire\"",
    "Marker",
    "Marker()",
    "Some(@)",
    "(@)",
    "(@,)",
    "Hp(@)",
    "[@]",
    "#",
    "(#)",
    "[#]",
    "{#}",
    "Shot(#)",
    "Wrong(#)",
    "Some(#)",
    "(pace: 1.0)",
];

fn with_fault(text: &str, place: Index, fault: &str) -> String {
    let document = Document::parse(text.to_owned());
    let node = *place.get(&nodes(document.root()));
    let source = node.source();
    let inside = source.find(['(', '[', '{']).filter(|_| node.is_container());
    let inside = inside.map_or(source, |open| &source[open + 1..source.len() - 1]);
    let typed = if fault.contains('@') {
        fault.replace('@', source)
    } else {
        fault.replace('#', inside)
    };
    [
        &text[..node.span().start()],
        &typed,
        &text[node.span().end()..],
    ]
    .concat()
}

/// Whether it is one of the refusals that the manual lists, of what `ron` lets through.
fn is_meant_difference(finding: &Finding) -> bool {
    ["unknown-field", "duplicate-key"].contains(&finding.code)
        || finding.message.ends_with("stands twice in this list")
        || finding.message == "there is no variant `1`"
}

fn agree(text: &str) -> Result<(), TestCaseError> {
    let (project, by_ron) = (holding(text), ron::from_str::<Record>(text));
    let errors = project.errors_in("records");
    if errors.iter().any(is_meant_difference) {
        return Ok(());
    }
    prop_assert_eq!(
        errors.is_empty(),
        by_ron.is_ok(),
        "{}{}{:?}",
        text,
        report(&project),
        by_ron.as_ref().err()
    );
    if let Ok(record) = by_ron {
        // JSON has no form for a map with keys of several parts.
        if let Ok(json) = serde_json::to_string(&record) {
            let own: Record = serde_json::from_value(get(&project, "records/a")).unwrap();
            prop_assert_eq!(own, serde_json::from_str(&json).unwrap(), "{}", text);
        }
        prop_assert_eq!(project.load::<Record>().unwrap(), [record]);
    }
    Ok(())
}

/// The record as Playbench has it.
fn json_of(record: &Record) -> Json {
    get(&holding(&written_by_ron(record, 0)), "records/a")
}

/// Makes an edit, and has `ron` read the file that it is in.
fn read_after(
    project: &Project,
    file: &str,
    edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
) -> Result<Record, TestCaseError> {
    let before = text(project, FILE);
    let after = edited(project, edit)
        .map_err(|error| TestCaseError::fail(format!("{error} in {before}")))?;
    let written = text(&after, file);
    prop_assert_eq!(report(&after), "", "{} became {}", before, written);
    ron::from_str(&written)
        .map_err(|error| TestCaseError::fail(format!("{error}: {before} became {written}")))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn all_agree_on_what_ron_writes(record in record(), style: u8) {
        agree(&written_by_ron(&record, style))?;
    }

    #[test]
    fn all_agree_under_other_extensions(record in record(), style: u8, other in 0..16_u8) {
        let (text, head) = (written_by_ron(&record, style), written_by_ron(&record, other));
        let is_attribute = |line: &&str| line.starts_with('#');
        let lines = head.lines().filter(is_attribute).chain(text.lines().filter(|line| !is_attribute(line)));
        agree(&lines.collect::<Vec<_>>().join("\n"))?;
    }

    #[test]
    fn all_agree_on_a_fault(record in record(), style: u8, place: Index, fault in select(&FAULTS)) {
        let text = written_by_ron(&record, style);
        if ron::from_str::<Record>(&text).is_ok() {
            agree(&with_fault(&text, place, fault))?;
        }
    }

    #[test]
    fn ron_reads_a_value_that_is_set((old, new) in prop_oneof![similar_records(), (record(), record())], style: u8) {
        let text = written_by_ron(&old, style);
        if ron::from_str::<Record>(&text).is_ok() {
            let read = read_after(&holding(&text), FILE, |edit| edit.set(&at("records/a"), &json_of(&new)))?;
            // JSON cannot tell `Some(())` from `None`.
            prop_assert_eq!(json_of(&read), json_of(&new), "{}", text);
        }
    }

    #[test]
    fn ron_reads_each_other_edit(record in record(), style: u8, place: Index, kind in 0..7) {
        let text = written_by_ron(&record, style);
        let project = holding(&text);
        if ron::from_str::<Record>(&text).is_err() {
            return Ok(());
        }
        let (schema, mut parts) = (&project.collection("records").unwrap().schema, Vec::new());
        schema.walk(schema.root(), &get(&project, "records/a"), &mut |part| {
            let length = part.value.as_array().map(Vec::len);
            let is_open_list = matches!(part.form, Form::List { length, is_set: false, .. } if length.start() != length.end());
            if !part.is_key && (kind < 2 && length != Some(0) && !part.value.is_null() || is_open_list && length > Some(0)) {
                parts.push((at("records/a").then(part.steps.iter().cloned()), part.shape, part.value.clone()));
            }
        });
        let (address, shape, value) = place.get(&parts);
        let (other, file) = (at("records/b"), if kind < 5 { FILE } else { "records/b.ron" });
        let read = read_after(&project, file, |edit| match kind {
            0 => {
 let own = project.find(address)?.locate(address.steps())?.shape.unwrap();
 edit.set_ron(address, &schema.print(own, value))
 }
            1 => edit.set(address, &project.initial_value(schema, *shape)),
            2 => edit.insert(address, 0, &value[0]),
            3 => edit.remove(&address.item(0)),
            4 => edit.move_item(address, 0, value.as_array().unwrap().len() - 1),
            5 => edit.create(&other),
            _ => edit.duplicate(&at("records/a"), "b"),
        })?;
        if kind == 0 || kind == 6 {
            prop_assert!(read == ron::from_str(&text).unwrap(), "{address} in {text} became {}", written_by_ron(&read, style));
        }
    }
}
