//! The two seats, their five slots, and what a player holds down.

use serde::Serialize;

use super::space::Vector;
use crate::schema::{Action, Slots};

/// One of a fighter's five actions, each with its own cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Slot {
    Melee,
    Ranged,
    Dash,
    Card1,
    Card2,
}

impl Slot {
    pub const ALL: [Self; 5] = [
        Self::Melee,
        Self::Ranged,
        Self::Dash,
        Self::Card1,
        Self::Card2,
    ];
    pub const BASIC: [Self; 3] = [Self::Melee, Self::Ranged, Self::Dash];
    pub const CARDS: [Self; 2] = [Self::Card1, Self::Card2];

    /// The basic slot that a `Perform` names, if it names one.
    pub(super) fn of_action(action: Action) -> Option<Self> {
        match action {
            Action::Melee => Some(Self::Melee),
            Action::Ranged => Some(Self::Ranged),
            Action::Dash => Some(Self::Dash),
            Action::Last => None,
        }
    }

    pub fn button(self) -> Button {
        Button::ALL[Button::Melee as usize + self as usize]
    }

    pub fn is_among(self, slots: Slots) -> bool {
        match slots {
            Slots::All => true,
            Slots::Melee => self == Self::Melee,
            Slots::Ranged => self == Self::Ranged,
            Slots::Dash => self == Self::Dash,
            Slots::Cards => Self::CARDS.contains(&self),
            Slots::Attacks => self != Self::Dash,
        }
    }

    pub fn all_of(slots: Slots) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(move |slot| slot.is_among(slots))
    }
}

/// In the order of the key bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Melee,
    Ranged,
    Dash,
    Card1,
    Card2,
}

impl Button {
    pub const ALL: [Self; 10] = [
        Self::Left,
        Self::Right,
        Self::Up,
        Self::Down,
        Self::Jump,
        Self::Melee,
        Self::Ranged,
        Self::Dash,
        Self::Card1,
        Self::Card2,
    ];

    /// Its name in commands and in the key bindings.
    pub fn word(self) -> &'static str {
        [
            "left", "right", "up", "down", "jump", "melee", "ranged", "dash", "card1", "card2",
        ][self as usize]
    }
}

/// The buttons that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PressedButtons(u16);

impl PressedButtons {
    pub fn has(self, button: Button) -> bool {
        self.0 & 1 << button as u16 != 0
    }

    pub fn with(self, button: Button, is_down: bool) -> Self {
        Self(self.0 | u16::from(is_down) << button as u16)
    }

    /// Left if `side` is under 0, right if it is over.
    pub fn towards(side: f32) -> Self {
        Self::default()
            .with(Button::Left, side < 0.0)
            .with(Button::Right, side > 0.0)
    }

    pub fn buttons(self) -> impl Iterator<Item = Button> {
        Button::ALL
            .into_iter()
            .filter(move |button| self.has(*button))
    }

    /// Where the direction keys point: -1, 0 or 1 on each axis.
    pub fn stick(self) -> Vector {
        let axis = |less, more| f32::from(i8::from(self.has(more)) - i8::from(self.has(less)));
        Vector::new(
            axis(Button::Left, Button::Right),
            axis(Button::Down, Button::Up),
        )
    }
}

impl FromIterator<Button> for PressedButtons {
    fn from_iter<I: IntoIterator<Item = Button>>(buttons: I) -> Self {
        buttons
            .into_iter()
            .fold(Self::default(), |held, button| held.with(button, true))
    }
}

/// All that a player gives a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Controls {
    pub held: PressedButtons,
    /// In degrees. Without it the direction keys aim.
    pub aim: Option<f32>,
}
