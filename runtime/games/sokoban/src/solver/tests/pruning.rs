//! Each pruning rule by itself, on every position of generated levels.
//!
//! A search often gets around an unsound rule by another way, so verdicts alone would hide one.

use std::collections::BTreeMap;

use super::super::board::{BoxMove, Square};
use super::super::corral::{Corral, PositionView};
use super::super::corral_deadlock::CorralDeadlocks;
use super::super::freeze::FreezeDetector;
use super::super::layout::Regions;
use super::reference::bit;
use super::*;

/// How often each rule has pruned.
type PruneCounts = BTreeMap<&'static str, usize>;

struct RuleChecker<'a> {
    seed: u64,
    graph: &'a StateGraph,
    counts: &'a mut PruneCounts,
    tracker: BudgetTracker<'a>,
    corral_deadlocks: CorralDeadlocks,
}

#[test]
fn no_rule_loses_a_shortest_solution() {
    let mut counts = PruneCounts::new();
    for seed in 10_000..11_500 {
        let grid = generate(seed);
        let level = Level(&grid);
        let board = &SearchBoard::new(level, &[]);
        let is_all_in_reach =
            board.boxes.len() == level.boxes().len() && board.boxes.len() <= board.goals.len();
        let Some(graph) = StateGraph::new(level, 4000).filter(|_| is_all_in_reach) else {
            continue;
        };
        let mut checker = RuleChecker {
            seed,
            graph: &graph,
            counts: &mut counts,
            tracker: BudgetTracker::new(Budget::default(), &|| false),
            corral_deadlocks: CorralDeadlocks::new(board),
        };
        let distances =
            &DistanceTable::new(board, SearchDirection::Forward, &[], &mut checker.tracker)
                .unwrap();
        let pulls =
            &DistanceTable::new(board, SearchDirection::Backward, &[], &mut checker.tracker)
                .unwrap();
        for (index, position) in graph.positions.iter().enumerate() {
            let squares = |set: u64| {
                (board.squares()).filter(move |&at| set & bit(board.cells[at as usize]) != 0)
            };
            let boxes: Vec<Square> = squares(position.boxes).collect();
            let mut layout = Layout::new(board, &boxes, squares(position.player).next().unwrap());
            let mut regions = Regions::new(board);
            regions.normalize_player(board, &mut layout);
            regions.label_corrals(board);
            let view = PositionView {
                board,
                distances,
                layout: &layout,
                regions: &regions,
            };
            let back_to_start = checker.bound(pulls, &layout);
            assert!(back_to_start.is_some(), "seed {seed}: pulling");
            if let Some(rule) = checker.pruning_rule(view, index) {
                assert_eq!(graph.pushes_left[index], None, "seed {seed}: {rule}");
                *checker.counts.entry(rule).or_default() += 1;
            }
        }
    }
    assert_eq!(counts.len(), 7, "{counts:?}");
    assert!(counts.values().all(|&count| count >= 50), "{counts:?}");
}

impl RuleChecker<'_> {
    fn bound(&mut self, distances: &DistanceTable, layout: &Layout) -> Option<u32> {
        Matching::default()
            .solve(distances, layout, &mut self.tracker)
            .unwrap()
    }

    /// The first rule that calls a position a deadlock. Bounds and corrals are checked on the way.
    fn pruning_rule(&mut self, view: PositionView<'_>, index: usize) -> Option<&'static str> {
        let PositionView {
            board,
            distances,
            layout,
            ..
        } = view;
        let is_within = |bound| self.graph.pushes_left[index].is_none_or(|left| bound <= left);
        let mut freeze_detector = FreezeDetector::new(board);
        if layout.boxes().any(|at| !distances.is_live(at)) {
            return Some("dead square");
        }
        if layout
            .boxes()
            .any(|at| freeze_detector.is_deadlock(board, distances, layout, at))
        {
            return Some("freeze");
        }
        let Some(bound) = self.bound(distances, layout) else {
            return Some("matching");
        };
        let frozen = freeze_detector.all_frozen(board, layout, |at| distances.is_live(at));
        let mut bound_around_frozen = bound;
        if !frozen.is_empty() {
            let around =
                DistanceTable::new(board, SearchDirection::Forward, frozen, &mut self.tracker)
                    .unwrap();
            match self.bound(&around, layout) {
                Some(bound) => bound_around_frozen = bound,
                None => return Some("matching around frozen boxes"),
            }
        }
        assert!(
            is_within(bound.max(bound_around_frozen)),
            "seed {}",
            self.seed
        );

        let mut pushes: Vec<BoxMove> = (layout.boxes())
            .flat_map(|square| board.box_moves(SearchDirection::Forward, square))
            .filter(|push| view.regions.is_reachable(push.player_before) && layout.is_free(push.to))
            .collect();
        self.check_bounds_after(view, &pushes);
        let count = pushes.len();
        Corral::new(board)
            .prune(view, &mut pushes, &mut self.tracker)
            .unwrap();
        if pushes.is_empty() && count > 0 {
            return Some("corral with no way in");
        }
        if pushes.len() < count {
            self.check_a_shortest_solution_is_kept(board, &pushes, index);
        }
        (layout.boxes())
            .any(|at| {
                self.corral_deadlocks
                    .is_deadlock(view, at, &mut self.tracker)
                    .unwrap()
            })
            .then_some("corral deadlock")
    }

    /// Updating a matching gives what solving it afresh does.
    fn check_bounds_after(&mut self, view: PositionView<'_>, pushes: &[BoxMove]) {
        let mut matching = Matching::default();
        matching
            .solve(view.distances, view.layout, &mut self.tracker)
            .unwrap();
        for &push in pushes {
            let boxes: Vec<Square> = view.layout.boxes().collect();
            let mut child = Layout::new(view.board, &boxes, push.player_after);
            child.move_box(push.from, push.to);
            let updated = matching
                .after(view.distances, push, &mut self.tracker)
                .unwrap();
            assert_eq!(
                updated,
                self.bound(view.distances, &child),
                "seed {}",
                self.seed
            );
        }
    }

    fn check_a_shortest_solution_is_kept(
        &mut self,
        board: &SearchBoard,
        pushes: &[BoxMove],
        index: usize,
    ) {
        let StateGraph {
            positions,
            children,
            pushes_left,
        } = self.graph;
        let Some(left) = pushes_left[index] else {
            return;
        };
        let cell = |square: Square| bit(board.cells[square as usize]);
        let is_kept = |child: usize| {
            let moved = positions[child].boxes ^ positions[index].boxes;
            pushes
                .iter()
                .any(|push| cell(push.from) | cell(push.to) == moved)
        };
        let best = (children[index].iter())
            .filter_map(|&child| pushes_left[child].filter(|_| is_kept(child)))
            .min();
        assert_eq!(best, left.checked_sub(1), "seed {}: corral", self.seed);
        *self.counts.entry("corral").or_default() += 1;
    }
}
