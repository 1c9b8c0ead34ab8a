//! What the playtest lab measures: the spread of the bot's scores.

use playbench_core::{Address, RecordType};
use playbench_schemas::twenty48::Settings;

use super::Twenty48;
use crate::playtest::{Halt, Metric, Playtested, Run, scores};

impl Playtested for Twenty48 {
    const SETTINGS: &'static str = Settings::COLLECTION;
    const METRICS: &'static [Metric] = &scores::metrics(Self::SETTINGS);

    fn subjects(settings: &Settings) -> Vec<Address> {
        vec![Settings::address(&settings.id)]
    }

    fn experiment(settings: &Settings, run: &mut Run<'_>) -> Result<(), Halt> {
        scores::experiment(
            settings,
            run,
            Self::METRICS,
            &Settings::address(&settings.id),
            |game: &Self| game.score as f64,
        )
    }
}
