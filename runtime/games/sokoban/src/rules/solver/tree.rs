//! The positions reached from one end of the level, and the moves worth trying from each.

use super::board::{Board, Motion, Shift};
use super::chart::Chart;
use super::corral::{Corral, Scene};
use super::freeze::Freezer;
use super::layout::{Layout, PLAYER_REGION, Regions, extra_box};
use super::meter::{Meter, Metered};
use super::store::{Id, Store};
use super::trap::Traps;

/// Positions from the start to the end, each one box away from the last.
pub(super) type Path = Vec<Vec<u64>>;

/// What one turn of a search came to.
pub(super) enum Progress {
    Going,
    Found(Path),
    /// There is no solution, or none better than one already found.
    Exhausted,
}

/// How a position was reached.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// A root is its own parent.
    pub(super) parent: Id,
    pub(super) depth: u32,
}

pub(super) struct Tree<'a> {
    pub(super) board: &'a Board,
    pub(super) motion: Motion,
    pub(super) chart: &'a Chart,
    pub(super) store: Store<Link>,
    /// The position being worked on.
    pub(super) layout: Layout,
    pub(super) regions: Regions,
    pub(super) freezer: Freezer,
    corral: Corral,
    traps: Traps,
}

impl<'a> Tree<'a> {
    /// A tree that holds its roots: the start, or the end with the player in each of its regions.
    pub(super) fn new(
        board: &'a Board,
        motion: Motion,
        chart: &'a Chart,
        meter: &mut Meter<'_>,
    ) -> Metered<Self> {
        let mut layout = Layout::new(board, board.targets(motion.reversed()), board.player);
        let (mut store, mut regions) = (Store::new(layout.key().len()), Regions::new(board));
        let mut is_tried = vec![false; board.size()];
        for player in board.squares() {
            let is_root = match motion {
                Motion::Push => player == board.player,
                Motion::Pull => layout.is_free(player) && !is_tried[player as usize],
            };
            if is_root {
                meter.spend(board.size())?;
                layout.place_player(player);
                regions.settle_player(board, &mut layout);
                for &square in regions.squares(PLAYER_REGION) {
                    is_tried[square as usize] = true;
                }
                let parent = store.len();
                store.add(layout.key(), Link { parent, depth: 0 }, meter)?;
            }
        }
        Ok(Self {
            board,
            motion,
            chart,
            store,
            layout,
            regions,
            freezer: Freezer::new(board),
            corral: Corral::new(board),
            traps: Traps::new(board),
        })
    }

    /// Makes a stored position the one being worked on, with all its regions labelled.
    pub(super) fn open(&mut self, id: Id, meter: &mut Meter<'_>) -> Metered<()> {
        meter.spend(64 + 2 * self.board.size())?;
        self.layout.load(self.store.key(id));
        self.regions.settle_player(self.board, &mut self.layout);
        self.regions.label_the_rest(self.board);
        Ok(())
    }

    /// Lists moves from the open position. If it can be solved, one of them starts a shortest way.
    pub(super) fn list_shifts(
        &mut self,
        id: Id,
        shifts: &mut Vec<Shift>,
        meter: &mut Meter<'_>,
    ) -> Metered<()> {
        let (board, chart, layout, regions) = (self.board, self.chart, &self.layout, &self.regions);
        shifts.clear();
        for square in layout.boxes() {
            shifts.extend(board.shifts(self.motion, square).filter(|&shift| {
                regions.can_walk_to(shift.player_before)
                    && layout.is_free(shift.to)
                    && (self.motion == Motion::Push || layout.is_free(shift.player_after))
                    && chart.allows(shift)
            }));
        }
        if self.motion == Motion::Pull || regions.count() == 1 {
            return Ok(());
        }
        let scene = Scene {
            board,
            chart,
            layout,
            regions,
        };
        self.corral.narrow(scene, shifts, meter)?;
        let parent = self.store.key(self.store.value(id).parent);
        if let Some(pushed) = extra_box(layout.key(), parent)
            && !shifts.is_empty()
            && self.traps.is_deadlock(scene, pushed, meter)?
        {
            shifts.clear();
        }
        Ok(())
    }

    /// Makes a move, to be taken back by [`Self::leave`]. False if it freezes a box off the goals.
    pub(super) fn enter(&mut self, shift: Shift, meter: &mut Meter<'_>) -> Metered<bool> {
        meter.count_state()?;
        meter.spend(self.board.size())?;
        let (board, layout) = (self.board, &mut self.layout);
        layout.move_box(shift.from, shift.to);
        if self.motion == Motion::Push
            && self
                .freezer
                .is_deadlock(board, self.chart, layout, shift.to)
        {
            return Ok(false);
        }
        layout.place_player(shift.player_after);
        self.regions.settle_player(board, layout);
        Ok(true)
    }

    pub(super) fn leave(&mut self, shift: Shift) {
        self.layout.move_box(shift.to, shift.from);
    }

    /// The way from the start to the end through a position that `other`, if any, has too.
    pub(super) fn path(
        &self,
        id: Id,
        other: Option<(&Self, Id)>,
        meter: &mut Meter<'_>,
    ) -> Metered<Path> {
        let mut path = self.ancestry(id, meter)?;
        path.reverse();
        if let Some((other, id)) = other {
            path.extend(other.ancestry(id, meter)?.into_iter().skip(1));
        }
        if self.motion == Motion::Pull {
            path.reverse();
        }
        Ok(path)
    }

    fn ancestry(&self, mut id: Id, meter: &mut Meter<'_>) -> Metered<Path> {
        let mut path = Vec::new();
        loop {
            let key = self.store.key(id);
            meter.claim(size_of_val(key) + 96)?;
            path.push(key.to_vec());
            match self.store.value(id).parent {
                parent if parent == id => return Ok(path),
                parent => id = parent,
            }
        }
    }
}
