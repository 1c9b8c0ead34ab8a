//! What the generator makes, held against a plain search.

use std::collections::BTreeSet;

use super::*;
use crate::schema::Tile;
use crate::solver;
use crate::solver::tests::grid;
use crate::solver::tests::reference::fewest_pushes;
use crate::trace::Trace;

const GO_ON: ShouldStop<'static> = &|| false;
const STAGE: &str = "########/#  #   #/# $  $ #/#@ # . #/#  . # #/#      #/########";

fn request() -> Request {
    Request {
        count: 4,
        boxes: 2,
        size: [8, 7],
        pushes: 10..=16,
        difficulty: 0..=u32::MAX,
        seed: 7,
    }
}

fn stages(request: &Request, existing: &[&TileRows]) -> Result<Vec<Invention>, Unmet> {
    generate(request, existing, &|| (), GO_ON)
}

fn assert_proved(stage: &Invention) {
    let level = Level(&stage.grid);
    let replayed = solver::replay(level, &stage.solution.lurd).unwrap();
    assert_eq!(Some(replayed.pushes), fewest_pushes(level), "{stage:?}");
    assert_eq!(replayed.pushes, stage.solution.pushes);
    assert_eq!(Difficulty::of(level, GO_ON), Some(stage.difficulty));
}

fn changed_cells(old: &TileRows, new: &TileRows) -> Locked {
    let is_changed = |&cell: &Cell| Level(old).tile(cell) != Level(new).tile(cell);
    Level(old).cells().filter(is_changed).collect()
}

#[test]
fn stages_are_enclosed_puzzles_with_no_idle_box_and_no_unused_floor() {
    let stages = stages(&request(), &[]).unwrap();
    assert_eq!(stages.len(), 4);
    assert!(stages.is_sorted_by_key(|stage| stage.difficulty.figure));
    for stage in &stages {
        let level = Level(&stage.grid);
        assert_proved(stage);
        assert!((10..=16).contains(&stage.solution.pushes) && stage.difficulty.returns > 0);
        assert_eq!(
            (level.size(), level.boxes_off_goals(), level.goals().len()),
            ([8, 7], 2, 2)
        );
        let floor = BTreeSet::from_iter(level.cells().filter(|&cell| level.is_open(cell)));
        assert_eq!(Trace::of(level, &stage.solution.lurd).used, floor);
        let mut beside = floor.iter().flat_map(|&cell| edits::around(cell));
        assert!(beside.all(|cell| level.tile(cell) != Tile::Outside));
        let written = crate::formats::board_to_xsb(&stage.grid);
        assert_eq!(crate::formats::read_block(&written).unwrap(), stage.grid);
    }
}

#[test]
fn a_seed_gives_the_same_stages_on_any_number_of_cores() {
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        // The narrow difficulty makes some attempts fail.
        let request = Request {
            count: 3,
            difficulty: 40..=46,
            seed,
            ..request()
        };
        pool.unwrap().install(|| stages(&request, &[]).unwrap())
    };
    let alone = on(1, 7);
    assert!(
        alone
            .iter()
            .all(|stage| (40..=46).contains(&stage.difficulty.figure))
    );
    assert_eq!(alone, on(5, 7));
    assert_ne!(alone, on(2, 8));
}

#[test]
fn no_room_is_made_twice_even_turned() {
    let request = Request {
        count: 1,
        boxes: 1,
        size: [5, 3],
        pushes: 1..=1,
        ..request()
    };
    assert_eq!(stages(&request, &[]).unwrap()[0].solution.lurd.len(), 1);
    let turned = grid("###/#.#/#$#/#@#/###");
    let unmet = stages(&request, &[&turned]).unwrap_err();
    assert_eq!(
        (unmet.made, request.miss(&unmet.nearest.unwrap())),
        (0, [0, 0])
    );
    assert_eq!(
        stages(
            &Request {
                count: 2,
                ..request
            },
            &[]
        )
        .unwrap_err()
        .made,
        1
    );
}

#[test]
fn a_request_that_cannot_be_met_gives_the_nearest() {
    let request = Request {
        boxes: 1,
        size: [7, 3],
        pushes: 50..=u32::MAX,
        ..request()
    };
    assert_eq!(
        stages(&request, &[])
            .unwrap_err()
            .nearest
            .unwrap()
            .solution
            .pushes,
        3
    );
    let crowded = Request {
        boxes: MAX_BOXES,
        ..request
    };
    assert!(stages(&crowded, &[]).unwrap_err().nearest.is_none());
}

#[test]
fn suggestions_are_easier_and_harder_and_keep_what_is_locked() {
    let stage = grid(STAGE);
    let locked = Locked::from_iter(Level(&stage).cells().filter(|[x, _]| *x <= 2));
    let versions = suggest(&stage, &locked, 0, GO_ON);
    let own = Difficulty::of(Level(&stage), GO_ON).unwrap().figure;
    assert!(
        versions[0].difficulty.figure < own && own < versions[versions.len() - 1].difficulty.figure
    );
    for version in &versions {
        assert_proved(version);
        let changed = changed_cells(&stage, &version.grid);
        assert!(
            changed.len() <= 9 && changed.is_disjoint(&locked),
            "{changed:?}"
        );
        assert!(changed.iter().all(|[x, y]| *x < 7 && (1..6).contains(y)));
    }
    let all = Locked::from_iter(Level(&stage).cells());
    assert_eq!(suggest(&stage, &all, 0, GO_ON), []);
}

#[test]
fn boxes_are_placed_within_the_walls_and_for_the_goals_that_are_locked() {
    // The floor on the right is not the largest room.
    let room = grid("##########/#  #   # #/#      # #/#  # . ###/#  . # #/#      #/########");
    let locked = Locked::from([[5, 3]]);
    let stages = place_boxes(&room, 2, &locked, 0, GO_ON);
    assert!(
        stages.len() >= 4
            && stages[0].difficulty.figure < stages[stages.len() - 1].difficulty.figure
    );
    for stage in &stages {
        let level = Level(&stage.grid);
        assert_proved(stage);
        assert_eq!(
            (
                level.boxes_off_goals(),
                level.goals().len(),
                level.tile([5, 3])
            ),
            (2, 2, Tile::Goal)
        );
        assert!(
            level
                .cells()
                .all(|cell| level.is_open(cell) == Level(&room).is_open(cell))
        );
    }
    for hopeless in ["", "###/# #/###", "___", "#####/#   #/#####"] {
        assert_eq!(
            place_boxes(&grid(hopeless), 2, &Locked::new(), 0, GO_ON),
            []
        );
    }
}

#[test]
fn an_unsolvable_stage_is_mended_by_the_fewest_edits() {
    let mended = |rows, locked: &[Cell]| {
        let (stage, locked) = (grid(rows), Locked::from_iter(locked.iter().copied()));
        let versions = mend(&stage, &locked, GO_ON);
        for version in &versions {
            assert_proved(version);
        }
        BTreeSet::from_iter(
            versions
                .iter()
                .map(|own| Vec::from_iter(changed_cells(&stage, &own.grid))),
        )
    };
    let blocked = "#######/#@$ #.#/#######";
    assert_eq!(mended(blocked, &[]), [vec![[4, 1]]].into());
    assert_eq!(mended(blocked, &[[4, 1]]), [].into());
    assert_eq!(
        mended("########/#@$ ##.#/########", &[])
            .first()
            .unwrap()
            .len(),
        2
    );
    assert!(mended("#####/#$ @#/#   #/#  .#/#####", &[]).contains(&vec![[1, 1], [2, 2]]));
    assert!(mended("######/#@$  #/######", &[]).contains(&vec![[4, 1]]));
}

#[test]
fn the_difficulty_tells_apart_stages_of_equal_pushes() {
    let of = |rows: &str| Difficulty::of(Level(&grid(rows)), GO_ON);
    let corridor = of("@$            .").unwrap();
    assert_eq!(
        (corridor.effort, corridor.returns, corridor.figure),
        (13, 0, 14)
    );
    let request = Request {
        count: 1,
        pushes: 13..=13,
        ..request()
    };
    assert!(stages(&request, &[]).unwrap()[0].difficulty.figure > 2 * corridor.figure);
    // Floor that is sealed off changes nothing, however much there is.
    let sealed = format!("{STAGE}{}", format!("/{}", " ".repeat(200)).repeat(200));
    assert_eq!(of(&sealed), of(STAGE));
    assert_eq!(of("@*").unwrap().figure, 0);
    assert_eq!([of("$@."), of("@."), of("")], [None; 3]);
}
