//! The search for the fewest pushes, a bidirectional A*.
//!
//! Each end ranks a position by twice its depth, plus the bound on the pushes ahead, less the bound
//! on those behind (the rule of BAE*). One push changes a bound by at most one, so the lowest ranks
//! of the two ends add up to at most twice the length of any solution not yet found. Corrals reorder
//! pushes only at the start's end, so there is a shortest solution that both ends follow.
//!
//! With spare goals there is no single end to search from, and this is plain A*.

use std::rc::Rc;

use super::Puzzle;
use super::board::{BoxMove, SearchDirection};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;
use super::matching::Matching;
use super::transposition::{NodeId, PriorityQueue};
use super::tree::{SearchNode, SearchStep, SearchTree};

/// The search for a solution with the fewest pushes.
pub(super) struct OptimalSearch<'a> {
    forward: HalfSearch<'a>,
    backward: Option<HalfSearch<'a>>,
    /// The pushes of the best solution known.
    best: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    value: u32,
    /// Among equals the deepest goes first, which dives straight to the end when the bound is exact.
    inverted_depth: u32,
}

impl Rank {
    fn new(depth: u32, ahead: u32, behind: Option<u32>) -> Self {
        Self {
            value: behind.map_or(2 * (depth + ahead), |behind| 2 * depth + ahead - behind),
            inverted_depth: !depth,
        }
    }
}

/// The search from one end.
struct HalfSearch<'a> {
    tree: SearchTree<'a>,
    open_list: PriorityQueue<Rank>,
    ahead: Matching,
    behind: Option<(&'a Rc<DistanceTable>, Matching)>,
    box_moves: Vec<BoxMove>,
}

impl<'a> OptimalSearch<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, tracker: &mut BudgetTracker<'_>) -> SearchResult<Self> {
        let (pushes, pulls) = (&puzzle.push_distances, puzzle.pull_distances.as_ref());
        let mut end = |direction, ahead, behind| {
            HalfSearch::new(
                SearchTree::new(&puzzle.board, direction, ahead, tracker)?,
                behind,
                tracker,
            )
        };
        Ok(Self {
            forward: end(SearchDirection::Forward, pushes, pulls)?,
            backward: (pulls.map(|pulls| end(SearchDirection::Backward, pulls, Some(pushes))))
                .transpose()?,
            best: u32::MAX,
        })
    }

    /// Takes the pushes of a solution found elsewhere, so that only shorter ones are looked for.
    pub(super) fn set_upper_bound(&mut self, pushes: u32) {
        self.best = self.best.min(pushes);
    }

    pub(super) fn step(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<SearchStep> {
        if !self.may_improve() {
            return Ok(SearchStep::Exhausted);
        }
        let (forward, best) = (&mut self.forward, &mut self.best);
        match &mut self.backward {
            Some(backward) if backward.open_list.len() < forward.open_list.len() => {
                backward.expand(Some(&forward.tree), best, tracker)
            }
            backward => forward.expand(backward.as_ref().map(|end| &end.tree), best, tracker),
        }
    }

    fn may_improve(&self) -> bool {
        let lowest = |end: &HalfSearch<'_>| end.open_list.lowest().map(|rank| rank.value);
        match (lowest(&self.forward), self.backward.as_ref().map(lowest)) {
            (Some(forward), None) => forward / 2 < self.best,
            // Each push changes the colour of one box's square on a chessboard, so with one end
            // to reach, a shorter solution is shorter by two at least.
            (Some(forward), Some(Some(backward))) => {
                (forward + backward).div_ceil(2) + 2 <= self.best
            }
            _ => false,
        }
    }
}

impl<'a> HalfSearch<'a> {
    fn new(
        tree: SearchTree<'a>,
        behind: Option<&'a Rc<DistanceTable>>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut end = Self {
            tree,
            open_list: PriorityQueue::new(),
            ahead: Matching::default(),
            behind: behind.map(|distances| (distances, Matching::default())),
            box_moves: Vec::new(),
        };
        for root in 0..end.tree.nodes.len() {
            end.tree.load(root, tracker)?;
            if let Some(ahead) = end
                .ahead
                .solve(end.tree.distances, &end.tree.layout, tracker)?
            {
                let rank = Rank::new(0, ahead, behind.map(|_| 0));
                end.open_list.push(rank, root, tracker)?;
            }
        }
        Ok(end)
    }

    fn expand(
        &mut self,
        other: Option<&SearchTree<'a>>,
        best: &mut u32,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<SearchStep> {
        let Some((rank, id)) = self.open_list.pop() else {
            return Ok(SearchStep::Exhausted);
        };
        let depth = self.tree.nodes.value(id).depth;
        let was_reached_sooner = depth != !rank.inverted_depth;
        if was_reached_sooner || !self.prepare(id, tracker)? {
            return Ok(SearchStep::Continue);
        }
        let node = SearchNode {
            parent: id,
            depth: depth + 1,
        };
        let mut result = SearchStep::Continue;
        for index in 0..self.box_moves.len() {
            let box_move = self.box_moves[index];
            if self.tree.make_move(box_move, tracker)?
                && let Some((child, ahead)) = self.add_child(box_move, node, *best, tracker)?
            {
                let met = self.tree.meeting(other);
                let left = match met {
                    Some((other, id)) => Some(other.nodes.value(id).depth),
                    None => (other.is_none() && ahead == 0).then_some(0),
                };
                if let Some(left) = left.filter(|left| node.depth + left < *best) {
                    *best = node.depth + left;
                    result = SearchStep::Found(self.tree.path(child, met, tracker)?);
                }
            }
            self.tree.undo_move(box_move);
        }
        Ok(result)
    }

    /// Lists a node's moves and solves its matchings. False if it is a deadlock.
    fn prepare(&mut self, id: NodeId, tracker: &mut BudgetTracker<'_>) -> SearchResult<bool> {
        let tree = &mut self.tree;
        tree.load(id, tracker)?;
        tree.list_moves(id, &mut self.box_moves, tracker)?;
        if self.box_moves.is_empty() {
            return Ok(false);
        }
        if let Some((distances, matching)) = &mut self.behind {
            matching.solve(distances, &tree.layout, tracker)?;
        }
        Ok(self
            .ahead
            .solve(tree.distances, &tree.layout, tracker)?
            .is_some())
    }

    /// Adds the current position to the open list, unless it is pruned. Gives its id and its lower bound.
    fn add_child(
        &mut self,
        box_move: BoxMove,
        node: SearchNode,
        best: u32,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<(NodeId, u32)>> {
        let (nodes, layout) = (&mut self.tree.nodes, &self.tree.layout);
        let known = nodes.find(layout.key());
        if known.is_some_and(|id| nodes.value(id).depth <= node.depth) {
            return Ok(None);
        }
        let ahead = self.ahead.after(self.tree.distances, box_move, tracker)?;
        let Some(ahead) = ahead.filter(|ahead| node.depth + ahead < best) else {
            return Ok(None);
        };
        let behind = match &mut self.behind {
            Some((distances, matching)) => matching.after(distances, box_move, tracker)?,
            None => None,
        };
        let id = match known {
            Some(id) => id,
            None => nodes.add(layout.key(), node, tracker)?,
        };
        nodes.set_value(id, node);
        self.open_list
            .push(Rank::new(node.depth, ahead, behind), id, tracker)?;
        Ok(Some((id, ahead)))
    }
}
