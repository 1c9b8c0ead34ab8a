//! An edit inside a value that has no type changes that value alone.

use serde_json::json;

use crate::fixture::*;

const WAND: &str = r#"(
    id: "wand",
    effect: Burst((
        // tuned by hand
        power: 3,
        kind: Fire,
    )),
    spark: Spark(power: 3, reach: 2),
    look: (size: Some((4, 5)), glow: Some(0.5), mark: '!'),
    parts: [Gem(cut: Round)],
    resist: {Fire: 0.5},
)"#;

/// The line that an edit leaves in place of another.
fn changed_line(address: &str, value: &serde_json::Value) -> String {
    let project = project(&[
        ("item.schema.json", b"{}"),
        ("items/all.ron", WAND.as_bytes()),
    ]);
    let address = at(&format!("items/wand.{address}"));
    let project = edited(&project, |edit| edit.set(&address, value)).unwrap();
    assert!(playbench_core::schema::same_value(
        &get(&project, &address.to_string()),
        value
    ));
    let text = text(&project, "items/all.ron");
    let changed = Vec::from_iter(
        text.lines()
            .zip(WAND.lines())
            .filter(|(new, old)| new != old),
    );
    assert_eq!(
        (changed.len(), text.lines().count()),
        (1, WAND.lines().count()),
        "{text}"
    );
    changed[0].0.trim().to_owned()
}

#[test]
fn only_the_value_changes() {
    for (address, value, line) in [
        ("effect.Burst.power", json!(9), "power: 9,"),
        ("effect.Burst.kind", json!("Ice"), "kind: Ice,"),
        (
            "effect",
            json!({"Burst": {"power": 9, "kind": "Fire"}}),
            "power: 9,",
        ),
        (
            "spark.Spark.power",
            json!(9),
            "spark: Spark(power: 9, reach: 2),",
        ),
        (
            "look.size[1]",
            json!(9),
            "look: (size: Some((4, 9)), glow: Some(0.5), mark: '!'),",
        ),
        (
            "look.glow",
            json!(2),
            "look: (size: Some((4, 5)), glow: Some(2.0), mark: '!'),",
        ),
        (
            "look.mark",
            json!("?"),
            "look: (size: Some((4, 5)), glow: Some(0.5), mark: '?'),",
        ),
        ("resist.Ice", json!(1), "resist: {Fire: 0.5, Ice: 1.0},"),
        (
            "parts",
            json!([{"Gem": {"cut": "Round"}}, {"Gem": {"cut": "Oval"}}]),
            "parts: [Gem(cut: Round), Gem(cut: Oval)],",
        ),
    ] {
        assert_eq!(changed_line(address, &value), line);
    }
}
