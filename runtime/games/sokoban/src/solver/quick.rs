//! The search for any solution: greedy and bidirectional, by single pushes and by macro moves.
//!
//! Up to four searches share the time. Each is complete, so whichever runs out of nodes has
//! proved that there is no solution; and any that goes forward may meet any that goes backward.

use super::Puzzle;
use super::board::{BoxMove, SearchDirection};
use super::box_states::BoxStates;
use super::budget::{BudgetTracker, SearchResult};
use super::distances::{DistanceCache, DistanceTable};
use super::matching::Matching;
use super::open_list::{Features, OpenList};
use super::packing::PackingOrder;
use super::transposition::NodeId;
use super::tree::{Path, SearchNode, SearchStep, SearchTree};

/// How many steps each search by pushes takes before those by macro moves join in. Small and
/// cramped levels are done by then, and macro moves would only have slowed them.
const STEPS_BEFORE_MACRO_MOVES: u64 = 50_000_000;

/// A box that can be brought to more places than this gets macro moves only to targets.
const MAX_MACRO_MOVES: usize = 400;

/// How far a box moves between one position and the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveLength {
    OneSquare,
    /// To any square that it can be brought to, which crosses wide floors and long corridors at once.
    Macro,
}

/// The greedy searches that take turns.
pub(super) struct QuickSearch<'a> {
    puzzle: &'a Puzzle,
    forward: Vec<GreedySearch<'a>>,
    backward: Vec<GreedySearch<'a>>,
    distance_cache: DistanceCache,
}

struct GreedySearch<'a> {
    tree: SearchTree<'a>,
    move_length: MoveLength,
    open_list: OpenList,
    packing: PackingOrder,
    matching: Matching,
    /// The work that it has had.
    steps: u64,
}

impl<'a> QuickSearch<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, tracker: &mut BudgetTracker<'_>) -> SearchResult<Self> {
        let mut quick = Self {
            puzzle,
            forward: Vec::new(),
            backward: Vec::new(),
            distance_cache: DistanceCache::default(),
        };
        quick.start(MoveLength::OneSquare, tracker)?;
        Ok(quick)
    }

    /// Adds a search from each end, counted as having had as much work as those that are running.
    pub(super) fn start(
        &mut self,
        move_length: MoveLength,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let puzzle = self.puzzle;
        let steps = self.forward.first().map_or(0, |search| search.steps);
        let mut search = |direction, distances| {
            let tree = SearchTree::new(&puzzle.board, direction, distances, tracker)?;
            GreedySearch::new(tree, move_length, steps, tracker)
        };
        self.forward
            .push(search(SearchDirection::Forward, &puzzle.push_distances)?);
        if let Some(pulls) = &puzzle.pull_distances {
            self.backward
                .push(search(SearchDirection::Backward, pulls)?);
        }
        Ok(())
    }

    /// Gives a turn to the search that has had the least work.
    pub(super) fn step(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<SearchStep> {
        if let [only] = &self.forward[..]
            && only.steps >= STEPS_BEFORE_MACRO_MOVES
        {
            self.start(MoveLength::Macro, tracker)?;
        }
        let min_steps =
            |searches: &[GreedySearch<'_>]| searches.iter().map(|search| search.steps).min();
        let (own, others) = match min_steps(&self.backward) {
            steps @ Some(_) if steps < min_steps(&self.forward) => {
                (&mut self.backward, &self.forward)
            }
            _ => (&mut self.forward, &self.backward),
        };
        let Some(search) = own.iter_mut().min_by_key(|search| search.steps) else {
            unreachable!("there is always a forward search");
        };
        let steps_before = tracker.steps();
        let result = search.expand(others, &mut self.distance_cache, tracker);
        search.steps += tracker.steps() - steps_before;
        result
    }
}

impl<'a> GreedySearch<'a> {
    fn new(
        tree: SearchTree<'a>,
        move_length: MoveLength,
        steps: u64,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut search = Self {
            packing: PackingOrder::new(tree.board, tree.direction, tracker)?,
            tree,
            move_length,
            open_list: OpenList::default(),
            matching: Matching::default(),
            steps,
        };
        for root in 0..search.tree.nodes.len() {
            search.tree.load(root, tracker)?;
            search.add_to_open_list(root, 0, tracker)?;
        }
        Ok(search)
    }

    /// Adds the current position to the open list.
    fn add_to_open_list(
        &mut self,
        id: NodeId,
        bound: u32,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let tree = &mut self.tree;
        tree.regions.label_corrals(tree.board);
        let features = Features {
            packed: self.packing.packed(&tree.layout),
            regions: tree.regions.count(),
        };
        let rank = match self.move_length {
            // A little weight on the pushes made stops a box from being shuffled to no purpose.
            MoveLength::OneSquare => 2 * bound + tree.nodes.value(id).depth,
            MoveLength::Macro => bound,
        };
        self.open_list.push(id, features, rank, tracker)
    }

    fn expand(
        &mut self,
        others: &[Self],
        distance_cache: &mut DistanceCache,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<SearchStep> {
        let Some(id) = self.open_list.pop() else {
            return Ok(SearchStep::Exhausted);
        };
        let tree = &mut self.tree;
        let mut box_moves = Vec::new();
        tree.load(id, tracker)?;
        tree.list_moves(id, &mut box_moves, tracker)?;
        if box_moves.is_empty() {
            return Ok(SearchStep::Continue);
        }
        let (board, default_distances) = (tree.board, tree.distances);
        let frozen = match tree.direction {
            SearchDirection::Forward => {
                (tree.freeze_detector)
                    .all_frozen(board, &tree.layout, |at| default_distances.is_live(at))
            }
            SearchDirection::Backward => &[],
        };
        if frozen.iter().any(|&square| !board.is_goal(square)) {
            return Ok(SearchStep::Continue);
        }
        let around_frozen = if frozen.is_empty() {
            None
        } else {
            Some(distance_cache.get_or_compute(board, frozen, tracker)?)
        };
        let distances = around_frozen.as_deref().unwrap_or(default_distances);
        if self
            .matching
            .solve(distances, &tree.layout, tracker)?
            .is_none()
        {
            return Ok(SearchStep::Continue);
        }

        for of_one_box in box_moves.chunk_by(|one, next| one.from == next.from) {
            let macro_moves = match self.move_length {
                MoveLength::OneSquare => Vec::new(),
                MoveLength::Macro => self.macro_moves(of_one_box[0], distances, tracker)?,
            };
            for &box_move in of_one_box.iter().chain(&macro_moves) {
                if self.tree.make_move(box_move, tracker)?
                    && let Some(path) = self.add_child(id, box_move, distances, others, tracker)?
                {
                    return Ok(SearchStep::Found(path));
                }
                self.tree.undo_move(box_move);
            }
        }
        Ok(SearchStep::Continue)
    }

    /// Everywhere that the box of a legal move can be brought by two moves or more.
    fn macro_moves(
        &self,
        first: BoxMove,
        distances: &DistanceTable,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Vec<BoxMove>> {
        let (SearchTree { board, layout, .. }, from) = (&self.tree, first.from);
        let box_states = BoxStates::new(board, |at| at == from || layout.is_free(at), tracker)?;
        let start = [box_states.of(from, first.player_before)];
        let reached = box_states.explore(board, self.tree.direction, start, tracker)?;
        let has_too_many = reached.len() > MAX_MACRO_MOVES;
        Ok((reached
            .into_iter()
            .filter_map(|reached| reached.predecessor))
        .filter(|&(before, last)| before > 0 && last.to != from && distances.allows(last))
        .filter(|&(_, last)| !has_too_many || distances.distance_after(last) == 0)
        .map(|(_, last)| BoxMove { from, ..last })
        .collect())
    }

    /// Adds the current position, if it is new and no deadlock. Gives the solution that it completes.
    fn add_child(
        &mut self,
        parent: NodeId,
        box_move: BoxMove,
        distances: &DistanceTable,
        others: &[Self],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<Path>> {
        let (nodes, key) = (&mut self.tree.nodes, self.tree.layout.key());
        if nodes.find(key).is_some() {
            return Ok(None);
        }
        let Some(bound) = self.matching.after(distances, box_move, tracker)? else {
            return Ok(None);
        };
        let depth = nodes.value(parent).depth + 1;
        let id = nodes.add(key, SearchNode { parent, depth }, tracker)?;
        let met =
            (others.iter()).find_map(|other| Some((&other.tree, other.tree.nodes.find(key)?)));
        if met.is_some() || (others.is_empty() && bound == 0) {
            return self.tree.path(id, met, tracker).map(Some);
        }
        self.add_to_open_list(id, bound, tracker)?;
        Ok(None)
    }
}
