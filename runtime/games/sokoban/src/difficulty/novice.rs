//! A model of a beginner, whose effort says how hard a stage is.
//!
//! It tries the push that looks best, by how near the boxes are to goals plus random noise, and backtracks
//! from dead ends. It sees that a box in a dead square is lost, and no other deadlock.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use playbench_sim::Random;

use crate::level::{Direction, Level};
use crate::schema::Tile;
use crate::solver::dead_squares;

/// It gives up after trying this many pushes.
pub(super) const MAX_PUSHES: u32 = 2000;
/// On a large stage it gives up sooner, having looked at this many squares.
const MAX_SQUARES_VISITED: usize = 2_000_000;
/// It misjudges a push by up to this many squares of distance.
const NOISE: f64 = 4.0;
/// Scores are whole numbers, with this many to a square.
const SCORE_SCALE: f64 = 64.0;

/// A cell's position among the open ones.
type CellIndex = u32;

/// The novice, with what it knows of one stage.
pub(crate) struct Novice {
    /// For each square, its open neighbours.
    neighbours: Vec<[Option<CellIndex>; 4]>,
    /// For each square, the steps to the nearest goal. A dead square has none.
    distances: Vec<Option<u32>>,
    start: NovicePosition,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct NovicePosition {
    /// In order.
    boxes: Vec<CellIndex>,
    player: CellIndex,
}

/// A push that is not yet tried: its score (the lowest first), its position, its box and its direction.
type CandidatePush = Reverse<(u64, usize, usize, usize)>;

pub(crate) struct Effort {
    pub(crate) pushes: u32,
    pub(crate) is_cleared: bool,
}

impl Novice {
    pub(crate) fn of(level: Level<'_>) -> Self {
        let area = level.area(level.player(), |_| true);
        let matters = |cell: &_| area.contains(cell) || level.tile(*cell) == Tile::Box;
        let cells = Vec::from_iter(level.cells().filter(matters));
        let square = |[x, y]: [usize; 2]| {
            cells
                .binary_search_by_key(&[y, x], |&[x, y]| [y, x])
                .ok()
                .map(|square| square as CellIndex)
        };
        let neighbours = Vec::from_iter(
            cells
                .iter()
                .map(|cell| Direction::ALL.map(|way| square(way.from(*cell)))),
        );
        let mut distances = vec![None; cells.len()];
        let mut frontier = VecDeque::from_iter(
            level
                .goals()
                .into_iter()
                .filter_map(square)
                .map(|goal| (goal, 0)),
        );
        while let Some((at, distance)) = frontier.pop_front() {
            if distances[at as usize].is_none() {
                distances[at as usize] = Some(distance);
                frontier.extend(
                    neighbours[at as usize]
                        .into_iter()
                        .flatten()
                        .map(|next| (next, distance + 1)),
                );
            }
        }
        for dead in dead_squares(level).into_iter().filter_map(square) {
            distances[dead as usize] = None;
        }
        let start = NovicePosition {
            boxes: level.boxes().into_iter().filter_map(square).collect(),
            player: square(level.player()).unwrap_or(0),
        };
        Self {
            neighbours,
            distances,
            start,
        }
    }

    /// For each square, whether the cat can walk there.
    fn reachable_area(&self, position: &NovicePosition) -> Vec<bool> {
        let (mut is_reached, mut frontier) =
            (vec![false; self.neighbours.len()], vec![position.player]);
        for &at in &position.boxes {
            is_reached[at as usize] = true;
        }
        while let Some(at) = frontier.pop() {
            if !std::mem::replace(&mut is_reached[at as usize], true) {
                frontier.extend(self.neighbours[at as usize].into_iter().flatten());
            }
        }
        for &at in &position.boxes {
            is_reached[at as usize] = false;
        }
        is_reached
    }

    fn distance(&self, square: CellIndex) -> Option<u64> {
        self.distances[square as usize].map(u64::from)
    }

    pub(crate) fn attempt(&self, random: &mut Random) -> Effort {
        let max_pushes =
            MAX_PUSHES.min((MAX_SQUARES_VISITED / self.neighbours.len().max(1)) as u32);
        let (mut tried, mut known, mut candidates) = (
            Vec::new(),
            HashSet::new(),
            BinaryHeap::<CandidatePush>::new(),
        );
        let (mut position, mut pushes) = (self.start.clone(), 0);
        while let Some(distance) = position
            .boxes
            .iter()
            .map(|at| self.distance(*at))
            .sum::<Option<u64>>()
            .filter(|_| !position.boxes.is_empty())
        {
            if distance == 0 {
                return Effort {
                    pushes,
                    is_cleared: true,
                };
            }
            let is_reached = self.reachable_area(&position);
            position.player = is_reached
                .iter()
                .position(|is_reached| *is_reached)
                .unwrap_or(0) as CellIndex;
            if known.insert(position.clone()) {
                for (index, &at) in position.boxes.iter().enumerate() {
                    for (way, direction) in Direction::ALL.into_iter().enumerate() {
                        let behind = self.neighbours[at as usize][direction.opposite() as usize];
                        let ahead = self.neighbours[at as usize][way]
                            .filter(|ahead| position.boxes.binary_search(ahead).is_err());
                        if behind.is_some_and(|behind| is_reached[behind as usize])
                            && let Some((from, to)) = self
                                .distance(at)
                                .zip(ahead.and_then(|ahead| self.distance(ahead)))
                        {
                            let score = ((distance - from + to) as f64 + random.fraction() * NOISE)
                                * SCORE_SCALE;
                            candidates.push(Reverse((score as u64, tried.len(), index, way)));
                        }
                    }
                }
                tried.push(position);
            }
            let Some(Reverse((_, before, index, way))) =
                candidates.pop().filter(|_| pushes < max_pushes)
            else {
                break;
            };
            position = tried[before].clone();
            position.player = position.boxes[index];
            position.boxes[index] =
                self.neighbours[position.player as usize][way].unwrap_or(position.player);
            position.boxes.sort_unstable();
            pushes += 1;
        }
        // A stage in which it runs out of pushes to try is no easy one.
        Effort {
            pushes: max_pushes,
            is_cleared: false,
        }
    }
}
