//! What a playtest measures: the spread of the bot's scores in single play.

use playbench_core::{Address, RecordType};
use playbench_sim::playtest::{PersonPlay, Playtest, PlaytestError, Run, scores};

use super::{Content, FruitMerge};
use crate::schema::Settings;

impl Playtest for FruitMerge {
    const SETTINGS: &'static str = Settings::COLLECTION;
    type Metrics = scores::ScoreMetrics<Settings>;

    fn subjects(content: &Content) -> Vec<Address> {
        vec![Settings::address(&content.settings.id)]
    }

    fn experiment(content: &Content, run: &mut Run<'_>) -> Result<(), PlaytestError> {
        scores::experiment(
            content,
            run,
            &Settings::address(&content.settings.id),
            |game: &Self| game.player.score as f64,
        )
    }

    fn observe(content: &Content, play: &mut PersonPlay<'_, Self>) {
        scores::observe(play, &Settings::address(&content.settings.id), |game| {
            game.rival.is_none().then_some(game.player.score as f64)
        });
    }
}
