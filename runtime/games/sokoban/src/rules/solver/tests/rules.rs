//! Each pruning rule by itself, on every position of generated levels.
//!
//! A search often gets around an unsound rule by another way, so verdicts alone would hide one.

use std::collections::BTreeMap;

use super::super::board::{Shift, Square};
use super::super::corral::{Corral, Scene};
use super::super::freeze::Freezer;
use super::super::layout::Regions;
use super::super::trap::Traps;
use super::oracle::bit;
use super::*;

/// How often each rule has pruned.
type Tally = BTreeMap<&'static str, usize>;

struct TryRequest<'a> {
    seed: u64,
    graph: &'a Graph,
    tally: &'a mut Tally,
    meter: Meter<'a>,
    traps: Traps,
}

#[test]
fn no_rule_loses_a_shortest_solution() {
    let mut tally = Tally::new();
    for seed in 10_000..11_500 {
        let grid = generate(seed);
        let level = Level(&grid);
        let board = &Board::new(level, &[]);
        let is_all_in_reach =
            board.boxes.len() == level.boxes().len() && board.boxes.len() <= board.goals.len();
        let Some(graph) = Graph::new(level, 4000).filter(|_| is_all_in_reach) else {
            continue;
        };
        let mut trial = TryRequest {
            seed,
            graph: &graph,
            tally: &mut tally,
            meter: Meter::new(Budget::default(), &|| false),
            traps: Traps::new(board),
        };
        let chart = &Chart::new(board, Motion::Push, &[], &mut trial.meter).unwrap();
        let pulls = &Chart::new(board, Motion::Pull, &[], &mut trial.meter).unwrap();
        for (index, position) in graph.positions.iter().enumerate() {
            let squares = |set: u64| {
                (board.squares()).filter(move |&at| set & bit(board.cells[at as usize]) != 0)
            };
            let boxes: Vec<Square> = squares(position.boxes).collect();
            let mut layout = Layout::new(board, &boxes, squares(position.player).next().unwrap());
            let mut regions = Regions::new(board);
            regions.settle_player(board, &mut layout);
            regions.label_the_rest(board);
            let scene = Scene {
                board,
                chart,
                layout: &layout,
                regions: &regions,
            };
            let back_to_start = trial.bound(pulls, &layout);
            assert!(back_to_start.is_some(), "seed {seed}: pulling");
            if let Some(rule) = trial.rule_against(scene, index) {
                assert_eq!(graph.pushes_left[index], None, "seed {seed}: {rule}");
                *trial.tally.entry(rule).or_default() += 1;
            }
        }
    }
    assert_eq!(tally.len(), 7, "{tally:?}");
    assert!(tally.values().all(|&count| count >= 50), "{tally:?}");
}

impl TryRequest<'_> {
    fn bound(&mut self, chart: &Chart, layout: &Layout) -> Option<u32> {
        Matching::default()
            .solve(chart, layout, &mut self.meter)
            .unwrap()
    }

    /// The first rule that calls a position lost. Bounds and corrals are checked on the way.
    fn rule_against(&mut self, scene: Scene<'_>, index: usize) -> Option<&'static str> {
        let Scene {
            board,
            chart,
            layout,
            ..
        } = scene;
        let is_within = |bound| self.graph.pushes_left[index].is_none_or(|left| bound <= left);
        let mut freezer = Freezer::new(board);
        if layout.boxes().any(|at| !chart.is_live(at)) {
            return Some("dead square");
        }
        if layout
            .boxes()
            .any(|at| freezer.is_deadlock(board, chart, layout, at))
        {
            return Some("freeze");
        }
        let Some(bound) = self.bound(chart, layout) else {
            return Some("matching");
        };
        let frozen = freezer.all_frozen(board, layout, |at| chart.is_live(at));
        let mut bound_around_frozen = bound;
        if !frozen.is_empty() {
            let around = Chart::new(board, Motion::Push, frozen, &mut self.meter).unwrap();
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

        let mut pushes: Vec<Shift> = (layout.boxes())
            .flat_map(|square| board.shifts(Motion::Push, square))
            .filter(|push| scene.regions.can_walk_to(push.player_before) && layout.is_free(push.to))
            .collect();
        self.check_bounds_after(scene, &pushes);
        let count = pushes.len();
        Corral::new(board)
            .narrow(scene, &mut pushes, &mut self.meter)
            .unwrap();
        if pushes.is_empty() && count > 0 {
            return Some("corral with no way in");
        }
        if pushes.len() < count {
            self.check_a_shortest_way_is_kept(board, &pushes, index);
        }
        (layout.boxes())
            .any(|at| self.traps.is_deadlock(scene, at, &mut self.meter).unwrap())
            .then_some("trap")
    }

    /// Updating a matching gives what solving it afresh does.
    fn check_bounds_after(&mut self, scene: Scene<'_>, pushes: &[Shift]) {
        let mut matching = Matching::default();
        matching
            .solve(scene.chart, scene.layout, &mut self.meter)
            .unwrap();
        for &push in pushes {
            let boxes: Vec<Square> = scene.layout.boxes().collect();
            let mut child = Layout::new(scene.board, &boxes, push.player_after);
            child.move_box(push.from, push.to);
            let updated = matching.after(scene.chart, push, &mut self.meter).unwrap();
            assert_eq!(
                updated,
                self.bound(scene.chart, &child),
                "seed {}",
                self.seed
            );
        }
    }

    fn check_a_shortest_way_is_kept(&mut self, board: &Board, pushes: &[Shift], index: usize) {
        let Graph {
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
        *self.tally.entry("corral").or_default() += 1;
    }
}
