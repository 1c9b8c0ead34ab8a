//! Other versions of a designer's stage, and stages in a designer's room.

use std::collections::BTreeSet;

use playbench_sim::Random;

use super::local_search::{LocalSearch, Solved};
use super::rooms::{main_room, with_pieces};
use super::{Invention, Locked, ShouldStop, map_in_parallel};
use crate::level::{Level, TileRows};
use crate::schema::Tile;

/// How many local searches make a gallery.
const SEARCHES: u64 = 8;

/// The budget of each of them. It grows with what solving the stage takes.
const MIN_STATES: u64 = 150_000;
const MAX_STATES: u64 = 6_000_000;

/// For each search of [`suggest`]: the most cells that it changes, and if it seeks an easier stage, the
/// percentage of the stage's interest and pushes that it aims for.
const SUGGESTIONS: [(i64, Option<i64>); SEARCHES as usize] = [
    (2, None),
    (4, None),
    (6, None),
    (9, None),
    (3, Some(85)),
    (4, Some(65)),
    (4, Some(45)),
    (6, Some(25)),
];

/// Runs the searches in parallel. Gives what they found, each puzzle once, the easiest first.
fn gallery(
    seed: u64,
    should_stop: ShouldStop<'_>,
    search: impl Fn(u64, &mut Random) -> Option<Solved> + Sync,
) -> Vec<Invention> {
    let seeded = |number| search(number, &mut Random::new(seed, number));
    let found = map_in_parallel((0..SEARCHES).collect(), seeded)
        .into_iter()
        .flatten();
    let mut forms = BTreeSet::new();
    let distinct = found.filter(|solved| forms.insert(Level(&solved.grid).canonical_form()));
    let rated = |solved: Solved| Invention::new(solved.grid, solved.solution, should_stop);
    let mut stages = Vec::from_iter(
        map_in_parallel(distinct.collect(), rated)
            .into_iter()
            .flatten(),
    );
    stages.sort_by_key(|stage| stage.difficulty.figure);
    stages
}

/// Versions that differ from a solvable stage in a few cells, half of them sought harder and half easier.
pub fn suggest(
    grid: &TileRows,
    locked: &Locked,
    seed: u64,
    should_stop: ShouldStop<'_>,
) -> Vec<Invention> {
    let mut search = LocalSearch {
        locked,
        changes_walls: true,
        states: MAX_STATES,
        should_stop,
    };
    let (level, mut states) = (Level(grid), 0);
    let Some(own) = search.solve(grid, |_| true, &mut states) else {
        return Vec::new();
    };
    search.states = (100 * states).clamp(MIN_STATES, MAX_STATES);
    let merit = |solved: &Solved| solved.interest() + i64::from(solved.solution.pushes);
    gallery(seed, should_stop, |number, random| {
        let (max_changes, percent) = SUGGESTIONS[number as usize];
        let mut found = search.run(grid.clone(), random, |solved| {
            let is_changed = |&cell: &_| level.tile(cell) != Level(&solved.grid).tile(cell);
            let changes = level.cells().filter(is_changed).count() as i64;
            let excess =
                (changes - max_changes).max(0) + (solved.idle_boxes() - own.idle_boxes()).max(0);
            let nearness = |percent: i64| -2 * (merit(solved) - merit(&own) * percent / 100).abs();
            percent.map_or(2 * merit(solved), nearness) - changes - 1000 * excess
        });
        found.pop().filter(|best| best.grid != *grid)
    })
}

/// Stages with so many boxes in a room. Its walls stay, and so do the boxes, goals and player of locked cells.
pub fn place_boxes(
    grid: &TileRows,
    boxes: usize,
    locked: &Locked,
    seed: u64,
    should_stop: ShouldStop<'_>,
) -> Vec<Invention> {
    let (room, mut bare) = (main_room(Level(grid)), grid.clone());
    for cell @ [x, y] in Level(grid).cells() {
        if Level(grid).is_open(cell) && !locked.contains(&cell) {
            bare[y][x] = Tile::Floor;
        }
    }
    let boxes = boxes.max(Level(&bare).boxes().len());
    let locked_idle_boxes = Level(&bare).boxes_on_goals() as i64;
    gallery(seed, should_stop, |number, random| {
        let start = with_pieces(bare.clone(), &room, boxes, locked, random)?;
        let search = LocalSearch {
            locked,
            changes_walls: false,
            states: (MIN_STATES / 4 * boxes.pow(2) as u64).clamp(MIN_STATES, MAX_STATES / 4),
            should_stop,
        };
        // Each search has another limit on the returns, so that the gallery has easy stages too.
        let max_returns = (number * number / 2) as u32;
        let mut found = search.run(start, random, |solved| {
            let excess = i64::from(solved.returns.saturating_sub(max_returns));
            let used = solved.trace.used.len() as i64;
            solved.interest() - 20 * excess + used - 100 * solved.idle_boxes()
        });
        let is_fit = |best: &Solved| {
            best.grid != *grid && best.idle_boxes() == locked_idle_boxes && best.solution.pushes > 0
        };
        found.pop().filter(is_fit)
    })
}
