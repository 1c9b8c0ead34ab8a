//! The cards that a player holds.

use serde::Serialize;

use super::content::kind_of;
use super::parts::{Id, Source};
use super::{Content, Slot};
use crate::schema::{CardKind, Skill};

/// A hand holds at most this many passive cards. A further one pushes the oldest out.
const MAX_PASSIVES: usize = 100;

/// A card or a gimmick that is in play.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct HeldCard {
    pub id: Id,
    /// The rounds that have begun with it.
    pub(super) rounds: u32,
}

impl HeldCard {
    pub(super) fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            rounds: 0,
        }
    }
}

/// A player's cards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Hand {
    actives: [Option<HeldCard>; 2],
    pub passives: Vec<HeldCard>,
}

impl Hand {
    /// The active ones first.
    pub fn cards(&self) -> impl Iterator<Item = &HeldCard> {
        self.actives.iter().flatten().chain(&self.passives)
    }

    pub(super) fn cards_mut(&mut self) -> impl Iterator<Item = &mut HeldCard> {
        self.actives.iter_mut().flatten().chain(&mut self.passives)
    }

    pub fn has(&self, id: &str) -> bool {
        self.cards().any(|card| *card.id == *id)
    }

    /// What is in a slot.
    pub fn source(&self, slot: Slot) -> Option<Source> {
        match Slot::CARDS.iter().position(|other| *other == slot) {
            Some(place) => Some(Source::Card(self.actives[place].as_ref()?.id.clone())),
            None => Some(Source::Move(slot)),
        }
    }

    /// Returns the slot that it takes, if it takes one.
    pub(super) fn take(&mut self, card: &Skill) -> Option<Slot> {
        if self.has(&card.id) {
            return None;
        }
        let holding = HeldCard::new(&card.id);
        if kind_of(card) == CardKind::Passive {
            self.passives.push(holding);
            self.passives
                .drain(..self.passives.len().saturating_sub(MAX_PASSIVES));
            return None;
        }
        let place = usize::from(self.actives[0].is_some());
        self.actives[place] = Some(holding);
        Some(Slot::CARDS[place])
    }

    /// Follows renames, and moves a card that has changed its kind. Returns the ids of those that are gone.
    pub(super) fn reload(&mut self, content: &Content) -> Vec<Id> {
        let mut gone = Vec::new();
        let mut moved = Vec::new();
        let mut stays = |holding: &mut HeldCard, kind| match content.card(&holding.id) {
            Ok(card) => {
                holding.id = card.id.as_str().into();
                if kind_of(card) != kind {
                    moved.push(card);
                }
                kind_of(card) == kind
            }
            Err(_) => {
                gone.push(holding.id.clone());
                false
            }
        };
        for active in &mut self.actives {
            active.take_if(|holding| !stays(holding, CardKind::Active));
        }
        self.passives
            .retain_mut(|holding| stays(holding, CardKind::Passive));
        for card in moved {
            self.take(card);
        }
        gone
    }
}
