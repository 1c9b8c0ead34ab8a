//! Online play in a window: the foyer in place of the game's menus, and then the game's own screens on a match that runs elsewhere.

mod foyer;
mod overlays;
mod wording;

use egui::{Context, Ui};
use foyer::{Choice, Foyer};
use playbench_core::Project;
use playbench_games::{Game, Seats, Session};
use playbench_net::{Ending, Lobby, Match, Online, Stake, Status, Trouble, Visitor, Wish};

use super::cabinet::Cabinet;
use super::canvas::{Canvas, Palette};
use super::keyboard::Keyboard;
use super::screens::Screens;

/// How a game that can be played online gets there.
pub(crate) type Visit<G> = fn(Visitor) -> Online<G>;

/// The last blow is seen for this many ticks before the result comes over it, which takes so many more.
const RESULT_DELAY: u32 = 45;
const RESULT_SPRING: u32 = 18;

/// A match as the game's screens see it.
pub(crate) struct Remote<'a, G: Game> {
    pub(super) online: &'a Online<G>,
    pub(crate) facts: &'a Match,
    /// Whether the player is being asked if they want to give up.
    pub(super) is_asking: &'a mut bool,
}

struct Bout<G: Game> {
    /// It only holds the latest state. The player's own session and save are left as they were.
    session: Session<G>,
    facts: Match,
    /// With the ticks since.
    ending: Option<(Ending, u32)>,
    is_asking: bool,
}

/// All that there is from when a player goes online until they come back.
pub(super) struct Away<G: Game> {
    foyer: Foyer,
    /// The lobby that runs on this machine, if one does.
    lobby: Option<Lobby>,
    /// Whether it is that lobby which the player goes to, and not the one at the address.
    is_at_home: bool,
    /// Whether to connect as soon as there is an address, and what to wish for then.
    errand: Option<Option<Wish>>,
    online: Option<Online<G>>,
    /// Content that has arrived while the old is staked on a match.
    waiting_project: Option<Project>,
    bout: Option<Bout<G>>,
}

impl<G: Game> Away<G> {
    /// The match's session and what goes with it, while there is one.
    pub(super) fn seat(&mut self) -> Option<(&mut Session<G>, Remote<'_, G>)> {
        let (
            Bout {
                session,
                facts,
                is_asking,
                ..
            },
            online,
        ) = self.bout.as_mut().zip(self.online.as_ref())?;
        Some((
            session,
            Remote {
                online,
                facts,
                is_asking,
            },
        ))
    }

    pub(super) fn is_in_match(&self) -> bool {
        self.bout.is_some()
    }

    pub(super) fn is_moving(&self) -> bool {
        self.bout.as_ref().is_some_and(|bout| {
            bout.ending
                .is_none_or(|(_, ticks)| ticks < RESULT_DELAY + RESULT_SPRING)
        })
    }

    /// Whether something lies over the match, and has the keys.
    pub(super) fn is_covered(&self) -> bool {
        self.bout
            .as_ref()
            .is_some_and(|bout| bout.is_asking || bout.ending.is_some())
    }

    pub(super) fn tick(&mut self) {
        if let Some((_, ticks)) = self.bout.as_mut().and_then(|bout| bout.ending.as_mut()) {
            *ticks += 1;
        }
    }

    /// Keeps new content back while a match is played on the old. Returns whether it has.
    pub(super) fn holds_back(&mut self, project: &Project) -> bool {
        self.waiting_project = self.is_staked().then(|| project.clone());
        self.waiting_project.is_some()
    }

    fn is_staked(&self) -> bool {
        self.online.as_ref().is_some_and(Online::is_staked)
    }

    /// What the bar under the game says.
    pub(super) fn summary(&self) -> String {
        self.bout.as_ref().map_or_else(
            || "Online".to_owned(),
            |Bout { facts, .. }| {
                format!("Online against {}, {}", facts.opponent, facts.path.word())
            },
        )
    }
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
            errand: named.map(|named| named.wish().ok().filter(|_| is_decided)),
            online: None,
            waiting_project: None,
            bout: None,
        });
    }

    fn come_back(&mut self) {
        self.hang_up();
        self.away = None;
    }

    /// Ends the visit to the lobby, and any match.
    fn hang_up(&mut self) {
        if let Some(away) = &mut self.away {
            (away.online, away.bout, away.errand) = (None, None, None);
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
            .and_then(|away| Some((&mut away.bout, away.online.as_ref()?)))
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
            (Some(bout), Some(session)) => bout.session = session,
            (None, Some(session)) => {
                *away = Some(Bout {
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
        if let Some(bout) = away {
            (bout.facts, bout.ending) = (facts, bout.ending.or(ending.map(|ending| (ending, 0))));
        }
        self.with_table(|_, table, _| table.events.extend(events.unwrap_or_default()));
    }

    fn fail(&mut self, trouble: Trouble) {
        self.hang_up();
        if let Some(away) = &mut self.away {
            away.errand = (!trouble.is_of_lobby()).then_some(None);
            away.foyer.trouble = Some(trouble);
        }
    }

    fn run_errand(&mut self, context: &Context) {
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
        let (nickname, is_bot) = (away.foyer.nickname(), self.host.setup.bots == Seats::All);
        away.online = Some(visit(Visitor {
            address,
            nickname,
            is_bot,
            on_news: Box::new(waker(context)),
        }));
        if let Some(wish) = away.errand.take().flatten() {
            self.wish(wish);
        }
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
        let choice = match &mut away.bout {
            None => away
                .foyer
                .show(&mut canvas, status.as_ref(), away.lobby.is_some()),
            Some(Bout {
                facts,
                ending: Some((ending, ticks)),
                ..
            }) => {
                let share = ticks
                    .checked_sub(RESULT_DELAY)
                    .map(|ticks| ticks as f32 / RESULT_SPRING as f32);
                share.and_then(|share| overlays::result(&canvas, facts, *ending, share))
            }
            Some(Bout {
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
                    (Some(None), None, Vec::new());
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
                    .for_each(|away| away.errand = Some(None));
            }
            Choice::HangUp => self.hang_up(),
            Choice::ComeBack => self.come_back(),
        }
    }
}
