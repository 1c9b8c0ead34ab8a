//! How far a player can get from a new save, at best.
//!
//! Every bound here favours the player, so what it calls impossible is impossible. It takes each
//! stage for solvable: one that is not has a finding of its own.

use std::collections::{BTreeMap, BTreeSet};

use playbench_core::{Address, RecordType, counted};
use playbench_schemas::sokoban::{Condition, Counted, Furniture, Quest, Reward, Stage, Task};

use super::{CANNOT_FINISH, CANNOT_START, Fault, REQUIREMENT_CYCLE, SHOP_TOO_DEAR, UNAFFORDABLE};
use crate::sokoban::attempt::Attempt;
use crate::sokoban::content::{Book, Content};
use crate::sokoban::level::Level;
use crate::sokoban::quests::coins_of;

/// What keeps an item from being owned, or a quest from being completed.
enum Obstacle {
    Own(Fault),
    /// The value at the first address needs the record at the second, which is out of reach too.
    Waits(Address, Address),
}

/// What must have happened before a quest can be accepted.
#[derive(Default)]
struct Before<'a> {
    /// The number of stages, from the first on.
    stages: usize,
    quests: BTreeMap<&'a str, &'a Quest>,
    items: BTreeMap<&'a str, &'a Furniture>,
}

/// All that a player can come to own and complete.
pub struct Prospects<'a> {
    content: &'a Content,
    reached: BTreeSet<Address>,
    /// The items that quests within reach give away.
    gifts: BTreeSet<&'a str>,
    /// The coins that stages and quests within reach pay.
    earnings: u64,
}

impl<'a> Prospects<'a> {
    pub fn of(content: &'a Content) -> Self {
        Self::with_stages(content, content.progression().len())
    }

    /// The prospects of a player who clears only the first `count` stages.
    pub fn with_stages(content: &'a Content, count: usize) -> Self {
        let mut prospects = Self {
            content,
            reached: BTreeSet::new(),
            gifts: BTreeSet::new(),
            earnings: 0,
        };
        let stages = &content.progression()[..count];
        prospects.earnings = prospects.pay_of(stages);
        prospects
            .reached
            .extend(stages.iter().map(|stage| Stage::address(&stage.id)));
        while prospects.reach_further() {}
        prospects
    }

    /// All the coins that a player can ever have had.
    pub fn coins(&self) -> u64 {
        self.earnings + u64::from(self.content.settings.starting_coins)
    }

    /// What it costs to own the whole shop.
    pub fn shop_price(&self) -> u64 {
        self.price_of(self.content.shop())
    }

    /// Returns whether anything more has come within reach.
    fn reach_further(&mut self) -> bool {
        let before = self.reached.len();
        for item in self.content.shop() {
            if !self.reached.contains(&Furniture::address(&item.id))
                && self.item_obstacle(item).is_none()
            {
                self.reached.insert(Furniture::address(&item.id));
            }
        }
        for (book, quest) in self.content.open_quests() {
            if !self.reached.contains(&book.address(quest))
                && self.quest_obstacle(book, quest).is_none()
            {
                self.reached.insert(book.address(quest));
                self.earnings += u64::from(coins_of(quest));
                self.gifts.extend(quest.rewards.iter().filter_map(|reward| {
                    if let Reward::Item(item) = reward {
                        Some(item.id())
                    } else {
                        None
                    }
                }));
            }
        }
        self.reached.len() > before
    }

    fn pay_of(&self, stages: &[Stage]) -> u64 {
        stages
            .iter()
            .map(|stage| u64::from(self.content.reward(stage)))
            .sum()
    }

    fn price_of<'b>(&self, items: impl IntoIterator<Item = &'b Furniture>) -> u64 {
        items
            .into_iter()
            .filter(|item| !self.gifts.contains(item.id.as_str()))
            .map(|item| u64::from(item.price))
            .sum()
    }

    /// Adds an item to `items`, with all that must be bought before it can be had.
    fn gather(&self, id: &str, items: &mut BTreeMap<&'a str, &'a Furniture>) {
        let mut frontier: Vec<&Furniture> = self.content.item(id).into_iter().collect();
        while let Some(item) = frontier.pop() {
            if items.insert(&item.id, item).is_none() && !self.gifts.contains(item.id.as_str()) {
                frontier.extend(
                    item.requires
                        .iter()
                        .filter_map(|needed| self.content.item(needed.id()).ok()),
                );
            }
        }
    }

    fn waits_for(&self, from: Address, needed: Address) -> Option<Obstacle> {
        (!self.reached.contains(&needed)).then_some(Obstacle::Waits(from, needed))
    }

    fn item_obstacle(&self, item: &Furniture) -> Option<Obstacle> {
        if self.gifts.contains(item.id.as_str()) {
            return None;
        }
        let address = Furniture::address(&item.id);
        let mut requirements = item.requires.iter().enumerate();
        requirements.find_map(|(index, needed)| self.waits_for(address.field("requires").item(index), Furniture::address(needed.id()))).or_else(|| {
            let mut items = BTreeMap::new();
            self.gather(&item.id, &mut items);
            let (price, with) = (self.price_of(items.values().copied()), if items.len() > 1 { " with the items that it requires" } else { "" });
            let message = || format!("`{}` can never be afforded: it costs {price} coins{with}, and a player gets {} in all", item.id, self.coins());
            (price > self.coins()).then(|| Obstacle::Own(Fault::new(UNAFFORDABLE, address.field("price"), message(), "lower the price, or raise the rewards")))
        })
    }

    fn before(&self, quest: &'a Quest) -> Before<'a> {
        let (mut before, mut frontier) = (Before::default(), vec![quest]);
        let position = |id: &str| {
            self.content
                .progression()
                .iter()
                .position(|stage| stage.id == id)
                .map_or(0, |index| index + 1)
        };
        while let Some(quest) = frontier.pop() {
            for condition in &quest.accept_when {
                match condition {
                    Condition::QuestComplete(id) => {
                        let earlier = self.content.quest(id.id()).ok().map(|(_, earlier)| earlier);
                        frontier.extend(earlier.filter(|earlier| {
                            before.quests.insert(&earlier.id, earlier).is_none()
                        }));
                    }
                    Condition::StageCleared(id) => {
                        before.stages = before.stages.max(position(id.id()))
                    }
                    Condition::ItemOwned(id) => self.gather(id.id(), &mut before.items),
                    Condition::CoinsHeld(_) => {}
                }
            }
        }
        for task in before
            .quests
            .clone()
            .values()
            .flat_map(|earlier| &earlier.groups)
            .flat_map(|group| &group.tasks)
        {
            match &task.counts {
                Counted::Clears => {
                    before.stages = before
                        .stages
                        .max(task.amount as usize)
                        .min(self.content.progression().len())
                }
                Counted::ClearsOf(id) => before.stages = before.stages.max(position(id.id())),
                Counted::PurchaseOf(id) => self.gather(id.id(), &mut before.items),
                _ => {}
            }
        }
        before
    }

    fn quest_obstacle(&self, book: Book, quest: &'a Quest) -> Option<Obstacle> {
        let (address, mut before) = (book.address(quest), self.before(quest));
        for (index, condition) in quest.accept_when.iter().enumerate() {
            let from = address.field("accept_when").item(index);
            let spent = self.price_of(before.items.values().copied());
            let never = |reason: String| {
                Obstacle::Own(Fault::new(
                    CANNOT_START,
                    from.clone(),
                    format!("`{}` can never start: {reason}", quest.id),
                    "ask for less, or raise the rewards",
                ))
            };
            let obstacle = match condition {
                Condition::QuestComplete(id) => self.waits_for(from.clone(), Quest::address(id.id())),
                Condition::StageCleared(id) => self.waits_for(from.clone(), Stage::address(id.id())),
                Condition::ItemOwned(id) => self.waits_for(from.clone(), Furniture::address(id.id())).or_else(|| {
                    let are_all_reached = before.items.values().all(|item| self.reached.contains(&Furniture::address(&item.id)));
                    (are_all_reached && spent > self.coins()).then(|| never(format!("the items that it needs cost {spent} coins together, and a player gets {} in all", self.coins())))
                }),
                Condition::CoinsHeld(coins) => {
                    let most = self.coins().saturating_sub(spent);
                    (u64::from(*coins) > most).then(|| never(format!("it needs {coins} coins held, and a player can hold {most} by then")))
                }
            };
            if obstacle.is_some() {
                return obstacle;
            }
        }
        let paid_before = self.pay_of(&self.content.progression()[..before.stages])
            + before
                .quests
                .values()
                .map(|earlier| u64::from(coins_of(earlier)))
                .sum::<u64>();
        let mut left = Left {
            coins: self.earnings.saturating_sub(paid_before),
            purchases: self.most_purchases(&before),
        };
        for (group_index, group) in quest.groups.iter().enumerate() {
            let task_address = |index| {
                address
                    .field("groups")
                    .item(group_index)
                    .field("tasks")
                    .item(index)
            };
            if let Some(obstacle) = group.tasks.iter().enumerate().find_map(|(index, task)| {
                self.task_obstacle(task_address(index), task, &before, &left)
            }) {
                return Some(obstacle);
            }
            // What one group has counted is gone for the next.
            let most = |is_kind: fn(&Counted) -> bool| {
                group
                    .tasks
                    .iter()
                    .filter(|task| is_kind(&task.counts))
                    .map(|task| u64::from(task.amount))
                    .max()
                    .unwrap_or(0)
            };
            left.coins -= most(|counts| *counts == Counted::CoinsEarned);
            left.purchases = left.purchases.saturating_sub(most(|counts| {
                matches!(counts, Counted::Purchases | Counted::PurchaseOf(_))
            }));
            group
                .tasks
                .iter()
                .filter_map(|task| {
                    if let Counted::PurchaseOf(id) = &task.counts {
                        Some(id)
                    } else {
                        None
                    }
                })
                .for_each(|id| self.gather(id.id(), &mut before.items));
        }
        None
    }

    /// How many more items can be bought, taking the cheapest first.
    fn most_purchases(&self, before: &Before<'_>) -> u64 {
        let mut prices: Vec<u64> = self
            .content
            .shop()
            .filter(|item| !before.items.contains_key(item.id.as_str()))
            .map(|item| item.price.into())
            .collect();
        prices.sort_unstable();
        let pay = |coins: &mut u64, price| coins.checked_sub(price).map(|rest| *coins = rest);
        prices
            .into_iter()
            .scan(
                self.coins()
                    .saturating_sub(self.price_of(before.items.values().copied())),
                pay,
            )
            .count() as u64
    }

    fn task_obstacle(
        &self,
        address: Address,
        task: &Task,
        before: &Before<'_>,
        left: &Left,
    ) -> Option<Obstacle> {
        let amount = u64::from(task.amount);
        let cleared = || {
            self.content
                .progression()
                .iter()
                .filter(|stage| self.reached.contains(&Stage::address(&stage.id)))
        };
        let starts_solved =
            |stage: &Stage| Attempt::new(Level(&stage.grid)).is_solved(Level(&stage.grid));
        let reason = match &task.counts {
            Counted::Clears if amount > cleared().count() as u64 => {
                let (count, verb) = (
                    cleared().count(),
                    if cleared().count() == 1 { "is" } else { "are" },
                );
                format!("needs {amount} different stages cleared; there {verb} {count}")
            }
            Counted::Pushes if cleared().all(starts_solved) => {
                "needs pushes, and no stage has a box to push".to_owned()
            }
            Counted::PushesIn(id) if self.content.stage(id.id()).is_ok_and(starts_solved) => {
                format!("needs pushes in `{}`, which starts solved", id.id())
            }
            Counted::ClearsOf(id) | Counted::PushesIn(id) => {
                return self.waits_for(address, Stage::address(id.id()));
            }
            Counted::CoinsEarned if amount > left.coins => format!(
                "needs {} earned; by then {} can be",
                counted(task.amount as usize, "coin"),
                left.coins
            ),
            Counted::Purchases if amount > left.purchases => format!(
                "needs {} bought; at most {} can be by then",
                counted(task.amount as usize, "item"),
                left.purchases
            ),
            Counted::PurchaseOf(id) if amount > 1 => format!(
                "needs `{}` bought {amount} times; an item is bought once",
                id.id()
            ),
            Counted::PurchaseOf(id) if before.items.contains_key(id.id()) => format!(
                "needs `{}` bought, which the player already owns by then",
                id.id()
            ),
            Counted::PurchaseOf(id) => return self.waits_for(address, Furniture::address(id.id())),
            _ => return None,
        };
        let message = format!("`{}` can never be finished: it {reason}", address.id());
        Some(Obstacle::Own(Fault::new(
            CANNOT_FINISH,
            address,
            message,
            "ask for less, or add what is missing",
        )))
    }

    /// One fault for each cause. What merely waits for something else that is out of reach has none.
    pub(super) fn faults(&self) -> Vec<Fault> {
        let items = self
            .content
            .shop()
            .map(|item| (Furniture::address(&item.id), self.item_obstacle(item)));
        let quests = self
            .content
            .open_quests()
            .map(|(book, quest)| (book.address(quest), self.quest_obstacle(book, quest)));
        let obstacles: BTreeMap<Address, Obstacle> = items
            .chain(quests)
            .filter(|(address, _)| !self.reached.contains(address))
            .filter_map(|(address, obstacle)| Some((address, obstacle?)))
            .collect();
        let fault = |(address, obstacle): (&Address, &Obstacle)| match obstacle {
            Obstacle::Own(fault) => Some(fault.clone()),
            Obstacle::Waits(from, _) => cycle(&obstacles, address).map(|ids| {
                let message = format!(
                    "these wait for each other, so a player gets none of them: {}",
                    ids.join(" needs ")
                );
                Fault::new(
                    REQUIREMENT_CYCLE,
                    from.clone(),
                    message,
                    "take one of these requirements away",
                )
            }),
        };
        let mut faults: Vec<Fault> = obstacles.iter().filter_map(fault).collect();
        if let Some(dearest) = self
            .content
            .shop()
            .max_by_key(|item| item.price)
            .filter(|_| faults.is_empty() && self.shop_price() > self.coins())
        {
            let message = format!(
                "a player cannot buy everything: the shop costs {} coins, and a player gets {} in all",
                self.shop_price(),
                self.coins()
            );
            faults.push(Fault::new(
                SHOP_TOO_DEAR,
                Furniture::address(&dearest.id).field("price"),
                message,
                "lower prices, such as this highest one, or raise the rewards",
            ));
        }
        faults
    }
}

/// What is still there for a group of tasks to count.
struct Left {
    coins: u64,
    purchases: u64,
}

/// The ids round the cycle that `start` is the first of, if it is the first of one.
fn cycle(obstacles: &BTreeMap<Address, Obstacle>, start: &Address) -> Option<Vec<String>> {
    let (mut way, mut at) = (vec![start], start);
    while way.len() <= obstacles.len()
        && let Obstacle::Waits(_, next) = obstacles.get(at)?
        && next >= start
    {
        way.push(next);
        if next == start {
            return Some(
                way.iter()
                    .map(|address| format!("`{}`", address.id()))
                    .collect(),
            );
        }
        at = next;
    }
    None
}
