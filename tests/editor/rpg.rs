//! A small role-playing game is made from an empty project, with no RON or JSON.

use egui::{Event, Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use playbench_authoring::Workspace;
use playbench_core::{Finding, Project};
use serde_json::{Value as Json, json};

use crate::driver::*;

impl Driver {
    pub(crate) fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("playbench.ron"),
            "(\n    format: 1,\n    languages: [\"en\"],\n)\n",
        )
        .unwrap();
        Self::start(
            Some(Workspace::open(folder.path(), Vec::new()).unwrap()),
            folder,
        )
    }

    pub(crate) fn paste(&mut self, text: &str) -> &mut Self {
        self.send(Event::Paste(text.to_owned()))
    }

    fn saved_project(&mut self) -> Project {
        Project::open(&self.control(Key::S).path(""), crate::games().definitions()).unwrap()
    }

    /// Saves, and reads a value back from the disk.
    pub(crate) fn stored(&mut self, address: &str) -> Json {
        let project = self.saved_project();
        let address = address.parse().unwrap();
        let record = project.find(&address).unwrap();
        record
            .locate(address.steps())
            .unwrap()
            .value
            .unwrap_or_default()
    }

    pub(crate) fn checked(&mut self) -> Vec<Finding> {
        crate::games().check(&self.saved_project(), &Default::default())
    }

    #[track_caller]
    pub(crate) fn wait_for(&mut self, words: &str) -> &mut Self {
        self.wait_until(|driver| driver.shows(words))
    }

    /// Drags a link from a node of a graph to another, or else to an empty place.
    fn link(&mut self, from: &str, to: Option<&str>) -> &mut Self {
        let from = self
            .harness
            .get_by_label(&format!("Edge from {from}"))
            .rect()
            .center();
        let to = match to {
            Some(to) => {
                let name = format!("Node {to}");
                let node = self.harness.get_all_by_label_contains(&name).next();
                node.unwrap().rect().center()
            }
            None => from + vec2(20.0, 600.0),
        };
        self.drag(PointerButton::Primary, &[from, from.lerp(to, 0.5), to])
    }
}

/// Forty items, of which `item_7` sells for more than it costs.
fn with_items() -> Driver {
    let row = |n: u32| {
        format!(
            "item_{n}\tItem {n}\t{}\t{}\t{n}\t{}.5\r\n",
            10 * n,
            if n == 7 { 71 } else { 4 * n },
            n % 3
        )
    };
    let sheet = format!(
        "id\tname\tbuy\tsell\tdamage\tcooldown\r\n{}",
        String::from_iter((1..=40).map(row))
    );
    let mut driver = Driver::empty();
    driver
        .paste(&sheet)
        .fill("Name", "items")
        .wait_for("40 changes")
        .click("Paste");
    driver
}

#[test]
fn pasted_items_get_a_computed_column_and_a_rule() {
    let mut driver = with_items();
    assert!(driver.shows("40 records") && driver.shows("item_3.buy: 30"));
    driver
        .click_containing("Add column")
        .click("Computed field…")
        .write("dps")
        .click("Formula")
        .write("dam")
        .press(&[Key::Tab])
        .write(" / coldown");
    assert!(driver.shows("did you mean `cooldown`?"));
    driver
        .press(&[Key::Backspace; 7])
        .click("Insert cooldown")
        .click("Add");
    assert!(driver.shows("item_3.dps: 6") && driver.shows("item_1.dps: 0.667"));
    driver
        .click("item_3.damage: 3")
        .write("4")
        .press(&[Key::Enter]);
    assert!(driver.shows("item_3.dps: 8"));

    driver
        .click_containing("Rules")
        .click_containing("Add a rule")
        .write("Sell <= BUY")
        .fill("Or else say", "{name} sells for more than it costs");
    assert!(
        driver.shows("It does not hold for 1 of 40 records")
            && driver.shows("Item 7 sells for more")
    );
    let [finding] = <[_; 1]>::try_from(driver.click("Add").checked()).unwrap();
    assert_eq!(
        (&*finding.message, finding.code),
        (
            "Item 7 sells for more than it costs",
            "sells-for-more-than-it-costs"
        )
    );
    driver
        .click("item_7.sell: 71")
        .write("28")
        .press(&[Key::Enter])
        .wait_for("No problems");

    driver
        .click("Edit the type")
        .click("Rename damage")
        .write("power")
        .press(&[Key::Enter]);
    assert!(
        driver
            .saved("playbench.ron")
            .contains("\"dps\": \"power / cooldown\"")
    );
    assert!(
        driver.checked().is_empty()
            && !driver
                .files()
                .values()
                .any(|text| text.windows(4).any(|word| word == b"dps:"))
    );
}

#[test]
fn enemies_are_typed_below_the_last_row_and_get_loot_tables_that_chests_share() {
    let mut driver = with_items();
    driver
        .collection("enemies", "A set of fields")
        .field("enemies", "hp", &["Kind", "Whole number"])
        .field(
            "enemies",
            "loot",
            &["Kind", "Group of fields", "How many", "A list"],
        )
        .field("loot", "item", &["Kind", "One of items"])
        .field("loot", "chance", &["Kind", "Number"]);
    driver
        .click("enemies")
        .click("New row, id")
        .write("rat")
        .press(&[Key::Tab])
        .write("5")
        .press(&[Key::Enter]);
    let others = String::from_iter((2..=10).map(|n| format!("orc_{n}\t{n}0\n")));
    driver.click("New row, id").paste(&others);
    assert_eq!(
        [
            driver.stored("enemies/rat.hp"),
            driver.stored("enemies/orc_10.hp")
        ],
        [5, 100]
    );

    driver.click_containing("rat.loot: ").press(&[Key::Enter]);
    driver
        .click("Add to loot")
        .write("item_2")
        .press(&[Key::Enter])
        .write("0.75")
        .click("Close the list")
        .click("rat.loot: item_2 · 0.75")
        .press(&[Key::Enter])
        .click("loot[0].chance")
        .write("0.25");
    driver
        .click("Add to loot")
        .write("tail")
        .press(&[Key::Enter]);
    let [item, chance] =
        ["loot[0].item", "loot[0].chance"].map(|name| driver.harness.get_by_label(name).rect());
    assert!(item.y_range().contains(chance.center().y));
    let loot = json!([{"item": "item_2", "chance": 0.25}, {"item": "tail", "chance": 0.0}]);
    assert_eq!(
        (
            driver.stored("enemies/rat.loot"),
            driver.stored("items/tail.id")
        ),
        (loot.clone(), json!("tail"))
    );
    driver.click("Column loot").control(Key::D);
    assert_eq!(driver.stored("enemies/orc_10.loot"), loot);

    assert_eq!(
        driver.click_containing("orc_3.loot: ").copied(),
        "item\tchance\nitem_2\t0.25\ntail\t0.0"
    );
    assert!(
        driver
            .paste("item\tchnce\nitem_5\t1\n")
            .shows("looks like a header")
    );
    assert!(driver.paste("chance\n1\n").shows("need a column `item`"));
    driver
        .paste("item_5\t50%\n")
        .click("0.5")
        .click("Replace them")
        .paste("item_6\t0.6\n")
        .click("Add to them");
    driver
        .paste("Enemy\tChance\tItem\nrat\t0.1\titem_7\n\t0.2\titem_8\norc_4\t1\ttail\n")
        .click("Replace them");
    assert_eq!(
        ["orc_3", "rat", "orc_4"].map(|id| driver.stored(&format!("enemies/{id}.loot"))),
        [
            json!([{"item": "item_5", "chance": 0.5}, {"item": "item_6", "chance": 0.6}]),
            json!([{"item": "item_7", "chance": 0.1}, {"item": "item_8", "chance": 0.2}]),
            json!([{"item": "tail", "chance": 1.0}]),
        ]
    );

    driver
        .click("Type of enemies")
        .click("Share the type of loot")
        .click("Share");
    driver.collection("chests", "A set of fields").field(
        "chests",
        "holds",
        &["Kind", "Shared Loot"],
    );
    assert!(driver.shows("A change applies to enemies, chests"));
    driver
        .click("Rename chance")
        .write("odds")
        .press(&[Key::Enter]);
    assert_eq!(driver.stored("enemies/orc_2.loot[0].odds"), 0.25);
    driver.control(Key::N).write("crate").press(&[Key::Enter]);
    assert_eq!(driver.stored("chests/crate.holds.odds"), 0.0);
    assert_eq!(driver.checked(), []);
}

#[test]
fn a_branching_dialogue_is_drawn_and_what_cannot_be_reached_is_marked() {
    let mut driver = Driver::empty();
    driver
        .click("Make a collection")
        .write("lines")
        .press(&[Key::Enter])
        .field("lines", "text", &[])
        .field(
            "lines",
            "choices",
            &["Kind", "Group of fields", "How many", "A list"],
        )
        .field("choices", "say", &[])
        .field("choices", "next", &["Kind", "One of lines"]);
    driver
        .control(Key::G)
        .control(Key::N)
        .write("start")
        .press(&[Key::Enter])
        .fill("text", "Halt!");
    for _ in 0..4 {
        driver.click("Zoom out");
    }
    let line = |number: usize| {
        if number == 1 {
            "start".to_owned()
        } else {
            format!("lines_{number}")
        }
    };
    for number in 2..=12 {
        driver
            .link(&line(number / 2), None)
            .write(&format!("Line {number}"));
    }
    driver
        .link("lines_12", Some("start"))
        .fill("choices[0].say", "Again");
    assert_eq!(
        driver.stored("lines/lines_12.choices"),
        json!([{"say": "Again", "next": "start"}])
    );
    assert!(!driver.shows("cannot be reached") && driver.stored("lines/lines_7.text") == "Line 7");

    driver.click("Cut start from lines_3");
    assert!(
        driver.shows("4 records cannot be reached")
            && driver.shows("Node lines_7, which cannot be reached")
    );
    driver.link("start", Some("lines_3"));
    assert_eq!(
        driver.stored("lines/start.choices"),
        json!([{"say": "", "next": "lines_2"}, {"say": "", "next": "lines_3"}])
    );
    assert!(!driver.shows("cannot be reached") && driver.checked().is_empty());
}

#[test]
fn a_paste_below_the_last_row_is_all_or_nothing_and_one_step() {
    let mut driver = with_items();
    let before = driver.control(Key::S).files();
    driver
        .click("item_1.buy: 10")
        .control(Key::End)
        .press(&[Key::Home, Key::ArrowDown]);
    driver.paste("axe\tAxe\t5\nbow\tBow\tlots\n");
    assert!(driver.shows("Nothing is changed: bow.buy") && driver.shows("All saved"));
    driver.paste("axe\tAxe\t5\nitem_1\tBow\t6\n");
    assert!(driver.shows("Nothing is changed") && driver.shows("All saved"));
    driver.click("New row, name").paste("Axe\t5\nBow\t6\n");
    assert_eq!(driver.stored("items/items_42.name"), "Bow");
    assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
}

#[test]
fn cells_that_are_added_to_a_selection_have_totals_and_are_edited_together() {
    let mut driver = with_items();
    driver.click("item_1.buy: 10");
    for cell in ["item_3.buy: 30", "item_5.sell: 20"] {
        driver
            .harness
            .get_by_label(cell)
            .click_modifiers(egui::Modifiers::COMMAND);
        driver.settle();
    }
    assert!(driver.shows("3 cells: sum 60, average 20, from 10 to 30"));
    driver.click("Multiply").write("2").press(&[Key::Enter]);
    assert_eq!(
        ["item_1.buy", "item_2.buy", "item_5.sell"]
            .map(|cell| driver.stored(&format!("items/{cell}"))),
        [20, 20, 40]
    );
}

#[test]
fn a_pasted_dialogue_is_a_graph_at_once_and_a_link_replaces_another_only_when_told_to() {
    let mut driver = Driver::empty();
    driver
        .click("Make a collection")
        .write("lines")
        .press(&[Key::Enter]);
    driver
        .paste("id\tyes\tno\nstart\tshop\tbye\nshop\tbye\t\nbye\t\tstart\n")
        .wait_for("3 changes")
        .click("Paste");
    driver.control(Key::G).link("shop", Some("start"));
    assert_eq!(
        [
            driver.stored("lines/shop.yes"),
            driver.stored("lines/shop.no")
        ],
        ["bye", "start"]
    );
    assert!(
        driver
            .link("bye", Some("shop"))
            .link("bye", Some("shop"))
            .shows("takes the place of another link")
    );
    assert!(driver.click("Cancel").shows("Cut bye from start"));
    let rects = |words| {
        Vec::from_iter(
            driver
                .harness
                .get_all_by_label_contains(words)
                .map(|own| own.rect()),
        )
    };
    assert!(
        rects("Cut ")
            .iter()
            .all(|cut| rects("Node ").iter().all(|node| !node.intersects(*cut)))
    );
}

#[test]
fn rows_are_typed_one_after_another_in_a_project_whose_rows_are_listed_in_the_background() {
    let mut driver = Driver::empty();
    let rows = String::from_iter((1..=1100).map(|n| format!("r{n}\tn{n}\n")));
    driver
        .paste(&format!("id\tnote\n{rows}"))
        .fill("Name", "notes")
        .wait_for("1100 changes")
        .click("Paste");
    driver
        .wait_for("r1.note: n1")
        .click("r1.note: n1")
        .control(Key::End)
        .press(&[Key::Home, Key::ArrowDown]);
    driver
        .harness
        .key_press_modifiers(egui::Modifiers::SHIFT, Key::ArrowRight);
    driver
        .settle()
        .press(&[Key::Delete, Key::Home])
        .write("first")
        .press(&[Key::Enter]);
    driver
        .write("second")
        .press(&[Key::Tab])
        .write("hello")
        .press(&[Key::Enter]);
    assert_eq!(
        ["r1", "r1100", "first", "second"].map(|id| driver.stored(&format!("notes/{id}.note"))),
        ["n1", "n1100", "", "hello"]
    );
}
