//! A game with no content, for tests.

use playbench_core::{Finding, GameDefinition, Project};
use serde_json::Value as Json;

use crate::{Game, RuleError, Start};

/// As large as a game's input that holds a list.
#[derive(Clone)]
pub struct Addend(pub [u64; 3]);

impl std::fmt::Display for Addend {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "add {}", self.0[0])
    }
}

/// A game whose state depends on every input, and on their order.
#[derive(Clone, serde::Serialize)]
pub struct Sum(pub u64);

impl Game for Sum {
    type Content = ();
    type Input = Addend;
    type Event = ();
    type Saved = ();
    type Bot = ();
    const COMMANDS: &[&str] = &["add N"];

    fn definition() -> GameDefinition {
        GameDefinition {
            name: "sum",
            title: "Sum",
            collections: Vec::new(),
            words: &[],
        }
    }

    fn load(_: &Project) -> Result<(), Vec<Finding>> {
        Ok(())
    }

    fn start((): &(), _: &Start, _: Option<()>) -> Result<Self, RuleError> {
        Ok(Self(0))
    }

    fn apply(&mut self, (): &(), input: &Addend) -> Result<Vec<()>, RuleError> {
        self.0 = self.0.wrapping_mul(31).wrapping_add(input.0[0]);
        Ok(Vec::new())
    }

    fn tick(&mut self, (): &()) -> Vec<()> {
        self.0 = self.0.rotate_left(1);
        Vec::new()
    }

    fn has_ended(&self, (): &()) -> bool {
        false
    }

    fn outcome(&self, (): &()) -> Json {
        self.0.into()
    }

    fn saved(&self, (): &()) {}

    fn parse(_: &str, number: &str) -> Option<Addend> {
        Some(Addend([number.parse().ok()?, 0, 0]))
    }
}
