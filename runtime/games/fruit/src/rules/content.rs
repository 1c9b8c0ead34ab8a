//! The game's records, loaded and put in the order of the chain.

use playbench_core::{Finding, Project};
use playbench_sim::RuleError;
use playbench_sim::records::{Loader, find};

use crate::schema::{Fruit, Settings};

/// All of the game's records.
#[derive(Clone, Debug)]
pub struct Content {
    /// Every fruit by level, drafts too. Those of one level are in the order of their files.
    pub fruits: Vec<Fruit>,
    /// What players come to: a fruit for each level that has one, from the lowest. It is never empty.
    pub chain: Vec<Fruit>,
    pub settings: Settings,
}

impl Content {
    pub(super) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        let mut loader = Loader::default();
        let mut fruits: Vec<Fruit> = loader.take(project.load_some());
        let settings = loader.finish_with_settings(project)?;
        fruits.sort_by_key(|fruit| fruit.level);
        // While there are only drafts, a designer still has to be able to try them.
        let has_only_drafts = fruits.iter().all(|fruit| fruit.draft.0);
        let mut chain = fruits.clone();
        chain.retain(|fruit| has_only_drafts || !fruit.draft.0);
        chain.dedup_by_key(|fruit| fruit.level);

        Ok(Self {
            settings,
            fruits,
            chain,
        })
    }

    pub fn fruit(&self, id: &str) -> Result<&Fruit, RuleError> {
        find(&self.fruits, id)
    }

    /// What two of this level become, unless it is the top one. A gap is stepped over.
    pub fn above(&self, level: u8) -> Option<&Fruit> {
        self.chain.iter().find(|fruit| fruit.level > level)
    }

    /// What a player may be given to drop, once they have made the level `highest`. It is never empty.
    pub fn droppable(&self, highest: u8) -> &[Fruit] {
        let is_given =
            |fruit: &Fruit| fruit.level < highest && fruit.level <= self.settings.drop_cap;
        &self.chain[..self.chain.partition_point(is_given).max(1)]
    }

    pub fn half_width(&self) -> f32 {
        self.settings.box_width as f32 / 2.0
    }

    pub fn line_height(&self) -> f32 {
        self.settings.line_height as f32
    }

    /// A fruit's radius in play. One that is wider than the box is squeezed to fit, so that it cannot jam.
    pub fn radius(&self, fruit: &Fruit) -> f32 {
        (fruit.radius as f32).min(self.half_width())
    }

    /// The nearest place to `x` at which a fruit of this radius is clear of the walls.
    pub fn between_walls(&self, x: f32, radius: f32) -> f32 {
        let reach = (self.half_width() - radius).max(0.0);
        x.clamp(-reach, reach)
    }
}
