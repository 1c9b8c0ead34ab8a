//! The fewest small edits that make an unsolvable stage solvable: a breadth-first search over edits.

use std::collections::{BTreeSet, HashSet};

use super::edits::{Edit, Piece, around};
use super::{Invention, Locked, ShouldStop};
use crate::level::{Level, TileRows};
use crate::schema::Tile;
use crate::solver::{self, Budget, Mode, Solution, Solvability};

const STATES: u64 = 4_000_000;
const STATES_PER_GRID: u64 = 100_000;

/// How many ways are offered.
const MAX_OFFERED: usize = 8;

/// Taking away an inner wall, moving a box or a goal by one cell, and moving the player past boxes.
/// If goals are too few, only adding one or taking a box away can help.
fn edits(level: Level<'_>) -> Vec<Edit> {
    let (boxes, goals, player) = (level.boxes(), level.goals(), level.player());
    let mut edits = Vec::new();
    if goals.len() < boxes.len() {
        edits.extend(boxes.iter().map(|&cell| Edit::Remove(Piece::Box, cell)));
        let floor = level
            .cells()
            .filter(|&cell| level.tile(cell) == Tile::Floor);
        // The ways to add more goals than two are too many to try.
        if boxes.len() - goals.len() <= 2 {
            edits.extend(floor.map(|cell| Edit::Add(Piece::Goal, cell)));
        }
        return edits;
    }
    let walls = level.cells().filter(|&cell| level.tile(cell) == Tile::Wall);
    edits.extend(walls.map(Edit::ToggleWall));
    for (piece, cells) in [(Piece::Box, boxes), (Piece::Goal, goals)] {
        for from in cells {
            edits.extend(around(from).map(|to| Edit::Move(piece, from, to)));
        }
    }
    let is_free = |cell| !level.tile(cell).has_box();
    let mut seen = level.area(player, is_free);
    for cell in level.cells().filter(|&at| level.is_open(at) && is_free(at)) {
        if !seen.contains(&cell) {
            seen.extend(level.area(cell, is_free));
            edits.push(Edit::Move(Piece::Player, player, cell));
        }
    }
    edits
}

/// Solvable versions that take the fewest edits, the easiest first. There are none if the budget ends first.
pub fn mend(grid: &TileRows, locked: &Locked, should_stop: ShouldStop<'_>) -> Vec<Invention> {
    let (mut layer, mut found, mut spent) = (vec![Vec::new()], Vec::new(), 0);
    let mut seen = HashSet::from([hash(grid)]);
    let cost_of_edit = 1 + Level(grid).cells().count() as u64 / 32;
    let edited = |edits: &[Edit]| {
        let mut grid = grid.clone();
        (edits.iter().all(|edit| edit.apply(&mut grid, locked))).then_some(grid)
    };
    while found.is_empty() && !layer.is_empty() {
        for before in std::mem::take(&mut layer) {
            let Some(parent) = edited(&before).filter(|_| spent < STATES) else {
                break;
            };
            for edit in edits(Level(&parent)) {
                if spent >= STATES || should_stop() {
                    break;
                }
                spent += cost_of_edit;
                let all = [&before[..], &[edit]].concat();
                let Some(child) = edited(&all).filter(|child| seen.insert(hash(child))) else {
                    continue;
                };
                let budget = Budget::of_states(STATES_PER_GRID);
                let outcome = solver::solve(Level(&child), Mode::Quick, budget, should_stop);
                spent += cost_of_edit + outcome.states;
                match outcome.verdict {
                    Solvability::Solved(solution) if solution.pushes > 0 => {
                        found.push((edit, child, solution));
                    }
                    _ => layer.push(all),
                }
            }
        }
    }
    offered(found, should_stop)
}

fn hash(grid: &TileRows) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&Vec::from_iter(
        grid.iter().flatten().map(|&tile| tile as u8),
    ))
}

/// Some of each kind of edit. Of one kind, those that leave the most to do come first.
fn offered(
    mut found: Vec<(Edit, TileRows, Solution)>,
    should_stop: ShouldStop<'_>,
) -> Vec<Invention> {
    found.sort_by_key(|(_, _, solution)| std::cmp::Reverse(solution.pushes));
    let kind = |edit: Edit| match edit {
        Edit::ToggleWall(_) => None,
        Edit::Add(piece, _) | Edit::Remove(piece, _) | Edit::Move(piece, ..) => Some(piece),
    };
    let mut stages = Vec::new();
    while stages.len() < MAX_OFFERED && !found.is_empty() && !should_stop() {
        let mut kinds = BTreeSet::new();
        let firsts = found.extract_if(.., |(edit, ..)| kinds.insert(kind(*edit)));
        for (_, grid, quick) in firsts.take(MAX_OFFERED - stages.len()) {
            let budget = Budget::of_states(STATES_PER_GRID);
            let fewest = solver::solve(Level(&grid), Mode::FewestPushes, budget, should_stop);
            let solution = fewest.verdict.into_optimal().unwrap_or(quick);
            stages.extend(Invention::new(grid, solution, should_stop));
        }
    }
    stages.sort_by_key(|stage| stage.difficulty.figure);
    stages
}
