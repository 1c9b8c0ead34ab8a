//! What holds for a fighter for as long as a card, a gimmick or a status does.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, MAX_PARTS, Slots, number};

/// A lasting change to a fighter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub enum Modifier {
    /// Changes a stat. All that is added comes first, and then each percent multiplies.
    Change {
        /// The stat.
        stat: Stat,
        /// What is added to it.
        #[serde(default)]
        #[schemars(range(min = -1000, max = 1000))]
        add: f32,
        /// By how many percent it grows. At -100 nothing is left.
        #[serde(default)]
        #[schemars(range(min = -100, max = 1000))]
        percent: f32,
        /// With this, the change counts once for each unit of something.
        per: Option<Measure>,
        /// The most units that count.
        #[serde(default = "number::<1000>")]
        #[schemars(range(min = 0, max = 1000))]
        most: f32,
    },
    /// The fighter cannot move, jump or use a slot.
    Stun,
    /// The fighter can hardly be seen, and a bot loses track of it.
    Hide,
    /// A picture covers all that is near the fighter, and a bot loses track of its foe.
    Blind,
    /// Slots do something else, on their own cooldowns. A status wins over a gimmick, and that over a card.
    Replace {
        /// The slots.
        slots: Slots,
        /// What they do instead.
        #[schemars(length(max = MAX_PARTS))]
        effects: Vec<Effect>,
    },
}

/// A number of a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Stat {
    /// The damage of each hit that it deals.
    DamageDealt,
    /// The damage of each hit that it takes. A `Drain` heeds only the percents.
    DamageTaken,
    /// The percent of hits that miss it, from 0.
    Dodge,
    /// Its hit points when unhurt. Those that it has go up and down with them.
    MaxHp,
    /// How fast it runs.
    Speed,
    /// How high it jumps.
    JumpHeight,
    /// How often it can jump again before it lands, from 0.
    AirJumps,
    /// The pull on it.
    Gravity,
    /// The speed at which it pushes itself, as in a dash.
    DashSpeed,
    /// The radius or length of its areas.
    Reach,
    /// The speed of its projectiles.
    ShotSpeed,
    /// The pull on its projectiles.
    ShotGravity,
    /// The seconds of each cooldown that it starts.
    Cooldown,
}

impl Stat {
    pub const ALL: [Self; 13] = [
        Self::DamageDealt,
        Self::DamageTaken,
        Self::Dodge,
        Self::MaxHp,
        Self::Speed,
        Self::JumpHeight,
        Self::AirJumps,
        Self::Gravity,
        Self::DashSpeed,
        Self::Reach,
        Self::ShotSpeed,
        Self::ShotGravity,
        Self::Cooldown,
    ];
}

/// What a change grows with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Measure {
    /// Each second of the round so far.
    RoundSecond,
    /// Each second since the fighter was last hit in this round.
    SecondUnhurt,
    /// Each second since it last used one of these slots in this round.
    SecondUnused(Slots),
    /// Each metre of its fall, or of its last one while it stands.
    MetreFallen,
    /// Each round that has begun with this card or gimmick.
    RoundHeld,
}
