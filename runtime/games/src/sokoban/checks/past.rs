//! What must lie behind a player at some point of a quest, however well they have played.

use std::collections::{BTreeMap, BTreeSet};

use playbench_schemas::sokoban::{Counted, Furniture, Quest, Reward, TaskGroup};

use crate::sokoban::content::Content;
use crate::sokoban::quests::coins_of;

/// The items that these quests give away.
pub(super) fn gifts_of<'a>(
    quests: impl IntoIterator<Item = &'a Quest>,
) -> impl Iterator<Item = &'a str> {
    quests
        .into_iter()
        .flat_map(|quest| &quest.rewards)
        .filter_map(|reward| {
            if let Reward::Item(item) = reward {
                Some(item.id())
            } else {
                None
            }
        })
}

/// An item with all that must be bought before it can be had. A gift needs nothing.
pub(super) fn with_requirements<'a>(
    content: &'a Content,
    id: &str,
    gifts: &BTreeSet<&str>,
) -> BTreeMap<&'a str, &'a Furniture> {
    let (mut items, mut frontier) = (BTreeMap::new(), Vec::from_iter(content.item(id)));
    while let Some(item) = frontier.pop() {
        if items.insert(item.id.as_str(), item).is_none() && !gifts.contains(item.id.as_str()) {
            frontier.extend(
                item.requires
                    .iter()
                    .filter_map(|needed| content.item(needed.id()).ok()),
            );
        }
    }
    items
}

/// Each figure is the least that it can be.
#[derive(Clone)]
pub(super) struct Past<'a> {
    content: &'a Content,
    /// The items that any quest gives away, which may be owned without being bought.
    gifts: BTreeSet<&'a str>,
    /// How many stages are cleared, from the first on.
    stages: usize,
    /// The completed quests, with the coins that they paid.
    quests: BTreeMap<&'a str, u32>,
    pub(super) owned: BTreeSet<&'a str>,
    /// The items that were paid for, with their prices.
    bought: BTreeMap<&'a str, u32>,
    earned: u64,
    purchases: u64,
}

impl<'a> Past<'a> {
    pub(super) fn new(content: &'a Content) -> Self {
        let gifts = gifts_of(content.open_quests().map(|(_, quest)| quest)).collect();
        Self {
            content,
            gifts,
            stages: 0,
            quests: BTreeMap::new(),
            owned: BTreeSet::new(),
            bought: BTreeMap::new(),
            earned: 0,
            purchases: 0,
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.bought.values().copied().map(u64::from).sum()
    }

    pub(super) fn earned(&self) -> u64 {
        let stages = self.content.progression()[..self.stages]
            .iter()
            .map(|stage| self.content.reward(stage));
        self.earned.max(
            stages
                .chain(self.quests.values().copied())
                .map(u64::from)
                .sum(),
        )
    }

    fn purchases(&self) -> u64 {
        self.purchases.max(self.bought.len() as u64)
    }

    /// How many more items a player with `coins` in all can buy, taking the cheapest first.
    pub(super) fn purchases_left(&self, coins: u64) -> u64 {
        let others = self
            .content
            .shop()
            .filter(|item| !self.owned.contains(item.id.as_str()));
        let mut prices: Vec<u64> = others.map(|item| item.price.into()).collect();
        prices.sort_unstable();
        let pay = |coins: &mut u64, price| coins.checked_sub(price).map(|rest| *coins = rest);
        let more = prices
            .into_iter()
            .scan(coins.saturating_sub(self.spent()), pay)
            .count() as u64;
        // Purchases that no item accounts for may have been of things that could also be gifts.
        let unnamed = self.purchases().saturating_sub(self.owned.len() as u64);
        more.saturating_sub(unnamed)
    }

    /// Takes in another past that lies behind the player too.
    pub(super) fn join(&mut self, other: &Self) {
        (self.stages, self.earned, self.purchases) = (
            self.stages.max(other.stages),
            self.earned.max(other.earned),
            self.purchases.max(other.purchases),
        );
        self.quests.extend(&other.quests);
        self.owned.extend(&other.owned);
        self.bought.extend(&other.bought);
    }

    pub(super) fn clear(&mut self, id: &str) {
        self.stages = self.stages.max(
            self.content
                .progression()
                .iter()
                .position(|stage| stage.id == id)
                .map_or(0, |index| index + 1),
        );
    }

    pub(super) fn own(&mut self, id: &str) {
        for (id, item) in with_requirements(self.content, id, &self.gifts) {
            self.owned.insert(id);
            self.bought
                .extend((!self.gifts.contains(id)).then_some((id, item.price)));
        }
    }

    pub(super) fn buy(&mut self, item: &'a Furniture) {
        item.requires
            .iter()
            .for_each(|needed| self.own(needed.id()));
        self.owned.insert(&item.id);
        self.bought.insert(&item.id, item.price);
    }

    pub(super) fn hold(&mut self, coins: u32) {
        self.earned = self.earned.max(
            (u64::from(coins) + self.spent())
                .saturating_sub(self.content.settings.starting_coins.into()),
        );
    }

    /// What a group has counted is gone for all that comes after it.
    pub(super) fn pass(&mut self, group: &TaskGroup) {
        let (earned, purchases, bought) = (self.earned(), self.purchases(), self.bought.len());
        for task in &group.tasks {
            match &task.counts {
                Counted::Clears => {
                    self.stages = self
                        .stages
                        .max(task.amount as usize)
                        .min(self.content.progression().len())
                }
                Counted::ClearsOf(stage) => self.clear(stage.id()),
                Counted::CoinsEarned => {
                    self.earned = self.earned.max(earned + u64::from(task.amount))
                }
                Counted::Purchases => {
                    self.purchases = self.purchases.max(purchases + u64::from(task.amount))
                }
                Counted::PurchaseOf(item) => self
                    .content
                    .item(item.id())
                    .into_iter()
                    .for_each(|item| self.buy(item)),
                Counted::Pushes | Counted::PushesIn(_) => {}
            }
        }
        let named: BTreeSet<&str> = group
            .tasks
            .iter()
            .filter_map(|task| {
                if let Counted::PurchaseOf(item) = &task.counts {
                    Some(item.id())
                } else {
                    None
                }
            })
            .collect();
        self.purchases = self
            .purchases
            .max(purchases + named.len().min(self.bought.len() - bought) as u64);
    }

    pub(super) fn complete(&mut self, quest: &'a Quest) {
        self.earned = self.earned() + u64::from(coins_of(quest));
        self.quests.insert(&quest.id, coins_of(quest));
        self.owned.extend(gifts_of([quest]));
    }
}
