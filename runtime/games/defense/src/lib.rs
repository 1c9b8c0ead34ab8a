//! Merge Defense, a tower defense game on a sliding board.

#![forbid(unsafe_code)]

#[cfg(feature = "window")]
mod editor;
pub mod rules;
pub mod schema;
#[cfg(feature = "screens")]
mod screens;
#[cfg(test)]
mod testing;

use playbench::GamePlugin;

/// The default words of its screens, and those that all games share.
const WORDS: &[&str] = &[include_str!("../words.ron"), playbench::player::WORDS];

/// The game, with all that this build's features give it.
pub fn plugin() -> GamePlugin<rules::Defense> {
    let plugin = GamePlugin::new().playtest();
    #[cfg(feature = "screens")]
    let plugin = plugin.screens::<screens::DefenseScreens>();
    #[cfg(feature = "window")]
    let plugin = plugin.editor::<editor::DefenseEditor>();
    plugin
}
