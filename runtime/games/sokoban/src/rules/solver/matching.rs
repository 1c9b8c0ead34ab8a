//! A lower bound on the pushes left: the cheapest way to give each box a target of its own.
//!
//! This is the Hungarian method by shortest augmenting paths. It is written out here because the
//! search needs what a library does not keep: the prices, from which the bound after one box has
//! moved follows in a single augmentation.

use super::board::{Shift, Square};
use super::chart::{Chart, Distance, UNREACHABLE};
use super::layout::Layout;
use super::meter::{Meter, Metered};
use super::stances::Stance;

/// The cost of a target that cannot be reached. No sum of real distances comes near half of it.
const FORBIDDEN: i32 = 1 << 28;

const NOBODY: usize = usize::MAX;

#[inline]
fn cost(distance: Distance) -> i32 {
    if distance == UNREACHABLE {
        FORBIDDEN
    } else {
        distance.into()
    }
}

#[derive(Default)]
pub(super) struct Matching {
    /// The square and stance of each box.
    boxes: Vec<(Square, Stance)>,
    total: u32,
    /// By target: the box that has it, and its price.
    owners: Vec<usize>,
    prices: Vec<i32>,
    /// By target, during a search for a path: its cost, the target before it, and whether it is final.
    costs: Vec<i32>,
    previous: Vec<u32>,
    settled: Vec<i32>,
}

impl Matching {
    /// The bound for a position, or none if the boxes cannot all be given a target.
    pub(super) fn solve(
        &mut self,
        chart: &Chart,
        layout: &Layout,
        meter: &mut Meter<'_>,
    ) -> Metered<Option<u32>> {
        let (stances, player) = (&chart.stances, layout.player());
        self.boxes.clear();
        self.boxes.extend(
            (layout.boxes())
                .filter(|&square| stances.is_open(square))
                .map(|square| (square, stances.of(square, player))),
        );
        meter.spend(2 * self.boxes.len())?;
        self.total = 0;
        self.owners.clear();
        if chart.width == 0 {
            for &(_, stance) in &self.boxes {
                match chart.nearest(stance) {
                    UNREACHABLE => return Ok(None),
                    distance => self.total += u32::from(distance),
                }
            }
            return Ok(Some(self.total));
        }

        self.boxes
            .resize(chart.width, (Square::MAX, chart.anywhere()));
        self.owners.resize(chart.width, NOBODY);
        self.prices.clear();
        self.prices.resize(chart.width, 0);
        self.costs.resize(chart.width, 0);
        self.previous.resize(chart.width, 0);
        self.settled.resize(chart.width, 0);
        for index in 0..chart.width {
            let Some(end) = self.find_path(chart, self.boxes[index].1, meter)? else {
                return Ok(None);
            };
            self.total += self.costs[end] as u32;
            self.take_path(index, end);
        }
        Ok(Some(self.total))
    }

    /// The bound once one box of the solved position has moved.
    pub(super) fn after(
        &mut self,
        chart: &Chart,
        shift: Shift,
        meter: &mut Meter<'_>,
    ) -> Metered<Option<u32>> {
        let Ok(index) = (self.boxes).binary_search_by_key(&shift.from, |&(square, _)| square)
        else {
            // A frozen box has no move but into a deadlock.
            return Ok(None);
        };
        let old = self.boxes[index].1;
        let new = chart.stances.of(shift.to, shift.player_after);
        if chart.nearest(new) == UNREACHABLE {
            return Ok(None);
        }
        let Some(target) = self.owners.iter().position(|&owner| owner == index) else {
            let [old, new] = [old, new].map(|stance| u32::from(chart.nearest(stance)));
            return Ok(Some(self.total - old + new));
        };
        let paid = cost(chart.row(old)[target]) - self.prices[target];
        self.owners[target] = NOBODY;
        let end = self.find_path(chart, new, meter);
        self.owners[target] = index;
        Ok(end?.map(|end| self.total.saturating_add_signed(self.costs[end] - paid)))
    }

    /// Dijkstra's search from a box to a target that nobody has, through boxes that give theirs up.
    fn find_path(
        &mut self,
        chart: &Chart,
        stance: Stance,
        meter: &mut Meter<'_>,
    ) -> Metered<Option<usize>> {
        let width = chart.width;
        let (costs, previous) = (&mut self.costs[..width], &mut self.previous[..width]);
        let (prices, owners) = (&self.prices[..width], &self.owners[..width]);
        let settled = &mut self.settled[..width];
        costs.fill(i32::MAX);
        settled.fill(0);
        let (mut row, mut offset, mut through) = (&chart.row(stance)[..width], 0, u32::MAX);
        loop {
            meter.spend(4 + width / 2)?;
            // Without a branch, so that it is vectorised: `settled` is a mask that hides a cost.
            let mut least = i32::MAX;
            for target in 0..width {
                let offer = offset + cost(row[target]) - prices[target];
                let is_better = offer < costs[target];
                previous[target] = if is_better { through } else { previous[target] };
                costs[target] = costs[target].min(offer);
                least = least.min(costs[target] | settled[target]);
            }
            if least >= FORBIDDEN / 2 {
                return Ok(None);
            }
            let mut chosen = 0;
            for target in (0..width).filter(|&target| costs[target] | settled[target] == least) {
                if owners[target] == NOBODY {
                    return Ok(Some(target));
                }
                chosen = target;
            }
            settled[chosen] = i32::MAX;
            row = &chart.row(self.boxes[owners[chosen]].1)[..width];
            offset = least - (cost(row[chosen]) - prices[chosen]);
            through = chosen as u32;
        }
    }

    /// Hands the targets along the path just found, and reprices so that no swap can gain.
    fn take_path(&mut self, index: usize, end: usize) {
        for target in (0..self.prices.len()).filter(|&target| self.settled[target] != 0) {
            self.prices[target] += self.costs[target] - self.costs[end];
        }
        let mut target = end;
        while let Some(&owner) = self.owners.get(self.previous[target] as usize) {
            self.owners[target] = owner;
            target = self.previous[target] as usize;
        }
        self.owners[target] = index;
    }
}
