//! An order in which the targets can be filled without shutting each other in.
//!
//! It only guides the quick search, so it may be wrong.

use super::board::{Board, Motion, Square};
use super::layout::Layout;
use super::meter::{Meter, Metered};
use super::stances::{STEPS_PER_STANCE, Stances};

/// Each layer costs a pass over the board, so the targets deeper than this share one.
const MAX_LAYERS: usize = 64;

pub(super) struct Packing {
    /// The targets to fill first come first. Within a layer any order will do.
    layers: Vec<Vec<Square>>,
}

impl Packing {
    /// Fills every target, then peels off again and again those that could have been filled last.
    pub(super) fn new(board: &Board, motion: Motion, meter: &mut Meter<'_>) -> Metered<Self> {
        let mut filled = Layout::new(board, board.targets(motion), board.player);
        let mut layers = Vec::new();
        while layers.len() < MAX_LAYERS && !board.has_spare_goals() {
            let stances = Stances::new(board, |square| filled.is_free(square), meter)?;
            let sources = (board.targets(motion.reversed()).iter())
                .filter(|&&source| filled.is_free(source))
                .flat_map(|&source| stances.all_at(source));
            let mut layer = Vec::new();
            for reached in stances.explore(board, motion, sources, meter)? {
                meter.spend(STEPS_PER_STANCE)?;
                for shift in board.shifts(motion, stances.square(reached.stance)) {
                    let can_stand = shift.player_before == shift.to
                        || (filled.is_free(shift.player_before)
                            && stances.of(shift.from, shift.player_before) == reached.stance);
                    if filled.has_box(shift.to) && can_stand && filled.is_free(shift.player_after) {
                        layer.push(shift.to);
                    }
                }
            }
            layer.sort_unstable();
            layer.dedup();
            if layer.is_empty() {
                break;
            }
            layer.iter().for_each(|&target| filled.toggle(target));
            layers.push(layer);
        }
        layers.push(filled.boxes().collect());
        layers.reverse();
        Ok(Self { layers })
    }

    /// How many targets are filled in order.
    pub(super) fn packed(&self, layout: &Layout) -> u32 {
        let mut packed = 0;
        for layer in &self.layers {
            let filled = layer.iter().filter(|&&at| layout.has_box(at)).count();
            packed += filled as u32;
            if filled < layer.len() {
                break;
            }
        }
        packed
    }
}
