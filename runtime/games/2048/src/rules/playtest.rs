//! What a playtest measures: the spread of the bot's scores.

use playbench_core::{Address, RecordType};
use playbench_sim::playtest::{PersonPlay, Playtest, PlaytestError, Run, scores};

use super::Twenty48;
use crate::schema::Settings;

impl Playtest for Twenty48 {
    const SETTINGS: &'static str = Settings::COLLECTION;
    type Metrics = scores::ScoreMetrics<Settings>;

    fn subjects(settings: &Settings) -> Vec<Address> {
        vec![Settings::address(&settings.id)]
    }

    fn experiment(settings: &Settings, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        scores::experiment(
            settings,
            run,
            &Settings::address(&settings.id),
            |game: &Self| game.score as f64,
        )
    }

    fn observe(settings: &Settings, play: &mut PersonPlay<'_, Self>) {
        scores::observe(play, &Settings::address(&settings.id), |game| {
            Some(game.score as f64)
        });
    }
}
