use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::Adopted;
use crate::fixture::seeded;

const EXTENSIONS: [&str; 4] = [
    "implicit_some",
    "unwrap_newtypes",
    "unwrap_variant_newtypes",
    "explicit_struct_names",
];

const LEAVES: &str = r##"0 -7 0x1F 3u8 2.5 1e3 340282366920938463463374607431768211 true "" "aa" "bb" "#102030" "a.ron"
    'c' b'a' b"xy" None A B r#1a () A() 1..3 0.5..=2.0 ..4 [] {}"##;

fn value() -> impl Strategy<Value = String> {
    let leaf = select(Vec::from_iter(LEAVES.split_whitespace())).prop_map(str::to_owned);
    leaf.prop_recursive(5, 60, 4, |inner| {
        let name = || select(&["", "", "", "A", "B", "Id"][..]);
        let entries = |keys: &'static [&'static str]| {
            btree_map(select(keys), inner.clone(), 1..4).prop_map(|entries| {
                let entries = entries
                    .iter()
                    .map(|(key, value)| format!("{key}: {value},"));
                String::from_iter(entries)
            })
        };
        let items = || vec(inner.clone(), 1..4).prop_map(|items| items.join(", "));
        prop_oneof![
            (name(), entries(&["id", "type", "name", "x", "was"]))
                .prop_map(|(name, fields)| format!("{name}({fields})")),
            (name(), items()).prop_map(|(name, items)| format!("{name}({items})")),
            items().prop_map(|items| format!("[{items}]")),
            inner.clone().prop_map(|item| format!("[{item}, {item}]")),
            inner.clone().prop_map(|item| format!("Some({item})")),
            entries(&["\"aa\"", "\"bb\"", "\"\"", "\"$ref\""]).prop_map(|all| format!("{{{all}}}")),
            entries(&["1", "A", "A(B)", "(1, 2)", "(3)", "'c'", "None"])
                .prop_map(|all| format!("{{{all}}}")),
        ]
    })
}

fn file() -> impl Strategy<Value = String> {
    (subsequence(&EXTENSIONS, 0..3), value()).prop_map(|(extensions, value)| {
        let lines = extensions
            .iter()
            .map(|name| format!("#![enable({name})]\n"));
        String::from_iter(lines) + &value
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_values_are_adopted_and_pass_the_check(texts in vec(file(), 1..6)) {
        let paths = ["a.ron", "mobs/aa.ron", "mobs/bb.ron", "mobs/x/cc.ron", "b.ron"];
        let files = Vec::from_iter(paths.into_iter().zip(texts.iter().map(String::as_str)));
        let adoption = Adopted::of(&files).adoption;
        prop_assert!(adoption.left_out.is_empty(), "{:?}", adoption.left_out);
    }
}
