//! Budgets and stopping, on levels far too large to finish.

use std::cell::Cell as Counter;

use super::*;

/// An open square room, with a box and a goal in each block of `spacing` cells a side.
fn open_room(side: usize, spacing: usize) -> Vec<Vec<Tile>> {
    let mut grid = vec![vec![Tile::Floor; side]; side];
    for y in (1..side - 2).step_by(spacing) {
        for x in (1..side - 2).step_by(spacing) {
            grid[y][x] = Tile::Box;
            grid[y + 1][x + 1] = Tile::Goal;
        }
    }
    grid[0][0] = Tile::Player;
    grid
}

#[test]
fn a_budget_in_states_ends_the_search_at_any_size() {
    for spacing in [2, 3, 21, 60] {
        let grid = open_room(256, spacing);
        for mode in MODES {
            let outcome = solve(Level(&grid), mode, Budget::of_states(30_000), &|| false);
            assert_eq!(
                (outcome.verdict, outcome.states),
                (Solvability::Undecided, 30_000)
            );
        }
    }
}

#[test]
fn the_memory_cap_ends_the_search() {
    for (side, memory_bytes) in [(12, 0), (60, 5 << 20), (256, 80 << 20)] {
        let budget = Budget {
            memory_bytes,
            ..Budget::default()
        };
        let outcome = solve(Level(&open_room(side, 3)), Mode::Quick, budget, &|| false);
        assert_eq!(outcome.verdict, Solvability::Undecided, "{side}");
    }
}

#[test]
fn should_stop_is_polled_often_and_stops_the_search_at_once() {
    let grid = open_room(100, 4);
    for (mode, last_poll) in MODES.into_iter().flat_map(|mode| [(mode, 1), (mode, 200)]) {
        let polls = Counter::new(0);
        let should_stop = || polls.replace(polls.get() + 1) + 1 >= last_poll;
        let outcome = solve(Level(&grid), mode, Budget::default(), &should_stop);
        assert_eq!(
            (outcome.verdict, polls.get()),
            (Solvability::Undecided, last_poll)
        );
        assert!(outcome.states < 1000 * last_poll, "{}", outcome.states);
    }
}

#[test]
fn a_smaller_budget_can_only_withhold_the_answer() {
    for seed in 0..300 {
        let grid = generate(seed);
        for mode in MODES {
            let run = |budget| solve(Level(&grid), mode, budget, &|| false);
            let full = run(Budget::default());
            assert_eq!(run(Budget::of_states(full.states + 1)), full, "seed {seed}");
            match run(Budget::of_states(full.states * (seed % 10) / 10)).verdict {
                Solvability::Solved(solution) if !solution.is_optimal => {
                    assert!(replay(Level(&grid), &solution.lurd).is_ok());
                }
                Solvability::Undecided => {}
                verdict => assert_eq!(verdict, full.verdict, "seed {seed}"),
            }
        }
    }
}

#[test]
fn the_largest_room_is_solved_even_when_it_is_all_goals() {
    let mut grid = vec![vec![Tile::Goal; 256]; 256];
    grid[9][8..11].copy_from_slice(&[Tile::Player, Tile::Box, Tile::Floor]);
    for mode in MODES {
        let Solvability::Solved(solution) = verdict(&grid, mode) else {
            panic!("{mode:?} found no solution");
        };
        assert_eq!((solution.pushes, solution.is_optimal), (1, true));
    }
    grid[0].push(Tile::Floor);
    assert_eq!(verdict(&grid, Mode::Quick), Solvability::Undecided);
}

#[test]
fn more_boxes_than_are_matched_are_still_solved_in_the_fewest_pushes() {
    let lanes = grid(&format!("@  {}", "/ $.".repeat(170)));
    let Solvability::Solved(solution) = verdict(&lanes, Mode::FewestPushes) else {
        panic!("no solution");
    };
    assert_eq!((solution.pushes, solution.is_optimal), (170, true));
}

#[test]
fn the_longest_solution_replays_on_the_fullest_stage() {
    let mut grid = vec![vec![Tile::BoxOnGoal; 256]; 256];
    grid[255][252..].copy_from_slice(&[Tile::Player, Tile::Floor, Tile::Box, Tile::Goal]);
    let solution = replay(Level(&grid), &("rl".repeat(499_999) + "rR")).unwrap();
    assert_eq!((solution.moves, solution.pushes), (1_000_000, 1));
}
