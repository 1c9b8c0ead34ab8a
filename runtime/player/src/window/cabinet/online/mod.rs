//! Online play in a window: the foyer in place of the game's menus, and then the game's own screens on a match that runs elsewhere.

mod away;
mod foyer;
mod overlays;
mod wording;

use egui::{Context, Ui};
use playbench_games::{Seats, Session};
use playbench_net::{Lobby, Online, Stake, Status, Trouble, Visitor, Wish};

use super::Cabinet;
use crate::window::{Canvas, Keyboard, Palette, Screens, language};
pub(super) use away::Away;
pub(crate) use away::Remote;
use away::{Errand, RESULT, Underway};
use foyer::Foyer;

/// How a game that can be played online gets there.
pub(crate) type Visit<G> = fn(Visitor) -> Online<G>;

#[derive(Clone, PartialEq, Eq)]
enum Choice {
    Connect,
    Host,
    Wish(Wish),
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

impl<S: Screens> Cabinet<S> {
    pub(super) fn go_online(&mut self) {
        let (named, options) = (self.host.setup.rendezvous.take(), &self.host.options);
        // A person who has named no room chooses one in the lobby.
        let is_decided = named
            .as_ref()
            .is_some_and(|named| named.room.is_some() || self.host.setup.bots == Seats::All);
        let nickname = named
            .as_ref()
            .and_then(|named| named.nickname.clone())
            .or(options.nickname.clone());
        let address = named
            .as_ref()
            .map(|named| named.address.clone())
            .or(options.lobby.clone());
        self.away = Some(Away {
            foyer: Foyer::new(nickname.unwrap_or_default(), address.unwrap_or_default()),
            lobby: None,
            is_at_home: false,
            errand: named.map(|named| {
                named
                    .wish()
                    .ok()
                    .filter(|_| is_decided)
                    .map_or(Errand::Browse, Errand::Ask)
            }),
            online: None,
            waiting_project: None,
            underway: None,
        });
    }

    fn come_back(&mut self) {
        self.hang_up();
        self.away = None;
    }

    /// Ends the visit to the lobby, and any match.
    fn hang_up(&mut self) {
        if let Some(away) = &mut self.away {
            (away.online, away.underway, away.errand) = (None, None, None);
        }
        self.screens = S::default();
        self.release_stake();
    }

    fn release_stake(&mut self) {
        let waiting = self
            .away
            .as_mut()
            .filter(|away| !away.is_staked())
            .and_then(|away| away.waiting_project.take());
        waiting.inspect(|project| self.take_content(project));
    }

    fn wish(&mut self, wish: Wish) {
        if let Some((away, play)) = self.away.as_mut().zip(self.host.play.as_ref()) {
            away.online.iter().for_each(|online| {
                online.wish(wish.clone(), Stake::new(&play.project, &play.content))
            });
        }
    }

    /// Connects if that is due, and takes in what has happened on the other thread.
    pub(super) fn follow_online(&mut self, context: &Context) {
        self.run_errand(context);
        self.release_stake();
        let Some((away, online)) = self
            .away
            .as_mut()
            .and_then(|away| Some((&mut away.underway, away.online.as_ref()?)))
        else {
            return;
        };
        let (facts, ending) = match online.status() {
            Status::Playing(facts) => (facts, None),
            Status::Finished(facts, ending) => (facts, Some(ending)),
            Status::Failed(trouble) => {
                context.request_repaint();
                return self.fail(trouble);
            }
            _ => return,
        };
        let (state, events) = online.take_news().unzip();
        let session = state.map(|state| Session::showing(state, self.host.setup.bots));
        match (away.as_mut(), session) {
            (Some(underway), Some(session)) => underway.session = session,
            (None, Some(session)) => {
                *away = Some(Underway {
                    session,
                    facts: facts.clone(),
                    ending: None,
                    is_asking: false,
                });
                self.screens = S::default();
                self.screens.skip_menus();
                (self.clock.is_paused, self.clock.speed) = (false, 1.0);
            }
            (_, None) => {}
        }
        if let Some(underway) = away {
            (underway.facts, underway.ending) =
                (facts, underway.ending.or(ending.map(|ending| (ending, 0))));
        }
        self.with_table(|_, table, _| table.events.extend(events.unwrap_or_default()));
    }

    fn fail(&mut self, trouble: Trouble) {
        self.hang_up();
        if let Some(away) = &mut self.away {
            away.errand = (!trouble.is_of_lobby()).then_some(Errand::Browse);
            away.foyer.trouble = Some(trouble);
        }
    }

    fn run_errand(&mut self, context: &Context) {
        let language = self.host.play.as_ref().map_or("", |play| {
            language::chosen(&play.project, &self.host.options)
        });
        let Some((away, visit)) = self
            .away
            .as_mut()
            .filter(|away| away.errand.is_some())
            .zip(S::VISIT)
        else {
            return;
        };
        let address = match away
            .lobby
            .as_ref()
            .filter(|_| away.is_at_home)
            .map(Lobby::address)
        {
            None => away.foyer.address.clone(),
            Some(None) => return,
            Some(Some(Ok(address))) => {
                away.foyer.hosted_at = Lobby::addresses_to_pass_on(address);
                away.foyer.hosted_at[0].to_string()
            }
            Some(Some(Err(reason))) => {
                away.lobby = None;
                return self.fail(Trouble::Unreachable("this machine".to_owned(), reason));
            }
        };
        let (nickname, is_bot) = (
            away.foyer.nickname(language),
            self.host.setup.bots == Seats::All,
        );
        away.online = Some(visit(Visitor {
            address,
            nickname,
            is_bot,
            on_news: Box::new(waker(context)),
        }));
        if let Some(Errand::Ask(wish)) = away.errand.take() {
            self.wish(wish);
        }
    }

    /// What the bar under the game says in place of its controls, while the player is online.
    pub(super) fn online_summary(&self) -> Option<String> {
        let facts = self
            .away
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
        let Some((away, play)) = self.away.as_mut().zip(self.host.play.as_ref()) else {
            return;
        };
        let mut canvas = Canvas::new(
            ui,
            &play.project,
            &self.host.options,
            Palette::of(S::colors(&play.content)),
            keys,
        );
        let status = away
            .online
            .as_ref()
            .map(Online::status)
            .or(away.errand.as_ref().map(|_| Status::Connecting));
        let choice = match &mut away.underway {
            None => away
                .foyer
                .show(&mut canvas, status.as_ref(), away.lobby.is_some()),
            Some(Underway {
                facts,
                ending: Some((ending, ticks)),
                ..
            }) => RESULT
                .share(*ticks)
                .and_then(|share| overlays::result(&canvas, facts, *ending, share)),
            Some(Underway {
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
        let Some(away) = &mut self.away else { return };
        match choice {
            Choice::Connect | Choice::Host => {
                away.is_at_home = choice == Choice::Host;
                if away.is_at_home {
                    away.lobby
                        .get_or_insert_with(|| Lobby::start_for_friends(waker(context)));
                }
                (away.errand, away.foyer.trouble, away.foyer.hosted_at) =
                    (Some(Errand::Browse), None, Vec::new());
                let typed =
                    |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
                (self.host.options.nickname, self.host.options.lobby) =
                    (typed(&away.foyer.nickname), typed(&away.foyer.address));
                self.host.keep();
            }
            Choice::Wish(wish) => {
                away.foyer.trouble = None;
                self.wish(wish);
            }
            Choice::Withdraw => away.online.iter().for_each(Online::withdraw),
            Choice::GiveUp => away.online.iter().for_each(Online::leave),
            Choice::PlayOn => {}
            Choice::Again => {
                self.hang_up();
                self.away
                    .iter_mut()
                    .for_each(|away| away.errand = Some(Errand::Browse));
            }
            Choice::HangUp => self.hang_up(),
            Choice::ComeBack => self.come_back(),
        }
    }
}
