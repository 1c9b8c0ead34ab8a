//! Finds the order in which the goals can be filled, by emptying them.
//!
//! It pulls boxes from the end of the level. A box that can be pulled to enough of the squares where
//! boxes start is taken off the board. When none can, boxes are parked out of the way.

use std::rc::Rc;

use super::Puzzle;
use super::board::{BoxMove, SearchBoard, SearchDirection, Square, WALL};
use super::box_states::BoxStates;
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;
use super::feature_space::{Candidate, FeatureSpace, feature};
use super::layout::boxes_of;
use super::macro_moves::MacroMover;
use super::square_set::SquareSet;
use super::transposition::NodeId;
use super::tree::{Path, SearchTree};

/// After so many positions in which no box comes off the board, fewer starting squares will do.
const MAX_POSITIONS_PER_BOX: u32 = 1500;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    boxes: u8,
    on_goals: u8,
    regions: u8,
}

/// For a box that comes off: the regions left, the starting squares that it misses, and its distance to the farthest.
/// For one that is parked: the regions, the boxes on goals, and how near it is to a goal.
type Score = [u8; 3];

struct PlanSearch<'a> {
    puzzle: &'a Puzzle,
    pulls: &'a Rc<DistanceTable>,
    mover: &'a mut MacroMover,
    starts: SquareSet,
    /// How many starting squares a box must reach to come off the board.
    min_starts: usize,
}

/// The most boxes that can come to one square without crossing a goal.
pub(super) fn most_starts(
    board: &SearchBoard,
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<usize> {
    let box_states = BoxStates::new(board, |square| !board.is_goal(square), tracker)?;
    let mut counts = vec![0; box_states.count()];
    for &start in board.boxes.iter().filter(|&&at| !board.is_goal(at)) {
        let from = box_states.all_at(start);
        for reached in box_states.explore(board, SearchDirection::Forward, from, tracker)? {
            counts[reached.box_state as usize] += 1;
        }
    }
    Ok(counts.into_iter().max().unwrap_or(0))
}

/// Positions from the end of the level to the one with the fewest boxes that the search finds.
///
/// `min_starts` is halved each time that it gets stuck.
pub(super) fn empty_goals(
    puzzle: &Puzzle,
    pulls: &Rc<DistanceTable>,
    mover: &mut MacroMover,
    min_starts: usize,
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<Path> {
    let board = &puzzle.board;
    let mut search = PlanSearch {
        puzzle,
        pulls,
        mover,
        starts: SquareSet::new(board, board.boxes.iter().copied()),
        min_starts: min_starts.max(1),
    };
    let (mut path, mut boxes) = (Path::new(), board.goals.clone());
    while !boxes.is_empty() && search.min_starts > 0 {
        let bytes_before = tracker.bytes();
        path.pop();
        path.extend(search.search(&boxes, tracker)?);
        tracker.release_memory(tracker.bytes() - bytes_before);
        boxes = path.last().iter().flat_map(|key| boxes_of(key)).collect();
        search.min_starts /= 2;
    }
    Ok(path)
}

impl PlanSearch<'_> {
    fn search(&mut self, boxes: &[Square], tracker: &mut BudgetTracker<'_>) -> SearchResult<Path> {
        let (board, direction) = (&self.puzzle.board, SearchDirection::Backward);
        let mut tree = SearchTree::with_boxes(board, direction, self.pulls, boxes, tracker)?;
        let mut space = FeatureSpace::new();
        for root in 0..tree.nodes.len() {
            self.expand(&mut tree, &mut space, root, 0, tracker)?;
        }
        let (mut best, mut fewest) = (0, boxes.len());
        while fewest > 0
            && tree.nodes.len() - best < MAX_POSITIONS_PER_BOX
            && let Some(choice) = space.choose()
        {
            let BoxMove { from, to, .. } = choice.box_move;
            tracker.count_steps(2 * board.size())?;
            tree.layout.load(tree.nodes.key(choice.parent));
            tree.layout.toggle(from);
            if to != WALL {
                tree.layout.toggle(to);
            }
            tree.layout.place_player(choice.box_move.player_after);
            tree.regions.normalize_player(board, &mut tree.layout);
            let is_new = tree.nodes.find(tree.layout.key()).is_none();
            if is_new {
                let id = tree.add_child(choice.parent, tracker)?;
                let left = self.expand(&mut tree, &mut space, id, choice.weight, tracker)?;
                if left < fewest {
                    (best, fewest) = (id, left);
                }
            }
            space.finish(&choice, !is_new, tracker)?;
        }
        let mut path = tree.path_to_root(best, tracker)?;
        path.reverse();
        Ok(path)
    }

    /// Adds a node's moves: those that take a box off, or if there are none, those that park one. Gives its boxes.
    fn expand(
        &mut self,
        tree: &mut SearchTree<'_>,
        space: &mut FeatureSpace<Features, Score>,
        id: NodeId,
        weight: u32,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<usize> {
        let board = tree.board;
        tree.load(id, tracker)?;
        let boxes = Vec::from_iter(tree.layout.boxes());
        let own = Features {
            boxes: feature(boxes.len()),
            on_goals: feature(boxes.iter().filter(|&&at| board.is_goal(at)).count()),
            regions: feature(tree.regions.count()),
        };
        let (mut removals, mut parkings) = (Vec::new(), Vec::new());
        for &from in &boxes {
            if !tree.can_move(from) {
                continue;
            }
            let moves = self.mover.moves(tree, from, tracker)?;
            let (mut reached, mut farthest) = (Vec::new(), None);
            for pull in moves {
                if self.starts.contains(pull.box_move.to) && !reached.contains(&pull.box_move.to) {
                    reached.push(pull.box_move.to);
                    farthest = Some(pull);
                }
            }
            if let Some(farthest) = farthest
                && reached.len() >= self.min_starts.min(boxes.len())
            {
                let regions = moves.iter().map(|pull| feature(pull.regions)).min();
                let unreached = feature(board.boxes.len() - reached.len());
                let score = [regions.unwrap_or(0), unreached, feature(farthest.length)];
                let box_move = BoxMove {
                    to: WALL,
                    ..farthest.box_move
                };
                removals.push(Candidate::new(box_move, score, &[true]));
            }
            for pull in moves.iter().filter(|pull| self.pulls.allows(pull.box_move)) {
                let [left, entered] = [from, pull.box_move.to].map(|at| board.is_goal(at));
                let on_goals = own.on_goals - u8::from(left) + u8::from(entered);
                let distance = feature(self.puzzle.push_distances.distance_after(pull.box_move));
                let score = [feature(pull.regions), on_goals, u8::MAX - distance];
                let improves = [score[0] < own.regions, on_goals < own.on_goals];
                parkings.push(Candidate::new(pull.box_move, score, &improves));
            }
        }
        let mut candidates = if removals.is_empty() {
            parkings
        } else {
            removals
        };
        space.add(id, own, weight, &mut candidates, tracker)?;
        Ok(boxes.len())
    }
}
