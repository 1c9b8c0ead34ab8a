//! One arrangement of boxes, and the regions that it cuts the floor into.

use super::board::{SearchBoard, Square, WALL};
use super::square_set::squares_of;

/// A region's number, or one of the marks below.
pub(super) type Label = u16;

const UNSEEN: Label = 0;
/// The player's reachable area. The labels after it are corrals.
pub(super) const REACHABLE_AREA: Label = 1;
/// A box or a wall.
pub(super) const BLOCKED: Label = Label::MAX;

/// The boxes of a position's key, which is a bit for each square and then a word for the player.
pub(super) fn boxes_of(key: &[u64]) -> impl Iterator<Item = Square> {
    squares_of(key[..key.len() - 1].iter().copied())
}

pub(super) fn player_of(key: &[u64]) -> Square {
    key[key.len() - 1] as Square
}

/// A box that one position has and another lacks.
pub(super) fn extra_box(key: &[u64], other: &[u64]) -> Option<Square> {
    boxes_of(key).find(|&square| other[square as usize / 64] >> (square % 64) & 1 == 0)
}

/// A position, unpacked from its key so that boxes can be moved.
pub(super) struct Layout {
    key: Vec<u64>,
    marks: Vec<Label>,
}

impl Layout {
    pub(super) fn new(board: &SearchBoard, boxes: &[Square], player: Square) -> Self {
        let mut layout = Self {
            key: vec![0; board.size().div_ceil(64) + 1],
            marks: vec![UNSEEN; board.size()],
        };
        layout.set(boxes, player);
        layout
    }

    pub(super) fn start(board: &SearchBoard) -> Self {
        Self::new(board, &board.boxes, board.player)
    }

    pub(super) fn set(&mut self, boxes: &[Square], player: Square) {
        self.key.fill(0);
        self.marks.fill(UNSEEN);
        self.marks[WALL as usize] = BLOCKED;
        for &square in boxes {
            self.toggle(square);
        }
        self.place_player(player);
    }

    pub(super) fn load(&mut self, key: &[u64]) {
        self.set(&[], player_of(key));
        for square in boxes_of(key) {
            self.toggle(square);
        }
    }

    pub(super) fn key(&self) -> &[u64] {
        &self.key
    }

    pub(super) fn boxes(&self) -> impl Iterator<Item = Square> {
        boxes_of(&self.key)
    }

    pub(super) fn player(&self) -> Square {
        player_of(&self.key)
    }

    pub(super) fn place_player(&mut self, square: Square) {
        let last = self.key.len() - 1;
        self.key[last] = square.into();
    }

    #[inline]
    pub(super) fn is_free(&self, square: Square) -> bool {
        self.marks[square as usize] == UNSEEN
    }

    #[inline]
    pub(super) fn has_box(&self, square: Square) -> bool {
        square != WALL && !self.is_free(square)
    }

    /// Puts a box on a free square, or takes away the one that is there.
    #[inline]
    pub(super) fn toggle(&mut self, square: Square) {
        self.key[square as usize / 64] ^= 1 << (square % 64);
        self.marks[square as usize] ^= BLOCKED;
    }

    #[inline]
    pub(super) fn move_box(&mut self, from: Square, to: Square) {
        self.toggle(from);
        self.toggle(to);
    }
}

/// The connected pieces of free floor.
pub(super) struct Regions {
    labels: Vec<Label>,
    /// The labelled squares, region after region.
    squares: Vec<Square>,
    /// Where each region ends in `squares`, after a leading zero.
    ends: Vec<usize>,
}

impl Regions {
    pub(super) fn new(board: &SearchBoard) -> Self {
        Self {
            labels: vec![UNSEEN; board.size()],
            squares: vec![WALL; board.size()],
            ends: vec![0],
        }
    }

    /// Labels the reachable area alone, and moves the player to its lowest square, so that
    /// positions that differ only by a walk get the same key.
    pub(super) fn normalize_player(&mut self, board: &SearchBoard, layout: &mut Layout) {
        self.labels.copy_from_slice(&layout.marks);
        self.ends.truncate(1);
        let lowest = self.flood_fill(board, layout.player());
        layout.place_player(lowest);
    }

    /// Labels the regions that the player cannot reach.
    pub(super) fn label_corrals(&mut self, board: &SearchBoard) {
        let mut next = 0;
        while let Some(skipped) = self.labels[next..].iter().position(|&own| own == UNSEEN) {
            next += skipped;
            self.flood_fill(board, next as Square);
        }
    }

    fn flood_fill(&mut self, board: &SearchBoard, start: Square) -> Square {
        let label = self.ends.len() as Label;
        let (labels, squares) = (&mut self.labels[..], &mut self.squares[..]);
        let mut head = self.ends[self.ends.len() - 1];
        let (mut tail, mut lowest) = (head + 1, start);
        squares[head] = start;
        labels[start as usize] = label;
        while head < tail {
            let square = squares[head];
            head += 1;
            lowest = lowest.min(square);
            for next in board.neighbours(square) {
                if labels[next as usize] == UNSEEN {
                    labels[next as usize] = label;
                    squares[tail] = next;
                    tail += 1;
                }
            }
        }
        self.ends.push(tail);
        lowest
    }

    pub(super) fn count(&self) -> Label {
        (self.ends.len() - 1) as Label
    }

    #[inline]
    pub(super) fn label(&self, square: Square) -> Label {
        self.labels[square as usize]
    }

    #[inline]
    pub(super) fn is_reachable(&self, square: Square) -> bool {
        self.label(square) == REACHABLE_AREA
    }

    pub(super) fn squares(&self, label: Label) -> &[Square] {
        let label = usize::from(label);
        &self.squares[self.ends[label - 1]..self.ends[label]]
    }
}
