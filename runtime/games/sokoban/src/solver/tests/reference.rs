//! Generated levels, and a breadth-first search that shares no code with the solver and prunes nothing.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use fastrand::Rng;

use crate::level::{Cell, Direction, Level};
use crate::schema::Tile;

/// A level of up to 7 × 7 with no wall around it. Its boxes are pulled off goals, so that it can be
/// solved, and then one of them, or the player, may be put anywhere.
pub(crate) fn generate(seed: u64) -> Vec<Vec<Tile>> {
    let mut random = Rng::with_seed(seed);
    let (width, height) = (random.u8(4..=7), random.u8(4..=7));
    let wall_percent = random.u8(8..35);
    let mut tile = |_| match random.u8(..100) {
        0 => Tile::Outside,
        roll if roll < wall_percent => Tile::Wall,
        _ => Tile::Floor,
    };
    let mut grid: Vec<Vec<Tile>> = (0..height)
        .map(|_| (0..width).map(&mut tile).collect())
        .collect();
    grid[1][1..4].fill(Tile::Floor);
    let level = Level(&grid);
    let mut open: Vec<Cell> = level.cells().filter(|&cell| level.is_open(cell)).collect();
    let mut any =
        |cells: &mut Vec<Cell>| cells.swap_remove(random.u32(..cells.len() as u32) as usize);
    let mut shuffled: Vec<Cell> = (0..open.len()).map(|_| any(&mut open)).collect();

    let mut player = shuffled.pop().unwrap();
    let mut boxes = shuffled[..usize::from(random.u8(1..=6)).min(shuffled.len())].to_vec();
    let spare_goals = usize::from(random.u8(..8).saturating_sub(5));
    for _ in 0..300 {
        let direction = Direction::ALL[usize::from(random.u8(..4))];
        let (ahead, behind) = (direction.from(player), direction.opposite().from(player));
        if level.is_open(ahead) && !boxes.contains(&ahead) {
            if let Some(pulled) = boxes.iter_mut().find(|cell| **cell == behind) {
                *pulled = player;
            }
            player = ahead;
        }
    }
    let is_free = |cell: &&Cell| **cell != player && !boxes.contains(cell);
    match (shuffled.iter().rfind(is_free), random.u8(..5)) {
        (Some(&cell), 0 | 1) => boxes[0] = cell,
        (Some(&cell), 2) => player = cell,
        _ => {}
    }
    for &[x, y] in shuffled.iter().take(boxes.len() + spare_goals) {
        grid[y][x] = Tile::Goal;
    }
    place(&mut grid, &boxes, player);
    grid
}

pub(super) fn place(grid: &mut [Vec<Tile>], boxes: &[Cell], player: Cell) {
    let mut put = |[x, y]: Cell, on_floor, on_goal| {
        grid[y][x] = if grid[y][x] == Tile::Goal {
            on_goal
        } else {
            on_floor
        };
    };
    for &cell in boxes {
        put(cell, Tile::Box, Tile::BoxOnGoal);
    }
    put(player, Tile::Player, Tile::PlayerOnGoal);
}

/// A set of cells, eight bits to a row. The eighth row and column are never open.
type Cells = u64;

pub(super) fn bit([x, y]: Cell) -> Cells {
    1 << (8 * y + x)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BitPosition {
    pub(super) boxes: Cells,
    /// The player's reachable area.
    pub(super) player: Cells,
}

/// Every position that can be reached, the start first.
pub(super) struct StateGraph {
    pub(super) positions: Vec<BitPosition>,
    pub(super) children: Vec<Vec<usize>>,
    pub(super) pushes_left: Vec<Option<u32>>,
}

/// Left, up, right and down, as rotations of a set of cells.
const ROTATIONS: [u32; 4] = [63, 56, 1, 8];

impl StateGraph {
    /// None if there are more than `max_positions` positions.
    pub(super) fn new(level: Level<'_>, max_positions: usize) -> Option<Self> {
        let set = |cells: Vec<Cell>| cells.into_iter().map(bit).sum::<Cells>();
        let open = set(level.cells().filter(|&cell| level.is_open(cell)).collect());
        let position = |boxes: Cells, mut player: Cells| loop {
            let around = ROTATIONS
                .iter()
                .fold(player, |all, &rotation| all | player.rotate_left(rotation));
            if around & open & !boxes == player {
                return BitPosition { boxes, player };
            }
            player = around & open & !boxes;
        };
        let mut positions = vec![position(set(level.boxes()), bit(level.player()))];
        let (mut numbers, mut children) = (HashMap::from([(positions[0], 0)]), Vec::new());
        while let Some(&BitPosition { boxes, player }) = positions.get(children.len()) {
            let mut own = Vec::new();
            for rotation in ROTATIONS {
                let mut pushable =
                    boxes & player.rotate_left(rotation) & (open & !boxes).rotate_right(rotation);
                while pushable != 0 {
                    let from: Cells = 1 << pushable.trailing_zeros();
                    pushable ^= from;
                    let child = position(boxes ^ from ^ from.rotate_left(rotation), from);
                    own.push(*numbers.entry(child).or_insert_with(|| {
                        positions.push(child);
                        positions.len() - 1
                    }));
                }
            }
            children.push(own);
            if positions.len() > max_positions {
                return None;
            }
        }
        let pushes_left = count_back(&positions, &children, set(level.goals()));
        Some(Self {
            positions,
            children,
            pushes_left,
        })
    }
}

fn count_back(
    positions: &[BitPosition],
    children: &[Vec<usize>],
    goals: Cells,
) -> Vec<Option<u32>> {
    let mut parents = vec![Vec::new(); positions.len()];
    for (parent, own) in children.iter().enumerate() {
        for &child in own {
            parents[child].push(parent);
        }
    }
    let mut pushes_left = vec![None; positions.len()];
    let solved = (0..positions.len()).filter(|&index| positions[index].boxes & !goals == 0);
    let mut queue: VecDeque<_> = solved.map(|index| (index, 0)).collect();
    while let Some((index, pushes)) = queue.pop_front() {
        if pushes_left[index].is_none() {
            pushes_left[index] = Some(pushes);
            queue.extend(parents[index].iter().map(|&parent| (parent, pushes + 1)));
        }
    }
    pushes_left
}

/// The fewest pushes of a level of any size, by a search of single steps.
pub(crate) fn fewest_pushes(level: Level<'_>) -> Option<u32> {
    cheapest(level, false)
}

/// Likewise the fewest pushes that are of another box than the push before.
pub(super) fn fewest_changes(level: Level<'_>) -> Option<u32> {
    cheapest(level, true)
}

fn cheapest(level: Level<'_>, is_same_box_free: bool) -> Option<u32> {
    let start = (BTreeSet::from_iter(level.boxes()), level.player(), None);
    let (mut queue, mut seen) = (VecDeque::from([(0, start)]), HashSet::new());
    while let Some((cost, state)) = queue.pop_front() {
        let (boxes, player, last) = state.clone();
        if boxes.iter().all(|&cell| level.is_goal(cell)) {
            return Some(cost);
        }
        if !seen.insert(state) {
            continue;
        }
        for direction in Direction::ALL {
            let (ahead, mut boxes) = (direction.from(player), boxes.clone());
            let behind = direction.from(ahead);
            if !boxes.remove(&ahead) {
                if level.is_open(ahead) {
                    queue.push_front((cost, (boxes, ahead, last)));
                }
            } else if level.is_open(behind) && boxes.insert(behind) {
                let next = (boxes, ahead, is_same_box_free.then_some(behind));
                if last == Some(ahead) {
                    queue.push_front((cost, next));
                } else {
                    queue.push_back((cost + 1, next));
                }
            }
        }
    }
    None
}
