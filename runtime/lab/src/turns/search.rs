//! A search for a win. It is complete: given enough states, it looks at every position that can be reached.
//!
//! It begins breadth first, so a small level gets a shortest solution. After that each round also expands the
//! positions with the best score, and takes some random walks a step further, so it reaches the end of a long game.

use std::collections::{BinaryHeap, HashSet};
use std::fmt;

use playbench_core::counted;
use playbench_sim::Random;
use serde::Serialize;
use serde_json::value::RawValue;

use super::{Action, Turn, TurnBased, hash_json};

/// How many positions [`prove`] looks at, unless it is told otherwise.
pub const DEFAULT_STATES: usize = 500_000;
/// The most that it can be told to look at.
pub const MAX_STATES: usize = 20_000_000;
/// A search whose positions take more memory than this is undecided.
const MAX_BYTES: usize = 1 << 30;
/// What a node takes besides its text, with its entries in the queue and the set.
const NODE_BYTES: usize = 200;
/// What an allocation takes besides its bytes.
const ALLOCATION_BYTES: usize = 32;
/// So many of a proof's positions are searched breadth first.
const BREADTH_FIRST_STATES: usize = 20_000;
/// A round has more of each kind as a search grows, so that a game gets many requests at once.
const STATES_PER_WIDTH: usize = 2000;
const MAX_WIDTH: usize = 32;
/// So many requests are sent ahead of their replies.
const MAX_BATCH: usize = 128;
/// The stream of [`Random`] that breaks ties.
const STREAM: u64 = 1;

/// What a search has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Solvability {
    /// It has found a win.
    Solved,
    /// It has looked at every position, and none is a win.
    Unsolvable,
    /// It has stopped at a limit.
    Undecided,
}

/// The result of [`prove`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Proof {
    /// Whether the level can be won.
    pub verdict: Solvability,
    /// Those that win it, if any do.
    pub actions: Vec<Action>,
    /// How many different positions were seen.
    pub states: usize,
}

/// Its verdict in words: `solved in 12 actions`.
impl fmt::Display for Proof {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = counted(self.states, "position");
        match self.verdict {
            Solvability::Solved => write!(
                formatter,
                "solved in {}",
                counted(self.actions.len(), "action")
            ),
            Solvability::Unsolvable => {
                write!(formatter, "unsolvable, with no win among its {states}")
            }
            Solvability::Undecided => write!(formatter, "undecided after {states}"),
        }
    }
}

/// Searches up to `max_states` positions for a win, and replays it from the start.
pub fn prove<G: TurnBased>(game: &mut G, max_states: usize) -> Result<Proof, G::Error> {
    let mut proof = search(game, max_states, BREADTH_FIRST_STATES, 0)?;
    if proof.verdict != Solvability::Solved {
        proof.actions.clear();
    } else if !game
        .replay(&proof.actions)?
        .last()
        .is_some_and(Turn::is_won)
    {
        return Err(game.not_deterministic());
    }
    Ok(proof)
}

struct Node {
    /// The node before it, and the action that leads here.
    parent: Option<(usize, Action)>,
    /// Its state and its actions, until it is expanded.
    open: Option<Open>,
    rank: Rank,
}

struct Open {
    state: Box<RawValue>,
    actions: Vec<Action>,
}

impl Open {
    fn bytes(&self) -> usize {
        let texts = self.actions.iter().map(Action::json).chain([&*self.state]);
        texts.map(|text| text.get().len() + ALLOCATION_BYTES).sum()
    }
}

/// How promising a node is. The first field counts most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The game's score, as a whole number of the same order.
    score: i64,
    depth: u32,
    tie_break: u32,
}

fn ordered(score: f64) -> i64 {
    let magnitude = score.abs().to_bits().cast_signed();
    if score < 0.0 { -magnitude } else { magnitude }
}

struct Search {
    nodes: Vec<Node>,
    seen: HashSet<u128>,
    /// No node before this is open.
    oldest: usize,
    by_rank: BinaryHeap<(Rank, usize)>,
    /// Where the random walks have got to.
    walks: Vec<usize>,
    bytes: usize,
    random: Random,
}

/// Like [`prove`], but a search that finds no win gives the actions to its most promising position.
pub(super) fn search<G: TurnBased>(
    game: &mut G,
    max_states: usize,
    breadth_first_states: usize,
    seed: u32,
) -> Result<Proof, G::Error> {
    let mut search = Search {
        nodes: Vec::new(),
        seen: HashSet::new(),
        oldest: 0,
        by_rank: BinaryHeap::new(),
        walks: Vec::new(),
        bytes: 0,
        random: Random::new(seed.into(), STREAM),
    };
    let start = game.start()?;
    let is_won = start.is_won();
    search.add(None, start);
    if is_won {
        return Ok(search.proof(Solvability::Solved));
    }
    loop {
        let (round, walk_count) = search.next_round(breadth_first_states);
        if round.is_empty() {
            return Ok(search.proof(Solvability::Unsolvable));
        }
        let (mut parents, mut moves) = (Vec::new(), Vec::new());
        for (node, open) in &round {
            parents.extend(open.actions.iter().map(|_| *node));
            moves.extend(open.actions.iter().map(|action| (&*open.state, action)));
        }
        let first_child = search.nodes.len();
        for (parents, moves) in parents.chunks(MAX_BATCH).zip(moves.chunks(MAX_BATCH)) {
            for ((parent, (_, action)), turn) in parents.iter().zip(moves).zip(game.act(moves)?) {
                let is_won = turn.is_won();
                if search.add(Some((*parent, action)), turn) && is_won {
                    return Ok(search.proof(Solvability::Solved));
                }
                if search.nodes.len() > max_states || search.bytes > MAX_BYTES {
                    return Ok(search.proof(Solvability::Undecided));
                }
            }
        }
        for (node, _) in &round[..walk_count] {
            search.walk_on(*node, first_child);
        }
    }
}

impl Search {
    /// Returns whether the position is new.
    fn add(&mut self, parent: Option<(usize, &Action)>, turn: Turn) -> bool {
        // A game may end on an action, such as `attack` or `give up`, that leaves its state as it is.
        let position =
            hash_json(&turn.state).wrapping_add(turn.result.map_or(0, |own| own as u128 + 1));
        if !self.seen.insert(position) {
            return false;
        }
        let before = parent.map(|(node, _)| self.nodes[node].rank);
        let rank = Rank {
            score: turn.score.map_or(before.unwrap_or_default().score, ordered),
            depth: before.map_or(0, |before| before.depth + 1),
            tie_break: self.random.below(1 << 31).unwrap_or_default() as u32,
        };
        let open = Some(Open {
            state: turn.state,
            actions: turn.actions,
        });
        let open = open.filter(|open| !open.actions.is_empty());
        if let Some(open) = &open {
            self.bytes += open.bytes();
            self.by_rank.push((rank, self.nodes.len()));
        }
        self.bytes += NODE_BYTES + parent.map_or(0, |(_, action)| action.json().get().len());
        self.nodes.push(Node {
            parent: parent.map(|(node, action)| (node, action.clone())),
            open,
            rank,
        });
        true
    }

    fn take(&mut self, node: usize) -> Option<(usize, Open)> {
        let open = self.nodes[node].open.take()?;
        self.bytes -= open.bytes();
        Some((node, open))
    }

    /// The nodes to expand, and how many of the first are steps of walks. There are none only if no node is open.
    fn next_round(&mut self, breadth_first_states: usize) -> (Vec<(usize, Open)>, usize) {
        let mut round = Vec::new();
        let (mut width, mut walk_count) = (MAX_WIDTH, 0);
        if self.nodes.len() >= breadth_first_states {
            width = (1 + self.nodes.len() / STATES_PER_WIDTH).min(MAX_WIDTH);
            let mut walks = std::mem::take(&mut self.walks);
            for _ in walks.len()..width {
                let offset = self.random.below(self.nodes.len() - self.oldest);
                walks.extend(offset.map(|offset| self.oldest + offset));
            }
            round.extend(walks.into_iter().filter_map(|node| self.take(node)));
            walk_count = round.len();
            while round.len() < walk_count + width
                && let Some((_, node)) = self.by_rank.pop()
            {
                round.extend(self.take(node));
            }
        }
        let length = round.len() + width;
        while round.len() < length && self.oldest < self.nodes.len() {
            round.extend(self.take(self.oldest));
            self.oldest += 1;
        }
        (round, walk_count)
    }

    /// Takes a walk from `node` to one of its new children. With none, the walk ends.
    fn walk_on(&mut self, node: usize, first_child: usize) {
        let children = (first_child..self.nodes.len()).filter(|child| {
            let own = &self.nodes[*child];
            own.open.is_some()
                && own
                    .parent
                    .as_ref()
                    .is_some_and(|(parent, _)| *parent == node)
        });
        let child = children.max_by_key(|child| self.nodes[*child].rank.tie_break);
        self.walks.extend(child);
    }

    fn proof(mut self, verdict: Solvability) -> Proof {
        let all = 0..self.nodes.len();
        let mut node = match verdict {
            Solvability::Solved => all.last(),
            _ => all.max_by_key(|node| self.nodes[*node].rank),
        };
        let mut actions = Vec::new();
        while let Some((parent, action)) = node.and_then(|node| self.nodes[node].parent.take()) {
            actions.push(action);
            node = Some(parent);
        }
        actions.reverse();
        Proof {
            verdict,
            actions,
            states: self.nodes.len(),
        }
    }
}
