use serde_json::{Value as Json, json};

use crate::sandbox::Sandbox;

const ITEMS: &str = "id,buy,sell,damage,cooldown\ndagger,10,4,7,2.0\nsword,30,12,9,1.5\n";

fn shop() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.run(&["new", ".", "--empty"]).succeeded();
    sandbox.write(".items.csv", ITEMS);
    sandbox
        .run(&["import", "items", ".items.csv", "--new"])
        .succeeded();
    let formulas = r#"(
    computed: {"items": {"dps": "damage / cooldown"}},
    rules: [
        (collection: "items", code: "profit", check: "sell <= buy", message: "{id} sells for more than it costs"),
        (collection: "items", code: "dull", check: "dps < 100", severity: Warning),
    ],"#;
    sandbox.write(
        "playbench.ron",
        sandbox
            .read("playbench.ron")
            .replacen("(\n", &format!("{formulas}\n"), 1),
    );
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
    sandbox
}

#[test]
fn a_broken_rule_fails_the_check_at_its_record_in_its_own_words() {
    let sandbox = shop();
    sandbox.run(&["set", "items/sword.sell", "31"]).succeeded();
    let outcome = sandbox.run(&["check", "--format", "json"]);
    let finding = &outcome.json()["findings"][0];
    assert_eq!(outcome.status, Some(1));
    assert_eq!(
        [&finding["code"], &finding["message"]],
        ["profit", "sword sells for more than it costs"]
    );
    let (text, line) = (
        sandbox.read(finding["file"].as_str().unwrap()),
        finding["line"].as_u64().unwrap(),
    );
    assert!(String::from_iter(text.lines().skip(line as usize - 1).take(2)).contains("\"sword\""));
}

#[test]
fn every_export_has_the_computed_field_and_an_import_passes_over_it() {
    let (sandbox, outside) = (shop(), Sandbox::empty());
    let path = |name| outside.path(name).to_str().unwrap().to_owned();
    assert_eq!(sandbox.get("items/dagger.dps"), 3.5);
    sandbox
        .run(&["set", "items/dagger.dps", "1"])
        .failed_with(1, "is computed");
    for name in ["items.csv", "items.xlsx", "items.json"] {
        sandbox.run(&["export", "items", &path(name)]).succeeded();
        let imported = sandbox.run(&["import", "items", &path(name)]).succeeded();
        assert!(imported.output.contains("0 changed"), "{}", imported.output);
    }
    let sheet = outside.read("items.csv");
    assert!(
        sheet.contains(",dps,") && sheet.contains(",3.5,"),
        "{sheet}"
    );

    sandbox.run(&["export", "--all", &path("all")]).succeeded();
    let [schema, items] = ["all/items.schema.json", "all/items.json"]
        .map(|name| serde_json::from_str::<Json>(&outside.read(name)).unwrap());
    assert_eq!(
        [&items[0]["dps"], &items[1]["dps"]],
        [&json!(3.5), &json!(6.0)]
    );
    assert!(jsonschema::is_valid(&schema, &items));

    sandbox
        .run(&["set", "items/sword.cooldown", "0.0"])
        .succeeded();
    sandbox
        .run(&["export", "--all", &path("all")])
        .failed_with(1, "divides by zero");
}

#[test]
fn search_prints_the_place_of_each_value() {
    let sandbox = Sandbox::sample();
    let output = sandbox.run(&["search", "SOFA"]).succeeded().output;
    assert!(
        output.contains(": furniture/television.requires[0]\n"),
        "{output}"
    );
    for line in output.lines() {
        let place = Vec::from_iter(line.split(':'));
        let text = sandbox.read(place[0]);
        assert!(
            text.lines()
                .nth(place[1].parse::<usize>().unwrap() - 1)
                .unwrap()
                .to_lowercase()
                .contains("sofa")
        );
    }
    sandbox.write("sokoban/quests.ron", "[(");
    let outcome = sandbox.run(&["search", "sofa"]);
    assert!(outcome.status == Some(1) && outcome.errors.contains("there may be more"));
}
