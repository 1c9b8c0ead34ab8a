//! The game's content types. Their doc comments are the help in Playbench's editor.

use playbench::core::{Finding, Project, RecordType, Ref, RefMap, Text};
use playbench::schemas::Targets;
use playbench::sim::playtest::MetricName;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::metrics::Metrics;

/// Something to trade.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Good {
    pub(crate) id: String,
    pub(crate) name: Text,
    /// How much of the cart one of it fills.
    #[serde(default = "one")]
    #[schemars(range(min = 1))]
    pub(crate) weight: u8,
}

fn one() -> u8 {
    1
}

/// A market, and the roads that leave it.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Town {
    pub(crate) id: String,
    pub(crate) name: Text,
    /// The goods that are bought and sold here, each with its price.
    pub(crate) prices: RefMap<Good, u16>,
    #[schemars(length(min = 1))]
    pub(crate) roads: Vec<Road>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Road {
    pub(crate) to: Ref<Town>,
    #[schemars(range(min = 1))]
    pub(crate) days: u8,
    pub(crate) hazard: Option<Hazard>,
}

#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) enum Hazard {
    /// It costs this many coins, or all that there are.
    Toll(u16),
    /// Half of this good is lost.
    Spoils(Ref<Good>),
}

/// How the game starts and ends.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Journey {
    pub(crate) id: String,
    pub(crate) start: Ref<Town>,
    /// The coins to start with.
    pub(crate) coins: u16,
    /// The weight that the cart can carry.
    pub(crate) capacity: u16,
    /// The last day on which there is a market.
    pub(crate) days: u16,
    /// The coins that win the game.
    pub(crate) goal: u32,
    #[serde(default)]
    #[expect(dead_code, reason = "Playbench reads it")]
    targets: Targets<MetricName<Metrics>>,
}

impl RecordType for Good {
    const COLLECTION: &str = "goods";
}

impl RecordType for Town {
    const COLLECTION: &str = "towns";
}

impl RecordType for Journey {
    const COLLECTION: &str = "journeys";
}

#[derive(Clone)]
pub(crate) struct Content {
    pub(crate) goods: Vec<Good>,
    pub(crate) towns: Vec<Town>,
    pub(crate) journey: Journey,
}

impl Content {
    pub(crate) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        Ok(Self {
            goods: project.load()?,
            towns: project.load()?,
            journey: project.load_some()?.swap_remove(0),
        })
    }

    pub(crate) fn good(&self, id: &str) -> Option<&Good> {
        self.goods.iter().find(|good| good.id == id)
    }

    pub(crate) fn town(&self, id: &str) -> Option<&Town> {
        self.towns.iter().find(|town| town.id == id)
    }
}
