//! Whatever Playbench writes, the stock `ron` crate loads; whatever `ron` writes, Playbench loads.

use std::collections::BTreeMap;

use playbench_core::{Project, RecordType, json_schema};
use proptest::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fixture::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Item {
    id: String,
    text: String,
    #[serde(default)]
    count: u64,
    scale: f64,
    pair: (i8, bool),
    by_level: BTreeMap<i32, Option<Effect>>,
    by_name: BTreeMap<String, ()>,
    shot: Option<Shot>,
    r#type: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Shot {
    speed: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Effect {
    None,
    /// It has help, so its schema is a `const`.
    #[serde(rename = "big-glow")]
    Glow,
    Gold(u8),
    Move(i16, i16),
    Shot(Shot),
    Maybe(Option<u8>),
    Area {
        radius: u8,
        effects: Vec<Effect>,
    },
}

impl RecordType for Item {
    const COLLECTION: &str = "items";
}

fn shot() -> impl Strategy<Value = Shot> {
    (-100..100_i8).prop_map(|speed| Shot {
        speed: f32::from(speed) / 8.0,
    })
}

fn effect() -> impl Strategy<Value = Effect> {
    let plain = prop_oneof![
        Just(Effect::None),
        Just(Effect::Glow),
        any::<u8>().prop_map(Effect::Gold),
        any::<(i16, i16)>().prop_map(|(x, y)| Effect::Move(x, y)),
        shot().prop_map(Effect::Shot),
        any::<Option<u8>>().prop_map(Effect::Maybe),
    ];
    plain.prop_recursive(3, 8, 3, |inner| {
        (any::<u8>(), prop::collection::vec(inner, 0..3))
            .prop_map(|(radius, effects)| Effect::Area { radius, effects })
    })
}

prop_compose! {
    fn item()(
        text in "(?s).{0,8}",
        count in prop_oneof![Just(0), any::<u64>()],
        scale in prop::num::f64::NORMAL | prop::num::f64::ZERO,
        pair in any::<(i8, bool)>(),
        by_level in prop::collection::btree_map(-2..3, prop::option::of(effect()), 0..3),
        by_name in prop::collection::btree_map("[a\"가]{0,2}", Just(()), 0..3),
        shot in prop::option::of(shot()),
        r#type in prop::collection::vec(effect(), 0..4),
    ) -> Item {
        Item { id: "a".to_owned(), text, count, scale, pair, by_level, by_name, shot, r#type }
    }
}

/// A project that holds `item` as `ron` writes it, in one of its styles.
fn written_by_ron(item: &Item, style: usize) -> Project {
    use ron::extensions::Extensions;
    let pretty = ron::ser::PrettyConfig::new();
    let text = match style {
        0 => ron::to_string(item),
        1 => ron::ser::to_string_pretty(
            item,
            pretty
                .struct_names(true)
                .enumerate_arrays(true)
                .escape_strings(false),
        ),
        _ => ron::ser::to_string_pretty(
            item,
            pretty
                .new_line("\r\n")
                .indentor("\t")
                .extensions(Extensions::EXPLICIT_STRUCT_NAMES),
        ),
    };
    project(&[
        ("item.schema.json", json_schema::<Item>().as_bytes()),
        ("items/all.ron", text.unwrap().as_bytes()),
    ])
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn we_read_what_ron_writes(item in item(), style in 0..3_usize) {
        let project = written_by_ron(&item, style);
        prop_assert_eq!(report(&project), "");
        prop_assert_eq!(project.load::<Item>().unwrap(), [item]);
    }

    #[test]
    fn ron_reads_what_we_write(old in item(), new in item(), style in 0..4_usize) {
        let mut project = written_by_ron(&old, style % 3);
        if style == 3 {
            project = edited(&project, |edit| edit.replace_text(&path("items/all.ron"), format!("#![enable(implicit_some)]\n{}", text(&project, "items/all.ron")))).unwrap();
        }
        let project = edited(&project, |edit| edit.set(&at("items/a"), &serde_json::to_value(&new).unwrap())).unwrap();
        let written = text(&project, "items/all.ron");
        prop_assert_eq!(ron::from_str::<Item>(&written).map_err(|error| format!("{error} in {written}")), Ok(new));
    }
}

#[test]
fn a_new_record_is_valid() {
    let project = project(&[
        ("item.schema.json", json_schema::<Item>().as_bytes()),
        ("items/all.ron", b"[]"),
    ]);
    let project = edited(&project, |edit| edit.create(&at("items/a"))).unwrap();
    assert_eq!(
        ron::from_str::<Vec<Item>>(&text(&project, "items/all.ron")).unwrap(),
        project.load::<Item>().unwrap()
    );
}
