//! Sums of the cheapest or the most expensive of some prices, each in logarithmic time.

pub(super) struct Prices {
    /// The lowest first.
    prices: Vec<u64>,
    /// The sum of none of them, of the first, of the first two, and so on.
    sums: Vec<u64>,
}

impl Prices {
    pub(super) fn new(prices: impl Iterator<Item = u64>) -> Self {
        let (mut prices, mut sums) = (Vec::from_iter(prices), vec![0]);
        prices.sort_unstable();
        for (count, price) in prices.iter().enumerate() {
            sums.push(sums[count] + price);
        }
        Self { prices, sums }
    }

    pub(super) fn total(&self) -> u64 {
        self.sums[self.prices.len()]
    }

    /// The sum of those that are at most `limit`.
    pub(super) fn total_up_to(&self, limit: u64) -> u64 {
        self.sums[self.prices.partition_point(|&price| price <= limit)]
    }

    /// The sum of the `count` cheapest, if there are so many.
    pub(super) fn cheapest(&self, count: u64) -> Option<u64> {
        self.sums.get(usize::try_from(count).ok()?).copied()
    }

    /// How many `coins` pay for, from the cheapest on.
    pub(super) fn max_count_for(&self, coins: u64) -> u64 {
        self.sums.partition_point(|&sum| sum <= coins) as u64 - 1
    }

    /// How many `coins` pay for, from the most expensive on.
    pub(super) fn min_count_for(&self, coins: u64) -> u64 {
        let unpaid = self.total().saturating_sub(coins);
        (self.prices.len() - self.sums.partition_point(|&sum| sum < unpaid)) as u64
    }
}
