//! One try at a stage: where the cat and the boxes are, and how they got there.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use crate::level::{Cell, Direction, Level};

/// One move of the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct PlayerMove {
    pub direction: Direction,
    pub is_push: bool,
}

/// The state of one try at a stage, with its undo history.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Attempt {
    pub player: Cell,
    /// Each box keeps its position in this list as it moves.
    pub boxes: Vec<Cell>,
    pub moves: u32,
    pub pushes: u32,
    /// The moves that can be undone.
    done: Vec<PlayerMove>,
    undone: Vec<Direction>,
    /// Whether the grid has changed since the first move, which makes the moves no solution of it.
    has_grid_changed: bool,
    /// The position in `boxes` of the one in each cell, and how many are off the goals. With these a
    /// move takes no longer on a stage full of boxes, whose solution may have a million moves.
    #[serde(skip)]
    positions: BTreeMap<Cell, usize>,
    #[serde(skip)]
    off_goals: usize,
}

/// What became of an attempt when its grid changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GridChange {
    PositionsKept,
    /// No move has been made, and the player follows the start to its new cell.
    StartMoved,
    BoxesReset,
    Restarted,
}

impl Attempt {
    pub fn new(level: Level<'_>) -> Self {
        let mut attempt = Self {
            player: level.player(),
            boxes: level.boxes(),
            moves: 0,
            pushes: 0,
            done: Vec::new(),
            undone: Vec::new(),
            has_grid_changed: false,
            positions: BTreeMap::new(),
            off_goals: 0,
        };
        attempt.index_boxes(level);
        attempt
    }

    fn index_boxes(&mut self, level: Level<'_>) {
        self.positions = self.boxes.iter().copied().zip(0..).collect();
        self.off_goals = self
            .boxes
            .iter()
            .filter(|cell| !level.is_goal(**cell))
            .count();
    }

    fn move_box(&mut self, level: Level<'_>, index: usize, to: Cell) {
        let from = std::mem::replace(&mut self.boxes[index], to);
        self.positions.remove(&from);
        self.positions.insert(to, index);
        self.off_goals += usize::from(!level.is_goal(to));
        self.off_goals -= usize::from(!level.is_goal(from));
    }

    /// Whether every box is on a goal. A stage with no box is never solved, so that it can be walked.
    pub fn is_solved(&self, level: Level<'_>) -> bool {
        self.off_goals == 0
            && !self.boxes.is_empty()
            && self.boxes.iter().all(|&cell| level.is_goal(cell))
    }

    pub(crate) fn box_at(&self, cell: Cell) -> Option<usize> {
        self.positions.get(&cell).copied()
    }

    /// Moves the cat, unless it is blocked or the stage is solved.
    pub fn step(&mut self, level: Level<'_>, direction: Direction) -> Option<PlayerMove> {
        let made = self.advance(level, direction)?;
        self.undone.clear();
        Some(made)
    }

    fn advance(&mut self, level: Level<'_>, direction: Direction) -> Option<PlayerMove> {
        let ahead = direction.from(self.player);
        let (pushed, behind) = (self.box_at(ahead), direction.from(ahead));
        let is_box_blocked =
            pushed.is_some() && (!level.is_open(behind) || self.box_at(behind).is_some());
        if !level.is_open(ahead) || is_box_blocked || self.is_solved(level) {
            return None;
        }
        if let Some(index) = pushed {
            self.move_box(level, index, behind);
            self.pushes += 1;
        }
        let made = PlayerMove {
            direction,
            is_push: pushed.is_some(),
        };
        self.done.push(made);
        self.player = ahead;
        self.moves += 1;
        Some(made)
    }

    /// Takes back the last move, unless a wall has been put where it came from.
    pub fn undo(&mut self, level: Level<'_>) -> Option<PlayerMove> {
        let last = self
            .done
            .pop_if(|last| level.is_open(last.direction.opposite().from(self.player)))?;
        if let Some(index) = self
            .box_at(last.direction.from(self.player))
            .filter(|_| last.is_push)
        {
            self.move_box(level, index, self.player);
            self.pushes -= 1;
        }
        self.player = last.direction.opposite().from(self.player);
        self.moves -= 1;
        self.undone.push(last.direction);
        Some(last)
    }

    pub fn redo(&mut self, level: Level<'_>) -> Option<PlayerMove> {
        let made = self.advance(level, *self.undone.last()?)?;
        self.undone.pop();
        Some(made)
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// The moves as LURD, if they solve the grid as it is now.
    pub fn solution(&self, level: Level<'_>) -> Option<String> {
        let letter = |made: &PlayerMove| {
            if made.is_push {
                made.direction.letter().to_ascii_uppercase()
            } else {
                made.direction.letter()
            }
        };
        (self.is_solved(level) && !self.has_grid_changed)
            .then(|| self.done.iter().map(letter).collect())
    }

    /// The shortest walk to `target` that pushes nothing.
    pub fn walk_to(&self, level: Level<'_>, target: Cell) -> Option<Vec<Direction>> {
        let (mut came_by, mut frontier) = (
            BTreeMap::from([(self.player, None)]),
            VecDeque::from([self.player]),
        );
        while let Some(cell) = frontier
            .pop_front()
            .filter(|_| !came_by.contains_key(&target))
        {
            for direction in Direction::ALL {
                let next = direction.from(cell);
                if level.is_open(next)
                    && self.box_at(next).is_none()
                    && !came_by.contains_key(&next)
                {
                    came_by.insert(next, Some(direction));
                    frontier.push_back(next);
                }
            }
        }
        let (mut walk, mut cell) = (Vec::new(), target);
        while let Some(direction) = *came_by.get(&cell)? {
            walk.push(direction);
            cell = direction.opposite().from(cell);
        }
        walk.reverse();
        Some(walk)
    }

    /// Continues on a changed grid, keeping as much as still fits.
    pub(crate) fn change_grid(&mut self, old: Level<'_>, new: Level<'_>) -> GridChange {
        if self.moves == 0 && self.player == old.player() && old.player() != new.player() {
            *self = Self::new(new);
            return GridChange::StartMoved;
        }
        let do_boxes_stay =
            old.boxes() == new.boxes() && self.boxes.iter().all(|&cell| new.is_open(cell));
        if !do_boxes_stay {
            self.boxes = new.boxes();
            self.done.clear();
            self.undone.clear();
        }
        if !new.is_open(self.player) || self.boxes.contains(&self.player) {
            *self = Self::new(new);
            return GridChange::Restarted;
        }
        self.index_boxes(new);
        self.has_grid_changed = self.moves > 0 || self.player != new.player();
        if do_boxes_stay {
            GridChange::PositionsKept
        } else {
            GridChange::BoxesReset
        }
    }
}
