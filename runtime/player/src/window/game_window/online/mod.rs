//! Online play in a window: the lobby screen in place of the game's menus, and then the game's own screens on a match that runs elsewhere.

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
    Disconnect,
    /// Back to the game's own menu.
    GoOffline,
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
            uses_own_lobby: false,
            lobby_action: named.map(|named| {
                named
                    .request()
                    .ok()
                    .filter(|_| is_decided)
                    .map_or(LobbyAction::Browse, LobbyAction::Ask)
            }),
            online: None,
            waiting_project: None,
            running_match: None,
        });
    }

    fn go_offline(&mut self) {
        self.disconnect();
        self.online_state = None;
    }

    /// Leaves the lobby, and any match.
    fn disconnect(&mut self) {
        if let Some(online_state) = &mut self.online_state {
            online_state.online = None;
            online_state.running_match = None;
            online_state.lobby_action = None;
        }
        self.screens = (self.new_screens)();
        self.load_waiting_project();
    }

    fn load_waiting_project(&mut self) {
        let waiting = self
            .online_state
            .as_mut()
            .filter(|online_state| !online_state.is_content_locked())
            .and_then(|online_state| online_state.waiting_project.take());
        if let Some(project) = waiting {
            self.load_content(&project);
        }
    }

    fn request(&mut self, request: MatchRequest) {
        if let Some(online_state) = &self.online_state
            && let Some(online) = &online_state.online
            && let Some(play) = &self.host.play
        {
            online.request(request, MatchContent::new(&play.project, &play.content));
        }
    }

    /// Connects if that is due, and takes in what has happened on the other thread.
    pub(super) fn poll_online(&mut self, context: &Context) {
        self.run_lobby_action(context);
        self.load_waiting_project();
        let Some((current, online)) = self.online_state.as_mut().and_then(|online_state| {
            Some((
                &mut online_state.running_match,
                online_state.online.as_ref()?,
            ))
        }) else {
            return;
        };
        let (info, ending) = match online.status() {
            OnlineStatus::Playing(info) => (info, None),
            OnlineStatus::Finished(info, ending) => (info, Some(ending)),
            OnlineStatus::Failed(error) => {
                context.request_repaint();
                return self.fail(error);
            }
            _ => return,
        };
        let (state, events) = online.take_update().unzip();
        let session = state.map(|state| Session::from_state(state, self.host.setup.bots));
        match (current.as_mut(), session) {
            (Some(running_match), Some(session)) => running_match.session = session,
            (None, Some(session)) => {
                *current = Some(RunningMatch {
                    session,
                    info: info.clone(),
                    players: OnlinePlayers {
                        seat: info.seat,
                        names: Seat::BOTH.map(|seat| info.name_in(seat).to_string()),
                    },
                    ending: None,
                    is_confirming_give_up: false,
                });
                self.screens = (self.new_screens)();
                self.screens.skip_menus();
                self.clock.is_paused = false;
                self.clock.speed = 1.0;
            }
            (_, None) => {}
        }
        if let Some(running_match) = current {
            running_match.info = info;
            running_match.ending = running_match.ending.or(ending.map(|ending| (ending, 0)));
        }
        self.with_context(|_, context, _| context.events.extend(events.unwrap_or_default()));
    }

    fn fail(&mut self, error: OnlineError) {
        self.disconnect();
        if let Some(online_state) = &mut self.online_state {
            online_state.lobby_action = (!error.is_of_lobby()).then_some(LobbyAction::Browse);
            online_state.lobby_screen.error = Some(error);
        }
    }

    fn run_lobby_action(&mut self, context: &Context) {
        let default_nickname = self.host.play.as_ref().map_or("", |play| {
            let language = language::chosen(&play.project, &self.host.options);
            language::word(&play.project, language, "online-default-nickname")
        });
        let Some((online_state, connect)) = self
            .online_state
            .as_mut()
            .filter(|online_state| online_state.lobby_action.is_some())
            .zip(self.connect)
        else {
            return;
        };
        let address = match online_state
            .lobby
            .as_ref()
            .filter(|_| online_state.uses_own_lobby)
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
        let nickname = online_state.lobby_screen.nickname(default_nickname);
        let is_bot = self.host.setup.bots == BotSeats::All;
        online_state.online = Some(connect(ClientConfig {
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
        let info = self
            .online_state
            .as_ref()?
            .running_match
            .as_ref()
            .map(|running_match| &running_match.info);
        let project = &self.host.play.as_ref()?.project;
        Some(wording::summary(
            project,
            language::chosen(project, &self.host.options),
            info,
        ))
    }

    /// Draws the lobby screen, or what lies over a match.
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
        let choice = match &mut online_state.running_match {
            None => online_state.lobby_screen.show(
                &mut canvas,
                status.as_ref(),
                online_state.lobby.is_some(),
            ),
            Some(RunningMatch {
                info,
                ending: Some((ending, ticks)),
                ..
            }) => RESULT
                .fraction(*ticks)
                .and_then(|fraction| overlays::result(&canvas, info, *ending, fraction)),
            Some(RunningMatch {
                is_confirming_give_up: is_confirming_give_up @ true,
                ..
            }) => {
                let choice = overlays::give_up(&canvas);
                *is_confirming_give_up = choice.is_none();
                choice
            }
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
                online_state.uses_own_lobby = choice == Choice::Host;
                if online_state.uses_own_lobby {
                    online_state
                        .lobby
                        .get_or_insert_with(|| Lobby::start_on_local_network(waker(context)));
                }
                online_state.lobby_action = Some(LobbyAction::Browse);
                online_state.lobby_screen.error = None;
                online_state.lobby_screen.hosted_at = Vec::new();
                let typed =
                    |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
                self.host.options.nickname = typed(&online_state.lobby_screen.nickname);
                self.host.options.lobby = typed(&online_state.lobby_screen.address);
                self.host.write_save();
            }
            Choice::MatchRequest(request) => {
                online_state.lobby_screen.error = None;
                self.request(request);
            }
            Choice::Withdraw => {
                if let Some(online) = &online_state.online {
                    online.withdraw();
                }
            }
            Choice::GiveUp => {
                if let Some(online) = &online_state.online {
                    online.leave();
                }
            }
            Choice::PlayOn => {}
            Choice::Again => {
                self.disconnect();
                if let Some(online_state) = &mut self.online_state {
                    online_state.lobby_action = Some(LobbyAction::Browse);
                }
            }
            Choice::Disconnect => self.disconnect(),
            Choice::GoOffline => self.go_offline(),
        }
    }
}
