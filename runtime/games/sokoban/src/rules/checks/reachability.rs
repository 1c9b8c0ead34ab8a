//! What a player can come to own and complete.

use playbench_core::RecordType;

use super::best_case::BestCase;
use super::graph::NeedGraph;
use super::simulation::{Priority, Simulation};
use super::{PlayFinding, SHOP_TOO_DEAR, worst_case};
use crate::rules::content::Content;
use crate::schema::Furniture;

/// The analysis of a game's shop and quests, from a new save.
pub struct Reachability<'a>(NeedGraph<'a>);

impl<'a> Reachability<'a> {
    pub fn of(content: &'a Content) -> Self {
        Self(NeedGraph::of(content))
    }

    /// The most coins that a player can have had who clears only the first `stages` stages.
    pub fn coins(&self, stages: usize) -> u64 {
        BestCase::of(&self.0, stages).reached.coins()
    }

    /// The least that it costs to own the whole shop.
    pub fn shop_price(&self) -> u64 {
        BestCase::of(&self.0, self.0.stage_count()).shop_price()
    }

    pub(super) fn findings(&self) -> Vec<PlayFinding> {
        let best = BestCase::of(&self.0, self.0.stage_count());
        let mut findings = best.errors();
        if findings.is_empty() {
            findings.extend(self.shop_finding(&best));
        }
        findings.extend(best.warnings());
        findings.extend(worst_case::findings(&self.0, &best.reached));
        findings
    }

    fn shop_finding(&self, best: &BestCase<'_>) -> Option<PlayFinding> {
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
                self.price_buying_rewards_last()
                    .filter(|&price| price > coins)?
            )
        };
        let most_expensive = self.0.content.shop().max_by_key(|item| item.price)?;
        Some(PlayFinding::new(
            SHOP_TOO_DEAR,
            Furniture::address(&most_expensive.id).field("price"),
            message,
            "lower prices, such as this highest one, or raise the rewards",
        ))
    }

    /// What the whole shop costs a player who buys a reward only when nothing else is left to do.
    /// There is none if that strands a quest, which has a finding of its own.
    fn price_buying_rewards_last(&self) -> Option<u64> {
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
