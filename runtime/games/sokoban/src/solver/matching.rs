//! A lower bound on the pushes left: a minimum-cost matching of boxes to targets.
//!
//! This is the Hungarian method by shortest augmenting paths. It is written out here because the
//! search needs what a library does not keep: the potentials, from which the bound after one box has
//! moved follows in a single augmentation.

use super::board::{BoxMove, Square};
use super::box_states::BoxState;
use super::budget::{BudgetTracker, SearchResult};
use super::distances::{Distance, DistanceTable, UNREACHABLE};
use super::layout::Layout;

/// The cost of a target that cannot be reached. No sum of real distances comes near half of it.
const FORBIDDEN: i32 = 1 << 28;

const UNMATCHED: usize = usize::MAX;

#[inline]
fn cost(distance: Distance) -> i32 {
    if distance == UNREACHABLE {
        FORBIDDEN
    } else {
        distance.into()
    }
}

/// The matching of the position that was solved last.
#[derive(Default)]
pub(super) struct Matching {
    /// The square and box state of each box.
    boxes: Vec<(Square, BoxState)>,
    total: u32,
    /// By target: the box that has it, and its potential.
    owners: Vec<usize>,
    potentials: Vec<i32>,
    /// By target, during a search for a path: its cost, the target before it, and whether it is final.
    costs: Vec<i32>,
    previous: Vec<u32>,
    settled: Vec<i32>,
}

impl Matching {
    /// The bound for a position, or none if the boxes cannot all be given a target.
    pub(super) fn solve(
        &mut self,
        distances: &DistanceTable,
        layout: &Layout,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<u32>> {
        let (box_states, player) = (&distances.box_states, layout.player());
        self.boxes.clear();
        self.boxes.extend(
            (layout.boxes())
                .filter(|&square| box_states.is_open(square))
                .map(|square| (square, box_states.of(square, player))),
        );
        tracker.count_steps(2 * self.boxes.len())?;
        self.total = 0;
        self.owners.clear();
        if distances.width == 0 {
            for &(_, box_state) in &self.boxes {
                match distances.nearest(box_state) {
                    UNREACHABLE => return Ok(None),
                    distance => self.total += u32::from(distance),
                }
            }
            return Ok(Some(self.total));
        }

        self.boxes
            .resize(distances.width, (Square::MAX, distances.dummy_state()));
        self.owners.resize(distances.width, UNMATCHED);
        self.potentials.clear();
        self.potentials.resize(distances.width, 0);
        self.costs.resize(distances.width, 0);
        self.previous.resize(distances.width, 0);
        self.settled.resize(distances.width, 0);
        for index in 0..distances.width {
            let Some(end) = self.find_path(distances, self.boxes[index].1, tracker)? else {
                return Ok(None);
            };
            self.total += self.costs[end] as u32;
            self.augment(index, end);
        }
        Ok(Some(self.total))
    }

    /// The bound once one box of the solved position has moved.
    pub(super) fn after(
        &mut self,
        distances: &DistanceTable,
        box_move: BoxMove,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<u32>> {
        let Ok(index) = (self.boxes).binary_search_by_key(&box_move.from, |&(square, _)| square)
        else {
            // A frozen box has no move but into a deadlock.
            return Ok(None);
        };
        let old = self.boxes[index].1;
        let new = distances.box_states.of(box_move.to, box_move.player_after);
        if distances.nearest(new) == UNREACHABLE {
            return Ok(None);
        }
        let Some(target) = self.owners.iter().position(|&owner| owner == index) else {
            let [old, new] = [old, new].map(|box_state| u32::from(distances.nearest(box_state)));
            return Ok(Some(self.total - old + new));
        };
        let reduced_cost = cost(distances.row(old)[target]) - self.potentials[target];
        self.owners[target] = UNMATCHED;
        let end = self.find_path(distances, new, tracker);
        self.owners[target] = index;
        Ok(end?.map(|end| {
            self.total
                .saturating_add_signed(self.costs[end] - reduced_cost)
        }))
    }

    /// Dijkstra's search from a box to an unmatched target, through boxes that give theirs up.
    fn find_path(
        &mut self,
        distances: &DistanceTable,
        box_state: BoxState,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Option<usize>> {
        let width = distances.width;
        let (costs, previous) = (&mut self.costs[..width], &mut self.previous[..width]);
        let (potentials, owners) = (&self.potentials[..width], &self.owners[..width]);
        let settled = &mut self.settled[..width];
        costs.fill(i32::MAX);
        settled.fill(0);
        let (mut row, mut offset, mut through) = (&distances.row(box_state)[..width], 0, u32::MAX);
        loop {
            tracker.count_steps(4 + width / 2)?;
            // Without a branch, so that it is vectorised: `settled` is a mask that hides a cost.
            let mut min_cost = i32::MAX;
            for target in 0..width {
                let candidate = offset + cost(row[target]) - potentials[target];
                let is_better = candidate < costs[target];
                previous[target] = if is_better { through } else { previous[target] };
                costs[target] = costs[target].min(candidate);
                min_cost = min_cost.min(costs[target] | settled[target]);
            }
            if min_cost >= FORBIDDEN / 2 {
                return Ok(None);
            }
            let mut chosen = 0;
            for target in (0..width).filter(|&target| costs[target] | settled[target] == min_cost) {
                if owners[target] == UNMATCHED {
                    return Ok(Some(target));
                }
                chosen = target;
            }
            settled[chosen] = i32::MAX;
            row = &distances.row(self.boxes[owners[chosen]].1)[..width];
            offset = min_cost - (cost(row[chosen]) - potentials[chosen]);
            through = chosen as u32;
        }
    }

    /// Augments the matching along the path just found, and updates the potentials.
    fn augment(&mut self, index: usize, end: usize) {
        for target in (0..self.potentials.len()).filter(|&target| self.settled[target] != 0) {
            self.potentials[target] += self.costs[target] - self.costs[end];
        }
        let mut target = end;
        while let Some(&owner) = self.owners.get(self.previous[target] as usize) {
            self.owners[target] = owner;
            target = self.previous[target] as usize;
        }
        self.owners[target] = index;
    }
}
