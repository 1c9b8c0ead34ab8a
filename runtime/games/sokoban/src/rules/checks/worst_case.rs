//! Which quests can be finished after any order of play.
//!
//! Clears and pushes can be repeated, and nothing that is owned, earned or complete is ever lost. So
//! only spending can strand a quest, and every play can go on to an end in which nothing more can be
//! done. A quest is safe if it is complete in every such end. Deciding that contains subset sum, so
//! [`guaranteed`] proves quests safe by bounds that go against the player, and [`play_spending_first`] looks
//! for an end in which the others are stranded.

use playbench_core::{Address, counted};

use super::graph::{Need, NeedGraph, NeedNode, NodeRecord};
use super::prices::Prices;
use super::simulation::{Priority, Simulation};
use super::{PlayFinding, STRANDED_QUEST, UNDECIDED_QUEST};
use crate::rules::content::QuestKind;

/// A player's coins stop at this number, so no more can be counted on.
const MAX_COINS: u64 = u32::MAX as u64;

/// One play tries to strand all unproved quests, and so many more try one each.
const MAX_TRIED_ALONE: usize = 8;

const HELP: &str =
    "ask for less, or lower prices and raise rewards until the whole shop leaves enough";

/// A finding for each quest that is within reach in the `best` case and is not guaranteed. What merely
/// waits for another such quest, or for its coins, has none.
pub(super) fn findings<'a>(graph: &'a NeedGraph<'a>, best: &Simulation<'_>) -> Vec<PlayFinding> {
    let guaranteed = guaranteed(graph, best);
    let is_unproved = |&node: &usize| !graph.nodes[node].is_item() && !guaranteed.is_done[node];
    let unproved = Vec::from_iter(best.steps.iter().copied().filter(is_unproved));
    if unproved.is_empty() {
        return Vec::new();
    }
    let alone = unproved.chunks(1).take(MAX_TRIED_ALONE);
    let targets = [&unproved[..]].into_iter().chain(alone);
    let ends = Vec::from_iter(targets.map(|quests| play_spending_first(graph, quests)));
    let mut findings = Vec::new();
    for position in unproved {
        let (node, id) = (&graph.nodes[position], graph.nodes[position].id());
        let mut stranding = ends.iter().filter(|end| !end.is_done[position]);
        if let Some((end, (address, need))) =
            stranding.find_map(|end| Some((end, unmet_need(graph, node, end)?)))
        {
            let message = format!(
                "an order of play strands `{id}`: it needs {need}, and a player who spends on other \
                 things first ends with {} and {}",
                counted(end.items as usize, "item"),
                counted((end.coins() - end.spent) as usize, "coin")
            );
            findings.push(PlayFinding::new(STRANDED_QUEST, address, message, HELP));
        } else if let Some((address, need)) = unmet_need(graph, node, &guaranteed) {
            let message = format!(
                "an order of play may strand `{id}`: it needs {need}, and a player may spend the \
                 coins on other things first"
            );
            findings.push(PlayFinding::new(UNDECIDED_QUEST, address, message, HELP));
        }
    }
    findings
}

/// Where and what a quest that is not done lacks for want of coins in hand, unless it only waits for other quests.
fn unmet_need(
    graph: &NeedGraph<'_>,
    node: &NeedNode<'_>,
    player: &Simulation<'_>,
) -> Option<(Address, String)> {
    let mut is_waiting = false;
    for &(need, origin) in node.needs.iter().filter(|(need, _)| !player.meets(*need)) {
        match need {
            Need::Node(item) if graph.nodes[item].is_item() => {
                return Some((
                    node.address_of(origin),
                    format!("`{}`", graph.nodes[item].id()),
                ));
            }
            Need::Items(count) => {
                return Some((node.address_of(origin), counted(count as usize, "item")));
            }
            _ => is_waiting = true,
        }
    }
    if is_waiting {
        return None;
    }
    let held = counted(node.coins_held as usize, "coin");
    Some((node.address_of_coins_held(), format!("{held} held")))
}

/// What is done at the end of every play.
fn guaranteed<'a>(graph: &'a NeedGraph<'a>, best: &Simulation<'_>) -> Simulation<'a> {
    let nodes = &graph.nodes;
    let for_sale = || {
        best.steps
            .iter()
            .copied()
            .filter(|&step| nodes[step].is_item())
    };
    let prices = Prices::new(for_sale().map(|item| nodes[item].price()));
    let thresholds = thresholds(graph, best, &prices);

    // These depend on no reward, so one of them is on offer until all are owned.
    let (mut is_independent, mut independent) = (vec![false; nodes.len()], 0);
    for item in for_sale() {
        is_independent[item] = nodes[item]
            .needed_nodes()
            .all(|needed| is_independent[needed]);
        independent += u64::from(is_independent[item]);
    }

    let mut guaranteed = Simulation::new(graph, graph.stage_count());
    loop {
        guaranteed.reach(|node| thresholds[node]);
        let items = prices
            .min_count_for(guaranteed.coins().min(MAX_COINS))
            .min(independent);
        if items <= guaranteed.items {
            return guaranteed;
        }
        guaranteed.own_at_least(items);
    }
}

/// For each node, the coins in all that leave it enough in hand, whatever was bought before it.
///
/// Nothing is bought or paid before the nodes that it needs. Each node is charged to just one of
/// those, which makes a forest, whose subtrees can be summed in linear time.
fn thresholds(graph: &NeedGraph<'_>, best: &Simulation<'_>, prices: &Prices) -> Vec<u64> {
    let nodes = &graph.nodes;
    let mut step_of = vec![0; nodes.len()];
    for (step, &node) in best.steps.iter().enumerate() {
        step_of[node] = step;
    }
    let (mut subtree_price, mut subtree_pay) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    let mut thresholds = vec![u64::MAX; nodes.len()];
    for &position in best.steps.iter().rev() {
        let node = &nodes[position];
        subtree_price[position] += node.price();
        subtree_pay[position] += node.pays();

        let max_coins = best.coins() - subtree_pay[position];
        let own_price = if node.price() <= max_coins {
            node.price()
        } else {
            0
        };
        let affordable = prices.total_up_to(max_coins) - own_price;
        let threshold = affordable.min(prices.total() - subtree_price[position]) + node.coins_held;
        if node.coins_held == 0 {
            thresholds[position] = 0;
        } else if threshold <= MAX_COINS {
            thresholds[position] = threshold;
        }

        let parent = node
            .needed_nodes()
            .max_by_key(|&needed| (nodes[needed].is_item(), step_of[needed]));
        match parent {
            // A reward is had without what it requires, so only its own purchase has to wait.
            Some(parent) if node.is_reward => subtree_price[parent] += node.price(),
            Some(parent) => {
                subtree_price[parent] += subtree_price[position];
                subtree_pay[parent] += subtree_pay[position];
            }
            None => {}
        }
    }
    thresholds
}

/// The end of a play that spends before it takes quests, and puts off all that the `targets` need coins for.
fn play_spending_first<'a>(graph: &'a NeedGraph<'a>, targets: &[usize]) -> Simulation<'a> {
    let nodes = &graph.nodes;
    let mut is_deferred = vec![false; nodes.len()];
    for &quest in targets {
        for node in nodes[quest].needed_nodes().chain([quest]) {
            is_deferred[node] = nodes[node].coins_held > 0;
        }
    }
    Simulation::play(graph, |node| match nodes[node].record {
        // These pay without the player's choice.
        NodeRecord::Quest(QuestKind::Achievements, quest) if quest.completes_by_itself => {
            Priority::First
        }
        _ if is_deferred[node] => Priority::Last,
        NodeRecord::Item(_) => Priority::Second,
        NodeRecord::Quest(..) => Priority::Third,
    })
}
