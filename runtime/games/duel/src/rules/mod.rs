//! Zodiac Duel: two cats on platforms, with cards and gimmicks that are composed in content.

mod body;
mod bot;
mod cause;
mod checks;
mod commands;
mod content;
mod controls;
mod demo;
mod effects;
mod entities;
mod fight;
mod flow;
mod hand;
mod interpreter;
mod parts;
mod playtest;
mod reload;
pub mod space;
mod stats;
mod terrain;
#[cfg(test)]
mod tests;
pub mod text;

pub use body::{Body, MovementStats};
pub use bot::Bot;
pub use content::{Content, kind_of};
pub use controls::{Button, Controls, PressedButtons, Slot};
pub use demo::{Demo, Subject};
pub use entities::{Area, Entity};
pub use fight::{Fight, FighterState, Status};
pub use flow::{Phase, Reason};
pub use parts::{Branch, Id, Parts, Source};
use playbench_core::{Code, Finding, GameDefinition, Project};
use playbench_sim::{BotSeats, Game, Memo, Random, RuleError, Seat, Start};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use space::Vector;
pub use stats::Stats;
pub use terrain::{Collider, Terrain, is_moving};

/// What a player, a bot or a command does to the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Hold(Seat, PressedButtons),
    /// With no degrees, the direction keys aim again.
    Aim(Seat, Option<f32>),
    /// Takes one of the offer, counted from 1.
    Pick(usize),
    /// Begins a match.
    Match,
    /// Begins rounds that score nothing, and keep their arena.
    Practice,
    /// Whether a bot has the second seat.
    Bot(bool),
    /// This and the rest set up a situation to try.
    Card(Seat, String),
    /// With none, the one that there is ends.
    Gimmick(Option<String>),
    Arena(String),
    Score([u8; 2]),
    Place(Seat, [f32; 2]),
    Hp(Seat, u32),
}

/// What has happened, for the screens to show and play sounds for.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Began,
    RoundSetUp,
    RoundBegan,
    GimmickBegan(Id),
    Jumped(Seat),
    Landed(Seat),
    Used(Seat, Slot),
    /// A hit has landed on this seat, for so much.
    Hit(Seat, u32),
    /// A hit was dodged, or came to nothing.
    Missed(Seat),
    /// Otherwise than by a hit.
    HpChanged(Seat, i32),
    /// So many seconds were added to cooldowns.
    Recharged(Seat, f32),
    /// From here.
    Teleported(Seat, Vector),
    Impact(Vector),
    Warned,
    Point(Seat, Reason),
    Offered(Seat),
    Took(Seat, Id),
    Won(Seat),
}

/// One random stream for each purpose, so that how a round goes does not change what is drawn after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct RandomStreams {
    arenas: Random,
    gimmicks: Random,
    offers: Random,
    lots: Random,
}

/// Nothing of a match outlasts it, so a save holds only the options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SaveData {}

/// The state of a match.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    tick: u64,
    /// The seed of the bots' random streams.
    seed: u64,
    #[serde(rename = "dice")]
    random: RandomStreams,
    pub has_bot: bool,
    pub is_practice: bool,
    pub score: [u8; 2],
    pub phase: Phase,
    /// The ticks since the phase began.
    pub phase_ticks: u32,
    pub fight: Fight,
}

impl Game for Duel {
    type Content = Content;
    type Input = Input;
    type Event = Event;
    type Saved = SaveData;
    type Bot = Bot;

    const CODES: &'static [Code] = checks::CODES;
    const COMMANDS: &'static [&'static str] = commands::USAGES;

    fn definition() -> GameDefinition {
        crate::schema::definition()
    }

    fn load(project: &Project) -> Result<Content, Vec<Finding>> {
        Content::load(project)
    }

    fn check(project: &Project, _: &Memo) -> Vec<Finding> {
        checks::check(project)
    }

    fn start(content: &Content, start: &Start, _: Option<SaveData>) -> Result<Self, RuleError> {
        let [arenas, gimmicks, offers, lots, luck] =
            [0, 1, 2, 3, 4].map(|stream| Random::new(start.seed, stream));
        let mut duel = Self {
            tick: 0,
            seed: start.seed,
            random: RandomStreams {
                arenas,
                gimmicks,
                offers,
                lots,
            },
            has_bot: false,
            is_practice: false,
            score: [0; 2],
            phase: Phase::Ready,
            phase_ticks: 0,
            fight: Fight::new(&content.arenas[0], luck),
        };
        let arena = match &start.at {
            Some(id) => content.arena(id)?,
            None => duel.draw_arena(content),
        };
        duel.set_up_round(content, arena, &mut Vec::new());
        duel.begin_round(content, &mut Vec::new());
        Ok(duel)
    }

    fn apply(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        let mut all = Vec::new();
        let events = &mut all;
        match input {
            Input::Hold(seat, held) => self.fight.controls[*seat].held = *held,
            Input::Aim(seat, degrees) => {
                self.fight.controls[*seat].aim = degrees.map(|degrees| degrees % 360.0);
            }
            Input::Pick(number) => self.pick(content, number.wrapping_sub(1), events),
            Input::Match | Input::Practice => {
                self.clear(*input == Input::Practice, events);
                self.next_round(content, events);
            }
            Input::Bot(has_bot) => {
                self.has_bot = *has_bot;
                self.fight.controls[Seat::Two] = Controls::default();
            }
            Input::Card(seat, id) => self.give_card(content, *seat, content.card(id)?, events),
            Input::Gimmick(id) => {
                let gimmick = id.as_ref().map(|id| content.gimmick(id)).transpose()?;
                self.change_gimmick(content, gimmick.map(|gimmick| gimmick.id.as_str()), events);
            }
            Input::Arena(id) => {
                let arena = content.arena(id)?;
                if self.winner().is_some() {
                    self.clear(false, events);
                }
                self.set_up_round(content, arena, events);
                self.begin_round(content, events);
            }
            Input::Score(score) => {
                let to_win = content.settings.points_to_win;
                if score.iter().any(|points| *points >= to_win) {
                    return Err(RuleError::Invalid(format!(
                        "a score goes up to {}, since {to_win} wins",
                        to_win - 1
                    )));
                }
                self.score = *score;
                if self.winner().is_some() {
                    self.next_round(content, events);
                }
            }
            Input::Place(seat, at) => self.fight.put(
                content,
                *seat,
                Vector::from(*at).max(Vector::new(f32::MIN, 0.0)),
            ),
            Input::Hp(seat, hp) => {
                self.fight.fighters[*seat].hp = self.fight.fighters[*seat].max_hp.min(*hp);
            }
        }
        Ok(all)
    }

    fn tick(&mut self, content: &Content) -> Vec<Event> {
        let mut events = Vec::new();
        self.tick += 1;
        self.pass_tick(content, &mut events);
        events
    }

    fn bot_inputs(&self, content: &Content, bot: &mut Bot, seats: BotSeats) -> Vec<Input> {
        let is_bots = |seat: &Seat| seats == BotSeats::All || self.has_bot && *seat == Seat::Two;
        Seat::BOTH
            .into_iter()
            .filter(is_bots)
            .flat_map(|seat| bot.inputs(self, content, seat))
            .collect()
    }

    fn has_ended(&self, _: &Content) -> bool {
        self.result().is_some()
    }

    fn outcome(&self, _: &Content) -> Json {
        json!({"score": self.score, "winner": self.result()})
    }

    fn reload(&mut self, old: &Content, new: &Content) -> Vec<String> {
        self.apply_reload(old, new)
    }

    fn saved(&self, _: &Content) -> SaveData {
        SaveData {}
    }

    fn parse(command: &str, argument: &str) -> Option<Input> {
        commands::parse(command, argument)
    }

    fn report(&self, content: &Content) -> Map<String, Json> {
        commands::report(self, content)
    }
}
