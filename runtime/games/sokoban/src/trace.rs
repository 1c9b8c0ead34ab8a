//! What a solution does: where it goes, and what it does with each box.

use std::collections::BTreeSet;

use crate::attempt::Attempt;
use crate::level::{Cell, Direction, Level};

pub(crate) struct Trace {
    /// The cells that the player or a box is in at some time.
    pub(crate) used: BTreeSet<Cell>,
    /// How often it pushes another box than the last. The first push counts.
    pub(crate) box_changes: u32,
    /// The pushes that take a box away from where it ends.
    pub(crate) pushes_away: u32,
}

impl Trace {
    pub(crate) fn of(level: Level<'_>, lurd: &str) -> Self {
        let mut attempt = Attempt::new(level);
        let mut used = BTreeSet::from([attempt.player]);
        // Each push's box, with its cell before and after.
        let mut pushes = Vec::new();
        for direction in lurd.chars().filter_map(Direction::from_letter) {
            let ahead = direction.from(attempt.player);
            if let Some(index) = attempt.box_at(ahead) {
                pushes.push((index, ahead, direction.from(ahead)));
            }
            attempt.step(level, direction);
            used.insert(attempt.player);
        }
        used.extend(&attempt.boxes);
        let mut pushes_away = 0;
        for &(index, before, after) in &pushes {
            let end = attempt.boxes[index];
            let distance = |[x, y]: Cell| x.abs_diff(end[0]) + y.abs_diff(end[1]);
            pushes_away += u32::from(distance(after) > distance(before));
        }
        Self {
            used,
            box_changes: pushes.chunk_by(|one, next| one.0 == next.0).count() as u32,
            pushes_away,
        }
    }
}
