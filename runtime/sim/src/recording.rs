//! A play as a small file: how it began, what was done, and how it ended.

use std::collections::VecDeque;
use std::fmt;

use playbench_core::text::without_byte_order_mark;
use playbench_core::{Project, counted};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::RecordingError;
use crate::game::{Game, MAX_TICKS, Start};
use crate::snapshot::PlayStep;
use crate::tester_plays::TesterPlays;

/// The version of the format that this program reads and writes.
const VERSION: u64 = 1;

/// A play that can be replayed: its start, its inputs and its outcomes. Its file is JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    version: u64,
    /// The name of its game.
    pub game: String,
    seed: u64,
    /// The level that it went straight to.
    start: Option<String>,
    /// The player's progress at the start, if there was any.
    progress: Option<Json>,
    /// A hash of the game's records at the start.
    pub content: String,
    /// Whether other content arrived during the play, so that no one version of it need give the same outcome.
    pub reloaded: bool,
    /// The commands of headless play, with `step N` wherever time passed. They keep their meaning in every release.
    inputs: Vec<String>,
    /// The outcome of each game that came to its result.
    pub endings: Vec<Json>,
    /// How the last game stood at the end.
    pub outcome: Json,
}

/// What is left to play of a recording.
#[derive(Clone)]
pub(crate) struct RecordedSteps<Input> {
    /// Each line's number from 1, its step, and how often that is still to be played, which is never 0.
    lines: VecDeque<(usize, PlayStep<Input>, u32)>,
}

impl<Input: Clone> RecordedSteps<Input> {
    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Takes the next step, with the number of its line.
    pub(crate) fn pop(&mut self) -> Option<(usize, PlayStep<Input>)> {
        let (number, step, times) = self.lines.pop_front()?;
        if times > 1 {
            self.lines.push_front((number, step.clone(), times - 1));
        }
        Some((number, step))
    }
}

/// A hash of the records of a game's collections. Comments, layout and the kind of line break do not count.
pub fn content_hash<G: Game>(project: &Project) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for collection in G::definition().collections {
        for record in project.records(collection.name) {
            hasher.update(
                record
                    .json()
                    .to_string()
                    .replace("\\r\\n", "\\n")
                    .as_bytes(),
            );
        }
    }
    format!("{:016x}", hasher.digest())
}

fn in_words(value: &Json) -> String {
    match value {
        Json::Null => "none".to_owned(),
        Json::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Json::String(word) => word.escape_debug().collect(),
        other => other.to_string(),
    }
}

/// The keys that differ between two outcomes: `result won → lost, score 80 → 0`.
pub fn changes_in_words(before: &Json, after: &Json) -> String {
    let changed = after
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, value)| before[key] != **value);
    Vec::from_iter(
        changed
            .map(|(key, value)| format!("{key} {} → {}", in_words(&before[key]), in_words(value))),
    )
    .join(", ")
}

/// Reads a recording, or a file that holds recordings and has their version.
pub(crate) fn parse_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RecordingError> {
    let bytes = without_byte_order_mark(bytes);
    let damaged = |error: serde_json::Error| RecordingError::Damaged(error.to_string());
    match serde_json::from_slice::<Json>(bytes).map_err(damaged)?["version"].as_u64() {
        Some(version) if version > VERSION => Err(RecordingError::NewerVersion(version, VERSION)),
        _ => serde_json::from_slice(bytes).map_err(damaged),
    }
}

impl Recording {
    pub(crate) fn begin<G: Game>(
        project: &Project,
        start: &Start,
        saved: Option<&G::Saved>,
    ) -> Self {
        Self {
            version: VERSION,
            game: G::definition().name.to_owned(),
            seed: start.seed,
            start: start.at.clone(),
            progress: saved.and_then(|saved| serde_json::to_value(saved).ok()),
            content: content_hash::<G>(project),
            reloaded: false,
            inputs: Vec::new(),
            endings: Vec::new(),
            outcome: Json::Null,
        }
    }

    pub(crate) fn push(&mut self, step: &PlayStep<impl fmt::Display>) {
        match step {
            PlayStep::Input(input) => self.inputs.push(input.to_string()),
            PlayStep::Tick => self.push_tick(),
        }
    }

    fn push_tick(&mut self) {
        let so_far = self.last_ticks();
        if so_far.is_some() {
            self.inputs.pop();
        }
        self.inputs
            .push(format!("step {}", so_far.unwrap_or(0).saturating_add(1)));
    }

    /// Its lines of input, and the ticks of the last. That only grows as its play goes on.
    pub(crate) fn length(&self) -> (usize, u32) {
        (self.inputs.len(), self.last_ticks().unwrap_or(0))
    }

    fn last_ticks(&self) -> Option<u32> {
        self.inputs.last()?.strip_prefix("step ")?.parse().ok()
    }

    /// Whether anything has happened in it but time passing.
    pub fn has_input(&self) -> bool {
        self.inputs.iter().any(|line| !line.starts_with("step "))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        format!(
            "{}\n",
            serde_json::to_string_pretty(self).expect("a recording has only string keys")
        )
        .into_bytes()
    }

    /// Reads a file's bytes, or says what is wrong with them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RecordingError> {
        if TesterPlays::is_one(bytes) {
            return Err(RecordingError::IsTesterPlays);
        }
        parse_versioned(bytes)
    }

    /// The first way in which a replay with these endings and this outcome differs from it.
    pub fn difference(&self, endings: &[Json], outcome: &Json) -> Option<String> {
        let games = self.endings.len().max(endings.len());
        let Some(game) = (0..games).find(|game| self.endings.get(*game) != endings.get(*game))
        else {
            return (*outcome != self.outcome).then(|| changes_in_words(&self.outcome, outcome));
        };
        // The game after the last ending is the one that was under way at the end.
        let before = self.endings.get(game).unwrap_or(&self.outcome);
        let mut words = changes_in_words(before, endings.get(game).unwrap_or(outcome));
        if words.is_empty() {
            words = format!(
                "{} came to a result, and now {} do",
                counted(self.endings.len(), "game"),
                endings.len()
            );
        }
        Some(if games > 1 {
            format!("in game {}, {words}", game + 1)
        } else {
            words
        })
    }

    /// How it ends, in words: `result: won, wave: 5, score: 80`.
    pub fn outcome_in_words(&self) -> String {
        let last = self.endings.last().unwrap_or(&self.outcome);
        let entries = last
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null());
        Vec::from_iter(entries.map(|(key, value)| format!("{key}: {}", in_words(value)))).join(", ")
    }

    /// The level and the seed that it began with.
    pub fn start(&self) -> Start {
        Start {
            at: self.start.clone(),
            seed: self.seed,
        }
    }

    pub(crate) fn saved<G: Game>(&self) -> Result<Option<G::Saved>, RecordingError> {
        let read = |progress: &Json| {
            G::Saved::deserialize(progress)
                .map_err(|error| RecordingError::DamagedProgress(error.to_string()))
        };
        self.progress.as_ref().map(read).transpose()
    }

    pub(crate) fn steps<G: Game>(&self) -> Result<RecordedSteps<G::Input>, RecordingError> {
        let (mut lines, mut ticks_left) = (VecDeque::new(), MAX_TICKS);
        for (number, text) in (1..).zip(&self.inputs) {
            let unknown =
                || RecordingError::UnknownCommand(number, text.chars().take(40).collect());
            let (command, argument) = text.split_once(' ').unwrap_or((text, ""));
            if command == "step" {
                let ticks = argument.parse().map_err(|_| unknown())?;
                ticks_left = ticks_left
                    .checked_sub(ticks)
                    .ok_or(RecordingError::TooLong)?;
                if ticks > 0 {
                    lines.push_back((number, PlayStep::Tick, ticks));
                }
            } else {
                let input = G::parse(command, argument).ok_or_else(unknown)?;
                lines.push_back((number, PlayStep::Input(input), 1));
            }
        }
        Ok(RecordedSteps { lines })
    }
}
