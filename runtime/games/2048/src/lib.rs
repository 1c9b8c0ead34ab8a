//! 2048, as a plugin of Playbench.

#![forbid(unsafe_code)]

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
pub fn plugin() -> GamePlugin<rules::Twenty48> {
    let plugin = GamePlugin::new().playtest();
    #[cfg(feature = "screens")]
    let plugin = plugin.screens::<screens::Twenty48Screens>();
    plugin
}
