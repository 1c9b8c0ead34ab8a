//! Our pictures of the public maps, beside those that Tiled draws.

use std::path::Path;
use std::process::Command;

use super::{MAP, beside_map};
use crate::sandbox::*;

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
