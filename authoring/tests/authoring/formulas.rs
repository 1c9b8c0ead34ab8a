use playbench_authoring::design::{SchemaChange, plan_migration};
use playbench_core::Project;
use playbench_formulas::Evaluation;

use crate::fixture::{at, edited, text};
use crate::rpg::*;

const FORMULAS: &str = r#"computed: {"items": {"dps": "damage / cooldown"}}, // per second
    rules: [
        (collection: "items", code: "rare", check: "rarity != Epic or buy >= items[\"sword\"].buy", message: "buy {id} for {buy}"),
        (collection: "enemies", code: "fair", check: "sum(loot, item.buy * chance) < hp + weapon.dps"),
    ],"#;

#[track_caller]
fn assert_rewrites(after: &Project, changes: &[(&str, &str)]) {
    let mut wanted = text(&rpg(FORMULAS), "playbench.ron");
    for (old, new) in changes {
        assert!(wanted.contains(old), "{old}");
        wanted = wanted.replace(old, new);
    }
    assert_eq!(text(after, "playbench.ron"), wanted);
    assert_eq!(Evaluation::of(after).findings(), []);
}

fn migrated(change: SchemaChange) -> Result<Project, String> {
    let plan = plan_migration(&rpg(FORMULAS), "items", &change, "Test");
    Ok(plan
        .map_err(|error| error.to_string())?
        .transaction
        .project()
        .clone())
}

fn renaming(field: &str, name: &str) -> SchemaChange {
    SchemaChange::RenameField {
        field: format!("/properties/{field}"),
        name: name.into(),
    }
}

#[test]
fn a_rename_rewrites_the_names_in_formulas_and_no_other_words() {
    let after = migrated(renaming("buy", "price")).unwrap();
    assert_rewrites(
        &after,
        &[
            ("or buy", "or price"),
            (".buy", ".price"),
            ("{buy}", "{price}"),
        ],
    );
    let after = migrated(SchemaChange::RenameVariant {
        owner: "/properties/rarity".into(),
        variant: "Epic".into(),
        name: "Mythic".into(),
    });
    assert_rewrites(&after.unwrap(), &[("Epic", "Mythic")]);
    let project = rpg(FORMULAS);
    let after = edited(&project, |edit| edit.rename(&at("items/sword"), "sabre"));
    assert_rewrites(&after.unwrap(), &[("sword", "sabre")]);
    let after = edited(&project, |edit| {
        edit.set_computed_field("items", Some("dps"), "rate", "damage / cooldown")
    });
    assert_rewrites(&after.unwrap(), &[("dps", "rate")]);
    let after = edited(&project, |edit| edit.rename_collection("items", "gear"));
    assert_rewrites(
        &after.unwrap(),
        &[("\"items\"", "\"gear\""), ("items[", "gear[")],
    );
}

#[test]
fn a_name_that_would_change_what_a_formula_means_is_refused() {
    assert!(
        migrated(renaming("buy", "dps"))
            .unwrap_err()
            .contains("has a field `dps` already")
    );
    let project =
        rpg(r#"rules: [(collection: "enemies", code: "sure", check: "all(loot, chance < hp)")],"#);
    let error = plan_migration(&project, "enemies", &renaming("hp", "chance"), "Test").unwrap_err();
    assert!(
        error
            .to_string()
            .contains("would come to mean another field"),
        "{error}"
    );

    let project =
        rpg(r#"computed: {"enemies": {"dear": "count(loot.item, buy > hp)", "buy": "1"}},"#);
    let hiding = edited(&project, |edit| {
        edit.set_computed_field("items", None, "hp", "1")
    });
    let removal = SchemaChange::RemoveField {
        field: "/properties/buy".into(),
    };
    let uncovering = plan_migration(&project, "items", &removal, "Test");
    for error in [hiding.unwrap_err(), uncovering.unwrap_err().to_string()] {
        assert!(
            error.contains("would come to mean another field"),
            "{error}"
        );
    }
}

#[test]
fn a_computed_field_cannot_be_set() {
    let error = edited(&rpg(FORMULAS), |edit| {
        edit.set(&at("items/sword.dps"), &3.into())
    })
    .unwrap_err();
    assert_eq!(
        error,
        "`dps` is computed as `damage / cooldown`, so it cannot be set"
    );
}
