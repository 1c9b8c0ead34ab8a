//! The items, quests and achievements as a graph of what each needs.

use std::collections::HashMap;

use playbench_core::{Address, RecordType};

use crate::attempt::Attempt;
use crate::level::Level;
use crate::rules::content::{Content, QuestKind};
use crate::rules::quests::coins_of;
use crate::rules::totals::{Totals, groups_with_offsets};
use crate::schema::{Condition, Counted, Furniture, Quest, Reward, Stage, Task};

/// Something that stays true of a player once it is.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The item of this node is owned, or its quest is complete.
    Node(usize),
    /// So many stages, from the first on, can be played.
    Stages(usize),
    /// So many coins have been earned.
    Earnings(u64),
    /// So many items are owned.
    Items(u64),
    Impossible,
}

/// Where a record states a need.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    Requires(usize),
    AcceptWhen(usize),
    Task {
        group: usize,
        index: usize,
        task: &'a Task,
    },
}

#[derive(Clone, Copy)]
pub(super) enum NodeRecord<'a> {
    Item(&'a Furniture),
    Quest(QuestKind, &'a Quest),
}

/// Buying an item, or playing a quest or an achievement through.
pub(super) struct NeedNode<'a> {
    pub(super) record: NodeRecord<'a>,
    /// In the order of the record.
    pub(super) needs: Vec<(Need, Origin<'a>)>,
    /// The coins that must be in hand: an item's price, or a quest's highest `CoinsHeld`.
    pub(super) coins_held: u64,
    /// The items among its rewards.
    pub(super) gives: Vec<usize>,
    /// Whether it is among the rewards of any quest.
    pub(super) is_reward: bool,
    /// The nodes that need it, once for each such need.
    pub(super) dependents: Vec<usize>,
}

impl<'a> NeedNode<'a> {
    fn new(record: NodeRecord<'a>) -> Self {
        Self {
            record,
            needs: Vec::new(),
            coins_held: 0,
            gives: Vec::new(),
            is_reward: false,
            dependents: Vec::new(),
        }
    }

    pub(super) fn is_item(&self) -> bool {
        matches!(self.record, NodeRecord::Item(_))
    }

    pub(super) fn price(&self) -> u64 {
        match self.record {
            NodeRecord::Item(item) => item.price.into(),
            NodeRecord::Quest(..) => 0,
        }
    }

    /// The coins among its rewards.
    pub(super) fn pays(&self) -> u64 {
        match self.record {
            NodeRecord::Item(_) => 0,
            NodeRecord::Quest(_, quest) => coins_of(quest).into(),
        }
    }

    pub(super) fn needed_nodes(&self) -> impl Iterator<Item = usize> + Clone {
        self.needs.iter().filter_map(|(need, _)| match need {
            Need::Node(node) => Some(*node),
            _ => None,
        })
    }

    pub(super) fn id(&self) -> &'a str {
        match self.record {
            NodeRecord::Item(item) => &item.id,
            NodeRecord::Quest(_, quest) => &quest.id,
        }
    }

    pub(super) fn address(&self) -> Address {
        match self.record {
            NodeRecord::Item(item) => Furniture::address(&item.id),
            NodeRecord::Quest(quest_kind, quest) => quest_kind.address(quest),
        }
    }

    pub(super) fn address_of(&self, origin: Origin<'_>) -> Address {
        let record = self.address();
        match origin {
            Origin::Requires(index) => record.field("requires").item(index),
            Origin::AcceptWhen(index) => record.field("accept_when").item(index),
            Origin::Task { group, index, .. } => record
                .field("groups")
                .item(group)
                .field("tasks")
                .item(index),
        }
    }

    /// Where [`Self::coins_held`] is stated.
    pub(super) fn address_of_coins_held(&self) -> Address {
        let NodeRecord::Quest(_, quest) = self.record else {
            return self.address().field("price");
        };
        let highest = Condition::CoinsHeld(self.coins_held as u32);
        match quest.accept_when.iter().position(|own| *own == highest) {
            Some(index) => self.address_of(Origin::AcceptWhen(index)),
            None => self.address().field("accept_when"),
        }
    }
}

/// The items, quests and achievements that are not drafts, with their needs.
pub(super) struct NeedGraph<'a> {
    pub(super) content: &'a Content,
    /// The items, then the quests, then the achievements.
    pub(super) nodes: Vec<NeedNode<'a>>,
    /// Every [`Need::Earnings`] with its node, the lowest first.
    pub(super) earnings_needed: Vec<(u64, usize)>,
    /// Every [`Need::Items`] with its node, the lowest first.
    pub(super) items_needed: Vec<(u64, usize)>,
}

impl<'a> NeedGraph<'a> {
    pub(super) fn of(content: &'a Content) -> Self {
        let items = content.shop().map(NodeRecord::Item);
        let quests = content
            .playable_quests()
            .map(|(quest_kind, quest)| NodeRecord::Quest(quest_kind, quest));
        let mut nodes = Vec::from_iter(items.chain(quests).map(NeedNode::new));
        let index = NodeIndex::of(content, &nodes);
        let (mut earnings_needed, mut items_needed) = (Vec::new(), Vec::new());
        for node in 0..nodes.len() {
            index.fill(&mut nodes[node]);
            for position in 0..nodes[node].needs.len() {
                match nodes[node].needs[position].0 {
                    Need::Node(needed) => nodes[needed].dependents.push(node),
                    Need::Earnings(coins) => earnings_needed.push((coins, node)),
                    Need::Items(count) => items_needed.push((count, node)),
                    Need::Stages(_) | Need::Impossible => {}
                }
            }
            for item in nodes[node].gives.clone() {
                nodes[item].is_reward = true;
            }
        }
        earnings_needed.sort_unstable();
        items_needed.sort_unstable();
        Self {
            content,
            nodes,
            earnings_needed,
            items_needed,
        }
    }

    pub(super) fn stage_count(&self) -> usize {
        self.content.progression().len()
    }
}

/// What the ids in references stand for.
struct NodeIndex<'a> {
    items: HashMap<&'a str, usize>,
    quests: HashMap<&'a str, usize>,
    /// Each stage's position in the order of play.
    stages: HashMap<&'a str, usize>,
    /// By that position.
    starts_solved: Vec<bool>,
    first_with_pushes: Option<usize>,
}

impl<'a> NodeIndex<'a> {
    fn of(content: &'a Content, nodes: &[NeedNode<'a>]) -> Self {
        let (mut items, mut quests) = (HashMap::new(), HashMap::new());
        for (position, node) in nodes.iter().enumerate() {
            match node.record {
                NodeRecord::Item(_) => {
                    items.insert(node.id(), position);
                }
                NodeRecord::Quest(QuestKind::Quests, _) => {
                    quests.insert(node.id(), position);
                }
                NodeRecord::Quest(QuestKind::Achievements, _) => {}
            }
        }
        let stages = content.progression();
        let is_solved =
            |stage: &Stage| Attempt::new(Level(&stage.grid)).is_solved(Level(&stage.grid));
        let starts_solved = Vec::from_iter(stages.iter().map(is_solved));
        Self {
            items,
            quests,
            stages: stages.iter().map(|stage| &*stage.id).zip(0..).collect(),
            first_with_pushes: starts_solved.iter().position(|is_solved| !is_solved),
            starts_solved,
        }
    }

    /// Reads a node's record into its needs and rewards.
    fn fill(&self, node: &mut NeedNode<'a>) {
        let quest = match node.record {
            NodeRecord::Quest(_, quest) => quest,
            NodeRecord::Item(item) => {
                node.coins_held = item.price.into();
                for (index, required) in item.requires.iter().enumerate() {
                    let need = need_of_node(&self.items, required.id());
                    node.needs.push((need, Origin::Requires(index)));
                }
                return;
            }
        };
        for (index, condition) in quest.accept_when.iter().enumerate() {
            let need = match condition {
                Condition::QuestComplete(id) => need_of_node(&self.quests, id.id()),
                Condition::ItemOwned(id) => need_of_node(&self.items, id.id()),
                Condition::StageCleared(id) => need_of_stage(self.stage(id.id())),
                Condition::CoinsHeld(coins) => {
                    node.coins_held = node.coins_held.max(u64::from(*coins));
                    continue;
                }
            };
            node.needs.push((need, Origin::AcceptWhen(index)));
        }
        for (group, (tasks, offset)) in groups_with_offsets(quest).enumerate() {
            for (index, task) in tasks.tasks.iter().enumerate() {
                let origin = Origin::Task { group, index, task };
                node.needs.push((self.need_of_task(task, offset), origin));
            }
        }
        for reward in &quest.rewards {
            if let Reward::Item(id) = reward {
                node.gives.extend(self.items.get(id.id()));
            }
        }
    }

    fn stage(&self, id: &str) -> Option<usize> {
        self.stages.get(id).copied()
    }

    fn need_of_task(&self, task: &Task, offset: Totals) -> Need {
        let amount = u64::from(task.amount);
        match &task.counts {
            Counted::Clears => Need::Stages(task.amount as usize),
            Counted::ClearsOf(id) => need_of_stage(self.stage(id.id())),
            Counted::Pushes => need_of_stage(self.first_with_pushes),
            Counted::PushesIn(id) => need_of_stage(
                self.stage(id.id())
                    .filter(|&stage| !self.starts_solved[stage]),
            ),
            Counted::CoinsEarned => Need::Earnings(offset.coins + amount),
            Counted::Purchases => Need::Items(offset.items + amount),
            Counted::PurchaseOf(_) if amount > 1 => Need::Impossible,
            Counted::PurchaseOf(id) => need_of_node(&self.items, id.id()),
        }
    }
}

fn need_of_node(nodes: &HashMap<&str, usize>, id: &str) -> Need {
    nodes
        .get(id)
        .map_or(Need::Impossible, |&node| Need::Node(node))
}

fn need_of_stage(position: Option<usize>) -> Need {
    position.map_or(Need::Impossible, |position| Need::Stages(position + 1))
}
