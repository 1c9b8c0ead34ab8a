//! Coins are paid once and items are bought once, so tasks count them from the start of the save.

use std::collections::BTreeSet;

use super::content::{Content, QuestKind};
use super::progress::Progress;
use super::quests::{QuestState, coins_of};
use crate::schema::{Counted, Quest, TaskGroup};

/// Coins earned and items owned.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub(super) coins: u64,
    pub(super) items: u64,
}

/// Each group of a quest, with what the groups before it have counted. It counts what comes on top of that.
pub(super) fn groups_with_offsets(quest: &Quest) -> impl Iterator<Item = (&TaskGroup, Totals)> {
    let (mut counted, mut named_items) = (Totals::default(), BTreeSet::new());
    quest.groups.iter().map(move |group| {
        let (offset, named_before) = (counted, named_items.len());
        for task in &group.tasks {
            let amount = u64::from(task.amount);
            match &task.counts {
                Counted::CoinsEarned => counted.coins = counted.coins.max(offset.coins + amount),
                Counted::Purchases => counted.items = counted.items.max(offset.items + amount),
                Counted::PurchaseOf(item) => {
                    named_items.insert(item.id());
                }
                _ => {}
            }
        }
        let newly_named = (named_items.len() - named_before) as u64;
        counted.items = counted.items.max(offset.items + newly_named);
        (group, offset)
    })
}

impl Progress {
    /// What the cleared stages and the complete quests pay, and how many items are owned.
    pub(super) fn totals(&self, content: &Content) -> Totals {
        let mut coins = 0;
        for stage in &content.stages {
            if self.best(content, stage).is_some() {
                coins += u64::from(content.reward(stage));
            }
        }
        for quest_kind in QuestKind::BOTH {
            for quest in content.quests_of(quest_kind) {
                if self.quest_state(content, quest_kind, quest) == QuestState::Complete {
                    coins += u64::from(coins_of(quest));
                }
            }
        }
        Totals {
            coins,
            items: self.owned.len() as u64,
        }
    }
}
