//! What waits for what, and where each goes in the picture.

use egui::{Rect, Vec2, pos2, vec2};
use playbench_core::{Address, Project, RecordType};
use serde_json::{Value as Json, json};

use crate::schema::{Condition, Furniture, Quest, Stage};

const NODE: Vec2 = vec2(148.0, 34.0);
const PITCH: Vec2 = vec2(192.0, 46.0);

/// Something that a quest can wait for: another quest, a stage, an item or coins.
pub(super) struct GraphNode {
    /// The condition that it is, as JSON.
    pub(super) condition: Json,
    pub(super) name: String,
    pub(super) art: String,
    pub(super) record: Option<Address>,
    pub(super) is_quest: bool,
    pub(super) rect: Rect,
}

/// The condition at `index` of the quest `to`, which is the node `from`.
pub(super) struct GraphEdge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) index: usize,
}

pub(super) struct DependencyGraph {
    pub(super) nodes: Vec<GraphNode>,
    pub(super) edges: Vec<GraphEdge>,
}

impl DependencyGraph {
    pub(super) fn of(project: &Project) -> Self {
        let quests: Vec<Quest> = project.load_valid();
        let node = |condition: Json, name: &str, art: &str, record| GraphNode {
            condition,
            name: name.to_owned(),
            art: art.to_owned(),
            record,
            is_quest: false,
            rect: Rect::ZERO,
        };
        let own = |quest: &Quest| GraphNode {
            is_quest: true,
            ..node(
                json!({"QuestComplete": quest.id}),
                &quest.id,
                quest.icon.as_str(),
                Some(Quest::address(&quest.id)),
            )
        };
        let mut graph = Self {
            nodes: quests.iter().map(own).collect(),
            edges: Vec::new(),
        };
        for (to, quest) in quests.iter().enumerate() {
            for (index, condition) in quest.accept_when.iter().enumerate() {
                let written = json!(condition);
                let from = graph
                    .nodes
                    .iter()
                    .position(|node| node.condition == written)
                    .unwrap_or(graph.nodes.len());
                if from == graph.nodes.len() {
                    graph.nodes.push(match condition {
                        Condition::QuestComplete(id) => {
                            node(written, id.id(), "❓", Some(Quest::address(id.id())))
                        }
                        Condition::StageCleared(id) => node(
                            written,
                            &format!("clear {}", id.id()),
                            "🏁",
                            Some(Stage::address(id.id())),
                        ),
                        Condition::ItemOwned(id) => node(
                            written,
                            &format!("own {}", id.id()),
                            "🛍️",
                            Some(Furniture::address(id.id())),
                        ),
                        Condition::CoinsHeld(coins) => {
                            node(written, &format!("hold {coins} coins"), "🪙", None)
                        }
                    });
                }
                graph.edges.push(GraphEdge { from, to, index });
            }
        }
        graph.lay_out();
        graph
    }

    /// Each quest goes in a column right of all that it waits for, as near to their rows as is free.
    fn lay_out(&mut self) {
        let mut columns = vec![0_usize; self.nodes.len()];
        let count = columns.len();
        // The edges of a cycle would push its nodes right for ever.
        let forward: Vec<&GraphEdge> = self
            .edges
            .iter()
            .filter(|edge| !self.leads(edge.to, edge.from))
            .collect();
        while let Some(edge) = forward
            .iter()
            .find(|edge| columns[edge.to] <= columns[edge.from])
        {
            columns[edge.to] = columns[edge.from] + 1;
        }
        for index in (0..count).filter(|&index| !self.nodes[index].is_quest) {
            columns[index] = self
                .edges
                .iter()
                .filter(|edge| edge.from == index)
                .map(|edge| columns[edge.to].saturating_sub(1))
                .min()
                .unwrap_or(0);
        }
        let (mut order, mut places): (Vec<usize>, Vec<Option<[usize; 2]>>) =
            ((0..count).collect(), vec![None; count]);
        // What a quest waits for goes in that quest's turn, so that few edges cross.
        let first_user = |index: usize| {
            self.edges
                .iter()
                .filter(|edge| edge.from == index)
                .map(|edge| edge.to)
                .min()
                .unwrap_or(index)
        };
        order.sort_by_key(|&index| (columns[index], first_user(index)));
        for index in order {
            let near = self
                .edges
                .iter()
                .filter(|edge| edge.to == index)
                .filter_map(|edge| Some(places[edge.from]?[1]))
                .min()
                .unwrap_or(0);
            let place = (near..)
                .map(|row| [columns[index], row])
                .find(|place| !places.contains(&Some(*place)))
                .unwrap_or_default();
            places[index] = Some(place);
            self.nodes[index].rect = Rect::from_min_size(
                pos2(place[0] as f32 * PITCH.x, place[1] as f32 * PITCH.y),
                NODE,
            );
        }
    }

    /// Whether edges lead from one node to another.
    fn leads(&self, from: usize, to: usize) -> bool {
        let mut seen = vec![false; self.nodes.len()];
        let mut frontier = vec![from];
        while let Some(node) = frontier.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                frontier.extend(
                    self.edges
                        .iter()
                        .filter(|edge| edge.from == node)
                        .map(|edge| edge.to),
                );
            }
        }
        seen[to]
    }
}
