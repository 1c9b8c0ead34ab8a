//! When effects happen: triggers and conditions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, MAX_PARTS, MAX_SECONDS};

/// Effects that follow a trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What sets it off.
    pub on: Trigger,
    /// What then happens, starting on the fighter whom the trigger is about.
    #[schemars(length(max = MAX_PARTS))]
    pub effects: Vec<Effect>,
}

/// Something that happens to a fighter, or a time that comes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Trigger {
    /// Each time that so many seconds have passed, since the round, the gimmick or the status began.
    Every(#[schemars(range(min = 0.05, max = MAX_SECONDS), extend("default" = 3.0))] f32),
    /// The round begins.
    RoundStart,
    /// The fighter has used one of these slots. A dash is `Use(Dash)`.
    Use(Slots),
    /// The fighter jumps: from the ground, off a wall or in the air.
    Jump,
    /// The fighter lands.
    Land,
    /// The fighter has hit the other.
    HitDealt,
    /// The fighter is hit.
    HitTaken,
    /// A projectile of the fighter's ends on a wall or on the foe. The place is where it does.
    Impact,
}

/// Some of a fighter's five slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Slots {
    /// All five.
    #[default]
    All,
    /// The first slot.
    Melee,
    /// The second.
    Ranged,
    /// The third.
    Dash,
    /// The two for active cards.
    Cards,
    /// All but the dash.
    Attacks,
}

/// What an `If` asks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Condition {
    /// It holds in this percent of cases.
    Chance(#[schemars(range(min = 0, max = 100), extend("default" = 50.0))] f32),
    /// The target has under this percent of its hit points.
    HpBelow(#[schemars(range(min = 0, max = 100), extend("default" = 50.0))] f32),
    /// The target stands on something.
    Grounded,
    /// It holds each Nth time that it is asked in a round.
    EveryNth(#[schemars(range(min = 2, max = 1000))] u32),
}
