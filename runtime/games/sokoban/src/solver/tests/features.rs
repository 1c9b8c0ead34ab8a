//! Macro moves, the feature space search and the searches that build on them.

use std::collections::BTreeSet;

use super::super::board::Square;
use super::super::fess::Runs;
use super::super::layout::Regions;
use super::super::macro_moves::MacroMover;
use super::super::tree::SearchTree;
use super::*;

/// Thirteen boxes, and a goal room that must be packed in order.
const GOAL_ROOM: &str = "\
###############/\
#    #   #....#/\
#  $ # $ #....#/\
#  $ $    ....#/\
##$####$##  . #/\
# $  #   ######/\
# $ $  $ #/\
#  #$# $ #/\
#  $ # # #/\
##   @   #/\
##########";

fn features_alone(level: Level<'_>, first_run: usize, states: u64) -> Solvability {
    let runs = Runs {
        next: first_run,
        stride: 1,
    };
    let (searches, budget) = (Searches::Features(runs), Budget::of_states(states));
    solve_with(level, Mode::Quick, searches, budget, &|| false).verdict
}

/// Each position that moving only the box at `from` leads to, by flood fills: its box, its player and its regions.
fn by_single_moves(tree: &SearchTree<'_>, from: Square) -> BTreeSet<(Square, Square, u32)> {
    let others = Vec::from_iter(tree.layout.boxes().filter(|&at| at != from));
    let (mut found, mut stack) = (BTreeSet::new(), vec![(from, tree.layout.player())]);
    while let Some((at, player)) = stack.pop() {
        let (layout, regions) = labelled(tree.board, &others, at, player);
        if found.insert((at, layout.player(), u32::from(regions.count()))) {
            for step in tree.board.box_moves(tree.direction, at) {
                let has_room = step.player_after == at || layout.is_free(step.player_after);
                if regions.is_reachable(step.player_before) && layout.is_free(step.to) && has_room {
                    stack.push((step.to, step.player_after));
                }
            }
        }
    }
    found.retain(|&(at, player, _)| (at, player) != (from, tree.layout.player()));
    found
}

fn labelled(
    board: &SearchBoard,
    others: &[Square],
    at: Square,
    player: Square,
) -> (Layout, Regions) {
    let mut layout = Layout::new(board, &[others, &[at]].concat(), player);
    let mut regions = Regions::new(board);
    regions.normalize_player(board, &mut layout);
    regions.label_corrals(board);
    (layout, regions)
}

#[test]
fn macro_moves_are_those_that_flood_fills_find() {
    let (tracker, mut count) = (&mut BudgetTracker::new(Budget::default(), &|| false), 0);
    for seed in 30_000..31_000 {
        let board = &SearchBoard::new(Level(&generate(seed)), &[]);
        let mut mover = MacroMover::new(board, tracker).unwrap();
        for direction in [SearchDirection::Forward, SearchDirection::Backward] {
            let distances = &Rc::new(DistanceTable::new(board, direction, &[], tracker).unwrap());
            let mut tree =
                SearchTree::with_boxes(board, direction, distances, &board.boxes, tracker).unwrap();
            tree.load(0, tracker).unwrap();
            for &from in &board.boxes {
                let others = Vec::from_iter(tree.layout.boxes().filter(|&at| at != from));
                let moves = mover
                    .moves_with_round_trips(&tree, from, tracker)
                    .unwrap()
                    .to_vec();
                let mut found = Vec::new();
                for own in moves {
                    let to = own.box_move.to;
                    let (layout, _) = labelled(board, &others, to, own.box_move.player_after);
                    assert_eq!(
                        own.blocked_loops,
                        mover.blocked_loops(&layout),
                        "seed {seed}"
                    );
                    found.push((to, layout.player(), own.regions));
                }
                found.sort_unstable();
                count += found.len();
                assert_eq!(
                    found,
                    Vec::from_iter(by_single_moves(&tree, from)),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(count > 10_000, "{count}");
}

#[test]
fn the_feature_search_alone_solves_what_has_a_solution_and_proves_nothing() {
    let (mut solved, mut undecided) = (0, 0);
    for seed in 40_000..41_500 {
        let grid = generate(seed);
        let level = Level(&grid);
        let Some(graph) =
            StateGraph::new(level, 2000).filter(|_| level.boxes().len() == level.goals().len())
        else {
            continue;
        };
        match (
            features_alone(level, seed as usize % 4, 10_000),
            graph.pushes_left[0],
        ) {
            (Solvability::Solved(_), Some(_)) => solved += 1,
            (Solvability::Undecided, None) => undecided += 1,
            // This is said before any search.
            (Solvability::Unsolvable, None) => assert_eq!(lower_bound(level), 0, "seed {seed}"),
            (verdict, fewest) => panic!("seed {seed}: {verdict:?}, not {fewest:?}"),
        }
    }
    assert!(solved > 300 && undecided > 30, "{solved} {undecided}");
}

#[test]
fn a_goal_room_is_packed_by_the_plan_and_not_by_the_greedy_searches() {
    let grid = grid(GOAL_ROOM);
    let (level, budget) = (Level(&grid), Budget::of_states(60_000));
    let all = solve(level, Mode::Quick, budget, &|| false);
    assert!(matches!(all.verdict, Solvability::Solved(_)));
    let greedy = solve_with(level, Mode::Quick, Searches::Greedy, budget, &|| false);
    assert_eq!(greedy.verdict, Solvability::Undecided);
}

#[test]
fn several_threads_give_the_verdicts_of_one() {
    let goal_room = grid(GOAL_ROOM);
    for threads in [2, 9] {
        let (mode, budget) = (Mode::FewestPushes, Budget::of_states(60_000));
        let verdict = solve_in_parallel(Level(&goal_room), mode, budget, threads, &|| false);
        assert!(matches!(verdict, Solvability::Solved(found) if !found.is_optimal));
        let verdict =
            solve_in_parallel(Level(&goal_room), mode, Budget::default(), threads, &|| {
                true
            });
        assert_eq!(verdict, Solvability::Undecided);
    }
    // No rule sees that the room below is lost, so the proof goes through all positions of the one above.
    let lost = grid(
        "#########/#@ . . .#/# $  $  #/#  $  $ #/#  .    #/# #######/#   $ .##/# # ##$ #/# .  .$ #/#  #    #/#########",
    );
    let alone = solve(Level(&lost), Mode::Quick, Budget::default(), &|| false);
    assert!(
        alone.verdict == Solvability::Unsolvable && alone.states > 30_000,
        "{alone:?}"
    );
    for mode in MODES {
        let verdict = solve_in_parallel(Level(&lost), mode, Budget::default(), 3, &|| false);
        assert_eq!(verdict, Solvability::Unsolvable);
    }
}

#[test]
fn the_fewest_box_changes_are_those_of_a_plain_search() {
    let mut with_returns = 0;
    for seed in 50_000..53_000 {
        let grid = generate(seed);
        let level = Level(&grid);
        if StateGraph::new(level, 600).is_some() {
            let (changes, _) = fewest_box_changes(level, Budget::default(), &|| false);
            assert_eq!(changes, reference::fewest_changes(level), "seed {seed}");
            with_returns += usize::from(changes > Some(level.boxes_off_goals() as u32));
        }
    }
    assert!(with_returns > 30, "{with_returns}");
}
