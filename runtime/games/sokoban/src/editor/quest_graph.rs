//! Quests as nodes, and their conditions to accept as edges that can be drawn and cut.

use egui::{Frame, Ui};
use playbench_core::{Project, RecordType};
use playbench_editor::graph::{Graph, GraphAction, GraphEdge, GraphNode, GraphView};
use playbench_editor::{Cache, EditorContext};
use serde_json::{Value as Json, json};

use crate::schema::{Condition, Furniture, Quest, Stage};

const CONDITIONS: &str = "accept_when";

#[derive(Default)]
pub(super) struct QuestGraph {
    /// With the condition that each node stands for, as JSON.
    graph: Cache<(Graph, Vec<Json>)>,
    view: GraphView,
}

/// Something other than a quest that one waits for.
fn condition_node(condition: &Condition) -> GraphNode {
    let (name, art, record) = match condition {
        Condition::QuestComplete(id) => (id.id().to_owned(), "❓", Some(Quest::address(id.id()))),
        Condition::StageCleared(id) => (
            format!("clear {}", id.id()),
            "🏁",
            Some(Stage::address(id.id())),
        ),
        Condition::ItemOwned(id) => (
            format!("own {}", id.id()),
            "🛍️",
            Some(Furniture::address(id.id())),
        ),
        Condition::CoinsHeld(coins) => (format!("hold {coins} coins"), "🪙", None),
    };
    GraphNode {
        name,
        art: Some(art.to_owned()),
        record,
        is_source_only: true,
        ..GraphNode::default()
    }
}

fn graph_of(project: &Project) -> (Graph, Vec<Json>) {
    let quests: Vec<Quest> = project.load_valid();
    let mut conditions = Vec::from_iter(
        quests
            .iter()
            .map(|quest| json!({"QuestComplete": quest.id})),
    );
    let mut nodes = Vec::from_iter(quests.iter().map(|quest| GraphNode {
        name: quest.id.clone(),
        art: Some(quest.icon.as_str().to_owned()),
        record: Some(Quest::address(&quest.id)),
        ..GraphNode::default()
    }));
    let mut edges = Vec::new();
    for (to, quest) in quests.iter().enumerate() {
        for (index, condition) in quest.accept_when.iter().enumerate() {
            let written = json!(condition);
            let from = conditions
                .iter()
                .position(|own| *own == written)
                .unwrap_or(nodes.len());
            if from == nodes.len() {
                conditions.push(written);
                nodes.push(condition_node(condition));
            }
            let address = Quest::address(&quest.id).field(CONDITIONS).item(index);
            edges.push(GraphEdge {
                from,
                to,
                label: String::new(),
                address,
            });
        }
    }
    (Graph::new(nodes, edges), conditions)
}

impl QuestGraph {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut EditorContext) {
        let project = context.project();
        let (graph, conditions) = self.graph.get(&project, || graph_of(&project));
        Frame::new().inner_margin(8).show(ui, |ui| {
            ui.horizontal(|ui| {
                self.view.zoom_buttons(ui);
                ui.weak("Drag from a dot to a quest that should wait for it. Click an × to cut.");
            });
        });
        let (nodes, edges) = (graph.nodes(), graph.edges());
        match self.view.show(ui, context, graph, None, false) {
            Some(GraphAction::Select(node)) if let Some(record) = &nodes[node].record => {
                context.open_record(record.clone());
            }
            Some(GraphAction::Cut(edge)) => {
                let GraphEdge {
                    from, to, address, ..
                } = &edges[edge];
                context.edit(
                    &format!("Cut {} from {}", nodes[*from].name, nodes[*to].name),
                    None,
                    |edit| edit.remove(address),
                );
            }
            Some(GraphAction::Link(from, Some(to)))
                if !edges.iter().any(|edge| (edge.from, edge.to) == (from, to)) =>
            {
                let (name, count) = (
                    &nodes[to].name,
                    edges.iter().filter(|edge| edge.to == to).count(),
                );
                context.edit(
                    &format!("Make {name} wait for {}", nodes[from].name),
                    None,
                    |edit| {
                        edit.insert(
                            &Quest::address(name).field(CONDITIONS),
                            count,
                            &conditions[from],
                        )
                    },
                );
            }
            _ => {}
        }
    }
}
