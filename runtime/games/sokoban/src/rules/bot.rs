//! The bot: it plays each stage's stored solution, or else the solver's, and goes on to the next.

use super::solver::{self, Verdict};
use super::{Content, Direction, Input, Level, Sokoban};
use crate::schema::Tile;

const TICKS_PER_MOVE: u64 = 8;
/// How many moves' time it looks at a cleared stage.
const PAUSE_MOVES: u32 = 10;

#[derive(Clone, Default)]
pub struct Bot {
    /// The grid that the plan is for.
    grid: Vec<Vec<Tile>>,
    plan: Vec<Direction>,
    made: usize,
    waited: u32,
}

impl Bot {
    pub(super) fn input(&mut self, game: &Sokoban, content: &Content) -> Option<Input> {
        let stage =
            Some(game.stage(content)).filter(|_| game.tick.is_multiple_of(TICKS_PER_MOVE))?;
        if game.is_solved(content) {
            self.waited = (self.waited + 1) % PAUSE_MOVES;
            return content
                .stage_after(&stage.id)
                .filter(|_| self.waited == 0)
                .map(|next| Input::Stage(next.id.clone()));
        }
        if self.grid != stage.grid {
            let level = Level(&stage.grid);
            let search = || match solver::quick_verdict(level) {
                Verdict::Solved(solution) => solution.lurd,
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
        if game.attempt.moves as usize != self.made {
            self.made = 0;
            return (game.attempt.moves > 0).then_some(Input::Restart);
        }
        let direction = *self.plan.get(self.made)?;
        self.made += 1;
        Some(Input::Move(direction))
    }
}
