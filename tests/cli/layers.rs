//! Levels with tilesets, layers and entities, on the dungeon template.

use playbench_authoring::picture::Sheet;
use serde_json::{Value as Json, json};

use crate::sandbox::*;

const SHEET: &str = "art/dungeon.png";
const TILESET: &str = "tilesets/dungeon.ron";
const WALLS: &str = "levels/hall.walls.csv";

impl Sandbox {
    pub(crate) fn dungeon() -> Self {
        let sandbox = Self::empty();
        sandbox
            .run(&["new", ".", "--template", "dungeon"])
            .succeeded();
        sandbox
    }

    #[track_caller]
    pub(crate) fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{text}");
        self.write(name, text.replacen(old, new, 1));
    }

    pub(crate) fn picture(&self, name: &str) -> Sheet {
        Sheet::decode(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// Each finding as its code, its place and its message.
    fn findings(&self) -> Vec<String> {
        let findings = self.run(&["check", "--format", "json"]).json()["findings"].take();
        let line = |own: &Json| {
            let [code, file, message] =
                ["code", "file", "message"].map(|key| own[key].as_str().unwrap());
            format!("{code} {file}:{}: {message}", own["line"])
        };
        findings.as_array().unwrap().iter().map(line).collect()
    }
}

#[test]
fn the_template_has_no_findings_and_exports_its_final_tiles() {
    let sandbox = Sandbox::dungeon();
    assert_eq!(sandbox.findings(), [""; 0]);
    sandbox.run(&["export", "--all", "out"]).succeeded();
    let read = |name: &str| serde_json::from_str::<Json>(&sandbox.read(name)).unwrap();
    let levels = read("out/levels.json");
    assert_eq!(
        [&levels[2]["id"], &levels[2]["danger"]],
        [&json!("hall"), &json!(9)]
    );
    // The corner lacks only its bottom right, and the wall beside it all of its bottom.
    assert_eq!(
        [&levels[2]["walls"][0][0], &levels[2]["walls"][0][1]],
        [&json!(31), &json!(46)]
    );
    assert_eq!(sandbox.get("levels/hall.walls[0][0]"), -1);
    for name in ["levels", "tilesets", "enemies"] {
        let validator =
            jsonschema::validator_for(&read(&format!("out/{name}.schema.json"))).unwrap();
        validator
            .validate(&read(&format!("out/{name}.json")))
            .unwrap();
    }
    assert!(sandbox.path("out/art/dungeon.png").is_file());
    let imported = sandbox
        .run(&["import", "levels", "out/levels.json"])
        .succeeded();
    assert!(imported.output.contains("0 new, 0 changed"), "{imported:?}");
}

#[test]
fn each_fault_of_a_level_gets_one_clear_finding() {
    type Fault = fn(&Sandbox);
    let faults: [(Fault, &str); 17] = [
        (
            |own| own.replace(TILESET, SHEET, "art/gone.png"),
            "missing-asset tilesets/dungeon.ron:4: the project has no file `art/gone.png`",
        ),
        (
            |own| {
                own.write(
                    "art/cut.png",
                    &std::fs::read(own.path(SHEET)).unwrap()[..900],
                );
                own.replace(TILESET, SHEET, "art/cut.png");
            },
            "invalid-asset tilesets/dungeon.ron:4: the file `art/cut.png` is cut off",
        ),
        (
            |own| own.replace(TILESET, "columns: 12", "columns: 13"),
            "invalid-tileset tilesets/dungeon.ron:7: `art/dungeon.png` is 192 × 128 pixels, which is room for 12 columns and not 13",
        ),
        (
            |own| own.replace(TILESET, "first_tile: 48", "first_tile: 60"),
            "invalid-tileset tilesets/dungeon.ron:11: this layout is 4 × 4 tiles, and the sheet has no room for it from tile 60 on",
        ),
        (
            |own| {
                own.write("tilesets/more.ron", r#"(id: "more", image: "art/dungeon.png", tile_width: 8, tile_height: 8, columns: 24, first_code: 96)"#);
            },
            "invalid-tileset tilesets/more.ron:1: `dungeon` has the codes 1 to 96, so this tileset's must start after those",
        ),
        (
            |own| own.replace(WALLS, "-1,0,", "-1,97,"),
            "unknown-tile levels/hall.walls.csv:2: cell B2 holds `97`, which is past the end of the tileset `dungeon`",
        ),
        (
            |own| own.replace(WALLS, "-1,0,", "-1,-7,"),
            "unknown-tile levels/hall.walls.csv:2: cell B2 holds `-7`, which is no terrain's code",
        ),
        (
            |own| own.write(WALLS, "0,0\n0,0\n"),
            "layer-size levels/hall.walls.csv:1: the layer `walls` is 2 × 2, and `floor` is 20 × 12",
        ),
        (
            |own| std::fs::remove_file(own.path(WALLS)).unwrap(),
            "missing-grid levels/hall.floor.csv:1: this level has no file for the layer `walls`",
        ),
        (
            |own| own.write(WALLS, "0\n".repeat(1025)),
            "too-large levels/hall.walls.csv:1025: the grid has more than 1024 rows: the limit is 1024 × 1024",
        ),
        (
            |own| own.replace("enemies.ron", "=128,96", "=180,96"),
            "invalid-asset enemies.ron:2: this part lies outside `art/dungeon.png`, which is 192 × 128 pixels",
        ),
        (
            |own| own.replace("levels/hall.ron", "x: 10, y: 9", "x: 20, y: 9"),
            "entity-outside levels/hall.ron:5: `enemies[0]` at 20, 9 is outside the level, which is 20 × 12 cells",
        ),
        (
            |own| own.replace("levels/hall.ron", "x: 10, y: 9", "x: 3, y: 2"),
            "entity-in-solid levels/hall.ron:5: `enemies[0]` at 3, 2 is inside a solid tile",
        ),
        (
            |own| own.replace("levels/hall.ron", "x: 7, y: 11", "x: 0, y: 11"),
            "entity-in-solid levels/hall.ron:9: `doors[0]` at 0, 11 is inside a solid tile",
        ),
        (
            |own| {
                own.run(&["set", "levels/crypt.walls[5][15]", "-1"])
                    .succeeded();
                own.replace("levels/crypt.ron", "x: 15, y: 5", "x: 15, y: 6");
            },
            "unreachable-entity levels/crypt.ron:8: `enemies[3]` at 13, 3 cannot be walked to from the start",
        ),
        (
            |own| {
                own.replace(
                    "levels/hall.ron",
                    r#"opens: "treasury""#,
                    r#"opens: "tomb""#,
                );
            },
            "unknown-reference levels/hall.ron:13: this level has no entity `tomb`",
        ),
        (
            |own| {
                own.replace(
                    "levels/hall.ron",
                    "gates: [",
                    r#"gates: [(x: 1, y: 1, id: "treasury"), "#,
                );
            },
            "duplicate-id levels/hall.ron:12: `gates[0]` has the id `treasury` too",
        ),
    ];
    for (fault, expected) in faults {
        let sandbox = Sandbox::dungeon();
        fault(&sandbox);
        assert_eq!(sandbox.findings(), [expected]);
    }
}

#[test]
fn names_follow_into_the_levels_and_a_cell_is_one_line() {
    let sandbox = Sandbox::dungeon();
    let before = sandbox.read(WALLS);
    sandbox
        .run(&["set", "levels/hall.walls[3][3]", "-1"])
        .succeeded();
    assert_eq!(
        before
            .lines()
            .zip(sandbox.read(WALLS).lines())
            .filter(|(old, new)| old != new)
            .count(),
        1
    );

    sandbox.run(&["rename", "enemies/rat", "mouse"]).succeeded();
    sandbox.run(&["rename", "levels/hall", "lobby"]).succeeded();
    sandbox
        .run(&["set", "levels/lobby.gates[0].id", "\"vault\""])
        .succeeded();
    let values = [
        "levels/cellar.enemies[1].kind",
        "levels/crypt.doors[0].to",
        "levels/lobby.levers[0].opens",
    ];
    assert_eq!(
        values.map(|address| sandbox.get(address)),
        ["mouse", "lobby", "vault"]
    );
    assert!(sandbox.path("levels/lobby.decoration.csv").is_file() && !sandbox.path(WALLS).exists());
    assert_eq!(sandbox.findings(), [""; 0]);
    assert_eq!(
        sandbox
            .run(&["refs", "tilesets/dungeon"])
            .succeeded()
            .output
            .lines()
            .count(),
        9
    );
}

#[test]
fn a_picture_has_each_tile_flipped_and_turned_as_its_code_says() {
    let sandbox = Sandbox::dungeon();
    // The cobweb, as it is and then in the seven other ways.
    let codes = Vec::from_iter((0..8).map(|flags| (60 + flags * 10_000_000).to_string()));
    sandbox.write("levels/web.decoration.csv", codes.join(","));
    for layer in ["floor", "walls"] {
        sandbox.write(&format!("levels/web.{layer}.csv"), "0,0,0,0,0,0,0,0");
    }
    sandbox
        .run(&["export", "levels/web", "web.png"])
        .succeeded();
    let (picture, sheet) = (sandbox.picture("web.png"), sandbox.picture(SHEET));
    assert_eq!(picture.size, [128, 16]);
    for [x, y] in (0..16).flat_map(|y| (0..16).map(move |x| [x, y])) {
        let (left, up) = (15 - x, 15 - y);
        let places = [
            [x, y],
            [left, y],
            [x, up],
            [left, up],
            [y, x],
            [up, x],
            [y, left],
            [up, left],
        ];
        let wanted = Some(sheet.pixel([176 + x, 64 + y]))
            .filter(|pixel| pixel[3] > 0)
            .unwrap_or_default();
        for (cell, place) in (0..).zip(places) {
            assert_eq!(
                picture.pixel([16 * cell + place[0], place[1]]),
                wanted,
                "{cell}"
            );
        }
    }
}

#[test]
fn the_positions_beside_a_plain_grid_are_not_checked_until_a_tile_is_solid() {
    let sandbox = Sandbox::empty();
    let grid = r#"(files: "rooms/*.csv", field: "tiles", palette: [(code: 0, name: "floor"), (code: 1, name: "wall")])"#;
    sandbox.write(
        "playbench.ron",
        format!(r#"(format: 1, collections: {{"rooms": (schema: "room.json", grid: {grid})}})"#),
    );
    let place =
        json!({"properties": {"at": {"prefixItems": [{"type": "number"}, {"type": "number"}]}}});
    let mob = json!({"oneOf": [{"const": "Nobody"}, {"properties": {"Orc": place}}]});
    sandbox.write(
        "room.json",
        json!({"properties": {"mobs": {"items": mob}}}).to_string(),
    );
    sandbox.write("rooms/a.csv", "0,1\n0,0\n");
    sandbox.write(
        "rooms/a.ron",
        "(mobs: [Nobody, Orc(at: (1.5, 0.5)), Orc(at: (48.0, 0.0))])",
    );
    assert_eq!(sandbox.findings(), [""; 0]);
    sandbox.replace("playbench.ron", r#""wall""#, r#""wall", solid: true"#);
    assert_eq!(
        sandbox.findings(),
        [
            "entity-in-solid rooms/a.ron:1: `mobs[1]` at 1.5, 0.5 is inside a solid tile",
            "entity-outside rooms/a.ron:1: `mobs[2]` at 48, 0 is outside the level, which is 2 × 2 cells",
        ]
    );
}

#[test]
fn a_terrain_that_is_painted_needs_a_tile() {
    let sandbox = Sandbox::dungeon();
    sandbox.replace(
        TILESET,
        "terrain_sets: [",
        r#"terrain_sets: [(name: "moss", terrains: [(name: "moss", code: -3)]),"#,
    );
    assert_eq!(sandbox.findings(), [""; 0]);
    sandbox.replace(WALLS, "-1,", "-3,");
    assert_eq!(
        sandbox.findings(),
        [
            "unknown-tile levels/hall.walls.csv:1: cell A1 holds `-3`, which is a terrain that has no tiles"
        ]
    );
}

#[test]
fn entities_may_share_a_name_until_a_link_uses_it() {
    let sandbox = Sandbox::dungeon();
    let guard = json!({"type": "object", "properties": {"x": {"type": "integer"}, "y": {"type": "integer"}, "name": {"type": "string"}}});
    let fields = format!(
        r#""guards": {}, "enemies": {{"#,
        json!({"type": "array", "items": guard, "default": []})
    );
    sandbox.replace("schemas/levels.schema.json", r#""enemies": {"#, &fields);
    sandbox.replace(
        "levels/hall.ron",
        "start:",
        r#"guards: [(x: 3, y: 5, name: "Bo"), (x: 4, y: 5, name: "Bo")], start:"#,
    );
    assert_eq!(sandbox.findings(), [""; 0]);
    sandbox.replace("levels/hall.ron", r#"opens: "treasury""#, r#"opens: "Bo""#);
    assert_eq!(
        sandbox.findings(),
        ["duplicate-id levels/hall.ron:3: `guards[0]` has the id `Bo` too"]
    );
}
