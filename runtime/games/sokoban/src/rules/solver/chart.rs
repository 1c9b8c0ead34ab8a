//! How far a lone box is from each target, in pushes or pulls.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::board::{Board, Motion, Shift, Square};
use super::meter::{Meter, Metered};
use super::stances::{STEPS_PER_STANCE, Stance, Stances};

pub(super) type Distance = u16;

pub(super) const UNREACHABLE: Distance = Distance::MAX;

/// Matching takes cubic time. Past this many targets, only the nearest one is measured.
const MAX_MATCHED_TARGETS: usize = 160;

/// Likewise past this many distances, which would take longer to measure than they save.
const MAX_DISTANCES: usize = 1 << 21;

pub(super) struct Chart {
    pub(super) stances: Stances,
    /// From each stance to its nearest target.
    nearest: Vec<Distance>,
    /// Whether a square has a stance from which a target can be reached.
    is_live: Vec<bool>,
    /// How many targets `table` has: all that are open, or none.
    pub(super) width: usize,
    /// A row for each stance, then one of zeros.
    table: Vec<Distance>,
}

impl Chart {
    /// The distances when the squares in `walls` are taken for good.
    pub(super) fn new(
        board: &Board,
        motion: Motion,
        walls: &[Square],
        meter: &mut Meter<'_>,
    ) -> Metered<Self> {
        let mut is_open = vec![true; board.size()];
        walls.iter().for_each(|&at| is_open[at as usize] = false);
        let stances = Stances::new(board, |square| is_open[square as usize], meter)?;
        let targets: Vec<_> = (board.targets(motion).iter())
            .filter(|&&target| stances.is_open(target))
            .map(|&target| match motion {
                Motion::Push => stances.all_at(target),
                Motion::Pull => {
                    let stance = stances.of(target, board.player);
                    stance..stance + 1
                }
            })
            .collect();
        let count = stances.count();
        let is_matched =
            targets.len() <= MAX_MATCHED_TARGETS && targets.len() * count <= MAX_DISTANCES;
        let width = if is_matched { targets.len() } else { 0 };
        meter.claim(bytes_of_chart(count, width))?;

        let mut ruler = Ruler::new(board, motion, &stances, meter)?;
        let nearest = ruler.measure(targets.iter().cloned().flatten()).to_vec();
        meter.spend(4 * count)?;
        let mut table = vec![0; (count + 1) * width];
        for (column, target) in targets.into_iter().take(width).enumerate() {
            meter.spend(3 * count)?;
            for (row, &distance) in table.chunks_mut(width).zip(ruler.measure(target)) {
                row[column] = distance;
            }
        }
        let is_live = (0..board.size() as Square)
            .map(|square| (stances.all_at(square)).any(|at| nearest[at as usize] != UNREACHABLE))
            .collect();
        Ok(Self {
            stances,
            nearest,
            is_live,
            width,
            table,
        })
    }

    #[inline]
    pub(super) fn is_live(&self, square: Square) -> bool {
        self.is_live[square as usize]
    }

    #[inline]
    pub(super) fn nearest(&self, stance: Stance) -> Distance {
        self.nearest[stance as usize]
    }

    #[inline]
    pub(super) fn distance_after(&self, shift: Shift) -> Distance {
        self.nearest(self.stances.of(shift.to, shift.player_after))
    }

    /// Whether the box can still reach a target after this move.
    #[inline]
    pub(super) fn allows(&self, shift: Shift) -> bool {
        self.distance_after(shift) != UNREACHABLE
    }

    #[inline]
    pub(super) fn row(&self, stance: Stance) -> &[Distance] {
        &self.table[stance as usize * self.width..][..self.width]
    }

    /// The stance of an imagined box that takes any spare target at no cost.
    pub(super) fn anywhere(&self) -> Stance {
        self.stances.count() as Stance
    }
}

fn bytes_of_chart(stances: usize, width: usize) -> usize {
    512 + (stances + 1) * (64 + width * size_of::<Distance>())
}

/// Breadth-first search from targets, against the direction of play.
struct Ruler {
    /// The stances one move before each, padded with itself.
    before: Vec<[Stance; 4]>,
    distances: Vec<Distance>,
    queue: Vec<Stance>,
}

impl Ruler {
    fn new(
        board: &Board,
        motion: Motion,
        stances: &Stances,
        meter: &mut Meter<'_>,
    ) -> Metered<Self> {
        let before = (0..stances.count() as Stance).map(|stance| {
            meter.spend(STEPS_PER_STANCE)?;
            let mut exits = stances.exits(board, motion.reversed(), stance);
            Ok([(); 4].map(|()| exits.next().map_or(stance, |(_, before)| before)))
        });
        Ok(Self {
            before: before.collect::<Metered<_>>()?,
            distances: vec![UNREACHABLE; stances.count()],
            queue: Vec::with_capacity(stances.count()),
        })
    }

    fn measure(&mut self, targets: impl Iterator<Item = Stance>) -> &[Distance] {
        self.distances.fill(UNREACHABLE);
        self.queue.clear();
        self.queue.extend(targets);
        for &target in &self.queue {
            self.distances[target as usize] = 0;
        }
        let mut head = 0;
        while let Some(&stance) = self.queue.get(head) {
            // A distance too long to store is cut short, which keeps it a lower bound.
            let distance = (self.distances[stance as usize] + 1).min(UNREACHABLE - 1);
            for before in self.before[stance as usize] {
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

/// The charts for pushing around boxes that are frozen on goals, kept because the same few recur.
#[derive(Default)]
pub(super) struct Atlas {
    charts: BTreeMap<Vec<Square>, Rc<Chart>>,
    bytes: usize,
}

impl Atlas {
    pub(super) fn chart(
        &mut self,
        board: &Board,
        frozen: &[Square],
        meter: &mut Meter<'_>,
    ) -> Metered<Rc<Chart>> {
        if let Some(chart) = self.charts.get(frozen) {
            return Ok(Rc::clone(chart));
        }
        if self.bytes > meter.memory_cap() / 8 {
            meter.release(std::mem::take(self).bytes);
        }
        let bytes_before = meter.bytes();
        let chart = Rc::new(Chart::new(board, Motion::Push, frozen, meter)?);
        self.bytes += meter.bytes() - bytes_before;
        self.charts.insert(frozen.to_vec(), Rc::clone(&chart));
        Ok(chart)
    }
}
