//! A level as a file gives it, whatever the format, and the checks that make it an entry.

use playbench_core::limits::MAX_FILE_BYTES;

use super::board::{BoardReader, Notation, NumberedLine};
use super::{BadLevel, Entry, Hashes, run_length};
use crate::level::Level;
use crate::schema::Tile;
use crate::solver;

/// A longer solution is dropped.
const MAX_MOVES: usize = 1_000_000;

/// A move checks every box, and checking this many costs as much as one cell does.
const BOXES_PER_CELL: usize = 16;

/// A level whose rows and solutions are still text.
#[derive(Default)]
pub(super) struct RawLevel {
    pub(super) line: usize,
    pub(super) rows: Vec<NumberedLine>,
    pub(super) notation: Notation,
    pub(super) id: Option<String>,
    pub(super) title: Option<String>,
    pub(super) author: Option<String>,
    /// Its `Stage-Hash:` line.
    pub(super) exported: Option<NumberedLine>,
    /// Whether the title is a line of its own, with no `Title:`.
    pub(super) has_bare_title: bool,
    /// Texts that may be solutions, not yet expanded.
    pub(super) solutions: Vec<String>,
}

/// How many more cells and moves a file may expand to, so that a small one cannot fill the memory.
pub(super) struct ExpansionBudget(pub(super) usize);

impl Default for ExpansionBudget {
    fn default() -> Self {
        Self(MAX_FILE_BYTES as usize)
    }
}

impl ExpansionBudget {
    fn consume(&mut self, amount: usize) {
        self.0 = self.0.saturating_sub(amount);
    }
}

impl RawLevel {
    /// `RR` between two boards is the second one's title, unless it solves the first.
    pub(super) fn drop_title_if_solution_of(&mut self, previous: &Entry) {
        if let (true, Some(title), Some(solution)) =
            (self.has_bare_title, &self.title, &previous.solution)
            && run_length::expand(&title.replace(' ', ""), solution.len())
                .is_ok_and(|moves| moves.eq_ignore_ascii_case(solution))
        {
            self.title = None;
        }
    }

    pub(super) fn finish(
        self,
        level: usize,
        budget: &mut ExpansionBudget,
    ) -> Result<Entry, BadLevel> {
        let bad = |line, reason| BadLevel {
            level,
            line,
            reason,
        };
        if budget.0 == 0 {
            let reason = format!("the file expands to more than {} MB", MAX_FILE_BYTES >> 20);
            return Err(bad(self.line, reason));
        }
        let mut reader = BoardReader::default();
        let indentation = shared_tabs(&self.rows);
        for (line, text) in &self.rows {
            if let Err(error) = reader.add_line(&text[indentation..], self.notation) {
                budget.consume(reader.area());
                return Err(bad(*line, error.to_string()));
            }
        }
        budget.consume(reader.area());
        let grid =
            (reader.finish(self.notation)).map_err(|error| bad(self.line, error.to_string()))?;
        let exported = self.exported.as_ref().map(|(line, text)| {
            let reason =
                "its `Stage-Hash:` is damaged: without that line, it is imported as it stands";
            Hashes::parse(text).ok_or_else(|| bad(*line, reason.to_owned()))
        });
        Ok(Entry {
            exported: exported.transpose()?,
            solution: (self.solutions.iter()).find_map(|text| replayed(&grid, text, budget)),
            grid,
            id: self.id,
            title: self.title,
            author: self.author,
            line: self.line,
        })
    }
}

/// The length of the indentation that all rows share, as far as its last tab. Spaces after that are margin.
fn shared_tabs(rows: &[NumberedLine]) -> usize {
    let Some((_, first)) = rows.first() else {
        return 0;
    };
    let mut length = first.len() - first.trim_start_matches([' ', '\t']).len();
    for (_, row) in rows {
        let pairs = first[..length].bytes().zip(row.bytes());
        length = pairs.take_while(|(one, other)| one == other).count();
    }
    first[..length].rfind('\t').map_or(0, |tab| tab + 1)
}

fn replayed(grid: &[Vec<Tile>], text: &str, budget: &mut ExpansionBudget) -> Option<String> {
    let text: String = text.split_whitespace().collect();
    let moves = run_length::expand(&text, MAX_MOVES.min(budget.0)).ok()?;
    let level = Level(grid);
    let cost_of_move = 1 + level.boxes().len() / BOXES_PER_CELL;
    let cost = moves.len().saturating_mul(cost_of_move);
    if cost > budget.0 {
        return None;
    }
    budget.consume(cost + level.size().iter().product::<usize>());
    Some(solver::replay(level, &moves).ok()?.lurd)
}
