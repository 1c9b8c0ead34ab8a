//! Tiled's maps, both ways.

mod pictures;

use std::process::Command;

use serde_json::json;

use crate::sandbox::*;

const MAP: &str = ".maps/everything.tmx";

/// An empty project, with the map that has one of everything in a folder that is no part of it.
fn beside_map() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.run(&["new", ".", "--empty"]).succeeded();
    sandbox.write(
        MAP,
        std::fs::read(source("tests/fixtures/tiled/everything.tmx")).unwrap(),
    );
    sandbox.write(
        ".maps/dungeon.png",
        std::fs::read(source("cli/templates/dungeon/art/dungeon.png")).unwrap(),
    );
    sandbox
}

/// The lines of a map from its first object layer on.
fn objects(map: &str) -> Vec<&str> {
    map.lines()
        .map(str::trim)
        .skip_while(|line| !line.starts_with("<objectgroup"))
        .collect()
}

#[test]
fn objects_become_typed_entities_and_all_is_written_back() {
    let sandbox = beside_map();
    let imported = sandbox.run(&["import", "maps", MAP, "--new"]).succeeded();
    assert!(
        imported
            .errors
            .contains("the image layer `Backdrop` is kept for Tiled"),
        "{imported:?}"
    );
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
    for (address, value) in [
        ("actors[0].aura", json!("#ff000080")),
        ("actors[0].loot.gold", json!(-5)),
        ("actors[0].speed", json!(1.5)),
        ("actors[1].speed_2", json!("fast")),
        ("actors[1].target", json!("7")),
        ("actors[4].tile", json!(10_000_077)),
        ("things[0][3]", json!(40_000_077)),
        ("things_2[2][0]", json!(1003)),
        ("제목", json!("첫 줄\n둘째 줄")),
    ] {
        assert_eq!(
            sandbox.get(&format!("maps/everything.{address}")),
            value,
            "{address}"
        );
    }
    assert_eq!(sandbox.get("tilesets/dungeon.tiles[0].solid"), true);

    sandbox.write("out/.keep", "");
    sandbox
        .run(&["export", "maps/everything", "out/everything.tmx"])
        .succeeded();
    let (original, exported) = (sandbox.read(MAP), sandbox.read("out/everything.tmx"));
    assert_eq!(objects(&exported), objects(&original));
    for kept in [
        r##"backgroundcolor="#102030""##,
        r#"<frame tileid="68" duration="100"/>"#,
        r#"<tile id="0" type="Wall" probability="0.5">"#,
        r#"<image source="../art/dungeon.png" trans="1e1426""#,
        r#"parallaxx="0.5" visible="0""#,
        r#"<group id="3" name="Props">"#,
        r#"value="a &lt;map&gt; &amp; its &quot;name&quot;""#,
        "65,2147483716,1073741894,536870989,",
    ] {
        assert!(exported.contains(kept), "{kept} in {exported}");
    }
    for file in ["out/everything.tmx", MAP] {
        let again = sandbox.run(&["import", "maps", file]).succeeded();
        assert_eq!(again.output, "Imported 1 record: 0 new, 0 changed\n");
    }
}

#[test]
fn a_second_map_shares_the_tilesets_and_adds_the_layers_that_it_needs() {
    let sandbox = beside_map();
    sandbox.run(&["import", "maps", MAP, "--new"]).succeeded();
    sandbox
        .run(&["set", "tilesets/dungeon.tiles[1].solid", "true"])
        .succeeded();
    sandbox.write(
        ".maps/v1.2 cave.tmx",
        sandbox
            .read(MAP)
            .replace(r#"name="Ground""#, r#"name="Ground" opacity="0.5""#),
    );
    sandbox
        .run(&["import", "maps", ".maps/v1.2 cave.tmx"])
        .succeeded();
    assert_eq!(
        sandbox.run(&["list", "tilesets"]).output,
        "tilesets/dungeon\ntilesets/tall\n"
    );
    let cells = [
        "v1_2 cave.ground_2",
        "v1_2 cave.ground",
        "everything.ground_2",
        "everything.ground",
    ];
    assert_eq!(
        cells.map(|layer| sandbox.get(&format!("maps/{layer}[0][0]"))),
        [53, 0, 0, 53]
    );
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
}

#[test]
fn a_level_that_is_changed_in_tiled_keeps_its_terrains_and_reverts_nobody() {
    let sandbox = Sandbox::dungeon();
    let (walls, record) = (
        sandbox.read("levels/hall.walls.csv"),
        sandbox.read("levels/hall.ron"),
    );
    sandbox
        .run(&["export", "levels/hall", "hall.tmx"])
        .succeeded();
    assert!(
        sandbox
            .read("hall.tmx")
            .contains(r#"<wangset name="carpet" type="edge" tile="-1">"#)
    );
    sandbox.replace("hall.tmx", r#"x="160" y="144""#, r#"x="176" y="144""#);
    sandbox.replace("hall.tmx", "\n31,46,", "\n31,65,");
    sandbox.run(&["import", "levels", "hall.tmx"]).succeeded();
    assert_eq!(
        sandbox.read("levels/hall.ron"),
        record.replace("x: 10, y: 9", "x: 11, y: 9")
    );
    // The walls beside the barrel would now end there, so they are stored as the tiles that the map has.
    assert_eq!(
        sandbox.read("levels/hall.walls.csv"),
        walls.replacen("-1,-1,-1,", "31,65,46,", 1)
    );
    assert_eq!(
        sandbox.run(&["list", "tilesets"]).output,
        "tilesets/dungeon\n"
    );

    sandbox
        .run(&["set", "levels/hall.start.x", "3"])
        .succeeded();
    sandbox
        .run(&["import", "levels", "hall.tmx"])
        .failed_with(1, "--prefer file");
    sandbox
        .run(&["import", "levels", "hall.tmx", "--prefer", "project"])
        .succeeded();
    assert_eq!(sandbox.get("levels/hall.start.x"), 3);
    sandbox
        .run(&["import", "levels", "hall.tmx", "--prefer", "file"])
        .succeeded();
    assert_eq!(sandbox.get("levels/hall.start.x"), 2);
    sandbox.replace("hall.tmx", r#"x="176""#, r#"x="180""#);
    sandbox
        .run(&["import", "levels", "hall.tmx", "--prefer", "file"])
        .failed_with(1, "snap it to the grid");
}

/// Exports the hall, changes the map, and imports it.
fn edited_in_tiled(sandbox: &Sandbox, changes: &[(&str, &str)]) -> Outcome {
    let _ = std::fs::remove_file(sandbox.path("hall.tmx"));
    sandbox
        .run(&["export", "levels/hall", "hall.tmx"])
        .succeeded();
    for (old, new) in changes {
        sandbox.replace("hall.tmx", old, new);
    }
    sandbox.run(&["import", "levels", "hall.tmx"]).succeeded()
}

#[test]
fn a_tileset_that_is_changed_in_tiled_is_changed_in_place() {
    let sandbox = Sandbox::dungeon();
    let (walls, tileset) = (
        sandbox.read("levels/hall.walls.csv"),
        sandbox.read("tilesets/dungeon.ron"),
    );
    edited_in_tiled(
        &sandbox,
        &[(
            r#""damage" type="int" value="2""#,
            r#""damage" type="int" value="3""#,
        )],
    );
    assert_eq!(
        sandbox.read("tilesets/dungeon.ron"),
        tileset.replace("damage: 2", "damage: 3")
    );
    assert_eq!(sandbox.read("levels/hall.walls.csv"), walls);

    let solid = || {
        sandbox
            .read("tilesets/dungeon.ron")
            .matches("solid: true")
            .count()
    };
    let before = solid();
    edited_in_tiled(
        &sandbox,
        &[
            (r#"<property name="solid" type="bool" value="true"/>"#, ""),
            (
                r#"<wangcolor name="carpet""#,
                r#"<wangcolor name="moss"/><wangcolor name="carpet""#,
            ),
        ],
    );
    assert_eq!(solid(), before - 1);
    assert_eq!(
        sandbox.get("tilesets/dungeon.terrain_sets[1].terrains"),
        json!([{"name": "moss", "code": -3}, {"name": "carpet", "code": -2}])
    );
}

#[test]
fn layers_that_are_moved_or_respelled_in_tiled_stay_the_same_and_a_missing_one_is_named() {
    let sandbox = Sandbox::dungeon();
    let (floor, enemies) = (
        sandbox.get("levels/hall.floor"),
        sandbox.get("levels/hall.enemies"),
    );
    let swapped = [
        (r#"name="walls""#, r#"name="Floor""#),
        (r#"name="floor""#, r#"name="walls""#),
        (r#"name="enemies""#, r#"name="Enemies""#),
    ];
    let imported = edited_in_tiled(&sandbox, &swapped);
    assert!(
        imported
            .errors
            .contains("`floor` keeps the place in the order")
            && imported
                .errors
                .contains("a plain tile takes the place of a terrain"),
        "{imported:?}"
    );
    assert_eq!(
        [
            sandbox.get("levels/hall.walls"),
            sandbox.get("levels/hall.enemies")
        ],
        [floor, enemies]
    );
    let imported = edited_in_tiled(
        &sandbox,
        &[
            (r#"name="decoration""#, r#"name="danger""#),
            (r#"name="doors""#, r#"name="exits""#),
        ],
    );
    assert!(
        imported.errors.contains("no layer for `decoration`")
            && imported.errors.contains("no layer for `doors`"),
        "{imported:?}"
    );
    // `danger` is a computed field.
    assert!(sandbox.path("levels/hall.danger_2.csv").exists());
}

#[test]
fn variants_and_unset_fields_come_back_from_tiled() {
    let sandbox = Sandbox::dungeon();
    let chest = json!({"type": "object", "required": ["x", "y"], "additionalProperties": false, "properties": {
        "x": {"type": "integer"}, "y": {"type": "integer"}, "loot": {"type": ["string", "null"], "default": "gold"}}});
    let thing = json!({"oneOf": [{"const": "Rain"}, {"type": "object", "required": ["Chest"], "additionalProperties": false, "properties": {"Chest": chest}}]});
    let fields = format!(
        r#""things": {}, "music": {{"type": ["string", "null"], "default": "theme"}}, "enemies": {{"#,
        json!({"type": "array", "items": thing, "default": []})
    );
    sandbox.replace("schemas/levels.schema.json", r#""enemies": {"#, &fields);
    sandbox.replace(
        "levels/hall.ron",
        "start:",
        "music: None, things: [Chest(x: 3, y: 5, loot: None), Rain, Chest(x: 4, y: 5)], start:",
    );
    assert!(
        edited_in_tiled(&sandbox, &[])
            .output
            .ends_with("0 new, 0 changed\n")
    );
    edited_in_tiled(
        &sandbox,
        &[(r#"type="Chest" x="48""#, r#"type="Chest" x="80""#)],
    );
    assert_eq!(
        sandbox.get("levels/hall.things"),
        json!([{"Chest": {"x": 5, "y": 5, "loot": null}}, "Rain", {"Chest": {"x": 4, "y": 5, "loot": "gold"}}])
    );
}

#[test]
fn an_object_that_is_copied_in_tiled_leaves_its_id_and_its_links_to_the_first() {
    let sandbox = Sandbox::dungeon();
    let copy = r#"name="gates"><object id="90" x="48" y="80"><properties><property name="playbench-id" value="treasury"/></properties></object>"#;
    edited_in_tiled(&sandbox, &[(r#"name="gates">"#, copy)]);
    assert_eq!(sandbox.get("levels/hall.gates[1].id"), "treasury");
    assert_ne!(sandbox.get("levels/hall.gates[0].id"), "treasury");
}

/// A map of one cell, with these layers.
fn small_map(sandbox: &Sandbox, name: &str, layers: &str) -> String {
    let tileset = r#"<tileset firstgid="1" name="dungeon" tilewidth="16" tileheight="16"><image source="dungeon.png"/></tileset>"#;
    let file = format!(".maps/{name}.tmx");
    sandbox.write(&file, format!(r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">{tileset}{layers}</map>"#));
    file
}

#[test]
fn maps_that_share_a_collection_keep_their_own_layers_order_and_colours() {
    let sandbox = beside_map();
    let layer = |attributes: &str, gid: u8| {
        format!(
            r#"<layer {attributes} width="1" height="1"><data encoding="csv">{gid}</data></layer>"#
        )
    };
    let glowing = |id: u8, color: &str| {
        format!(
            r#"<object id="{id}" name="twin"><properties><property name="glow" type="color" value="{color}"/><property name="to" type="object" value="1"/></properties></object>"#
        )
    };
    let first = [
        layer(r#"name="Ground 2""#, 1),
        layer(r#"name="far" offsetx="5""#, 2),
        format!(
            r#"<objectgroup name="a">{}{}</objectgroup><objectgroup name="b"/>"#,
            glowing(1, ""),
            glowing(2, "#ff010203")
        ),
    ];
    sandbox
        .run(&[
            "import",
            "maps",
            &small_map(&sandbox, "first", &first.concat()),
            "--new",
        ])
        .succeeded();
    let second = [
        layer(r#"name="Ground""#, 3),
        layer(r#"name="Ground 2""#, 4),
        r#"<objectgroup name="b"/><objectgroup name="a"/>"#.to_owned(),
    ];
    sandbox
        .run(&[
            "import",
            "maps",
            &small_map(&sandbox, "second", &second.concat()),
        ])
        .succeeded();
    assert_eq!(
        ["ground", "ground_2"].map(|name| sandbox.get(&format!("maps/second.{name}[0][0]"))),
        [3, 4]
    );
    for file in ["first.tmx", "second.tmx", "second.png"] {
        sandbox
            .run(&["export", &format!("maps/{}", &file[..file.len() - 4]), file])
            .succeeded();
    }
    assert!(sandbox.read("first.tmx").contains(r##"value="#ff010203""##));
    let second = sandbox.read("second.tmx");
    assert!(second.find(r#"name="b""#).unwrap() < second.find(r#"name="a""#).unwrap());
    assert_eq!(sandbox.picture("second.png").size, [16, 16]);
}

#[test]
fn an_object_is_where_its_turned_shape_is() {
    let sandbox = beside_map();
    let layers = r#"<objectgroup name="a"><object id="1" x="40" y="8"><polyline points="0,0 -32,0"/></object><object id="2" x="40" y="8" width="32" height="4" rotation="180"/></objectgroup>"#;
    let imported = sandbox
        .run(&[
            "import",
            "maps",
            &small_map(&sandbox, "turned", layers),
            "--new",
        ])
        .succeeded();
    assert!(!imported.errors.contains("outside"), "{imported:?}");
    sandbox.run(&["check"]).succeeded();
    sandbox
        .run(&["set", "maps/turned.a[1].rotation", "90"])
        .succeeded();
    assert!(
        sandbox
            .run(&["check"])
            .output
            .contains("`a[1]` at 40, 8 is outside")
    );
}

#[test]
#[ignore = "needs Tiled"]
fn an_export_that_tiled_saves_again_changes_nothing() {
    let sandbox = Sandbox::dungeon();
    sandbox
        .run(&["export", "levels/hall", "ours.tmx"])
        .succeeded();
    let mut tiled = Command::new("tiled");
    tiled
        .args(["--export-map", "tmx"])
        .args(["ours.tmx", "hall.tmx"].map(|name| sandbox.path(name)));
    Outcome::of(
        tiled
            .env("QT_QPA_PLATFORM", "offscreen")
            .env("XDG_CONFIG_HOME", sandbox.path(".config")),
    )
    .succeeded();
    let imported = sandbox.run(&["import", "levels", "hall.tmx"]).succeeded();
    assert_eq!(imported.output, "Imported 1 record: 0 new, 0 changed\n");
}

#[test]
fn a_stage_goes_to_tiled_in_its_colours_and_comes_back() {
    let sandbox = Sandbox::sample();
    sandbox.write(".out/.keep", "");
    sandbox
        .run(&["export", "stages/doorstep", ".out/doorstep.tmx"])
        .succeeded();
    assert_eq!(sandbox.picture(".out/doorstep.grid.png").size, [128, 16]);
    sandbox.replace(".out/doorstep.tmx", "\n1,2,2,", "\n1,1,2,");
    let imported = sandbox
        .run(&["import", "stages", ".out/doorstep.tmx"])
        .succeeded();
    assert_eq!(
        imported.output,
        "doorstep: 1 cell changed\nImported 1 record: 0 new, 1 changed\n"
    );
}

#[test]
fn what_a_level_cannot_be_is_refused_by_name_and_nothing_is_written() {
    let bomb = r#"<data encoding="base64" compression="zlib">eJztwQENAAAAwqD3T20PBxQAAADwbhAAAAE=</data><data>"#;
    for (old, new, words) in [
        (
            "orthogonal",
            "isometric",
            "line 2, map: it is `isometric`, and only an orthogonal map",
        ),
        (
            r#"width="4""#,
            r#"width="1025""#,
            "it is 1025 × 3 cells, and the limit is 1024 × 1024",
        ),
        (
            r#"locked="1""#,
            r#"mode="multiply""#,
            "layer `Things`: it has the blend mode `multiply`",
        ),
        (r#"offsetx="5""#, r#"offsetx="5.5""#, "only by whole pixels"),
        (
            "right-down",
            "left-up",
            "its tiles overlap in the order `left-up`",
        ),
        (
            r#"<image source="dungeon.png" width="192" height="128"/>"#,
            "",
            "tileset `dungeon`: it is a collection of images",
        ),
        (
            "dungeon.png",
            "dungeon.jpg",
            "its picture `dungeon.jpg` must be a PNG file",
        ),
        (
            "dungeon.png",
            "gone.png",
            "its picture `gone.png` cannot be read",
        ),
        (
            r#"<tileset firstgid="97""#,
            r#"<tileset source="gone.tsx" firstgid="97""#,
            "`gone.tsx`: it cannot be read",
        ),
        (
            "0,125,",
            "0,525,",
            "the layer `Things`, at 1, 1: tile 428 is past the end of the tileset `tall`",
        ),
        (
            "53,54,55,56,",
            "53,54,55,",
            "layer `Ground`: its data has 11 cells, and its size needs 12",
        ),
        (
            "<data>",
            bomb,
            "its data has more than the 12 cells of its size",
        ),
        (
            r#"type="float""#,
            r#"type="list""#,
            "property `speed`: its type is `list`",
        ),
        (
            r#"value="1.5""#,
            r#"value="fast""#,
            "property `speed`: it cannot be `fast`",
        ),
        (
            r#"type="object" value="7""#,
            r#"type="object" value="70""#,
            "it names the object `70`, which the map lacks",
        ),
        ("</map>", "", "the file is cut off"),
    ] {
        let sandbox = beside_map();
        sandbox.replace(MAP, old, new);
        let manifest = sandbox.read("playbench.ron");
        sandbox
            .run(&["import", "maps", MAP, "--new"])
            .failed_with(1, words);
        assert!(sandbox.read("playbench.ron") == manifest && !sandbox.path("art").exists());
    }
}
