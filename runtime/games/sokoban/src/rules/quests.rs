//! How quests and achievements go from being accepted to being paid.

use std::collections::{BTreeMap, BTreeSet};

use playbench_schemas::Identified;
use playbench_sim::records::ids_of;
use serde::{Deserialize, Serialize};

use super::Event;
use super::content::{Content, QuestKind};
use super::progress::Progress;
use super::totals::{Totals, groups_with_offsets};
use crate::schema::{Condition, Counted, Quest, Reward, Stage, Task};

/// Where a quest is between being offered and being paid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum QuestState {
    #[default]
    Inactive,
    Running,
    WaitingForCompletion,
    Complete,
    Cancelled,
}

/// How far a player is with one quest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QuestProgress {
    pub state: QuestState,
    /// The current group, from 0.
    pub group: usize,
    /// The clears and pushes that the tasks of that group have counted, by their kind, so that tasks
    /// can be put in any order.
    counts: BTreeMap<String, u32>,
    /// The stages that were cleared during that group.
    pub(super) cleared: BTreeSet<String>,
}

/// Something that the player has done and can do again. Only a running group counts it.
#[derive(Clone, Copy)]
pub(super) enum CountedAction<'a> {
    Clear { stage: &'a str },
    Push { stage: &'a str },
}

/// What a task's count is kept under in a save. Coins and items need none: see [`Totals`].
fn count_key(counted: &Counted) -> Option<String> {
    match counted {
        Counted::Clears => Some("clears".to_owned()),
        Counted::ClearsOf(stage) => Some(format!("clears/{}", stage.id())),
        Counted::Pushes => Some("pushes".to_owned()),
        Counted::PushesIn(stage) => Some(format!("pushes/{}", stage.id())),
        Counted::CoinsEarned | Counted::Purchases | Counted::PurchaseOf(_) => None,
    }
}

impl QuestProgress {
    /// Moves each count that is kept under a former id of its stage to the present one.
    fn following_renames(mut self, content: &Content) -> Self {
        for (key, count) in std::mem::take(&mut self.counts) {
            let present = key.split_once('/').and_then(|(verb, id)| {
                Some(format!("{verb}/{}", Stage::find(&content.stages, id)?.id))
            });
            let total = self.counts.entry(present.unwrap_or(key)).or_default();
            *total = total.saturating_add(count);
        }
        self
    }

    /// At the start of a group, or waiting if that is past the last.
    fn at_group(quest: &Quest, group: usize) -> Self {
        Self {
            state: if group < quest.groups.len() {
                QuestState::Running
            } else {
                QuestState::WaitingForCompletion
            },
            group: group.min(quest.groups.len()),
            ..Self::default()
        }
    }

    /// Counts an action in the current group.
    fn count(&mut self, content: &Content, quest: &Quest, action: CountedAction<'_>) {
        let Some(group) = quest.groups.get(self.group) else {
            return;
        };
        let is_new_stage = |stage: &str| {
            !self
                .cleared
                .iter()
                .any(|id| content.stage(id).is_ok_and(|earlier| earlier.id == stage))
        };
        let is_counted = |task: &&Task| match (&task.counts, action) {
            (Counted::Clears, CountedAction::Clear { stage }) => is_new_stage(stage),
            (Counted::ClearsOf(target), CountedAction::Clear { stage })
            | (Counted::PushesIn(target), CountedAction::Push { stage }) => target.id() == stage,
            (Counted::Pushes, CountedAction::Push { .. }) => true,
            _ => false,
        };
        let tasks = group.tasks.iter().filter(is_counted);
        for key in BTreeSet::from_iter(tasks.filter_map(|task| count_key(&task.counts))) {
            let count = self.counts.entry(key).or_default();
            *count = count.saturating_add(1);
        }
        if let CountedAction::Clear { stage } = action
            && group
                .tasks
                .iter()
                .any(|task| task.counts == Counted::Clears)
        {
            self.cleared.insert(stage.to_owned());
        }
    }
}

impl Progress {
    fn stored_quest(
        &self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
    ) -> Option<&QuestProgress> {
        ids_of(content.quests_of(quest_kind), quest)
            .find_map(|id| self.quests_of(quest_kind).get(id))
    }

    pub fn quest_state(
        &self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
    ) -> QuestState {
        match (self.stored_quest(content, quest_kind, quest), quest_kind) {
            (Some(stored), _) => stored.state,
            (None, QuestKind::Quests) => QuestState::Inactive,
            (None, QuestKind::Achievements) => QuestState::Running,
        }
    }

    pub fn quest(&self, content: &Content, quest_kind: QuestKind, quest: &Quest) -> QuestProgress {
        match self.stored_quest(content, quest_kind, quest) {
            Some(stored) => stored.clone().following_renames(content),
            None => QuestProgress {
                state: self.quest_state(content, quest_kind, quest),
                ..QuestProgress::default()
            },
        }
    }

    /// The tasks of a quest's current group, each with its count.
    pub fn tasks<'a>(
        &self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &'a Quest,
    ) -> Vec<(&'a Task, u32)> {
        let own = self.quest(content, quest_kind, quest);
        self.counted_tasks(content, quest, &own, self.totals(content))
    }

    fn counted_tasks<'a>(
        &self,
        content: &Content,
        quest: &'a Quest,
        own: &QuestProgress,
        totals: Totals,
    ) -> Vec<(&'a Task, u32)> {
        let Some((group, offset)) = groups_with_offsets(quest).nth(own.group) else {
            return Vec::new();
        };
        let counted = |task: &'a Task| {
            let count = match &task.counts {
                Counted::CoinsEarned => totals.coins.saturating_sub(offset.coins),
                Counted::Purchases => totals.items.saturating_sub(offset.items),
                Counted::PurchaseOf(id) => content
                    .item(id.id())
                    .is_ok_and(|item| self.owns(content, item))
                    .into(),
                repeatable => count_key(repeatable)
                    .and_then(|key| own.counts.get(&key))
                    .map_or(0, |&count| count.into()),
            };
            (task, count.min(task.amount.into()) as u32)
        };
        group.tasks.iter().map(counted).collect()
    }

    fn put_quest(
        &mut self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
        progress: QuestProgress,
    ) {
        for id in ids_of(content.quests_of(quest_kind), quest) {
            self.quests_of_mut(quest_kind).remove(id);
        }
        self.quests_of_mut(quest_kind)
            .insert(quest.id.clone(), progress);
    }

    pub fn meets(&self, content: &Content, condition: &Condition) -> bool {
        match condition {
            Condition::QuestComplete(id) => {
                content.quest(id.id()).is_ok_and(|(quest_kind, quest)| {
                    self.quest_state(content, quest_kind, quest) == QuestState::Complete
                })
            }
            Condition::StageCleared(id) => content
                .stage(id.id())
                .is_ok_and(|stage| self.best(content, stage).is_some()),
            Condition::ItemOwned(id) => content
                .item(id.id())
                .is_ok_and(|item| self.owns(content, item)),
            Condition::CoinsHeld(coins) => self.coins >= *coins,
        }
    }

    pub fn can_accept(&self, content: &Content, quest_kind: QuestKind, quest: &Quest) -> bool {
        matches!(
            self.quest_state(content, quest_kind, quest),
            QuestState::Inactive | QuestState::Cancelled
        ) && !quest.draft.0
            && quest
                .accept_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub fn can_cancel(&self, content: &Content, quest_kind: QuestKind, quest: &Quest) -> bool {
        self.quest_state(content, quest_kind, quest) == QuestState::Running
            && quest.can_be_cancelled
            && quest
                .cancel_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub(super) fn accept(
        &mut self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
    ) -> Option<Event> {
        if !self.can_accept(content, quest_kind, quest) {
            return None;
        }
        self.put_quest(
            content,
            quest_kind,
            quest,
            QuestProgress::at_group(quest, 0),
        );
        Some(Event::Accepted(quest.id.clone()))
    }

    pub(super) fn cancel(
        &mut self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
    ) -> Option<Event> {
        if !self.can_cancel(content, quest_kind, quest) {
            return None;
        }
        self.put_quest(
            content,
            quest_kind,
            quest,
            QuestProgress {
                state: QuestState::Cancelled,
                ..QuestProgress::default()
            },
        );
        Some(Event::Cancelled(quest.id.clone()))
    }

    /// Pays for a quest, if it is waiting.
    pub(super) fn claim(
        &mut self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
    ) -> Option<Event> {
        let waiting = self.quest(content, quest_kind, quest);
        if waiting.state != QuestState::WaitingForCompletion {
            return None;
        }
        self.put_quest(
            content,
            quest_kind,
            quest,
            QuestProgress {
                state: QuestState::Complete,
                ..waiting
            },
        );
        for reward in &quest.rewards {
            if let Reward::Item(id) = reward
                && let Ok(item) = content.item(id.id())
            {
                self.receive(content, item);
            }
        }
        self.coins = self.coins.saturating_add(coins_of(quest));
        Some(Event::Completed(quest_kind, quest.id.clone()))
    }

    /// Tells every running quest what the player has done. A group that this starts does not count it.
    pub(super) fn count_action(
        &mut self,
        content: &Content,
        action: CountedAction<'_>,
    ) -> Vec<Event> {
        for (quest_kind, quest) in content.playable_quests() {
            if self.quest_state(content, quest_kind, quest) == QuestState::Running {
                let mut own = self.quest(content, quest_kind, quest);
                own.count(content, quest, action);
                self.put_quest(content, quest_kind, quest, own);
            }
        }
        self.advance_quests(content)
    }

    /// Takes every running quest past the groups that are done. One that pays may finish others.
    pub(super) fn advance_quests(&mut self, content: &Content) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            let (totals, events_before) = (self.totals(content), events.len());
            for (quest_kind, quest) in content.playable_quests() {
                events.extend(self.advance_quest(content, quest_kind, quest, totals));
            }
            if events.len() == events_before {
                return events;
            }
        }
    }

    /// Returns an event if the quest's last group is done now.
    fn advance_quest(
        &mut self,
        content: &Content,
        quest_kind: QuestKind,
        quest: &Quest,
        totals: Totals,
    ) -> Option<Event> {
        if self.quest_state(content, quest_kind, quest) != QuestState::Running {
            return None;
        }
        let mut own = self.quest(content, quest_kind, quest);
        while own.state == QuestState::Running {
            let tasks = self.counted_tasks(content, quest, &own, totals);
            if tasks.iter().any(|(task, count)| *count < task.amount) {
                return None;
            }
            own = QuestProgress::at_group(quest, own.group.saturating_add(1));
            self.put_quest(content, quest_kind, quest, own.clone());
        }
        if quest.completes_by_itself {
            self.claim(content, quest_kind, quest)
        } else {
            Some(Event::ReadyToClaim(quest_kind, quest.id.clone()))
        }
    }
}

/// The coins among a quest's rewards.
pub fn coins_of(quest: &Quest) -> u32 {
    quest
        .rewards
        .iter()
        .map(|reward| {
            if let Reward::Coins(coins) = reward {
                *coins
            } else {
                0
            }
        })
        .fold(0, u32::saturating_add)
}
