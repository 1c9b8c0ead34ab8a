//! A game in which nothing happens, for tests of the lobby and the connection.

use std::path::Path;

use playbench_core::files::Files;
use playbench_core::{Finding, GameDefinition, Project};
use playbench_sim::{Game, RuleError, Seat, Start};
use serde_json::Value as Json;

use crate::{MatchContent, Netcode, NetcodeError, ProtocolViolation};

#[derive(Clone, serde::Serialize)]
pub(crate) struct Idle;

pub(crate) fn match_content() -> MatchContent<Idle> {
    MatchContent::new(
        &Project::from_files(Path::new(""), Vec::new(), Files::default()),
        &(),
    )
}

impl Game for Idle {
    type Content = ();
    type Input = u8;
    type Event = ();
    type Saved = ();
    type Bot = ();
    const COMMANDS: &[&str] = &[];

    fn definition() -> GameDefinition {
        GameDefinition {
            name: "idle",
            title: "Idle",
            collections: Vec::new(),
            words: &[],
        }
    }

    fn load(_: &Project) -> Result<(), Vec<Finding>> {
        Ok(())
    }

    fn start((): &(), _: &Start, _: Option<()>) -> Result<Self, RuleError> {
        Ok(Self)
    }

    fn apply(&mut self, (): &(), _: &u8) -> Result<Vec<()>, RuleError> {
        Ok(Vec::new())
    }

    fn has_ended(&self, (): &()) -> bool {
        false
    }

    fn outcome(&self, (): &()) -> Json {
        Json::Null
    }

    fn saved(&self, (): &()) {}

    fn parse(_: &str, _: &str) -> Option<u8> {
        None
    }
}

impl Netcode for Idle {
    type Game = Self;
    type Message = ();

    fn is_reliable((): &()) -> bool {
        true
    }

    fn begin((): &(), _: u64, _: Seat, _: bool) -> Self {
        Self
    }

    fn receive(&mut self, (): &(), (): ()) -> Result<(), ProtocolViolation> {
        Ok(())
    }

    fn tick(&mut self, (): &(), _: &[u8], outbox: &mut Vec<()>) -> Result<Vec<()>, NetcodeError> {
        outbox.push(());
        Ok(Vec::new())
    }

    fn state(&self, (): &()) -> Self {
        Self
    }

    fn score(&self) -> [u64; 2] {
        [0, 0]
    }

    fn is_decided(&self) -> bool {
        false
    }
}
