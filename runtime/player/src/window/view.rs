//! A game in a window, as the editor and `play` see it, whichever game it is.

use egui::Ui;
use playbench_core::{Address, Project};
use playbench_sim::Recording;
use serde_json::Value as Json;

/// A record that a designer wants to see in the game.
#[derive(Clone, Debug)]
pub struct TryRequest {
    /// The record's address.
    pub address: Address,
    /// Whether it starts from its beginning even if it is being played already.
    pub is_fresh: bool,
    /// Commands of headless play that then set up the situation to try.
    pub commands: Vec<String>,
}

/// A game that is being played.
pub trait GameView {
    /// Takes a new version of the project.
    fn set_project(&mut self, project: &Project);

    /// Fills `ui` with the game and its playtest bar.
    fn show(&mut self, ui: &mut Ui);

    /// Goes to where a record can be tried.
    fn try_out(&mut self, request: &TryRequest);

    /// Takes the keyboard in the next frame.
    fn focus(&mut self);

    /// Stops its time, or lets that pass again.
    fn set_paused(&mut self, is_paused: bool);

    /// The state as headless play prints it, once the game has started.
    fn report(&self) -> Option<Json>;

    /// Whether the game has come to its result.
    fn has_ended(&self) -> bool;

    /// Whether it stands in the past of its timeline, or of a recording.
    fn is_in_past(&self) -> bool;

    /// Whether the player is in the lobby or in an online match.
    fn is_online(&self) -> bool;

    /// Whether the player has asked to go back to the menu of games.
    fn has_left(&self) -> bool;

    /// The play so far, if it is recorded.
    fn recording(&self) -> Option<Recording>;

    /// The language that the player reads, once the game has started.
    fn language(&self) -> Option<&str>;

    /// The play so far, once after a designer has asked to keep it.
    fn take_replay_test(&mut self) -> Option<Recording>;
}
