//! The content of Merge Defense. Lengths are in cells of the board, and times in seconds.

mod augment;
mod battle;
pub mod metric;
mod monster;
mod settings;
mod unit;

pub use augment::{Augment, Boost, Effect, Raised, Scaling, Stat};
pub use battle::{
    Battle, Group, MAX_COORDINATE, MAX_GROUPS, MAX_IN_GROUP, MAX_POINTS, MAX_WAIT_SECONDS, Point,
    Wave,
};
pub use metric::DefenseMetric;
pub use monster::Monster;
use playbench_core::{CollectionDefinition, GameDefinition};
pub use settings::{Pictures, Settings, Sounds};
pub use unit::{ShotEffect, Targeting, Unit};

pub const NAME: &str = "defense";
pub const TITLE: &str = "Merge Defense";

/// The most gold that anything costs or pays.
const MAX_GOLD: u32 = 1_000_000;
/// The most hit points that anything has or takes.
const MAX_HIT_POINTS: u32 = 100_000_000;

pub fn definition() -> GameDefinition {
    GameDefinition {
        name: NAME,
        title: TITLE,
        words: crate::WORDS,
        collections: vec![
            CollectionDefinition::of::<Battle>("defense/{battles/*.ron,battles.ron}"),
            CollectionDefinition::of::<Unit>("defense/{units.ron,units/*.ron}"),
            CollectionDefinition::of::<Monster>("defense/{monsters.ron,monsters/*.ron}"),
            CollectionDefinition::of::<Augment>("defense/{augments.ron,augments/*.ron}"),
            CollectionDefinition::of::<Settings>("defense/settings.ron"),
        ],
    }
}
