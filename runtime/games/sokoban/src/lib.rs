//! Parcel Cat, a sokoban game with a shop and quests.

#![forbid(unsafe_code)]

mod attempt;
mod commands;
pub mod difficulty;
#[cfg(feature = "window")]
mod editor;
pub mod formats;
pub mod generator;
mod level;
pub mod rules;
pub mod schema;
#[cfg(feature = "screens")]
mod screens;
pub mod solver;
#[cfg(test)]
mod testing;
mod trace;

use playbench::GamePlugin;

/// The default words of its screens, and those that all games share.
const WORDS: &[&str] = &[include_str!("../words.ron"), playbench::player::WORDS];

/// The game, with all that this build's features give it.
pub fn plugin() -> GamePlugin<rules::Sokoban> {
    let plugin = GamePlugin::new()
        .playtest()
        .command::<commands::Solve>()
        .command::<commands::Generate>()
        .level_format(commands::StageFiles);
    #[cfg(feature = "screens")]
    let plugin = plugin.screens::<screens::SokobanScreens>();
    #[cfg(feature = "window")]
    let plugin = plugin.editor::<editor::SokobanEditor>();
    plugin
}
