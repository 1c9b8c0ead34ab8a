//! How far a player can get from a new save, at best.
//!
//! Every bound here favours the player, so what it calls impossible is impossible. It takes each
//! stage for solvable: one that is not has a finding of its own.

use playbench_core::counted;

use super::graph::{Need, NeedGraph, NeedNode, NodeRecord, Origin};
use super::prices::Prices;
use super::simulation::Simulation;
use super::{
    CANNOT_CANCEL, CANNOT_FINISH, CANNOT_START, PlayFinding, REQUIREMENT_CYCLE, UNAFFORDABLE,
};
use crate::schema::{Condition, Counted};

/// How many indirect needs of a node are followed to sum their prices. Summing all would be quadratic.
const MAX_INDIRECT_NEEDS: usize = 64;

/// How many records of a cycle its message names.
const MAX_NAMED_IN_CYCLE: usize = 8;

/// Lower bounds on what a player has spent. An item that any quest gives costs nothing where it is needed.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// When the quest is accepted.
    to_start: u64,
    /// When it is complete, or the item is bought.
    total_cost: u64,
}

/// The [`Cost`] of each node whose needs are met.
struct Costs<'a> {
    nodes: &'a [NeedNode<'a>],
    known: Vec<Cost>,
    /// The number of the last search that has seen each node.
    seen_by: Vec<usize>,
    searches: usize,
}

impl Costs<'_> {
    fn compute(&mut self, position: usize) -> Cost {
        let node = &self.nodes[position];
        let conditions = node.needs.iter().filter_map(|need| match need {
            (Need::Node(needed), Origin::AcceptWhen(_)) => Some(*needed),
            _ => None,
        });
        self.known[position] = Cost {
            to_start: self.of_all(conditions.collect()),
            total_cost: self.of_all(node.needed_nodes().collect()) + node.price(),
        };
        self.known[position]
    }

    /// The cost of the most expensive of these nodes, or the prices of them and their nearest needs together.
    fn of_all(&mut self, mut queue: Vec<usize>) -> u64 {
        let limit = queue.len() + MAX_INDIRECT_NEEDS;
        let (mut max_cost, mut sum, mut next) = (0, 0, 0);
        self.searches += 1;
        while let Some(&position) = queue.get(next) {
            next += 1;
            let node = &self.nodes[position];
            if !node.is_reward && self.seen_by[position] != self.searches {
                self.seen_by[position] = self.searches;
                max_cost = max_cost.max(self.known[position].total_cost);
                sum += node.price();
                for (need, _) in node.needs.iter().take(limit - queue.len()) {
                    if let Need::Node(needed) = need {
                        queue.push(*needed);
                    }
                }
            }
        }
        max_cost.max(sum)
    }
}

pub(super) struct BestCase<'a> {
    graph: &'a NeedGraph<'a>,
    pub(super) reached: Simulation<'a>,
    costs: Vec<Cost>,
    /// Of every item, with rewards for nothing.
    prices: Prices,
}

impl<'a> BestCase<'a> {
    /// For a player who clears only the first `stages` stages.
    pub(super) fn of(graph: &'a NeedGraph<'a>, stages: usize) -> Self {
        let items = graph.nodes.iter().filter(|node| node.is_item());
        let prices = Prices::new(items.map(|item| if item.is_reward { 0 } else { item.price() }));
        let mut costs = Costs {
            nodes: &graph.nodes,
            known: vec![Cost::default(); graph.nodes.len()],
            seen_by: vec![0; graph.nodes.len()],
            searches: 0,
        };
        let mut reached = Simulation::new(graph, stages);
        reached.reach(|position| {
            let (node, cost) = (&graph.nodes[position], costs.compute(position));
            let mut threshold = cost.total_cost.max(cost.to_start + node.coins_held);
            for (need, _) in &node.needs {
                if let Need::Items(count) = need {
                    threshold = threshold.max(prices.cheapest(*count).unwrap_or(u64::MAX));
                }
            }
            threshold
        });
        Self {
            graph,
            reached,
            costs: costs.known,
            prices,
        }
    }

    /// What it costs to own the whole shop, less the items that quests within reach give.
    pub(super) fn shop_price(&self) -> u64 {
        let nodes = &self.graph.nodes;
        let mut prices = Vec::from_iter(nodes.iter().map(NeedNode::price));
        for &item in self
            .reached
            .steps
            .iter()
            .flat_map(|&step| &nodes[step].gives)
        {
            prices[item] = 0;
        }
        prices.iter().sum()
    }

    /// One error for each cause. What merely waits for something else that is out of reach has none.
    pub(super) fn errors(&self) -> Vec<PlayFinding> {
        let mut findings = Vec::new();
        let mut waits = vec![None; self.graph.nodes.len()];
        for (position, node) in self.graph.nodes.iter().enumerate() {
            if self.reached.is_done[position] {
                continue;
            }
            match node.needs.iter().find(|(need, _)| !self.meets(*need)) {
                Some(&(Need::Node(needed), origin)) => waits[position] = Some((needed, origin)),
                Some(&(need, origin)) => findings.push(self.unmet_need(node, need, origin)),
                None => findings.push(self.shortage(node, self.costs[position])),
            }
        }
        findings.extend(self.cycles(&waits));
        findings
    }

    /// The quests that can be cancelled only on a condition that never holds while they run.
    pub(super) fn warnings(&self) -> Vec<PlayFinding> {
        let (coins, mut findings) = (self.reached.coins(), Vec::new());
        for (quest_kind, quest) in self.graph.content.playable_quests() {
            for (index, condition) in quest.cancel_when.iter().enumerate() {
                let reason = match condition {
                    _ if !quest.can_be_cancelled => break,
                    Condition::CoinsHeld(held) if u64::from(*held) > coins => {
                        format!("it needs {held} coins held, and a player gets {coins} in all")
                    }
                    Condition::QuestComplete(id) if id.id() == quest.id => {
                        "it would have to be complete first".to_owned()
                    }
                    _ => continue,
                };
                findings.push(PlayFinding::new(
                    CANNOT_CANCEL,
                    quest_kind.address(quest).field("cancel_when").item(index),
                    format!("`{}` can never be cancelled: {reason}", quest.id),
                    "change this condition, or set `can_be_cancelled` to false",
                ));
                break;
            }
        }
        findings
    }

    fn max_items(&self) -> u64 {
        let affordable = self.prices.max_count_for(self.reached.coins());
        affordable.min(self.reached.items)
    }

    fn meets(&self, need: Need) -> bool {
        match need {
            Need::Items(count) => count <= self.max_items(),
            _ => self.reached.meets(need),
        }
    }

    fn unmet_need(&self, node: &NeedNode<'_>, need: Need, origin: Origin<'_>) -> PlayFinding {
        let (id, address) = (node.id(), node.address_of(origin));
        let Origin::Task { task, .. } = origin else {
            let message = format!("`{id}` needs something that players never come to");
            return PlayFinding::new(CANNOT_START, address, message, "take this away");
        };
        let (amount, stages) = (task.amount, self.graph.stage_count());
        let describe_total = |total: u64, noun: &str| {
            let earlier = if total > amount.into() {
                ", with its earlier groups"
            } else {
                ""
            };
            format!("{}{earlier}", counted(total as usize, noun))
        };
        let reason = match (&task.counts, need) {
            (_, Need::Earnings(coins)) => format!(
                "{}; at most {} can be earned before it",
                describe_total(coins, "coin"),
                self.reached.earnings
            ),
            (_, Need::Items(count)) => format!(
                "{}; at most {} can be owned before it",
                describe_total(count, "item"),
                self.max_items()
            ),
            (Counted::Clears, _) => format!(
                "{amount} different stages cleared; there {} {stages}",
                if stages == 1 { "is" } else { "are" }
            ),
            (Counted::PushesIn(stage), _) => {
                format!("pushes in `{}`, which starts solved", stage.id())
            }
            (Counted::PurchaseOf(item), _) => {
                format!(
                    "`{}` bought {amount} times; an item is bought once",
                    item.id()
                )
            }
            _ => "pushes, and no stage has a box to push".to_owned(),
        };
        PlayFinding::new(
            CANNOT_FINISH,
            address,
            format!("`{id}` can never be finished: it needs {reason}"),
            "ask for less, or add what is missing",
        )
    }

    /// For a node that lacks only coins.
    fn shortage(&self, node: &NeedNode<'_>, cost: Cost) -> PlayFinding {
        let (id, coins, held) = (node.id(), self.reached.coins(), node.coins_held);
        let help = "ask for less, or raise the rewards";
        let together = |cost: u64| {
            format!(
                "the items that it needs cost {cost} coins together, and a player gets {coins} in all"
            )
        };
        if let NodeRecord::Item(_) = node.record {
            let with = if cost.total_cost > held {
                " with the items that it requires"
            } else {
                ""
            };
            let message = format!(
                "`{id}` can never be afforded: it costs {} coins{with}, and a player gets {coins} in all",
                cost.total_cost
            );
            let help = "lower the price, or raise the rewards";
            PlayFinding::new(UNAFFORDABLE, node.address_of_coins_held(), message, help)
        } else if cost.to_start > coins {
            let message = format!("`{id}` can never start: {}", together(cost.to_start));
            PlayFinding::new(
                CANNOT_START,
                node.address().field("accept_when"),
                message,
                help,
            )
        } else if cost.to_start + held > coins {
            let message = format!(
                "`{id}` can never start: it needs {held} coins held, and a player can hold {} by then",
                coins - cost.to_start
            );
            PlayFinding::new(CANNOT_START, node.address_of_coins_held(), message, help)
        } else {
            let message = format!(
                "`{id}` can never be finished: {}",
                together(cost.total_cost)
            );
            PlayFinding::new(CANNOT_FINISH, node.address().field("groups"), message, help)
        }
    }

    /// One finding for each cycle in `waits`, which has the first need that each node waits for.
    fn cycles(&self, waits: &[Option<(usize, Origin<'_>)>]) -> Vec<PlayFinding> {
        let (mut is_visited, mut findings) = (vec![false; waits.len()], Vec::new());
        for start in 0..waits.len() {
            let (mut path, mut at) = (Vec::new(), start);
            while !is_visited[at]
                && let Some((next, origin)) = waits[at]
            {
                is_visited[at] = true;
                path.push((at, origin));
                at = next;
            }
            if let Some(entry) = path.iter().position(|(node, _)| *node == at) {
                findings.push(self.cycle(&mut path[entry..]));
            }
        }
        findings
    }

    /// It is reported at the record whose address comes first.
    fn cycle(&self, cycle: &mut [(usize, Origin<'_>)]) -> PlayFinding {
        let nodes = &self.graph.nodes;
        let first = (0..cycle.len()).min_by_key(|&index| nodes[cycle[index].0].address());
        cycle.rotate_left(first.unwrap_or(0));
        let name = |(node, _): &(usize, Origin<'_>)| format!("`{}`", nodes[*node].id());
        let mut names = Vec::from_iter(cycle.iter().take(MAX_NAMED_IN_CYCLE).map(name));
        if cycle.len() > names.len() {
            names.push(format!("({} more)", cycle.len() - names.len()));
        }
        names.push(name(&cycle[0]));
        let (node, origin) = cycle[0];
        PlayFinding::new(
            REQUIREMENT_CYCLE,
            nodes[node].address_of(origin),
            format!(
                "these wait for each other, so a player gets none of them: {}",
                names.join(" needs ")
            ),
            "take one of these requirements away",
        )
    }
}
