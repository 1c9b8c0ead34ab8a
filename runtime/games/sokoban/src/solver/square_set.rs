//! A set of squares, a bit for each.

use super::board::{SearchBoard, Square};

#[derive(Clone)]
pub(super) struct SquareSet(Vec<u64>);

impl SquareSet {
    pub(super) fn new(board: &SearchBoard, squares: impl IntoIterator<Item = Square>) -> Self {
        let mut set = Self(vec![0; board.size().div_ceil(64)]);
        for square in squares {
            set.insert(square);
        }
        set
    }

    #[inline]
    pub(super) fn contains(&self, square: Square) -> bool {
        self.0[square as usize / 64] >> (square % 64) & 1 != 0
    }

    #[inline]
    pub(super) fn insert(&mut self, square: Square) {
        self.0[square as usize / 64] |= 1 << (square % 64);
    }

    /// The squares that `other` lacks, in ascending order.
    #[inline]
    pub(super) fn difference(&self, other: &Self) -> impl Iterator<Item = Square> {
        squares_of((self.0.iter().zip(&other.0)).map(|(own, other)| own & !other))
    }
}

/// The squares whose bits are set.
#[inline]
pub(super) fn squares_of(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Square> {
    words.zip(0..).flat_map(|(mut left, index): (_, Square)| {
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(index * 64 + bit)
        })
    })
}
