//! Makes the graph of a collection, and finds the records in it that cannot be reached.

use std::collections::HashMap;

use playbench_core::schema::Role;
use playbench_core::{Project, Step};

use super::links::{LinkField, links_of, main_text};
use crate::graph::{Graph, GraphEdge, GraphNode};
use crate::record_order::records_in_order;

/// In search of the start, only so many records are tried.
const MAX_TRIED_STARTS: usize = 100;

/// How a collection's links are read.
#[derive(Clone, PartialEq)]
pub(super) struct Reading {
    /// Whether a record comes after all those that it refers to, as in a tech tree, and not before them.
    pub(super) is_reversed: bool,
    /// The id of the record that the user has chosen to start at.
    pub(super) start: Option<String>,
}

/// Which nodes are reached from `starts`. With `needed`, a node is reached only once that many edges to it are.
fn reached(successors: &[Vec<usize>], starts: &[usize], needed: Option<&[usize]>) -> Vec<bool> {
    let (mut is_reached, mut frontier) = (vec![false; successors.len()], starts.to_vec());
    let mut missing = needed.map_or_else(|| vec![1; successors.len()], <[usize]>::to_vec);
    while let Some(node) = frontier.pop() {
        if std::mem::replace(&mut is_reached[node], true) {
            continue;
        }
        for &next in &successors[node] {
            missing[next] = missing[next].saturating_sub(1);
            frontier.extend((missing[next] == 0).then_some(next));
        }
    }
    is_reached
}

/// The ids of a collection's records that those of other collections refer to.
fn entry_points(project: &Project, collection: &str) -> Vec<String> {
    let (role, mut ids) = (Role::Reference(collection.to_owned()), Vec::new());
    for other in project
        .collections()
        .filter(|other| other.name != collection && other.schema.has_role(&role))
    {
        for record in project.records(&other.name) {
            other.schema.walk(
                other.schema.root(),
                &record.json_without_layers(),
                &mut |part| {
                    if *other.schema[part.shape].role() == role && !part.value.is_null() {
                        ids.push(other.schema.key_name(part.shape, part.value));
                    }
                },
            );
        }
    }
    ids
}

/// A graph, and the ids of the records that it starts at.
pub(super) type GraphWithStarts = (Graph, Vec<String>);

pub(super) fn graph_of(project: &Project, collection: &str, reading: &Reading) -> GraphWithStarts {
    let records = project
        .collection(collection)
        .map(|own| records_in_order(project, own))
        .unwrap_or_default();
    let positions = HashMap::<_, _>::from_iter(
        records
            .iter()
            .enumerate()
            .map(|(position, record)| (record.id(), position)),
    );
    let has_several_fields = records
        .first()
        .is_some_and(|own| LinkField::all(own.collection()).len() > 1);
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    let (mut successors, mut incoming) = (vec![Vec::new(); records.len()], vec![0; records.len()]);
    for (own, &record) in records.iter().enumerate() {
        let value = record.json_without_layers();
        nodes.push(GraphNode {
            name: record.id().to_owned(),
            caption: main_text(project, record, record.collection().schema.root(), &value),
            art: record.art(),
            record: Some(record.address()),
            ..GraphNode::default()
        });
        for link in links_of(project, record, &value) {
            let Some(&other) = positions.get(link.target.as_str()) else {
                continue;
            };
            let (from, to) = if reading.is_reversed {
                (other, own)
            } else {
                (own, other)
            };
            successors[from].push(to);
            incoming[to] += 1;
            edges.push(GraphEdge {
                from,
                to,
                label: match link.address.steps() {
                    [Step::Name(field)] if has_several_fields => field.clone(),
                    _ => link.label,
                },
                address: link.address,
            });
        }
    }

    let roots = (0..records.len()).filter(|&node| incoming[node] == 0);
    let mut starts = Vec::from_iter(
        reading
            .start
            .iter()
            .filter_map(|id| positions.get(id.as_str()).copied()),
    );
    if reading.is_reversed {
        starts = roots.collect();
    } else {
        starts.extend(
            entry_points(project, collection)
                .iter()
                .filter_map(|id| positions.get(id.as_str())),
        );
        if starts.is_empty() {
            let reach = |node: usize| {
                reached(&successors, &[node], None)
                    .into_iter()
                    .filter(|is_reached| *is_reached)
                    .count()
            };
            let mut named = ["start", "begin", "intro"]
                .iter()
                .filter_map(|id| positions.get(id).copied());
            // A line that nothing leads to may be the first, or may be left over.
            let best = || {
                roots
                    .chain(0..records.len())
                    .take(MAX_TRIED_STARTS)
                    .min_by_key(|&node| std::cmp::Reverse(reach(node)))
            };
            starts.extend(named.next().or_else(best));
        }
    }
    starts.sort_unstable();
    starts.dedup();
    let is_reached = reached(
        &successors,
        &starts,
        reading.is_reversed.then_some(&incoming),
    );
    for (node, is_reached) in nodes.iter_mut().zip(is_reached) {
        node.is_unreachable = !is_reached;
    }
    let ids = starts
        .iter()
        .map(|&node| nodes[node].name.clone())
        .collect();
    (Graph::starting_at(nodes, edges, &starts), ids)
}
