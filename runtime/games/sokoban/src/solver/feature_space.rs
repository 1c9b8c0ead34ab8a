//! The order in which a feature space search (FESS) tries moves.
//!
//! The cells of the feature space take turns. Each tries the move of least weight among those of its
//! nodes. A move weighs what the moves that led to it do, plus nothing if an advisor chose it. An
//! advisor chooses one move of a node: the best that improves its feature and is no deadlock.

use super::board::{BoxMove, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::open_list::OpenList;
use super::transposition::NodeId;

/// A node keeps its best moves, and a few more for each advisor. So the search is not complete.
const MAX_MOVES: usize = 64;
const MAX_MOVES_PER_ADVISOR: u8 = 4;

/// A move, with the score `S` of the position that it leads to. The lowest score is the best.
#[derive(Clone, Copy)]
pub(super) struct Candidate<S> {
    score: S,
    /// A bit for each advisor whose feature it improves.
    advisors: u8,
    /// The box's square before and after, and the player's after.
    squares: [u16; 3],
}

impl<S> Candidate<S> {
    pub(super) fn new(box_move: BoxMove, score: S, improves: &[bool]) -> Self {
        Self {
            score,
            advisors: (improves.iter()).fold(0, |bits, &does| bits << 1 | u8::from(does)),
            squares: [box_move.from, box_move.to, box_move.player_after].map(|at| at as u16),
        }
    }
}

/// A move to try.
pub(super) struct Choice<F> {
    pub(super) parent: NodeId,
    pub(super) parent_cell: F,
    pub(super) box_move: BoxMove,
    pub(super) weight: u32,
    advisors: u8,
}

struct Node<F, S> {
    cell: F,
    weight: u32,
    /// Those not yet tried, the best last.
    moves: Vec<Candidate<S>>,
    /// A bit for each advisor that has had its move.
    satisfied: u8,
    /// How many moves were tried that no advisor chose.
    unadvised: u8,
}

impl<F, S> Node<F, S> {
    /// The index and weight of the move to try next.
    fn next(&self) -> Option<(usize, u32)> {
        let is_advised = |candidate: &Candidate<S>| candidate.advisors & !self.satisfied != 0;
        if let Some(index) = self.moves.iter().rposition(is_advised) {
            return Some((index, self.weight));
        }
        // Later moves weigh more, so that the search goes deeper before it has tried them all.
        let weight = self.weight + 2 + (self.unadvised + 1).ilog2();
        Some((self.moves.len().checked_sub(1)?, weight))
    }
}

/// The moves not yet tried, by the cell `F` of their node.
pub(super) struct FeatureSpace<F, S> {
    /// By id. A deadlock has none.
    nodes: Vec<Option<Node<F, S>>>,
    open_list: OpenList<F, (u32, S)>,
}

impl<F: Copy + Ord, S: Copy + Ord> FeatureSpace<F, S> {
    pub(super) fn new() -> Self {
        Self {
            nodes: Vec::new(),
            open_list: OpenList::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        id: NodeId,
        cell: F,
        weight: u32,
        candidates: &mut [Candidate<S>],
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        tracker.count_steps(8 * candidates.len())?;
        candidates.sort_by_key(|candidate| candidate.score);
        let (mut moves, mut counts) = (Vec::new(), [0; 8]);
        for &candidate in &*candidates {
            let mut is_kept = moves.len() < MAX_MOVES;
            let mut advisors = candidate.advisors;
            while advisors != 0 {
                let count = &mut counts[advisors.trailing_zeros() as usize];
                is_kept |= *count < MAX_MOVES_PER_ADVISOR;
                *count = count.saturating_add(1);
                advisors &= advisors - 1;
            }
            if is_kept {
                moves.push(candidate);
            }
        }
        moves.reverse();
        moves.shrink_to_fit();
        // The list of nodes doubles as it grows, and both buffers exist while it does.
        let new_nodes = (id as usize + 1).saturating_sub(self.nodes.len());
        tracker
            .reserve_memory(size_of_val(&moves[..]) + 3 * new_nodes * size_of::<Node<F, S>>())?;
        self.nodes
            .resize_with(self.nodes.len() + new_nodes, || None);
        self.nodes[id as usize] = Some(Node {
            cell,
            weight,
            moves,
            satisfied: 0,
            unadvised: 0,
        });
        self.enqueue(id, tracker)
    }

    /// Whether a node was added. One that was not is a deadlock.
    pub(super) fn has(&self, id: NodeId) -> bool {
        self.nodes.get(id as usize).is_some_and(Option::is_some)
    }

    /// Takes the next move to try. Its node waits until [`Self::finish`] says what came of it.
    pub(super) fn choose(&mut self) -> Option<Choice<F>> {
        let parent = self.open_list.pop()?;
        let node = self.nodes[parent as usize].as_mut()?;
        let (index, weight) = node.next()?;
        let candidate = node.moves.remove(index);
        node.unadvised += u8::from(weight > node.weight);
        let [from, to, player] = candidate.squares.map(Square::from);
        Some(Choice {
            parent,
            parent_cell: node.cell,
            box_move: BoxMove {
                from,
                to,
                player_before: player,
                player_after: player,
            },
            weight,
            advisors: candidate.advisors,
        })
    }

    /// If the move led to a deadlock, its advisors choose again.
    pub(super) fn finish(
        &mut self,
        choice: &Choice<F>,
        is_deadlock: bool,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        if let Some(node) = &mut self.nodes[choice.parent as usize]
            && !is_deadlock
        {
            node.satisfied |= choice.advisors;
        }
        self.enqueue(choice.parent, tracker)
    }

    fn enqueue(&mut self, id: NodeId, tracker: &mut BudgetTracker<'_>) -> SearchResult<()> {
        if let Some(node) = &self.nodes[id as usize]
            && let Some((index, weight)) = node.next()
        {
            let rank = (weight, node.moves[index].score);
            self.open_list.push(id, node.cell, rank, tracker)?;
        }
        Ok(())
    }
}

/// A count as a feature, which has one byte so that a node's moves take little memory.
pub(super) fn feature(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}
