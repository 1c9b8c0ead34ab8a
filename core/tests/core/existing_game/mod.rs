//! A game that was not made for Playbench: its types and its files stay as they are.

mod types;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use playbench_core::{LiveContent, Project, RecordType, write_map_schema, write_schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;
use types::{Config, Enemy, Item, ItemId, Level};

use crate::fixture::*;

macro_rules! register {
    ($($type:ty: $name:literal),*) => { $(impl RecordType for $type { const COLLECTION: &str = $name; })* };
}

register!(Enemy: "enemies", Item: "items", Level: "levels", Config: "config");

const FILES: [&str; 5] = [
    "config.ron",
    "items.ron",
    "enemies/archer.ron",
    "enemies/goblin.ron",
    "levels/cellar.ron",
];

fn game() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (root, assets) = (
        folder.path(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/core/existing_game/assets"),
    );
    for file in FILES {
        fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
        fs::copy(assets.join(file), root.join(file)).unwrap();
    }
    let manifest = r#"(format: 1, collections: {
        "enemies": (files: "enemies/*.ron", schema: "enemy.json", id: FileName),
        "items": (files: "items.ron", schema: "item.json", id: MapKey),
        "levels": (files: "levels/*.ron", schema: "level.json", id: FileName),
        "config": (files: "config.ron", schema: "config.json", id: FileName),
    })"#;
    fs::write(root.join("playbench.ron"), manifest).unwrap();
    write_schema::<Enemy>(root.join("enemy.json")).unwrap();
    write_map_schema::<ItemId, Item>(root.join("item.json")).unwrap();
    write_schema::<Level>(root.join("level.json")).unwrap();
    write_schema::<Config>(root.join("config.json")).unwrap();
    folder
}

#[test]
fn it_checks_loads_and_reloads() {
    let folder = game();
    let mut enemies = LiveContent::open(folder.path(), Project::load_map::<String, Enemy>).unwrap();
    let project = enemies.project().clone();
    assert_eq!(report(&project), "");
    let items = HashMap::<_, _>::from_iter(project.load_map::<ItemId, Item>().unwrap());
    assert_eq!(items[&ItemId("bomb".into())].price.0, 40);
    assert_eq!(project.load::<Level>().unwrap()[0].spawns[1].at.y, 2.5);
    assert_eq!(project.load::<Config>().unwrap()[0].gravity[1], -9.81);
    assert_eq!(
        get(&project, "enemies/goblin.ai"),
        json!({"type": "Melee", "reach": 1.5})
    );

    let health = |enemies: &[(String, Enemy)]| {
        Vec::from_iter(
            enemies
                .iter()
                .map(|(id, enemy)| format!("{id} {}", enemy.hp.0)),
        )
    };
    assert_eq!(health(enemies.get()), ["archer 18", "goblin 30"]);
    let file = folder.path().join("enemies/archer.ron");
    fs::write(
        &file,
        fs::read_to_string(&file)
            .unwrap()
            .replace("Hp(18)", "Hp(19)"),
    )
    .unwrap();
    assert!(enemies.sync().unwrap());
    assert_eq!(health(enemies.get()), ["archer 19", "goblin 30"]);
}

#[test]
fn new_text_is_written_as_its_neighbours_are() {
    let project = Project::read(game().path()).unwrap();
    let edited = edited(&project, |edit| {
        edit.set_ron(&at("enemies/archer.hp"), "20")?;
        edit.set_ron(&at("enemies/archer.ai"), r#"(type: "Idle")"#)?;
        edit.set_ron(&at("enemies/goblin.hp"), "Hp(31)")?;
        edit.set(&at("enemies/goblin.glyph"), &json!("G"))?;
        edit.set(&at("enemies/goblin.resist.Ice"), &json!(2))?;
        edit.insert_copy(
            &at("enemies/archer.drops"),
            1,
            &at("enemies/archer.drops[0]"),
        )?;
        edit.insert(
            &at("levels/cellar.spawns"),
            2,
            &json!({"enemy": "rat", "x": 0, "y": 1}),
        )?;
        edit.set(&at("items/dart.effects[0].amount"), &json!([1, 4]))?;
        edit.create(&at("items/rope"))?;
        edit.create(&at("enemies/rat"))
    })
    .unwrap();
    let mut new_lines = String::new();
    for file in FILES.iter().chain(&["enemies/rat.ron"]) {
        let old = project.text(&path(file)).unwrap_or_default();
        for line in text(&edited, file)
            .lines()
            .filter(|line| !old.lines().any(|own| own == *line))
        {
            new_lines += &format!("{}\n", line.trim());
        }
    }
    insta::assert_snapshot!(new_lines + &report(&edited), @r#"
    "dart": (name: "Dart", price: 2, effects: [Damage(element: Poison, amount: (1, 4))]),
    "rope": (name: "", price: 0, effects: []),
    hp: Hp(20),
    ai: (type: "Idle"),
    drops: Some([
    (item: ItemId("bomb"), count: (start: 1, end: 2), chance: 0.1),
    (item: ItemId("bomb"), count: (start: 1, end: 2), chance: 0.1),
    ]),
    glyph: 'G',
    hp: 31, // two sword hits
    resist: { Fire: 0.5, Poison: 1.0, Ice: 2.0 },
    {"enemy": "rat", "x": 0.0, "y": 1.0},
    #![enable(implicit_some)]
    #![enable(unwrap_newtypes)]
    Enemy(
    name: "",
    glyph: 'x',
    hp: 0,
    scale: (0.0, 0.0, 0.0),
    model: "",
    respawn: (secs: 0, nanos: 0),
    ai: (type: "Melee", reach: 0.0),
    )
    "#);
    assert_eq!(edited.load::<Enemy>().unwrap().len(), 3);
}

/// A unit whose defaults are in Rust alone. It gets these derives besides.
macro_rules! unit {
    ($module:ident $(, $derive:path)?) => {
        mod $module {
            use super::*;

            #[derive(Debug, PartialEq, Deserialize, JsonSchema $(, $derive)?)]
            pub(super) struct Stats { attack: u32, defense: u32 }
            #[derive(Debug, PartialEq, Deserialize, JsonSchema $(, $derive)?)]
            pub(super) enum Sound { Thud }
            #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
            pub(super) struct Unit {
                id: String,
                #[serde(default, alias = "health")]
                hp: u32,
                #[serde(default = "stats")]
                stats: Stats,
                #[serde(default = "thud")]
                hit: Option<Sound>,
                miss: Option<Sound>,
            }
            fn stats() -> Stats { Stats { attack: 10, defense: 7 } }
            fn thud() -> Option<Sound> { Some(Sound::Thud) }
            register!(Unit: "items");
        }
    };
}

unit!(plain);
unit!(serialized, Serialize);

fn units<T: RecordType + PartialEq + std::fmt::Debug>() -> Project {
    const UNITS: &str = r#"[(id: "knight"), (id: "ogre", health: 900)]"#;
    let folder = tempfile::tempdir().unwrap();
    write_schema::<T>(folder.path().join("unit.json")).unwrap();
    let schema = fs::read(folder.path().join("unit.json")).unwrap();
    let project = project(&[
        ("item.schema.json", &schema),
        ("items/all.ron", UNITS.as_bytes()),
    ]);
    assert_eq!(
        project.load::<T>().unwrap(),
        ron::from_str::<Vec<T>>(UNITS).unwrap()
    );
    project
}

#[test]
fn defaults_and_aliases_reach_the_schema() {
    let project = units::<serialized::Unit>();
    assert_eq!(
        get(&project, "items/ogre"),
        json!({"id": "ogre", "hp": 900, "stats": {"attack": 10, "defense": 7}, "hit": "Thud", "miss": null})
    );
    let project = edited(&project, |edit| {
        edit.set(&at("items/knight.stats.attack"), &json!(12))?;
        edit.set(&at("items/knight.hit"), &json!(null))?;
        edit.set(&at("items/ogre.hp"), &json!(5))
    });
    assert_eq!(
        text(&project.unwrap(), "items/all.ron"),
        r#"[(id: "knight", stats: (attack: 12, defense: 7), hit: None), (id: "ogre", health: 5)]"#
    );
}

#[test]
fn a_default_that_cannot_be_serialized_is_never_guessed() {
    let project = units::<plain::Unit>();
    assert_eq!(
        get(&project, "items/knight"),
        json!({"id": "knight", "hp": 0, "miss": null})
    );
    let knight = project.find(&at("items/knight")).unwrap();
    assert!(knight.locate_known(at("items/knight.hit").steps()).is_err());
    let refusal = edited(&project, |edit| {
        edit.set(&at("items/knight.stats.attack"), &json!(12))
    })
    .unwrap_err();
    assert!(
        refusal
            .to_string()
            .contains("`items/knight.stats` is left out, and only the game knows its default")
    );
}

#[test]
fn a_name_that_the_schema_does_not_state_is_ignored_by_load_too() {
    #[derive(Deserialize, JsonSchema)]
    struct Priced {
        price: u16,
    }
    register!(Priced: "items");
    let project = with_items(r#"[Anything(id: "a", price: 3)]"#);
    assert_eq!(project.load::<Priced>().unwrap()[0].price, 3);
}
