//! The content of Zodiac Duel. Lengths are in metres with y up, times in seconds, and angles in degrees anticlockwise.

mod arena;
mod card;
mod effect;
mod keys;
pub mod metric;
mod modifier;
#[cfg(test)]
mod parts_page;
mod rule;
mod settings;

pub use arena::{
    Arena, MAX_LENGTH, MAX_PLATFORMS, MIN_THICKNESS, Platform, PlatformKind, Point, Theme, Travel,
};
pub use card::{Animal, Ease, Gimmick, Keyframe, Move, Reveal, Skill};
pub use effect::{Action, Effect, Shape, Target, Way, Whom};
pub use keys::{Key, Keys};
pub use metric::DuelMetric;
pub use modifier::{Measure, Modifier, Stat};
use playbench_core::{CollectionDefinition, GameDefinition};
pub use rule::{Condition, Rule, Slots, Trigger};
pub use settings::{BotSettings, CardKind, Fighter, Pick, Player, Settings, Sounds};

pub const NAME: &str = "duel";
pub const TITLE: &str = "Zodiac Duel";

/// The most hit points that anything has, takes or gives.
pub const MAX_HIT_POINTS: u32 = 100_000;
/// The longest that anything lasts or waits.
const MAX_SECONDS: f32 = 600.0;
/// The highest speed.
pub const MAX_SPEED: f32 = 100.0;
/// The most effects, rules or modifiers in one list.
const MAX_PARTS: usize = 16;

pub fn definition() -> GameDefinition {
    GameDefinition {
        name: NAME,
        title: TITLE,
        words: crate::WORDS,
        collections: vec![
            CollectionDefinition::of::<Skill>("duel/{skills/*.ron,skills.ron}"),
            CollectionDefinition::of::<Gimmick>("duel/{gimmicks.ron,gimmicks/*.ron}"),
            CollectionDefinition::of::<Arena>("duel/{arenas/*.ron,arenas.ron}"),
            CollectionDefinition::of::<Move>("duel/moves.ron"),
            CollectionDefinition::of::<Theme>("duel/themes.ron"),
            CollectionDefinition::of::<Animal>("duel/animals.ron"),
            CollectionDefinition::of::<Reveal>("duel/reveals.ron"),
            CollectionDefinition::of::<Settings>("duel/settings.ron"),
        ],
    }
}

// Serde takes a default only from a function.
fn number<const HUNDREDTHS: u16>() -> f32 {
    f32::from(HUNDREDTHS) / 100.0
}
