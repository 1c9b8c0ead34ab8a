//! A stand-in for a beginner, whose effort says how hard a stage is.
//!
//! It tries the push that looks best, by how near the boxes are to goals and by whim, and goes back
//! from dead ends. It sees that a box in a dead square is lost, and no other deadlock.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use playbench_sim::Random;

use super::solver::dead_squares;
use super::{Direction, Level};

/// It gives up after trying this many pushes.
const PATIENCE: u32 = 2000;
/// On a large stage it gives up sooner, having looked at this many squares.
const MAX_WORK: usize = 2_000_000;
/// It misjudges a push by up to this many squares of distance.
const WHIM: f64 = 4.0;
/// Judgements are whole numbers, in these parts of a square.
const PARTS: f64 = 64.0;

/// A cell's position among the open ones.
type Square = u32;

/// A stage as the novice sees it.
pub(super) struct Floor {
    /// For each square, its open neighbours.
    beside: Vec<[Option<Square>; 4]>,
    /// For each square, the steps to the nearest goal. A dead square has none.
    distances: Vec<Option<u32>>,
    start: Position,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    /// In order.
    boxes: Vec<Square>,
    player: Square,
}

/// A push that it has seen and not tried: how bad it looks, the position that it is made in, which box, and which way.
type Idea = Reverse<(u64, usize, usize, usize)>;

pub(super) struct Effort {
    pub(super) pushes: u32,
    pub(super) is_cleared: bool,
}

impl Floor {
    pub(super) fn of(level: Level<'_>) -> Self {
        let cells = Vec::from_iter(level.cells().filter(|cell| level.is_open(*cell)));
        let square = |[x, y]: [usize; 2]| {
            cells
                .binary_search_by_key(&[y, x], |&[x, y]| [y, x])
                .ok()
                .map(|square| square as Square)
        };
        let beside = Vec::from_iter(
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
                    beside[at as usize]
                        .into_iter()
                        .flatten()
                        .map(|next| (next, distance + 1)),
                );
            }
        }
        dead_squares(level)
            .into_iter()
            .filter_map(square)
            .for_each(|dead| distances[dead as usize] = None);
        let start = Position {
            boxes: level.boxes().into_iter().filter_map(square).collect(),
            player: square(level.player()).unwrap_or(0),
        };
        Self {
            beside,
            distances,
            start,
        }
    }

    /// For each square, whether the cat can walk there.
    fn reach(&self, position: &Position) -> Vec<bool> {
        let (mut is_reached, mut frontier) =
            (vec![false; self.beside.len()], vec![position.player]);
        position
            .boxes
            .iter()
            .for_each(|at| is_reached[*at as usize] = true);
        while let Some(at) = frontier.pop() {
            if !std::mem::replace(&mut is_reached[at as usize], true) {
                frontier.extend(self.beside[at as usize].into_iter().flatten());
            }
        }
        position
            .boxes
            .iter()
            .for_each(|at| is_reached[*at as usize] = false);
        is_reached
    }

    fn distance(&self, square: Square) -> Option<u64> {
        self.distances[square as usize].map(u64::from)
    }

    pub(super) fn attempt(&self, random: &mut Random) -> Effort {
        let patience = PATIENCE.min((MAX_WORK / self.beside.len().max(1)) as u32);
        let (mut tried, mut known, mut ideas) =
            (Vec::new(), HashSet::new(), BinaryHeap::<Idea>::new());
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
            let is_reached = self.reach(&position);
            position.player = is_reached
                .iter()
                .position(|is_reached| *is_reached)
                .unwrap_or(0) as Square;
            if known.insert(position.clone()) {
                for (index, &at) in position.boxes.iter().enumerate() {
                    for (way, direction) in Direction::ALL.into_iter().enumerate() {
                        let behind = self.beside[at as usize][direction.opposite() as usize];
                        let ahead = self.beside[at as usize][way]
                            .filter(|ahead| position.boxes.binary_search(ahead).is_err());
                        if behind.is_some_and(|behind| is_reached[behind as usize])
                            && let Some((from, to)) = self
                                .distance(at)
                                .zip(ahead.and_then(|ahead| self.distance(ahead)))
                        {
                            let look =
                                ((distance - from + to) as f64 + random.share() * WHIM) * PARTS;
                            ideas.push(Reverse((look as u64, tried.len(), index, way)));
                        }
                    }
                }
                tried.push(position);
            }
            let Some(Reverse((_, before, index, way))) = ideas.pop().filter(|_| pushes < patience)
            else {
                break;
            };
            position = tried[before].clone();
            position.player = position.boxes[index];
            position.boxes[index] =
                self.beside[position.player as usize][way].unwrap_or(position.player);
            position.boxes.sort_unstable();
            pushes += 1;
        }
        // A stage in which it runs out of pushes to try is no easy one.
        Effort {
            pushes: patience,
            is_cleared: false,
        }
    }
}
