//! What a game gives a window, and what it gets there.

use egui::Ui;
use lucide_icons::Icon;
use playbench_core::Sound;
use playbench_games::{Game, Session};
use playbench_net::Seat;
use playbench_schemas::Colors;

use super::cabinet::{Remote, Visit};
use super::language::say;
use super::{Canvas, Keyboard, Trial};
use crate::save::Options;

/// How a game presents itself, in the menu of games and on its title screen.
pub(crate) struct Cover {
    pub(crate) icon: Icon,
    /// Its name and its motto.
    pub(crate) english: [&'static str; 2],
    pub(crate) korean: [&'static str; 2],
}

impl Cover {
    pub(super) fn words(&self, language: &str) -> [&'static str; 2] {
        say(language, self.english, self.korean)
    }
}

/// Whether every input comes from a bot, a recording or the past.
pub(super) fn is_watched<G: Game>(session: &Session<G>) -> bool {
    session.plays_itself() || session.is_playback()
}

/// A running game as its screens see it.
pub(crate) struct Table<'a, G: Game> {
    pub(crate) content: &'a G::Content,
    pub(super) session: &'a mut Session<G>,
    pub(crate) options: &'a mut Options,
    /// What has happened, and is still to be heard.
    pub(super) events: Vec<G::Event>,
    pub(super) sounds: Vec<Sound>,
    /// Whether the rules were given anything, which the save may then have to keep.
    pub(super) is_touched: bool,
    /// While it is an online match, the inputs go there.
    pub(super) remote: Option<Remote<'a, G>>,
    /// Set it to open the foyer.
    pub(crate) wants_online: bool,
}

impl<G: Game> Table<'_, G> {
    pub(crate) fn state(&self) -> &G {
        self.session.state()
    }

    /// Whether no input comes from a person.
    pub(crate) fn is_watched(&self) -> bool {
        is_watched(self.session)
    }

    /// Whether something has happened that the screens have yet to hear.
    pub(crate) fn has_news(&self) -> bool {
        !self.events.is_empty()
    }

    /// Gives the rules an input, and returns what happened. One that names what is not there does nothing.
    pub(crate) fn give(&mut self, input: &G::Input) -> Vec<G::Event> {
        if let Some(remote) = &self.remote {
            remote.online.give(input.clone());
            return Vec::new();
        }
        let events = self.session.give(self.content, input).unwrap_or_default();
        self.events.extend(events.iter().cloned());
        self.is_touched = true;
        events
    }

    /// The player's seat, if it is an online match. Its end is then not the screens' to show.
    pub(crate) fn online_seat(&self) -> Option<Seat> {
        self.remote.as_ref().map(|remote| remote.facts.seat)
    }

    /// Passes on whether the menu's button `is_pressed`, unless it is an online match, which has its own menu and no pause.
    pub(crate) fn may_pause(&mut self, is_pressed: bool) -> bool {
        self.remote
            .iter_mut()
            .for_each(|remote| *remote.is_asking |= is_pressed);
        is_pressed && self.remote.is_none()
    }

    /// Gives the rules each of these inputs in turn.
    pub(crate) fn give_all(&mut self, inputs: impl IntoIterator<Item = G::Input>) {
        for input in inputs {
            self.give(&input);
        }
    }

    /// Leaves the play so far behind, but for its progress. A timeline then starts here.
    pub(crate) fn begin_anew(&mut self) {
        self.session.begin_anew(self.content);
    }

    /// Whether a timeline has begun, and nothing has been done in it.
    pub(crate) fn is_unplayed(&self) -> bool {
        self.session
            .position()
            .is_some_and(|position| position.last == 0)
            && !self.is_watched()
    }

    pub(crate) fn play(&mut self, sound: &Option<Sound>) {
        self.sounds
            .extend(sound.clone().filter(|sound| !self.sounds.contains(sound)));
    }
}

/// The screens of one game. They hold only what is seen: the game's state is the rules' alone.
pub(crate) trait Screens: Default + 'static {
    type Game: Game;

    const COVER: Cover;

    /// Whether nothing happens between inputs. Its timeline then counts those, and not the time.
    const IS_TURN_BASED: bool = false;

    /// How it gets online, if it does.
    const VISIT: Option<Visit<Self::Game>> = None;

    fn colors(content: &<Self::Game as Game>::Content) -> &Colors;

    fn music(content: &<Self::Game as Game>::Content) -> Option<&Sound>;

    /// Turns something that has happened into sound and movement, whether a person, a bot or a recording brought it about.
    fn hear(&mut self, event: &<Self::Game as Game>::Event, table: &mut Table<'_, Self::Game>);

    /// Gives the rules what is held down, before this frame's ticks. A game of reflexes cannot wait for the next frame's.
    fn listen(&mut self, _: &Ui, _: &Keyboard, _: &mut Table<'_, Self::Game>) {}

    /// Draws the current screen, and gives the rules the player's input.
    fn show(&mut self, canvas: &mut Canvas<'_>, table: &mut Table<'_, Self::Game>);

    /// Moves what is animated on by one tick.
    fn tick(&mut self, table: &mut Table<'_, Self::Game>);

    /// Whether time has to pass. While it does not, nothing is drawn.
    fn is_moving(&self, state: &Self::Game) -> bool;

    /// Whether the rules' own time passes too, which it does not in a menu or a pause.
    fn is_playing(&self) -> bool;

    /// Goes past the menus, into the play that the state is in.
    fn skip_menus(&mut self);

    /// Drops whatever was moving, since the state has jumped to another point in time.
    fn jump(&mut self);

    fn try_out(&mut self, trial: &Trial, table: &mut Table<'_, Self::Game>);

    /// The game's own entries in the playtest menu.
    fn tools(&mut self, ui: &mut Ui, table: &mut Table<'_, Self::Game>);
}
