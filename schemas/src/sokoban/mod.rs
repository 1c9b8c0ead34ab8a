//! The content of Parcel Cat.

mod furniture;
mod settings;
mod stage;

pub use furniture::{Footprint, Furniture, Place};
use playbench_core::{CollectionDefinition, GameDefinition};
pub use settings::{Colors, Pictures, Settings};
pub use stage::{Stage, Tile};

/// The most coins that anything costs or pays.
const MOST_COINS: u32 = 1_000_000;

pub fn definition() -> GameDefinition {
    let stages = CollectionDefinition::of::<Stage>("sokoban/stages/**/*.ron");
    GameDefinition {
        name: "sokoban",
        title: "Parcel Cat",
        collections: vec![
            CollectionDefinition {
                grid: Some(stage::grid("sokoban/stages/**/*.csv")),
                ..stages
            },
            CollectionDefinition::of::<Furniture>("sokoban/{furniture.ron,furniture/*.ron}"),
            CollectionDefinition::of::<Settings>("sokoban/settings.ron"),
        ],
    }
}
