//! What a game gives a window, and what it gets there.

use std::sync::LazyLock;

use egui::Ui;
use playbench_core::Sound;
use playbench_schemas::Colors;
use playbench_sim::{Game, RuleError, Seat, Session};
use playbench_ui::Icon;

use super::{Canvas, Keyboard, TouchButton, TryRequest};
use crate::Options;

/// How a game presents itself, in the menu of games and on its title screen.
pub struct TitleCard {
    /// It stands beside the name in the menu.
    pub icon: Icon,
    /// The key of the word that is its name.
    pub name: &'static str,
    /// The key of the word that stands under its name.
    pub motto: &'static str,
}

/// Who plays an online match.
pub struct OnlinePlayers {
    /// That of the player at this screen.
    pub seat: Seat,
    /// By seat.
    pub names: [String; 2],
}

/// An online match as a game's screens see it.
pub(super) struct Remote<'a, G: Game> {
    pub(super) send: Box<dyn Fn(G::Input) + 'a>,
    pub(super) players: &'a OnlinePlayers,
    /// Whether the player is being asked if they want to give up.
    pub(super) is_confirming_give_up: &'a mut bool,
}

/// Whether every input comes from a bot, a recording or the past.
pub(super) fn is_autoplay<G: Game>(session: &Session<G>) -> bool {
    session.plays_itself() || session.is_playback()
}

/// A running game as its screens see it.
pub struct PlayContext<'a, G: Game> {
    /// The content that the game runs on.
    pub content: &'a G::Content,
    pub(super) session: &'a mut Session<G>,
    /// The player's options. A change to them is saved.
    pub options: &'a mut Options,
    /// What has happened, and the screens have not handled yet.
    pub(super) events: Vec<G::Event>,
    pub(super) sounds: Vec<Sound>,
    /// Whether the rules were given anything, which the save may then have to keep.
    pub(super) has_input: bool,
    /// While it is an online match, the inputs go there.
    pub(super) remote: Option<Remote<'a, G>>,
    /// Whether the game and this build have online play.
    pub can_go_online: bool,
    /// Set it to open the lobby's screen.
    pub wants_online: bool,
}

impl<G: Game> PlayContext<'_, G> {
    /// The state of the rules.
    pub fn state(&self) -> &G {
        self.session.state()
    }

    /// Whether no input comes from a person.
    pub fn is_autoplay(&self) -> bool {
        is_autoplay(self.session)
    }

    /// Whether something has happened that the screens have not handled yet.
    pub fn has_pending_events(&self) -> bool {
        !self.events.is_empty()
    }

    /// Gives the rules an input, and returns what happened. One that names what is not there does nothing.
    pub fn apply(&mut self, input: &G::Input) -> Vec<G::Event> {
        self.try_apply(input).unwrap_or_default()
    }

    /// Like [`Self::apply`], and says why an input was refused.
    pub fn try_apply(&mut self, input: &G::Input) -> Result<Vec<G::Event>, RuleError> {
        if let Some(remote) = &self.remote {
            (remote.send)(input.clone());
            return Ok(Vec::new());
        }
        let events = self.session.apply(self.content, input)?;
        self.events.extend(events.iter().cloned());
        self.has_input = true;
        Ok(events)
    }

    /// The player's seat, if it is an online match. Its end is then not the screens' to show.
    pub fn online_seat(&self) -> Option<Seat> {
        self.remote.as_ref().map(|remote| remote.players.seat)
    }

    /// Passes on whether the menu's button `is_pressed`, unless it is an online match, which has its own menu and no pause.
    pub fn may_pause(&mut self, is_pressed: bool) -> bool {
        if let Some(remote) = &mut self.remote {
            *remote.is_confirming_give_up |= is_pressed;
        }
        is_pressed && self.remote.is_none()
    }

    /// Gives the rules each of these inputs in turn.
    pub fn apply_all(&mut self, inputs: impl IntoIterator<Item = G::Input>) {
        for input in inputs {
            self.apply(&input);
        }
    }

    /// Leaves the play so far behind, but for its progress. A timeline then starts here.
    pub fn restart_timeline(&mut self) {
        self.session.restart_timeline(self.content);
    }

    /// Whether a timeline has begun, and nothing has been done in it.
    pub fn is_unplayed(&self) -> bool {
        self.session
            .position()
            .is_some_and(|position| position.last == 0)
            && !self.is_autoplay()
    }

    /// Plays a sound, at most once in a frame.
    pub fn play_sound(&mut self, sound: &Option<Sound>) {
        self.sounds
            .extend(sound.clone().filter(|sound| !self.sounds.contains(sound)));
    }
}

/// The screens of one game. They hold only what is seen: the game's state is the rules' alone.
///
/// Only [`Self::show`] is required.
pub trait Screens: 'static {
    /// The game that they show.
    type Game: Game;

    /// Draws the current screen, and gives the rules the player's input.
    fn show(&mut self, canvas: &mut Canvas<'_>, context: &mut PlayContext<'_, Self::Game>);

    /// How the menu of games shows it.
    fn title_card(&self) -> TitleCard {
        TitleCard {
            icon: Icon::Gamepad2,
            name: Self::Game::definition().title,
            motto: "",
        }
    }

    /// The palette of the [`Canvas`].
    fn colors<'a>(&self, _: &'a <Self::Game as Game>::Content) -> &'a Colors {
        static DEFAULT: LazyLock<Colors> = LazyLock::new(Colors::default);
        &DEFAULT
    }

    /// What is played in a loop.
    fn music<'a>(&self, _: &'a <Self::Game as Game>::Content) -> Option<&'a Sound> {
        None
    }

    /// Turns something that has happened into sound and movement, whether a person, a bot or a recording brought it about.
    fn on_event(&mut self, _: &<Self::Game as Game>::Event, _: &mut PlayContext<'_, Self::Game>) {}

    /// Gives the rules what is held down, before this frame's ticks. A game of reflexes cannot wait for the next frame's.
    fn read_input(&mut self, _: &Ui, _: &Keyboard, _: &mut PlayContext<'_, Self::Game>) {}

    /// The buttons that stand beside the game on a touch screen. [`Keyboard::touched`] says which are held.
    fn touch_buttons(&self) -> &'static [TouchButton] {
        &[]
    }

    /// Moves what is animated on by one tick.
    fn tick(&mut self, _: &mut PlayContext<'_, Self::Game>) {}

    /// Whether time has to pass. While it does not, nothing is drawn.
    fn is_moving(&self, _: &Self::Game) -> bool {
        !Self::Game::IS_TURN_BASED
    }

    /// Whether the rules' own time passes too, which it does not in a menu or a pause.
    fn is_playing(&self) -> bool {
        true
    }

    /// Goes past the menus, into the play that the state is in.
    fn skip_menus(&mut self) {}

    /// Makes the level that a link has led to ready for one person, who has no playtest bar to do that with.
    fn set_up_for_tester(&mut self, _: &mut PlayContext<'_, Self::Game>) {}

    /// Drops whatever was moving, since the state has jumped to another point in time.
    fn jump(&mut self) {}

    /// Goes to where the record that a designer has chosen can be tried.
    fn try_out(&mut self, _: &TryRequest, _: &mut PlayContext<'_, Self::Game>) {}

    /// The game's own entries in the playtest menu.
    fn tools(&mut self, _: &mut Ui, _: &mut PlayContext<'_, Self::Game>) {}
}
