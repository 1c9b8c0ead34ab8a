//! A small project of items, and enemies that drop them.

use std::collections::BTreeMap;
use std::path::Path;

use playbench_core::{Project, ProjectPath};

const ITEM_SCHEMA: &str = r#"{
    "type": "object",
    "required": ["id", "buy", "sell"],
    "properties": {
        "id": {"type": "string"},
        "name": {"type": "string", "default": ""},
        "buy": {"type": "integer"},
        "sell": {"type": "integer"},
        "damage": {"type": "integer", "default": 0},
        "cooldown": {"type": "number", "default": 1.0},
        "rarity": {"enum": ["Common", "Rare", "Epic"], "default": "Common"},
        "upgrade_of": {"type": ["string", "null"], "x-ref": "items"},
        "draft": {"type": "boolean", "default": false}
    }
}"#;

const ENEMY_SCHEMA: &str = r#"{
    "type": "object",
    "required": ["id", "hp"],
    "properties": {
        "id": {"type": "string"},
        "hp": {"type": "integer"},
        "weapon": {"type": ["string", "null"], "x-ref": "items"},
        "resists": {"type": "object", "additionalProperties": {"type": "number"}, "default": {}},
        "reward": {"oneOf": [{"const": "Nothing"}, {"properties": {"Gold": {"type": "integer"}}}], "default": "Nothing"},
        "loot": {"type": "array", "default": [], "items": {
            "type": "object",
            "required": ["item", "chance"],
            "properties": {"item": {"type": "string", "x-ref": "items"}, "chance": {"type": "number"}}
        }}
    }
}"#;

pub(crate) const ITEMS: &str = r#"#![enable(implicit_some)]
[
    (id: "dagger", name: "Dagger", buy: 10, sell: 4, damage: 7, cooldown: 2.0),
    (id: "sword", name: "Sword", buy: 30, sell: 12, damage: 9, cooldown: 1.5, rarity: Rare, upgrade_of: "dagger"),
    (id: "blade", name: "Sword", buy: 80, sell: 90, damage: 20, rarity: Epic, upgrade_of: "sword"),
    (id: "sketch", buy: 1000, sell: 0, draft: true),
]
"#;

pub(crate) const ENEMIES: &str = r#"#![enable(implicit_some)]
[
    (id: "rat", hp: 5),
    (
        id: "orc",
        hp: 40,
        weapon: "sword",
        resists: {"fire": 0.5, "ice": 0.25},
        reward: Gold(6),
        loot: [(item: "dagger", chance: 0.1), (item: "blade", chance: 0.2)],
    ),
]
"#;

/// The project, with `formulas` on the third line of its manifest, and these files added or replaced.
pub(crate) fn rpg_with(formulas: &str, changed: &[(&str, &str)]) -> Project {
    let manifest = format!(
        r#"(
    format: 1,
    {formulas}
    collections: {{
        "items": (files: "items.ron", schema: "schemas/items.schema.json"),
        "enemies": (files: "enemies.ron", schema: "schemas/enemies.schema.json"),
    }},
)
"#
    );
    let mut files = BTreeMap::from([
        ("playbench.ron", manifest.as_str()),
        ("schemas/items.schema.json", ITEM_SCHEMA),
        ("schemas/enemies.schema.json", ENEMY_SCHEMA),
        ("items.ron", ITEMS),
        ("enemies.ron", ENEMIES),
    ]);
    files.extend(changed.iter().copied());
    let file = |(name, text): (&str, &str)| {
        (
            ProjectPath::new(name).unwrap(),
            text.as_bytes().to_vec().into(),
        )
    };
    Project::from_files(
        Path::new(""),
        Vec::new(),
        files.into_iter().map(file).collect(),
    )
}

pub(crate) fn rpg(formulas: &str) -> Project {
    rpg_with(formulas, &[])
}
