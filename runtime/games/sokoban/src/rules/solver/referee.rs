//! Plays moves through the game's own rules, which have the last word on every solution.

use playbench_core::counted;

use super::Solution;
use crate::rules::{Attempt, Direction, Level};

/// Plays LURD, in either case. The error says which move fails, or that boxes are left.
///
/// The solution that comes back has its capitals on the pushes, and is not marked optimal.
pub fn replay(level: Level<'_>, lurd: &str) -> Result<Solution, String> {
    replay_while(level, lurd, || true)
}

/// Like [`replay`], but asks before each move whether to go on.
pub(super) fn replay_while(
    level: Level<'_>,
    lurd: &str,
    mut may_go_on: impl FnMut() -> bool,
) -> Result<Solution, String> {
    if !level.tile(level.player()).has_player() {
        return Err("the level has no player".to_owned());
    }
    let mut attempt = Attempt::new(level);
    for (number, letter) in (1_usize..).zip(lurd.chars()).take_while(|_| may_go_on()) {
        let direction = Direction::from_letter(letter)
            .ok_or_else(|| format!("move {number} is {letter:?}, not one of l, u, r and d"))?;
        if attempt.step(level, direction).is_none() {
            return Err(if attempt.is_solved(level) {
                format!("move {number} ({letter}) comes after the level is solved")
            } else {
                format!("move {number} ({letter}) is blocked")
            });
        }
    }
    match attempt.solution(level) {
        Some(lurd) => Ok(Solution {
            lurd,
            moves: attempt.moves,
            pushes: attempt.pushes,
            is_optimal: false,
        }),
        None => Err(unfinished(level, &attempt)),
    }
}

fn unfinished(level: Level<'_>, attempt: &Attempt) -> String {
    let moves = counted(attempt.moves as usize, "move");
    match attempt
        .boxes
        .iter()
        .filter(|&&at| !level.is_goal(at))
        .count()
    {
        0 => "the level has no box, so no moves solve it".to_owned(),
        1 => format!("1 box is left off the goals after {moves}"),
        left => format!("{left} boxes are left off the goals after {moves}"),
    }
}
