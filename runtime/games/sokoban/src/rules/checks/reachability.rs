//! What a player can come to own and complete.

use playbench_core::RecordType;

use super::best_case::BestCase;
use super::graph::Graph;
use super::simulation::{Priority, Simulation};
use super::{PlayFinding, SHOP_TOO_DEAR, worst_case};
use crate::rules::content::Content;
use crate::schema::Furniture;

/// The analysis of a game's shop and quests, from a new save.
pub struct Reachability<'a>(Graph<'a>);

impl<'a> Reachability<'a> {
    pub fn of(content: &'a Content) -> Self {
        Self(Graph::of(content))
    }

    /// The most coins that a player can have had who clears only the first `stages` stages.
    pub fn coins(&self, stages: usize) -> u64 {
        BestCase::of(&self.0, stages).reached.coins()
    }

    /// The least that it costs to own the whole shop.
    pub fn shop_price(&self) -> u64 {
        BestCase::of(&self.0, self.0.stage_count()).shop_price()
    }

    pub(super) fn faults(&self) -> Vec<PlayFinding> {
        let best = BestCase::of(&self.0, self.0.stage_count());
        let mut faults = best.errors();
        if faults.is_empty() {
            faults.extend(self.shop_fault(&best));
        }
        faults.extend(best.warnings());
        faults.extend(worst_case::faults(&self.0, &best.reached));
        faults
    }

    fn shop_fault(&self, best: &BestCase<'_>) -> Option<PlayFinding> {
        let (price, coins) = (best.shop_price(), best.reached.coins());
        let message = if price > coins {
            format!(
                "a player cannot buy everything: the shop costs {price} coins, and a player gets \
                 {coins} in all"
            )
        } else {
            format!(
                "a player may not be able to buy everything: with the rewards that are needed \
                 before they are given, the shop costs {} coins, and a player gets {coins} in all",
                self.thrifty_price().filter(|&price| price > coins)?
            )
        };
        let dearest = self.0.content.shop().max_by_key(|item| item.price)?;
        Some(PlayFinding::new(
            SHOP_TOO_DEAR,
            Furniture::address(&dearest.id).field("price"),
            message,
            "lower prices, such as this highest one, or raise the rewards",
        ))
    }

    /// What the whole shop costs a player who buys a reward only when nothing else is left to do.
    /// There is none if that strands a quest, which has a finding of its own.
    fn thrifty_price(&self) -> Option<u64> {
        let nodes = &self.0.nodes;
        let end = Simulation::play(&self.0, |node| match &nodes[node] {
            quest if !quest.is_item() => Priority::First,
            item if !item.is_reward => Priority::Second,
            _ => Priority::Last,
        });
        let mut price = end.spent;
        for (node, _) in nodes
            .iter()
            .zip(&end.is_done)
            .filter(|(_, is_done)| !**is_done)
        {
            if !node.is_item() {
                return None;
            }
            price += node.price();
        }
        Some(price)
    }
}
