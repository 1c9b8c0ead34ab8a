use egui::Key;
use playbench_authoring::Workspace;
use playbench_core::Project;
use serde_json::json;

use crate::driver::*;

impl Driver {
    pub(crate) fn collection(&mut self, name: &str, kind: &str) -> &mut Self {
        self.click("New collection")
            .write(name)
            .click(kind)
            .click("Create")
    }

    /// `choices` are the drop-downs to open and the entries and buttons to click, in turn.
    pub(crate) fn field(&mut self, owner: &str, name: &str, choices: &[&str]) -> &mut Self {
        self.click(&format!("Add field to {owner}")).write(name);
        choices
            .iter()
            .fold(self, |driver, choice| driver.click(choice))
            .click("Add")
    }

    fn record(&mut self, collection: &str, id: &str) -> &mut Self {
        self.click(&format!("New in {collection}"))
            .write(id)
            .press(&[Key::Enter])
    }
}

#[test]
fn an_empty_project_gets_its_own_types_and_records_and_passes_the_check() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("playbench.ron"),
        "(\n    format: 1,\n    languages: [\"en\"],\n    games: [],\n    collections: {},\n)\n",
    )
    .unwrap();
    let mut driver = Driver::start(
        Some(Workspace::open(folder.path(), Vec::new()).unwrap()),
        folder,
    );
    driver
        .click("Make a collection")
        .write("items")
        .press(&[Key::Enter])
        .field("items", "price", &["Kind", "Whole number"]);
    driver.collection("recipes", "A set of fields").field(
        "recipes",
        "needs",
        &["Kind", "One of items", "How many", "A list"],
    );
    driver.click("Type of items").field(
        "items",
        "made_by",
        &["Kind", "One of recipes", "Optional"],
    );
    driver
        .collection("levels", "A grid of tiles, with fields")
        .click("Add tile")
        .fill("Name of tile 2", "lava");
    driver.field("levels", "prize", &["Kind", "One of items"]);

    driver
        .record("items", "wood")
        .fill("price", "2")
        .record("items", "torch")
        .fill("price", "5")
        .record("recipes", "light");
    driver
        .click("Add to needs")
        .write("wo")
        .press(&[Key::Enter]);
    driver
        .click("items")
        .click("torch.made_by: ")
        .write("li")
        .press(&[Key::Enter]);
    driver
        .record("levels", "cave")
        .press(&[Key::Num2])
        .stroke(8, &[[0, 0], [2, 0]]);

    driver
        .click("Type of items")
        .click("Rename price")
        .write("cost");
    assert!(driver.shows("It rewrites 2 records") && !driver.shows("price: 5"));
    driver.press(&[Key::Enter]).control(Key::S);

    let project = Project::read(driver.path("")).unwrap();
    assert_eq!(crate::games().check(&project, &Default::default()), []);
    let get = |address: &str| project.find(&address.parse().unwrap()).unwrap().json();
    assert_eq!(
        get("items/torch"),
        json!({"id": "torch", "cost": 5, "made_by": "light", "draft": false, "was": []})
    );
    assert_eq!(
        (&get("recipes/light")["needs"], &get("levels/cave")["prize"]),
        (&json!(["wood"]), &json!("torch"))
    );
    assert_eq!(
        get("levels/cave")["tiles"][0],
        json!([2, 2, 2, 0, 0, 0, 0, 0])
    );
}

#[test]
fn a_migration_says_what_it_loses_changes_nothing_until_applied_and_is_one_step() {
    let mut driver = Driver::on(GARDEN, |_| ());
    let before = driver.files();
    driver.click("Type of plants").click("Remove days");
    assert!(
        driver.shows("2 values cannot be kept")
            && driver.shows("→ nothing")
            && driver.click("Cancel").shows("All saved")
    );
    driver.click("Rename Summer").write("Spring");
    assert!(driver.shows("the name `Spring` is taken"));
    let plants = driver
        .control(Key::A)
        .write("Dog_days")
        .press(&[Key::Enter])
        .saved("plants/vegetables.ron");
    assert_eq!(
        plants,
        String::from_utf8_lossy(&before["plants/vegetables.ron"]).replace("Summer", "Dog_days")
    );
    assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
}
