//! Tilesets, layers and entities in the editor.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use playbench_authoring::Workspace;
use serde_json::json;

use crate::driver::*;

const DUNGEON: &str = "cli/templates/dungeon";
const WIDTH: u8 = 20;

impl Driver {
    fn hall() -> Self {
        let mut driver = Self::on(DUNGEON, |_| ());
        driver.click("levels/hall");
        driver
    }

    /// The codes of a block of one of the hall's layers, row by row.
    fn block(&mut self, layer: &str, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Vec<i64> {
        let rows = self.stored(&format!("levels/hall.{layer}"));
        let cells = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
        cells.map(|(x, y)| rows[y][x].as_i64().unwrap()).collect()
    }

    /// A point of the sheet, in tiles from its top left.
    fn in_sheet(&self, [x, y]: [f32; 2]) -> Pos2 {
        let sheet = self.harness.get_by_label("Tiles of dungeon").rect();
        sheet.min + vec2(x, y) * sheet.width() / 12.0
    }

    fn choose_tiles(&mut self, first: [u8; 2], last: [u8; 2]) -> &mut Self {
        let path =
            [first, last].map(|tile| self.in_sheet(tile.map(|along| f32::from(along) + 0.5)));
        self.drag(PointerButton::Primary, &path)
    }

    fn paint(&mut self, cells: &[[u8; 2]]) -> &mut Self {
        self.stroke(WIDTH, cells)
    }
}

#[test]
fn linked_levels_are_made_from_an_empty_project_and_a_sheet() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("playbench.ron"), "(format: 1)").unwrap();
    let mut driver = Driver::start(
        Some(Workspace::open(folder.path(), Vec::new()).unwrap()),
        folder,
    );
    let sheet = format!("{}/{DUNGEON}/art/dungeon.png", env!("CARGO_MANIFEST_DIR"));
    driver.collection("levels", "A level, with tilesets, layers and entities");
    driver
        .click("Add layer")
        .write("decoration")
        .click("Add")
        .click("Add tileset")
        .write(&sheet);
    assert!(driver.shows("12 × 8 tiles"));
    driver
        .click("Add")
        .choose_tiles([0, 0], [11, 3])
        .click("Solid");
    driver
        .fill("Name of the new terrain", "wall")
        .click("Add terrain");
    driver
        .collection("enemies", "A set of fields")
        .field("enemies", "art", &["Kind", "Picture"]);
    driver
        .control(Key::N)
        .write("slime")
        .press(&[Key::Enter])
        .click("Pick a tile for art")
        .choose_tiles([5, 6], [5, 6]);
    assert_eq!(
        driver.stored("enemies/slime.art"),
        "art/dungeon.png#xywh=80,96,16,16"
    );

    driver.click("Type of levels");
    for (name, choices) in [
        ("enemies", &["Each refers to", "One of enemies"][..]),
        ("doors", &["Each refers to", "One of levels"]),
        ("start", &["Just one"]),
    ] {
        driver.click("Add entities").write(name);
        for choice in choices {
            driver.click(choice);
        }
        driver.click("Add");
    }
    driver.click("Where start may stand").click("Also in walls");
    for id in ["cellar", "hall"] {
        driver.control(Key::N).write(id).press(&[Key::Enter]);
    }
    driver
        .click("Layer walls")
        .click("Terrain wall")
        .press(&[Key::R])
        .paint(&[[0, 0], [9, 5]]);
    driver
        .click("Layer doors")
        .paint(&[[4, 0]])
        .click("Layer start")
        .paint(&[[1, 1]])
        .paint(&[[2, 2]]);
    driver
        .click("Layer enemies")
        .paint(&[[3, 3]])
        .paint(&[[12, 3]]);
    driver.wait_until(|driver| driver.shows("`enemies[1]` at 12, 3 cannot be walked to"));
    driver.drag(PointerButton::Secondary, &[driver.cell(WIDTH, [12, 3])]);
    driver.wait_until(|driver| driver.shows("No problems"));
    driver
        .click("enemies/slime")
        .press(&[Key::F2])
        .write("ooze")
        .press(&[Key::Enter]);
    assert_eq!(
        driver.saved("levels/hall.ron"),
        "#![enable(implicit_some)]\n(\n    enemies: [(x: 3, y: 3, kind: \"ooze\")],\n    doors: [(x: 4, y: 0, to: \"cellar\")],\n    start: (x: 2, y: 2),\n)\n"
    );
    assert_eq!(
        driver.block("walls", [8, 4], [3, 3]),
        [0, -1, 0, -1, -1, 0, 0, 0, 0]
    );
}

#[test]
fn each_tool_paints_stamps_and_terrains_in_one_step() {
    type Use = fn(&mut Driver) -> &mut Driver;
    // The block is that of the decoration from 9, 8 on, which is empty but for rubble at 12, 10.
    let uses: [(Use, [i64; 8]); 8] = [
        (
            |own| own.click("Terrain carpet").paint(&[[9, 8], [11, 8]]),
            [-2, -2, -2, 0, 0, 0, 0, 0],
        ),
        (
            |own| own.choose_tiles([10, 5], [11, 6]).paint(&[[9, 8], [11, 8]]),
            [71, 72, 71, 72, 83, 84, 83, 84],
        ),
        (
            |own| {
                own.choose_tiles([4, 5], [5, 5])
                    .press(&[Key::L])
                    .paint(&[[10, 9], [11, 9]])
            },
            [0, 0, 0, 0, 0, 65, 66, 0],
        ),
        (
            |own| {
                own.choose_tiles([4, 5], [5, 5])
                    .press(&[Key::R])
                    .paint(&[[9, 8], [11, 9]])
            },
            [65, 66, 65, 0, 65, 66, 65, 0],
        ),
        (
            |own| {
                own.choose_tiles([4, 5], [4, 5])
                    .press(&[Key::F])
                    .paint(&[[9, 8]])
            },
            [65; 8],
        ),
        (
            |own| {
                own.choose_tiles([4, 5], [5, 5])
                    .press(&[Key::X])
                    .paint(&[[9, 8]])
            },
            [10_000_066, 10_000_065, 0, 0, 0, 0, 0, 0],
        ),
        (
            |own| {
                own.choose_tiles([4, 5], [5, 5])
                    .click("Turn clockwise: the brush (Z)")
                    .paint(&[[9, 8]])
            },
            [50_000_065, 0, 0, 0, 50_000_066, 0, 0, 0],
        ),
        (
            |own| {
                own.press(&[Key::I])
                    .paint(&[[1, 9], [2, 10]])
                    .paint(&[[11, 8]])
            },
            [0, 0, 65, 66, 0, 0, 65, 65],
        ),
    ];
    let mut driver = Driver::hall();
    let before = driver.click("Layer decoration").files();
    for (act, expected) in uses {
        assert_eq!(
            act(driver.press(&[Key::Escape, Key::B])).block("decoration", [9, 8], [4, 2]),
            expected
        );
        assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
    }
    driver
        .choose_tiles([4, 5], [5, 5])
        .click("Paint any one of the chosen tiles")
        .press(&[Key::B])
        .paint(&[[1, 4], [13, 4]]);
    let mut codes = driver.block("decoration", [1, 4], [13, 1]);
    assert!(codes.windows(2).any(|pair| pair[0] == pair[1]));
    codes.sort_unstable();
    codes.dedup();
    assert_eq!(codes, [65, 66]);
}

#[test]
fn a_hidden_or_locked_layer_stays_as_it_is_and_layers_are_reordered() {
    let mut driver = Driver::hall();
    let before = driver.files();
    driver
        .click("Layer walls")
        .click("Terrain wall")
        .click("Lock walls")
        .paint(&[[5, 4]]);
    assert!(driver.shows("The layer walls is locked"));
    driver
        .click("Unlock walls")
        .click("Hide walls")
        .paint(&[[5, 4]]);
    assert_eq!(driver.control(Key::S).files(), before);
    driver
        .click("Show walls")
        .paint(&[[5, 4]])
        .click("Move the layer up");
    assert_eq!(driver.block("walls", [5, 4], [1, 1]), [-1]);
    assert!(
        driver
            .read("playbench.ron")
            .contains(r#"[(field: "floor"), (field: "decoration"), (field: "walls")]"#)
    );
}

#[test]
fn resizing_moving_and_turning_act_on_all_layers_and_on_the_entities() {
    let mut driver = Driver::hall();
    let (before, floor) = (driver.files(), driver.stored("levels/hall.floor"));
    driver
        .click("Lock floor")
        .press(&[Key::M])
        .paint(&[[14, 8], [17, 10]])
        .paint(&[[15, 9], [10, 8]]);
    assert_eq!(
        driver.stored("levels/hall.enemies[1]"),
        json!({"x": 12, "y": 8, "kind": "slime"})
    );
    assert_eq!(
        [
            driver.block("walls", [9, 7], [4, 1]),
            driver.block("decoration", [9, 9], [4, 1])
        ],
        [[-1, -1, -1, 0], [0, 0, 0, 96]]
    );
    assert_eq!(driver.stored("levels/hall.floor"), floor);

    driver
        .control(Key::Z)
        .press(&[Key::Escape])
        .click("Turn clockwise");
    assert_eq!(driver.stored("levels/hall.start"), json!({"x": 6, "y": 2}));
    assert_eq!(driver.block("decoration", [10, 1], [1, 1]), [50_000_060]);

    driver
        .control(Key::Z)
        .click("Resize")
        .fill("Columns", "23")
        .press(&[Key::Enter])
        .click("top right")
        .click("Apply size");
    assert_eq!(driver.stored("levels/hall.doors[1].x"), 22);
    assert_eq!(
        [
            driver.block("walls", [2, 0], [2, 1]),
            driver.block("floor", [1, 0], [2, 1])
        ],
        [[0, -1], [0, 0]]
    );
    assert_eq!(driver.control(Key::Z).control(Key::S).files(), before);
}

#[test]
fn entities_are_dragged_selected_nudged_copied_and_linked() {
    let mut driver = Driver::hall();
    let before = driver.files();
    driver
        .click("Layer enemies")
        .click("Place bat")
        .paint(&[[5, 9]])
        .paint(&[[5, 9], [5, 8], [4, 8]]);
    assert_eq!(
        driver.stored("levels/hall.enemies[2]"),
        json!({"x": 4, "y": 8, "kind": "bat"})
    );
    driver
        .fill("enemies[2].y", "9")
        .press(&[Key::Enter])
        .paint(&[[3, 8], [8, 9], [11, 10]]);
    assert!(driver.shows("2 selected"));
    driver
        .press(&[Key::ArrowUp, Key::ArrowRight])
        .control(Key::D);
    let places = |driver: &mut Driver, field: &str| {
        let list = driver.stored(&format!("levels/hall.{field}"));
        Vec::from_iter(
            list.as_array()
                .unwrap()
                .iter()
                .map(|own| [own["x"].as_i64().unwrap(), own["y"].as_i64().unwrap()]),
        )
    };
    assert_eq!(
        places(&mut driver, "enemies"),
        [[11, 8], [17, 9], [5, 8], [12, 8], [6, 8]]
    );
    driver.press(&[Key::Delete]);
    assert_eq!(places(&mut driver, "enemies").len(), 3);

    // A copy of a lever with its gate opens the copy of the gate.
    driver.click("Entity gates[0]");
    driver
        .harness
        .get_by_label("Entity levers[0]")
        .click_modifiers(Modifiers::SHIFT);
    let copied = driver.settle().copied();
    driver
        .send(Event::PointerMoved(driver.cell(WIDTH, [4, 3])))
        .send(Event::Paste(copied));
    assert_eq!(
        driver.stored("levels/hall.levers[1]"),
        json!({"x": 4, "y": 9, "opens": "treasury_1"})
    );
    driver
        .click("Layer gates")
        .paint(&[[9, 1]])
        .click("Entity levers[0]")
        .click("levers[0].opens")
        .click_containing("gates[2] at 9, 1");
    assert_eq!(driver.stored("levels/hall.levers[0].opens"), "gates_1");
    driver.click("Entity gates[2]").fill("gates[2].id", "north");
    assert_eq!(driver.stored("levels/hall.levers[0].opens"), "north");
    for _ in 0..20 {
        driver.control(Key::Z);
    }
    assert_eq!(driver.control(Key::S).files(), before);
}

#[test]
fn a_tile_gets_its_fields_and_a_terrain_is_marked_by_hand() {
    let mut driver = Driver::on(DUNGEON, |_| ());
    driver
        .click("tilesets/dungeon")
        .choose_tiles([8, 4], [8, 4])
        .fill("tiles[2].damage", "5");
    assert_eq!(driver.stored("tilesets/dungeon.tiles[2].damage"), 5);
    driver
        .fill("Name of the new terrain", "pipe")
        .click("Add terrain");
    for part in [[4.5, 4.1], [4.5, 4.9], [5.5, 4.5]] {
        driver.drag(PointerButton::Primary, &[driver.in_sheet(part)]);
    }
    assert_eq!(
        driver.stored("tilesets/dungeon.terrain_sets[2].tiles"),
        json!([{"id": 52, "wang": [1, 0, 0, 0, 1, 0, 0, 0]}, {"id": 53, "wang": [0, 0, 0, 0, 0, 0, 0, 0]}])
    );
}

#[test]
fn a_map_is_dropped_on_the_window_and_a_level_is_exported() {
    let mut driver = Driver::hall();
    let map = driver.path(".out/copy.tmx");
    std::fs::create_dir(driver.path(".out")).unwrap();
    driver
        .click("File")
        .click_containing("Export")
        .write(map.to_str().unwrap())
        .click("Export");
    driver
        .wait_until(|driver| driver.shows("Exported 1 record"))
        .drop_file(&map);
    driver
        .wait_until(|driver| driver.shows("1 change from 1 record"))
        .click("Import");
    assert_eq!(
        driver.stored("levels/copy.levers"),
        driver.stored("levels/hall.levers")
    );
    assert_eq!(driver.stored("levels/copy.walls[0][0]"), 31);
}

#[test]
fn the_kind_to_place_follows_a_rename_and_empty_cells_that_are_moved_erase_nothing() {
    let mut driver = Driver::hall();
    driver
        .click("Layer enemies")
        .click("Place slime")
        .paint(&[[5, 9]]);
    driver
        .click("enemies/slime")
        .press(&[Key::F2])
        .write("ooze")
        .press(&[Key::Enter]);
    driver.click("levels/hall").paint(&[[6, 9]]);
    assert_eq!(driver.stored("levels/hall.enemies[3].kind"), "ooze");
    driver
        .press(&[Key::M])
        .paint(&[[9, 8], [11, 8]])
        .paint(&[[10, 8], [10, 11]]);
    assert_eq!(driver.block("walls", [9, 11], [3, 1]), [-1; 3]);
}

#[test]
fn a_position_beside_a_plain_grid_moves_with_it_only_once_it_is_said_to_be_a_cell() {
    let folder = tempfile::tempdir().unwrap();
    let rooms = r#"(schema: "room.json", grid: (files: "rooms/*.csv", field: "tiles", palette: [(code: 0, name: "air"), (code: 1, name: "rock")]))"#;
    let camera = json!({"type": "object", "properties": {"x": {"type": "integer"}, "y": {"type": "integer"}}});
    std::fs::create_dir(folder.path().join("rooms")).unwrap();
    for (name, text) in [
        (
            "playbench.ron",
            format!(r#"(format: 1, collections: {{"rooms": {rooms}}})"#),
        ),
        (
            "room.json",
            json!({"type": "object", "properties": {"id": {"type": "string"}, "camera": camera}})
                .to_string(),
        ),
        ("rooms/cave.csv", "1,0,0\n".to_owned()),
        ("rooms/cave.ron", "(camera: (x: 0, y: 0))".to_owned()),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut driver = Driver::start(
        Some(Workspace::open(folder.path(), Vec::new()).unwrap()),
        folder,
    );
    driver.click("rooms/cave").click("Flip left to right");
    assert_eq!(
        [
            driver.stored("rooms/cave.tiles[0][2]"),
            driver.stored("rooms/cave.camera.x")
        ],
        [1, 0]
    );
    driver.click("Type of rooms").click("Positions are cells");
    driver.click("rooms/cave").click("Flip left to right");
    assert_eq!(driver.stored("rooms/cave.camera.x"), 2);
}
