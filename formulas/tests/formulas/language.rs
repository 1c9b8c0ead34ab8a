use playbench_core::Address;
use playbench_formulas::Evaluation;
use serde_json::{Value as Json, json};

use crate::rpg::*;
use crate::{report, with_field};

#[track_caller]
fn assert_values(record: &str, cases: &[(&str, Json)]) {
    let (project, address) = (rpg(""), record.parse::<Address>().unwrap());
    for (formula, wanted) in cases {
        let evaluation = with_field(&project, address.collection(), formula);
        let value = evaluation.value(project.record(&address).unwrap(), "x");
        assert_eq!(
            value.as_ref(),
            Some(wanted),
            "{formula}\n{}",
            report(&evaluation)
        );
    }
}

#[test]
fn arithmetic_is_that_of_a_spreadsheet() {
    assert_values(
        "items/dagger",
        &[
            ("damage / cooldown", json!(3.5)),
            ("=damage/2", json!(3.5)),
            ("buy - sell * 2", json!(2)),
            ("7 // 2", json!(3)),
            ("-7 // 2", json!(-4)),
            ("-7 % 3", json!(2)),
            ("5000000000001 % 2", json!(1)),
            ("1999999999999 // 2", json!(999_999_999_999_u64)),
            ("0.3 % 0.1", json!(0.0)),
            ("buy * 50% - 1 + 10%3", json!(5.0)),
            ("sum([0.1, 0.2, -0.3])", json!(0.0)),
            ("2 ^ 10", json!(1024.0)),
            ("1 + 2 * 3 ^ 2", json!(19.0)),
            ("0.1 + 0.2", json!(0.3)),
            ("0.1 + 0.2 == 0.3", json!(true)),
            ("0.1 + 0.2 > 0.3", json!(false)),
            ("floor(0.29 * 100)", json!(29)),
            ("round(1.005, 2)", json!(1.01)),
            ("ROUND(-2.5)", json!(-3)),
            ("ceil(sqrt(10))", json!(4)),
            ("abs(sell - buy)", json!(6)),
            ("max(buy, sell, 3) + min(buy, sell)", json!(14)),
        ],
    );
}

#[test]
fn comparisons_have_the_spellings_that_people_know() {
    assert_values(
        "items/sword",
        &[
            ("buy = 30", json!(true)),
            ("buy <> 30", json!(false)),
            ("sell ≤ buy", json!(true)),
            ("0 < sell < buy", json!(true)),
            ("0 < buy < sell", json!(false)),
            ("buy > 1 && !(sell > 20) || false", json!(true)),
            ("not buy > 40 and sell > 1", json!(true)),
            ("rarity == Rare", json!(true)),
            ("Rare != rarity", json!(false)),
            ("rarity == \"Epic\"", json!(false)),
            ("rarity in [Rare, Epic]", json!(true)),
            ("\"wor\" in name", json!(true)),
            ("name & \" = <\" & buy", json!("Sword = <30")),
            (
                "if(buy > 20, \"dear\", \"cheap\") & \" \" & id",
                json!("dear sword"),
            ),
            ("length(name)", json!(5)),
        ],
    );
}

#[test]
fn references_lists_maps_and_variants_are_followed() {
    assert_values(
        "enemies/orc",
        &[
            ("weapon.damage * 2", json!(18)),
            ("weapon.upgrade_of.name", json!("Dagger")),
            ("weapon == \"sword\"", json!(true)),
            ("if(hp < 5, \"dagger\", weapon).buy", json!(30)),
            ("sum(loot.chance)", json!(0.3)),
            ("sum(loot, chance * item.sell)", json!(18.4)),
            ("loot.item.buy", json!([10, 80])),
            ("loot[-1].item", json!("blade")),
            ("count(loot, item.rarity == Epic)", json!(1)),
            ("all(loot, chance > 0.1)", json!(false)),
            ("any(loot, item.buy > hp)", json!(true)),
            ("first(loot, chance > 0.15).item.damage", json!(20)),
            ("average(where(loot, chance > 0).item.buy)", json!(45.0)),
            ("resists[\"fire\"] + sum(resists)", json!(1.25)),
            ("count(resists, key == \"ice\" and it < 1)", json!(1)),
            ("reward == Gold", json!(true)),
            ("reward.Gold", json!(6)),
        ],
    );
}

#[test]
fn a_collection_is_its_finished_records() {
    assert_values(
        "items/blade",
        &[
            ("count(items)", json!(3)),
            ("average(items.buy)", json!(40.0)),
            ("count(items, name == this.name)", json!(2)),
            ("count(items, buy < this.buy)", json!(2)),
            ("any(enemies, this in loot.item)", json!(true)),
            ("count(enemies, weapon == this)", json!(0)),
            ("buy / items[\"dagger\"].buy", json!(8.0)),
            ("max(records(\"enemies\").hp)", json!(40)),
        ],
    );
}

#[test]
fn what_is_not_set_gives_none() {
    assert_values(
        "enemies/rat",
        &[
            ("weapon.damage * 2", Json::Null),
            ("weapon.damage > 2", Json::Null),
            ("weapon == none", json!(true)),
            ("default(weapon.damage, 1)", json!(1)),
            ("default(reward.Gold, 0) + hp", json!(5)),
            ("sum(loot.chance)", json!(0.0)),
            ("average(loot.chance)", Json::Null),
            ("all(loot, chance > 1)", json!(true)),
            ("loot[3].chance", Json::Null),
        ],
    );
}

#[test]
fn computed_fields_read_each_other_in_any_order_and_along_a_chain() {
    let project = rpg(
        r#"computed: {"enemies": {"threat": "weapon.worth"}, "items": {"worth": "total * 2", "total": "default(upgrade_of.total, 0) + buy"}},"#,
    );
    let evaluation = Evaluation::of(&project);
    let value = |record: &str, name| {
        evaluation.value(project.record(&record.parse().unwrap()).unwrap(), name)
    };
    assert_eq!(report(&evaluation), "");
    assert_eq!(value("items/blade", "total"), Some(json!(120.0)));
    assert_eq!(value("enemies/orc", "threat"), Some(json!(80.0)));
}

#[test]
fn no_text_makes_it_panic() {
    const PIECES: [&str; 48] = [
        "hp",
        "weapon",
        ".",
        "loot",
        "chance",
        "item",
        "buy",
        "(",
        ")",
        "[",
        "]",
        ",",
        " ",
        "+",
        "-",
        "*",
        "/",
        "%",
        "^",
        "&",
        "==",
        "<",
        " in ",
        " and ",
        " not ",
        " if ",
        " else ",
        "sum(",
        "count(",
        "round(",
        "first(",
        "default(",
        "0",
        "1e308",
        "99999999999999999999999",
        "\"",
        "\\",
        "é",
        "≤",
        "none",
        "this",
        "it",
        "items",
        "resists",
        "reward",
        "Gold",
        "{",
        "x",
    ];
    let (project, mut random, mut compiled) = (rpg(""), fastrand::Rng::with_seed(1), 0);
    for _ in 0..4000 {
        let length = random.usize(1..8);
        let formula = String::from_iter((0..length).map(|_| PIECES[random.usize(..PIECES.len())]));
        compiled += usize::from(
            with_field(&project, "enemies", &formula)
                .findings()
                .is_empty(),
        );
        playbench_formulas::completions(&project, "enemies", &formula, random.usize(..30));
    }
    assert!(compiled > 60, "{compiled}");
}

#[test]
fn maps_are_equal_in_any_order() {
    let enemies = ENEMIES.replace("hp: 5", r#"hp: 5, resists: {"ice": 0.25, "fire": 0.5}"#);
    let project = rpg_with("", &[("enemies.ron", &enemies)]);
    let evaluation = with_field(
        &project,
        "enemies",
        "count(enemies, resists == this.resists)",
    );
    assert_eq!(
        evaluation.value(project.records("enemies").next().unwrap(), "x"),
        Some(json!(2))
    );
}
