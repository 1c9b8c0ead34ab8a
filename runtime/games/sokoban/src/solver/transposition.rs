//! The transposition table and the priority queue, which count their memory before they grow.

use std::collections::BinaryHeap;

use super::budget::{BudgetTracker, SearchResult, Stopped};

/// A node's number in a [`TranspositionTable`], in the order of arrival.
pub(super) type NodeId = u32;

const PAGE_BYTES: usize = 1 << 14;
const MIN_SLOTS: usize = 256;

/// A map from positions to values.
///
/// Whole keys are compared, so no collision can lose a position. Unlike a `HashMap` it can be
/// stopped while it grows, and its entries lie in pages that are never copied.
pub(super) struct TranspositionTable<T> {
    key_words: usize,
    page_bits: u32,
    pages: Vec<(Vec<u64>, Vec<T>)>,
    /// Open addressing: a key's hash above its id plus one, or zero.
    slots: Vec<u64>,
    len: NodeId,
}

fn hash(key: &[u64]) -> u32 {
    let mixed = key.iter().fold(0x243f_6a88_85a3_08d3, |state, word| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    });
    (mixed >> 32) as u32 ^ mixed as u32
}

impl<T: Copy> TranspositionTable<T> {
    pub(super) fn new(key_words: usize) -> Self {
        Self {
            key_words,
            page_bits: (PAGE_BYTES / 8 / key_words).max(1).ilog2(),
            pages: Vec::new(),
            slots: vec![0; MIN_SLOTS],
            len: 0,
        }
    }

    pub(super) fn len(&self) -> NodeId {
        self.len
    }

    /// Forgets every entry, and keeps the memory.
    pub(super) fn clear(&mut self) {
        for (keys, values) in &mut self.pages {
            keys.clear();
            values.clear();
        }
        self.slots.fill(0);
        self.len = 0;
    }

    fn page_and_row(&self, id: NodeId) -> (usize, usize) {
        let row = id & ((1 << self.page_bits) - 1);
        ((id >> self.page_bits) as usize, row as usize)
    }

    pub(super) fn key(&self, id: NodeId) -> &[u64] {
        let (page, row) = self.page_and_row(id);
        &self.pages[page].0[row * self.key_words..][..self.key_words]
    }

    pub(super) fn value(&self, id: NodeId) -> T {
        let (page, row) = self.page_and_row(id);
        self.pages[page].1[row]
    }

    pub(super) fn set_value(&mut self, id: NodeId, value: T) {
        let (page, row) = self.page_and_row(id);
        self.pages[page].1[row] = value;
    }

    pub(super) fn find(&self, key: &[u64]) -> Option<NodeId> {
        let (hash, mask) = (hash(key), self.slots.len() - 1);
        let mut index = hash as usize & mask;
        loop {
            let slot = self.slots[index];
            let id = (slot as NodeId).checked_sub(1)?;
            if (slot >> 32) as u32 == hash && self.key(id).iter().eq(key) {
                return Some(id);
            }
            index = (index + 1) & mask;
        }
    }

    /// Adds a key that is not yet there.
    pub(super) fn add(
        &mut self,
        key: &[u64],
        value: T,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<NodeId> {
        let id = self.len;
        if id as usize >= self.slots.len() / 8 * 5 {
            self.double_slots(tracker)?;
        }
        let (page, _) = self.page_and_row(id);
        if page == self.pages.len() {
            let rows = 1 << self.page_bits;
            tracker.reserve_memory(rows * (size_of_val(key) + size_of::<T>()) + 192)?;
            let keys = Vec::with_capacity(rows * self.key_words);
            self.pages.push((keys, Vec::with_capacity(rows)));
        }
        self.len = id.checked_add(1).ok_or(Stopped)?;
        self.pages[page].0.extend_from_slice(key);
        self.pages[page].1.push(value);
        let slot = u64::from(hash(key)) << 32 | u64::from(self.len);
        fill_slot(&mut self.slots, slot);
        Ok(id)
    }

    fn double_slots(&mut self, tracker: &mut BudgetTracker<'_>) -> SearchResult<()> {
        let old_bytes = size_of_val(&self.slots[..]);
        tracker.reserve_memory(2 * old_bytes)?;
        let mut slots = vec![0; 2 * self.slots.len()];
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            tracker.count_steps(4)?;
            fill_slot(&mut slots, slot);
        }
        if self.slots.len() > MIN_SLOTS {
            tracker.release_memory(old_bytes);
        }
        self.slots = slots;
        Ok(())
    }
}

fn fill_slot(slots: &mut [u64], slot: u64) {
    let mask = slots.len() - 1;
    let mut index = (slot >> 32) as usize & mask;
    while slots[index] != 0 {
        index = (index + 1) & mask;
    }
    slots[index] = slot;
}

/// Nodes waiting to be expanded: the lowest rank first, and the newest among equals.
pub(super) struct PriorityQueue<R>(BinaryHeap<(std::cmp::Reverse<R>, NodeId)>);

impl<R: Copy + Ord> PriorityQueue<R> {
    pub(super) fn new() -> Self {
        Self(BinaryHeap::new())
    }

    pub(super) fn push(
        &mut self,
        rank: R,
        id: NodeId,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let (capacity, entry_bytes) = (self.0.capacity(), size_of::<(R, NodeId)>());
        if self.0.len() == capacity {
            let more = capacity / 2 + 16;
            // Both buffers exist while the entries move.
            tracker.reserve_memory((capacity + more) * entry_bytes)?;
            self.0.reserve_exact(more);
            tracker.release_memory(capacity * entry_bytes);
        }
        self.0.push((std::cmp::Reverse(rank), id));
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Option<(R, NodeId)> {
        self.0.pop().map(|(rank, id)| (rank.0, id))
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn lowest(&self) -> Option<R> {
        self.0.peek().map(|(rank, _)| rank.0)
    }
}
