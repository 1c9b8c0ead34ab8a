//! The ways in which each game of a program can be played.

use std::sync::Arc;

use playbench_core::{GameDefinition, Project, Watching};
#[cfg(feature = "network")]
use playbench_net::{Netcode, Online};
use playbench_sim::Game;

#[cfg(feature = "window")]
use crate::StartError;
use crate::setup::Connect;
#[cfg(feature = "window")]
use crate::window::{CommandScreens, GameView, Screens, TitleCard};
use crate::{HeadlessError, OnlineSetup, Setup, headless};

/// What the game `G` brings to the player besides its rules.
pub struct TypedRunner<G: Game> {
    #[cfg(feature = "window")]
    new_screens: fn() -> Box<dyn Screens<Game = G>>,
    #[cfg_attr(not(feature = "network"), allow(dead_code))]
    connect: Option<Connect<G>>,
}

impl<G: Game> Default for TypedRunner<G> {
    /// It is not played online, and a window shows its state and takes its commands.
    fn default() -> Self {
        Self {
            #[cfg(feature = "window")]
            new_screens: || Box::new(CommandScreens::default()),
            connect: None,
        }
    }
}

impl<G: Game> TypedRunner<G> {
    /// Gives it screens of its own.
    #[cfg(feature = "window")]
    pub fn set_screens<S: Screens<Game = G> + Default>(&mut self) {
        self.new_screens = || Box::new(S::default());
    }

    /// Lets it be played online.
    #[cfg(feature = "network")]
    pub fn set_netcode<N: Netcode<Game = G>>(&mut self)
    where
        G: Game<Input: Send, Event: Send> + Send,
    {
        self.connect = Some(Online::connect::<N>);
    }
}

/// Has a bot play one online match with no window.
pub type OnlineBot = Box<dyn Fn(&Project, &OnlineSetup) -> Result<(), HeadlessError>>;

/// A [`TypedRunner`], whichever game it is.
pub trait GameRunner: Send + Sync {
    /// The game's name and collections.
    fn definition(&self) -> GameDefinition;

    /// Plays over standard input and output, until the input ends.
    fn play_headless(
        &self,
        project: &Project,
        setup: Setup,
        watching: Watching,
    ) -> Result<(), HeadlessError>;

    /// There is one if the game and this build have online play.
    fn online_bot(&self) -> Option<OnlineBot> {
        None
    }

    /// Starts the game in a window. With no save it is a playtest, which keeps nothing and has no music.
    #[cfg(feature = "window")]
    fn view(&self, project: &Project, setup: Setup) -> Result<Box<dyn GameView>, StartError>;

    /// How the menu of games shows it.
    #[cfg(feature = "window")]
    fn title_card(&self) -> TitleCard;
}

impl<G: Game> GameRunner for TypedRunner<G> {
    fn definition(&self) -> GameDefinition {
        G::definition()
    }

    fn play_headless(
        &self,
        project: &Project,
        setup: Setup,
        watching: Watching,
    ) -> Result<(), HeadlessError> {
        headless::play::<G>(project, setup, watching)
    }

    #[cfg(feature = "network")]
    fn online_bot(&self) -> Option<OnlineBot> {
        let connect = self.connect?;
        Some(Box::new(move |project, online| {
            crate::online_bot::play(connect, project, online)
        }))
    }

    #[cfg(feature = "window")]
    fn view(&self, project: &Project, setup: Setup) -> Result<Box<dyn GameView>, StartError> {
        crate::window::view(self.new_screens, self.connect, project, setup)
    }

    #[cfg(feature = "window")]
    fn title_card(&self) -> TitleCard {
        (self.new_screens)().title_card()
    }
}

/// Every game that a program can play. Clones share them.
#[derive(Clone, Default)]
pub struct GameRunners(Vec<Arc<dyn GameRunner>>);

impl GameRunners {
    /// Adds a game.
    pub fn add<G: Game>(&mut self, runner: TypedRunner<G>) {
        self.0.push(Arc::new(runner));
    }

    /// In the order in which they were added.
    pub fn iter(&self) -> impl Iterator<Item = &dyn GameRunner> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The game of this name.
    pub fn get(&self, name: &str) -> Option<&dyn GameRunner> {
        self.iter().find(|game| game.definition().name == name)
    }
}
