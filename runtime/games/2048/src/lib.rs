//! 2048, as a plugin of Playbench.

#![forbid(unsafe_code)]

pub mod rules;
pub mod schema;
#[cfg(feature = "window")]
mod screens;
#[cfg(test)]
mod testing;

use playbench::GamePlugin;

/// The game, with all that this build's features give it.
pub fn plugin() -> GamePlugin<rules::Twenty48> {
    let plugin = GamePlugin::new().playtest();
    #[cfg(feature = "window")]
    let plugin = plugin.screens::<screens::Twenty48Screens>();
    plugin
}
