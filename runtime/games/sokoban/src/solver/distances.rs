//! Distance tables: how far a lone box is from each target, in pushes or pulls.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::board::{BoxMove, SearchBoard, SearchDirection, Square};
use super::box_states::{BoxState, BoxStates, STEPS_PER_BOX_STATE};
use super::budget::{BudgetTracker, SearchResult};

pub(super) type Distance = u16;

pub(super) const UNREACHABLE: Distance = Distance::MAX;

/// Matching takes cubic time. Past this many targets, only the nearest one is measured.
const MAX_MATCHED_TARGETS: usize = 160;

/// Likewise past this many distances, which would take longer to measure than they save.
const MAX_DISTANCES: usize = 1 << 21;

/// The distance from each box state to each target, ignoring the other boxes.
pub(super) struct DistanceTable {
    pub(super) box_states: BoxStates,
    /// From each box state to its nearest target.
    nearest: Vec<Distance>,
    /// Whether a box on a square can reach a target. Otherwise it is a dead square.
    is_live: Vec<bool>,
    /// How many targets `matrix` has: all that are open, or none.
    pub(super) width: usize,
    /// A row for each box state, then one of zeros.
    matrix: Vec<Distance>,
}

impl DistanceTable {
    /// The distances when the squares in `walls` are blocked for good.
    pub(super) fn new(
        board: &SearchBoard,
        direction: SearchDirection,
        walls: &[Square],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut is_open = vec![true; board.size()];
        for &at in walls {
            is_open[at as usize] = false;
        }
        let box_states = BoxStates::new(board, |square| is_open[square as usize], tracker)?;
        let targets: Vec<_> = (board.targets(direction).iter())
            .filter(|&&target| box_states.is_open(target))
            .map(|&target| match direction {
                SearchDirection::Forward => box_states.all_at(target),
                SearchDirection::Backward => {
                    let box_state = box_states.of(target, board.player);
                    box_state..box_state + 1
                }
            })
            .collect();
        let count = box_states.count();
        let is_matched =
            targets.len() <= MAX_MATCHED_TARGETS && targets.len() * count <= MAX_DISTANCES;
        let width = if is_matched { targets.len() } else { 0 };
        tracker.reserve_memory(bytes_of_table(count, width))?;

        let mut bfs = ReverseBfs::new(board, direction, &box_states, tracker)?;
        let nearest = bfs.distances_to(targets.iter().cloned().flatten()).to_vec();
        tracker.count_steps(4 * count)?;
        let mut matrix = vec![0; (count + 1) * width];
        for (column, target) in targets.into_iter().take(width).enumerate() {
            tracker.count_steps(3 * count)?;
            for (row, &distance) in matrix.chunks_mut(width).zip(bfs.distances_to(target)) {
                row[column] = distance;
            }
        }
        let is_live = (0..board.size() as Square)
            .map(|square| (box_states.all_at(square)).any(|at| nearest[at as usize] != UNREACHABLE))
            .collect();
        Ok(Self {
            box_states,
            nearest,
            is_live,
            width,
            matrix,
        })
    }

    #[inline]
    pub(super) fn is_live(&self, square: Square) -> bool {
        self.is_live[square as usize]
    }

    #[inline]
    pub(super) fn nearest(&self, box_state: BoxState) -> Distance {
        self.nearest[box_state as usize]
    }

    #[inline]
    pub(super) fn distance_after(&self, box_move: BoxMove) -> Distance {
        self.nearest(self.box_states.of(box_move.to, box_move.player_after))
    }

    /// Whether the box can still reach a target after this move.
    #[inline]
    pub(super) fn allows(&self, box_move: BoxMove) -> bool {
        self.distance_after(box_move) != UNREACHABLE
    }

    #[inline]
    pub(super) fn row(&self, box_state: BoxState) -> &[Distance] {
        &self.matrix[box_state as usize * self.width..][..self.width]
    }

    /// How many targets a box on a square can reach, with the player on its best side.
    pub(super) fn targets_in_reach(&self, square: Square) -> usize {
        let count = |at| self.row(at).iter().filter(|&&to| to != UNREACHABLE).count();
        self.box_states.all_at(square).map(count).max().unwrap_or(0)
    }

    /// The box state of a dummy box that takes any spare target at no cost.
    pub(super) fn dummy_state(&self) -> BoxState {
        self.box_states.count() as BoxState
    }
}

fn bytes_of_table(rows: usize, width: usize) -> usize {
    512 + (rows + 1) * (64 + width * size_of::<Distance>())
}

/// Breadth-first search from targets, against the direction of play.
struct ReverseBfs {
    /// The box states one move before each, padded with itself.
    before: Vec<[BoxState; 4]>,
    distances: Vec<Distance>,
    queue: Vec<BoxState>,
}

impl ReverseBfs {
    fn new(
        board: &SearchBoard,
        direction: SearchDirection,
        box_states: &BoxStates,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let before = (0..box_states.count() as BoxState).map(|box_state| {
            tracker.count_steps(STEPS_PER_BOX_STATE)?;
            let mut successors = box_states.successors(board, direction.reversed(), box_state);
            Ok([(); 4].map(|()| successors.next().map_or(box_state, |(_, before)| before)))
        });
        Ok(Self {
            before: before.collect::<SearchResult<_>>()?,
            distances: vec![UNREACHABLE; box_states.count()],
            queue: Vec::with_capacity(box_states.count()),
        })
    }

    fn distances_to(&mut self, targets: impl Iterator<Item = BoxState>) -> &[Distance] {
        self.distances.fill(UNREACHABLE);
        self.queue.clear();
        self.queue.extend(targets);
        for &target in &self.queue {
            self.distances[target as usize] = 0;
        }
        let mut head = 0;
        while let Some(&box_state) = self.queue.get(head) {
            // A distance too long to store is cut short, which keeps it a lower bound.
            let distance = (self.distances[box_state as usize] + 1).min(UNREACHABLE - 1);
            for before in self.before[box_state as usize] {
                if self.distances[before as usize] == UNREACHABLE {
                    self.distances[before as usize] = distance;
                    self.queue.push(before);
                }
            }
            head += 1;
        }
        &self.distances
    }
}

/// The distance tables for pushing around boxes that are frozen on goals, cached because the same few recur.
#[derive(Default)]
pub(super) struct DistanceCache {
    tables: BTreeMap<Vec<Square>, Rc<DistanceTable>>,
    bytes: usize,
}

impl DistanceCache {
    pub(super) fn get_or_compute(
        &mut self,
        board: &SearchBoard,
        frozen: &[Square],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Rc<DistanceTable>> {
        if let Some(distances) = self.tables.get(frozen) {
            return Ok(Rc::clone(distances));
        }
        if self.bytes > tracker.max_bytes() / 8 {
            tracker.release_memory(std::mem::take(self).bytes);
        }
        let bytes_before = tracker.bytes();
        let distances = Rc::new(DistanceTable::new(
            board,
            SearchDirection::Forward,
            frozen,
            tracker,
        )?);
        self.bytes += tracker.bytes() - bytes_before;
        self.tables.insert(frozen.to_vec(), Rc::clone(&distances));
        Ok(distances)
    }
}
