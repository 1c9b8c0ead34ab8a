use playbench_core::files::File;
use playbench_core::{Project, ProjectPath};
use playbench_formulas::Evaluation;
use serde_json::Value as Json;

use crate::report;
use crate::rpg::*;

const LOCAL: &str = r#"computed: {
        "items": {"dps": "damage / cooldown", "total": "default(upgrade_of.total, 0) + buy"},
        "enemies": {"worth": "sum(loot, chance * item.total)"},
    },
    rules: [
        (collection: "items", code: "profit", check: "sell <= buy", message: "{id} after {upgrade_of.name}"),
        (collection: "enemies", code: "fair", check: "weapon.dps < hp"),"#;
/// No formula reads a computed field of another record.
const SHALLOW: &str = r#"computed: {"items": {"step": "buy - upgrade_of.buy", "twice": "step * 2"}, "enemies": {"worth": "sum(loot.item.sell)"}},
    rules: [(collection: "items", code: "steep", check: "twice < upgrade_of.upgrade_of.sell")],"#;
const ACROSS: &str = r#"
        (collection: "items", code: "unique", check: "count(items, name == this.name) == 1"),
        (collection: "items", code: "dropped", check: "any(enemies, this in loot.item and worth > 1)"),
        (collection: "enemies", code: "usual", check: "hp < 3 * average(items.dps) + items[\"i0\"].buy"),"#;

fn with_text(project: &Project, name: &str, text: &str) -> Project {
    let mut files = project.files().clone();
    files.put(
        &ProjectPath::new(name).unwrap(),
        Some(File::Read(text.into())),
    );
    project.with_files(files)
}

fn values(evaluation: &Evaluation) -> Vec<Option<Json>> {
    let mut values = Vec::new();
    for (collection, fields) in &evaluation.project().formulas().computed {
        for record in evaluation.project().records(collection) {
            values.extend(fields.keys().map(|name| evaluation.value(record, name)));
        }
    }
    values
}

#[test]
fn an_edit_evaluates_only_the_records_that_it_affects() {
    let project = rpg(&format!("{LOCAL}],"));
    let evaluation = Evaluation::of(&project);
    assert_eq!(evaluation.evaluated_records(), 6);
    for (old, new, evaluated) in [
        ("rarity: Epic", "rarity: Rare", 0),
        ("sell: 0", "sell: 1", 1),
        // The blade, and the orc that drops it.
        ("buy: 80", "buy: 81", 2),
        ("buy: 10,", "buy: 11,", 4),
    ] {
        let edited = with_text(&project, "items.ron", &ITEMS.replace(old, new));
        assert_eq!(
            evaluation.updated(&edited).evaluated_records(),
            evaluated,
            "{new}"
        );
    }
}

#[test]
fn an_edit_goes_no_further_than_the_records_that_read_the_edited_one() {
    let project = rpg(r#"computed: {"items": {"step": "buy - upgrade_of.buy"}},"#);
    let edited = with_text(
        &project,
        "items.ron",
        &ITEMS.replace("buy: 10,", "buy: 11,"),
    );
    assert_eq!(
        Evaluation::of(&project)
            .updated(&edited)
            .evaluated_records(),
        2
    );
}

/// It may be missing, refer to what is missing, be a draft, divide by zero or have an error.
fn random_item(random: &mut fastrand::Rng, number: usize) -> String {
    let [buy, sell, damage, cooldown, name] = [9, 9, 9, 6, 6].map(|most| random.u8(..most));
    let id = format!("i{}", if random.u8(..40) == 0 { 1 } else { number });
    let more = match random.u8(..12) {
        0 => return String::new(),
        1 => "draft: true".to_owned(),
        2 => "upgrade_of: Some(5)".to_owned(),
        3..8 => format!("upgrade_of: Some(\"i{}\")", random.usize(..8)),
        _ => String::new(),
    };
    format!(
        "(id: \"{id}\", name: \"{name}\", buy: {buy}, sell: {sell}, damage: {damage}, cooldown: {cooldown}, {more}),\n"
    )
}

fn random_enemy(random: &mut fastrand::Rng, number: usize) -> String {
    let [hp, weapon, first, second] = [(); 4].map(|()| random.u8(..8));
    format!(
        "(id: \"e{number}\", hp: {hp}, weapon: Some(\"i{weapon}\"), loot: [(item: \"i{first}\", chance: 0.5), (item: \"i{second}\", chance: 1)]),\n"
    )
}

#[test]
fn after_any_edits_an_updated_evaluation_is_a_fresh_one() {
    let (mut random, mut spared) = (fastrand::Rng::with_seed(1), 0);
    let sets = [
        format!("{LOCAL}],"),
        format!("{LOCAL}{ACROSS}],"),
        SHALLOW.to_owned(),
    ];
    for formulas in sets.iter().cycle().take(15) {
        let mut records = [vec![String::new(); 8], vec![String::new(); 4]];
        let mut evaluation = Evaluation::of(&rpg(formulas));
        for _ in 0..100 {
            let which = usize::from(random.u8(..3) == 0);
            let number = random.usize(..records[which].len());
            records[which][number] = [random_item, random_enemy][which](&mut random, number);
            let end = if random.u8(..25) == 0 { "(" } else { "]" };
            let text = format!("[\n{}{end}", records[which].concat());
            let project = with_text(
                evaluation.project(),
                ["items.ron", "enemies.ron"][which],
                &text,
            );
            evaluation = evaluation.updated(&project);
            let fresh = Evaluation::of(&project);
            assert_eq!(
                (report(&evaluation), values(&evaluation)),
                (report(&fresh), values(&fresh)),
                "{records:#?}"
            );
            spared += fresh.evaluated_records() - evaluation.evaluated_records();
        }
    }
    assert!(spared > 3000, "{spared}");
}
