//! New stages, each in a room of its own.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use playbench_sim::Random;

use super::local_search::{LocalSearch, Solved};
use super::rooms::{cut_away_walls, main_room, random_room, with_pieces};
use super::{Invention, Locked, ShouldStop, map_in_parallel};
use crate::level::{Cell, Level, TileRows};
use crate::schema::Tile;
use crate::trace::Trace;

/// The widths and heights that can be asked for, walls included.
pub const SIDES: RangeInclusive<usize> = 3..=24;
pub const MAX_BOXES: usize = 10;

/// The budget of one attempt is this many states, times the square of the boxes.
const STATES_PER_ATTEMPT: u64 = 120_000;

/// A stage that is too easy or too hard is edited at most so many times to bring it nearer.
const MAX_ADJUSTMENTS: usize = 150;

/// After so many attempts in a row have made no new stage, the request cannot be met.
const MAX_FAILURES: usize = 16;

/// What the stages must be like.
#[derive(Clone, Debug)]
pub struct Request {
    pub count: usize,
    pub boxes: usize,
    /// The width and the height, each within [`SIDES`].
    pub size: [usize; 2],
    /// The fewest pushes that solve a stage.
    pub pushes: RangeInclusive<u32>,
    pub difficulty: RangeInclusive<u32>,
    pub seed: u64,
}

/// How near the generator came to a request that it did not meet.
#[derive(Debug)]
pub struct Unmet {
    /// How many stages met it.
    pub made: usize,
    /// The nearest of the stages that did not. It may meet the request, in a room that another stage has.
    pub nearest: Option<Box<Invention>>,
}

fn distance(range: &RangeInclusive<u32>, number: u32) -> u32 {
    (range.start().saturating_sub(number)).max(number.saturating_sub(*range.end()))
}

impl Request {
    /// How far a stage is from the pushes, and then from the difficulty.
    pub fn miss(&self, stage: &Invention) -> [u32; 2] {
        [
            distance(&self.pushes, stage.solution.pushes),
            distance(&self.difficulty, stage.difficulty.figure),
        ]
    }

    /// The stage nearest to the request that one local search finds.
    fn attempt(&self, number: usize, should_stop: ShouldStop<'_>) -> Option<Invention> {
        let (random, locked) = (&mut Random::new(self.seed, number as u64), &Locked::new());
        let room = random_room(self.size, random);
        let cells = main_room(Level(&room));
        let start = with_pieces(room, &cells, self.boxes, locked, random)?;
        // Each attempt has a length of its own, or all would be the longest.
        let low = *self.pushes.start();
        let span = (self.pushes.end().saturating_sub(low)).min(15 * self.boxes as u32);
        let aim = low + random.below(span as usize + 1)? as u32;
        let search = LocalSearch {
            locked,
            changes_walls: true,
            states: STATES_PER_ATTEMPT * self.boxes.max(2).pow(2) as u64,
            should_stop,
        };
        let mut found = search.run(start, random, |solved| {
            let pushes = solved.solution.pushes;
            solved.interest() + shape_score(&solved.trace.used, self.size)
                - i64::from(pushes.abs_diff(aim))
                - 20 * i64::from(distance(&self.pushes, pushes))
                - 100 * solved.idle_boxes()
        });
        found.retain(|solved| solved.idle_boxes() == 0);
        let pushes_miss = |solved: &Solved| distance(&self.pushes, solved.solution.pushes);
        let least = found.iter().map(pushes_miss).min()?;
        found.retain(|solved| pushes_miss(solved) == least);
        // The stages that were found before one are easier, as a rule.
        let mut stage = without_unused_floor(found.pop()?, should_stop)?;
        while stage.difficulty.figure > *self.difficulty.end()
            && let Some(earlier) = found.pop()
        {
            stage = without_unused_floor(earlier, should_stop)?;
        }
        let mut stage = self.adjust(stage, &search, random);
        cut_away_walls(&mut stage.grid);
        Some(stage)
    }

    /// Keeps each edit that brings a stage of the right length no farther from the difficulty, until it is met.
    fn adjust(
        &self,
        mut stage: Invention,
        search: &LocalSearch<'_>,
        random: &mut Random,
    ) -> Invention {
        let used = Trace::of(Level(&stage.grid), &stage.solution.lurd).used;
        let least_shape = shape_score(&used, self.size) - 10;
        let is_good = |solved: &Solved| {
            self.pushes.contains(&solved.solution.pushes)
                && solved.idle_boxes() == 0
                && shape_score(&solved.trace.used, self.size) >= least_shape
        };
        for _ in 0..MAX_ADJUSTMENTS {
            let mut grid = stage.grid.clone();
            if matches!(self.miss(&stage), [0, miss] if miss > 0)
                && search.edit(&mut grid, random)
                && let Some(solved) = search.solve(&grid, is_good, &mut 0)
                && let Some(edited) = without_unused_floor(solved, search.should_stop)
                && self.miss(&edited) <= self.miss(&stage)
            {
                stage = edited;
            }
        }
        stage
    }
}

/// Less for each cell of corridor, and for each row and column with no open floor: none in a block of 2 × 2.
fn shape_score(floor: &BTreeSet<Cell>, size: [usize; 2]) -> i64 {
    let mut in_rooms = BTreeSet::new();
    for &[x, y] in floor {
        let block = [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]];
        if block.iter().all(|cell| floor.contains(cell)) {
            in_rooms.extend(block);
        }
    }
    let mut score = -3 * (floor.len() - in_rooms.len()) as i64;
    for axis in 0..2 {
        let lines = BTreeSet::from_iter(in_rooms.iter().map(|cell| cell[axis]));
        score -= 5 * (size[axis] - 2 - lines.len()) as i64;
    }
    score
}

/// Walls take only options away, so the solution still has the fewest pushes.
fn without_unused_floor(solved: Solved, should_stop: ShouldStop<'_>) -> Option<Invention> {
    let mut grid = solved.grid.clone();
    for cell @ [x, y] in Level(&solved.grid).cells() {
        if !solved.trace.used.contains(&cell) {
            grid[y][x] = Tile::Wall;
        }
    }
    Invention::new(grid, solved.solution, should_stop)
}

/// The same for two stages whose floors have one shape, however it is turned or mirrored.
fn room_shape(grid: &TileRows) -> impl Ord + use<> {
    let level = Level(grid);
    let mut bare = vec![vec![Tile::Wall; level.size()[0]]; grid.len()];
    for [x, y] in level.area(level.player(), |_| true) {
        bare[y][x] = Tile::Floor;
    }
    let form = Level(&bare).canonical_form();
    Vec::from_iter(form.into_iter().map(|(place, ..)| place))
}

/// Stages whose rooms differ from each other's and from the `existing` ones, the easiest first.
///
/// `on_stage` is called for each that is made. Attempts run in parallel and are judged in order, so the cores change nothing.
pub fn generate(
    request: &Request,
    existing: &[&TileRows],
    on_stage: &dyn Fn(),
    should_stop: ShouldStop<'_>,
) -> Result<Vec<Invention>, Unmet> {
    let mut existing = BTreeSet::from_iter(existing.iter().map(|grid| room_shape(grid)));
    let (mut stages, mut shapes, mut nearest) = (Vec::new(), BTreeSet::new(), None::<Invention>);
    let (mut next, mut failures) = (0, 0);
    let threads = rayon::current_num_threads();
    while stages.len() < request.count {
        let batch = next..next + (request.count - stages.len()).clamp(threads, 4 * threads);
        next = batch.end;
        let attempt = |number| request.attempt(number, should_stop);
        for attempt in map_in_parallel(batch.collect(), attempt) {
            if stages.len() == request.count {
                break;
            }
            match attempt {
                Some(stage)
                    if request.miss(&stage) == [0, 0] && shapes.insert(room_shape(&stage.grid)) =>
                {
                    // An earlier request with this seed has made it, which is no failure.
                    if existing.remove(&room_shape(&stage.grid)) {
                        continue;
                    }
                    stages.push(stage);
                    (nearest, failures) = (None, 0);
                    on_stage();
                }
                missed => {
                    nearest = nearest
                        .into_iter()
                        .chain(missed)
                        .min_by_key(|own| request.miss(own));
                    failures += 1;
                }
            }
            if failures == MAX_FAILURES {
                return Err(Unmet {
                    made: stages.len(),
                    nearest: nearest.map(Box::new),
                });
            }
        }
    }
    stages.sort_by_key(|stage| stage.difficulty.figure);
    Ok(stages)
}
