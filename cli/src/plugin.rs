//! What one game hands to an [`crate::App`].

use std::sync::Arc;

#[cfg(feature = "window")]
use playbench_editor::EditorPlugin;
use playbench_player::TypedRunner;
use playbench_sim::playtest::Playtest;
use playbench_sim::{Game, Rules};

use crate::extension::ErasedCommand;
use crate::{GameCommand, HAS_COMMANDS, LevelFormat};

/// The game `G`, and each of the optional parts that it has.
///
/// With none of them it is checked, played, recorded and rewound. A window shows its state, and takes its commands.
pub struct GamePlugin<G: Game> {
    pub(crate) rules: Rules,
    pub(crate) runner: TypedRunner<G>,
    #[cfg(feature = "window")]
    pub(crate) editor: Option<fn() -> Box<dyn EditorPlugin>>,
    pub(crate) commands: Vec<ErasedCommand>,
    pub(crate) level_formats: Vec<Arc<dyn LevelFormat>>,
}

impl<G: Game> Default for GamePlugin<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: Game> GamePlugin<G> {
    /// The game's rules alone.
    pub fn new() -> Self {
        Self {
            rules: Rules::of::<G>(),
            runner: TypedRunner::default(),
            #[cfg(feature = "window")]
            editor: None,
            commands: Vec::new(),
            level_formats: Vec::new(),
        }
    }

    /// Adds `playtest`, and the editor's Balance tab.
    pub fn playtest(mut self) -> Self
    where
        G: Playtest,
    {
        if HAS_COMMANDS {
            self.rules = Rules::with_playtest::<G>();
        }
        self
    }

    /// Adds screens of its own, for `play` and the editor's play panel.
    #[cfg(feature = "screens")]
    pub fn screens<S: playbench_player::window::Screens<Game = G> + Default>(mut self) -> Self {
        self.runner.set_screens::<S>();
        self
    }

    /// Adds views of its own to the editor.
    #[cfg(feature = "window")]
    pub fn editor<E: EditorPlugin + Default + 'static>(mut self) -> Self {
        self.editor = Some(|| Box::new(E::default()));
        self
    }

    /// Adds online play.
    #[cfg(feature = "network")]
    pub fn netcode<N: playbench_net::Netcode<Game = G>>(mut self) -> Self
    where
        G: Game<Input: Send, Event: Send> + Send,
    {
        self.runner.set_netcode::<N>();
        self
    }

    /// Adds a command.
    pub fn command<C: GameCommand>(mut self) -> Self {
        if HAS_COMMANDS {
            self.commands.push(ErasedCommand::of::<C>());
        }
        self
    }

    /// Adds a format of files to `import` and `export`.
    pub fn level_format(mut self, format: impl LevelFormat + 'static) -> Self {
        if HAS_COMMANDS {
            self.level_formats.push(Arc::new(format));
        }
        self
    }
}
