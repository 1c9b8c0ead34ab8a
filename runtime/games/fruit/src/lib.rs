//! Fruit Merge, a physics puzzle.

#![forbid(unsafe_code)]

#[cfg(feature = "window")]
mod editor;
#[cfg(feature = "network")]
pub mod netcode;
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
pub fn plugin() -> GamePlugin<rules::FruitMerge> {
    let plugin = GamePlugin::new().playtest();
    #[cfg(feature = "screens")]
    let plugin = plugin.screens::<screens::FruitScreens>();
    #[cfg(feature = "window")]
    let plugin = plugin.editor::<editor::FruitEditor>();
    #[cfg(feature = "network")]
    let plugin = plugin.netcode::<netcode::StateSync>();
    plugin
}
