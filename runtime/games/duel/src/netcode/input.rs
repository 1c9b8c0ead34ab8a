//! One player's input on one frame.

use playbench_sim::Seat;
use serde::{Deserialize, Serialize};

use crate::rules::{Button, Duel, Input, Phase, PressedButtons};

/// Any value of it is a legal input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FrameInput {
    /// A bit for each button.
    held: u16,
    /// Whole degrees plus 1, or 0 to aim by the direction keys.
    aim: u16,
    /// A card of the offer, counted from 1, or 0.
    pick: u8,
}

fn bits_of(held: PressedButtons) -> u16 {
    held.buttons().map(|button| 1 << button as u16).sum()
}

impl FrameInput {
    /// As ggrs writes it.
    pub(super) const BYTES: usize = 5;

    /// What the rules are given for it.
    pub(super) fn inputs(self, duel: &Duel, seat: Seat) -> impl Iterator<Item = Input> + use<> {
        let is_picking = matches!(duel.phase, Phase::Pick(picker, _) if picker == seat);
        self.controls(seat)
            .into_iter()
            .chain((is_picking && self.pick > 0).then_some(Input::Pick(self.pick.into())))
    }

    pub(super) fn controls(self, seat: Seat) -> [Input; 2] {
        let held = Button::ALL
            .into_iter()
            .filter(|button| self.held & 1 << *button as u16 != 0)
            .collect();
        [
            Input::Hold(seat, held),
            Input::Aim(seat, self.aim.checked_sub(1).map(f32::from)),
        ]
    }
}

/// Gathers a player's inputs between two frames.
#[derive(Default)]
pub(super) struct InputCollector {
    pub(super) now: FrameInput,
    /// What was pressed since the last frame, which counts for one however short the press.
    tapped: u16,
}

impl InputCollector {
    /// It ignores what is not for the player in `seat` to do.
    pub(super) fn add(&mut self, input: &Input, seat: Seat) {
        match *input {
            Input::Hold(holder, held) if holder == seat => {
                self.tapped |= bits_of(held) & !self.now.held;
                self.now.held = bits_of(held);
            }
            Input::Aim(aimer, degrees) if aimer == seat => {
                self.now.aim =
                    degrees.map_or(0, |degrees| degrees.round().rem_euclid(360.0) as u16 + 1);
            }
            Input::Pick(number) => self.now.pick = number.try_into().unwrap_or(0),
            _ => {}
        }
    }

    /// The input for the next frame.
    pub(super) fn next_frame(&mut self) -> FrameInput {
        let input = FrameInput {
            held: self.now.held | std::mem::take(&mut self.tapped),
            ..self.now
        };
        self.now.pick = 0;
        input
    }
}
