//! The containers that grow with a search, which ask the meter before they do.

use std::collections::BinaryHeap;

use super::meter::{Meter, Metered, Stopped};

/// A position's number in a [`Store`], in the order of arrival.
pub(super) type Id = u32;

const PAGE_BYTES: usize = 1 << 14;
const FIRST_SLOTS: usize = 256;

/// A map from positions to values.
///
/// Whole keys are compared, so no collision can lose a position. Unlike a `HashMap` it can be
/// stopped while it grows, and its entries lie in pages that are never copied.
pub(super) struct Store<T> {
    key_words: usize,
    page_bits: u32,
    pages: Vec<(Vec<u64>, Vec<T>)>,
    /// Open addressing: a key's hash above its id plus one, or zero.
    slots: Vec<u64>,
    len: Id,
}

fn hash(key: &[u64]) -> u32 {
    let mixed = key.iter().fold(0x243f_6a88_85a3_08d3, |state, word| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    });
    (mixed >> 32) as u32 ^ mixed as u32
}

impl<T: Copy> Store<T> {
    pub(super) fn new(key_words: usize) -> Self {
        Self {
            key_words,
            page_bits: (PAGE_BYTES / 8 / key_words).max(1).ilog2(),
            pages: Vec::new(),
            slots: vec![0; FIRST_SLOTS],
            len: 0,
        }
    }

    pub(super) fn len(&self) -> Id {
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

    fn place(&self, id: Id) -> (usize, usize) {
        let row = id & ((1 << self.page_bits) - 1);
        ((id >> self.page_bits) as usize, row as usize)
    }

    pub(super) fn key(&self, id: Id) -> &[u64] {
        let (page, row) = self.place(id);
        &self.pages[page].0[row * self.key_words..][..self.key_words]
    }

    pub(super) fn value(&self, id: Id) -> T {
        let (page, row) = self.place(id);
        self.pages[page].1[row]
    }

    pub(super) fn set_value(&mut self, id: Id, value: T) {
        let (page, row) = self.place(id);
        self.pages[page].1[row] = value;
    }

    pub(super) fn find(&self, key: &[u64]) -> Option<Id> {
        let (hash, mask) = (hash(key), self.slots.len() - 1);
        let mut index = hash as usize & mask;
        loop {
            let slot = self.slots[index];
            let id = (slot as Id).checked_sub(1)?;
            if (slot >> 32) as u32 == hash && self.key(id).iter().eq(key) {
                return Some(id);
            }
            index = (index + 1) & mask;
        }
    }

    /// Adds a key that is not yet there.
    pub(super) fn add(&mut self, key: &[u64], value: T, meter: &mut Meter<'_>) -> Metered<Id> {
        let id = self.len;
        if id as usize >= self.slots.len() / 8 * 5 {
            self.double_slots(meter)?;
        }
        let (page, _) = self.place(id);
        if page == self.pages.len() {
            let rows = 1 << self.page_bits;
            meter.claim(rows * (size_of_val(key) + size_of::<T>()) + 192)?;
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

    fn double_slots(&mut self, meter: &mut Meter<'_>) -> Metered<()> {
        let old_bytes = size_of_val(&self.slots[..]);
        meter.claim(2 * old_bytes)?;
        let mut slots = vec![0; 2 * self.slots.len()];
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            meter.spend(4)?;
            fill_slot(&mut slots, slot);
        }
        if self.slots.len() > FIRST_SLOTS {
            meter.release(old_bytes);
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

/// Positions waiting their turn: the lowest rank first, and the newest among equals.
pub(super) struct Queue<R>(BinaryHeap<(std::cmp::Reverse<R>, Id)>);

impl<R: Copy + Ord> Queue<R> {
    pub(super) fn new() -> Self {
        Self(BinaryHeap::new())
    }

    pub(super) fn push(&mut self, rank: R, id: Id, meter: &mut Meter<'_>) -> Metered<()> {
        let (capacity, entry_bytes) = (self.0.capacity(), size_of::<(R, Id)>());
        if self.0.len() == capacity {
            let more = capacity / 2 + 16;
            // Both buffers exist while the entries move.
            meter.claim((capacity + more) * entry_bytes)?;
            self.0.reserve_exact(more);
            meter.release(capacity * entry_bytes);
        }
        self.0.push((std::cmp::Reverse(rank), id));
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Option<(R, Id)> {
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
