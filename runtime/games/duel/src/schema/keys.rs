//! Key bindings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A player's keys. Any of an action's keys will do, and the first is shown on screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    /// Runs left.
    pub left: Vec<Key>,
    /// Runs right.
    pub right: Vec<Key>,
    /// Aims up.
    pub up: Vec<Key>,
    /// Aims down, and drops through a one-way platform.
    pub down: Vec<Key>,
    /// Jumps, and higher while it is held.
    pub jump: Vec<Key>,
    /// Uses the first slot, and takes the chosen card of an offer.
    pub melee: Vec<Key>,
    /// Uses the second slot.
    pub ranged: Vec<Key>,
    /// Uses the third slot.
    pub dash: Vec<Key>,
    /// Uses the first active card.
    pub card1: Vec<Key>,
    /// Uses the second active card.
    pub card2: Vec<Key>,
}

impl Keys {
    /// The keys of each action, in the order of the fields.
    pub fn by_action(&self) -> [&[Key]; 10] {
        [
            &self.left,
            &self.right,
            &self.up,
            &self.down,
            &self.jump,
            &self.melee,
            &self.ranged,
            &self.dash,
            &self.card1,
            &self.card2,
        ]
    }
}

/// A key, or a button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Key {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    H,
    I,
    J,
    K,
    L,
    M,
    N,
    O,
    P,
    Q,
    R,
    S,
    T,
    U,
    V,
    W,
    X,
    Y,
    Z,
    Num0,
    Num1,
    Num2,
    Num3,
    Num4,
    Num5,
    Num6,
    Num7,
    Num8,
    Num9,
    Left,
    Right,
    Up,
    Down,
    Space,
    Enter,
    Backspace,
    Insert,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Comma,
    Period,
    Slash,
    Semicolon,
    Quote,
    Minus,
    Equals,
    OpenBracket,
    CloseBracket,
    Backslash,
    Backtick,
    MouseLeft,
    MouseRight,
    MouseMiddle,
}
