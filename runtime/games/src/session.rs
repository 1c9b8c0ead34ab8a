//! A game under way, with whatever gives it inputs besides a person: bots, or a recording.

use playbench_core::Project;
use serde_json::Value as Json;

use crate::game::{Game, Seats, Start};
use crate::recording::{Line, Lines, Recording};

#[derive(Clone)]
enum Driver<G: Game> {
    Bots(G::Bot, Seats),
    /// What is left of a recording.
    Playback(Lines<G::Input>),
}

/// The outcome of each game of a play, taken as it comes to its result.
#[derive(Clone, Default)]
struct Endings {
    outcomes: Vec<Json>,
    is_at_one: bool,
}

impl Endings {
    fn watch<G: Game>(&mut self, state: &G, content: &G::Content) {
        let was_at_one = std::mem::replace(&mut self.is_at_one, state.has_ended(content));
        self.outcomes
            .extend((self.is_at_one && !was_at_one).then(|| state.outcome(content)));
    }
}

/// Play, replay and bot runs all go through this, so they all run the same step.
#[derive(Clone)]
pub struct Session<G: Game> {
    state: G,
    driver: Driver<G>,
    recording: Option<Recording>,
    endings: Endings,
    /// The first input of a playback that named what the content does not have.
    pub refusal: Option<String>,
}

impl<G: Game> Session<G> {
    pub fn start(
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: Seats,
    ) -> Result<Self, String> {
        Ok(Self {
            state: G::start(content, start, saved)?,
            driver: Driver::Bots(G::Bot::default(), bots),
            recording: None,
            endings: Endings::default(),
            refusal: None,
        })
    }

    /// Like [`Self::start`], keeping a recording. `content` is that of `project`.
    pub fn record(
        project: &Project,
        content: &G::Content,
        start: &Start,
        saved: Option<G::Saved>,
        bots: Seats,
    ) -> Result<Self, String> {
        let recording = Some(Recording::begin::<G>(project, start, saved.as_ref()));
        Ok(Self {
            recording,
            ..Self::start(content, start, saved, bots)?
        })
    }

    /// A session that plays a recording as time passes, and takes no other input.
    pub fn replay(content: &G::Content, recording: &Recording) -> Result<Self, String> {
        let driver = Driver::Playback(recording.lines::<G>()?);
        Ok(Self {
            driver,
            ..Self::start(
                content,
                &recording.start(),
                recording.saved::<G>()?,
                Seats::Opponents,
            )?
        })
    }

    /// The same session with another bot than the game's usual one.
    pub fn with_bot(self, bot: G::Bot) -> Self {
        Self {
            driver: Driver::Bots(bot, Seats::All),
            ..self
        }
    }

    pub fn state(&self) -> &G {
        &self.state
    }

    /// The outcome of each game that has come to its result.
    pub fn endings(&self) -> &[Json] {
        &self.endings.outcomes
    }

    /// Whether it has inputs to give with no person there.
    pub fn plays_itself(&self) -> bool {
        match &self.driver {
            Driver::Bots(_, seats) => *seats == Seats::All,
            Driver::Playback(lines) => !lines.is_empty(),
        }
    }

    pub fn is_playback(&self) -> bool {
        matches!(self.driver, Driver::Playback(_))
    }

    /// Gives the rules a person's input.
    pub fn give(
        &mut self,
        content: &G::Content,
        input: &G::Input,
    ) -> Result<Vec<G::Event>, String> {
        if self.is_playback() {
            return Ok(Vec::new());
        }
        let events = self.state.apply(content, input)?;
        self.endings.watch(&self.state, content);
        self.recording
            .iter_mut()
            .for_each(|recording| recording.note(input.to_string()));
        Ok(events)
    }

    /// Lets bots or the recording give their inputs, and then one tick pass. A playback that has ended stands still.
    pub fn tick(&mut self, content: &G::Content) -> Vec<G::Event> {
        let mut events = Vec::new();
        match &mut self.driver {
            Driver::Bots(bot, seats) => {
                for input in self.state.bot_inputs(content, bot, *seats) {
                    events.extend(self.give(content, &input).unwrap_or_default());
                }
            }
            Driver::Playback(lines) => loop {
                match lines.front_mut() {
                    None => return events,
                    Some((_, Line::Ticks(0))) => {}
                    Some((_, Line::Ticks(left))) => {
                        *left -= 1;
                        break;
                    }
                    Some((number, Line::Input(input))) => {
                        match self.state.apply(content, input) {
                            Ok(more) => events.extend(more),
                            Err(reason) => drop(self.refusal.get_or_insert_with(|| {
                                format!("input {number}, `{input}`: {reason}")
                            })),
                        }
                        self.endings.watch(&self.state, content);
                    }
                }
                lines.pop_front();
            },
        }
        self.recording.iter_mut().for_each(Recording::note_tick);
        events.extend(self.state.tick(content));
        self.endings.watch(&self.state, content);
        events
    }

    /// Fits the state to new content. Returns what a designer should be told about that.
    pub fn reload(&mut self, old: &G::Content, new: &G::Content) -> Vec<String> {
        self.recording
            .iter_mut()
            .for_each(|recording| recording.reloaded = true);
        self.state.reload(old, new)
    }

    /// The recording so far, if one is kept.
    pub fn recording(&self, content: &G::Content) -> Option<Recording> {
        let mut recording = self.recording.clone()?;
        (recording.endings, recording.outcome) =
            (self.endings().to_vec(), self.state.outcome(content));
        Some(recording)
    }
}
