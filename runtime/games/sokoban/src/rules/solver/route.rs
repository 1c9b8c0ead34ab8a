//! Spells out a path of positions as the player's moves.

use super::board::{Board, Motion, Shift, Square};
use super::layout::{Layout, extra_box, player_of};
use super::meter::{Meter, Metered, Stopped};
use super::stances::Stances;
use super::tree::Path;
use crate::rules::Direction;

/// What a move takes up: its letter here, in the replay and in the solution, with room to grow.
const BYTES_PER_MOVE: usize = 10;

/// A path that cannot be followed would be a bug, and stops the solver short of a verdict.
pub(super) fn lurd(board: &Board, path: &Path, meter: &mut Meter<'_>) -> Metered<String> {
    let (mut layout, mut lurd) = (Layout::start(board), String::new());
    for position in path.iter().skip(1) {
        for push in pushes_to(board, &layout, position, meter)? {
            meter.spend(3 * board.size())?;
            let mut moves = walk(board, &layout, push.player_before).ok_or(Stopped)?;
            moves.extend(direction(board, push.from, push.to));
            meter.claim(BYTES_PER_MOVE * moves.len())?;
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

fn direction(board: &Board, from: Square, to: Square) -> Option<Direction> {
    let way = board.neighbours(from).iter().position(|&next| next == to)?;
    Some(Direction::ALL[way])
}

/// The fewest pushes of one box that turn the layout into the position `key`.
fn pushes_to(
    board: &Board,
    layout: &Layout,
    key: &[u64],
    meter: &mut Meter<'_>,
) -> Metered<Vec<Shift>> {
    let from = extra_box(layout.key(), key).ok_or(Stopped)?;
    let to = extra_box(key, layout.key()).ok_or(Stopped)?;
    let stances = Stances::new(board, |at| at == from || layout.is_free(at), meter)?;
    let (start, end) = (
        stances.of(from, layout.player()),
        stances.of(to, player_of(key)),
    );
    let reached = stances.explore(board, Motion::Push, [start], meter)?;
    let mut last = (reached.iter().find(|reached| reached.stance == end)).ok_or(Stopped)?;
    let mut pushes = Vec::new();
    while let Some((before, push)) = last.by {
        pushes.push(push);
        last = &reached[before as usize];
    }
    pushes.reverse();
    Ok(pushes)
}

/// The shortest walk to `target`. It is searched from there, so that it can be read off forward.
fn walk(board: &Board, layout: &Layout, target: Square) -> Option<Vec<Direction>> {
    let mut onward = vec![None; board.size()];
    let (mut queue, mut head) = (vec![target], 0);
    onward[target as usize] = Some(target);
    while onward[layout.player() as usize].is_none() {
        let square = *queue.get(head)?;
        for next in board.neighbours(square) {
            if layout.is_free(next) && onward[next as usize].is_none() {
                onward[next as usize] = Some(square);
                queue.push(next);
            }
        }
        head += 1;
    }
    let (mut moves, mut square) = (Vec::new(), layout.player());
    while square != target {
        let next = onward[square as usize]?;
        moves.push(direction(board, square, next)?);
        square = next;
    }
    Some(moves)
}
