//! The solver against a plain breadth-first search, and on levels chosen for their edges.

mod features;
mod limits;
mod pruning;
pub(crate) mod reference;

use reference::{StateGraph, generate};

use super::*;
use crate::schema::Tile;

const MODES: [Mode; 2] = [Mode::Quick, Mode::FewestPushes];

/// A grid from XSB rows split by `/`, with `_` for the outside.
pub(crate) fn grid(rows: &str) -> Vec<Vec<Tile>> {
    let tile = |symbol| Tile::ALL["# .$_@*+".find(symbol).unwrap()];
    rows.split('/')
        .map(|row| row.chars().map(tile).collect())
        .collect()
}

fn verdict(grid: &[Vec<Tile>], mode: Mode) -> Solvability {
    solve(Level(grid), mode, Budget::default(), &|| false).verdict
}

#[test]
fn both_modes_agree_with_breadth_first_search() {
    let (mut solvable, mut unsolvable, mut with_spare_goals) = (0, 0, 0);
    for seed in 0..4000 {
        let grid = generate(seed);
        let level = Level(&grid);
        let Some(graph) = StateGraph::new(level, 3000) else {
            continue;
        };
        let fewest = graph.pushes_left[0];
        for mode in MODES {
            match (verdict(&grid, mode), fewest) {
                (Solvability::Solved(solution), Some(fewest)) => {
                    assert_eq!(
                        replay(level, &solution.lurd).unwrap().pushes,
                        solution.pushes
                    );
                    assert!(solution.is_optimal || mode == Mode::Quick, "seed {seed}");
                    assert!(
                        !solution.is_optimal || solution.pushes == fewest,
                        "seed {seed}"
                    );
                }
                (Solvability::Unsolvable, None) => {}
                (verdict, _) => panic!("seed {seed}, {mode:?}: {verdict:?}, not {fewest:?}"),
            }
        }
        solvable += usize::from(fewest.is_some());
        unsolvable += usize::from(fewest.is_none());
        with_spare_goals += usize::from(level.goals().len() > level.boxes().len());
    }
    let counts = [solvable, unsolvable, with_spare_goals];
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn macro_moves_agree_with_breadth_first_search() {
    // Small levels are done long before the searches by macro moves would start by themselves.
    let is_solved = |level: Level<'_>| {
        let tracker = &mut BudgetTracker::new(Budget::default(), &|| false);
        let Some(puzzle) = Puzzle::new(level, tracker)? else {
            return Ok(false);
        };
        let mut search = QuickSearch::new(&puzzle, Searches::All, tracker)?;
        search.start_macro_moves(tracker)?;
        loop {
            match search.step(tracker)? {
                SearchStep::Continue => {}
                SearchStep::Exhausted => return SearchResult::Ok(false),
                SearchStep::Found(path) => {
                    replay(level, &route::lurd(&puzzle.board, &path, tracker)?).unwrap();
                    return Ok(true);
                }
            }
        }
    };
    for seed in 20_000..22_000 {
        let grid = generate(seed);
        let fewest = StateGraph::new(Level(&grid), 2000).map(|graph| graph.pushes_left[0]);
        if let Some(fewest @ (None | Some(1..))) = fewest {
            assert_eq!(is_solved(Level(&grid)), Ok(fewest.is_some()), "seed {seed}");
        }
    }
}

#[test]
fn odd_levels_get_their_verdicts() {
    let cases = [
        ("@$.", Some("R")),
        ("@* ", Some("")),
        ("@$..", Some("R")),
        ("@$.#*", Some("R")),
        ("@$.#$.", None),
        ("@$ #.", None),
        ("@$_.", None),
        ("@ .", None),
        (" $.", None),
        ("", None),
        ("@$./ $ /   ", None),
        ("**   /**@$.", Some("R")),
        ("@/$/ ##/.", Some("DD")),
    ];
    for (rows, expected) in cases {
        for mode in MODES {
            let found = match verdict(&grid(rows), mode) {
                Solvability::Solved(solution) if solution.is_optimal => Some(solution.lurd),
                Solvability::Unsolvable => None,
                other => panic!("{rows}: {other:?}"),
            };
            assert_eq!(found.as_deref(), expected, "{rows}");
        }
    }
}

#[test]
fn dead_squares_are_those_from_which_a_lone_box_is_lost() {
    for seed in 0..150 {
        let grid = generate(seed);
        let area = SearchBoard::new(Level(&grid), &[]).cells.split_off(1);
        let bare: Vec<Vec<Tile>> = (grid.iter())
            .map(|row| row.iter().map(|tile| tile.ground()).collect())
            .collect();
        let is_solvable = |[x, y]: Cell, player: Cell| {
            let mut lone = bare.clone();
            reference::place(&mut lone, &[[x, y]], player);
            StateGraph::new(Level(&lone), 3000).unwrap().pushes_left[0].is_some()
        };
        let expected: Vec<Cell> = (Level(&grid).cells())
            .filter(|&cell| area.contains(&cell) && !Level(&grid).is_goal(cell))
            .filter(|&cell| {
                let sides = crate::level::Direction::ALL.map(|direction| direction.from(cell));
                !sides
                    .iter()
                    .any(|&side| area.contains(&side) && is_solvable(cell, side))
            })
            .collect();
        assert_eq!(dead_squares(Level(&grid)), expected, "seed {seed}");
    }
}

#[test]
fn replay_corrects_the_case_and_names_the_move_that_fails() {
    let grid = grid("@ $ .");
    let level = Level(&grid);
    let solution = replay(level, "Rrr").unwrap();
    assert_eq!(
        (&*solution.lurd, solution.moves, solution.pushes),
        ("rRR", 3, 2)
    );
    for (lurd, error) in [
        ("ru", "move 2 (u) is blocked"),
        ("rx", "move 2 is 'x', not one of l, u, r and d"),
        ("rr", "1 box is left off the goals after 2 moves"),
        ("rrrl", "move 4 (l) comes after the level is solved"),
    ] {
        assert_eq!(replay(level, lurd).unwrap_err().to_string(), error);
    }
}
