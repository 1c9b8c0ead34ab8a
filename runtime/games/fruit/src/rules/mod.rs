//! Fruit Merge: fruit is dropped into a box, and two of a kind become the next kind.

mod bot;
mod checks;
mod commands;
mod content;
mod fruit_box;
mod pile;
mod playtest;
mod ranking;
#[cfg(test)]
mod tests;
mod versus;
mod world;

use std::cmp::Ordering;

pub use bot::aim as bot_aim;
pub use content::Content;
pub use fruit_box::{BoxEvent, FruitBox};
pub use pile::{Absorbed, Piece, Pile};
use playbench_core::{Code, Finding, GameDefinition, Project, counted};
use playbench_sim::{BotSeats, Game, Memo, Random, RuleError, Start};
pub use ranking::{Entry, Name, Ranking};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};
pub use versus::{BoxReport, OnlineVersus, PositionUpdate};
pub use world::Motion;

/// The stream of a game's seed that the seed of the game after it is drawn from.
const SEED_STREAM: u64 = 1;

/// Whose box it is, as seen from this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Player,
    Rival,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Single,
    Versus,
}

impl Mode {
    fn word(self) -> &'static str {
        match self {
            Self::Single => "single",
            Self::Versus => "versus",
        }
    }

    fn from_word(word: &str) -> Option<Self> {
        [Self::Single, Self::Versus]
            .into_iter()
            .find(|mode| mode.word() == word)
    }
}

/// How versus has ended for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VersusResult {
    Won,
    Lost,
    Draw,
}

/// What a player, a bot or a command does to the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Lets the next fruit go, this far right of the middle.
    Drop(Owner, f64),
    Begin(Mode),
    /// Begins another game of the same mode.
    Restart,
    /// Ends the game. In single play the score counts, and in versus the player loses.
    Leave,
    /// Signs the score that has just got into the ranking.
    Name(Name),
    /// Sets the player's next fruit, to try it out.
    Next(String),
    /// Puts a fruit in the player's box, to try something out.
    Put(String, [f64; 2]),
}

/// What has happened, for the screens to show and play sounds for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Began(Mode),
    In(Owner, BoxEvent),
    Ended,
    Named,
}

/// The state of the game: one box or two, and the ranking.
#[derive(Clone, Serialize)]
pub struct FruitMerge {
    tick: u64,
    /// The seed of the current game, which both boxes have.
    seed: u64,
    pub player: FruitBox,
    /// The other box, in versus.
    pub rival: Option<FruitBox>,
    has_left: bool,
    pub ranking: Ranking,
    /// The place from 0 that this game's score has taken in the ranking.
    pub place: Option<usize>,
    is_signed: bool,
}

impl FruitMerge {
    fn new(content: &Content, mode: Mode, seed: u64, ranking: Ranking) -> Self {
        Self {
            tick: 0,
            seed,
            player: FruitBox::new(content, seed),
            rival: (mode == Mode::Versus).then(|| FruitBox::new(content, seed)),
            has_left: false,
            ranking,
            place: None,
            is_signed: false,
        }
    }

    pub fn mode(&self) -> Mode {
        if self.rival.is_some() {
            Mode::Versus
        } else {
            Mode::Single
        }
    }

    pub fn fruit_box(&self, owner: Owner) -> Option<&FruitBox> {
        match owner {
            Owner::Player => Some(&self.player),
            Owner::Rival => self.rival.as_ref(),
        }
    }

    fn boxes(&mut self) -> impl Iterator<Item = (Owner, &mut FruitBox)> {
        let rival = self.rival.as_mut().map(|rival| (Owner::Rival, rival));
        std::iter::once((Owner::Player, &mut self.player)).chain(rival)
    }

    /// Whether every box is out.
    pub fn is_over(&self) -> bool {
        self.player.is_out && self.rival.as_ref().is_none_or(|rival| rival.is_out)
    }

    /// There is one once a game of versus is over.
    pub fn versus_result(&self) -> Option<VersusResult> {
        let rival = self.rival.as_ref().filter(|_| self.is_over())?;
        Some(match self.player.score.cmp(&rival.score) {
            _ if self.has_left => VersusResult::Lost,
            Ordering::Less => VersusResult::Lost,
            Ordering::Equal => VersusResult::Draw,
            Ordering::Greater => VersusResult::Won,
        })
    }

    pub fn is_name_wanted(&self) -> bool {
        self.place.is_some() && !self.is_signed
    }

    fn begin(&mut self, content: &Content, mode: Mode) -> Event {
        // The tick is mixed in so that what follows a game depends on how long that one took.
        let mut random = Random::new(self.seed.wrapping_add(self.tick), SEED_STREAM);
        let seed = (random.fraction() * f64::from(u32::MAX)) as u64;
        *self = Self {
            tick: self.tick,
            ..Self::new(content, mode, seed, std::mem::take(&mut self.ranking))
        };
        Event::Began(mode)
    }

    /// Does something in each box of a game that is not over, and ends the game if they are then all out.
    fn in_each_box(
        &mut self,
        content: &Content,
        act: impl Fn(&mut FruitBox, &Content) -> Vec<BoxEvent>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if self.is_over() {
            return events;
        }
        for (owner, fruit_box) in self.boxes() {
            let box_events = act(fruit_box, content).into_iter();
            events.extend(box_events.map(|box_event| Event::In(owner, box_event)));
        }
        if self.is_over() {
            // The score goes in before it has a name, so that quitting now does not lose it.
            if self.mode() == Mode::Single {
                self.place = self
                    .ranking
                    .enter(self.player.score, content.settings.ranking_places);
            }
            events.push(Event::Ended);
        }
        events
    }
}

fn coordinate(number: f64) -> Result<f32, RuleError> {
    let finite = number.is_finite().then_some(number as f32);
    finite.ok_or_else(|| RuleError::Invalid(format!("{number} is no place in the box")))
}

impl Game for FruitMerge {
    type Content = Content;
    type Input = Input;
    type Event = Event;
    type Saved = Ranking;
    type Bot = ();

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

    fn start(content: &Content, start: &Start, saved: Option<Ranking>) -> Result<Self, RuleError> {
        let mode = start.at.as_deref().map_or(Ok(Mode::Single), |word| {
            Mode::from_word(word).ok_or_else(|| {
                RuleError::Invalid(format!(
                    "there is no `{word}` to start at: it is `single` or `versus`"
                ))
            })
        })?;
        Ok(Self::new(
            content,
            mode,
            start.seed,
            saved.unwrap_or_default().sorted(),
        ))
    }

    fn apply(&mut self, content: &Content, input: &Input) -> Result<Vec<Event>, RuleError> {
        let event = match input {
            Input::Drop(owner, x) => {
                let x = coordinate(*x)?;
                let fruit_box = self.boxes().find(|(other, _)| other == owner);
                let dropped = fruit_box.and_then(|(_, fruit_box)| fruit_box.drop_at(content, x));
                dropped.map(|dropped| Event::In(*owner, dropped))
            }
            Input::Begin(mode) => Some(self.begin(content, *mode)),
            Input::Restart => Some(self.begin(content, self.mode())),
            Input::Leave => {
                self.has_left |= !self.is_over();
                return Ok(self.in_each_box(content, FruitBox::end_play));
            }
            Input::Name(name) => match self.place {
                Some(place) if !self.is_signed => {
                    self.ranking.sign(place, name);
                    self.is_signed = true;
                    Some(Event::Named)
                }
                _ => None,
            },
            Input::Next(id) => {
                self.player.set_next(content.fruit(id)?);
                None
            }
            Input::Put(id, [x, y]) => {
                self.player.put(
                    content,
                    content.fruit(id)?,
                    [coordinate(*x)?, coordinate(*y)?],
                );
                None
            }
        };
        Ok(Vec::from_iter(event))
    }

    fn tick(&mut self, content: &Content) -> Vec<Event> {
        self.tick += 1;
        self.in_each_box(content, FruitBox::tick)
    }

    fn bot_inputs(&self, content: &Content, (): &mut (), seats: BotSeats) -> Vec<Input> {
        bot::inputs(self, content, seats)
    }

    fn has_ended(&self, _: &Content) -> bool {
        self.is_over()
    }

    fn outcome(&self, _: &Content) -> Json {
        json!({"over": self.is_over(), "score": self.player.score, "result": self.versus_result()})
    }

    fn reload(&mut self, old: &Content, new: &Content) -> Vec<String> {
        let gone: usize = self
            .boxes()
            .map(|(_, fruit_box)| fruit_box.reload(new))
            .sum();
        let is_resized = |piece: &Piece| {
            old.fruit(&piece.fruit)
                .is_ok_and(|fruit| old.radius(fruit) != piece.radius)
        };
        let resized = self
            .player
            .pile
            .pieces()
            .iter()
            .filter(|piece| is_resized(piece))
            .count();
        let notes = [
            (resized, "Resized in the box"),
            (gone, "Taken out of the box, their kind being gone"),
        ];
        let notes = notes.into_iter().filter(|(count, _)| *count > 0);
        notes
            .map(|(count, what)| format!("{what}: {}", counted(count, "fruit")))
            .collect()
    }

    fn saved(&self, _: &Content) -> Ranking {
        self.ranking.clone()
    }

    fn parse(command: &str, argument: &str) -> Option<Input> {
        commands::parse(command, argument)
    }

    fn report(&self, content: &Content) -> Map<String, Json> {
        commands::report(self, content)
    }
}
