//! A small project of items and rooms, in memory or on disk.

use std::fs;
use std::path::Path;

use playbench_authoring::{EditError, Transaction, Workspace};
use playbench_core::{Address, Project, ProjectPath};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

pub(crate) const MANIFEST: &str = r#"(
    format: 1,
    collections: {
        "items": (files: "items/*.ron", schema: "item.schema.json"),
        "rooms": (grid: (
            files: "rooms/*.csv",
            field: "tiles",
            empty: 4,
            palette: [
                (code: 0, name: "wall"),
                (code: 1, name: "floor"),
                (code: 4, name: "void"),
                (code: 5, name: "hero", over: 1, exactly_one: "hero"),
            ],
        )),
    },
)"#;

const ITEM_SCHEMA: &str = r##"{
    "type": "object",
    "additionalProperties": false,
    "required": ["id", "price"],
    "properties": {
        "id": {"type": "string"},
        "name": {"x-kind": "text", "default": {}},
        "art": {"type": ["string", "null"], "x-kind": "art"},
        "price": {"type": "integer", "format": "uint16", "maximum": 999},
        "weight": {"type": "number", "default": 1.0},
        "rarity": {"enum": ["Common", "Rare"], "default": "Common"},
        "size": {"$ref": "#/$defs/Size", "default": {"width": 1, "height": 1}},
        "needs": {"type": "array", "items": {"x-ref": "items"}, "default": []},
        "effects": {"type": "array", "items": {"$ref": "#/$defs/Effect"}, "default": []},
        "draft": {"type": "boolean", "default": false}
    },
    "$defs": {
        "Size": {"properties": {"width": {"type": "integer"}, "height": {"type": "integer"}}, "required": ["width", "height"]},
        "Effect": {"oneOf": [
            {"const": "Glow"},
            {"properties": {"Gold": {"type": "integer"}}},
            {"properties": {"Damage": {"properties": {"amount": {"type": "integer"}}, "required": ["amount"]}}},
            {"properties": {"Twice": {"$ref": "#/$defs/Effect"}}}
        ]}
    }
}"##;

pub(crate) const ITEMS: &str = r#"#![enable(implicit_some)]
// The shop.
[
    // Weapons
    (
        id: "sword", // 검
        price: 0x10, // cheap
        needs: ["stone"],
        effects: [
            Damage(amount: 3), // first
            /* second */ Gold(5),
        ],
    ),

    // Junk
    (id: "stone", price: 1),
]
"#;

pub(crate) const PNG: &[u8] = include_bytes!("media/dot.png");

pub(crate) const ROOM: &str = "0,0,0\n0,5,1\n0,0,0\n";

fn files<'a>(changed: &[(&'a str, &'a [u8])]) -> impl Iterator<Item = (&'a str, &'a [u8])> {
    let usual = [
        ("playbench.ron", MANIFEST),
        ("item.schema.json", ITEM_SCHEMA),
        ("items/all.ron", ITEMS),
        ("rooms/hall.csv", ROOM),
    ];
    usual
        .map(|(name, text)| (name, text.as_bytes()))
        .into_iter()
        .chain(changed.iter().copied())
}

/// The project, with these files added or replaced.
pub(crate) fn project(changed: &[(&str, &[u8])]) -> Project {
    let files: std::collections::BTreeMap<_, _> = files(changed).collect();
    Project::from_files(
        Path::new(""),
        Vec::new(),
        files
            .into_iter()
            .map(|(name, bytes)| (path(name), bytes.to_vec().into()))
            .collect(),
    )
}

pub(crate) fn with_items(text: &str) -> Project {
    project(&[("items/all.ron", text.as_bytes())])
}

pub(crate) fn write_project(root: &Path) {
    for (name, bytes) in files(&[]) {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), bytes).unwrap();
    }
}

pub(crate) fn workspace() -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path());
    let workspace = Workspace::open(folder.path(), Vec::new()).unwrap();
    (folder, workspace)
}

pub(crate) fn path(name: &str) -> ProjectPath {
    ProjectPath::new(name).unwrap()
}

pub(crate) fn at(address: &str) -> Address {
    address.parse().unwrap()
}

pub(crate) fn text(project: &Project, name: &str) -> String {
    project.text(&path(name)).unwrap().to_string()
}

pub(crate) fn get(project: &Project, address: &str) -> serde_json::Value {
    project
        .find(&at(address))
        .unwrap()
        .locate(at(address).steps())
        .unwrap()
        .value
        .unwrap_or_default()
}

pub(crate) fn edited(
    project: &Project,
    edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
) -> Result<Project, String> {
    let mut transaction = Transaction::new(project, "Test");
    edit(&mut transaction).map_err(|error| error.to_string())?;
    Ok(transaction.project().clone())
}

/// Each finding on a line: its code, its place, its message and its help.
pub(crate) fn report(project: &Project) -> String {
    project
        .findings()
        .iter()
        .map(|finding| format!("{}[{}] {finding}\n", finding.severity, finding.code))
        .collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
