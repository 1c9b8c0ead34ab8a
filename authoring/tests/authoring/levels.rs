//! Edits, merges and loading of levels with layers, on the dungeon template.

use std::fs;
use std::path::Path;

use playbench_authoring::design::TileCut;
use playbench_authoring::sheets::plan_new_collection;
use playbench_authoring::{EditError, Transaction, UndoDirection, Workspace};
use playbench_core::Project;
use proptest::prelude::*;
use serde_json::json;
use tempfile::TempDir;

use crate::fixture::{at, edited, get, path, report, seeded, text};

const TEMPLATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/templates/dungeon");

pub(crate) fn dungeon() -> Project {
    Project::open(Path::new(TEMPLATE), Vec::new()).unwrap()
}

fn copy() -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    for file in dungeon().files().paths() {
        fs::create_dir_all(file.folder().under(folder.path())).unwrap();
        fs::copy(file.under(Path::new(TEMPLATE)), file.under(folder.path())).unwrap();
    }
    let workspace = Workspace::open(folder.path(), Vec::new()).unwrap();
    (folder, workspace)
}

fn stroke(edit: &mut Transaction, cells: &[[usize; 2]]) -> Result<(), EditError> {
    let mut grid = edit
        .project()
        .find(&at("levels/hall"))?
        .layer(1)
        .unwrap()
        .clone();
    for cell in cells {
        grid.set(*cell, -1);
    }
    edit.set_grid(&at("levels/hall.walls"), &grid)
}

#[test]
fn two_peoples_strokes_and_entities_merge_and_undo_restores_the_bytes() {
    let (folder, mut ours) = copy();
    let mut theirs = Workspace::open(folder.path(), Vec::new()).unwrap();
    let enemies = at("levels/hall.enemies");
    // Their walls touch ours, so each changes the tiles that the other's show.
    for (workspace, cells, kind) in [
        (&mut ours, [[4, 8], [5, 8]], "bat"),
        (&mut theirs, [[6, 8], [6, 9]], "skeleton"),
    ] {
        workspace
            .edit("Paint", |edit| stroke(edit, &cells))
            .unwrap();
        let enemy = json!({"x": cells[0][0], "y": 1, "kind": kind});
        workspace
            .edit("Place", |edit| edit.insert(&enemies, 2, &enemy))
            .unwrap();
    }
    theirs.save().unwrap();
    let changed = ["levels/hall.walls.csv", "levels/hall.ron"];
    let on_disk = || changed.map(|name| fs::read(folder.path().join(name)).unwrap());
    let saved_by_them = on_disk();
    ours.refresh(&changed.map(path));
    assert_eq!(ours.conflicts().count(), 0);
    let row = get(ours.project(), "levels/hall.walls[8]");
    assert_eq!(row.as_array().unwrap()[3..8], [0, -1, -1, -1, 0]);
    assert_eq!(
        get(ours.project(), "levels/hall.enemies")
            .as_array()
            .unwrap()
            .len(),
        4
    );
    ours.save().unwrap();
    for _ in 0..2 {
        assert!(ours.undo_or_redo(UndoDirection::Undo));
    }
    ours.save().unwrap();
    assert_eq!(on_disk(), saved_by_them);
}

#[test]
fn layers_are_added_renamed_moved_and_removed_in_every_level() {
    let before = dungeon();
    let added = edited(&before, |edit| {
        edit.add_layer("levels", "zones", true)?;
        edit.rename_layer("levels", "walls", "stone")?;
        edit.move_layer("levels", "zones", 0)
    })
    .unwrap();
    assert_eq!(report(&added), "");
    let fields = added
        .collection("levels")
        .unwrap()
        .layers
        .iter()
        .map(|layer| layer.field.as_str());
    assert_eq!(
        Vec::from_iter(fields),
        ["zones", "floor", "stone", "decoration"]
    );
    assert_eq!(
        text(&added, "levels/crypt.stone.csv"),
        text(&before, "levels/crypt.walls.csv")
    );
    assert_eq!(
        added
            .find(&at("levels/cellar"))
            .unwrap()
            .layer(0)
            .unwrap()
            .size(),
        [20, 12]
    );
    let removed = edited(&added, |edit| {
        edit.remove_layer("levels", "zones")?;
        edit.rename_layer("levels", "stone", "walls")
    });
    assert_eq!(removed.unwrap().files(), before.files());
    assert!(
        edited(&before, |edit| edit.add_layer("levels", "doors", false))
            .unwrap_err()
            .contains("taken")
    );
}

#[test]
fn a_grid_gets_a_second_layer_and_keeps_its_files() {
    let before = crate::fixture::project(&[]);
    let after = edited(&before, |edit| edit.add_layer("rooms", "props", true)).unwrap();
    assert_eq!(report(&after), "");
    assert_eq!(
        text(&after, "rooms/hall.csv"),
        text(&before, "rooms/hall.csv")
    );
    assert_eq!(
        text(&after, "rooms/hall.props.csv"),
        "0,0,0\n0,0,0\n0,0,0\n"
    );
    assert_eq!(
        get(&after, "rooms/hall.tiles"),
        get(&before, "rooms/hall.tiles")
    );
}

fn final_tiles(project: &Project) -> Vec<playbench_core::grid::Grid> {
    let layers = project
        .records("levels")
        .flat_map(|record| (0..3).map(move |layer| (record, layer)));
    layers
        .map(|(record, layer)| record.final_tiles(layer, project.tilesets()).unwrap())
        .collect()
}

#[test]
fn no_level_changes_its_looks_when_a_terrain_goes_or_the_sheet_is_cut_anew() {
    let (before, tileset) = (dungeon(), at("tilesets/dungeon"));
    let without = edited(&before, |edit| edit.remove_terrain_set(&tileset, 0)).unwrap();
    assert_eq!(report(&without), "");
    assert_eq!(final_tiles(&without), final_tiles(&before));

    let cut = |width| TileCut {
        size: [width, 16],
        margin: 0,
        spacing: 0,
    };
    let wider = edited(&before, |edit| edit.cut_tileset(&tileset, cut(8))).unwrap();
    assert_eq!(report(&wider), "");
    for (old, new) in final_tiles(&before).iter().zip(final_tiles(&wider)) {
        let moved = |code: i32| (code % 10_000_000 - 1) / 12 * 12 * i32::from(code > 0) + code;
        assert_eq!(old.map(moved), new);
    }
    assert!(
        edited(&before, |edit| edit.cut_tileset(&tileset, cut(32)))
            .unwrap_err()
            .contains("would be cut off")
    );
}

#[test]
fn a_rust_game_loads_the_final_tiles_of_each_layer() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Level {
        id: String,
        walls: Vec<Vec<u32>>,
    }
    impl playbench_core::RecordType for Level {
        const COLLECTION: &str = "levels";
    }
    let hall = dungeon().load::<Level>().unwrap().pop().unwrap();
    assert_eq!(
        (hall.id.as_str(), &hall.walls[0][..2]),
        ("hall", &[31, 46][..])
    );
    let broken = edited(&dungeon(), |edit| {
        edit.set(&at("tilesets/dungeon.columns"), &json!(13))
    })
    .unwrap();
    assert_eq!(
        broken.load::<Level>().err().unwrap()[0].code,
        "invalid-tileset"
    );
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_map_with_any_number_or_line_changed_is_imported_whole_or_refused(
        place: prop::sample::Index,
        number in prop::sample::select(&["", "0", "-1", "1e99", "4294967295", "2147483648", "65535", "1024", "0.5", "x", "\"><a b=\""][..]),
    ) {
        let map = include_str!("../../../tests/fixtures/tiled/everything.tmx");
        let is_start = |at: &usize| map[*at..].starts_with(|own: char| own.is_ascii_digit()) && map[..*at].ends_with(['"', ',', '\n']);
        let start = *place.get(&Vec::from_iter(map.char_indices().map(|(at, _)| at).filter(is_start)));
        let end = start + map[start..].find(|own: char| !own.is_ascii_digit()).unwrap();
        let changed = [&map[..start], number, &map[end..]].concat();
        let file = Path::new(TEMPLATE).join("art/changed.tmx");
        if let Ok(plan) = plan_new_collection(&dungeon(), "maps", &file, &changed.into(), &[], None) {
            prop_assert_eq!(report(plan.transaction.project()), "");
        }
    }
}
