use playbench_formulas::Evaluation;

use crate::rpg::*;
use crate::{report, with_field};

#[test]
fn a_broken_rule_is_at_its_record_in_its_own_words() {
    let project = rpg(r#"rules: [
        (collection: "items", code: "profit", check: "sell <= buy", message: "{id} gains {sell - buy} {{coins}}"),
        (collection: "items", code: "cheap", check: "buy < 500"),
        (collection: "enemies", code: "weak", check: "weapon.damage * 5 <= hp", severity: Warning),
    ],"#);
    insta::assert_snapshot!(report(&Evaluation::of(&project)), @"
    warning[weak] enemies.ron:4:5: orc breaks the rule `weapon.damage * 5 <= hp`, where weapon is sword and hp is 40
    error[profit] items.ron:5:5: blade gains 10 {coins}
    note[cheap] items.ron:6:5: sketch breaks the rule `buy < 500`, where buy is 1000
    ");
}

#[test]
fn a_fault_in_a_formula_is_at_its_place_in_the_manifest() {
    let project = rpg(
        r#"computed: {"items": {"dps": "damage / coldown", "a": "b + 1", "b": "a", "buy": "1"}, "item": {"c": "1"}},
    rules: [
        (collection: "items", code: "number", check: "buy"),
        (collection: "items", code: "option", check: "rarity == Epik"),
        (collection: "items", code: "message", check: "true", message: "it is {nam}"),
        (collection: "enemies", code: "list", check: "loot.chance > 0"),
        (collection: "enemies", code: "record", check: "weapon != \"swrod\""),
        (collection: "enemies", code: "open", check: "sum(loot.chance < 1"),
        (collection: "enemies", code: "function", check: "summ(loot.chance) < 1"),
    ],"#,
    );
    insta::assert_snapshot!(report(&Evaluation::of(&project)), @"
    error[invalid-formula] playbench.ron:3:43: in the computed field `dps`: `items` has no field `coldown` (did you mean `cooldown`?)
    error[invalid-formula] playbench.ron:3:59: in the computed field `a`: it needs its own value: `a` needs `b` needs `a`
    error[invalid-formula] playbench.ron:3:73: in the computed field `b`: it needs its own value: `b` needs `a` needs `b`
    error[invalid-formula] playbench.ron:3:85: in the computed field `buy`: `items` has a field `buy` already
    error[invalid-formula] playbench.ron:3:105: in the computed field `c`: there is no collection `item` (did you mean `items`?)
    error[invalid-formula] playbench.ron:5:55: in the rule `number`: a rule must be true or false, and this gives a number (compare it with something, as in `price > 0`)
    error[invalid-formula] playbench.ron:6:65: in the rule `option`: there is no option `Epik` (did you mean `Epic`?)
    error[invalid-formula] playbench.ron:7:80: in the message of the rule `message`: `items` has no field `nam` (did you mean `name`?)
    error[invalid-formula] playbench.ron:8:55: in the rule `list`: this is a list, where a number is needed (go through a list with `sum`, `count`, `all` or `any`, as in `all(loot, chance > 0)`)
    error[invalid-formula] playbench.ron:9:67: in the rule `record`: there is no `swrod` in `items` (did you mean `sword`?)
    error[invalid-formula] playbench.ron:10:74: in the rule `open`: a `)` is missing
    error[invalid-formula] playbench.ron:11:59: in the rule `function`: there is no function `summ` (did you mean `sum`?)
    ");
}

#[test]
fn a_division_by_zero_is_said_once_at_its_record() {
    let formulas = r#"computed: {"items": {"dps": "damage / cooldown", "twice": "dps * 2"}}, rules: [(collection: "enemies", code: "fair", check: "weapon.dps < hp")],"#;
    let project = rpg_with(formulas, &[("items.ron", &ITEMS.replace("1.5", "0.0"))]);
    insta::assert_snapshot!(report(&Evaluation::of(&project)), @"error[failed-formula] items.ron:4:5: the computed field `dps` has no value for sword: it divides by zero, where damage is 9 and cooldown is 0 (its formula is `damage / cooldown`)");
}

#[test]
fn a_cycle_of_records_ends_in_a_finding() {
    let items = ITEMS.replace("cooldown: 2.0", "upgrade_of: \"sword\"");
    let project = rpg_with("", &[("items.ron", &items)]);
    let report = report(&with_field(
        &project,
        "items",
        "default(upgrade_of.x, 0) + 1",
    ));
    assert_eq!(
        report.matches("lead round in a cycle").count(),
        3,
        "{report}"
    );
}

#[test]
fn a_value_that_has_an_error_gives_no_second_finding() {
    let items = ITEMS.replace("sell: 90", "sell: \"lots\"");
    let rule = r#"rules: [(collection: "items", code: "profit", check: "sell <= buy")],"#;
    let project = rpg_with(rule, &[("items.ron", &items)]);
    assert_eq!(project.findings().len(), 1);
    assert_eq!(report(&Evaluation::of(&project)), "");
}

#[test]
fn each_limit_is_named() {
    let item = |number| {
        format!(
            "(id: \"i{number}\", buy: {number}, sell: 0, upgrade_of: Some(\"i{}\")),",
            number - 1
        )
    };
    let items = format!(
        "[(id: \"i0\", buy: 0, sell: 0), {}]",
        String::from_iter((1..3000).map(item))
    );
    let large = rpg_with("", &[("items.ron", &items)]);
    let doubling = (1..20).map(|step| format!("\"t{step}\": \"t{0} & t{0}\",", step - 1));
    let doubled = rpg(&format!(
        r#"computed: {{"items": {{"t0": "name", {}}}}},"#,
        String::from_iter(doubling)
    ));
    for (project, formula, limit) in [
        (
            rpg(""),
            "1 + ".repeat(600) + "1",
            "more than 2000 characters",
        ),
        (
            rpg(""),
            "(".repeat(17) + "1" + &")".repeat(17),
            "more than 16 deep",
        ),
        (rpg(""), "1+".repeat(900) + "1", "more than 128 deep"),
        (doubled, "1".to_owned(), "longer than 100000 bytes"),
        (
            large.clone(),
            "default(upgrade_of.x, 0) + 1".to_owned(),
            "more than 256 others",
        ),
        (
            large,
            "if(buy < 3, count(items, count(items, buy < this.buy) > 0), 0)".to_owned(),
            "more than 10000 steps",
        ),
    ] {
        let report = report(&with_field(&project, "items", &formula));
        assert!(
            report.contains(limit),
            "{limit}: {}",
            &report[..report.len().min(400)]
        );
    }
}

#[test]
fn what_could_be_misread_or_grow_without_bound_is_refused() {
    let project = rpg(r#"computed: {"items": {"share": "1 / sell"}},"#);
    for (formula, words) in [
        ("max(loot.chance, 0.5)", "write `max(max(list), 1)`"),
        (
            r#"weapon == if(hp > 5, "sword", "dagger")"#,
            "this is quoted text",
        ),
        (r#"any(["sword"], it == weapon)"#, "is quoted text"),
        (
            r#"items["sketch"].share"#,
            "error[failed-formula] enemies.ron:3:5: the computed field `x` has no value for rat: the draft sketch has no `share`",
        ),
        ("count([loot.chance, loot.chance])", "needs a single value"),
        ("true == (1 < hp < 3) == true", "stands in another"),
    ] {
        let report = report(&with_field(&project, "enemies", formula));
        assert!(report.contains(words), "{formula}: {report}");
    }
}
