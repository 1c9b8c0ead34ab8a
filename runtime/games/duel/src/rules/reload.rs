//! Adapts a match to reloaded content, while the round goes on.

use std::mem::discriminant;

use super::fight::{Fight, max_hp};
use super::interpreter::Interpreter;
use super::parts::{EffectPath, Source};
use super::{Content, Duel, Phase, Seat};

/// Follows a rename. Returns whether the same kind of effect is still in that place.
fn reload_part(part: &mut EffectPath, old: &Content, new: &Content) -> bool {
    let before = old.effect(part).map(discriminant);
    match &mut part.source {
        Source::Move(_) => {}
        Source::Card(id) => {
            if let Ok(card) = new.card(id) {
                *id = card.id.as_str().into();
            }
        }
        Source::Gimmick(id) => {
            if let Ok(gimmick) = new.gimmick(id) {
                *id = gimmick.id.as_str().into();
            }
        }
    }
    before.is_some() && new.effect(part).map(discriminant) == before
}

impl Fight {
    fn reload_parts(&mut self, old: &Content, new: &Content) {
        self.entities
            .retain_mut(|entity| reload_part(&mut entity.cause.part, old, new));
        self.tallies
            .retain_mut(|(part, ..)| reload_part(part, old, new));
        for fighter in &mut self.fighters {
            fighter
                .statuses
                .retain_mut(|status| reload_part(&mut status.cause.part, old, new));
        }
    }

    /// Hit points stay, as far as they fit. A fighter stays where it is, unless a platform is there now.
    fn reload_fighters(&mut self, new: &Content, is_rebuilt: bool) {
        for seat in Seat::BOTH {
            let new_max = max_hp(new, &self.stats(new, seat));
            let movement = self.movement(new, seat);
            let terrain = self.terrain(new);
            let fighter = &mut self.fighters[seat];
            fighter.hp = fighter.hp.min(new_max);
            fighter.max_hp = new_max;
            if is_rebuilt {
                fighter.body.fit_to_terrain(&movement, &terrain);
            }
        }
    }
}

impl Duel {
    pub(super) fn apply_reload(&mut self, old: &Content, new: &Content) -> Vec<String> {
        let mut notes = Vec::new();
        let events = &mut Vec::new();
        let old_arena = self.fight.arena(old);
        self.fight.reload_parts(old, new);
        for seat in Seat::BOTH {
            let gone = self.fight.hands[seat].reload(new);
            notes.extend(gone.iter().map(|id| {
                format!(
                    "The card {id} is gone, so player {} no longer holds it",
                    seat.number()
                )
            }));
        }
        let arena = new.arena(&self.fight.arena).ok();
        let is_rebuilt = arena.is_some_and(|arena| {
            (&arena.platforms, arena.width, arena.height)
                != (&old_arena.platforms, old_arena.width, old_arena.height)
        });
        if let Some(arena) = arena {
            self.fight.arena = arena.id.as_str().into();
        }
        notes.extend(self.reload_gimmick(old, new));
        self.fight.reload_fighters(
            new,
            is_rebuilt || old.settings.fighter.radius != new.settings.fighter.radius,
        );
        match arena {
            Some(arena) if arena.spawns != old_arena.spawns => {
                notes.push("The spawns wait for the next round".to_owned());
            }
            Some(_) => {}
            None => {
                let arena = self.draw_arena(new);
                notes.push(format!(
                    "The arena {} is gone, so {} takes its place",
                    old_arena.id, arena.id
                ));
                if matches!(self.phase, Phase::Ready | Phase::Fight) {
                    self.set_up_round(new, arena, events);
                }
                self.fight.arena = arena.id.as_str().into();
            }
        }
        if let Phase::Pick(_, offer) = &mut self.phase {
            *offer = offer
                .iter()
                .filter_map(|id| Some(new.card(id).ok()?.id.as_str().into()))
                .collect();
            if offer.is_empty() {
                self.next_round(new, events);
            }
        }
        notes
    }

    fn reload_gimmick(&mut self, old: &Content, new: &Content) -> Option<String> {
        let holding = self.fight.gimmick.as_mut()?;
        let Ok(gimmick) = new.gimmick(&holding.id) else {
            let note = format!("The gimmick {} is gone, so it ends", holding.id);
            Interpreter::new(new, &mut self.fight, &mut Vec::new()).change_gimmick(None, false);
            return Some(note);
        };
        let has_other_start = old
            .gimmick(&holding.id)
            .is_ok_and(|before| before.start != gimmick.start);
        holding.id = gimmick.id.as_str().into();
        has_other_start.then(|| "The gimmick's start is run again in the next round".to_owned())
    }
}
