//! The fewest times that a solution takes up another box: an A* search in which a macro move costs one.

use super::board::{SearchBoard, SearchDirection};
use super::budget::{BudgetTracker, SearchResult};
use super::layout::Layout;
use super::macro_moves::MacroMover;
use super::transposition::PriorityQueue;
use super::tree::{SearchNode, SearchTree};
use super::{Budget, Puzzle};
use crate::level::Level;

/// The fewest box changes of any solution, and the states that finding them took. The first push counts as a change.
///
/// There are none if the level is unsolvable, or the budget ends first.
pub(crate) fn fewest_box_changes(
    level: Level<'_>,
    budget: Budget,
    should_stop: &dyn Fn() -> bool,
) -> (Option<u32>, u64) {
    let mut tracker = BudgetTracker::new(budget, should_stop);
    let changes = search(level, &mut tracker).ok().flatten();
    (changes, tracker.states())
}

/// Each of them takes a change at least.
fn off_goals(board: &SearchBoard, layout: &Layout) -> u32 {
    layout.boxes().filter(|&at| !board.is_goal(at)).count() as u32
}

fn search(level: Level<'_>, tracker: &mut BudgetTracker<'_>) -> SearchResult<Option<u32>> {
    let Some(puzzle) = Puzzle::new(level, tracker)? else {
        return Ok(None);
    };
    let (board, distances) = (&puzzle.board, &puzzle.push_distances);
    let mut tree = SearchTree::new(board, SearchDirection::Forward, distances, tracker)?;
    let mut mover = MacroMover::new(board, tracker)?;
    let (mut open_list, mut box_moves) = (PriorityQueue::new(), Vec::new());
    let ahead = off_goals(board, &tree.layout);
    open_list.push((ahead, ahead), 0, tracker)?;
    while let Some(((total, ahead), parent)) = open_list.pop() {
        let depth = tree.nodes.value(parent).depth;
        if ahead == 0 {
            return Ok(Some(total));
        }
        if depth + ahead < total {
            continue;
        }
        // Corrals prune nothing here, since the order of the pushes is what is counted.
        tree.load(parent, tracker)?;
        box_moves.clear();
        for from in tree.layout.boxes().filter(|&from| tree.can_move(from)) {
            let all = mover.moves_with_round_trips(&tree, from, tracker)?;
            box_moves.extend(all.iter().map(|found| found.box_move));
        }
        let depth = depth + 1;
        for &box_move in box_moves.iter().filter(|&&own| distances.allows(own)) {
            if tree.make_move(box_move, tracker)? {
                let known = tree.nodes.find(tree.layout.key());
                if known.is_none_or(|id| depth < tree.nodes.value(id).depth) {
                    let id = known.map_or_else(|| tree.add_child(parent, tracker), Ok)?;
                    tree.nodes.set_value(id, SearchNode { parent, depth });
                    let ahead = off_goals(board, &tree.layout);
                    open_list.push((depth + ahead, ahead), id, tracker)?;
                }
            }
            tree.undo_move(box_move);
        }
    }
    Ok(None)
}
