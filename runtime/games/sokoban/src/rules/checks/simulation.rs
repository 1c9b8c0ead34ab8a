//! A player's way through the [`NeedGraph`], in topological order. Each need is met once, so it takes
//! linear time but for the queues.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::graph::{Need, NeedGraph};

/// Which kind of step a player of [`Simulation::play`] prefers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    First,
    Second,
    Third,
    Last,
}

pub(super) struct Simulation<'a> {
    graph: &'a NeedGraph<'a>,
    /// How many stages are cleared.
    stages: usize,
    /// For each node, how many of its needs are unmet.
    unmet: Vec<usize>,
    /// The nodes whose last need has just been met.
    ready: Vec<usize>,
    /// The nodes that wait only for coins, by how many.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
    /// The graph's needs of earnings and of items that are still unmet.
    earnings_needed: &'a [(u64, usize)],
    items_needed: &'a [(u64, usize)],
    /// For each node, whether its item is owned or its quest complete.
    pub(super) is_done: Vec<bool>,
    /// The items bought and the quests played, in order.
    pub(super) steps: Vec<usize>,
    pub(super) earnings: u64,
    /// Only [`Self::play`] spends.
    pub(super) spent: u64,
    /// How many items are done.
    items_done: u64,
    /// How many items are owned: at least those.
    pub(super) items: u64,
}

impl<'a> Simulation<'a> {
    /// A new player who has cleared the first `stages` stages.
    pub(super) fn new(graph: &'a NeedGraph<'a>, stages: usize) -> Self {
        let mut simulation = Self {
            graph,
            stages,
            unmet: Vec::new(),
            ready: Vec::new(),
            waiting: BinaryHeap::new(),
            earnings_needed: &graph.earnings_needed,
            items_needed: &graph.items_needed,
            is_done: vec![false; graph.nodes.len()],
            steps: Vec::new(),
            earnings: 0,
            spent: 0,
            items_done: 0,
            items: 0,
        };
        for (position, node) in graph.nodes.iter().enumerate() {
            let needs = node.needs.iter().map(|(need, _)| *need);
            let unmet = needs.filter(|need| !simulation.meets(*need)).count();
            simulation.unmet.push(unmet);
            if unmet == 0 {
                simulation.ready.push(position);
            }
        }
        for stage in &graph.content.progression()[..stages] {
            simulation.earn(graph.content.reward(stage).into());
        }
        simulation
    }

    /// All the coins that the player has had.
    pub(super) fn coins(&self) -> u64 {
        self.earnings + u64::from(self.graph.content.settings.starting_coins)
    }

    pub(super) fn meets(&self, need: Need) -> bool {
        match need {
            Need::Node(node) => self.is_done[node],
            Need::Stages(count) => count <= self.stages,
            Need::Earnings(coins) => coins <= self.earnings,
            Need::Items(count) => count <= self.items,
            Need::Impossible => false,
        }
    }

    /// Takes every step whose needs are met once the player has had `threshold` coins in all. Nothing is spent.
    pub(super) fn reach(&mut self, mut threshold: impl FnMut(usize) -> u64) {
        loop {
            for node in self.ready.drain(..) {
                self.waiting.push(Reverse((threshold(node), node)));
            }
            match self.waiting.peek() {
                Some(&Reverse((coins, node))) if coins <= self.coins() => {
                    self.waiting.pop();
                    self.take_step(node);
                }
                _ => return,
            }
        }
    }

    /// Plays one real order of play until nothing more can be done. Among the steps of the first
    /// priority that can be taken, it takes the one that needs the most coins.
    pub(super) fn play(graph: &'a NeedGraph<'a>, priority: impl Fn(usize) -> Priority) -> Self {
        let (mut simulation, mut choices) =
            (Self::new(graph, graph.stage_count()), BTreeSet::new());
        loop {
            for node in simulation.ready.drain(..) {
                choices.insert((priority(node), graph.nodes[node].coins_held, node));
            }
            let held = simulation.coins() - simulation.spent;
            let choice = [
                Priority::First,
                Priority::Second,
                Priority::Third,
                Priority::Last,
            ]
            .into_iter()
            .find_map(|own| {
                choices
                    .range((own, 0, 0)..=(own, held, usize::MAX))
                    .next_back()
            });
            let Some(&choice @ (_, _, node)) = choice else {
                return simulation;
            };
            choices.remove(&choice);
            if !simulation.is_done[node] {
                simulation.spent += graph.nodes[node].price();
                simulation.take_step(node);
            }
        }
    }

    /// Notes that at least `count` items are owned, whichever they are.
    pub(super) fn own_at_least(&mut self, count: u64) {
        self.items = self.items.max(count);
        while let [(needed, node), rest @ ..] = self.items_needed
            && *needed <= self.items
        {
            self.items_needed = rest;
            self.meet_need_of(*node);
        }
    }

    fn earn(&mut self, coins: u64) {
        self.earnings += coins;
        while let [(needed, node), rest @ ..] = self.earnings_needed
            && *needed <= self.earnings
        {
            self.earnings_needed = rest;
            self.meet_need_of(*node);
        }
    }

    fn take_step(&mut self, position: usize) {
        let node = &self.graph.nodes[position];
        self.steps.push(position);
        self.mark_done(position);
        self.earn(node.pays());
        for &item in &node.gives {
            self.mark_done(item);
        }
    }

    fn mark_done(&mut self, position: usize) {
        if std::mem::replace(&mut self.is_done[position], true) {
            return;
        }
        let node = &self.graph.nodes[position];
        for &dependent in &node.dependents {
            self.meet_need_of(dependent);
        }
        self.items_done += u64::from(node.is_item());
        self.own_at_least(self.items_done);
    }

    fn meet_need_of(&mut self, node: usize) {
        self.unmet[node] -= 1;
        if self.unmet[node] == 0 {
            self.ready.push(node);
        }
    }
}
