//! The games that run in a process of their own, as the manifest declares them. Nothing here starts one.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Collection, Project};
use crate::finding::RawFinding;
use crate::ron::Node;
use crate::wording::quoted;
use crate::{codes, id};

/// A game that speaks the game protocol.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExternalGame {
    /// Its key in the manifest.
    #[serde(skip)]
    pub name: String,
    /// The program and its arguments. It is started in the project's folder, with no shell.
    #[schemars(length(min = 1))]
    pub command: Vec<String>,
    /// How the lines of the protocol travel.
    #[serde(default)]
    pub transport: Transport,
    /// How long it may take to start, or to reply.
    #[serde(default = "default_timeout")]
    #[schemars(range(min = 1, max = 86_400))]
    pub timeout_seconds: u32,
    /// How many positions the searching bot looks at in one play.
    #[serde(default = "default_bot_states")]
    #[schemars(range(min = 1, max = 1_000_000))]
    pub bot_states: u32,
    /// The target of each subject that states none of its own for that metric.
    #[serde(default)]
    pub targets: Vec<ManifestTarget>,
}

fn default_timeout() -> u32 {
    30
}

fn default_bot_states() -> u32 {
    2000
}

/// How Playbench and a game exchange lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Transport {
    /// Over the game's standard input and output.
    #[default]
    Stdio,
    /// Over a loopback connection that the game makes.
    Tcp,
}

/// A range for one metric of an external game.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManifestTarget {
    /// The name that the game gives it.
    pub metric: String,
    /// The lower bound, inclusive.
    pub at_least: Option<f64>,
    /// The upper bound, inclusive.
    pub at_most: Option<f64>,
    /// The byte of the manifest at which it stands.
    #[serde(skip)]
    pub offset: usize,
}

impl ExternalGame {
    /// Completes a game from its entry in the manifest. `built_in` are the names of the project's other games.
    pub(super) fn declared(
        mut self,
        name: String,
        (key, entry): (Node<'_>, Node<'_>),
        built_in: &[&str],
    ) -> Result<Self, RawFinding> {
        let invalid = |message| RawFinding::new(codes::INVALID_VALUE, key.span(), message);
        if let Some(error) = id::id_error(&name) {
            return Err(invalid(format!(
                "a game's name follows the rules of an id, and {error}"
            )));
        }
        if built_in.contains(&name.as_str()) {
            let message = format!("the project already has a game {}", quoted(&name));
            return Err(invalid(message).with_help("give this one another name"));
        }
        let nodes = entry.get("targets").into_iter().flat_map(Node::children);
        for (target, node) in self.targets.iter_mut().zip(nodes) {
            target.offset = node.span().start();
        }
        Ok(Self { name, ..self })
    }
}

impl Project {
    /// The manifest's `external_games`.
    pub fn external_games(&self) -> &[ExternalGame] {
        &self.layout.external_games
    }

    /// The external game of this name.
    pub fn external_game(&self, name: &str) -> Option<&ExternalGame> {
        self.external_games().iter().find(|game| game.name == name)
    }

    /// The collections that the game of this name reads. An external game gets them all.
    pub fn collections_of<'a>(&'a self, game: &'a str) -> impl Iterator<Item = &'a Collection> {
        let is_external = self.external_game(game).is_some();
        self.collections()
            .filter(move |collection| is_external || collection.game == Some(game))
    }
}
