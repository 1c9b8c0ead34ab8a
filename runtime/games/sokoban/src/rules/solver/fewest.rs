//! The search for the fewest pushes, from both ends.
//!
//! Each end ranks a position by twice its depth, plus the bound on the pushes ahead, less the bound
//! on those behind (the rule of BAE*). One push changes a bound by at most one, so the lowest ranks
//! of the two ends add up to at most twice the length of any solution not yet found. Corrals reorder
//! pushes only at the start's end, so there is a shortest solution that both ends follow.
//!
//! With spare goals there is no single end to search from, and this is plain A*.

use super::Puzzle;
use super::board::{Motion, Shift};
use super::chart::Chart;
use super::matching::Matching;
use super::meter::{Meter, Metered};
use super::store::{Id, Queue};
use super::tree::{Link, Progress, Tree};

pub(super) struct Fewest<'a> {
    forward: End<'a>,
    backward: Option<End<'a>>,
    /// The pushes of the best solution known.
    best: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    value: u32,
    /// Among equals the deepest goes first, which dives straight to the end when the bound is exact.
    shallowness: u32,
}

impl Rank {
    fn new(depth: u32, ahead: u32, behind: Option<u32>) -> Self {
        Self {
            value: behind.map_or(2 * (depth + ahead), |behind| 2 * depth + ahead - behind),
            shallowness: !depth,
        }
    }
}

struct End<'a> {
    tree: Tree<'a>,
    queue: Queue<Rank>,
    ahead: Matching,
    behind: Option<(&'a Chart, Matching)>,
    shifts: Vec<Shift>,
}

impl<'a> Fewest<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, meter: &mut Meter<'_>) -> Metered<Self> {
        let (pushes, pulls) = (&puzzle.pushes, puzzle.pulls.as_ref());
        let mut end = |motion, ahead, behind| {
            End::new(
                Tree::new(&puzzle.board, motion, ahead, meter)?,
                behind,
                meter,
            )
        };
        Ok(Self {
            forward: end(Motion::Push, pushes, pulls)?,
            backward: (pulls.map(|pulls| end(Motion::Pull, pulls, Some(pushes)))).transpose()?,
            best: u32::MAX,
        })
    }

    /// Tells of a solution found elsewhere, so that only shorter ones are looked for.
    pub(super) fn must_beat(&mut self, pushes: u32) {
        self.best = self.best.min(pushes);
    }

    pub(super) fn step(&mut self, meter: &mut Meter<'_>) -> Metered<Progress> {
        if !self.may_improve() {
            return Ok(Progress::Exhausted);
        }
        let (forward, best) = (&mut self.forward, &mut self.best);
        match &mut self.backward {
            Some(backward) if backward.queue.len() < forward.queue.len() => {
                backward.expand(Some(&forward.tree), best, meter)
            }
            backward => forward.expand(backward.as_ref().map(|end| &end.tree), best, meter),
        }
    }

    fn may_improve(&self) -> bool {
        let lowest = |end: &End<'_>| end.queue.lowest().map(|rank| rank.value);
        match (lowest(&self.forward), self.backward.as_ref().map(lowest)) {
            (Some(forward), None) => forward / 2 < self.best,
            // Each push changes the colour of one box's square on a chessboard, so with one end
            // to reach, a shorter solution is shorter by two at least.
            (Some(forward), Some(Some(backward))) => {
                (forward + backward).div_ceil(2) + 2 <= self.best
            }
            _ => false,
        }
    }
}

impl<'a> End<'a> {
    fn new(tree: Tree<'a>, behind: Option<&'a Chart>, meter: &mut Meter<'_>) -> Metered<Self> {
        let mut end = Self {
            tree,
            queue: Queue::new(),
            ahead: Matching::default(),
            behind: behind.map(|chart| (chart, Matching::default())),
            shifts: Vec::new(),
        };
        for root in 0..end.tree.store.len() {
            end.tree.open(root, meter)?;
            if let Some(ahead) = end.ahead.solve(end.tree.chart, &end.tree.layout, meter)? {
                let rank = Rank::new(0, ahead, behind.map(|_| 0));
                end.queue.push(rank, root, meter)?;
            }
        }
        Ok(end)
    }

    fn expand(
        &mut self,
        other: Option<&Tree<'a>>,
        best: &mut u32,
        meter: &mut Meter<'_>,
    ) -> Metered<Progress> {
        let Some((rank, id)) = self.queue.pop() else {
            return Ok(Progress::Exhausted);
        };
        let depth = self.tree.store.value(id).depth;
        let was_reached_sooner = depth != !rank.shallowness;
        if was_reached_sooner || !self.prepare(id, meter)? {
            return Ok(Progress::Going);
        }
        let link = Link {
            parent: id,
            depth: depth + 1,
        };
        let mut progress = Progress::Going;
        for index in 0..self.shifts.len() {
            let shift = self.shifts[index];
            if self.tree.enter(shift, meter)?
                && let Some((child, ahead)) = self.admit(shift, link, *best, meter)?
            {
                let met = other
                    .and_then(|other| Some((other, other.store.find(self.tree.layout.key())?)));
                let left = match met {
                    Some((other, id)) => Some(other.store.value(id).depth),
                    None => (other.is_none() && ahead == 0).then_some(0),
                };
                if let Some(left) = left.filter(|left| link.depth + left < *best) {
                    *best = link.depth + left;
                    progress = Progress::Found(self.tree.path(child, met, meter)?);
                }
            }
            self.tree.leave(shift);
        }
        Ok(progress)
    }

    /// Lists a position's moves and solves its matchings. False if it leads nowhere.
    fn prepare(&mut self, id: Id, meter: &mut Meter<'_>) -> Metered<bool> {
        let tree = &mut self.tree;
        tree.open(id, meter)?;
        tree.list_shifts(id, &mut self.shifts, meter)?;
        if self.shifts.is_empty() {
            return Ok(false);
        }
        if let Some((chart, matching)) = &mut self.behind {
            matching.solve(chart, &tree.layout, meter)?;
        }
        Ok(self.ahead.solve(tree.chart, &tree.layout, meter)?.is_some())
    }

    /// Queues the position just entered, unless it is no use. Gives its id and its bound.
    fn admit(
        &mut self,
        shift: Shift,
        link: Link,
        best: u32,
        meter: &mut Meter<'_>,
    ) -> Metered<Option<(Id, u32)>> {
        let (store, layout) = (&mut self.tree.store, &self.tree.layout);
        let known = store.find(layout.key());
        if known.is_some_and(|id| store.value(id).depth <= link.depth) {
            return Ok(None);
        }
        let ahead = self.ahead.after(self.tree.chart, shift, meter)?;
        let Some(ahead) = ahead.filter(|ahead| link.depth + ahead < best) else {
            return Ok(None);
        };
        let behind = match &mut self.behind {
            Some((chart, matching)) => matching.after(chart, shift, meter)?,
            None => None,
        };
        let id = match known {
            Some(id) => id,
            None => store.add(layout.key(), link, meter)?,
        };
        store.set_value(id, link);
        self.queue
            .push(Rank::new(link.depth, ahead, behind), id, meter)?;
        Ok(Some((id, ahead)))
    }
}
