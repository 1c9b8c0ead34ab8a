//! Auto-tiling, judged by whether the tiles that it chooses fit each other.

use std::collections::{HashMap, HashSet};

use playbench_core::Project;
use playbench_core::grid::Grid;
use playbench_core::tileset::{Orientation, TerrainLayout, WANG_PLACES, Wang};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::fixture::{at, edited, report, seeded};
use crate::levels::dungeon;

/// The template, with this as its first terrain set.
fn with_set(mut set: Json, terrains: &[i32]) -> Project {
    set["name"] = "test".into();
    set["terrains"] = terrains
        .iter()
        .map(|code| json!({"name": "any", "code": code}))
        .collect();
    let project = edited(&dungeon(), |edit| {
        edit.set(&at("tilesets/dungeon.terrain_sets[0]"), &set)
    })
    .unwrap();
    assert_eq!(report(&project), "");
    project
}

/// The sides and corners of each cell's final tile.
fn wangs(project: &Project, stored: &Grid) -> HashMap<[usize; 2], Wang> {
    let tileset = &project.tilesets().all()[0];
    let tiles = tileset.terrain_sets[0].all_tiles(tileset.columns);
    let wang_of = |code| {
        let (code, orientation) = Orientation::split(code);
        let tile = tiles.iter().find(|tile| tileset.code_of(tile.id) == code);
        assert!(tile.is_some() || code == 0);
        let source = |place| {
            WANG_PLACES
                .iter()
                .position(|own| *own == orientation.source(place, [2, 2]))
                .unwrap()
        };
        tile.map_or([0; 8], |tile| {
            WANG_PLACES.map(|place| tile.wang[source(place)])
        })
    };
    project
        .tilesets()
        .final_tiles(stored)
        .cells()
        .map(|(cell, code)| (cell, wang_of(code)))
        .collect()
}

/// Whether all tiles agree on each side and each corner that they share.
fn fit_together(wangs: &HashMap<[usize; 2], Wang>) -> bool {
    let mut points = HashMap::new();
    let mut places = wangs.iter().flat_map(|([x, y], wang)| {
        (WANG_PLACES.iter().zip(wang)).map(move |(place, terrain)| {
            (
                [2 * x + place[0] as usize, 2 * y + place[1] as usize],
                *terrain,
            )
        })
    });
    places.all(|(point, terrain)| *points.entry(point).or_insert(terrain) == terrain)
}

fn some_grid(codes: &'static [i32]) -> impl Strategy<Value = Grid> {
    prop::collection::vec(prop::sample::select(codes), 42)
        .prop_map(|codes| Grid::from_fn(7, 6, |[x, y]| codes[y * 7 + x]))
}

#[test]
fn each_layout_has_each_of_its_tiles_once_and_they_join_as_they_lie() {
    for (layout, count) in TerrainLayout::ALL.into_iter().zip([47, 47, 16, 15]) {
        let tiles = layout.tiles(0, 12);
        assert_eq!(
            [
                tiles.len(),
                HashSet::<_>::from_iter(tiles.iter().map(|tile| tile.wang)).len()
            ],
            [count; 2]
        );
        let placed = tiles
            .iter()
            .map(|tile| ([tile.id as usize % 12, tile.id as usize / 12], tile.wang));
        // In the 12 by 4 template, the blocks of four columns do not join, nor do the corners within the last.
        for block in 0..2 {
            let is_in_block = |([x, _], _): &([usize; 2], Wang)| {
                layout != TerrainLayout::Blob47 || x / 4 == block
            };
            assert!(
                fit_together(&placed.clone().filter(is_in_block).collect()),
                "{layout:?}"
            );
        }
    }
}

#[test]
fn variants_are_chosen_by_their_probability_and_always_alike() {
    let tiles = [52, 54].map(|id| json!({"id": id, "wang": [1, 1, 1, 1, 1, 1, 1, 1]}));
    let project = with_set(json!({"tiles": tiles}), &[-1]);
    let stored = Grid::filled([100, 60], -1);
    let shown = project.tilesets().final_tiles(&stored);
    // The template gives tile 54 a probability of 0.2, so it is one in six.
    assert!((900..1100).contains(&shown.cells().filter(|(_, code)| *code == 55).count()));
    assert_eq!(project.tilesets().final_tiles(&stored), shown);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_tiles_of_any_painting_fit_together(stored in some_grid(&[0, -1, -1]), layout in prop::sample::select(&TerrainLayout::ALL[..])) {
        let wangs = wangs(&with_set(json!({"layout": layout}), &[-1]), &stored);
        prop_assert!(fit_together(&wangs));
        for ([x, y], code) in stored.cells() {
            let joins_right = code == -1 && stored.get([x + 1, y]).is_none_or(|right| right == -1);
            match layout {
                TerrainLayout::Corners16 => prop_assert!(code == 0 || wangs[&[x, y]] == [0, 1, 0, 1, 0, 1, 0, 1]),
                _ => prop_assert_eq!(wangs[&[x, y]][2] == 1, joins_right),
            }
        }
    }

    #[test]
    fn two_terrains_border_each_other_with_tiles_that_are_turned(stored in some_grid(&[-1, -1, -1, -3])) {
        let corners = [[1, 1, 1, 1], [2, 1, 1, 1], [2, 2, 1, 1], [2, 1, 2, 1], [2, 2, 2, 1], [2, 2, 2, 2]];
        let tiles = Json::from_iter((0..).zip(corners).map(|(id, [a, b, c, d])| json!({"id": id, "wang": [0, a, 0, b, 0, c, 0, d]})));
        let wangs = wangs(&with_set(json!({"tiles": tiles, "transforms": ["Turn"]}), &[-1, -3]), &stored);
        prop_assert!(fit_together(&wangs));
        prop_assert!(stored.cells().all(|(cell, code)| code == -1 || wangs[&cell] == [0, 2, 0, 2, 0, 2, 0, 2]));
    }

    #[test]
    fn what_is_stored_for_final_tiles_shows_them(old in some_grid(&[0, -1, -2, 65]), new in some_grid(&[0, -1, 65]), is_corners: bool) {
        let project = with_set(json!({"layout": if is_corners { "Corners16" } else { "Blob47" }}), &[-1]);
        let tilesets = project.tilesets();
        prop_assert_eq!(&tilesets.keeping_terrains(&old, &tilesets.final_tiles(&old)), &old);
        let wanted = tilesets.final_tiles(&new);
        prop_assert_eq!(tilesets.final_tiles(&tilesets.keeping_terrains(&old, &wanted)), wanted);
    }
}
