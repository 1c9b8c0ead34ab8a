//! Tiled's maps, both ways.

use std::path::Path;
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

/// Tiled's own picture of a map's tile layers. What cannot be seen of a clear pixel does not count.
fn drawn_by_tiled(sandbox: &Sandbox, map: &Path) -> ([u32; 2], Vec<[u8; 4]>) {
    let mut command = Command::new("tmxrasterizer");
    for line in std::fs::read_to_string(map)
        .unwrap()
        .lines()
        .filter(|line| line.contains("<objectgroup "))
    {
        command.args([
            "--hide-layer",
            line.split("name=\"")
                .nth(1)
                .unwrap()
                .split('"')
                .next()
                .unwrap(),
        ]);
    }
    Outcome::of(
        command
            .arg(map)
            .arg(sandbox.path(".tiled.png"))
            .env("QT_QPA_PLATFORM", "offscreen"),
    )
    .succeeded();
    visible(sandbox, ".tiled.png")
}

fn visible(sandbox: &Sandbox, name: &str) -> ([u32; 2], Vec<[u8; 4]>) {
    let picture = sandbox.picture(name);
    let pixels = picture
        .pixels
        .into_iter()
        .map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel });
    (picture.size, pixels.collect())
}

#[test]
#[ignore = "needs PLAYBENCH_CORPUS, and Tiled's tmxrasterizer"]
fn our_picture_and_tileds_of_our_export_equal_tileds_of_the_original() {
    let sandbox = beside_map();
    let folder = Path::new(&std::env::var("PLAYBENCH_CORPUS").unwrap()).join("../maps");
    let mut maps = Vec::from_iter(
        std::fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    maps.retain(|path| path.extension().is_some_and(|own| own == "tmx"));
    maps.push(sandbox.path(MAP));
    assert!(maps.len() > 10);
    for map in maps {
        let name = map.file_stem().unwrap().to_str().unwrap();
        let imported = sandbox.run(&["import", name, map.to_str().unwrap(), "--new"]);
        if name.ends_with("oblique") {
            imported.failed_with(1, "it is `oblique`");
            continue;
        }
        imported.succeeded();
        let (level, exported) = (format!("{name}/{name}"), format!(".maps/out/{name}.tmx"));
        sandbox.write(".maps/out/.keep", "");
        sandbox.run(&["export", &level, &exported]).succeeded();
        sandbox.run(&["export", &level, ".ours.png"]).succeeded();
        let original = drawn_by_tiled(&sandbox, &map);
        assert!(visible(&sandbox, ".ours.png") == original, "{name}");
        assert!(
            drawn_by_tiled(&sandbox, &sandbox.path(&exported)) == original,
            "{name}"
        );
        let text = sandbox.read(&exported);
        let properties = std::fs::read_to_string(&map).unwrap();
        for property in properties
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("<property ") && line.ends_with("/>"))
        {
            assert!(text.contains(property), "{property} of {name}");
        }
        assert!(
            sandbox
                .run(&["import", name, &exported])
                .succeeded()
                .output
                .ends_with("0 new, 0 changed\n")
        );
    }
    sandbox.run(&["check", "--deny-warnings"]).succeeded();
}
