//! What a player has earned: clears, coins, furniture and quests. It is what a save holds.

use std::collections::{BTreeMap, BTreeSet};

use playbench_core::RecordType;
use playbench_schemas::Identified;
use playbench_sim::records::{ids_of, missing};
use serde::{Deserialize, Serialize};

use super::content::{Content, QuestKind};
use super::quests::{QuestProgress, QuestState};
use crate::level::Cell;
use crate::schema::{Furniture, Quest, Stage};

/// The best clear of a stage: fewest pushes, then fewest moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Best {
    pub pushes: u32,
    pub moves: u32,
}

/// Everything is kept under the id that it had when it was earned. A rename is followed on reading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    pub coins: u32,
    stages: BTreeMap<String, Best>,
    pub(super) owned: BTreeSet<String>,
    pub(super) placed: BTreeMap<String, Cell>,
    quests: BTreeMap<String, QuestProgress>,
    achievements: BTreeMap<String, QuestProgress>,
}

/// Whether an item can be bought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    ForSale,
    SoldOut,
    /// The item with this id must be owned first.
    Needs(String),
    /// This many more coins are needed.
    Short(u32),
    /// It is a draft.
    NotInShop,
}

impl Progress {
    pub(super) fn new(content: &Content) -> Self {
        Self {
            coins: content.settings.starting_coins,
            ..Self::default()
        }
    }

    pub fn best(&self, content: &Content, stage: &Stage) -> Option<Best> {
        ids_of(&content.stages, stage)
            .filter_map(|id| self.stages.get(id))
            .min()
            .copied()
    }

    pub fn owns(&self, content: &Content, item: &Furniture) -> bool {
        ids_of(&content.furniture, item).any(|id| self.owned.contains(id))
    }

    /// The ids of all that is owned. One that the content no longer has is kept.
    pub fn owned<'a>(&'a self, content: &'a Content) -> BTreeSet<&'a str> {
        self.owned
            .iter()
            .map(|id| {
                Furniture::find(&content.furniture, id)
                    .map_or(id, |item| &item.id)
                    .as_str()
            })
            .collect()
    }

    /// Whether a player can go to the stage at `index` of the progression.
    pub fn is_unlocked(&self, content: &Content, index: usize) -> bool {
        let is_cleared = |index: usize| {
            content
                .progression()
                .get(index)
                .is_some_and(|stage| self.best(content, stage).is_some())
        };
        index.checked_sub(1).is_none_or(is_cleared) || is_cleared(index)
    }

    /// The first stage that is not cleared yet.
    pub fn up_next<'a>(&self, content: &'a Content) -> Option<&'a Stage> {
        content
            .progression()
            .iter()
            .find(|stage| self.best(content, stage).is_none())
    }

    /// Records a clear. Returns the coins that it pays.
    pub(super) fn clear(&mut self, content: &Content, stage: &Stage, clear: Best) -> u32 {
        let before = self.best(content, stage);
        let paid = if before.is_none() {
            content.reward(stage)
        } else {
            0
        };
        self.stages.insert(
            stage.id.clone(),
            before.map_or(clear, |before| before.min(clear)),
        );
        self.coins = self.coins.saturating_add(paid);
        paid
    }

    pub fn offer(&self, content: &Content, item: &Furniture) -> Offer {
        let lacking = item.requires.iter().find(|needed| {
            !content
                .item(needed.id())
                .is_ok_and(|needed| self.owns(content, needed))
        });
        match lacking {
            _ if item.draft.0 => Offer::NotInShop,
            _ if self.owns(content, item) => Offer::SoldOut,
            Some(needed) => Offer::Needs(needed.id().to_owned()),
            None if self.coins < item.price => Offer::Short(item.price - self.coins),
            None => Offer::ForSale,
        }
    }

    /// Buys an item if it is for sale. Returns what the offer was.
    pub(super) fn buy(&mut self, content: &Content, item: &Furniture) -> Offer {
        let offer = self.offer(content, item);
        if offer == Offer::ForSale {
            self.coins -= item.price;
            self.receive(content, item);
        }
        offer
    }

    pub(super) fn receive(&mut self, content: &Content, item: &Furniture) {
        if !self.owns(content, item) {
            self.owned.insert(item.id.clone());
        }
    }

    pub(super) fn quests_of(&self, quest_kind: QuestKind) -> &BTreeMap<String, QuestProgress> {
        if quest_kind == QuestKind::Quests {
            &self.quests
        } else {
            &self.achievements
        }
    }

    pub(super) fn quests_of_mut(
        &mut self,
        quest_kind: QuestKind,
    ) -> &mut BTreeMap<String, QuestProgress> {
        if quest_kind == QuestKind::Quests {
            &mut self.quests
        } else {
            &mut self.achievements
        }
    }

    /// What goes into the save. A quest that is not saved is left out until it is complete, from
    /// when on it must not pay again.
    pub(super) fn to_save(&self, content: &Content) -> Self {
        let mut saved = self.clone();
        saved.quests.retain(|id, progress| {
            progress.state == QuestState::Complete
                || Quest::find(content.quests_of(QuestKind::Quests), id)
                    .is_none_or(|quest| quest.is_saved)
        });
        saved
    }

    /// The addresses of what is recorded here and that the content does not have.
    pub(super) fn unknown_ids(&self, content: &Content) -> Vec<String> {
        let [quests, achievements] = QuestKind::BOTH.map(|quest_kind| {
            missing(
                quest_kind.collection(),
                content.quests_of(quest_kind),
                self.quests_of(quest_kind).keys(),
            )
        });
        [
            missing(Stage::COLLECTION, &content.stages, self.stages.keys()),
            missing(Furniture::COLLECTION, &content.furniture, self.owned.iter()),
            quests,
            achievements,
        ]
        .concat()
    }
}
