//! The game's records, loaded and put in order.

use playbench_core::{Address, Finding, Project, RecordType};
use playbench_schemas::Identified;
use playbench_sim::RuleError;
use playbench_sim::records::{Loader, find};
use serde::Serialize;

use crate::schema::{Achievement, Furniture, Quest, Settings, Stage};

/// The two collections whose records are played as quests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum QuestKind {
    #[default]
    Quests,
    Achievements,
}

impl QuestKind {
    pub const BOTH: [Self; 2] = [Self::Quests, Self::Achievements];

    pub fn collection(self) -> &'static str {
        if self == Self::Quests {
            Quest::COLLECTION
        } else {
            Achievement::COLLECTION
        }
    }

    pub fn address(self, quest: &Quest) -> Address {
        Address::new(self.collection(), &quest.id)
    }
}

/// Every record of the game.
#[derive(Clone, Debug)]
pub struct Content {
    /// The finished stages in the order of play, then the drafts. There is at least one.
    pub stages: Vec<Stage>,
    pub furniture: Vec<Furniture>,
    quests: Vec<Quest>,
    achievements: Vec<Quest>,
    pub settings: Settings,
}

/// Puts stages in the order of play, with the drafts last.
pub fn sort_stages(stages: &mut [Stage]) {
    let rank = |stage: &Stage| (stage.draft.0, stage.order.unwrap_or(u32::MAX));
    stages.sort_by(|a, b| {
        rank(a)
            .cmp(&rank(b))
            .then_with(|| alphanumeric_sort::compare_str(&a.id, &b.id))
    });
}

impl Content {
    pub(super) fn load(project: &Project) -> Result<Self, Vec<Finding>> {
        let mut loader = Loader::default();
        let mut content = Self {
            stages: loader.take(project.load_some()),
            furniture: loader.take(project.load()),
            quests: loader.take(project.load()),
            achievements: loader
                .take(project.load::<Achievement>())
                .into_iter()
                .map(Quest::from)
                .collect(),
            settings: loader
                .take(project.load())
                .into_iter()
                .next()
                .unwrap_or_default(),
        };
        sort_stages(&mut content.stages);
        loader.finish(content)
    }

    pub fn stage(&self, id: &str) -> Result<&Stage, RuleError> {
        find(&self.stages, id)
    }

    pub fn item(&self, id: &str) -> Result<&Furniture, RuleError> {
        find(&self.furniture, id)
    }

    /// The quest of this id, or else the achievement.
    pub fn quest(&self, id: &str) -> Result<(QuestKind, &Quest), RuleError> {
        let achievement = || {
            Quest::find(&self.achievements, id)
                .map(|achievement| (QuestKind::Achievements, achievement))
        };
        find(&self.quests, id)
            .map(|quest| (QuestKind::Quests, quest))
            .or_else(|unknown| achievement().ok_or(unknown))
    }

    pub fn quests_of(&self, quest_kind: QuestKind) -> &[Quest] {
        if quest_kind == QuestKind::Quests {
            &self.quests
        } else {
            &self.achievements
        }
    }

    /// The quests, then the achievements, that are not drafts.
    pub fn playable_quests(&self) -> impl Iterator<Item = (QuestKind, &Quest)> {
        QuestKind::BOTH.into_iter().flat_map(|quest_kind| {
            self.quests_of(quest_kind)
                .iter()
                .filter(|quest| !quest.draft.0)
                .map(move |quest| (quest_kind, quest))
        })
    }

    /// The stages that are not drafts, in the order of play.
    pub fn progression(&self) -> &[Stage] {
        &self.stages[..self.stages.partition_point(|stage| !stage.draft.0)]
    }

    /// The stage that is played after the one with this id.
    pub fn stage_after(&self, id: &str) -> Option<&Stage> {
        self.progression()
            .iter()
            .skip_while(|stage| stage.id != id)
            .nth(1)
    }

    /// What the shop sells.
    pub fn shop(&self) -> impl Iterator<Item = &Furniture> {
        self.furniture.iter().filter(|item| !item.draft.0)
    }

    pub fn reward(&self, stage: &Stage) -> u32 {
        stage.reward.unwrap_or(self.settings.reward)
    }

    /// The stars, from 1 to 3, that a clear in this many pushes earns.
    pub fn stars(&self, stage: &Stage, pushes: u32) -> u8 {
        let is_within = |percent: u32| {
            stage
                .par
                .is_none_or(|par| u64::from(pushes) * 100 <= u64::from(par) * u64::from(percent))
        };
        1 + u8::from(is_within(self.settings.two_stars_percent)) + u8::from(is_within(100))
    }
}
