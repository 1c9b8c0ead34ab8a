//! Plays moves through the game's own rules, which verify every solution.

use playbench_core::counted;

use super::Solution;
use crate::attempt::Attempt;
use crate::level::{Direction, Level};

/// Why moves are no solution. Moves are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolutionError {
    #[error("the level has no player")]
    NoPlayer,
    #[error("the level has no box, so no moves solve it")]
    NoBox,
    #[error("move {number} is {letter:?}, not one of l, u, r and d")]
    UnknownLetter { number: usize, letter: char },
    #[error("move {number} ({letter}) comes after the level is solved")]
    AlreadySolved { number: usize, letter: char },
    #[error("move {number} ({letter}) is blocked")]
    Blocked { number: usize, letter: char },
    #[error(
        "{boxes} {} left off the goals after {}",
        if *.boxes == 1 { "box is" } else { "boxes are" },
        counted(*.moves, "move")
    )]
    BoxesLeft { boxes: usize, moves: usize },
}

/// Plays LURD, in either case.
///
/// The solution that comes back has its capitals on the pushes, and is not marked optimal.
pub fn replay(level: Level<'_>, lurd: &str) -> Result<Solution, SolutionError> {
    replay_while(level, lurd, || true)
}

/// Like [`replay`], but asks before each move whether to go on.
pub(super) fn replay_while(
    level: Level<'_>,
    lurd: &str,
    mut should_continue: impl FnMut() -> bool,
) -> Result<Solution, SolutionError> {
    if !level.tile(level.player()).has_player() {
        return Err(SolutionError::NoPlayer);
    }
    let mut attempt = Attempt::new(level);
    for (number, letter) in (1_usize..)
        .zip(lurd.chars())
        .take_while(|_| should_continue())
    {
        let direction = Direction::from_letter(letter)
            .ok_or(SolutionError::UnknownLetter { number, letter })?;
        if attempt.step(level, direction).is_none() {
            return Err(if attempt.is_solved(level) {
                SolutionError::AlreadySolved { number, letter }
            } else {
                SolutionError::Blocked { number, letter }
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

fn unfinished(level: Level<'_>, attempt: &Attempt) -> SolutionError {
    let off_goals = attempt.boxes.iter().filter(|&&at| !level.is_goal(at));
    match off_goals.count() {
        0 => SolutionError::NoBox,
        boxes => SolutionError::BoxesLeft {
            boxes,
            moves: attempt.moves as usize,
        },
    }
}
