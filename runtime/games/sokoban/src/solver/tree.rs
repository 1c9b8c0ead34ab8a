//! The nodes reached from one end of the level, and the moves worth trying from each.

use std::rc::Rc;

use super::board::{BoxMove, SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::corral::{Corral, PositionView};
use super::corral_deadlock::CorralDeadlocks;
use super::distances::{DistanceCache, DistanceTable};
use super::freeze::FreezeDetector;
use super::layout::{Layout, REACHABLE_AREA, Regions, extra_box};
use super::matching::Matching;
use super::transposition::{NodeId, TranspositionTable};

/// Positions from the start to the end, each one box away from the last.
pub(super) type Path = Vec<Vec<u64>>;

/// What one step of a search came to.
pub(super) enum SearchStep {
    Continue,
    Found(Path),
    /// There is no solution, or none better than one already found.
    Exhausted,
}

/// How a position was reached.
#[derive(Clone, Copy)]
pub(super) struct SearchNode {
    /// A root is its own parent.
    pub(super) parent: NodeId,
    pub(super) depth: u32,
}

/// The nodes of one search, and the position that it is expanding.
pub(super) struct SearchTree<'a> {
    pub(super) board: &'a SearchBoard,
    pub(super) direction: SearchDirection,
    pub(super) distances: &'a Rc<DistanceTable>,
    pub(super) nodes: TranspositionTable<SearchNode>,
    /// The current position.
    pub(super) layout: Layout,
    pub(super) regions: Regions,
    pub(super) freeze_detector: FreezeDetector,
    corral: Corral,
    corral_deadlocks: CorralDeadlocks,
}

impl<'a> SearchTree<'a> {
    /// A tree that holds its roots: the start, or the end with the player in each of its regions.
    pub(super) fn new(
        board: &'a SearchBoard,
        direction: SearchDirection,
        distances: &'a Rc<DistanceTable>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let boxes = board.targets(direction.reversed());
        Self::with_boxes(board, direction, distances, boxes, tracker)
    }

    /// Likewise, with the boxes elsewhere.
    pub(super) fn with_boxes(
        board: &'a SearchBoard,
        direction: SearchDirection,
        distances: &'a Rc<DistanceTable>,
        boxes: &[Square],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut layout = Layout::new(board, boxes, board.player);
        let (mut nodes, mut regions) = (
            TranspositionTable::new(layout.key().len()),
            Regions::new(board),
        );
        let mut is_tried = vec![false; board.size()];
        for player in board.squares() {
            let is_root = match direction {
                SearchDirection::Forward => player == board.player,
                SearchDirection::Backward => layout.is_free(player) && !is_tried[player as usize],
            };
            if is_root {
                tracker.count_steps(board.size())?;
                layout.place_player(player);
                regions.normalize_player(board, &mut layout);
                for &square in regions.squares(REACHABLE_AREA) {
                    is_tried[square as usize] = true;
                }
                let parent = nodes.len();
                nodes.add(layout.key(), SearchNode { parent, depth: 0 }, tracker)?;
            }
        }
        Ok(Self {
            board,
            direction,
            distances,
            nodes,
            layout,
            regions,
            freeze_detector: FreezeDetector::new(board),
            corral: Corral::new(board),
            corral_deadlocks: CorralDeadlocks::new(board),
        })
    }

    /// Makes a node the current position, with all its regions labelled.
    pub(super) fn load(&mut self, id: NodeId, tracker: &mut BudgetTracker<'_>) -> SearchResult<()> {
        self.layout.load(self.nodes.key(id));
        self.label_regions(tracker)
    }

    pub(super) fn label_regions(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<()> {
        tracker.count_steps(64 + 2 * self.board.size())?;
        self.regions.normalize_player(self.board, &mut self.layout);
        self.regions.label_corrals(self.board);
        Ok(())
    }

    /// The moves of a box by one square that the player can make, except those to a dead square.
    #[inline]
    fn moves_of(&self, square: Square) -> impl Iterator<Item = BoxMove> {
        (self.board.box_moves(self.direction, square)).filter(|&box_move| {
            self.regions.is_reachable(box_move.player_before)
                && self.layout.is_free(box_move.to)
                && (self.direction == SearchDirection::Forward
                    || self.layout.is_free(box_move.player_after))
                && self.distances.allows(box_move)
        })
    }

    pub(super) fn can_move(&self, square: Square) -> bool {
        self.moves_of(square).next().is_some()
    }

    /// Lists moves from the current position. If it can be solved, one of them starts a shortest solution.
    pub(super) fn list_moves(
        &mut self,
        id: NodeId,
        box_moves: &mut Vec<BoxMove>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let (board, distances, layout, regions) =
            (self.board, &**self.distances, &self.layout, &self.regions);
        box_moves.clear();
        for square in layout.boxes() {
            box_moves.extend(self.moves_of(square));
        }
        if self.direction == SearchDirection::Backward || regions.count() == 1 {
            return Ok(());
        }
        let view = PositionView {
            board,
            distances,
            layout,
            regions,
        };
        self.corral.prune(view, box_moves, tracker)?;
        let parent = self.nodes.key(self.nodes.value(id).parent);
        if let Some(pushed) = extra_box(layout.key(), parent)
            && !box_moves.is_empty()
            && self.corral_deadlocks.is_deadlock(view, pushed, tracker)?
        {
            box_moves.clear();
        }
        Ok(())
    }

    /// Loads a node, lists its moves and solves its matching, with frozen boxes as walls.
    ///
    /// None if it is a deadlock. Otherwise the distances around those boxes.
    pub(super) fn prepare(
        &mut self,
        id: NodeId,
        box_moves: &mut Vec<BoxMove>,
        matching: &mut Matching,
        cache: &mut DistanceCache,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<Rc<DistanceTable>>> {
        self.load(id, tracker)?;
        self.list_moves(id, box_moves, tracker)?;
        if box_moves.is_empty() {
            return Ok(None);
        }
        let frozen = match self.direction {
            SearchDirection::Forward => {
                (self.freeze_detector)
                    .all_frozen(self.board, &self.layout, |at| self.distances.is_live(at))
            }
            SearchDirection::Backward => &[],
        };
        if frozen.iter().any(|&square| !self.board.is_goal(square)) {
            return Ok(None);
        }
        let distances = if frozen.is_empty() {
            Rc::clone(self.distances)
        } else {
            cache.get_or_compute(self.board, frozen, tracker)?
        };
        box_moves.retain(|box_move| !frozen.contains(&box_move.from));
        let bound = matching.solve(&distances, &self.layout, tracker)?;
        Ok(bound.map(|_| distances))
    }

    /// Adds the current position as a child of `parent`, in a search that does not count depths.
    pub(super) fn add_child(
        &mut self,
        parent: NodeId,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<NodeId> {
        let node = SearchNode { parent, depth: 0 };
        self.nodes.add(self.layout.key(), node, tracker)
    }

    /// The first of these trees that has the current position, and its node there.
    pub(super) fn meeting<'b>(
        &self,
        others: impl IntoIterator<Item = &'b Self>,
    ) -> Option<(&'b Self, NodeId)> {
        let key = self.layout.key();
        (others.into_iter()).find_map(|other| Some((other, other.nodes.find(key)?)))
    }

    /// Makes a move, to be taken back by [`Self::undo_move`]. False if it freezes a box off the goals.
    pub(super) fn make_move(
        &mut self,
        box_move: BoxMove,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<bool> {
        tracker.count_state()?;
        tracker.count_steps(self.board.size())?;
        let (board, layout) = (self.board, &mut self.layout);
        layout.move_box(box_move.from, box_move.to);
        if self.direction == SearchDirection::Forward
            && self
                .freeze_detector
                .is_deadlock(board, self.distances, layout, box_move.to)
        {
            return Ok(false);
        }
        layout.place_player(box_move.player_after);
        self.regions.normalize_player(board, layout);
        Ok(true)
    }

    pub(super) fn undo_move(&mut self, box_move: BoxMove) {
        self.layout.move_box(box_move.to, box_move.from);
    }

    /// The path from the start to the end through a position that `other`, if any, has too.
    pub(super) fn path(
        &self,
        id: NodeId,
        other: Option<(&Self, NodeId)>,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Path> {
        let mut path = self.path_to_root(id, tracker)?;
        path.reverse();
        if let Some((other, id)) = other {
            path.extend(other.path_to_root(id, tracker)?.into_iter().skip(1));
        }
        if self.direction == SearchDirection::Backward {
            path.reverse();
        }
        Ok(path)
    }

    pub(super) fn path_to_root(
        &self,
        mut id: NodeId,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Path> {
        let mut path = Vec::new();
        loop {
            let key = self.nodes.key(id);
            tracker.reserve_memory(size_of_val(key) + 96)?;
            path.push(key.to_vec());
            match self.nodes.value(id).parent {
                parent if parent == id => return Ok(path),
                parent => id = parent,
            }
        }
    }
}
