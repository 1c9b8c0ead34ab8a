//! The packing order: one in which the targets can be filled without blocking each other.
//!
//! It only guides the quick search, so it may be wrong.

use super::board::{SearchBoard, SearchDirection, Square};
use super::box_states::{BoxStates, STEPS_PER_BOX_STATE};
use super::budget::{BudgetTracker, SearchResult};
use super::layout::Layout;

/// Each layer costs a pass over the board, so the targets deeper than this share one.
const MAX_LAYERS: usize = 64;

pub(super) struct PackingOrder {
    /// The targets to fill first come first. Within a layer any order will do.
    layers: Vec<Vec<Square>>,
}

impl PackingOrder {
    /// Fills every target, then repeatedly removes those that could have been filled last.
    pub(super) fn new(
        board: &SearchBoard,
        direction: SearchDirection,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<Self> {
        let mut filled = Layout::new(board, board.targets(direction), board.player);
        let mut layers = Vec::new();
        while layers.len() < MAX_LAYERS && !board.has_spare_goals() {
            let box_states = BoxStates::new(board, |square| filled.is_free(square), tracker)?;
            let sources = (board.targets(direction.reversed()).iter())
                .filter(|&&source| filled.is_free(source))
                .flat_map(|&source| box_states.all_at(source));
            let mut layer = Vec::new();
            for reached in box_states.explore(board, direction, sources, tracker)? {
                tracker.count_steps(STEPS_PER_BOX_STATE)?;
                for box_move in board.box_moves(direction, box_states.square(reached.box_state)) {
                    let can_stand = box_move.player_before == box_move.to
                        || (filled.is_free(box_move.player_before)
                            && box_states.of(box_move.from, box_move.player_before)
                                == reached.box_state);
                    if filled.has_box(box_move.to)
                        && can_stand
                        && filled.is_free(box_move.player_after)
                    {
                        layer.push(box_move.to);
                    }
                }
            }
            layer.sort_unstable();
            layer.dedup();
            if layer.is_empty() {
                break;
            }
            for &target in &layer {
                filled.toggle(target);
            }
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
