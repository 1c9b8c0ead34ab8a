//! Macro moves: everywhere that one box can be brought while the others stay.
//!
//! No move needs a flood fill. Walls and boxes that touch, corners included, form an obstacle. A box
//! separates two squares beside it exactly when one obstacle touches it on both sides of them.

use std::collections::{BTreeMap, BTreeSet};

use super::board::{BoxMove, SearchBoard, SearchDirection, Square};
use super::budget::{BudgetTracker, SearchResult};
use super::layout::Layout;
use super::tree::SearchTree;
use crate::level::{Cell, ring};

/// A square, or a group of touching walls. The groups are numbered after the squares.
type Piece = u32;

/// One box brought to a square, and what that does to the floor.
#[derive(Clone, Copy)]
pub(super) struct MacroMove {
    /// The last push or pull, with the square that the box began on.
    pub(super) box_move: BoxMove,
    pub(super) length: u32,
    pub(super) regions: u32,
    /// How many of the ways around walls are blocked by boxes.
    pub(super) blocked_loops: u32,
    /// The side of the box that the player is on.
    side: u8,
}

/// What the moving box would do to the floor if it stood on a square.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// For each side, a bit for each side that the player can walk to from there.
    connected: [u8; 4],
    /// Into how many parts it cuts its region.
    parts: u8,
    /// How many obstacles with walls it joins to the first.
    joins: u8,
    /// A bit for each side that the search has had the player on.
    seen: u8,
}

#[derive(Clone)]
pub(super) struct MacroMover {
    rings: Vec<[Piece; 8]>,
    /// A union-find forest of obstacles. One that has a wall has a group of walls as its root.
    parents: Vec<Piece>,
    surroundings: Vec<Option<Surroundings>>,
    moves: Vec<MacroMove>,
}

impl MacroMover {
    pub(super) fn new(board: &SearchBoard, tracker: &mut BudgetTracker<'_>) -> SearchResult<Self> {
        let cells = &board.cells[1..];
        let mut pieces: BTreeMap<Cell, Piece> = cells.iter().copied().zip(1..).collect();
        let mut walls = BTreeSet::new();
        for &cell in cells {
            tracker.count_steps(128)?;
            walls.extend(ring(cell).into_iter().filter(|at| !pieces.contains_key(at)));
        }
        let mut count = board.size() as Piece;
        while let Some(first) = walls.pop_first() {
            let mut stack = vec![first];
            while let Some(wall) = stack.pop() {
                tracker.count_steps(128)?;
                pieces.insert(wall, count);
                stack.extend(ring(wall).into_iter().filter(|at| walls.remove(at)));
            }
            count += 1;
        }
        let mut rings = vec![[0; 8]];
        for &cell in cells {
            tracker.count_steps(128)?;
            rings.push(ring(cell).map(|at| pieces[&at]));
        }
        Ok(Self {
            rings,
            parents: (0..count).collect(),
            surroundings: vec![None; board.size()],
            moves: Vec::new(),
        })
    }

    /// How many of the ways around walls are blocked by boxes.
    pub(super) fn blocked_loops(&mut self, layout: &Layout) -> u32 {
        self.join_obstacles(layout, None)
    }

    /// The moves of the box at `from` to other squares, the shortest first, in the position that `tree` has loaded.
    pub(super) fn moves(
        &mut self,
        tree: &SearchTree<'_>,
        from: Square,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<&[MacroMove]> {
        self.moves_with_round_trips(tree, from, tracker)?;
        self.moves.retain(|found| found.box_move.to != from);
        Ok(&self.moves)
    }

    /// Likewise, with those that bring the box back to `from` and leave the player on another side of it.
    pub(super) fn moves_with_round_trips(
        &mut self,
        tree: &SearchTree<'_>,
        from: Square,
        tracker: &mut BudgetTracker<'_>,
    ) -> SearchResult<&[MacroMove]> {
        let (board, layout, regions) = (tree.board, &tree.layout, &tree.regions);
        tracker.count_steps(board.size() / 8 + 8 * board.boxes.len())?;
        let blocked_loops = self.join_obstacles(layout, Some(from));
        let is_free = |square| square == from || layout.is_free(square);
        self.surroundings.fill(None);
        self.moves.clear();

        let mut sides = 0;
        for (side, square) in board.neighbours(from).into_iter().enumerate() {
            sides |= u8::from(regions.is_reachable(square)) << side;
        }
        let start = self.surroundings_of(from, layout, from);
        start.seen = sides;
        let other_regions = u32::from(regions.count()) - u32::from(start.parts);
        let (mut at, mut length, mut head) = (from, 0, 0);
        loop {
            tracker.count_steps(16)?;
            for (ahead, to) in board.neighbours(at).into_iter().enumerate() {
                let behind = (ahead + 2) % 4;
                let (side, player_after) = match tree.direction {
                    SearchDirection::Forward => (behind, at),
                    SearchDirection::Backward => (ahead, board.neighbours(to)[ahead]),
                };
                if sides >> side & 1 == 0 || !is_free(to) || !is_free(player_after) {
                    continue;
                }
                let there = self.surroundings_of(to, layout, from);
                if there.seen >> side & 1 == 0 {
                    there.seen |= there.connected[side];
                    let Surroundings { parts, joins, .. } = *there;
                    self.moves.push(MacroMove {
                        box_move: BoxMove {
                            from,
                            to,
                            player_before: board.neighbours(at)[side],
                            player_after,
                        },
                        length: length + 1,
                        regions: other_regions + u32::from(parts),
                        blocked_loops: blocked_loops + u32::from(joins),
                        side: side as u8,
                    });
                }
            }
            let Some(&next) = self.moves.get(head) else {
                return Ok(&self.moves);
            };
            (at, length, head) = (next.box_move.to, next.length, head + 1);
            sides = self.surroundings_of(at, layout, from).connected[usize::from(next.side)];
        }
    }

    #[inline]
    fn is_wall(&self, piece: Piece) -> bool {
        piece as usize >= self.rings.len()
    }

    #[inline]
    fn obstacle_of(&self, mut piece: Piece) -> Piece {
        while self.parents[piece as usize] != piece {
            piece = self.parents[piece as usize];
        }
        piece
    }

    /// Finds the obstacles, without the moving box. Gives how many groups of walls they join to others.
    fn join_obstacles(&mut self, layout: &Layout, moving: Option<Square>) -> u32 {
        for wall in self.rings.len()..self.parents.len() {
            self.parents[wall] = wall as Piece;
        }
        let mut joined = 0;
        for square in layout.boxes().filter(|&square| Some(square) != moving) {
            self.parents[square as usize] = square;
            let mut own = square;
            for piece in self.rings[square as usize] {
                let is_earlier_box =
                    piece < square && Some(piece) != moving && !layout.is_free(piece);
                if is_earlier_box || self.is_wall(piece) {
                    let other = self.obstacle_of(piece);
                    let (low, high) = (own.min(other), own.max(other));
                    joined += u32::from(low != high && self.is_wall(low));
                    self.parents[low as usize] = high;
                    own = high;
                }
            }
        }
        joined
    }

    #[inline]
    fn surroundings_of(
        &mut self,
        square: Square,
        layout: &Layout,
        moving: Square,
    ) -> &mut Surroundings {
        let found = match self.surroundings[square as usize] {
            Some(known) => known,
            None => self.look_around(square, layout, moving),
        };
        self.surroundings[square as usize].insert(found)
    }

    fn look_around(&self, square: Square, layout: &Layout, moving: Square) -> Surroundings {
        // Each obstacle in the ring, with a bit for each of its places there.
        let (mut obstacles, mut count) = ([(0, 0_u8); 8], 0);
        let mut free_sides = 0_u8;
        for (place, piece) in self.rings[square as usize].into_iter().enumerate() {
            if !self.is_wall(piece) && (piece == moving || layout.is_free(piece)) {
                free_sides |= u8::from(place % 2 == 0) << (place / 2);
                continue;
            }
            let obstacle = self.obstacle_of(piece);
            let index = (obstacles[..count].iter())
                .position(|&(other, _)| other == obstacle)
                .unwrap_or(count);
            count = count.max(index + 1);
            obstacles[index] = (obstacle, obstacles[index].1 | 1 << place);
        }
        let (mut connected, mut walls) = ([free_sides; 4], 0_u8);
        for &(obstacle, places) in &obstacles[..count] {
            walls += u8::from(self.is_wall(obstacle));
            for (own, others) in connected.iter_mut().zip(CONNECTED[usize::from(places)]) {
                *own &= others;
            }
        }
        let mut parts = 0;
        for (side, others) in (0..).zip(connected) {
            parts += u8::from(others.trailing_zeros() == side);
        }
        Surroundings {
            connected,
            parts,
            joins: walls.saturating_sub(1),
            seen: 0,
        }
    }
}

/// By the places of one obstacle in the ring, and by side: the sides that it does not separate from that one.
const CONNECTED: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut index = 0;
    while index < 256 * 16 {
        let (places, one, other) = (index / 16, index / 4 % 4, index % 4);
        let between = (1_usize << (2 * one)).abs_diff(1 << (2 * other));
        if places & between == 0 || places & !between == 0 {
            table[places][one] |= 1 << other;
        }
        index += 1;
    }
    table
};
