//! Puts each node of a graph in a column right of those that lead to it, near to their heights.
//! An edge that crosses a column gets a slot in it, and so passes between the nodes.

use std::ops::Range;

use egui::{Rect, Vec2, pos2, vec2};

use super::{GraphEdge, GraphNode};

const NODE: Vec2 = vec2(156.0, 46.0);
pub(super) const GAP: Vec2 = vec2(96.0, 24.0);
/// Past so many slots, edges run straight.
const MAX_SLOTS: usize = 5000;

/// The nodes in an order in which only an edge that closes a cycle leads back.
fn depth_first_order(successors: &[Vec<usize>], starts: &[usize]) -> Vec<usize> {
    let (mut finished, mut seen) = (Vec::new(), vec![false; successors.len()]);
    for root in starts.iter().copied().chain(0..successors.len()) {
        let mut path = Vec::from_iter(
            (!std::mem::replace(&mut seen[root], true))
                .then(|| (root, successors[root].iter().rev())),
        );
        while let Some((node, rest)) = path.last_mut() {
            match rest.find(|&&next| !std::mem::replace(&mut seen[next], true)) {
                Some(&next) => path.push((next, successors[next].iter().rev())),
                None => {
                    finished.push(*node);
                    path.pop();
                }
            }
        }
    }
    finished.reverse();
    finished
}

/// Where the nodes are, and the slots that each edge passes through from its start on.
pub(super) struct Layout {
    pub(super) nodes: Vec<Rect>,
    pub(super) slots: Vec<Vec<Rect>>,
}

fn columns(nodes: &[GraphNode], successors: &[Vec<usize>], starts: &[usize]) -> Vec<usize> {
    let (mut columns, mut is_done) = (vec![0_usize; nodes.len()], vec![false; nodes.len()]);
    for node in depth_first_order(successors, starts) {
        is_done[node] = true;
        // What cannot be reached does not move what can.
        let follows = |&&next: &&usize| {
            !is_done[next] && (nodes[next].is_unreachable || !nodes[node].is_unreachable)
        };
        for &next in successors[node].iter().filter(follows) {
            columns[next] = columns[next].max(columns[node] + 1);
        }
    }
    for node in (0..nodes.len()).filter(|&node| nodes[node].is_source_only) {
        let before_users = successors[node]
            .iter()
            .map(|&next| columns[next].saturating_sub(1));
        columns[node] = before_users.min().unwrap_or(0);
    }
    columns
}

/// A node or a slot, yet to be given its height.
struct Item {
    column: usize,
    /// The items that lead to it. It goes as near to the highest as it can.
    sources: Vec<usize>,
    /// What decides among those that want one height.
    rank: (bool, usize),
}

pub(super) fn layout(nodes: &[GraphNode], edges: &[GraphEdge], starts: &[usize]) -> Layout {
    let (mut successors, mut first_edges) =
        (vec![Vec::new(); nodes.len()], vec![usize::MAX; nodes.len()]);
    for (position, edge) in edges.iter().enumerate() {
        successors[edge.from].push(edge.to);
        first_edges[edge.to] = first_edges[edge.to].min(position);
        if nodes[edge.from].is_source_only {
            first_edges[edge.from] = first_edges[edge.from].min(position);
        }
    }
    let columns = columns(nodes, &successors, starts);
    let mut items = Vec::from_iter((0..nodes.len()).map(|node| Item {
        column: columns[node],
        sources: Vec::new(),
        rank: (
            nodes[node].is_unreachable,
            if starts.binary_search(&node).is_ok() {
                0
            } else {
                first_edges[node]
            },
        ),
    }));
    let mut slots = Vec::new();
    for (position, edge) in edges.iter().enumerate() {
        let (from, to) = (columns[edge.from], columns[edge.to]);
        let (leads_back, first) = (to <= from, items.len());
        let crossed = if leads_back {
            to..from + 1
        } else {
            from + 1..to
        };
        let mut last = (!leads_back).then_some(edge.from);
        if first + crossed.len() <= nodes.len() + MAX_SLOTS {
            for column in crossed {
                let sources = Vec::from_iter(last.replace(items.len()));
                items.push(Item {
                    column,
                    sources,
                    rank: (leads_back, position),
                });
            }
        }
        items[edge.to].sources.extend(last.filter(|_| !leads_back));
        slots.push((first..items.len(), leads_back));
    }

    let mut by_column = Vec::from_iter(0..items.len());
    by_column.sort_by_key(|&item| items[item].column);
    let mut rects = vec![Rect::NOTHING; items.len()];
    for column in by_column.chunk_by(|&a, &b| items[a].column == items[b].column) {
        let wanted = |&item: &usize| {
            let heights = items[item]
                .sources
                .iter()
                .map(|&source| rects[source].center().y);
            (heights.reduce(f32::min).unwrap_or(0.0), item)
        };
        let mut wanted = Vec::from_iter(column.iter().map(wanted));
        // What leads back, and what cannot be reached, goes under the rest.
        wanted.sort_by_key(|&(height, item)| {
            (items[item].rank.0, height as u32, items[item].rank.1, item)
        });
        let mut free = 0.0_f32;
        for (height, item) in wanted {
            let size = vec2(NODE.x, if item < nodes.len() { NODE.y } else { 0.0 });
            let corner = pos2(
                items[item].column as f32 * (NODE.x + GAP.x),
                free.max(height - size.y / 2.0),
            );
            rects[item] = Rect::from_min_size(corner, size);
            free = rects[item].bottom() + GAP.y;
        }
    }
    let of_edge = |(range, leads_back): (Range<usize>, bool)| {
        let mut own = rects[range].to_vec();
        if leads_back {
            own.reverse();
        }
        own
    };
    Layout {
        slots: slots.into_iter().map(of_edge).collect(),
        nodes: rects[..nodes.len()].to_vec(),
    }
}
