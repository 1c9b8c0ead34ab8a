//! The search for any solution: greedy, from both ends, at two strides.
//!
//! Up to four searches share the time. Each is complete, so whichever runs out of positions has
//! proved that there is no solution; and any that goes forward may meet any that goes backward.

use super::Puzzle;
use super::agenda::{Agenda, Kind};
use super::board::{Motion, Shift};
use super::chart::{Atlas, Chart};
use super::matching::Matching;
use super::meter::{Meter, Metered};
use super::packing::Packing;
use super::stances::Stances;
use super::store::Id;
use super::tree::{Link, Path, Progress, Tree};

/// How many steps each search by pushes takes before those by hauls join in. Small and cramped
/// levels are done by then, and hauls would only have slowed them.
const HEAD_START: u64 = 50_000_000;

/// A box that can be brought to more places than this is hauled only to targets.
const MAX_HAULS: usize = 400;

/// How far a box moves between one position and the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
    /// One square.
    Push,
    /// To any square that it can be brought to, which crosses wide floors and long corridors at once.
    Haul,
}

pub(super) struct Quick<'a> {
    puzzle: &'a Puzzle,
    forward: Vec<Search<'a>>,
    backward: Vec<Search<'a>>,
    atlas: Atlas,
}

struct Search<'a> {
    tree: Tree<'a>,
    stride: Stride,
    agenda: Agenda,
    packing: Packing,
    matching: Matching,
    /// The work that it has had.
    steps: u64,
}

impl<'a> Quick<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, meter: &mut Meter<'_>) -> Metered<Self> {
        let mut quick = Self {
            puzzle,
            forward: Vec::new(),
            backward: Vec::new(),
            atlas: Atlas::default(),
        };
        quick.start(Stride::Push, meter)?;
        Ok(quick)
    }

    /// Adds a search from each end, level in work with those that are running.
    pub(super) fn start(&mut self, stride: Stride, meter: &mut Meter<'_>) -> Metered<()> {
        let puzzle = self.puzzle;
        let steps = self.forward.first().map_or(0, |search| search.steps);
        let mut search = |motion, chart| {
            let tree = Tree::new(&puzzle.board, motion, chart, meter)?;
            Search::new(tree, stride, steps, meter)
        };
        self.forward.push(search(Motion::Push, &puzzle.pushes)?);
        if let Some(pulls) = &puzzle.pulls {
            self.backward.push(search(Motion::Pull, pulls)?);
        }
        Ok(())
    }

    /// Gives a turn to the search that has had the least work.
    pub(super) fn step(&mut self, meter: &mut Meter<'_>) -> Metered<Progress> {
        if let [only] = &self.forward[..]
            && only.steps >= HEAD_START
        {
            self.start(Stride::Haul, meter)?;
        }
        let least = |searches: &[Search<'_>]| searches.iter().map(|search| search.steps).min();
        let (own, others) = match least(&self.backward) {
            steps @ Some(_) if steps < least(&self.forward) => (&mut self.backward, &self.forward),
            _ => (&mut self.forward, &self.backward),
        };
        let Some(search) = own.iter_mut().min_by_key(|search| search.steps) else {
            unreachable!("there is always a forward search");
        };
        let steps_before = meter.steps();
        let progress = search.expand(others, &mut self.atlas, meter);
        search.steps += meter.steps() - steps_before;
        progress
    }
}

impl<'a> Search<'a> {
    fn new(tree: Tree<'a>, stride: Stride, steps: u64, meter: &mut Meter<'_>) -> Metered<Self> {
        let mut search = Self {
            packing: Packing::new(tree.board, tree.motion, meter)?,
            tree,
            stride,
            agenda: Agenda::default(),
            matching: Matching::default(),
            steps,
        };
        for root in 0..search.tree.store.len() {
            search.tree.open(root, meter)?;
            search.shelve(root, 0, meter)?;
        }
        Ok(search)
    }

    /// Puts the position being worked on on the agenda.
    fn shelve(&mut self, id: Id, bound: u32, meter: &mut Meter<'_>) -> Metered<()> {
        let tree = &mut self.tree;
        tree.regions.label_the_rest(tree.board);
        let kind = Kind {
            packed: self.packing.packed(&tree.layout),
            regions: tree.regions.count(),
        };
        let rank = match self.stride {
            // A little weight on the pushes made stops a box from being shuffled to no purpose.
            Stride::Push => 2 * bound + tree.store.value(id).depth,
            Stride::Haul => bound,
        };
        self.agenda.add(id, kind, rank, meter)
    }

    fn expand(
        &mut self,
        others: &[Self],
        atlas: &mut Atlas,
        meter: &mut Meter<'_>,
    ) -> Metered<Progress> {
        let Some(id) = self.agenda.take() else {
            return Ok(Progress::Exhausted);
        };
        let tree = &mut self.tree;
        let mut shifts = Vec::new();
        tree.open(id, meter)?;
        tree.list_shifts(id, &mut shifts, meter)?;
        if shifts.is_empty() {
            return Ok(Progress::Going);
        }
        let (board, plain) = (tree.board, tree.chart);
        let frozen = match tree.motion {
            Motion::Push => (tree.freezer).all_frozen(board, &tree.layout, |at| plain.is_live(at)),
            Motion::Pull => &[],
        };
        if frozen.iter().any(|&square| !board.is_goal(square)) {
            return Ok(Progress::Going);
        }
        let around_frozen = (!frozen.is_empty())
            .then(|| atlas.chart(board, frozen, meter))
            .transpose()?;
        let chart = around_frozen.as_deref().unwrap_or(plain);
        if self.matching.solve(chart, &tree.layout, meter)?.is_none() {
            return Ok(Progress::Going);
        }

        for of_one_box in shifts.chunk_by(|one, next| one.from == next.from) {
            let hauls = match self.stride {
                Stride::Push => Vec::new(),
                Stride::Haul => self.hauls(of_one_box[0], chart, meter)?,
            };
            for &shift in of_one_box.iter().chain(&hauls) {
                if self.tree.enter(shift, meter)?
                    && let Some(path) = self.admit(id, shift, chart, others, meter)?
                {
                    return Ok(Progress::Found(path));
                }
                self.tree.leave(shift);
            }
        }
        Ok(Progress::Going)
    }

    /// Everywhere that the box of a legal move can be brought by two moves or more.
    fn hauls(&self, first: Shift, chart: &Chart, meter: &mut Meter<'_>) -> Metered<Vec<Shift>> {
        let (Tree { board, layout, .. }, from) = (&self.tree, first.from);
        let stances = Stances::new(board, |at| at == from || layout.is_free(at), meter)?;
        let start = [stances.of(from, first.player_before)];
        let reached = stances.explore(board, self.tree.motion, start, meter)?;
        let is_roomy = reached.len() > MAX_HAULS;
        Ok((reached.into_iter().filter_map(|reached| reached.by))
            .filter(|&(before, last)| before > 0 && last.to != from && chart.allows(last))
            .filter(|&(_, last)| !is_roomy || chart.distance_after(last) == 0)
            .map(|(_, last)| Shift { from, ..last })
            .collect())
    }

    /// Keeps the position just entered, if it is new and not lost. Gives the solution that it completes.
    fn admit(
        &mut self,
        parent: Id,
        shift: Shift,
        chart: &Chart,
        others: &[Self],
        meter: &mut Meter<'_>,
    ) -> Metered<Option<Path>> {
        let (store, key) = (&mut self.tree.store, self.tree.layout.key());
        if store.find(key).is_some() {
            return Ok(None);
        }
        let Some(bound) = self.matching.after(chart, shift, meter)? else {
            return Ok(None);
        };
        let depth = store.value(parent).depth + 1;
        let id = store.add(key, Link { parent, depth }, meter)?;
        let met =
            (others.iter()).find_map(|other| Some((&other.tree, other.tree.store.find(key)?)));
        if met.is_some() || (others.is_empty() && bound == 0) {
            return self.tree.path(id, met, meter).map(Some);
        }
        self.shelve(id, bound, meter)?;
        Ok(None)
    }
}
