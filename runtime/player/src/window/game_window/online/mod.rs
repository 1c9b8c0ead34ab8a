//! Online play in a window: the foyer in place of the game's menus, and then the game's own screens on a match that runs elsewhere.

mod lobby_screen;
mod online_state;
mod overlays;
mod wording;

use egui::{Context, Ui};
use lobby_screen::LobbyScreen;
pub(super) use online_state::OnlineState;
use online_state::{LobbyAction, RESULT, RunningMatch};
use playbench_net::{
    ClientConfig, Lobby, MatchContent, MatchRequest, Online, OnlineError, OnlineStatus,
};
use playbench_sim::{BotSeats, Game, Seat, Session};

use super::GameWindow;
use crate::window::{Canvas, CanvasPalette, Keyboard, OnlinePlayers, language};

#[derive(Clone, PartialEq, Eq)]
enum Choice {
    Connect,
    Host,
    MatchRequest(MatchRequest),
    Withdraw,
    /// Back to where the address is asked for.
    HangUp,
    /// Back to the game's own menu.
    ComeBack,
    PlayOn,
    GiveUp,
    /// From the end of a match to the lobby.
    Again,
}

fn waker(context: &Context) -> impl Fn() + Send + Sync + use<> {
    let context = context.clone();
    move || context.request_repaint()
}

impl<G: Game> GameWindow<G> {
    pub(super) fn go_online(&mut self) {
        let (named, options) = (self.host.setup.online.take(), &self.host.options);
        // A person who has named no room chooses one in the lobby.
        let is_decided = named
            .as_ref()
            .is_some_and(|named| named.room.is_some() || self.host.setup.bots == BotSeats::All);
        let nickname = named
            .as_ref()
            .and_then(|named| named.nickname.clone())
            .or(options.nickname.clone());
        let address = named
            .as_ref()
            .map(|named| named.address.clone())
            .or(options.lobby.clone());
        self.online_state = Some(OnlineState {
            lobby_screen: LobbyScreen::new(
                nickname.unwrap_or_default(),
                address.unwrap_or_default(),
            ),
            lobby: None,
            is_at_home: false,
            lobby_action: named.map(|named| {
                named
                    .request()
                    .ok()
                    .filter(|_| is_decided)
                    .map_or(LobbyAction::Browse, LobbyAction::Ask)
            }),
            online: None,
            waiting_project: None,
            underway: None,
        });
    }

    fn come_back(&mut self) {
        self.hang_up();
        self.online_state = None;
    }

    /// Ends the visit to the lobby, and any match.
    fn hang_up(&mut self) {
        if let Some(online_state) = &mut self.online_state {
            (
                online_state.online,
                online_state.underway,
                online_state.lobby_action,
            ) = (None, None, None);
        }
        self.screens = (self.player.new_screens)();
        self.release_stake();
    }

    fn release_stake(&mut self) {
        let waiting = self
            .online_state
            .as_mut()
            .filter(|online_state| !online_state.is_content_locked())
            .and_then(|online_state| online_state.waiting_project.take());
        waiting.inspect(|project| self.take_content(project));
    }

    fn request(&mut self, request: MatchRequest) {
        if let Some((online_state, play)) = self.online_state.as_mut().zip(self.host.play.as_ref())
        {
            online_state.online.iter().for_each(|online| {
                online.request(
                    request.clone(),
                    MatchContent::new(&play.project, &play.content),
                );
            });
        }
    }

    /// Connects if that is due, and takes in what has happened on the other thread.
    pub(super) fn follow_online(&mut self, context: &Context) {
        self.run_lobby_action(context);
        self.release_stake();
        let Some((online_state, online)) = self.online_state.as_mut().and_then(|online_state| {
            Some((&mut online_state.underway, online_state.online.as_ref()?))
        }) else {
            return;
        };
        let (facts, ending) = match online.status() {
            OnlineStatus::Playing(facts) => (facts, None),
            OnlineStatus::Finished(facts, ending) => (facts, Some(ending)),
            OnlineStatus::Failed(trouble) => {
                context.request_repaint();
                return self.fail(trouble);
            }
            _ => return,
        };
        let (state, events) = online.take_update().unzip();
        let session = state.map(|state| Session::from_state(state, self.host.setup.bots));
        match (online_state.as_mut(), session) {
            (Some(underway), Some(session)) => underway.session = session,
            (None, Some(session)) => {
                *online_state = Some(RunningMatch {
                    session,
                    facts: facts.clone(),
                    players: OnlinePlayers {
                        seat: facts.seat,
                        names: Seat::BOTH.map(|seat| facts.name_in(seat).to_string()),
                    },
                    ending: None,
                    is_asking: false,
                });
                self.screens = (self.player.new_screens)();
                self.screens.skip_menus();
                (self.clock.is_paused, self.clock.speed) = (false, 1.0);
            }
            (_, None) => {}
        }
        if let Some(underway) = online_state {
            (underway.facts, underway.ending) =
                (facts, underway.ending.or(ending.map(|ending| (ending, 0))));
        }
        self.with_context(|_, context, _| context.events.extend(events.unwrap_or_default()));
    }

    fn fail(&mut self, trouble: OnlineError) {
        self.hang_up();
        if let Some(online_state) = &mut self.online_state {
            online_state.lobby_action = (!trouble.is_of_lobby()).then_some(LobbyAction::Browse);
            online_state.lobby_screen.trouble = Some(trouble);
        }
    }

    fn run_lobby_action(&mut self, context: &Context) {
        let language = self.host.play.as_ref().map_or("", |play| {
            language::chosen(&play.project, &self.host.options)
        });
        let Some((online_state, visit)) = self
            .online_state
            .as_mut()
            .filter(|online_state| online_state.lobby_action.is_some())
            .zip(self.player.connect)
        else {
            return;
        };
        let address = match online_state
            .lobby
            .as_ref()
            .filter(|_| online_state.is_at_home)
            .map(Lobby::address)
        {
            None => online_state.lobby_screen.address.clone(),
            Some(None) => return,
            Some(Some(Ok(address))) => {
                online_state.lobby_screen.hosted_at = Lobby::shareable_addresses(address);
                online_state.lobby_screen.hosted_at[0].to_string()
            }
            Some(Some(Err(reason))) => {
                online_state.lobby = None;
                return self.fail(OnlineError::Unreachable("this machine".to_owned(), reason));
            }
        };
        let (nickname, is_bot) = (
            online_state.lobby_screen.nickname(language),
            self.host.setup.bots == BotSeats::All,
        );
        online_state.online = Some(visit(ClientConfig {
            address,
            nickname,
            is_bot,
            on_update: Box::new(waker(context)),
        }));
        if let Some(LobbyAction::Ask(request)) = online_state.lobby_action.take() {
            self.request(request);
        }
    }

    /// What the bar under the game says in place of its controls, while the player is online.
    pub(super) fn online_summary(&self) -> Option<String> {
        let facts = self
            .online_state
            .as_ref()?
            .underway
            .as_ref()
            .map(|underway| &underway.facts);
        let project = &self.host.play.as_ref()?.project;
        Some(wording::summary(
            language::chosen(project, &self.host.options),
            facts,
        ))
    }

    /// Draws the foyer, or what lies over a match.
    pub(super) fn show_online(&mut self, ui: &mut Ui, keys: &Keyboard) {
        let Some((online_state, play)) = self.online_state.as_mut().zip(self.host.play.as_ref())
        else {
            return;
        };
        let mut canvas = Canvas::new(
            ui,
            &play.project,
            &self.host.options,
            CanvasPalette::of(self.screens.colors(&play.content)),
            keys,
        );
        let status = online_state
            .online
            .as_ref()
            .map(Online::status)
            .or(online_state
                .lobby_action
                .as_ref()
                .map(|_| OnlineStatus::Connecting));
        let choice = match &mut online_state.underway {
            None => online_state.lobby_screen.show(
                &mut canvas,
                status.as_ref(),
                online_state.lobby.is_some(),
            ),
            Some(RunningMatch {
                facts,
                ending: Some((ending, ticks)),
                ..
            }) => RESULT
                .share(*ticks)
                .and_then(|share| overlays::result(&canvas, facts, *ending, share)),
            Some(RunningMatch {
                is_asking: is_asking @ true,
                ..
            }) => overlays::give_up(&canvas).inspect(|_| *is_asking = false),
            Some(_) => None,
        };
        if let Some(choice) = choice {
            self.choose(ui.ctx(), choice);
            ui.request_repaint();
        }
    }

    fn choose(&mut self, context: &Context, choice: Choice) {
        let Some(online_state) = &mut self.online_state else {
            return;
        };
        match choice {
            Choice::Connect | Choice::Host => {
                online_state.is_at_home = choice == Choice::Host;
                if online_state.is_at_home {
                    online_state
                        .lobby
                        .get_or_insert_with(|| Lobby::start_on_local_network(waker(context)));
                }
                (
                    online_state.lobby_action,
                    online_state.lobby_screen.trouble,
                    online_state.lobby_screen.hosted_at,
                ) = (Some(LobbyAction::Browse), None, Vec::new());
                let typed =
                    |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
                (self.host.options.nickname, self.host.options.lobby) = (
                    typed(&online_state.lobby_screen.nickname),
                    typed(&online_state.lobby_screen.address),
                );
                self.host.keep();
            }
            Choice::MatchRequest(request) => {
                online_state.lobby_screen.trouble = None;
                self.request(request);
            }
            Choice::Withdraw => online_state.online.iter().for_each(Online::withdraw),
            Choice::GiveUp => online_state.online.iter().for_each(Online::leave),
            Choice::PlayOn => {}
            Choice::Again => {
                self.hang_up();
                self.online_state
                    .iter_mut()
                    .for_each(|online_state| online_state.lobby_action = Some(LobbyAction::Browse));
            }
            Choice::HangUp => self.hang_up(),
            Choice::ComeBack => self.come_back(),
        }
    }
}
