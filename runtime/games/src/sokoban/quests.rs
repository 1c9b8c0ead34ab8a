//! How quests and achievements go from being accepted to being paid.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use playbench_schemas::Identified;
use playbench_schemas::sokoban::{Condition, Counted, Furniture, Quest, Reward, Stage, Task};
use serde::{Deserialize, Serialize};

use super::Event;
use super::content::{Book, Content};
use super::progress::Progress;
use crate::records::ids_of;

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
    /// What the tasks of that group have counted, by its kind, so that they can be put in any order.
    counts: BTreeMap<String, u32>,
    /// The stages that were cleared during that group.
    cleared: BTreeSet<String>,
}

/// Something that the player has done, which tasks may count.
#[derive(Clone, Copy)]
pub(super) enum Report<'a> {
    Clear { stage: &'a str },
    Push { stage: &'a str },
    Coins(u32),
    Purchase { item: &'a str },
}

/// What a count is kept under in a save.
fn kind(counted: &Counted) -> String {
    match counted {
        Counted::Clears => "clears".to_owned(),
        Counted::ClearsOf(stage) => format!("clears/{}", stage.id()),
        Counted::Pushes => "pushes".to_owned(),
        Counted::PushesIn(stage) => format!("pushes/{}", stage.id()),
        Counted::CoinsEarned => "coins".to_owned(),
        Counted::Purchases => "purchases".to_owned(),
        Counted::PurchaseOf(item) => format!("purchases/{}", item.id()),
    }
}

impl QuestProgress {
    /// Moves each count that is kept under a former id of its target to the present one.
    fn following_renames(mut self, content: &Content) -> Self {
        for (kind, count) in std::mem::take(&mut self.counts) {
            let present = kind.split_once('/').and_then(|(verb, id)| {
                let id = if verb == "purchases" {
                    &Furniture::find(&content.furniture, id)?.id
                } else {
                    &Stage::find(&content.stages, id)?.id
                };
                Some(format!("{verb}/{id}"))
            });
            let total = self.counts.entry(present.unwrap_or(kind)).or_default();
            *total = total.saturating_add(count);
        }
        self
    }

    fn running() -> Self {
        Self {
            state: QuestState::Running,
            ..Self::default()
        }
    }

    /// The tasks of the current group, each with its count.
    pub fn tasks<'a>(&self, quest: &'a Quest) -> impl Iterator<Item = (&'a Task, u32)> {
        let tasks = quest
            .groups
            .get(self.group)
            .into_iter()
            .flat_map(|group| &group.tasks);
        tasks.map(|task| {
            (
                task,
                self.counts
                    .get(&kind(&task.counts))
                    .copied()
                    .unwrap_or(0)
                    .min(task.amount),
            )
        })
    }

    /// Counts a report in the current group. The next group, if this one is now done, does not hear it.
    fn hear(&mut self, content: &Content, quest: &Quest, report: Report<'_>) {
        let is_new_stage = |stage: &str| {
            !self
                .cleared
                .iter()
                .any(|id| content.stage(id).is_ok_and(|earlier| earlier.id == stage))
        };
        let amount = |task: &Task| match (&task.counts, report) {
            (Counted::Clears, Report::Clear { stage }) => u32::from(is_new_stage(stage)),
            (Counted::ClearsOf(target), Report::Clear { stage })
            | (Counted::PushesIn(target), Report::Push { stage }) => {
                u32::from(target.id() == stage)
            }
            (Counted::Pushes, Report::Push { .. })
            | (Counted::Purchases, Report::Purchase { .. }) => 1,
            (Counted::CoinsEarned, Report::Coins(coins)) => coins,
            (Counted::PurchaseOf(target), Report::Purchase { item }) => {
                u32::from(target.id() == item)
            }
            _ => 0,
        };
        let tasks = quest
            .groups
            .get(self.group)
            .into_iter()
            .flat_map(|group| &group.tasks);
        let heard: BTreeMap<String, u32> = tasks
            .map(|task| (kind(&task.counts), amount(task)))
            .filter(|(_, amount)| *amount > 0)
            .collect();
        for (kind, amount) in heard {
            let count = self.counts.entry(kind).or_default();
            *count = count.saturating_add(amount);
        }
        if let Report::Clear { stage } = report
            && self
                .tasks(quest)
                .any(|(task, _)| task.counts == Counted::Clears)
        {
            self.cleared.insert(stage.to_owned());
        }
        if self.tasks(quest).all(|(task, count)| count == task.amount) {
            let group = self.group.saturating_add(1).min(quest.groups.len());
            let state = if group == quest.groups.len() {
                QuestState::WaitingForCompletion
            } else {
                QuestState::Running
            };
            *self = Self {
                state,
                group,
                ..Self::default()
            };
        }
    }
}

impl Progress {
    pub fn quest(&self, content: &Content, book: Book, quest: &Quest) -> QuestProgress {
        let known = ids_of(content.book(book), quest)
            .find_map(|id| self.book(book).get(id))
            .map(|known| known.clone().following_renames(content));
        known.unwrap_or_else(|| {
            if book == Book::Achievements {
                QuestProgress::running()
            } else {
                QuestProgress::default()
            }
        })
    }

    fn put_quest(&mut self, content: &Content, book: Book, quest: &Quest, progress: QuestProgress) {
        ids_of(content.book(book), quest).for_each(|id| drop(self.book_mut(book).remove(id)));
        self.book_mut(book).insert(quest.id.clone(), progress);
    }

    pub fn meets(&self, content: &Content, condition: &Condition) -> bool {
        match condition {
            Condition::QuestComplete(id) => content.quest(id.id()).is_ok_and(|(book, quest)| {
                self.quest(content, book, quest).state == QuestState::Complete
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
            self.quest(content, book, quest).state,
            QuestState::Inactive | QuestState::Cancelled
        ) && !quest.draft.0
            && quest
                .accept_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub fn can_cancel(&self, content: &Content, book: Book, quest: &Quest) -> bool {
        self.quest(content, book, quest).state == QuestState::Running
            && quest.can_be_cancelled
            && quest
                .cancel_when
                .iter()
                .all(|condition| self.meets(content, condition))
    }

    pub(super) fn accept(&mut self, content: &Content, book: Book, quest: &Quest) -> Option<Event> {
        self.can_accept(content, book, quest).then(|| {
            self.put_quest(content, book, quest, QuestProgress::running());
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

    /// Pays for a quest that is waiting. What it pays may finish others.
    pub(super) fn claim(&mut self, content: &Content, book: Book, quest: &Quest) -> Vec<Event> {
        let Some(coins) = self.complete(content, book, quest) else {
            return Vec::new();
        };
        [
            vec![Event::Completed(book, quest.id.clone())],
            self.report(content, Report::Coins(coins)),
        ]
        .concat()
    }

    /// Returns the coins that it pays, if it was waiting.
    fn complete(&mut self, content: &Content, book: Book, quest: &Quest) -> Option<u32> {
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
        Some(coins_of(quest))
    }

    /// Tells every running quest what the player has done. A quest is paid once, so this ends.
    pub(super) fn report(&mut self, content: &Content, report: Report<'_>) -> Vec<Event> {
        let (mut reports, mut events) = (VecDeque::from([report]), Vec::new());
        while let Some(report) = reports.pop_front() {
            for (book, quest) in content.open_quests() {
                let mut progress = self.quest(content, book, quest);
                if progress.state != QuestState::Running {
                    continue;
                }
                progress.hear(content, quest, report);
                let is_done = progress.state != QuestState::Running;
                self.put_quest(content, book, quest, progress);
                match quest
                    .completes_by_itself
                    .then(|| self.complete(content, book, quest))
                    .flatten()
                {
                    Some(coins) => {
                        reports.push_back(Report::Coins(coins));
                        events.push(Event::Completed(book, quest.id.clone()));
                    }
                    None => {
                        events.extend(is_done.then(|| Event::ReadyToClaim(book, quest.id.clone())))
                    }
                }
            }
        }
        events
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
