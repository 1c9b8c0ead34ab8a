//! The open list of the searches for any solution.
//!
//! A greedy search wastes its time on the variations of one promising position that is in fact a
//! deadlock. So nodes go into buckets by their features, and the bucket with the fewest expansions
//! goes next. A new bucket gets a burst of expansions, and no dead end takes more than its share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::budget::{BudgetTracker, SearchResult};
use super::transposition::{NodeId, PriorityQueue};

const BYTES_PER_BUCKET: usize = 256;

struct Bucket<R> {
    queue: PriorityQueue<R>,
    expansions: u64,
}

/// The nodes that wait to be expanded, in buckets by their features `F`, and ranked by `R` in each.
pub(super) struct OpenList<F, R> {
    buckets: BTreeMap<F, Bucket<R>>,
    /// The buckets that are not empty, the least expanded first.
    non_empty: BinaryHeap<Reverse<(u64, F)>>,
}

impl<F: Copy + Ord, R: Copy + Ord> OpenList<F, R> {
    pub(super) fn new() -> Self {
        Self {
            buckets: BTreeMap::new(),
            non_empty: BinaryHeap::new(),
        }
    }

    /// Within a bucket, the node with the lowest rank goes first.
    pub(super) fn push(
        &mut self,
        id: NodeId,
        features: F,
        rank: R,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<()> {
        let bucket = self.buckets.entry(features).or_insert_with(|| Bucket {
            queue: PriorityQueue::new(),
            expansions: 0,
        });
        if bucket.queue.is_empty() {
            if bucket.expansions == 0 {
                tracker.reserve_memory(BYTES_PER_BUCKET)?;
            }
            self.non_empty.push(Reverse((bucket.expansions, features)));
        }
        bucket.queue.push(rank, id, tracker)
    }

    pub(super) fn pop(&mut self) -> Option<NodeId> {
        let Reverse((_, features)) = self.non_empty.pop()?;
        let bucket = self.buckets.get_mut(&features)?;
        let (_, id) = bucket.queue.pop()?;
        bucket.expansions += 1;
        if !bucket.queue.is_empty() {
            self.non_empty.push(Reverse((bucket.expansions, features)));
        }
        Some(id)
    }
}
