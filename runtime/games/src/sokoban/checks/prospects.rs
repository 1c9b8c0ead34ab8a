//! How far a player can get from a new save, at best.
//!
//! Every bound here favours the player, so what it calls impossible is impossible. It takes each
//! stage for solvable: one that is not has a finding of its own.

use std::collections::{BTreeMap, BTreeSet};

use playbench_core::{Address, RecordType, counted};
use playbench_schemas::sokoban::{Condition, Counted, Furniture, Quest, Stage, Task};

use super::past::{Past, gifts_of, with_requirements};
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

/// All that a player can come to own and complete.
pub struct Prospects<'a> {
    content: &'a Content,
    reached: BTreeSet<Address>,
    /// For each quest within reach, what lies behind a player who has completed it.
    pasts: BTreeMap<Address, Past<'a>>,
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
            pasts: BTreeMap::new(),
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
                && let Ok(past) = self.follow(book, quest)
            {
                self.reached.insert(book.address(quest));
                self.pasts.insert(book.address(quest), past);
                self.earnings += u64::from(coins_of(quest));
                self.gifts.extend(gifts_of([quest]));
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

    fn waits_for(&self, from: Address, needed: Address) -> Option<Obstacle> {
        (!self.reached.contains(&needed)).then_some(Obstacle::Waits(from, needed))
    }

    fn item_obstacle(&self, item: &Furniture) -> Option<Obstacle> {
        if self.gifts.contains(item.id.as_str()) {
            return None;
        }
        let address = Furniture::address(&item.id);
        let mut requirements = item.requires.iter().enumerate();
        requirements
            .find_map(|(index, needed)| {
                self.waits_for(
                    address.field("requires").item(index),
                    Furniture::address(needed.id()),
                )
            })
            .or_else(|| {
                let items = with_requirements(self.content, &item.id, &self.gifts);
                let (price, with) = (
                    self.price_of(items.values().copied()),
                    if items.len() > 1 {
                        " with the items that it requires"
                    } else {
                        ""
                    },
                );
                let message = || {
                    format!(
                        "`{}` can never be afforded: it costs {price} coins{with}, and a player \
                         gets {} in all",
                        item.id,
                        self.coins()
                    )
                };
                (price > self.coins()).then(|| {
                    Obstacle::Own(Fault::new(
                        UNAFFORDABLE,
                        address.field("price"),
                        message(),
                        "lower the price, or raise the rewards",
                    ))
                })
            })
    }

    /// Follows a player through a quest. Returns what then lies behind them.
    fn follow(&self, book: Book, quest: &'a Quest) -> Result<Past<'a>, Box<Obstacle>> {
        let (address, mut past) = (book.address(quest), Past::new(self.content));
        let mut conditions: Vec<_> = quest.accept_when.iter().enumerate().collect();
        // Coins are held beside all that the other conditions have cost, so they come last.
        conditions.sort_by_key(|(_, condition)| matches!(condition, Condition::CoinsHeld(_)));
        for (index, condition) in conditions {
            self.meet(
                address.field("accept_when").item(index),
                condition,
                &mut past,
            )
            .map_or(Ok(()), Err)?;
        }
        for (group_index, group) in quest.groups.iter().enumerate() {
            let (tasks, mut after) = (
                address.field("groups").item(group_index).field("tasks"),
                past.clone(),
            );
            after.pass(group);
            let obstacle =
                |(index, task)| self.task_obstacle(tasks.item(index), task, &past, after.spent());
            group
                .tasks
                .iter()
                .enumerate()
                .find_map(obstacle)
                .map_or(Ok(()), Err)?;
            past = after;
        }
        past.complete(quest);
        Ok(past)
    }

    /// Adds what a condition takes to `past`, and says what keeps it from ever holding.
    fn meet(
        &self,
        address: Address,
        condition: &Condition,
        past: &mut Past<'a>,
    ) -> Option<Obstacle> {
        let needed = match condition {
            Condition::QuestComplete(id) => {
                self.pasts
                    .get(&Quest::address(id.id()))
                    .into_iter()
                    .for_each(|earlier| past.join(earlier));
                Some(Quest::address(id.id()))
            }
            Condition::StageCleared(id) => {
                past.clear(id.id());
                Some(Stage::address(id.id()))
            }
            Condition::ItemOwned(id) => {
                past.own(id.id());
                Some(Furniture::address(id.id()))
            }
            Condition::CoinsHeld(coins) => {
                past.hold(*coins);
                None
            }
        };
        needed
            .and_then(|needed| self.waits_for(address.clone(), needed))
            .or_else(|| {
                let reason = match (self.coins().checked_sub(past.spent()), condition) {
                    (None, _) => format!(
                        "the items that it needs cost {} coins together, and a player gets {} in \
                         all",
                        past.spent(),
                        self.coins()
                    ),
                    (Some(most), &Condition::CoinsHeld(coins)) if u64::from(coins) > most => {
                        format!("it needs {coins} coins held, and a player can hold {most} by then")
                    }
                    _ => return None,
                };
                let message = format!("`{}` can never start: {reason}", address.id());
                Some(Obstacle::Own(Fault::new(
                    CANNOT_START,
                    address,
                    message,
                    "ask for less, or raise the rewards",
                )))
            })
    }

    /// `spent` is what a player has paid for items once the task's whole group is done.
    fn task_obstacle(
        &self,
        address: Address,
        task: &Task,
        past: &Past<'_>,
        spent: u64,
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
        let (coins_left, purchases_left) = (
            self.earnings.saturating_sub(past.earned()),
            past.purchases_left(self.coins()),
        );
        let reason = match &task.counts {
            Counted::Clears if amount > cleared().count() as u64 => {
                let count = cleared().count();
                format!(
                    "needs {amount} different stages cleared; there {} {count}",
                    if count == 1 { "is" } else { "are" }
                )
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
            Counted::CoinsEarned if amount > coins_left => format!(
                "needs {} earned; by then {coins_left} can be",
                counted(task.amount as usize, "coin")
            ),
            Counted::Purchases if amount > purchases_left => format!(
                "needs {} bought; at most {purchases_left} can be by then",
                counted(task.amount as usize, "item")
            ),
            Counted::PurchaseOf(id) if amount > 1 => format!(
                "needs `{}` bought {amount} times; an item is bought once",
                id.id()
            ),
            Counted::PurchaseOf(id) if past.owned.contains(id.id()) => format!(
                "needs `{}` bought, which the player already owns by then",
                id.id()
            ),
            Counted::PurchaseOf(id)
                if let Some(waits) =
                    self.waits_for(address.clone(), Furniture::address(id.id())) =>
            {
                return Some(waits);
            }
            Counted::PurchaseOf(_) if spent > self.coins() => format!(
                "needs {spent} coins spent by then; a player gets {} in all",
                self.coins()
            ),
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
        let quests = self.content.open_quests().map(|(book, quest)| {
            (
                book.address(quest),
                self.follow(book, quest).err().map(|obstacle| *obstacle),
            )
        });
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
                "a player cannot buy everything: the shop costs {} coins, and a player gets {} in \
                 all",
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
