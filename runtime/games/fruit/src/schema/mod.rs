//! The content of Fruit Merge.

mod kind;
mod settings;

use std::ops::RangeInclusive;

pub use kind::Fruit;
use playbench_core::{CollectionDefinition, GameDefinition};
pub use settings::{Bot, Physics, Settings, Sounds};

/// The game's name in `playbench.ron` and on the command line.
pub const NAME: &str = "fruit";

/// The name that players see.
pub const TITLE: &str = "Fruit Merge";

pub const MAX_LEVEL: u8 = 32;
pub const MAX_SCORE: u32 = 1_000_000;

/// With [`BOX_SIDES`], these keep what a box can hold to a few thousand fruit.
pub const RADII: RangeInclusive<f64> = 0.2..=10.0;

/// What the box's width, and the height of its line, can be.
pub const BOX_SIDES: RangeInclusive<f64> = 1.0..=20.0;

pub fn definition() -> GameDefinition {
    GameDefinition {
        name: NAME,
        title: TITLE,
        words: crate::WORDS,
        collections: vec![
            CollectionDefinition::of::<Fruit>("fruit/{fruits.ron,fruits/*.ron}"),
            CollectionDefinition::of::<Settings>("fruit/settings.ron"),
        ],
    }
}
