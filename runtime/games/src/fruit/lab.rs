//! What the playtest lab measures: the spread of the bot's scores in single play.

use playbench_core::{Address, RecordType};
use playbench_schemas::fruit::Settings;

use super::{Content, FruitMerge};
use crate::playtest::{Halt, Metric, Playtested, Run, scores};

impl Playtested for FruitMerge {
    const SETTINGS: &'static str = Settings::COLLECTION;
    const METRICS: &'static [Metric] = &scores::metrics(Self::SETTINGS);

    fn subjects(content: &Content) -> Vec<Address> {
        vec![Settings::address(&content.settings.id)]
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), Halt> {
        scores::experiment(
            content,
            run,
            Self::METRICS,
            &Settings::address(&content.settings.id),
            |game: &Self| game.player.score as f64,
        )
    }
}
