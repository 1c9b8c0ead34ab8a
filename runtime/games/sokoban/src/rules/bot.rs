//! The bot: it plays each stage's stored solution, or else the solver's, and goes on to the next.

use super::{Content, Direction, Input, Level, Sokoban};
use crate::schema::Tile;
use crate::solver::{self, Solvability};

const TICKS_PER_MOVE: u64 = 8;
/// How long it pauses on a cleared stage, in moves.
const PAUSE_MOVES: u32 = 10;

#[derive(Clone, Default)]
pub struct SolverBot {
    /// The grid that the plan is for.
    grid: Vec<Vec<Tile>>,
    plan: Vec<Direction>,
    moves_made: usize,
    moves_waited: u32,
}

impl SolverBot {
    pub(super) fn input(&mut self, game: &Sokoban, content: &Content) -> Option<Input> {
        if !game.tick.is_multiple_of(TICKS_PER_MOVE) {
            return None;
        }
        let stage = game.stage(content);
        if game.is_solved(content) {
            self.moves_waited = (self.moves_waited + 1) % PAUSE_MOVES;
            return content
                .stage_after(&stage.id)
                .filter(|_| self.moves_waited == 0)
                .map(|next| Input::Stage(next.id.clone()));
        }
        if self.grid != stage.grid {
            let level = Level(&stage.grid);
            let search = || match solver::quick_verdict(level) {
                Solvability::Solved(solution) => solution.lurd,
                _ => String::new(),
            };
            let lurd = stage
                .solution
                .clone()
                .filter(|lurd| solver::replay(level, lurd).is_ok())
                .unwrap_or_else(search);
            *self = Self {
                grid: stage.grid.clone(),
                plan: lurd.chars().filter_map(Direction::from_letter).collect(),
                ..Self::default()
            };
        }
        // Someone else has moved the cat.
        if game.attempt.moves as usize != self.moves_made {
            self.moves_made = 0;
            return (game.attempt.moves > 0).then_some(Input::Restart);
        }
        let direction = *self.plan.get(self.moves_made)?;
        self.moves_made += 1;
        Some(Input::Move(direction))
    }
}
