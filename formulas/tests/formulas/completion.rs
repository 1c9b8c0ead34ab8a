use playbench_formulas::{completions, with_known_names};

use crate::rpg::*;

#[test]
fn the_names_that_can_stand_at_the_cursor_are_offered() {
    let project = rpg(r#"computed: {"items": {"dps": "damage / cooldown"}},"#);
    for (typed, wanted) in [
        ("hp > w", "weapon where("),
        ("weapon.d", "damage draft dps"),
        ("sum(loot, ch", "chance"),
        ("sum(loot, chance * item.s", "sell"),
        ("weapon.rarity == ", "Common Rare Epic"),
        ("weapon == \"s", "sword sketch"),
        ("hp > 1.", ""),
    ] {
        let (_, names) = completions(&project, "enemies", typed, typed.len());
        let names = Vec::from_iter(names.into_iter().map(|own| own.name));
        assert_eq!(names.join(" "), wanted, "{typed}");
    }
}

#[test]
fn a_name_that_needs_quotes_is_offered_with_them() {
    let schema = r#"{"properties": {"id": {"type": "string"}, "two-handed": {"type": "boolean"}}}"#;
    let project = rpg_with("", &[("schemas/items.schema.json", schema)]);
    assert_eq!(
        completions(&project, "items", "tw", 2).1[0].name,
        r#"this["two-handed"]"#
    );
}

#[test]
fn capitals_and_spaces_are_corrected_where_nothing_else_is_wrong_with_a_name() {
    let corrected = with_known_names(
        &rpg(""),
        "items",
        r#"name != "upgrade of" and Upgrade Of.BUY > 1"#,
    );
    assert_eq!(corrected, r#"name != "upgrade of" and upgrade_of.buy > 1"#);
    let corrected = with_known_names(
        &rpg(""),
        "enemies",
        "HP > Weapon.Damage and weapon.rarity == epic and sum(Loot, Chanc",
    );
    assert_eq!(
        corrected,
        "hp > weapon.damage and weapon.rarity == Epic and sum(loot, Chanc"
    );
}
