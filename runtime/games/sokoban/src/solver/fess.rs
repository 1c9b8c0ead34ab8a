//! The feature space search (FESS) of Shoham and Schaeffer: forward, by macro moves, along a packing plan.
//!
//! It tries few of a position's moves, so it finds solutions and proves nothing. A run that has gone
//! wrong early seldom recovers, so one that stops making progress gives way to another strategy.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Puzzle;
use super::board::{BoxMove, SearchDirection};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::{DistanceCache, DistanceTable};
use super::feature_space::{Candidate, Choice, FeatureSpace, feature};
use super::features::{Features, Score, Scorer};
use super::greedy::GreedySearch;
use super::hotspots::Hotspots;
use super::layout::REACHABLE_AREA;
use super::macro_moves::{MacroMove, MacroMover};
use super::matching::Matching;
use super::plan::PackingPlan;
use super::plan_search::{empty_goals, most_starts};
use super::square_set::SquareSet;
use super::transposition::NodeId;
use super::tree::{SearchStep, SearchTree};

/// On a larger level, the plan alone would take seconds.
const MAX_SQUARES: usize = 2048;

/// How many steps the first run may take with no progress. Each later run may take a quarter as many more.
const PATIENCE: u64 = 100_000_000;

/// What differs between runs.
#[derive(Clone, Copy)]
struct Strategy {
    /// A box must reach this percentage of [`most_starts`] to be the next that the plan takes off.
    percent_of_starts: usize,
    /// Whether an advisor moves boxes from squares that the player has never reached.
    explores: bool,
}

const STRATEGIES: [Strategy; 4] = [
    Strategy {
        percent_of_starts: 100,
        explores: false,
    },
    Strategy {
        percent_of_starts: 100,
        explores: true,
    },
    Strategy {
        percent_of_starts: 30,
        explores: false,
    },
    Strategy {
        percent_of_starts: 75,
        explores: true,
    },
];

/// The numbers of the runs that one thread makes: `next`, and each `stride` after it.
#[derive(Clone, Copy)]
pub(super) struct Runs {
    pub(super) next: usize,
    pub(super) stride: usize,
}

impl Runs {
    pub(super) const ALL: Self = Self { next: 0, stride: 1 };
}

pub(super) struct FeatureSearch<'a> {
    puzzle: &'a Puzzle,
    pulls: &'a Rc<DistanceTable>,
    most_starts: usize,
    scorer: Scorer,
    runs: Runs,
    run: Option<Run<'a>>,
    /// The memory that the run has reserved.
    run_bytes: usize,
}

impl<'a> FeatureSearch<'a> {
    /// Whether the level has no spare goals, and is not too large.
    pub(super) fn suits(puzzle: &Puzzle) -> bool {
        puzzle.pull_distances.is_some()
            && puzzle.board.size() <= MAX_SQUARES
            && puzzle.push_distances.width > 0
    }

    /// None for a level that it does not suit.
    pub(super) fn new(
        puzzle: &'a Puzzle,
        runs: Runs,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<Self>> {
        let (board, pushes) = (&puzzle.board, &puzzle.push_distances);
        let Some(pulls) = puzzle
            .pull_distances
            .as_ref()
            .filter(|_| Self::suits(puzzle))
        else {
            return Ok(None);
        };
        let hotspots = Hotspots::new(board, pushes, tracker)?;
        Ok(Some(Self {
            puzzle,
            pulls,
            most_starts: most_starts(board, tracker)?,
            scorer: Scorer::new(MacroMover::new(board, tracker)?, hotspots),
            runs,
            run: None,
            run_bytes: 0,
        }))
    }

    /// Whether many boxes come to the goals by one way. The plan is then a good guide.
    pub(super) fn has_goal_room(&self) -> bool {
        2 * self.most_starts >= self.puzzle.board.boxes.len()
    }

    /// Tries one move, or starts a run. A solution may end in the tree of a `backward` search.
    pub(super) fn step(
        &mut self,
        backward: &[GreedySearch<'a>],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<SearchStep> {
        let (bytes_before, steps_before) = (tracker.bytes(), tracker.steps());
        let Some(run) = &mut self.run else {
            self.run = Some(self.start_run(tracker)?);
            self.run_bytes = tracker.bytes() - bytes_before;
            return Ok(SearchStep::Continue);
        };
        let result = run.step(backward, &mut self.scorer, tracker)?;
        run.steps_since_progress += tracker.steps() - steps_before;
        self.run_bytes = self.run_bytes + tracker.bytes() - bytes_before;
        let patience = PATIENCE + PATIENCE / 4 * run.number as u64;
        let may_go_on =
            run.steps_since_progress < patience && self.run_bytes < tracker.max_bytes() / 2;
        match result {
            SearchStep::Found(path) => return Ok(SearchStep::Found(path)),
            SearchStep::Continue if may_go_on => {}
            SearchStep::Continue | SearchStep::Exhausted => {
                self.run = None;
                tracker.release_memory(self.run_bytes);
            }
        }
        Ok(SearchStep::Continue)
    }

    fn start_run(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<Run<'a>> {
        let (puzzle, number, mover) = (self.puzzle, self.runs.next, &mut self.scorer.mover);
        self.runs.next += self.runs.stride;
        let (board, strategy) = (&puzzle.board, STRATEGIES[number % STRATEGIES.len()]);
        let min_starts = self.most_starts * strategy.percent_of_starts / 100;
        let emptying = empty_goals(puzzle, self.pulls, mover, min_starts, tracker)?;
        let direction = SearchDirection::Forward;
        let mut run = Run {
            number,
            strategy,
            plan: PackingPlan::new(board, self.pulls, &emptying, mover, tracker)?,
            tree: SearchTree::new(board, direction, &puzzle.push_distances, tracker)?,
            space: FeatureSpace::new(),
            explored: Vec::new(),
            least_left: u8::MAX,
            steps_since_progress: 0,
            matching: Matching::default(),
            distance_cache: DistanceCache::default(),
            pushes: Vec::new(),
            scored: Vec::new(),
        };
        run.expand(0, None, &mut self.scorer, tracker)?;
        Ok(run)
    }
}

/// One search, with one strategy.
struct Run<'a> {
    number: usize,
    strategy: Strategy,
    plan: PackingPlan,
    tree: SearchTree<'a>,
    /// Moves of equal score are ordered by the second number.
    space: FeatureSpace<Features, (Score, u8)>,
    /// By node, if it explores: the squares that the player could reach at some time on the way there.
    explored: Vec<SquareSet>,
    /// The fewest steps left and boxes out of plan that a position has had.
    least_left: u8,
    steps_since_progress: u64,
    matching: Matching,
    distance_cache: DistanceCache,
    pushes: Vec<BoxMove>,
    scored: Vec<(MacroMove, Score)>,
}

impl<'a> Run<'a> {
    fn step(
        &mut self,
        backward: &[GreedySearch<'a>],
        scorer: &mut Scorer,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<SearchStep> {
        let Some(choice) = self.space.choose() else {
            return Ok(SearchStep::Exhausted);
        };
        let tree = &mut self.tree;
        tree.layout.load(tree.nodes.key(choice.parent));
        if !tree.make_move(choice.box_move, tracker)? {
            self.space.finish(&choice, true, tracker)?;
            return Ok(SearchStep::Continue);
        }
        let id = if let Some(known) = tree.nodes.find(tree.layout.key()) {
            known
        } else {
            let id = tree.add_child(choice.parent, tracker)?;
            let met = tree.meeting(backward.iter().map(|search| &search.tree));
            if met.is_some() || tree.layout.boxes().all(|at| tree.board.is_goal(at)) {
                return tree.path(id, met, tracker).map(SearchStep::Found);
            }
            self.expand(id, Some(&choice), scorer, tracker)?;
            id
        };
        self.space.finish(&choice, !self.space.has(id), tracker)?;
        Ok(SearchStep::Continue)
    }

    /// Adds a node and its moves to the feature space, unless it is a deadlock.
    fn expand(
        &mut self,
        id: NodeId,
        choice: Option<&Choice<Features>>,
        scorer: &mut Scorer,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let (tree, pushes, cache) = (&mut self.tree, &mut self.pushes, &mut self.distance_cache);
        let prepared = tree.prepare(id, pushes, &mut self.matching, cache, tracker)?;
        if self.strategy.explores {
            let mut explored = match choice {
                Some(choice) => self.explored[choice.parent as usize].clone(),
                None => SquareSet::new(tree.board, []),
            };
            for &square in tree.regions.squares(REACHABLE_AREA) {
                explored.insert(square);
            }
            tracker.reserve_memory(96 + tree.board.size() / 8)?;
            self.explored.push(explored);
        }
        let Some(distances) = prepared else {
            return Ok(());
        };
        let own = scorer.score(
            (tree, &distances),
            &self.plan,
            pushes,
            &mut self.scored,
            tracker,
        )?;
        let left = (own.features.steps_left).saturating_add(own.features.out_of_plan);
        if left < self.least_left {
            (self.least_left, self.steps_since_progress) = (left, 0);
        }

        let mut candidates = Vec::with_capacity(self.scored.len());
        for (index, &(found, score)) in self.scored.iter().enumerate() {
            let explores = (self.explored.get(id as usize))
                .is_some_and(|explored| !explored.contains(found.box_move.from));
            // The first run prefers long moves. The others break ties at random, each in its own way.
            let tie_break = match self.number {
                0 => u8::MAX - feature(found.length),
                run => xxh3_64_with_seed(&id.to_le_bytes(), (run << 16 | index) as u64) as u8,
            };
            let advice = score.advice(own, explores);
            candidates.push(Candidate::new(found.box_move, (score, tie_break), &advice));
        }
        // A position that is worse than an earlier one on its path stays in that one's cell.
        let cell = choice.map_or(own.features, |choice| choice.parent_cell.min(own.features));
        let weight = choice.map_or(0, |choice| choice.weight);
        self.space.add(id, cell, weight, &mut candidates, tracker)
    }
}
