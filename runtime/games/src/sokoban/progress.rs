//! What a player has earned: clears, coins and furniture.

use std::collections::{BTreeMap, BTreeSet};

use playbench_schemas::Identified;
use playbench_schemas::sokoban::{Furniture, Stage};
use serde::Serialize;

use super::content::Content;

/// The best clear of a stage: fewest pushes, then fewest moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Best {
    pub pushes: u32,
    pub moves: u32,
}

/// Everything is kept under the id that it had when it was earned. A rename is followed on reading.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Progress {
    pub coins: u32,
    bests: BTreeMap<String, Best>,
    owned: BTreeSet<String>,
}

/// Whether an item can be bought.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    ForSale,
    SoldOut,
    /// The item with this id must be owned first.
    Needs(String),
    /// This many more coins are needed.
    Short(u32),
    /// It is a draft.
    NotInShop,
}

impl Progress {
    pub fn best(&self, content: &Content, stage: &Stage) -> Option<Best> {
        own_ids(&content.stages, stage)
            .filter_map(|id| self.bests.get(id))
            .min()
            .copied()
    }

    pub fn owns(&self, content: &Content, item: &Furniture) -> bool {
        own_ids(&content.furniture, item).any(|id| self.owned.contains(id))
    }

    /// The ids of all that is owned. One that the content no longer has is kept.
    pub fn owned<'a>(&'a self, content: &'a Content) -> BTreeSet<&'a str> {
        self.owned
            .iter()
            .map(|id| content.item(id).map_or(id, |item| &item.id).as_str())
            .collect()
    }

    /// Whether a player can go to the stage at `index` of the progression.
    pub fn is_unlocked(&self, content: &Content, index: usize) -> bool {
        let is_cleared = |index: usize| {
            content
                .progression()
                .get(index)
                .is_some_and(|stage| self.best(content, stage).is_some())
        };
        index.checked_sub(1).is_none_or(is_cleared) || is_cleared(index)
    }

    /// Records a clear. Returns the coins that it pays.
    pub(super) fn clear(&mut self, content: &Content, stage: &Stage, clear: Best) -> u32 {
        if stage.draft.0 {
            return 0;
        }
        let before = self.best(content, stage);
        let paid = if before.is_none() {
            content.reward(stage)
        } else {
            0
        };
        self.bests.insert(
            stage.id.clone(),
            before.map_or(clear, |before| before.min(clear)),
        );
        self.coins = self.coins.saturating_add(paid);
        paid
    }

    pub fn offer(&self, content: &Content, item: &Furniture) -> Offer {
        let lacking = item.requires.iter().find(|needed| {
            !content
                .item(needed.id())
                .is_ok_and(|needed| self.owns(content, needed))
        });
        match lacking {
            _ if item.draft.0 => Offer::NotInShop,
            _ if self.owns(content, item) => Offer::SoldOut,
            Some(needed) => Offer::Needs(needed.id().to_owned()),
            None if self.coins < item.price => Offer::Short(item.price - self.coins),
            None => Offer::ForSale,
        }
    }

    /// Buys an item if it is for sale. Returns what the offer was.
    pub(super) fn buy(&mut self, content: &Content, item: &Furniture) -> Offer {
        let offer = self.offer(content, item);
        if offer == Offer::ForSale {
            self.coins -= item.price;
            self.owned.insert(item.id.clone());
        }
        offer
    }
}

/// The ids that lead to `record`: its own, and the former ones that no other record has taken since.
fn own_ids<'a, T: Identified>(records: &'a [T], record: &'a T) -> impl Iterator<Item = &'a str> {
    record.ids().filter(|&id| {
        id == record.id() || T::find(records, id).is_some_and(|found| found.id() == record.id())
    })
}
