//! Hotspots: squares on which a box keeps another from a goal.

use super::board::{SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::distances::DistanceTable;

/// Finding them takes a distance table for each square. Past this many distances in all, there are none.
const MAX_DISTANCES: usize = 1 << 23;

pub(super) struct Hotspots {
    /// For each square, those where a box hinders one here or is hindered by it. One that does both is listed twice.
    conflicts: Vec<Vec<Square>>,
}

impl Hotspots {
    pub(super) fn new(
        board: &SearchBoard,
        distances: &DistanceTable,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut conflicts = vec![Vec::new(); board.size()];
        let live = Vec::from_iter(board.squares().filter(|&at| distances.is_live(at)));
        if live.len() * board.size() * distances.width > MAX_DISTANCES {
            return Ok(Self { conflicts });
        }
        let before = Vec::from_iter(live.iter().map(|&at| distances.targets_in_reach(at)));
        for &blocker in &live {
            let bytes_before = tracker.bytes();
            let around = DistanceTable::new(board, SearchDirection::Forward, &[blocker], tracker)?;
            tracker.count_steps(live.len() * distances.width / 4)?;
            tracker.release_memory(tracker.bytes() - bytes_before);
            let covered = usize::from(board.is_goal(blocker));
            for (&square, &before) in live.iter().zip(&before) {
                if square != blocker && around.targets_in_reach(square) + covered < before {
                    tracker.reserve_memory(4 * size_of::<Square>())?;
                    conflicts[blocker as usize].push(square);
                    conflicts[square as usize].push(blocker);
                }
            }
        }
        Ok(Self { conflicts })
    }

    /// Counts the conflicts among these boxes. Sets `counts` to how many a box on each square would have with them.
    pub(super) fn count(&self, boxes: impl Iterator<Item = Square>, counts: &mut Vec<u32>) -> u32 {
        counts.clear();
        counts.resize(self.conflicts.len(), 0);
        boxes.map(|square| self.add(square, counts)).sum()
    }

    /// Adds a box to `counts`, and gives its conflicts.
    pub(super) fn add(&self, square: Square, counts: &mut [u32]) -> u32 {
        for &other in &self.conflicts[square as usize] {
            counts[other as usize] += 1;
        }
        counts[square as usize]
    }

    /// Takes a box out of `counts`, and gives its conflicts.
    pub(super) fn remove(&self, square: Square, counts: &mut [u32]) -> u32 {
        for &other in &self.conflicts[square as usize] {
            counts[other as usize] -= 1;
        }
        counts[square as usize]
    }
}
