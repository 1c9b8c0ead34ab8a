//! A greedy search from one end of the level. It is complete: if it runs out of nodes, there is no solution.

use super::board::BoxMove;
use super::budget::{BudgetTracker, SearchResult};
use super::distances::{DistanceCache, DistanceTable};
use super::layout::Label;
use super::macro_moves::MacroMover;
use super::matching::Matching;
use super::open_list::OpenList;
use super::transposition::NodeId;
use super::tree::{Path, SearchNode, SearchStep, SearchTree};

/// A box that can be brought to more places than this gets macro moves only to targets.
const MAX_MACRO_MOVES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    on_targets: usize,
    /// How many regions the boxes cut the floor into.
    regions: Label,
}

pub(super) struct GreedySearch<'a> {
    pub(super) tree: SearchTree<'a>,
    /// With one, a box goes in one step to any square that it can be brought to. Without, it goes one square.
    mover: Option<MacroMover>,
    open_list: OpenList<Features, u32>,
    matching: Matching,
    /// The work that it has had.
    pub(super) steps: u64,
}

impl<'a> GreedySearch<'a> {
    pub(super) fn new(
        tree: SearchTree<'a>,
        mover: Option<MacroMover>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut search = Self {
            tree,
            mover,
            steps: 0,
            open_list: OpenList::new(),
            matching: Matching::default(),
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
            on_targets: (tree.board.targets(tree.direction).iter())
                .filter(|&&target| tree.layout.has_box(target))
                .count(),
            regions: tree.regions.count(),
        };
        let rank = match self.mover {
            // A little weight on the pushes made stops a box from being shuffled to no purpose.
            None => 2 * bound + tree.nodes.value(id).depth,
            Some(_) => bound,
        };
        self.open_list.push(id, features, rank, tracker)
    }

    /// Expands one node. A solution ends in one of the `others`, which come from the other end.
    pub(super) fn step(
        &mut self,
        others: &[Self],
        distance_cache: &mut DistanceCache,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<SearchStep> {
        let steps_before = tracker.steps();
        let result = self.expand(others, distance_cache, tracker);
        self.steps += tracker.steps() - steps_before;
        result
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
        let (tree, mut box_moves) = (&mut self.tree, Vec::new());
        let Some(distances) = tree.prepare(
            id,
            &mut box_moves,
            &mut self.matching,
            distance_cache,
            tracker,
        )?
        else {
            return Ok(SearchStep::Continue);
        };
        let distances = &*distances;
        if let Some(mover) = &mut self.mover {
            box_moves = macro_moves(tree, &box_moves, distances, mover, tracker)?;
        }
        for box_move in box_moves {
            if self.tree.make_move(box_move, tracker)?
                && let Some(path) = self.add_child(id, box_move, distances, others, tracker)?
            {
                return Ok(SearchStep::Found(path));
            }
            self.tree.undo_move(box_move);
        }
        Ok(SearchStep::Continue)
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
        let met = self.tree.meeting(others.iter().map(|other| &other.tree));
        if met.is_some() || (others.is_empty() && bound == 0) {
            return self.tree.path(id, met, tracker).map(Some);
        }
        self.add_to_open_list(id, bound, tracker)?;
        Ok(None)
    }
}

/// The macro moves of each box that has one of the `single` moves.
fn macro_moves(
    tree: &SearchTree<'_>,
    single: &[BoxMove],
    distances: &DistanceTable,
    mover: &mut MacroMover,
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<Vec<BoxMove>> {
    let mut box_moves = Vec::new();
    for of_one_box in single.chunk_by(|one, next| one.from == next.from) {
        let all = mover.moves(tree, of_one_box[0].from, tracker)?;
        for found in all.iter().filter(|found| distances.allows(found.box_move)) {
            if all.len() <= MAX_MACRO_MOVES
                || found.length == 1
                || distances.distance_after(found.box_move) == 0
            {
                box_moves.push(found.box_move);
            }
        }
    }
    Ok(box_moves)
}
