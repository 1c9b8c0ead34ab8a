//! Turns a path of positions into the player's moves.

use super::board::{BoxMove, SearchBoard, SearchDirection, Square};
use super::box_states::BoxStates;
use super::budget::{BudgetTracker, SearchResult, Stopped};
use super::layout::{Layout, extra_box, player_of};
use super::tree::Path;
use crate::level::Direction;

/// What a move takes up: its letter here, in the replay and in the solution, with room to grow.
const BYTES_PER_MOVE: usize = 10;

/// A path that cannot be followed would be a bug, and stops the solver short of a verdict.
pub(super) fn lurd(
    board: &SearchBoard,
    path: &Path,
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<String> {
    let (mut layout, mut lurd) = (Layout::start(board), String::new());
    for position in path.iter().skip(1) {
        for push in pushes_to(board, &layout, position, tracker)? {
            tracker.count_steps(3 * board.size())?;
            let mut moves = walk(board, &layout, push.player_before).ok_or(Stopped)?;
            moves.extend(direction_between(board, push.from, push.to));
            tracker.reserve_memory(BYTES_PER_MOVE * moves.len())?;
            lurd.extend(moves.into_iter().map(Direction::letter));
            layout.move_box(push.from, push.to);
            layout.place_player(push.player_after);
            // A box that passes over a spare goal can end the game early.
            if layout.boxes().all(|square| board.is_goal(square)) {
                return Ok(lurd);
            }
        }
    }
    Ok(lurd)
}

fn direction_between(board: &SearchBoard, from: Square, to: Square) -> Option<Direction> {
    let side = board.neighbours(from).iter().position(|&next| next == to)?;
    Some(Direction::ALL[side])
}

/// The fewest pushes of one box that turn the layout into the position `key`.
fn pushes_to(
    board: &SearchBoard,
    layout: &Layout,
    key: &[u64],
    tracker: &mut BudgetTracker<'_>,
) -> SearchResult<Vec<BoxMove>> {
    let from = extra_box(layout.key(), key).ok_or(Stopped)?;
    let to = extra_box(key, layout.key()).ok_or(Stopped)?;
    let box_states = BoxStates::new(board, |at| at == from || layout.is_free(at), tracker)?;
    let (start, end) = (
        box_states.of(from, layout.player()),
        box_states.of(to, player_of(key)),
    );
    let reached = box_states.explore(board, SearchDirection::Forward, [start], tracker)?;
    let mut last = (reached.iter().find(|reached| reached.box_state == end)).ok_or(Stopped)?;
    let mut pushes = Vec::new();
    while let Some((before, push)) = last.predecessor {
        pushes.push(push);
        last = &reached[before as usize];
    }
    pushes.reverse();
    Ok(pushes)
}

/// The shortest walk to `target`. It is searched from there, so that it can be read off forward.
fn walk(board: &SearchBoard, layout: &Layout, target: Square) -> Option<Vec<Direction>> {
    let mut next_square = vec![None; board.size()];
    let (mut queue, mut head) = (vec![target], 0);
    next_square[target as usize] = Some(target);
    while next_square[layout.player() as usize].is_none() {
        let square = *queue.get(head)?;
        for next in board.neighbours(square) {
            if layout.is_free(next) && next_square[next as usize].is_none() {
                next_square[next as usize] = Some(square);
                queue.push(next);
            }
        }
        head += 1;
    }
    let (mut moves, mut square) = (Vec::new(), layout.player());
    while square != target {
        let next = next_square[square as usize]?;
        moves.push(direction_between(board, square, next)?);
        square = next;
    }
    Some(moves)
}
