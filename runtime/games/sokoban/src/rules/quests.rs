//! How quests and achievements go from being accepted to being paid.

use std::collections::{BTreeMap, BTreeSet};

use playbench_schemas::Identified;
use playbench_sim::records::ids_of;
use serde::{Deserialize, Serialize};

use super::Event;
use super::content::{Book, Content};
use super::progress::Progress;
use super::totals::{Totals, groups_with_offsets};
use crate::schema::{Condition, Counted, Quest, Reward, Stage, Task};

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
pub(super) enum Report<'a> {
    Clear { stage: &'a str },
    Push { stage: &'a str },
}

/// What a task's count is kept under in a save. Coins and items need none: see [`Totals`].
fn kind(counted: &Counted) -> Option<String> {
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
        for (kind, count) in std::mem::take(&mut self.counts) {
            let present = kind.split_once('/').and_then(|(verb, id)| {
                Some(format!("{verb}/{}", Stage::find(&content.stages, id)?.id))
            });
            let total = self.counts.entry(present.unwrap_or(kind)).or_default();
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

    /// Counts a report in the current group.
    fn count(&mut self, content: &Content, quest: &Quest, report: Report<'_>) {
        let Some(group) = quest.groups.get(self.group) else {
            return;
        };
        let is_new_stage = |stage: &str| {
            !self
                .cleared
                .iter()
                .any(|id| content.stage(id).is_ok_and(|earlier| earlier.id == stage))
        };
        let is_counted = |task: &&Task| match (&task.counts, report) {
            (Counted::Clears, Report::Clear { stage }) => is_new_stage(stage),
            (Counted::ClearsOf(target), Report::Clear { stage })
            | (Counted::PushesIn(target), Report::Push { stage }) => target.id() == stage,
            (Counted::Pushes, Report::Push { .. }) => true,
            _ => false,
        };
        let tasks = group.tasks.iter().filter(is_counted);
        for kind in BTreeSet::from_iter(tasks.filter_map(|task| kind(&task.counts))) {
            let count = self.counts.entry(kind).or_default();
            *count = count.saturating_add(1);
        }
        if let Report::Clear { stage } = report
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
    fn stored_quest(&self, content: &Content, book: Book, quest: &Quest) -> Option<&QuestProgress> {
        ids_of(content.book(book), quest).find_map(|id| self.book(book).get(id))
    }

    pub fn quest_state(&self, content: &Content, book: Book, quest: &Quest) -> QuestState {
        match (self.stored_quest(content, book, quest), book) {
            (Some(stored), _) => stored.state,
            (None, Book::Quests) => QuestState::Inactive,
            (None, Book::Achievements) => QuestState::Running,
        }
    }

    pub fn quest(&self, content: &Content, book: Book, quest: &Quest) -> QuestProgress {
        match self.stored_quest(content, book, quest) {
            Some(stored) => stored.clone().following_renames(content),
            None => QuestProgress {
                state: self.quest_state(content, book, quest),
                ..QuestProgress::default()
            },
        }
    }

    /// The tasks of a quest's current group, each with its count.
    pub fn tasks<'a>(
        &self,
        content: &Content,
        book: Book,
        quest: &'a Quest,
    ) -> Vec<(&'a Task, u32)> {
        let own = self.quest(content, book, quest);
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
                repeatable => kind(repeatable)
                    .and_then(|kind| own.counts.get(&kind))
                    .map_or(0, |&count| count.into()),
            };
            (task, count.min(task.amount.into()) as u32)
        };
        group.tasks.iter().map(counted).collect()
    }

    fn put_quest(&mut self, content: &Content, book: Book, quest: &Quest, progress: QuestProgress) {
        ids_of(content.book(book), quest).for_each(|id| drop(self.book_mut(book).remove(id)));
        self.book_mut(book).insert(quest.id.clone(), progress);
    }

    pub fn meets(&self, content: &Content, condition: &Condition) -> bool {
        match condition {
            Condition::QuestComplete(id) => content.quest(id.id()).is_ok_and(|(book, quest)| {
                self.quest_state(content, book, quest) == QuestState::Complete
            }),
            Condition::StageCleared(id) => content
                .stage(id.id())
                .is_ok_and(|stage| self.best(content, stage).is_some()),
            Condition::ItemOwned(id) => content
                .item(id.id())
                .is_ok_and(|item| self.owns(content, item)),
            Condition::CoinsHeld(coins) => self.coins >= *coins,
        }
    }

    pub fn can_accept(&self, content: &Content, book: Book, quest: &Quest) -> bool {
        matches!(
            self.quest_state(content, book, quest),
            QuestState::Inactive | QuestState::Cancelled
        ) && !quest.draft.0
            && quest
                .accept_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub fn can_cancel(&self, content: &Content, book: Book, quest: &Quest) -> bool {
        self.quest_state(content, book, quest) == QuestState::Running
            && quest.can_be_cancelled
            && quest
                .cancel_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub(super) fn accept(&mut self, content: &Content, book: Book, quest: &Quest) -> Option<Event> {
        self.can_accept(content, book, quest).then(|| {
            self.put_quest(content, book, quest, QuestProgress::at_group(quest, 0));
            Event::Accepted(quest.id.clone())
        })
    }

    pub(super) fn cancel(&mut self, content: &Content, book: Book, quest: &Quest) -> Option<Event> {
        self.can_cancel(content, book, quest).then(|| {
            self.put_quest(
                content,
                book,
                quest,
                QuestProgress {
                    state: QuestState::Cancelled,
                    ..QuestProgress::default()
                },
            );
            Event::Cancelled(quest.id.clone())
        })
    }

    /// Pays for a quest, if it is waiting.
    pub(super) fn claim(&mut self, content: &Content, book: Book, quest: &Quest) -> Option<Event> {
        let waiting = Some(self.quest(content, book, quest))
            .filter(|progress| progress.state == QuestState::WaitingForCompletion)?;
        self.put_quest(
            content,
            book,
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
        Some(Event::Completed(book, quest.id.clone()))
    }

    /// Tells every running quest what the player has done. A group that this starts does not count it.
    pub(super) fn report(&mut self, content: &Content, report: Report<'_>) -> Vec<Event> {
        for (book, quest) in content.open_quests() {
            if self.quest_state(content, book, quest) == QuestState::Running {
                let mut own = self.quest(content, book, quest);
                own.count(content, quest, report);
                self.put_quest(content, book, quest, own);
            }
        }
        self.advance_quests(content)
    }

    /// Takes every running quest past the groups that are done. One that pays may finish others.
    pub(super) fn advance_quests(&mut self, content: &Content) -> Vec<Event> {
        let mut events = Vec::new();
        loop {
            let (totals, events_before) = (self.totals(content), events.len());
            for (book, quest) in content.open_quests() {
                events.extend(self.advance_quest(content, book, quest, totals));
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
        book: Book,
        quest: &Quest,
        totals: Totals,
    ) -> Option<Event> {
        if self.quest_state(content, book, quest) != QuestState::Running {
            return None;
        }
        let mut own = self.quest(content, book, quest);
        while own.state == QuestState::Running {
            let tasks = self.counted_tasks(content, quest, &own, totals);
            if tasks.iter().any(|(task, count)| *count < task.amount) {
                return None;
            }
            own = QuestProgress::at_group(quest, own.group.saturating_add(1));
            self.put_quest(content, book, quest, own.clone());
        }
        if quest.completes_by_itself {
            self.claim(content, book, quest)
        } else {
            Some(Event::ReadyToClaim(book, quest.id.clone()))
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
