//! The rules as Playbench runs them.

use std::fmt;

use playbench::core::{CollectionDefinition, Finding, GameDefinition, Project};
use playbench::sim::{BotSeats, Game, RuleError, Start};
use serde_json::{Value as Json, json};

use crate::content::{Content, Good, Journey, Town};
use crate::playtest::bot_turn;
use crate::rules::{Action, Trader};

/// As it is typed, which is also how it is recorded.
impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buy(good, None) => write!(formatter, "buy {good}"),
            Self::Buy(good, Some(count)) => write!(formatter, "buy {good} {count}"),
            Self::Sell(good, None) => write!(formatter, "sell {good}"),
            Self::Sell(good, Some(count)) => write!(formatter, "sell {good} {count}"),
            Self::Go(town) => write!(formatter, "go {town}"),
        }
    }
}

impl Game for Trader {
    type Content = Content;
    type Input = Action;
    type Event = ();
    type Saved = ();
    type Bot = u64;

    const IS_TURN_BASED: bool = true;
    const COMMANDS: &[&str] = &["buy ID [N]", "sell ID [N]", "go ID"];

    fn definition() -> GameDefinition {
        GameDefinition {
            name: "caravan",
            title: "Caravan",
            words: &[include_str!("../words.ron"), playbench::player::WORDS],
            collections: vec![
                CollectionDefinition::of::<Good>("caravan/goods.ron"),
                CollectionDefinition::of::<Town>("caravan/towns.ron"),
                CollectionDefinition::of::<Journey>("caravan/journey.ron"),
            ],
        }
    }

    fn load(project: &Project) -> Result<Content, Vec<Finding>> {
        Content::load(project)
    }

    fn start(content: &Content, start: &Start, _: Option<()>) -> Result<Self, RuleError> {
        match &start.at {
            Some(id) => Err(RuleError::Invalid(format!(
                "there is no `{id}` to start at"
            ))),
            None => Ok(Self::new(content, start.seed)),
        }
    }

    fn parse(command: &str, argument: &str) -> Option<Action> {
        let counted = argument
            .rsplit_once(' ')
            .and_then(|(id, count)| Some((id, count.parse().ok()?)));
        let (id, count) = counted.map_or((argument, None), |(id, count)| (id, Some(count)));
        match command {
            _ if argument.is_empty() => None,
            "buy" => Some(Action::Buy(id.to_owned(), count)),
            "sell" => Some(Action::Sell(id.to_owned(), count)),
            "go" => Some(Action::Go(argument.to_owned())),
            _ => None,
        }
    }

    fn apply(&mut self, content: &Content, action: &Action) -> Result<Vec<()>, RuleError> {
        self.act(action, content)?;
        Ok(Vec::new())
    }

    /// The bot takes two turns a second, so that a person can follow it.
    fn bot_inputs(&self, content: &Content, ticks: &mut u64, seats: BotSeats) -> Vec<Action> {
        *ticks += 1;
        if seats == BotSeats::All && ticks.is_multiple_of(30) && !self.has_ended(content) {
            bot_turn(self, content).unwrap_or_default()
        } else {
            Vec::new()
        }
    }

    fn has_ended(&self, content: &Content) -> bool {
        self.is_won(content).is_some()
    }

    fn outcome(&self, content: &Content) -> Json {
        json!({"won": self.is_won(content), "coins": self.coins, "day": self.day})
    }

    fn saved(&self, _: &Content) {}
}
