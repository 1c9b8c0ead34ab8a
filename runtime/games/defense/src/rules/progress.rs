//! What a player has won. It is what a save holds.

use std::collections::BTreeMap;

use playbench_core::RecordType;
use playbench_sim::records::{ids_of, missing};
use serde::{Deserialize, Serialize};

use super::Content;
use crate::schema::Battle;

/// The battles that a player has won.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    /// The best score of each battle that was won, under the id that it had then.
    best: BTreeMap<String, u8>,
}

impl Progress {
    pub fn best(&self, content: &Content, battle: &Battle) -> Option<u8> {
        ids_of(&content.battles, battle)
            .filter_map(|id| self.best.get(id))
            .max()
            .copied()
    }

    pub fn is_unlocked(&self, content: &Content, battle: &Battle) -> bool {
        let is_won = |battle: &Battle| self.best(content, battle).is_some();
        is_won(battle)
            || battle
                .after
                .as_ref()
                .is_none_or(|before| content.battle(before.id()).is_ok_and(is_won))
    }

    /// The first battle that is unlocked and not won yet.
    pub fn up_next<'a>(&self, content: &'a Content) -> Option<&'a Battle> {
        content.progression().iter().find(|battle| {
            self.best(content, battle).is_none() && self.is_unlocked(content, battle)
        })
    }

    pub(super) fn win(&mut self, content: &Content, battle: &Battle, score: u8) {
        if !battle.draft.0 && self.best(content, battle).is_none_or(|best| best < score) {
            self.best.insert(battle.id.clone(), score);
        }
    }

    pub(super) fn unknown_ids(&self, content: &Content) -> Vec<String> {
        missing(Battle::COLLECTION, &content.battles, self.best.keys())
    }
}
