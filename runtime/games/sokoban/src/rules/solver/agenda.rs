//! Chooses the position that the quick search tries next.
//!
//! A greedy search spends itself on the variations of one promising position that is in fact lost.
//! So positions are shelved by kind, and the shelf that has had the fewest turns goes next. A kind
//! never seen before gets a burst of turns, and no dead end can take more than its share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::layout::Label;
use super::meter::{Meter, Metered};
use super::store::{Id, Queue};

const BYTES_PER_SHELF: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kind {
    /// How many targets are filled, in an order that leaves the others open.
    pub(super) packed: u32,
    /// How many pieces the boxes cut the floor into.
    pub(super) regions: Label,
}

struct Shelf {
    queue: Queue<u32>,
    turns: u64,
}

#[derive(Default)]
pub(super) struct Agenda {
    shelves: BTreeMap<Kind, Shelf>,
    /// The shelves that are not empty, by the turns that they have had.
    in_line: BinaryHeap<Reverse<(u64, Kind)>>,
}

impl Agenda {
    /// Within a kind, the position with the lowest rank goes first.
    pub(super) fn add(
        &mut self,
        id: Id,
        kind: Kind,
        rank: u32,
        meter: &mut Meter<'_>,
    ) -> Metered<()> {
        let shelf = self.shelves.entry(kind).or_insert_with(|| Shelf {
            queue: Queue::new(),
            turns: 0,
        });
        if shelf.queue.is_empty() {
            if shelf.turns == 0 {
                meter.claim(BYTES_PER_SHELF)?;
            }
            self.in_line.push(Reverse((shelf.turns, kind)));
        }
        shelf.queue.push(rank, id, meter)
    }

    pub(super) fn take(&mut self) -> Option<Id> {
        let Reverse((_, kind)) = self.in_line.pop()?;
        let shelf = self.shelves.get_mut(&kind)?;
        let (_, id) = shelf.queue.pop()?;
        shelf.turns += 1;
        if !shelf.queue.is_empty() {
            self.in_line.push(Reverse((shelf.turns, kind)));
        }
        Some(id)
    }
}
