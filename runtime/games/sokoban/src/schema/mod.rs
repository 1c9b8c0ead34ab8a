//! The content of Parcel Cat.

mod furniture;
pub mod metric;
mod quest;
mod settings;
mod stage;

pub use furniture::{Footprint, Furniture, Place};
pub use metric::SokobanMetric;
use playbench_core::{CollectionDefinition, GameDefinition};
pub use quest::{Achievement, Condition, Counted, Quest, Reward, Task, TaskGroup};
pub use settings::{Pictures, Room, Settings, Sounds};
pub use stage::{MAX_STAGE_SIDE, Stage, Tile, UnknownTileCode};

/// The game's name in `playbench.ron` and on the command line.
pub const NAME: &str = "sokoban";

/// The name that players see.
pub const TITLE: &str = "Parcel Cat";

/// The most coins that anything costs or pays.
const MAX_COINS: u32 = 1_000_000;

pub fn definition() -> GameDefinition {
    let stages = CollectionDefinition::of::<Stage>("sokoban/stages/**/*.ron");
    GameDefinition {
        name: NAME,
        title: TITLE,
        words: crate::WORDS,
        collections: vec![
            CollectionDefinition {
                grid: Some(stage::grid("sokoban/stages/**/*.csv")),
                ..stages
            },
            CollectionDefinition::of::<Furniture>("sokoban/{furniture.ron,furniture/*.ron}"),
            CollectionDefinition::of::<Quest>("sokoban/{quests.ron,quests/*.ron}"),
            CollectionDefinition::of::<Achievement>(
                "sokoban/{achievements.ron,achievements/*.ron}",
            ),
            CollectionDefinition::of::<Settings>("sokoban/settings.ron"),
        ],
    }
}
