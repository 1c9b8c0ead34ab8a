//! Which battles come before which.

use std::collections::HashMap;

use crate::schema::Battle;

/// Battles are named by their position.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Unlocks {
    /// How many must be won before each. For one that can never be unlocked, it is the number of all.
    pub(super) depths: Vec<usize>,
    /// In each, a battle comes after the next, and the last after the first.
    pub(super) cycles: Vec<Vec<usize>>,
}

impl Unlocks {
    pub(super) fn of(battles: &[Battle]) -> Self {
        let ids = battles.iter().map(|battle| battle.id.as_str());
        let positions: HashMap<&str, usize> = ids.zip(0..).collect();
        let before = |battle: &Battle| positions.get(battle.after.as_ref()?.id()).copied();
        Self::following(&Vec::from_iter(battles.iter().map(before)))
    }

    /// Visits each battle once, however long their chain is.
    fn following(prerequisites: &[Option<usize>]) -> Self {
        let count = prerequisites.len();
        let mut depths = vec![0; count];
        let mut cycles = Vec::new();
        let mut is_seen = vec![false; count];
        for start in 0..count {
            let mut path = Vec::new();
            let mut next = Some(start);
            while let Some(battle) = next.filter(|battle| !is_seen[*battle]) {
                is_seen[battle] = true;
                path.push(battle);
                next = prerequisites[battle];
            }
            let mut min_depth = next.map_or(0, |known| depths[known] + 1);
            if let Some(entry) = path.iter().position(|battle| Some(*battle) == next) {
                cycles.push(path[entry..].to_vec());
                min_depth = count;
            }
            for (battle, depth) in path.into_iter().rev().zip(min_depth..) {
                depths[battle] = depth.min(count);
            }
        }
        Self { depths, cycles }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_battle_is_one_deeper_than_its_forerunner_and_a_cycle_is_found_once() {
        let prerequisites = [
            Some(2),
            None,
            Some(1),
            Some(4),
            Some(5),
            Some(4),
            Some(6),
            Some(0),
            Some(3),
        ];
        let expected = Unlocks {
            depths: vec![2, 0, 1, 9, 9, 9, 9, 3, 9],
            cycles: vec![vec![4, 5], vec![6]],
        };
        assert_eq!(Unlocks::following(&prerequisites), expected);
    }
}
